//! A character between two moves, by name: where a capture starts. What came before the start has a negative time.
//!
//! It holds only what play has changed, so an edit to the character still counts when the capture is played again.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use super::capture::CapturedSource;
use super::{Direction, Lifetime, Pool, TagQuery, Unknown};
use crate::{
    AbilityName, AttributeName, AttributeValue, AugmentName, ComboGrant, ComboName, EffectName, InputName, NodeName,
    TagName, Time, WeaponName,
};

/// A character between two moves.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename = "CapturedStart")]
pub(crate) struct Start {
    /// How many abilities it had activated. Chances are rolled by this.
    pub activations: u64,
    /// How many chances it had rolled since the last of them.
    pub rolls: u64,
    /// Whether it was dead.
    pub dead: bool,
    /// When it would then come back.
    pub respawns: Option<Time>,
    /// The rate of its own time.
    #[default(1.0)]
    pub dilation: f64,
    /// From when its own time runs at that rate. Hitstop lasts until then.
    pub runs_from: Option<Time>,
    /// The buttons that were down.
    pub held: Vec<HeldButton>,
    /// Where the stick was.
    pub direction: Direction,
    /// Where it had been, oldest first.
    pub directions: Vec<PastDirection>,
    /// The attributes that were not at their starting values.
    pub attributes: Vec<AttributeValue>,
    /// Its effects, with an entry for each stack.
    pub effects: Vec<RunningEffect>,
    /// The tags that the game had put on it.
    pub tags: Vec<TagName>,
    /// The tags that it had for a time.
    pub timed_tags: Vec<TimedTag>,
    /// When its stagger ends.
    pub staggered_until: Option<Time>,
    /// When its blockstun ends.
    pub blockstun_until: Option<Time>,
    /// Its weapon, if that was not the one that it starts with.
    pub weapon: Option<WeaponName>,
    /// Its hand, likewise.
    pub hand: Option<TagName>,
    /// The combos that the game had granted, oldest first.
    pub granted: Vec<ComboGrant>,
    /// Those that it had locked.
    pub locked: Vec<ComboGrant>,
    /// The abilities that had a level, a cooldown or an augment.
    pub abilities: Vec<AbilityState>,
    /// The shared augments that the game had given, or had taken off some abilities.
    pub shared: Vec<SharedRule>,
    /// Whether the shared augments had yet to follow a change.
    pub shared_pending: bool,
    /// The passive abilities that were running.
    pub passives: Vec<AbilityName>,
    /// The last ability to activate, if its combos could still be granted.
    pub opener: Option<LastOpener>,
    /// The transitions that were left from the last move. They tell a press how late it was.
    pub transitions: Vec<LeftTransition>,
    /// What the last ability had done, for conditions.
    pub observed: Observed,
    /// What its assets gave it then. What they have gained or lost since is gained or lost at the start.
    pub authored: Authored,
    #[serde(flatten)]
    #[schemars(skip)]
    pub unknown: Unknown,
}

impl Start {
    pub fn longest_list(&self) -> usize {
        let Self { observed, authored, .. } = self;
        let lengths = [
            self.held.len(),
            self.directions.len(),
            self.attributes.len(),
            self.effects.len(),
            self.tags.len(),
            self.timed_tags.len(),
            self.granted.len(),
            self.locked.len(),
            self.abilities.len(),
            self.abilities.iter().map(|ability| ability.augments.len()).sum(),
            self.shared.len(),
            self.shared.iter().map(|rule| rule.except.len()).sum(),
            self.passives.len(),
            self.transitions.len(),
            observed.attributes.len(),
            observed.events.len(),
            authored.passives.len(),
            authored.effects.len(),
            authored.loadouts.len(),
        ];
        lengths.into_iter().fold(0, usize::max)
    }
}

/// A button that was down.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename = "CapturedButton")]
pub(crate) struct HeldButton {
    /// The input.
    pub input: InputName,
    /// Since when.
    pub since: Time,
    /// Whether this hold had activated an ability.
    pub used: bool,
}

/// A direction that the stick had left.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename = "CapturedDirection")]
pub(crate) struct PastDirection {
    /// The direction.
    pub direction: Direction,
    /// When it left.
    pub until: Time,
}

/// One stack of an effect.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename = "CapturedEffect")]
pub(crate) struct RunningEffect {
    /// The effect.
    pub effect: EffectName,
    /// The magnitude that it took from its caller.
    pub magnitude: f64,
    /// What applied it.
    pub source: CapturedSource,
    /// When it runs out.
    pub ends: Option<Time>,
    /// When it next ticks.
    pub next_tick: Option<Time>,
}

/// A tag that lasts for a time.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename = "CapturedTag")]
pub(crate) struct TimedTag {
    /// The tag.
    pub tag: TagName,
    /// When it runs out.
    pub ends: Option<Time>,
}

/// The character's own copy of an ability.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename = "CapturedAbility")]
pub(crate) struct AbilityState {
    /// The ability.
    pub ability: AbilityName,
    /// Its level, if that was not the one in the ability set.
    pub level: Option<u32>,
    /// The level at which its properties were worked out, if that was another.
    pub properties_level: Option<u32>,
    /// When its cooldown runs out.
    pub cooldown_ends: Option<Time>,
    /// Its augments, oldest first.
    pub augments: Vec<AugmentState>,
}

/// One augment on one ability.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename = "CapturedAugment")]
pub(crate) struct AugmentState {
    /// The augment.
    pub augment: AugmentName,
    /// The pool of its slot. A shared augment has none.
    pub pool: Option<Pool>,
    /// The slot's place in the ability's list.
    pub slot: Option<usize>,
    /// Its stacks, and how long it stays.
    pub stay: Stay,
    /// When each of its event groups last ran.
    pub last_ran: Vec<Option<Time>>,
    /// What each of its listeners had added up.
    pub totals: Vec<f64>,
}

/// An augment's stacks, and how long it stays.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename = "CapturedStay")]
pub(crate) struct Stay {
    /// Its stacks.
    #[default(1)]
    pub stacks: u32,
    /// When it comes off.
    #[default(Lifetime::Permanent)]
    pub lifetime: Lifetime,
    /// The whole length of a lifetime that is a duration.
    pub seconds: Time,
    /// When that is over.
    pub ends: Option<Time>,
    /// The whole length of a lifetime that is a number of uses.
    pub uses: u32,
    /// How many activations it had seen.
    pub used: u32,
}

/// An augment for every ability that matches a query.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename = "CapturedSharedAugment")]
pub(crate) struct SharedRule {
    /// The augment.
    pub augment: AugmentName,
    /// The query.
    pub on: TagQuery,
    /// Who gave it.
    pub source: RuleSource,
    /// Its stacks, and how long it stays.
    pub stay: Stay,
    /// The abilities from which the game had taken it off.
    pub except: Vec<AbilityName>,
}

/// Who gave a shared augment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename = "CapturedGiver", rename_all = "snake_case")]
pub(crate) enum RuleSource {
    /// The character's asset.
    Character,
    /// Its weapon.
    Weapon,
    /// The game.
    #[default]
    Game,
}

/// The last ability to activate.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename = "CapturedOpener")]
pub(crate) struct LastOpener {
    /// The ability.
    pub ability: AbilityName,
    /// When it started.
    pub started: Time,
    /// How fast it played.
    #[default(1.0)]
    pub play_rate: f64,
}

/// A transition that was left from the last move.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename = "CapturedTransition")]
pub(crate) struct LeftTransition {
    /// Its combo.
    pub combo: ComboName,
    /// The step whose own it is.
    pub step: Option<NodeName>,
    /// Whether every step has it. With neither, it is of the handshake.
    pub any_step: bool,
    /// Its place in that list.
    pub place: usize,
    /// The ability that it leads from.
    pub from: AbilityName,
    /// When its window opens.
    pub open: Time,
    /// When that closes.
    pub close: Option<Time>,
    /// The earliest time at which it fires, unless that is at the close.
    pub fire: Option<Time>,
    /// Whether it was kept through a dodge or a movement cancel.
    pub kept: bool,
}

/// What the last ability had done.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename = "CapturedObservation")]
pub(crate) struct Observed {
    /// The ability.
    pub ability: Option<AbilityName>,
    /// How many of its hits landed.
    pub hits: u32,
    /// Its damage.
    pub damage: f64,
    /// How much each attribute changed while it played.
    #[schemars(extend("x-keys" = "attribute"))]
    pub attributes: BTreeMap<AttributeName, f64>,
    /// How often each augment event was broadcast on it.
    #[schemars(extend("x-keys" = "tag"))]
    pub events: BTreeMap<TagName, u32>,
}

/// What a character's assets give it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename = "CapturedAssets")]
pub(crate) struct Authored {
    /// The passive abilities of its set.
    pub passives: Vec<AbilityName>,
    /// Its starting effects.
    pub effects: Vec<EffectName>,
    /// The augments of its loadouts.
    pub loadouts: Vec<LoadoutAugment>,
}

/// One augment of one ability's loadout.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename = "CapturedLoadout")]
pub(crate) struct LoadoutAugment {
    /// The ability.
    pub ability: AbilityName,
    /// The augment.
    pub augment: AugmentName,
}
