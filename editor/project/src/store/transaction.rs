//! The one function that writes files: all of a set, or none.
//!
//! Each new file is first written beside its place. A journal then lists the set, and from that moment the save counts
//! as made: if it is cut off, the next opening finishes it. Before that moment no project file has been touched.

use std::io;
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::disk::{Disk, patiently};
use crate::document::fingerprint;

const JOURNAL: &str = ".combowright-save";
const STAGED: &str = "combowright-new";

/// Paths are relative to the folder being written.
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

#[derive(Serialize, Deserialize)]
struct Step {
    path: PathBuf,
    deletes: bool,
    /// What the file held when the save began. One that holds something else by now is not ours to replace.
    before: Option<u64>,
}

fn at(path: &Path) -> impl FnOnce(io::Error) -> WriteError {
    move |cause| WriteError { path: path.into(), cause }
}

fn staged(path: &Path) -> PathBuf {
    path.with_file_name(format!(".{}.{STAGED}", path.file_name().unwrap_or_default().to_string_lossy()))
}

fn content(path: &Path) -> Option<u64> {
    std::fs::read(path).ok().map(|bytes| fingerprint(&bytes))
}

/// Whether a relative path stays inside its folder.
pub(crate) fn is_inside(path: &Path) -> bool {
    path.components().next().is_some() && path.components().all(|part| matches!(part, Component::Normal(_)))
}

pub fn commit(disk: &dyn Disk, root: &Path, changes: &[Change]) -> Result<(), WriteError> {
    finish_interrupted(disk, root)?;
    let step = |change: &Change| {
        let (Change::Write(path, _) | Change::Delete(path)) = change;
        Step { path: path.clone(), deletes: matches!(change, Change::Delete(_)), before: content(&root.join(path)) }
    };
    let steps: Vec<_> = changes.iter().map(step).collect();
    if let Err(error) = stage(disk, root, changes, &steps) {
        // If the journal is in place after all, the staged files are the save, and must stay for it to be finished.
        if disk.remove(&root.join(JOURNAL)).is_ok() {
            steps
                .iter()
                .filter(|step| is_inside(&step.path))
                .for_each(|step| _ = disk.remove(&staged(&root.join(&step.path))));
            _ = disk.remove(&staged(&root.join(JOURNAL)));
        }
        return Err(error);
    }
    carry_out(disk, root, &steps)
}

fn stage(disk: &dyn Disk, root: &Path, changes: &[Change], steps: &[Step]) -> Result<(), WriteError> {
    for (change, step) in changes.iter().zip(steps) {
        let path = root.join(&step.path);
        if !is_inside(&step.path) {
            return Err(at(&path)(io::Error::other("it lies outside the folder")));
        } else if std::fs::metadata(&path).is_ok_and(|metadata| metadata.permissions().readonly()) {
            return Err(at(&path)(io::Error::other("it is read-only; check it out or make it writable")));
        } else if let Change::Write(_, bytes) = change {
            disk.create_folder(path.parent().unwrap_or(root))
                .and_then(|()| disk.write(&staged(&path), bytes))
                .map_err(at(&path))?;
        }
    }
    if steps.len() > 1 {
        let journal = root.join(JOURNAL);
        let text = serde_json::to_vec(steps).map_err(io::Error::other).map_err(at(&journal))?;
        disk.write(&staged(&journal), &text)
            .and_then(|()| disk.rename(&staged(&journal), &journal))
            .map_err(at(&journal))?;
    }
    Ok(())
}

/// Can be run again from any point at which it was cut off.
fn carry_out(disk: &dyn Disk, root: &Path, steps: &[Step]) -> Result<(), WriteError> {
    // Where file names ignore case, deleting `a` after writing `A` would delete both, so such a deletion comes first.
    let twins = |one: &Step, other: &Step| {
        one.deletes != other.deletes
            && one.path.to_string_lossy().to_lowercase() == other.path.to_string_lossy().to_lowercase()
    };
    let delete = |step: &Step| {
        let path = root.join(&step.path);
        if content(&path) == step.before { patiently(|| disk.remove(&path)).map_err(at(&path)) } else { Ok(()) }
    };
    for step in steps.iter().filter(|step| !step.deletes && staged(&root.join(&step.path)).exists()) {
        steps.iter().filter(|other| twins(step, other)).try_for_each(delete)?;
        let path = root.join(&step.path);
        let is_untouched = content(&path).is_none_or(|now| Some(now) == step.before);
        let place = if is_untouched { path.clone() } else { path.with_extension("json.unsaved") };
        patiently(|| disk.rename(&staged(&path), &place)).map_err(at(&path))?;
    }
    steps.iter().filter(|step| step.deletes && !steps.iter().any(|other| twins(step, other))).try_for_each(delete)?;
    let journal = root.join(JOURNAL);
    disk.remove(&journal).map_err(at(&journal))
}

/// Finishes a save that was cut off. Our version of a file that has changed since is left beside it as `.unsaved`.
pub fn finish_interrupted(disk: &dyn Disk, root: &Path) -> Result<(), WriteError> {
    let journal = root.join(JOURNAL);
    if !journal.exists() {
        return Ok(());
    }
    let steps: Vec<Step> = serde_json::from_slice(&std::fs::read(&journal).map_err(at(&journal))?).unwrap_or_default();
    // A journal is a file like any other, and could have come with the project.
    let stays_inside = |step: &Step| {
        let folder = root.join(&step.path).parent().and_then(|folder| folder.canonicalize().ok());
        is_inside(&step.path)
            && folder.zip(root.canonicalize().ok()).is_some_and(|(folder, root)| folder.starts_with(root))
    };
    carry_out(disk, root, &steps.into_iter().filter(stays_inside).collect::<Vec<_>>())
}

/// Whether a file is one that a save which never reached its journal has left behind.
pub(super) fn is_leftover(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == STAGED)
}
