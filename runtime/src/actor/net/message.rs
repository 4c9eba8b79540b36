//! What the roles say to each other.

use serde::{Deserialize, Serialize};

use super::proxy::View;
use super::requests::Request;
use crate::actor::saving::{sealed, unsealed};
use crate::assets::Direction;
use crate::{Error, Input, InputId, Library, Reason};

/// One message. Its contents are the runtime's own, and only the same version and bundle accept it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Message {
    bundle: u64,
    /// Counts the messages from one role to another.
    pub(super) sequence: u64,
    body: Body,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Body {
    Turn(Turn),
    Snapshot(Snapshot),
    View(View),
}

/// What a player did in one instant, and what the client made of it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Turn {
    pub inputs: Vec<Forwarded>,
    pub requests: Vec<Request>,
}

/// The only inputs that a client can give its server.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Forwarded {
    Press(InputId),
    Release(InputId),
    Direction(Direction),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Snapshot {
    pub state: Vec<u8>,
    /// How many of the client's turns it takes in.
    pub turns: u64,
    pub rejected: Vec<(u32, Reason)>,
    /// Whether the game has done something to the character, which the client may not know of.
    pub is_from_game: bool,
}

impl Forwarded {
    pub fn of(input: &Input, library: &Library) -> Option<Self> {
        match input {
            Input::Press(input) => library.id(input).map(Self::Press),
            Input::Release(input) => library.id(input).map(Self::Release),
            Input::Direction(direction) => Some(Self::Direction(*direction)),
            _ => None,
        }
    }

    pub fn input(self, library: &Library) -> Input {
        match self {
            Self::Press(input) => Input::Press(library.name(input).into()),
            Self::Release(input) => Input::Release(library.name(input).into()),
            Self::Direction(direction) => Input::Direction(direction),
        }
    }
}

impl Message {
    pub(super) fn new(library: &Library, sequence: u64, body: Body) -> Self {
        Self { bundle: library.fingerprint(), sequence, body }
    }

    /// Its body, if it is for this library and not one that has been had before.
    pub(super) fn open(self, library: &Library, expected: impl std::ops::RangeBounds<u64>) -> Result<Body, Error> {
        if self.bundle != library.fingerprint() {
            return Err(Error::OtherBundle);
        }
        if expected.contains(&self.sequence) { Ok(self.body) } else { Err(Error::OutOfOrder) }
    }

    /// A compact form, with a checksum.
    pub fn to_bytes(&self) -> Vec<u8> {
        sealed(self)
    }

    /// Reads that form.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        unsealed(bytes)
    }
}
