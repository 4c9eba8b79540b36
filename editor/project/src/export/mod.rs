//! What a project gives to a game: the bundle with its proofs, Unreal's tables, or a sheet of frame data.

mod bundle;
mod sheet;
mod unreal;

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::storage::{Change, RealDisk, WriteError, commit, resolved};
use crate::wording::counted;
use crate::{AssetKind, Severity, Workspace};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Target {
    #[default]
    Json,
    Unreal,
    Sheet,
}

impl Target {
    pub const ALL: [Self; 3] = [Self::Json, Self::Unreal, Self::Sheet];

    pub fn title(self) -> &'static str {
        ["The bundle, for the runtime", "Unreal data tables", "A sheet of frame data"][self as usize]
    }

    pub fn help(self) -> &'static str {
        match self {
            Self::Json => {
                "The game loads bundle.json. It can check itself against the proofs: the accepted recordings, with their traces."
            }
            Self::Unreal => "A table for each kind of asset, and a header with their rows' structs.",
            Self::Sheet => "One row for each move. It can be edited, and imported again.",
        }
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
        ["added", "changed", "same", "removed"][self as usize]
    }
}

/// An export that has not been written yet.
#[derive(Default)]
pub struct Export {
    /// Relative to the folder.
    pub files: Vec<(Fate, PathBuf)>,
    /// What was left out.
    pub notes: Vec<String>,
    folder: PathBuf,
    changes: Vec<Change>,
}

impl Export {
    fn put(&mut self, path: impl Into<PathBuf>, bytes: impl Into<Vec<u8>>) {
        let (path, bytes) = (path.into(), bytes.into());
        let fate = match Some(self.folder.join(&path)).filter(|old| old.is_file()).map(std::fs::read) {
            None => Fate::Added,
            Some(Ok(old)) if old == bytes => Fate::Same,
            Some(_) => Fate::Changed,
        };
        self.changes.extend((fate != Fate::Same).then(|| Change::Write(path.clone(), bytes)));
        self.files.push((fate, path));
    }

    /// Removes what an earlier export wrote, and this one does not.
    fn drop_stale(&mut self, path: PathBuf) {
        if self.folder.join(&path).is_file() && self.files.iter().all(|(_, known)| *known != path) {
            self.changes.push(Change::Delete(path.clone()));
            self.files.push((Fate::Removed, path));
        }
    }

    pub fn write(self) -> Result<Self, ExportError> {
        commit(&RealDisk, &self.folder, &self.changes)?;
        Ok(self)
    }
}

impl Workspace {
    /// What exporting the project, as it is in the editor, would do to a folder.
    pub fn plan_export(&self, folder: &Path, target: Target) -> Result<Export, ExportError> {
        let holds_it =
            |kind: &AssetKind| resolved(folder).starts_with(resolved(&self.folder().root.join(kind.folder())));
        let mut export = Export { folder: folder.into(), ..Export::default() };
        match (self.count(Severity::Error), target) {
            _ if AssetKind::FOLDERS.iter().any(holds_it) => return Err(ExportError::AmongAssets(folder.into())),
            (0, Target::Json) => bundle::put(self, &mut export),
            (0, Target::Unreal) => unreal::put(self.project(), &mut export).map_err(ExportError::Unfit)?,
            (0, Target::Sheet) => export
                .put("moves.csv", sheet::bytes(self.project()).map_err(|error| ExportError::Unfit(error.to_string()))?),
            (errors, _) => return Err(ExportError::Errors(errors)),
        }
        Ok(export)
    }

    pub fn export(&self, folder: &Path, target: Target) -> Result<Export, ExportError> {
        self.plan_export(folder, target)?.write()
    }
}
