//! The two-pass property cache.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::Modifier;
use crate::assets::Operation;
use crate::builtin::tag;
use crate::library::augment::{AugmentDef, Number, PropertyDef, at_level};
use crate::number::finite;
use crate::{AugmentId, TagId, Time};

/// An equipped augment at its effective level. Lists of these are ranked: highest priority first, then by name.
#[derive(Clone, Copy)]
pub(crate) struct Source<'a> {
    pub id: AugmentId,
    pub def: &'a AugmentDef,
    pub level: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Properties(SmallVec<[(TagId, f64); 6]>);

impl Properties {
    pub fn evaluate(own: &[PropertyDef], level: u32, sources: &[Source<'_>]) -> Self {
        let first = Self::pass(own, level, sources, None);
        let has_bindings =
            sources.iter().flat_map(|source| &source.def.property_mutations).any(|(.., number)| number.bind.is_some());
        if has_bindings { Self::pass(own, level, sources, Some(&first)) } else { first }
    }

    /// Without a first pass to read, bound mutations are left out.
    pub fn pass(own: &[PropertyDef], level: u32, sources: &[Source<'_>], first: Option<&Self>) -> Self {
        let value = |property: &PropertyDef| {
            let mut modifier = Modifier::default();
            let mut replacement = None;
            for (source, op, number) in mutations_of(property.tag, sources) {
                let magnitude = match first {
                    Some(first) => number.resolve(source.level, |tag| first.get(tag)),
                    None if number.bind.is_some() => continue,
                    None => number.literal(source.level),
                };
                if op == Operation::Override {
                    replacement.get_or_insert(magnitude);
                }
                modifier.add(op, magnitude);
            }
            let value =
                replacement.unwrap_or_else(|| modifier.apply(at_level(property.base, property.per_level, level)));
            finite(if property.integer { value.round() } else { value })
        };
        Self(declarations(own, sources).iter().map(|(property, _)| (property.tag, value(property))).collect())
    }

    pub fn get(&self, tag: TagId) -> Option<f64> {
        self.0.iter().find(|&&(id, _)| id == tag).map(|&(_, value)| value)
    }

    /// One of the built-in scales, kept at 0 or more.
    pub fn scale(&self, tag: TagId) -> f64 {
        self.get(tag).unwrap_or(1.0).max(0.0)
    }

    pub fn play_rate(&self, factor: f64) -> f64 {
        const SLOWEST: f64 = 0.01;
        const FASTEST: f64 = 100.0;
        (self.scale(tag::PLAY_RATE) * factor).max(0.0).clamp(SLOWEST, FASTEST)
    }

    pub fn cooldown(&self) -> Time {
        Time::from_seconds(self.scale(tag::COOLDOWN))
    }
}

/// Each property once, with the augment that declares it unless the ability does.
pub(super) fn declarations(
    own: &[PropertyDef],
    sources: &[Source<'_>],
) -> SmallVec<[(PropertyDef, Option<AugmentId>); 8]> {
    let mut all: SmallVec<_> = own.iter().map(|&property| (property, None)).collect();
    for source in sources {
        for &property in &source.def.properties {
            if all.iter().all(|(known, _): &(PropertyDef, _)| known.tag != property.tag) {
                all.push((property, Some(source.id)));
            }
        }
    }
    all
}

pub(super) fn mutations_of<'a>(
    tag: TagId,
    sources: &[Source<'a>],
) -> impl Iterator<Item = (Source<'a>, Operation, Number)> {
    sources.iter().flat_map(move |&source| {
        let mutations = source.def.property_mutations.iter().filter(move |&&(target, ..)| target == tag);
        mutations.map(move |&(_, op, number)| (source, op, number))
    })
}
