//! How far a character has been run, and what is to come.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::{Input, Time};

/// Inputs that have not been applied yet, by their stamps.
pub(super) type Pending = VecDeque<(Time, Input)>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Agenda {
    /// The earliest stamp that is still accepted.
    pub reached: Time,
    /// The next instant that the character needs for itself.
    pub wake: Time,
    pub pending: Pending,
}

impl Agenda {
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
