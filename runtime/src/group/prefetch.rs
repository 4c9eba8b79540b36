//! Asking for the memory of the members that run next, while others run.
//!
//! Members are fetched in the order of the agenda, each in the three steps of [`crate::actor::prefetch`]. Stage 1 passes
//! one that has only an input too quickly to hide the wait, so the fetching then falls behind, and goes on in stage 4.

use super::Group;
use crate::actor::prefetch::prefetch;

/// How many members lie between the one whose actor is fetched and those at the two later steps.
const HEAD_LAG: usize = 3;
const REST_LAG: usize = 6;
/// How many members past the present instant the first step works.
const LEAD: usize = 10;

impl Group {
    /// Fetches the first members of an advance.
    pub(super) fn begin_prefetching(&mut self) {
        self.prefetched = 0;
        for _ in 0..LEAD {
            self.prefetch_next();
        }
    }

    /// Fetches for a later member while one runs, unless the fetching is far enough ahead.
    #[inline(always)]
    pub(super) fn prefetch_meanwhile(&mut self) {
        if self.prefetched < self.agenda.taken() + LEAD {
            self.prefetch_next();
        }
    }

    /// Takes each of three members one step further.
    #[inline(never)]
    fn prefetch_next(&mut self) {
        let place = self.prefetched;
        self.prefetched += 1;
        if let Some((_, index)) = self.agenda.planned(place) {
            prefetch(&self.actors[index]);
            self.roster.prefetch_id(index);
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
        if let Some(&index) = members.get(LEAD) {
            prefetch(&self.actors[index]);
        }
        if let Some(&index) = members.get(LEAD - REST_LAG) {
            self.actors[index].prefetch_for_polling();
        }
    }
}
