//! A weapon, and its charge attack for each hand.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use super::{AbilitySetEntry, Clip, Custom, SharedAugment, Unknown};
use crate::{AbilityName, InputName, TagName, Time};

/// What a character holds.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Weapon {
    /// Added to the damage of every hit, before multipliers.
    #[schemars(title = "Base damage")]
    pub damage: f64,
    /// On the character while it holds the weapon.
    pub tags: Vec<TagName>,
    /// The charge attack, for each hand tag.
    #[schemars(title = "Charge per hand", extend("x-keys" = "tag", "x-under" = "Hand"))]
    pub charge: BTreeMap<TagName, Charge>,
    /// Abilities that the character has while it holds the weapon, ahead of its own.
    pub abilities: Vec<AbilitySetEntry>,
    /// Augments for all of its holder's abilities that have certain tags. They come and go with the weapon.
    #[schemars(title = "Shared augments", extend("x-format" = 2))]
    pub augments: Vec<SharedAugment>,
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

/// A held attack.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Charge {
    /// The input to hold.
    pub input: InputName,
    /// The charged swing. With none, the input's ordinary ability is swung, with its own montage.
    #[schemars(title = "Charged swing", extend("x-absent" = "The ordinary one"))]
    pub ability: Option<AbilityName>,
    /// A shorter hold is a tap, which swings the input's ordinary ability.
    #[default(Time::from_millis(200))]
    #[schemars(title = "Tap below")]
    pub threshold: Time,
    /// How fast the charge builds.
    #[default(1.0)]
    pub rate: f64,
    /// A factor on the play rate of the charged swing.
    #[default(1.0)]
    #[schemars(title = "Swing play rate")]
    pub play_rate: f64,
    /// The socket at which the game plays the levels' cues.
    pub socket: String,
    /// A press made while the character has one of these never starts a wind-up or a swing.
    #[schemars(title = "Blocked by")]
    pub blocked: Vec<TagName>,
    /// The levels, from the lowest. The last one's time is the ceiling.
    #[schemars(extend("x-type" = "ladder"))]
    pub levels: Vec<ChargeLevel>,
    /// What plays during the hold.
    #[schemars(title = "Wind-up")]
    pub wind_up: WindUp,
    #[serde(flatten)]
    #[schemars(skip)]
    unknown: Unknown,
}

/// The looping montage of a hold.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct WindUp {
    /// The length of one loop.
    #[default(Time::from_millis(1000))]
    #[schemars(title = "Loop length")]
    pub length: Time,
    /// The engine's asset path of the montage.
    #[schemars(title = "Asset path", extend("x-type" = "object_path"))]
    pub path: String,
    /// The animation that the editor shows. It is not exported.
    #[schemars(extend("x-editor" = true))]
    pub clip: Option<Clip>,
    /// On the character during the hold.
    #[schemars(title = "While holding")]
    pub tags: Vec<TagName>,
    #[serde(flatten)]
    #[schemars(skip)]
    unknown: Unknown,
}

/// One level of a charge. Its multipliers replace the swing's own.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ChargeLevel {
    /// The charge at which it is reached.
    #[schemars(title = "Reached at")]
    pub min: Time,
    /// Where a meter shows it ending. It changes no outcome.
    #[serde(default)]
    #[schemars(title = "Shown until", extend("x-absent" = "The next level"))]
    pub max: Option<Time>,
    /// The swing's damage multiplier.
    #[default(1.0)]
    #[serde(default = "super::one")]
    pub damage: f64,
    /// The swing's poise multiplier.
    #[default(1.0)]
    #[serde(default = "super::one")]
    pub poise: f64,
    /// A factor on the swing's cost.
    #[default(1.0)]
    #[serde(default = "super::one")]
    pub stamina: f64,
    /// The visual cue to play on reaching it.
    #[serde(default)]
    #[schemars(title = "Effect cue", extend("x-absent" = "None", "x-under" = "Cue"))]
    pub effect: Option<TagName>,
    /// The sound cue to play on reaching it.
    #[serde(default)]
    #[schemars(title = "Audio cue", extend("x-absent" = "None", "x-under" = "Cue"))]
    pub audio: Option<TagName>,
    #[serde(flatten)]
    #[schemars(skip)]
    unknown: Unknown,
}
