//! Moving one mark by itself, between its neighbours.

use std::sync::Arc;

use combowright_runtime::Time;

use super::{Bar, Mark, Part, Timeline, set_time};
use crate::{Edit, Project, Timebase};

/// How far a mark may be dragged each way.
struct Limits {
    earliest: Time,
    latest: Time,
}

fn between(earliest: Time, latest: Time) -> Limits {
    Limits { earliest, latest }
}

impl Timeline {
    /// Of the boundaries that stand on one spot with a mark, the one that is free to go towards a time.
    pub fn free_towards(&self, mark: Mark, wanted: Time) -> Mark {
        let has_gap = self.time(Mark::StartupEnd) != self.time(Mark::ActiveStart);
        let active_start = if has_gap { Mark::ActiveStart } else { Mark::StartupIntoActive };
        let boundaries = [active_start, Mark::ActiveEnd, Mark::RecoveryEnd];
        if !boundaries.contains(&mark) {
            return mark;
        }
        let mut on_one_spot = boundaries.into_iter().filter(|&other| self.time(other) == self.time(mark));
        // Recovery cannot end later than the montage does.
        let can_go_later = |other: &Mark| *other != Mark::RecoveryEnd || self.time(*other) < self.time(Mark::Length);
        let free = if Some(wanted) > self.time(mark) { on_one_spot.rfind(can_go_later) } else { on_one_spot.next() };
        free.unwrap_or(mark)
    }

    /// The edit that takes a mark as near to a time as its neighbours allow. A window stays at least a frame long.
    pub fn drag(&self, mark: Mark, wanted: Time, timebase: Timebase) -> Option<Edit> {
        if let Mark::Bar(bar, part) = mark
            && bar.is_cancel()
        {
            return self.drag_cancel(bar, part, wanted, timebase.frame());
        }
        let now = self.time(mark)?;
        let limits = self.limits(mark, timebase.frame())?;
        let by = wanted.min(limits.latest).max(limits.earliest).max(Time::ZERO) - now;
        let follower = match mark {
            Mark::StartupIntoActive => Some(Mark::StartupEnd),
            Mark::Hit(index) => Some(Mark::HitEnd(index)),
            Mark::Bar(bar, Part::Whole) => Some(Mark::Bar(bar, Part::End)),
            _ => None,
        };
        let mut edits = Vec::new();
        if by != Time::ZERO {
            for (time, place) in [mark].into_iter().chain(follower).filter_map(|moved| self.locate(moved)) {
                edits.push(Edit::set(place, time + by));
            }
        }
        Some(Edit::Many(edits))
    }

    /// For a hit or a window that is wanted past the montage's end: the length that would hold it, and the edit that
    /// lengthens the move and puts it there.
    pub fn lengthen_for(&self, project: &Project, mark: Mark, wanted: Time) -> Option<(Time, Edit)> {
        let timebase = project.timebase();
        let now = self.time(mark)?;
        let end_follows_by = match mark {
            Mark::Hit(index) => self.time(Mark::HitEnd(index)).map_or(Time::ZERO, |end| end - now),
            Mark::Bar(bar, _) if bar.is_cancel() => return None,
            Mark::Bar(bar, Part::Whole) => self.bar_times(bar)?.end - now,
            Mark::HitEnd(_) | Mark::Bar(_, Part::End) => Time::ZERO,
            _ => return None,
        };
        let end = wanted + end_follows_by;
        if wanted <= now || end <= self.ability.montage.length {
            return None;
        }
        // A hit gets a frame after it.
        let length = if matches!(mark, Mark::Hit(_)) { end + timebase.frame() } else { end };
        let lengthen = set_time(project, &self.key.at("montage").at("length"), length).ok()?;
        let mut longer = self.clone();
        Arc::make_mut(&mut longer.ability).montage.length = length;
        let place_it = if longer.time(mark) == Some(wanted) { None } else { longer.drag(mark, wanted, timebase) };
        Some((length, [lengthen].into_iter().chain(place_it).collect()))
    }

    /// A mark that is already past the montage's end is not pulled back to it.
    fn limits(&self, mark: Mark, frame: Time) -> Option<Limits> {
        let now = self.time(mark)?;
        let length = self.ability.montage.length;
        let [startup_end, active_start, active_end, recovery_end] = self.phases.unwrap_or_default();
        Some(match mark {
            Mark::StartupIntoActive => between(Time::ZERO, active_end),
            Mark::StartupEnd => between(Time::ZERO, active_start),
            Mark::ActiveStart => between(startup_end, active_end),
            Mark::ActiveEnd => between(active_start, recovery_end),
            Mark::RecoveryEnd => between(active_end.max(frame), length.max(now)),
            Mark::Length => between(self.shortest_montage(frame).min(now.max(frame)), Time::LIMIT),
            Mark::Hit(index) => {
                let end = self.time(Mark::HitEnd(index)).unwrap_or(now);
                between(Time::ZERO, length.max(end) - (end - now))
            }
            Mark::HitEnd(index) => between(self.ability.hits[index].at + frame, length.max(now)),
            Mark::Fire(index) => {
                let window = self.bar_times(Bar::Transition(index))?;
                between(window.start, window.end)
            }
            Mark::Bar(bar, part) => self.bar_limits(bar, part, frame)?,
        })
    }

    fn bar_limits(&self, bar: Bar, part: Part, frame: Time) -> Option<Limits> {
        let times = self.bar_times(bar)?;
        let width = times.end - times.start;
        // A transition window may outlast its montage.
        let latest_end = match bar {
            Bar::Montage(_) => self.ability.montage.length.max(times.end),
            _ => Time::LIMIT,
        };
        // A transition with only one end of its own inherits the other, which must not cross it either.
        let mut earliest_end = frame;
        let mut latest_start = Time::LIMIT - frame;
        for listed in self.transitions.iter().filter(|_| bar == Bar::Window) {
            match (listed.transition.window.open, listed.transition.window.close) {
                (Some(open), None) => earliest_end = earliest_end.max(open + frame),
                (None, Some(close)) => latest_start = latest_start.min(close - frame),
                _ => {}
            }
        }
        Some(match part {
            Part::Start => between(Time::ZERO, latest_start.min(times.end - frame)),
            Part::End => between(earliest_end.max(times.start + frame), latest_end),
            Part::Whole => between((earliest_end - width).min(times.start), latest_start.min(latest_end - width)),
        })
    }

    /// The shortest montage that still holds its phases, hits and windows.
    fn shortest_montage(&self, frame: Time) -> Time {
        let needs = |mark: Mark| match mark {
            Mark::RecoveryEnd | Mark::Hit(_) | Mark::HitEnd(_) | Mark::Bar(Bar::Montage(_), Part::End) => {
                self.time(mark)
            }
            // A window that closes with the montage may be inheriting that end.
            Mark::Bar(bar, Part::Start) => {
                let times = self.bar_times(bar)?;
                (times.end == self.ability.montage.length).then(|| times.start + frame)
            }
            _ => None,
        };
        self.marks().into_iter().filter_map(needs).fold(frame, Time::max)
    }
}
