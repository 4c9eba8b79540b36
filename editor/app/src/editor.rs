//! The editor as a whole: the open project, dialogs and notices, and the order of a frame.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use combowright_project::storage::Unsaved;
use combowright_project::wording::counted;
use combowright_project::{SETTINGS_FILE, Severity, Workspace};
use egui::{Context, ViewportCommand};

use crate::Embedded;
use crate::action::Action;
use crate::command::{Command, Leave};
use crate::crash::Crash;
use crate::dialogs::{Dialog, Surroundings};
use crate::dropped::DroppedFiles;
use crate::panels::{self, Notices};
use crate::preferences::Preferences;
use crate::presses::PressDelay;
use crate::session::Session;
use crate::theme::{self, Fallback};
use crate::widgets::{Glyphs, Typing};

const FIRST_SAMPLE: &str = "knight";

pub struct Editor {
    embedded: Embedded,
    /// The user's folder for preferences, recovery copies and the first sample.
    data: PathBuf,
    preferences: Preferences,
    /// As they were last written.
    stored: Preferences,
    glyphs: Arc<Glyphs>,
    pub(crate) session: Option<Session>,
    dialog: Option<Dialog>,
    /// The import dialog as it was left, for taking more from the same file.
    last_import: Option<Dialog>,
    notices: Notices,
    title: String,
    press_delay: PressDelay,
    dropped: DroppedFiles,
    /// Whether the open dialog is that of a dropped file.
    is_offering_drop: bool,
    /// The crashes of background work that wait for the open dialog to close.
    crashes: VecDeque<Crash>,
    pub(crate) is_closing: bool,
}

impl Editor {
    /// With no workspace it opens the last project, or on first start a sample.
    pub fn new(
        context: &Context,
        embedded: Embedded,
        data: &Path,
        workspace: Option<Workspace>,
        fallback: Fallback,
    ) -> Self {
        theme::install(context);
        theme::install_fonts(context, fallback);
        let (preferences, glyphs) = (Preferences::load(data), Arc::new(Glyphs::load(context, embedded.icons)));
        context.options_mut(|options| options.zoom_with_keyboard = false);
        context.set_zoom_factor(preferences.zoom.unwrap_or(1.0).clamp(0.5, 3.0));
        let mut editor = Self {
            embedded,
            data: data.into(),
            stored: preferences.clone(),
            preferences,
            glyphs,
            session: None,
            dialog: None,
            last_import: None,
            notices: Notices::default(),
            title: String::new(),
            press_delay: PressDelay::default(),
            dropped: DroppedFiles::default(),
            is_offering_drop: false,
            crashes: VecDeque::new(),
            is_closing: false,
        };
        match workspace.map_or_else(|| editor.usual_project(), Ok) {
            Ok(workspace) => editor.enter(context, workspace),
            Err(error) => editor.notices.complain(format!("{error:#}")),
        }
        editor
    }

    fn usual_project(&mut self) -> anyhow::Result<Workspace> {
        match self.preferences.last_project.as_deref().map(Workspace::open) {
            Some(Ok(workspace)) => return Ok(workspace),
            Some(Err(error)) => self.notices.complain(format!("The last project could not be opened: {error}.")),
            None => {}
        }
        let folder = self.data.join("samples").join(FIRST_SAMPLE);
        if !folder.join(SETTINGS_FILE).exists() {
            self.embedded.create_sample(FIRST_SAMPLE, &folder)?;
        }
        Ok(Workspace::open(&folder)?)
    }

    fn enter(&mut self, context: &Context, mut workspace: Workspace) {
        let (root, copies) = (workspace.folder().root.clone(), self.data.join("recovery"));
        self.dialog = Unsaved::find(&copies, &root).map(|unsaved| Dialog::Recover(Some(unsaved)));
        if let Err(error) = workspace.protect(&copies) {
            self.notices.complain(format!("Unsaved work cannot be copied to {}: {error}.", copies.display()));
        }
        self.session = Some(Session::new(context, workspace, &self.preferences, &mut self.notices));
        (self.preferences.last_project, self.last_import) = (Some(root), None);
    }

    fn remember(&mut self) {
        if let Some(Session { workspace, selection, preview, .. }) = &self.session {
            self.preferences
                .recordings
                .extend(preview.key().map(|key| (workspace.folder().root.clone(), key.id.to_string())));
            self.preferences.tabs.insert(
                workspace.folder().root.clone(),
                selection.tabs.iter().chain(&selection.page).cloned().collect(),
            );
        }
        if self.stored == self.preferences {
            return;
        }
        self.stored = self.preferences.clone();
        if let Err(error) = self.preferences.store(&self.data) {
            self.notices.complain(format!("Preferences were not kept: {error}."));
        }
    }

    pub fn before_frame(&mut self, context: &Context, input: &mut egui::RawInput) {
        let is_live = self.is_live();
        self.press_delay.hold_back(context, input, is_live);
        crate::tooltips::forget_stale_click(context, input);
    }

    pub fn frame(&mut self, context: &Context) {
        let mut commands = Vec::new();
        if context.input(|input| input.viewport().close_requested()) && !self.is_closing {
            context.send_viewport_cmd(ViewportCommand::CancelClose);
            commands.push(Command::Leave(Leave::Quit));
        }
        self.take_dropped_files(context, &mut commands);
        if self.dialog.is_none() && !self.is_live() && !context.memory(egui::Memory::any_popup_open) {
            commands.extend(Action::pressed(context, context.wants_keyboard_input()).into_iter().map(Command::Act));
            if !context.wants_keyboard_input() {
                context.input(|input| commands.extend(input.events.iter().filter_map(clipboard_command)));
            }
        }
        match &mut self.session {
            Some(session) => {
                session.begin_frame(context, &self.preferences.bindings, &mut self.notices, &mut commands);
                panels::show(context, session, &self.glyphs, &mut self.preferences, &mut commands);
            }
            None => panels::welcome(context, &mut commands),
        }
        if let Some(mut dialog) = self.dialog.take() {
            let workspace = self.session.as_mut().map(|session| &mut session.workspace);

            let stays = dialog.show(
                context,
                &mut Surroundings {
                    workspace,
                    embedded: self.embedded,
                    bindings: &mut self.preferences.bindings,
                    commands: &mut commands,
                    remark: self.dropped.remark(),
                },
            );
            match dialog {
                _ if stays => self.dialog = Some(dialog),
                Dialog::Import(import) => self.last_import = Some(Dialog::Import(import.reopened().into())),
                _ => {}
            }
        }
        self.notices.show(context);
        if !commands.is_empty() {
            context.request_repaint();
        }
        self.carry_out(context, commands);
        if let Some(report) = self.session.as_mut().and_then(|session| session.end_frame(context)) {
            self.carry_out(context, vec![report]);
            context.request_repaint();
        }
        self.open_waiting_dialog(context);
        self.retitle(context);
        if !context.input(|input| input.pointer.any_down()) {
            self.remember();
        }
    }

    fn is_live(&self) -> bool {
        self.session.as_ref().is_some_and(|session| session.preview.is_live())
    }

    fn take_dropped_files(&mut self, context: &Context, commands: &mut Vec<Command>) {
        let paths: Vec<_> =
            context.input(|input| input.raw.dropped_files.iter().filter_map(|file| file.path.clone()).collect());
        if paths.is_empty() {
            return;
        }
        self.dropped.add(paths, commands);
        // A drop takes the place of a dialog that holds nothing to lose. One drop may also arrive over several frames.
        if !self.is_offering_drop {
            self.dialog.take_if(|dialog| !dialog.guards_work());
        }
    }

    /// With no dialog open, shows the next crash or offers the next dropped file.
    fn open_waiting_dialog(&mut self, context: &Context) {
        self.crashes.extend(Crash::take_all(context));
        if self.dialog.is_some() {
            return;
        }
        let mut commands = Vec::new();
        self.is_offering_drop = self.dropped.offer_next(self.session.is_some(), &mut commands);
        if !self.is_offering_drop {
            commands.extend(self.crashes.pop_front().map(|crash| Command::Dialog(Dialog::Crash(crash))));
        }
        if !commands.is_empty() {
            self.carry_out(context, commands);
            context.request_repaint();
        }
    }

    /// Why the text being typed cannot be taken as it stands.
    fn typing_error(&self) -> Option<&str> {
        self.session.as_ref()?.typing.as_ref()?.error()
    }

    fn carry_out(&mut self, context: &Context, commands: Vec<Command>) {
        let mut queue = VecDeque::from(commands);
        while let Some(command) = queue.pop_front() {
            // What has been typed comes first, so that it is saved, exported or asked about too. Text that cannot be
            // taken yet outlasts a save, so that it can be mended.
            if let (Command::Act(Action::Save), Some(error)) = (&command, self.typing_error()) {
                self.notices.complain(format!("What you are typing was not saved. {error}"));
            } else if matches!(command, Command::Act(_) | Command::Leave(_))
                && let Some(typed) = self.session.as_mut().and_then(|session| session.confirm_typing(context))
            {
                queue.push_front(command);
                queue.push_front(typed);
                continue;
            }
            let mut more = Vec::new();
            self.apply(context, command, &mut more);
            more.into_iter().rev().for_each(|command| queue.push_front(command));
        }
    }

    fn apply(&mut self, context: &Context, command: Command, more: &mut Vec<Command>) {
        let workspace = self.session.as_ref().map(|session| &session.workspace);
        let root = workspace.map(|workspace| workspace.folder().root.clone());
        match (command, workspace.zip(root.as_deref())) {
            (Command::Say(text), _) => self.notices.say(text),
            (Command::Complain(text), _) => self.notices.complain(text),
            (Command::Dialog(dialog), _) => self.dialog = Some(dialog),
            (Command::Act(Action::Quit), _) => more.push(Command::Leave(Leave::Quit)),
            (Command::Act(Action::NewProject), _) => self.dialog = Some(Dialog::new_project()),
            (Command::Act(Action::OpenProject), _) => self.dialog = Some(Dialog::open_project(root.as_deref())),
            (Command::Act(Action::ResetLayout), _) => self.preferences.layout = Default::default(),
            (Command::Act(action @ (Action::Larger | Action::Smaller | Action::ActualSize)), _) => {
                let step = if action == Action::Larger { 1.0 } else { -1.0 };
                self.preferences.zoom = (action != Action::ActualSize)
                    .then(|| (((context.zoom_factor() * 10.0).round() + step) / 10.0).clamp(0.5, 3.0));
                context.set_zoom_factor(self.preferences.zoom.unwrap_or(1.0));
            }
            (Command::Act(Action::Import), Some(_)) => {
                self.dialog = self.last_import.take().or(Some(Dialog::import(None)))
            }
            (Command::Act(Action::Shortcuts), _) => self.dialog = Some(Dialog::Shortcuts),
            (Command::Act(Action::Export), Some((workspace, _))) if workspace.count(Severity::Error) > 0 => {
                let errors = counted(workspace.count(Severity::Error), "error");
                more.extend([
                    Command::Complain(format!("Nothing was exported: the project has {errors}.")),
                    Command::Act(Action::Problems),
                ]);
            }
            (Command::Act(Action::Export), Some((_, root))) => {
                let folder = self.preferences.export_folders.get(root).cloned().unwrap_or(root.join("export"));
                self.dialog = Some(Dialog::export(&folder, self.preferences.exports_on_save.get(root).copied()))
            }
            (Command::Export { folder, target, on_save }, Some((workspace, root))) => {
                match workspace.export(&folder, target) {
                    Ok(export) => {
                        let unsaved =
                            if workspace.unsaved().is_empty() { "" } else { ". The project is not saved yet." };
                        let files = counted(export.files.len(), "file");
                        self.notices.say(format!("Exported {files} to {}{unsaved}", folder.display()));
                        self.preferences.export_folders.insert(root.into(), folder);
                        self.preferences.exports_on_save.remove(root);
                        self.preferences.exports_on_save.extend(on_save.then(|| (root.into(), target)));
                    }
                    Err(error) => self.dialog = Some(Dialog::Failure("Nothing was exported", error.to_string())),
                }
            }
            (Command::Saved, Some((workspace, root))) => {
                let wanted = self.preferences.export_folders.get(root).zip(self.preferences.exports_on_save.get(root));
                match wanted.map(|(folder, &target)| workspace.export(folder, target)) {
                    Some(Ok(_)) => self.notices.say("Saved and exported.".into()),
                    Some(Err(error)) => self.notices.complain(format!("Saved, but not exported: {error}.")),
                    None => {}
                }
            }
            (Command::Leave(leave), Some((workspace, _))) if !workspace.unsaved().is_empty() => {
                self.dialog = Some(Dialog::Unsaved(leave))
            }
            (Command::Leave(leave) | Command::Abandon(leave), _) => self.leave(context, leave),
            (command, _) => self
                .session
                .as_mut()
                .into_iter()
                .zip([command])
                .for_each(|(session, command)| session.apply(context, command, more)),
        }
    }

    /// Leaves the project, and whatever of it is unsaved.
    fn leave(&mut self, context: &Context, leave: Leave) {
        let next = match leave {
            Leave::Quit => None,
            Leave::Open(folder) => match Workspace::open(&folder) {
                Ok(workspace) => Some(workspace),
                Err(error) => {
                    return self.dialog = Some(Dialog::Failure("The project was not opened", error.to_string()));
                }
            },
        };
        self.session.iter_mut().for_each(|session| session.workspace.abandon());
        match next {
            Some(workspace) => self.enter(context, workspace),
            None => {
                self.is_closing = true;
                context.send_viewport_cmd(ViewportCommand::Close);
            }
        }
    }

    fn retitle(&mut self, context: &Context) {
        let title = self.session.as_ref().map_or("Combowright".into(), |Session { workspace, typing, .. }| {
            let is_saved = workspace.unsaved().is_empty() && !typing.as_ref().is_some_and(Typing::has_changes);
            let folder = workspace.folder().root.file_name().unwrap_or_default().to_string_lossy();
            let name =
                Some(workspace.project().settings().name.as_str()).filter(|name| !name.is_empty()).unwrap_or(&folder);
            format!("{name}{} - Combowright", if is_saved { "" } else { " *" })
        });
        if title != self.title {
            context.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}

/// egui turns Ctrl+C, X and V into events of their own.
fn clipboard_command(event: &egui::Event) -> Option<Command> {
    match event {
        egui::Event::Copy => Some(Command::Act(Action::Copy)),
        egui::Event::Cut => Some(Command::Act(Action::Cut)),
        egui::Event::Paste(text) => Some(Command::Paste(text.clone())),
        _ => None,
    }
}
