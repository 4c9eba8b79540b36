//! An open project: its edits, its folder, and keeping the two honest with each other.

mod background;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use combowright_runtime::Library;

use crate::derived::Derived;
use crate::document::fingerprint;
use crate::editing::history::History;
use crate::engines::EngineFiles;
use crate::model::Models;
use crate::storage::diff::OnDisk;
use crate::storage::recovery::UnsavedAsset;
use crate::storage::text;
use crate::storage::{
    Change, Disk, Folder, OpenError, Recovery, Unsaved, WriteError, commit, commit_over, is_interrupted, portable,
};
use crate::wording::counted;
use crate::{Edit, Key, Problem, Project, Refusal, Severity};

/// An open project: its folder, its undo history, and all that is derived from it.
pub struct Workspace {
    folder: Folder,
    history: History,
    /// Assets that changed both here and on disk, each with what its file held when the edits here began.
    conflicts: BTreeMap<Key, Option<u64>>,
    /// Unreadable files that the designer has chosen to replace, with what they held then.
    replaceable: BTreeSet<(PathBuf, Option<u64>)>,
    /// What a save that failed half-way has put, or has still to put, in each asset's file.
    half_saved: BTreeMap<Key, Option<u64>>,
    recovery: Option<Recovery>,
    /// The edit that confirming the text being typed would make. It is in the recovery copy, and not yet in the project.
    unconfirmed: Option<Edit>,
    derived: Derived,
    unsaved: Vec<Key>,
    revision: u64,
}

#[derive(Debug, thiserror::Error)]
pub enum SaveError {
    #[error("{} changed on disk too; choose which version to keep", counted(*.0, "asset"))]
    Conflicts(usize),
    #[error("{0} was deleted on disk and has unsaved edits here; choose whether to keep it")]
    Deleted(Key),
    #[error("{} was written by a newer version, and is left untouched", portable(.0))]
    Newer(PathBuf),
    #[error("{} would be larger than the limit of 32 MiB", portable(.0))]
    TooLarge(PathBuf),
    #[error(transparent)]
    Write(#[from] WriteError),
}

/// Each workspace counts from a number of its own, so that what was derived from one is never taken for another's.
fn first_revision() -> u64 {
    static OPENED: AtomicU64 = AtomicU64::new(0);
    OPENED.fetch_add(1, Ordering::Relaxed) << 32
}

impl Workspace {
    pub fn open(path: &Path) -> Result<Self, OpenError> {
        Ok(Self::of_folder(Folder::open(path)?))
    }

    /// Compiles and validates a folder that has been read.
    pub fn of_folder(folder: Folder) -> Self {
        folder.remove_leftovers();
        let mut workspace = Self::with(Derived::new(&folder.root, &folder.project), folder);
        workspace.revision = first_revision();
        workspace.derived.names_revision = workspace.revision;
        workspace.follow();
        workspace
    }

    fn with(derived: Derived, folder: Folder) -> Self {
        Self {
            history: History::new(folder.project.clone()),
            derived,
            folder,
            conflicts: BTreeMap::new(),
            replaceable: BTreeSet::new(),
            half_saved: BTreeMap::new(),
            recovery: None,
            unconfirmed: None,
            unsaved: Vec::new(),
            revision: 0,
        }
    }

    pub fn project(&self) -> &Project {
        self.history.present()
    }

    pub fn folder(&self) -> &Folder {
        &self.folder
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    pub fn library(&self) -> &Arc<Library> {
        &self.derived.library
    }

    pub fn models(&self) -> &Models {
        &self.derived.models
    }

    pub fn engine_files(&self) -> &EngineFiles {
        &self.derived.engine_files
    }

    pub fn problems(&self) -> &[Problem] {
        self.derived.problems()
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.problems().iter().filter(|problem| problem.severity() == severity).count()
    }

    pub fn unsaved(&self) -> &[Key] {
        &self.unsaved
    }

    /// Grows with every change, so that what is derived from the project can tell when it is stale.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Grows with every change that is not of numbers alone. While it stands, so does every name and every list.
    pub fn names_revision(&self) -> u64 {
        self.derived.names_revision
    }

    /// Makes an edit within the gesture in progress, or begins one.
    pub fn edit(&mut self, label: &str, edit: &Edit) -> Result<(), Refusal> {
        let edited = self.project().edited(edit)?;
        let changed = edited.differences(self.project());
        let mut created = changed.iter().filter(|key| self.project().document(key).is_none());
        if let Some(broken) = created.find_map(|key| self.folder.unreadable_in_any_case(key)) {
            return Err(Refusal(format!("{} has that name, and cannot be read.", portable(&broken.path))));
        }
        if !changed.is_empty() {
            self.history.change(label, edited);
            self.follow_edit();
        }
        Ok(())
    }

    /// Where a drag has got to, as an edit to the project at its start. One past a limit leaves things as they began.
    pub fn drag(&mut self, label: &str, start: &Project, edit: &Edit) {
        self.history.change(label, start.edited(edit).unwrap_or_else(|_| start.clone()));
        self.follow_edit();
    }

    pub fn end_gesture(&mut self) {
        self.history.end_gesture();
    }

    pub fn cancel_gesture(&mut self) {
        self.history.cancel_gesture();
        self.follow_edit();
    }

    pub fn undo(&mut self) {
        self.history.undo();
        self.follow_edit();
    }

    pub fn redo(&mut self) {
        self.history.redo();
        self.follow_edit();
    }

    /// A change that is a step of its own.
    fn step(&mut self, label: &str, mut project: Project) {
        project.resolve_variants();
        self.history.end_gesture();
        self.history.change(label, project);
        self.history.end_gesture();
        self.follow();
    }

    /// Brings everything that is derived up to date.
    fn follow(&mut self) {
        self.derived.follow(self.history.present(), &self.folder.broken);
        self.follow_unsaved();
    }

    /// The same, for when nothing but the project has changed.
    fn follow_edit(&mut self) {
        self.derived.follow_edit(self.history.present(), &self.folder.broken);
        self.follow_unsaved();
    }

    fn follow_unsaved(&mut self) {
        let project = self.history.present();
        self.unsaved = project.file_differences(&self.folder.project);
        self.conflicts.retain(|key, _| self.unsaved.contains(key));
        // Undoing an edit does not take back the part of it that a failed save has still to write.
        self.unsaved.extend(self.half_saved.keys().filter(|key| project.agrees(&self.folder.project, key)).cloned());
        self.revision += 1;
        self.copy_unsaved();
    }

    fn copy_unsaved(&self) {
        let Some(recovery) = &self.recovery else { return };
        let with_typing = self.unconfirmed.as_ref().and_then(|edit| self.project().edited(edit).ok());
        let project = with_typing.as_ref().unwrap_or(self.project());
        let mut keys = project.file_differences(self.project());
        keys.retain(|key| !self.unsaved.contains(key));
        keys.extend_from_slice(&self.unsaved);
        let asset = |key: Key| UnsavedAsset {
            base: self.conflicts.get(&key).copied().unwrap_or_else(|| self.folder.fingerprint_of(&key)),
            document: project.document(&key).cloned(),
            key,
        };
        recovery.keep(keys.into_iter().map(asset).collect());
    }

    /// Reads the folder again. Assets with no unsaved edits follow it, as one step, and those are returned.
    pub fn reload(&mut self) -> Vec<Key> {
        let stale = [self.models().refresh(), self.engine_files().refresh()];
        if stale.contains(&true) {
            self.follow();
        }
        let is_finished = !self.half_saved.is_empty() && !is_interrupted(&self.folder.root);
        let disk = self.folder.read_again();
        if disk.fingerprints == self.folder.fingerprints && disk.broken == self.folder.broken && !is_finished {
            return Vec::new();
        }
        let mut project = self.project().clone();
        let mut reloaded = Vec::new();
        let is_ours = |key: &Key| self.half_saved.get(key) == Some(&disk.fingerprint_of(key));
        for key in disk.project.file_differences(&self.folder.project).into_iter().filter(|key| !is_ours(key)) {
            if project.agrees(&self.folder.project, &key) {
                project.adopt(&disk.project, &key);
                reloaded.push(key);
            } else {
                let base = self.folder.fingerprint_of(&key);
                self.conflicts.entry(key).or_insert(base);
            }
        }
        if is_finished {
            self.half_saved.clear();
        }
        self.folder = disk;
        self.step("Reload from disk", project);
        reloaded
    }

    /// The assets for which the designer must choose between the disk's version and the editor's.
    pub fn conflicts(&self) -> impl Iterator<Item = &Key> {
        self.conflicts.keys()
    }

    /// The next save will replace the disk's version.
    pub fn keep_mine(&mut self, key: &Key) {
        self.conflicts.remove(key);
        let broken = self.folder.broken.iter().filter(|broken| broken.key == *key).map(|broken| &broken.path);
        self.replaceable.extend(broken.map(|path| (path.clone(), self.folder.fingerprints.get(path).copied())));
        self.follow();
    }

    pub fn take_theirs(&mut self, key: &Key) {
        let mut project = self.project().clone();
        project.adopt(&self.folder.project, key);
        self.step("Take the disk's version", project);
    }

    /// Writes the assets that changed, and returns how many. It reads the disk first, and overwrites nothing unseen.
    pub fn save(&mut self, disk: &dyn Disk) -> Result<usize, SaveError> {
        self.history.end_gesture();
        // The rest of a save that failed half-way comes first, so that what is read next is whole.
        commit(disk, &self.folder.root, &[])?;
        self.reload();
        let changes = self.changes()?;
        let count = self.unsaved.len();
        let saved = self.project().clone();
        let file_hash = |key| saved.document(key).map(|document| fingerprint(&document.bytes()));
        self.half_saved = self.unsaved.iter().map(|key| (key.clone(), file_hash(key))).collect();
        let result =
            commit_over(disk, &self.folder.root, &changes, &|path| self.folder.fingerprints.get(path).copied());
        if result.is_ok() {
            for (key, &file_hash) in &self.half_saved {
                self.folder.wrote(&saved, key, file_hash);
            }
            // What is left to differ are the variants of what was saved.
            for key in saved.differences(&self.folder.project) {
                self.folder.project.adopt(&saved, &key);
            }
        }
        self.reload();
        if let Some(recovery) = &self.recovery {
            recovery.flush();
        }
        match result {
            Err(_) if !self.conflicts.is_empty() => Err(self.conflict_error()),
            result => Ok(result.map(|()| count)?),
        }
    }

    fn changes(&mut self) -> Result<Vec<Change>, SaveError> {
        let mut changes = Vec::new();
        for key in &self.unsaved {
            let old = self.folder.project.document(key);
            let new = self.history.present().document(key);
            if let Some(new) = new {
                let file_hash = self.folder.fingerprints.get(&new.path).copied();
                match self.folder.broken.iter().find(|broken| broken.path == new.path) {
                    Some(broken) if broken.why.is_newer => return Err(SaveError::Newer(new.path.clone())),
                    Some(_) if !self.replaceable.contains(&(new.path.clone(), file_hash)) => {
                        _ = self.conflicts.entry(key.clone()).or_default()
                    }
                    _ => {}
                }
                let bytes = new.bytes().into_owned();
                if bytes.len() as u64 > text::LARGEST_FILE {
                    return Err(SaveError::TooLarge(new.path.clone()));
                }
                changes.push(Change::Write(new.path.clone(), bytes));
            }
            changes.extend(
                old.filter(|old| new.is_none_or(|new| new.path != old.path))
                    .map(|old| Change::Delete(old.path.clone())),
            );
        }
        if self.conflicts.is_empty() { Ok(changes) } else { Err(self.conflict_error()) }
    }

    fn conflict_error(&self) -> SaveError {
        match self.conflicts().find(|key| self.on_disk(key) == OnDisk::Missing) {
            Some(key) => SaveError::Deleted(key.clone()),
            None => SaveError::Conflicts(self.conflicts.len()),
        }
    }

    /// Takes note of what the text being typed would do, or that none is, so that a crash does not lose it.
    pub fn set_unconfirmed(&mut self, edit: Option<&Edit>) {
        if self.unconfirmed.as_ref() != edit {
            self.unconfirmed = edit.cloned();
            self.copy_unsaved();
        }
    }

    /// From now on, unsaved work is copied into `folder`.
    pub fn protect(&mut self, folder: &Path) -> std::io::Result<()> {
        self.recovery = Some(Recovery::start(folder, &self.folder.root)?);
        self.copy_unsaved();
        Ok(())
    }

    pub fn recovery(&self) -> Option<&Recovery> {
        self.recovery.as_ref()
    }

    /// Takes up work that was never saved, as unsaved edits. An asset whose file has changed since is a conflict.
    pub fn recover(&mut self, unsaved: Unsaved) {
        let mut project = self.project().clone();
        for UnsavedAsset { key, base, document } in unsaved.assets.iter().cloned() {
            if base != self.folder.fingerprint_of(&key) {
                self.conflicts.insert(key.clone(), base);
            }
            match document {
                Some(document) => project.documents_mut().insert(key, document),
                None => project.documents_mut().remove(&key),
            };
        }
        self.step("Recover unsaved work", project);
        // The old copy goes only once this editor has written its own.
        if let Some(recovery) = &self.recovery {
            recovery.flush();
            if recovery.failure().is_none() {
                unsaved.discard();
            }
        }
    }

    /// Gives up the copy of the unsaved work, for when the designer closes without saving.
    pub fn abandon(&mut self) {
        if let Some(recovery) = self.recovery.take() {
            recovery.keep(Vec::new());
        }
    }
}
