//! The game's files that a project's abilities follow, each read once for each version of it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use combowright_runtime::assets::AnimationSource;

use super::{Animation, ReadError, read};
use crate::model::{FileStamp, stamp};
use crate::storage::{in_any_case, locate, resolved};

/// A file's clips or why it has none, and the files that were read for them.
struct Entry {
    animations: Result<Arc<[Animation]>, ReadError>,
    files: Vec<(PathBuf, FileStamp)>,
    /// The folders of those files that are outside the project.
    outside_folders: BTreeSet<PathBuf>,
}

/// The cache of the files that abilities name as their sources.
#[derive(Default)]
pub struct EngineFiles {
    root: PathBuf,
    entries: Mutex<BTreeMap<PathBuf, Entry>>,
}

impl Entry {
    fn is_stale(&self) -> bool {
        self.files.iter().any(|(path, known)| stamp(&in_any_case(path)) != *known)
    }
}

impl EngineFiles {
    pub fn new(root: &Path) -> Self {
        Self { root: resolved(root), ..Self::default() }
    }

    fn entries(&self) -> MutexGuard<'_, BTreeMap<PathBuf, Entry>> {
        self.entries.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn path_of(&self, source: &AnimationSource) -> PathBuf {
        in_any_case(&self.written_path_of(source))
    }

    /// The same, without asking the disk how it is spelt.
    fn written_path_of(&self, source: &AnimationSource) -> PathBuf {
        self.root.join(source.folder.replace('\\', "/")).join(source.file.replace('\\', "/"))
    }

    /// Whether a source's game is on this machine. A submodule that was not fetched is an empty folder.
    pub fn has_folder_of(&self, source: &AnimationSource) -> bool {
        locate(&self.root, &source.folder).read_dir().is_ok_and(|mut entries| entries.next().is_some())
    }

    /// The clips in a source's file.
    pub fn get(&self, source: &AnimationSource) -> Result<Arc<[Animation]>, ReadError> {
        let read_entry = |written: &PathBuf| {
            let path = &in_any_case(written);
            let before = stamp(path);
            let animations =
                if path.is_file() { read(path) } else { Err(ReadError::Other("there is no such file".into())) };
            let others: BTreeSet<_> = animations.iter().flatten().flat_map(|clip| &clip.depends_on).collect();
            let others = others.into_iter().map(|other| (other.clone(), stamp(other)));
            let files: Vec<_> = [(path.clone(), before)].into_iter().chain(others).collect();
            let folders = files.iter().filter_map(|(path, _)| path.parent()).map(resolved);
            let outside_folders = folders.filter(|folder| !folder.starts_with(&self.root)).collect();
            Entry { files, outside_folders, animations: animations.map(Arc::from) }
        };
        self.entries().entry(self.written_path_of(source)).or_insert_with_key(read_entry).animations.clone()
    }

    /// Forgets the files that have changed, and says whether there were any.
    pub(crate) fn refresh(&self) -> bool {
        self.entries().extract_if(.., |_, entry| entry.is_stale()).count() > 0
    }

    /// Whether [`EngineFiles::refresh`] would forget a file.
    pub(crate) fn has_stale(&self) -> bool {
        self.entries().values().any(Entry::is_stale)
    }

    /// The folders outside the project that hold one of the files.
    pub fn outside_folders(&self) -> BTreeSet<PathBuf> {
        self.entries().values().flat_map(|entry| &entry.outside_folders).cloned().collect()
    }
}
