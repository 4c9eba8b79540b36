//! A capture: what a game told one character during a playtest, by name, so that it outlives edits to the assets.
//!
//! The runtime writes and reads these types. All their times count from the capture's start.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Unknown;
use super::capture_start::Start;
use crate::{
    AbilityName, AttributeName, AugmentName, ComboGrant, EffectName, LabelName, MissReason, TagName, TargetId, Time,
};

/// What a game told a character during a playtest. [`Actor::capture`](crate::Actor::capture) makes one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(description = "What a game told a character during a playtest. Its times count from its start.")]
pub struct Capture {
    /// The game's clock at the start, in seconds.
    pub(crate) began: f64,
    /// Whether it was a client that reads only a step's window, and not a transition's own.
    pub(crate) client: bool,
    /// The character at the start. With none, it spawns then.
    pub(crate) start: Option<Start>,
    /// The projectiles that were in the air at the start.
    pub(crate) in_flight: Vec<InFlight>,
    /// The game's answers, in time order.
    pub(crate) answers: Vec<Answer>,
    /// The instants that the game caused, or in which it did more than answer, in time order.
    pub(crate) instants: Vec<CapturedInstant>,
    #[serde(flatten)]
    #[schemars(skip)]
    pub(crate) unknown: Unknown,
}

impl Capture {
    /// The most items in a list of its start, in an answer, or in an instant.
    pub const LIST_LIMIT: usize = 4096;

    /// The game's clock at the recording's time 0.
    pub fn began(&self) -> Time {
        Time::from_seconds(self.began)
    }

    /// How many of the game's answers it holds.
    pub fn answer_count(&self) -> usize {
        self.answers.len()
    }

    /// Whether one of its lists is longer than [`Capture::LIST_LIMIT`]. Such a capture is not played.
    pub fn is_too_large(&self) -> bool {
        let of_answers = self.answers.iter().map(|answer| match &answer.answer {
            Said::InReach { targets, .. } | Said::Near { targets, .. } => targets.len(),
            _ => 0,
        });
        let of_instants = self.instants.iter().map(|instant| instant.parts.iter().map(InstantPart::size).sum());
        let of_start = self.start.iter().map(Start::longest_list);
        of_answers.chain(of_instants).chain(of_start).chain([self.in_flight.len()]).any(|size| size > Self::LIST_LIMIT)
    }
}

/// One answer of the game's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename = "CapturedAnswer")]
pub(crate) struct Answer {
    /// When it was asked.
    pub t: Time,
    /// The character went on asking, and had the same answer before this time.
    #[serde(default)]
    pub until: Option<Time>,
    /// How many calls that can change the game had been made in that instant.
    #[serde(default)]
    pub after: u32,
    /// The question and its answer.
    pub answer: Said,
    #[serde(flatten)]
    #[schemars(skip)]
    pub unknown: Unknown,
}

/// A question to the game, with its answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename = "CapturedQuestion", tag = "kind", rename_all = "snake_case")]
pub(crate) enum Said {
    /// Whom a hit reached.
    InReach {
        /// The ability.
        ability: AbilityName,
        /// The hit's place in its list. With none, the ability was putting an effect on its targets.
        #[serde(default)]
        hit: Option<usize>,
        /// The targets.
        #[serde(default)]
        #[schemars(with = "Vec<u64>")]
        targets: Vec<TargetId>,
    },
    /// Who was near.
    Near {
        /// How near, in metres.
        radius: f64,
        /// The targets, nearest first.
        #[serde(default)]
        #[schemars(with = "Vec<u64>")]
        targets: Vec<TargetId>,
    },
    /// Whom the character was fighting from then on.
    Opponent {
        /// The target.
        #[serde(default)]
        #[schemars(with = "Option<u64>")]
        target: Option<TargetId>,
    },
    /// Whether a target had a tag.
    HasTag {
        /// The target.
        #[schemars(with = "u64")]
        target: TargetId,
        /// The tag.
        tag: TagName,
        /// The answer.
        yes: bool,
    },
    /// Whether a target was dead.
    IsDead {
        /// The target.
        #[schemars(with = "u64")]
        target: TargetId,
        /// The answer.
        yes: bool,
    },
    /// Whether one of the game's own conditions held.
    Condition {
        /// Its name.
        name: LabelName,
        /// The answer.
        yes: bool,
    },
    /// How a target met a blow.
    Defence {
        /// The target.
        #[schemars(with = "u64")]
        target: TargetId,
        /// Its defence.
        #[serde(default)]
        defence: Option<DefenceRef>,
    },
    /// What a blow did.
    Strike {
        /// The ability that it came from.
        ability: AbilityName,
        /// The target.
        #[schemars(with = "u64")]
        target: TargetId,
        /// Its damage as it left the character.
        damage: f64,
        /// The damage that it did.
        dealt: f64,
    },
    /// How near a hit came.
    Miss {
        /// The ability.
        ability: AbilityName,
        /// The hit's place in its list.
        hit: usize,
        /// The body that it came nearest to, if the game said.
        #[serde(default)]
        nearest: Option<NearestBody>,
    },
    /// Whether a projectile went into the air.
    Launch {
        /// The ability that it came from.
        ability: AbilityName,
        /// The number of its flight. With none, it landed at once.
        #[serde(default)]
        flight: Option<u32>,
    },
    /// One of the character's effects hurt a target.
    Tick {
        /// The tick.
        tick: CapturedTick,
    },
}

/// One of the project's defences.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename = "CapturedDefence")]
pub(crate) struct DefenceRef {
    /// Its tag.
    pub tag: TagName,
    /// Its place among the defences that have this tag.
    #[serde(default)]
    pub place: usize,
}

/// The body that a hit came nearest to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename = "CapturedMiss")]
pub(crate) struct NearestBody {
    /// The target.
    #[schemars(with = "u64")]
    pub target: TargetId,
    /// Why the hit did not touch it.
    pub reason: MissReason,
    /// The gap, in metres.
    pub short_by: f64,
    /// The arc that would have touched, in degrees.
    #[serde(default)]
    pub arc_needed: Option<f64>,
}

/// One tick of an effect that took Health from a target.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct CapturedTick {
    /// Whom it hurt.
    #[schemars(with = "u64")]
    pub target: TargetId,
    /// The effect.
    pub effect: EffectName,
    /// What applied it.
    #[serde(default)]
    pub source: CapturedSource,
    /// The Health that it took.
    pub damage: f64,
    /// Whether the target died of it.
    #[serde(default)]
    pub killed: bool,
}

/// What applied an effect.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct CapturedSource {
    /// The ability.
    pub ability: Option<AbilityName>,
    /// The augment of that ability.
    pub augment: Option<AugmentName>,
    /// Whose ability that is, if it is another's.
    #[schemars(with = "Option<u64>")]
    pub applier: Option<TargetId>,
}

/// A projectile that was launched before the capture's start.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename = "CapturedProjectile")]
pub(crate) struct InFlight {
    /// The number of its flight.
    pub flight: u32,
    /// The ability that it came from.
    pub ability: AbilityName,
    /// The hit's place in that ability's list.
    pub hit: usize,
    /// The augment that launched it, in place of a hit.
    pub augment: Option<AugmentName>,
    /// The character's count of activations then, by which a critical hit is rolled.
    pub activation: u64,
    /// An augment's damage, or the factor of a hit's charge level.
    pub damage: Option<f64>,
    /// The same for poise damage.
    pub poise: Option<f64>,
}

/// An instant that the game caused, or in which it did more than answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct CapturedInstant {
    /// When.
    pub t: Time,
    /// What was done, in order. With none, it is an ordinary instant.
    #[serde(default)]
    pub parts: Vec<InstantPart>,
    #[serde(flatten)]
    #[schemars(skip)]
    pub unknown: Unknown,
}

/// One thing that was done to the character in an instant.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename = "CapturedPart", tag = "kind", rename_all = "snake_case")]
pub(crate) enum InstantPart {
    /// The game granted a combo.
    Grant {
        /// The grant.
        grant: ComboGrant,
    },
    /// The game revoked a grant.
    Revoke {
        /// Its place among the grants, oldest first.
        place: usize,
    },
    /// The game replaced the grants and locks.
    RestoreGrants {
        /// The grants, oldest first.
        #[serde(default)]
        granted: Vec<ComboGrant>,
        /// The locks.
        #[serde(default)]
        locked: Vec<ComboGrant>,
    },
    /// The timers that come before hits ran.
    Timers,
    /// The hits that were due struck.
    Hits,
    /// A projectile's flight ended.
    Land {
        /// The number of the flight.
        flight: u32,
        /// Whom it struck.
        #[serde(default)]
        #[schemars(with = "Option<u64>")]
        target: Option<TargetId>,
    },
    /// The character received what others had done.
    Receive {
        /// Each thing, in order.
        #[serde(default)]
        received: Vec<Received>,
    },
    /// The rest of the instant ran.
    Finish {
        /// How many of the instant's inputs came only after this.
        #[serde(default)]
        later_inputs: usize,
    },
}

impl InstantPart {
    fn size(&self) -> usize {
        match self {
            Self::RestoreGrants { granted, locked } => granted.len().max(locked.len()).max(1),
            Self::Receive { received } => received.len().max(1),
            _ => 1,
        }
    }
}

/// Something that another character did, or that came of what this one did.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename = "CapturedReceipt", tag = "kind", rename_all = "snake_case")]
pub(crate) enum Received {
    /// A blow.
    Blow {
        /// The blow.
        blow: CapturedBlow,
    },
    /// A tag, for a time.
    Tag {
        /// Who gave it.
        #[schemars(with = "u64")]
        from: TargetId,
        /// The tag.
        tag: TagName,
        /// For how long. With none, it is for good.
        #[serde(default)]
        duration: Option<Time>,
    },
    /// An effect.
    Effect {
        /// Who applied it.
        #[schemars(with = "u64")]
        from: TargetId,
        /// The effect.
        effect: EffectName,
        /// For how long. With none, it is for good.
        #[serde(default)]
        duration: Option<Time>,
        /// The magnitude that it takes from its caller.
        magnitude: f64,
        /// What applied it.
        #[serde(default)]
        source: CapturedSource,
    },
    /// An amount added to an attribute.
    Attribute {
        /// Who added it.
        #[schemars(with = "u64")]
        from: TargetId,
        /// The attribute.
        attribute: AttributeName,
        /// The amount.
        amount: f64,
    },
    /// One of the character's effects hurt someone.
    Tick {
        /// The tick.
        tick: CapturedTick,
    },
    /// One of its blows broke someone's poise.
    BrokePoise {
        /// The ability.
        ability: AbilityName,
        /// The target.
        #[schemars(with = "u64")]
        target: TargetId,
    },
}

/// A blow from another character, before the defence that met it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct CapturedBlow {
    /// Who struck.
    #[schemars(with = "Option<u64>")]
    pub attacker: Option<TargetId>,
    /// With which ability.
    pub ability: Option<AbilityName>,
    /// The Health that it takes.
    pub damage: f64,
    /// The Poise that it takes.
    pub poise: f64,
    /// How far it pushes, in metres.
    pub knockback: f64,
    /// How long the character freezes.
    pub hitstop: Time,
    /// How long it then cannot act.
    pub hitstun: Option<Time>,
    /// How long it cannot act if it blocks.
    pub blockstun: Time,
    /// Whether it got round the defence that would have met it from the front. Any other is met as from the front.
    pub flanked: bool,
    /// The defence that met a blow which flanked.
    #[schemars(extend("x-when" = {"flanked": [true]}))]
    pub defence: Option<DefenceRef>,
}
