//! The sample projects: what holds for all of them, and in a module each, the outcomes that their notes promise.
//!
//! The expected times and numbers follow from the assets by the combat rules, so they also check the accepted
//! outcomes. `UPDATE=1 cargo test -p combowright-project samples` puts edited files back into the canonical form.

mod enemy;
mod imported;
mod knight;
mod movesets;
mod roguelite;
mod spellblade;
mod third_person;

use std::collections::BTreeSet;
use std::fs;

use combowright_project::Workspace;
use combowright_project::analysis::preview::outcome::{Outcome, TestResult, uncovered};
use combowright_project::editing::graph::{Node, positions};
use combowright_runtime::Playback;
use serde_json::Value;

use crate::fixture::{SAMPLES, samples_folder};

fn open(sample: &str) -> Workspace {
    Workspace::open(&samples_folder().join(sample)).unwrap()
}

/// A recording's events, as `combowright run --json` prints them.
struct Trace(Vec<Value>);

impl Trace {
    fn of(sample: &str, recording: &str) -> Self {
        let workspace = open(sample);
        let library = workspace.library();
        let recording = workspace.project().recording(recording).unwrap();
        let events = Playback::new(library.clone(), recording).unwrap().finish().unwrap();
        Self(events.iter().map(|event| event.to_json(library)).collect())
    }

    /// A line for each event of one kind: its time, then those of the fields that it has.
    fn lines(&self, event: &str, fields: &[&str]) -> Vec<String> {
        let word = |value: &Value| match (value.as_f64(), value.as_str()) {
            (Some(number), _) => ((number * 1e6).round() / 1e6).to_string(),
            (_, Some(text)) => text.to_owned(),
            _ => value.to_string(),
        };
        let line = |found: &Value| {
            ["t"].iter().chain(fields).filter_map(|field| found.get(field)).map(word).collect::<Vec<_>>().join(" ")
        };
        self.0.iter().filter(|found| found["event"] == event).map(line).collect()
    }

    fn abilities(&self) -> Vec<String> {
        self.lines("ability_activated", &["ability"])
    }

    fn steps(&self) -> Vec<String> {
        self.lines("step_entered", &["step"])
    }

    fn hits(&self) -> Vec<String> {
        self.lines("hit", &["damage"])
    }

    fn hits_taken(&self) -> Vec<String> {
        self.lines("hit_taken", &["damage", "defence"])
    }

    fn expired(&self) -> Vec<String> {
        self.lines("press_expired", &["input", "reason", "tag"])
    }

    fn has(&self, event: &str) -> bool {
        self.0.iter().any(|found| found["event"] == event)
    }
}

#[test]
fn every_sample_is_tested() {
    let folders = fs::read_dir(samples_folder()).unwrap().map(|entry| entry.unwrap().path());
    let names: BTreeSet<_> =
        folders.filter(|path| path.is_dir()).map(|path| path.file_name().unwrap().to_owned()).collect();
    assert_eq!(names, SAMPLES.map(Into::into).into());
}

#[test]
fn no_sample_has_a_problem() {
    for sample in SAMPLES {
        let workspace = open(sample);
        let problems: Vec<_> = workspace.problems().iter().map(|problem| (&problem.file, &problem.message)).collect();
        assert!(problems.is_empty(), "{sample}: {problems:#?}");
    }
}

#[test]
fn every_file_is_canonical_and_points_at_its_published_schema() {
    for sample in SAMPLES {
        for (_, document) in open(sample).project().documents() {
            let path = samples_folder().join(sample).join(&document.path);
            if std::env::var_os("UPDATE").is_some() && fs::read_to_string(&path).unwrap() != document.text() {
                fs::write(&path, document.text()).unwrap();
            }
            let text = fs::read_to_string(&path).unwrap();
            assert!(text == document.text(), "{} is not canonical: run this test with UPDATE=1", path.display());

            let to_repository = "../".repeat(document.path.components().count() + 1);
            let schema = format!("{to_repository}schemas/{}.schema.json", document.kind.word());
            assert_eq!(serde_json::from_str::<Value>(&text).unwrap()["$schema"], schema, "{}", path.display());
            assert!(path.parent().unwrap().join(schema).is_file(), "{}", path.display());
        }
    }
}

#[test]
fn every_recording_has_notes_and_gives_its_accepted_outcome() {
    for sample in SAMPLES {
        let workspace = open(sample);
        for (key, recording) in workspace.project().recordings() {
            assert!(!recording.notes.is_empty(), "{sample}: {}", key.id);
            assert_eq!(TestResult::of(workspace.library(), recording), TestResult::Passes, "{sample}: {}", key.id);
        }
    }
}

#[test]
fn every_transition_fires_in_some_recording() {
    for sample in SAMPLES {
        let workspace = open(sample);
        let outcomes =
            workspace.project().recordings().map(|(_, recording)| Outcome::of(workspace.library(), recording).unwrap());
        let covered = outcomes.flat_map(|outcome| outcome.covered).collect();
        assert_eq!(uncovered(workspace.project(), &covered), [], "{sample}");
    }
}

#[test]
fn no_two_nodes_overlap() {
    const WIDTH: f64 = 260.0;
    for sample in SAMPLES {
        for (key, combo) in open(sample).project().combos() {
            let height = |node: &Node| match node {
                Node::End(_) => 48.0,
                _ => 128.0 + 24.0 * node.transitions(combo).len() as f64,
            };
            let nodes: Vec<_> = positions(combo).into_iter().collect();
            for (index, (one, [x, y])) in nodes.iter().enumerate() {
                for (other, [other_x, other_y]) in &nodes[..index] {
                    let is_apart =
                        (x - other_x).abs() > WIDTH || y + height(one) < *other_y || other_y + height(other) < *y;
                    assert!(is_apart, "{sample}: {}: {one:?} and {other:?}", key.id);
                }
            }
        }
    }
}
