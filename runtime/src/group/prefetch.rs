//! Asking for the memory of the members that run next, while others run.
//!
//! Members are fetched in the order of the agenda, each in the three steps of [`crate::actor::prefetch`]. Stage 1 passes
//! them too quickly to hide the wait. So the fetching is done in stage 4, far enough ahead to cover the next instant.

use super::Group;
use crate::actor::prefetch::prefetch;

/// How many members lie between the one whose actor is fetched and those at the two later steps.
const HEAD_LAG: usize = 3;
const REST_LAG: usize = 6;
/// How many members ahead of stage 1 the first step works, as a rule and at the least.
const USUAL_LEAD: usize = 48;
const LEAST_LEAD: usize = 10;

/// How far the fetching of an advance has come.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Prefetching {
    /// The next place of the agenda to fetch.
    next: usize,
    /// How many members stage 1 has passed.
    passed: usize,
}

impl Group {
    /// Fetches the first members of an advance.
    pub(super) fn begin_prefetching(&mut self) {
        self.prefetching = Prefetching::default();
        for _ in 0..LEAST_LEAD {
            self.prefetch_next();
        }
    }

    /// Counts a member in stage 1. If it has work there and the fetching has fallen behind, another is fetched.
    #[inline(always)]
    pub(super) fn prefetch_in_stage_one(&mut self, has_work: bool) {
        self.prefetching.passed += 1;
        if has_work && self.prefetching.next < self.prefetching.passed + LEAST_LEAD {
            self.prefetch_next();
        }
    }

    #[inline(always)]
    pub(super) fn prefetch_in_stage_four(&mut self) {
        if self.prefetching.next < self.prefetching.passed + USUAL_LEAD {
            self.prefetch_next();
        }
    }

    /// Takes each of three members one step further.
    #[inline(never)]
    fn prefetch_next(&mut self) {
        let place = self.prefetching.next;
        self.prefetching.next += 1;
        if let Some((_, index)) = self.agenda.planned(place) {
            prefetch(&self.actors[index]);
            prefetch(&self.roster.ids()[index]);
        }
        if let Some((_, index)) = self.agenda.planned(place.wrapping_sub(HEAD_LAG)) {
            self.actors[index].prefetch_head();
        }
        if let Some((at, index)) = self.agenda.planned(place.wrapping_sub(REST_LAG)) {
            self.actors[index].prefetch_rest(at);
        }
    }

    /// The same for members that are asked for their next instant, of whom the first is being asked now.
    #[inline]
    pub(super) fn prefetch_for_planning(&self, members: &[usize]) {
        if let Some(&index) = members.get(LEAST_LEAD) {
            prefetch(&self.actors[index]);
        }
        if let Some(&index) = members.get(LEAST_LEAD - REST_LAG) {
            self.actors[index].prefetch_for_polling();
        }
    }
}
