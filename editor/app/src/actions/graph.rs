//! The actions of the Graph menu.

use egui::Key;

use super::shortcuts::{bare, shifted};
use crate::state::{Action, Command, Cx};

pub(super) const MENU: &[Action] = &[FIT, TIDY, SNAP, ALIGN_LEFT, ALIGN_TOP, ADD_COMMENT];

/// Whether the open page is a combo's or an augment's.
pub(super) fn has_canvas(cx: &Cx<'_>) -> bool {
    has_graph(cx) || cx.selection.augment().is_some()
}

fn has_graph(cx: &Cx<'_>) -> bool {
    cx.graph().is_some()
}

pub const FIT: Action = Action::sending("Fit", "Bring the whole graph into view.", || Command::FitGraph)
    .with_keys(bare(Key::F))
    .enabled_if(has_canvas);

pub const TIDY: Action = Action::in_project("Tidy", "Lay the graph out afresh.", tidy).enabled_if(has_graph);

fn tidy(cx: &mut Cx<'_>) {
    let Some(graph) = cx.graph() else { return };
    cx.edit("Tidy", graph.tidy());
    cx.send(Command::FitGraph);
}

pub const SNAP: Action =
    Action::sending("Snap", "Make drags land on frames. Hold Ctrl during a drag for the opposite.", || {
        Command::ToggleSnapping
    });

pub const ALIGN_LEFT: Action =
    Action::in_project("Align left edges", "Put the selected nodes in a column.", |cx| align(cx, Axis::X))
        .with_keys(shifted(Key::A))
        .enabled_if(has_several_nodes);

pub const ALIGN_TOP: Action =
    Action::in_project("Align tops", "Put the selected nodes in a row.", |cx| align(cx, Axis::Y))
        .with_keys(shifted(Key::W))
        .enabled_if(has_several_nodes);

/// An index into a node's position.
enum Axis {
    X = 0,
    Y = 1,
}

fn has_several_nodes(cx: &Cx<'_>) -> bool {
    cx.selection.nodes.len() > 1
}

fn align(cx: &mut Cx<'_>, axis: Axis) {
    let Some(graph) = cx.graph() else { return };
    cx.edit("Align", graph.align(&cx.selection.nodes, axis as usize));
}

pub const ADD_COMMENT: Action =
    Action::sending("Add a comment frame", "Put a titled frame round the selected nodes.", || Command::AddComment)
        .with_keys(bare(Key::C))
        .enabled_if(has_graph);
