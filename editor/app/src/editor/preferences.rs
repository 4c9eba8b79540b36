//! What the editor remembers for one user, outside every project.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use combowright_project::storage::{Change, RealDisk, WriteError, commit};
use serde::{Deserialize, Serialize};

use crate::panels::{HiddenParts, Layout};
use crate::state::{Bindings, Page};

use combowright_project::export::{ApiMacro, Target};

const FILE: &str = "preferences.json";

/// These are one user's settings, which are stored in the data folder.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    pub last_project: Option<PathBuf>,
    /// The folder that each project was last exported to.
    pub export_folders: BTreeMap<PathBuf, PathBuf>,
    pub bindings: Bindings,
    /// The projects that are exported on every save.
    pub exports_on_save: BTreeMap<PathBuf, Target>,
    /// The API macro of each project's last export to Unreal.
    pub api_macros: BTreeMap<PathBuf, ApiMacro>,
    pub layout: Layout,
    /// Each project's tabs. The open one is repeated at the end.
    pub tabs: BTreeMap<PathBuf, Vec<Page>>,
    /// The recording that each project's preview plays.
    pub recordings: BTreeMap<PathBuf, String>,
    /// The interface's scale.
    pub zoom: Option<f32>,
    pub hidden_parts: HiddenParts,
}

impl Preferences {
    /// None of it is work, so a file that cannot be read counts as none.
    pub fn load(data: &Path) -> Self {
        let read: Self = std::fs::read(data.join(FILE))
            .ok()
            .and_then(|bytes| serde_json::from_slice(&bytes).ok())
            .unwrap_or_default();
        if read.layout.is_whole() { read } else { Self { layout: Layout::default(), ..read } }
    }

    pub fn store(&self, data: &Path) -> Result<(), WriteError> {
        let bytes = serde_json::to_vec_pretty(self)
            .map_err(|error| WriteError { path: data.join(FILE), cause: error.into() })?;
        commit(&RealDisk, data, &[Change::Write(FILE.into(), bytes)])
    }
}
