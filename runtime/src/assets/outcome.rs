//! A recording's accepted outcome: the part of its trace that must stay as it is.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Unknown;
use crate::number::finite;
use crate::{AbilityName, AugmentName, Cast, ComboName, Event, InputName, Library, NodeName, Time};

/// One line of a trace, cut down to a fixed set of events and fields, so that those added later fail no test.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
#[serde(rename = "Moment")]
pub struct OutcomeEvent {
    /// When.
    pub t: Time,
    /// To whom, in a fight.
    #[serde(default)]
    pub actor: Option<String>,
    /// What happened.
    pub event: OutcomeKind,
    /// The input that was pressed.
    #[serde(default)]
    pub input: Option<InputName>,
    /// The ability.
    #[serde(default)]
    pub ability: Option<AbilityName>,
    /// The combo.
    #[serde(default)]
    pub combo: Option<ComboName>,
    /// The step.
    #[serde(default)]
    pub step: Option<NodeName>,
    /// The augment.
    #[serde(default)]
    pub augment: Option<AugmentName>,
    /// The phase, in the trace's word.
    #[serde(default)]
    pub phase: Option<String>,
    /// The damage, to six decimals.
    #[serde(default)]
    pub damage: Option<f64>,
    /// The poise damage, to six decimals.
    #[serde(default)]
    pub poise: Option<f64>,
    /// Whom a hit landed on, in a fight.
    #[serde(default)]
    pub target_name: Option<String>,
    /// The charge level.
    #[serde(default)]
    pub level: Option<u32>,
    /// The augment's stacks.
    #[serde(default)]
    pub stacks: Option<u32>,
    #[serde(flatten)]
    #[schemars(skip)]
    unknown: Unknown,
}

/// The events that an outcome holds, named as in a trace.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[serde(rename = "Milestone")]
pub enum OutcomeKind {
    /// A press did something.
    PressUsed,
    /// A press did nothing.
    PressExpired,
    /// An ability started.
    AbilityActivated,
    /// An ability ended.
    AbilityEnded,
    /// A step was entered.
    StepEntered,
    /// A combo reached an end node.
    ComboCompleted,
    /// A combo ended short of one.
    ComboReset,
    /// A phase began.
    PhaseEntered,
    /// A hit landed.
    Hit,
    /// The character was hit.
    HitTaken,
    /// A wind-up was let go.
    ChargeReleased,
    /// An augment was equipped.
    AugmentEquipped,
    /// An augment damaged a target.
    AugmentDamage,
    /// The character died.
    Died,
    /// A hit missed. Only the outcome of a fight holds this.
    HitMissed,
    /// The character's Poise reached 0.
    PoiseBroken,
}

impl OutcomeEvent {
    /// An event as an outcome holds it, if it holds that kind. For the events of a fight, use [`Cast::outcome_of`].
    pub fn of(event: &Event, library: &Library) -> Option<Self> {
        Cast::default().outcome_of(event, library)
    }

    /// The same, from the event's line of the trace.
    pub(crate) fn of_line(event: &Event, line: serde_json::Value) -> Option<Self> {
        let outcome = Self::deserialize(line).ok()?;
        if outcome.event == OutcomeKind::HitMissed && event.actor.is_none() {
            return None;
        }
        let rounded = |number: f64| finite((number * 1e6).round()) / 1e6;
        Some(Self {
            t: event.t,
            damage: outcome.damage.map(rounded),
            poise: outcome.poise.map(rounded),
            unknown: Unknown::default(),
            ..outcome
        })
    }
}
