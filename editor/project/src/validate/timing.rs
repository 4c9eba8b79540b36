//! The rules for phases and windows, which abilities and steps share.

use std::ops::Range;

use combowright_runtime::Time;
use combowright_runtime::assets::{Ability, Phases};

use super::{Checker, Code, Problem};
use crate::editing::starters::phases_json;
use crate::{Edit, Place};

/// One of the four phase boundaries.
struct Boundary {
    field: &'static str,
    /// What happens at it, to begin a sentence.
    words: &'static str,
}

const BOUNDARIES: [Boundary; 4] = [
    Boundary { field: "startup_end", words: "Startup ends" },
    Boundary { field: "active_start", words: "Active starts" },
    Boundary { field: "active_end", words: "Active ends" },
    Boundary { field: "recovery_end", words: "Recovery ends" },
];

impl Checker<'_> {
    /// Checks phases, and how they suit the ability that plays with them, if that is known.
    pub(super) fn phases(&mut self, place: &Place, phases: &Phases, ability: Option<&Ability>) {
        let length = ability.map_or(Time::ZERO, |ability| ability.montage.length);
        let hit_times = || ability.into_iter().flat_map(|ability| &ability.hits).map(|hit| hit.at);
        if !phases.is_set() || !self.phases_in_order(place, phases, hit_times().max(), length) {
            return;
        }
        if let Some(first_hit) = hit_times().min() {
            self.phases_suit_hit(place, phases, first_hit);
        }
        if let Some(last_hit) = hit_times().max() {
            self.hit_in_recovery(place, phases, last_hit, length);
        }
        if phases.startup_end < phases.active_start {
            let gap = phases.active_start - phases.startup_end;
            let message = format!("No phase is live for {} before Active starts.", self.time(gap));
            self.report(Code::PhaseGap, place.at("active_start"), message)
                .fix("Close the gap", Edit::set(place.at("startup_end"), phases.active_start));
        }
        let times = phases.boundaries();
        for (boundary, time) in BOUNDARIES.iter().zip(times) {
            if let Some(problem) = self.within_montage(place.at(boundary.field), boundary.words, time, length) {
                let clipped = phases_json(times.map(|time| time.min(length)));
                problem.fix("Move it to the montage's end", Edit::Set(place.clone(), clipped));
                break;
            }
        }
    }

    /// Reports the first boundary that is out of order, and says whether all are in order.
    fn phases_in_order(&mut self, place: &Place, phases: &Phases, last_hit: Option<Time>, length: Time) -> bool {
        let times = phases.boundaries();
        let Some(index) = (1..times.len()).find(|&index| times[index] < times[index - 1]) else { return true };
        let message = format!(
            "{} at {}, before {} at {}.",
            BOUNDARIES[index].words,
            self.time(times[index]),
            BOUNDARIES[index - 1].words,
            self.time(times[index - 1])
        );
        // Later boundaries give way, Active lasts a frame past the hits, and Recovery runs to the montage's end.
        let [startup_end, mut active_start, mut active_end, mut recovery_end] = times;
        active_start = active_start.max(startup_end);
        if active_end < active_start {
            let last_hit = last_hit.filter(|&at| at < length).unwrap_or_default();
            active_end = active_start.max(last_hit) + self.project.timebase().frame();
        }
        if recovery_end < active_end {
            recovery_end = active_end.max(length);
        }
        let sorted = phases_json([startup_end, active_start, active_end, recovery_end]);
        self.report(Code::PhaseOrder, place.at(BOUNDARIES[index].field), message)
            .fix("Put them in order", Edit::Set(place.clone(), sorted));
        false
    }

    fn phases_suit_hit(&mut self, place: &Place, phases: &Phases, first_hit: Time) {
        let [startup_end, active_start, active_end, recovery_end] = phases.boundaries();
        if (Time::ZERO..startup_end).contains(&first_hit) {
            let message =
                format!("A hit lands at {}, before Startup ends at {}.", self.time(first_hit), self.time(startup_end));
            let from_hit = phases_json([first_hit, first_hit, active_end, recovery_end]);
            self.report(Code::HitInStartup, place.at("startup_end"), message)
                .fix("Start Active at the hit", Edit::Set(place.clone(), from_hit));
        }
        if active_start == active_end && active_end < recovery_end {
            let a_frame_later = (active_end + self.project.timebase().frame()).min(recovery_end);
            self.report(
                Code::EmptyWindow,
                place.at("active_end"),
                "Active has no length, though the ability has a hit.",
            )
            .fix("Give it a frame", Edit::set(place.at("active_end"), a_frame_later));
        }
    }

    fn hit_in_recovery(&mut self, place: &Place, phases: &Phases, last_hit: Time, length: Time) {
        let [startup_end, active_start, active_end, recovery_end] = phases.boundaries();
        if active_end < last_hit && last_hit <= length {
            let message =
                format!("A hit lands at {}, after Active ends at {}.", self.time(last_hit), self.time(active_end));
            let after_hit = (last_hit + self.project.timebase().frame()).min(length);
            let through_hit = phases_json([startup_end, active_start, after_hit, recovery_end.max(after_hit)]);
            self.report(Code::HitInRecovery, place.at("active_end"), message)
                .fix("End Active after the hit", Edit::Set(place.clone(), through_hit));
        }
    }

    /// Reports a time that lies past the montage's end. `what` begins the sentence: "The weapon swap happens".
    pub(super) fn within_montage(
        &mut self,
        place: Place,
        what: &str,
        time: Time,
        length: Time,
    ) -> Option<&mut Problem> {
        if time <= length || length <= Time::ZERO {
            return None;
        }
        let message = format!("{what} at {}, past the montage's end at {}.", self.time(time), self.time(length));
        let problem = self.report(Code::PastMontage, place.clone(), message);
        problem.fix("Move it to the montage's end", Edit::set(place, length));
        Some(problem)
    }

    /// Checks a transition window. A problem is reported at its close, unless only its opening was authored.
    pub(super) fn window(&mut self, place: &Place, window: Range<Time>) {
        if window.is_empty() {
            let has_close = self.project.value(&place.at("close")).is_some_and(|close| !close.is_null());
            let field = if has_close { place.at("close") } else { place.at("open") };
            self.opens_before_closing(field, "The window", window);
        }
    }

    pub(super) fn opens_before_closing(&mut self, place: Place, what: &str, window: Range<Time>) {
        let Range { start: open, end: close } = window;
        if close < open {
            let message = format!("{what} closes at {}, before it opens at {}.", self.time(close), self.time(open));
            self.report(Code::WindowOrder, place, message);
        } else if close == open && open > Time::ZERO {
            let message = format!("{what} opens and closes at {}, so it is never open.", self.time(open));
            self.report(Code::EmptyWindow, place, message);
        }
    }
}
