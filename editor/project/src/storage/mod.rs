//! A project's folder: what is in it, and writing to it safely.

pub(crate) mod diff;
mod disk;
pub mod git;
mod lock;
mod paths;
mod recovery;
pub mod text;
mod transaction;
mod watch;
pub(crate) mod workspace;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use disk::{Disk, RealDisk};
pub use paths::portable;
pub(crate) use paths::{in_any_case, locate, name_from, resolved};
pub use recovery::{Recovery, Unsaved};
pub use transaction::{Change, WriteError, commit};
pub(crate) use transaction::{commit_over, is_interrupted};
pub use watch::Watcher;

use self::text::Unreadable;
use crate::document::SETTINGS_FILE;
use crate::document::{LONGEST_CHAIN, Unresolved, fingerprint};
use crate::{AssetKind, Document, Key, Project, schema_files};

#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error("{} is not a project: {}", .0.display(), if .0.is_dir() { "it has no combowright.json" } else { "there is no such folder" })]
    NotAProject(PathBuf),
    #[error("{} is not empty; a new project needs an empty folder", .0.display())]
    NotEmpty(PathBuf),
    #[error("opening was cancelled")]
    Cancelled,
    #[error(transparent)]
    Write(#[from] WriteError),
}

/// A file that should be an asset and is not. It is never written to unless the designer says so.
#[derive(Clone, Debug, PartialEq)]
pub struct Broken {
    pub key: Key,
    pub path: PathBuf,
    pub why: Unreadable,
    /// Whether the trouble is only that another file has its id.
    pub has_taken_id: bool,
}

/// A project's folder as it was last read.
#[derive(Clone, Debug, Default)]
pub struct Folder {
    pub root: PathBuf,
    pub project: Project,
    pub broken: Vec<Broken>,
    pub(crate) fingerprints: HashMap<PathBuf, u64>,
}

impl Folder {
    /// Reads the project in a folder, or the one whose `combowright.json` is named.
    pub fn open(path: &Path) -> Result<Self, OpenError> {
        Self::open_with(path, &|_| true)
    }

    /// The same, and it reports the share that it has read to `proceed`, which says whether to go on.
    pub fn open_with(path: &Path, proceed: &dyn Fn(f32) -> bool) -> Result<Self, OpenError> {
        let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
        let root = path.parent().filter(|_| path.ends_with(SETTINGS_FILE)).unwrap_or(&path);
        let _lock = lock::lock(root);
        transaction::finish_interrupted(&RealDisk, root)?;
        if !root.join(SETTINGS_FILE).is_file() {
            return Err(OpenError::NotAProject(root.into()));
        }
        Self { root: root.into(), ..Self::default() }.read_while(proceed).ok_or(OpenError::Cancelled)
    }

    /// Writes a project, with the schemas that its files point to, into a folder that is empty or not there.
    pub fn create(root: &Path, project: &Project) -> Result<(), OpenError> {
        let is_hidden = |entry: std::fs::DirEntry| entry.file_name().to_string_lossy().starts_with('.');
        if std::fs::read_dir(root).is_ok_and(|entries| !entries.flatten().all(is_hidden)) {
            return Err(OpenError::NotEmpty(root.into()));
        }
        let files = project.documents().map(|(_, document)| {
            // A copy points at its own schemas, wherever the original's were.
            let copy = Document::new(document.kind, document.path.clone(), document.asset.clone(), None)
                .with_variant(document.variant.clone());
            (copy.path.clone(), copy.text())
        });
        let changes: Vec<_> =
            files.chain(schema_files()).map(|(path, text)| Change::Write(path, text.into_bytes())).collect();
        Ok(commit(&RealDisk, root, &changes)?)
    }

    /// The folder as it is now. Only the files whose content has changed are parsed again.
    pub fn read_again(&self) -> Self {
        self.read_while(&|_| true).unwrap_or_else(|| self.clone())
    }

    fn read_while(&self, proceed: &dyn Fn(f32) -> bool) -> Option<Self> {
        let mut new = Self { root: self.root.clone(), ..Self::default() };
        new.add(Key::settings(), SETTINGS_FILE.into(), text::read_bytes(&self.root.join(SETTINGS_FILE)), self);
        let entries: Vec<_> = self.asset_folders().flat_map(|(kind, folder)| Self::entries(kind, folder)).collect();
        for (index, (kind, entry)) in entries.iter().enumerate() {
            if !proceed(index as f32 / entries.len() as f32) {
                return None;
            }
            let (path, bytes) = match entry {
                Ok(entry) if entry.file_type().is_file() && is_json(entry.path()) => {
                    (entry.path(), text::read_bytes(entry.path()))
                }
                Err(error) if error.path().is_some_and(is_stray_link) => continue,
                Err(error) if error.depth() > 0 || error.path().is_some_and(Path::exists) => (
                    error.path().unwrap_or(&self.root),
                    Err(Unreadable::because(error.io_error().map_or("it links to itself".into(), ToString::to_string))),
                ),
                _ => continue,
            };
            let path = path.strip_prefix(&self.root).unwrap_or(path);
            new.add(kind.key(&path.file_stem().unwrap_or_default().to_string_lossy()), path.into(), bytes, self);
        }
        new.project.resolve_variants();
        Some(new)
    }

    /// All that is in the folder of one kind of asset, and is not hidden.
    fn entries(
        kind: AssetKind,
        folder: PathBuf,
    ) -> impl Iterator<Item = (AssetKind, walkdir::Result<walkdir::DirEntry>)> {
        // By name, without taking each path apart for every comparison.
        let entries = walkdir::WalkDir::new(folder)
            .follow_links(true)
            .sort_by(|one, other| one.path().as_os_str().cmp(other.path().as_os_str()));
        let shown = entries.into_iter().filter_entry(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
        shown.map(move |entry| (kind, entry))
    }

    /// The folders that hold assets. One that was named on Windows may be in any letter case.
    fn asset_folders(&self) -> impl Iterator<Item = (AssetKind, PathBuf)> {
        let folders_of = |kind: AssetKind| paths::folders_called(&self.root, kind.folder());
        AssetKind::FOLDERS.into_iter().flat_map(move |kind| std::iter::repeat(kind).zip(folders_of(kind)))
    }

    /// A project from files held in memory, such as a built-in sample's.
    pub fn of_files<'a>(files: impl IntoIterator<Item = (&'a Path, &'a [u8])>) -> Self {
        let mut folder = Self::default();
        for (path, bytes) in files.into_iter().filter(|(path, _)| is_asset_file(path)) {
            let kind = AssetKind::FOLDERS.into_iter().find(|kind| path.starts_with(kind.folder()));
            let key = kind.map(|kind| kind.key(&path.file_stem().unwrap_or_default().to_string_lossy()));
            if let Some(key) = key.or((path == Path::new(SETTINGS_FILE)).then(Key::settings)) {
                folder.add(key, path.into(), Ok(bytes.to_vec()), &Self::default());
            }
        }
        folder.project.resolve_variants();
        folder
    }

    fn add(&mut self, key: Key, path: PathBuf, bytes: Result<Vec<u8>, Unreadable>, before: &Self) {
        // A file that a scanner holds open is taken to be as it was.
        if bytes.as_ref().is_err_and(|why| why.is_in_use)
            && let Some(old) = before.project.document(&key).filter(|old| old.path == path)
            && let Some(&file_hash) = before.fingerprints.get(&path)
        {
            self.fingerprints.insert(path, file_hash);
            self.project.documents_mut().insert(key, old.clone());
            return;
        }
        let document = bytes.and_then(|bytes| {
            let file_hash = fingerprint(&bytes);
            self.fingerprints.insert(path.clone(), file_hash);
            match before
                .project
                .document(&key)
                .filter(|old| old.path == path && before.fingerprints.get(&path) == Some(&file_hash))
            {
                Some(unchanged) => Ok(unchanged.clone()),
                None => text::parse(key.kind, &path, &bytes).map(Arc::new),
            }
        });
        match (document, self.project.document(&key)) {
            (Err(why), _) => self.broken.push(Broken { key, path, why, has_taken_id: false }),
            (Ok(_), Some(first)) => {
                let why = Unreadable::because(format!(
                    "{} has the same id; rename one of the two files",
                    portable(&first.path)
                ));
                self.broken.push(Broken { key, path, why, has_taken_id: true });
            }
            (Ok(document), None) => drop(self.project.documents_mut().insert(key, document)),
        }
    }

    /// In words, each file that could not be read and each variant that could not be flattened.
    pub fn faults(&self) -> Vec<String> {
        let unreadable = self.broken.iter().map(|broken| format!("{}: {}", portable(&broken.path), broken.why));
        let unresolved = self.project.documents().filter_map(|(_, document)| {
            let base = &document.variant.as_ref()?.based_on;
            let cause = match document.unresolved()? {
                Unresolved::MissingBase => format!("its base \"{base}\" is missing"),
                Unresolved::Cycle => format!("its base \"{base}\" leads to a cycle of bases"),
                Unresolved::LongChain => format!("it has more than {LONGEST_CHAIN} bases"),
                Unresolved::Unfit(cause) => format!("its overrides do not fit its base: {cause}"),
                Unresolved::BrokenBase => return None,
            };
            Some(format!("{}: {cause}", portable(&document.path)))
        });
        unreadable.chain(unresolved).collect()
    }

    /// What an asset's file held, whether or not it could be read.
    pub(crate) fn fingerprint_of(&self, key: &Key) -> Option<u64> {
        let path = self
            .project
            .document(key)
            .map(|document| &document.path)
            .or(self.unreadable(key).map(|broken| &broken.path))?;
        self.fingerprints.get(path).copied()
    }

    pub fn unreadable(&self, key: &Key) -> Option<&Broken> {
        self.broken.iter().find(|broken| broken.key == *key && !broken.has_taken_id)
    }

    /// On some systems a new file would replace one whose name differs only in case.
    pub(crate) fn unreadable_in_any_case(&self, key: &Key) -> Option<&Broken> {
        let is_it = |other: &Key| other.kind == key.kind && other.id.to_lowercase() == key.id.to_lowercase();
        self.broken.iter().find(|broken| is_it(&broken.key) && !broken.has_taken_id)
    }

    /// Takes note that an asset's file now holds a project's version of it, or is gone.
    pub(crate) fn wrote(&mut self, project: &Project, key: &Key, file_hash: Option<u64>) {
        self.project.adopt(project, key);
        self.fingerprints.extend(project.document(key).map(|document| document.path.clone()).zip(file_hash));
    }

    /// Removes what a save that was cut off before its journal has left behind.
    pub(crate) fn remove_leftovers(&self) {
        let _lock = lock::lock(&self.root);
        if is_interrupted(&self.root) {
            return;
        }
        let assets =
            self.asset_folders().flat_map(|(_, folder)| walkdir::WalkDir::new(folder).follow_root_links(false));
        let files = walkdir::WalkDir::new(&self.root).max_depth(1).into_iter().chain(assets).flatten();
        for leftover in files.filter(|entry| transaction::is_leftover(entry.path())) {
            _ = RealDisk.remove(leftover.path());
        }
    }
}

/// Whether a path inside a project could be that of an asset. Hidden files and folders are passed over.
pub(crate) fn is_asset_file(path: &Path) -> bool {
    is_json(path) && path.iter().all(|part| !part.to_string_lossy().starts_with('.'))
}

fn is_json(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
}

/// Whether a path is a link to nothing whose name could not be an asset's, such as the lock that Emacs leaves.
fn is_stray_link(path: &Path) -> bool {
    let is_hidden = path.file_name().is_some_and(|name| name.to_string_lossy().starts_with('.'));
    path.is_symlink() && !path.exists() && (is_hidden || !is_json(path))
}
