//! The pose that the character is shown in.

use combowright_project::editing::timeline::Timeline;
use combowright_project::{AssetKind, Key};
use combowright_runtime::{Phase, Time};

/// A moment of an ability.
#[derive(Clone, Debug, PartialEq)]
pub struct AbilityPose {
    pub ability: Key,
    pub position: Time,
    pub phase: Option<Phase>,
}

impl AbilityPose {
    pub fn on(timeline: &Timeline, position: Time) -> Self {
        Self { ability: timeline.key.clone(), position, phase: timeline.phase_at(position) }
    }

    pub fn playing(playback: &combowright_runtime::Playback) -> Option<Self> {
        let actor = playback.actor();
        actor.playing().map(|playing| Self {
            ability: AssetKind::Ability.key(actor.library().name(playing.ability)),
            position: playing.position,
            phase: actor.phase(),
        })
    }
}
