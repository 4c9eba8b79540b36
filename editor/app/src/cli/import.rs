//! `import`.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use clap::{Args, Subcommand};
use combowright_project::import::Plan;
use combowright_project::import::moves::{Options, Role, moves};
use combowright_project::storage::RealDisk;
use combowright_project::wording::nearest;
use combowright_project::{Severity, Workspace, import};

use super::animations::{self, ImportAnimations};
use super::{Output, Status};

#[derive(Subcommand)]
pub(super) enum Import {
    /// Make abilities and combos from a game's own animations: Unreal's, Unity's, Godot's, or FBX and glTF files.
    Animations(ImportAnimations),
    #[command(flatten)]
    File(FileImport),
}

#[derive(Subcommand)]
pub(super) enum FileImport {
    /// Make an ability for each clip of a glTF, GLB or FBX model.
    Clips {
        #[command(flatten)]
        source: Source,
        /// Import only the clip of this name. It can be repeated.
        #[arg(long = "clip", value_name = "NAME")]
        only: Vec<String>,
    },
    /// Make a recording of a playtest that a game has captured.
    Capture(Source),
    /// Declare the tags of an Unreal game's folder, a tag ini, a C++ file or a tag table.
    Tags(Source),
    /// Make or update abilities and combos from a sheet in CSV, TSV or xlsx.
    Moves {
        #[command(flatten)]
        source: Source,
        /// A startup of 5 means that frame 5 is the first active one. Without this it is frame 6, unless the sheet shows otherwise.
        #[arg(long)]
        startup_counts_active: bool,
        /// Read a role from a column, given by its title or its letter. It can be repeated.
        #[arg(long = "column", value_name = "ROLE=COLUMN", value_parser = mapping)]
        columns: Vec<(Role, String)>,
        /// Read this sheet of a workbook. Without this it is the visible sheet with the most known columns.
        #[arg(long = "sheet", value_name = "NAME")]
        worksheet: Option<String>,
    },
}

fn mapping(text: &str) -> Result<(Role, String), String> {
    let usage = || format!("write ROLE=COLUMN, where the roles are {}", Role::ALL.map(Role::word).join(", "));
    let (word, column) = text.split_once('=').ok_or_else(usage)?;
    let role = Role::ALL.into_iter().find(|role| role.word().eq_ignore_ascii_case(word.trim())).ok_or_else(usage)?;
    Ok((role, column.trim().into()))
}

#[derive(Args)]
pub(super) struct Source {
    /// What to import.
    file: PathBuf,
    /// The project folder.
    #[arg(long, value_name = "PROJECT")]
    into: PathBuf,
    /// Say what would change, and write nothing.
    #[arg(long)]
    dry_run: bool,
}

/// Joins the plans of the named clips, or with no names of every clip.
fn chosen(clips: Vec<(String, Plan)>, only: &[String]) -> Result<Plan, String> {
    let names = || clips.iter().map(|(name, _)| name.as_str());
    if let Some(missing) = only.iter().find(|&wanted| names().all(|name| name != wanted)) {
        let hint = nearest(missing, names()).map(|near| format!("; the nearest is \"{near}\"")).unwrap_or_default();
        return Err(format!("it has no clip \"{missing}\"{hint}"));
    }
    Ok(clips.into_iter().filter(|(name, _)| only.is_empty() || only.contains(name)).map(|(_, plan)| plan).collect())
}

pub(super) fn import(out: &mut Output, what: &Import) -> Result<Status> {
    match what {
        Import::Animations(arguments) => animations::import(out, arguments),
        Import::File(what) => import_file(out, what),
    }
}

fn import_file(out: &mut Output, what: &FileImport) -> Result<Status> {
    let (FileImport::Clips { source, .. }
    | FileImport::Capture(source)
    | FileImport::Tags(source)
    | FileImport::Moves { source, .. }) = what;
    let mut workspace = Workspace::open(&source.into)?;
    let plan = match what {
        FileImport::Clips { only, .. } => {
            import::clips(&workspace, &source.file, "").and_then(|clips| chosen(clips, only))
        }
        FileImport::Capture(_) => import::capture(&workspace, &source.file),
        FileImport::Tags(_) => import::tags(workspace.project(), &source.file),
        FileImport::Moves { startup_counts_active, columns, worksheet, .. } => {
            let options = Options {
                startup_counts_active: *startup_counts_active,
                columns: columns.iter().cloned().collect(),
                worksheet: worksheet.clone(),
            };
            moves(workspace.project(), &source.file, &options)
        }
    };
    let plan = plan.map_err(|cause| anyhow!("{}: {cause}", source.file.display()))?;
    carry_out(&mut workspace, &plan, source.dry_run, &[], |line| out.line(line))
}

/// Applies a plan, and prints its lines, any `remarks` and its summary. It fails if the project has new errors.
pub(super) fn carry_out(
    workspace: &mut Workspace,
    plan: &Plan,
    is_dry_run: bool,
    remarks: &[String],
    mut print: impl FnMut(&str) -> std::io::Result<()>,
) -> Result<Status> {
    let errors = workspace.count(Severity::Error);
    workspace.edit("Import", &plan.edit())?;
    if !is_dry_run {
        workspace.save(&RealDisk)?;
    }
    for (effect, text) in &plan.lines {
        print(&format!("{:8} {text}", effect.word()))?;
    }
    for remark in remarks {
        print(remark)?;
    }
    print(&plan.summary())?;
    if workspace.count(Severity::Error) > errors {
        super::project::print_errors(workspace.problems());
        return Ok(Status::Failed);
    }
    Ok(Status::Done)
}
