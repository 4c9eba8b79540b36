//! When a character next needs an instant.

use super::candidates::Candidate;
use super::controls::{BufferedInput, HeldInput};
use super::state::{ActiveAbility, Life, State, WindUpKind};
use crate::assets::{Activation, InputKind};
use crate::library::character::SetEntryDef;
use crate::{Library, Time};

/// The earliest of the times offered that lie after a moment.
struct NextTime {
    after: Time,
    earliest: Time,
}

impl NextTime {
    fn after(after: Time) -> Self {
        Self { after, earliest: Time::NEVER }
    }

    #[inline]
    fn offer(&mut self, time: Time) {
        if time > self.after {
            self.earliest = self.earliest.min(time);
        }
    }
}

impl ActiveAbility {
    /// Returns the next time on its timeline, and notes until when it is quiet.
    #[inline(never)]
    fn plan_timeline(&mut self, library: &Library, local_time: Time) -> Time {
        let def = &library.abilities[self.ability];
        let next_notify = def.notifies.get(self.next_notify).map_or(Time::NEVER, |&(offset, _)| self.time_of(offset));
        let next_hit = def.hits.get(self.next_hit).map_or(Time::NEVER, |hit| self.time_of(hit.at));
        let mut next = NextTime::after(local_time);
        next.offer(next_notify);
        next.offer(next_hit);
        next.offer(self.ends);
        for edge in def.cancels.iter().flat_map(|cancel| cancel.edges()) {
            next.offer(self.time_of(edge));
        }
        if let Some(cancel) = &def.move_cancel {
            next.offer(self.time_of(cancel.from).max(self.started + Time::FLICK));
        }
        for window in &self.hit_windows {
            next.offer(self.time_of(def.hits[window.hit].until));
        }
        self.quiet_until = Some(next.earliest.min(next_notify).min(next_hit));
        next.earliest
    }
}

impl State {
    /// Notes whether the character is idle, and returns its next instant.
    pub fn plan_wake(&mut self, library: &Library) -> Time {
        let next_local_time = self.next_local_time(library);
        let by_local_clock = self.clock.world_time_of(next_local_time);
        let by_combo_clock = self.world_time_of(library, self.next_combo_time(library));
        let mut next_action = self.next_world_time(library).min(by_local_clock).min(by_combo_clock);
        // A character is not idle before its buffer is empty, so the last thing to expire always has its instant.
        if !self.controls.buffer.is_empty() && (next_action == Time::NEVER || self.buffer_matters(library)) {
            next_action = next_action.min(self.world_time_of(library, self.next_expiry()));
        }
        self.is_idle = next_action == Time::NEVER
            && !self.effects.is_running_out()
            && (self.controls.down.is_empty() || !self.is_holding_for_cooldown(library));
        next_action.min(self.next_tick_or_cooldown())
    }

    /// Whether an input's expiry could change anything. The releases of a player who taps usually cannot.
    #[inline(never)]
    fn buffer_matters(&self, library: &Library) -> bool {
        let awaits_release = |candidate: &Candidate| candidate.def(library).trigger.kind == InputKind::Release;
        !self.controls.down.is_empty()
            || !self.controls.buffer.iter().all(BufferedInput::is_release)
            || self.candidates.iter().any(awaits_release)
    }

    /// The combo time at which the next buffered input expires.
    fn next_expiry(&self) -> Time {
        let mut next = NextTime::after(self.combo_time);
        for buffered in &self.controls.buffer {
            next.offer(buffered.expires());
        }
        next.earliest
    }

    /// The next of the timers that run even on an idle character.
    #[inline]
    fn next_tick_or_cooldown(&self) -> Time {
        let mut next = NextTime::after(self.now);
        next.offer(self.effects.next_change());
        // A cooldown matters only to a match, so it needs an instant only while something could match.
        if self.controls.has_input() || !self.candidates.is_empty() {
            for instance in &self.instances {
                next.offer(instance.cooldown_ends);
            }
        }
        next.earliest
    }

    /// Whether an input that is down will activate an ability once that ability's cooldown has run out.
    #[inline(never)]
    fn is_holding_for_cooldown(&self, library: &Library) -> bool {
        let is_waiting = |held: &HeldInput, entry: &SetEntryDef| {
            let acts_on_hold = match entry.trigger.kind {
                InputKind::Hold => !held.is_used,
                _ => library.abilities[entry.ability].activation == Activation::WhileHeld,
            };
            acts_on_hold && self.instance(entry.ability).is_some_and(|instance| instance.cooldown_ends > self.now)
        };
        self.controls.down.iter().any(|held| {
            let tag = library.settings.input_tag(held.input);
            self.ability_set(library).any(|entry| entry.input == tag && is_waiting(held, entry))
        })
    }

    #[inline]
    fn next_local_time(&mut self, library: &Library) -> Time {
        let mut next = Time::NEVER;
        for active in &mut self.active_abilities {
            next = next.min(match active.quiet_until {
                Some(until) if self.local_time < until => until,
                _ => active.plan_timeline(library, self.local_time),
            });
        }
        next
    }

    #[inline]
    fn next_combo_time(&self, library: &Library) -> Time {
        let mut next = NextTime::after(self.combo_time);
        if let Some(phases) = &self.phases {
            for boundary in phases.boundaries {
                next.offer(boundary);
            }
        }
        if let Some(combo) = &self.active_combo {
            next.offer(self.step_ends());
            if let Some(&(offset, _)) = combo.step(library).timed_events.get(combo.next_event) {
                next.offer(combo.time_of(offset));
            }
        }
        for candidate in &self.candidates {
            self.offer_window_times(library, candidate, &mut next);
        }
        if let Some(queued) = &self.queued {
            self.offer_window_times(library, &queued.candidate, &mut next);
        }
        if let Some(until) = self.kept_until {
            next.offer(until);
        }
        next.earliest
    }

    #[inline]
    fn offer_window_times(&self, library: &Library, candidate: &Candidate, next: &mut NextTime) {
        let close = self.close_of(candidate);
        if close <= self.combo_time {
            return;
        }
        next.offer(candidate.open.min(close));
        next.offer(candidate.fire.min(close));
        next.offer(close);
        // A `hold` or `auto` transition is timed by the present, so waiting can be enough to satisfy it.
        if let Some(condition) = &candidate.def(library).requires {
            condition.visit_timing_bounds(&mut |offset| next.offer((candidate.open + offset).min(close)));
        }
    }

    #[inline]
    fn next_world_time(&self, library: &Library) -> Time {
        let mut next = NextTime::after(self.now);
        if self.may_have_augments() {
            self.offer_augment_ends(&mut next);
        }
        for buffered in &self.controls.buffer {
            next.offer(buffered.waits_until);
        }
        if let Life::Dead { respawns } = self.life {
            next.offer(respawns);
        }
        if let Some(wind_up) = &self.wind_up {
            next.offer(wind_up.next_update);
            if wind_up.kind == (WindUpKind::Step { release_at_top: true }) {
                next.offer(wind_up.began + wind_up.table.ceiling());
            }
        }
        for held in &self.controls.down {
            self.offer_hold_times(library, held, &mut next);
        }
        next.earliest
    }

    #[inline(never)]
    fn offer_augment_ends(&self, next: &mut NextTime) {
        for instance in &self.instances {
            for augment in &instance.augments {
                next.offer(augment.ends);
            }
        }
        for ends in self.shared.end_times() {
            next.offer(ends);
        }
    }

    /// Offers each time at which a button will have been down long enough for a `hold` trigger.
    #[inline(never)]
    fn offer_hold_times(&self, library: &Library, held: &HeldInput, next: &mut NextTime) {
        for def in self.candidates.iter().map(|candidate| candidate.def(library)) {
            if def.input == Some(held.input) && def.trigger.kind == InputKind::Hold {
                next.offer(held.since + def.trigger.min_hold);
            }
        }
        let Some(tag) = library.settings.input_tag(held.input) else { return };
        for entries in self.ability_lists(library) {
            for entry in entries.iter().filter(|entry| entry.trigger.kind == InputKind::Hold) {
                if entry.input == Some(tag) && library.abilities.contains(entry.ability) {
                    next.offer(held.since + entry.trigger.min_hold);
                }
            }
        }
    }
}
