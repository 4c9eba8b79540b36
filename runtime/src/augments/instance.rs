//! Slots, stacking and lifetimes.

use std::borrow::Cow;
use std::cmp::Reverse;

use serde::{Deserialize, Serialize};
use smallvec::{SmallVec, smallvec};

use super::properties::{Properties, RankedAugment};
use crate::assets::{Lifetime, Pool, Stacking};
use crate::library::augment::Holds;
use crate::{AbilityId, AugmentId, Library, Time};

/// One character's copy of one ability.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct AbilityInstance {
    pub ability: AbilityId,
    pub level: u32,
    /// The level at which the properties were last worked out.
    pub cached_level: u32,
    /// When its cooldown runs out, in world time. Until it first activates, that is the earliest time there is.
    pub cooldown_ends: Time,
    /// Its augments, oldest first.
    pub augments: Vec<AugmentInstance>,
    pub properties: Properties,
}

/// One augment on one ability.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct AugmentInstance {
    pub augment: AugmentId,
    pub pool: Pool,
    /// A shared augment has none.
    pub slot: Option<usize>,
    pub stacks: u32,
    pub lifetime: AugmentLifetime,
    /// When a timed augment comes off.
    pub ends: Time,
    /// How many activations it has seen since it was last granted.
    pub uses: u32,
    /// When each of its event groups last ran.
    pub last_triggered: SmallVec<[Option<Time>; 2]>,
    /// What each of its listeners has added up.
    pub listener_totals: SmallVec<[f64; 2]>,
}

/// A lifetime, with its length.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum AugmentLifetime {
    Step,
    Combo,
    Permanent,
    Duration(Time),
    Uses(u32),
}

impl AugmentLifetime {
    /// When something that is granted now for this long comes off, if a time decides that.
    pub fn end_from(self, now: Time) -> Time {
        if let Self::Duration(duration) = self { now + duration } else { Time::NEVER }
    }

    /// Whether it is a number of uses, and these are enough.
    pub fn is_used_up_by(self, uses: u32) -> bool {
        matches!(self, Self::Uses(limit) if uses >= limit.max(1))
    }

    pub fn new(lifetime: Lifetime, seconds: Time, uses: u32) -> Self {
        match lifetime {
            Lifetime::UntilStepEnds => Self::Step,
            Lifetime::UntilComboEnds => Self::Combo,
            Lifetime::Permanent => Self::Permanent,
            Lifetime::ForDuration => Self::Duration(seconds.max(Time::FLICK)),
            Lifetime::ForUses => Self::Uses(uses),
        }
    }
}

/// What came of granting an augment. The number is its place among the instance's augments.
#[derive(Clone, Copy)]
pub(crate) enum GrantResult {
    Added(usize),
    /// It was there already, and its lifetime has restarted.
    Refreshed(usize),
    Ignored,
    NoSlot,
    /// This augment is there, and one of the two excludes the other.
    Excluded(AugmentId),
}

impl AugmentInstance {
    pub fn level(&self, library: &Library) -> u32 {
        library.augments[self.augment].level.saturating_add(self.stacks - 1)
    }

    /// Whether it lasts for a number of uses, and has had them.
    pub fn is_used_up(&self) -> bool {
        self.lifetime.is_used_up_by(self.uses)
    }

    fn restart(&mut self, now: Time) {
        self.uses = 0;
        self.ends = self.lifetime.end_from(now);
    }
}

impl AbilityInstance {
    pub fn new(library: &Library, ability: AbilityId) -> Self {
        let properties = library.abilities[ability].base_properties.clone();
        Self { ability, level: 1, cached_level: 1, cooldown_ends: Time::AT_ONCE, augments: Vec::new(), properties }
    }

    pub fn find(&self, augment: AugmentId, pool: Pool) -> Option<usize> {
        self.augments.iter().position(|equipped| equipped.augment == augment && equipped.pool == pool)
    }

    pub fn grant(
        &mut self,
        library: &Library,
        augment: AugmentId,
        pool: Pool,
        lifetime: AugmentLifetime,
        now: Time,
    ) -> GrantResult {
        let def = &library.augments[augment];
        let granted = if let Some(index) = self.find(augment, pool) {
            let equipped = &mut self.augments[index];
            match def.stacking {
                Stacking::Ignore => return GrantResult::Ignored,
                Stacking::Refresh => {}
                Stacking::Potency => equipped.stacks = equipped.stacks.saturating_add(1).min(def.max_stacks),
            }
            equipped.restart(now);
            GrantResult::Refreshed(index)
        } else {
            if let Some(other) = self.conflict_with(library, augment) {
                return GrantResult::Excluded(other);
            }
            let slot = self.free_slot(library, augment, pool);
            if slot.is_none() && pool != Pool::Shared {
                return GrantResult::NoSlot;
            }
            let mut equipped = AugmentInstance {
                augment,
                pool,
                slot,
                stacks: 1,
                lifetime,
                ends: Time::NEVER,
                uses: 0,
                last_triggered: smallvec![None; def.groups.len()],
                listener_totals: smallvec![0.0; def.listeners.len()],
            };
            equipped.restart(now);
            self.augments.push(equipped);
            GrantResult::Added(self.augments.len() - 1)
        };
        self.rebuild_properties(library);
        granted
    }

    /// Whether an augment that travels with a combo would find itself or a slot here.
    pub fn has_room_for(&self, library: &Library, carried: &AugmentInstance) -> bool {
        self.find(carried.augment, carried.pool).is_some()
            || (self.free_slot(library, carried.augment, carried.pool).is_some()
                && self.conflict_with(library, carried.augment).is_none())
    }

    /// The first of its augments that cannot share an ability with this one.
    pub fn conflict_with(&self, library: &Library, augment: AugmentId) -> Option<AugmentId> {
        self.augments.iter().map(|equipped| equipped.augment).find(|&other| library.augments_conflict(augment, other))
    }

    /// Takes in an augment that travels with a combo, and returns its stacks here.
    pub fn receive(&mut self, library: &Library, carried: AugmentInstance) -> u32 {
        let mut stacks = carried.stacks;
        if let Some(index) = self.find(carried.augment, carried.pool) {
            stacks = stacks.max(self.augments[index].stacks);
            self.augments[index].stacks = stacks;
        } else if let Some(slot) = self.free_slot(library, carried.augment, carried.pool) {
            self.augments.push(AugmentInstance { slot: Some(slot), ..carried });
        }
        self.rebuild_properties(library);
        stacks
    }

    pub fn remove(&mut self, library: &Library, index: usize) -> AugmentInstance {
        let equipped = self.augments.remove(index);
        self.rebuild_properties(library);
        equipped
    }

    /// The most specific free slot that takes the augment.
    fn free_slot(&self, library: &Library, augment: AugmentId, pool: Pool) -> Option<usize> {
        if pool == Pool::Shared {
            return None;
        }
        let slots = &library.abilities[self.ability].slots;
        let is_free = |slot: usize| self.augments.iter().all(|equipped| equipped.slot != Some(slot));
        library
            .tag_and_parents(library.augments[augment].category?)
            .find_map(|category| (0..slots.len()).find(|&slot| slots[slot] == (category, pool) && is_free(slot)))
    }

    /// The places of the augments by priority, then name: an order that owes nothing to when they were equipped.
    pub fn priority_order(&self, library: &Library) -> SmallVec<[usize; 8]> {
        let mut order: SmallVec<_> = (0..self.augments.len()).collect();
        order.sort_unstable_by_key(|&index: &usize| {
            let AugmentInstance { augment, pool, .. } = self.augments[index];
            (Reverse(library.augments[augment].priority), library.name(augment), pool as u8)
        });
        order
    }

    pub fn ranked_augments<'a>(&self, library: &'a Library) -> SmallVec<[RankedAugment<'a>; 8]> {
        let augment = |equipped: &AugmentInstance| RankedAugment {
            id: equipped.augment,
            def: &library.augments[equipped.augment],
            level: equipped.level(library),
        };
        self.priority_order(library).into_iter().map(|index| augment(&self.augments[index])).collect()
    }

    /// Its properties at one blow, with the conditional mutations that hold then.
    pub fn properties_if(&self, library: &Library, holds: Holds<'_>) -> Cow<'_, Properties> {
        let is_conditional = |equipped: &AugmentInstance| {
            library.augments[equipped.augment].property_mutations.iter().any(|mutation| mutation.condition.is_some())
        };
        if !self.augments.iter().any(is_conditional) {
            return Cow::Borrowed(&self.properties);
        }
        let declared = &library.abilities[self.ability].properties;
        Cow::Owned(Properties::evaluate_if(declared, self.cached_level, &self.ranked_augments(library), holds))
    }

    pub fn rebuild_properties(&mut self, library: &Library) {
        self.cached_level = self.level.max(1);
        self.properties = Properties::evaluate(
            &library.abilities[self.ability].properties,
            self.cached_level,
            &self.ranked_augments(library),
        );
    }
}
