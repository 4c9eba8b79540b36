//! An ability: one move, with its montage, hits, costs and gates.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use super::{
    AnimationSource, Application, Custom, DEFER_BUFFER, Direction, Flight, Phases, Property, Slot, Tracking, TravelKey,
    Unknown, Window,
};
use crate::{AbilityName, AttributeName, ComboName, TagName, Time, WeaponName};

/// One move. Each step of a combo plays an ability of its own.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Ability {
    /// What the player sees it called.
    #[schemars(title = "Display name", extend("x-format" = 2))]
    pub name: String,
    /// The animation's length and its tagged windows.
    pub montage: Montage,
    /// Phases that apply outside a combo, and that steps inherit unless they set their own.
    pub phases: Phases,
    /// The blows that it strikes.
    pub hits: Vec<Hit>,
    /// How it moves the body in a fight, in metres from where it began.
    #[schemars(extend("x-format" = 2))]
    pub travel: Vec<TravelKey>,
    /// Keeps it turning to the opponent as it plays. Without this it keeps the facing with which it began.
    #[schemars(extend("x-format" = 2))]
    pub tracking: Option<Tracking>,
    /// How fast it plays. Every time in the ability and its steps is divided by this.
    #[default(1.0)]
    #[schemars(extend("x-section" = "Numbers"))]
    pub play_rate: f64,
    /// Multiplies the damage of its hits. A charge level replaces it.
    #[default(1.0)]
    #[schemars(title = "Damage multiplier")]
    pub multiplier: f64,
    /// Multiplies the poise damage of its hits. A charge level replaces it.
    #[default(1.0)]
    pub poise_multiplier: f64,
    /// How long after it activates it cannot activate again.
    pub cooldown: Time,
    /// What it takes from each attribute. It cannot activate with less.
    #[schemars(extend("x-keys" = "attribute"))]
    pub cost: BTreeMap<AttributeName, f64>,
    /// What starts it.
    #[schemars(title = "Starts", extend("x-section" = "Activation"))]
    pub activation: Activation,
    /// It may activate while another ability plays, and cancels that one.
    pub interrupts: bool,
    /// Dodge offset: a combo that this ability interrupts keeps its place until this long after the ability ends.
    #[schemars(title = "Keeps the combo", extend("x-when" = {"interrupts": [true]}, "x-absent" = "No"))]
    pub keep_combo: Option<Time>,
    /// The tags that it gives, needs, is blocked by and is cancelled by.
    pub tags: AbilityTags,
    /// The combos that it opens.
    #[schemars(title = "Opens combos")]
    pub combo: ComboRoot,
    /// Tags and effects that it puts on the character, or on the targets in reach, when it activates.
    pub applies: Vec<Application>,
    /// The abilities that may cut it short, and when. One that is listed can do so at no other time.
    #[schemars(extend("x-format" = 2))]
    pub cancels: Vec<Cancel>,
    /// Lets a direction cancel it.
    #[schemars(title = "Movement cancel")]
    pub move_cancel: Option<MoveCancel>,
    /// A push for the game to give the character. In a fight it moves the body, on top of its travel.
    pub root_motion: Option<RootMotion>,
    /// A change of weapon or hand.
    #[schemars(title = "Weapon swap")]
    pub swap: Option<Swap>,
    /// Its contract: the numbers that augments can change and bind to, beside the five that every ability has.
    #[schemars(extend("x-keys" = "tag", "x-under" = "Ability.Property"))]
    pub properties: BTreeMap<TagName, Property>,
    /// Its room for augments.
    #[schemars(title = "Augment slots")]
    pub slots: Vec<Slot>,
    /// Notes for the team. They are not exported.
    #[schemars(extend("x-editor" = true, "x-type" = "paragraph", "x-section" = "Notes and game data"))]
    pub notes: String,
    /// Free data for the game, exported as it is.
    #[schemars(title = "Custom data", extend("x-type" = "json"))]
    pub custom: Custom,
    /// The engine's asset path of the ability's class.
    #[schemars(extend("x-type" = "class_path"))]
    pub class_path: String,
    #[serde(flatten)]
    #[schemars(skip)]
    unknown: Unknown,
}

/// An ability's animation, as far as combat needs to know it.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Montage {
    /// How long the ability plays.
    pub length: Time,
    /// The engine's asset path of the montage.
    #[schemars(title = "Asset path", extend("x-type" = "object_path"))]
    pub path: String,
    /// The animation that the editor shows. It is not exported.
    #[schemars(extend("x-editor" = true))]
    pub clip: Option<Clip>,
    /// Stretches of the montage during which a tag is on the character.
    #[schemars(title = "Montage windows")]
    pub windows: Vec<MontageWindow>,
    /// The animation in the game's folder that its timings follow. It is not exported.
    #[schemars(extend("x-editor" = true, "x-graph" = true))]
    pub source: Option<AnimationSource>,
    #[serde(flatten)]
    #[schemars(skip)]
    unknown: Unknown,
}

/// An animation in a glTF, GLB or FBX file.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Clip {
    /// The model's file, relative to the project.
    #[schemars(title = "Model", extend("x-type" = "model"))]
    pub file: String,
    /// The animation's name in that file.
    #[schemars(title = "Name", extend("x-type" = "clip"))]
    pub name: String,
    /// The time in the animation at which the montage starts, where one animation holds several moves.
    #[schemars(title = "Starts at")]
    pub start: Time,
    /// How long the clip was when the montage was last fitted to it. A clip that no longer has this length is a warning.
    #[schemars(title = "Fitted to", extend("x-absent" = "The montage's length"))]
    pub length: Option<Time>,
    #[serde(flatten)]
    #[schemars(skip)]
    unknown: Unknown,
}

/// A stretch of a montage during which a tag is on the character.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
#[schemars(extend("examples" = [{"tag": "", "start": 0, "end": 0.2}]))]
pub struct MontageWindow {
    /// The tag.
    pub tag: TagName,
    /// When the tag comes on.
    pub start: Time,
    /// When it comes off.
    pub end: Time,
    #[serde(flatten)]
    #[schemars(skip)]
    unknown: Unknown,
}

/// One blow.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
#[schemars(extend("examples" = [{"at": 0.3, "damage": 10}]))]
pub struct Hit {
    /// When it lands.
    pub at: Time,
    /// Makes it a window: until then it lands once on each target, as soon as that target is in reach.
    #[serde(default)]
    #[schemars(extend("x-absent" = "One instant"))]
    pub until: Option<Time>,
    /// Its damage, before multipliers.
    #[serde(default)]
    pub damage: f64,
    /// Its poise damage, before multipliers.
    #[serde(default)]
    pub poise: f64,
    /// How many times the weapon's base damage is added to its damage.
    #[default(1.0)]
    #[serde(default = "super::one")]
    pub weapon_share: f64,
    /// How long the attacker and the target freeze when it lands.
    #[serde(default)]
    pub hitstop: Time,
    /// How long the target cannot act, once the hitstop is over.
    #[serde(default)]
    pub hitstun: Time,
    /// How long a target that blocks it cannot act, once the hitstop is over.
    #[serde(default)]
    #[schemars(extend("x-format" = 2))]
    pub blockstun: Time,
    /// How far it reaches from the attacker's centre, in metres.
    #[serde(default)]
    #[schemars(extend("x-format" = 2, "x-absent" = "Always the opponent", "examples" = [{"reach": 1.5}]))]
    pub reach: Option<f64>,
    /// How wide its reach is, in degrees about the attacker's facing.
    #[default(360.0)]
    #[serde(default = "super::fight::full_circle")]
    #[schemars(extend("x-format" = 2))]
    pub arc: f64,
    /// How far it pushes the target away from the attacker, in metres. A pull is negative.
    #[serde(default)]
    #[schemars(extend("x-format" = 2))]
    pub knockback: f64,
    /// Makes it fly straight ahead, and land on the first body that it touches. It then has no reach and no window.
    #[serde(default)]
    #[schemars(extend("x-format" = 2))]
    pub projectile: Option<Flight>,
    /// Tags and effects that it puts on the target or the character when it lands.
    #[serde(default)]
    pub applies: Vec<Application>,
    #[serde(flatten)]
    #[schemars(skip)]
    unknown: Unknown,
}

/// What starts an ability.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Activation {
    /// A press of its input, or a transition.
    #[default]
    OnInput,
    /// Its input being down. It repeats while that lasts, and is cancelled by the release.
    WhileHeld,
    /// The character spawning. It plays once, beside the playing ability.
    OnSpawn,
    /// Nothing: it is active for as long as the character lives, beside the playing ability.
    Passive,
}

/// An ability's tags and gates.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct AbilityTags {
    /// On the character while the ability plays.
    #[schemars(title = "While playing")]
    pub owned: Vec<TagName>,
    /// It activates only if the character has all of these.
    #[schemars(title = "Requires")]
    pub required: Vec<TagName>,
    /// It activates only if the character has none of these.
    #[schemars(title = "Blocked by")]
    pub blocked: Vec<TagName>,
    /// It is cancelled, and its combo with it, when the character gets one of these.
    pub cancelled_by: Vec<TagName>,
    #[serde(flatten)]
    #[schemars(skip)]
    unknown: Unknown,
}

/// How an ability leads into combos.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct ComboRoot {
    /// The combos granted to it from the start.
    #[schemars(title = "Combos")]
    pub defaults: Vec<ComboName>,
    /// How long a press waits while this ability plays, or while a combo that it opened runs.
    #[default(DEFER_BUFFER)]
    #[schemars(title = "Input buffer", extend("x-inherits" = true))]
    pub buffer_ttl: Time,
    /// When the combos' starting transitions are live.
    #[schemars(title = "Opening window")]
    pub window: Window,
    #[serde(flatten)]
    #[schemars(skip)]
    unknown: Unknown,
}

/// When another ability may cut an ability short. The playing ability's own tags and phases do not block it then.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Cancel {
    /// The ability that takes over, such as a dodge.
    pub by: AbilityName,
    /// From this time into the montage.
    pub from: Time,
    /// Until this time into the montage.
    #[schemars(extend("x-absent" = "The end"))]
    pub until: Option<Time>,
    #[serde(flatten)]
    #[schemars(skip)]
    unknown: Unknown,
}

/// When moving cancels an ability.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
#[schemars(extend("examples" = [{"from": 0.5, "grace": 0.5}]))]
pub struct MoveCancel {
    /// From this time into the montage, any direction but neutral cancels it.
    pub from: Time,
    /// How long the chain then keeps its place.
    pub grace: Time,
    #[serde(flatten)]
    #[schemars(skip)]
    unknown: Unknown,
}

/// A constant push, which the runtime announces and the game applies.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
#[schemars(extend("examples" = [{"strength": 1000, "duration": 0.3}]))]
pub struct RootMotion {
    /// When it starts.
    pub at: Time,
    /// How long it lasts. It stops sooner if the ability ends.
    pub duration: Time,
    /// Its strength, in the game's units.
    pub strength: f64,
    /// Which way it pushes, relative to facing.
    #[default(Direction::Forward)]
    pub direction: Direction,
    /// Whether gravity goes on acting.
    #[default(true)]
    pub gravity: bool,
    /// Factors on the strength, evenly spread over the duration. With none it is constant.
    #[schemars(title = "Strength curve")]
    pub curve: Vec<f64>,
    #[serde(flatten)]
    #[schemars(skip)]
    unknown: Unknown,
}

/// A change of weapon or hand during an ability.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Swap {
    /// When it happens.
    pub at: Time,
    /// The weapon to take.
    #[schemars(extend("x-absent" = "Keep the weapon"))]
    pub weapon: Option<WeaponName>,
    /// The hand tag to take.
    #[schemars(extend("x-absent" = "Keep the hand", "x-under" = "Hand"))]
    pub hand: Option<TagName>,
    #[serde(flatten)]
    #[schemars(skip)]
    unknown: Unknown,
}

impl Ability {
    /// The opening and closing of a step's or a root's window over this ability. By default a window runs from the
    /// last hit before the montage's end, or from 0, to that end.
    pub fn window_bounds(&self, window: &Window) -> (Time, Time) {
        let length = self.montage.length;
        let last_hit = || self.hits.iter().map(|hit| hit.at).filter(|&at| at < length).max().unwrap_or_default();
        (window.open.unwrap_or_else(last_hit), window.close.unwrap_or(length))
    }
}
