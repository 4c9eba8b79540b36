//! A stretch of play as bytes, in memory that is allocated once.

use std::io::{self, Write};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::question::{Question, Reply};
use super::staging::LONG;
use crate::actor::in_fight::Incoming;
use crate::actor::pending::PlayerInput;
use crate::actor::state::State;
use crate::{AbilityId, Command, Library, Projectile, TargetId, Time};

/// Room for the state of most characters. A larger one grows it, once.
const STATE_BYTES: usize = 2048;

#[derive(Debug, Serialize, Deserialize)]
pub(in crate::actor) enum Entry<'a> {
    /// An instant begins, this long after the last.
    Instant {
        delay: Time,
        cause: Cause,
    },
    Part(LoggedPart),
    /// One of the things that the last part received.
    Received {
        incoming: Incoming,
        flanked: bool,
    },
    /// A poll found this target, and the instant strikes it whatever the host says then.
    Polled {
        ability: AbilityId,
        hit: usize,
        target: TargetId,
    },
    /// `after` counts the instant's earlier calls that can change the game.
    Answer {
        after: u32,
        question: Question,
        reply: Reply<'a>,
    },
    Launched {
        after: u32,
        projectile: Projectile,
    },
    Player(PlayerInput),
    SetAttribute(&'a str, f64),
    Command(Command),
    /// Any other input, whose JSON follows.
    Input,
    Grant {
        ability: &'a str,
        combo: &'a str,
    },
    Revoke {
        place: usize,
    },
    /// The JSON of the saved grants follows.
    RestoreGrants,
}

/// How things stood as an instant began.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(in crate::actor) struct Cause {
    /// Whether the character would have run it with no word from the game.
    pub is_own: bool,
    /// Whether it had been polling its host since the last instant.
    pub was_polling: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(in crate::actor) enum LoggedPart {
    Timers,
    Hits,
    Land(Projectile, Option<TargetId>),
    Receive,
    Finish,
}

/// The character between two moves, and all that followed.
#[derive(Debug)]
pub(super) struct Segment {
    entries: Vec<u8>,
    /// The most bytes of entries.
    pub capacity: usize,
    pub library: Arc<Library>,
    /// The time of its first instant. An empty segment has none.
    pub began: Option<Time>,
    /// The character just before that instant.
    state: Vec<u8>,
}

/// There is no room for an entry.
pub(super) struct Full;

/// Writes to a list of bytes, and never past a length.
struct Bounded<'a> {
    bytes: &'a mut Vec<u8>,
    limit: usize,
}

impl Write for Bounded<'_> {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes)?;
        Ok(bytes.len())
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        if self.bytes.len() + bytes.len() > self.limit {
            return Err(io::ErrorKind::StorageFull.into());
        }
        self.bytes.extend_from_slice(bytes);
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A clone has all its room too, so that a game which rolls back goes on without growing it.
impl Clone for Segment {
    fn clone(&self) -> Self {
        let mut clone = Self { began: self.began, ..Self::new(&self.library, self.capacity) };
        clone.take_room();
        clone.state.extend_from_slice(&self.state);
        clone.entries.extend_from_slice(&self.entries);
        clone
    }
}

impl Segment {
    pub fn new(library: &Arc<Library>, capacity: usize) -> Self {
        Self { library: library.clone(), began: None, state: Vec::new(), entries: Vec::new(), capacity }
    }

    /// Takes all the memory that it will need, unless it has that already.
    pub fn take_room(&mut self) {
        self.state.reserve_exact(STATE_BYTES.saturating_sub(self.state.len()));
        self.entries.reserve_exact(self.capacity.saturating_sub(self.entries.len()));
    }

    /// Forgets what it held, and begins with a character that is about to run the instant `now`.
    pub fn begin(&mut self, library: &Arc<Library>, state: &State, now: Time) {
        self.library = library.clone();
        self.began = Some(now);
        self.entries.clear();
        self.state.clear();
        // Writing to memory cannot fail.
        _ = rmp_serde::encode::write(&mut self.state, state);
    }

    pub fn state(&self) -> Option<State> {
        rmp_serde::from_slice(&self.state).ok()
    }

    #[inline]
    pub fn entries(&self) -> &[u8] {
        &self.entries
    }

    /// Adds entries that are bytes already.
    #[inline]
    pub fn append(&mut self, entries: &[u8]) -> Result<(), Full> {
        self.writer().write_all(entries).map_err(|_| Full)
    }

    pub fn write(&mut self, entry: &Entry<'_>) -> Result<(), Full> {
        self.append(&[LONG])?;
        postcard::to_io(entry, self.writer()).map(drop).map_err(|_| Full)
    }

    pub fn write_json(&mut self, value: &impl Serialize) -> Result<(), Full> {
        serde_json::to_writer(self.writer(), value).map_err(|_| Full)
    }

    fn writer(&mut self) -> Bounded<'_> {
        Bounded { bytes: &mut self.entries, limit: self.capacity }
    }
}
