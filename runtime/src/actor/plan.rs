//! When a character's timers next run out, and until when it is quiet.
//!
//! A character is **quiet** while nothing can happen to it but the ticks of its effects and the player's input. A quiet
//! instant skips the rest of stages 1 and 2, and keeps the plan. Whatever else changes the character must call
//! [`State::stir`]. With debug assertions, every plan that is kept is checked against a new one.

use super::candidates::Candidate;
use super::in_progress::{ActiveAbility, WindUpKind};
use super::state::{Life, State};
use crate::library::query::InputKinds;
use crate::{Library, Time};

/// What the last instant found out about the time after it. Its times are world time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Plan {
    /// The next instant that the character needs for itself.
    pub wake: Time,
    quiet_until: Time,
    /// The next time on the timelines of its abilities, its combo and its augments.
    pub next_action: Time,
    /// The kinds of input that its ability set and its candidates ask for.
    pub awaited: InputKinds,
}

/// The plan of a character that has run no instant.
impl Default for Plan {
    fn default() -> Self {
        Self {
            wake: Time::AT_ONCE,
            quiet_until: Time::AT_ONCE,
            next_action: Time::AT_ONCE,
            awaited: InputKinds::default(),
        }
    }
}

impl Plan {
    #[inline]
    pub fn is_quiet_at(&self, now: Time) -> bool {
        now < self.quiet_until
    }
}

/// The earliest of the times offered that lie after a moment.
pub(super) struct NextTime {
    /// The first time that counts.
    from: Time,
    /// How long after that the earliest comes. A time that is too early wraps round to more than any other's.
    flicks_to_go: u64,
    /// Whether every instant until then has something to look at.
    is_restless: bool,
}

impl NextTime {
    #[inline]
    pub fn after(after: Time) -> Self {
        let from = after + Time::FLICK;
        Self { from, flicks_to_go: Time::NEVER.flicks().abs_diff(from.flicks()), is_restless: false }
    }

    #[inline]
    pub fn offer(&mut self, time: Time) {
        self.flicks_to_go = self.flicks_to_go.min(time.flicks().wrapping_sub(self.from.flicks()).cast_unsigned());
    }

    /// Offers the time of something that stays due once it has passed.
    #[inline]
    fn offer_deadline(&mut self, time: Time) {
        if time < self.from {
            std::hint::cold_path();
            self.is_restless = true;
        }
        self.offer(time);
    }

    #[inline]
    pub fn earliest(&self) -> Time {
        Time::from_flicks(self.from.flicks().wrapping_add_unsigned(self.flicks_to_go))
    }
}

impl ActiveAbility {
    /// The next local time at which one of its cancels opens or closes.
    #[inline(never)]
    fn next_cancel_edge(&self, library: &Library, local_time: Time) -> Time {
        let def = &library.abilities[self.ability];
        let mut next = NextTime::after(local_time);
        for edge in def.cancels.iter().flat_map(|cancel| cancel.edges()) {
            next.offer(self.time_of(edge));
        }
        if let Some(cancel) = &def.move_cancel {
            next.offer(self.time_of(cancel.from).max(self.started + Time::FLICK));
        }
        next.earliest()
    }
}

impl State {
    /// Whether it is quiet at the instant that it is running, or last ran.
    #[inline]
    pub fn is_quiet(&self) -> bool {
        self.plan.is_quiet_at(self.now)
    }

    /// Says that something has changed, so that every stage runs and the plan is made again.
    #[inline]
    pub fn stir(&mut self) {
        self.plan.quiet_until = Time::AT_ONCE;
    }

    /// Makes all of the plan but its `wake`.
    #[inline(never)]
    pub fn plan_timers(&mut self, library: &Library) {
        let local = self.next_local_time(library);
        let by_local_clock = self.clock.world_time_of(local.earliest());
        let combo = self.next_combo_time(library);
        let mut next_action = by_local_clock.min(self.world_time_of(library, combo.earliest()));
        let mut is_restless = local.is_restless || combo.is_restless;
        if self.may_have_augments()
            || self.life != Life::Alive
            || self.wind_up.is_some()
            || !self.swap_changes.is_empty()
        {
            let world = self.next_world_time();
            next_action = next_action.min(world.earliest());
            is_restless |= world.is_restless;
        }
        let stagger_ends = self.reeling.staggered_until.unwrap_or(Time::NEVER);
        self.plan.next_action = next_action;
        self.plan.awaited = self.awaited_kinds(library);
        self.plan.quiet_until =
            if is_restless { Time::AT_ONCE } else { next_action.min(self.effects.harmless_until()).min(stagger_ends) };
    }

    /// Checks that a quiet instant has changed nothing that the plan depends on.
    pub fn assert_plan_holds(&mut self, library: &Library) {
        let kept = self.plan;
        self.plan_timers(library);
        assert_eq!(self.plan, kept, "something changed a quiet character, and did not stir it");
    }

    #[inline]
    fn next_local_time(&self, library: &Library) -> NextTime {
        let mut next = NextTime::after(self.local_time);
        for active in &self.active_abilities {
            next.offer_deadline(active.next_notify.due);
            next.offer_deadline(active.next_hit.due);
            next.offer_deadline(active.ends);
            if active.has_cancels {
                next.offer(active.next_cancel_edge(library, self.local_time));
            }
            for window in &active.hit_windows {
                next.offer(window.closes);
                next.is_restless = true;
            }
        }
        next
    }

    #[inline]
    fn next_combo_time(&self, library: &Library) -> NextTime {
        let mut next = NextTime::after(self.combo_time);
        if let Some(phases) = &self.phases {
            for &boundary in &phases.boundaries {
                next.offer(boundary);
            }
        }
        if let Some(combo) = &self.active_combo {
            next.offer_deadline(self.step_ends());
            next.offer_deadline(combo.next_event.due);
        }
        for candidate in &self.candidates {
            self.offer_window_times(library, candidate, &mut next);
        }
        if let Some(queued) = &self.queued {
            self.offer_window_times(library, &queued.candidate, &mut next);
            next.offer_deadline(self.fire_time(&queued.candidate));
        }
        if let Some(until) = self.kept_until {
            next.offer_deadline(until);
        }
        next
    }

    #[inline(always)]
    fn offer_window_times(&self, library: &Library, candidate: &Candidate, next: &mut NextTime) {
        let close = self.close_of(candidate);
        if close <= self.combo_time {
            return;
        }
        next.offer(candidate.open);
        next.offer(candidate.fire);
        next.offer(close);
        if candidate.open <= self.combo_time {
            next.is_restless |= candidate.traits.asks_host || self.is_ready_auto(candidate);
        }
        if candidate.traits.has_condition {
            next.offer(self.next_timing_bound(library, candidate));
        }
    }

    /// A `hold` or `auto` transition is timed by the present, so waiting can be enough to satisfy its condition.
    #[inline(never)]
    fn next_timing_bound(&self, library: &Library, candidate: &Candidate) -> Time {
        let mut next = NextTime::after(self.combo_time);
        if let Some(condition) = &candidate.def(library).requires {
            condition.visit_timing_bounds(&mut |offset| next.offer(candidate.open + offset));
        }
        next.earliest()
    }

    #[inline(never)]
    fn next_world_time(&self) -> NextTime {
        let mut next = NextTime::after(self.now);
        for instance in &self.instances {
            for augment in &instance.augments {
                next.offer_deadline(augment.ends);
            }
        }
        for ends in self.shared.end_times() {
            next.offer_deadline(ends);
        }
        if let Life::Dead { respawns } = self.life {
            next.offer_deadline(respawns);
        }
        if let Some(wind_up) = &self.wind_up {
            next.is_restless = true;
            next.offer(wind_up.next_update);
            if wind_up.kind == (WindUpKind::Step { release_at_top: true }) {
                next.offer(wind_up.began + wind_up.table.ceiling());
            }
        }
        next.is_restless |= self.life == Life::NotSpawned || self.shared.is_stale || !self.swap_changes.is_empty();
        next
    }
}
