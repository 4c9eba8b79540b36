//! Activating abilities from the ability set.

use std::cmp::Reverse;

use super::activation::Launch;
use super::controls::{Fit, Pass};
use super::instant::Run;
use super::net::Action;
use super::tags::Seen;
use crate::assets::{Activation, InputKind};
use crate::library::character::SetEntryDef;
use crate::{AbilityId, InputId, Reason, Use};

/// Which abilities a round of plain activation looks at.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scope {
    /// Those with `interrupts`, by an input that no open transition listens for.
    Interrupts,
    Any,
}

impl<'a> Run<'a> {
    pub fn match_plain(&mut self, scope: Scope, pass: Pass) -> bool {
        let controls = &self.state.controls;
        if controls.buffer.is_empty() && controls.down.is_empty() {
            return false;
        }
        let found = self.best_entry(scope, pass);
        if pass == Pass::All && self.wind_up_instead(found, scope) {
            return true;
        }
        let Some((entry, fit)) = found else { return false };
        let place = self.state.set(self.library).take_while(|&other| !std::ptr::eq(other, entry)).count();
        self.predict(fit.entry, Action::Activate { entry: place, ability: entry.ability });
        self.activate_entry(entry, fit);
        true
    }

    pub fn activate_entry(&mut self, entry: &SetEntryDef, fit: Fit) {
        let ability = entry.ability;
        self.use_up(fit, &entry.trigger, Use::Ability { ability });
        if let Some(held) = self.state.controls.down.iter_mut().find(|held| held.input == fit.input) {
            held.spent |= entry.trigger.kind == InputKind::Hold;
        }
        let repeats = self.library.abilities[ability].activation == Activation::WhileHeld;
        self.repeated |= repeats;
        self.take_over(ability, Launch { held_by: repeats.then_some(fit.input), ..Launch::default() });
    }

    /// The highest priority, then the oldest input, then the first in the set.
    fn best_entry(&self, scope: Scope, pass: Pass) -> Option<(&'a SetEntryDef, Fit)> {
        let (library, controls) = (self.library, &self.state.controls);
        let is_touched = |entry: &&SetEntryDef| {
            let is_it = |input| library.rules.tag_of(input) == entry.input;
            controls.buffer.iter().any(|entry| is_it(entry.input)) || controls.down.iter().any(|held| is_it(held.input))
        };
        let qualifying = self.state.set(library).filter(is_touched).filter_map(|entry| {
            let def = &library.abilities[entry.ability];
            if entry.input.is_none() || def.runs_beside() || (scope == Scope::Interrupts && !def.interrupts) {
                return None;
            }
            self.is_free_for(Some(entry.ability)).ok()?;
            let fit = self.fit_of_entry(entry, scope, pass, |_| true)?;
            self.gates(entry.ability, Seen::All, 1.0).is_ok().then_some((entry, fit))
        });
        qualifying.min_by_key(|&(entry, fit)| (Reverse(entry.trigger.priority), fit.entry.unwrap_or(usize::MAX)))
    }

    pub fn fit_of_entry(
        &self,
        entry: &SetEntryDef,
        scope: Scope,
        pass: Pass,
        may_use: impl Fn(Fit) -> bool,
    ) -> Option<Fit> {
        let (library, state, trigger) = (self.library, &*self.state, &entry.trigger);
        let (controls, grace) = (&state.controls, library.rules.chord_grace);
        let repeats = library.abilities[entry.ability].activation == Activation::WhileHeld;
        let accepts = |fit: Fit| {
            library.rules.tag_of(fit.input) == entry.input
                && may_use(fit)
                && !(scope == Scope::Interrupts && self.is_listened_for(fit.input))
                && !(trigger.is_bare_press() && fit.entry.is_some_and(|index| controls.buffer[index].barred.is_some()))
                && !fit.entry.is_some_and(|index| controls.buffer[index].is_charged())
                && (!repeats || controls.held(fit.input).is_some())
        };
        let is_spent =
            |fit: Fit| trigger.kind == InputKind::Hold && controls.held(fit.input).is_some_and(|held| held.spent);
        controls.fit(trigger, pass, state.now, grace, |fit| accepts(fit) && !is_spent(fit)).or_else(|| {
            if !repeats || self.repeated || pass == Pass::Chords || state.playing().is_some() || state.wind_up.is_some()
            {
                return None;
            }
            if trigger.kind == InputKind::Hold {
                return controls.fit(trigger, pass, state.now, grace, accepts);
            }
            // A press that is still buffered is waiting for a chord, or is barred.
            let fit = controls
                .down
                .iter()
                .map(|held| controls.fit_of_hold(held))
                .find(|&fit| fit.entry.is_none() && accepts(fit))?;
            (trigger.kind == InputKind::Press && controls.form(trigger, None, state.now, grace).is_ok()).then_some(fit)
        })
    }

    fn is_listened_for(&self, input: InputId) -> bool {
        !self.state.is_winding_weapon()
            && self
                .state
                .links
                .iter()
                .any(|link| link.edge(self.library).input == Some(input) && self.state.is_open(link))
    }

    /// Whether an ability could activate plainly now.
    pub fn qualifies(&self, ability: AbilityId) -> Result<(), Reason> {
        self.is_free_for(Some(ability))?;
        self.gates(ability, Seen::All, 1.0)
    }

    /// Whether what is going on leaves room for an ability, or with none for a wind-up.
    pub fn is_free_for(&self, ability: Option<AbilityId>) -> Result<(), Reason> {
        let interrupts = ability.is_some_and(|ability| self.library.abilities[ability].interrupts);
        match (self.state.playing(), &self.state.queued) {
            (Some(run), _) if !interrupts || Some(run.ability) == ability => {
                Err(Reason::Busy { playing: run.ability, by: None })
            }
            (_, Some(queued)) if !interrupts => {
                Err(Reason::Outranked { winner: queued.link.edge(self.library).reference })
            }
            _ if !interrupts && self.state.wind_up.is_some() => Err(Reason::WindingUp {}),
            _ => Ok(()),
        }
    }
}
