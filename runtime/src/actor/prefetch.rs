//! Asking the processor for a character's state before its instant runs.
//!
//! A crowd does not fit in the cache, and waiting for memory would take longer than its instants do. Each step here reads
//! only what the step before it asked for. None of them changes anything.

use std::mem::offset_of;

use super::Actor;
use super::candidates::Candidate;
use super::controls::BufferedInput;
use super::state::State;

const CACHE_LINE: usize = 64;
/// The bytes at the start of a state that every instant reads.
const HOT_BYTES: usize = offset_of!(State, candidates) + size_of::<usize>() + size_of::<Candidate>();

/// Asks for the first `bytes` at an address.
#[inline]
pub(super) fn prefetch_bytes<T>(address: *const T, bytes: usize) {
    const NEAREST_CACHE: i32 = 0;
    for offset in (0..bytes).step_by(CACHE_LINE) {
        branches::prefetch_read_data::<u8, NEAREST_CACHE>(address.cast::<u8>().wrapping_add(offset));
    }
}

#[inline]
pub(crate) fn prefetch<T>(value: &T) {
    prefetch_bytes(value, size_of::<T>());
}

impl Actor {
    /// The second step, after the actor itself.
    #[inline]
    pub(crate) fn prefetch_state(&self) {
        prefetch_bytes(&raw const *self.state, HOT_BYTES);
        prefetch_bytes(&raw const self.state.observation, CACHE_LINE);
        if let Some(next_input) = self.schedule.pending.front() {
            prefetch_bytes(next_input, CACHE_LINE);
        }
    }

    /// The third step: the lists that the state points to.
    #[inline]
    pub(crate) fn prefetch_lists(&self) {
        let state = &*self.state;
        if !self.schedule.pending.is_empty() || !state.controls.buffer.is_empty() {
            prefetch_bytes(state.controls.buffer.as_ptr(), size_of::<BufferedInput>());
        }
        if let Some(recorder) = &state.recorder {
            recorder.prefetch();
        }
        if self.must_poll() {
            prefetch_bytes(state.target_buffer.as_ptr(), CACHE_LINE);
        }
    }
}
