//! The one function that writes files: all of a set, or none.
//!
//! Each new file is first written beside its place. A journal then lists the set, and from that moment the save counts
//! as made: if it is cut off, the next opening finishes it. Before that moment no project file has been touched.

use std::io;
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::disk::{Disk, with_retries};
use super::lock::lock;
use super::paths::{portable, resolved};
use crate::document::fingerprint;
use crate::storage::text;
use crate::wording::counted;

const JOURNAL: &str = ".combowright-save";
const STAGED: &str = "combowright-new";
const CHANGED_MEANWHILE: &str = "another program changed it during the save";

/// One file to write or delete. Its path is relative to the folder being written.
pub enum Change {
    Write(PathBuf, Vec<u8>),
    Delete(PathBuf),
}

#[derive(Debug, thiserror::Error)]
#[error("cannot write {}: {cause}", .path.display())]
pub struct WriteError {
    pub path: PathBuf,
    pub cause: io::Error,
}

/// One file of a save, as the journal lists it.
#[derive(Serialize, Deserialize)]
struct JournalEntry {
    #[serde(serialize_with = "write_portable")]
    path: PathBuf,
    deletes: bool,
    /// What the file held when it was last read. One that holds something else by now is not ours to replace.
    before: Option<u64>,
}

impl JournalEntry {
    fn is_untouched(&self, root: &Path) -> bool {
        fingerprint_on_disk(&root.join(&self.path)).is_none_or(|now| Some(now) == self.before)
    }

    /// Whether the two rename a file in case alone. On some systems they then name one file.
    fn is_case_rename_with(&self, other: &Self) -> bool {
        self.deletes != other.deletes
            && self.path.to_string_lossy().to_lowercase() == other.path.to_string_lossy().to_lowercase()
    }
}

fn write_portable<S: serde::Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&portable(path))
}

fn error_at(path: &Path) -> impl FnOnce(io::Error) -> WriteError {
    move |cause| WriteError { path: path.into(), cause }
}

fn refusal(path: &Path, cause: &str) -> WriteError {
    error_at(path)(io::Error::other(cause))
}

fn staged(path: &Path) -> PathBuf {
    path.with_file_name(format!(".{}.{STAGED}", path.file_name().unwrap_or_default().to_string_lossy()))
}

fn fingerprint_on_disk(path: &Path) -> Option<u64> {
    text::read_bytes(Some(path).filter(|path| path.is_file())?).ok().map(|bytes| fingerprint(&bytes))
}

/// Whether a relative path, as it is written, stays inside its folder.
pub(crate) fn is_inside(path: &Path) -> bool {
    path.components().next().is_some() && path.components().all(|part| matches!(part, Component::Normal(_)))
}

/// Whether it also does so when the links on the way are followed.
fn leads_inside(root: &Path, path: &Path) -> bool {
    is_inside(path) && root.join(path).parent().is_some_and(|folder| resolved(folder).starts_with(resolved(root)))
}

/// Makes every change to a folder, or none.
pub fn commit(disk: &dyn Disk, root: &Path, changes: &[Change]) -> Result<(), WriteError> {
    commit_over(disk, root, changes, &|path| fingerprint_on_disk(&root.join(path)))
}

/// Replaces only files that still hold what `seen` says that they held.
pub(crate) fn commit_over(
    disk: &dyn Disk,
    root: &Path,
    changes: &[Change],
    seen: &dyn Fn(&Path) -> Option<u64>,
) -> Result<(), WriteError> {
    let _lock = lock(root);
    finish_interrupted(disk, root)?;
    let entry = |change: &Change| {
        let (Change::Write(path, _) | Change::Delete(path)) = change;
        check(root, path)?;
        Ok(JournalEntry { path: path.clone(), deletes: matches!(change, Change::Delete(_)), before: seen(path) })
    };
    let entries = changes.iter().map(entry).collect::<Result<Vec<_>, _>>()?;
    check_writable(root, &entries)?;
    let staging = stage(disk, root, changes, &entries).inspect_err(|_| _ = disk.remove(&root.join(JOURNAL)));
    let result = staging.and_then(|()| carry_out(disk, root, &entries));
    // While a journal stands, the staged files are the save, and must stay for it to be finished.
    if result.is_err() && !is_interrupted(root) {
        for path in entries.iter().map(|entry| entry.path.as_path()).chain([Path::new(JOURNAL)]) {
            _ = disk.remove(&staged(&root.join(path)));
        }
    }
    result?.map_or(Ok(()), |missed| Err(refusal(&missed, CHANGED_MEANWHILE)))
}

/// Refuses, before anything is written, what could never be finished.
fn check(root: &Path, path: &Path) -> Result<(), WriteError> {
    let place = root.join(path);
    let cause = if !is_inside(path) {
        "it lies outside the folder"
    } else if !leads_inside(root, path) {
        "a link on the way to it leads outside the folder"
    } else if place.is_dir() {
        "it is a folder"
    } else {
        return Ok(());
    };
    Err(refusal(&place, cause))
}

/// Refuses read-only files, as Perforce keeps them. It names them together, so that they can be checked out together.
fn check_writable(root: &Path, entries: &[JournalEntry]) -> Result<(), WriteError> {
    const MOST_NAMED: usize = 10;
    let is_read_only = |path: &&Path| root.join(path).metadata().is_ok_and(|file| file.permissions().readonly());
    let read_only: Vec<_> = entries.iter().map(|entry| entry.path.as_path()).filter(is_read_only).collect();
    let Some((first, others)) = read_only.split_first() else { return Ok(()) };
    let mut cause = String::from("it is read-only; check it out or make it writable");
    if !others.is_empty() {
        let names: Vec<_> = others.iter().take(MOST_NAMED).map(|path| portable(path)).collect();
        cause += &format!(". The same goes for {}", names.join(", "));
    }
    if others.len() > MOST_NAMED {
        cause += &format!(" and {}", counted(others.len() - MOST_NAMED, "other file"));
    }
    Err(refusal(&root.join(first), &cause))
}

fn stage(disk: &dyn Disk, root: &Path, changes: &[Change], entries: &[JournalEntry]) -> Result<(), WriteError> {
    for change in changes {
        if let Change::Write(path, bytes) = change {
            let path = root.join(path);
            disk.create_folder(path.parent().unwrap_or(root))
                .and_then(|()| with_retries(|| disk.write(&staged(&path), bytes)))
                .map_err(error_at(&path))?;
        }
    }
    let has_changed = |entry: &&JournalEntry| {
        !entry.is_untouched(root) && (entry.deletes || !entries.iter().any(|other| entry.is_case_rename_with(other)))
    };
    if let Some(entry) = entries.iter().find(has_changed) {
        return Err(refusal(&root.join(&entry.path), CHANGED_MEANWHILE));
    }
    if entries.len() > 1 {
        let journal = root.join(JOURNAL);
        let text = serde_json::to_vec(entries).map_err(io::Error::other).map_err(error_at(&journal))?;
        disk.write(&staged(&journal), &text)
            .and_then(|()| with_retries(|| disk.rename(&staged(&journal), &journal)))
            .map_err(error_at(&journal))?;
    }
    Ok(())
}

/// Puts the staged files in place, and returns one that it could not. It can be run again from any point at which it
/// was cut off.
fn carry_out(disk: &dyn Disk, root: &Path, entries: &[JournalEntry]) -> Result<Option<PathBuf>, WriteError> {
    let delete = |entry: &JournalEntry| {
        let path = root.join(&entry.path);
        if entry.is_untouched(root) && !path.is_dir() {
            with_retries(|| disk.remove(&path)).map_err(error_at(&path))?;
        }
        Ok(())
    };
    let (deletions, writes): (Vec<_>, Vec<_>) = entries.iter().partition(|entry| entry.deletes);
    let mut missed = None;
    for entry in &writes {
        let path = root.join(&entry.path);
        if !staged(&path).exists() {
            missed = Some(path);
            continue;
        }
        // Where file names ignore case, deleting `a` after writing `A` would delete both.
        for deletion in deletions.iter().filter(|other| entry.is_case_rename_with(other)) {
            delete(deletion)?;
        }
        let is_free = entry.is_untouched(root) && !path.is_dir();
        let place = if is_free { path.clone() } else { missed.insert(path.clone()).with_extension("json.unsaved") };
        with_retries(|| disk.rename(&staged(&path), &place)).map_err(error_at(&path))?;
    }
    // If a staged file has been cleaned away, the file that it was to succeed is all that is left of that asset.
    if writes.iter().all(|entry| root.join(&entry.path).exists()) {
        for deletion in deletions.iter().filter(|entry| !writes.iter().any(|other| entry.is_case_rename_with(other))) {
            delete(deletion)?;
        }
    }
    let journal = root.join(JOURNAL);
    if is_interrupted(root) {
        with_retries(|| disk.remove(&journal)).map_err(error_at(&journal))?;
    }
    Ok(missed)
}

/// Whether a save counts as made, and is not finished.
pub(crate) fn is_interrupted(root: &Path) -> bool {
    root.join(JOURNAL).is_file()
}

/// Finishes a save that was cut off. Our version of a file that has changed since is left beside it as `.unsaved`.
pub(super) fn finish_interrupted(disk: &dyn Disk, root: &Path) -> Result<(), WriteError> {
    if !is_interrupted(root) {
        return Ok(());
    }
    let journal = root.join(JOURNAL);
    let mut entries: Vec<JournalEntry> =
        serde_json::from_slice(&std::fs::read(&journal).map_err(error_at(&journal))?).unwrap_or_default();
    // A journal is a file like any other, and could have come with the project.
    entries.retain(|entry| leads_inside(root, &entry.path));
    carry_out(disk, root, &entries).map(drop)
}

/// Whether a file is one that a save which never reached its journal has left behind.
pub(super) fn is_leftover(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == STAGED)
}
