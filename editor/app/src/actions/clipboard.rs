//! The Cut, Copy and Paste actions.

use combowright_project::AssetKind;
use combowright_project::editing::augment::Reaction;
use combowright_project::editing::clipboard::Clipping;
use combowright_project::editing::graph::Graph;
use combowright_runtime::assets::Position;
use egui::Key;

use super::delete::DELETE;
use super::key_target::{KeyTarget, select_items};
use super::shortcuts::control;
use crate::state::{Action, Command, Cx, Page};

pub const CUT: Action = Action::in_project("Cut", "Copy the selected nodes or hit, and delete them.", cut)
    .with_keys(control(Key::X))
    .enabled_if(can_cut);

fn can_cut(cx: &Cx<'_>) -> bool {
    match KeyTarget::of(cx.selection) {
        KeyTarget::Subject => cx.selection.nodes.iter().any(|node| node.id().is_some()),
        KeyTarget::Items(_) => true,
        KeyTarget::Override(_) | KeyTarget::Cue(_) | KeyTarget::Fixed(_) | KeyTarget::Nothing => false,
    }
}

fn cut(cx: &mut Cx<'_>) {
    put_on_clipboard(cx);
    cx.send(Command::Act(DELETE));
}

pub const COPY: Action = Action::in_project("Copy", "Put what was last selected on the clipboard, as JSON.", copy)
    .with_keys(control(Key::C))
    .enabled_if(can_copy);

pub(super) fn can_copy(cx: &Cx<'_>) -> bool {
    match KeyTarget::of(cx.selection) {
        KeyTarget::Subject | KeyTarget::Nothing => cx.selection.symbol().is_some(),
        KeyTarget::Items(_) => true,
        KeyTarget::Override(_) | KeyTarget::Cue(_) | KeyTarget::Fixed(_) => false,
    }
}

fn copy(cx: &mut Cx<'_>) {
    put_on_clipboard(cx);
    cx.send(Command::ShowNotice("Copied.".into()));
}

fn put_on_clipboard(cx: &mut Cx<'_>) {
    if let Some(clipping) = selected_clipping(cx) {
        cx.send(Command::CopyText(clipping.text()));
    }
}

/// The selected item or nodes, or else the asset that the inspector shows.
fn selected_clipping(cx: &Cx<'_>) -> Option<Clipping> {
    if let KeyTarget::Items(items) = KeyTarget::of(cx.selection) {
        return Clipping::of_items(cx.project, &items);
    }
    match cx.graph() {
        Some(graph) if !cx.selection.nodes.is_empty() => Clipping::of_nodes(graph, &cx.selection.nodes, false),
        _ => Clipping::of_asset(cx.project, &cx.selection.subject.as_ref()?.key),
    }
}

pub const PASTE: Action =
    Action::sending("Paste", "Add what was copied, from this project or another.", || Command::RequestPaste)
        .with_keys(control(Key::V));

/// Adds what the clipboard's text holds. Nodes go to the position `at`.
pub fn paste(cx: &mut Cx<'_>, text: &str, at: Option<Position>) {
    let clipping = match Clipping::read(text) {
        Ok(clipping) => clipping,
        Err(refusal) => return cx.send(Command::ShowError(refusal.0)),
    };
    if clipping.is_item() {
        paste_item(cx, &clipping);
    } else if let Some((key, edit)) = clipping.paste_asset(cx.project) {
        cx.edit(format!("Paste {}", key.id), edit);
        cx.send(Command::Open(Page::Asset(key)));
    } else if let Some(graph) = cx.graph() {
        paste_nodes(cx, "Paste", &clipping, graph, at);
    } else {
        cx.send(Command::ShowError("Open a combo to paste steps into.".into()));
    }
}

/// An item goes to the selected reaction of an augment, to what the inspector shows, or to the ability of the step that it shows.
fn paste_item(cx: &mut Cx<'_>, clipping: &Clipping) {
    let project = cx.project;
    let reaction = cx.selection.augment_nodes().first().and_then(|node| Some(Reaction::of(node)?.place(&node.key)));
    let mut owners: Vec<_> = reaction.into_iter().chain(cx.selection.subject.clone()).collect();
    if let Some(ability) = cx.selection.step.as_ref().and_then(|step| project.value(&step.at("ability"))?.as_str()) {
        owners.push(AssetKind::Ability.key(ability).root());
    }
    match clipping.paste_items(project, &owners) {
        Some((places, edit)) => {
            cx.edit("Paste", edit);
            cx.send(select_items(places));
        }
        None => cx.send(Command::ShowError("Select something of the kind that this was copied from.".into())),
    }
}

pub(super) fn paste_nodes(cx: &mut Cx<'_>, label: &str, clipping: &Clipping, graph: Graph<'_>, at: Option<Position>) {
    let (nodes, edit) = clipping.paste_nodes(graph, at);
    cx.edit(label, edit);
    cx.send(Command::SelectNodes(nodes));
}
