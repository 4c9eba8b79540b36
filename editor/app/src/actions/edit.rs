//! The actions of the Edit menu. Cut, Copy and Paste are in `clipboard`, and Delete is in `delete`.

use combowright_project::editing::clipboard::Clipping;
use combowright_project::editing::graph::Node;
use combowright_project::{Edit, Place, Symbol};
use egui::Key;

use super::clipboard::{COPY, CUT, PASTE, can_copy, paste_nodes};
use super::delete::DELETE;
use super::graph::has_graph;
use super::key_target::{KeyTarget, last_segment};
use super::shortcuts::{bare, control, control_shifted, shifted};
use crate::state::{Action, Command, Cx, DialogRequest};
use crate::wording::path_words;

pub(super) const MENU: &[Action] =
    &[UNDO, REDO, RENAME, CUT, COPY, PASTE, SELECT_ALL, DUPLICATE, DELETE, MAKE_UNIQUE, FIND_USES];

pub const UNDO: Action = Action::sending("Undo", "Take back the last step.", || Command::Undo)
    .with_keys(control(Key::Z))
    .enabled_if(|cx| cx.workspace.history().undo_label().is_some());

pub const REDO: Action = Action::sending("Redo", "Make the step again.", || Command::Redo)
    .with_keys(control_shifted(Key::Z))
    .enabled_if(|cx| cx.workspace.history().redo_label().is_some());

pub const RENAME: Action =
    Action::in_project("Rename…", "Rename the selected asset or step, and every reference to it.", rename)
        .with_keys(bare(Key::F2))
        .enabled_if(has_one_symbol);

fn has_one_symbol(cx: &Cx<'_>) -> bool {
    cx.selection.symbol().is_some() && cx.selection.nodes.len() < 2
}

fn rename(cx: &mut Cx<'_>) {
    let Some(symbol) = cx.selection.symbol() else { return };
    cx.send(Command::OpenDialog(DialogRequest::Rename(symbol)));
}

pub const SELECT_ALL: Action = Action::in_project("Select all", "Select every node of the graph.", select_all)
    .with_keys(control(Key::A))
    .enabled_if(has_graph);

fn select_all(cx: &mut Cx<'_>) {
    let Some(graph) = cx.graph() else { return };
    cx.send(Command::SelectNodes(Node::all(graph.combo).collect()));
}

pub const DUPLICATE: Action = Action::in_project("Duplicate", "Copy the selected asset, nodes or hit.", duplicate)
    .with_keys(control(Key::D))
    .enabled_if(can_copy);

fn duplicate(cx: &mut Cx<'_>) {
    if let KeyTarget::Item(item) = KeyTarget::of(cx.selection) {
        return duplicate_item(cx, &item);
    }
    match cx.selection.symbol() {
        Some(Symbol::Asset(key)) if cx.selection.nodes.is_empty() => {
            cx.send(Command::OpenDialog(DialogRequest::Duplicate(key)))
        }
        Some(_) => duplicate_nodes(cx),
        None => {}
    }
}

/// Puts a copy of an item after it, and selects the copy.
fn duplicate_item(cx: &mut Cx<'_>, item: &Place) {
    let Some(value) = cx.project.value(item) else { return };
    let Some(list) = item.parent() else { return };
    let Some(index) = last_segment(item).and_then(|segment| segment.index()) else { return };
    let copy = list.at(index + 1);
    let name = path_words(cx.project, item);
    cx.edit(format!("Duplicate {name}"), Edit::Insert(copy.clone(), value.clone()));
    cx.send(Command::Inspect(copy));
    cx.send(Command::ShowNotice(format!("Duplicated {name}.")));
}

fn duplicate_nodes(cx: &mut Cx<'_>) {
    let Some(graph) = cx.graph() else { return };
    let Some(clipping) = Clipping::of_nodes(graph, &cx.selection.nodes, true) else { return };
    paste_nodes(cx, "Duplicate", &clipping, graph, None);
}

pub const MAKE_UNIQUE: Action = Action::in_project(
    "Make unique",
    "Give the selected step a copy of the ability that it shares with other steps.",
    make_unique,
)
.enabled_if(is_step_shared);

/// Whether the active step's ability is played by another node too.
fn is_step_shared(cx: &Cx<'_>) -> bool {
    let step = cx.selection.step.as_ref().and_then(Node::of);
    let id = step.as_ref().and_then(Node::id);
    cx.graph().zip(id).is_some_and(|(graph, id)| !graph.sharing_with(id).is_empty())
}

fn make_unique(cx: &mut Cx<'_>) {
    let Some(graph) = cx.graph() else { return };
    let Some(step) = cx.selection.step.as_ref().and_then(Node::of) else { return };
    let Some((copy, edit)) = step.id().and_then(|id| graph.make_unique(id)) else { return };
    cx.commands.extend(made_unique(step.title(), &copy, edit));
}

/// The commands that give a step the copy of its ability that `edit` makes.
pub fn made_unique(step: &str, copy: &combowright_project::Key, edit: Edit) -> Vec<Command> {
    vec![
        Command::ShowNotice(format!("Step {step} now plays an ability of its own, {}.", copy.id)),
        Command::Edit(format!("Make {step} unique"), edit),
    ]
}

pub const FIND_USES: Action =
    Action::in_project("Find uses", "List everything that refers to the selected asset or step.", find_uses)
        .with_keys(shifted(Key::F12))
        .enabled_if(has_one_symbol);

fn find_uses(cx: &mut Cx<'_>) {
    let Some(symbol) = cx.selection.symbol() else { return };
    cx.send(Command::OpenDialog(DialogRequest::Uses { symbol, deletion: None }));
}
