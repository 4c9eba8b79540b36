//! A character as bytes.

use std::hash::Hasher;
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Actor;
use super::agenda::Agenda;
use super::state::State;
use crate::{Error, Library};

fn checksum(bytes: &[u8]) -> [u8; 8] {
    let mut hasher = fnv::FnvHasher::default();
    hasher.write(bytes);
    hasher.finish().to_le_bytes()
}

/// A value behind its checksum. Ids are positions in a library, so damage must be caught before they are used.
pub(super) fn sealed(value: &impl Serialize) -> Vec<u8> {
    // Writing to memory cannot fail, and an empty body would be refused as damaged.
    let body = rmp_serde::to_vec(value).unwrap_or_default();
    [&checksum(&body)[..], &body].concat()
}

pub(super) fn unsealed<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Error> {
    let (_, body) = bytes.split_first_chunk().filter(|(sum, body)| **sum == checksum(body)).ok_or(Error::Damaged)?;
    rmp_serde::from_slice(body).map_err(|_| Error::Damaged)
}

impl Actor {
    /// Its whole state, for the same bundle and the same version of the runtime to restore. What must outlive a patch
    /// goes by name: see [`Actor::saved_grants`].
    pub fn save(&self) -> Vec<u8> {
        [&self.library.fingerprint().to_le_bytes()[..], &sealed(&(&self.agenda, &self.state))].concat()
    }

    /// The character that [`Actor::save`] saved. Bytes that are damaged, or from another bundle, are refused. A forged
    /// save cannot crash the game, but can cheat, so restore only what the game or its server saved.
    pub fn restore(library: Arc<Library>, bytes: &[u8]) -> Result<Self, Error> {
        let (&fingerprint, body) = bytes.split_first_chunk().ok_or(Error::Damaged)?;
        if u64::from_le_bytes(fingerprint) != library.fingerprint() {
            unsealed::<serde::de::IgnoredAny>(body)?;
            return Err(Error::OtherBundle);
        }
        let (agenda, state): (Agenda, Box<State>) = unsealed(body)?;
        let has_valid_inputs = agenda.pending.iter().all(|(_, input)| input.check(&library).is_ok());
        if !has_valid_inputs || !state.is_playable(&library, agenda.reached) {
            return Err(Error::Damaged);
        }
        let mut actor = Self { library, agenda, state };
        if actor.agenda.wake != actor.agenda.reached {
            actor.plan_wake();
        }
        Ok(actor)
    }
}
