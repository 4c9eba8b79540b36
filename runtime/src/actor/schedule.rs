//! How far a character has been advanced, and what is due next.

use std::sync::atomic::{AtomicI64, Ordering};

use serde::{Deserialize, Serialize};

use super::pending::{InputList, PendingInputs};
use crate::{Host, Time};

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
    pub const POLLING: Time = Time::AT_ONCE;

    pub fn starting_at(now: Time) -> Self {
        Self { reached: now.flicks().into(), wake: now, pending: InputList::new().into() }
    }

    /// The earliest stamp that is still accepted.
    #[inline]
    pub fn reached(&self) -> Time {
        Time::from_flicks(self.reached.load(Ordering::Relaxed))
    }

    /// The earliest of a wake time, the next input and the host's next change.
    #[inline]
    pub fn next_due(&self, wake: Time, host: &dyn Host) -> Time {
        self.pending.next_stamp().min(wake).min(host.next_change()).max(self.reached())
    }

    #[inline]
    pub fn reach(&self, to: Time) {
        // Those who share a reference all pass the same time, so they need not take turns.
        self.reached.store(self.reached().max(to).flicks(), Ordering::Relaxed);
    }
}
