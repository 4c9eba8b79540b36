//! The Delete action, for each kind of thing that can be selected.

use combowright_project::analysis::preview::strokes;
use combowright_project::editing::graph::{Graph, Node};
use combowright_project::{Edit, Symbol};
use combowright_runtime::assets::Cue;
use egui::Key;

use super::key_target::{KeyTarget, items_words};
use super::shortcuts::bare;
use crate::state::{Action, Command, Cx, DialogRequest, Part, Transport};
use crate::wording::path_words;

pub const DELETE: Action = Action::in_project("Delete", "Delete what was last selected.", delete)
    .with_keys(bare(Key::Delete))
    .enabled_if(can_delete);

fn can_delete(cx: &Cx<'_>) -> bool {
    let selection = cx.selection;
    match KeyTarget::of(selection) {
        KeyTarget::Subject => {
            selection.symbol().is_some()
                || selection.comment().is_some()
                || selection.transition().is_some()
                || selection.nodes.iter().any(|node| *node != Node::Entry)
        }
        KeyTarget::Nothing => false,
        KeyTarget::Items(_) | KeyTarget::Override(_) | KeyTarget::Cue(_) | KeyTarget::Fixed(_) => true,
    }
}

fn delete(cx: &mut Cx<'_>) {
    let already_queued = cx.commands.len();
    match KeyTarget::of(cx.selection) {
        KeyTarget::Subject => delete_subject(cx),
        KeyTarget::Nothing => {}
        KeyTarget::Cue(cue) => delete_cue(cx, cue),
        KeyTarget::Fixed(field) => {
            let name = path_words(cx.project, field);
            cx.send(Command::ShowError(format!("{name} is selected, and cannot be deleted.")));
        }
        KeyTarget::Items(items) => {
            let name = items_words(cx.project, &items);
            cx.send(Command::ShowNotice(format!("Deleted {name}: undo brings it back.")));
            // From the last, so that the places of the others still hold.
            cx.edit(format!("Delete {name}"), items.into_iter().rev().map(Edit::Remove).collect());
        }
        KeyTarget::Override(place) => {
            let name = path_words(cx.project, &place);
            cx.send(Command::ShowNotice(format!("{name} is back at its default.")));
            cx.edit(format!("Reset {name}"), Edit::Remove(place));
        }
    }
    // A second press must not go on to whatever held the thing.
    let is_deleted = cx.commands[already_queued..].iter().any(|command| matches!(command, Command::Edit(..)));
    if is_deleted {
        cx.send(Command::SelectPart(Some(Part::Nothing)));
    }
}

/// Deletes an input of the recording. A press goes with its release.
fn delete_cue(cx: &mut Cx<'_>, cue: &Cue) {
    let Some(cues) = cx.preview.cues() else { return };
    let Some(stroke) = strokes::strokes(cues).into_iter().find(|stroke| cues[stroke.cue] == *cue) else { return };
    let rest = stroke.removed(cues);
    match cx.preview.key() {
        Some(key) => cx.edit("Delete an input", strokes::set_cues(key, rest)),
        None => cx.transport(Transport::Revise(rest)),
    }
}

/// Deletes the comment, the transition, the nodes or the asset that the inspector shows.
fn delete_subject(cx: &mut Cx<'_>) {
    let selection = cx.selection;
    if let Some(comment) = selection.comment() {
        cx.send(Command::Inspect(comment.key.root()));
        cx.edit("Delete comment", Edit::Remove(comment));
    } else if let Some(graph) = cx.graph()
        && let Some(transition_key) = selection.transition()
    {
        cx.edit("Delete transition", graph.delete_transition(&transition_key));
        cx.send(Command::Inspect(transition_key.from.place(graph.key)));
    } else if let Some(graph) = cx.graph()
        && !selection.nodes.is_empty()
    {
        delete_nodes(cx, graph);
    } else if let Some(Symbol::Asset(key)) = selection.symbol() {
        delete_asset(cx, key);
    }
}

/// The transitions to a node go with it. A use outside the combo would be left dangling, so it is shown first.
fn delete_nodes(cx: &mut Cx<'_>, graph: Graph<'_>) {
    let nodes = &cx.selection.nodes;
    let edit = graph.delete_nodes(nodes);
    let mut symbols = nodes.iter().filter_map(Node::id).map(|id| Symbol::Node(graph.key.clone(), id.to_string()));
    let is_used_elsewhere = |symbol: &Symbol| graph.project.uses(symbol).iter().any(|place| place.key != *graph.key);
    match symbols.find(is_used_elsewhere) {
        Some(symbol) => cx.send(Command::OpenDialog(DialogRequest::Uses { symbol, deletion: Some(edit) })),
        None => cx.edit("Delete from the graph", edit),
    }
}

/// Deletes an asset, or first shows its uses if it has any.
fn delete_asset(cx: &mut Cx<'_>, key: combowright_project::Key) {
    let label = format!("Delete {}", key.id);
    let symbol = Symbol::Asset(key.clone());
    let edit = Edit::Delete(key);
    if cx.project.uses(&symbol).is_empty() {
        cx.send(Command::ShowNotice(format!("{label}: undo brings it back.")));
        cx.edit(label, edit);
    } else {
        cx.send(Command::OpenDialog(DialogRequest::Uses { symbol, deletion: Some(edit) }));
    }
}
