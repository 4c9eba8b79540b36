//! What the canvas shows of a combo, worked out once for each version of the project.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use combowright_project::editing::graph::{Graph, Label, Node, TransitionKey, count_ability_users, positions};
use combowright_project::editing::timeline::Timeline;
use combowright_project::wording::number;
use combowright_project::{AssetKind, Key, Place, Problem, Project, Severity, Workspace};
use combowright_runtime::assets::{InputKind, Position};
use combowright_runtime::{Library, Time};
use egui::mutex::Mutex;
use egui::{Pos2, Rect, pos2, vec2};

use super::wires::WirePath;
use crate::panels::advantage_cache::AdvantageCache;
use crate::state::{Comparison, Cx};
use crate::timeline::Rows;

/// In canvas units.
pub const WIDTH: f32 = 260.0;
pub const TITLE: f32 = 28.0;
pub const ROW: f32 = 24.0;
/// From a node's top to where wires arrive.
pub const INPUT_PORT: f32 = 16.5;
pub const END_HEIGHT: f32 = 33.0;
/// Below the last row.
pub const FOOT: f32 = 6.0;

/// All that a model depends on.
#[derive(Clone, PartialEq)]
pub struct ModelInputs {
    pub revision: u64,
    pub problems_revision: u64,
    pub names_revision: u64,
    /// Whether a drag is editing the project. Its end makes a new model, whose advantages are all fresh.
    pub is_dragging: bool,
    pub combo: Key,
    /// The opener that the handshake shows.
    pub opener: Option<Key>,
    /// Whose buffer counts.
    pub character: Option<String>,
    pub comparison: Option<Arc<Comparison>>,
    /// Where the nodes are that are being moved. The project hears of it when they are let go.
    pub dragged_positions: Arc<BTreeMap<Node, Position>>,
}

/// A combo laid out as nodes and wires.
pub struct Model {
    pub inputs: ModelInputs,
    pub project: Project,
    library: Arc<Library>,
    /// The canvas's cache, which outlives each model.
    advantages: Arc<Mutex<AdvantageCache>>,
    /// The layout passes from model to model for as long as edits leave it as it is.
    pub layouts: Arc<BTreeMap<Node, NodeLayout>>,
    /// The nodes' rectangles, in order.
    pub rects: Arc<[Rect]>,
    pub paths: Arc<[WirePath]>,
    /// In the same order.
    details: Vec<OnceLock<Box<NodeDetail>>>,
    worst: WorstProblems,
    /// How many nodes of the project play each ability of this graph's steps.
    ability_users: Arc<OnceLock<BTreeMap<String, usize>>>,
}

/// This is a node's size, title and targets, which are worked out whether or not it is in view.
pub struct NodeLayout {
    /// In canvas units.
    pub rect: Rect,
    /// From the top to the first row.
    pub head: f32,
    pub title: String,
    /// The ability that it plays.
    plays: Option<String>,
    /// The node that each row leads to.
    pub targets: Vec<Option<Node>>,
    /// Its place among the nodes.
    index: usize,
}

/// This is the rest of a node's contents. It takes a simulation for each row, and so waits until the node is seen from near by.
pub struct NodeDetail {
    pub subtitle: String,
    /// What stands in place of a timeline.
    pub remark: &'static str,
    /// Whether it is a step whose ability another node plays too.
    pub is_shared: bool,
    /// In a variant, the parts of it that are overridden. Where it stands does not count.
    pub overrides: Vec<Place>,
    /// Whether it, or its ability, differs from the version that is being compared with.
    pub has_changed: bool,
    pub timeline: Option<Timeline>,
    pub rows: Vec<Row>,
}

/// The line of a node that stands for one transition.
pub struct Row {
    pub label: Label,
    pub kind: InputKind,
    pub advantage: Option<Time>,
    pub problem: Option<Severity>,
    pub is_overridden: bool,
    pub has_changed: bool,
}

/// The worst problem of each thing that has one. Notes are left out, as they need no attention.
#[derive(Default)]
struct WorstProblems {
    of_node: BTreeMap<Node, (Severity, String)>,
    of_ability: BTreeMap<Arc<str>, (Severity, String)>,
    of_transition: BTreeMap<TransitionKey, Severity>,
}

impl WorstProblems {
    fn among(problems: &[Problem], combo: &Key) -> Self {
        let mut sorted: Vec<_> = problems.iter().filter(|problem| problem.severity() != Severity::Note).collect();
        sorted.sort_by_key(|problem| problem.severity());
        let mut worst = Self::default();
        for problem in sorted.into_iter().rev() {
            let place = &problem.place;
            if place.key == *combo {
                if let Some(node) = Node::of(place) {
                    worst.of_node.insert(node, (problem.severity(), problem.message.clone()));
                }
                if let Some(transition_key) = TransitionKey::of(place) {
                    worst.of_transition.insert(transition_key, problem.severity());
                }
            } else if place.key.kind == AssetKind::Ability {
                worst.of_ability.insert(place.key.id.clone(), (problem.severity(), problem.message.clone()));
            }
        }
        worst
    }
}

impl Model {
    /// It keeps whatever still holds of the `last` model.
    pub fn new(
        graph: Graph<'_>,
        workspace: &Workspace,
        inputs: ModelInputs,
        advantages: Arc<Mutex<AdvantageCache>>,
        last: Option<&Self>,
    ) -> Self {
        advantages.lock().update(graph.key, inputs.revision, inputs.is_dragging);
        let last = last
            .filter(|last| last.inputs.combo == inputs.combo && last.inputs.names_revision == inputs.names_revision);
        let (layouts, rects, paths) = match last.filter(|last| last.has_layout_of(graph, &inputs)) {
            Some(last) => (last.layouts.clone(), last.rects.clone(), last.paths.clone()),
            None => {
                let layouts = lay_out(graph, &inputs);
                let rects = layouts.values().map(|layout| layout.rect).collect();
                let paths = wire_paths(&layouts).into();
                (Arc::new(layouts), rects, paths)
            }
        };
        Self {
            inputs,
            project: graph.project.clone(),
            library: workspace.library().clone(),
            advantages,
            details: std::iter::repeat_with(OnceLock::new).take(layouts.len()).collect(),
            layouts,
            rects,
            paths,
            worst: WorstProblems::among(workspace.problems(), graph.key),
            ability_users: last.map(|last| last.ability_users.clone()).unwrap_or_default(),
        }
    }

    /// Whether a change of numbers has left each node where it was, and as large.
    fn has_layout_of(&self, graph: Graph<'_>, inputs: &ModelInputs) -> bool {
        let Some(old) = Graph::new(&self.project, graph.key) else { return false };
        let stays = |node: Node| node.position(old.combo) == node.position(graph.combo);
        let keeps_layout = |key: &Key| match key.kind {
            AssetKind::Ability => head(old.project, Some(&key.id)) == head(graph.project, Some(&key.id)),
            _ if key != graph.key => true,
            _ => {
                let versions = old.project.document(key).zip(graph.project.document(key));
                let Some(steps) = versions.and_then(|(old, new)| old.edited_steps(new)) else {
                    return Node::all(graph.combo).all(stays);
                };
                let ends = graph.combo.ends.keys().cloned().map(Node::End);
                steps.into_iter().map(Node::Step).chain(ends).chain([Node::Entry, Node::AnyStep]).all(stays)
            }
        };
        self.inputs.opener == inputs.opener
            && self.inputs.dragged_positions == inputs.dragged_positions
            && old.project.differences(graph.project).iter().all(keeps_layout)
    }

    /// The worst problem of a node, or of the ability that it plays.
    pub fn problem(&self, node: &Node, layout: &NodeLayout) -> Option<&(Severity, String)> {
        let of_ability = layout.plays.as_deref().and_then(|id| self.worst.of_ability.get(id));
        self.worst.of_node.get(node).into_iter().chain(of_ability).min_by_key(|(severity, _)| *severity)
    }

    pub fn target_of(&self, transition_key: &TransitionKey) -> Option<&Node> {
        self.layouts.get(&transition_key.from)?.targets.get(transition_key.index)?.as_ref()
    }

    pub fn detail(&self, node: &Node) -> Option<&NodeDetail> {
        let (layout, graph) = self.layouts.get(node).zip(Graph::new(&self.project, &self.inputs.combo))?;
        Some(self.details[layout.index].get_or_init(|| NodeDetail::new(self, graph, node).into()))
    }

    pub fn timeline(&self, node: &Node) -> Option<&Timeline> {
        self.detail(node)?.timeline.as_ref()
    }

    /// The nodes that touch a rectangle in canvas units.
    pub fn within(&self, area: Rect) -> impl Iterator<Item = (&Node, Rect)> {
        self.layouts.keys().zip(self.rects.iter().copied()).filter(move |(_, rect)| rect.intersects(area))
    }

    /// The node that the preview is in at the playhead, and how far into its montage.
    pub fn live(&self, cx: &Cx<'_>) -> Option<(Node, Time)> {
        let actor = cx.preview.playback()?.actor();
        let library = actor.library();
        let playing = actor.playing();
        match actor.step() {
            Some((combo, step)) if library.name(combo) == &*self.inputs.combo.id => {
                let node = Node::Step(library.name(step).into());
                let timeline = self.timeline(&node)?;
                let position = playing
                    .filter(|playing| library.name(playing.ability) == &*timeline.key.id)
                    .map_or(timeline.ability.montage.length, |playing| playing.position);
                Some((node, position))
            }
            _ => playing
                .filter(|playing| {
                    Some(library.name(playing.ability)) == self.inputs.opener.as_ref().map(|opener| &*opener.id)
                })
                .map(|playing| (Node::Entry, playing.position)),
        }
    }
}

fn lay_out(graph: Graph<'_>, inputs: &ModelInputs) -> BTreeMap<Node, NodeLayout> {
    let layouts = positions(graph.combo).into_iter().enumerate().map(|(index, (node, position))| {
        let &[x, y] = inputs.dragged_positions.get(&node).unwrap_or(&position);
        let layout = NodeLayout::new(graph, &node, index, pos2(x as f32, y as f32), inputs.opener.as_ref());
        (node, layout)
    });
    layouts.collect()
}

/// From the top of a node that plays an ability to its first row.
fn head(project: &Project, ability: Option<&str>) -> f32 {
    let ability = ability.and_then(|id| project.ability(id));
    TITLE + ability.map_or(34.0, |ability| Rows::small(ability, (0.0..=1.0).into(), 0.0, 1.0).bottom() + 2.0)
}

impl NodeLayout {
    fn new(graph: Graph<'_>, node: &Node, index: usize, at: Pos2, opener: Option<&Key>) -> Self {
        let plays = match node {
            Node::Entry => opener.map(|opener| &*opener.id),
            _ => node.id().and_then(|id| graph.combo.steps.get(id)).map(|step| step.ability.as_str()),
        };
        let targets: Vec<_> =
            node.transitions(graph.combo).iter().map(|transition| Node::named(graph.combo, &transition.to)).collect();
        let head = head(graph.project, plays);
        let size = match node {
            Node::End(id) => vec2((44.0 + 8.0 * id.chars().count() as f32).clamp(76.0, WIDTH), END_HEIGHT),
            _ => vec2(WIDTH, head + ROW * (targets.len() + 1) as f32 + FOOT),
        };
        Self {
            rect: Rect::from_min_size(at, size),
            head,
            title: plays.filter(|_| *node == Node::Entry).unwrap_or(node.title()).into(),
            plays: plays.map(String::from),
            targets,
            index,
        }
    }
}

impl NodeDetail {
    fn new(model: &Model, graph: Graph<'_>, node: &Node) -> Self {
        let ModelInputs { opener, character, comparison, .. } = &model.inputs;
        let has_changed = |place: &Place| comparison.as_ref().is_some_and(|comparison| comparison.has_changed(place));
        let transitions = node.transitions_place(graph.key);
        let timeline = Timeline::of_node(graph, &model.library, node, opener.as_ref(), character.as_deref());
        let advantages = model.advantages.lock().get(graph, node, opener.as_ref());
        let rows = node.transitions(graph.combo).iter().enumerate().map(|(index, transition)| Row {
            label: Label::of(transition, graph.project.timebase()),
            kind: transition.kind,
            advantage: advantages[index],
            problem: model.worst.of_transition.get(&TransitionKey { from: node.clone(), index }).copied(),
            is_overridden: graph.project.is_overridden(&transitions.at(index)),
            has_changed: has_changed(&transitions.at(index)),
        });
        let rows = rows.collect();
        let step = node.id().and_then(|id| graph.combo.steps.get(id));
        let (mut parts, remark) = match (node, step) {
            (Node::Entry, _) => match graph.openers().count() {
                0 => (Vec::new(), "Drop its opener here, or click to choose."),
                1 => (vec!["handshake".into()], ""),
                openers => (vec![format!("handshake, +{}", openers - 1)], ""),
            },
            (Node::AnyStep, _) => (Vec::new(), "Every step has these, after its own."),
            (_, Some(step)) => (
                Vec::from_iter((*step.ability != *node.title()).then(|| step.ability.to_string())),
                "Its ability is missing.",
            ),
            _ => (Vec::new(), ""),
        };
        let ability = timeline.as_ref().map(|timeline| &timeline.ability);
        let winds_up = step.is_some_and(|step| step.charge.is_some());
        let is_shared = step.is_some_and(|step| {
            let users = model.ability_users.get_or_init(|| count_ability_users(graph));
            ability.is_some() && users.get(step.ability.as_str()).is_some_and(|&users| users > 1)
        });
        if winds_up {
            parts.push("wind-up".into());
        } else if ability.is_some_and(|ability| ability.hits.is_empty()) {
            parts.push("no hit".into());
        }
        if let Some(play_rate) = ability.map(|ability| ability.stats().play_rate).filter(|&rate| rate != 1.0) {
            parts.push(format!("{}×", number(play_rate)));
        }
        let place = node.place(graph.key);
        let mut overrides = graph.project.overrides_of(graph.key);
        overrides.retain(|own| own.is_within(&place) && *own != node.position_place(graph.key));
        let has_changed =
            has_changed(&place) || timeline.as_ref().is_some_and(|timeline| has_changed(&timeline.key.root()));
        Self { subtitle: parts.join("  "), remark, is_shared, overrides, has_changed, timeline, rows }
    }
}

/// The ends of the wire of each transition that leads to a node.
fn wire_paths(layouts: &BTreeMap<Node, NodeLayout>) -> Vec<WirePath> {
    let mut paths = Vec::new();
    for (from, layout) in layouts {
        for (index, to) in layout.targets.iter().enumerate() {
            let Some(target) = to.as_ref().and_then(|to| layouts.get(to)) else { continue };
            paths.push(WirePath {
                transition: TransitionKey { from: from.clone(), index },
                start: layout.rect.right_top() + vec2(0.0, layout.head + ROW * (index as f32 + 0.5)),
                end: target.rect.left_top() + vec2(0.0, INPUT_PORT),
                routed: Default::default(),
            });
        }
    }
    paths
}
