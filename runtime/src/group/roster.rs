//! The ids of a group's members, and where each of them is in its lists.

use rustc_hash::FxHashMap;

use crate::TargetId;
use crate::actor::prefetch::prefetch;

#[derive(Clone, Debug, Default)]
pub(super) struct Roster {
    /// By index.
    ids: Vec<TargetId>,
    /// The members whose id is not their index. A game that counts its members from 0 has none, and so never waits for
    /// the memory of either list.
    others: FxHashMap<TargetId, usize>,
}

impl Roster {
    #[inline]
    pub fn ids(&self) -> &[TargetId] {
        &self.ids
    }

    #[inline]
    pub fn id_at(&self, index: usize) -> TargetId {
        if self.others.is_empty() { TargetId(index as u64) } else { self.ids[index] }
    }

    /// Asks for the memory that [`Roster::id_at`] reads.
    #[inline]
    pub fn prefetch_id(&self, index: usize) {
        if !self.others.is_empty() {
            prefetch(&self.ids[index]);
        }
    }

    #[inline]
    pub fn index_of(&self, id: TargetId) -> Option<usize> {
        let as_index = usize::try_from(id.0).ok().filter(|&index| index < self.ids.len());
        if self.others.is_empty() {
            return as_index;
        }
        as_index.filter(|&index| self.ids[index] == id).or_else(|| self.others.get(&id).copied())
    }

    /// Adds a new id at the end.
    pub fn push(&mut self, id: TargetId) {
        self.ids.push(id);
        self.note_place(self.ids.len() - 1);
    }

    /// Removes an id, and moves the last one to its place.
    pub fn swap_remove(&mut self, index: usize) {
        self.others.remove(&self.ids.swap_remove(index));
        self.note_place(index);
    }

    fn note_place(&mut self, index: usize) {
        let Some(&id) = self.ids.get(index) else { return };
        if id.0 == index as u64 {
            self.others.remove(&id);
        } else {
            self.others.insert(id, index);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_id_is_found_where_it_is_as_members_come_and_go() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut roster = Roster::default();
        for _ in 0..2000 {
            let id = TargetId(random.u64(0..12));
            match roster.index_of(id) {
                Some(index) => roster.swap_remove(index),
                None => roster.push(id),
            }
            for id in (0..12).map(TargetId) {
                assert_eq!(roster.index_of(id), roster.ids().iter().position(|&other| other == id));
            }
            for (index, &id) in roster.ids().iter().enumerate() {
                assert_eq!(roster.id_at(index), id);
            }
        }
    }
}
