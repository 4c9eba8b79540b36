//! The models that a project names, each read once for each version of its file.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use super::Model;
use crate::storage::{in_any_case, locate, name_from, resolved};

/// A file's size and when it was last written, or None if it is not there.
pub(crate) type FileStamp = Option<(u64, SystemTime)>;

/// A model or why it cannot be read, and the files that were read for it.
struct Entry {
    model: Result<Arc<Model>, String>,
    files: Vec<(PathBuf, FileStamp)>,
}

/// The cache of a project's models, by the path with which assets name them.
#[derive(Default)]
pub struct Models {
    root: PathBuf,
    entries: Mutex<BTreeMap<String, Entry>>,
    /// The model files in the project's folder, as they were last listed.
    listed: Mutex<Option<Vec<String>>>,
}

pub(crate) fn stamp(path: &Path) -> FileStamp {
    path.metadata().and_then(|metadata| Ok((metadata.len(), metadata.modified()?))).ok()
}

impl Entry {
    fn is_stale(&self) -> bool {
        // One that could not be read may have been waiting for a file beside it.
        self.files.iter().any(|(path, known)| stamp(path) != *known)
            || self.model.as_ref().is_err_and(|_| Model::read(&in_any_case(&self.files[0].0)).is_ok())
    }
}

impl Models {
    pub fn new(root: &Path) -> Self {
        Self { root: root.into(), ..Self::default() }
    }

    fn entries(&self) -> MutexGuard<'_, BTreeMap<String, Entry>> {
        self.entries.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The model in a file that an asset names, or why it cannot be read.
    pub fn get(&self, file: &str) -> Result<Arc<Model>, String> {
        let read = || {
            let path = locate(&self.root, file);
            let before = stamp(&path);
            let model = Model::read(&path).map(Arc::new);
            let companions = model.iter().flat_map(|model| &model.companions).map(|path| (path.clone(), stamp(path)));
            Entry { files: [(path, before)].into_iter().chain(companions).collect(), model }
        };
        self.entries().entry(file.into()).or_insert_with(read).model.clone()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.entries().is_empty()
    }

    /// How an asset names a file: from the project, so that it holds on another machine.
    pub fn name_of(&self, path: &Path) -> String {
        name_from(&self.root, path)
    }

    /// Forgets the models whose files have changed, and says whether that made any difference.
    pub(crate) fn refresh(&self) -> bool {
        *self.listed.lock().unwrap_or_else(PoisonError::into_inner) = None;
        self.entries().extract_if(.., |_, entry| entry.is_stale()).count() > 0
    }

    /// Whether [`Models::refresh`] would forget a model. The list of models is made anew either way.
    pub(crate) fn has_stale(&self) -> bool {
        *self.listed.lock().unwrap_or_else(PoisonError::into_inner) = None;
        self.entries().values().any(Entry::is_stale)
    }

    /// The model files in the project's folder.
    pub fn in_project(&self) -> Vec<String> {
        let list = || {
            let entries = walkdir::WalkDir::new(&self.root).max_depth(4).sort_by_file_name().into_iter().flatten();
            entries.filter(|entry| Self::is_model(entry.path())).map(|entry| self.name_of(entry.path())).collect()
        };
        self.listed.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert_with(list).clone()
    }

    pub fn is_model(path: &Path) -> bool {
        let extension = path.extension().unwrap_or_default();
        ["glb", "gltf", "fbx"].iter().any(|known| extension.eq_ignore_ascii_case(known))
    }

    /// The folders outside the project that hold a file of one of them.
    pub fn outside_folders(&self) -> BTreeSet<PathBuf> {
        let entries = self.entries();
        let folders = entries.values().flat_map(|entry| &entry.files).filter_map(|(path, _)| path.parent());
        let root = resolved(&self.root);
        folders.map(resolved).filter(|folder| !folder.starts_with(&root)).collect()
    }
}
