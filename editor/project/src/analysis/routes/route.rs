//! A route as it is listed: its figures, and the tolerance of each transition.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use combowright_runtime::assets::{Cue, Recording, Transition};
use combowright_runtime::{AbilityId, AttributeId, Library, Time};

use super::against::Effects;
use super::gesture::Gesture;
use crate::Timebase;
use crate::editing::graph::Label;

/// An opener and the transitions after it.
pub struct Route {
    pub moves: Vec<RouteMove>,
    pub damage: f64,
    pub poise: f64,
    /// The time from the first input until the last ability ends.
    pub duration: Time,
    pub cost: Vec<(AttributeId, f64)>,
    /// Whether more than one of its abilities hits, and the target is never free between the hits.
    pub is_true_combo: bool,
    /// The transitions for which the player does something.
    pub transitions: Vec<Arc<RouteTransition>>,
    /// Whether it has the most transitions that the bound allows, and more could follow.
    pub is_at_bound: bool,
    /// What it does to the opponent, if the search had one. Its other figures are then against that opponent too.
    pub effects: Option<Effects>,
    pub(super) recording: Recording,
}

/// One ability of a route.
#[derive(Clone, Copy)]
pub struct RouteMove {
    pub ability: AbilityId,
    /// The level of the charge that was released for it, if one was.
    pub charge_level: Option<usize>,
    /// Whether the character is struck during it, and parries.
    pub parries: bool,
}

/// A transition of a route, and when its input works.
pub struct RouteTransition {
    pub transition: Arc<Transition>,
    /// The ability that it activates, unless it leads to an end.
    pub ability: Option<AbilityId>,
    /// When the route's recording gives the input.
    pub at: Time,
    /// Every time at which the input works, with the earlier inputs as they are.
    pub tolerance: Vec<Range<Time>>,
    /// When the input before it was complete. It is not tried sooner.
    pub earliest: Time,
    /// How many moves come before it.
    pub moves_before: usize,
    pub(super) gesture: Gesture,
    pub(super) earlier_cues: Vec<Cue>,
}

impl Route {
    /// A recording that plays it.
    pub fn recording(&self) -> &Recording {
        &self.recording
    }

    pub fn damage_per_second(&self) -> f64 {
        if self.duration > Time::ZERO { self.damage / self.duration.seconds() } else { 0.0 }
    }

    /// The time that its hardest transition allows.
    pub fn tightest(&self) -> Option<Time> {
        self.transitions.iter().map(|transition| transition.width()).min()
    }

    /// The route up to a transition, with that transition's input at another time.
    pub fn retimed(&self, transition: &RouteTransition, at: Time) -> Option<Recording> {
        let gesture = &transition.gesture;
        let mut recording = self.recording.clone();
        recording.inputs = gesture.added(&transition.earlier_cues, at + gesture.lead())?.cues;
        recording.duration = None;
        Some(recording)
    }

    /// Its abilities in words: "slash > backslash > smash (level 2)".
    pub fn title(&self, library: &Library) -> String {
        let name = |made: &RouteMove| match made.charge_level {
            _ if made.parries => format!("{} (hit parried)", library.name(made.ability)),
            Some(0) => format!("{} (held)", library.name(made.ability)),
            Some(level) => format!("{} (level {level})", library.name(made.ability)),
            None => library.name(made.ability).to_owned(),
        };
        self.moves.iter().map(name).collect::<Vec<_>>().join(" > ")
    }

    pub fn named_cost<'a>(&self, library: &'a Library) -> BTreeMap<&'a str, f64> {
        self.cost.iter().map(|&(attribute, amount)| (library.name(attribute), amount)).collect()
    }
}

impl RouteTransition {
    /// The length of the longest range in its tolerance.
    pub fn width(&self) -> Time {
        let length = |range: &Range<Time>| if range.end == Time::NEVER { Time::NEVER } else { range.end - range.start };
        self.tolerance.iter().map(length).max().unwrap_or_default()
    }

    /// Its tolerance in words, with the name that the route's title has: "light to backslash, from 21f to 54f: 33f".
    pub fn words(&self, library: &Library, timebase: Timebase) -> String {
        let range_words = |range: &Range<Time>| match range.end {
            Time::NEVER => format!("from {} on", timebase.words(range.start)),
            end => {
                format!(
                    "from {} to {}: {}",
                    timebase.words(range.start),
                    timebase.words(end),
                    timebase.words(end - range.start)
                )
            }
        };
        let ranges: Vec<_> = self.tolerance.iter().map(range_words).collect();
        let input = Label::of(&self.transition, timebase).input();
        let to = self.ability.map_or("the end", |ability| library.name(ability));
        format!("{input} to {to}, {}", ranges.join(", or "))
    }
}
