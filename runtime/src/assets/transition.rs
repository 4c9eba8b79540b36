//! A transition from one node of a combo to another, and what it asks of the input.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use serde_untagged::UntaggedEnumVisitor;
use smart_default::SmartDefault;

use super::{Condition, Custom, Unknown, Window};
use crate::{AugmentName, InputName, NodeName, TagName, Time};

/// A way from one node of a combo to another.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Transition {
    /// An id that is unique within the combo.
    #[schemars(extend("x-graph" = true))]
    pub id: String,
    /// The step or end that it leads to.
    pub to: NodeName,
    /// What the player does.
    pub kind: InputKind,
    /// The input action.
    #[schemars(extend("x-when" = {"kind": ["press", "release", "hold"]}, "x-absent" = "Choose an input"))]
    pub input: Option<InputName>,
    /// The input must have been held at least this long.
    #[schemars(title = "Held at least", extend("x-when" = {"kind": ["release", "hold"]}))]
    pub min_hold: Time,
    /// The input must have been held less than this long.
    #[schemars(title = "Held less than", extend("x-when" = {"kind": ["release"]}, "x-absent" = "No limit"))]
    pub max_hold: Option<Time>,
    /// The direction to hold, relative to facing. Forward, back, left and right accept their two diagonals.
    #[schemars(extend("x-when" = {"kind": ["press", "release", "hold"]}, "x-absent" = "Any"))]
    pub direction: Option<Direction>,
    /// Other inputs that must be down.
    #[schemars(extend("x-when" = {"kind": ["press", "release", "hold"]}))]
    pub chords: Vec<InputName>,
    /// Of the transitions that match at once, the highest wins.
    pub priority: i32,
    /// When it fires, once matched.
    #[schemars(title = "Fires")]
    pub fire: Fire,
    /// Its own window, in place of the step's.
    #[schemars(title = "Own window")]
    pub window: Window,
    /// Directions to enter before the input.
    #[schemars(extend("x-when" = {"kind": ["press", "release", "hold"]}))]
    pub motion: Option<Motion>,
    /// What the character's tags must be.
    #[schemars(title = "Character's tags")]
    pub tags: TagQuery,
    /// What the target's tags must be.
    #[schemars(title = "Target's tags")]
    pub target_tags: TagQuery,
    /// Something that must have happened in the prior ability, such as a hit that landed.
    pub requires: Option<Condition>,
    /// Augments for the ability that it leads to.
    pub grants: Vec<Grant>,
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

/// What a player does with an input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum InputKind {
    /// Presses it.
    #[default]
    Press,
    /// Lets it go.
    Release,
    /// Holds it down.
    Hold,
    /// Nothing: it needs no input.
    Auto,
}

/// A direction of the stick, relative to facing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Direction {
    /// No direction.
    #[default]
    Neutral,
    /// The way the character faces.
    Forward,
    /// Away from where it faces.
    Back,
    /// To its left.
    Left,
    /// To its right.
    Right,
    /// Between forward and left.
    ForwardLeft,
    /// Between forward and right.
    ForwardRight,
    /// Between back and left.
    BackLeft,
    /// Between back and right.
    BackRight,
}

impl Direction {
    /// Whether holding `held` satisfies a demand for this direction.
    pub fn accepts(self, held: Self) -> bool {
        use Direction::*;
        self == held
            || matches!(
                (self, held),
                (Forward, ForwardLeft | ForwardRight)
                    | (Back, BackLeft | BackRight)
                    | (Left, ForwardLeft | BackLeft)
                    | (Right, ForwardRight | BackRight)
            )
    }
}

/// A sequence of directions.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
#[schemars(extend("examples" = [{"directions": ["back", "forward"]}]))]
pub struct Motion {
    /// The directions, in order. Others may come between them.
    pub directions: Vec<Direction>,
    /// All must have been held within this time before the input.
    #[default(Time::from_millis(300))]
    pub within: Time,
    #[serde(flatten)]
    #[schemars(skip)]
    unknown: Unknown,
}

/// When a matched transition fires.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fire {
    /// On the match.
    #[default]
    Immediate,
    /// As its window closes.
    WindowClose,
    /// At this time into the step.
    At(Time),
}

impl Serialize for Fire {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Immediate => serializer.serialize_str("immediate"),
            Self::WindowClose => serializer.serialize_str("window_close"),
            Self::At(time) => time.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Fire {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        const EXPECTED: &str = "\"immediate\", \"window_close\" or a number of seconds";
        UntaggedEnumVisitor::new()
            .expecting(EXPECTED)
            .string(|word| match word {
                "immediate" => Ok(Self::Immediate),
                "window_close" => Ok(Self::WindowClose),
                _ => Err(de::Error::invalid_value(de::Unexpected::Str(word), &EXPECTED)),
            })
            .i64(|seconds| Time::read(seconds as f64).map(Self::At))
            .f64(|seconds| Time::read(seconds).map(Self::At))
            .deserialize(deserializer)
    }
}

/// A test of tags. An empty list is no constraint, and holding `A.B` satisfies a test for `A`.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct TagQuery {
    /// Every one of these must hold.
    #[schemars(title = "All of")]
    pub all: Vec<TagTest>,
    /// At least one of these must hold.
    #[schemars(title = "Any of")]
    pub any: Vec<TagTest>,
    /// None of these may hold.
    #[schemars(title = "None of")]
    pub none: Vec<TagTest>,
    #[serde(flatten)]
    #[schemars(skip)]
    unknown: Unknown,
}

impl TagQuery {
    /// Whether it has no test, and so always passes.
    pub fn is_empty(&self) -> bool {
        self.all.is_empty() && self.any.is_empty() && self.none.is_empty()
    }
}

/// A tag, or a nested query.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(untagged)]
#[schemars(extend("x-type" = "tag_test"))]
#[non_exhaustive]
pub enum TagTest {
    /// Holds when the tag, or a child of it, is present.
    Tag(TagName),
    /// Holds when the query passes.
    Query(TagQuery),
}

impl<'de> Deserialize<'de> for TagTest {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        UntaggedEnumVisitor::new()
            .expecting("a tag or a query")
            .string(|tag| Ok(Self::Tag(tag.into())))
            .map(|query| query.deserialize().map(Self::Query))
            .deserialize(deserializer)
    }
}

/// Augments that a transition grants when it fires.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
#[schemars(extend("examples" = [{"augments": [{}]}]))]
pub struct Grant {
    /// What must have happened in the prior ability. With none, they are always granted.
    pub condition: Option<Condition>,
    /// The augments, each equipped in a temp slot of the receiving ability.
    pub augments: Vec<GrantedAugment>,
    #[serde(flatten)]
    #[schemars(skip)]
    unknown: Unknown,
}

/// One augment, and how long it stays.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct GrantedAugment {
    /// The augment.
    pub augment: AugmentName,
    /// When it comes off.
    pub lifetime: Lifetime,
    /// How long it stays.
    #[schemars(title = "For", extend("x-when" = {"lifetime": ["for_duration"]}))]
    pub seconds: Time,
    /// For how many activations of the ability it stays.
    #[default(1)]
    #[schemars(extend("x-when" = {"lifetime": ["for_uses"]}))]
    pub uses: u32,
    #[serde(flatten)]
    #[schemars(skip)]
    unknown: Unknown,
}

/// When a granted augment comes off.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Lifetime {
    /// When the step is left.
    #[default]
    UntilStepEnds,
    /// When the combo ends. Until then it moves along with the combo, from ability to ability.
    UntilComboEnds,
    /// When the game takes it off.
    Permanent,
    /// After a time.
    ForDuration,
    /// When the last of a number of activations ends.
    ForUses,
}
