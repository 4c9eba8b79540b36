//! `diff`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;
use combowright_project::Project;
use combowright_project::analysis::diff::{Change, Style, consequences, edits, groups};
use combowright_project::storage::{Folder, git};
use serde_json::{Value, json};

use super::{Output, Status, unless_closed};

#[derive(Args)]
pub(super) struct Versions {
    /// The older project or bundle.json. With --since, the project.
    old: PathBuf,
    /// The newer project or bundle.json.
    #[arg(required_unless_present = "since", conflicts_with = "since")]
    new: Option<PathBuf>,
    /// Compare the project's saved files with this git revision.
    #[arg(long, value_name = "REV")]
    since: Option<String>,
    /// Print Markdown, for a pull request.
    #[arg(long, conflicts_with = "json")]
    markdown: bool,
    /// Print one JSON object a line.
    #[arg(long)]
    json: bool,
}

/// One version, with the words that name it in a message.
struct Version {
    name: String,
    folder: Folder,
    is_bundle: bool,
}

impl Version {
    fn open(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let exported = path.join("bundle.json");
        let bundle = if path.is_file() && !path.ends_with(combowright_project::SETTINGS_FILE) {
            path
        } else if exported.is_file() && !path.join(combowright_project::SETTINGS_FILE).exists() {
            &exported
        } else {
            return Ok(Self { name, folder: Folder::open(path)?, is_bundle: false });
        };
        let project =
            Project::of_bundle(&super::run::read_bundle(bundle).with_context(|| bundle.display().to_string())?);
        let mut folder = Folder::default();
        folder.project = project;
        Ok(Self { name, folder, is_bundle: true })
    }

    /// Prints what could not be read. Such an asset would look as if it had been removed or emptied.
    fn is_whole(&self) -> bool {
        let faults = self.folder.faults();
        for fault in &faults {
            eprintln!("error: {}: {fault}", self.name);
        }
        faults.is_empty()
    }
}

pub(super) fn diff(out: &mut Output, versions: &Versions) -> Result<Status> {
    let first = Version::open(&versions.old)?;
    let (old, new) = match (&versions.new, &versions.since) {
        (Some(new), _) => (first, Version::open(new)?),
        (None, revision) => {
            anyhow::ensure!(!first.is_bundle, "--since needs a project's folder, and {} is a bundle", first.name);
            let name = revision.clone().unwrap_or_default();
            (Version { folder: git::folder_at(&first.folder.root, &name)?, name, is_bundle: false }, first)
        }
    };
    if [&old, &new].map(Version::is_whole) != [true; 2] {
        eprintln!("combowright: some assets could not be read, so nothing was compared");
        return Ok(Status::Failed);
    }
    let has_bundle = old.is_bundle || new.is_bundle;
    let old = &old.folder.project;
    let new = &if versions.json { new.folder.project.for_json() } else { new.folder.project };
    let mut edits = edits(old, new);
    edits.retain(|change| !has_bundle || change.place.key.kind != combowright_project::AssetKind::Recording);
    if edits.is_empty() && !versions.json {
        out.line("No changes.")?;
    }
    print(out, versions, "Edits", &edits)?;
    // The routes can take a while.
    unless_closed(out.0.flush())?;
    let consequences = consequences(old, new, &edits, &|_| true).unwrap_or_default();
    if !consequences.is_empty() && !versions.json {
        out.line("")?;
    }
    print(out, versions, "Consequences", &consequences)?;
    Ok(Status::Done)
}

fn print(out: &mut Output, versions: &Versions, heading: &str, changes: &[Change]) -> Result<()> {
    if versions.json {
        return Ok(changes.iter().try_for_each(|change| out.line(change_json(change)))?);
    }
    if versions.markdown && !changes.is_empty() {
        out.line(format_args!("### {heading}\n"))?;
    }
    let style = if versions.markdown { Style::Markdown } else { Style::Text };
    Ok(groups(changes).flat_map(|group| group.lines(style)).try_for_each(|line| out.line(line))?)
}

fn change_json(change: &Change) -> Value {
    let Change { topic, what, from, to, words, .. } = change;
    let mut line =
        json!({ "asset": change.asset(), "what": what, "from": from, "to": to, "kind": topic, "message": words });
    if change.is_time {
        line["unit"] = json!("frames");
    }
    if let Some(base) = &change.inherited_from {
        line["inherited_from"] = json!(*base.id);
    }
    line
}
