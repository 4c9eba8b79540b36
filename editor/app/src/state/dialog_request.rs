//! Requests to open a dialog, as plain data.

use std::path::PathBuf;

use combowright_project::editing::graph::{AbilityUser, Node};
use combowright_project::{AssetKind, Edit, Key, Project, Symbol};

/// A dialog to open, with what it is about. The `dialogs` module holds the dialogs themselves.
pub enum DialogRequest {
    NewProject,
    OpenProject,
    /// Imports this file. With none, the import dialog comes back as it was left.
    Import(Option<PathBuf>),
    /// Imports the animations in these files and folders.
    Animations(Vec<PathBuf>),
    /// Compares the project with the game's animations.
    Sync,
    Export,
    Create(AssetKind),
    Duplicate(Key),
    MakeVariant(Key),
    Rename(Symbol),
    /// Makes a take a recording of the project.
    KeepTake {
        name: String,
        recording: serde_json::Value,
    },
    /// Lists where something is used. `deletion` is the edit that deletes it, if that is why they are shown.
    Uses {
        symbol: Symbol,
        deletion: Option<Edit>,
    },
    Conflicts,
    SharedChange(Box<SharedChange>),
    Bindings,
    Shortcuts,
    LogFile,
    About,
}

/// A change that has been made to a shared ability, and can still be kept to one step.
pub struct SharedChange {
    pub combo: Key,
    /// The step through which it was made.
    pub step: Node,
    pub ability: Key,
    pub others: Vec<AbilityUser>,
    /// The project without the change.
    pub before: Project,
}
