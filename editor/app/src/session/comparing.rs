//! Keeping the comparison with an older version, and its ghost in the preview, in step with the project.

use std::sync::Arc;

use combowright_project::analysis::preview::Replay;
use combowright_runtime::assets::Recording;

use super::{Drag, Session};
use crate::state::{Comparison, OldVersion};

pub(super) struct Comparing {
    pub comparison: Arc<Comparison>,
    /// The recording whose run on the old version is pinned in the preview.
    ghost_of: Option<Arc<Recording>>,
}

impl Session {
    pub fn compare_with(&mut self, old: Option<OldVersion>) {
        let comparison = old.map(|old| Arc::new(Comparison::new(Arc::new(old), &self.workspace)));
        self.comparing = comparison.map(|comparison| Comparing { comparison, ghost_of: None });
        self.preview.pinned = None;
    }

    pub(super) fn follow_comparison(&mut self) {
        let Some(Comparing { comparison, ghost_of }) = &mut self.comparing else { return };
        // The list waits for a drag to end. The ghosts need no update, since the old version stays as it is.
        if comparison.revision != self.workspace.revision() && matches!(self.drag, Drag::None) {
            *comparison = Arc::new(Comparison::new(comparison.old.clone(), &self.workspace));
        }
        let recording = self.preview.recording.as_ref().filter(|_| !self.preview.is_live());
        if recording.map(Arc::as_ptr) != ghost_of.as_ref().map(Arc::as_ptr) {
            *ghost_of = recording.cloned();
            self.preview.pinned = recording.and_then(|it| Replay::new(&comparison.old.library, it).ok()).map(Arc::new);
        }
    }
}
