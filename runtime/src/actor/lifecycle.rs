//! Spawning, dying and coming back.

use super::activation::ActivationOptions;
use super::blows::Reeling;
use super::simulation::Simulation;
use super::state::{Life, State};
use super::tags::TagScope;
use crate::attributes::Attributes;
use crate::{AbilityId, EventKind, Time};

impl State {
    /// Whether its Health is gone. It dies of that before the instant is over.
    #[inline]
    pub fn is_out_of_health(&self) -> bool {
        self.attributes.is_out_of_health()
    }
}

impl Simulation<'_> {
    #[inline(never)]
    pub fn spawn(&mut self) {
        self.report_loadouts();
        self.come_alive();
    }

    fn come_alive(&mut self) {
        self.state.life = Life::Alive;
        for &effect in &self.library.characters[self.state.character].effects {
            self.apply_effect(effect, None, 1.0, None);
        }
        for entry in self.state.ability_set(self.library) {
            self.start_background_ability(entry.ability);
        }
    }

    /// Starts an ability if it is passive or on-spawn, unless it is running or its gates fail.
    pub fn start_background_ability(&mut self, ability: AbilityId) {
        if self.library.abilities[ability].runs_in_background()
            && !self.state.is_active(ability)
            && self.check_gates(ability, TagScope::All, 1.0).is_ok()
        {
            self.activate(ability, ActivationOptions::default());
        }
    }

    pub fn end_background_ability(&mut self, ability: AbilityId) {
        let abilities = &self.state.active_abilities;
        if let Some(index) = abilities.iter().position(|active| active.in_background && active.ability == ability) {
            self.end_ability(index, true);
        }
    }

    #[inline]
    pub fn die_if_out_of_health(&mut self) {
        if self.state.is_out_of_health() && self.state.life == Life::Alive {
            self.die();
        }
    }

    #[inline(never)]
    fn die(&mut self) {
        let delay = self.library.characters[self.state.character].respawn;
        let respawns = delay.map_or(Time::NEVER, |delay| self.state.now + delay.max(Time::FLICK));
        self.state.life = Life::Dead { respawns };
        self.cancel_weapon_wind_up();
        self.cancel_playing();
        while !self.state.active_abilities.is_empty() {
            self.end_ability(0, true);
        }
        while let Some(active) = self.state.effects.active().first() {
            self.remove_effect(active.effect);
        }
        self.state.effects.clear_tags();
        self.state.reeling = Reeling::default();
        self.emit(EventKind::Died {});
    }

    #[inline]
    pub fn respawn_if_due(&mut self) {
        if matches!(self.state.life, Life::Dead { respawns } if respawns <= self.state.now) {
            self.respawn();
        }
    }

    /// Brings a dead character back. Attributes start again; augments, levels, grants and cooldowns are kept.
    #[inline(never)]
    pub fn respawn(&mut self) {
        if !self.state.is_dead() {
            return;
        }
        let starting = &self.library.characters[self.state.character].attributes;
        let fresh = Attributes::new(self.library, starting.iter().copied());
        if fresh.is_out_of_health() {
            self.state.life = Life::Dead { respawns: Time::NEVER };
            return;
        }
        self.emit(EventKind::Respawned {});
        let at_death = std::mem::replace(&mut self.state.attributes, fresh);
        for (attribute, from) in at_death.iter() {
            let to = self.state.attributes.get(attribute).unwrap_or(0.0);
            if from != to {
                self.emit(EventKind::AttributeChanged { attribute, from, to });
            }
        }
        self.come_alive();
    }
}
