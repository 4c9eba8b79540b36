//! An ability's timing, and the rules for phases and windows that steps share with it.

use combowright_runtime::assets::{Ability, Activation, Application, Effect, NumberType, Operation, Phases, Window};
use combowright_runtime::{AbilityView, Time, builtin};

use super::{Checker, Code, Problem};
use crate::editing::starters::phases_json;
use crate::wording::same_tag;
use crate::{Asset, Edit, Key, Place};

impl Checker<'_> {
    pub(super) fn abilities(&mut self) {
        for (key, document) in self.assets() {
            match &document.asset {
                Asset::Ability(ability) => self.ability(key, ability),
                Asset::Effect(effect) => self.effect(key, effect),
                _ => {}
            }
        }
    }

    fn effect(&mut self, key: &Key, effect: &Effect) {
        if !effect.ticks.is_empty() && effect.duration != Some(Time::ZERO) && effect.period == Time::ZERO {
            self.positive(key.at("period"), "The time between ticks", 0.0);
        }
        for (index, _) in effect.modifiers.iter().enumerate().filter(|(_, modifier)| modifier.op == Operation::Override)
        {
            self.report(
                Code::AttributeMutation,
                key.at("modifiers").at(index).at("op"),
                "An attribute cannot be overridden: add to it or multiply it.",
            );
        }
    }

    fn ability(&mut self, key: &Key, ability: &Ability) {
        let length = ability.montage.length;
        // A negative length has been reported as a negative time, and a passive ability never ends.
        if length == Time::ZERO && !matches!(ability.activation, Activation::Passive | Activation::OnSpawn) {
            self.positive(key.at("montage").at("length"), "The montage's length", 0.0);
        }
        self.play_rate(key, ability);
        self.phases(&key.at("phases"), &ability.phases, Some(ability));
        if !ability.combo.defaults.is_empty() || ability.combo.window != Window::default() {
            self.window(&key.at("combo").at("window"), ability.window_bounds(&ability.combo.window));
        }
        for (index, window) in ability.montage.windows.iter().enumerate() {
            let place = key.at("montage").at("windows").at(index);
            self.ordered(place.at("end"), "The montage window", (window.start, window.end));
            if let Some(problem) = self.within(place.at("end"), "The montage window ends", window.end, length)
                && window.start >= length
            {
                problem.fix("Remove the window", Edit::Remove(place));
            }
        }
        for (index, hit) in ability.hits.iter().enumerate() {
            let place = key.at("hits").at(index);
            if let Some(problem) = self.within(place.at("at"), &format!("Hit {} lands", index + 1), hit.at, length) {
                let moved = [Edit::set(place.at("at"), length), Edit::Remove(place.at("until"))];
                problem.fix("Move it to the montage's end", Edit::from_iter(moved));
            } else if let Some(until) = hit.until.filter(|&until| until != hit.at) {
                self.ordered(place.at("until"), "The hit's window", (hit.at, until));
                self.within(place.at("until"), "The hit's window ends", until, length);
            }
            self.applications(&place.at("applies"), &hit.applies);
        }
        self.applications(&key.at("applies"), &ability.applies);
        let moments = [
            (
                "move_cancel",
                "from",
                "The movement cancel begins",
                ability.move_cancel.as_ref().map(|cancel| cancel.from),
            ),
            ("root_motion", "at", "The root motion starts", ability.root_motion.as_ref().map(|motion| motion.at)),
            ("swap", "at", "The weapon swap happens", ability.swap.as_ref().map(|swap| swap.at)),
        ];
        for (record, field, what, time) in moments {
            time.into_iter().for_each(|time| _ = self.within(key.at(record).at(field), what, time, length));
        }
    }

    fn play_rate(&mut self, key: &Key, ability: &Ability) {
        self.positive(key.at("play_rate"), "The play rate", ability.play_rate);
        let declared = ability.properties.iter().rfind(|(tag, _)| same_tag(tag, builtin::PLAY_RATE));
        let Some(id) = self.library.id(&key.id).filter(|_| declared.is_some() || ability.play_rate > 0.0) else {
            return;
        };
        let played = self.library.ability_stats(id).play_rate;
        let authored = match declared {
            Some(_) => {
                AbilityView::new(self.library, &key.id, 1).ok().and_then(|view| view.property(builtin::PLAY_RATE))
            }
            None => Some(ability.play_rate),
        };
        if let Some(authored) = authored.filter(|&authored| authored != played) {
            let place = declared.map_or(key.at("play_rate"), |(tag, _)| key.at("properties").at(tag).at("base"));
            let message =
                format!("The play rate is {authored}, which is past the runtime's limit, so it plays at {played}.");
            let problem = self.report(Code::ClampedPlayRate, place.clone(), message);
            // A whole-number property would round the limit of 0.01 back to zero.
            if declared.is_none_or(|(_, property)| property.number_type != NumberType::Integer || played >= 1.0) {
                problem.fix(format!("Set it to {played}"), Edit::set(place, played));
            }
        }
    }

    pub(super) fn applications(&mut self, place: &Place, applications: &[Application]) {
        for (index, application) in applications.iter().enumerate() {
            if !application.tags.is_empty() && application.seconds.is_none_or(|seconds| seconds == Time::ZERO) {
                let place = place.at(index).at("seconds");
                self.report(Code::NoDuration, place.clone(), "These tags have no time to last, so they do nothing.")
                    .fix("Give them 1 s", Edit::set(place, 1));
            }
        }
    }

    fn within(&mut self, place: Place, what: &str, time: Time, length: Time) -> Option<&mut Problem> {
        (time > length && length > Time::ZERO).then(|| {
            let message = format!("{what} at {}, past the montage's end at {}.", self.time(time), self.time(length));
            let problem = self.report(Code::PastMontage, place.clone(), message);
            problem.fix("Move it to the montage's end", Edit::set(place, length));
            problem
        })
    }

    pub(super) fn phases(&mut self, place: &Place, phases: &Phases, ability: Option<&Ability>) {
        const NAMES: [(&str, &str); 4] = [
            ("startup_end", "Startup ends"),
            ("active_start", "Active starts"),
            ("active_end", "Active ends"),
            ("recovery_end", "Recovery ends"),
        ];
        let (times, length) = (phases.boundaries(), ability.map_or(Time::ZERO, |ability| ability.montage.length));
        if !phases.is_set() {
            return;
        }
        if let Some(index) = (1..4).find(|&index| times[index] < times[index - 1]) {
            let message = format!(
                "{} at {}, before {} at {}.",
                NAMES[index].1,
                self.time(times[index]),
                NAMES[index - 1].1,
                self.time(times[index - 1])
            );
            // Later boundaries give way, Active keeps a frame, and Recovery runs to the montage's end.
            let mut sorted = times;
            for index in 1..4 {
                if sorted[index] < sorted[index - 1] {
                    sorted[index] =
                        [sorted[0], sorted[1] + self.project.timebase().frame(), sorted[2].max(length)][index - 1];
                }
            }
            self.report(Code::PhaseOrder, place.at(NAMES[index].0), message)
                .fix("Put them in order", Edit::Set(place.clone(), phases_json(sorted)));
            return;
        }
        let first_hit = ability.into_iter().flat_map(|ability| &ability.hits).map(|hit| hit.at).min();
        if let Some(at) = first_hit.filter(|at| (Time::ZERO..times[0]).contains(at)) {
            let message = format!("A hit lands at {}, before Startup ends at {}.", self.time(at), self.time(times[0]));
            self.report(Code::HitInStartup, place.at("startup_end"), message)
                .fix("Start Active at the hit", Edit::Set(place.clone(), phases_json([at, at, times[2], times[3]])));
        }
        if times[1] == times[2] && times[2] < times[3] && first_hit.is_some() {
            let end = (times[2] + self.project.timebase().frame()).min(times[3]);
            self.report(
                Code::EmptyWindow,
                place.at("active_end"),
                "Active has no length, though the ability has a hit.",
            )
            .fix("Give it a frame", Edit::set(place.at("active_end"), end));
        }
        if times[0] < times[1] {
            let message = format!("No phase is live for {} before Active starts.", self.time(times[1] - times[0]));
            self.report(Code::PhaseGap, place.at("active_start"), message)
                .fix("Close the gap", Edit::set(place.at("startup_end"), times[1]));
        }
        if let Some(index) = times.iter().position(|&time| time > length && length > Time::ZERO) {
            let message = format!(
                "{} at {}, past the montage's end at {}.",
                NAMES[index].1,
                self.time(times[index]),
                self.time(length)
            );
            let clipped = phases_json(times.map(|time| time.min(length)));
            self.report(Code::PastMontage, place.at(NAMES[index].0), message)
                .fix("Move it to the montage's end", Edit::Set(place.clone(), clipped));
        }
    }

    pub(super) fn window(&mut self, place: &Place, bounds: (Time, Time)) {
        if bounds.0 < bounds.1 {
            return;
        }
        let field =
            if self.project.value(&place.at("close")).is_some_and(|close| !close.is_null()) { "close" } else { "open" };
        self.ordered(place.at(field), "The window", bounds);
    }

    fn ordered(&mut self, place: Place, what: &str, (open, close): (Time, Time)) {
        if close < open {
            let message = format!("{what} closes at {}, before it opens at {}.", self.time(close), self.time(open));
            self.report(Code::WindowOrder, place, message);
        } else if close == open && open > Time::ZERO {
            self.report(
                Code::EmptyWindow,
                place,
                format!("{what} opens and closes at {}, so it is never open.", self.time(open)),
            );
        }
    }
}
