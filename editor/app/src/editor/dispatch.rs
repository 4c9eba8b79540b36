//! The one place where commands are applied.

use std::collections::VecDeque;

use egui::{Context, ViewportCommand};

use super::Editor;
use crate::actions;
use crate::dialogs::Dialog;
use crate::logging;
use crate::panels::{self, Layout, Panels};
use crate::session::{self, Session};
use crate::state::{Action, Command, Cx, DialogRequest, InterfaceScale};

impl Editor {
    /// Applies commands in order. Those that follow from one are applied before the next.
    pub(crate) fn dispatch(&mut self, context: &Context, commands: Vec<Command>) {
        if !commands.is_empty() {
            context.request_repaint();
        }
        let mut queue = VecDeque::from(commands);
        while let Some(command) = queue.pop_front() {
            if let Some(task) = &mut self.task {
                task.later.push_back(command);
                continue;
            }
            if let Some(typed) = self.confirm_typing_before(context, &command) {
                queue.push_front(command);
                queue.push_front(typed);
                continue;
            }
            let mut next = Vec::new();
            self.apply(context, command, &mut next);
            for command in next.into_iter().rev() {
                queue.push_front(command);
            }
        }
    }

    /// What has been typed comes before an action or leaving, so that it is saved, exported or asked about too. Text
    /// that cannot be taken yet outlasts a save, so that it can be mended.
    fn confirm_typing_before(&mut self, context: &Context, command: &Command) -> Option<Command> {
        let session = self.session.as_mut()?;
        let is_save = matches!(command, Command::Act(action) if *action == actions::SAVE);
        if is_save && let Some(error) = session.typing.as_ref()?.error() {
            self.notices.error(format!("What you are typing was not saved. {error}"));
            return None;
        }
        match command {
            Command::Act(_) | Command::Leave(_) => session.confirm_typing(context),
            _ => None,
        }
    }

    /// Applies one command. `next` takes the commands that follow from it.
    fn apply(&mut self, context: &Context, command: Command, next: &mut Vec<Command>) {
        match command {
            Command::Act(action) => self.run_action(action, next),
            Command::Work(work) => self.start_work(work),

            Command::Edit(label, edit) | Command::Typed(label, edit) => self.edit(label, edit, next),
            Command::Drag(label, edit) => self.with_session(|session| session.drag(&label, edit)),
            Command::Paste(text) => {
                self.with_cx(next, |cx, panels| actions::paste(cx, &text, panels.canvas.insertion_point()))
            }
            Command::Undo => self.with_session(|session| session.undo(next)),
            Command::Redo => self.with_session(|session| session.redo(next)),
            Command::KeepShared(ability) => self.with_session(|session| session.keep_shared(ability)),
            Command::AssetRenamed { old, new } => self.panels.renamed(&old, &new),

            Command::Save => self.save(None),
            Command::Reload => self.lend_workspace("Reloading", session::reload, |_, told, next| next.extend(told)),
            Command::Export { folder, options, on_save } => self.export(folder, options, on_save),
            Command::KeepMine(key) => self.with_session(|session| session.workspace.keep_mine(&key)),
            Command::TakeTheirs(key) => self.with_session(|session| session.workspace.take_theirs(&key)),
            Command::Recover(unsaved) => self.with_session(|session| session.recover(*unsaved, next)),
            Command::DiscardRecovery(unsaved) => unsaved.discard(),
            Command::Leave(leave) => self.ask_to_leave(context, leave),
            Command::SaveAndLeave(leave) => self.save(Some(leave)),
            Command::LeaveWithoutSaving(leave) => self.leave(context, leave),

            Command::Open(page) => self.with_session(|session| session.open(page)),
            Command::Close(page) => self.with_session(|session| session.selection.close(&page)),
            Command::Inspect(place) => self.with_session(|session| session.inspect(&place)),
            Command::Reveal(place) => self.with_session(|session| session.selection.reveal(&place)),
            Command::SelectNodes(nodes) => self.with_session(|session| session.select_nodes(nodes)),
            Command::SelectPart(part) => self.with_session(|session| session.selection.part = part),
            Command::SelectMark(mark) => self.with_session(|session| session.select_mark(mark)),
            Command::SetActiveStep(step) => self.with_session(|session| session.selection.step = step),
            Command::ToggleSnapping => self.with_session(|session| session.snaps = !session.snaps),

            Command::CompareWith(old) => self.with_session(|session| session.compare_with(old.map(|old| *old))),
            Command::Transport(transport) => self.with_session(|session| session.transport(transport)),
            Command::Solo(ability, transport) => self.with_session(|session| session.solo(ability, transport)),
            Command::StartLivePlay => self.with_session(|session| session.start_live_play(context, next)),
            Command::SetBindings(bindings) => self.preferences.bindings = bindings,
            Command::Pose(pose) => self.with_session(|session| session.dragged_pose = Some(pose)),

            Command::OpenDialog(request) => self.dialog = self.dialog_for(request),
            Command::OfferFiles(paths) => self.dropped.add(paths, next),
            Command::OpenPalette => self.with_session(|_| panels::palette().open(context)),
            Command::ShowPane(pane) => self.preferences.layout.bring_forward(pane),
            Command::ToggleMaximised => self.preferences.layout.toggle_maximised(),
            Command::FindField => crate::panels::find_field(context),
            Command::ResetLayout => self.preferences.layout = Layout::default(),
            Command::ScaleInterface(scale) => self.scale_interface(context, scale),
            Command::FitGraph => self.panels.canvas.fit(),
            Command::AddComment => self.with_cx(next, |cx, panels| panels.canvas.add_comment(cx)),
            Command::CopyText(text) => context.copy_text(text),
            Command::RequestPaste => context.send_viewport_cmd(ViewportCommand::RequestPaste),
            Command::ShowNotice(text) => self.notices.info(text),
            Command::ShowError(text) => self.notices.error(text),
        }
    }

    /// Changes the session, if a project is open.
    pub(super) fn with_session(&mut self, change: impl FnOnce(&mut Session)) {
        if let Some(session) = &mut self.session {
            change(session);
        }
    }

    /// Runs a handler that reads the session and the panels, if a project is open.
    fn with_cx(&mut self, next: &mut Vec<Command>, handler: impl FnOnce(&mut Cx<'_>, &Panels)) {
        if let Some(session) = &mut self.session {
            handler(&mut session.cx(&self.glyphs, next), &self.panels);
        }
    }

    fn run_action(&mut self, action: Action, next: &mut Vec<Command>) {
        match &mut self.session {
            Some(session) => action.run(&mut session.cx(&self.glyphs, next)),
            None => next.extend(action.command_without_project()),
        }
    }

    /// Makes the dialog that was asked for. Most need an open project.
    fn dialog_for(&mut self, request: DialogRequest) -> Option<Dialog> {
        let workspace = self.session.as_ref().map(|session| &session.workspace);
        let project = workspace.map(|workspace| workspace.project());
        let project_folder = workspace.map(|workspace| workspace.folder().root.as_path());
        Some(match request {
            DialogRequest::NewProject => Dialog::new_project(),
            DialogRequest::OpenProject => Dialog::open_project(project_folder),
            DialogRequest::Import(Some(file)) => project.map(|_| Dialog::import(Some(&file)))?,
            DialogRequest::Import(None) => self.last_import.take().or(project.map(|_| Dialog::import(None)))?,
            DialogRequest::Animations(paths) => project.map(|_| Dialog::animations(paths))?,
            DialogRequest::Sync => project.map(|_| Dialog::Sync(Default::default()))?,
            DialogRequest::Export => {
                let project_folder = project_folder?;
                let folder = self
                    .preferences
                    .export_folders
                    .get(project_folder)
                    .cloned()
                    .unwrap_or(project_folder.join("export"));
                let on_save = self.preferences.exports_on_save.get(project_folder).copied();
                Dialog::export(&folder, on_save, self.preferences.api_macros.get(project_folder))
            }
            DialogRequest::Create(kind) => Dialog::create(project?, kind),
            DialogRequest::Duplicate(key) => Dialog::duplicate(project?, key),
            DialogRequest::MakeVariant(key) => Dialog::variant(project?, key),
            DialogRequest::Rename(symbol) => Dialog::rename(symbol),
            DialogRequest::KeepTake { name, recording } => Dialog::keep_take(project?, &name, recording),
            DialogRequest::Uses { symbol, deletion } => Dialog::Uses(symbol, deletion),
            DialogRequest::Conflicts => Dialog::Conflicts,
            DialogRequest::SharedChange(change) => Dialog::SharedChange(change),
            DialogRequest::Bindings => Dialog::Bindings(Default::default()),
            DialogRequest::Shortcuts => Dialog::Shortcuts,
            DialogRequest::About => Dialog::About,
            DialogRequest::LogFile => Dialog::LogFile(logging::file(&self.data)),
        })
    }

    fn scale_interface(&mut self, context: &Context, scale: InterfaceScale) {
        let by_tenths = |tenths: f32| (((context.zoom_factor() * 10.0).round() + tenths) / 10.0).clamp(0.5, 3.0);
        self.preferences.zoom = match scale {
            InterfaceScale::Larger => Some(by_tenths(1.0)),
            InterfaceScale::Smaller => Some(by_tenths(-1.0)),
            InterfaceScale::Actual => None,
        };
        context.set_zoom_factor(self.preferences.zoom.unwrap_or(1.0));
    }
}
