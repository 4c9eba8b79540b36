//! What an augment's actions do.

use super::augment_events::ActionContext;
use super::combat_events::BlowResult;
use super::hits::BaseDamage;
use super::simulation::Simulation;
use crate::assets::Recipient;
use crate::builtin::{attribute, tag};
use crate::library::augment::ActionDef;
use crate::number::finite;
use crate::{
    AbilityId, AttributeId, AugmentId, EffectId, EffectSource, EventKind, LabelId, Strike, TargetChange, TargetId, Time,
};

impl ActionContext {
    fn as_source(&self) -> EffectSource {
        EffectSource::new(Some(self.ability), Some(self.augment))
    }
}

impl Simulation<'_> {
    /// Does what one action says, and returns the damage that it dealt, or else its main number. Each kind in
    /// `assets/reaction.rs` has an arm here.
    pub fn run_action(&mut self, action: &ActionDef, context: &mut ActionContext) -> f64 {
        match *action {
            ActionDef::FindTargets { max_targets, radius } => {
                let max_targets = self.resolve(max_targets, context);
                self.find_targets(max_targets, self.resolve(radius, context), context);
                max_targets
            }
            ActionDef::DealDamage { damage, poise } => {
                let base = BaseDamage { damage: self.resolve(damage, context), poise: self.resolve(poise, context) };
                self.deal_damage(base, context)
            }
            ActionDef::LaunchProjectile { damage, poise, speed, range } => {
                let base = BaseDamage { damage: self.resolve(damage, context), poise: self.resolve(poise, context) };
                self.launch_for_augment(base, self.resolve(speed, context), self.resolve(range, context), context);
                base.damage
            }
            ActionDef::ChangeAttribute { on, attribute, amount } => {
                let amount = self.resolve(amount, context);
                self.change_attribute(on, attribute, amount, context);
                amount
            }
            ActionDef::ApplyEffect { on, effect, magnitude, seconds } => {
                let duration = Time::from_seconds(self.resolve(seconds, context));
                let magnitude = self.resolve(magnitude, context);
                self.apply_augment_effect(on, effect, duration, magnitude, context);
                magnitude
            }
            ActionDef::Write { key, value, times } => {
                let value = self.resolve(value, context) * self.resolve(times, context);
                context.write(key, value);
                finite(value)
            }
            ActionDef::Broadcast { event, magnitude } => {
                let magnitude = self.resolve(magnitude, context);
                self.broadcast(context.ability, event, magnitude, context.targets.first().copied());
                magnitude
            }
            ActionDef::Custom { name, magnitude } => {
                let magnitude = self.resolve(magnitude, context);
                self.emit_custom_action(name, magnitude, context);
                magnitude
            }
        }
    }

    fn find_targets(&mut self, max_targets: f64, radius: f64, context: &mut ActionContext) {
        let mut found = Vec::new();
        let (host, asking) = self.ask_host();
        host.near(asking, radius, &mut found);
        found.truncate(max_targets.round() as usize);
        context.write(tag::TARGET_COUNT, found.len() as f64);
        context.targets = found.into();
    }

    /// Damages each target, and returns the sum.
    fn deal_damage(&mut self, base: BaseDamage, context: &mut ActionContext) -> f64 {
        let ActionContext { ability, augment, .. } = *context;
        // The sum of no numbers, as `Iterator::sum` has it. A trace shows the sign.
        let mut total = -0.0;
        for &target in &context.targets {
            total += self.strike_for_augment(ability, augment, base, target);
        }
        context.write(tag::DAMAGE_DEALT, total);
        finite(total)
    }

    /// Deals an augment's blow, and returns the damage that it did.
    pub fn strike_for_augment(
        &mut self,
        ability: AbilityId,
        augment: AugmentId,
        base: BaseDamage,
        target: TargetId,
    ) -> f64 {
        let crit_roll = self.next_roll();
        let strike = Strike { augment: Some(augment), ..self.new_strike(ability, target, base, || crit_roll) };
        let poise = self.defence_of(target).map_or(base.poise, |defence| finite(base.poise * defence.poise));
        let result = self.deal_blow(&strike);
        let damage = result.damage;
        self.emit(EventKind::AugmentDamage { ability, augment, damage, poise, critical: strike.critical, target });
        self.observe_effect(ability, target, damage);
        self.broadcast_kill(ability, target, result);
        damage
    }

    fn change_attribute(&mut self, on: Recipient, attribute: AttributeId, amount: f64, context: &ActionContext) {
        match on {
            Recipient::Character => self.add_to_attribute(attribute, amount),
            Recipient::Target => {
                for &target in &context.targets {
                    self.change_target_attribute(target, attribute, amount, context.as_source());
                }
            }
        }
    }

    /// Adds to a target's attribute. Taking its Health is damage.
    fn change_target_attribute(&mut self, target: TargetId, attribute: AttributeId, amount: f64, source: EffectSource) {
        let is_damage = attribute == attribute::HEALTH && amount < 0.0;
        let could_die = is_damage && self.could_die(target);
        let (host, context) = self.ask_host();
        host.affect(context, target, TargetChange::Attribute { attribute, amount });
        if is_damage {
            let killed = could_die && self.host.is_dead(self.context(), target);
            self.report_effect_damage(target, None, source, BlowResult { damage: -amount, killed });
        }
    }

    /// Applies an effect. With no positive duration, it lasts as long as it says itself.
    fn apply_augment_effect(
        &mut self,
        on: Recipient,
        effect: EffectId,
        duration: Time,
        magnitude: f64,
        context: &ActionContext,
    ) {
        let duration = (duration > Time::ZERO).then_some(duration);
        match on {
            Recipient::Character => self.apply_effect(effect, duration, magnitude, Some(context.ability)),
            Recipient::Target => {
                for &target in &context.targets {
                    self.apply_effect_to_target(target, effect, duration, magnitude, context.as_source());
                    self.observe_effect(context.ability, target, 0.0);
                }
            }
        }
    }

    /// Tells the game of its own action: once for each target, or once if there is none.
    fn emit_custom_action(&mut self, name: LabelId, magnitude: f64, context: &ActionContext) {
        let ActionContext { ability, augment, .. } = *context;
        if context.targets.is_empty() {
            self.emit(EventKind::AugmentAction { ability, augment, name, magnitude, target: None });
        }
        for &target in &context.targets {
            self.emit(EventKind::AugmentAction { ability, augment, name, magnitude, target: Some(target) });
        }
    }
}
