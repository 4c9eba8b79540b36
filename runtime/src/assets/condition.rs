//! Conditions: questions about what happened in the ability that was last activated.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Unknown;
use crate::{AttributeName, LabelName, TagName, Time};

/// A question about what happened in the ability that was last activated.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Condition {
    /// Enough of its hits landed.
    #[non_exhaustive]
    #[schemars(title = "Hits landed")]
    Hits {
        /// How many.
        #[serde(default = "once")]
        at_least: u32,
        #[doc(hidden)]
        #[serde(flatten)]
        #[schemars(skip)]
        unknown: Unknown,
    },
    /// It dealt enough damage, its augments' included.
    #[non_exhaustive]
    #[schemars(title = "Damage dealt")]
    Damage {
        /// How much.
        at_least: f64,
        #[doc(hidden)]
        #[serde(flatten)]
        #[schemars(skip)]
        unknown: Unknown,
    },
    /// One of the character's attributes changed while it played, after its cost was paid. A loss is negative.
    #[non_exhaustive]
    AttributeChange {
        /// The attribute.
        attribute: AttributeName,
        /// The least change that passes.
        #[serde(default)]
        #[schemars(extend("x-absent" = "No limit"))]
        at_least: Option<f64>,
        /// The greatest change that passes.
        #[serde(default)]
        #[schemars(extend("x-absent" = "No limit"))]
        at_most: Option<f64>,
        #[doc(hidden)]
        #[serde(flatten)]
        #[schemars(skip)]
        unknown: Unknown,
    },
    /// An augment event was broadcast on it often enough.
    #[non_exhaustive]
    #[schemars(title = "Augment events")]
    Events {
        /// The event.
        #[schemars(extend("x-under" = "Augment.Event"))]
        event: TagName,
        /// How often.
        #[serde(default = "once")]
        at_least: u32,
        #[doc(hidden)]
        #[serde(flatten)]
        #[schemars(skip)]
        unknown: Unknown,
    },
    /// The input came within a tight part of the transition's window. A press buffered before it opened does not.
    #[non_exhaustive]
    #[schemars(title = "Tight timing", extend("examples" = [{"kind": "timing", "to": 0.05}]))]
    Timing {
        /// The part's start, counted from the window's opening.
        #[serde(default)]
        from: Time,
        /// The part's end, counted from the window's opening.
        to: Time,
        #[doc(hidden)]
        #[serde(flatten)]
        #[schemars(skip)]
        unknown: Unknown,
    },
    /// Every one of several conditions holds.
    #[non_exhaustive]
    #[schemars(title = "All of")]
    All {
        /// The conditions.
        #[serde(default)]
        #[schemars(title = "Conditions")]
        of: Vec<Condition>,
        #[doc(hidden)]
        #[serde(flatten)]
        #[schemars(skip)]
        unknown: Unknown,
    },
    /// At least one of several conditions holds.
    #[non_exhaustive]
    #[schemars(title = "Any of")]
    Any {
        /// The conditions.
        #[serde(default)]
        #[schemars(title = "Conditions")]
        of: Vec<Condition>,
        #[doc(hidden)]
        #[serde(flatten)]
        #[schemars(skip)]
        unknown: Unknown,
    },
    /// A condition does not hold.
    #[non_exhaustive]
    Not {
        /// The condition.
        condition: Box<Condition>,
        #[doc(hidden)]
        #[serde(flatten)]
        #[schemars(skip)]
        unknown: Unknown,
    },
    /// A condition that the game implements. In the preview, the recording says what it answers.
    #[non_exhaustive]
    #[schemars(title = "The game's own")]
    Custom {
        /// The name under which the game knows it.
        name: LabelName,
        #[doc(hidden)]
        #[serde(flatten)]
        #[schemars(skip)]
        unknown: Unknown,
    },
}

fn once() -> u32 {
    1
}
