//! An augment, compiled.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::names::Names;
use super::query::TagQueryDef;
use crate::assets::{
    Action, Augment, Bindable, Gate, ListenerKind, Mutation, NumberType, Operation, Property, Recipient, SharedAugment,
    Stacking, TagQuery,
};
use crate::{AttributeId, AugmentId, EffectId, LabelId, TagId, TagName};

#[derive(Debug, Default)]
pub(crate) struct AugmentDef {
    pub category: Option<TagId>,
    pub level: u32,
    pub priority: i32,
    pub stacking: Stacking,
    pub max_stacks: u32,
    pub requires: Vec<AugmentId>,
    pub excludes: Vec<AugmentId>,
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
#[derive(Debug)]
pub(crate) struct MutationDef<Target> {
    /// Its place in the authored list.
    pub index: usize,
    pub target: Target,
    pub op: Operation,
    pub magnitude: BindableDef,
    pub condition: Option<BlowCondition>,
}

/// The tag queries that must pass at a blow for a mutation to count.
#[derive(Debug)]
pub(crate) struct BlowCondition {
    pub tags: TagQueryDef,
    pub target_tags: TagQueryDef,
}

/// Says which conditional mutations count.
pub(crate) type Holds<'a> = &'a dyn Fn(&BlowCondition) -> bool;

/// Outside a blow, none do.
pub(crate) const NO_BLOW: Holds<'static> = &|_| false;

#[derive(Debug)]
pub(crate) struct SharedAugmentDef {
    pub augment: AugmentId,
    pub on: Arc<TagQuery>,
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
    LaunchProjectile { damage: BindableDef, poise: BindableDef, speed: BindableDef, range: BindableDef },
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

impl<Target> MutationDef<Target> {
    fn compile(index: usize, target: Target, mutation: &Mutation, names: &mut Names) -> Self {
        let (Mutation::Property { op, magnitude, tags, target_tags, .. }
        | Mutation::Attribute { op, magnitude, tags, target_tags, .. }) = mutation;
        Self {
            index,
            target,
            op: *op,
            magnitude: BindableDef::compile(magnitude, names),
            condition: mutation.is_conditional().then(|| BlowCondition {
                tags: TagQueryDef::compile(tags, names),
                target_tags: TagQueryDef::compile(target_tags, names),
            }),
        }
    }

    pub fn counts(&self, holds: Holds<'_>) -> bool {
        self.condition.as_ref().is_none_or(holds)
    }
}

impl SharedAugmentDef {
    pub(super) fn compile_all(augments: &[SharedAugment], names: &mut Names) -> Vec<Self> {
        let compile = |shared: &SharedAugment| {
            // The query stays as it was authored, like the game's. This makes its tags known to the library.
            TagQueryDef::compile(&shared.on, names);
            Self { augment: names.intern(&shared.augment), on: Arc::new(shared.on.clone()) }
        };
        augments.iter().map(compile).collect()
    }
}

impl AugmentDef {
    /// Its conditional mutations: the place of each in the authored list, and its condition.
    pub fn conditions(&self) -> impl Iterator<Item = (usize, &BlowCondition)> {
        let of_properties = self.property_mutations.iter().map(|mutation| (mutation.index, &mutation.condition));
        let of_attributes = self.attribute_mutations.iter().map(|mutation| (mutation.index, &mutation.condition));
        of_properties.chain(of_attributes).filter_map(|(index, condition)| Some((index, condition.as_ref()?)))
    }

    pub(super) fn compile(augment: &Augment, names: &mut Names) -> Self {
        let mut property_mutations = Vec::new();
        let mut attribute_mutations = Vec::new();
        for (index, mutation) in augment.mutations.iter().enumerate() {
            match mutation {
                // No blow reads its property, so there is no moment at which it could count.
                _ if mutation.is_conditional() && !mutation.can_be_conditional() => {}
                Mutation::Property { target, .. } => {
                    property_mutations.push(MutationDef::compile(index, names.intern(target), mutation, names));
                }
                Mutation::Attribute { target, .. } => {
                    attribute_mutations.push(MutationDef::compile(index, names.intern(target), mutation, names));
                }
            }
        }
        Self {
            category: Some(names.intern(&augment.category)),
            level: augment.level,
            priority: augment.priority,
            stacking: augment.stacking,
            max_stacks: augment.max_stacks.unwrap_or(u32::MAX).max(1),
            requires: names.intern_all(&augment.requires),
            excludes: names.intern_all(&augment.excludes),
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
        Action::LaunchProjectile { damage, poise, speed, range, .. } => ActionDef::LaunchProjectile {
            damage: number(damage, names),
            poise: number(poise, names),
            speed: number(speed, names),
            range: number(range, names),
        },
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
