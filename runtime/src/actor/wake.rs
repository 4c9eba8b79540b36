//! When a character next needs an instant: for a timer of its plan, for the player's input, or for a cooldown.

use super::candidates::Candidate;
use super::controls::{BufferedInput, HeldInput};
use super::plan::NextTime;
use super::state::State;
use crate::assets::{Activation, InputKind};
use crate::library::character::SetEntryDef;
use crate::{Library, Time};

impl State {
    /// Notes the character's next instant, and whether it is idle.
    #[inline(always)]
    pub fn plan_wake(&mut self, library: &Library) {
        if !self.is_quiet() {
            self.plan_timers(library);
        } else if cfg!(debug_assertions) {
            self.assert_plan_holds(library);
        }
        let has_input = self.controls.has_input();
        let next_action = if has_input { self.next_action_with_input(library) } else { self.plan.next_action };
        self.is_idle = next_action == Time::NEVER
            && !self.effects.is_running_out()
            && (self.controls.down.is_empty() || !self.is_holding_for_cooldown(library));
        self.plan.wake = next_action.min(self.effects.next_change());
        // A cooldown matters only to a match, so it needs an instant only while something could match.
        if !self.instances.is_empty() && (has_input || !self.candidates.is_empty()) {
            self.plan.wake = self.plan.wake.min(self.next_cooldown_end());
        }
    }

    /// The plan's next action, or an earlier one that the buffer or a held button brings.
    #[inline(never)]
    fn next_action_with_input(&self, library: &Library) -> Time {
        let mut next = NextTime::after(self.now);
        if self.plan.awaited.has(InputKind::Hold) {
            for held in &self.controls.down {
                self.offer_hold_times(library, held, &mut next);
            }
        }
        for buffered in &self.controls.buffer {
            next.offer(buffered.waits_until);
        }
        let next_action = next.earliest().min(self.plan.next_action);
        // A character is not idle before its buffer is empty, so the last thing to expire always has its instant.
        if !self.controls.buffer.is_empty() && (next_action == Time::NEVER || self.buffer_matters()) {
            return next_action.min(self.world_time_of(library, self.next_expiry()));
        }
        next_action
    }

    /// Whether an input's expiry could change anything. The releases of a player who taps usually cannot.
    #[inline]
    fn buffer_matters(&self) -> bool {
        let awaits_release = |candidate: &Candidate| candidate.traits.kind == InputKind::Release;
        !self.controls.down.is_empty()
            || !self.controls.buffer.iter().all(BufferedInput::is_release)
            || (self.plan.awaited.has(InputKind::Release) && self.candidates.iter().any(awaits_release))
    }

    /// The combo time at which the next buffered input expires.
    fn next_expiry(&self) -> Time {
        let mut next = NextTime::after(self.combo_time);
        for buffered in &self.controls.buffer {
            next.offer(buffered.expires());
        }
        next.earliest()
    }

    #[inline(never)]
    fn next_cooldown_end(&self) -> Time {
        let mut next = NextTime::after(self.now);
        for instance in &self.instances {
            next.offer(instance.cooldown_ends);
        }
        next.earliest()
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
