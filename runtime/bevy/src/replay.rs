//! Playing a recording by the game's clock.

use bevy::prelude::*;
use combowright_runtime::assets::Recording;
use combowright_runtime::{Event, Playback, PlaybackError};

use crate::clock::Clock;
use crate::{CombatBundle, CombatEvent};

/// Plays a recording as the editor's preview does, and writes its events as [`CombatEvent`]s.
///
/// A recording brings its own world: stand-ins, a fight or a capture's answers. So a replay does not ask the game's
/// host, meets no [`Fighter`](crate::Fighter), and keeps the bundle that it began with.
#[derive(Component, Debug)]
pub struct Replay {
    playback: Playback,
    clock: Clock,
    has_failed: bool,
}

impl Replay {
    /// A recording at its start.
    pub fn new(bundle: &CombatBundle, recording: &Recording) -> Result<Self, PlaybackError> {
        let playback = Playback::new(bundle.library().clone(), recording)?;
        Ok(Self { playback, clock: Clock::default(), has_failed: false })
    }

    /// Its characters, and where they stand in a fight.
    pub fn playback(&self) -> &Playback {
        &self.playback
    }

    /// Whether nothing more will happen.
    pub fn is_over(&self) -> bool {
        self.has_failed || self.playback.next_instant().is_none()
    }
}

pub(crate) fn advance(
    time: Res<Time>,
    mut replays: Query<(Entity, &mut Replay)>,
    mut events: Local<Vec<Event>>,
    mut messages: MessageWriter<CombatEvent>,
) {
    for (entity, mut replay) in replays.iter_mut().filter(|(_, replay)| !replay.is_over()) {
        let end = replay.clock.tick(time.delta());
        if let Err(error) = replay.playback.run_through(end, &mut events) {
            error!("The replay {entity} {error}");
            replay.has_failed = true;
        }
        let library = replay.playback.actor().library();
        messages.write_batch(events.drain(..).map(|event| CombatEvent { entity, event, library: library.clone() }));
    }
}
