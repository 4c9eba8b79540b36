//! Timed effects, and how abilities and hits apply them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use super::{Custom, Operation, Unknown};
use crate::{AbilityName, AttributeName, EffectName, TagName, Time};

/// Tags, attribute changes and modifiers that stay on a character or a target for a while.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Effect {
    /// How long it lasts, unless its caller says otherwise. Applying it again restarts it. At 0 it changes its
    /// attributes once and is gone.
    #[schemars(extend("x-absent" = "Until removed"))]
    pub duration: Option<Time>,
    /// The time between ticks. The first comes one period after it is applied.
    #[default(Time::from_millis(1000))]
    pub period: Time,
    /// On its bearer while it lasts.
    pub tags: Vec<TagName>,
    /// What each tick adds to attributes.
    pub ticks: Vec<Tick>,
    /// How attributes read for one ability's hits while it lasts.
    pub modifiers: Vec<Modifier>,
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

/// What one tick of an effect adds to an attribute.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Tick {
    /// The attribute.
    pub attribute: AttributeName,
    /// How much. A loss is negative.
    pub amount: f64,
    /// Multiplies the amount by the caller's magnitude.
    #[schemars(title = "Times magnitude")]
    pub from_caller: bool,
    #[serde(flatten)]
    #[schemars(skip)]
    unknown: Unknown,
}

/// An ability-scoped change to how an attribute reads.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Modifier {
    /// The ability whose hits it changes.
    #[schemars(extend("x-absent" = "The one that applied it"))]
    pub ability: Option<AbilityName>,
    /// The attribute.
    pub attribute: AttributeName,
    /// How it changes. It cannot be overridden.
    #[schemars(title = "Operation")]
    pub op: Operation,
    /// By how much. A multiplicative 0.15 is +15%.
    pub amount: f64,
    /// Multiplies the amount by the caller's magnitude.
    #[schemars(title = "Times magnitude")]
    pub from_caller: bool,
    #[serde(flatten)]
    #[schemars(skip)]
    unknown: Unknown,
}

/// Puts timed tags, an effect, or both on someone.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Application {
    /// On whom.
    pub on: Recipient,
    /// Tags to put on them.
    pub tags: Vec<TagName>,
    /// An effect to put on them.
    #[schemars(extend("x-absent" = "None"))]
    pub effect: Option<EffectName>,
    /// How long. Tags need this; an effect otherwise lasts as long as it says.
    #[schemars(title = "For", extend("x-absent" = "The effect's duration"))]
    pub seconds: Option<Time>,
    /// The magnitude that the effect takes from its caller.
    #[default(1.0)]
    pub magnitude: f64,
    #[serde(flatten)]
    #[schemars(skip)]
    unknown: Unknown,
}

/// One of the two sides of a blow.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Recipient {
    /// The character whose ability it is.
    #[default]
    Character,
    /// Whoever it is fighting.
    Target,
}
