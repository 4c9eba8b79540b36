//! The bundle that a game loads.

use std::path::{Path, PathBuf};

use combowright_runtime::assets::FORMAT;
use serde_json::{Map, Value, json};

use crate::shape::Purpose;
use crate::store::{Change, RealDisk, WriteError, commit};
use crate::{AssetKind, Document, Key, Project};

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

    /// Writes the bundle into a folder, and returns its path. The caller has found no errors in the project.
    pub fn export(&self, folder: &Path) -> Result<PathBuf, WriteError> {
        commit(&RealDisk, folder, &[Change::Write(BUNDLE_FILE.into(), self.bundle_text().into_bytes())])?;
        Ok(folder.join(BUNDLE_FILE))
    }
}
