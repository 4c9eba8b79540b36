//! How a server checks a client's request, and carries it out or rejects it.

use super::requests::{Rejection, Request, RequestedAction, RequestedTransition, Role};
use crate::actor::ability_set::{AbilityFilter, AbilityMatch};
use crate::actor::controls::{InputMatch, MatchPass};
use crate::actor::simulation::Simulation;
use crate::actor::state::State;
use crate::actor::transitions::{FoundTransition, TransitionMatch};
use crate::augments::AugmentLifetime;
use crate::{AbilityId, EventKind, Reason, ResetReason, Time};

/// By how much a claimed hold may exceed the server's own measurement.
const HOLD_TOLERANCE: Time = Time::from_millis(300);
const UNAVAILABLE: Reason = Reason::Unavailable {};
const NO_INPUT: Reason = Reason::NoInput {};

/// The press or release that a request names.
#[derive(Clone, Copy)]
enum NamedInput {
    /// The request names none.
    Any,
    /// Its place in the buffer.
    Buffered(usize),
    Missing,
}

impl NamedInput {
    fn allows(self, input: InputMatch) -> bool {
        match (self, input.buffer_index) {
            (Self::Any, _) | (_, None) => true,
            (Self::Buffered(named), Some(index)) => named == index,
            (Self::Missing, Some(_)) => false,
        }
    }
}

/// The past state in which a late request was last valid.
struct LastValid {
    state: State,
    /// How long ago that state ended.
    late: Time,
}

impl Simulation<'_> {
    /// Accepts or rejects the next request, or does what needs none. Says whether anything came of it.
    #[inline(never)]
    pub(super) fn serve_next_request(&mut self) -> bool {
        let Role::Server(queue) = &self.role else { return false };
        let deadline = queue.deadline;
        let Some(&request) = queue.requests.front() else { return self.act_without_request() };
        if self.unrequested_actions < request.after && self.act_without_request() {
            return true;
        }
        let Err(reason) = self.try_request(request) else { return true };
        let may_become_valid = self.state.now < deadline && !matches!(reason, Reason::Claim { .. });
        if may_become_valid {
            return self.act_without_request();
        }
        self.reject(request, reason);
        true
    }

    /// Does one thing that is authored to happen by itself, and says whether there was one.
    fn act_without_request(&mut self) -> bool {
        let acted = (!self.state.is_dead() && (self.release_at_top() || self.match_auto_transition()))
            || self.cancel_by_movement();
        self.unrequested_actions += u32::from(acted);
        acted
    }

    fn match_auto_transition(&mut self) -> bool {
        !self.state.is_winding_up_weapon() && self.match_transition_using(MatchPass::All, |_| false)
    }

    fn accept(&mut self, key: u32, late: Option<Time>) {
        if let Role::Server(queue) = &mut self.role {
            queue.requests.pop_front();
            queue.history.clear();
        }
        self.emit(EventKind::RequestAccepted { key, late });
    }

    fn reject(&mut self, Request { key, action, .. }: Request, reason: Reason) {
        if let Role::Server(queue) = &mut self.role {
            queue.requests.pop_front();
            queue.rejected.push(Rejection { key, reason });
        }
        self.emit(EventKind::RequestRejected { key, reason });
        if matches!(action, RequestedAction::Release { .. }) {
            self.cancel_wind_up();
        }
    }

    /// Passes a check now, or else in the latest past state that does. If none does, it gives the present's reason.
    fn check_with_leniency<T>(
        &mut self,
        check: impl Fn(&Simulation<'_>) -> Result<T, Reason>,
    ) -> Result<(T, Option<LastValid>), Reason> {
        let reason = match check(self) {
            Ok(found) => return Ok((found, None)),
            Err(reason) => reason,
        };
        let Role::Server(queue) = &mut self.role else { return Err(reason) };
        for past in queue.history.iter_mut().rev() {
            let mut no_events = Vec::new();
            let then = Simulation::new(self.library, &mut past.state, self.host, &mut no_events, Role::Standalone);
            if let Ok(found) = check(&then) {
                return Ok((found, Some(LastValid { state: past.state.clone(), late: self.state.now - past.until })));
            }
        }
        Err(reason)
    }

    fn try_request(&mut self, Request { key, input_serial, action, .. }: Request) -> Result<(), Reason> {
        if self.state.is_dead() {
            return Err(Reason::Dead {});
        }
        let named = self.named_input(input_serial);
        match action {
            RequestedAction::Activate { entry, ability } => self.serve_activation(key, entry, ability, named),
            RequestedAction::Transition(transition) => self.serve_transition(key, transition, named),
            RequestedAction::WindUp { tap_ability } => self.serve_wind_up(key, tap_ability, named),
            RequestedAction::Release { held } => self.serve_release(key, held),
        }
    }

    fn named_input(&self, serial: Option<u32>) -> NamedInput {
        let Some(serial) = serial else { return NamedInput::Any };
        let buffer = &self.state.controls.buffer;
        let index = buffer.iter().position(|buffered| buffered.serial == serial && !buffered.is_charged_release());
        index.map_or(NamedInput::Missing, NamedInput::Buffered)
    }

    fn serve_activation(
        &mut self,
        key: u32,
        index: usize,
        ability: AbilityId,
        named: NamedInput,
    ) -> Result<(), Reason> {
        let library = self.library;
        let entry = self.state.ability_set(library).nth(index).ok_or(UNAVAILABLE)?;
        if entry.ability != ability || entry.input.is_none() || library.abilities[ability].runs_in_background() {
            return Err(UNAVAILABLE);
        }
        let ((), last_valid) = self.check_with_leniency(|then| then.check_can_activate(ability))?;
        let input = self.find_input_for(entry, AbilityFilter::Any, MatchPass::All, |it| named.allows(it));
        let input = input.ok_or(NO_INPUT)?;
        // The charge's input winds up first, and cannot be made to swing at once.
        let is_charge_input = self.state.weapon_charge(library).is_some_and(|charge| charge.input == input.input);
        if is_charge_input && entry.trigger.is_bare_press() && self.state.playing().is_none() {
            return Err(UNAVAILABLE);
        }
        self.accept(key, last_valid.map(|last_valid| last_valid.late));
        self.take_ability(AbilityMatch { entry, input });
        Ok(())
    }

    fn serve_wind_up(&mut self, key: u32, tap_ability: Option<AbilityId>, named: NamedInput) -> Result<(), Reason> {
        let charge = self.state.weapon_charge(self.library).ok_or(UNAVAILABLE)?;
        if tap_ability.is_some_and(|claimed| self.tap_abilities(charge.input).all(|ability| ability != claimed)) {
            return Err(UNAVAILABLE);
        }
        self.check_not_busy(None)?;
        let NamedInput::Buffered(press_index) = named else { return Err(NO_INPUT) };
        let press = &self.state.controls.buffer[press_index];
        if !press.is_press() || press.input != charge.input {
            return Err(NO_INPUT);
        }
        if let Some(tag) = press.charge_blocked_by {
            return Err(Reason::ChargeBlocked { tag });
        }
        self.accept(key, None);
        self.begin_weapon_wind_up(charge, press_index, tap_ability);
        Ok(())
    }

    fn serve_release(&mut self, key: u32, held: Time) -> Result<(), Reason> {
        let wind_up = self.state.wind_up.as_ref().ok_or(UNAVAILABLE)?;
        if !wind_up.released {
            return Err(NO_INPUT);
        }
        let claimed = held.clamp(Time::ZERO, Time::LIMIT);
        let measured = self.state.now - wind_up.began;
        if claimed > measured + HOLD_TOLERANCE {
            return Err(Reason::Claim { claimed, measured });
        }
        self.accept(key, None);
        self.release_after(claimed);
        Ok(())
    }

    fn serve_transition(&mut self, key: u32, request: RequestedTransition, named: NamedInput) -> Result<(), Reason> {
        let library = self.library;
        let def = library.combos[request.combo].transitions.get(request.index).ok_or(UNAVAILABLE)?;
        let wanted = def.input.ok_or(UNAVAILABLE)?;
        if let Some(reservation) = self.due_reservation()
            && request.names(&reservation.matched.candidate)
            && named.allows(reservation.input)
        {
            self.recheck_reservation(&reservation)?;
            self.accept(key, None);
            self.take_transition(reservation.into_transition());
            return Ok(());
        }
        let is_usable = |input: InputMatch| input.input == wanted && named.allows(input);
        let chord_grace = library.settings.chord_grace;
        let input =
            self.state.controls.find_match(&def.trigger, MatchPass::All, self.state.now, chord_grace, is_usable);
        let (matched, last_valid) = self.check_transition(request, input)?;
        let input = input.ok_or(NO_INPUT)?;
        self.take_checked_transition(key, matched, input, last_valid)
    }

    /// Checks a transition's window and requirements, now or within the leniency.
    fn check_transition(
        &mut self,
        request: RequestedTransition,
        input: Option<InputMatch>,
    ) -> Result<(TransitionMatch, Option<LastValid>), Reason> {
        let leniency = self.leniency();
        let def = &self.library.combos[request.combo].transitions[request.index];
        let (input_time, charge_level) = self.input_time_and_level(def, input.and_then(|input| input.buffer_index));
        self.check_with_leniency(|then| {
            let candidate = *then.state.candidates.iter().find(|it| request.names(it)).ok_or(UNAVAILABLE)?;
            // The client's own timing counts, as far as the network could have changed it.
            let measured = input_time - candidate.open;
            let timing = request.timing.clamp(measured - leniency, measured + leniency);
            let matched = TransitionMatch { candidate, timing, charge_level };
            then.check_outranks_queued(def)?;
            then.check_window(&candidate)?;
            then.check_requirements(&matched)?;
            Ok(matched)
        })
    }

    /// Takes a transition that is valid now or was lately. The step that it leaves may be over by now.
    fn take_checked_transition(
        &mut self,
        key: u32,
        matched: TransitionMatch,
        input: InputMatch,
        last_valid: Option<LastValid>,
    ) -> Result<(), Reason> {
        let candidate = &matched.candidate;
        let is_entry = candidate.def(self.library).is_entry();
        let is_still_candidate = self
            .state
            .candidates
            .iter()
            .any(|other| other.is_same_transition(candidate) && other.open == candidate.open);
        let has_combo_ended = !is_entry && self.state.active_combo.is_none_or(|combo| combo.combo != candidate.combo);
        let would_be_queued = self.state.fire_time(candidate) > self.state.combo_time;
        if would_be_queued && (has_combo_ended || !is_still_candidate) {
            return Err(Reason::Interrupted {});
        }
        self.accept(key, last_valid.as_ref().map(|last_valid| last_valid.late));

        let mut past_combo = None;
        if let Some(LastValid { state: past, .. }) = last_valid {
            if has_combo_ended && !self.resume_combo(&past, &matched) {
                self.state.controls.buffer.retain(|buffered| buffered.input != input.input);
                return Ok(());
            }
            past_combo = past.active_combo.filter(|_| !is_entry);
            self.state.observation = past.observation;
        }
        self.take_transition(FoundTransition { matched, input: Some(input) });
        if let Some(past_combo) = past_combo
            && let Some(combo) = &mut self.state.active_combo
        {
            combo.opener = past_combo.opener;
        }
        Ok(())
    }

    /// Makes ready to go on with a combo that ended while a request was on its way, and says whether there is a step to
    /// go on to. An end node needs nothing more.
    fn resume_combo(&mut self, past: &State, matched: &TransitionMatch) -> bool {
        let Some(target) = matched.candidate.target(self.library) else { return false };
        self.reset_combo(ResetReason::Interrupted);
        let augments = past.instance(matched.candidate.from).map_or(&[][..], |instance| &instance.augments);
        for carried in augments.iter().filter(|augment| augment.lifetime == AugmentLifetime::Combo) {
            if self.state.instance_or_default(self.library, target).has_room_for(self.library, carried) {
                self.receive_carried_augment(target, carried.clone());
            }
        }
        true
    }
}
