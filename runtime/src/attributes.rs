//! Attributes and their limits, as both a character and the preview's targets have them.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use smart_default::SmartDefault;

use crate::builtin::attribute;
use crate::number::finite;
use crate::{AttributeId, Library};

/// How many attribute ids are found without a search. The built-in ones and the catalog's come first.
const PLACED: usize = 23;
const ABSENT: u8 = u8::MAX;

#[derive(Clone, Debug, SmartDefault, PartialEq, Serialize, Deserialize)]
pub(crate) struct Attributes {
    is_out_of_health: bool,
    /// For each of the first attribute ids, its place among the values.
    #[default([ABSENT; PLACED])]
    places: [u8; PLACED],
    values: SmallVec<[(AttributeId, f64); 4]>,
}

#[derive(Clone, Copy)]
pub(crate) struct AttributeChange {
    pub attribute: AttributeId,
    pub from: f64,
    pub to: f64,
}

impl Attributes {
    /// Makes attributes with these values, each kept within its limit.
    pub fn new(library: &Library, values: impl IntoIterator<Item = (AttributeId, f64)>) -> Self {
        let mut attributes = Self::default();
        for (attribute, value) in values {
            *attributes.add(attribute) = value;
        }
        for index in 0..attributes.values.len() {
            let (attribute, value) = attributes.values[index];
            let maximum = library.names.limits(attribute).maximum.and_then(|maximum| attributes.get(maximum));
            attributes.values[index] = (attribute, clamped(value, maximum));
        }
        attributes.is_out_of_health = attributes.get(attribute::HEALTH).is_some_and(|health| health <= 0.0);
        attributes
    }

    /// The same, with some values replaced or added.
    pub fn with(&self, library: &Library, changed: impl Iterator<Item = (AttributeId, f64)>) -> Self {
        let mut values = self.values.clone();
        for (attribute, value) in changed {
            match values.iter_mut().find(|(id, _)| *id == attribute) {
                Some((_, stored)) => *stored = value,
                None => values.push((attribute, value)),
            }
        }
        Self::new(library, values)
    }

    /// Whether there is Health, and it is gone.
    #[inline]
    pub fn is_out_of_health(&self) -> bool {
        self.is_out_of_health
    }

    #[inline]
    pub fn get(&self, attribute: AttributeId) -> Option<f64> {
        self.values.get(self.place_of(attribute)?).map(|&(_, value)| value)
    }

    #[inline]
    fn place_of(&self, attribute: AttributeId) -> Option<usize> {
        match self.places.get(attribute.index()) {
            Some(&place) if place != ABSENT => Some(usize::from(place)),
            Some(_) if self.values.len() <= usize::from(ABSENT) => None,
            _ => self.search(attribute),
        }
    }

    #[inline(never)]
    fn search(&self, attribute: AttributeId) -> Option<usize> {
        self.values.iter().position(|&(id, _)| id == attribute)
    }

    pub fn iter(&self) -> impl Iterator<Item = (AttributeId, f64)> {
        self.values.iter().copied()
    }

    /// Sets a value within its limit, and returns what changed: lowering `MaxX` can lower `X` too.
    pub fn set(&mut self, library: &Library, attribute: AttributeId, value: f64) -> SmallVec<[AttributeChange; 2]> {
        let mut changes = SmallVec::new();
        let mut next = Some((attribute, value));
        while let Some((attribute, value)) = next {
            let limits = library.names.limits(attribute);
            changes.extend(self.update_one(attribute, limits.maximum, |_| value));
            next = limits.limited.and_then(|limited| Some((limited, self.get(limited)?)));
        }
        changes
    }

    /// Changes one value, within its `maximum`, and not the one whose maximum it may be. One that it did not have was 0.
    #[inline(always)]
    pub fn update_one(
        &mut self,
        attribute: AttributeId,
        maximum: Option<AttributeId>,
        new_value: impl FnOnce(f64) -> f64,
    ) -> Option<AttributeChange> {
        let maximum = maximum.and_then(|maximum| self.get(maximum));
        let stored = match self.place_of(attribute).and_then(|place| self.values.get_mut(place)) {
            Some((_, stored)) => stored,
            None => self.add(attribute),
        };
        let from = *stored;
        let to = clamped(finite(new_value(from)), maximum);
        *stored = to;
        if attribute == attribute::HEALTH {
            self.is_out_of_health = to <= 0.0;
        }
        (from != to).then_some(AttributeChange { attribute, from, to })
    }

    #[cold]
    fn add(&mut self, attribute: AttributeId) -> &mut f64 {
        let index = self.values.len();
        self.values.push((attribute, 0.0));
        if let Some(place) = self.places.get_mut(attribute.index()).filter(|place| **place == ABSENT) {
            *place = u8::try_from(index).unwrap_or(ABSENT);
        }
        &mut self.values[index].1
    }
}

#[inline]
fn clamped(value: f64, maximum: Option<f64>) -> f64 {
    maximum.map_or(value, |maximum| value.min(maximum).max(0.0))
}
