//! Timed effects and timed tags, as both a character and the preview's targets carry them.

use std::hash::{Hash, Hasher};

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use smart_default::SmartDefault;
use thin_vec::ThinVec;

use crate::actor::IdRemap;
use crate::assets::EffectStacking;
use crate::{EffectId, EffectSource, Library, TagId, Time};

/// The effects and timed tags on someone, oldest first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Effects {
    /// Every change to the lists works these out again.
    times: NextTimes,
    /// An effect that stacks has an entry for each stack.
    active: SmallVec<[ActiveEffect; 1]>,
    /// Each tag with when it runs out.
    tags: ThinVec<(TagId, Time)>,
}

#[derive(Clone, Copy, Debug, PartialEq, SmartDefault, Serialize, Deserialize)]
struct NextTimes {
    /// When something next ticks or runs out.
    #[default(Time::NEVER)]
    change: Time,
    /// The same, without the ticks that are harmless.
    #[default(Time::NEVER)]
    harm: Time,
    is_running_out: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ActiveEffect {
    pub effect: EffectId,
    pub magnitude: f64,
    pub source: EffectSource,
    pub ends: Time,
    pub next_tick: Time,
    /// As its asset has it.
    pub changes_health: bool,
}

/// Something that an effect does when its time comes.
pub(crate) enum EffectTimer {
    Tick {
        effect: EffectId,
        magnitude: f64,
        source: EffectSource,
    },
    /// Its last stack ran out.
    Ended(EffectId),
}

impl Effects {
    #[inline]
    pub fn active(&self) -> &[ActiveEffect] {
        &self.active
    }

    /// Each timed tag with when it runs out.
    pub fn timed_tags(&self) -> &[(TagId, Time)] {
        &self.tags
    }

    /// Puts back an effect that was taken from [`Effects::active`].
    pub fn restore(&mut self, active: ActiveEffect) {
        self.active.push(active);
        self.times = self.next_times();
    }

    /// Puts back a tag that was taken from [`Effects::timed_tags`].
    pub fn restore_tag(&mut self, tag: TagId, ends: Time) {
        self.tags.push((tag, ends));
        self.times = self.next_times();
    }

    /// Adds a tag, or prolongs it. It lasts at least a flick, so that the present instant sees it.
    pub fn add_tag(&mut self, tag: TagId, now: Time, duration: Time) {
        let ends = now + duration.max(Time::FLICK);
        match self.tags.iter_mut().find(|(id, _)| *id == tag) {
            Some((_, before)) => *before = ends.max(*before),
            None => self.tags.push((tag, ends)),
        }
        self.times = self.next_times();
    }

    /// Adds an effect, as its `stacking` says. A stack that takes the place of another keeps the rhythm of its ticks,
    /// or applying it often would starve it.
    pub fn add(
        &mut self,
        library: &Library,
        effect: EffectId,
        now: Time,
        duration: Time,
        magnitude: f64,
        source: EffectSource,
    ) {
        let def = &library.effects[effect];
        let new = ActiveEffect {
            effect,
            magnitude,
            source,
            ends: now + duration,
            next_tick: now + def.period,
            changes_health: def.changes_health,
        };
        let Some(oldest) = self.active.iter().position(|active| active.effect == effect) else {
            return self.restore(new);
        };
        let in_rhythm = ActiveEffect { next_tick: self.active[oldest].next_tick, ..new };
        let is_full = self.active.iter().filter(|active| active.effect == effect).count() >= def.max_stacks;
        match def.stacking {
            EffectStacking::Refresh => self.active[oldest] = in_rhythm,
            EffectStacking::SideBySide if !is_full => self.active.push(new),
            EffectStacking::SideBySide | EffectStacking::Stack => {
                if is_full {
                    self.active.remove(oldest);
                }
                self.active.push(in_rhythm);
            }
        }
        if def.stacking == EffectStacking::Stack {
            for stack in self.active.iter_mut().filter(|active| active.effect == effect) {
                stack.ends = new.ends;
            }
        }
        self.times = self.next_times();
    }

    /// Each effect once, however many stacks it has.
    pub fn distinct(&self) -> impl Iterator<Item = EffectId> {
        let effects = self.active.iter().map(|active| active.effect).enumerate();
        let is_first = |index: usize, effect| self.active[..index].iter().all(|earlier| earlier.effect != effect);
        effects.filter(move |&(index, effect)| is_first(index, effect)).map(|(_, effect)| effect)
    }

    pub fn contains(&self, effect: EffectId) -> bool {
        self.active.iter().any(|active| active.effect == effect)
    }

    /// Removes an effect, and says whether it was there.
    pub fn remove(&mut self, effect: EffectId) -> bool {
        let count_before = self.active.len();
        self.active.retain(|active| active.effect != effect);
        self.times = self.next_times();
        self.active.len() < count_before
    }

    /// Takes the next tick or ending that is due. A tick at the moment of the end still happens.
    #[inline]
    pub fn pop_due(&mut self, library: &Library, now: Time) -> Option<EffectTimer> {
        if now < self.times.change {
            return None;
        }
        let timer = self.take_due(library, now);
        self.times = self.next_times();
        timer
    }

    #[inline(always)]
    fn take_due(&mut self, library: &Library, now: Time) -> Option<EffectTimer> {
        if !self.tags.is_empty() {
            self.tags.retain(|&(_, ends)| ends > now);
        }
        loop {
            let index = self.active.iter().position(|active| active.next_tick.min(active.ends) <= now)?;
            let active = &mut self.active[index];
            let ActiveEffect { effect, magnitude, source, .. } = *active;
            if active.next_tick <= active.ends {
                active.next_tick += library.effects[effect].period;
                return Some(EffectTimer::Tick { effect, magnitude, source });
            }
            self.active.remove(index);
            if !self.contains(effect) {
                return Some(EffectTimer::Ended(effect));
            }
        }
    }

    /// The timed tags, and then those of the effects.
    pub fn tags<'a>(&'a self, library: &'a Library, now: Time) -> impl Iterator<Item = TagId> + 'a {
        let timed = self.tags.iter().filter(move |&&(_, ends)| ends > now).map(|&(tag, _)| tag);
        let lasting = self.active.iter().filter(move |active| active.ends > now);
        timed.chain(lasting.flat_map(|active| library.effects[active.effect].tags.iter().copied()))
    }

    /// The first of those tags that `matches`.
    #[inline]
    pub fn find_tag(&self, library: &Library, now: Time, mut matches: impl FnMut(TagId) -> bool) -> Option<TagId> {
        let gives_tags = |active: &ActiveEffect| !library.effects[active.effect].tags.is_empty();
        if self.tags.is_empty() && !self.active.iter().any(gives_tags) {
            return None;
        }
        self.tags(library, now).find(|&tag| matches(tag))
    }

    /// When something next ticks or runs out.
    #[inline]
    pub fn next_change(&self) -> Time {
        self.times.change
    }

    /// Until then, there are only ticks that can neither kill nor stagger, and of which no attacker must be told.
    #[inline]
    pub fn harmless_until(&self) -> Time {
        self.times.harm
    }

    /// Whether anything here will still run out.
    #[inline]
    pub fn is_running_out(&self) -> bool {
        self.times.is_running_out
    }

    /// Whether effects that were read from bytes agree with themselves.
    pub fn is_consistent(&self) -> bool {
        self.times == self.next_times()
    }

    #[inline]
    fn next_times(&self) -> NextTimes {
        let mut times = NextTimes::default();
        let mut add = |ends: Time, next_tick: Time, is_harmless: bool| {
            times.change = times.change.min(ends).min(next_tick);
            times.harm = times.harm.min(if is_harmless { ends } else { ends.min(next_tick) });
            times.is_running_out |= ends < Time::NEVER;
        };
        for active in &self.active {
            add(active.ends, active.next_tick, !active.changes_health && active.source.applier.is_none());
        }
        for &(_, ends) in &self.tags {
            add(ends, Time::NEVER, true);
        }
        times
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
                source: active.source.remapped(remap),
                changes_health: remap.to.effects[effect].changes_health,
                ..*active
            })
        };
        let mut effects = Self {
            times: NextTimes::default(),
            active: self.active.iter().filter_map(remap_effect).collect(),
            tags: self.tags.iter().filter_map(|&(tag, ends)| Some((remap.id(tag)?, ends))).collect(),
        };
        effects.times = effects.next_times();
        effects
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
        self.times = self.next_times();
    }
}
