//! The edit that takes an engine's changes into an ability and its steps.

use combowright_runtime::Time;
use combowright_runtime::assets::Phases;
use serde_json::{Value, json};

use super::abilities::hit_json;
use super::merge::{Change, Figure, Merge, Side, State, StepKey, Subject};
use super::timings::{Mark, Timings};
use crate::editing::starters::phases_json;
use crate::{Edit, Place, Project};

/// One value, and what becomes of it.
struct Outcome<'a> {
    change: &'a Change,
    /// Whether the project takes the engine's version.
    is_taken: bool,
    /// Whether it is a conflict that nobody has settled. It is then asked about again.
    is_open: bool,
}

/// The four phase boundaries that some timings give.
type PhasesOf = fn(&Timings) -> Option<[Time; 4]>;

impl StepKey {
    fn place(&self) -> Place {
        self.combo.at("steps").at(self.id.as_str())
    }
}

impl Outcome<'_> {
    fn merged(&self) -> Figure {
        if self.is_taken { self.change.engine } else { self.change.here }
    }
}

/// One version of the values, as the ability itself has them or as one of its steps does.
fn timings(outcomes: &[Outcome<'_>], step: Option<&StepKey>, version: impl Fn(&Outcome<'_>) -> Figure) -> Timings {
    let mut timings = Timings::default();
    for outcome in outcomes {
        let figure = version(outcome);
        let mark = figure.span().map(Mark::unnamed);
        match (&outcome.change.subject, figure) {
            (Subject::Opens | Subject::Closes, _) if outcome.change.step.as_ref() != step => {}
            (Subject::Opens, _) => timings.opens = mark,
            (Subject::Closes, _) => timings.closes = mark,
            (Subject::Length, Figure::Span(span)) => timings.length = span.start,
            (Subject::PlayRate, Figure::Rate(rate)) => timings.play_rate = rate,
            (Subject::Hit, _) => timings.hits.extend(mark),
            (Subject::Tag(tag), _) => timings.tags.entry(tag.clone()).or_default().extend(mark),
            (Subject::Length | Subject::PlayRate, _) => {}
        }
    }
    timings.hits.sort_by_key(|hit| hit.span);
    for marks in timings.tags.values_mut() {
        marks.sort_by_key(|mark| mark.span);
    }
    timings
}

/// Phases after a merge. A boundary that stood on a hit or on the end moves with it, and one that was tuned stays.
fn followed(current: &Phases, outcomes: &[Outcome<'_>], step: Option<&StepKey>, of: PhasesOf) -> [Time; 4] {
    let taken = of(&timings(outcomes, step, |outcome| outcome.change.taken));
    let before = of(&timings(outcomes, step, |outcome| outcome.change.here));
    let after = of(&timings(outcomes, step, |outcome| outcome.merged()));
    let mut boundaries = current.boundaries();
    let (Some(before), Some(after)) = (before, after) else {
        let is_untouched = boundaries == before.unwrap_or_default();
        return if is_untouched { after.unwrap_or_default() } else { boundaries };
    };
    if !current.is_set() || before == after {
        return boundaries;
    }
    let mut earlier = Time::ZERO;
    for (index, boundary) in boundaries.iter_mut().enumerate() {
        let is_untuned = *boundary == before[index] || taken.is_some_and(|taken| *boundary == taken[index]);
        if is_untuned && before[index] != after[index] {
            *boundary = after[index];
        }
        *boundary = earlier.max(*boundary);
        earlier = *boundary;
    }
    boundaries
}

/// A list of hits or of montage windows with the engine's changes. Its items keep all but their times.
fn merged_list(list: &Value, outcomes: &[&Outcome<'_>], [start, end]: [&str; 2]) -> Vec<Value> {
    let mut items: Vec<_> = list.as_array().into_iter().flatten().cloned().map(Some).collect();
    let mut added = Vec::new();
    for Outcome { change, .. } in outcomes {
        match (change.index.and_then(|index| items.get_mut(index)), change.engine.span(), &change.subject) {
            (Some(Some(item)), Some(span), _) => {
                item[start] = json!(span.start);
                item[end] = json!(span.end);
            }
            (Some(item), ..) => *item = None,
            (None, Some(span), Subject::Tag(tag)) => {
                added.push(json!({ "tag": tag, start: span.start, end: span.end }))
            }
            (None, span, _) => added.extend(span.map(hit_json)),
        }
    }
    let mut items: Vec<_> = items.into_iter().flatten().collect();
    for item in added {
        let later = items.iter().position(|other| other[start].as_f64() > item[start].as_f64());
        items.insert(later.unwrap_or(items.len()), item);
    }
    items
}

impl Merge {
    /// Takes what has moved in the engine, and keeps what was tuned. `settle` says whose version wins a conflict.
    pub fn edit(&self, project: &Project, settle: impl Fn(&Change) -> Option<Side>) -> Edit {
        let outcome = |change| {
            let side = match Change::state(change) {
                State::Moved => Some(Side::Engine),
                State::InStep | State::Tuned => Some(Side::Project),
                State::Conflict => settle(change),
            };
            Outcome { change, is_taken: side == Some(Side::Engine), is_open: side.is_none() }
        };
        let outcomes: Vec<_> = self.values.iter().map(outcome).collect();
        let mut edits = self.value_edits(project, &outcomes);
        edits.extend(self.phase_edits(project, &outcomes));
        // An edge of the window is remembered once, for the ability and all its steps.
        let stays_open = |outcome: &Outcome<'_>| match &outcome.change.subject {
            edge @ (Subject::Opens | Subject::Closes) => {
                outcomes.iter().any(|other| other.is_open && other.change.subject == *edge)
            }
            _ => outcome.is_open,
        };
        let remembered =
            |outcome: &Outcome<'_>| if stays_open(outcome) { outcome.change.taken } else { outcome.change.engine };
        let taken = timings(&outcomes, None, remembered).taken_json();
        edits.push(Edit::Set(self.key.at("montage").at("source").at("taken"), taken));
        Edit::Many(edits)
    }

    fn value_edits(&self, project: &Project, outcomes: &[Outcome<'_>]) -> Vec<Edit> {
        let key = &self.key;
        let mut edits = Vec::new();
        let mut hits = Vec::new();
        let mut tags = Vec::new();
        for outcome in outcomes.iter().filter(|outcome| outcome.is_taken) {
            let change = outcome.change;
            let time = change.engine.span().map(|span| span.start);
            let window = change.step.as_ref().map_or_else(|| key.at("combo"), StepKey::place).at("window");
            match (&change.subject, change.engine) {
                (Subject::Length, _) => edits.push(Edit::set(key.at("montage").at("length"), time)),
                (Subject::PlayRate, Figure::Rate(rate)) => edits.push(Edit::set(key.at("play_rate"), rate)),
                (Subject::PlayRate, _) => {}
                (Subject::Opens, _) => edits.push(Edit::set(window.at("open"), time)),
                (Subject::Closes, _) => edits.push(Edit::set(window.at("close"), time)),
                (Subject::Hit, _) => hits.push(outcome),
                (Subject::Tag(_), _) => tags.push(outcome),
            }
        }
        let lists =
            [(key.at("hits"), hits, ["at", "until"]), (key.at("montage").at("windows"), tags, ["start", "end"])];
        for (place, outcomes, fields) in lists.into_iter().filter(|(_, outcomes, _)| !outcomes.is_empty()) {
            let items = project.value(&place).map(|list| merged_list(list, &outcomes, fields));
            edits.extend(items.map(|items| Edit::set(place, items)));
        }
        edits
    }

    fn phase_edits(&self, project: &Project, outcomes: &[Outcome<'_>]) -> Vec<Edit> {
        let Some(ability) = project.ability(&self.key.id) else { return Vec::new() };
        let own = followed(&ability.phases, outcomes, None, Timings::phases);
        let mut edits = vec![Edit::Set(self.key.at("phases"), phases_json(own))];
        for closing in outcomes.iter().filter(|outcome| outcome.change.subject == Subject::Closes) {
            let Some(step_key) = &closing.change.step else { continue };
            let step = project.combo(&step_key.combo.id).and_then(|combo| combo.steps.get(&step_key.id));
            let Some(step) = step else { continue };
            let mut phases = own;
            if step.phases.is_set() {
                phases = followed(&step.phases, outcomes, Some(step_key), Timings::step_phases);
            } else if let Some(close) = closing.merged().span().filter(|close| closing.is_taken && close.start < own[3])
            {
                // The window now closes before the ability's own Recovery ends.
                phases[3] = close.start.max(own[2]);
            } else {
                continue;
            }
            edits.push(Edit::Set(step_key.place().at("phases"), phases_json(phases)));
        }
        edits
    }
}
