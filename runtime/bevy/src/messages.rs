//! What the plug-in tells the game.

use std::sync::Arc;

use bevy::prelude::{Entity, Message};
use combowright_runtime::{Event, Id, Kind, Library};

/// One thing that happened to a fighter, or in a replay. A frame's events are in the order of their times.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct CombatEvent {
    /// The entity of the [`Fighter`](crate::Fighter) or the [`Replay`](crate::Replay).
    pub entity: Entity,
    /// What happened, and when. Its `actor` is set only in the replay of a fight.
    pub event: Event,
    /// The library that its ids belong to. During a reload, that is not the same for every fighter.
    pub library: Arc<Library>,
}

impl CombatEvent {
    /// The name of one of the event's ids, such as its ability.
    pub fn name<K: Kind>(&self, id: Id<K>) -> &str {
        self.library.name(id)
    }
}

/// A fighter that was already in play has taken a new bundle.
#[derive(Message, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct BundleTaken {
    /// The entity of the [`Fighter`](crate::Fighter).
    pub entity: Entity,
}
