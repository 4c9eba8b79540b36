//! `import`.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use clap::{Args, Subcommand};
use combowright_project::store::RealDisk;
use combowright_project::{Workspace, import};

use super::{Output, Status};

#[derive(Subcommand)]
pub(super) enum Import {
    /// Make an ability for each clip of a glTF or GLB model.
    Clips(Source),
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

pub(super) fn import(out: &mut Output, what: &Import) -> Result<Status> {
    let Import::Clips(source) = what;
    let mut workspace = Workspace::open(&source.into)?;
    let plan =
        import::clips(&workspace, &source.file).map_err(|cause| anyhow!("{}: {cause}", source.file.display()))?;
    workspace.edit("Import", &plan.edit())?;
    if !source.dry_run {
        workspace.save(&RealDisk)?;
    }
    plan.lines.iter().try_for_each(|(effect, text)| out.line(format_args!("{:8} {text}", effect.word())))?;
    out.line(plan.summary())?;
    Ok(Status::Done)
}
