//! Turning what the pointer does into selections and edits.

use std::collections::BTreeMap;
use std::sync::Arc;

use combowright_project::editing::graph::{Graph, Node, TransitionKey};
use combowright_project::{Edit, Project};
use combowright_runtime::assets::Position;
use egui::{Pos2, Ui};

use super::node_graph::Interactions;
use super::scene::Scene;
use super::{Canvas, wires};
use crate::state::{Command, Cx, Part};
use crate::theme;

/// What is under the pointer, while that is over the canvas.
pub struct UnderPointer {
    pub pointer: Option<Pos2>,
    pub node: Option<Node>,
    pub transition_key: Option<TransitionKey>,
    /// Inside the selection box.
    pub boxed: Option<std::collections::BTreeSet<Node>>,
}

/// The drag that is in progress on the canvas.
#[derive(Default)]
pub enum Gesture {
    #[default]
    None,
    /// A comment frame is being moved with the nodes in it, or resized.
    DraggingComment {
        project: Project,
        nodes: BTreeMap<Node, Position>,
    },
    /// A wire has been pressed, and may yet be clicked or dragged.
    OnWire(TransitionKey),
    Moving {
        held: Node,
        from: BTreeMap<Node, Position>,
        to: Arc<BTreeMap<Node, Position>>,
    },
    /// Escape has ended a gesture, and the button is still down.
    Cancelled,
    /// A row's wire is looking for a node. A small wiggle must not make a self-loop, so it has to leave its port first.
    Connecting {
        transition_key: TransitionKey,
        has_left: bool,
    },
}

impl Gesture {
    pub fn held_node(&self) -> Option<&Node> {
        match self {
            Self::Moving { held, .. } => Some(held),
            Self::Connecting { transition_key, .. } => Some(&transition_key.from),
            _ => None,
        }
    }

    pub fn dragged_positions(&self) -> Arc<BTreeMap<Node, Position>> {
        if let Self::Moving { to, .. } = self { to.clone() } else { Arc::default() }
    }

    pub fn lifted_wire(&self) -> Option<&TransitionKey> {
        if let Self::Connecting { transition_key, has_left: true } = self { Some(transition_key) } else { None }
    }
}

impl Canvas {
    pub(super) fn gestures(
        &mut self,
        ui: &Ui,
        cx: &mut Cx<'_>,
        graph: Graph<'_>,
        scene: &Scene,
        interactions: &Interactions,
        under: &UnderPointer,
    ) {
        select_clicked(ui, cx, graph, interactions, under);
        self.advance_gesture(ui, cx, graph, scene, interactions, under);
        self.follow_pointer(ui, cx, scene, under);
    }

    /// Begins, carries on or ends the drag.
    fn advance_gesture(
        &mut self,
        ui: &Ui,
        cx: &mut Cx<'_>,
        graph: Graph<'_>,
        scene: &Scene,
        interactions: &Interactions,
        under: &UnderPointer,
    ) {
        let pointer = ui.input(|input| input.pointer.clone());
        let is_escaped = ui.input(|input| input.key_pressed(egui::Key::Escape));
        self.gesture = match std::mem::take(&mut self.gesture) {
            Gesture::None => self.begin(ui, cx, scene, interactions, under),
            Gesture::OnWire(_) if !pointer.primary_down() => Gesture::None,
            Gesture::OnWire(transition_key) if pointer.is_decidedly_dragging() => {
                Gesture::Connecting { transition_key, has_left: false }
            }
            Gesture::Cancelled | Gesture::DraggingComment { .. } if !pointer.primary_down() => Gesture::None,
            Gesture::Moving { .. } if is_escaped => {
                ui.ctx().request_repaint();
                Gesture::Cancelled
            }
            Gesture::Moving { to, .. } if !pointer.primary_down() => {
                cx.edit("Move", graph.move_nodes(&to));
                Gesture::None
            }
            Gesture::Connecting { transition_key, .. }
                if !scene.rects.contains_key(&transition_key.from) || is_escaped =>
            {
                Gesture::None
            }
            Gesture::Connecting { transition_key, has_left } if !pointer.primary_down() => {
                if has_left {
                    self.drop_wire(ui, cx, graph, &transition_key, under);
                }
                Gesture::None
            }
            Gesture::Connecting { transition_key, has_left } => {
                let port = scene.row(&transition_key).right_center();
                let at = pointer.latest_pos().unwrap_or_default();
                paint_loose_wire(
                    ui,
                    scene,
                    port,
                    at,
                    under.node.as_ref().filter(|node| has_left && node.id().is_some()),
                );
                Gesture::Connecting { transition_key, has_left: has_left || port.distance(at) > 20.0 }
            }
            gesture => gesture,
        };
    }

    /// Takes the held nodes or the selection box to where the pointer is.
    fn follow_pointer(&mut self, ui: &Ui, cx: &mut Cx<'_>, scene: &Scene, under: &UnderPointer) {
        match &mut self.gesture {
            Gesture::OnWire(_) | Gesture::Connecting { .. } | Gesture::DraggingComment { .. } | Gesture::Cancelled => {
                self.view.stop_boxing()
            }
            Gesture::Moving { from, to, .. } => {
                let travel = ui.input(|input| Some(input.pointer.latest_pos()? - input.pointer.press_origin()?));
                let by = travel.unwrap_or_default() / scene.zoom;
                let moved = from
                    .iter()
                    .map(|(node, [x, y])| (node.clone(), [x + f64::from(by.x), y + f64::from(by.y)]))
                    .collect();
                if **to != moved {
                    *to = Arc::new(moved);
                    ui.ctx().request_repaint();
                }
            }
            Gesture::None => {
                if let Some(nodes) = under.boxed.as_ref().filter(|nodes| **nodes != cx.selection.nodes) {
                    cx.send(Command::SelectNodes(nodes.clone()));
                }
            }
        }
    }

    fn begin(
        &self,
        ui: &Ui,
        cx: &mut Cx<'_>,
        scene: &Scene,
        interactions: &Interactions,
        under: &UnderPointer,
    ) -> Gesture {
        let is_pressed = ui
            .input(|input| input.pointer.primary_pressed() && input.pointer.primary_down() && !input.modifiers.command);
        // The library's ports are small, and smaller still when zoomed out.
        let near_port = under.pointer.filter(|_| is_pressed).and_then(|pointer| scene.port_near(pointer));
        match (&near_port.or(interactions.connecting.clone()), &interactions.moved, &under.transition_key) {
            (Some(transition_key), ..) if ui.input(|input| input.pointer.primary_down()) => {
                Gesture::Connecting { transition_key: transition_key.clone(), has_left: false }
            }
            (_, Some(held), _) => {
                let nodes =
                    if cx.selection.nodes.contains(held) { cx.selection.nodes.clone() } else { [held.clone()].into() };
                let position = |node: &Node| {
                    scene
                        .model
                        .layouts
                        .get(node)
                        .map(|layout| (node.clone(), [layout.rect.left(), layout.rect.top()].map(f64::from)))
                };
                Gesture::Moving {
                    held: held.clone(),
                    from: nodes.iter().filter_map(position).collect(),
                    to: Arc::default(),
                }
            }
            (_, _, Some(transition_key)) if is_pressed => Gesture::OnWire(transition_key.clone()),
            _ => Gesture::None,
        }
    }

    /// Connects a wire that was let go on a node, or on empty space offers to add one.
    fn drop_wire(
        &mut self,
        ui: &Ui,
        cx: &mut Cx<'_>,
        graph: Graph<'_>,
        transition_key: &TransitionKey,
        under: &UnderPointer,
    ) {
        match (&under.node, under.pointer) {
            (Some(Node::End(_)), _) if transition_key.from == Node::Entry => {
                cx.send(Command::ShowError("A starting transition must lead to a step.".into()))
            }
            (Some(node), _) => {
                if let Some((label, edit)) = connect_or_retarget(graph, transition_key, node) {
                    cx.edit(label, edit);
                    cx.send(Command::Inspect(transition_key.place(graph.key)));
                }
            }
            (None, Some(pointer)) => self.menu.add_at(ui.ctx(), pointer, Some(transition_key.clone())),
            (None, None) => {}
        }
    }
}

/// Leads a transition to a node, or for the `+` row makes one.
pub fn connect_or_retarget(
    graph: Graph<'_>,
    transition_key: &TransitionKey,
    to: &Node,
) -> Option<(&'static str, Edit)> {
    match transition_key.transition(graph.combo) {
        Some(_) => Some(("Lead a transition elsewhere", graph.retarget(transition_key, to)?)),
        None => Some(("Add a transition", graph.connect(&transition_key.from, to)?.1)),
    }
}

/// Selects the node or the wire that was clicked. A click on empty space selects nothing.
fn select_clicked(ui: &Ui, cx: &mut Cx<'_>, graph: Graph<'_>, interactions: &Interactions, under: &UnderPointer) {
    if let Some(node) = &interactions.clicked {
        let is_adding = ui.input(|input| input.modifiers.shift || input.modifiers.command);
        let mut nodes = if is_adding { cx.selection.nodes.clone() } else { Default::default() };
        if !nodes.remove(node) {
            nodes.insert(node.clone());
        }
        cx.send(Command::SelectNodes(nodes));
    } else if ui.input(|input| input.pointer.primary_clicked()) && under.pointer.is_some() && under.node.is_none() {
        match &under.transition_key {
            Some(transition_key) => cx.send(Command::Inspect(transition_key.place(graph.key))),
            None => {
                cx.send(Command::Inspect(graph.key.root()));
                cx.send(Command::SelectPart(Some(Part::Nothing)));
            }
        }
    }
}

/// Paints the wire that is being dragged, to the pointer or to the node that it would connect to.
fn paint_loose_wire(ui: &Ui, scene: &Scene, port: Pos2, pointer: Pos2, target: Option<&Node>) {
    let end = target.map_or(pointer, |node| scene.input_port(node));
    ui.painter().add(egui::Shape::line(wires::curve(port, end, scene.zoom), (2.4, theme::ACCENT)));
    if let Some(node) = target {
        ui.painter().rect_stroke(scene.rects[node].expand(2.0), 7.0, (2.0, theme::ACCENT));
    }
}
