//! What a project gives to a game: the bundle with its proofs, Unreal's tables, a sheet of frame data, or a move list.

mod bundle;
mod json;
mod movelist;
mod sheet;
mod unreal;

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

pub(crate) use self::sheet::cancels;
pub use self::unreal::{ApiMacro, ENGINE_VERSIONS};
use crate::storage::{Change, RealDisk, WriteError, commit, resolved};
use crate::wording::counted;
use crate::{AssetKind, Workspace};

/// The name of the ini in which the Unreal export lists the project's tags.
pub(crate) const TAG_INI_NAME: &str = "Combowright.ini";

/// What an export is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Target {
    #[default]
    Json,
    Unreal,
    Sheet,
    Movelist,
}

impl Target {
    pub const ALL: [Self; 4] = [Self::Json, Self::Unreal, Self::Sheet, Self::Movelist];

    pub fn title(self) -> &'static str {
        match self {
            Self::Json => "The bundle, for the runtime",
            Self::Unreal => "Unreal data tables",
            Self::Sheet => "A sheet of frame data",
            Self::Movelist => "A move list",
        }
    }

    pub fn help(self) -> &'static str {
        match self {
            Self::Json => {
                "The game loads bundle.json. It can check itself against the proofs: the accepted recordings, with their traces."
            }
            Self::Unreal => "A table for each kind of asset, and a header with their rows' structs.",
            Self::Sheet => "One row for each move. It can be edited, and imported again.",
            Self::Movelist => "One page to read on a phone or to print, and the same as JSON for the game's own menu.",
        }
    }
}

/// What to export, and how.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ExportOptions {
    pub target: Target,
    /// Exports Unreal's row structs from their module. The other targets have no use for it.
    pub api_macro: Option<ApiMacro>,
}

impl From<Target> for ExportOptions {
    fn from(target: Target) -> Self {
        Self { target, api_macro: None }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    #[error("the project has {}", counted(*.0, "error"))]
    Errors(usize),
    #[error("{} holds the project's own assets; export to another folder", .0.display())]
    AmongAssets(PathBuf),
    #[error("{0}")]
    Unfit(String),
    #[error(transparent)]
    Write(#[from] WriteError),
}

/// What an export does to a file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fate {
    Added,
    Changed,
    Same,
    Removed,
}

impl Fate {
    pub fn word(self) -> &'static str {
        match self {
            Self::Added => "added",
            Self::Changed => "changed",
            Self::Same => "same",
            Self::Removed => "removed",
        }
    }

    /// The same, for an export that has not been written yet.
    pub fn planned_word(self) -> &'static str {
        match self {
            Self::Added => "add",
            Self::Changed => "change",
            Self::Same => "same",
            Self::Removed => "remove",
        }
    }
}

/// An export that has not been written yet.
#[derive(Default)]
pub struct Export {
    /// Each file, relative to the folder, with what happens to it.
    pub files: Vec<(Fate, PathBuf)>,
    /// What was left out.
    pub notes: Vec<String>,
    folder: PathBuf,
    changes: Vec<Change>,
    /// The files that this export has, changed or not.
    current: BTreeSet<PathBuf>,
}

impl Export {
    fn put(&mut self, path: impl Into<PathBuf>, bytes: impl Into<Vec<u8>>) {
        let path = path.into();
        let bytes = bytes.into();
        let old = self.folder.join(&path);
        let fate = if !old.is_file() {
            Fate::Added
        } else if file_holds(&old, &bytes).unwrap_or(false) {
            Fate::Same
        } else {
            Fate::Changed
        };
        if fate != Fate::Same {
            self.changes.push(Change::Write(path.clone(), bytes));
        }
        self.current.insert(path.clone());
        self.files.push((fate, path));
    }

    /// Removes what an earlier export wrote, and this one does not.
    fn drop_stale(&mut self, path: PathBuf) {
        if self.folder.join(&path).is_file() && !self.current.contains(&path) {
            self.changes.push(Change::Delete(path.clone()));
            self.files.push((Fate::Removed, path));
        }
    }

    pub fn write(self) -> Result<Self, ExportError> {
        commit(&RealDisk, &self.folder, &self.changes)?;
        self.announce_bundle();
        Ok(self)
    }

    /// Touches a bundle that was replaced, for a running game. Bevy's watcher ignores the rename that put it in place.
    fn announce_bundle(&self) {
        let is_replaced = |(fate, path): &&(Fate, PathBuf)| *fate == Fate::Changed && path == Path::new(bundle::FILE);
        if let Some((_, path)) = self.files.iter().find(is_replaced) {
            let file = File::options().write(true).open(self.folder.join(path));
            // The export is whole without it.
            file.and_then(|file| file.set_modified(SystemTime::now())).ok();
        }
    }
}

/// Compares a file with some bytes, a piece at a time.
fn file_holds(path: &Path, bytes: &[u8]) -> std::io::Result<bool> {
    const PIECE: usize = 64 * 1024;
    let mut file = File::open(path)?;
    if file.metadata()?.len() != bytes.len() as u64 {
        return Ok(false);
    }
    let mut buffer = vec![0; PIECE.min(bytes.len())];
    for expected in bytes.chunks(PIECE) {
        let found = &mut buffer[..expected.len()];
        file.read_exact(found)?;
        if found != expected {
            return Ok(false);
        }
    }
    Ok(true)
}

impl Workspace {
    /// What exporting the project, as it is in the editor, would do to a folder.
    pub fn plan_export(&self, folder: &Path, options: impl Into<ExportOptions>) -> Result<Export, ExportError> {
        let holds_it =
            |kind: &AssetKind| resolved(folder).starts_with(resolved(&self.folder().root.join(kind.folder())));
        if AssetKind::FOLDERS.iter().any(holds_it) {
            return Err(ExportError::AmongAssets(folder.into()));
        }
        let errors = self.count_errors_now();
        if errors > 0 {
            return Err(ExportError::Errors(errors));
        }
        let mut export = Export { folder: folder.into(), ..Export::default() };
        let ExportOptions { target, api_macro } = options.into();
        match target {
            Target::Json => bundle::put(self, &mut export),
            Target::Unreal => {
                unreal::put(self.project(), api_macro.as_ref(), &mut export).map_err(ExportError::Unfit)?
            }
            Target::Movelist => movelist::put(self.project(), self.library(), &mut export),
            Target::Sheet => {
                let bytes = sheet::bytes(self.project()).map_err(|error| ExportError::Unfit(error.to_string()))?;
                export.put("moves.csv", bytes);
            }
        }
        Ok(export)
    }

    pub fn export(&self, folder: &Path, options: impl Into<ExportOptions>) -> Result<Export, ExportError> {
        self.plan_export(folder, options)?.write()
    }
}
