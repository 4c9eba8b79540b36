//! One open project with its selection and its preview. The editor changes them only through this module.

mod comparing;
mod disk;
mod edits;
mod sharing;
mod solo;
mod validating;
mod variants;

use std::collections::BTreeSet;
use std::sync::Arc;

use combowright_project::editing::graph::Node;
use combowright_project::storage::Unsaved;
use combowright_project::{AssetKind, Edit, Key, Place, Project, Workspace};
use egui::Context;

use self::comparing::Comparing;
use self::disk::DiskWatcher;
pub use self::disk::reload;
use self::validating::Validating;
use crate::state::{AbilityPose, Bindings, Command, Cx, DialogRequest, Page, Preview, Selection, Transport, Typing};
use crate::theme::Glyphs;

/// An open project, and the state that its panels share.
pub struct Session {
    pub workspace: Workspace,
    pub selection: Selection,
    pub preview: Preview,
    pub snaps: bool,
    pub typing: Option<Typing>,
    /// The ability and the time whose boundary is being dragged.
    pub dragged_pose: Option<AbilityPose>,
    drag: Drag,
    /// The shared abilities whose changes the designer wants to reach every step.
    kept_shared: BTreeSet<Key>,
    disk: DiskWatcher,
    comparing: Option<Comparing>,
    validating: Validating,
    /// Whether another thread has the workspace, and a snapshot stands in for it.
    is_lent: bool,
}

/// The state of a drag that edits the project.
enum Drag {
    None,
    /// `start` is the project as it was when the drag began.
    Active {
        last_edit: Edit,
        start: Project,
    },
    /// Escape has undone the drag, and the button is still down.
    Cancelled,
}

/// The combo that the preview enters first, or else the project's first.
fn first_combo(project: &Project, preview: &Preview) -> Option<Key> {
    if let Some(replay) = preview.replay()
        && let Some(step) = replay.lanes.steps.first()
    {
        let (combo, _) = step.what;
        return Some(AssetKind::Combo.key(replay.library.name(combo)));
    }
    project.combos().next().map(|(key, _)| key.clone())
}

impl Session {
    /// Starts with the tabs and the recording that were open last time.
    pub fn new(
        context: &Context,
        mut workspace: Workspace,
        tabs: &[Page],
        recording: Option<Key>,
        commands: &mut Vec<Command>,
    ) -> Self {
        workspace.defer_validation();
        let project = workspace.project().clone();
        std::thread::spawn(move || project.prepare_long_combos());
        let disk = DiskWatcher::start(context, &workspace.folder().root, commands);
        let preview = Preview::new(context, &workspace, recording);
        let mut selection = Selection::default();
        if tabs.is_empty()
            && let Some(combo) = first_combo(workspace.project(), &preview)
        {
            selection.open(Page::Asset(combo));
        }
        if tabs.is_empty() && preview.is_fight() {
            selection.open(Page::Arena);
        }
        for page in tabs {
            selection.open(page.clone());
        }
        Self {
            workspace,
            selection,
            preview,
            snaps: true,
            typing: None,
            dragged_pose: None,
            drag: Drag::None,
            kept_shared: BTreeSet::new(),
            disk,
            comparing: None,
            validating: Validating::default(),
            is_lent: false,
        }
    }

    /// The context through which panels and actions read this session.
    pub fn cx<'a>(&'a mut self, glyphs: &'a Arc<Glyphs>, commands: &'a mut Vec<Command>) -> Cx<'a> {
        Cx {
            workspace: &self.workspace,
            project: self.workspace.project(),
            selection: &self.selection,
            preview: &self.preview,
            comparison: self.comparing.as_ref().map(|comparing| &comparing.comparison),
            glyphs,
            snaps: self.snaps,
            is_dragging: matches!(self.drag, Drag::Active { .. }),
            dragged_pose: self.dragged_pose.as_ref(),
            typing: &mut self.typing,
            commands,
            multi_edit: None,
        }
    }

    /// Gives the workspace away for another thread to change. No command may be applied until it is taken back.
    pub fn lend_workspace(&mut self) -> Workspace {
        self.is_lent = true;
        self.disk.forget_reading();
        let snapshot = self.workspace.snapshot();
        std::mem::replace(&mut self.workspace, snapshot)
    }

    pub fn take_back(&mut self, workspace: Workspace) {
        self.is_lent = false;
        self.workspace = workspace;
    }

    pub fn has_unconfirmed_text(&self) -> bool {
        self.typing.as_ref().is_some_and(Typing::has_changes)
    }

    /// Takes in what has happened outside the panels.
    pub fn begin_frame(&mut self, context: &Context, bindings: &Bindings, commands: &mut Vec<Command>) {
        self.disk.notice_focus(context);
        // A reload waits for a drag or a typed value, which rest on the project as it is.
        let may_reload = matches!(self.drag, Drag::None) && !self.has_unconfirmed_text() && !self.is_lent;
        if may_reload && self.disk.has_changed(context, &self.workspace) {
            commands.push(Command::Reload);
        }
        self.disk.report_if_stopped(context);
        if matches!(self.drag, Drag::Active { .. }) && context.input(|input| input.key_pressed(egui::Key::Escape)) {
            self.workspace.cancel_gesture();
            self.drag = Drag::Cancelled;
        }
        // Text whose field was not drawn in the last frame counts as confirmed.
        match &mut self.typing {
            Some(typing) if typing.is_shown => typing.is_shown = false,
            _ => commands.extend(self.typing.take().and_then(Typing::confirm)),
        }
        self.sync_with_project();
        self.preview.tick(context, &self.workspace, bindings);
        self.tick_solo(context);
    }

    /// Ends a drag whose button is up, and gives what follows from that.
    pub fn end_frame(&mut self, context: &Context) -> Option<Command> {
        let mut report = None;
        if !context.input(|input| input.pointer.any_down()) {
            self.workspace.end_gesture();
            self.dragged_pose = None;
            if let Drag::Active { start, .. } = std::mem::replace(&mut self.drag, Drag::None) {
                report = self.report_shared_change(&start).or_else(|| self.report_followers(&start));
                // Panels take short cuts during a drag, and need a frame to make up for them.
                context.request_repaint();
            }
        }
        self.workspace.set_unconfirmed(self.typing.as_ref().and_then(Typing::edit_to_recover));
        if !self.is_lent {
            self.validating.follow(context, &mut self.workspace);
        }
        self.sync_with_project();
        report
    }

    /// Brings the selection, the preview and the watcher up to date with the project.
    fn sync_with_project(&mut self) {
        let project = self.workspace.project();
        let folder = self.workspace.folder();
        self.selection.prune(project, |key| project.document(key).is_some() || folder.unreadable(key).is_some());
        self.preview.sync(&self.workspace);
        self.follow_comparison();
        self.disk.watch_models(&self.workspace);
    }

    /// Ends the typing in a field, and gives what it asks for.
    pub fn confirm_typing(&mut self, context: &Context) -> Option<Command> {
        let typing = self.typing.take()?;
        self.workspace.set_unconfirmed(None);
        context.memory_mut(|memory| memory.surrender_focus(typing.id));
        typing.confirm()
    }

    pub fn open(&mut self, page: Page) {
        self.preview.give_focus_to_selection();
        if let Page::Asset(key) = &page
            && key.kind == AssetKind::Recording
        {
            self.preview.apply(Transport::Choose(key.clone()), &self.workspace);
            // A fight opens in the arena, unless its own page has a tab.
            if self.preview.key() == Some(key) && self.preview.is_fight() && !self.selection.tabs.contains(&page) {
                self.selection.open(Page::Arena);
                return self.selection.inspect(&key.root());
            }
        }
        self.selection.open(page);
    }

    pub fn inspect(&mut self, place: &Place) {
        self.preview.give_focus_to_selection();
        self.selection.inspect(place);
        self.selection.is_revealing = self.selection.field.is_some();
    }

    pub fn select_nodes(&mut self, nodes: BTreeSet<Node>) {
        self.preview.give_focus_to_selection();
        self.selection.select_nodes(nodes);
    }

    pub fn keep_shared(&mut self, ability: Key) {
        self.kept_shared.insert(ability);
    }

    pub fn start_live_play(&mut self, context: &Context, commands: &mut Vec<Command>) {
        if let Err(cause) = self.preview.start_live(context, &self.workspace) {
            commands.push(Command::ShowError(cause));
        }
    }

    /// Brings back unsaved work, and asks about whatever of it conflicts with the disk.
    pub fn recover(&mut self, unsaved: Unsaved, commands: &mut Vec<Command>) {
        log::info!("Recovering unsaved work");
        self.workspace.recover(unsaved);
        if self.workspace.conflicts().next().is_some() {
            commands.push(Command::OpenDialog(DialogRequest::Conflicts));
        }
    }
}
