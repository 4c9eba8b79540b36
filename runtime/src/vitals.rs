//! Attributes and timed effects, as both a character and the preview's targets carry them.

use std::hash::{Hash, Hasher};

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::actor::Move;
use crate::number::finite;
use crate::{AbilityId, AttributeId, EffectId, Library, TagId, Time};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Attributes(SmallVec<[(AttributeId, f64); 4]>);

/// An attribute, its value before and its value after.
pub(crate) type Change = (AttributeId, f64, f64);

impl Attributes {
    pub fn new(library: &Library, values: impl IntoIterator<Item = (AttributeId, f64)>) -> Self {
        let mut attributes = Self(values.into_iter().collect());
        for index in 0..attributes.0.len() {
            let (attribute, value) = attributes.0[index];
            attributes.0[index].1 = attributes.clamped(library, attribute, value);
        }
        attributes
    }

    pub fn get(&self, attribute: AttributeId) -> Option<f64> {
        self.0.iter().find(|&&(id, _)| id == attribute).map(|&(_, value)| value)
    }

    pub fn iter(&self) -> impl Iterator<Item = (AttributeId, f64)> {
        self.0.iter().copied()
    }

    /// Sets a value within its limit, and returns what changed: lowering `MaxX` can lower `X` too.
    pub fn set(&mut self, library: &Library, attribute: AttributeId, value: f64) -> SmallVec<[Change; 2]> {
        let mut changes = SmallVec::new();
        let mut next = Some((attribute, finite(value)));
        while let Some((attribute, value)) = next {
            let (from, to) = (self.get(attribute).unwrap_or(0.0), self.clamped(library, attribute, value));
            match self.0.iter_mut().find(|(id, _)| *id == attribute) {
                Some(entry) => entry.1 = to,
                None => self.0.push((attribute, to)),
            }
            changes.extend((from != to).then_some((attribute, from, to)));
            let limited = library.names.limits().iter().find(|&&(_, limit)| limit == attribute);
            next = limited.and_then(|&(limited, _)| Some((limited, self.get(limited)?)));
        }
        changes
    }

    fn clamped(&self, library: &Library, attribute: AttributeId, value: f64) -> f64 {
        let limit = library.names.limits().iter().find(|&&(limited, _)| limited == attribute);
        limit.and_then(|&(_, limit)| self.get(limit)).map_or(value, |limit| value.min(limit).max(0.0))
    }
}

/// The effects and timed tags on someone, oldest first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Effects {
    pub active: Vec<ActiveEffect>,
    tags: Vec<(TagId, Time)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ActiveEffect {
    pub effect: EffectId,
    pub magnitude: f64,
    pub caller: Option<AbilityId>,
    ends: Time,
    next_tick: Time,
}

/// Something that an effect does when its time comes.
pub(crate) enum Due {
    Tick(EffectId, f64),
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
        let new = ActiveEffect {
            effect,
            magnitude,
            caller,
            ends: now + duration,
            next_tick: now + library.effects[effect].period,
        };
        match self.active.iter_mut().find(|active| active.effect == effect) {
            Some(active) => *active = ActiveEffect { next_tick: active.next_tick, ..new },
            None => self.active.push(new),
        }
    }

    pub fn remove(&mut self, effect: EffectId) -> bool {
        let before = self.active.len();
        self.active.retain(|active| active.effect != effect);
        self.active.len() < before
    }

    /// Takes the next tick or ending that is due. A tick at the moment of the end still happens.
    pub fn pop_due(&mut self, library: &Library, now: Time) -> Option<Due> {
        self.tags.retain(|&(_, ends)| ends > now);
        let index = self.active.iter().position(|active| active.next_tick.min(active.ends) <= now)?;
        let active = &mut self.active[index];
        if active.next_tick <= active.ends {
            active.next_tick += library.effects[active.effect].period;
            Some(Due::Tick(active.effect, active.magnitude))
        } else {
            Some(Due::Ended(self.active.remove(index).effect))
        }
    }

    pub fn tags<'a>(&'a self, library: &'a Library, now: Time) -> impl Iterator<Item = TagId> + 'a {
        let timed = self.tags.iter().filter(move |&&(_, ends)| ends > now).map(|&(tag, _)| tag);
        let lasting = self.active.iter().filter(move |active| active.ends > now);
        timed.chain(lasting.flat_map(|active| library.effects[active.effect].tags.iter().copied()))
    }

    pub fn next_change(&self) -> Time {
        let effects = self.active.iter().map(|active| active.next_tick.min(active.ends));
        effects.chain(self.tags.iter().map(|&(_, ends)| ends)).min().unwrap_or(Time::NEVER)
    }

    /// Whether anything here will still run out.
    pub fn is_running_out(&self) -> bool {
        self.active
            .iter()
            .map(|active| active.ends)
            .chain(self.tags.iter().map(|&(_, ends)| ends))
            .any(|ends| ends < Time::NEVER)
    }

    /// The same effects in another library. One whose period has changed ticks by the new period from `now`.
    pub fn moved(&self, moving: Move<'_>, now: Time) -> Self {
        let active = |active: &ActiveEffect| {
            let effect = moving.id(active.effect)?;
            let period = moving.to.effects[effect].period;
            let keeps_rhythm = period == moving.from.effects[active.effect].period;
            Some(ActiveEffect {
                effect,
                next_tick: if keeps_rhythm { active.next_tick } else { now + period },
                caller: active.caller.and_then(|caller| moving.id(caller)),
                ..*active
            })
        };
        Self {
            active: self.active.iter().filter_map(active).collect(),
            tags: self.tags.iter().filter_map(|&(tag, ends)| Some((moving.id(tag)?, ends))).collect(),
        }
    }

    /// What is here, but not until when.
    pub fn hash_names(&self, hasher: &mut impl Hasher) {
        self.active.iter().for_each(|active| active.effect.hash(hasher));
        self.tags.iter().for_each(|(tag, _)| tag.hash(hasher));
    }

    pub fn clear_tags(&mut self) {
        self.tags.clear();
    }
}
