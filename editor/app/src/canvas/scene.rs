//! One frame of the canvas: where things are on the screen, and which are lit.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use combowright_project::Timebase;
use combowright_project::editing::graph::{Node, Wire};
use combowright_runtime::Time;
use egui::{Color32, Pos2, Rect, vec2};

use super::model::{INLET, Model, ROW};
use crate::command::Command;
use crate::theme::{ACCENT, DIM, TEXT};
use crate::widgets::Glyphs;

/// Rectangles are on the screen.
pub struct Scene {
    pub model: Arc<Model>,
    pub rects: BTreeMap<Node, Rect>,
    pub zoom: f32,
    pub selected: BTreeSet<Node>,
    pub selected_wire: Option<Wire>,
    pub live: Option<(Node, Time)>,
    pub taken: BTreeSet<Wire>,
    pub glyphs: Arc<Glyphs>,
    pub timebase: Timebase,
    pub snaps: bool,
    /// Where the pointer is and where it was pressed, or None if every node must take input wherever that is.
    pub hands: Option<Vec<Pos2>>,
    pub commands: Vec<Command>,
}

impl Scene {
    /// A node that is out of reach is only painted, which costs a fraction of giving it widgets.
    pub fn is_in_reach(&self, rect: Rect) -> bool {
        self.hands.as_ref().is_none_or(|hands| hands.iter().any(|&at| rect.expand(48.0).contains(at)))
    }

    pub fn row(&self, wire: &Wire) -> Rect {
        let (rect, face) = (self.rects[&wire.from], &self.model.faces[&wire.from]);
        Rect::from_min_size(
            rect.min + vec2(0.0, face.head + ROW * wire.index as f32) * self.zoom,
            vec2(rect.width(), ROW * self.zoom),
        )
    }

    /// The row whose port, or whose `+`, is all but under a point.
    pub fn port_near(&self, at: Pos2) -> Option<Wire> {
        let nodes = self.rects.keys().filter(|node| !matches!(node, Node::End(_)));
        let mut rows = nodes.flat_map(|from| {
            let plus = self.model.faces[from].leads.len();
            (0..=plus).map(move |index| (Wire { from: from.clone(), index }, index == plus))
        });
        let is_near = |(wire, is_plus): &(Wire, bool)| {
            let row = self.row(wire);
            row.with_min_x(row.right() - if *is_plus { 26.0 * self.zoom.max(0.5) } else { 6.0 })
                .with_max_x(row.right() + 9.0)
                .contains(at)
        };
        rows.find(is_near).map(|(wire, _)| wire)
    }

    /// Where wires arrive at a node.
    pub fn inlet(&self, node: &Node) -> Pos2 {
        self.rects[node].left_top() + vec2(0.0, INLET * self.zoom)
    }

    pub fn wire_color(&self, wire: &Wire) -> Color32 {
        if self.selected_wire.as_ref() == Some(wire) {
            TEXT
        } else if self.taken.contains(wire) {
            ACCENT
        } else {
            DIM
        }
    }

    /// Whether the preview has come to a node.
    pub fn is_reached(&self, node: &Node) -> bool {
        self.taken.iter().any(|wire| self.model.end_of(wire) == Some(node))
    }

    /// Whether the selection or the preview changes how a node looks.
    pub fn is_lit(&self, node: &Node) -> bool {
        self.selected.contains(node)
            || self.live.as_ref().is_some_and(|(live, _)| live == node)
            || self.taken.iter().chain(&self.selected_wire).any(|wire| wire.from == *node)
            || self.is_reached(node)
    }
}
