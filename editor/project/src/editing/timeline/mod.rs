//! An ability's timeline, as a step, a handshake or the ability itself has it.
//!
//! All times are into the montage, at play rate 1. The runtime says what each inherited value comes to.

mod buffer;
mod cancels;
mod marks;
mod moving;
mod retiming;

use std::cmp::Ordering;
use std::ops::Range;
use std::sync::Arc;

pub use buffer::buffer_lifetime_at;
pub use cancels::CancelRow;
use combowright_runtime::assets::{Ability, Phases, Transition, Window};
use combowright_runtime::{BufferScope, Library, NodeName, Phase, Time};
pub use marks::{Bar, Mark, Part};
pub use retiming::{is_boundary, set_time};

use crate::editing::graph::{Graph, Node};
use crate::{AssetKind, Key, Place, Project, Timebase};

/// The fields of the four phase boundaries, in order.
const BOUNDARIES: [&str; 4] = ["startup_end", "active_start", "active_end", "recovery_end"];

/// What a timeline draws, and the field behind each part.
#[derive(Clone, Debug)]
pub struct Timeline {
    pub key: Key,
    pub ability: Arc<Ability>,
    /// The phase boundaries, if it has phases.
    pub phases: Option<[Time; 4]>,
    /// Where the phases are: on the step, or on the ability when the step has none of its own.
    pub phases_place: Place,
    /// The transition window, unless nothing can follow.
    pub window: Option<TransitionWindow>,
    /// How far ahead of the window a press still reaches it.
    pub buffer: Time,
    pub transitions: Vec<ListedTransition>,
    pub cancels: Vec<CancelRow>,
}

/// The window of a step or an opener.
#[derive(Clone, Debug)]
pub struct TransitionWindow {
    pub times: Range<Time>,
    pub place: Place,
}

/// A transition, and where it stands in its combo.
#[derive(Clone, Debug)]
pub struct ListedTransition {
    pub transition: Transition,
    pub place: Place,
}

impl Timeline {
    /// The timeline of an ability outside any combo. `character` is the one whose buffer counts.
    pub fn of_ability(project: &Project, library: &Library, key: &Key, character: Option<&str>) -> Option<Self> {
        let ability = project.ability(&key.id)?.clone();
        let has_window = !ability.combo.defaults.is_empty() || ability.combo.window != Window::default();
        let window = has_window.then(|| TransitionWindow {
            times: ability.effective_window(&ability.combo.window),
            place: key.at("combo").at("window"),
        });
        let mut timeline = Self {
            key: key.clone(),
            phases: boundaries(&ability.phases),
            phases_place: key.at("phases"),
            window,
            buffer: Time::ZERO,
            transitions: Vec::new(),
            cancels: Vec::new(),
            ability,
        };
        timeline.cancels = timeline.authored_cancels();
        timeline.set_buffer(library, buffer::scope(library, Some(&key.id), character));
        Some(timeline)
    }

    /// The timeline of a step, or for the handshake that of `opener`.
    pub fn of_node(
        graph: Graph<'_>,
        library: &Library,
        node: &Node,
        opener: Option<&Key>,
        character: Option<&str>,
    ) -> Option<Self> {
        let mut timeline = match node {
            Node::Entry => Self::of_ability(graph.project, library, opener?, character)?,
            Node::Step(id) => {
                let mut timeline = Self::of_step(graph, library, id)?;
                let mut scope = buffer::scope(library, opener.map(|opener| &*opener.id), character);
                scope.combo = library.id(&graph.key.id);
                scope.step = library.id(id);
                timeline.set_buffer(library, scope);
                timeline
            }
            Node::AnyStep | Node::End(_) => return None,
        };
        let list = node.transitions_place(graph.key);
        for (index, transition) in node.transitions(graph.combo).iter().enumerate() {
            timeline.transitions.push(ListedTransition { transition: transition.clone(), place: list.at(index) });
        }
        Some(timeline)
    }

    fn of_step(graph: Graph<'_>, library: &Library, id: &NodeName) -> Option<Self> {
        let step = graph.combo.steps.get(id)?;
        let place = Node::Step(id.clone()).place(graph.key);
        let mut timeline = Self::of_ability(graph.project, library, &AssetKind::Ability.key(&step.ability), None)?;
        let inherits_phases = step.inherit_phases && !step.phases.is_set() && timeline.phases.is_some();
        if !inherits_phases {
            timeline.phases_place = place.at("phases");
        }
        timeline.phases = boundaries(step.effective_phases(&timeline.ability));
        let times = timeline.ability.effective_window(&step.window);
        timeline.window = Some(TransitionWindow { times, place: place.at("window") });
        Some(timeline)
    }

    /// A buffer is not scaled by the play rate, so it covers more of a montage that plays faster.
    fn set_buffer(&mut self, library: &Library, scope: BufferScope) {
        self.buffer = library.buffer_lifetime(scope).lifetime.scaled(self.ability.stats().play_rate);
    }

    /// What becomes of the animation, once the montage has been retimed from its clip's length.
    pub fn clip_misfit(&self, timebase: Timebase) -> Option<String> {
        let montage = &self.ability.montage;
        let longer_by = timebase.snap(montage.length - montage.clip.as_ref()?.length?);
        match longer_by.cmp(&Time::ZERO) {
            Ordering::Less => Some(format!("The clip's last {} are cut off", timebase.words(Time::ZERO - longer_by))),
            Ordering::Greater => Some(format!("The clip's last pose holds for {}", timebase.words(longer_by))),
            Ordering::Equal => None,
        }
    }

    pub fn phase_at(&self, time: Time) -> Option<Phase> {
        Phase::at(self.phases?, time)
    }

    /// The moment that shows the move best: as it strikes.
    pub fn strike(&self) -> Time {
        let strike = self.phases.map(|phases| phases[1]).or(self.ability.hits.first().map(|hit| hit.at));
        strike.unwrap_or(self.ability.montage.length.scaled(0.4))
    }

    /// The latest time that it shows.
    pub fn extent(&self) -> Time {
        const SHORTEST: Time = Time::from_millis(50);
        self.marks().into_iter().filter_map(|mark| self.time(mark)).fold(SHORTEST, Time::max)
    }
}

fn boundaries(phases: &Phases) -> Option<[Time; 4]> {
    phases.is_set().then(|| phases.boundaries())
}
