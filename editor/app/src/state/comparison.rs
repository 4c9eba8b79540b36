//! The older version of the project that the window is comparing with, and what has changed since.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use combowright_project::analysis::diff::{Change, edits};
use combowright_project::analysis::moves::Move;
use combowright_project::{Key, Place, Project, Workspace};
use combowright_runtime::Library;

/// A version of the project, ready to be played.
pub struct OldVersion {
    /// The git revision, as it was typed or chosen.
    pub name: String,
    pub project: Project,
    pub library: Arc<Library>,
}

impl OldVersion {
    /// `present` is the project as it is now.
    pub fn new(name: String, project: &Project, present: &Project) -> Self {
        let project = project.sharing_with(present);
        Self { name, library: Arc::new(Library::new(&project.bundle())), project }
    }
}

/// The edits between an old version and one revision of the open project.
pub struct Comparison {
    pub old: Arc<OldVersion>,
    /// The workspace's revision that it is of.
    pub revision: u64,
    pub changes: Vec<Change>,
    /// The old rows of the moves that have changed.
    pub old_moves: BTreeMap<Key, Move>,
    places: BTreeSet<Place>,
}

/// Each comparison is made once, so the same one is an equal one.
impl PartialEq for Comparison {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Comparison {
    pub fn new(old: Arc<OldVersion>, workspace: &Workspace) -> Self {
        let changes = edits(&old.project, workspace.project());
        let mut keys: Vec<_> = changes.iter().map(|change| change.place.key.clone()).collect();
        keys.dedup();
        let places = changes.iter().map(|change| change.place.clone()).collect();
        Self { old_moves: Move::of_some(&old.project, &keys), revision: workspace.revision(), old, changes, places }
    }

    /// Whether anything at or inside a place has changed.
    pub fn has_changed(&self, place: &Place) -> bool {
        self.places.range(place..).next().is_some_and(|changed| changed.is_within(place))
    }
}
