//! The running combo: entering and leaving steps, ending it, and keeping its place through an interruption.

use super::candidates::{Candidate, Candidates};
use super::in_progress::{ActiveCombo, PhaseOwner};
use super::simulation::Simulation;
use super::state::State;
use crate::assets::{Direction, InputKind, StepMoment};
use crate::augments::AugmentLifetime;
use crate::{ComboId, EventKind, ResetReason, Time};

impl State {
    /// The combo time at which the current step is over.
    #[inline]
    pub fn step_ends(&self) -> Time {
        let Some(combo) = &self.active_combo else { return Time::NEVER };
        self.kept_until.unwrap_or(combo.step_ends.max(combo.held_open_until))
    }

    #[inline]
    pub fn is_step_over(&self) -> bool {
        self.step_ends() <= self.combo_time
    }
}

impl Simulation<'_> {
    pub fn enter_step(&mut self) {
        let Some(combo) = self.state.active_combo else { return };
        let step = combo.step(self.library);
        self.emit(EventKind::StepEntered { combo: combo.combo, step: step.node });
        self.emit_step_events(StepMoment::Entry);
        self.begin_phases(step.phases, combo.rate, PhaseOwner::Step);
        if let Some(charge) = &step.charge {
            self.begin_step_wind_up(charge);
        }
    }

    /// Leaves the current step. The caller ends the combo, or enters another step.
    pub fn leave_step(&mut self) -> Option<ActiveCombo> {
        let combo = self.state.active_combo?;
        self.cancel_step_wind_up();
        self.end_phases_of(PhaseOwner::Step);
        self.emit_step_events(StepMoment::Exit);
        self.state.active_combo = None;
        if let Some(until) = self.state.kept_until {
            self.state.keep_until(until.min(self.state.combo_time));
            self.state.kept_until = None;
        }
        self.emit(EventKind::StepExited { combo: combo.combo, step: combo.step(self.library).node });
        self.remove_augments_lasting(AugmentLifetime::Step);
        Some(combo)
    }

    /// Ends a combo whose step has been left. With no reason for a reset, it is completed.
    pub fn end_combo(&mut self, combo: ComboId, reset: Option<ResetReason>) {
        self.emit(match reset {
            Some(reason) => EventKind::ComboReset { combo, reason },
            None => EventKind::ComboCompleted { combo },
        });
        self.remove_augments_lasting(AugmentLifetime::Combo);
        // If its time ran out, its closed transitions stay, to tell a late press how late it was.
        let ran_out = matches!(reset, Some(ResetReason::WindowClosed | ResetReason::GraceEnded));
        self.state.candidates.retain(|candidate| {
            if candidate.traits.is_entry {
                return true;
            }
            candidate.reserved_by = None;
            ran_out && !candidate.traits.is_auto()
        });
    }

    #[inline(never)]
    pub fn reset_combo(&mut self, reason: ResetReason) {
        if let Some(left) = self.leave_step() {
            self.end_combo(left.combo, Some(reason));
        }
    }

    /// Resets the combo, and closes the opener's handshakes too.
    pub fn abandon_combo(&mut self, reason: ResetReason) {
        self.reset_combo(reason);
        self.state.clear_candidates();
    }

    /// Resets a combo whose step is over, and lets go of a kept place whose time is up.
    #[inline]
    pub fn reset_combo_if_over(&mut self) {
        if self.state.is_step_over() {
            let was_kept = self.state.kept_until.is_some();
            self.reset_combo(if was_kept { ResetReason::GraceEnded } else { ResetReason::WindowClosed });
            self.apply_cancellations();
        }
        if self.state.kept_until.is_some_and(|until| until <= self.state.combo_time) {
            self.state.kept_until = None;
        }
    }

    /// Keeps the transitions that a player could still take, open from `open` to `until`. Says whether there were any.
    pub fn keep_combo(&mut self, open: Time, until: Time) -> bool {
        let keep = |&candidate: &Candidate| Candidate {
            open,
            fire: open,
            closes_with_step: false,
            is_kept: true,
            reserved_by: None,
            ..candidate
        };
        let kept: Candidates =
            self.state.candidates.iter().filter(|candidate| self.is_worth_keeping(candidate)).map(keep).collect();
        if kept.is_empty() || until <= open {
            return false;
        }
        self.state.candidates = kept;
        self.state.opener = None;
        self.state.keep_until(until);
        self.cancel_step_wind_up();
        self.end_phases();
        self.emit(EventKind::ChainKept {});
        true
    }

    fn is_worth_keeping(&self, candidate: &Candidate) -> bool {
        let state = &*self.state;
        let def = candidate.def(self.library);
        let charge = state.active_combo.and_then(|combo| combo.step(self.library).charge.as_ref());
        // A wind-up that is cancelled swings nothing later.
        let is_swing = def.trigger.kind == InputKind::Release && def.input == charge.map(|charge| charge.input);
        let belongs_to_combo = state.kept_until.is_none() || candidate.is_kept;
        let has_time_left = candidate.open.max(state.combo_time) < state.close_of(candidate);
        belongs_to_combo && has_time_left && !def.is_auto() && !is_swing
    }

    /// Cancels the playing ability if the stick is moved late enough in it, and says whether it did.
    #[inline]
    pub fn cancel_by_movement(&mut self) -> bool {
        self.state.controls.direction != Direction::Neutral && self.cancel_if_free_to_move()
    }

    #[inline(never)]
    fn cancel_if_free_to_move(&mut self) -> bool {
        let state = &*self.state;
        let Some(playing) = state.playing() else { return false };
        let Some(cancel) = &self.library.abilities[playing.ability].move_cancel else { return false };
        // Never in the instant that it began, or an ability that repeats while held would start and stop without end.
        let is_late_enough = state.local_time >= playing.time_of(cancel.from) && state.local_time != playing.started;
        let is_committed = state.queued.is_some() || state.wind_up.is_some();
        if !is_late_enough || is_committed {
            return false;
        }
        let now = state.combo_time;
        if !self.keep_combo(now, now + cancel.grace) {
            self.abandon_combo(ResetReason::Moved);
        }
        self.cancel_playing_ability_only();
        true
    }
}
