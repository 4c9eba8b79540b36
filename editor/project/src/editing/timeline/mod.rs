//! An ability's timeline as a step, a handshake or the ability itself has it.
//!
//! All times are into the montage, at play rate 1.

mod moving;
mod retiming;

use std::cmp::Ordering;
use std::sync::Arc;

use combowright_runtime::assets::{Ability, Fire, Transition, Window};
use combowright_runtime::{BufferSource, Phase, Time};
pub use retiming::{is_boundary, set_time};

use crate::editing::graph::{Graph, Node};
use crate::{AssetKind, Key, Place, Project, Timebase};

const BOUNDARIES: [&str; 4] = ["startup_end", "active_start", "active_end", "recovery_end"];

#[derive(Clone, Debug)]
pub struct Timeline {
    pub key: Key,
    pub ability: Arc<Ability>,
    pub phases: Option<[Time; 4]>,
    /// The step's, or the ability's when the step has none of its own.
    pub phases_place: Place,
    /// The transition window and its place, unless nothing can follow.
    pub window: Option<(Time, Time, Place)>,
    /// How far ahead of the window a press still reaches it.
    pub reach: Time,
    pub transitions: Vec<(Transition, Place)>,
}

/// Something on a timeline that can be dragged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mark {
    /// Startup End and Active Start, while they stand together.
    Strike,
    StartupEnd,
    ActiveStart,
    ActiveEnd,
    RecoveryEnd,
    Length,
    Hit(usize),
    HitEnd(usize),
    Range(Range, Part),
    Fire(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Range {
    Window,
    Montage(usize),
    Transition(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    Start,
    End,
    /// Both ends, by the start.
    Whole,
}

/// The levels that could set a press's lifetime, from the first that is asked.
#[derive(Clone, Copy, Default)]
pub struct BufferChain<'a> {
    pub step: Option<Time>,
    pub combo: Option<Time>,
    pub root: Option<&'a str>,
    pub character: Option<&'a str>,
}

impl<'a> BufferChain<'a> {
    /// The chain as the `buffer_ttl` at a place begins it. The first root stands for them all.
    pub fn at(project: &'a Project, place: &'a Place, character: Option<&'a str>) -> Self {
        let graph = Graph::new(project, &place.key);
        let step = graph.zip(Node::of(place)).and_then(|(graph, node)| graph.combo.steps.get(node.id()?));
        let own = |kind| (place.key.kind == kind).then_some(&*place.key.id);
        Self {
            step: step.map(|step| step.buffer_ttl),
            combo: graph.map(|graph| graph.combo.buffer_ttl),
            root: own(AssetKind::Ability).or_else(|| Some(&*graph?.roots().next()?.id)),
            character: own(AssetKind::Character).or(character),
        }
    }

    pub fn resolve(self, project: &Project) -> (Time, BufferSource) {
        let root = self.root.and_then(|root| project.ability(root)).map(|root| root.combo.buffer_ttl);
        let character =
            self.character.and_then(|character| project.character(character)).map(|character| character.buffer_ttl);
        let levels = [
            (self.step, Time::ZERO, BufferSource::Step),
            (self.combo, Time::FLICK, BufferSource::Combo),
            (root, Time::ZERO, BufferSource::Ability),
            (character, Time::FLICK, BufferSource::Character),
        ];
        let set = levels
            .into_iter()
            .find_map(|(lifetime, least, source)| Some((lifetime.filter(|&lifetime| lifetime >= least)?, source)));
        set.unwrap_or((project.settings().buffer_ttl, BufferSource::Project))
    }
}

impl Timeline {
    /// An ability outside any combo. `character` is whose buffer counts.
    pub fn of_ability(project: &Project, key: &Key, character: Option<&str>) -> Option<Self> {
        let ability = project.ability(&key.id)?.clone();
        let (open, close) = ability.window_bounds(&ability.combo.window);
        let buffer = BufferChain { root: Some(&key.id), character, ..BufferChain::default() }.resolve(project).0;
        Some(Self {
            phases: ability.phases.is_set().then(|| ability.phases.boundaries()),
            phases_place: key.at("phases"),
            window: (!ability.combo.defaults.is_empty() || ability.combo.window != Window::default())
                .then(|| (open, close, key.at("combo").at("window"))),
            reach: buffer.scaled(ability.stats().play_rate),
            transitions: Vec::new(),
            key: key.clone(),
            ability,
        })
    }

    /// A step's, or for the handshake that of `root`.
    pub fn of_node(graph: Graph<'_>, node: &Node, root: Option<&Key>, character: Option<&str>) -> Option<Self> {
        let Graph { project, key, combo } = graph;
        let mut timeline = match node {
            Node::Entry => Self::of_ability(project, root?, character)?,
            Node::Step(id) => {
                let (step, place) = (combo.steps.get(id)?, node.place(key));
                let mut timeline = Self::of_ability(project, &AssetKind::Ability.key(&step.ability), character)?;
                if step.phases.is_set() || timeline.phases.is_none() {
                    (timeline.phases, timeline.phases_place) =
                        (step.phases.is_set().then(|| step.phases.boundaries()), place.at("phases"));
                }
                let (open, close) = timeline.ability.window_bounds(&step.window);
                let chain = BufferChain {
                    step: Some(step.buffer_ttl),
                    combo: Some(combo.buffer_ttl),
                    root: root.map(|root| &*root.id),
                    character,
                };
                timeline.window = Some((open, close, place.at("window")));
                timeline.reach = chain.resolve(project).0.scaled(timeline.ability.stats().play_rate);
                timeline
            }
            Node::AnyStep | Node::End(_) => return None,
        };
        let list = node.transitions_place(key);
        timeline.transitions = node
            .transitions(combo)
            .iter()
            .enumerate()
            .map(|(index, transition)| (transition.clone(), list.at(index)))
            .collect();
        Some(timeline)
    }

    /// What becomes of the animation, once the montage has been retimed from its clip's length.
    pub fn clip_misfit(&self, timebase: Timebase) -> Option<String> {
        let montage = &self.ability.montage;
        let over = timebase.snap(montage.length - montage.clip.as_ref()?.length?);
        match over.cmp(&Time::ZERO) {
            Ordering::Less => Some(format!("The clip's last {} are cut off", timebase.in_frames(Time::ZERO - over))),
            Ordering::Greater => Some(format!("The clip's last pose holds for {}", timebase.in_frames(over))),
            Ordering::Equal => None,
        }
    }

    /// Every mark, with the narrow ones last so that they lie on top.
    pub fn marks(&self) -> Vec<Mark> {
        let own = self.transitions.iter().enumerate();
        let ranges = self
            .window
            .iter()
            .map(|_| Range::Window)
            .chain((0..self.ability.montage.windows.len()).map(Range::Montage))
            .chain(own.clone().map(|(index, _)| Range::Transition(index)));
        let mut marks = vec![Mark::Length];
        marks.extend(
            ranges.flat_map(|range| [Part::Whole, Part::Start, Part::End].map(|part| Mark::Range(range, part))),
        );
        marks.extend(
            own.filter(|(_, (transition, _))| matches!(transition.fire, Fire::At(_)))
                .map(|(index, _)| Mark::Fire(index)),
        );
        if let Some([startup_end, active_start, ..]) = self.phases {
            marks.extend([Mark::RecoveryEnd, Mark::ActiveEnd]);
            marks.extend(if startup_end == active_start {
                &[Mark::Strike][..]
            } else {
                &[Mark::StartupEnd, Mark::ActiveStart]
            });
        }
        for (index, hit) in self.ability.hits.iter().enumerate() {
            marks.extend(hit.until.map(|_| Mark::HitEnd(index)).into_iter().chain([Mark::Hit(index)]));
        }
        marks
    }

    pub fn phase_at(&self, time: Time) -> Option<Phase> {
        Phase::at(self.phases?, time)
    }

    /// The latest time that it shows.
    pub fn extent(&self) -> Time {
        self.marks().into_iter().filter_map(|mark| self.time(mark)).fold(Time::from_millis(50), Time::max)
    }

    /// A range's two ends, and their places.
    pub fn range(&self, range: Range) -> Option<[(Time, Place); 2]> {
        let of_window = |open, close, place: &Place| [(open, place.at("open")), (close, place.at("close"))];
        Some(match range {
            Range::Window => self.window.as_ref().map(|(open, close, place)| of_window(*open, *close, place))?,
            Range::Montage(index) => {
                let (window, place) =
                    (self.ability.montage.windows.get(index)?, self.key.at("montage").at("windows").at(index));
                [(window.start, place.at("start")), (window.end, place.at("end"))]
            }
            Range::Transition(index) => {
                let ((transition, place), &(open, close, _)) = (self.transitions.get(index)?, self.window.as_ref()?);
                of_window(
                    transition.window.open.unwrap_or(open),
                    transition.window.close.unwrap_or(close),
                    &place.at("window"),
                )
            }
        })
    }

    /// Where a mark stands, and the field that says so.
    pub fn locate(&self, mark: Mark) -> Option<(Time, Place)> {
        let boundary = |index: usize| Some((self.phases?[index], self.phases_place.at(BOUNDARIES[index])));
        let hit = |index: usize| self.key.at("hits").at(index);
        match mark {
            Mark::StartupEnd => boundary(0),
            Mark::Strike | Mark::ActiveStart => boundary(1),
            Mark::ActiveEnd => boundary(2),
            Mark::RecoveryEnd => boundary(3),
            Mark::Length => Some((self.ability.montage.length, self.key.at("montage").at("length"))),
            Mark::Hit(index) => Some((self.ability.hits.get(index)?.at, hit(index).at("at"))),
            Mark::HitEnd(index) => Some((self.ability.hits.get(index)?.until?, hit(index).at("until"))),
            Mark::Range(range, part) => {
                self.range(range).map(|[start, end]| if part == Part::End { end } else { start })
            }
            Mark::Fire(index) => {
                let (transition, place) = self.transitions.get(index)?;
                if let Fire::At(time) = transition.fire { Some((time, place.at("fire"))) } else { None }
            }
        }
    }

    pub fn time(&self, mark: Mark) -> Option<Time> {
        self.locate(mark).map(|(time, _)| time)
    }

    pub fn name(&self, mark: Mark) -> String {
        match mark {
            Mark::Strike | Mark::ActiveStart => "Active start".into(),
            Mark::StartupEnd => "Startup end".into(),
            Mark::ActiveEnd => "Active end".into(),
            Mark::RecoveryEnd => "Recovery end".into(),
            Mark::Length => "Montage end".into(),
            Mark::Hit(index) => format!("Hit {}", index + 1),
            Mark::HitEnd(index) => format!("Hit {} end", index + 1),
            Mark::Fire(index) => format!("Transition {} fires", index + 1),
            Mark::Range(range, part) => {
                let range = match range {
                    Range::Window => "Window".into(),
                    Range::Montage(index) => format!("Montage window {}", index + 1),
                    Range::Transition(index) => format!("Transition {} window", index + 1),
                };
                range + [" opens", " closes", ""][part as usize]
            }
        }
    }
}
