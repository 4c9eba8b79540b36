//! Playing every accepted recording again after each edit, off the UI thread.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};

use combowright_project::analysis::preview::outcome::TestResult;
use combowright_project::{Key, Project, Workspace};
use combowright_runtime::Library;
use combowright_runtime::assets::Recording;

use crate::crash;

/// A version of the project whose recordings are to be checked.
struct Request {
    revision: u64,
    project: Project,
    library: Arc<Library>,
}

type TestResults = BTreeMap<Key, TestResult>;

/// This holds each recording's test result, which a background thread keeps up to date.
pub struct RecordingTests {
    pub test_results: TestResults,
    requests: Sender<Request>,
    results: Receiver<(u64, TestResults)>,
    /// The revisions last asked about and last answered for.
    asked: Option<u64>,
    answered: Option<u64>,
}

/// The thread's side of the checks.
struct Worker {
    context: egui::Context,
    check: fn(&Arc<Library>, &Recording) -> TestResult,
    /// The recordings whose crash has been shown, so that it does not come up again on every edit.
    crashed: BTreeSet<Key>,
}

impl Worker {
    fn run(mut self, requests: &Receiver<Request>, results: &Sender<(u64, TestResults)>) {
        let mut next = None;
        'requests: while let Some(request) = next.take().or_else(|| requests.recv().ok()) {
            let mut test_results = TestResults::new();
            for (key, recording) in request.project.recordings() {
                // A newer edit makes the rest of this request pointless.
                next = requests.try_iter().last();
                if next.is_some() {
                    continue 'requests;
                }
                test_results.insert(key.clone(), self.test_result(&request.library, key, recording));
            }
            if results.send((request.revision, test_results)).is_ok() {
                self.context.request_repaint();
            }
        }
    }

    /// A recording whose check panics fails, and the others are still checked.
    fn test_result(&mut self, library: &Arc<Library>, key: &Key, recording: &Recording) -> TestResult {
        crash::catch(&format!("Checking {key}"), || (self.check)(library, recording)).unwrap_or_else(|crash| {
            let cause = format!("checking it met a fault in Combowright ({})", crash.message);
            if self.crashed.insert(key.clone()) {
                crash.show(&self.context);
            }
            TestResult::Unplayable(cause)
        })
    }
}

impl RecordingTests {
    pub fn start(context: &egui::Context) -> Self {
        Self::start_with(context, TestResult::of)
    }

    fn start_with(context: &egui::Context, check: fn(&Arc<Library>, &Recording) -> TestResult) -> Self {
        let (requests, inbox) = channel();
        let (outbox, results) = channel();
        let worker = Worker { context: context.clone(), check, crashed: BTreeSet::new() };
        std::thread::spawn(move || worker.run(&inbox, &outbox));
        Self { test_results: TestResults::new(), requests, results, asked: None, answered: None }
    }

    pub fn sync(&mut self, workspace: &Workspace) {
        let revision = workspace.revision();
        if self.asked.replace(revision) != Some(revision) {
            _ = self.requests.send(Request {
                revision,
                project: workspace.project().clone(),
                library: workspace.library().clone(),
            });
        }
        if let Some((revision, test_results)) = self.results.try_iter().last() {
            self.answered = Some(revision);
            self.test_results = test_results;
        }
    }

    #[cfg(feature = "harness")]
    pub fn is_behind(&self) -> bool {
        self.asked != self.answered
    }
}

#[cfg(test)]
mod tests {
    use combowright_project::editing::starters;
    use combowright_project::{AssetKind, Edit};

    use super::*;
    use crate::crash::Crash;

    #[test]
    fn a_check_that_panics_fails_its_recording_and_later_edits_are_still_checked() {
        let key = AssetKind::Recording.key("take");
        let create = Edit::Create(key.clone(), serde_json::json!({ "character": "hero" }));
        let project = starters::project("test").edited(&create).unwrap();
        let library = Arc::new(Library::new(&project.bundle()));
        let context = egui::Context::default();
        let recording_tests = RecordingTests::start_with(&context, |_, _| panic!("on purpose"));

        for revision in [1, 2] {
            recording_tests
                .requests
                .send(Request { revision, project: project.clone(), library: library.clone() })
                .unwrap();
            let (answered, test_results) =
                recording_tests.results.recv_timeout(std::time::Duration::from_secs(60)).unwrap();

            assert_eq!(answered, revision);
            assert!(matches!(&test_results[&key], TestResult::Unplayable(cause) if cause.contains("on purpose")));
        }
        assert_eq!(Crash::take_all(&context).len(), 1);
    }
}
