//! Abilities and augments that are dragged from the assets onto the graph. No drop moves the view.

use combowright_project::editing::graph::{Graph, Node, TransitionKey};
use combowright_project::{AssetKind, Key};
use combowright_runtime::assets::Position;
use egui::{Align2, DragAndDrop, Pos2, Rect, Ui, vec2};

use super::gestures::UnderPointer;
use super::model::WIDTH;
use super::scene::Scene;
use crate::state::{Command, Cx};
use crate::theme;
use crate::widgets::dropped_augment::{equip, grant};

/// The room that a new step takes, in canvas units.
pub const NEW_STEP_SIZE: egui::Vec2 = vec2(WIDTH, 96.0);

/// What a dragged asset would do where it is.
enum Landing {
    Step,
    Opener,
    Insert(TransitionKey),
    Grant(TransitionKey),
    /// An augment is over a node that plays this ability.
    Equip(Node, Key),
    Nowhere,
}

impl Landing {
    fn of(dragged: &Key, scene: &Scene, under: &UnderPointer, at: Pos2) -> Self {
        if dragged.kind == AssetKind::Ability {
            return match (&under.node, &under.transition_key) {
                (Some(Node::Entry), _) => Self::Opener,
                (_, Some(wire)) => Self::Insert(wire.clone()),
                _ => Self::Step,
            };
        }
        let Some(node) = &under.node else { return under.transition_key.clone().map_or(Self::Nowhere, Self::Grant) };
        let count = scene.model.detail(node).filter(|_| scene.rects.contains_key(node)).map_or(0, |it| it.rows.len());
        let mut rows = (0..count).map(|index| TransitionKey { from: node.clone(), index });
        match (rows.find(|row| scene.row(row).contains(at)), scene.model.timeline(node)) {
            (Some(row), _) => Self::Grant(row),
            (None, Some(timeline)) => Self::Equip(node.clone(), timeline.key.clone()),
            (None, None) => Self::Nowhere,
        }
    }

    fn words(&self, id: &str) -> String {
        match self {
            Self::Step => format!("Add {id}"),
            Self::Opener => format!("Open the combo with {id}"),
            Self::Insert(_) => format!("Insert {id} here"),
            Self::Grant(_) => format!("Grant {id}"),
            Self::Equip(_, ability) => format!("Equip {id} on {}", ability.id),
            Self::Nowhere => format!("Drop {id} on a transition or a step"),
        }
    }

    fn paint(&self, ui: &Ui, scene: &Scene, id: &str, at: Pos2) {
        let painter = ui.painter();
        let outline = match self {
            Self::Step => Some(Rect::from_min_size(at, NEW_STEP_SIZE * scene.zoom)),
            Self::Opener => scene.rects.get(&Node::Entry).copied(),
            Self::Equip(node, _) => scene.rects.get(node).copied(),
            Self::Grant(row) => scene.rects.contains_key(&row.from).then(|| scene.row(row)),
            Self::Insert(_) | Self::Nowhere => None,
        };
        if let Some(outline) = outline {
            painter.rect(outline, 6.0, theme::SELECTED.gamma_multiply(0.4), (1.5, theme::ACCENT));
        }
        let galley = painter.layout_no_wrap(self.words(id), theme::strong(theme::BODY), theme::TEXT);
        let label = Align2::LEFT_TOP.anchor_size(at + vec2(16.0, 14.0), galley.size());
        painter.rect_filled(label.expand2(vec2(6.0, 3.0)), theme::CORNER, theme::HOVER);
        painter.galley(label.min, galley, theme::TEXT);
    }
}

/// Shows what the dragged asset would do, and does it once it is let go. It gives the node that the drop selected.
pub fn take(
    ui: &Ui,
    cx: &mut Cx<'_>,
    graph: Graph<'_>,
    scene: &Scene,
    under: &UnderPointer,
    to_canvas: impl Fn(Pos2) -> Pos2,
) -> Option<Node> {
    let (dragged, at) = DragAndDrop::payload::<Key>(ui.ctx()).zip(under.pointer)?;
    let id = &*dragged.id;
    let landing = Landing::of(&dragged, scene, under, at);
    landing.paint(ui, scene, id, at);
    if !ui.input(|input| input.pointer.primary_released()) {
        return None;
    }
    // The label goes with the next frame, even if nothing else changes.
    ui.ctx().request_repaint();
    let position: Position = [to_canvas(at).x, to_canvas(at).y].map(f64::from);
    let (label, (node, edit)) = match landing {
        Landing::Opener if graph.openers().any(|opener| *opener == *dragged) => {
            cx.send(Command::ShowNotice(format!("{id} opens this combo already.")));
            return None;
        }
        Landing::Opener => ("Add an opener".into(), (Node::Entry, graph.add_opener(id))),
        Landing::Step => (format!("Add {id}"), graph.add_step(id, position)),
        Landing::Insert(wire) => (format!("Insert {id}"), graph.insert_step(&wire, id, position)?),
        Landing::Grant(transition_key) => {
            grant(ui.ctx(), cx, graph, &transition_key, id);
            return None;
        }
        Landing::Equip(_, ability) => {
            equip(ui.ctx(), cx, &ability.id, id);
            return None;
        }
        Landing::Nowhere => return None,
    };
    cx.edit(label, edit);
    cx.send(Command::Inspect(node.place(graph.key)));
    Some(node)
}
