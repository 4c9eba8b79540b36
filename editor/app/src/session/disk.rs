//! Following what other programs do to the project's files.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::Poll;

use combowright_project::storage::Watcher;
use combowright_project::wording::{capitalised, counted};
use combowright_project::{Code, Key, OnDisk, Workspace};
use egui::Context;

use crate::crash::Crash;
use crate::state::{Command, DialogRequest};
use crate::widgets::Waiting;

/// A watcher of the project's folder, which reloads the files that change.
pub struct DiskWatcher {
    has_changes: Arc<AtomicBool>,
    watcher: Option<Watcher>,
    /// The project's revision whose models are watched.
    watched_revision: Option<u64>,
    /// Finding out whether a file that the project reads has changed.
    reading: Option<Waiting<bool>>,
}

impl DiskWatcher {
    pub fn start(context: &Context, folder: &Path, commands: &mut Vec<Command>) -> Self {
        let has_changes = Arc::new(AtomicBool::new(false));
        let flag = has_changes.clone();
        let context = context.clone();
        let watcher = Watcher::new(folder, move || {
            flag.store(true, Ordering::Relaxed);
            context.request_repaint();
        });
        if let Err(error) = &watcher {
            commands.push(Command::ShowError(format!(
                "Changes by other programs will be seen only when you come back to this window: {error}."
            )));
        }
        Self { has_changes, watcher: watcher.ok(), watched_revision: None, reading: None }
    }

    /// File events may never arrive, as on a network share. So the folder is also read when the window gets the focus.
    pub fn notice_focus(&self, context: &Context) {
        if context.input(|input| input.events.contains(&egui::Event::WindowFocused(true))) {
            self.has_changes.store(true, Ordering::Relaxed);
        }
    }

    /// Says whether there is something to reload. Most events change nothing, so the files are read on another thread.
    pub fn has_changed(&mut self, context: &Context, workspace: &Workspace) -> bool {
        if self.reading.is_none() && self.has_changes.swap(false, Ordering::Relaxed) {
            let snapshot = workspace.snapshot();
            self.reading = Some(Waiting::start("Reading the folder", move |_| Some(snapshot.has_disk_changed())));
        }
        let Some(Poll::Ready(has_changed)) = self.reading.as_mut().map(|reading| reading.poll(context)) else {
            return false;
        };
        self.reading = None;
        has_changed == Some(true)
    }

    /// Drops a reading that a save or a reload has overtaken. Either reads the folder itself.
    pub fn forget_reading(&mut self) {
        self.reading = None;
    }

    pub fn report_if_stopped(&mut self, context: &Context) {
        if self.watcher.take_if(|watcher| watcher.has_stopped()).is_some() {
            let message =
                "Its thread has ended. Changes by other programs will be seen only when you come back to this window.";
            Crash::new("Watching the project's folder", message).show(context);
        }
    }

    /// Also watches the models and the animations that the project uses from outside its folder.
    pub fn watch_models(&mut self, workspace: &Workspace) {
        let Some(watcher) = &mut self.watcher else { return };
        // It is validating that reads them, and a change of numbers names no other.
        if self.watched_revision != Some(workspace.names_revision()) && !workspace.has_stale_problems() {
            self.watched_revision = Some(workspace.names_revision());
            watcher.include(workspace.models().outside_folders());
            watcher.include(workspace.engine_files().outside_folders());
        }
    }
}

/// Follows the disk, and gives the commands that tell the designer of it.
pub fn reload(workspace: &mut Workspace) -> Vec<Command> {
    let mut commands = Vec::new();
    let conflicts_before = workspace.conflicts().count();
    let drift_before = drift(workspace);
    let reloaded = workspace.reload();
    if !reloaded.is_empty() {
        commands.push(Command::ShowNotice(reload_notice(workspace, &reloaded)));
    }
    match &Vec::from_iter(drift(workspace).difference(&drift_before))[..] {
        [] => {}
        [(_, message)] => commands.push(Command::ShowNotice(message.clone())),
        several => {
            let count = counted(several.len(), "ability");
            commands.push(Command::ShowNotice(format!("The animations of {count} have changed in the engine.")));
        }
    }
    if workspace.conflicts().count() > conflicts_before {
        commands.push(Command::OpenDialog(DialogRequest::Conflicts));
    }
    commands
}

/// The abilities whose animations have changed, each with what has moved.
fn drift(workspace: &Workspace) -> BTreeSet<(Key, String)> {
    let drifted = workspace.problems().iter().filter(|problem| problem.code == Code::SourceDrift);
    drifted.map(|problem| (problem.place.key.clone(), problem.message.clone())).collect()
}

/// What has become of the assets that followed the disk.
fn reload_notice(workspace: &Workspace, keys: &[Key]) -> String {
    let deleted = keys.iter().filter(|key| workspace.on_disk(key) == OnDisk::Missing).count();
    match (keys, deleted) {
        ([key], _) => match workspace.on_disk(key) {
            OnDisk::Readable => format!("Reloaded {key} from disk."),
            OnDisk::Unreadable => capitalised(&format!("{key} can no longer be read on disk.")),
            OnDisk::Missing => capitalised(&format!("{key} was deleted on disk: undo brings it back.")),
        },
        (_, 0) => format!("Reloaded {} from disk.", counted(keys.len(), "asset")),
        _ => format!("Reloaded {} from disk, of which {deleted} had been deleted.", counted(keys.len(), "asset")),
    }
}
