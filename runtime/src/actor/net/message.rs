//! What the roles say to each other.

use std::ops::RangeBounds;

use serde::{Deserialize, Serialize};

use super::proxy::ProxyState;
use super::requests::{Rejection, Request};
use crate::actor::pending::PlayerInput;
use crate::actor::saving::{decode, encode};
use crate::{Error, Library};

/// One message. Its contents are the runtime's own, and only the same version and bundle accept it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Message {
    /// The fingerprint of the sender's library.
    bundle: u64,
    /// Counts the messages from one role to another.
    pub(super) sequence: u64,
    body: Body,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Body {
    /// From a client to its server.
    #[serde(rename = "turn")]
    Inputs(InputPacket),
    /// From a server to its client.
    #[serde(rename = "snapshot")]
    Snapshot(Snapshot),
    /// From a server to the proxies.
    #[serde(rename = "view")]
    ProxyState(ProxyState),
    /// From a server to its client: the fingerprint of a library that the client may swap to.
    #[serde(rename = "offer")]
    Offer(u64),
    /// From either to the other: the sender has swapped to the library with this fingerprint.
    #[serde(rename = "swapped")]
    Swapped(u64),
}

/// What a player did in one instant, and what the client made of it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct InputPacket {
    /// These are the only inputs that a client can give its server.
    pub inputs: Vec<PlayerInput>,
    pub requests: Vec<Request>,
}

/// The server's whole state of a character, for the client to compare with its own.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Snapshot {
    pub state: Vec<u8>,
    /// How many of the client's packets the state includes.
    pub packets: u64,
    pub rejected: Vec<Rejection>,
    /// Whether the game has done something to the character, which the client may not know of.
    pub is_from_game: bool,
}

impl Message {
    pub(super) fn new(library: &Library, sequence: u64, body: Body) -> Self {
        Self { bundle: library.fingerprint(), sequence, body }
    }

    /// Takes its body, if it is for this library and its sequence number is one that is expected.
    pub(super) fn into_body(self, library: &Library, expected: impl RangeBounds<u64>) -> Result<Body, Error> {
        if !self.is_for(library) {
            return Err(Error::OtherBundle);
        }
        self.into_body_of_any_library(expected)
    }

    pub(super) fn is_for(&self, library: &Library) -> bool {
        self.bundle == library.fingerprint()
    }

    pub(super) fn into_body_of_any_library(self, expected: impl RangeBounds<u64>) -> Result<Body, Error> {
        if !expected.contains(&self.sequence) {
            return Err(Error::OutOfOrder);
        }
        Ok(self.body)
    }

    /// Writes it in a compact form, with a checksum.
    pub fn to_bytes(&self) -> Vec<u8> {
        encode(self)
    }

    /// Reads what [`Message::to_bytes`] wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        decode(bytes)
    }
}
