//! What the game asks for in place of a player's input: an activation, a combo or a transition.

use super::activation::ActivationOptions;
use super::candidates::Candidate;
use super::in_progress::AbilityStart;
use super::simulation::Simulation;
use super::tags::TagScope;
use crate::assets::Control;
use crate::library::combo::WindowDef;
use crate::{AbilityId, ComboId, EventKind, NodeId, Reason, Time};

const UNAVAILABLE: Reason = Reason::Unavailable {};

impl Simulation<'_> {
    pub fn request_activation(&mut self, ability: AbilityId) {
        let result = self.try_activation(ability);
        self.report_refusal(result);
    }

    pub fn request_combo(&mut self, combo: ComboId) {
        let result = self.try_combo(combo);
        self.report_refusal(result);
    }

    pub fn request_transition(&mut self, to: NodeId) {
        let result = self.try_transition_to(to);
        self.report_refusal(result);
    }

    fn report_refusal(&mut self, result: Result<(), Reason>) {
        if let Err(reason) = result {
            self.emit(EventKind::RequestRefused { reason });
        }
    }

    fn try_activation(&mut self, ability: AbilityId) -> Result<(), Reason> {
        if self.state.ability_set(self.library).all(|entry| entry.ability != ability) {
            return Err(UNAVAILABLE);
        }
        if !self.library.abilities[ability].runs_in_background() {
            self.check_can_activate(ability)?;
        } else if self.state.is_active(ability) {
            return Err(Reason::Busy { playing: ability, by: None });
        } else {
            self.check_gates(ability, TagScope::All, 1.0)?;
        }
        self.interrupt_and_activate(ability, ActivationOptions::default());
        Ok(())
    }

    /// Takes a combo's first starting transition: through a live handshake if there is one, or else from idle.
    fn try_combo(&mut self, combo: ComboId) -> Result<(), Reason> {
        self.check_driven()?;
        let index = self.library.combos[combo].entry.clone().next().ok_or(UNAVAILABLE)?;
        let is_busy = self.check_not_busy(None).is_err();
        let handshake = self.state.candidates.iter().find(|it| it.combo == combo && it.index == index);
        let candidate = match handshake {
            Some(handshake) if is_busy || self.state.is_open(handshake) => *handshake,
            _ => self.handshake_from_idle(combo, index)?,
        };
        self.try_firing(candidate)
    }

    /// Makes a starting transition that is open now, as if from the first ability that has the combo.
    fn handshake_from_idle(&self, combo: ComboId, index: usize) -> Result<Candidate, Reason> {
        let library = self.library;
        let mut abilities = self.state.ability_set(library).map(|entry| entry.ability);
        let opener = abilities.find(|&ability| self.state.grants.opens(library, ability, combo)).ok_or(UNAVAILABLE)?;
        self.check_not_busy(None)?;
        let from = AbilityStart { ability: opener, started: self.state.combo_time, rate: 1.0 };
        let candidate = Candidate::new(library, combo, index, from, WindowDef::default(), false);
        Ok(Candidate { open: from.started, close: Time::NEVER, ..candidate })
    }

    /// Takes the first transition to a node that the rules allow, or gives the first one's reason.
    fn try_transition_to(&mut self, to: NodeId) -> Result<(), Reason> {
        self.check_driven()?;
        let mut first_refusal = None;
        for candidate in self.state.candidates.clone() {
            if candidate.def(self.library).reference.to == to {
                let Err(reason) = self.try_firing(candidate) else { return Ok(()) };
                first_refusal = first_refusal.or(Some(reason));
            }
        }
        Err(first_refusal.unwrap_or(UNAVAILABLE))
    }

    fn check_driven(&self) -> Result<(), Reason> {
        match self.library.characters[self.state.character].control {
            Control::Player => Err(Reason::PlayerControlled {}),
            Control::Driven => Ok(()),
        }
    }

    fn try_firing(&mut self, candidate: Candidate) -> Result<(), Reason> {
        self.check_window(&candidate)?;
        let matched = self.match_of(&candidate, None);
        self.check_requirements(&matched)?;
        self.drop_queued(Reason::Outranked { winner: candidate.def(self.library).reference });
        self.fire(matched);
        Ok(())
    }
}
