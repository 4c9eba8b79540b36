//! Spawning, attributes and effects, being hit, dying and coming back.

use super::activation::Launch;
use super::instant::Run;
use super::state::Life;
use super::tags::Seen;
use crate::builtin::{attribute, tag};
use crate::number::finite;
use crate::vitals::{Attributes, Due};
use crate::{AbilityId, AttributeId, EffectId, EventKind, IncomingHit, TagId, Time};

impl Run<'_> {
    pub fn spawn(&mut self) {
        self.announce_loadouts();
        self.come_alive();
    }

    fn come_alive(&mut self) {
        self.state.life = Life::Alive;
        for &effect in &self.library.characters[self.state.character].effects {
            self.apply_effect(effect, None, 1.0, None);
        }
        self.state.set(self.library).for_each(|entry| self.start_beside(entry.ability));
    }

    /// Starts an ability that runs on spawn or passively, unless it is running or its gates fail.
    pub fn start_beside(&mut self, ability: AbilityId) {
        let is_running = self.state.runs.iter().any(|run| run.ability == ability);
        if self.library.abilities[ability].runs_beside() && !is_running && self.gates(ability, Seen::All, 1.0).is_ok() {
            self.activate(ability, Launch::default());
        }
    }

    pub fn set_attribute(&mut self, attribute: AttributeId, value: f64) {
        for (attribute, from, to) in self.state.attributes.set(self.library, attribute, value) {
            self.emit(EventKind::AttributeChanged { attribute, from, to });
            self.observe_attribute(attribute, from, to);
        }
    }

    pub fn add_to_attribute(&mut self, attribute: AttributeId, amount: f64) {
        self.set_attribute(attribute, self.state.attributes.get(attribute).unwrap_or(0.0) + amount);
    }

    pub fn add_timed_tag(&mut self, tag: TagId, duration: Time) {
        if !self.library.tag_is(tag, tag::PHASE) {
            self.state.effects.add_tag(tag, self.state.now, duration);
            self.emit(EventKind::TagApplied { tag, duration, target: None });
        }
    }

    /// An effect with no duration changes its attributes once, and is gone.
    pub fn apply_effect(
        &mut self,
        effect: EffectId,
        duration: Option<Time>,
        magnitude: f64,
        caller: Option<AbilityId>,
    ) {
        if !self.library.effects.has(effect) {
            return;
        }
        self.emit(EventKind::EffectApplied { effect, target: None });
        match duration.unwrap_or(self.library.effects[effect].duration) {
            duration if duration > Time::ZERO => {
                self.state.effects.add(self.library, effect, self.state.now, duration, magnitude, caller)
            }
            _ => self.tick(effect, magnitude),
        }
    }

    pub fn remove_effect(&mut self, effect: EffectId) {
        if self.state.effects.remove(effect) {
            self.emit(EventKind::EffectEnded { effect });
        }
    }

    pub fn run_effects(&mut self) {
        while let Some(due) = self.state.effects.pop_due(self.library, self.state.now) {
            match due {
                Due::Tick(effect, magnitude) => self.tick(effect, magnitude),
                Due::Ended(effect) => self.emit(EventKind::EffectEnded { effect }),
            }
        }
    }

    fn tick(&mut self, effect: EffectId, magnitude: f64) {
        for &(attribute, amount) in &self.library.effects[effect].ticks {
            self.add_to_attribute(attribute, amount.with(magnitude));
        }
    }

    /// The first defence whose tag the character has decides what gets through.
    pub fn take_hit(&mut self, hit: &IncomingHit) {
        let library = self.library;
        if self.state.is_dead() {
            return;
        }
        let defence = library.rules.defences.iter().find(|defence| self.state.has_tag(library, Seen::All, defence.tag));
        let (damage, flinched) =
            defence.map_or((hit.damage, true), |defence| (finite(hit.damage * defence.damage), defence.flinch));
        self.emit(EventKind::HitTaken {
            damage,
            flinched,
            defence: defence.map(|defence| defence.tag),
            attacker: hit.attacker,
        });
        if self.state.attributes.get(attribute::HEALTH).is_some() {
            self.add_to_attribute(attribute::HEALTH, -damage);
        }
        if flinched {
            let tags = hit.tags.iter().filter_map(|tag| library.nearest_tag(tag));
            [tag::HITSTUN].into_iter().chain(tags).for_each(|tag| self.add_timed_tag(tag, hit.hitstun));
        }
        if let Some(defence) = defence {
            self.apply_to_self(&defence.applies, None);
            if let Some(attacker) = hit.attacker.or_else(|| self.host.opponent()) {
                self.apply_to_target(&defence.applies, attacker);
            }
        }
    }

    pub fn die_if_spent(&mut self) {
        if self.state.life != Life::Alive
            || !self.state.attributes.get(attribute::HEALTH).is_some_and(|health| health <= 0.0)
        {
            return;
        }
        let delay = self.library.characters[self.state.character].respawn;
        self.state.life =
            Life::Dead { respawns: delay.map_or(Time::NEVER, |delay| self.state.now + delay.max(Time::FLICK)) };
        self.cancel_weapon_wind_up();
        self.cancel_playing();
        while !self.state.runs.is_empty() {
            self.end_run(0, true);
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

    /// Attributes start again. Augments, levels, grants and cooldowns are kept.
    pub fn respawn(&mut self) {
        if !self.state.is_dead() {
            return;
        }
        let starting = &self.library.characters[self.state.character].attributes;
        let fresh = Attributes::new(self.library, starting.iter().copied());
        if fresh.get(attribute::HEALTH).is_some_and(|health| health <= 0.0) {
            self.state.life = Life::Dead { respawns: Time::NEVER };
            return;
        }
        self.emit(EventKind::Respawned {});
        for (attribute, from) in std::mem::replace(&mut self.state.attributes, fresh).iter() {
            let to = self.state.attributes.get(attribute).unwrap_or(0.0);
            if from != to {
                self.emit(EventKind::AttributeChanged { attribute, from, to });
            }
        }
        self.come_alive();
    }
}
