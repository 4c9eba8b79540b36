//! Asking the processor for a character's state before its instant runs.
//!
//! A crowd does not fit in the cache, and waiting for memory would take longer than its instants do. Each step here reads
//! only what the step before it asked for. None of them changes anything.

use std::mem::offset_of;

use super::Actor;
use super::candidates::Candidate;
use super::controls::BufferedInput;
use super::state::State;
use crate::Time;

const CACHE_LINE: usize = 64;
/// The bytes at the start of a state that every instant reads.
const HEAD_BYTES: usize = offset_of!(State, life).next_multiple_of(CACHE_LINE);
/// The bytes after those that an instant reads unless it is quiet and has no input.
const BODY_BYTES: usize = offset_of!(State, candidates) + size_of::<Candidate>() - HEAD_BYTES;
/// Where the rest of those begin, past the room for more candidates.
const TAIL_START: usize = (offset_of!(State, seed) - size_of::<usize>()) / CACHE_LINE * CACHE_LINE;
const TAIL_END: usize = offset_of!(State, queued) + size_of::<usize>();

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
    pub(crate) fn prefetch_head(&self) {
        prefetch_bytes(&raw const *self.state, HEAD_BYTES);
    }

    /// In place of the second and third steps, for a character that only polls its host.
    #[inline]
    pub(crate) fn prefetch_for_polling(&self) {
        let state = &*self.state;
        prefetch_bytes(state, CACHE_LINE);
        prefetch(&state.target_buffer);
        prefetch(&state.active_abilities);
        prefetch_bytes(&raw const state.candidates, size_of::<Candidate>());
        prefetch_bytes(std::ptr::from_ref(state).wrapping_byte_add(TAIL_START), CACHE_LINE);
    }

    /// The third step: what else its instant at `now` needs.
    #[inline]
    pub(crate) fn prefetch_rest(&self, now: Time) {
        let state = &*self.state;
        if let Some(recorder) = &state.recorder {
            recorder.prefetch();
        }
        let has_input_due = self.schedule.pending.next_stamp() <= now;
        if has_input_due || !state.controls.buffer.is_empty() {
            prefetch_bytes(state.controls.buffer.as_ptr(), size_of::<BufferedInput>());
        }
        if !has_input_due && !state.controls.has_input() && state.plan.is_quiet_at(now) {
            return;
        }
        prefetch_bytes(std::ptr::from_ref(state).wrapping_byte_add(HEAD_BYTES), BODY_BYTES);
        prefetch_bytes(std::ptr::from_ref(state).wrapping_byte_add(TAIL_START), TAIL_END - TAIL_START);
        if self.has_timer_due(now) {
            prefetch_bytes(state.target_buffer.as_ptr(), CACHE_LINE);
        }
    }
}
