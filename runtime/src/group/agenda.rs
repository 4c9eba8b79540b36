//! Which members of a group run next.
//!
//! Between two advances there is only a time for each member, side by side. An advance sorts the few that fall within it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::Time;

/// The time of a member that must be asked for its next instant at the next advance.
const ASK: Time = Time::from_flicks(i64::MIN);

/// How many members ahead each of the three steps of prefetching works.
pub(super) const LOOK_AHEAD: [usize; 3] = [8, 4, 2];

/// A time and a member's index as one number, which sorts faster than a pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Entry(i128);

impl Entry {
    fn new(at: Time, index: usize) -> Self {
        Self(i128::from(at.flicks()) << 64 | index as i128)
    }

    fn at(self) -> Time {
        Time::from_flicks((self.0 >> 64) as i64)
    }

    fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Agenda {
    /// When each member needs its next instant. An entry that disagrees with this has been replaced.
    due: Vec<Time>,
    /// The end of the advance that is under way, if one is.
    horizon: Option<Time>,
    /// Those that were due within the advance as it began, earliest first once it is under way.
    first_due: Vec<Entry>,
    is_sorted: bool,
    /// How many of those have been taken, and how many have been looked ahead from.
    taken: usize,
    looked_at: usize,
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
        let due = &self.due[..];
        to_ask.extend((0..).zip(due).filter(|&(_, &at)| at < to).map(|(index, _)| index));
        to_ask.retain(|&index| {
            let is_known = from <= due[index];
            if is_known {
                self.first_due.push(Entry::new(due[index], index));
            }
            !is_known
        });
    }

    /// Puts the advance in order, once those members have answered.
    pub fn sort(&mut self) {
        self.first_due.sort_unstable();
        self.is_sorted = true;
    }

    pub fn close(&mut self) {
        self.horizon = None;
        self.first_due.clear();
        self.is_sorted = false;
        self.taken = 0;
        self.looked_at = 0;
    }

    /// Sets when a member needs its next instant.
    #[inline]
    pub fn set(&mut self, index: usize, at: Time) {
        self.due[index] = at;
        if self.horizon.is_none_or(|horizon| horizon <= at) {
            return;
        }
        if self.is_sorted {
            self.added.push(Reverse(Entry::new(at, index)));
        } else {
            self.first_due.push(Entry::new(at, index));
        }
    }

    /// The earliest time within the advance at which anyone may be due, or [`Time::NEVER`].
    pub fn next_time(&self) -> Time {
        let of_first = self.first_due.get(self.taken).map_or(Time::NEVER, |entry| entry.at());
        let of_added = self.added.peek().map_or(Time::NEVER, |Reverse(entry)| entry.at());
        of_first.min(of_added)
    }

    /// Lists those who are due at the next time, in order.
    pub fn take_due(&mut self, now: Time, round: &mut Vec<usize>) {
        self.looked_at = self.looked_at.max(self.taken);
        while let Some(entry) = self.first_due.get(self.taken).filter(|entry| entry.at() <= now) {
            self.taken += 1;
            if self.due[entry.index()] == now {
                round.push(entry.index());
            }
        }
        let count_of_first = round.len();
        while let Some(&Reverse(entry)) = self.added.peek().filter(|Reverse(entry)| entry.at() <= now) {
            self.added.pop();
            if self.due[entry.index()] == now {
                round.push(entry.index());
            }
        }
        if round.len() > count_of_first {
            round.sort_unstable();
            round.dedup();
        }
    }

    /// Whether the looking ahead has passed the members of this instant, and that many more.
    #[inline]
    pub fn has_looked_past(&self, lead: usize) -> bool {
        self.looked_at >= self.taken + lead
    }

    /// The members at each distance of [`LOOK_AHEAD`]. Each call moves on by one member.
    #[inline]
    pub fn look_ahead(&mut self) -> [Option<usize>; 3] {
        let upcoming = LOOK_AHEAD.map(|distance| self.first_due.get(self.looked_at + distance).map(|it| it.index()));
        self.looked_at += 1;
        upcoming
    }
}
