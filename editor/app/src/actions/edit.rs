//! The actions of the Edit menu. Cut, Copy and Paste are in `clipboard`, and Delete is in `delete`.

use combowright_project::editing::augment::Reaction;
use combowright_project::editing::clipboard::Clipping;
use combowright_project::editing::graph::Node;
use combowright_project::{Edit, Place, Symbol};
use egui::Key;

use super::clipboard::{COPY, CUT, PASTE, can_copy, paste_nodes};
use super::delete::DELETE;
use super::graph::has_canvas;
use super::key_target::{KeyTarget, items_words, last_segment, select_items};
use super::shortcuts::{bare, control, control_shifted, shifted};
use crate::state::{Action, Command, Cx, DialogRequest};

pub(super) const MENU: &[Action] =
    &[UNDO, REDO, RENAME, CUT, COPY, PASTE, SELECT_ALL, DUPLICATE, MAKE_VARIANT, DELETE, MAKE_UNIQUE, FIND_USES];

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
    .enabled_if(has_canvas);

fn select_all(cx: &mut Cx<'_>) {
    if let Some((key, augment)) = cx.selection.augment().and_then(|key| Some((key, cx.project.augment(&key.id)?))) {
        let mutations = (0..augment.mutations.len()).map(|index| key.at("mutations").at(index));
        let reactions = Reaction::all(augment).map(|reaction| reaction.place(key));
        return cx.send(select_items(mutations.chain(reactions).collect()));
    }
    let Some(graph) = cx.graph() else { return };
    cx.send(Command::SelectNodes(Node::all(graph.combo).collect()));
}

pub const DUPLICATE: Action = Action::in_project("Duplicate", "Copy the selected asset, nodes or hit.", duplicate)
    .with_keys(control(Key::D))
    .enabled_if(can_copy);

fn duplicate(cx: &mut Cx<'_>) {
    if let KeyTarget::Items(items) = KeyTarget::of(cx.selection) {
        return duplicate_items(cx, &items);
    }
    match cx.selection.symbol() {
        Some(Symbol::Asset(key)) if cx.selection.nodes.is_empty() => {
            cx.send(Command::OpenDialog(DialogRequest::Duplicate(key)))
        }
        Some(_) => duplicate_nodes(cx),
        None => {}
    }
}

/// Puts a copy of each item after it. The copy of a single item is selected.
fn duplicate_items(cx: &mut Cx<'_>, items: &[Place]) {
    let place_of_copy = |item: &Place| Some(item.parent()?.at(last_segment(item)?.index()? + 1));
    let insert_copy = |item| Some(Edit::Insert(place_of_copy(item)?, cx.project.value(item)?.clone()));
    // From the last, so that the places of the others still hold.
    let Some(edit) = items.iter().rev().map(insert_copy).collect() else { return };
    let name = items_words(cx.project, items);
    cx.edit(format!("Duplicate {name}"), edit);
    cx.send(select_items(Vec::from_iter(place_of_copy(&items[0]).filter(|_| items.len() == 1))));
    cx.send(Command::ShowNotice(format!("Duplicated {name}.")));
}

fn duplicate_nodes(cx: &mut Cx<'_>) {
    let Some(graph) = cx.graph() else { return };
    let Some(clipping) = Clipping::of_nodes(graph, &cx.selection.nodes, true) else { return };
    paste_nodes(cx, "Duplicate", &clipping, graph, None);
}

pub const MAKE_VARIANT: Action = Action::in_project(
    "Make a variant…",
    "Make an asset that follows this one, and holds only what differs.",
    make_variant,
)
.enabled_if(|cx| cx.selection.asset().is_some_and(|key| key.kind.can_be_variant()));

fn make_variant(cx: &mut Cx<'_>) {
    let Some(key) = cx.selection.asset() else { return };
    cx.send(Command::OpenDialog(DialogRequest::MakeVariant(key.clone())));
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
