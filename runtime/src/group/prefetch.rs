//! Asking for the memory of the members that run next, while others run.
//!
//! A member is fetched in the three steps of [`crate::actor::prefetch`], each a few members before the next. One with a
//! timer due is needed in stage 1, and is fetched in the order of the agenda. One that has only an input is not needed
//! before stage 4. In a large round it is fetched then, since stage 1 passes it too quickly to hide the wait.

use super::Group;
use crate::actor::prefetch::prefetch;
use crate::{Actor, Time};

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
        if let Some((_, index)) = self.agenda.planned(place) {
            prefetch(&self.actors[index]);
            prefetch(&self.roster.ids()[index]);
        }
        if let Some((_, actor)) = self.needed_early(place.wrapping_sub(ACTOR_LEAD - HEAD_LEAD)) {
            actor.prefetch_head();
        }
        if let Some((at, actor)) = self.needed_early(place.wrapping_sub(ACTOR_LEAD - REST_LEAD)) {
            actor.prefetch_rest(at);
        }
    }

    /// The member at a place of the agenda, with its time, unless stage 4 of its own round will fetch it.
    #[inline(always)]
    fn needed_early(&self, place: usize) -> Option<(Time, &Actor)> {
        let (at, index) = self.agenda.planned(place)?;
        let actor = &self.actors[index];
        let is_deep_in_round =
            || self.agenda.planned(place.wrapping_sub(HEAD_LEAD)).is_some_and(|(earlier, _)| earlier == at);
        (actor.has_timer_due(at) || !is_deep_in_round()).then_some((at, actor))
    }

    /// Fetches for stage 4. `round` begins with the member that is about to run.
    #[inline]
    pub(super) fn prefetch_in_round(&self, round: &[usize], now: Time) {
        let with_only_input =
            |lead: usize| round.get(lead).map(|&index| &self.actors[index]).filter(|actor| !actor.has_timer_due(now));
        if let Some(actor) = with_only_input(HEAD_LEAD) {
            actor.prefetch_head();
        }
        if let Some(actor) = with_only_input(REST_LEAD) {
            actor.prefetch_rest(now);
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
