//! Why a buffered press has done nothing so far, which is reported if it expires.
//!
//! A press may be tried against several things over several instants. It keeps the reason from the attempt that came
//! closest to working, since that is the one that a designer would change.

use serde::{Deserialize, Serialize};

use super::candidates::Candidate;
use super::controls::BufferedInput;
use super::simulation::Simulation;
use crate::assets::InputKind;
use crate::library::character::SetEntryDef;
use crate::library::query::Trigger;
use crate::{AbilityId, Reason, Time, TransitionRef};

/// How close an attempt came to working, farthest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Closeness {
    NothingListened,
    WrongInSeveralWays,
    Busy,
    Late,
    /// The direction, a chord, the motion or the kind of input was wrong.
    WrongInput,
    Early,
    /// A tag query, a condition or a gate failed.
    Refused,
    Outranked,
}

/// How one attempt failed.
#[derive(Clone, Copy)]
struct Failure(Closeness, Reason);

/// The closest failure so far, and what it was an attempt at.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct ExpiryReason {
    closeness: Closeness,
    pub reason: Reason,
    pub transition: Option<TransitionRef>,
    pub ability: Option<AbilityId>,
}

impl Default for ExpiryReason {
    fn default() -> Self {
        Self { closeness: Closeness::NothingListened, reason: Reason::Unused {}, transition: None, ability: None }
    }
}

impl ExpiryReason {
    /// Keeps the closer of the two. Of equals the later stands, unless both are misses in time and it missed by more.
    fn keep_closer(&mut self, other: Self) {
        let missed_by_more = match (self.reason, other.reason) {
            (Reason::Early { by: before }, Reason::Early { by })
            | (Reason::Late { by: before }, Reason::Late { by }) => by >= before,
            _ => false,
        };
        if other.closeness >= self.closeness && !missed_by_more {
            *self = other;
        }
    }
}

impl Simulation<'_> {
    /// Updates the reason of every press that this instant has left in the buffer.
    #[inline]
    pub fn update_expiry_reasons(&mut self) {
        for index in 0..self.state.controls.buffer.len() {
            if self.state.controls.buffer[index].is_press() {
                self.state.controls.buffer[index].expiry_reason = self.expiry_reason(index);
            }
        }
    }

    #[inline(never)]
    fn expiry_reason(&self, press_index: usize) -> ExpiryReason {
        let library = self.library;
        let state = &*self.state;
        if state.is_dead() {
            return ExpiryReason { reason: Reason::Dead {}, ..ExpiryReason::default() };
        }
        let press = &state.controls.buffer[press_index];
        let mut closest = press.expiry_reason;
        let tag = library.settings.input_tag(press.input);
        let [of_weapon, of_character] = state.ability_lists(library);
        let is_its = |entry: &&SetEntryDef| entry.input == tag && library.abilities.contains(entry.ability);
        // Both lists are walked backwards, so that of equals the first stands.
        for entry in of_character.iter().rev().chain(of_weapon.iter().rev()).filter(is_its) {
            if let Some(Failure(closeness, reason)) = self.ability_failure(press, entry) {
                closest.keep_closer(ExpiryReason { closeness, reason, transition: None, ability: Some(entry.ability) });
            }
        }
        let queued = state.queued.as_ref().map(|queued| &queued.candidate);
        for candidate in state.candidates.iter().rev() {
            if let Some(failure) = self.transition_failure(press_index, candidate, queued) {
                closest.keep_closer(self.blame_transition(candidate, failure));
            }
        }
        if closest.closeness == Closeness::NothingListened
            && let Some(reason) = self.wind_up_failure(press)
        {
            closest.reason = reason;
        }
        closest
    }

    /// Tells the presses that would have made another transition that this one won.
    pub fn note_outranked_presses(&mut self, winner: &Candidate) {
        for press_index in 0..self.state.controls.buffer.len() {
            for loser in self.state.candidates.iter().rev().filter(|candidate| !candidate.is_same_transition(winner)) {
                let failure = self.transition_failure(press_index, loser, Some(winner));
                if let Some(failure @ Failure(Closeness::Outranked, _)) = failure {
                    let outranked = self.blame_transition(loser, failure);
                    self.state.controls.buffer[press_index].expiry_reason.keep_closer(outranked);
                }
            }
        }
    }

    /// Tells a press why the transition that it had reserved cannot be taken.
    pub fn note_refused_press(&mut self, press_index: usize, candidate: &Candidate, reason: Reason) {
        let refused = self.blame_transition(candidate, Failure(Closeness::Refused, reason));
        self.state.controls.buffer[press_index].expiry_reason.keep_closer(refused);
    }

    fn blame_transition(&self, candidate: &Candidate, Failure(closeness, reason): Failure) -> ExpiryReason {
        let transition = Some(candidate.def(self.library).reference);
        ExpiryReason { closeness, reason, transition, ability: candidate.target(self.library) }
    }

    fn check_press_suits(&self, press: &BufferedInput, trigger: &Trigger) -> Result<(), Reason> {
        if trigger.kind != InputKind::Press {
            return Err(Reason::AwaitsHold {});
        }
        self.state.controls.check_modifiers(trigger, Some(press), self.state.now, self.library.settings.chord_grace)
    }

    /// Says why a press does not take a candidate. `winner` is the transition that is queued or being taken.
    fn transition_failure(
        &self,
        press_index: usize,
        candidate: &Candidate,
        winner: Option<&Candidate>,
    ) -> Option<Failure> {
        let press = &self.state.controls.buffer[press_index];
        let def = candidate.def(self.library);
        let now = self.state.combo_time;
        let open = candidate.open;
        let close = self.state.close_of(candidate);
        if def.input != Some(press.input) || close <= open {
            return None;
        }
        if self.state.is_winding_up_weapon() {
            return Some(Failure(Closeness::Busy, Reason::WindingUp {}));
        }
        let is_late = close <= press.combo_time;
        let is_early = now < open;
        Some(match self.check_press_suits(press, &def.trigger) {
            Err(reason) if is_late || is_early => Failure(Closeness::WrongInSeveralWays, reason),
            Ok(()) if is_late => Failure(Closeness::Late, Reason::Late { by: press.combo_time - close }),
            Ok(()) if is_early && press.expires() < open => {
                Failure(Closeness::Early, Reason::Early { by: open - press.expires() })
            }
            // It would last until the window opens, so this stands only if the window never does.
            Ok(()) if is_early => Failure(Closeness::WrongInSeveralWays, Reason::Interrupted {}),
            _ if close <= now => return None,
            Err(reason) => Failure(Closeness::WrongInput, reason),
            Ok(()) => match self.check_requirements(&self.match_of(candidate, Some(press_index))) {
                Err(reason) => Failure(Closeness::Refused, reason),
                Ok(()) => {
                    Failure(Closeness::Outranked, Reason::Outranked { winner: winner?.def(self.library).reference })
                }
            },
        })
    }

    /// Says why a press does not activate an entry of the ability set.
    fn ability_failure(&self, press: &BufferedInput, entry: &SetEntryDef) -> Option<Failure> {
        if self.library.abilities[entry.ability].runs_in_background() {
            return None;
        }
        if let Some(tag) = press.charge_blocked_by.filter(|_| entry.trigger.is_bare_press()) {
            return Some(Failure(Closeness::Busy, Reason::ChargeBlocked { tag }));
        }
        let is_let_go = self.repeats_while_held(entry.ability) && self.state.controls.held(press.input).is_none();
        let suits = if is_let_go { Err(Reason::AwaitsHold {}) } else { self.check_press_suits(press, &entry.trigger) };
        Some(match (self.check_not_busy(Some(entry.ability)), suits) {
            (Err(_), Err(reason)) => Failure(Closeness::WrongInSeveralWays, reason),
            (Err(Reason::Busy { playing, .. }), Ok(())) => {
                Failure(Closeness::Busy, Reason::Busy { playing, by: self.playing_outlasts(press) })
            }
            (Err(reason), Ok(())) => Failure(Closeness::Busy, reason),
            (Ok(()), Err(reason)) => Failure(Closeness::WrongInput, reason),
            (Ok(()), Ok(())) => Failure(
                Closeness::Refused,
                self.check_gates(entry.ability, self.blocked_scope(entry.ability), 1.0).err()?,
            ),
        })
    }

    /// Says why a press of the weapon's charge input does not begin a wind-up.
    fn wind_up_failure(&self, press: &BufferedInput) -> Option<Reason> {
        if self.state.weapon_charge(self.library)?.input != press.input {
            return None;
        }
        match press.charge_blocked_by {
            Some(tag) => Some(Reason::ChargeBlocked { tag }),
            None => self.check_not_busy(None).err(),
        }
    }

    /// By how much the playing ability outlasts a press.
    fn playing_outlasts(&self, press: &BufferedInput) -> Option<Time> {
        let state = &*self.state;
        let ends = state.clock.world_time_of(state.playing()?.ends);
        let by = ends - state.world_time_of(self.library, press.expires()).max(state.now);
        (ends < Time::NEVER && by > Time::ZERO && !state.is_winding_up_step()).then_some(by)
    }
}
