//! What each action does to the open project.

use combowright_project::analysis::preview::outcome::Outcome;
use combowright_project::analysis::routes::reach;
use combowright_project::editing::graph::{Graph, Node};
use combowright_project::storage::RealDisk;
use combowright_project::wording::counted;
use combowright_project::{Edit, Key, SaveError, Symbol, Workspace};
use egui::Context;

use super::Session;
use super::parts::KeyTarget;
use crate::action::Action;
use crate::command::Command;
use crate::dialogs::Dialog;
use crate::panels::Pane;
use crate::preview::Transport;
use crate::selection::{Page, Part};

impl Session {
    pub(super) fn graph(&self) -> Option<Graph<'_>> {
        Graph::new(self.workspace.project(), self.selection.asset()?)
    }

    pub fn is_enabled(&self, action: Action) -> bool {
        let symbol = self.selection.symbol();
        match action {
            Action::Delete | Action::Cut | Action::Copy | Action::Duplicate
                if let Some(is_enabled) = self.is_enabled_on_part(action) =>
            {
                is_enabled
            }
            Action::MakeUnique => self.is_step_shared(),
            Action::Undo => self.workspace.history().undo_label().is_some(),
            Action::Redo => self.workspace.history().redo_label().is_some(),
            Action::Rename | Action::FindUses => symbol.is_some() && self.selection.nodes.len() < 2,
            Action::Duplicate | Action::Copy => symbol.is_some(),
            Action::Cut => self.selection.nodes.iter().any(|node| node.id().is_some()),
            Action::AlignLeft | Action::AlignTop => self.selection.nodes.len() > 1,
            Action::Delete => {
                symbol.is_some()
                    || self.selection.comment().is_some()
                    || self.selection.transition().is_some()
                    || self.selection.nodes.iter().any(|node| *node != Node::Entry)
            }
            Action::Fit | Action::Tidy | Action::SelectAll | Action::Comment => self.graph().is_some(),
            Action::PreviewFromHere => matches!(self.selection.nodes.first(), Some(Node::Step(_))),
            Action::Accept => self.preview.key().is_some(),
            Action::Keep => self.preview.has_take(),
            _ => true,
        }
    }

    /// Whether an editing key means anything for the selected part. None if it acts on the subject.
    fn is_enabled_on_part(&self, action: Action) -> Option<bool> {
        match (self.key_target(), action) {
            (KeyTarget::Subject, _) | (KeyTarget::Nothing, Action::Copy | Action::Duplicate) => None,
            (KeyTarget::Nothing, _) => Some(false),
            (KeyTarget::Item(_), _) => Some(true),
            (KeyTarget::Override(_) | KeyTarget::Cue(_) | KeyTarget::Fixed(_), _) => Some(action == Action::Delete),
        }
    }

    pub(super) fn act(&mut self, context: &Context, action: Action, more: &mut Vec<Command>) {
        if !self.is_enabled(action) {
            return;
        }
        let symbol = self.selection.symbol();
        match action {
            Action::Save => match self.workspace.save(&RealDisk) {
                Ok(0) => more.extend([Command::Say("Everything is saved.".into()), Command::Saved]),
                Ok(count) => more.extend([Command::Say(format!("Saved {}.", counted(count, "asset"))), Command::Saved]),
                Err(error) => more.push(Command::Dialog(failed_save(&error))),
            },
            Action::Copy | Action::Cut => {
                self.clipping().into_iter().for_each(|clipping| context.copy_text(clipping.text()));
                more.push(if action == Action::Cut {
                    Command::Act(Action::Delete)
                } else {
                    Command::Say("Copied.".into())
                });
            }
            Action::Paste => context.send_viewport_cmd(egui::ViewportCommand::RequestPaste),
            Action::SelectAll => {
                more.extend(self.graph().map(|graph| Command::SelectNodes(Node::all(graph.combo).collect())))
            }
            Action::AlignLeft | Action::AlignTop => more.extend(self.graph().map(|graph| {
                Command::Edit(
                    "Align".into(),
                    graph.align(&self.selection.nodes, usize::from(action == Action::AlignTop)),
                )
            })),
            Action::Comment => more.extend(
                self.graph().into_iter().flat_map(|graph| self.panels.canvas.add_comment(graph, &self.selection.nodes)),
            ),
            Action::Plots => self.panels.wanted = Some(Pane::Plots),
            Action::Preview => {}
            Action::Routes => self.panels.wanted = Some(Pane::Routes),
            Action::Network => self.panels.wanted = Some(Pane::Network),
            Action::Undo => {
                more.extend(
                    self.workspace.history().undo_label().map(|label| Command::Say(format!("Undone: {label}."))),
                );
                self.travel(Workspace::undo);
            }
            Action::Redo => {
                more.extend(
                    self.workspace.history().redo_label().map(|label| Command::Say(format!("Redone: {label}."))),
                );
                self.travel(Workspace::redo);
            }
            Action::Rename => more.extend(symbol.map(|symbol| Command::Dialog(Dialog::rename(symbol)))),
            Action::FindUses => more.extend(symbol.map(|symbol| Command::Dialog(Dialog::Uses(symbol, None)))),
            Action::Duplicate => more.extend(self.duplicate().into_iter().flatten()),
            Action::Delete => {
                let commands = self.delete_part().or_else(|| self.delete_subject()).unwrap_or_default();
                let is_deleted = commands.iter().any(|command| matches!(command, Command::Edit(..)));
                more.extend(commands);
                // A second press must not go on to whatever held the thing.
                if is_deleted {
                    more.push(Command::SelectPart(Some(Part::Nothing)));
                }
            }
            Action::MakeUnique => more.extend(self.make_unique().into_iter().flatten()),
            Action::Palette => crate::panels::palette().open(context),
            Action::Moves => self.selection.open(Page::Moves),
            Action::Problems => self.panels.wanted = Some(Pane::Problems),
            Action::Fit => self.panels.canvas.fit(),
            Action::Tidy => more.extend(
                self.graph()
                    .into_iter()
                    .flat_map(|graph| [Command::Edit("Tidy".into(), graph.tidy()), Command::Act(Action::Fit)]),
            ),
            Action::Snap => self.snaps = !self.snaps,
            Action::PreviewFromHere => more.extend(self.preview_from_here()),
            Action::Keep => more.extend(self.preview.take().map(|(name, take)| {
                Command::Dialog(Dialog::keep_take(self.workspace.project(), &name, serde_json::json!(take)))
            })),
            Action::Bindings => more.push(Command::Dialog(Dialog::Bindings(Default::default()))),
            Action::Accept => more.push(self.accept(self.preview.key())),
            Action::AcceptAll => more.push(self.accept(self.workspace.project().recordings().map(|(key, _)| key))),
            _ => more.extend(self.preview.act(action, context, &self.workspace).err().map(Command::Complain)),
        }
        if matches!(action, Action::Preview | Action::PreviewFromHere | Action::Live) {
            self.panels.wanted = Some(Pane::Preview);
        }
    }

    fn duplicate(&self) -> Option<Vec<Command>> {
        if let KeyTarget::Item(item) = self.key_target() {
            return self.duplicate_item(&item);
        }
        match self.selection.symbol()? {
            Symbol::Asset(key) if self.selection.nodes.is_empty() => {
                Some(vec![Command::Dialog(Dialog::duplicate(self.workspace.project(), key))])
            }
            _ => self.duplicate_nodes(),
        }
    }

    fn delete_subject(&self) -> Option<Vec<Command>> {
        if let Some(comment) = self.selection.comment() {
            return Some(vec![
                Command::Inspect(comment.key.root()),
                Command::Edit("Delete comment".into(), Edit::Remove(comment)),
            ]);
        }
        let project = self.workspace.project();
        let (label, edit) = match (self.graph(), self.selection.transition(), self.selection.symbol()) {
            (Some(graph), Some(transition_key), _) => {
                return Some(vec![
                    Command::Edit("Delete transition".into(), graph.delete_transition(&transition_key)),
                    Command::Inspect(transition_key.from.place(graph.key)),
                ]);
            }
            (Some(graph), ..) if !self.selection.nodes.is_empty() => {
                ("Delete from the graph".into(), graph.delete_nodes(&self.selection.nodes))
            }
            (_, _, Some(Symbol::Asset(key))) => (format!("Delete {}", key.id), Edit::Delete(key)),
            _ => return None,
        };
        // The wires to a node go with it, and are there to see; any other use would be left dangling.
        let dangles = |symbol: &Symbol| {
            project.uses(symbol).iter().any(|place| !matches!(symbol, Symbol::Node(combo, _) if *combo == place.key))
        };
        let nodes = self
            .selection
            .nodes
            .iter()
            .filter_map(|node| Some(Symbol::Node(self.selection.asset()?.clone(), node.id()?.to_string())));
        Some(match nodes.chain(self.selection.symbol().filter(|_| self.selection.nodes.is_empty())).find(dangles) {
            Some(symbol) => vec![Command::Dialog(Dialog::Uses(symbol, Some(edit)))],
            None if self.selection.nodes.is_empty() => {
                vec![Command::Say(format!("{label}: undo brings it back.")), Command::Edit(label, edit)]
            }
            None => vec![Command::Edit(label, edit)],
        })
    }

    fn preview_from_here(&self) -> Option<Command> {
        let (combo, step) = (self.selection.asset()?, self.selection.nodes.first()?.id()?);
        Some(match reach(self.workspace.library(), &combo.id, step, self.preview.character()) {
            Some(recording) => Command::Transport(Transport::Try(format!("to_{step}"), Box::new(recording))),
            None => Command::Complain(format!("No presses were found that take a character to {step}.")),
        })
    }

    fn accept<'a>(&self, recordings: impl IntoIterator<Item = &'a Key>) -> Command {
        let accept = |key: &Key| {
            Some(
                Outcome::of(self.workspace.library(), self.workspace.project().recording(&key.id)?)
                    .map(|outcome| outcome.accept(key))
                    .map_err(|error| format!("{} cannot be played: {error}.", key.id)),
            )
        };
        recordings
            .into_iter()
            .filter_map(accept)
            .collect::<Result<Edit, _>>()
            .map_or_else(Command::Complain, |edit| Command::Edit("Accept outcome".into(), edit))
    }
}

pub fn failed_save(error: &SaveError) -> Dialog {
    match error {
        SaveError::Conflicts(_) | SaveError::Deleted(_) => Dialog::Conflicts,
        _ => Dialog::Failure("The project was not saved", format!("{error}. Your work is still here, unsaved.")),
    }
}
