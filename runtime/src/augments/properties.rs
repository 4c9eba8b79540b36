//! The two-pass property cache.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::Modifier;
use crate::assets::Operation;
use crate::builtin::tag;
use crate::library::augment::{AugmentDef, Holds, MutationDef, NO_BLOW, PropertyDef, at_level};
use crate::number::finite;
use crate::{AugmentId, TagId, Time};

/// An equipped augment at its effective level. Lists of these are ranked: highest priority first, then by name.
#[derive(Clone, Copy)]
pub(crate) struct RankedAugment<'a> {
    pub id: AugmentId,
    pub def: &'a AugmentDef,
    pub level: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Properties(SmallVec<[(TagId, f64); 6]>);

impl Properties {
    /// Works out every property, without the conditional mutations.
    pub fn evaluate(declared: &[PropertyDef], level: u32, augments: &[RankedAugment<'_>]) -> Self {
        Self::evaluate_if(declared, level, augments, NO_BLOW)
    }

    /// Works out every property, with the conditional mutations that hold.
    pub fn evaluate_if(declared: &[PropertyDef], level: u32, augments: &[RankedAugment<'_>], holds: Holds<'_>) -> Self {
        let first_pass = Self::pass(declared, level, augments, holds, None);
        let mut mutations = augments.iter().flat_map(|augment| &augment.def.property_mutations);
        if mutations.any(|mutation| mutation.magnitude.bind.is_some()) {
            Self::pass(declared, level, augments, holds, Some(&first_pass))
        } else {
            first_pass
        }
    }

    /// Works out every property once. Without a first pass to read, bound mutations are left out.
    pub fn pass(
        declared: &[PropertyDef],
        level: u32,
        augments: &[RankedAugment<'_>],
        holds: Holds<'_>,
        first_pass: Option<&Self>,
    ) -> Self {
        let properties = declarations(declared, augments);
        let value = |property: &PropertyDef| (property.tag, value_of(property, level, augments, holds, first_pass));
        Self(properties.iter().map(|(property, _)| value(property)).collect())
    }

    #[inline]
    pub fn get(&self, tag: TagId) -> Option<f64> {
        self.0.iter().find(|&&(id, _)| id == tag).map(|&(_, value)| value)
    }

    /// One of the built-in scales, kept at 0 or more.
    #[inline]
    pub fn scale(&self, tag: TagId) -> f64 {
        // They come first both here and among a library's tags, in the same order.
        self.0.get(tag.index()).map_or(1.0, |&(_, value)| value.max(0.0))
    }

    #[inline]
    pub fn play_rate(&self, factor: f64) -> f64 {
        const SLOWEST: f64 = 0.01;
        const FASTEST: f64 = 100.0;
        (self.scale(tag::PLAY_RATE) * factor).max(0.0).clamp(SLOWEST, FASTEST)
    }

    #[inline]
    pub fn cooldown(&self) -> Time {
        let seconds = self.scale(tag::COOLDOWN);
        if seconds == 0.0 { Time::ZERO } else { Time::from_seconds(seconds) }
    }
}

fn value_of(
    property: &PropertyDef,
    level: u32,
    augments: &[RankedAugment<'_>],
    holds: Holds<'_>,
    first_pass: Option<&Properties>,
) -> f64 {
    let mut modifier = Modifier::default();
    let mut first_override = None;
    for (augment, mutation) in mutations_of(property.tag, augments).filter(|(_, mutation)| mutation.counts(holds)) {
        let magnitude = match first_pass {
            Some(first_pass) => mutation.magnitude.resolve(augment.level, |tag| first_pass.get(tag)),
            None if mutation.magnitude.bind.is_some() => continue,
            None => mutation.magnitude.literal(augment.level),
        };
        if mutation.op == Operation::Override && first_override.is_none() {
            first_override = Some(magnitude);
        }
        modifier.add(mutation.op, magnitude);
    }
    let value = first_override.unwrap_or_else(|| modifier.apply(at_level(property.base, property.per_level, level)));
    finite(if property.integer { value.round() } else { value })
}

/// Each property once, with the augment that declares it unless the ability does.
pub(super) fn declarations(
    declared: &[PropertyDef],
    augments: &[RankedAugment<'_>],
) -> SmallVec<[(PropertyDef, Option<AugmentId>); 8]> {
    let mut all: SmallVec<_> = declared.iter().map(|&property| (property, None)).collect();
    for augment in augments {
        for &property in &augment.def.properties {
            if all.iter().all(|(known, _): &(PropertyDef, _)| known.tag != property.tag) {
                all.push((property, Some(augment.id)));
            }
        }
    }
    all
}

/// The mutations of one property, each with its augment, highest priority first.
pub(super) fn mutations_of<'a>(
    tag: TagId,
    augments: &[RankedAugment<'a>],
) -> impl Iterator<Item = (RankedAugment<'a>, &'a MutationDef<TagId>)> {
    augments.iter().flat_map(move |&augment| {
        let mutations = augment.def.property_mutations.iter().filter(move |mutation| mutation.target == tag);
        mutations.map(move |mutation| (augment, mutation))
    })
}
