//! Comparing an ability with its animation. Each value has three versions: as it was last taken, as it is in the
//! project, and as it is in the engine. So a change on one side can be told from a change on the other.

use std::collections::BTreeSet;

use combowright_runtime::assets::{Ability, Hit, Window};
use combowright_runtime::{NodeName, Time};

use super::timings::{Mark, Span, Timings};
use crate::wording::{number, same_tag};
use crate::{Key, Project, Timebase};

/// Times that differ by no more than this are the same.
const TOLERANCE: Time = Time::from_flicks(Time::from_millis(1).flicks() / 2);

/// One version of a value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Figure {
    Absent,
    Span(Span),
    Rate(f64),
}

/// Which value of an ability it is.
#[derive(Clone, Debug, PartialEq)]
pub enum Subject {
    Length,
    PlayRate,
    Hit,
    Opens,
    Closes,
    Tag(String),
}

/// What has happened to a value since it was last taken.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum State {
    /// The project and the engine agree.
    InStep,
    /// Only the project's has changed.
    Tuned,
    /// Only the engine's has changed.
    Moved,
    Conflict,
}

/// Whose version settles a conflict.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    Project,
    Engine,
}

/// A step that plays the ability, and so has a window of its own.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct StepKey {
    pub combo: Key,
    pub id: NodeName,
}

/// The three versions of one value.
#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    pub subject: Subject,
    /// As in "hit 2". Changes of one ability that have one title are one to the designer.
    pub title: String,
    pub taken: Figure,
    pub here: Figure,
    pub engine: Figure,
    /// The notify that gives the engine's version.
    pub notify: String,
    /// Where the project's version is in the ability's list of hits or of montage windows.
    pub(super) index: Option<usize>,
    /// The step whose window it is, if it is not the ability's own.
    pub(super) step: Option<StepKey>,
    /// Whether the engine's version would undo tuning of something else, so that it must be asked about.
    is_contested: bool,
    /// Whether it changes nothing in play, as the own window of an ability that is only ever a step does not.
    is_idle: bool,
}

/// Every value of one ability, compared.
#[derive(Clone, Debug, PartialEq)]
pub struct Merge {
    pub key: Key,
    pub(super) values: Vec<Change>,
}

fn distance(one: Time, other: Time) -> Time {
    (one - other).max(other - one)
}

pub(super) fn is_near(one: Time, other: Time) -> bool {
    distance(one, other) <= TOLERANCE
}

impl Figure {
    fn time(time: Option<Time>) -> Self {
        time.map_or(Self::Absent, |time| Self::Span(Span::instant(time)))
    }

    pub fn span(self) -> Option<Span> {
        if let Self::Span(span) = self { Some(span) } else { None }
    }

    fn is_like(self, other: Self) -> bool {
        match (self, other) {
            (Self::Span(one), Self::Span(other)) => {
                is_near(one.start, other.start) && is_near(one.last(), other.last())
            }
            (Self::Rate(one), Self::Rate(other)) => (one - other).abs() < 1e-4,
            (one, other) => one == other,
        }
    }

    /// As in "12f–18f".
    pub fn in_words(self, timebase: Timebase) -> String {
        match self {
            Self::Absent => "none".into(),
            Self::Rate(rate) => number(rate),
            Self::Span(Span { start, end: None }) => timebase.words(start),
            Self::Span(Span { start, end: Some(end) }) => {
                format!("{}–{}", timebase.words(start), timebase.words(end))
            }
        }
    }
}

impl Change {
    fn new(subject: Subject, title: &str, [taken, here, engine]: [Figure; 3]) -> Self {
        let title = title.into();
        Self {
            subject,
            title,
            taken,
            here,
            engine,
            notify: String::new(),
            index: None,
            step: None,
            is_contested: false,
            is_idle: false,
        }
    }

    pub fn state(&self) -> State {
        if self.here.is_like(self.engine) {
            State::InStep
        } else if self.taken.is_like(self.engine) {
            State::Tuned
        } else if self.taken.is_like(self.here) && !self.is_contested {
            State::Moved
        } else if self.is_idle {
            State::Tuned
        } else {
            State::Conflict
        }
    }

    /// What has happened in the engine, as in "hit 1 moved from 12f to 14f".
    pub fn in_words(&self, timebase: Timebase) -> String {
        let [taken, here, engine] = [self.taken, self.here, self.engine].map(|figure| figure.in_words(timebase));
        let title = &self.title;
        let happened = match (self.taken, self.engine, &self.subject) {
            (Figure::Absent, ..) => format!("{title} was added at {engine}"),
            (_, Figure::Absent, _) => format!("{title} at {taken} was removed"),
            (.., Subject::Length | Subject::PlayRate) => format!("{title} changed from {taken} to {engine}"),
            _ => format!("{title} moved from {taken} to {engine}"),
        };
        match self.state() {
            State::Conflict if self.is_contested => format!("{happened}, which conflicts with its tuning here"),
            State::Conflict => format!("{happened}, which conflicts with {here} here"),
            _ => happened,
        }
    }
}

/// For each old span, the index of the new one that it has become. Lists of one length pair up in order. Otherwise
/// the extra spans are those whose absence leaves the rest least moved.
fn paired(old: &[Span], new: &[Span]) -> Vec<Option<usize>> {
    if old.len() > new.len() {
        let reverse = paired(new, old);
        return (0..old.len()).map(|index| reverse.iter().position(|&other| other == Some(index))).collect();
    }
    let extra = new.len() - old.len();
    // `least[i][s]` is the least movement of the first `i` old spans, with `s` new ones passed over.
    let mut least = vec![vec![Time::ZERO; extra + 1]];
    for (index, span) in old.iter().enumerate() {
        let mut row: Vec<Time> = Vec::new();
        for passed in 0..=extra {
            let other = new[index + passed];
            let moved = least[index][passed] + distance(span.start, other.start) + distance(span.last(), other.last());
            row.push(row.last().map_or(moved, |&earlier| moved.min(earlier)));
        }
        least.push(row);
    }
    let mut pairs = vec![None; old.len()];
    let mut passed = extra;
    for index in (0..old.len()).rev() {
        while passed > 0 && least[index + 1][passed] == least[index + 1][passed - 1] {
            passed -= 1;
        }
        pairs[index] = Some(index + passed);
    }
    pairs
}

/// Compares hits, or the windows of one tag. `here` has each span's index in the ability's list.
fn compare_lists(subject: &Subject, taken: &[Mark], mut here: Vec<(Span, usize)>, engine: &[Mark]) -> Vec<Change> {
    here.sort();
    let spans = |marks: &[Mark]| Vec::from_iter(marks.iter().map(|mark| mark.span));
    let here_spans: Vec<_> = here.iter().map(|&(span, _)| span).collect();
    let in_project = paired(&spans(taken), &here_spans);
    let in_engine = paired(&spans(taken), &spans(engine));
    let mut rows: Vec<_> = (0..taken.len()).map(|old| (Some(old), in_project[old], in_engine[old])).collect();
    let mut added_here: Vec<_> = (0..here.len()).filter(|&own| !in_project.contains(&Some(own))).collect();
    for theirs in (0..engine.len()).filter(|&theirs| !in_engine.contains(&Some(theirs))) {
        // What both sides have added at about one time is one thing.
        let span = engine[theirs].span;
        let overlaps = |&own: &usize| {
            here_spans[own].start <= span.last() + TOLERANCE && span.start <= here_spans[own].last() + TOLERANCE
        };
        let twin = added_here.iter().position(overlaps).map(|position| added_here.remove(position));
        rows.push((None, twin, Some(theirs)));
    }
    rows.extend(added_here.into_iter().map(|own| (None, Some(own), None)));
    let change = |(old, own, theirs): (Option<usize>, Option<usize>, Option<usize>)| {
        let spans = [old.map(|old| taken[old].span), own.map(|own| here_spans[own]), theirs.map(|at| engine[at].span)];
        Change {
            notify: theirs.map(|theirs| engine[theirs].notify.clone()).unwrap_or_default(),
            index: own.map(|own| here[own].1),
            ..Change::new(subject.clone(), "", spans.map(|span| span.map_or(Figure::Absent, Figure::Span)))
        }
    };
    let mut changes: Vec<_> = rows.into_iter().map(change).collect();
    changes.sort_by_key(|change| change.here.span().or(change.engine.span()).or(change.taken.span()));
    let is_alone = changes.len() == 1;
    for (number, change) in (1..).zip(&mut changes) {
        change.title = match subject {
            Subject::Tag(tag) if is_alone => tag.clone(),
            Subject::Tag(tag) => format!("{tag} {number}"),
            _ => format!("hit {number}"),
        };
    }
    changes
}

/// Whether a hit has anything that an import would not give it again, such as its damage.
fn has_tuning(hit: &Hit) -> bool {
    let fresh = super::abilities::hit_json(Span { start: hit.at, end: hit.until });
    serde_json::from_value::<Hit>(fresh).ok().as_ref() != Some(hit)
}

fn compare_hits(ability: &Ability, taken: &Timings, engine: &Timings) -> Vec<Change> {
    let here = ability.hits.iter().map(|hit| Span { start: hit.at, end: hit.until }).zip(0..).collect();
    let mut changes = compare_lists(&Subject::Hit, &taken.hits, here, &engine.hits);
    for change in changes.iter_mut().filter(|change| change.engine == Figure::Absent) {
        change.is_contested = change.index.is_some_and(|index| has_tuning(&ability.hits[index]));
    }
    changes
}

/// Only tags that the engine gives or gave are compared. Any other window is the designer's own.
fn compare_tags(ability: &Ability, taken: &Timings, engine: &Timings) -> Vec<Change> {
    let tags: BTreeSet<_> = taken.tags.keys().chain(engine.tags.keys()).collect();
    let mut changes = Vec::new();
    for tag in tags {
        let windows = ability.montage.windows.iter().zip(0..).filter(|(window, _)| same_tag(&window.tag, tag));
        let here = windows.map(|(window, index)| (Span::between(window.start, window.end), index)).collect();
        let [taken, engine] = [taken, engine].map(|timings| timings.tags.get(tag).map_or(&[][..], Vec::as_slice));
        changes.extend(compare_lists(&Subject::Tag(tag.clone()), taken, here, engine));
    }
    changes
}

fn compare_window(window: &Window, taken: &Timings, engine: &Timings) -> [Change; 2] {
    let edge = |subject, title, times: [Option<Time>; 3], mark: &Option<Mark>| Change {
        notify: mark.as_ref().map(|mark| mark.notify.clone()).unwrap_or_default(),
        ..Change::new(subject, title, times.map(Figure::time))
    };
    let mut edges = [
        edge(Subject::Opens, "the window's opening", [taken.open(), window.open, engine.open()], &engine.opens),
        edge(Subject::Closes, "the window's closing", [taken.close(), window.close, engine.close()], &engine.closes),
    ];
    // One edge from each side may leave no window between them.
    let merged = edges.each_ref().map(|edge| if edge.state() == State::Moved { edge.engine } else { edge.here }.span());
    if let [Some(open), Some(close)] = merged
        && close <= open
    {
        for edge in &mut edges {
            edge.is_contested = true;
        }
    }
    edges
}

/// The ability's own window, and that of each step that plays it. One that differs from the rest is named after its step.
fn compare_windows(project: &Project, key: &Key, ability: &Ability, taken: &Timings, engine: &Timings) -> Vec<Change> {
    let mut of_steps = Vec::new();
    for (combo_key, combo) in project.combos() {
        for (id, step) in combo.steps.iter().filter(|(_, step)| *step.ability == *key.id) {
            let step_key = StepKey { combo: combo_key.clone(), id: id.clone() };
            of_steps.push((step_key, compare_window(&step.window, taken, engine)));
        }
    }
    let own = compare_window(&ability.combo.window, taken, engine);
    let only_a_step = of_steps.first().filter(|_| ability.combo.defaults.is_empty());
    let usual = only_a_step.map_or(&own, |(_, edges)| edges).clone();
    let mut changes = Vec::from(own.map(|edge| Change { is_idle: only_a_step.is_some(), ..edge }));
    for (step, edges) in of_steps {
        for (mut edge, usual) in edges.into_iter().zip(&usual) {
            if edge != *usual {
                edge.title += &format!(" in {}/{}", step.combo.id, step.id);
            }
            changes.push(Change { step: Some(step.clone()), ..edge });
        }
    }
    changes
}

impl Merge {
    /// None if the ability has no source.
    pub fn new(project: &Project, key: &Key, engine: &Timings) -> Option<Self> {
        let ability = project.ability(&key.id)?;
        let taken = Timings::taken(&ability.montage.source.as_ref()?.taken);
        let lengths = [taken.length, ability.montage.length, engine.length].map(|length| Figure::time(Some(length)));
        let rates = [taken.play_rate, ability.play_rate, engine.play_rate].map(Figure::Rate);
        let mut values = vec![
            Change::new(Subject::Length, "the length", lengths),
            Change::new(Subject::PlayRate, "the play rate", rates),
        ];
        values.extend(compare_hits(ability, &taken, engine));
        values.extend(compare_tags(ability, &taken, engine));
        values.extend(compare_windows(project, key, ability, &taken, engine));
        Some(Self { key: key.clone(), values })
    }

    /// The values in one of some states, each title once.
    fn in_states(&self, states: [State; 2]) -> impl Iterator<Item = &Change> {
        let mut titles = BTreeSet::new();
        let in_play = self.values.iter().filter(|change| !change.is_idle);
        in_play.filter(move |change| states.contains(&change.state()) && titles.insert(&change.title))
    }

    /// What has changed in the engine, and is not yet in the project.
    pub fn changes(&self) -> impl Iterator<Item = &Change> {
        self.in_states([State::Moved, State::Conflict])
    }

    /// What has been tuned in the project, and is not yet in the engine.
    pub fn tuning(&self) -> impl Iterator<Item = &Change> {
        self.in_states([State::Tuned, State::Conflict])
    }

    pub fn has_conflict(&self) -> bool {
        self.values.iter().any(|change| change.state() == State::Conflict)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_span_that_was_added_or_removed_is_the_one_that_leaves_the_rest_least_moved() {
        let spans =
            |starts: &[i64]| Vec::from_iter(starts.iter().map(|&start| Span::instant(Time::from_millis(start))));

        assert_eq!(paired(&spans(&[100, 500]), &spans(&[480, 900])), [Some(0), Some(1)]);
        assert_eq!(paired(&spans(&[100, 500]), &spans(&[120, 300, 520])), [Some(0), Some(2)]);
        assert_eq!(paired(&spans(&[100, 300, 500]), &spans(&[310, 500])), [None, Some(0), Some(1)]);
        assert_eq!(paired(&spans(&[100]), &[]), [None]);
    }
}
