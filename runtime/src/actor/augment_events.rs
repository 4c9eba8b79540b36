//! Augments reacting to events: groups, gates and listeners. `augment_actions.rs` has what they then do.

use smallvec::{SmallVec, smallvec};

use super::random::roll;
use super::simulation::Simulation;
use crate::assets::{ListenerKind, Pool};
use crate::augments::AugmentInstance;
use crate::builtin::tag;
use crate::library::augment::{ActionDef, BindableDef, GateDef, ListenerDef};
use crate::number::finite;
use crate::{AbilityId, AugmentId, AugmentVerdict, EventKind, Reason, TagId, TargetId, Time};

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

/// One of an augment's event groups or listeners, by its place in their list.
#[derive(Clone, Copy)]
enum Reaction {
    Group(usize),
    Listener(usize),
}

/// What the gates and actions of one group or listener share as it runs.
#[derive(Clone)]
pub(super) struct ActionContext {
    pub ability: AbilityId,
    pub augment: AugmentId,
    level: u32,
    pub targets: SmallVec<[TargetId; 4]>,
    /// A listener has no blackboard.
    blackboard: Option<SmallVec<[(TagId, f64); 4]>>,
}

impl ActionContext {
    fn read(&self, key: TagId) -> Option<f64> {
        self.blackboard.as_ref()?.iter().find(|&&(other, _)| other == key).map(|&(_, value)| value)
    }

    pub fn write(&mut self, key: TagId, value: f64) {
        if let Some(blackboard) = &mut self.blackboard {
            blackboard.retain(|(other, _)| *other != key);
            blackboard.push((key, value));
        }
    }
}

impl Simulation<'_> {
    /// Tells all of an ability's augments of an event, highest priority first.
    #[inline(always)]
    pub fn broadcast(&mut self, ability: AbilityId, tag: TagId, magnitude: f64, target: Option<TargetId>) {
        if self.broadcast_depth == 0 {
            self.broadcast_count = 1;
        } else if !self.count_nested_broadcast(ability, tag) {
            return;
        }
        self.observe_event(ability, tag, magnitude);
        if !self.state.instances.is_empty() {
            self.tell_augments(ability, AugmentEvent { tag, magnitude, target });
        }
    }

    #[inline(never)]
    fn tell_augments(&mut self, ability: AbilityId, event: AugmentEvent) {
        let Some(instance) = self.state.instance(ability).filter(|instance| !instance.augments.is_empty()) else {
            return;
        };
        for index in instance.priority_order(self.library) {
            self.react(ability, index, event);
        }
    }

    /// Counts a broadcast that another has caused, and says whether it may go ahead. A loop is stopped, and is reported once.
    #[inline(never)]
    fn count_nested_broadcast(&mut self, ability: AbilityId, tag: TagId) -> bool {
        if self.broadcast_count > MAX_BROADCASTS {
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
    #[inline(never)]
    fn react(&mut self, ability: AbilityId, index: usize, event: AugmentEvent) {
        let library = self.library;
        let equipped = self.augment_mut(ability, index);
        let augment = equipped.augment;
        let level = equipped.level(library);
        let targets = event.target.or_else(|| self.opponent()).into_iter().collect();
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
            let stop = group.gates.iter().enumerate().find_map(|(index, gate)| {
                self.check_gate(gate, &context, event, last_triggered).err().map(|reason| (index, reason))
            });
            if let Some((gate, reason)) = stop {
                self.explain(
                    &context,
                    AugmentVerdict::GroupStopped { group: group_index, on: event.tag, gate, reason },
                );
                continue;
            }
            self.augment_mut(context.ability, index).last_triggered[group_index] = Some(now);
            self.explain(&context, AugmentVerdict::GroupRan { group: group_index, on: event.tag });
            self.run_actions(context, event, Reaction::Group(group_index), &group.actions);
        }
    }

    fn run_listeners(&mut self, context: &ActionContext, index: usize, event: AugmentEvent) {
        for (listener_index, listener) in self.library.augments[context.augment].listeners.iter().enumerate() {
            if !self.library.tag_is(event.tag, listener.on) {
                continue;
            }
            let threshold = self.listener_threshold(listener, context);
            let amount = if listener.kind == ListenerKind::EveryNth { 1.0 } else { event.magnitude };
            let stored = &mut self.augment_mut(context.ability, index).listener_totals[listener_index];
            let total = finite(*stored + amount);
            let acts = total >= threshold;
            *stored = if acts { total - threshold } else { total };
            let verdict = AugmentVerdict::ListenerCounted { listener: listener_index, on: event.tag, total, threshold };
            self.explain(context, verdict);
            if acts {
                self.run_actions(context.clone(), event, Reaction::Listener(listener_index), &listener.actions);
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
    pub fn resolve(&self, number: BindableDef, context: &ActionContext) -> f64 {
        let read = |key| context.read(key).or_else(|| self.state.properties(self.library, context.ability).get(key));
        finite(number.resolve(context.level, read))
    }

    pub fn next_roll(&mut self) -> f64 {
        self.state.roll_count = self.state.roll_count.wrapping_add(1);
        roll([self.state.seed, self.state.activation_count, AUGMENT_ROLL_KEY, self.state.roll_count])
    }

    fn check_gate(
        &mut self,
        gate: &GateDef,
        context: &ActionContext,
        event: AugmentEvent,
        last_triggered: Option<Time>,
    ) -> Result<(), Reason> {
        match *gate {
            GateDef::Chance(chance) => {
                let rolled = self.next_roll();
                let chance = self.resolve(chance, context);
                if rolled < chance { Ok(()) } else { Err(Reason::Chance { chance, rolled }) }
            }
            GateDef::Tags(of, ref query) => self.check_tag_query(query, of, context.targets.first().copied()),
            GateDef::Threshold { attribute, below, threshold } => {
                let value =
                    attribute.map_or(event.magnitude, |attribute| self.state.attributes.get(attribute).unwrap_or(0.0));
                let threshold = self.resolve(threshold, context);
                if (value < threshold) == below {
                    Ok(())
                } else {
                    Err(Reason::Threshold { attribute, value, threshold })
                }
            }
            GateDef::Cooldown(seconds) => {
                let cooldown = Time::from_seconds(self.resolve(seconds, context));
                match last_triggered.map(|last| self.state.now - last) {
                    Some(passed) if passed < cooldown => Err(Reason::Cooldown { left: cooldown - passed }),
                    _ => Ok(()),
                }
            }
        }
    }

    fn run_actions(&mut self, mut context: ActionContext, event: AugmentEvent, of: Reaction, actions: &[ActionDef]) {
        self.emit(EventKind::AugmentTriggered { ability: context.ability, augment: context.augment, tag: event.tag });
        for (action, def) in actions.iter().enumerate() {
            let amount = self.run_action(def, &mut context);
            let targets = context.targets.len();
            let verdict = match of {
                Reaction::Group(group) => AugmentVerdict::GroupActed { group, action, targets, amount },
                Reaction::Listener(listener) => AugmentVerdict::ListenerActed { listener, action, targets, amount },
            };
            self.explain(&context, verdict);
        }
    }

    fn explain(&mut self, context: &ActionContext, verdict: AugmentVerdict) {
        if self.state.explains {
            self.emit(EventKind::AugmentVerdict { ability: context.ability, augment: context.augment, verdict });
        }
    }
}
