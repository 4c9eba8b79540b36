//! Spawning, being hit, dying and coming back.

use super::activation::ActivationOptions;
use super::simulation::Simulation;
use super::state::Life;
use super::tags::TagScope;
use crate::attributes::Attributes;
use crate::builtin::{attribute, tag};
use crate::number::finite;
use crate::{AbilityId, EventKind, IncomingHit, Time};

fn is_out_of_health(attributes: &Attributes) -> bool {
    attributes.get(attribute::HEALTH).is_some_and(|health| health <= 0.0)
}

impl Simulation<'_> {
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

    /// Takes a hit. The first defence whose tag the character has decides what gets through.
    pub fn take_hit(&mut self, hit: &IncomingHit) {
        let library = self.library;
        if self.state.is_dead() {
            return;
        }
        let defences = &library.settings.defences;
        let defence = defences.iter().find(|defence| self.state.has_tag(library, TagScope::All, defence.tag));
        let damage = defence.map_or(hit.damage, |defence| finite(hit.damage * defence.damage));
        let flinched = defence.is_none_or(|defence| defence.flinch);
        let defence_tag = defence.map(|defence| defence.tag);
        self.emit(EventKind::HitTaken { damage, flinched, defence: defence_tag, attacker: hit.attacker });
        if self.state.attributes.get(attribute::HEALTH).is_some() {
            self.add_to_attribute(attribute::HEALTH, -damage);
        }
        if flinched {
            self.add_timed_tag(tag::HITSTUN, hit.hitstun);
            for tag in hit.tags.iter().filter_map(|tag| library.nearest_tag(tag)) {
                self.add_timed_tag(tag, hit.hitstun);
            }
        }
        if let Some(defence) = defence {
            self.apply_to_self(&defence.applies, None);
            if let Some(attacker) = hit.attacker.or_else(|| self.host.opponent()) {
                self.apply_to_target(&defence.applies, attacker, None);
            }
        }
    }

    pub fn die_if_out_of_health(&mut self) {
        if self.state.life != Life::Alive || !is_out_of_health(&self.state.attributes) {
            return;
        }
        let delay = self.library.characters[self.state.character].respawn;
        let respawns = delay.map_or(Time::NEVER, |delay| self.state.now + delay.max(Time::FLICK));
        self.state.life = Life::Dead { respawns };
        self.cancel_weapon_wind_up();
        self.cancel_playing();
        while !self.state.active_abilities.is_empty() {
            self.end_ability(0, true);
        }
        while let Some(active) = self.state.effects.active.first() {
            self.remove_effect(active.effect);
        }
        self.state.effects.clear_tags();
        self.emit(EventKind::Died {});
    }

    pub fn respawn_if_due(&mut self) {
        if matches!(self.state.life, Life::Dead { respawns } if respawns <= self.state.now) {
            self.respawn();
        }
    }

    /// Brings a dead character back. Attributes start again; augments, levels, grants and cooldowns are kept.
    pub fn respawn(&mut self) {
        if !self.state.is_dead() {
            return;
        }
        let starting = &self.library.characters[self.state.character].attributes;
        let fresh = Attributes::new(self.library, starting.iter().copied());
        if is_out_of_health(&fresh) {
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
