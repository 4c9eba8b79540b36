//! Painting an augment's nodes and wires.

use combowright_project::editing::augment::node_of;
use egui::{Align2, Color32, Id, Painter, Pos2, Rect, Rounding, Sense, Shape, Ui, vec2};

use super::View;
use super::layout::{Layout, WireKind};
use super::nodes::{FIELD, HEAD, Kind, Node, STATUS};
use crate::panels::canvas::wires::curve;
use crate::state::Cx;
use crate::theme::{self, DIM, FAINT, NUMBER, SMALL, TEXT, TINY, TITLE};
use crate::widgets::{Named, paint_line};

/// The room at each side of a node's text, in canvas units.
pub const MARGIN: f32 = 11.0;
/// Below this zoom a node has only its title.
pub const LEGIBLE: f32 = 0.4;

/// The grid, the headings and the wires.
pub fn background(ui: &Ui, layout: &Layout, view: View) {
    let painter = ui.painter();
    if let Some(grid) = view.camera.grid(view.area) {
        grid.paint(painter);
    }
    for &(at, title) in layout.headings.iter().filter(|_| view.zoom() > LEGIBLE) {
        painter.text(view.point(at), Align2::LEFT_CENTER, title, theme::strong(SMALL * view.zoom()), DIM);
    }
    for wire in &layout.wires {
        let color = match wire.kind {
            WireKind::Flow { is_reached: true } => DIM,
            WireKind::Flow { .. } => theme::HOVER,
            WireKind::Feed { is_own: false } => NUMBER.gamma_multiply(0.45),
            WireKind::Feed { .. } | WireKind::Binding => NUMBER,
        };
        self::wire(
            painter,
            view.point(wire.from),
            view.point(wire.to),
            view.zoom(),
            color,
            wire.kind == WireKind::Binding,
        );
    }
}

pub fn wire(painter: &Painter, from: Pos2, to: Pos2, zoom: f32, color: Color32, is_dashed: bool) {
    let points = curve(from, to, zoom);
    let stroke = (1.8 * zoom.max(0.6), color);
    if is_dashed {
        painter.extend(Shape::dashed_line(&points, stroke, 6.0, 4.0));
    } else {
        painter.add(Shape::line(points, stroke));
    }
}

pub fn port(painter: &Painter, at: Pos2, zoom: f32, color: Color32) {
    painter.circle(at, 4.0 * zoom.max(0.6), color, (1.5, theme::CANVAS));
}

/// A node without its fields.
pub fn node(ui: &Ui, cx: &Cx<'_>, node: &Node, view: View, is_selected: bool) {
    let zoom = view.zoom();
    let rect = view.rect(node.rect);
    let mut painter = ui.painter().clone();
    if matches!(node.kind, Kind::OtherMutation(_)) {
        painter.set_opacity(0.7);
    }
    let corner = 6.0 * zoom;
    painter.rect_filled(rect, Rounding { nw: 0.0, ne: 0.0, sw: corner, se: corner }, theme::RAISED);
    painter.rect_filled(rect.with_max_y(rect.top() + 3.0 * zoom), 0.0, node.color());
    if is_selected {
        painter.rect_stroke(rect.expand(2.0), corner, (2.0, theme::ACCENT));
    } else if is_at_playhead(cx, node) {
        painter.rect_stroke(rect.expand(2.0), corner, (2.0, node.color().gamma_multiply(0.6)));
    }
    let width = rect.width() - 2.0 * MARGIN * zoom;
    let line = |y: f32, text: &str, font, color| {
        paint_line(&painter, rect.min + vec2(MARGIN, y) * zoom, Align2::LEFT_CENTER, text, font, color, width)
    };
    let title = line(33.0, &node.title, theme::strong((TITLE * zoom).max(7.0)), TEXT);
    if zoom <= LEGIBLE {
        return;
    }
    line(16.0, &node.caption, theme::strong(TINY * zoom), if node.color() == FAINT { DIM } else { node.color() });
    if node.title_field.is_some() {
        painter.text(
            title.right_center(),
            Align2::LEFT_CENTER,
            theme::icon::ARROW_DOWN_S_LINE,
            theme::regular(TITLE * zoom),
            DIM,
        );
    }
    let top = HEAD + FIELD * node.fields.len() as f32;
    for (index, (text, color)) in node.status.iter().enumerate() {
        let shown = line(top + STATUS * (index as f32 + 0.6), text, theme::regular(SMALL * zoom), *color);
        ui.interact(shown, Id::new(("status", &node.name, index)), Sense::hover())
            .named(&format!("{}: {text}", node.name))
            .on_hover_text(text);
    }
}

/// Whether the node decided something in the last moments before the playhead.
fn is_at_playhead(cx: &Cx<'_>, node: &Node) -> bool {
    const GLOW: combowright_runtime::Time = combowright_runtime::Time::from_millis(200);
    let Some(place) = node.place.as_ref().filter(|_| cx.preview.playhead_has_focus()) else { return false };
    let focus = cx.preview.focus_on(cx.workspace, &place.key.id);
    let heard = &focus.activity.heard;
    let playhead = cx.preview.playhead();
    let recent = heard[..heard.partition_point(|heard| heard.t <= playhead)].iter().rev();
    let mut recent = recent.take_while(|heard| heard.t + GLOW > playhead);
    recent.any(|heard| if heard.worked { place.is_within(&heard.place) } else { *place == heard.place })
}

/// The mark of the node's worst problem.
pub fn badge(ui: &Ui, cx: &Cx<'_>, node: &Node, view: View) {
    let Some(place) = &node.place else { return };
    let Some(problem) = cx.problems(place).find(|problem| node_of(&problem.place).as_ref() == Some(place)) else {
        return;
    };
    let (color, icon) = theme::severity(problem.severity());
    let at = view.point(node.rect.right_top() + vec2(-MARGIN, 17.0));
    let badge: Rect =
        ui.painter().text(at, Align2::RIGHT_CENTER, icon, theme::regular(15.0 * view.zoom().max(0.5)), color);
    ui.interact(badge, Id::new(("badge", &node.name)), Sense::hover())
        .named(&format!("{}: {}", node.name, problem.severity().word()))
        .on_hover_text(&problem.message);
}
