//! How far a character has been advanced, and what is due next.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::{Host, Input, Time};

/// The inputs that have not been applied yet, in the order of their stamps.
pub(super) type PendingInputs = VecDeque<(Time, Input)>;

/// All that `advance` reads to find that a character has nothing to do.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Schedule {
    /// The earliest stamp that is still accepted.
    pub reached: Time,
    /// The next instant that the character needs for itself, or [`Schedule::POLLING`].
    pub wake: Time,
    pub pending: PendingInputs,
}

impl Schedule {
    /// The `wake` of a character that must poll its host. It is always due, so an idle character needs no other test.
    pub const POLLING: Time = Time::from_flicks(i64::MIN);

    pub fn starting_at(now: Time) -> Self {
        Self { reached: now, wake: now, pending: PendingInputs::new() }
    }

    /// The earliest of a wake time, the next input and the host's next change.
    #[inline]
    pub fn next_due(&self, wake: Time, host: &dyn Host) -> Time {
        let next_input = self.pending.front().map_or(Time::NEVER, |&(stamp, _)| stamp);
        next_input.min(wake).min(host.next_change()).max(self.reached)
    }

    #[inline]
    pub fn reach(&mut self, to: Time) {
        self.reached = self.reached.max(to);
    }

    /// Asks for an instant straight away, after the state has been changed from outside one.
    pub fn wake_at_once(&mut self) {
        self.wake = self.reached;
    }
}
