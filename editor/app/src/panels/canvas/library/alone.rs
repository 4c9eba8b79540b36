//! The library by itself, with every node and connection in its own graph: the yardstick of the canvas's benchmark.

use std::borrow::Cow;
use std::collections::BTreeMap;

use combowright_project::editing::graph::{Graph, Label, Node, TransitionKey, positions};
use egui_node_graph2::{self as graphs, InputParamKind, NodeId};

#[derive(Default)]
pub struct LibraryAlone(graphs::GraphEditorState<Plain, Plain, Plain, Plain, ()>);

impl LibraryAlone {
    /// Each node has its title and a labelled port for each transition, and no timeline.
    pub fn new(graph: Graph<'_>) -> Self {
        let (mut state, mut inputs, mut outputs) = (Self::default().0, BTreeMap::new(), BTreeMap::new());
        for (node, [x, y]) in positions(graph.combo) {
            let id = state.graph.add_node(node.title().into(), Plain, |_, _| {});
            inputs.insert(
                node.clone(),
                state.graph.add_wide_input_param(
                    id,
                    "in".into(),
                    Plain,
                    Plain,
                    InputParamKind::ConnectionOnly,
                    None,
                    true,
                ),
            );
            for (index, transition) in node.transitions(graph.combo).iter().enumerate() {
                let label = Label::of(transition, graph.project.timebase()).input();
                outputs.insert(
                    TransitionKey { from: node.clone(), index },
                    state.graph.add_output_param(id, label, Plain),
                );
            }
            state.node_order.push(id);
            state.node_positions.insert(id, egui::pos2(x as f32, y as f32));
        }
        for (wire, transition) in TransitionKey::all(graph.combo) {
            Node::named(graph.combo, &transition.to)
                .into_iter()
                .for_each(|to| state.graph.add_connection(outputs[&wire], inputs[&to], 0));
        }
        Self(state)
    }

    pub fn show(&mut self, ui: &mut egui::Ui, zoom: f32) {
        if (self.0.pan_zoom.zoom - zoom).abs() > 1e-3 && self.0.pan_zoom.started {
            self.0.zoom(ui, zoom / self.0.pan_zoom.zoom);
        }
        _ = self.0.draw_graph_editor(ui, Plain, &mut (), Vec::new());
    }
}

/// Fills every one of the library's slots.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Plain;

type PlainGraph = graphs::Graph<Plain, Plain, Plain>;

impl graphs::UserResponseTrait for Plain {}

impl graphs::NodeDataTrait for Plain {
    type Response = Self;
    type UserState = ();
    type DataType = Self;
    type ValueType = Self;

    fn bottom_ui(
        &self,
        _: &mut egui::Ui,
        _: NodeId,
        _: &PlainGraph,
        (): &mut (),
    ) -> Vec<graphs::NodeResponse<Self, Self>> {
        Vec::new()
    }
}

impl graphs::WidgetValueTrait for Plain {
    type Response = Self;
    type UserState = ();
    type NodeData = Self;

    fn value_widget(&mut self, _: &str, _: NodeId, _: &mut egui::Ui, (): &mut (), _: &Self) -> Vec<Self> {
        Vec::new()
    }
}

impl graphs::DataTypeTrait<()> for Plain {
    fn data_type_color(&self, (): &mut ()) -> egui::Color32 {
        crate::theme::DIM
    }

    fn name(&self) -> Cow<'_, str> {
        "transition".into()
    }
}

impl graphs::NodeTemplateIter for Plain {
    type Item = Self;

    fn all_kinds(&self) -> Vec<Self> {
        Vec::new()
    }
}

impl graphs::NodeTemplateTrait for Plain {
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

    fn build_node(&self, _: &mut PlainGraph, (): &mut (), _: NodeId) {}
}
