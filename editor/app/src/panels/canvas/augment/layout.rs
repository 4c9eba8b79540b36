//! Where the nodes and wires of an augment stand, in canvas units.

use combowright_project::Place;
use combowright_project::editing::augment::{Reaction, Source};
use combowright_project::wording::same_tag;
use egui::{Pos2, Rect, Vec2, pos2, vec2};

use super::nodes::{Fed, Field, Kind, Node, NodeMaker, WIDTH};

/// The room between nodes, and that which a section's heading takes.
const GAP: Vec2 = vec2(40.0, 18.0);
const HEADING: f32 = 30.0;
/// How many properties stand side by side, each with what feeds it.
const ACROSS: usize = 2;

pub struct Layout {
    pub nodes: Vec<Node>,
    pub wires: Vec<Wire>,
    pub headings: Vec<(Pos2, &'static str)>,
    pub adders: Vec<Adder>,
    /// Each reaction, with the rectangle round its nodes.
    pub rows: Vec<(Reaction, Rect)>,
    pub bounds: Rect,
}

pub struct Wire {
    pub from: Pos2,
    pub to: Pos2,
    pub kind: WireKind,
}

#[derive(Clone, Copy, PartialEq)]
pub enum WireKind {
    /// From one node of a row to the next.
    Flow {
        is_reached: bool,
    },
    /// From a mutation to what it changes.
    Feed {
        is_own: bool,
    },
    Binding,
}

/// A button on the canvas that adds something.
pub struct Adder {
    pub rect: Rect,
    pub adds: Addition,
    pub name: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Addition {
    Number,
    Reaction,
    /// A gate or an action.
    ToRow(Reaction),
}

impl Layout {
    pub fn new(maker: &NodeMaker<'_>) -> Self {
        let mut layout = Self {
            nodes: Vec::new(),
            wires: Vec::new(),
            headings: Vec::new(),
            adders: Vec::new(),
            rows: Vec::new(),
            bounds: Rect::from_min_size(Pos2::ZERO, vec2(2.0 * WIDTH, 0.0)),
        };
        layout.heading("NUMBERS", Addition::Number, "Add a number");
        for side_by_side in maker.all_fed().chunks(ACROSS) {
            let top = layout.bounds.bottom();
            let mut left = 0.0;
            for fed in side_by_side {
                left = layout.feed(maker, fed, pos2(left, top)) + GAP.x;
            }
            layout.bounds.max.y += GAP.y;
        }
        layout.heading("REACTIONS", Addition::Reaction, "Add a reaction");
        for (index, reaction) in Reaction::all(maker.augment).enumerate() {
            layout.row(maker.row(reaction, index + 1), reaction);
            layout.bounds.max.y += GAP.y;
        }
        layout.wire_bindings();
        layout
    }

    fn heading(&mut self, title: &'static str, adds: Addition, name: &str) {
        let top = self.bounds.bottom();
        self.headings.push((pos2(0.0, top + 11.0), title));
        self.adders.push(Adder {
            rect: Rect::from_min_size(pos2(84.0, top), vec2(112.0, 22.0)),
            adds,
            name: name.into(),
        });
        self.bounds.max.y += HEADING;
    }

    fn place(&mut self, node: Node, corner: Pos2) -> &Node {
        let node = node.placed_at(corner);
        self.bounds = self.bounds.union(node.rect);
        self.nodes.push_mut(node)
    }

    /// Places a property or an attribute, with the mutations that feed it at its left. Returns its right edge.
    fn feed(&mut self, maker: &NodeMaker<'_>, fed: &Fed, corner: Pos2) -> f32 {
        let mutations = maker.augment.mutations.iter().enumerate();
        let own = mutations.filter(|(_, mutation)| Fed::of(mutation).is_some_and(|its| its.is(fed)));
        let feeders: Vec<_> = own.map(|(index, _)| maker.mutation(index)).chain(maker.other_mutations(fed)).collect();
        let indent = if feeders.is_empty() { 0.0 } else { WIDTH + GAP.x };
        let target = self.place(maker.fed(fed), corner + vec2(indent, 0.0));
        let ([to, _], right) = (target.flow_ports(), target.rect.right());
        let mut top = corner.y;
        for feeder in feeders {
            let feeder = self.place(feeder, pos2(corner.x, top));
            top = feeder.rect.bottom() + GAP.y / 2.0;
            let kind = WireKind::Feed { is_own: feeder.kind == Kind::Mutation };
            let from = feeder.flow_ports()[1];
            self.wires.push(Wire { from, to, kind });
        }
        right
    }

    fn row(&mut self, nodes: Vec<Node>, reaction: Reaction) {
        let name = format!("Add to {}", nodes[0].name);
        let mut corner = pos2(0.0, self.bounds.bottom());
        let mut rect = Rect::NOTHING;
        let mut last_port = None;
        for node in nodes {
            let node = self.place(node, corner);
            let [into, out] = node.flow_ports();
            let kind = WireKind::Flow { is_reached: node.is_reached };
            rect = rect.union(node.rect);
            self.wires.extend(last_port.replace(out).map(|from| Wire { from, to: into, kind }));
            corner.x += WIDTH + GAP.x;
        }
        let adder = Rect::from_center_size(last_port.unwrap_or(corner) + vec2(30.0, 0.0), Vec2::splat(26.0));
        self.bounds = self.bounds.union(adder);
        self.adders.push(Adder { rect: adder, adds: Addition::ToRow(reaction), name });
        self.rows.push((reaction, rect));
    }

    fn wire_bindings(&mut self) {
        let mut wires = Vec::new();
        for (index, node) in self.nodes.iter().enumerate() {
            for (field, row) in node.bindable_fields() {
                if let Some(source) = self.source_of(field, &self.nodes[..index]) {
                    wires.push(Wire { from: source.output_port(), to: row.left_center(), kind: WireKind::Binding });
                }
            }
        }
        self.wires.append(&mut wires);
    }

    /// The node that a bound number reads: the last before it in its row to write that key, or else the property.
    fn source_of<'a>(&'a self, field: &Field, earlier: &'a [Node]) -> Option<&'a Node> {
        let tag = field.value["bind"].as_str()?;
        let row = Reaction::of(&field.place);
        let writes_it = |node: &&Node| matches!(&node.output, Some(Source::Blackboard { key, writer }) if same_tag(key, tag) && Reaction::of(writer) == row);
        let is_it = |node: &&Node| matches!(&node.output, Some(Source::Property(property)) if same_tag(property, tag));
        earlier.iter().rfind(writes_it).or_else(|| self.nodes.iter().find(is_it))
    }

    pub fn node_at(&self, place: &Place) -> Option<&Node> {
        self.nodes.iter().find(|node| node.place.as_ref() == Some(place))
    }
}
