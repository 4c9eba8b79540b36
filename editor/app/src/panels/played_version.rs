//! Telling whether a result that took long to find still holds.

use std::cell::Cell;

use combowright_project::{Project, Workspace};

use crate::state::Cx;

/// The version of the project that something was played on.
pub struct PlayedVersion {
    project: Project,
    /// The revision that was last compared with it, and whether that plays the same.
    checked: Cell<(u64, bool)>,
}

impl PlayedVersion {
    pub fn of(workspace: &Workspace) -> Self {
        Self { project: workspace.project().clone(), checked: Cell::new((workspace.revision(), true)) }
    }

    /// Whether the project still plays the same. Moving a node or writing a note leaves it so.
    ///
    /// Comparing takes a while for a large combo, so during a drag the last answer stands.
    pub fn is_current(&self, cx: &Cx<'_>) -> bool {
        let revision = cx.workspace.revision();
        if self.checked.get().0 != revision && !cx.is_dragging {
            self.checked.set((revision, self.project.plays_like(cx.project)));
        }
        self.checked.get().1
    }
}
