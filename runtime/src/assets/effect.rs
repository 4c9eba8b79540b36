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
    /// What the player sees it called.
    #[schemars(title = "Display name", extend("x-format" = 2))]
    pub name: String,
    /// How long it lasts, unless its caller says otherwise. At 0 it changes its attributes once and is gone.
    #[schemars(extend("x-absent" = "Until removed"))]
    pub duration: Option<Time>,
    /// The time between ticks. The first comes one period after it is applied.
    #[default(Time::from_millis(1000))]
    pub period: Time,
    /// What applying it again does.
    #[schemars(extend("x-format" = 2))]
    pub stacking: EffectStacking,
    /// The most stacks that one bearer can have, up to 100. One more takes the place of the oldest.
    #[schemars(extend("x-when" = {"stacking": ["stack", "side_by_side"]}, "x-absent" = "100", "x-format" = 2))]
    pub max_stacks: Option<u32>,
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

impl Effect {
    /// The most stacks that any effect can have on one bearer.
    pub const STACK_LIMIT: u32 = 100;
}

/// What applying an effect does when its bearer already has it. Every stack ticks, and every stack's modifiers count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum EffectStacking {
    /// Restarts it.
    #[default]
    Refresh,
    /// Adds a stack, and restarts all of them. They tick and end together.
    #[schemars(title = "Add a stack")]
    Stack,
    /// Adds a stack with its own time. The others run on as they were.
    SideBySide,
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
