//! Saving a character as bytes, and the checksummed encoding that saves and network messages share.

use std::hash::Hasher;
use std::sync::Arc;

use serde::Serialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use super::Actor;
use super::schedule::Schedule;
use super::state::State;
use crate::{Error, Library};

fn checksum(bytes: &[u8]) -> [u8; 8] {
    let mut hasher = fnv::FnvHasher::default();
    hasher.write(bytes);
    hasher.finish().to_le_bytes()
}

/// Writes a value as a checksum and then MessagePack.
pub(crate) fn encode(value: &impl Serialize) -> Vec<u8> {
    // Writing to memory cannot fail, and an empty body would be refused as damaged.
    let body = rmp_serde::to_vec(value).unwrap_or_default();
    [&checksum(&body)[..], &body].concat()
}

/// Reads what [`encode`] wrote.
pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Error> {
    let (&expected, body) = bytes.split_first_chunk().ok_or(Error::Damaged)?;
    if checksum(body) != expected {
        return Err(Error::Damaged);
    }
    rmp_serde::from_slice(body).map_err(|_| Error::Damaged)
}

impl Actor {
    /// Saves its whole state, for the same bundle and the same version of the runtime to restore. What must outlive a
    /// patch goes by name: see [`Actor::saved_grants`].
    pub fn save(&self) -> Vec<u8> {
        let fingerprint = self.library.fingerprint().to_le_bytes();
        [&fingerprint[..], &encode(&(&self.schedule, &self.state))].concat()
    }

    /// Restores the character that [`Actor::save`] saved. Bytes that are damaged, or from another bundle, are refused.
    /// A forged save that is consistent is accepted, so restore only what the game or its server saved.
    pub fn restore(library: Arc<Library>, bytes: &[u8]) -> Result<Self, Error> {
        let (&fingerprint, body) = bytes.split_first_chunk().ok_or(Error::Damaged)?;
        if u64::from_le_bytes(fingerprint) != library.fingerprint() {
            decode::<IgnoredAny>(body)?;
            return Err(Error::OtherBundle);
        }
        let (schedule, state): (Schedule, Box<State>) = decode(body)?;
        if !schedule.pending.is_valid(&library) || !state.is_playable(&library, schedule.reached()) {
            return Err(Error::Damaged);
        }
        let mut actor = Self { library, schedule, state };
        let wakes_at_once = actor.schedule.wake == actor.schedule.reached();
        if !wakes_at_once {
            actor.plan_wake();
        }
        Ok(actor)
    }
}
