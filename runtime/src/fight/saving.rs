//! Saving a fight as bytes.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Fight;
use super::arena::Arena;
use crate::actor::saving::{decode, encode};
use crate::{Actor, Cast, Error, Library, Time};

#[derive(Serialize, Deserialize)]
struct SavedFight {
    cast: Cast,
    /// Each is what [`Actor::save`] gave.
    actors: Vec<Vec<u8>>,
    arena: Arena,
    reached: Time,
    next_tick: Time,
    due: Vec<Time>,
}

impl Fight {
    /// Saves its whole state, for the same bundle and the same version of the runtime to restore.
    pub fn save(&self) -> Vec<u8> {
        encode(&SavedFight {
            cast: Cast::clone(&self.cast),
            actors: self.actors.iter().map(Actor::save).collect(),
            arena: self.arena.clone(),
            reached: self.reached,
            next_tick: self.next_tick,
            due: self.due.clone(),
        })
    }

    /// Restores the fight that [`Fight::save`] saved. Bytes that are damaged, or from another bundle, are refused.
    pub fn restore(library: Arc<Library>, bytes: &[u8]) -> Result<Self, Error> {
        let SavedFight { cast, actors, arena, reached, next_tick, due } = decode(bytes)?;
        let count = actors.len();
        let has_everyone = count > 0 && [cast.iter().count(), arena.fighters.len(), due.len()] == [count; 3];
        if !has_everyone || !arena.is_consistent() {
            return Err(Error::Damaged);
        }
        let actors = actors.iter().map(|saved| Actor::restore(library.clone(), saved)).collect::<Result<_, _>>()?;
        Ok(Self::of_parts(library, cast, actors, arena, reached, next_tick, due))
    }
}
