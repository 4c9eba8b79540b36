//! An augment, compiled.

use std::collections::BTreeMap;

use super::names::Names;
use super::query::Query;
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
    pub property_mutations: Vec<(TagId, Operation, Number)>,
    pub attribute_mutations: Vec<(AttributeId, Operation, Number)>,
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

/// A bindable number.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Number {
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
    pub threshold: Number,
    pub actions: Vec<ActionDef>,
}

#[derive(Debug)]
pub(crate) enum GateDef {
    Chance(Number),
    Tags(Recipient, Query),
    Threshold { attribute: Option<AttributeId>, below: bool, threshold: Number },
    Cooldown(Number),
}

#[derive(Debug)]
pub(crate) enum ActionDef {
    FindTargets { max_targets: Number, radius: Number },
    DealDamage { damage: Number, poise: Number },
    ChangeAttribute { on: Recipient, attribute: AttributeId, amount: Number },
    ApplyEffect { on: Recipient, effect: EffectId, magnitude: Number, seconds: Number },
    Write { key: TagId, value: Number, times: Number },
    Broadcast { event: TagId, magnitude: Number },
    Custom { name: LabelId, magnitude: Number },
}

impl Number {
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
        let (mut property_mutations, mut attribute_mutations) = (Vec::new(), Vec::new());
        for mutation in &augment.mutations {
            match mutation {
                Mutation::Property { target, op, magnitude, .. } => {
                    property_mutations.push((names.intern(target), *op, Number::compile(magnitude, names)));
                }
                Mutation::Attribute { target, op, magnitude, .. } => {
                    attribute_mutations.push((names.intern(target), *op, Number::compile(magnitude, names)));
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
                    gates: group.gates.iter().map(|part| gate(part, names)).collect(),
                    actions: group.actions.iter().map(|part| action(part, names)).collect(),
                })
                .collect(),
            listeners: (augment.listeners.iter())
                .map(|listener| ListenerDef {
                    on: names.intern(&listener.on),
                    kind: listener.kind,
                    threshold: Number::compile(&listener.threshold, names),
                    actions: listener.actions.iter().map(|part| action(part, names)).collect(),
                })
                .collect(),
        }
    }
}

fn gate(gate: &Gate, names: &mut Names) -> GateDef {
    let number = Number::compile;
    match gate {
        Gate::Chance { chance, .. } => GateDef::Chance(number(chance, names)),
        Gate::Tags { of, tags, .. } => GateDef::Tags(*of, Query::compile(tags, names)),
        Gate::Threshold { attribute, below, threshold, .. } => GateDef::Threshold {
            attribute: names.intern_some(attribute),
            below: *below,
            threshold: number(threshold, names),
        },
        Gate::Cooldown { seconds, .. } => GateDef::Cooldown(number(seconds, names)),
    }
}

fn action(action: &Action, names: &mut Names) -> ActionDef {
    let number = Number::compile;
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
