//! An augment, compiled.

use std::collections::BTreeMap;

use super::names::Names;
use super::query::TagQueryDef;
use crate::assets::{
    Action, Augment, Bindable, Gate, ListenerKind, Mutation, NumberType, Operation, Property, Recipient, Stacking,
};
use crate::{AttributeId, EffectId, LabelId, TagId, TagName};

#[derive(Debug, Default)]
pub(crate) struct AugmentDef {
    pub category: Option<TagId>,
    pub level: u32,
    pub priority: i32,
    pub stacking: Stacking,
    pub max_stacks: u32,
    pub properties: Vec<PropertyDef>,
    pub property_mutations: Vec<MutationDef<TagId>>,
    pub attribute_mutations: Vec<MutationDef<AttributeId>>,
    pub groups: Vec<GroupDef>,
    pub listeners: Vec<ListenerDef>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct PropertyDef {
    pub tag: TagId,
    pub integer: bool,
    pub base: f64,
    pub per_level: f64,
}

/// A change to a property or to an attribute.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MutationDef<Target> {
    pub target: Target,
    pub op: Operation,
    pub magnitude: BindableDef,
}

/// A bindable number.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BindableDef {
    value: f64,
    per_level: f64,
    pub bind: Option<TagId>,
}

#[derive(Debug)]
pub(crate) struct GroupDef {
    pub on: TagId,
    pub gates: Vec<GateDef>,
    pub actions: Vec<ActionDef>,
}

#[derive(Debug)]
pub(crate) struct ListenerDef {
    pub on: TagId,
    pub kind: ListenerKind,
    pub threshold: BindableDef,
    pub actions: Vec<ActionDef>,
}

#[derive(Debug)]
pub(crate) enum GateDef {
    Chance(BindableDef),
    Tags(Recipient, TagQueryDef),
    Threshold { attribute: Option<AttributeId>, below: bool, threshold: BindableDef },
    Cooldown(BindableDef),
}

#[derive(Debug)]
pub(crate) enum ActionDef {
    FindTargets { max_targets: BindableDef, radius: BindableDef },
    DealDamage { damage: BindableDef, poise: BindableDef },
    ChangeAttribute { on: Recipient, attribute: AttributeId, amount: BindableDef },
    ApplyEffect { on: Recipient, effect: EffectId, magnitude: BindableDef, seconds: BindableDef },
    Write { key: TagId, value: BindableDef, times: BindableDef },
    Broadcast { event: TagId, magnitude: BindableDef },
    Custom { name: LabelId, magnitude: BindableDef },
}

impl BindableDef {
    fn compile(Bindable(binding): &Bindable, names: &mut Names) -> Self {
        Self { value: binding.value, per_level: binding.per_level, bind: names.intern_some(&binding.bind) }
    }

    pub fn literal(self, level: u32) -> f64 {
        at_level(self.value, self.per_level, level)
    }

    /// What `read` finds under the bound tag, or else the literal.
    pub fn resolve(self, level: u32, read: impl FnOnce(TagId) -> Option<f64>) -> f64 {
        self.bind.and_then(read).unwrap_or_else(|| self.literal(level))
    }
}

pub(crate) fn at_level(base: f64, per_level: f64, level: u32) -> f64 {
    base + per_level * (f64::from(level) - 1.0)
}

impl PropertyDef {
    pub(super) fn new(tag: TagId, property: &Property) -> Self {
        let integer = property.number_type == NumberType::Integer;
        Self { tag, integer, base: property.base, per_level: property.per_level }
    }

    pub(super) fn compile_all(properties: &BTreeMap<TagName, Property>, names: &mut Names) -> Vec<Self> {
        properties.iter().map(|(tag, property)| Self::new(names.intern(tag), property)).collect()
    }
}

impl AugmentDef {
    pub(super) fn compile(augment: &Augment, names: &mut Names) -> Self {
        let mut property_mutations = Vec::new();
        let mut attribute_mutations = Vec::new();
        for mutation in &augment.mutations {
            match mutation {
                Mutation::Property { target, op, magnitude, .. } => {
                    let target = names.intern(target);
                    property_mutations.push(MutationDef {
                        target,
                        op: *op,
                        magnitude: BindableDef::compile(magnitude, names),
                    });
                }
                Mutation::Attribute { target, op, magnitude, .. } => {
                    let target = names.intern(target);
                    attribute_mutations.push(MutationDef {
                        target,
                        op: *op,
                        magnitude: BindableDef::compile(magnitude, names),
                    });
                }
            }
        }
        Self {
            category: Some(names.intern(&augment.category)),
            level: augment.level,
            priority: augment.priority,
            stacking: augment.stacking,
            max_stacks: augment.max_stacks.unwrap_or(u32::MAX).max(1),
            properties: PropertyDef::compile_all(&augment.properties, names),
            property_mutations,
            attribute_mutations,
            groups: (augment.events.iter())
                .map(|group| GroupDef {
                    on: names.intern(&group.on),
                    gates: group.gates.iter().map(|gate| compile_gate(gate, names)).collect(),
                    actions: group.actions.iter().map(|action| compile_action(action, names)).collect(),
                })
                .collect(),
            listeners: (augment.listeners.iter())
                .map(|listener| ListenerDef {
                    on: names.intern(&listener.on),
                    kind: listener.kind,
                    threshold: BindableDef::compile(&listener.threshold, names),
                    actions: listener.actions.iter().map(|action| compile_action(action, names)).collect(),
                })
                .collect(),
        }
    }
}

fn compile_gate(gate: &Gate, names: &mut Names) -> GateDef {
    let number = BindableDef::compile;
    match gate {
        Gate::Chance { chance, .. } => GateDef::Chance(number(chance, names)),
        Gate::Tags { of, tags, .. } => GateDef::Tags(*of, TagQueryDef::compile(tags, names)),
        Gate::Threshold { attribute, below, threshold, .. } => GateDef::Threshold {
            attribute: names.intern_some(attribute),
            below: *below,
            threshold: number(threshold, names),
        },
        Gate::Cooldown { seconds, .. } => GateDef::Cooldown(number(seconds, names)),
    }
}

fn compile_action(action: &Action, names: &mut Names) -> ActionDef {
    let number = BindableDef::compile;
    match action {
        Action::FindTargets { max_targets, radius, .. } => {
            ActionDef::FindTargets { max_targets: number(max_targets, names), radius: number(radius, names) }
        }
        Action::DealDamage { damage, poise, .. } => {
            ActionDef::DealDamage { damage: number(damage, names), poise: number(poise, names) }
        }
        Action::ChangeAttribute { on, attribute, amount, .. } => {
            ActionDef::ChangeAttribute { on: *on, attribute: names.intern(attribute), amount: number(amount, names) }
        }
        Action::ApplyEffect { on, effect, magnitude, seconds, .. } => ActionDef::ApplyEffect {
            on: *on,
            effect: names.intern(effect),
            magnitude: number(magnitude, names),
            seconds: number(seconds, names),
        },
        Action::Write { key, value, times, .. } => {
            ActionDef::Write { key: names.intern(key), value: number(value, names), times: number(times, names) }
        }
        Action::Broadcast { event, magnitude, .. } => {
            ActionDef::Broadcast { event: names.intern(event), magnitude: number(magnitude, names) }
        }
        Action::Custom { name, magnitude, .. } => {
            ActionDef::Custom { name: names.intern(name), magnitude: number(magnitude, names) }
        }
    }
}
