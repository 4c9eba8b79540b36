//! The editor as a whole: the open project, dialogs and notices, and the order of a frame.

mod dispatch;
mod dropped_files;
mod files;
mod notices;
mod preferences;
mod press_delay;
mod task;
mod tooltips;

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::{Context, ViewportCommand};

use self::dropped_files::DroppedFiles;
pub use self::files::Start;
use self::notices::Notices;
use self::preferences::Preferences;
use self::press_delay::PressDelay;
use self::task::Task;
use crate::actions;
use crate::crash::Crash;
use crate::dialogs::{Dialog, DialogCx};
use crate::embedded::Embedded;
use crate::panels::{self, Panels};
use crate::session::Session;
use crate::state::{Command, Leave};
use crate::theme::{self, Fallback, Glyphs};

/// The editor owns the session, the panels and the open dialog, and runs each frame.
pub struct Editor {
    embedded: Embedded,
    /// The user's folder for preferences, recovery copies and the first sample.
    data: PathBuf,
    preferences: Preferences,
    /// As they were last written.
    stored_preferences: Preferences,
    glyphs: Arc<Glyphs>,
    pub(crate) session: Option<Session>,
    pub(crate) panels: Panels,
    dialog: Option<Dialog>,
    task: Option<Task>,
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
    pub fn new(context: &Context, embedded: Embedded, data: &Path, start: Start, fallback: Fallback) -> Self {
        theme::install(context);
        theme::install_fonts(context, fallback);
        let preferences = Preferences::load(data);
        let glyphs = Arc::new(Glyphs::load(context, embedded.icons));
        context.options_mut(|options| options.zoom_with_keyboard = false);
        context.set_zoom_factor(preferences.zoom.unwrap_or(1.0).clamp(0.5, 3.0));
        let mut editor = Self {
            embedded,
            data: data.into(),
            stored_preferences: preferences.clone(),
            preferences,
            glyphs,
            session: None,
            panels: Panels::default(),
            dialog: None,
            task: None,
            last_import: None,
            notices: Notices::default(),
            title: String::new(),
            press_delay: PressDelay::default(),
            dropped: DroppedFiles::default(),
            is_offering_drop: false,
            crashes: VecDeque::new(),
            is_closing: false,
        };
        editor.start(context, start);
        editor
    }

    pub fn before_frame(&mut self, context: &Context, input: &mut egui::RawInput) {
        let is_live = self.is_live();
        self.press_delay.hold_back(context, input, is_live);
        tooltips::forget_stale_click(context, input);
    }

    pub fn frame(&mut self, context: &Context) {
        let mut commands = Vec::new();
        self.take_close_request(context, &mut commands);
        self.take_dropped_files(context, &mut commands);
        self.show_task(context);
        self.take_shortcuts(context, &mut commands);
        self.show_panels(context, &mut commands);
        self.show_dialog(context, &mut commands);
        self.notices.show(context);
        self.dispatch(context, commands);
        self.follow_task(context);
        if let Some(report) = self.session.as_mut().and_then(|session| session.end_frame(context)) {
            self.dispatch(context, vec![report]);
        }
        self.open_waiting_dialog(context);
        self.update_title(context);
        if !context.input(|input| input.pointer.any_down()) {
            self.store_preferences();
        }
    }

    /// Holds the window open until the question of unsaved work is settled.
    fn take_close_request(&self, context: &Context, commands: &mut Vec<Command>) {
        if context.input(|input| input.viewport().close_requested()) && !self.is_closing {
            context.send_viewport_cmd(ViewportCommand::CancelClose);
            commands.push(Command::Leave(Leave::Quit));
        }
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
        } else if let Some(Dialog::Animations(dialog)) = &mut self.dialog {
            dialog.add(self.dropped.take_animations());
        }
    }

    fn take_shortcuts(&self, context: &Context, commands: &mut Vec<Command>) {
        if self.dialog.is_some() || self.is_live() || context.memory(egui::Memory::any_popup_open) {
            return;
        }
        let is_typing = context.wants_keyboard_input();
        for action in actions::take_pressed(context, is_typing) {
            let meant =
                self.session.as_ref().map_or(action, |session| actions::meant_by_key(&session.selection, action));
            commands.push(Command::Act(meant));
        }
        if !is_typing {
            context.input(|input| commands.extend(input.events.iter().filter_map(clipboard_command)));
        }
    }

    fn show_panels(&mut self, context: &Context, commands: &mut Vec<Command>) {
        let Some(session) = &mut self.session else {
            return panels::welcome(context, self.task.is_some(), commands);
        };
        let Preferences { layout, hidden_parts, bindings, .. } = &mut self.preferences;
        session.begin_frame(context, bindings, commands);
        self.panels.show(context, &mut session.cx(&self.glyphs, commands), layout, hidden_parts, bindings);
        session.selection.is_revealing = false;
    }

    fn show_dialog(&mut self, context: &Context, commands: &mut Vec<Command>) {
        let Some(mut dialog) = self.dialog.take_if(|_| self.task.is_none()) else { return };
        let mut dialog_cx = DialogCx {
            workspace: self.session.as_ref().map(|session| &session.workspace),
            embedded: self.embedded,
            bindings: &self.preferences.bindings,
            commands,
            remark: self.dropped.remark(),
        };
        if dialog.show(context, &mut dialog_cx) {
            self.dialog = Some(dialog);
        } else if let Dialog::Import(import) = dialog {
            self.last_import = Some(Dialog::Import(import.reopened().into()));
        }
    }

    fn update_title(&mut self, context: &Context) {
        let title = self.session.as_ref().map_or("Combowright".into(), window_title);
        if title != self.title {
            context.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }

    fn is_live(&self) -> bool {
        self.session.as_ref().is_some_and(|session| session.preview.is_live())
    }

    /// With no dialog open, shows the next crash or offers the next dropped file.
    fn open_waiting_dialog(&mut self, context: &Context) {
        self.crashes.extend(Crash::take_all(context));
        if self.dialog.is_some() || self.task.is_some() {
            return;
        }
        let mut commands = Vec::new();
        self.is_offering_drop = self.dropped.offer_next(self.session.is_some(), &mut commands);
        self.dispatch(context, commands);
        if !self.is_offering_drop
            && let Some(crash) = self.crashes.pop_front()
        {
            self.dialog = Some(Dialog::Crash(crash));
            context.request_repaint();
        }
    }
}

/// The project's name, with a star while it has unsaved work.
fn window_title(session: &Session) -> String {
    let workspace = &session.workspace;
    let is_saved = workspace.unsaved().is_empty() && !session.has_unconfirmed_text();
    let folder = workspace.folder().root.file_name().unwrap_or_default().to_string_lossy();
    let name = match workspace.project().settings().name.as_str() {
        "" => &folder,
        name => name,
    };
    format!("{name}{} - Combowright", if is_saved { "" } else { " *" })
}

/// egui turns Ctrl+C, X and V into events of their own.
fn clipboard_command(event: &egui::Event) -> Option<Command> {
    match event {
        egui::Event::Copy => Some(Command::Act(actions::COPY)),
        egui::Event::Cut => Some(Command::Act(actions::CUT)),
        egui::Event::Paste(text) => Some(Command::Paste(text.clone())),
        _ => None,
    }
}
