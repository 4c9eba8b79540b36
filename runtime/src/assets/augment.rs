//! An augment: a change to one character's instance of one ability.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use super::{Bindable, Custom, EventGroup, Listener, TagQuery, Unknown};
use crate::{AttributeName, AugmentName, TagName, builtin};

/// A change to one character's instance of one ability.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Augment {
    /// What the player sees it called.
    #[schemars(title = "Display name", extend("x-format" = 2))]
    pub name: String,
    /// It fits a slot of this category, or of a parent of it.
    #[schemars(extend("x-under" = "Augment.Category"))]
    pub category: TagName,
    /// Its level. Each stack beyond the first adds one.
    #[default(1)]
    pub level: u32,
    /// Among overrides and declarations the highest wins, and it hears events first.
    pub priority: i32,
    /// What granting it again does.
    pub stacking: Stacking,
    /// The most stacks that it can have.
    #[schemars(extend("x-when" = {"stacking": ["potency"]}, "x-absent" = "No limit"))]
    pub max_stacks: Option<u32>,
    /// Augments that the same ability must have too, for it to be offered.
    #[schemars(extend("x-format" = 2))]
    pub requires: Vec<AugmentName>,
    /// Augments that cannot be on the same ability. Whichever comes second is refused.
    #[schemars(extend("x-format" = 2))]
    pub excludes: Vec<AugmentName>,
    /// The player's tooltip, in place of the generated one. `{Token}` stands for a live value.
    #[schemars(title = "Tooltip", extend("x-type" = "template"))]
    pub description: String,
    /// Changes to the ability's numbers.
    #[schemars(extend("x-graph" = true))]
    pub mutations: Vec<Mutation>,
    /// What it does when an event is broadcast.
    #[schemars(title = "Event groups", extend("x-graph" = true))]
    pub events: Vec<EventGroup>,
    /// What it does once events have added up.
    #[schemars(extend("x-graph" = true))]
    pub listeners: Vec<Listener>,
    /// Properties that the ability has while this is equipped.
    #[schemars(extend("x-keys" = "tag", "x-under" = "Ability.Property"))]
    pub properties: BTreeMap<TagName, Property>,
    /// Notes for the team. They are not exported.
    #[schemars(extend("x-editor" = true, "x-type" = "paragraph", "x-section" = "Notes and game data"))]
    pub notes: String,
    /// Free data for the game, exported as it is.
    #[schemars(title = "Custom data", extend("x-type" = "json"))]
    pub custom: Custom,
    #[serde(flatten)]
    #[schemars(skip)]
    unknown: Unknown,
}

/// An augment for every ability whose owned tags pass a query. Each gets its own instance, and needs no slot.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct SharedAugment {
    /// The augment.
    pub augment: AugmentName,
    /// A test of each ability's owned tags. An empty one passes every ability.
    #[schemars(title = "On abilities with")]
    pub on: TagQuery,
    #[serde(flatten)]
    #[schemars(skip)]
    unknown: Unknown,
}

/// What granting an augment does when it is already there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Stacking {
    /// Restarts its lifetime.
    #[default]
    Refresh,
    /// Restarts its lifetime and adds a stack.
    Potency,
    /// Nothing.
    Ignore,
}

/// A number that an ability publishes for augments to change and to bind to.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
#[schemars(extend("examples" = [{"base": 1}]))]
pub struct Property {
    /// Whether it is rounded to a whole number.
    #[serde(default, rename = "type")]
    pub number_type: NumberType,
    /// Its value at the ability's level 1, before mutations.
    pub base: f64,
    /// What each further level of the ability adds.
    #[serde(default)]
    pub per_level: f64,
    #[serde(flatten)]
    #[schemars(skip)]
    unknown: Unknown,
}

/// The type of a property.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum NumberType {
    /// Any number.
    #[default]
    #[schemars(title = "Any number")]
    Float,
    /// Rounded last, halves away from zero.
    #[schemars(title = "Whole number")]
    Integer,
}

/// Room for one augment.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Slot {
    /// It takes augments of this category, or of a child of it.
    #[schemars(extend("x-under" = "Augment.Category"))]
    pub category: TagName,
    /// What fills it.
    pub pool: Pool,
    #[serde(flatten)]
    #[schemars(skip)]
    unknown: Unknown,
}

/// The two pools of slots.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Pool {
    /// A loadout.
    #[default]
    Fixed,
    /// A transition's grant.
    Temp,
    /// No slot at all: a [`SharedAugment`] is in this pool. Events have it, and files do not.
    #[schemars(skip)]
    Shared,
}

/// A change to a number: `(base + additive) * (1 + multiplicative)`, unless overridden.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Mutation {
    /// Changes one of the ability's properties.
    #[non_exhaustive]
    #[schemars(extend("examples" = [{"kind": "property", "target": "Ability.Property.DamageScale", "op": "multiplicative", "magnitude": 0.1}]))]
    Property {
        /// The property.
        #[serde(default)]
        #[schemars(extend("x-under" = "Ability.Property"))]
        target: TagName,
        /// How it changes.
        #[schemars(title = "Operation")]
        op: Operation,
        /// By how much. A multiplicative 0.15 is +15%.
        magnitude: Bindable,
        /// It counts for a blow only if the character's tags pass this test then.
        #[serde(default)]
        #[schemars(title = "While the character has", extend("x-format" = 2))]
        tags: TagQuery,
        /// It counts for a blow only if the target's tags pass this test then.
        #[serde(default)]
        #[schemars(title = "Against a target with", extend("x-format" = 2))]
        target_tags: TagQuery,
        /// Its line of the tooltip, in place of the generated one.
        #[serde(default)]
        #[schemars(title = "Tooltip line", extend("x-type" = "template"))]
        description: String,
        #[doc(hidden)]
        #[serde(flatten)]
        #[schemars(skip)]
        unknown: Unknown,
    },
    /// Changes how an attribute reads for this ability's hits. The character's own value stays.
    #[non_exhaustive]
    Attribute {
        /// The attribute. The preview's damage reads AttackPower, CritChance, CritMultiplier and ArmorPenetration.
        #[serde(default)]
        target: AttributeName,
        /// How it changes. It cannot be overridden.
        #[schemars(title = "Operation")]
        op: Operation,
        /// By how much. It cannot be bound.
        magnitude: Bindable,
        /// It counts for a blow only if the character's tags pass this test then.
        #[serde(default)]
        #[schemars(title = "While the character has", extend("x-format" = 2))]
        tags: TagQuery,
        /// It counts for a blow only if the target's tags pass this test then.
        #[serde(default)]
        #[schemars(title = "Against a target with", extend("x-format" = 2))]
        target_tags: TagQuery,
        /// Its line of the tooltip, in place of the generated one.
        #[serde(default)]
        #[schemars(title = "Tooltip line", extend("x-type" = "template"))]
        description: String,
        #[doc(hidden)]
        #[serde(flatten)]
        #[schemars(skip)]
        unknown: Unknown,
    },
}

impl Mutation {
    /// Whether it counts only for the blows at which its tag queries pass.
    pub fn is_conditional(&self) -> bool {
        let (Self::Property { tags, target_tags, .. } | Self::Attribute { tags, target_tags, .. }) = self;
        !tags.is_empty() || !target_tags.is_empty()
    }

    /// Whether it may have tag queries: whether it changes a number that is read at each blow.
    pub fn can_be_conditional(&self) -> bool {
        match self {
            Self::Property { target, .. } => {
                [builtin::DAMAGE_SCALE, builtin::POISE_SCALE].iter().any(|scale| scale.eq_ignore_ascii_case(target))
            }
            Self::Attribute { .. } => true,
        }
    }
}

/// How a mutation changes a number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Operation {
    /// Adds to the base.
    #[default]
    Additive,
    /// Adds a share: 0.15 is +15%.
    Multiplicative,
    /// Replaces the result.
    Override,
}
