//! A recorder as a character's state holds it.

use super::recorder::Recorder;
use crate::Time;

/// A recorder, with a copy of what must be known of it without waiting for its memory.
#[derive(Clone, Debug)]
pub(in crate::actor) struct RecorderHandle {
    pub(super) recorder: Box<Recorder>,
    pub(super) renews_at: Time,
    staged_bytes: u16,
}

impl From<Box<Recorder>> for RecorderHandle {
    #[inline]
    fn from(recorder: Box<Recorder>) -> Self {
        Self { renews_at: recorder.renews_at(), staged_bytes: recorder.staged_bytes(), recorder }
    }
}

impl RecorderHandle {
    /// Asks for the memory that the next instant writes.
    #[inline]
    pub fn prefetch(&self) {
        self.recorder.prefetch(self.staged_bytes);
    }
}
