//! Landing blows, and putting tags and effects on either side.

use smallvec::SmallVec;

use super::dice::roll;
use super::instant::Run;
use super::state::OpenHit;
use crate::assets::Recipient;
use crate::builtin::{attribute, tag};
use crate::library::ability::HitDef;
use crate::library::effect::ApplicationDef;
use crate::number::finite;
use crate::{AbilityId, Affliction, AttributeId, EffectId, EventKind, Strike, TargetId, Time};

impl Run<'_> {
    pub fn run_hits(&mut self) {
        for index in 0..self.state.runs.len() {
            let ability = self.state.runs[index].ability;
            let hits = &self.library.abilities[ability].hits;
            self.sweep(index);
            loop {
                let (own, run) = (self.state.own, &mut self.state.runs[index]);
                let Some(hit) = hits.get(run.next_hit).filter(|hit| run.at(hit.at) <= own.min(run.ends)) else { break };
                let mut open = OpenHit { hit: run.next_hit, struck: SmallVec::new(), polled: SmallVec::new() };
                let lingers = run.at(hit.until) > own;
                run.next_hit += 1;
                self.land(index, &mut open);
                if lingers {
                    self.state.runs[index].open_hits.push(open);
                } else if open.struck.is_empty() {
                    self.emit(EventKind::HitMissed { ability, index: hit.index });
                }
            }
        }
    }

    /// Lets the hits that have a length find whoever has come into reach.
    pub fn land_open_hits(&mut self) {
        (0..self.state.runs.len()).for_each(|index| self.sweep(index));
    }

    fn sweep(&mut self, index: usize) {
        if self.state.runs[index].open_hits.is_empty() {
            return;
        }
        let ability = self.state.runs[index].ability;
        for mut open in std::mem::take(&mut self.state.runs[index].open_hits) {
            let hit = &self.library.abilities[ability].hits[open.hit];
            if self.state.own < self.state.runs[index].at(hit.until) {
                self.land(index, &mut open);
                self.state.runs[index].open_hits.push(open);
            } else if open.struck.is_empty() {
                self.emit(EventKind::HitMissed { ability, index: hit.index });
            }
        }
    }

    fn land(&mut self, run: usize, open: &mut OpenHit) {
        let ability = self.state.runs[run].ability;
        let hit = &self.library.abilities[ability].hits[open.hit];
        let mut targets = std::mem::take(&mut self.state.spare_targets);
        self.host.in_reach(self.context(), ability, Some(hit.index), &mut targets);
        targets.extend(open.polled.drain(..));
        for target in targets.drain(..) {
            if open.struck.contains(&target) {
                continue;
            }
            let is_first = open.struck.is_empty();
            open.struck.push(target);
            self.strike(run, hit, target);
            if is_first {
                self.observe_hit(ability);
                self.apply_to_self(&hit.applies, Some(ability));
                self.freeze(hit.hitstop);
            }
        }
        self.state.spare_targets = targets;
    }

    fn strike(&mut self, run: usize, hit: &HitDef, target: TargetId) {
        let (library, run) = (self.library, &self.state.runs[run]);
        let (ability, def) = (run.ability, &library.abilities[run.ability]);
        let (multiplier, poise_multiplier) =
            run.rung.map_or((def.multiplier, def.poise_multiplier), |rung| (rung.damage, rung.poise));
        let base =
            hit.damage + hit.weapon_share * self.state.weapon.map_or(0.0, |weapon| library.weapons[weapon].damage);
        let die = roll([self.state.seed, run.activation, hit.index as u64, target.0]);
        let blow = |run: &Self| {
            let properties = run.state.properties(library, ability);
            let damage = base * multiplier * properties.scale(tag::DAMAGE_SCALE);
            let poise = hit.poise * poise_multiplier * properties.scale(tag::POISE_SCALE);
            Strike { hitstop: hit.hitstop, hitstun: hit.hitstun, ..run.aim(ability, target, damage, poise, die) }
        };
        // Augments hear of the blow first, and may change it.
        self.broadcast(ability, tag::ON_EFFECT_APPLYING, blow(self).damage, Some(target));
        let strike = blow(self);
        let damage = self.host.strike(self.context(), &strike);
        self.emit(EventKind::Hit {
            ability,
            damage,
            poise: strike.poise,
            critical: strike.critical,
            target,
            index: hit.index,
        });
        self.apply_to_target(&hit.applies, target);
        self.observe_effect(ability, target, damage);
    }

    /// A blow with the attacker's attributes applied, as this ability reads them.
    pub fn aim(&self, ability: AbilityId, target: TargetId, damage: f64, poise: f64, die: f64) -> Strike {
        let (state, instance) = (&*self.state, self.state.instance_or_resting(self.library, ability));
        let scoped = |attribute: AttributeId, absent: f64| {
            instance
                .modifier(self.library, &state.effects.active, attribute)
                .apply(state.attributes.get(attribute).unwrap_or(absent))
        };
        let critical = die < scoped(attribute::CRIT_CHANCE, 0.0);
        let crit = if critical { scoped(attribute::CRIT_MULTIPLIER, 1.5) } else { 1.0 };
        Strike {
            target,
            ability,
            augment: None,
            damage: finite(damage * scoped(attribute::ATTACK_POWER, 1.0) * crit),
            poise: finite(poise),
            critical,
            armor_penetration: finite(scoped(attribute::ARMOR_PENETRATION, 0.0)),
            hitstop: Time::ZERO,
            hitstun: Time::ZERO,
        }
    }

    pub fn freeze(&mut self, duration: Time) {
        if duration > Time::ZERO {
            self.state.clock.freeze(self.state.now, duration);
            self.emit(EventKind::Hitstop { duration });
        }
    }

    pub fn apply_to_self(&mut self, applications: &[ApplicationDef], caller: Option<AbilityId>) {
        for application in applications.iter().filter(|application| application.on == Recipient::Character) {
            for &tag in &application.tags {
                self.add_timed_tag(tag, application.duration.unwrap_or_default());
            }
            if let Some(effect) = application.effect {
                self.apply_effect(effect, application.duration, application.magnitude, caller);
            }
        }
    }

    pub fn apply_to_target(&mut self, applications: &[ApplicationDef], target: TargetId) {
        for application in applications.iter().filter(|application| application.on == Recipient::Target) {
            for &tag in &application.tags {
                let duration = application.duration.unwrap_or_default();
                self.host.affect(self.context(), target, Affliction::Tag { tag, duration });
                self.emit(EventKind::TagApplied { tag, duration, target: Some(target) });
            }
            if let Some(effect) = application.effect {
                self.afflict(target, effect, application.duration, application.magnitude);
            }
        }
    }

    pub fn afflict(&mut self, target: TargetId, effect: EffectId, duration: Option<Time>, magnitude: f64) {
        if self.library.effects.has(effect) {
            let duration = duration.unwrap_or(self.library.effects[effect].duration);
            self.host.affect(self.context(), target, Affliction::Effect { effect, duration, magnitude });
            self.emit(EventKind::EffectApplied { effect, target: Some(target) });
        }
    }
}
