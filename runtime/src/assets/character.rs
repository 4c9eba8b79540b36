//! A character: an ability set, attributes and a weapon.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use super::{Custom, Direction, InputKind, Motion, SharedAugment, Unknown};
use crate::{AbilityName, AttributeName, AugmentName, EffectName, InputName, TagName, Time, WeaponName};

/// Someone who fights.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Character {
    /// Who controls it.
    pub control: Control,
    /// How long a press waits, unless an ability, a combo or a step says otherwise.
    #[schemars(title = "Input buffer", extend("x-inherits" = true))]
    pub buffer_ttl: Time,
    /// The weapon that it starts with.
    #[schemars(extend("x-absent" = "None"))]
    pub weapon: Option<WeaponName>,
    /// The hand tag that picks the weapon's charge.
    #[schemars(extend("x-absent" = "The weapon's first", "x-under" = "Hand"))]
    pub hand: Option<TagName>,
    /// How long after its Health reaches 0 it comes back.
    #[schemars(title = "Respawns after", extend("x-absent" = "When the game says"))]
    pub respawn: Option<Time>,
    /// The radius of its body, in metres.
    #[default(0.4)]
    #[schemars(extend("x-format" = 2))]
    pub radius: f64,
    /// How fast it walks in a fight, in metres a second.
    #[default(3.0)]
    #[schemars(title = "Walking speed", extend("x-format" = 2))]
    pub walk_speed: f64,
    /// How long it is staggered when its Poise reaches 0.
    #[default(Time::from_millis(1000))]
    #[schemars(extend("x-format" = 2))]
    pub stagger: Time,
    /// Its ability set. A combo's steps come with the combo: list one only to give it an input, a level or augments.
    pub abilities: Vec<AbilitySetEntry>,
    /// Augments for all of its abilities that have certain tags. They need no slots.
    #[schemars(title = "Shared augments", extend("x-format" = 2))]
    pub augments: Vec<SharedAugment>,
    /// Its starting values. An attribute `X` stays between 0 and `MaxX` where it has that.
    #[schemars(extend("x-keys" = "attribute"))]
    pub attributes: BTreeMap<AttributeName, f64>,
    /// Effects that it starts with, such as regeneration.
    #[schemars(title = "Starting effects")]
    pub effects: Vec<EffectName>,
    /// The model on which the editor plays its clips, by bone name. With none, a clip plays on its own model.
    #[schemars(extend("x-editor" = true, "x-type" = "model"))]
    pub model: String,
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

/// Who controls a character.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Control {
    /// A player, through inputs. The game cannot drive its combos.
    #[default]
    Player,
    /// The game, which may start combos and request transitions with no input.
    #[schemars(title = "The game")]
    Driven,
}

/// One entry of an ability set.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
#[serde(rename = "SetEntry")]
pub struct AbilitySetEntry {
    /// The ability.
    pub ability: AbilityName,
    /// The input tag that activates it.
    #[schemars(title = "Input tag", extend("x-absent" = "None", "x-under" = "Input"))]
    pub input: Option<TagName>,
    /// What the player does with that input.
    pub kind: InputKind,
    /// The input must have been held at least this long.
    #[schemars(title = "Held at least", extend("x-when" = {"kind": ["release", "hold"]}))]
    pub min_hold: Time,
    /// The input must have been held less than this long.
    #[schemars(title = "Held less than", extend("x-when" = {"kind": ["release"]}, "x-absent" = "No limit"))]
    pub max_hold: Option<Time>,
    /// The direction to hold, relative to facing.
    #[schemars(extend("x-absent" = "Any"))]
    pub direction: Option<Direction>,
    /// Other inputs that must be down.
    pub chords: Vec<InputName>,
    /// Of the entries that could activate at once, the highest wins.
    pub priority: i32,
    /// The ability's level.
    #[default(1)]
    pub level: u32,
    /// The loadout: augments for the ability's fixed slots.
    #[schemars(title = "Loadout")]
    pub augments: Vec<AugmentName>,
    /// Directions to enter before the input.
    pub motion: Option<Motion>,
    #[serde(flatten)]
    #[schemars(skip)]
    unknown: Unknown,
}
