//! The library by itself, with every node and connection in its own graph: the yardstick of the canvas's benchmark.

use std::borrow::Cow;
use std::collections::BTreeMap;

use combowright_project::editing::graph::{Graph, Label, Node, TransitionKey, positions};
use egui_node_graph2::{self as graphs, InputParamKind, NodeId};

#[derive(Default)]
pub struct LibraryAlone(graphs::GraphEditorState<Placeholder, Placeholder, Placeholder, Placeholder, ()>);

impl LibraryAlone {
    /// Each node has its title and a labelled port for each transition, and no timeline.
    pub fn new(graph: Graph<'_>) -> Self {
        let mut state = Self::default().0;
        let mut inputs = BTreeMap::new();
        let mut outputs = BTreeMap::new();
        for (node, [x, y]) in positions(graph.combo) {
            let id = state.graph.add_node(node.title().into(), Placeholder, |_, _| {});
            inputs.insert(
                node.clone(),
                state.graph.add_wide_input_param(
                    id,
                    "in".into(),
                    Placeholder,
                    Placeholder,
                    InputParamKind::ConnectionOnly,
                    None,
                    true,
                ),
            );
            for (index, transition) in node.transitions(graph.combo).iter().enumerate() {
                let label = Label::of(transition, graph.project.timebase()).input();
                outputs.insert(
                    TransitionKey { from: node.clone(), index },
                    state.graph.add_output_param(id, label, Placeholder),
                );
            }
            state.node_order.push(id);
            state.node_positions.insert(id, egui::pos2(x as f32, y as f32));
        }
        for (transition_key, transition) in TransitionKey::all(graph.combo) {
            if let Some(to) = Node::named(graph.combo, &transition.to) {
                state.graph.add_connection(outputs[&transition_key], inputs[&to], 0);
            }
        }
        Self(state)
    }

    pub fn show(&mut self, ui: &mut egui::Ui, zoom: f32) {
        if (self.0.pan_zoom.zoom - zoom).abs() > 1e-3 && self.0.pan_zoom.started {
            self.0.zoom(ui, zoom / self.0.pan_zoom.zoom);
        }
        _ = self.0.draw_graph_editor(ui, Placeholder, &mut (), Vec::new());
    }
}

/// Fills every one of the library's slots.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Placeholder;

type PlaceholderGraph = graphs::Graph<Placeholder, Placeholder, Placeholder>;

impl graphs::UserResponseTrait for Placeholder {}

impl graphs::NodeDataTrait for Placeholder {
    type Response = Self;
    type UserState = ();
    type DataType = Self;
    type ValueType = Self;

    fn bottom_ui(
        &self,
        _: &mut egui::Ui,
        _: NodeId,
        _: &PlaceholderGraph,
        (): &mut (),
    ) -> Vec<graphs::NodeResponse<Self, Self>> {
        Vec::new()
    }
}

impl graphs::WidgetValueTrait for Placeholder {
    type Response = Self;
    type UserState = ();
    type NodeData = Self;

    fn value_widget(&mut self, _: &str, _: NodeId, _: &mut egui::Ui, (): &mut (), _: &Self) -> Vec<Self> {
        Vec::new()
    }
}

impl graphs::DataTypeTrait<()> for Placeholder {
    fn data_type_color(&self, (): &mut ()) -> egui::Color32 {
        crate::theme::DIM
    }

    fn name(&self) -> Cow<'_, str> {
        "transition".into()
    }
}

impl graphs::NodeTemplateIter for Placeholder {
    type Item = Self;

    fn all_kinds(&self) -> Vec<Self> {
        Vec::new()
    }
}

impl graphs::NodeTemplateTrait for Placeholder {
    type NodeData = Self;
    type DataType = Self;
    type ValueType = Self;
    type UserState = ();
    type CategoryType = ();

    fn node_finder_label(&self, (): &mut ()) -> Cow<'_, str> {
        "".into()
    }

    fn node_graph_label(&self, (): &mut ()) -> String {
        String::new()
    }

    fn user_data(&self, (): &mut ()) -> Self {
        Self
    }

    fn build_node(&self, _: &mut PlaceholderGraph, (): &mut (), _: NodeId) {}
}
