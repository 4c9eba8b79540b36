//! Matching, queueing and firing transitions.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::activation::{ActivationOptions, StepToEnter, cost_factor};
use super::candidates::Candidate;
use super::controls::{BufferedInput, BufferedKind, InputMatch, MatchPass};
use super::net::RequestedAction;
use super::simulation::Simulation;
use super::tags::TagScope;
use crate::assets::{InputKind, Pool, Recipient};
use crate::library::combo::TransitionDef;
use crate::library::weapon::ChargeLevelDef;
use crate::{AbilityId, EventKind, PressUse, Reason, ResetReason, Time};

/// A transition that has matched, with what its input carries.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct TransitionMatch {
    pub candidate: Candidate,
    /// How long after the window opened its input came. It is negative for a press that was buffered before.
    pub timing: Time,
    pub charge_level: Option<ChargeLevelDef>,
}

/// A transition that can be taken, and the input that it would use. An `auto` transition uses none.
#[derive(Clone, Copy)]
pub(super) struct FoundTransition {
    pub matched: TransitionMatch,
    pub input: Option<InputMatch>,
}

impl Simulation<'_> {
    /// Runs stage 2 of an instant, and says whether a transition fired.
    #[inline(always)]
    pub fn fire_due_transition(&mut self) -> bool {
        if let Some(queued) = &self.state.queued {
            if self.state.combo_time < self.state.fire_time(&queued.candidate) {
                return false;
            }
            if self.fire_or_drop_queued(*queued) {
                return true;
            }
        }
        let is_closing_auto = |candidate: &Candidate| candidate.traits.is_auto() && self.closes_now(candidate);
        if self.state.candidates.iter().any(is_closing_auto)
            && let Some(closing) = self.find_closing_auto_transition()
        {
            self.fire(closing.matched);
            return true;
        }
        self.reset_combo_if_over();
        false
    }

    /// Fires the queued transition if it can still be taken, and says whether it did.
    #[inline(never)]
    fn fire_or_drop_queued(&mut self, queued: TransitionMatch) -> bool {
        if let Err(reason) = self.recheck(&queued) {
            self.drop_queued(reason);
            return false;
        }
        self.state.queued = None;
        self.fire(queued);
        true
    }

    #[inline]
    fn closes_now(&self, candidate: &Candidate) -> bool {
        let close = self.state.close_of(candidate);
        close <= self.state.combo_time && self.state.turn.previous_combo_time < close && candidate.open < close
    }

    /// Finds the best `auto` transition that fires as its window closes, if that is now.
    #[inline(never)]
    fn find_closing_auto_transition(&self) -> Option<FoundTransition> {
        if self.state.is_winding_up_weapon() {
            return None;
        }
        self.best_transition(|candidate| {
            let fires_now = self.closes_now(candidate)
                && self.state.close_of(candidate) <= candidate.fire
                && candidate.traits.is_auto();
            fires_now.then(|| FoundTransition { matched: self.match_of(candidate, None), input: None })
        })
    }

    /// Checks again what may have changed since a transition matched: its grant, outside tags and its cost.
    pub fn recheck(&self, matched: &TransitionMatch) -> Result<(), Reason> {
        let library = self.library;
        let candidate = &matched.candidate;
        if candidate.traits.is_entry && !self.state.grants.opens(library, candidate.from, candidate.combo) {
            return Err(Reason::Unavailable {});
        }
        let Some(ability) = candidate.target(library) else { return Ok(()) };
        self.view().check_not_blocked(ability, TagScope::External)?;
        self.view().check_cost(ability, cost_factor(matched.charge_level))
    }

    #[inline]
    pub fn drop_queued(&mut self, reason: Reason) {
        if let Some(queued) = &self.state.queued {
            let transition = queued.candidate.def(self.library).reference;
            self.state.queued = None;
            self.emit(EventKind::TransitionDropped { transition, reason });
        }
    }

    /// Checks that a transition has a higher priority than the one that is queued, if any is.
    pub fn check_outranks_queued(&self, def: &TransitionDef) -> Result<(), Reason> {
        match self.state.queued.map(|queued| queued.candidate.def(self.library)) {
            Some(queued) if queued.trigger.priority >= def.trigger.priority => {
                Err(Reason::Outranked { winner: queued.reference })
            }
            _ => Ok(()),
        }
    }

    pub fn match_transition(&mut self, pass: MatchPass) -> bool {
        !self.state.is_winding_up_weapon() && self.match_transition_using(pass, |_| true)
    }

    /// Takes the best transition, using only the input that `accepts`, and says whether there was one.
    pub fn match_transition_using(&mut self, pass: MatchPass, accepts: impl Fn(InputMatch) -> bool) -> bool {
        let Some(found) = self.find_transition(pass, accepts) else { return false };
        // A tap is part of the request for its release.
        if let Some(input) = found.input
            && !self.state.controls.buffered(input).is_some_and(BufferedInput::is_tap)
        {
            self.predict(input.buffer_index, RequestedAction::transition(&found.matched));
        }
        self.take_transition(found);
        true
    }

    /// Finds the transition that would match now, using only the input that `accepts`.
    pub fn find_transition(&self, pass: MatchPass, accepts: impl Fn(InputMatch) -> bool) -> Option<FoundTransition> {
        let state = &*self.state;
        let chord_grace = self.library.settings.chord_grace;
        self.best_transition(|candidate| {
            if !state.is_open(candidate) {
                return None;
            }
            let def = candidate.def(self.library);
            let Some(wanted) = def.input else {
                let is_due = pass == MatchPass::All && candidate.fire <= state.combo_time;
                return is_due.then(|| FoundTransition { matched: self.match_of(candidate, None), input: None });
            };
            let is_usable = |input: InputMatch| input.input == wanted && accepts(input);
            let input = state.controls.find_match(&def.trigger, pass, state.now, chord_grace, is_usable)?;
            Some(FoundTransition { matched: self.match_of(candidate, input.buffer_index), input: Some(input) })
        })
    }

    /// Picks among the candidates that `try_match` accepts and whose requirements pass. The highest priority wins, and
    /// on a tie the earliest.
    pub fn best_transition(
        &self,
        try_match: impl Fn(&Candidate) -> Option<FoundTransition>,
    ) -> Option<FoundTransition> {
        let priority = |candidate: &Candidate| candidate.def(self.library).trigger.priority;
        let mut priority_to_beat = self.state.queued.as_ref().map(|queued| priority(&queued.candidate));
        let mut best = None;
        for candidate in &self.state.candidates {
            if priority_to_beat.is_none_or(|to_beat| priority(candidate) > to_beat)
                && let Some(found) = try_match(candidate)
                && self.check_requirements(&found.matched).is_ok()
            {
                priority_to_beat = Some(priority(candidate));
                best = Some(found);
            }
        }
        best
    }

    /// The match that a candidate would make with a buffered input, or else with the present.
    pub fn match_of(&self, candidate: &Candidate, buffer_index: Option<usize>) -> TransitionMatch {
        let (input_time, charge_level) = self.input_time_and_level(candidate.def(self.library), buffer_index);
        TransitionMatch { candidate: *candidate, timing: input_time - candidate.open, charge_level }
    }

    /// When a transition's input came, and the charge level that it carries. A `hold` is timed by the present.
    pub fn input_time_and_level(
        &self,
        def: &TransitionDef,
        buffer_index: Option<usize>,
    ) -> (Time, Option<ChargeLevelDef>) {
        let Some(index) = buffer_index.filter(|_| def.trigger.kind != InputKind::Hold) else {
            return (self.state.combo_time, None);
        };
        let buffered = &self.state.controls.buffer[index];
        match buffered.kind {
            BufferedKind::ChargedRelease { level, .. } => (buffered.combo_time, level),
            _ => (buffered.combo_time, None),
        }
    }

    /// Checks that a candidate which is asked for by name can be taken at this time.
    pub fn check_window(&self, candidate: &Candidate) -> Result<(), Reason> {
        let now = self.state.combo_time;
        let close = self.state.close_of(candidate);
        if now < candidate.open {
            Err(Reason::Early { by: candidate.open - now })
        } else if close <= now {
            Err(Reason::Late { by: now - close })
        } else if self.state.is_winding_up_weapon() {
            Err(Reason::WindingUp {})
        } else {
            Ok(())
        }
    }

    /// Checks everything that a transition asks, apart from its window and its input.
    pub fn check_requirements(&self, matched: &TransitionMatch) -> Result<(), Reason> {
        let def = matched.candidate.def(self.library);
        self.check_tag_query(&def.tags, Recipient::Character, None)?;
        if !def.target_tags.is_empty() {
            self.check_tag_query(&def.target_tags, Recipient::Target, self.opponent())?;
        }
        if def.requires.as_ref().is_some_and(|condition| !self.condition_holds(condition, matched.timing)) {
            return Err(Reason::Condition {});
        }
        match matched.candidate.target(self.library) {
            Some(ability) => self.check_gates(ability, TagScope::WithoutOwned, cost_factor(matched.charge_level)),
            None => Ok(()),
        }
    }

    /// Uses a transition's input, and fires or queues it.
    pub fn take_transition(&mut self, FoundTransition { matched, input }: FoundTransition) {
        let candidate = &matched.candidate;
        let def = candidate.def(self.library);
        if let Some(input) = input {
            self.consume_input(input, &def.trigger, self.press_use(&matched));
        }
        self.note_outranked_presses(candidate);
        self.drop_queued(Reason::Outranked { winner: def.reference });
        if self.state.fire_time(candidate) <= self.state.combo_time {
            self.fire(matched);
        } else {
            self.state.queued = Some(matched);
            self.emit(EventKind::TransitionQueued { transition: def.reference });
        }
    }

    /// Says where in its window a transition was matched.
    fn press_use(&self, TransitionMatch { candidate, timing, .. }: &TransitionMatch) -> PressUse {
        let now = self.state.combo_time;
        let close = self.state.close_of(candidate);
        let waited_past_close = candidate.reserved_by.is_some() && close <= now;
        PressUse::Transition {
            transition: candidate.def(self.library).reference,
            into_window: if waited_past_close { Time::ZERO.max(*timing) } else { now - candidate.open },
            window: (close < Time::NEVER).then_some(close - candidate.open),
        }
    }

    pub fn fire(&mut self, TransitionMatch { candidate, timing, charge_level }: TransitionMatch) {
        let library = self.library;
        let def = candidate.def(library);
        let combo = candidate.combo;
        self.emit(EventKind::TransitionFired { transition: def.reference });
        let mut earned = SmallVec::<[bool; 8]>::new();
        for grant in &def.grants {
            earned.push(grant.condition.as_ref().is_none_or(|condition| self.condition_holds(condition, timing)));
        }
        let left = self.leave_step();
        let Some(index) = def.step else {
            self.end_combo(combo, None);
            self.count_firing();
            return;
        };
        if let Some(left) = left
            && def.is_entry()
        {
            self.end_combo(left.combo, Some(ResetReason::Branched));
        }
        self.state.clear_candidates();
        self.cancel_playing_ability_only();

        let ability = library.combos[combo].steps[index].ability;
        let continued = left.filter(|_| !def.is_entry());
        match continued {
            Some(left) => self.carry_augments(left.step(library).ability, ability),
            None => self.emit(EventKind::ComboStarted { combo }),
        }
        self.equip_grants(def, &earned, ability);
        let opener = continued.map_or(Some(candidate.from), |left| left.opener);
        let step = Some(StepToEnter { combo, opener, index });
        self.activate(ability, ActivationOptions { charge_level, step, ..ActivationOptions::default() });
        self.count_firing();
    }

    /// Equips the augments of each grant whose condition held, and reports the others.
    fn equip_grants(&mut self, def: &TransitionDef, earned: &[bool], ability: AbilityId) {
        for (index, grant) in def.grants.iter().enumerate() {
            if !earned[index] {
                self.emit(EventKind::GrantWithheld { transition: def.reference, grant: index });
                continue;
            }
            for &(augment, lifetime) in &grant.augments {
                self.equip(ability, augment, Pool::Temp, lifetime);
            }
        }
    }
}
