//! Activating an ability from the ability set by its input, rather than through a transition.

use std::cmp::Reverse;

use super::activation::ActivationOptions;
use super::controls::{InputMatch, MatchPass};
use super::net::RequestedAction;
use super::simulation::Simulation;
use crate::assets::{Activation, InputKind};
use crate::library::character::SetEntryDef;
use crate::library::query::TagFilter;
use crate::{AbilityId, InputId, PressUse, Reason};

/// Which abilities a round of matching looks at.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum AbilityFilter {
    /// Those with `interrupts` or a listed cancel, by an input that no open transition listens for.
    Interrupting,
    Any,
}

/// An entry of the ability set that can activate, and the input that it would use.
#[derive(Clone, Copy)]
pub(super) struct AbilityMatch<'a> {
    pub entry: &'a SetEntryDef,
    pub input: InputMatch,
}

impl<'a> Simulation<'a> {
    /// Activates the best entry of the ability set or begins a wind-up in its place, and says whether it did either.
    pub fn match_ability(&mut self, filter: AbilityFilter, pass: MatchPass) -> bool {
        if !self.state.controls.has_input() {
            return false;
        }
        let found = self.best_ability(filter, pass);
        if pass == MatchPass::All && self.wind_up_instead(found, filter) {
            return true;
        }
        let Some(found) = found else { return false };
        self.predict_and_take_ability(found);
        true
    }

    #[inline(never)]
    fn predict_and_take_ability(&mut self, found: AbilityMatch<'_>) {
        let entry = self.state.ability_set(self.library).take_while(|&other| !std::ptr::eq(other, found.entry)).count();
        self.predict(found.input.buffer_index, RequestedAction::Activate { entry, ability: found.entry.ability });
        self.take_ability(found);
    }

    /// Uses a match's input, and activates its ability.
    pub fn take_ability(&mut self, AbilityMatch { entry, input }: AbilityMatch<'_>) {
        let ability = entry.ability;
        self.consume_input(input, &entry.trigger, PressUse::Ability { ability });
        if let Some(held) = self.state.controls.down.iter_mut().find(|held| held.input == input.input) {
            held.is_used |= entry.trigger.kind == InputKind::Hold;
        }
        let repeats = self.repeats_while_held(ability);
        self.has_repeated |= repeats;
        let options = ActivationOptions { held_by: repeats.then_some(input.input), ..ActivationOptions::default() };
        self.interrupt_and_activate(ability, options);
    }

    /// The highest priority wins, then the oldest input, then the first in the set.
    fn best_ability(&self, filter: AbilityFilter, pass: MatchPass) -> Option<AbilityMatch<'a>> {
        let rank = |found: &AbilityMatch<'_>| {
            (Reverse(found.entry.trigger.priority), found.input.buffer_index.unwrap_or(usize::MAX))
        };
        let mut best: Option<AbilityMatch<'a>> = None;
        let offered = self.offered_inputs();
        for entries in self.state.ability_lists(self.library) {
            for entry in entries {
                if offered.may_share_a_tag(entry.input_filter)
                    && (filter == AbilityFilter::Any || self.could_interrupt(entry.ability))
                    && let Some(found) = self.try_entry(entry, filter, pass)
                    && best.as_ref().is_none_or(|best| rank(&found) < rank(best))
                {
                    best = Some(found);
                }
            }
        }
        best
    }

    /// The tags of the inputs that are buffered or down.
    #[inline]
    fn offered_inputs(&self) -> TagFilter {
        let inputs = &self.library.settings.inputs;
        let filter_of = |input: InputId| inputs.get(input.index()).map(|def| def.filter).unwrap_or_default();
        let mut tags = TagFilter::default();
        for buffered in &self.state.controls.buffer {
            tags.add(filter_of(buffered.input));
        }
        for held in &self.state.controls.down {
            tags.add(filter_of(held.input));
        }
        tags
    }

    #[inline]
    fn could_interrupt(&self, ability: AbilityId) -> bool {
        self.library.abilities[ability].interrupts || self.is_cancel_open(ability).is_some()
    }

    #[inline(never)]
    fn try_entry(&self, entry: &'a SetEntryDef, filter: AbilityFilter, pass: MatchPass) -> Option<AbilityMatch<'a>> {
        let abilities = &self.library.abilities;
        if !abilities.contains(entry.ability) || abilities[entry.ability].runs_in_background() {
            return None;
        }
        self.check_not_busy(Some(entry.ability)).ok()?;
        let input = self.find_input_for(entry, filter, pass, |_| true)?;
        self.check_gates(entry.ability, self.blocked_scope(entry.ability), 1.0).ok()?;
        Some(AbilityMatch { entry, input })
    }

    /// Finds the input that would activate an entry, among those that `may_use` allows.
    pub fn find_input_for(
        &self,
        entry: &SetEntryDef,
        filter: AbilityFilter,
        pass: MatchPass,
        may_use: impl Fn(InputMatch) -> bool,
    ) -> Option<InputMatch> {
        let controls = &self.state.controls;
        let trigger = &entry.trigger;
        let accepts = |input: InputMatch| self.entry_accepts(entry, filter, input) && may_use(input);
        let is_used_hold = |input: InputMatch| {
            trigger.kind == InputKind::Hold && controls.held(input.input).is_some_and(|held| held.is_used)
        };
        let is_fresh = |input| accepts(input) && !is_used_hold(input);
        let fresh = controls.find_match(trigger, pass, self.state.now, self.library.settings.chord_grace, is_fresh);
        fresh.or_else(|| self.find_repeat_input(entry, pass, accepts))
    }

    fn entry_accepts(&self, entry: &SetEntryDef, filter: AbilityFilter, input: InputMatch) -> bool {
        let controls = &self.state.controls;
        if self.library.settings.input_tag(input.input) != entry.input {
            return false;
        }
        if filter == AbilityFilter::Interrupting && self.is_wanted_by_transition(input.input) {
            return false;
        }
        if let Some(buffered) = controls.buffered(input) {
            let is_blocked = entry.trigger.is_bare_press() && buffered.charge_blocked_by.is_some();
            if is_blocked || buffered.is_charged_release() {
                return false;
            }
        }
        !self.repeats_while_held(entry.ability) || controls.held(input.input).is_some()
    }

    /// Finds the button that is still down, for an ability that repeats while held and has just ended.
    fn find_repeat_input(
        &self,
        entry: &SetEntryDef,
        pass: MatchPass,
        accepts: impl Fn(InputMatch) -> bool,
    ) -> Option<InputMatch> {
        let state = &*self.state;
        let may_repeat = self.repeats_while_held(entry.ability) && !self.has_repeated && pass == MatchPass::All;
        if !may_repeat || state.playing().is_some() || state.wind_up.is_some() {
            return None;
        }
        let controls = &state.controls;
        let chord_grace = self.library.settings.chord_grace;
        match entry.trigger.kind {
            InputKind::Hold => controls.find_match(&entry.trigger, pass, state.now, chord_grace, accepts),
            InputKind::Press => {
                controls.check_modifiers(&entry.trigger, None, state.now, chord_grace).ok()?;
                // A press that is still buffered is waiting for a chord, or is blocked.
                let mut holds = controls.down.iter().map(|held| controls.match_of_hold(held));
                holds.find(|&input| input.buffer_index.is_none() && accepts(input))
            }
            InputKind::Release | InputKind::Auto => None,
        }
    }

    pub fn repeats_while_held(&self, ability: AbilityId) -> bool {
        self.library.abilities[ability].activation == Activation::WhileHeld
    }

    fn is_wanted_by_transition(&self, input: InputId) -> bool {
        let state = &*self.state;
        let mut listening =
            state.candidates.iter().filter(|candidate| candidate.def(self.library).input == Some(input));
        !state.is_winding_up_weapon() && listening.any(|candidate| state.is_open(candidate))
    }

    /// Checks that an ability could activate from the ability set now.
    pub fn check_can_activate(&self, ability: AbilityId) -> Result<(), Reason> {
        self.check_not_busy(Some(ability))?;
        self.check_gates(ability, self.blocked_scope(ability), 1.0)
    }

    /// Checks that what is going on leaves room for an ability, or with `None` for a wind-up.
    #[inline]
    pub fn check_not_busy(&self, ability: Option<AbilityId>) -> Result<(), Reason> {
        let interrupts = ability.is_some_and(|ability| self.library.abilities[ability].interrupts);
        if let Some(playing) = self.state.playing() {
            let listed = ability.and_then(|ability| self.is_cancel_open(ability));
            let gives_way = listed.unwrap_or(interrupts && Some(playing.ability) != ability);
            return if gives_way { Ok(()) } else { Err(Reason::Busy { playing: playing.ability, by: None }) };
        }
        if interrupts {
            return Ok(());
        }
        if let Some(queued) = &self.state.queued {
            return Err(Reason::Outranked { winner: queued.candidate.def(self.library).reference });
        }
        if self.state.wind_up.is_some() {
            return Err(Reason::WindingUp {});
        }
        Ok(())
    }
}
