//! Asking the processor for a character's state before its instant runs.
//!
//! A crowd does not fit in the cache, and waiting for memory would take longer than its instants do. Each step here reads
//! only what the step before it asked for. None of them changes anything.

use std::mem::offset_of;
use std::ops::Range;

use super::Actor;
use super::candidates::Candidate;
use super::controls::BufferedInput;
use super::state::State;
use crate::Time;

const CACHE_LINE: usize = 64;
/// The bytes of a state that every instant reads.
const HEAD: Range<usize> = 0..offset_of!(State, life).next_multiple_of(CACHE_LINE);
/// What an instant reads besides, unless it is quiet and has no input.
const BODY: Range<usize> = HEAD.end..offset_of!(State, candidates) + size_of::<Candidate>();
/// What a press or a timer reads too. The room for more candidates lies before it.
const TAIL: Range<usize> =
    line_of(offset_of!(State, seed) - size_of::<usize>())..offset_of!(State, queued) + size_of::<usize>();

/// The offset at which a byte's cache line starts.
const fn line_of(offset: usize) -> usize {
    offset / CACHE_LINE * CACHE_LINE
}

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
        self.prefetch_state(HEAD);
    }

    /// The third step: what else its instant at `now` needs.
    #[inline(always)]
    pub(crate) fn prefetch_rest(&self, now: Time) {
        let state = &*self.state;
        let has_input_due = self.schedule.pending.next_stamp() <= now;
        let is_quiet = state.plan.is_quiet_at(now);
        if has_input_due || !state.controls.buffer.is_empty() {
            prefetch_bytes(state.controls.buffer.as_ptr(), size_of::<BufferedInput>());
        }
        if has_input_due || !is_quiet || !state.controls.down.is_empty() {
            self.prefetch_state(BODY);
        }
        if !is_quiet || self.schedule.pending.may_have_press_due(now) {
            self.prefetch_state(TAIL);
        }
        if let Some(recorder) = &state.recorder
            && (has_input_due || !is_quiet)
        {
            recorder.prefetch();
        }
    }

    /// In place of those two steps, for a character that only polls its host.
    #[inline]
    pub(crate) fn prefetch_for_polling(&self) {
        self.prefetch_state(0..CACHE_LINE);
        self.prefetch_state(line_of(offset_of!(State, active_abilities))..BODY.end);
        self.prefetch_state(TAIL.start..TAIL.start + CACHE_LINE);
    }

    #[inline(always)]
    fn prefetch_state(&self, bytes: Range<usize>) {
        prefetch_bytes((&raw const *self.state).wrapping_byte_add(bytes.start), bytes.len());
    }
}
