//! One open project with the state of its panels, and the one place that applies their commands.

mod actions;
mod clipboard;
mod parts;
mod sharing;

pub use actions::failed_save;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use combowright_project::editing::graph::Node;
use combowright_project::storage::Watcher;
use combowright_project::wording::{capitalised, counted};
use combowright_project::{AssetKind, Edit, Key, OnDisk, Project, Symbol, Workspace};

use egui::Context;

use crate::command::Command;
use crate::crash::Crash;
use crate::dialogs::Dialog;
use crate::panels::{Notices, Panels};
use crate::preferences::Preferences;
use crate::preview::{Bindings, Preview, Transport};
use crate::selection::{Page, Part, Selection};
use crate::widgets::Typing;

pub struct Session {
    pub workspace: Workspace,
    pub selection: Selection,
    pub preview: Preview,
    pub panels: Panels,
    pub snaps: bool,
    pub typing: Option<Typing>,
    /// The ability and the time whose boundary is being dragged.
    pub pose: Option<crate::viewport::Posing>,
    drag: Drag,
    /// The shared abilities whose changes the designer wants to reach every step.
    kept_shared: BTreeSet<Key>,
    changed_on_disk: Arc<AtomicBool>,
    watcher: Option<Watcher>,
    /// The project's revision whose models are watched.
    watched: Option<u64>,
}

enum Drag {
    None,
    /// The last edit, and the project that it was made to.
    At(Edit, Project),
    /// Escape has undone it, and the button is still down.
    Cancelled,
}

impl Session {
    pub fn new(context: &Context, workspace: Workspace, preferences: &Preferences, notices: &mut Notices) -> Self {
        let root = &workspace.folder().root;
        let tabs = preferences.tabs.get(root).map_or(&[][..], Vec::as_slice);
        let recording = preferences.recordings.get(root).map(|id| AssetKind::Recording.key(id));
        let changed_on_disk = Arc::new(AtomicBool::new(false));
        let (flag, waker) = (changed_on_disk.clone(), context.clone());
        let watcher = Watcher::new(&workspace.folder().root, move || {
            flag.store(true, Ordering::Relaxed);
            waker.request_repaint();
        });
        let watcher = watcher
            .inspect_err(|error| {
                notices.complain(format!("Changes by other programs will be seen only on saving: {error}."))
            })
            .ok();
        let (preview, mut selection) = (Preview::new(context, &workspace, recording), Selection::default());
        let played =
            preview.run().and_then(|run| Some(AssetKind::Combo.key(run.library.name(run.lanes.steps.first()?.what.0))));
        let first = played.or_else(|| Some(workspace.project().combos().next()?.0.clone()));
        first
            .filter(|_| tabs.is_empty())
            .map(Page::Asset)
            .iter()
            .chain(tabs)
            .for_each(|page| selection.open(page.clone()));
        Self {
            workspace,
            selection,
            preview,
            panels: Panels::default(),
            snaps: true,
            typing: None,
            pose: None,
            drag: Drag::None,
            kept_shared: BTreeSet::new(),
            changed_on_disk,
            watcher,
            watched: None,
        }
    }

    /// Takes in what has happened outside the panels.
    pub fn begin_frame(
        &mut self,
        context: &Context,
        bindings: &Bindings,
        notices: &mut Notices,
        commands: &mut Vec<Command>,
    ) {
        // A reload waits for a gesture or a typed value, which rest on the project as it is.
        if matches!(self.drag, Drag::None)
            && !self.typing.as_ref().is_some_and(Typing::has_changes)
            && self.changed_on_disk.swap(false, Ordering::Relaxed)
        {
            let conflicts = self.workspace.conflicts().count();
            let reloaded = self.workspace.reload();
            if !reloaded.is_empty() {
                notices.say(self.reload_notice(&reloaded));
            }
            if self.workspace.conflicts().count() > conflicts {
                commands.push(Command::Dialog(Dialog::Conflicts));
            }
        }
        if self.watcher.take_if(|watcher| watcher.has_stopped()).is_some() {
            let message = "Its thread has ended. Changes by other programs will be seen only on saving.";
            Crash::new("Watching the project's folder", message).show(context);
        }
        if matches!(self.drag, Drag::At(..)) && context.input(|input| input.key_pressed(egui::Key::Escape)) {
            self.workspace.cancel_gesture();
            self.drag = Drag::Cancelled;
        }
        commands.extend(self.typing.take_if(|typing| !std::mem::take(&mut typing.is_shown)).and_then(Typing::confirm));
        self.follow();
        self.preview.tick(context, &self.workspace, bindings);
    }

    /// What has become of the assets that followed the disk.
    fn reload_notice(&self, keys: &[Key]) -> String {
        let deleted = keys.iter().filter(|key| self.workspace.on_disk(key) == OnDisk::Missing).count();
        match (keys, deleted) {
            ([key], _) => match self.workspace.on_disk(key) {
                OnDisk::Readable => format!("Reloaded {key} from disk."),
                OnDisk::Unreadable => capitalised(&format!("{key} can no longer be read on disk.")),
                OnDisk::Missing => capitalised(&format!("{key} was deleted on disk: undo brings it back.")),
            },
            (_, 0) => format!("Reloaded {} from disk.", counted(keys.len(), "asset")),
            _ => format!("Reloaded {} from disk, of which {deleted} had been deleted.", counted(keys.len(), "asset")),
        }
    }

    /// Ends a drag whose button is up, and gives what follows from that.
    pub fn end_frame(&mut self, context: &Context) -> Option<Command> {
        let mut report = None;
        if !context.input(|input| input.pointer.any_down()) {
            self.workspace.end_gesture();
            self.pose = None;
            if let Drag::At(_, before) = std::mem::replace(&mut self.drag, Drag::None) {
                report = self.report_shared_change(&before);
            }
        }
        self.workspace.set_unconfirmed(self.typing.as_ref().and_then(Typing::edit_to_recover));
        self.follow();
        report
    }

    fn follow(&mut self) {
        let (project, folder) = (self.workspace.project(), self.workspace.folder());
        self.selection.prune(project, |key| project.document(key).is_some() || folder.unreadable(key).is_some());
        self.preview.follow(&self.workspace);
        if let Some(watcher) = self
            .watcher
            .as_mut()
            .filter(|_| self.watched.replace(self.workspace.revision()) != Some(self.workspace.revision()))
        {
            watcher.include(self.workspace.models().outside_folders());
        }
    }

    /// Ends the typing in a field, and gives what it asks for.
    pub fn confirm_typing(&mut self, context: &Context) -> Option<Command> {
        let typing = self.typing.take()?;
        self.workspace.set_unconfirmed(None);
        context.memory_mut(|memory| memory.surrender_focus(typing.id));
        typing.confirm()
    }

    /// `more` takes the commands that follow from it.
    pub fn apply(&mut self, context: &Context, command: Command, more: &mut Vec<Command>) {
        if matches!(command, Command::Open(_) | Command::Inspect(_) | Command::SelectNodes(_)) {
            self.preview.yield_attention();
        }
        match command {
            Command::Edit(label, edit) | Command::Typed(label, edit) => self.step(&label, &edit, more),
            Command::Drag(label, edit) => self.drag(&label, edit),
            Command::SelectPart(part) => self.selection.part = part,
            Command::WorkOn(step) => self.selection.step = step,
            Command::KeepShared(ability) => {
                self.kept_shared.insert(ability);
            }
            Command::Open(page) => {
                if let Page::Asset(key @ Key { kind: AssetKind::Recording, .. }) = &page {
                    more.push(Command::Transport(Transport::Choose(key.clone())));
                }
                self.selection.open(page);
            }
            Command::Close(page) => self.selection.close(&page),
            Command::Inspect(place) => {
                self.selection.inspect(&place);
                self.selection.is_revealing = self.selection.field.is_some();
            }
            Command::Reveal(place) => self.selection.reveal(&place),
            Command::SelectNodes(nodes) => {
                if let Some(combo) = self.selection.asset().cloned() {
                    self.selection.inspect(
                        &nodes.first().filter(|_| nodes.len() == 1).map_or(combo.root(), |node| node.place(&combo)),
                    );
                    if nodes.is_empty() {
                        self.selection.part = Some(Part::Nothing);
                    }
                    self.selection.nodes = nodes;
                }
            }
            Command::Paste(text) => more.extend(self.paste(&text)),
            Command::Pose(posing) => self.pose = Some(posing),
            Command::Transport(transport) => self.preview.apply(transport, &self.workspace),
            Command::Act(action) => self.act(context, action, more),
            // The editor has taken these.
            Command::Dialog(_)
            | Command::Say(_)
            | Command::Complain(_)
            | Command::Leave(_)
            | Command::Abandon(_)
            | Command::Export { .. }
            | Command::Saved => {}
        }
    }

    fn step(&mut self, label: &str, edit: &Edit, more: &mut Vec<Command>) {
        self.workspace.end_gesture();
        let before = self.workspace.project().clone();
        match (self.workspace.edit(label, edit), edit) {
            (Err(refusal), _) => more.push(Command::Complain(refusal.0)),
            (Ok(()), Edit::Rename(Symbol::Asset(old), name)) => self.renamed(old, &old.kind.key(name)),
            (Ok(()), Edit::Rename(Symbol::Node(combo, _), name)) => {
                let node = self
                    .workspace
                    .project()
                    .combo(&combo.id)
                    .and_then(|combo| Node::named(combo, &name.as_str().into()));
                node.into_iter().for_each(|node| self.selection.inspect(&node.place(combo)));
            }
            (Ok(()), Edit::Rename(..)) => {}
            (Ok(()), _) => more.extend(self.report_shared_change(&before)),
        }
        self.workspace.end_gesture();
    }

    /// Whatever was open, ticked or in view under an asset's old name stays so under its new one.
    fn renamed(&mut self, old: &Key, new: &Key) {
        self.selection.renamed(old, new);
        self.preview.renamed(old, new);
        self.panels.renamed(old, new);
    }

    /// Undoes or redoes. A step that swaps one asset for another of its kind was a renaming.
    fn travel(&mut self, go: fn(&mut Workspace)) {
        let before = self.workspace.project().clone();
        go(&mut self.workspace);
        let (after, changed) = (self.workspace.project(), before.differences(self.workspace.project()));
        let lacking = |project: &Project| Vec::from_iter(changed.iter().filter(|key| project.document(key).is_none()));
        if let ([old], [new]) = (&lacking(after)[..], &lacking(&before)[..])
            && old.kind == new.kind
        {
            self.renamed(old, new);
        }
    }

    fn drag(&mut self, label: &str, edit: Edit) {
        let start = match &self.drag {
            Drag::Cancelled => return,
            Drag::At(last, _) if *last == edit => return,
            Drag::At(_, start) => start.clone(),
            Drag::None => self.workspace.project().clone(),
        };
        self.workspace.drag(label, &start, &edit);
        self.drag = Drag::At(edit, start);
    }
}
