//! How augments react to events: groups, gates, actions and listeners.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use super::bindable::unit;
use super::{Bindable, Flight, Recipient, TagQuery, Unknown};
use crate::{AttributeName, EffectName, LabelName, TagName};

/// Actions that run in order on an event, and share a blackboard.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
#[schemars(extend("examples" = [{"on": "Augment.Event.OnEffectApplying"}]))]
pub struct EventGroup {
    /// The event. Its children count too.
    #[schemars(extend("x-under" = "Augment.Event"))]
    pub on: TagName,
    /// Its line of the tooltip, in place of the generated one.
    #[schemars(title = "Tooltip line", extend("x-type" = "template"))]
    pub description: String,
    /// All must pass for the actions to run.
    pub gates: Vec<Gate>,
    /// What it does.
    pub actions: Vec<Action>,
    #[serde(flatten)]
    #[schemars(skip)]
    unknown: Unknown,
}

/// Actions that run once events have added up. A listener has no blackboard.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
#[schemars(extend("examples" = [{"on": "Augment.Event.OnEffectApplying", "threshold": 3}]))]
pub struct Listener {
    /// The event. Its children count too.
    #[schemars(extend("x-under" = "Augment.Event"))]
    pub on: TagName,
    /// What it adds up.
    pub kind: ListenerKind,
    /// The count or the sum at which it acts. What is over is kept for the next time.
    #[default(unit())]
    pub threshold: Bindable,
    /// Its line of the tooltip, in place of the generated one.
    #[schemars(title = "Tooltip line", extend("x-type" = "template"))]
    pub description: String,
    /// What it does.
    pub actions: Vec<Action>,
    #[serde(flatten)]
    #[schemars(skip)]
    unknown: Unknown,
}

/// What a listener adds up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ListenerKind {
    /// The number of events.
    #[default]
    #[schemars(title = "Every Nth")]
    EveryNth,
    /// The events' magnitudes, such as the damage of hits.
    Accumulate,
}

/// Something that must hold for an event group to run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Gate {
    /// A roll of the seeded dice.
    #[non_exhaustive]
    #[schemars(extend("examples" = [{"kind": "chance", "chance": 0.5}]))]
    Chance {
        /// From 0, never, to 1, always.
        chance: Bindable,
        #[doc(hidden)]
        #[serde(flatten)]
        #[schemars(skip)]
        unknown: Unknown,
    },
    /// A test of tags.
    #[non_exhaustive]
    Tags {
        /// Whose tags.
        #[serde(default)]
        of: Recipient,
        /// The test.
        #[serde(default)]
        tags: TagQuery,
        #[doc(hidden)]
        #[serde(flatten)]
        #[schemars(skip)]
        unknown: Unknown,
    },
    /// A number is at least, or below, a threshold.
    #[non_exhaustive]
    Threshold {
        /// The character's attribute to test. With none, it is the event's magnitude.
        #[serde(default)]
        #[schemars(extend("x-absent" = "The event's magnitude"))]
        attribute: Option<AttributeName>,
        /// Passes below the threshold instead of at or above it.
        #[serde(default)]
        below: bool,
        /// The threshold.
        threshold: Bindable,
        #[doc(hidden)]
        #[serde(flatten)]
        #[schemars(skip)]
        unknown: Unknown,
    },
    /// Enough time has passed since the group last ran.
    #[non_exhaustive]
    #[schemars(extend("examples" = [{"kind": "cooldown", "seconds": 1}]))]
    Cooldown {
        /// How many seconds.
        seconds: Bindable,
        #[doc(hidden)]
        #[serde(flatten)]
        #[schemars(skip)]
        unknown: Unknown,
    },
}

/// One thing that an augment does. Its targets are the event's, until a search replaces them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Action {
    /// Finds the nearest targets for the actions that follow.
    #[non_exhaustive]
    FindTargets {
        /// How many at most.
        #[serde(default = "unit")]
        max_targets: Bindable,
        /// How far from the character, in the game's units. In a fight it is metres, from centre to centre.
        #[serde(default = "default_radius")]
        radius: Bindable,
        #[doc(hidden)]
        #[serde(flatten)]
        #[schemars(skip)]
        unknown: Unknown,
    },
    /// Damages each target. Attack power, critical hits and armour apply; the ability's multipliers do not.
    #[non_exhaustive]
    DealDamage {
        /// The damage.
        damage: Bindable,
        /// The poise damage.
        #[serde(default)]
        poise: Bindable,
        #[doc(hidden)]
        #[serde(flatten)]
        #[schemars(skip)]
        unknown: Unknown,
    },
    /// Launches a projectile at each target, or straight ahead if there is none. It damages the first body that it touches.
    #[non_exhaustive]
    #[schemars(extend("x-format" = 2, "examples" = [{"kind": "launch_projectile", "damage": 10}]))]
    LaunchProjectile {
        /// The damage.
        damage: Bindable,
        /// The poise damage.
        #[serde(default)]
        poise: Bindable,
        /// How fast it flies, in metres a second.
        #[serde(default = "default_speed")]
        speed: Bindable,
        /// How far it flies from the character's centre, in metres.
        #[serde(default = "default_range")]
        range: Bindable,
        #[doc(hidden)]
        #[serde(flatten)]
        #[schemars(skip)]
        unknown: Unknown,
    },
    /// Adds to an attribute.
    #[non_exhaustive]
    ChangeAttribute {
        /// Whose.
        #[serde(default)]
        on: Recipient,
        /// The attribute.
        attribute: AttributeName,
        /// How much. A loss is negative.
        amount: Bindable,
        #[doc(hidden)]
        #[serde(flatten)]
        #[schemars(skip)]
        unknown: Unknown,
    },
    /// Applies an effect.
    #[non_exhaustive]
    ApplyEffect {
        /// On whom.
        #[serde(default)]
        on: Recipient,
        /// The effect.
        effect: EffectName,
        /// The magnitude that the effect takes from its caller.
        #[serde(default = "unit")]
        magnitude: Bindable,
        /// How many seconds it lasts. At 0 it lasts as long as the effect says.
        #[serde(default)]
        seconds: Bindable,
        #[doc(hidden)]
        #[serde(flatten)]
        #[schemars(skip)]
        unknown: Unknown,
    },
    /// Writes a number on the blackboard, for later actions of the group to bind to.
    #[non_exhaustive]
    #[schemars(title = "Write to the blackboard")]
    Write {
        /// The key.
        #[schemars(extend("x-under" = "Augment.Value"))]
        key: TagName,
        /// The number.
        value: Bindable,
        /// A factor on it.
        #[serde(default = "unit")]
        times: Bindable,
        #[doc(hidden)]
        #[serde(flatten)]
        #[schemars(skip)]
        unknown: Unknown,
    },
    /// Broadcasts another event to the ability's augments.
    #[non_exhaustive]
    Broadcast {
        /// The event.
        #[schemars(extend("x-under" = "Augment.Event"))]
        event: TagName,
        /// The number that goes with it.
        #[serde(default = "unit")]
        magnitude: Bindable,
        #[doc(hidden)]
        #[serde(flatten)]
        #[schemars(skip)]
        unknown: Unknown,
    },
    /// Tells the game to do something of its own.
    #[non_exhaustive]
    #[schemars(title = "The game's own")]
    Custom {
        /// The name under which the game knows it.
        name: LabelName,
        /// The number that goes with it.
        #[serde(default = "unit")]
        magnitude: Bindable,
        #[doc(hidden)]
        #[serde(flatten)]
        #[schemars(skip)]
        unknown: Unknown,
    },
}

fn default_radius() -> Bindable {
    5.0.into()
}

fn default_speed() -> Bindable {
    Flight::default().speed.into()
}

fn default_range() -> Bindable {
    Flight::default().range.into()
}
