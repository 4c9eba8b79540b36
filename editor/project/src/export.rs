//! The bundle that a game loads.

use std::path::{Path, PathBuf};

use combowright_runtime::assets::FORMAT;
use serde_json::{Map, Value, json};

use crate::shape::Purpose;
use crate::store::{Change, RealDisk, WriteError, commit, resolved};
use crate::words::counted;
use crate::{AssetKind, Document, Key, Project, Severity, Workspace};

pub const BUNDLE_FILE: &str = "bundle.json";

impl Project {
    /// The text of `bundle.json`. The same assets give the same bytes, however their files were written.
    pub fn bundle_text(&self) -> String {
        let pruned = |document: &Document| document.shape().prune(&document.json, Purpose::Bundle);
        let settings = self.document(&Key::settings()).map_or(json!({}), |document| pruned(document));
        let mut bundle = json!({ "format": FORMAT, "settings": settings });
        for kind in AssetKind::FOLDERS.into_iter().filter(|&kind| kind != AssetKind::Recording) {
            let assets: Map<_, _> =
                self.of_kind(kind).map(|(key, document)| (key.id.to_string(), pruned(document))).collect();
            bundle[kind.folder()] = Value::Object(assets);
        }
        format!("{bundle:#}\n")
    }
}

#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    #[error("the project has {}", counted(*.0, "error"))]
    Errors(usize),
    #[error("{} holds the project's own assets; export to another folder", .0.display())]
    AmongAssets(PathBuf),
    #[error(transparent)]
    Write(#[from] WriteError),
}

impl Workspace {
    /// Writes the bundle of the project as it is in the editor, and returns its path.
    pub fn export(&self, folder: &Path) -> Result<PathBuf, ExportError> {
        let holds_it =
            |kind: &AssetKind| resolved(folder).starts_with(resolved(&self.folder().root.join(kind.folder())));
        match self.count(Severity::Error) {
            _ if AssetKind::FOLDERS.iter().any(holds_it) => return Err(ExportError::AmongAssets(folder.into())),
            0 => commit(
                &RealDisk,
                folder,
                &[Change::Write(BUNDLE_FILE.into(), self.project().bundle_text().into_bytes())],
            )?,
            errors => return Err(ExportError::Errors(errors)),
        }
        Ok(folder.join(BUNDLE_FILE))
    }
}
