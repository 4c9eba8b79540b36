//! Moving one mark by itself, between its neighbours.

use combowright_runtime::Time;

use super::{Mark, Part, Range, Timeline};
use crate::{Edit, Timebase};

impl Timeline {
    /// The shortest montage that still holds its phases, hits and windows.
    fn shortest(&self, frame: Time) -> Time {
        let ends = self.marks().into_iter().filter_map(|mark| match mark {
            Mark::RecoveryEnd | Mark::Hit(_) | Mark::HitEnd(_) | Mark::Range(Range::Montage(_), Part::End) => {
                self.time(mark)
            }
            // A window that closes with the montage may be borrowing its end.
            Mark::Range(range, Part::Start) => self
                .range(range)
                .filter(|[_, (close, _)]| *close == self.ability.montage.length)
                .map(|[(open, _), _]| open + frame),
            _ => None,
        });
        ends.fold(frame, Time::max)
    }

    /// Of the boundaries that stand on one spot with a mark, the one that is free to go towards a time.
    pub fn free_towards(&self, mark: Mark, wanted: Time) -> Mark {
        let start =
            if self.time(Mark::StartupEnd) == self.time(Mark::ActiveStart) { Mark::Strike } else { Mark::ActiveStart };
        let boundaries = [start, Mark::ActiveEnd, Mark::RecoveryEnd];
        let mut together =
            boundaries.into_iter().filter(|&other| boundaries.contains(&mark) && self.time(other) == self.time(mark));
        if Some(wanted) > self.time(mark) {
            // Recovery cannot end later than the montage does.
            together
                .rfind(|&other| other != Mark::RecoveryEnd || self.time(other) < self.time(Mark::Length))
                .unwrap_or(mark)
        } else {
            together.next().unwrap_or(mark)
        }
    }

    /// The edit that takes a mark as near to a time as its neighbours allow. Ranges stay at least a frame long.
    pub fn drag(&self, mark: Mark, wanted: Time, timebase: Timebase) -> Option<Edit> {
        let (now, place) = self.locate(mark)?;
        let (frame, length, phases) = (timebase.frame(), self.ability.montage.length, self.phases.unwrap_or_default());
        let (least, most) = match mark {
            Mark::Strike => (Time::ZERO, phases[2]),
            Mark::StartupEnd => (Time::ZERO, phases[1]),
            Mark::ActiveStart => (phases[0], phases[2]),
            Mark::ActiveEnd => (phases[1], phases[3]),
            Mark::RecoveryEnd => (phases[2].max(frame), length.max(now)),
            Mark::Length => (self.shortest(frame).min(now.max(frame)), Time::LIMIT),
            Mark::Hit(index) => {
                let end = self.time(Mark::HitEnd(index)).unwrap_or(now);
                (Time::ZERO, length.max(end) - (end - now))
            }
            Mark::HitEnd(index) => (self.ability.hits[index].at + frame, length.max(now)),
            Mark::Fire(index) => self.range(Range::Transition(index)).map(|[(open, _), (close, _)]| (open, close))?,
            Mark::Range(range, part) => {
                let [(start, _), (end, _)] = self.range(range)?;
                // A transition window may outlast its montage.
                let last = if matches!(range, Range::Montage(_)) { length.max(end) } else { Time::LIMIT };
                // A transition with only one end of its own borrows the other, which must not cross it either.
                let own = self.transitions.iter().filter(|_| range == Range::Window).map(|(own, _)| &own.window);
                let opens = own.clone().filter(|own| own.close.is_none()).filter_map(|own| own.open);
                let closes = own.filter(|own| own.open.is_none()).filter_map(|own| own.close);
                let (earliest_end, latest_start) =
                    (opens.fold(Time::ZERO, Time::max) + frame, closes.fold(Time::LIMIT, Time::min) - frame);
                match part {
                    Part::Start => (Time::ZERO, latest_start.min(end - frame)),
                    Part::End => (earliest_end.max(start + frame), last),
                    Part::Whole => ((earliest_end - (end - start)).min(start), latest_start.min(last - (end - start))),
                }
            }
        };
        let to = wanted.min(most).max(least).max(Time::ZERO);
        let follower = match mark {
            Mark::Strike => self.locate(Mark::StartupEnd),
            Mark::Hit(index) => self.locate(Mark::HitEnd(index)),
            Mark::Range(range, Part::Whole) => self.locate(Mark::Range(range, Part::End)),
            _ => None,
        };
        let moved = [(now, place)].into_iter().chain(follower).filter(|_| to != now);
        Some(moved.map(|(time, place)| Edit::set(place, time + (to - now))).collect())
    }
}
