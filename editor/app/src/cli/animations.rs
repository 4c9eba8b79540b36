//! `import animations`, `sync` and `to-move`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use clap::Args;
use combowright_project::engines::{Animation, Notify, Progress, Scan};
use combowright_project::import::animations::{self, Choices, Mapping, NotifyKind, Role, Side, State, sync};
use combowright_project::storage::RealDisk;
use combowright_project::wording::counted;
use combowright_project::{Code, Edit, Workspace};
use combowright_runtime::Time;
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Value, json};

use super::{Output, Status};

#[derive(Args)]
pub(super) struct ImportAnimations {
    /// A file of animations, or a game's folder.
    path: PathBuf,
    /// The project folder.
    #[arg(long, value_name = "PROJECT")]
    into: PathBuf,
    /// Give a notify a role: hit, hit-start, hit-end, window, window-open, window-close, tag:TAG or ignore.
    /// NAME:DETAIL means only those that carry that detail. It can be repeated.
    #[arg(long = "map", value_name = "NAME=ROLE", value_parser = role_for_name)]
    roles: Vec<(String, Role)>,
    /// Say what would change, and write nothing.
    #[arg(long)]
    dry_run: bool,
    /// Print each clip as it was read, one JSON object a line. The report then goes to standard error.
    #[arg(long)]
    json: bool,
}

#[derive(Args)]
pub(super) struct Sync {
    /// The project folder.
    project: PathBuf,
    /// Where both sides have changed a value, keep the project's.
    #[arg(long, conflicts_with = "take_engine")]
    keep_mine: bool,
    /// Where both sides have changed a value, take the engine's.
    #[arg(long)]
    take_engine: bool,
    /// Say what would change, and write nothing.
    #[arg(long)]
    dry_run: bool,
}

fn role_for_name(text: &str) -> Result<(String, Role), String> {
    let (name, role) = text.rsplit_once('=').ok_or("write NAME=ROLE, as in WeaponTrace=hit")?;
    Ok((name.trim().into(), role.parse()?))
}

/// Shows its progress on standard error: as a bar on a terminal, and as lines in a log.
fn scan(path: &Path) -> Result<Scan> {
    const FILES_A_LINE: usize = 5000;
    let bar = ProgressBar::no_length().with_style(ProgressStyle::with_template("Looking for animations: {pos} files")?);
    let reading = ProgressStyle::with_template("Reading {wide_bar} {pos} of {len} files")?;
    let scan = Scan::of(&[path.into()], |progress| {
        match progress {
            Progress::Listing { found } => bar.set_position(found as u64),
            Progress::Reading { done: 0, total } => {
                bar.set_style(reading.clone());
                bar.set_length(total as u64);
            }
            Progress::Reading { done, .. } => bar.set_position(done as u64),
        }
        if let Progress::Reading { done, total } = progress
            && bar.is_hidden()
            && total > 1
            && done % FILES_A_LINE == 0
        {
            eprintln!("Reading file {} of {total}", done + 1);
        }
        true
    });
    bar.finish_and_clear();
    let scan = scan.unwrap_or_default();
    match &scan.skipped[..] {
        _ if !scan.animations.is_empty() => Ok(scan),
        [only] if only.first == path => bail!("{only}"),
        skipped => {
            for skipped in skipped {
                eprintln!("skipped  {skipped}");
            }
            bail!("{}: no animation was found in it", path.display())
        }
    }
}

/// The files hold no more digits than this.
fn rounded(number: f64) -> f64 {
    (number * 1e6).round() / 1e6
}

fn clip_json(animation: &Animation) -> Value {
    let seconds = |time: Time| rounded(time.seconds());
    let notify_json = |notify: &Notify| {
        let mut object =
            json!({ "name": notify.name, "time": seconds(notify.time), "duration": seconds(notify.duration) });
        if !notify.detail.is_empty() {
            object["detail"] = json!(notify.detail);
        }
        if notify.is_inherited {
            object["inherited"] = json!(true);
        }
        object
    };
    let sections =
        animation.sections.iter().map(|section| json!({ "name": section.name, "time": seconds(section.time) }));
    json!({
        "file": animation.file.to_string_lossy(),
        "name": animation.name,
        "length": seconds(animation.length),
        "rate_scale": rounded(animation.rate_scale),
        "sections": Vec::from_iter(sections),
        "notifies": Vec::from_iter(animation.notifies.iter().map(notify_json)),
    })
}

/// An argument as it can be typed into a shell.
fn quoted(argument: &str) -> String {
    let is_plain = argument.chars().all(|letter| letter.is_alphanumeric() || "_-.:=/".contains(letter));
    if is_plain { argument.into() } else { format!("'{}'", argument.replace('\'', r"'\''")) }
}

fn unmapped_line(kind: &NotifyKind) -> String {
    let flag = quoted(&format!("{}={}", kind.label, kind.proposal));
    format!("unmapped {} (×{}) has no role, and is left out. Proposed: --map {flag}", kind.label, kind.count)
}

pub(super) fn import(out: &mut Output, arguments: &ImportAnimations) -> Result<Status> {
    let mut workspace = Workspace::open(&arguments.into)?;
    let scan = scan(&arguments.path)?;
    if arguments.json {
        for animation in &scan.animations {
            out.line(clip_json(animation))?;
        }
    }
    let choices = Choices { roles: Mapping(arguments.roles.iter().cloned().collect()), ..Choices::default() };
    let import = animations::plan(&workspace, &scan, &choices);
    let import = import.map_err(|cause| anyhow!("{}: {cause}", arguments.path.display()))?;
    let unmapped: Vec<_> = import.unmapped.iter().map(unmapped_line).collect();
    let print = |line: &str| if arguments.json { writeln!(std::io::stderr(), "{line}") } else { out.line(line) };
    super::import::carry_out(&mut workspace, &import.plan, arguments.dry_run, &unmapped, print)
}

/// Says which abilities cannot be compared with their animations.
fn warn_of_unread_sources(workspace: &Workspace) {
    for problem in workspace.problems() {
        if matches!(problem.code, Code::MissingGameFolder | Code::MissingSource) {
            eprintln!("{}", super::project::in_words(problem));
        }
    }
}

pub(super) fn sync(out: &mut Output, arguments: &Sync) -> Result<Status> {
    let mut workspace = Workspace::open(&arguments.project)?;
    warn_of_unread_sources(&workspace);
    let project = workspace.project();
    let side = arguments.keep_mine.then_some(Side::Project).or(arguments.take_engine.then_some(Side::Engine));
    let merges = sync::merges(&workspace);
    let mut lines = Vec::new();
    for merge in &merges {
        for change in merge.changes() {
            let word = match (change.state(), side) {
                (State::Conflict, None) => "conflict",
                (State::Conflict, Some(Side::Project)) => "kept",
                _ => "taken",
            };
            lines.push((word, format!("{}: {}", merge.key.id, change.in_words(project.timebase()))));
        }
    }
    let edit: Edit = merges.iter().map(|merge| merge.edit(project, |_| side)).collect();
    workspace.edit("Take the engine's changes", &edit)?;
    if !arguments.dry_run {
        workspace.save(&RealDisk)?;
    }
    for (word, text) in &lines {
        out.line(format_args!("{word:8} {text}"))?;
    }
    let count = |wanted: &str| lines.iter().filter(|(word, _)| *word == wanted).count();
    out.line(format_args!(
        "{} taken, {} kept, {}",
        count("taken"),
        count("kept"),
        counted(count("conflict"), "conflict")
    ))?;
    Ok(if side.is_none() && merges.iter().any(|merge| merge.has_conflict()) { Status::Failed } else { Status::Done })
}

pub(super) fn to_move(out: &mut Output, project: &Path, json: bool) -> Result<Status> {
    let workspace = Workspace::open(project)?;
    warn_of_unread_sources(&workspace);
    let lists = sync::to_move(&workspace);
    for list in &lists {
        let move_json = |change: &sync::EngineMove| {
            json!({
                "ability": change.ability.id, "what": change.change.title, "notify": change.change.notify,
                "from": change.from, "to": change.to, "message": change.sentence,
            })
        };
        let moves = Vec::from_iter(list.moves.iter().map(move_json));
        let object = json!({ "file": list.file, "name": list.clip, "frame_rate": list.frame_rate, "moves": moves });
        out.line(if json { object.to_string() } else { list.to_string() })?;
    }
    if lists.is_empty() && !json {
        out.line("There is nothing to move.")?;
    }
    Ok(Status::Done)
}
