//! A recording: stamped inputs for one character, and the stand-ins or the others against whom they are played.

use std::collections::BTreeMap;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::de::value::{MapAccessDeserializer, MapDeserializer};
use serde::{Deserialize, Deserializer, Serialize, de};
use serde_aux::serde_introspection::serde_introspect;
use serde_json::{Map, Value};
use smart_default::SmartDefault;

use super::{Capture, Custom, Other, OutcomeEvent, Unknown};
use crate::{AttributeName, CharacterName, Input, LabelName, TagName, Time};

/// Inputs to play against a stand-in target, or in a fight with others.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Recording {
    /// Who plays it.
    pub character: CharacterName,
    /// Decides critical hits and chances.
    pub seed: u64,
    /// The last instant that is run.
    #[schemars(extend("x-absent" = "Until all is idle"))]
    pub duration: Option<Time>,
    /// What happens, in time order.
    pub inputs: Vec<Cue>,
    /// The characters that it fights. With any, it is a fight on the ground plane, and has no stand-in.
    #[schemars(extend("x-format" = 2))]
    pub others: Vec<Other>,
    /// Whether the others' hits land on each other too.
    #[default(true)]
    #[schemars(extend("x-format" = 2))]
    pub friendly_fire: bool,
    /// The stand-in that hits land on, when there are no others.
    pub target: Target,
    /// Notes for the team. They are not exported.
    #[schemars(extend("x-editor" = true, "x-type" = "paragraph", "x-section" = "Notes and game data"))]
    pub notes: String,
    /// Free data for the game, exported as it is.
    #[schemars(title = "Custom data", extend("x-type" = "json"))]
    pub custom: Custom,
    /// What a game told the character, if this was captured in a playtest. It answers in place of the stand-in.
    #[schemars(extend("x-graph" = true, "x-record" = true, "x-format" = 2))]
    pub capture: Option<Arc<Capture>>,
    /// The outcome that a designer has accepted, which makes the recording a test.
    #[schemars(extend("x-graph" = true, "x-record" = true))]
    pub accepted: Option<Vec<OutcomeEvent>>,
    #[serde(flatten)]
    #[schemars(skip)]
    unknown: Unknown,
}

impl Recording {
    /// The text of a file that the editor and `combowright run` read.
    pub fn to_json(&self) -> String {
        // Writing text keys and plain values to memory cannot fail.
        serde_json::to_string(self).unwrap_or_default()
    }
}

/// A stand-in for an enemy.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Target {
    /// How far it stands from the character, for augments that search for targets.
    #[default(1.0)]
    pub distance: f64,
    /// Its starting values. The damage formula reads Armor, and takes from Health.
    #[schemars(extend("x-keys" = "attribute"))]
    pub attributes: BTreeMap<AttributeName, f64>,
    #[serde(flatten)]
    #[schemars(skip)]
    unknown: Unknown,
}

/// One thing that happens at a moment of a recording.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Cue {
    /// When.
    #[schemars(title = "At")]
    pub t: Time,
    /// What.
    #[serde(flatten)]
    pub action: CueAction,
    /// Over a network, the client is not told of it. A press, a release or a direction is always the client's.
    #[serde(default)]
    pub server_only: bool,
    /// The editor writes its time as a gap after the press before it, and moves it with that press.
    #[serde(default)]
    #[schemars(extend("x-editor" = true))]
    pub relative: bool,
    #[serde(flatten)]
    #[schemars(skip)]
    unknown: Unknown,
}

impl Cue {
    /// That action at that time.
    pub fn new(t: Time, action: CueAction) -> Self {
        Self { t, action, server_only: false, relative: false, unknown: Unknown::default() }
    }
}

/// What a cue does.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum CueAction {
    /// Something that a game would push to the character.
    Input(Input),
    /// A change to the stand-ins for the game.
    Stage(PreviewChange),
}

/// A change to the preview's stand-ins for the game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[serde(rename = "StageChange")]
pub enum PreviewChange {
    /// Whether hits reach the first target.
    InReach(bool),
    /// Adds a target, which only augments that search can find.
    AddTarget(Target),
    /// Puts a tag on the first target.
    AddTargetTag(TagName),
    /// Takes such a tag off again.
    RemoveTargetTag(TagName),
    /// Makes one of the game's own conditions pass from now on.
    #[schemars(title = "Condition passes")]
    AnswerYes(LabelName),
    /// Makes one of the game's own conditions fail from now on, as it does at the start.
    #[schemars(title = "Condition fails")]
    AnswerNo(LabelName),
}

impl<'de> Deserialize<'de> for Cue {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(expecting = "an object with t and an action")]
        struct Raw {
            t: Time,
            #[serde(default)]
            server_only: bool,
            #[serde(default)]
            relative: bool,
            #[serde(flatten)]
            rest: Map<String, Value>,
        }

        let Raw { t, server_only, relative, rest } = Raw::deserialize(deserializer)?;
        let mut found: Option<(String, CueAction)> = None;
        let mut unknown = Unknown::default();
        for (key, value) in rest {
            let Some(action) = read_action(&key, &value) else {
                unknown.0.insert(key, value);
                continue;
            };
            let action = action.map_err(|error| de::Error::custom(format_args!("`{key}`: {error}")))?;
            if let Some((first, _)) = &found {
                return Err(de::Error::custom(format_args!("`{first}` and `{key}` need an entry each")));
            }
            found = Some((key, action));
        }
        let (_, action) =
            found.ok_or_else(|| de::Error::custom("no action, such as `press`, `release` or `direction`"))?;
        Ok(Self { t, action, server_only, relative, unknown })
    }
}

/// Reads one field of a cue as its action, if the key is that of an action.
fn read_action(key: &str, value: &Value) -> Option<serde_json::Result<CueAction>> {
    let field = MapAccessDeserializer::new(MapDeserializer::new([(key, value)].into_iter()));
    if serde_introspect::<Input>().contains(&key) {
        Some(Input::deserialize(field).map(CueAction::Input))
    } else if serde_introspect::<PreviewChange>().contains(&key) {
        Some(PreviewChange::deserialize(field).map(CueAction::Stage))
    } else {
        None
    }
}
