//! How often each augment event has been broadcast to an ability.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::TagId;
use crate::builtin::tag;

/// The events that nearly every attack brings. They are counted without a search.
const USUAL: [TagId; 4] = [tag::ON_ACTIVATE, tag::ON_EFFECT_APPLYING, tag::ON_HIT, tag::ON_END];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct EventCounts {
    usual: [u32; USUAL.len()],
    others: SmallVec<[(TagId, u32); 2]>,
}

impl EventCounts {
    #[inline(always)]
    pub fn add(&mut self, event: TagId, times: u32) {
        match USUAL.iter().position(|&usual| usual == event) {
            Some(index) => self.usual[index] = self.usual[index].saturating_add(times),
            None => self.add_other(event, times),
        }
    }

    fn add_other(&mut self, event: TagId, times: u32) {
        match self.others.iter_mut().find(|(other, _)| *other == event) {
            Some((_, count)) => *count = count.saturating_add(times),
            None => self.others.push((event, times)),
        }
    }

    /// Starts afresh, and keeps the list's allocation.
    #[inline]
    pub fn clear(&mut self) {
        self.usual = Default::default();
        self.others.clear();
    }

    /// Each event that has been broadcast, with how often.
    pub fn iter(&self) -> impl Iterator<Item = (TagId, u32)> {
        USUAL.into_iter().zip(self.usual).chain(self.others.iter().copied()).filter(|&(_, count)| count > 0)
    }
}

impl FromIterator<(TagId, u32)> for EventCounts {
    fn from_iter<I: IntoIterator<Item = (TagId, u32)>>(events: I) -> Self {
        let mut counts = Self::default();
        for (event, times) in events {
            counts.add(event, times);
        }
        counts
    }
}
