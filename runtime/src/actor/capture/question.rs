//! What a character asks its host, and what it is told, in the ids of one library.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::{AbilityId, EffectTick, LabelId, Miss, TagId, TargetId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(in crate::actor) enum Question {
    InReach { ability: AbilityId, hit: Option<usize> },
    Near { radius_bits: u64 },
    Opponent,
    HasTag { target: TargetId, tag: TagId },
    IsDead { target: TargetId },
    Condition { name: LabelId },
    Defence { target: TargetId },
    Strike { ability: AbilityId, target: TargetId },
    Miss { ability: AbilityId, hit: usize },
    Launch { ability: AbilityId },
    Tick,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::actor) enum Reply<'a> {
    Targets(Cow<'a, [TargetId]>),
    Opponent(Option<TargetId>),
    Yes(bool),
    /// Its place in the project's list.
    Defence(Option<usize>),
    Strike {
        damage: f64,
        dealt: f64,
    },
    Miss(Option<Miss>),
    /// The number of the flight, if the projectile was launched.
    Flight(Option<u32>),
    Tick(EffectTick),
}

impl Question {
    /// Whether a character that polls its host asks it between instants.
    pub fn is_polled(self) -> bool {
        matches!(self, Self::InReach { hit: Some(_), .. } | Self::HasTag { .. } | Self::Condition { .. })
    }
}
