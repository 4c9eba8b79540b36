//! Slots, stacking and lifetimes.

use serde::{Deserialize, Serialize};
use std::cmp::Reverse;

use smallvec::{SmallVec, smallvec};

use super::properties::{Properties, Source};
use crate::assets::{Lifetime, Pool, Stacking};
use crate::{AbilityId, AugmentId, Library, Time};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Instance {
    pub ability: AbilityId,
    pub level: u32,
    /// The level at which the properties were last worked out.
    pub cached_level: u32,
    /// When its cooldown runs out.
    pub ready_at: Time,
    /// Oldest first.
    pub augments: Vec<Equipped>,
    pub properties: Properties,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Equipped {
    pub augment: AugmentId,
    pub pool: Pool,
    slot: usize,
    pub stacks: u32,
    pub term: Term,
    /// When a timed augment comes off.
    pub ends: Time,
    /// How many activations it has seen since it was last granted.
    pub uses: u32,
    /// When each of its event groups last ran.
    pub last_run: SmallVec<[Option<Time>; 2]>,
    /// What each of its listeners has added up.
    pub tallies: SmallVec<[f64; 2]>,
}

/// A lifetime, with its length.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Term {
    Step,
    Combo,
    Permanent,
    Duration(Time),
    Uses(u32),
}

impl Term {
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
pub(crate) enum Granted {
    New(usize),
    Again(usize),
    Ignored,
    NoSlot,
}

impl Equipped {
    pub fn level(&self, library: &Library) -> u32 {
        library.augments[self.augment].level.saturating_add(self.stacks - 1)
    }

    fn restart(&mut self, now: Time) {
        self.uses = 0;
        self.ends = if let Term::Duration(duration) = self.term { now + duration } else { Time::NEVER };
    }
}

impl Instance {
    pub fn new(library: &Library, ability: AbilityId) -> Self {
        let properties = library.abilities[ability].resting.clone();
        Self {
            ability,
            level: 1,
            cached_level: 1,
            ready_at: Time::from_flicks(i64::MIN),
            augments: Vec::new(),
            properties,
        }
    }

    pub fn find(&self, augment: AugmentId, pool: Pool) -> Option<usize> {
        self.augments.iter().position(|equipped| equipped.augment == augment && equipped.pool == pool)
    }

    pub fn grant(&mut self, library: &Library, augment: AugmentId, pool: Pool, term: Term, now: Time) -> Granted {
        let def = &library.augments[augment];
        let granted = if let Some(index) = self.find(augment, pool) {
            let equipped = &mut self.augments[index];
            match def.stacking {
                Stacking::Ignore => return Granted::Ignored,
                Stacking::Refresh => {}
                Stacking::Potency => equipped.stacks = equipped.stacks.saturating_add(1).min(def.max_stacks),
            }
            equipped.restart(now);
            Granted::Again(index)
        } else {
            let Some(slot) = self.free_slot(library, augment, pool) else { return Granted::NoSlot };
            let (last_run, tallies) = (smallvec![None; def.groups.len()], smallvec![0.0; def.listeners.len()]);
            let mut equipped =
                Equipped { augment, pool, slot, stacks: 1, term, ends: Time::NEVER, uses: 0, last_run, tallies };
            equipped.restart(now);
            self.augments.push(equipped);
            Granted::New(self.augments.len() - 1)
        };
        self.rebuild(library);
        granted
    }

    /// Whether an augment that travels with a combo would find itself or a slot here.
    pub fn has_room_for(&self, library: &Library, traveller: &Equipped) -> bool {
        self.find(traveller.augment, traveller.pool).is_some()
            || self.free_slot(library, traveller.augment, traveller.pool).is_some()
    }

    /// Takes in an augment that travels with a combo, and returns its stacks here.
    pub fn receive(&mut self, library: &Library, traveller: Equipped) -> u32 {
        let mut stacks = traveller.stacks;
        if let Some(index) = self.find(traveller.augment, traveller.pool) {
            stacks = stacks.max(self.augments[index].stacks);
            self.augments[index].stacks = stacks;
        } else if let Some(slot) = self.free_slot(library, traveller.augment, traveller.pool) {
            self.augments.push(Equipped { slot, ..traveller });
        }
        self.rebuild(library);
        stacks
    }

    pub fn take(&mut self, library: &Library, index: usize) -> Equipped {
        let equipped = self.augments.remove(index);
        self.rebuild(library);
        equipped
    }

    /// The most specific free slot that takes the augment.
    fn free_slot(&self, library: &Library, augment: AugmentId, pool: Pool) -> Option<usize> {
        let slots = &library.abilities[self.ability].slots;
        let is_free = |slot: usize| self.augments.iter().all(|equipped| equipped.slot != slot);
        library
            .lineage(library.augments[augment].category?)
            .find_map(|category| (0..slots.len()).find(|&slot| slots[slot] == (category, pool) && is_free(slot)))
    }

    /// The places of the augments by priority, then name: an order that owes nothing to when they were equipped.
    pub fn ranked(&self, library: &Library) -> SmallVec<[usize; 8]> {
        let mut order: SmallVec<_> = (0..self.augments.len()).collect();
        order.sort_unstable_by_key(|&index: &usize| {
            let Equipped { augment, pool, .. } = self.augments[index];
            (Reverse(library.augments[augment].priority), library.name(augment), pool == Pool::Temp)
        });
        order
    }

    pub fn sources<'a>(&self, library: &'a Library) -> SmallVec<[Source<'a>; 8]> {
        let source = |equipped: &Equipped| Source {
            id: equipped.augment,
            def: &library.augments[equipped.augment],
            level: equipped.level(library),
        };
        self.ranked(library).into_iter().map(|index| source(&self.augments[index])).collect()
    }

    pub fn rebuild(&mut self, library: &Library) {
        self.cached_level = self.level.max(1);
        self.properties = Properties::evaluate(
            &library.abilities[self.ability].properties,
            self.cached_level,
            &self.sources(library),
        );
    }
}
