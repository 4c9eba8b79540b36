//! Validating all of a large project on another thread. Until that ends, the workspace says that its problems are stale.

use std::task::Poll;

use combowright_project::{Validated, Workspace};
use egui::Context;

use crate::widgets::Waiting;

/// One validation runs at a time. If edits have overtaken it, the next begins as it ends.
#[derive(Default)]
pub(super) struct Validating {
    running: Option<Waiting<Validated>>,
    /// The revision for which one was last started. One that panics is not tried again until the next edit.
    started_at: Option<u64>,
}

impl Validating {
    pub fn follow(&mut self, context: &Context, workspace: &mut Workspace) {
        let revision = Some(workspace.revision());
        if self.running.is_none() && workspace.has_stale_problems() && self.started_at != revision {
            let validation = workspace.validation();
            self.running = Some(Waiting::start("Checking the project", move |_| Some(validation.run())));
            self.started_at = revision;
        }
        if let Some(running) = &mut self.running
            && let Poll::Ready(validated) = running.poll(context)
        {
            self.running = None;
            if let Some(validated) = validated {
                workspace.take_validated(validated);
            }
        }
    }
}
