//! The chord grace: a press that could be part of a chord waits for its partner.
//!
//! Waiting must not cost the press its window. So it reserves the transition that it would have taken at once, and
//! takes that one if the transition stops being available before a chord comes.

use super::candidates::Candidate;
use super::controls::{BufferedInput, InputMatch};
use super::net::RequestedAction;
use super::simulation::Simulation;
use super::transitions::{FoundTransition, TransitionMatch};
use crate::assets::InputKind;
use crate::library::query::Trigger;
use crate::{InputId, Reason, Time};

/// A reserved transition that must be taken now or never.
pub(super) struct Reservation {
    /// The transition's place among the candidates.
    candidate_index: usize,
    /// The press's place in the buffer.
    press_index: usize,
    pub matched: TransitionMatch,
    pub input: InputMatch,
}

impl Reservation {
    pub fn into_transition(self) -> FoundTransition {
        FoundTransition { matched: self.matched, input: Some(self.input) }
    }
}

impl Simulation<'_> {
    /// Whether another button within the chord grace could still make this one part of a chord.
    #[inline]
    pub fn could_join_chord(&self, input: InputId) -> bool {
        self.library.settings.chord_grace > Time::ZERO && self.has_chord_with(input)
    }

    #[inline(never)]
    fn has_chord_with(&self, input: InputId) -> bool {
        let library = self.library;
        let state = &*self.state;
        let grace = library.settings.chord_grace;
        let is_in_chord = |trigger: &Trigger, is_main_input: bool| {
            !trigger.chords.is_empty() && (is_main_input || trigger.chords.contains(&input))
        };
        let in_transition = state.candidates.iter().any(|candidate| {
            let def = candidate.def(library);
            let is_open_in_time =
                candidate.open <= state.combo_time + grace && state.combo_time < state.close_of(candidate);
            is_open_in_time && is_in_chord(&def.trigger, def.input == Some(input))
        });
        in_transition
            || state.ability_set(library).any(|entry| {
                is_in_chord(&entry.trigger, entry.input == library.settings.input_tag(input))
                    && self.check_not_busy(Some(entry.ability)).is_ok()
            })
    }

    /// Lets the oldest waiting press reserve the transition that it would take now if it were not waiting. There is one
    /// reservation at a time, since that transition would have been taken before any later press came.
    #[inline]
    pub fn reserve_transition(&mut self) {
        if self.library.settings.chord_grace > Time::ZERO && !self.state.is_winding_up_weapon() {
            self.reserve_for_oldest_press();
        }
    }

    #[inline(never)]
    fn reserve_for_oldest_press(&mut self) {
        let state = &*self.state;
        if state.candidates.iter().any(|candidate| self.reserving_press(candidate).is_some()) {
            return;
        }
        for press_index in 0..self.state.controls.buffer.len() {
            let BufferedInput { serial, waits_until, .. } = self.state.controls.buffer[press_index];
            if self.state.now < waits_until
                && let Some(index) = self.transition_without_chord(press_index)
            {
                self.state.candidates[index].reserved_by = Some(serial);
                return;
            }
        }
    }

    /// Finds the best candidate that needs no more than this press.
    fn transition_without_chord(&self, press_index: usize) -> Option<usize> {
        let state = &*self.state;
        let press = &state.controls.buffer[press_index];
        let best = self.best_transition(|candidate| {
            let def = candidate.def(self.library);
            let takes_press = def.input == Some(press.input)
                && def.trigger.kind == InputKind::Press
                && def.trigger.chords.is_empty()
                && state.controls.check_modifiers(&def.trigger, Some(press), state.now, Time::ZERO).is_ok();
            let matched =
                (takes_press && state.is_open(candidate)).then(|| self.match_of(candidate, Some(press_index)))?;
            Some(FoundTransition { matched, input: None })
        })?;
        state.candidates.iter().position(|candidate| *candidate == best.matched.candidate)
    }

    /// The place in the buffer of the press that has reserved a candidate.
    fn reserving_press(&self, candidate: &Candidate) -> Option<usize> {
        let serial = candidate.reserved_by?;
        self.state.controls.buffer.iter().position(|press| press.is_press() && press.serial == serial)
    }

    /// Finds a reserved transition that a match can no longer take, and whose press has nothing left to wait for.
    #[inline]
    pub fn due_reservation(&self) -> Option<Reservation> {
        if self.library.settings.chord_grace == Time::ZERO {
            return None;
        }
        (0..self.state.candidates.len()).find_map(|index| self.due_reservation_of(index))
    }

    #[inline(never)]
    fn due_reservation_of(&self, candidate_index: usize) -> Option<Reservation> {
        let state = &*self.state;
        let candidate = &state.candidates[candidate_index];
        let press_index = self.reserving_press(candidate)?;
        let press = &state.controls.buffer[press_index];
        let matched = self.match_of(candidate, Some(press_index));
        let is_still_available = state.is_open(candidate) && self.check_requirements(&matched).is_ok();
        let is_wait_over =
            press.waits_until <= state.now || state.is_step_over() || !self.could_join_chord(press.input);
        let input = InputMatch { input: press.input, buffer_index: Some(press_index) };
        (is_wait_over && !is_still_available).then_some(Reservation { candidate_index, press_index, matched, input })
    }

    /// Checks a reserved transition again as a queued one is. It must also outrank whatever has been queued since.
    pub fn recheck_reservation(&self, reservation: &Reservation) -> Result<(), Reason> {
        if self.state.is_winding_up_weapon() {
            return Err(Reason::WindingUp {});
        }
        self.check_outranks_queued(reservation.matched.candidate.def(self.library))?;
        self.recheck(&reservation.matched)
    }

    /// Takes or drops a reserved transition that is due, and says whether there was one.
    pub fn resolve_reservation(&mut self) -> bool {
        let Some(reservation) = self.due_reservation() else { return false };
        self.state.candidates[reservation.candidate_index].reserved_by = None;
        match self.recheck_reservation(&reservation) {
            Ok(()) => {
                self.predict(Some(reservation.press_index), RequestedAction::transition(&reservation.matched));
                self.take_transition(reservation.into_transition());
            }
            Err(reason) => self.note_refused_press(reservation.press_index, &reservation.matched.candidate, reason),
        }
        true
    }
}
