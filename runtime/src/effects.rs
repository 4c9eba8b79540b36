//! Timed effects and timed tags, as both a character and the preview's targets carry them.

use std::hash::{Hash, Hasher};

use serde::{Deserialize, Serialize};

use crate::actor::IdRemap;
use crate::{AbilityId, EffectId, Library, TagId, Time};

/// The effects and timed tags on someone, oldest first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Effects {
    pub active: Vec<ActiveEffect>,
    /// Each tag with when it runs out.
    tags: Vec<(TagId, Time)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ActiveEffect {
    pub effect: EffectId,
    pub magnitude: f64,
    /// The ability that applied it.
    pub caller: Option<AbilityId>,
    ends: Time,
    next_tick: Time,
}

/// Something that an effect does when its time comes.
pub(crate) enum EffectTimer {
    Tick { effect: EffectId, magnitude: f64 },
    Ended(EffectId),
}

impl Effects {
    /// Adds a tag, or prolongs it. It lasts at least a flick, so that the present instant sees it.
    pub fn add_tag(&mut self, tag: TagId, now: Time, duration: Time) {
        let ends = now + duration.max(Time::FLICK);
        match self.tags.iter_mut().find(|(id, _)| *id == tag) {
            Some((_, before)) => *before = ends.max(*before),
            None => self.tags.push((tag, ends)),
        }
    }

    /// Adds an effect or restarts it. A restart keeps the rhythm of its ticks, or applying it often would starve it.
    pub fn add(
        &mut self,
        library: &Library,
        effect: EffectId,
        now: Time,
        duration: Time,
        magnitude: f64,
        caller: Option<AbilityId>,
    ) {
        let next_tick = now + library.effects[effect].period;
        let new = ActiveEffect { effect, magnitude, caller, ends: now + duration, next_tick };
        match self.active.iter_mut().find(|active| active.effect == effect) {
            Some(active) => *active = ActiveEffect { next_tick: active.next_tick, ..new },
            None => self.active.push(new),
        }
    }

    pub fn contains(&self, effect: EffectId) -> bool {
        self.active.iter().any(|active| active.effect == effect)
    }

    /// Removes an effect, and says whether it was there.
    pub fn remove(&mut self, effect: EffectId) -> bool {
        let count_before = self.active.len();
        self.active.retain(|active| active.effect != effect);
        self.active.len() < count_before
    }

    /// Takes the next tick or ending that is due. A tick at the moment of the end still happens.
    pub fn pop_due(&mut self, library: &Library, now: Time) -> Option<EffectTimer> {
        self.tags.retain(|&(_, ends)| ends > now);
        let index = self.active.iter().position(|active| active.next_tick.min(active.ends) <= now)?;
        let active = &mut self.active[index];
        if active.next_tick <= active.ends {
            active.next_tick += library.effects[active.effect].period;
            Some(EffectTimer::Tick { effect: active.effect, magnitude: active.magnitude })
        } else {
            Some(EffectTimer::Ended(self.active.remove(index).effect))
        }
    }

    /// The timed tags, and then those of the effects.
    pub fn tags<'a>(&'a self, library: &'a Library, now: Time) -> impl Iterator<Item = TagId> + 'a {
        let timed = self.tags.iter().filter(move |&&(_, ends)| ends > now).map(|&(tag, _)| tag);
        let lasting = self.active.iter().filter(move |active| active.ends > now);
        timed.chain(lasting.flat_map(|active| library.effects[active.effect].tags.iter().copied()))
    }

    /// When something next ticks or runs out.
    pub fn next_change(&self) -> Time {
        let of_effects = self.active.iter().map(|active| active.next_tick.min(active.ends));
        of_effects.chain(self.tags.iter().map(|&(_, ends)| ends)).min().unwrap_or(Time::NEVER)
    }

    /// Whether anything here will still run out.
    pub fn is_running_out(&self) -> bool {
        self.active.iter().any(|active| active.ends < Time::NEVER)
            || self.tags.iter().any(|&(_, ends)| ends < Time::NEVER)
    }

    /// The same effects in another library. One whose period has changed ticks by the new period from `now`.
    pub fn remapped(&self, remap: IdRemap<'_>, now: Time) -> Self {
        let remap_effect = |active: &ActiveEffect| {
            let effect = remap.id(active.effect)?;
            let period = remap.to.effects[effect].period;
            let keeps_rhythm = period == remap.from.effects[active.effect].period;
            Some(ActiveEffect {
                effect,
                next_tick: if keeps_rhythm { active.next_tick } else { now + period },
                caller: active.caller.and_then(|caller| remap.id(caller)),
                ..*active
            })
        };
        Self {
            active: self.active.iter().filter_map(remap_effect).collect(),
            tags: self.tags.iter().filter_map(|&(tag, ends)| Some((remap.id(tag)?, ends))).collect(),
        }
    }

    /// Hashes what is here, but not until when.
    pub fn hash_ids(&self, hasher: &mut impl Hasher) {
        for active in &self.active {
            active.effect.hash(hasher);
        }
        for (tag, _) in &self.tags {
            tag.hash(hasher);
        }
    }

    pub fn clear_tags(&mut self) {
        self.tags.clear();
    }
}
