//! Turning what the pointer does into selections and edits.

use std::collections::BTreeMap;
use std::sync::Arc;

use combowright_project::editing::graph::{Graph, Node, TransitionKey};
use combowright_project::{Edit, Project};
use combowright_runtime::assets::Position;
use egui::{Pos2, Ui};

use super::library::Interactions;
use super::scene::Scene;
use super::{Canvas, wires};
use crate::state::{Command, Cx, Part};
use crate::theme;

/// What is under the pointer, while that is over the canvas.
pub struct UnderPointer {
    pub pointer: Option<Pos2>,
    pub node: Option<Node>,
    pub wire: Option<TransitionKey>,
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
        wire: TransitionKey,
        has_left: bool,
    },
}

impl Gesture {
    pub fn held_node(&self) -> Option<&Node> {
        match self {
            Self::Moving { held, .. } => Some(held),
            Self::Connecting { wire, .. } => Some(&wire.from),
            _ => None,
        }
    }

    pub fn dragged_positions(&self) -> Arc<BTreeMap<Node, Position>> {
        if let Self::Moving { to, .. } = self { to.clone() } else { Arc::default() }
    }

    pub fn lifted_wire(&self) -> Option<&TransitionKey> {
        if let Self::Connecting { wire, has_left: true } = self { Some(wire) } else { None }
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
        let (pointer, modifiers, is_escaped) =
            ui.input(|input| (input.pointer.clone(), input.modifiers, input.key_pressed(egui::Key::Escape)));
        if let Some(node) = &interactions.clicked {
            let mut nodes =
                if modifiers.shift || modifiers.command { cx.selection.nodes.clone() } else { Default::default() };
            if !nodes.remove(node) {
                nodes.insert(node.clone());
            }
            cx.send(Command::SelectNodes(nodes));
        } else if pointer.primary_clicked() && under.pointer.is_some() && under.node.is_none() {
            cx.send(Command::Inspect(under.wire.as_ref().map_or(graph.key.root(), |wire| wire.place(graph.key))));
            if under.wire.is_none() {
                cx.send(Command::SelectPart(Some(Part::Nothing)));
            }
        }
        self.gesture = match std::mem::take(&mut self.gesture) {
            Gesture::None => self.begin(ui, cx, scene, interactions, under),
            Gesture::OnWire(_) if !pointer.primary_down() => Gesture::None,
            Gesture::OnWire(wire) if pointer.is_decidedly_dragging() => Gesture::Connecting { wire, has_left: false },
            Gesture::Cancelled | Gesture::DraggingComment { .. } if !pointer.primary_down() => Gesture::None,
            Gesture::Moving { .. } if is_escaped => {
                ui.ctx().request_repaint();
                Gesture::Cancelled
            }
            Gesture::Moving { to, .. } if !pointer.primary_down() => {
                cx.edit("Move", graph.move_nodes(&to));
                Gesture::None
            }
            Gesture::Connecting { wire, .. } if !scene.rects.contains_key(&wire.from) || is_escaped => Gesture::None,
            Gesture::Connecting { wire, has_left } if !pointer.primary_down() => {
                if has_left {
                    self.drop_wire(ui, cx, graph, &wire, under);
                }
                Gesture::None
            }
            Gesture::Connecting { wire, has_left } => {
                let (port, at) = (scene.row(&wire).right_center(), pointer.latest_pos().unwrap_or_default());
                let target = under.node.as_ref().filter(|node| has_left && node.id().is_some());
                ui.painter().add(egui::Shape::line(
                    wires::curve(port, target.map_or(at, |node| scene.inlet(node)), scene.zoom),
                    (2.4, theme::ACCENT),
                ));
                if let Some(node) = target {
                    ui.painter().rect_stroke(scene.rects[node].expand(2.0), 7.0, (2.0, theme::ACCENT));
                }
                Gesture::Connecting { wire, has_left: has_left || port.distance(at) > 20.0 }
            }
            gesture => gesture,
        };
        match &mut self.gesture {
            Gesture::OnWire(_) | Gesture::Connecting { .. } | Gesture::DraggingComment { .. } | Gesture::Cancelled => {
                self.view.stop_boxing()
            }
            Gesture::Moving { from, to, .. } => {
                let by = pointer
                    .latest_pos()
                    .zip(pointer.press_origin())
                    .map_or(egui::Vec2::ZERO, |(now, origin)| (now - origin) / scene.zoom);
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
        match (&near_port.or(interactions.connecting.clone()), &interactions.moved, &under.wire) {
            (Some(wire), ..) if ui.input(|input| input.pointer.primary_down()) => {
                Gesture::Connecting { wire: wire.clone(), has_left: false }
            }
            (_, Some(held), _) => {
                let nodes =
                    if cx.selection.nodes.contains(held) { cx.selection.nodes.clone() } else { [held.clone()].into() };
                let position = |node: &Node| {
                    scene
                        .model
                        .faces
                        .get(node)
                        .map(|face| (node.clone(), [face.rect.left(), face.rect.top()].map(f64::from)))
                };
                Gesture::Moving {
                    held: held.clone(),
                    from: nodes.iter().filter_map(position).collect(),
                    to: Arc::default(),
                }
            }
            (_, _, Some(wire)) if is_pressed => Gesture::OnWire(wire.clone()),
            _ => Gesture::None,
        }
    }

    /// Connects a wire that was let go on a node, or on empty space offers to add one.
    fn drop_wire(&mut self, ui: &Ui, cx: &mut Cx<'_>, graph: Graph<'_>, wire: &TransitionKey, under: &UnderPointer) {
        match (&under.node, under.pointer) {
            (Some(Node::End(_)), _) if wire.from == Node::Entry => {
                cx.send(Command::ShowError("A starting transition must lead to a step.".into()))
            }
            (Some(node), _) => {
                if let Some((label, edit)) = connect_or_retarget(graph, wire, node) {
                    cx.edit(label, edit);
                    cx.send(Command::Inspect(wire.place(graph.key)));
                }
            }
            (None, Some(pointer)) => self.menu.add_at(ui.ctx(), pointer, Some(wire.clone())),
            (None, None) => {}
        }
    }
}

/// Leads a transition to a node, or for the `+` row makes one.
pub fn connect_or_retarget(graph: Graph<'_>, wire: &TransitionKey, to: &Node) -> Option<(&'static str, Edit)> {
    match wire.transition(graph.combo) {
        Some(_) => Some(("Lead a transition elsewhere", graph.retarget(wire, to)?)),
        None => Some(("Add a transition", graph.connect(&wire.from, to)?.1)),
    }
}
