//! Augments reacting to events: groups, gates, listeners and actions.

use smallvec::{SmallVec, smallvec};

use super::hits::BaseDamage;
use super::random::roll;
use super::simulation::Simulation;
use crate::assets::{ListenerKind, Pool, Recipient};
use crate::augments::AugmentInstance;
use crate::builtin::tag;
use crate::library::augment::{ActionDef, BindableDef, GateDef, ListenerDef};
use crate::number::finite;
use crate::{
    AbilityId, AttributeId, AugmentId, EffectId, EventKind, LabelId, Strike, TagId, TargetChange, TargetId, Time,
};

/// Broadcasts that are nested deeper than this are a loop.
const MAX_DEPTH: u32 = 16;
/// More broadcasts than this from one event are a loop.
const MAX_BROADCASTS: u32 = 256;
/// Keeps augments' rolls apart from those of hits.
const AUGMENT_ROLL_KEY: u64 = u64::MAX;

#[derive(Clone, Copy)]
struct AugmentEvent {
    tag: TagId,
    magnitude: f64,
    target: Option<TargetId>,
}

/// What the gates and actions of one group or listener share as it runs.
#[derive(Clone)]
struct ActionContext {
    ability: AbilityId,
    augment: AugmentId,
    level: u32,
    targets: SmallVec<[TargetId; 4]>,
    /// A listener has no blackboard.
    blackboard: Option<SmallVec<[(TagId, f64); 4]>>,
}

impl ActionContext {
    fn read(&self, key: TagId) -> Option<f64> {
        self.blackboard.as_ref()?.iter().find(|&&(other, _)| other == key).map(|&(_, value)| value)
    }

    fn write(&mut self, key: TagId, value: f64) {
        if let Some(blackboard) = &mut self.blackboard {
            blackboard.retain(|(other, _)| *other != key);
            blackboard.push((key, value));
        }
    }
}

impl Simulation<'_> {
    /// Tells all of an ability's augments of an event, highest priority first.
    pub fn broadcast(&mut self, ability: AbilityId, tag: TagId, magnitude: f64, target: Option<TargetId>) {
        if !self.count_broadcast(ability, tag) {
            return;
        }
        self.observe_event(ability, tag, magnitude);
        let Some(instance) = self.state.instance(ability).filter(|instance| !instance.augments.is_empty()) else {
            return;
        };
        for index in instance.priority_order(self.library) {
            self.react(ability, index, AugmentEvent { tag, magnitude, target });
        }
    }

    /// Counts a broadcast, and says whether it may go ahead. A loop is stopped, and is reported once.
    fn count_broadcast(&mut self, ability: AbilityId, tag: TagId) -> bool {
        if self.broadcast_depth == 0 {
            self.broadcast_count = 0;
        } else if self.broadcast_count > MAX_BROADCASTS {
            return false;
        } else if self.broadcast_depth >= MAX_DEPTH || self.broadcast_count == MAX_BROADCASTS {
            self.broadcast_count = MAX_BROADCASTS + 1;
            self.emit(EventKind::BroadcastLoop { ability, tag });
            return false;
        }
        self.broadcast_count += 1;
        true
    }

    /// Tells one augment of an event that concerns it alone.
    pub fn notify_augment(&mut self, ability: AbilityId, augment: AugmentId, pool: Pool, tag: TagId) {
        if let Some(index) = self.state.instance(ability).and_then(|instance| instance.find(augment, pool)) {
            self.broadcast_count = 0;
            self.react(ability, index, AugmentEvent { tag, magnitude: 1.0, target: None });
        }
    }

    fn augment_mut(&mut self, ability: AbilityId, index: usize) -> &mut AugmentInstance {
        &mut self.state.instance_mut(self.library, ability).augments[index]
    }

    /// Runs the groups and then the listeners of one augment on an ability.
    fn react(&mut self, ability: AbilityId, index: usize, event: AugmentEvent) {
        let library = self.library;
        let equipped = self.augment_mut(ability, index);
        let augment = equipped.augment;
        let level = equipped.level(library);
        let targets = event.target.or_else(|| self.host.opponent()).into_iter().collect();
        let context = ActionContext { ability, augment, level, targets, blackboard: None };

        self.broadcast_depth += 1;
        self.run_groups(&context, index, event);
        self.run_listeners(&context, index, event);
        self.broadcast_depth -= 1;
    }

    fn run_groups(&mut self, context: &ActionContext, index: usize, event: AugmentEvent) {
        let now = self.state.now;
        for (group_index, group) in self.library.augments[context.augment].groups.iter().enumerate() {
            if !self.library.tag_is(event.tag, group.on) {
                continue;
            }
            let blackboard = Some(smallvec![(tag::MAGNITUDE, event.magnitude)]);
            let context = ActionContext { blackboard, ..context.clone() };
            let last_triggered = self.augment_mut(context.ability, index).last_triggered[group_index];
            if group.gates.iter().all(|gate| self.gate_passes(gate, &context, event, last_triggered)) {
                self.augment_mut(context.ability, index).last_triggered[group_index] = Some(now);
                self.run_actions(context, event, &group.actions);
            }
        }
    }

    fn run_listeners(&mut self, context: &ActionContext, index: usize, event: AugmentEvent) {
        for (listener_index, listener) in self.library.augments[context.augment].listeners.iter().enumerate() {
            if !self.library.tag_is(event.tag, listener.on) {
                continue;
            }
            let threshold = self.listener_threshold(listener, context);
            let amount = if listener.kind == ListenerKind::EveryNth { 1.0 } else { event.magnitude };
            let total = &mut self.augment_mut(context.ability, index).listener_totals[listener_index];
            *total = finite(*total + amount);
            if *total >= threshold {
                *total -= threshold;
                self.run_actions(context.clone(), event, &listener.actions);
            }
        }
    }

    fn listener_threshold(&self, listener: &ListenerDef, context: &ActionContext) -> f64 {
        let threshold = self.resolve(listener.threshold, context);
        match listener.kind {
            ListenerKind::EveryNth => threshold.round().max(1.0),
            ListenerKind::Accumulate => threshold.max(0.0),
        }
    }

    /// Reads a bindable number: from the blackboard, or else the properties, or else its literal.
    fn resolve(&self, number: BindableDef, context: &ActionContext) -> f64 {
        let read = |key| context.read(key).or_else(|| self.state.properties(self.library, context.ability).get(key));
        finite(number.resolve(context.level, read))
    }

    fn next_roll(&mut self) -> f64 {
        self.state.roll_count = self.state.roll_count.wrapping_add(1);
        roll([self.state.seed, self.state.activation_count, AUGMENT_ROLL_KEY, self.state.roll_count])
    }

    fn gate_passes(
        &mut self,
        gate: &GateDef,
        context: &ActionContext,
        event: AugmentEvent,
        last_triggered: Option<Time>,
    ) -> bool {
        match *gate {
            GateDef::Chance(chance) => self.next_roll() < self.resolve(chance, context),
            GateDef::Tags(of, ref query) => self.check_tag_query(query, of, context.targets.first().copied()).is_ok(),
            GateDef::Threshold { attribute, below, threshold } => {
                let value =
                    attribute.map_or(event.magnitude, |attribute| self.state.attributes.get(attribute).unwrap_or(0.0));
                (value < self.resolve(threshold, context)) == below
            }
            GateDef::Cooldown(seconds) => {
                let cooldown = Time::from_seconds(self.resolve(seconds, context));
                last_triggered.is_none_or(|last| self.state.now - last >= cooldown)
            }
        }
    }

    fn run_actions(&mut self, mut context: ActionContext, event: AugmentEvent, actions: &[ActionDef]) {
        self.emit(EventKind::AugmentTriggered { ability: context.ability, augment: context.augment, tag: event.tag });
        for action in actions {
            self.run_action(action, &mut context);
        }
    }

    /// Does what one action says. Each kind in `assets/reaction.rs` has an arm here.
    fn run_action(&mut self, action: &ActionDef, context: &mut ActionContext) {
        match *action {
            ActionDef::FindTargets { max_targets, radius } => {
                self.find_targets(self.resolve(max_targets, context), self.resolve(radius, context), context);
            }
            ActionDef::DealDamage { damage, poise } => {
                let base = BaseDamage { damage: self.resolve(damage, context), poise: self.resolve(poise, context) };
                self.deal_damage(base, context);
            }
            ActionDef::ChangeAttribute { on, attribute, amount } => {
                self.change_attribute(on, attribute, self.resolve(amount, context), context);
            }
            ActionDef::ApplyEffect { on, effect, magnitude, seconds } => {
                let duration = Time::from_seconds(self.resolve(seconds, context));
                self.apply_augment_effect(on, effect, duration, self.resolve(magnitude, context), context);
            }
            ActionDef::Write { key, value, times } => {
                context.write(key, self.resolve(value, context) * self.resolve(times, context));
            }
            ActionDef::Broadcast { event, magnitude } => {
                let target = context.targets.first().copied();
                self.broadcast(context.ability, event, self.resolve(magnitude, context), target);
            }
            ActionDef::Custom { name, magnitude } => {
                self.emit_custom_action(name, self.resolve(magnitude, context), context);
            }
        }
    }

    fn find_targets(&mut self, max_targets: f64, radius: f64, context: &mut ActionContext) {
        let mut found = Vec::new();
        self.host.near(self.context(), radius, &mut found);
        found.truncate(max_targets.round() as usize);
        context.write(tag::TARGET_COUNT, found.len() as f64);
        context.targets = found.into();
    }

    fn deal_damage(&mut self, base: BaseDamage, context: &mut ActionContext) {
        let ActionContext { ability, augment, .. } = *context;
        // The sum of no numbers, as `Iterator::sum` has it. A trace shows the sign.
        let mut total = -0.0;
        for &target in &context.targets {
            let crit_roll = self.next_roll();
            let strike = Strike { augment: Some(augment), ..self.new_strike(ability, target, base, crit_roll) };
            let damage = self.host.strike(self.context(), &strike);
            let critical = strike.critical;
            self.emit(EventKind::AugmentDamage { ability, augment, damage, poise: base.poise, critical, target });
            self.observe_effect(ability, target, damage);
            total += damage;
        }
        context.write(tag::DAMAGE_DEALT, total);
    }

    fn change_attribute(&mut self, on: Recipient, attribute: AttributeId, amount: f64, context: &ActionContext) {
        match on {
            Recipient::Character => self.add_to_attribute(attribute, amount),
            Recipient::Target => {
                for &target in &context.targets {
                    self.host.affect(self.context(), target, TargetChange::Attribute { attribute, amount });
                }
            }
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
                    self.apply_effect_to_target(target, effect, duration, magnitude);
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
