//! Applying edits to the project: single steps, drags, undo and redo.

use combowright_project::editing::graph::Node;
use combowright_project::{Edit, Key, Project, Refusal, Symbol, Workspace};

use super::{Drag, Session};
use crate::state::Command;

impl Session {
    /// Makes one undo step.
    pub fn edit(&mut self, label: &str, edit: &Edit, commands: &mut Vec<Command>) {
        self.step(edit, commands, |workspace| workspace.edit(label, edit));
    }

    /// The same, for an edit that has been made on a snapshot.
    pub fn take_edit(&mut self, label: &str, edit: &Edit, snapshot: Workspace, commands: &mut Vec<Command>) {
        self.step(edit, commands, |workspace| {
            workspace.take_edit(label, snapshot);
            Ok(())
        });
    }

    fn step(
        &mut self,
        edit: &Edit,
        commands: &mut Vec<Command>,
        make: impl FnOnce(&mut Workspace) -> Result<(), Refusal>,
    ) {
        self.workspace.end_gesture();
        let before = self.workspace.project().clone();
        match (make(&mut self.workspace), edit) {
            (Err(refusal), _) => commands.push(Command::ShowError(refusal.0)),
            (Ok(()), Edit::Rename(Symbol::Asset(old), name)) => self.asset_renamed(old, &old.kind.key(name), commands),
            (Ok(()), Edit::Rename(Symbol::Node(combo, _), name)) => self.inspect_node(combo, name),
            (Ok(()), Edit::Rename(..)) => {}
            (Ok(()), _) => {
                commands.extend(self.report_shared_change(&before).or_else(|| self.report_followers(&before)))
            }
        }
        self.workspace.end_gesture();
    }

    /// Applies where a drag has got to, in place of where it was before.
    pub fn drag(&mut self, label: &str, edit: Edit) {
        let start = match &self.drag {
            Drag::Cancelled => return,
            Drag::Active { last_edit, .. } if *last_edit == edit => return,
            Drag::Active { start, .. } => start.clone(),
            Drag::None => self.workspace.project().clone(),
        };
        self.workspace.drag(label, &start, &edit);
        self.drag = Drag::Active { last_edit: edit, start };
    }

    pub fn undo(&mut self, commands: &mut Vec<Command>) {
        if let Some(label) = self.workspace.history().undo_label() {
            commands.push(Command::ShowNotice(format!("Undone: {label}.")));
        }
        self.move_in_history(Workspace::undo, commands);
    }

    pub fn redo(&mut self, commands: &mut Vec<Command>) {
        if let Some(label) = self.workspace.history().redo_label() {
            commands.push(Command::ShowNotice(format!("Redone: {label}.")));
        }
        self.move_in_history(Workspace::redo, commands);
    }

    /// Undoes or redoes. A step that swaps one asset for another of its kind was a renaming.
    fn move_in_history(&mut self, undo_or_redo: fn(&mut Workspace), commands: &mut Vec<Command>) {
        let before = self.workspace.project().clone();
        undo_or_redo(&mut self.workspace);
        let after = self.workspace.project();
        let changed = before.differences(after);
        let missing_from =
            |project: &Project| Vec::from_iter(changed.iter().filter(|key| project.document(key).is_none()));
        if let [old] = missing_from(after)[..]
            && let [new] = missing_from(&before)[..]
            && old.kind == new.kind
        {
            self.asset_renamed(old, new, commands);
        }
    }

    /// Whatever was open, ticked or in view under an asset's old name stays so under its new one.
    fn asset_renamed(&mut self, old: &Key, new: &Key, commands: &mut Vec<Command>) {
        self.selection.renamed(old, new);
        self.preview.renamed(old, new);
        commands.push(Command::AssetRenamed { old: old.clone(), new: new.clone() });
    }

    fn inspect_node(&mut self, key: &Key, name: &str) {
        let Some(combo) = self.workspace.project().combo(&key.id) else { return };
        if let Some(node) = Node::named(combo, &name.into()) {
            self.selection.inspect(&node.place(key));
        }
    }
}
