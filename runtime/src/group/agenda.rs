//! Which members of a group run next.
//!
//! Between two advances there is only a time for each member, side by side. An advance sorts the few that fall within it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::Time;

/// The time of a member that must be asked for its next instant at the next advance. No other is below 0.
const ASK: Time = Time::from_flicks(-1);

/// Into how many stretches of time an advance is cut, to sort it. One with fewer members than this is sorted whole.
const STRETCHES: usize = 64;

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

/// A bit for each of the times that is before `to`, which is above 0.
///
/// It reads the sign from the upper half of each difference, which lets the compiler test four times at once.
#[inline]
fn bits_of_earlier(times: &[Time; 32], to: Time) -> u32 {
    let mut bits = 0;
    for (place, time) in times.iter().enumerate() {
        let upper_half = (time.flicks().wrapping_sub(to.flicks()) >> 32) as i32;
        let ones_if_earlier = (upper_half >> 31).cast_unsigned();
        bits |= ones_if_earlier & (1 << place);
    }
    bits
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
    /// An empty list for sorting them, which keeps its allocation.
    sort_buffer: Vec<Entry>,
    /// How many of those have been taken.
    taken: usize,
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
    #[inline]
    pub fn bring_forward(&mut self, index: usize, at: Time) {
        self.due[index] = self.due[index].min(at);
    }

    pub fn horizon(&self) -> Option<Time> {
        self.horizon
    }

    /// Begins an advance, and lists the members that must be asked for their next instant.
    pub fn open(&mut self, from: Time, to: Time, to_ask: &mut Vec<usize>) {
        self.horizon = Some(to);
        let mut take = |index: usize| {
            let at = self.due[index];
            if from <= at { self.first_due.push(Entry::new(at, index)) } else { to_ask.push(index) }
        };
        let (blocks, rest) = self.due.as_chunks::<32>();
        for (first, block) in (0..).step_by(32).zip(blocks) {
            let mut due = bits_of_earlier(block, to);
            while due != 0 {
                take(first + due.trailing_zeros() as usize);
                due &= due - 1;
            }
        }
        for index in self.due.len() - rest.len()..self.due.len() {
            if self.due[index] < to {
                take(index);
            }
        }
    }

    /// Puts the advance in order, once those members have answered.
    pub fn sort(&mut self, from: Time, to: Time) {
        if self.first_due.len() < STRETCHES {
            self.first_due.sort_unstable();
        } else {
            self.sort_by_stretches(from, to);
        }
        self.is_sorted = true;
    }

    /// They were found in the order of their indices, so a stretch that holds only one instant is in order already.
    fn sort_by_stretches(&mut self, from: Time, to: Time) {
        let shift = (to - from).flicks().ilog2().saturating_sub(STRETCHES.ilog2() - 1);
        let stretch_of = |entry: &Entry| ((entry.at().flicks() - from.flicks()) >> shift) as usize % STRETCHES;
        let mut places = [0; STRETCHES];
        for entry in &self.first_due {
            places[stretch_of(entry)] += 1;
        }
        let mut count_before = 0;
        for place in &mut places {
            count_before += std::mem::replace(place, count_before);
        }
        let sorted = &mut self.sort_buffer;
        sorted.clone_from(&self.first_due);
        for entry in sorted.iter() {
            let place = &mut places[stretch_of(entry)];
            self.first_due[*place] = *entry;
            *place += 1;
        }
        sorted.clear();
        let mut start = 0;
        for end in places {
            self.first_due[start..end].sort_unstable();
            start = end;
        }
    }

    pub fn close(&mut self) {
        self.horizon = None;
        self.first_due.clear();
        self.is_sorted = false;
        self.taken = 0;
    }

    /// Sets when a member needs its next instant.
    #[inline(always)]
    pub fn set(&mut self, index: usize, at: Time) {
        self.due[index] = at;
        if self.horizon.is_some_and(|horizon| at < horizon) {
            self.add(index, at);
        }
    }

    #[inline(never)]
    fn add(&mut self, index: usize, at: Time) {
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
        let waiting = &self.first_due[self.taken..];
        let count = waiting.iter().position(|entry| entry.at() > now).unwrap_or(waiting.len());
        self.taken += count;
        round.extend(waiting[..count].iter().map(|entry| entry.index()).filter(|&index| self.due[index] == now));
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

    /// How many of those that were due as the advance began have been taken.
    #[inline]
    pub fn taken(&self) -> usize {
        self.taken
    }

    /// One of those, by its place in the order of time.
    #[inline]
    pub fn planned(&self, place: usize) -> Option<(Time, usize)> {
        self.first_due.get(place).map(|entry| (entry.at(), entry.index()))
    }
}
