//! Opening, saving, exporting and leaving a project, and storing the preferences.

use std::path::{Path, PathBuf};

use combowright_project::export::{Export, ExportError, ExportOptions, Target};
use combowright_project::storage::{Folder, OpenError, RealDisk, Unsaved};
use combowright_project::wording::counted;
use combowright_project::{AssetKind, SETTINGS_FILE, SaveError, Workspace};
use egui::{Context, ViewportCommand};

use super::Editor;
use super::task::Task;
use crate::dialogs::Dialog;
use crate::panels::Panels;
use crate::session::Session;
use crate::state::{Command, Leave};

/// What the first start opens, and the recording that it previews.
const FIRST_SAMPLE: &str = "knight";
const FIRST_RECORDING: &str = "fight_whiff";

/// What the editor opens as it starts.
pub enum Start {
    /// The project that was open last, or else a sample.
    LastProject,
    Folder(PathBuf),
    #[cfg(feature = "harness")]
    Opened(Box<Workspace>),
}

/// The task of opening a project. Reading its files is most of the work.
fn opening(folder: PathBuf, on_failure: fn(&mut Editor, &Context, OpenError)) -> Task {
    const SHARE_OF_READING: f32 = 0.75;
    let title = format!("Opening {}", folder_name(&folder));
    let work = move |proceed: &dyn Fn(f32) -> bool| {
        Folder::open_with(&folder, &|share| proceed(share * SHARE_OF_READING)).map(Workspace::of_folder)
    };
    Task::start(&title, work, move |editor, context, opened, _| match opened {
        Ok(workspace) => {
            editor.with_session(|session| session.workspace.abandon());
            editor.start_session(context, workspace);
        }
        Err(error) => on_failure(editor, context, error),
    })
}

fn folder_name(path: &Path) -> String {
    let folder = path.parent().filter(|_| path.ends_with(SETTINGS_FILE)).unwrap_or(path);
    folder.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into()
}

/// The task of exporting. Making the files can be cancelled, and nothing is written until all are made.
fn exporting(
    workspace: &Workspace,
    folder: PathBuf,
    options: ExportOptions,
    then: impl FnOnce(&mut Editor, Result<Export, ExportError>) + Send + 'static,
) -> Task {
    let snapshot = workspace.snapshot();
    let plan = move |_: &dyn Fn(f32) -> bool| snapshot.plan_export(&folder, options);
    Task::start("Exporting", plan, move |editor, _, planned, _| match planned {
        Ok(export) => {
            let write = move |_: &dyn Fn(f32) -> bool| export.write();
            let task = Task::start("Writing the export", write, |editor, _, written, _| then(editor, written));
            editor.task = Some(task.without_cancel());
        }
        Err(error) => then(editor, Err(error)),
    })
}

impl Editor {
    pub(super) fn start(&mut self, context: &Context, start: Start) {
        match start {
            Start::LastProject => self.open_last_project(context),
            Start::Folder(folder) => self.leave(context, Leave::Open(folder)),
            #[cfg(feature = "harness")]
            Start::Opened(workspace) => self.start_session(context, *workspace),
        }
        self.follow_task(context);
    }

    fn open_last_project(&mut self, context: &Context) {
        let Some(folder) = self.preferences.last_project.clone() else { return self.start_with_sample(context) };
        self.task = Some(opening(folder, |editor, context, error| {
            editor.notices.error(format!("The last project could not be opened: {error}."));
            editor.start_with_sample(context);
        }));
    }

    fn start_with_sample(&mut self, context: &Context) {
        match self.open_sample() {
            Ok(workspace) => self.start_session(context, workspace),
            Err(error) => self.notices.error(format!("{error:#}")),
        }
    }

    fn open_sample(&mut self) -> anyhow::Result<Workspace> {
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

    /// Writes the assets that changed, and then leaves if that was asked for. If it fails, a dialog says why.
    pub(super) fn save(&mut self, leave: Option<Leave>) {
        self.lend_workspace(
            "Saving",
            |workspace| workspace.save(&RealDisk),
            move |editor, saved, next| match saved {
                Ok(count) => editor.note_save(count, leave, next),
                Err(SaveError::Conflicts(_) | SaveError::Deleted(_)) => {
                    log::warn!("The project was not saved: it conflicts with changes on disk");
                    editor.dialog = Some(Dialog::Conflicts);
                }
                Err(error) => {
                    log::error!("The project was not saved: {error}");
                    editor.dialog = Some(Dialog::NotSaved { cause: error.to_string(), leave });
                }
            },
        );
    }

    fn note_save(&mut self, count: usize, leave: Option<Leave>, next: &mut Vec<Command>) {
        self.export_after_save();
        match leave {
            None if count == 0 => self.notices.info("Everything is saved.".into()),
            None => self.notices.info(format!("Saved {}.", counted(count, "asset"))),
            Some(leave) => {
                log::info!("Saved {} before leaving", counted(count, "asset"));
                // Leaving would cancel a slow export, and the designer has asked for both.
                self.task = self.task.take().map(Task::without_cancel);
                next.push(Command::Leave(leave));
            }
        }
    }

    /// Exports the project, if it is one that is exported on every save.
    fn export_after_save(&mut self) {
        let Some(Session { workspace, .. }) = &self.session else { return };
        let project_folder = &workspace.folder().root;
        let Some(folder) = self.preferences.export_folders.get(project_folder) else { return };
        let Some(&target) = self.preferences.exports_on_save.get(project_folder) else { return };
        let options = ExportOptions { target, api_macro: self.preferences.api_macros.get(project_folder).cloned() };
        self.task = Some(exporting(workspace, folder.clone(), options, |editor, exported| match exported {
            Ok(_) => editor.notices.info("Saved and exported.".into()),
            Err(error) => editor.notices.error(format!("Saved, but not exported: {error}.")),
        }));
    }

    pub(super) fn export(&mut self, folder: PathBuf, options: ExportOptions, on_save: bool) {
        let Some(Session { workspace, .. }) = &self.session else { return };
        self.task =
            Some(exporting(workspace, folder.clone(), options.clone(), move |editor, exported| match exported {
                Ok(export) => editor.note_export(&export, folder, options, on_save),
                Err(error) => editor.show_failure("Nothing was exported", error.to_string()),
            }));
    }

    /// Tells of an export, and keeps its folder and its options. With `on_save`, every save repeats it from now on.
    fn note_export(&mut self, export: &Export, folder: PathBuf, options: ExportOptions, on_save: bool) {
        let Some(Session { workspace, .. }) = &self.session else { return };
        let files = counted(export.files.len(), "file");
        let unsaved = if workspace.unsaved().is_empty() { "" } else { ". The project is not saved yet." };
        self.notices.info(format!("Exported {files} to {}{unsaved}", folder.display()));
        let project_folder = &workspace.folder().root;
        self.preferences.export_folders.insert(project_folder.clone(), folder);
        let ExportOptions { target, api_macro } = options;
        if let Some(api_macro) = api_macro {
            self.preferences.api_macros.insert(project_folder.clone(), api_macro);
        } else if target == Target::Unreal {
            self.preferences.api_macros.remove(project_folder);
        }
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
            Leave::Open(folder) => {
                self.task = Some(opening(folder, |editor, _, error| {
                    editor.show_failure("The project was not opened", error.to_string());
                }));
            }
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
