//! One frame of the canvas: where things are on the screen, and which are lit.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use combowright_project::editing::graph::{Node, TransitionKey};
use combowright_project::{Place, Timebase};
use combowright_runtime::Time;
use egui::{Color32, Pos2, Rect, vec2};

use super::model::{INPUT_PORT, Model, ROW};
use crate::state::Command;
use crate::theme::{ACCENT, DIM, Glyphs, TEXT};

/// How near the pointer must be to a node, in points, for the node to get widgets.
pub const REACH: f32 = 48.0;

/// Which nodes take input.
pub enum Reach {
    /// A screen reader and a finger both reach a control with no pointer coming near it first.
    Everywhere,
    /// Those near where the pointer is, and near where it was pressed.
    Near(Vec<Pos2>),
}

impl Reach {
    pub fn of(ui: &egui::Ui) -> Self {
        let is_accessible = ui.ctx().accesskit_node_builder(egui::accesskit_root_id(), |_| ()).is_some();
        let is_read_aloud = is_accessible && !NamesOnly::is_set(ui.ctx());
        ui.input(|input| match is_read_aloud || input.has_touch_screen() {
            true => Self::Everywhere,
            false => Self::Near(input.pointer.latest_pos().into_iter().chain(input.pointer.press_origin()).collect()),
        })
    }
}

/// Says that accessibility is on only for a test to find controls by name. Input still comes from a pointer, so the
/// canvas takes the path that it takes for a mouse.
#[derive(Clone)]
pub struct NamesOnly;

impl NamesOnly {
    #[cfg(feature = "harness")]
    pub fn set(context: &egui::Context, is_set: bool) {
        context.data_mut(|data| match is_set {
            true => data.insert_temp(egui::Id::NULL, Self),
            false => data.remove::<Self>(egui::Id::NULL),
        });
    }

    pub fn is_set(context: &egui::Context) -> bool {
        context.data(|data| data.get_temp::<Self>(egui::Id::NULL).is_some())
    }
}

/// What the canvas shows in one frame. Rectangles are on the screen.
pub struct Scene {
    pub model: Arc<Model>,
    pub rects: BTreeMap<Node, Rect>,
    pub zoom: f32,
    pub selected: BTreeSet<Node>,
    pub selected_transition: Option<TransitionKey>,
    /// The field that the keys act on, and the node on whose timeline it was selected.
    pub selected_field: Option<(Node, Place)>,
    pub live: Option<(Node, Time)>,
    pub taken: BTreeSet<TransitionKey>,
    pub glyphs: Arc<Glyphs>,
    pub timebase: Timebase,
    pub snaps: bool,
    pub reach: Reach,
    pub commands: Vec<Command>,
}

impl Scene {
    /// A node that is out of reach is only painted, which costs a fraction of giving it widgets.
    pub fn is_in_reach(&self, rect: Rect) -> bool {
        match &self.reach {
            Reach::Everywhere => true,
            Reach::Near(points) => points.iter().any(|&at| rect.expand(REACH).contains(at)),
        }
    }

    /// The selected field, if it was selected on this node's timeline.
    pub fn selected_mark(&self, node: &Node) -> Option<&Place> {
        self.selected_field.as_ref().filter(|(owner, _)| owner == node).map(|(_, field)| field)
    }

    pub fn row(&self, transition_key: &TransitionKey) -> Rect {
        let rect = self.rects[&transition_key.from];
        let layout = &self.model.layouts[&transition_key.from];
        Rect::from_min_size(
            rect.min + vec2(0.0, layout.head + ROW * transition_key.index as f32) * self.zoom,
            vec2(rect.width(), ROW * self.zoom),
        )
    }

    /// The row whose port, or whose `+`, is all but under a point.
    pub fn port_near(&self, at: Pos2) -> Option<TransitionKey> {
        let nodes = self.rects.keys().filter(|node| !matches!(node, Node::End(_)));
        let mut rows = nodes.flat_map(|from| {
            let plus = self.model.layouts[from].targets.len();
            (0..=plus).map(move |index| (TransitionKey { from: from.clone(), index }, index == plus))
        });
        let is_near = |(transition_key, is_plus): &(TransitionKey, bool)| {
            let row = self.row(transition_key);
            row.with_min_x(row.right() - if *is_plus { 26.0 * self.zoom.max(0.5) } else { 6.0 })
                .with_max_x(row.right() + 9.0)
                .contains(at)
        };
        rows.find(is_near).map(|(transition_key, _)| transition_key)
    }

    /// Where wires arrive at a node.
    pub fn input_port(&self, node: &Node) -> Pos2 {
        self.rects[node].left_top() + vec2(0.0, INPUT_PORT * self.zoom)
    }

    pub fn wire_color(&self, transition_key: &TransitionKey) -> Color32 {
        if self.selected_transition.as_ref() == Some(transition_key) {
            TEXT
        } else if self.taken.contains(transition_key) {
            ACCENT
        } else {
            DIM
        }
    }

    /// Whether the preview has come to a node.
    pub fn is_reached(&self, node: &Node) -> bool {
        self.taken.iter().any(|transition_key| self.model.target_of(transition_key) == Some(node))
    }

    /// Whether the selection or the preview changes how a node looks.
    pub fn is_highlighted(&self, node: &Node) -> bool {
        self.selected.contains(node)
            || self.selected_mark(node).is_some()
            || self.live.as_ref().is_some_and(|(live, _)| live == node)
            || self.taken.iter().chain(&self.selected_transition).any(|transition_key| transition_key.from == *node)
            || self.is_reached(node)
    }
}
