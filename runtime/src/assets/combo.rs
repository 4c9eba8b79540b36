//! A combo: a graph of steps.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use super::{ChargeLevel, Custom, DEFER_BUFFER, Transition, Unknown};
use crate::{AbilityName, InputName, NodeName, TagName, Time};

/// A node's place on the editor's canvas: `[x, y]`.
pub type Position = [f64; 2];

/// A graph of steps, entered from any ability that it is granted to.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Combo {
    /// How long a press waits while this combo runs.
    #[schemars(title = "Input buffer", extend("x-inherits" = true))]
    pub buffer_ttl: Time,
    /// The starting handshake: the transitions from an opening ability into the combo.
    #[schemars(extend("x-graph" = true))]
    pub entry: Vec<Transition>,
    /// Where the handshake stands on the canvas.
    #[schemars(extend("x-graph" = true, "x-editor" = true))]
    pub entry_position: Option<Position>,
    /// Transitions that every step has, after its own.
    #[schemars(extend("x-graph" = true))]
    pub any_step: Vec<Transition>,
    /// Where the "any step" node stands on the canvas.
    #[schemars(extend("x-graph" = true, "x-editor" = true))]
    pub any_step_position: Option<Position>,
    /// The steps, by id. Steps and ends share one set of ids.
    #[schemars(extend("x-graph" = true, "x-keys" = "node", "x-declares" = true))]
    pub steps: BTreeMap<NodeName, Step>,
    /// The end nodes, by id. Reaching one completes the combo.
    #[schemars(extend("x-graph" = true, "x-keys" = "node", "x-declares" = true))]
    pub ends: BTreeMap<NodeName, End>,
    /// Titled frames on the editor's canvas. They are not exported.
    #[schemars(extend("x-graph" = true, "x-editor" = true))]
    pub comments: Vec<Comment>,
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

/// One step of a combo.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Step {
    /// The ability that it plays.
    pub ability: AbilityName,
    /// Its phases. With none of its own it has its ability's.
    pub phases: Phases,
    /// Whether it has its ability's phases when it has none of its own. Without them it has no phases at all.
    #[default(true)]
    #[schemars(title = "Ability's phases", extend("x-format" = 2))]
    pub inherit_phases: bool,
    /// When its transitions are live.
    #[schemars(title = "Transition window")]
    pub window: Window,
    /// How long a press waits during this step.
    #[default(DEFER_BUFFER)]
    #[schemars(title = "Input buffer", extend("x-inherits" = true))]
    pub buffer_ttl: Time,
    /// On the character while this is the current step.
    #[schemars(title = "While current", extend("x-section" = "Tags"))]
    pub tags: Vec<TagName>,
    /// Tags that it announces to the game. One under `Augment.Event` also reaches the ability's augments.
    pub events: Vec<StepEvent>,
    /// Makes it a wind-up: it lasts while an input is held, and its release transitions carry the level reached.
    #[schemars(title = "Wind-up")]
    pub charge: Option<StepCharge>,
    /// The ways on from it. On equal priority the earlier one wins.
    #[schemars(extend("x-graph" = true))]
    pub transitions: Vec<Transition>,
    /// Where it stands on the canvas.
    #[schemars(extend("x-graph" = true, "x-editor" = true))]
    pub position: Option<Position>,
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

/// A titled frame round some nodes.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Comment {
    /// Its title.
    pub text: String,
    /// Its top left corner on the canvas.
    #[schemars(extend("x-graph" = true))]
    pub position: Position,
    /// Its width and height.
    #[default([400.0, 240.0])]
    #[schemars(extend("x-graph" = true))]
    pub size: [f64; 2],
    #[serde(flatten)]
    #[schemars(skip)]
    unknown: Unknown,
}

/// A node that completes the combo.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct End {
    /// Where it stands on the canvas.
    #[schemars(extend("x-graph" = true, "x-editor" = true))]
    pub position: Option<Position>,
    #[serde(flatten)]
    #[schemars(skip)]
    unknown: Unknown,
}

/// The four boundaries of Startup, Active and Recovery.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Phases {
    /// Startup runs from 0 to here.
    pub startup_end: Time,
    /// Active starts here, usually where Startup ends.
    pub active_start: Time,
    /// Active ends and Recovery starts here.
    pub active_end: Time,
    /// Recovery ends here. At 0 there are no phases.
    pub recovery_end: Time,
    #[serde(flatten)]
    #[schemars(skip)]
    unknown: Unknown,
}

impl Phases {
    /// Whether any phases are authored.
    pub fn is_set(&self) -> bool {
        self.recovery_end != Time::ZERO
    }

    /// The four boundaries, in order.
    pub fn boundaries(&self) -> [Time; 4] {
        [self.startup_end, self.active_start, self.active_end, self.recovery_end]
    }
}

/// When transitions are live: from its opening up to, but not at, its closing.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Window {
    /// When it opens.
    #[schemars(title = "Opens")]
    pub open: Option<Time>,
    /// When it closes.
    #[schemars(title = "Closes")]
    pub close: Option<Time>,
    #[serde(flatten)]
    #[schemars(skip)]
    unknown: Unknown,
}

/// A tag that a step announces.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct StepEvent {
    /// The tag.
    pub tag: TagName,
    /// When it is announced.
    pub on: StepMoment,
    /// The time into the step.
    #[schemars(extend("x-when" = {"on": ["time"]}))]
    pub at: Time,
    #[serde(flatten)]
    #[schemars(skip)]
    unknown: Unknown,
}

/// A moment in a step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum StepMoment {
    /// When the step is entered.
    #[default]
    Entry,
    /// When it is left, for whatever reason.
    Exit,
    /// When Startup begins.
    Startup,
    /// When Active begins.
    Active,
    /// When Recovery begins.
    Recovery,
    /// At a time into the step.
    Time,
}

/// The charge of a step that is a wind-up.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
#[schemars(extend("examples" = [{"levels": [{"min": 0.4, "damage": 1.6, "poise": 1.6}]}]))]
pub struct StepCharge {
    /// The input that holds it.
    pub input: InputName,
    /// How fast the charge builds.
    #[default(1.0)]
    pub rate: f64,
    /// Lets go by itself on reaching the last level.
    #[schemars(title = "Release at the top")]
    pub release_at_top: bool,
    /// The socket at which the game plays the levels' cues.
    pub socket: String,
    /// The levels, timed from the step's entry.
    #[schemars(extend("x-type" = "ladder"))]
    pub levels: Vec<ChargeLevel>,
    #[serde(flatten)]
    #[schemars(skip)]
    unknown: Unknown,
}
