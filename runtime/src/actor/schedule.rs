//! How far a character has been advanced, and what is due next.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicI64, Ordering};

use serde::{Deserialize, Serialize};

use crate::{Host, Input, Time};

/// The inputs that have not been applied yet, in the order of their stamps.
pub(super) type PendingInputs = VecDeque<(Time, Input)>;

/// All that `advance` reads to find that a character has nothing to do.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Schedule {
    /// In flicks. A [`Group`](crate::Group) does not touch a member that has nothing to do. It moves this on when the
    /// game looks at that member, which is through a shared reference.
    reached: AtomicI64,
    /// The next instant that the character needs for itself, or [`Schedule::POLLING`].
    pub wake: Time,
    pub pending: PendingInputs,
}

impl Clone for Schedule {
    fn clone(&self) -> Self {
        Self { reached: self.reached().flicks().into(), wake: self.wake, pending: self.pending.clone() }
    }
}

impl Schedule {
    /// The `wake` of a character that must poll its host. It is always due, so an idle character needs no other test.
    pub const POLLING: Time = Time::from_flicks(i64::MIN);

    pub fn starting_at(now: Time) -> Self {
        Self { reached: now.flicks().into(), wake: now, pending: PendingInputs::new() }
    }

    /// The earliest stamp that is still accepted.
    #[inline]
    pub fn reached(&self) -> Time {
        Time::from_flicks(self.reached.load(Ordering::Relaxed))
    }

    /// The earliest of a wake time, the next input and the host's next change.
    #[inline]
    pub fn next_due(&self, wake: Time, host: &dyn Host) -> Time {
        let next_input = self.pending.front().map_or(Time::NEVER, |&(stamp, _)| stamp);
        next_input.min(wake).min(host.next_change()).max(self.reached())
    }

    #[inline]
    pub fn reach(&self, to: Time) {
        // Those who share a reference all pass the same time, so they need not take turns.
        self.reached.store(self.reached().max(to).flicks(), Ordering::Relaxed);
    }

    /// Asks for an instant straight away, after the state has been changed from outside one.
    pub fn wake_at_once(&mut self) {
        self.wake = self.reached();
    }
}
