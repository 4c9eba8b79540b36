//! Which members of a group run next.
//!
//! Between two advances there is only a time for each member, side by side. An advance sorts the few that fall within it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::Time;

/// The time of a member that must be asked for its next instant at the next advance.
const ASK: Time = Time::from_flicks(i64::MIN);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    at: Time,
    index: usize,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Agenda {
    /// When each member needs its next instant. An entry that disagrees with this has been replaced.
    due: Vec<Time>,
    /// The end of the advance that is under way, if one is.
    horizon: Option<Time>,
    /// Those that were due within the advance as it began, latest first.
    sorted: Vec<Entry>,
    /// Those that have become due within it since.
    added: BinaryHeap<Reverse<Entry>>,
}

impl Agenda {
    pub fn add_member(&mut self) {
        self.due.push(ASK);
    }

    pub fn swap_remove_member(&mut self, index: usize) {
        self.due.swap_remove(index);
    }

    pub fn ask_at_next_advance(&mut self, index: usize) {
        self.due[index] = ASK;
    }

    /// Makes a member due by a time, between two advances.
    pub fn bring_forward(&mut self, index: usize, at: Time) {
        self.due[index] = self.due[index].min(at);
    }

    pub fn horizon(&self) -> Option<Time> {
        self.horizon
    }

    /// Begins an advance, and lists the members that must be asked for their next instant.
    pub fn open(&mut self, from: Time, to: Time, to_ask: &mut Vec<usize>) {
        self.horizon = Some(to);
        for (index, &at) in self.due.iter().enumerate().filter(|&(_, &at)| at < to) {
            if at < from {
                to_ask.push(index);
            } else {
                self.sorted.push(Entry { at, index });
            }
        }
        self.sorted.sort_unstable_by(|one, other| other.cmp(one));
    }

    pub fn close(&mut self) {
        self.horizon = None;
    }

    /// Sets when a member needs its next instant.
    pub fn set(&mut self, index: usize, at: Time) {
        self.due[index] = at;
        if self.horizon.is_some_and(|horizon| at < horizon) {
            self.added.push(Reverse(Entry { at, index }));
        }
    }

    /// The earliest time within the advance at which anyone may be due, or [`Time::NEVER`].
    pub fn next_time(&self) -> Time {
        let of_sorted = self.sorted.last().map_or(Time::NEVER, |entry| entry.at);
        let of_added = self.added.peek().map_or(Time::NEVER, |Reverse(entry)| entry.at);
        of_sorted.min(of_added)
    }

    /// Lists those who are due at the next time, in order.
    pub fn take_due(&mut self, now: Time, round: &mut Vec<usize>) {
        while let Some(Entry { index, .. }) = self.sorted.pop_if(|entry| entry.at <= now) {
            round.push(index);
        }
        while let Some(&Reverse(Entry { at, index })) = self.added.peek()
            && at <= now
        {
            self.added.pop();
            round.push(index);
        }
        round.retain(|&index| self.due[index] == now);
        round.sort_unstable();
        round.dedup();
    }
}
