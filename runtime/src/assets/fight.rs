//! What a fight adds to the other assets: travel, projectiles, and the others of a recording.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use super::{Cue, Defence, Recipient, Unknown};
use crate::{AbilityName, CharacterName, ComboName, InputName, Time};

/// Where an ability has taken the body at one time. It moves in a straight line from each key to the next.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
#[schemars(extend("examples" = [{"t": 0.3, "forward": 0.5}]))]
pub struct TravelKey {
    /// The time into the montage.
    #[schemars(title = "At")]
    pub t: Time,
    /// Metres ahead of where the ability began. Back is negative.
    #[serde(default)]
    pub forward: f64,
    /// Metres to the right of where the ability began. Left is negative.
    #[serde(default)]
    pub right: f64,
    #[serde(flatten)]
    #[schemars(skip)]
    unknown: Unknown,
}

impl TravelKey {
    /// That far from the start at that time.
    pub fn new(t: Time, forward: f64, right: f64) -> Self {
        Self { t, forward, right, unknown: Unknown::default() }
    }
}

/// How an ability keeps turning to the opponent as it plays.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Tracking {
    /// The time into the montage at which it stops turning.
    #[schemars(extend("x-absent" = "The montage's end"))]
    pub until: Option<Time>,
    /// The fastest that it turns, in degrees a second.
    #[schemars(title = "Turn rate", extend("x-absent" = "No limit"))]
    pub rate: Option<f64>,
    #[serde(flatten)]
    #[schemars(skip)]
    unknown: Unknown,
}

/// How a hit flies, when it is a projectile.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Flight {
    /// How fast it flies, in metres a second.
    #[default(15.0)]
    pub speed: f64,
    /// How far it flies from the attacker's centre, in metres.
    #[default(10.0)]
    pub range: f64,
    /// Its own radius, in metres.
    pub radius: f64,
    #[serde(flatten)]
    #[schemars(skip)]
    unknown: Unknown,
}

/// Someone else in a recording.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
#[schemars(extend("examples" = [{"name": "opponent"}]))]
pub struct Other {
    /// What the trace calls it. The recording's own character is "player".
    pub name: String,
    /// Who it is.
    pub character: CharacterName,
    /// Where it starts, as x and y in metres. The player starts at 0, 0 and faces along x, with y on its left.
    #[default([1.5, 0.0])]
    pub position: [f64; 2],
    /// What it is made to do, in time order.
    pub inputs: Vec<Cue>,
    /// What it does by itself.
    pub behaviour: Behaviour,
    #[serde(flatten)]
    #[schemars(skip)]
    unknown: Unknown,
}

/// What a character in a fight does by itself.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Behaviour {
    /// It stands, and does only what its inputs say.
    #[default]
    #[non_exhaustive]
    #[schemars(title = "Stands")]
    Stand {
        #[doc(hidden)]
        #[serde(flatten)]
        #[schemars(skip)]
        unknown: Unknown,
    },
    /// It blocks whenever it can.
    #[non_exhaustive]
    #[schemars(title = "Blocks")]
    Block {
        /// It starts to block only once it has been hit, which shows whether a string is a true combo.
        #[serde(default)]
        #[schemars(title = "After the first hit")]
        after_first_hit: bool,
        #[doc(hidden)]
        #[serde(flatten)]
        #[schemars(skip)]
        unknown: Unknown,
    },
    /// After each blow that it takes or blocks, it attacks at the first instant that it can.
    #[non_exhaustive]
    #[schemars(title = "Hits back")]
    HitBack {
        /// The input that it presses.
        #[serde(default)]
        #[schemars(extend("x-absent" = "None"))]
        input: Option<InputName>,
        /// The ability that it activates, if it presses no input.
        #[serde(default)]
        #[schemars(extend("x-absent" = "Its quickest attack"))]
        ability: Option<AbilityName>,
        /// It blocks while it waits, which shows whether a move can be punished on block.
        #[serde(default)]
        blocks: bool,
        #[doc(hidden)]
        #[serde(flatten)]
        #[schemars(skip)]
        unknown: Unknown,
    },
    /// It walks in and attacks, again and again. The seed picks its pauses, its attacks and its way through a combo.
    #[non_exhaustive]
    #[schemars(title = "Walks in and attacks")]
    Attack {
        /// The combo that it starts. The game must control the character.
        #[serde(default)]
        #[schemars(extend("x-absent" = "Any of its attacks"))]
        combo: Option<ComboName>,
        /// How long it waits before each attack, on average.
        #[serde(default = "default_pause")]
        pause: Time,
        #[doc(hidden)]
        #[serde(flatten)]
        #[schemars(skip)]
        unknown: Unknown,
    },
}

fn default_pause() -> Time {
    Time::from_millis(1000)
}

pub(super) fn full_circle() -> f64 {
    360.0
}

/// What a defence amounts to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DefenceKind {
    /// It is marked as a block.
    Block,
    /// It lets no damage through, and does something to the attacker.
    Parry,
    /// It lets no damage through, and the attacker feels nothing.
    Invulnerability,
    /// The blow lands, and may do less.
    Armour,
}

impl DefenceKind {
    /// Whether the blow does not count as having landed.
    pub fn stops_blow(self) -> bool {
        self != Self::Armour
    }
}

impl Defence {
    /// What it amounts to.
    pub fn kind(&self) -> DefenceKind {
        if self.block {
            DefenceKind::Block
        } else if self.damage != 0.0 || self.flinch {
            DefenceKind::Armour
        } else if self.applies.iter().any(|application| application.on == Recipient::Target) {
            DefenceKind::Parry
        } else {
            DefenceKind::Invulnerability
        }
    }
}
