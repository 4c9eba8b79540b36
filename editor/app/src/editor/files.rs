//! Opening, saving, exporting and leaving a project, and storing the preferences.

use std::path::PathBuf;

use combowright_project::export::Target;
use combowright_project::storage::{RealDisk, Unsaved};
use combowright_project::wording::counted;
use combowright_project::{AssetKind, SETTINGS_FILE, SaveError, Workspace};
use egui::{Context, ViewportCommand};

use super::Editor;
use crate::dialogs::Dialog;
use crate::panels::Panels;
use crate::session::Session;
use crate::state::Leave;

/// What the first start opens, and the recording that it previews.
const FIRST_SAMPLE: &str = "knight";
const FIRST_RECORDING: &str = "fight_whiff";

impl Editor {
    /// Opens the project that was open last, or else a sample.
    pub(super) fn open_last_project(&mut self) -> anyhow::Result<Workspace> {
        match self.preferences.last_project.as_deref().map(Workspace::open) {
            Some(Ok(workspace)) => return Ok(workspace),
            Some(Err(error)) => self.notices.error(format!("The last project could not be opened: {error}.")),
            None => {}
        }
        let folder = self.data.join("samples").join(FIRST_SAMPLE);
        if !folder.join(SETTINGS_FILE).exists() {
            self.embedded.create_sample(FIRST_SAMPLE, &folder)?;
        }
        let workspace = Workspace::open(&folder)?;
        self.preferences.recordings.entry(workspace.folder().root.clone()).or_insert(FIRST_RECORDING.into());
        Ok(workspace)
    }

    pub(super) fn start_session(&mut self, context: &Context, mut workspace: Workspace) {
        let project_folder = workspace.folder().root.clone();
        log::info!(
            "Opened {}: {}",
            project_folder.display(),
            counted(workspace.project().documents().count(), "asset")
        );
        let copies = self.data.join("recovery");
        self.dialog = Unsaved::find(&copies, &project_folder).map(|unsaved| Dialog::Recover(Some(unsaved)));
        if let Err(error) = workspace.protect(&copies) {
            self.notices.error(format!("Unsaved work cannot be copied to {}: {error}.", copies.display()));
        }
        let tabs = self.preferences.tabs.get(&project_folder).map_or(&[][..], Vec::as_slice);
        let recording = self.preferences.recordings.get(&project_folder).map(|id| AssetKind::Recording.key(id));
        let mut commands = Vec::new();
        self.session = Some(Session::new(context, workspace, tabs, recording, &mut commands));
        self.panels = Panels::default();
        self.preferences.last_project = Some(project_folder);
        self.last_import = None;
        self.dispatch(context, commands);
    }

    pub(super) fn save(&mut self) {
        match self.write_project() {
            Some(0) => self.notices.info("Everything is saved.".into()),
            Some(count) => self.notices.info(format!("Saved {}.", counted(count, "asset"))),
            None => return,
        }
        self.export_after_save();
    }

    pub(super) fn save_and_leave(&mut self, context: &Context, leave: Leave) {
        if let Some(count) = self.write_project() {
            log::info!("Saved {} before leaving", counted(count, "asset"));
            self.export_after_save();
            self.ask_to_leave(context, leave);
        }
    }

    /// Writes the assets that changed, and counts them. If that fails, it opens a dialog that says why.
    fn write_project(&mut self) -> Option<usize> {
        match self.session.as_mut()?.workspace.save(&RealDisk) {
            Ok(count) => return Some(count),
            Err(SaveError::Conflicts(_) | SaveError::Deleted(_)) => {
                log::warn!("The project was not saved: it conflicts with changes on disk");
                self.dialog = Some(Dialog::Conflicts);
            }
            Err(error) => {
                self.show_failure("The project was not saved", format!("{error}. Your work is still here, unsaved."))
            }
        }
        None
    }

    /// Exports the project, if it is one that is exported on every save.
    fn export_after_save(&mut self) {
        let Some(Session { workspace, .. }) = &self.session else { return };
        let project_folder = &workspace.folder().root;
        let Some(folder) = self.preferences.export_folders.get(project_folder) else { return };
        let Some(&target) = self.preferences.exports_on_save.get(project_folder) else { return };
        match workspace.export(folder, target) {
            Ok(_) => self.notices.info("Saved and exported.".into()),
            Err(error) => self.notices.error(format!("Saved, but not exported: {error}.")),
        }
    }

    pub(super) fn export(&mut self, folder: PathBuf, target: Target, on_save: bool) {
        let Some(Session { workspace, .. }) = &self.session else { return };
        let files = match workspace.export(&folder, target) {
            Ok(export) => counted(export.files.len(), "file"),
            Err(error) => return self.show_failure("Nothing was exported", error.to_string()),
        };
        let unsaved = if workspace.unsaved().is_empty() { "" } else { ". The project is not saved yet." };
        self.notices.info(format!("Exported {files} to {}{unsaved}", folder.display()));
        let project_folder = &workspace.folder().root;
        self.preferences.export_folders.insert(project_folder.clone(), folder);
        if on_save {
            self.preferences.exports_on_save.insert(project_folder.clone(), target);
        } else {
            self.preferences.exports_on_save.remove(project_folder);
        }
    }

    /// Leaves the project, unless there is unsaved work to ask about first.
    pub(super) fn ask_to_leave(&mut self, context: &Context, leave: Leave) {
        if self.session.as_ref().is_some_and(|session| !session.workspace.unsaved().is_empty()) {
            self.dialog = Some(Dialog::Unsaved(leave));
        } else {
            self.leave(context, leave);
        }
    }

    /// Leaves the project, and gives up whatever of it is unsaved.
    pub(super) fn leave(&mut self, context: &Context, leave: Leave) {
        match leave {
            Leave::Quit => {
                log::info!("Quit");
                self.with_session(|session| session.workspace.abandon());
                self.is_closing = true;
                context.send_viewport_cmd(ViewportCommand::Close);
            }
            Leave::Open(folder) => match Workspace::open(&folder) {
                Ok(workspace) => {
                    self.with_session(|session| session.workspace.abandon());
                    self.start_session(context, workspace);
                }
                Err(error) => self.show_failure("The project was not opened", error.to_string()),
            },
        }
    }

    fn show_failure(&mut self, heading: &'static str, cause: String) {
        log::error!("{heading}: {cause}");
        self.dialog = Some(Dialog::Failure(heading, cause));
    }

    /// Notes the open tabs and recording, and writes the preferences if they have changed.
    pub(super) fn store_preferences(&mut self) {
        if let Some(Session { workspace, selection, preview, .. }) = &self.session {
            let project_folder = &workspace.folder().root;
            if let Some(recording) = preview.key() {
                self.preferences.recordings.insert(project_folder.clone(), recording.id.to_string());
            }
            let tabs = selection.tabs.iter().chain(&selection.page).cloned().collect();
            self.preferences.tabs.insert(project_folder.clone(), tabs);
        }
        if self.stored_preferences == self.preferences {
            return;
        }
        self.stored_preferences = self.preferences.clone();
        if let Err(error) = self.preferences.store(&self.data) {
            self.notices.error(format!("Preferences were not kept: {error}."));
        }
    }
}
