//! Where nodes stand when their file does not say.

use std::collections::BTreeMap;

use combowright_runtime::assets::{Combo, Position};
use rust_sugiyama::configure::Config;

use super::{Node, TransitionKey};

/// In canvas units, with room for wires, and for nodes growing as the canvas is zoomed out.
pub(super) const COLUMN: f64 = 360.0;
const GAP: f64 = 36.0;
/// A graph of more columns than this is folded into bands, so that it fits a view of about that aspect at the largest zoom.
const UNFOLDED: usize = 5;
const FEWEST_ACROSS: usize = 4;
const ASPECT: f64 = 2.0;

pub(super) fn height(node: &Node, combo: &Combo) -> f64 {
    if matches!(node, Node::End(_)) { 48.0 } else { 128.0 + 24.0 * node.transitions(combo).len() as f64 }
}

/// Every node's position: its own, or else one that is laid out, below any nodes that have theirs.
pub fn positions(combo: &Combo) -> BTreeMap<Node, Position> {
    let mut placed: BTreeMap<_, _> =
        Node::all(combo).filter_map(|node| Some((node.clone(), node.position(combo)?))).collect();
    let mut loose: Vec<_> = Node::all(combo).filter(|node| !placed.contains_key(node)).collect();
    let left = placed.values().map(|position| position[0]).reduce(f64::min).unwrap_or_default();
    // A file from elsewhere places its steps, and has no field for the handshake: that goes to their left.
    if loose.first() == Some(&Node::Entry) && !placed.is_empty() {
        let first = combo.entry.first().and_then(|transition| placed.get(&Node::named(combo, &transition.to)?));
        placed.insert(loose.remove(0), [left - COLUMN, first.map_or(0.0, |position| position[1])]);
    }
    let top = placed
        .iter()
        .map(|(node, position)| position[1] + height(node, combo) + GAP)
        .reduce(f64::max)
        .unwrap_or_default();
    placed.extend(layered(combo, &loose).into_iter().map(|(node, [x, y])| (node, [left + x, top + y])));
    placed
}

/// Columns from left to right, with the top left corner at 0.
pub(super) fn layered(combo: &Combo, nodes: &[Node]) -> BTreeMap<Node, Position> {
    let numbers: BTreeMap<_, _> = nodes.iter().zip(0_u32..).collect();
    let mut onward = vec![Vec::new(); nodes.len()];
    for (transition_key, transition) in TransitionKey::all(combo) {
        if let (Some(&from), Some(&to)) =
            (numbers.get(&transition_key.from), Node::named(combo, &transition.to).and_then(|to| numbers.get(&to)))
        {
            onward[from as usize].push(to);
        }
    }
    let vertices: Vec<_> = nodes.iter().zip(0..).map(|(node, number)| (number, (height(node, combo), 1.0))).collect();
    let config = Config { vertex_spacing: GAP, dummy_vertices: false, ..Config::default() };
    let parts = if nodes.is_empty() {
        Vec::new()
    } else {
        rust_sugiyama::from_vertices_and_edges(&vertices, &forward_edges(&onward), &config)
    };
    let mut positions = BTreeMap::new();
    let mut top = 0.0;
    for (mut part, ..) in parts {
        // The library lays out downwards, and gives centres. Those are used as tops, where wires arrive, so that a chain is level.
        part.sort_by(|(_, one), (_, other)| one.1.abs().total_cmp(&other.1.abs()).then(one.0.total_cmp(&other.0)));

        let mut placed = Vec::new();
        for (column, members) in part.chunk_by(|(_, one), (_, other)| one.1 == other.1).enumerate() {
            let mut free = f64::MIN;
            for &(number, (across, _)) in members {
                let node = &nodes[number];
                let y = across.max(free).round();
                free = y + height(node, combo) + GAP;

                placed.push(Placed { node, column, y, height: height(node, combo) });
            }
        }
        let columns = placed.last().map_or(0, |last| last.column + 1);
        let size = |across| (across as f64 * COLUMN / ASPECT).max(folded(&placed, across, 0.0).1);
        // Of equals, the widest.
        let across =
            (FEWEST_ACROSS.min(columns)..=columns).rev().min_by(|&one, &other| size(one).total_cmp(&size(other)));
        let (part, bottom) = folded(&placed, across.filter(|_| columns > UNFOLDED).unwrap_or(columns), top);
        positions.extend(part.into_iter().map(|(node, position)| (node.clone(), position)));
        top = bottom;
    }
    positions
}

/// A node in its column, before the columns are folded into bands.
struct Placed<'a> {
    node: &'a Node,
    column: usize,
    y: f64,
    height: f64,
}

/// Columns in bands of so many, like lines of text, from `top` down. Also gives where the next band would begin.
fn folded<'a>(placed: &[Placed<'a>], across: usize, mut top: f64) -> (Vec<(&'a Node, Position)>, f64) {
    let mut positions = Vec::new();
    for band in placed.chunk_by(|one, other| one.column / across == other.column / across) {
        let shift = top - band.iter().map(|member| member.y).fold(f64::MAX, f64::min);
        for Placed { node, column, y, height } in band {
            positions.push((*node, [(column % across) as f64 * COLUMN, y + shift]));
            top = top.max(y + shift + height + 2.0 * GAP);
        }
    }
    (positions, top)
}

/// The edges without those that lead back, as seen from the first node, so that a combo reads from its handshake.
fn forward_edges(onward: &[Vec<u32>]) -> Vec<(u32, u32)> {
    use petgraph::visit::{DfsEvent, depth_first_search};
    let mut graph = petgraph::graph::DiGraph::<(), ()>::new();
    let nodes: Vec<_> = onward.iter().map(|_| graph.add_node(())).collect();
    for (from, targets) in onward.iter().enumerate() {
        // Neighbours are visited newest first.
        for &to in targets.iter().rev() {
            graph.update_edge(nodes[from], nodes[to as usize], ());
        }
    }
    let mut edges = Vec::new();
    depth_first_search(&graph, nodes, |event| {
        if let DfsEvent::TreeEdge(from, to) | DfsEvent::CrossForwardEdge(from, to) = event {
            edges.push((from.index() as u32, to.index() as u32));
        }
    });
    // The layout starts from the newest edge too, and puts it on top.
    edges.reverse();
    edges
}
