//! `new`, `validate` and `export`.

use std::path::Path;

use anyhow::Result;
use combowright_project::editing::starters;
use combowright_project::export::{ExportOptions, Target};
use combowright_project::storage::{Folder, portable};
use combowright_project::wording::counted;
use combowright_project::{Problem, Severity, Workspace};
use serde_json::json;

use super::{Output, Status};
use crate::embedded::Embedded;

pub(super) fn new(out: &mut Output, embedded: Embedded, folder: &Path, sample: Option<&str>) -> Result<Status> {
    match sample {
        Some(name) => embedded.create_sample(name, folder)?,
        None => {
            let name = std::path::absolute(folder)?.file_name().unwrap_or_default().to_string_lossy().into_owned();
            Folder::create(folder, &starters::project(&name))?;
        }
    }
    out.line(format_args!("Made a project in {}", folder.display()))?;
    Ok(Status::Done)
}

pub(super) fn in_words(problem: &Problem) -> String {
    let Problem { code, file, place, message, .. } = problem;
    let pointer = if place.pointer.segments().is_empty() { String::new() } else { format!(" {}", place.pointer) };
    format!("{}: {}{pointer}: {message} [{}]", problem.severity().word(), portable(file), code.word())
}

pub(super) fn validate(out: &mut Output, project: &Path, strict: bool, json: bool) -> Result<Status> {
    let mut folder = Folder::open(project)?;
    if json {
        folder.project = folder.project.for_json();
    }
    let workspace = Workspace::of_folder(folder);
    for problem in workspace.problems() {
        let Problem { code, file, place, message, .. } = problem;
        let object = || json!({ "severity": problem.severity(), "code": code.word(), "file": portable(file), "pointer": place.pointer.to_string(), "message": message });
        out.line(if json { object().to_string() } else { in_words(problem) })?;
    }
    let counts = [Severity::Error, Severity::Warning, Severity::Note]
        .map(|severity| counted(workspace.count(severity), severity.word()));
    if !json {
        out.line(counts.join(", "))?;
    }
    let fails = workspace.count(Severity::Error) > 0 || (strict && workspace.count(Severity::Warning) > 0);
    Ok(if fails { Status::Failed } else { Status::Done })
}

/// A project with no errors. One that has some is refused, and they are printed.
pub(super) fn open_sound(project: &Path) -> Result<Option<Workspace>> {
    let workspace = Workspace::open(project)?;
    Ok(is_sound(workspace.problems(), project).then_some(workspace))
}

/// Prints the errors among the problems, and counts them.
pub(super) fn print_errors(problems: &[Problem]) -> usize {
    let errors: Vec<_> = problems.iter().filter(|problem| problem.severity() == Severity::Error).collect();
    for error in &errors {
        eprintln!("{}", in_words(error));
    }
    errors.len()
}

pub(super) fn is_sound(problems: &[Problem], subject: &Path) -> bool {
    let errors = print_errors(problems);
    if errors > 0 {
        eprintln!("combowright: {} has {}, so nothing was done", subject.display(), counted(errors, "error"));
    }
    errors == 0
}

pub(super) fn export(
    out: &mut Output,
    project: &Path,
    folder: &Path,
    options: ExportOptions,
    dry_run: bool,
) -> Result<Status> {
    anyhow::ensure!(
        options.api_macro.is_none() || options.target == Target::Unreal,
        "--api-macro needs --target unreal"
    );
    let Some(workspace) = open_sound(project)? else { return Ok(Status::Failed) };
    let export = if dry_run { workspace.plan_export(folder, options) } else { workspace.export(folder, options) }?;
    for (fate, path) in &export.files {
        out.line(format_args!("{:8} {}", fate.word(), folder.join(path).display()))?;
    }
    for note in &export.notes {
        eprintln!("warning: {note}");
    }
    Ok(Status::Done)
}
