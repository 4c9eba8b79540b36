//! Attributes and their limits, as both a character and the preview's targets have them.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::number::finite;
use crate::{AttributeId, Library};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Attributes(SmallVec<[(AttributeId, f64); 4]>);

pub(crate) struct AttributeChange {
    pub attribute: AttributeId,
    pub from: f64,
    pub to: f64,
}

impl Attributes {
    /// Makes attributes with these values, each kept within its limit.
    pub fn new(library: &Library, values: impl IntoIterator<Item = (AttributeId, f64)>) -> Self {
        let mut attributes = Self(values.into_iter().collect());
        for index in 0..attributes.0.len() {
            let (attribute, value) = attributes.0[index];
            attributes.0[index] = (attribute, attributes.clamped(library, attribute, value));
        }
        attributes
    }

    /// The same, with some values replaced or added.
    pub fn with(&self, library: &Library, changed: impl Iterator<Item = (AttributeId, f64)>) -> Self {
        let mut values = self.0.clone();
        for (attribute, value) in changed {
            match values.iter_mut().find(|(id, _)| *id == attribute) {
                Some((_, stored)) => *stored = value,
                None => values.push((attribute, value)),
            }
        }
        Self::new(library, values)
    }

    #[inline]
    pub fn get(&self, attribute: AttributeId) -> Option<f64> {
        self.0.iter().find(|&&(id, _)| id == attribute).map(|&(_, value)| value)
    }

    pub fn iter(&self) -> impl Iterator<Item = (AttributeId, f64)> {
        self.0.iter().copied()
    }

    /// Sets a value within its limit, and returns what changed: lowering `MaxX` can lower `X` too.
    #[inline]
    pub fn set(&mut self, library: &Library, attribute: AttributeId, value: f64) -> SmallVec<[AttributeChange; 2]> {
        let mut changes = SmallVec::new();
        let mut next = Some((attribute, finite(value)));
        while let Some((attribute, value)) = next {
            let to = self.clamped(library, attribute, value);
            let from = self.replace(attribute, to);
            if from != to {
                changes.push(AttributeChange { attribute, from, to });
            }
            next = library.names.limited_by(attribute).and_then(|limited| Some((limited, self.get(limited)?)));
        }
        changes
    }

    /// Stores a value, and returns the one before it. An attribute that it did not have was 0.
    #[inline]
    fn replace(&mut self, attribute: AttributeId, value: f64) -> f64 {
        if let Some((_, stored)) = self.0.iter_mut().find(|(id, _)| *id == attribute) {
            return std::mem::replace(stored, value);
        }
        self.0.push((attribute, value));
        0.0
    }

    #[inline]
    fn clamped(&self, library: &Library, attribute: AttributeId, value: f64) -> f64 {
        match library.names.maximum_of(attribute).and_then(|maximum| self.get(maximum)) {
            Some(maximum) => value.min(maximum).max(0.0),
            None => value,
        }
    }
}
