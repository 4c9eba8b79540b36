//! egui_node_graph2, as a view of the nodes within reach of the pointer.
//!
//! It stacks the nodes, gives them ports, and handles moving, connecting and box selection. Its graph holds no
//! connections and no selection, and its positions are set afresh each frame, since it cannot select or label a wire,
//! refuses self-loops, and rewrites positions when it zooms.

#[cfg(feature = "harness")]
pub mod alone;

use std::borrow::Cow;
use std::collections::BTreeMap;

use combowright_project::editing::graph::{Node, TransitionKey};
use egui::{Color32, TextStyle, Ui, Vec2, vec2};
use egui_node_graph2 as graphs;
use graphs::{AnyParameterId, InputParamKind, NodeId, NodeResponse};

use super::CanvasMeshes;
use super::model::{END_HEIGHT, ROW};
use super::scene::{NamesOnly, Scene};

/// The library's margins, in canvas units: at each side of a node's contents, after its title, and above its first row.
const SIDE: f32 = 15.0;
const AFTER_TITLE: f32 = 8.0;
const ABOVE: f32 = 10.0 + TITLE;
/// Its title bar is left all but empty, and painted over.
const TITLE: f32 = 4.0;

type Graph = graphs::Graph<NodeData, Port, HeaderSpace>;
type Responses = Vec<NodeResponse<Unused, NodeData>>;

/// This holds the graph library's state for the nodes near the pointer.
#[derive(Default)]
pub struct NodeGraph {
    state: graphs::GraphEditorState<NodeData, Port, HeaderSpace, Unused, Scene>,
    ids: BTreeMap<Node, NodeId>,
    /// The last row that a connection was dragged from.
    connecting: Option<TransitionKey>,
}

/// What the designer did in one frame.
#[derive(Default)]
pub struct Interactions {
    pub clicked: Option<Node>,
    pub moved: Option<Node>,
    /// The row whose port is being dragged. One past the last is the `+` row.
    pub connecting: Option<TransitionKey>,
    /// The selection box, on the screen.
    pub boxed: Option<egui::Rect>,
    pub pan: Vec2,
}

impl NodeGraph {
    /// `held` stays, even off screen.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        scene: &mut Scene,
        meshes: &mut CanvasMeshes,
        held: Option<&Node>,
    ) -> Interactions {
        let area = ui.max_rect();
        self.follow(scene, area, held);
        let at_rest: Vec<_> = scene.rects.keys().filter(|node| !self.ids.contains_key(node)).cloned().collect();
        for node in &at_rest {
            scene.paint_node(ui.painter(), meshes, node);
        }
        if NamesOnly::is_set(ui.ctx()) {
            scene.name_controls(ui, &at_rest);
        }
        let mut style = (**ui.style()).clone();
        style.spacing.item_spacing = Vec2::ZERO;
        style.spacing.interact_size = Vec2::ZERO;
        style.text_styles.insert(TextStyle::Button, egui::FontId::proportional(1.0));
        self.state.pan_zoom = graphs::PanZoom {
            pan: Vec2::ZERO,
            zoom: scene.zoom,
            clip_rect: area,
            zoomed_style: style.into(),
            started: true,
        };
        self.state.selected_nodes.clear();

        let responses = self.state.draw_graph_editor(ui, Unused, scene, Vec::new()).node_responses;
        self.state.node_finder = None;
        // The library starts a box where it noticed the drag, which for a quick one is far from the press.
        self.state.ongoing_box_selection =
            self.state.ongoing_box_selection.and(ui.input(|input| input.pointer.press_origin()));

        let node = |id: NodeId| self.state.graph.nodes.get(id).map(|node| node.user_data.0.clone());
        let mut interactions = Interactions { pan: self.state.pan_zoom.pan, ..Interactions::default() };
        for response in responses {
            match response {
                NodeResponse::SelectNode(id) => interactions.clicked = node(id),
                NodeResponse::MoveNode { node: id, .. } if ui.input(|input| input.pointer.primary_down()) => {
                    interactions.moved = node(id)
                }
                NodeResponse::MoveNode { drag_delta, .. } => interactions.pan += drag_delta,
                NodeResponse::ConnectEventStarted(id, AnyParameterId::Output(port)) => {
                    self.connecting = node(id)
                        .zip(self.state.graph[id].output_ids().position(|output| output == port))
                        .map(|(from, index)| TransitionKey { from, index });
                }
                _ => {}
            }
        }
        interactions.connecting = self.state.connection_in_progress.and(self.connecting.clone());
        interactions.boxed = self
            .state
            .ongoing_box_selection
            .zip(ui.ctx().pointer_latest_pos())
            .map(|(start, now)| egui::Rect::from_two_pos(start, now));
        interactions
    }

    /// For when the drag on the background has turned out to be a wire's.
    pub fn stop_boxing(&mut self) {
        self.state.ongoing_box_selection = None;
    }

    /// Its nodes, from the topmost.
    pub fn top_down(&self) -> impl Iterator<Item = &Node> {
        self.state.node_order.iter().rev().map(|&id| &self.state.graph[id].user_data.0)
    }

    fn follow(&mut self, scene: &Scene, area: egui::Rect, held: Option<&Node>) {
        let state = &mut self.state;
        let connecting = state.connection_in_progress.map(|(id, _)| id);
        let ports =
            |node: &Node| if matches!(node, Node::End(_)) { 0 } else { scene.model.layouts[node].targets.len() + 1 };
        let is_wanted =
            |node: &Node| scene.rects.get(node).is_some_and(|rect| scene.is_in_reach(*rect) || held == Some(node));
        self.ids.retain(|node, &mut id| {
            let stays = is_wanted(node) && state.graph[id].outputs.len() == ports(node);
            if !stays {
                // The library panics if a port vanishes under a connection.
                state.connection_in_progress.take_if(|_| connecting == Some(id));
                state.graph.remove_node(id);
                state.node_positions.remove(id);
                state.node_order.retain(|&other| other != id);
            }
            stays
        });
        for (node, rect) in scene.rects.iter().filter(|(node, _)| is_wanted(node)) {
            let id = *self.ids.entry(node.clone()).or_insert_with(|| {
                let id = state.graph.add_node(String::new(), NodeData(node.clone()), |graph, id| {
                    if ports(node) > 0 {
                        graph.add_input_param(id, String::new(), Port, HeaderSpace, InputParamKind::ConstantOnly, true);
                    }
                    for _ in 0..ports(node) {
                        graph.add_output_param(id, String::new(), Port);
                    }
                });
                state.node_order.push(id);
                id
            });
            state.node_positions.insert(id, rect.min - area.min.to_vec2());
        }
    }
}

/// What the library keeps for each of its nodes.
struct NodeData(Node);

impl graphs::NodeDataTrait for NodeData {
    type Response = Unused;
    type UserState = Scene;
    type DataType = Port;
    type ValueType = HeaderSpace;

    fn top_bar_ui(&self, ui: &mut Ui, _: NodeId, _: &Graph, scene: &mut Scene) -> Responses {
        ui.allocate_space(
            vec2(scene.model.layouts[&self.0].rect.width() - 2.0 * SIDE - AFTER_TITLE, TITLE) * scene.zoom,
        );
        Vec::new()
    }

    fn output_ui(&self, ui: &mut Ui, _: NodeId, _: &Graph, scene: &mut Scene, _: &str) -> Responses {
        ui.allocate_space(vec2(0.0, ROW * scene.zoom));
        Vec::new()
    }

    fn bottom_ui(&self, ui: &mut Ui, _: NodeId, _: &Graph, scene: &mut Scene) -> Responses {
        if matches!(self.0, Node::End(_)) {
            ui.allocate_space(vec2(0.0, (END_HEIGHT - ABOVE - 8.0) * scene.zoom));
        }
        let style = ui.ctx().style();
        scene.show_node(&ui.new_child(egui::UiBuilder::new().style(style)), &self.0);
        Vec::new()
    }

    fn can_delete(&self, _: NodeId, _: &Graph, _: &mut Scene) -> bool {
        false
    }
}

/// Takes up the room of a node's title and timeline, so that the ports fall beside its rows.
#[derive(Default)]
struct HeaderSpace;

impl graphs::WidgetValueTrait for HeaderSpace {
    type Response = Unused;
    type UserState = Scene;
    type NodeData = NodeData;

    fn value_widget(
        &mut self,
        _: &str,
        _: NodeId,
        ui: &mut Ui,
        scene: &mut Scene,
        NodeData(node): &NodeData,
    ) -> Vec<Unused> {
        let bottom = scene.rects[node].top() + scene.model.layouts[node].head * scene.zoom;
        ui.allocate_space(vec2(0.0, (bottom - ui.cursor().top()).max(0.0)));
        Vec::new()
    }
}

/// This is the one kind of port that the graph library is told of.
#[derive(PartialEq, Eq)]
struct Port;

impl graphs::DataTypeTrait<Scene> for Port {
    /// Nodes paint the ports, in their wires' colours. The library still lights one under the pointer.
    fn data_type_color(&self, _: &mut Scene) -> Color32 {
        Color32::TRANSPARENT
    }

    fn name(&self) -> Cow<'_, str> {
        "transition".into()
    }
}

/// Fills the library's slots for custom responses and for its node finder, which the canvas has no use for.
#[derive(Clone, Debug)]
struct Unused;

impl graphs::UserResponseTrait for Unused {}

impl graphs::NodeTemplateIter for Unused {
    type Item = Self;

    fn all_kinds(&self) -> Vec<Self> {
        Vec::new()
    }
}

impl graphs::NodeTemplateTrait for Unused {
    type NodeData = NodeData;
    type DataType = Port;
    type ValueType = HeaderSpace;
    type UserState = Scene;
    type CategoryType = ();

    fn node_finder_label(&self, _: &mut Scene) -> Cow<'_, str> {
        "".into()
    }

    fn node_graph_label(&self, _: &mut Scene) -> String {
        String::new()
    }

    fn user_data(&self, _: &mut Scene) -> NodeData {
        NodeData(Node::Entry)
    }

    fn build_node(&self, _: &mut Graph, _: &mut Scene, _: NodeId) {}
}
