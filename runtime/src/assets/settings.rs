//! `combowright.json`: the project's settings and closed catalogs.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use super::{Application, Custom, NotifyMapping, Unknown};
use crate::{AttributeName, InputName, TagName, Time};

/// A project's settings and its catalogs of inputs, attributes and tags.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Settings {
    /// The project's name.
    pub name: String,
    /// Frames a second, for display and snapping only. It changes no outcome.
    #[default(60.0)]
    #[schemars(extend("x-editor" = true))]
    pub frame_rate: f64,
    /// The unit in which the editor shows every time. A field takes any unit that you type.
    #[schemars(title = "Show times in", extend("x-editor" = true))]
    pub time_unit: TimeUnit,
    /// How long a press waits for a use, unless a character, an ability, a combo or a step says otherwise.
    #[default(Time::from_millis(100))]
    #[schemars(title = "Input buffer")]
    pub buffer_ttl: Time,
    /// How far apart, in either order, two presses may be and still count as a chord. A press that could be part of a
    /// chord waits this long before it does anything else.
    pub chord_grace: Time,
    /// What hitstop and time dilation hold besides the montage.
    pub clock: Clock,
    /// Whether a predicting client knows each transition's own window. Without this it reads only the step's, as some
    /// engines' clients do, and the server rejects what that lets through.
    #[default(true)]
    #[schemars(title = "Client reads own windows")]
    pub client_reads_overrides: bool,
    /// Whether the runtime broadcasts OnHit, OnCritical and OnKill to augments, and reports the damage of effects.
    /// Leave it off if the game broadcasts those events itself.
    #[schemars(extend("x-format" = 2))]
    pub combat_events: bool,
    /// The strength of root motion that moves a body one metre a second. Unreal's centimetres make it 100.
    #[default(100.0)]
    #[schemars(extend("x-format" = 2))]
    pub root_motion_units: f64,
    /// The input actions. Transitions and recordings can name no others.
    pub inputs: Vec<InputAction>,
    /// The attributes. One named `MaxX` is the upper limit of `X`.
    #[schemars(extend("x-declares" = true))]
    pub attributes: Vec<AttributeName>,
    /// The declared tags. Using another is a warning, since games also declare tags in code.
    pub tags: Vec<TagDeclaration>,
    /// The tags that were renamed. The Unreal export redirects them, and an import does not bring the old names back.
    #[schemars(title = "Renamed tags", extend("x-editor" = true))]
    pub tag_redirects: Vec<TagRedirect>,
    /// What a tag on a character does to a hit that it takes. The first that applies decides.
    pub defences: Vec<Defence>,
    /// What the notifies in the game's animations mean. Importing animations fills this in.
    #[schemars(title = "Notify roles", extend("x-editor" = true))]
    pub notifies: Vec<NotifyMapping>,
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

/// The unit in which the editor shows times.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum TimeUnit {
    /// Frames, at the project's frame rate.
    #[default]
    Frames,
    /// Seconds, to the millisecond.
    Seconds,
}

/// The clock on which phases, transition windows and the input buffer run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Clock {
    /// They run on through hitstop and dilation, and so drift from the montage.
    #[default]
    World,
    /// They are held with the montage.
    Actor,
}

/// One action that a player can press.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct InputAction {
    /// The name by which transitions and recordings refer to it.
    #[schemars(title = "Name", extend("x-declares" = true))]
    pub id: InputName,
    /// The input tag, by which a character's ability set binds an ability to it.
    #[schemars(extend("x-under" = "Input", "x-declares" = true))]
    pub tag: TagName,
    /// The game handles it itself, like crouch or look. It is never buffered, but can be held in a chord.
    #[serde(default)]
    pub native: bool,
    #[serde(flatten)]
    #[schemars(skip)]
    unknown: Unknown,
}

/// A declared gameplay tag.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct TagDeclaration {
    /// The tag, with dots between its parts. Its parents exist with it.
    #[schemars(extend("x-declares" = true))]
    pub tag: TagName,
    /// What it is for.
    #[serde(default)]
    #[schemars(extend("x-editor" = true))]
    pub comment: String,
    #[serde(flatten)]
    #[schemars(skip)]
    unknown: Unknown,
}

/// A tag's former name, and the name that it has now.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct TagRedirect {
    /// The name that it had.
    #[schemars(title = "Old name")]
    pub old: String,
    /// The name that it has.
    #[schemars(title = "New name")]
    pub new: String,
    #[serde(flatten)]
    #[schemars(skip)]
    unknown: Unknown,
}

/// How a tag changes a hit that the character takes: invulnerability, armour, a block or a parry.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Defence {
    /// Applies while the character has this tag, from a montage window for instance.
    #[schemars(title = "While")]
    pub tag: TagName,
    /// The share of the damage that gets through: 1 is all, 0 none. Through a block, this is chip damage.
    #[default(1.0)]
    #[schemars(title = "Damage taken")]
    pub damage: f64,
    /// Whether the hit's stun and tags still land.
    pub flinch: bool,
    /// Makes it a block: the character suffers the hit's blockstun. Nobody blocks in hitstun or while staggered.
    #[schemars(extend("x-format" = 2))]
    pub block: bool,
    /// It meets only blows from within this many degrees about the character's facing.
    #[default(360.0)]
    #[schemars(extend("x-format" = 2))]
    pub arc: f64,
    /// The share of the poise damage that gets through.
    #[schemars(title = "Poise damage taken", extend("x-format" = 2, "x-absent" = "All through armour, else none"))]
    pub poise: Option<f64>,
    /// The share of the knockback that gets through.
    #[schemars(title = "Knockback taken", extend("x-format" = 2, "x-absent" = "All if it flinches, else none"))]
    pub knockback: Option<f64>,
    /// Tags and effects that follow, such as a tag that opens a riposte. The target is the attacker.
    pub applies: Vec<Application>,
    #[serde(flatten)]
    #[schemars(skip)]
    unknown: Unknown,
}
