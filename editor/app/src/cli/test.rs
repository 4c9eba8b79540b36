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

const RESULTS: [&str; 5] = ["passed", "changed", "unplayable", "unaccepted", "accepted"];

pub(super) fn test(out: &mut Output, project: &Path, accept: bool, json: bool) -> Result<Status> {
    let Some(mut workspace) = open_sound(project)? else { return Ok(Status::Failed) };
    let (mut covered, mut edits, mut results) = (BTreeSet::new(), Vec::new(), Vec::new());
    for (key, recording) in workspace.project().recordings() {
        let outcome = Outcome::of(workspace.library(), recording);
        let test_result = outcome
            .as_ref()
            .map_or_else(|error| TestResult::Unplayable(error.to_string()), |outcome| outcome.test_result(recording));
        let (result, cause) = match (test_result, &outcome) {
            (TestResult::Passes, _) => (RESULTS[0], None),
            (TestResult::Unplayable(cause), _) => (RESULTS[2], Some(cause)),
            (_, Ok(outcome)) if accept => {
                edits.push(outcome.accept(key));
                (RESULTS[4], None)
            }
            (TestResult::Changed { difference, .. }, _) => (RESULTS[1], Some(difference)),
            (TestResult::Unaccepted, _) => (RESULTS[3], None),
        };
        covered.extend(outcome.into_iter().flat_map(|outcome| outcome.covered));
        results.push((key.id.clone(), result, cause));
    }
    if accept {
        workspace.edit("Accept", &Edit::Many(edits))?;
        workspace.save(&RealDisk)?;
    }
    for (id, result, cause) in &results {
        let words = format!("{result:10} {id}{}", cause.as_ref().map(|cause| format!(": {cause}")).unwrap_or_default());
        out.line(if json {
            json!({ "recording": id, "result": result, "message": cause }).to_string()
        } else {
            words
        })?;
    }
    list_uncovered(out, workspace.project(), &covered, json)?;
    if !json {
        let counts = RESULTS.map(|wanted| (results.iter().filter(|(_, result, _)| *result == wanted).count(), wanted));
        let counts: Vec<_> = counts
            .iter()
            .filter(|(count, result)| *count > 0 || *result == RESULTS[0])
            .map(|(count, result)| format!("{count} {result}"))
            .collect();
        out.line(counts.join(", "))?;
    }
    Ok(if results.iter().any(|(.., cause)| cause.is_some()) { Status::Failed } else { Status::Done })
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
