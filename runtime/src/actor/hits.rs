//! Landing an ability's hits.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::in_progress::{ActiveAbility, Cursor, HitWindow};
use super::random::roll;
use super::simulation::Simulation;
use crate::assets::{DefenceKind, Recipient};
use crate::builtin::{attribute, tag};
use crate::effects::ActiveEffect;
use crate::library::ability::HitDef;
use crate::library::augment::BlowCondition;
use crate::library::settings::DefenceDef;
use crate::library::weapon::ChargeLevelDef;
use crate::number::finite;
use crate::{AbilityId, AttributeId, AugmentVerdict, EventKind, Modifier, Reason, Strike, TargetId, Time};

/// The CritMultiplier of a character that has no such attribute.
const DEFAULT_CRIT_MULTIPLIER: f64 = 1.5;

/// The damage and poise damage of a blow, before the attacker's attributes are applied.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct BaseDamage {
    pub damage: f64,
    pub poise: f64,
}

/// One activation of an ability, as far as its hits depend on it. A projectile keeps this after the ability has ended.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Swing {
    pub ability: AbilityId,
    pub activation: u64,
    pub charge_level: Option<ChargeLevelDef>,
}

impl ActiveAbility {
    fn swing(&self) -> Swing {
        Swing { ability: self.ability, activation: self.activation, charge_level: self.charge_level }
    }
}

/// An `active_index` is a place among the character's active abilities.
impl<'a> Simulation<'a> {
    #[inline]
    pub fn run_hits(&mut self) {
        let state = &*self.state;
        let has_hit_due =
            |active: &ActiveAbility| active.next_hit.due <= state.local_time || !active.hit_windows.is_empty();
        if state.active_abilities.iter().any(has_hit_due) {
            self.run_due_hits();
        }
    }

    #[inline(never)]
    pub fn run_due_hits(&mut self) {
        let mut active_index = 0;
        while let Some(active) = self.state.active_abilities.get(active_index) {
            let has_new_hit = active.next_hit.due <= self.state.local_time;
            if !active.hit_windows.is_empty() {
                self.update_hit_windows(active_index);
            }
            if has_new_hit {
                self.begin_due_hits(active_index);
            }
            active_index += 1;
        }
    }

    /// Lets every open hit window find whoever has come into reach.
    #[inline]
    pub fn update_all_hit_windows(&mut self) {
        let mut active_index = 0;
        while let Some(active) = self.state.active_abilities.get(active_index) {
            if !active.hit_windows.is_empty() {
                self.update_hit_windows(active_index);
            }
            active_index += 1;
        }
    }

    #[inline(never)]
    fn begin_due_hits(&mut self, active_index: usize) {
        let now = self.state.local_time;
        loop {
            let active = &mut self.state.active_abilities[active_index];
            let ActiveAbility { ability, next_hit: Cursor { index, due }, ends, .. } = *active;
            if now.min(ends) < due {
                return;
            }
            let def = &self.library.abilities[ability];
            let Some(hit) = def.hits.get(index) else { return };
            let closes = active.time_of(hit.until);
            active.seek_hit(def, index + 1);
            if let Some(flight) = &hit.flight
                && self.launch_hit(self.state.active_abilities[active_index].swing(), hit.index, flight)
            {
                continue;
            }
            let windows = &mut self.state.active_abilities[active_index].hit_windows;
            let window_index = windows.len();
            windows.push(HitWindow {
                hit: index,
                closes,
                struck: SmallVec::new(),
                stopped: 0,
                polled: SmallVec::new(),
            });
            self.strike_new_targets(active_index, window_index, ability, hit);
            if closes <= now {
                self.close_hit_window(active_index, window_index);
            }
        }
    }

    /// Lands the hit windows that are still open, and closes the others.
    #[inline(never)]
    fn update_hit_windows(&mut self, active_index: usize) {
        let mut window_index = 0;
        loop {
            let active = &self.state.active_abilities[active_index];
            let Some(window) = active.hit_windows.get(window_index) else { return };
            if self.state.local_time < window.closes {
                let hit = &self.library.abilities[active.ability].hits[window.hit];
                self.strike_new_targets(active_index, window_index, active.ability, hit);
                window_index += 1;
            } else {
                self.close_hit_window(active_index, window_index);
            }
        }
    }

    #[inline(never)]
    fn close_hit_window(&mut self, active_index: usize, window_index: usize) {
        let active = &mut self.state.active_abilities[active_index];
        let ability = active.ability;
        let window = active.hit_windows.remove(window_index);
        if window.struck.is_empty() {
            self.report_miss(ability, self.library.abilities[ability].hits[window.hit].index);
        }
    }

    pub fn report_miss(&mut self, ability: AbilityId, index: usize) {
        let (host, context) = self.ask_host();
        let miss = host.miss(context, ability, index);
        self.emit(EventKind::HitMissed {
            ability,
            index,
            reason: miss.map(|miss| miss.reason),
            short_by: miss.map(|miss| finite(miss.short_by)),
            arc_needed: miss.and_then(|miss| miss.arc_needed).map(finite),
            target: miss.map(|miss| miss.target),
        });
    }

    fn hit_window(&mut self, active_index: usize, window_index: usize) -> &mut HitWindow {
        &mut self.state.active_abilities[active_index].hit_windows[window_index]
    }

    #[inline(always)]
    fn strike_new_targets(&mut self, active_index: usize, window_index: usize, ability: AbilityId, hit: &HitDef) {
        let mut targets = self.target_buffer().take();
        let (host, context) = self.ask_host();
        host.in_reach(context, ability, Some(hit.index), &mut targets);
        let window = &self.state.active_abilities[active_index].hit_windows[window_index];
        if !window.polled.is_empty() || targets.iter().any(|target| !window.struck.contains(target)) {
            self.strike_targets(active_index, window_index, hit, &mut targets);
        }
        targets.clear();
        self.target_buffer().set(targets);
    }

    /// Strikes those of the targets, and of those that polls have found, whom a window has not struck yet.
    #[inline(never)]
    fn strike_targets(&mut self, active_index: usize, window_index: usize, hit: &HitDef, targets: &mut Vec<TargetId>) {
        let swing = self.state.active_abilities[active_index].swing();
        let now = self.state.now;
        let polled = &mut self.hit_window(active_index, window_index).polled;
        if !polled.is_empty() {
            targets.extend(polled.iter().filter(|polled| polled.at <= now).map(|polled| polled.target));
            polled.retain(|polled| polled.at > now);
        }
        for &target in targets.iter() {
            let window = self.hit_window(active_index, window_index);
            if window.struck.contains(&target) {
                continue;
            }
            let has_landed = window.struck.len() > window.stopped;
            window.struck.push(target);
            let stopped_by = self.strike(swing, hit, target);
            if stopped_by.is_some() {
                self.hit_window(active_index, window_index).stopped += 1;
            } else if !has_landed {
                self.count_landing(swing.ability, hit);
            }
            if stopped_by != Some(DefenceKind::Invulnerability) && !has_landed {
                self.start_hitstop(hit.hitstop);
            }
        }
    }

    /// Does what a hit does for the attacker, the first time that it lands.
    pub fn count_landing(&mut self, ability: AbilityId, hit: &HitDef) {
        self.observe_hit(ability);
        self.apply_to_self(&hit.applies, Some(ability));
    }

    /// The defence with which a target would meet a blow now, if the host knows of one.
    pub fn defence_of(&mut self, target: TargetId) -> Option<&'a DefenceDef> {
        let (host, context) = self.ask_host();
        let place = host.defence(context, target)?;
        self.library.settings.defences.get(place)
    }

    /// Strikes one target, and returns the kind of defence that stopped the blow, if one did.
    pub fn strike(&mut self, swing: Swing, hit: &HitDef, target: TargetId) -> Option<DefenceKind> {
        let ability = swing.ability;
        let defence = self.defence_of(target);
        let stopped_by = defence.map(|defence| defence.kind).filter(|kind| kind.stops_blow());
        let mut strike = self.strike_of_hit(swing, hit, target);
        if stopped_by.is_none() {
            self.broadcast(ability, tag::ON_EFFECT_APPLYING, strike.damage, Some(target));
            // Augments hear of the blow first, and may change it.
            if self.state.may_have_augments() {
                strike = self.strike_of_hit(swing, hit, target);
            }
        }
        if self.state.explains {
            self.explain_conditional_mutations(ability, target);
        }
        let result = self.deal_blow(&strike);
        self.emit(EventKind::Hit {
            ability,
            damage: result.damage,
            poise: defence.map_or(strike.poise, |defence| finite(strike.poise * defence.poise)),
            critical: strike.critical,
            target,
            index: hit.index,
            defence: defence.map(|defence| defence.tag),
        });
        if stopped_by.is_some() {
            self.broadcast_kill(ability, target, result);
            return stopped_by;
        }
        if defence.is_none_or(|defence| defence.flinch) {
            self.apply_to_target(&hit.applies, target, Some(ability));
        } else {
            self.apply_effects_to_target(&hit.applies, target, ability);
        }
        self.observe_effect(ability, target, result.damage);
        self.broadcast_hit(&strike, result);
        None
    }

    /// Checks that a conditional mutation counts for a blow on a target now.
    fn check_blow_condition(&self, condition: &BlowCondition, target: TargetId) -> Result<(), Reason> {
        self.check_tag_query(&condition.tags, Recipient::Character, None)?;
        self.check_tag_query(&condition.target_tags, Recipient::Target, Some(target))
    }

    #[cold]
    fn explain_conditional_mutations(&mut self, ability: AbilityId, target: TargetId) {
        let Some(instance) = self.state.instance(ability) else { return };
        self.host.set_explaining(true);
        for augment in instance.ranked_augments(self.library) {
            for (mutation, condition) in augment.def.conditions() {
                let verdict = match self.check_blow_condition(condition, target) {
                    Ok(()) => AugmentVerdict::MutationCounted { mutation },
                    Err(reason) => AugmentVerdict::MutationSkipped { mutation, reason },
                };
                self.emit(EventKind::AugmentVerdict { ability, augment: augment.id, verdict });
            }
        }
        self.host.set_explaining(false);
    }

    fn strike_of_hit(&self, swing: Swing, hit: &HitDef, target: TargetId) -> Strike {
        let library = self.library;
        let def = &library.abilities[swing.ability];
        let properties = match self.state.instance(swing.ability) {
            Some(instance) => {
                instance.properties_if(library, &|condition| self.check_blow_condition(condition, target).is_ok())
            }
            None => Cow::Borrowed(&def.base_properties),
        };
        let multiplier = swing.charge_level.map_or(def.multiplier, |level| level.damage);
        let poise_multiplier = swing.charge_level.map_or(def.poise_multiplier, |level| level.poise);
        let weapon_damage = self.state.weapon.map_or(0.0, |weapon| library.weapons[weapon].damage);
        let base = BaseDamage {
            damage: (hit.damage + hit.weapon_share * weapon_damage) * multiplier * properties.damage_scale,
            poise: hit.poise * poise_multiplier * properties.poise_scale,
        };
        let crit_roll = || roll([self.state.seed, swing.activation, hit.index as u64, target.0]);
        Strike {
            hitstop: hit.hitstop,
            hitstun: hit.hitstun,
            blockstun: hit.blockstun,
            knockback: hit.knockback,
            ..self.new_strike(swing.ability, target, base, crit_roll)
        }
    }

    /// Makes a blow with the attacker's attributes applied, as this ability reads them.
    #[inline]
    pub fn new_strike(
        &self,
        ability: AbilityId,
        target: TargetId,
        base: BaseDamage,
        crit_roll: impl FnOnce() -> f64,
    ) -> Strike {
        let state = &*self.state;
        let has_modifiers = |active: &ActiveEffect| !self.library.effects[active.effect].modifiers.is_empty();
        let may_be_modified = state.instance(ability).is_some() || state.effects.active().iter().any(has_modifiers);
        let read = |attribute: AttributeId, when_absent: f64| {
            let value = state.attributes.get(attribute).unwrap_or(when_absent);
            let modifier =
                if may_be_modified { self.blow_modifier(ability, target, attribute) } else { Modifier::default() };
            modifier.apply(value)
        };
        let crit_chance = read(attribute::CRIT_CHANCE, 0.0);
        let critical = crit_chance > 0.0 && crit_roll() < crit_chance;
        let crit_factor = if critical { read(attribute::CRIT_MULTIPLIER, DEFAULT_CRIT_MULTIPLIER) } else { 1.0 };
        Strike {
            target,
            ability,
            augment: None,
            damage: finite(base.damage * read(attribute::ATTACK_POWER, 1.0) * crit_factor),
            poise: finite(base.poise),
            critical,
            armor_penetration: finite(read(attribute::ARMOR_PENETRATION, 0.0)),
            hitstop: Time::ZERO,
            hitstun: Time::ZERO,
            blockstun: Time::ZERO,
            knockback: 0.0,
        }
    }

    /// What augments and effects do to an attribute, for one blow.
    #[inline(never)]
    fn blow_modifier(&self, ability: AbilityId, target: TargetId, attribute: AttributeId) -> Modifier {
        let holds = |condition: &BlowCondition| self.check_blow_condition(condition, target).is_ok();
        let instance = self.state.instance(ability);
        let of_augments = instance.map(|instance| instance.augments_modifier(self.library, attribute, &holds));
        of_augments.unwrap_or_default().with_effects(self.library, self.state.effects.active(), ability, attribute)
    }

    #[inline]
    pub fn start_hitstop(&mut self, duration: Time) {
        if duration > Time::ZERO {
            self.state.clock.freeze(self.state.now, duration);
            self.emit(EventKind::Hitstop { duration });
        }
    }
}
