//! Recordings as tests: an accepted outcome, and the first thing that differs from it.

use std::collections::BTreeSet;
use std::sync::Arc;

use combowright_runtime::assets::{OutcomeEvent, Recording};
use combowright_runtime::{Cast, Event, EventKind, Library, Playback, PlaybackError, Time};

use super::difference::first_difference;
use crate::editing::graph::TransitionKey;
use crate::{Edit, Key, Project, Timebase};

/// A recording, played to its end.
#[derive(Clone, Debug)]
pub struct Outcome {
    pub moments: Vec<OutcomeEvent>,
    /// The transitions that fired.
    pub covered: BTreeSet<(Key, TransitionKey)>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum TestResult {
    /// No outcome has been accepted.
    Unaccepted,
    Passes,
    Changed {
        at: Time,
        difference: String,
    },
    Unplayable(String),
}

impl Outcome {
    pub fn of(library: &Arc<Library>, recording: &Recording) -> Result<Self, PlaybackError> {
        Ok(Self::of_events(library, &Cast::of(recording), &Playback::new(library.clone(), recording)?.finish()?))
    }

    pub fn of_events(library: &Library, cast: &Cast, events: &[Event]) -> Self {
        let fired = events.iter().filter_map(|event| {
            if let EventKind::TransitionFired { transition, .. } = event.kind { Some(transition) } else { None }
        });
        Self {
            moments: events.iter().filter_map(|event| cast.outcome_of(event, library)).collect(),
            covered: fired.map(|transition| TransitionKey::of_event(transition, library)).collect(),
        }
    }

    pub fn accept(&self, recording: &Key) -> Edit {
        Edit::Accept(recording.clone(), self.moments.clone())
    }

    /// The first thing in which it differs from an earlier outcome, in words.
    pub fn difference_from(&self, earlier: &Self, timebase: Timebase) -> Option<String> {
        first_difference(&earlier.moments, &self.moments, "before", timebase).map(|(_, words)| words)
    }

    pub fn test_result(&self, recording: &Recording, timebase: Timebase) -> TestResult {
        let Some(accepted) = &recording.accepted else { return TestResult::Unaccepted };
        first_difference(accepted, &self.moments, "accepted", timebase)
            .map_or(TestResult::Passes, |(at, difference)| TestResult::Changed { at, difference })
    }
}

impl TestResult {
    pub fn of(library: &Arc<Library>, recording: &Recording) -> Self {
        match recording.accepted.as_ref().map(|_| Outcome::of(library, recording)) {
            None => Self::Unaccepted,
            Some(Ok(outcome)) => outcome.test_result(recording, Timebase::of(&library.bundle().settings)),
            Some(Err(error)) => Self::Unplayable(error.to_string()),
        }
    }
}

/// The transitions that are not among those `covered`. One that a variant inherits is its base's to cover.
pub fn uncovered(project: &Project, covered: &BTreeSet<(Key, TransitionKey)>) -> Vec<(Key, TransitionKey)> {
    let all = project
        .combos()
        .flat_map(|(key, combo)| TransitionKey::all(combo).map(|(transition_key, _)| (key.clone(), transition_key)));
    let is_own = |(key, transition): &(Key, TransitionKey)| !project.is_inherited(&transition.place(key));
    all.filter(|transition| !covered.contains(transition) && is_own(transition)).collect()
}
