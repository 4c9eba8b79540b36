//! What the canvas shows of a combo, worked out once for each version of the project.

use std::collections::BTreeMap;

use combowright_project::graph::{Graph, Label, Node, Wire, positions};
use combowright_project::moves::link_advantage;
use combowright_project::timeline::Timeline;
use combowright_project::words::number;
use combowright_project::{Key, Severity};
use combowright_runtime::Time;
use combowright_runtime::assets::InputKind;
use egui::{Rect, pos2, vec2};

use super::wires::Path;
use crate::command::Cx;
use crate::timeline::Rows;

/// In canvas units.
pub const WIDTH: f32 = 260.0;
pub const TITLE: f32 = 28.0;
pub const ROW: f32 = 24.0;
/// From a node's top to where wires arrive.
pub const INLET: f32 = 16.5;
pub const END_HEIGHT: f32 = 33.0;
/// Below the last row.
pub const FOOT: f32 = 6.0;

/// The project's revision, the combo, the opener shown, and the character whose buffer counts.
pub type Stamp = (u64, Key, Option<Key>, Option<String>);

pub struct Model {
    pub stamp: Stamp,
    pub faces: BTreeMap<Node, Face>,
    /// The faces' rectangles, in order.
    pub rects: Vec<Rect>,
    pub paths: Vec<Path>,
}

pub struct Face {
    /// In canvas units.
    pub rect: Rect,
    /// From the top to the first row.
    pub head: f32,
    pub title: String,
    pub subtitle: String,
    /// What stands in place of a timeline.
    pub remark: &'static str,
    pub problem: Option<(Severity, String)>,
    pub timeline: Option<Timeline>,
    pub rows: Vec<Row>,
}

pub struct Row {
    pub label: Label,
    pub kind: InputKind,
    pub to: Option<Node>,
    pub advantage: Option<Time>,
    pub problem: Option<Severity>,
}

impl Model {
    pub fn new(cx: &Cx<'_>, graph: Graph<'_>, stamp: Stamp) -> Self {
        let faces = positions(graph.combo).into_iter().map(|(node, [x, y])| {
            let mut face = Face::new(cx, graph, &node, &stamp);
            face.rect = face.rect.translate(vec2(x as f32, y as f32));
            (node, face)
        });
        let faces: BTreeMap<_, _> = faces.collect();
        let rows = faces
            .iter()
            .flat_map(|(from, face)| face.rows.iter().enumerate().map(move |(index, row)| (from, face, index, row)));
        let paths = rows.filter_map(|(from, face, index, row)| {
            Some(Path {
                wire: Wire { from: from.clone(), index },
                start: face.rect.right_top() + vec2(0.0, face.head + ROW * (index as f32 + 0.5)),
                end: faces.get(row.to.as_ref()?)?.rect.left_top() + vec2(0.0, INLET),
                routed: Default::default(),
            })
        });
        Self { paths: paths.collect(), rects: faces.values().map(|face| face.rect).collect(), faces, stamp }
    }

    /// The nodes that touch a rectangle in canvas units.
    pub fn within(&self, area: Rect) -> impl Iterator<Item = (&Node, Rect)> {
        self.faces.keys().zip(self.rects.iter().copied()).filter(move |(_, rect)| rect.intersects(area))
    }

    /// The node that the preview is in at the playhead, and how far into its montage.
    pub fn live(&self, cx: &Cx<'_>) -> Option<(Node, Time)> {
        let actor = cx.preview.moment()?.actor();
        let (library, playing) = (actor.library(), actor.playing());
        match actor.step() {
            Some((combo, step)) if library.name(combo) == &*self.stamp.1.id => {
                let node = Node::Step(library.name(step).into());
                let timeline = self.faces.get(&node)?.timeline.as_ref()?;
                let position = playing
                    .filter(|playing| library.name(playing.ability) == &*timeline.key.id)
                    .map_or(timeline.ability.montage.length, |playing| playing.position);
                Some((node, position))
            }
            _ => playing
                .filter(|playing| Some(library.name(playing.ability)) == self.stamp.2.as_ref().map(|root| &*root.id))
                .map(|playing| (Node::Entry, playing.position)),
        }
    }
}

impl Face {
    fn new(cx: &Cx<'_>, graph: Graph<'_>, node: &Node, (_, key, root, character): &Stamp) -> Self {
        let timeline = Timeline::of_node(graph, node, root.as_ref(), character.as_deref());
        let place = node.place(key);
        let of_ability = timeline.as_ref().map(|timeline| timeline.key.root());
        let problem = cx
            .problems(&place)
            .chain(of_ability.iter().flat_map(|ability| cx.problems(ability)))
            .filter(|problem| problem.severity() != Severity::Note)
            .min_by_key(|problem| problem.severity());
        let rows = node.transitions(graph.combo).iter().enumerate().map(|(index, transition)| {
            let next = graph.combo.steps.get(&transition.to).and_then(|step| graph.project.ability(&step.ability));
            Row {
                label: Label::of(transition, cx.timebase()),
                kind: transition.kind,
                to: Node::named(graph.combo, &transition.to),
                advantage: timeline
                    .as_ref()
                    .zip(next)
                    .and_then(|(timeline, next)| link_advantage(graph.project, timeline, index, next)),
                problem: cx.problems(&node.transitions_place(key).at(index)).next().map(|problem| problem.severity()),
            }
        });
        let rows: Vec<_> = rows.collect();
        let step = node.id().and_then(|id| graph.combo.steps.get(id));
        let (title, mut subtitle, remark) = match (node, step) {
            (Node::Entry, _) => {
                let others = graph.roots().count().saturating_sub(1);
                let subtitle = if others > 0 { format!("handshake, +{others}") } else { "handshake".into() };
                root.as_ref()
                    .map_or(("Handshake".into(), String::new(), "Click to choose the ability that opens it."), |root| {
                        (root.id.to_string(), subtitle, "")
                    })
            }
            (Node::AnyStep, _) => (node.title().into(), String::new(), "Every step has these, after its own."),
            (_, Some(step)) => (
                node.title().into(),
                if *step.ability == *node.title() { String::new() } else { step.ability.to_string() },
                "Its ability is missing.",
            ),
            _ => (node.title().into(), String::new(), ""),
        };
        subtitle.extend(step.and_then(|step| step.charge.as_ref()).map(|_| "  wind-up"));
        subtitle.extend(
            timeline
                .as_ref()
                .map(|timeline| timeline.ability.play_rate)
                .filter(|&rate| rate != 1.0)
                .map(|rate| format!("  {}×", number(rate))),
        );
        let head = TITLE
            + timeline
                .as_ref()
                .map_or(34.0, |timeline| Rows::small(timeline, (0.0..=1.0).into(), 0.0, 1.0).bottom() + 2.0);
        let size = match node {
            Node::End(id) => vec2((44.0 + 8.0 * id.chars().count() as f32).clamp(76.0, WIDTH), END_HEIGHT),
            _ => vec2(WIDTH, head + ROW * (rows.len() + 1) as f32 + FOOT),
        };
        let problem = problem.map(|problem| (problem.severity(), problem.message.clone()));
        Self { rect: Rect::from_min_size(pos2(0.0, 0.0), size), head, title, subtitle, remark, problem, timeline, rows }
    }
}
