//! Asking for the memory of the members that run next, while others run.
//!
//! A member is fetched in the three steps of [`crate::actor::prefetch`], each a few members before the next.

use super::Group;
use crate::actor::prefetch::prefetch;

/// How many members ahead of the one that runs each step works.
const ACTOR_LEAD: usize = 8;
const HEAD_LEAD: usize = 4;
const REST_LEAD: usize = 2;

impl Group {
    /// Fetches the first members of an advance.
    pub(super) fn begin_prefetching(&mut self) {
        self.prefetched = 0;
        for _ in 0..ACTOR_LEAD {
            self.prefetch_next();
        }
    }

    /// Moves one place on in the agenda, unless that is far enough past this instant.
    #[inline(always)]
    pub(super) fn prefetch_next(&mut self) {
        if self.prefetched < self.agenda.taken() + ACTOR_LEAD {
            self.prefetch_at(self.prefetched);
            self.prefetched += 1;
        }
    }

    /// Takes each of three members one step further. The latest of them is at this place of the agenda.
    #[inline(never)]
    fn prefetch_at(&self, place: usize) {
        let at_lead = |lead: usize| {
            let (at, index) = self.agenda.planned(place.wrapping_sub(ACTOR_LEAD - lead))?;
            Some((at, self.actors.get(index)?))
        };
        if let Some((_, actor)) = at_lead(ACTOR_LEAD) {
            prefetch(actor);
        }
        if let Some((_, actor)) = at_lead(HEAD_LEAD) {
            actor.prefetch_head();
        }
        if let Some((at, actor)) = at_lead(REST_LEAD) {
            actor.prefetch_rest(at);
        }
    }

    /// The same for members that are asked for their next instant, of whom the first is being asked now.
    #[inline]
    pub(super) fn prefetch_for_planning(&self, members: &[usize]) {
        if let Some(&index) = members.get(ACTOR_LEAD) {
            prefetch(&self.actors[index]);
        }
        if let Some(&index) = members.get(HEAD_LEAD) {
            self.actors[index].prefetch_for_polling();
        }
    }
}
