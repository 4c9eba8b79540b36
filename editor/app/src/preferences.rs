//! What the editor remembers for one user, outside every project.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use combowright_project::store::{Change, RealDisk, WriteError, commit};
use serde::{Deserialize, Serialize};

use crate::preview::Bindings;

const FILE: &str = "preferences.json";

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    pub last_project: Option<PathBuf>,
    /// By project.
    pub export_folders: BTreeMap<PathBuf, PathBuf>,
    pub bindings: Bindings,
}

impl Preferences {
    /// None of it is work, so a file that cannot be read counts as none.
    pub fn load(data: &Path) -> Self {
        std::fs::read(data.join(FILE)).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
    }

    pub fn store(&self, data: &Path) -> Result<(), WriteError> {
        let bytes = serde_json::to_vec_pretty(self)
            .map_err(|error| WriteError { path: data.join(FILE), cause: error.into() })?;
        commit(&RealDisk, data, &[Change::Write(FILE.into(), bytes)])
    }
}
