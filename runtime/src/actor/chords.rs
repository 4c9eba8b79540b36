//! The chord grace: a press that could be part of a chord waits for its partner.
//!
//! Waiting must not cost the press its window. So it reserves the transition that it would have taken at once, and
//! takes that one if the transition stops being available before a chord comes.

use super::controls::{Entry, Fit};
use super::instant::Run;
use super::net::Action;
use super::state::{Link, Queued};
use crate::assets::InputKind;
use crate::library::query::Trigger;
use crate::{InputId, Reason, Time};

/// A reserved transition that must be taken now or never.
pub(super) struct Reservation {
    /// The transition's place among the candidates.
    candidate: usize,
    /// The press's place in the buffer.
    press: usize,
    pub matched: Queued,
    pub input: Fit,
}

impl Run<'_> {
    /// Whether another button within the chord grace could still make this one part of a chord.
    pub fn could_join_chord(&self, input: InputId) -> bool {
        let library = self.library;
        let state = &*self.state;
        let grace = library.rules.chord_grace;
        if grace == Time::ZERO {
            return false;
        }
        let is_in_chord = |trigger: &Trigger, is_main_input: bool| {
            !trigger.chords.is_empty() && (is_main_input || trigger.chords.contains(&input))
        };
        let in_transition = state.links.iter().any(|link| {
            let edge = link.edge(library);
            let is_open_in_time = link.open <= state.beat + grace && state.beat < state.close_of(link);
            is_open_in_time && is_in_chord(&edge.trigger, edge.input == Some(input))
        });
        in_transition
            || state.set(library).any(|entry| {
                is_in_chord(&entry.trigger, entry.input == library.rules.tag_of(input))
                    && self.is_free_for(Some(entry.ability)).is_ok()
            })
    }

    /// Lets the oldest waiting press reserve the transition that it would take now if it were not waiting.
    pub fn reserve_transitions(&mut self) {
        if self.library.rules.chord_grace == Time::ZERO || self.state.is_winding_weapon() {
            return;
        }
        for press in 0..self.state.controls.buffer.len() {
            let Entry { serial, waits_until, .. } = self.state.controls.buffer[press];
            let has_reserved = self.state.links.iter().any(|link| self.reserving_press(link).is_some());
            if waits_until <= self.state.now || has_reserved {
                continue;
            }
            if let Some(candidate) = self.transition_without_chord(press) {
                self.state.links[candidate].reserved_by = Some(serial);
            }
        }
    }

    /// The place of the best candidate that needs no more than this press, and that no other press has reserved.
    fn transition_without_chord(&self, press: usize) -> Option<usize> {
        let state = &*self.state;
        let entry = &state.controls.buffer[press];
        let (best, _) = self.best(|link| {
            let edge = link.edge(self.library);
            let takes_press = edge.input == Some(entry.input)
                && edge.trigger.kind == InputKind::Press
                && edge.trigger.chords.is_empty()
                && state.controls.form(&edge.trigger, Some(entry), state.now, Time::ZERO).is_ok();
            let is_available = state.is_open(link) && self.reserving_press(link).is_none();
            (takes_press && is_available).then(|| (self.candidate(link, Some(press)), None))
        })?;
        state.links.iter().position(|link| *link == best.link)
    }

    /// The place in the buffer of the press that has reserved a candidate.
    fn reserving_press(&self, link: &Link) -> Option<usize> {
        let serial = link.reserved_by?;
        self.state.controls.buffer.iter().position(|entry| entry.is_press() && entry.serial == serial)
    }

    /// A reserved transition that an ordinary match can no longer take, and whose press has nothing left to wait for.
    pub fn due_reservation(&self) -> Option<Reservation> {
        let state = &*self.state;
        if self.library.rules.chord_grace == Time::ZERO {
            return None;
        }
        state.links.iter().enumerate().find_map(|(candidate, link)| {
            let press = self.reserving_press(link)?;
            let entry = &state.controls.buffer[press];
            let matched = self.candidate(link, Some(press));
            let is_still_available = state.is_open(link) && self.admit(&matched).is_ok();
            let is_wait_over = entry.waits_until <= state.now
                || state.step_over() <= state.beat
                || !self.could_join_chord(entry.input);
            let input = Fit { input: entry.input, entry: Some(press) };
            (is_wait_over && !is_still_available).then_some(Reservation { candidate, press, matched, input })
        })
    }

    /// A reserved transition is checked again as a queued one is, and must outrank whatever has been queued since.
    pub fn recheck_reservation(&self, reservation: &Reservation) -> Result<(), Reason> {
        if self.state.is_winding_weapon() {
            return Err(Reason::WindingUp {});
        }
        self.outranks_queued(reservation.matched.link.edge(self.library))?;
        self.recheck(&reservation.matched)
    }

    /// Takes or drops a reserved transition that is due, and says whether there was one.
    pub fn resolve_reservation(&mut self) -> bool {
        let Some(reservation) = self.due_reservation() else { return false };
        let Queued { link, timing, .. } = reservation.matched;
        self.state.links[reservation.candidate].reserved_by = None;
        match self.recheck_reservation(&reservation) {
            Ok(()) => {
                let action = Action::Transition { combo: link.combo, edge: link.edge, from: link.from, timing };
                self.predict(Some(reservation.press), action);
                self.take_match(reservation.matched, Some(reservation.input));
            }
            Err(reason) => self.judge_refused(reservation.press, &link, reason),
        }
        true
    }
}
