//! The ripple retime: time added to or taken out of an ability, with everything later following.

use combowright_runtime::Time;
use combowright_runtime::assets::{Fire, Phases, StepMoment, Transition, Window};

use crate::editing::graph::{Graph, Node};
use crate::{Edit, Key, Place, Project};

#[derive(Clone, Copy, Debug)]
pub struct Ripple {
    /// Times from here on move.
    pub pivot: Time,
    pub by: Time,
    /// Of the phase boundaries that stand right on the pivot, the first that moves. This tells the end of an empty
    /// phase from its start.
    pub from_boundary: usize,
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
    pub(super) fn edit_before(self, end: Time, project: &Project, key: &Key) -> Edit {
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
        shifts.time(key.at("move_cancel").at("from"), ability.move_cancel.as_ref().map(|cancel| cancel.from));
        shifts.time(key.at("root_motion").at("at"), ability.root_motion.as_ref().map(|motion| motion.at));
        shifts.time(key.at("swap").at("at"), ability.swap.as_ref().map(|swap| swap.at));
        for graph in project.combos().filter_map(|(combo, _)| Graph::new(project, combo)) {
            if ability.combo.defaults.iter().any(|combo| **combo == *graph.key.id) && graph.roots().eq([key]) {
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
