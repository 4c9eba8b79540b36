//! Handing a workspace's long work to another thread, and taking the results back.

use super::Workspace;
use crate::{History, Severity, Validated, Validation};

impl Workspace {
    /// From now on, an edit that needs all of a large project validated leaves the problems stale.
    pub fn defer_validation(&mut self) {
        self.derived.defers = true;
    }

    /// Whether the problems are those of an earlier version, until a [`Validation`] has been taken.
    pub fn has_stale_problems(&self) -> bool {
        self.derived.is_stale
    }

    /// Grows with every change to the project or to its problems.
    pub fn problems_revision(&self) -> u64 {
        self.revision + self.derived.validations
    }

    /// The work that makes stale problems current.
    pub fn validation(&self) -> Validation {
        Validation { derived: self.derived.clone(), broken: self.folder.broken.clone() }
    }

    /// The problems stay stale if a name or a list has changed since the validation began.
    pub fn take_validated(&mut self, validated: Validated) {
        self.derived.take(validated);
    }

    /// How many errors the project has as it is. If the problems are stale, this validates it.
    pub(crate) fn count_errors_now(&self) -> usize {
        let mut derived = self.derived.clone();
        if derived.is_stale {
            derived.validate(&self.folder.broken);
        }
        derived.problems().iter().filter(|problem| problem.severity() == Severity::Error).count()
    }

    /// A copy for another thread to read or edit. It has no history, and keeps no recovery copy.
    pub fn snapshot(&self) -> Self {
        Self {
            history: History::new(self.project().clone()),
            unsaved: self.unsaved.clone(),
            revision: self.revision,
            half_saved: self.half_saved.clone(),
            conflicts: self.conflicts.clone(),
            ..Self::with(self.derived.clone(), self.folder.clone())
        }
    }

    /// Whether [`Workspace::reload`] may have anything to do. It reads every file, and can be asked of a snapshot.
    pub fn has_disk_changed(&self) -> bool {
        if self.models().has_stale() || self.engine_files().has_stale() || !self.half_saved.is_empty() {
            return true;
        }
        let disk = self.folder.read_again();
        disk.fingerprints != self.folder.fingerprints || disk.broken != self.folder.broken
    }

    /// Takes what was done to a snapshot as an edit. Nothing may have changed here since the snapshot was made.
    pub fn take_edit(&mut self, label: &str, snapshot: Self) {
        self.history.change(label, snapshot.project().clone());
        let validations = self.derived.validations;
        let replaced = std::mem::replace(&mut self.derived, snapshot.derived);
        // It may be the last to hold a library and all of a project's assets, and freeing those takes several frames.
        std::thread::spawn(move || drop(replaced));
        self.derived.validations = validations;
        self.unsaved = snapshot.unsaved;
        self.conflicts = snapshot.conflicts;
        self.revision += 1;
        self.copy_unsaved();
    }
}
