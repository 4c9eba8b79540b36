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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Properties {
    /// The built-in ones, each kept at 0 or more.
    pub damage_scale: f64,
    pub poise_scale: f64,
    pub cost_scale: f64,
    pub cooldown: Time,
    play_rate: f64,
    /// All of them, as they were worked out.
    values: Values,
}

type Values = SmallVec<[(TagId, f64); 6]>;

impl Default for Properties {
    fn default() -> Self {
        Self::new(Values::new())
    }
}

impl Properties {
    fn new(values: Values) -> Self {
        let built_in = |tag| find(&values, tag).map_or(1.0, |value| value.max(0.0));
        Self {
            damage_scale: built_in(tag::DAMAGE_SCALE),
            poise_scale: built_in(tag::POISE_SCALE),
            cost_scale: built_in(tag::COST_SCALE),
            cooldown: Time::from_seconds(built_in(tag::COOLDOWN)),
            play_rate: built_in(tag::PLAY_RATE),
            values,
        }
    }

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
        Self::new(properties.iter().map(|(property, _)| value(property)).collect())
    }

    /// Whether properties that were read from bytes agree with themselves.
    pub fn is_consistent(&self) -> bool {
        *self == Self::new(self.values.clone())
    }

    #[inline]
    pub fn get(&self, tag: TagId) -> Option<f64> {
        find(&self.values, tag)
    }

    #[inline]
    pub fn play_rate(&self, factor: f64) -> f64 {
        const SLOWEST: f64 = 0.01;
        const FASTEST: f64 = 100.0;
        (self.play_rate * factor).max(0.0).clamp(SLOWEST, FASTEST)
    }
}

fn find(values: &Values, tag: TagId) -> Option<f64> {
    values.iter().find(|&&(id, _)| id == tag).map(|&(_, value)| value)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_scale_that_its_values_do_not_give_is_inconsistent() {
        let properties = Properties::new([(tag::DAMAGE_SCALE, -2.0)].into_iter().collect());

        assert_eq!(properties.damage_scale, 0.0);
        assert!(properties.is_consistent());
        assert!(!Properties { damage_scale: -2.0, ..properties }.is_consistent());
    }
}
