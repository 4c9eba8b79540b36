//! How far a character has been run, and what is to come.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::{Host, Input, Time};

/// Inputs that have not been applied yet, by their stamps.
pub(super) type Pending = VecDeque<(Time, Input)>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Agenda {
    /// The earliest stamp that is still accepted.
    pub reached: Time,
    /// The next instant that the character needs for itself, or [`Agenda::POLLING`].
    pub wake: Time,
    pub pending: Pending,
}

impl Agenda {
    /// The `wake` of a character that must poll its host. It is always due, so an idle character needs no other test.
    pub const POLLING: Time = Time::from_flicks(i64::MIN);

    /// The earliest of a wake time, the next input and the host's next change.
    #[inline]
    pub fn next_due(&self, wake: Time, host: &dyn Host) -> Time {
        let next_input = self.pending.front().map_or(Time::NEVER, |&(stamp, _)| stamp);
        next_input.min(wake).min(host.next_change()).max(self.reached)
    }

    pub fn starting_at(now: Time) -> Self {
        Self { reached: now, wake: now, pending: Pending::new() }
    }

    #[inline]
    pub fn reach(&mut self, to: Time) {
        self.reached = self.reached.max(to);
    }

    /// For when the state has been changed from outside an instant.
    pub fn wake_at_once(&mut self) {
        self.wake = self.reached;
    }
}
