//! `test`: recordings against their accepted outcomes.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;
use combowright_project::analysis::preview::outcome::{Outcome, TestResult, uncovered};
use combowright_project::editing::graph::Label;
use combowright_project::storage::{RealDisk, portable};
use combowright_project::{Edit, Project};
use serde_json::json;

use super::project::open_sound;
use super::{Output, Status};

/// What became of one recording.
#[derive(Clone, Copy, PartialEq)]
enum TestStatus {
    Passed,
    Changed,
    Unplayable,
    Unaccepted,
    Accepted,
}

impl TestStatus {
    const ALL: [Self; 5] = [Self::Passed, Self::Changed, Self::Unplayable, Self::Unaccepted, Self::Accepted];

    fn word(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Changed => "changed",
            Self::Unplayable => "unplayable",
            Self::Unaccepted => "unaccepted",
            Self::Accepted => "accepted",
        }
    }
}

/// One recording's line of the report.
struct Row {
    id: String,
    status: TestStatus,
    /// Why it failed, if it did.
    cause: Option<String>,
}

pub(super) fn test(out: &mut Output, project: &Path, accept: bool, json: bool) -> Result<Status> {
    let Some(mut workspace) = open_sound(project)? else { return Ok(Status::Failed) };
    let timebase = workspace.project().timebase();
    let timebase = if json { timebase.for_json() } else { timebase };
    let mut covered = BTreeSet::new();
    let mut edits = Vec::new();
    let mut results = Vec::new();
    for (key, recording) in workspace.project().recordings() {
        let outcome = Outcome::of(workspace.library(), recording);
        let test_result = outcome.as_ref().map_or_else(
            |error| TestResult::Unplayable(error.to_string()),
            |outcome| outcome.test_result(recording, timebase),
        );
        let (status, cause) = match (test_result, &outcome) {
            (TestResult::Passes, _) => (TestStatus::Passed, None),
            (TestResult::Unplayable(cause), _) => (TestStatus::Unplayable, Some(cause)),
            (_, Ok(outcome)) if accept => {
                edits.push(outcome.accept(key));
                (TestStatus::Accepted, None)
            }
            (TestResult::Changed { difference, .. }, _) => (TestStatus::Changed, Some(difference)),
            (TestResult::Unaccepted, _) => (TestStatus::Unaccepted, None),
        };
        covered.extend(outcome.into_iter().flat_map(|outcome| outcome.covered));
        results.push(Row { id: key.id.to_string(), status, cause });
    }
    if accept {
        workspace.edit("Accept", &Edit::Many(edits))?;
        workspace.save(&RealDisk)?;
    }
    for Row { id, status, cause } in &results {
        let result = status.word();
        let words = format!("{result:10} {id}{}", cause.as_ref().map(|cause| format!(": {cause}")).unwrap_or_default());
        out.line(if json {
            json!({ "recording": id, "result": result, "message": cause }).to_string()
        } else {
            words
        })?;
    }
    list_uncovered(out, workspace.project(), &covered, json)?;
    if !json {
        out.line(totals(&results))?;
    }
    Ok(if results.iter().any(|row| row.cause.is_some()) { Status::Failed } else { Status::Done })
}

fn list_uncovered(
    out: &mut Output,
    project: &Project,
    covered: &BTreeSet<(combowright_project::Key, combowright_project::editing::graph::TransitionKey)>,
    json: bool,
) -> Result<()> {
    for (key, transition_key) in uncovered(project, covered) {
        let Some((document, transition)) =
            project.document(&key).zip(project.combo(&key.id).and_then(|combo| transition_key.transition(combo)))
        else {
            continue;
        };
        let words = format!(
            "{}: {} to {} ({})",
            key.id,
            transition_key.from.title(),
            transition.to,
            Label::of(transition, project.timebase()).input()
        );
        let object = json!({ "result": "uncovered", "file": portable(&document.path), "pointer": transition_key.place(&key).pointer.to_string(), "message": words });
        out.line(if json { object.to_string() } else { format!("{:10} {words}", "uncovered") })?;
    }
    Ok(())
}

/// Counts the recordings by status, as in "3 passed, 1 changed".
fn totals(rows: &[Row]) -> String {
    let mut parts = Vec::new();
    for status in TestStatus::ALL {
        let count = rows.iter().filter(|row| row.status == status).count();
        if count > 0 || status == TestStatus::Passed {
            parts.push(format!("{count} {}", status.word()));
        }
    }
    parts.join(", ")
}
