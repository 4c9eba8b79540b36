//! The ripple retime: time added to or taken out of an ability, with everything later following.

use combowright_runtime::Time;
use combowright_runtime::assets::{Ability, Fire, Phases, StepMoment, Transition, Window};

use crate::editing::graph::{Graph, Node};
use crate::{Edit, Key, Place, Project};

/// Time that is added or taken out at one point of an ability.
#[derive(Clone, Copy, Debug)]
pub struct Ripple {
    /// Times from here on move.
    pub pivot: Time,
    pub by: Time,
    /// Of the phase boundaries that stand right on the pivot, the first that moves. This tells the end of an empty
    /// phase from its start.
    pub from_boundary: usize,
}

/// A stretch of a move whose length can be changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Span {
    Startup,
    Active,
    Recovery,
    /// The whole montage.
    Total,
}

/// A change to the length of one span of a move. The other phases keep their lengths, and all that comes later follows.
///
/// This is the one rule behind a typed boundary, a dragged boundary and a cell of the moves table.
#[derive(Clone, Copy, Debug)]
pub struct Retime {
    pub span: Span,
    /// The time to add, or below zero to take out, in montage time.
    pub by: Time,
    /// The boundaries of the phases that the span is measured by, which may be a step's.
    pub phases: Option<[Time; 4]>,
    /// Whether a montage that is as long as its clip stays so, for as long as Recovery has the time to give.
    pub keeps_clip_length: bool,
}

impl Retime {
    /// The edit to an ability, and to every step that plays it.
    pub fn edit(self, project: &Project, key: &Key) -> Edit {
        let Some(ability) = project.ability(&key.id) else { return Edit::Many(Vec::new()) };
        let end = if self.recovery_makes_room(ability) { ability.montage.length } else { Time::NEVER };
        self.ripple(ability).edit_before(end, project, key)
    }

    fn ripple(self, ability: &Ability) -> Ripple {
        let length = ability.montage.length;
        let (pivot, from_boundary) = match (self.span, self.phases) {
            (Span::Startup, None) => (ability.hits.iter().map(|hit| hit.at).min().unwrap_or_default(), 0),
            // A gap before Active keeps its length, for as long as Startup has time to give.
            (Span::Startup, Some([startup_end, ..])) if startup_end + self.by >= Time::ZERO => (startup_end, 0),
            (Span::Startup, Some([_, active_start, ..])) => (active_start, 0),
            (Span::Active, Some([_, _, active_end, _])) => (active_end, 2),
            (Span::Recovery, Some([.., recovery_end])) => (recovery_end.min(length), 3),
            (Span::Active | Span::Recovery, None) | (Span::Total, _) => (length, 3),
        };
        Ripple { pivot, by: self.by, from_boundary }
    }

    /// Whether Recovery gives or takes the time, so that the montage keeps the length of its clip.
    fn recovery_makes_room(self, ability: &Ability) -> bool {
        let length = ability.montage.length;
        let fits_clip = ability.montage.clip.as_ref().is_some_and(|clip| clip.length == Some(length));
        self.keeps_clip_length
            && fits_clip
            && matches!(self.span, Span::Startup | Span::Active)
            && self.phases.is_some_and(|[_, _, active_end, _]| active_end + self.by < length)
            && ability.hits.iter().all(|hit| hit.until.unwrap_or(hit.at) + self.by < length)
    }
}

struct Shifts {
    ripple: Ripple,
    /// Times from here on stay, and no other passes it.
    end: Time,
    edits: Vec<Edit>,
}

impl Ripple {
    /// Retimes an ability, each step that plays it and their transitions, and the handshakes that it alone opens.
    pub fn edit(self, project: &Project, key: &Key) -> Edit {
        self.edit_before(Time::NEVER, project, key)
    }

    /// The same, for what comes before `end` alone.
    fn edit_before(self, end: Time, project: &Project, key: &Key) -> Edit {
        let mut shifts = Shifts { ripple: self, end, edits: Vec::new() };
        let Some(ability) = project.ability(&key.id) else { return Edit::Many(Vec::new()) };
        shifts.time(key.at("montage").at("length"), ability.montage.length);
        for (index, window) in ability.montage.windows.iter().enumerate() {
            let place = key.at("montage").at("windows").at(index);
            shifts.time(place.at("start"), window.start);
            shifts.time(place.at("end"), window.end);
        }
        for (index, hit) in ability.hits.iter().enumerate() {
            shifts.time(key.at("hits").at(index).at("at"), hit.at);
            shifts.time(key.at("hits").at(index).at("until"), hit.until);
        }
        shifts.phases(&key.at("phases"), &ability.phases);
        shifts.window(&key.at("combo").at("window"), &ability.combo.window);
        for (index, cancel) in ability.cancels.iter().enumerate() {
            shifts.time(key.at("cancels").at(index).at("from"), cancel.from);
            shifts.time(key.at("cancels").at(index).at("until"), cancel.until);
        }
        shifts.time(key.at("move_cancel").at("from"), ability.move_cancel.as_ref().map(|cancel| cancel.from));
        shifts.time(key.at("root_motion").at("at"), ability.root_motion.as_ref().map(|motion| motion.at));
        for (index, travel) in ability.travel.iter().enumerate() {
            shifts.time(key.at("travel").at(index).at("t"), travel.t);
        }
        shifts.time(key.at("tracking").at("until"), ability.tracking.as_ref().and_then(|tracking| tracking.until));
        shifts.time(key.at("swap").at("at"), ability.swap.as_ref().map(|swap| swap.at));
        for graph in project.combos().map(|(key, combo)| Graph { project, key, combo }) {
            if ability.combo.defaults.iter().any(|combo| **combo == *graph.key.id) && graph.openers().eq([key]) {
                shifts.transitions(&Node::Entry.place(graph.key), &graph.combo.entry);
            }
            for (id, step) in graph.combo.steps.iter().filter(|(_, step)| *step.ability == *key.id) {
                let place = Node::Step(id.clone()).place(graph.key);
                shifts.phases(&place.at("phases"), &step.phases);
                shifts.window(&place.at("window"), &step.window);
                shifts.transitions(&place.at("transitions"), &step.transitions);
                for (index, event) in step.events.iter().enumerate().filter(|(_, event)| event.on == StepMoment::Time) {
                    shifts.time(place.at("events").at(index).at("at"), event.at);
                }
            }
        }
        Edit::Many(shifts.edits)
    }
}

impl Shifts {
    /// What stood inside a stretch that is taken out ends up where that began, so nothing changes order.
    fn time(&mut self, place: Place, time: impl Into<Option<Time>>) {
        let Ripple { pivot, by, .. } = self.ripple;
        let moved =
            |time: Time| if time >= pivot { time + by } else { time.min(pivot + by) }.min(self.end).max(Time::ZERO);
        self.edits.extend(
            time.into()
                .filter(|&time| time < self.end && moved(time) != time)
                .map(|time| Edit::set(place, moved(time))),
        );
    }

    fn phases(&mut self, place: &Place, phases: &Phases) {
        let Ripple { pivot, by, from_boundary } = self.ripple;
        let boundaries = ["startup_end", "active_start", "active_end", "recovery_end"]
            .into_iter()
            .zip(phases.boundaries())
            .enumerate();
        for (index, (field, time)) in boundaries.filter(|_| phases.is_set()) {
            if time != pivot || index >= from_boundary || by < Time::ZERO {
                self.time(place.at(field), time);
            }
        }
    }

    fn window(&mut self, place: &Place, window: &Window) {
        self.time(place.at("open"), window.open);
        self.time(place.at("close"), window.close);
    }

    fn transitions(&mut self, place: &Place, transitions: &[Transition]) {
        for (index, transition) in transitions.iter().enumerate() {
            self.window(&place.at(index).at("window"), &transition.window);
            if let Fire::At(time) = transition.fire {
                self.time(place.at(index).at("fire"), time);
            }
        }
    }
}
