//! How a node looks, and the parts of it that can be clicked.

use combowright_project::editing::graph::{Node, TransitionKey};
use combowright_project::editing::timeline::Bar;
use combowright_runtime::Time;
use egui::{Align2, Id, Painter, Rangef, Rect, Sense, Ui, pos2, vec2};

use super::model::{NodeDetail, ROW, Row, TITLE};
use super::scene::Scene;
use super::{CanvasItem, CanvasMeshes};
use crate::state::Command;
use crate::theme::{self, ACCENT, DIM, Glyph, SMALL, TEXT, TINY};
use crate::timeline::{Rows, TimelineWidget, has_own_timing};
use crate::widgets::{Named, line, override_popup, paint_chip, paint_line};
use crate::wording::{advantage_words, signed_frames};

/// Below this zoom, text is too small to read.
const LEGIBLE: f32 = 0.42;
/// Titles and inputs shrink no further.
const SMALLEST_TEXT: f32 = 7.5;

impl Scene {
    /// Paints a node that has no widgets.
    pub fn paint_node(&mut self, painter: &Painter, meshes: &mut CanvasMeshes, node: &Node) {
        if self.is_highlighted(node) {
            return self.draw_node(painter, None, node);
        }
        let subject = CanvasItem::Node(node.clone());
        let at = self.rects[node].min;
        painter.add(meshes.shape(painter.ctx(), subject, at, |painter| self.draw_node(painter, None, node)));
    }

    pub fn show_node(&mut self, ui: &Ui, node: &Node) {
        self.draw_node(ui.painter(), Some(ui), node);
    }

    /// Names the controls of nodes that have no widgets, so that a test can find where to take the pointer. They take
    /// no input, and nothing is painted.
    pub fn name_controls(&mut self, ui: &mut Ui, nodes: &[Node]) {
        let queued = self.commands.len();
        // One child for them all, since the ids of the widgets that follow count the children.
        let mut inert = ui.new_child(egui::UiBuilder::new().invisible());
        inert.set_clip_rect(Rect::from_pos(pos2(-1e6, -1e6)));
        for node in nodes {
            self.show_node(&inert, node);
        }
        self.commands.truncate(queued);
    }

    fn draw_node(&mut self, painter: &Painter, ui: Option<&Ui>, node: &Node) {
        let model = self.model.clone();
        let zoom = self.zoom;
        let rect = self.rects[node];
        let Some(detail) = model.detail(node) else { return };
        let id = Id::new(("node", node));
        let playhead = self.live.as_ref().filter(|(live, _)| live == node).map(|&(_, position)| position);
        self.paint_body(painter, node, playhead.is_some());
        let title = rect.with_max_y(rect.top() + (TITLE + 4.0) * zoom);
        if let Some(ui) = ui {
            ui.interact(title, id, Sense::hover()).named(&format!("Node {}", node.title()));
        }
        self.mark_differences(painter, ui, node, detail, title);
        self.title(painter, ui, node, detail, title.shrink2(vec2(13.0 * zoom, 0.0)));
        if node.id().is_some() {
            painter.circle_filled(self.input_port(node), 4.5 * zoom, if self.is_reached(node) { ACCENT } else { DIM });
        }
        if matches!(node, Node::End(_)) {
            return;
        }
        let x = rect.x_range().shrink(13.0 * zoom);
        for (index, row) in detail.rows.iter().enumerate() {
            let transition_key = TransitionKey { from: node.clone(), index };
            let is_hovered =
                ui.is_some_and(|ui| self.sense_transition(ui, id.with(("transition", index)), &transition_key, row));
            self.transition(painter, &transition_key, row, x, is_hovered);
        }
        self.new_transition_port(painter, ui, id, node, detail.rows.len());
        let Some(timeline) = &detail.timeline else {
            let at = pos2(x.min, title.bottom() + 12.0 * zoom);
            paint_line(painter, at, Align2::LEFT_CENTER, detail.remark, theme::regular(SMALL * zoom), DIM, x.span());
            return;
        };
        let mut rows = Rows::small(&timeline.ability, x, rect.top() + TITLE * zoom, zoom);
        for (index, _) in
            timeline.transitions.iter().enumerate().filter(|(_, listed)| has_own_timing(&listed.transition))
        {
            let bottom = self.row(&TransitionKey { from: node.clone(), index }).bottom();
            rows.ranges.push((Bar::Transition(index), Rangef::new(bottom - 3.5 * zoom, bottom + 0.5 * zoom)));
        }
        let selected = self.selected_mark(node).cloned();
        let widget = TimelineWidget {
            id,
            name: node.title(),
            timeline,
            rows,
            playhead,
            project: &model.project,
            old: model.inputs.comparison.as_ref().map(|comparison| &*comparison.old),
            selected: selected.as_ref(),
            snaps: self.snaps,
        };
        match ui {
            Some(ui) => widget.show(ui, &mut self.commands),
            None => widget.paint_at_rest(painter),
        }
    }

    /// Paints the box of a node, which glows while the preview is in it.
    fn paint_body(&self, painter: &Painter, node: &Node, is_live: bool) {
        let rect = self.rects[node];
        let corner = 6.0 * self.zoom;
        if is_live {
            painter.rect_stroke(rect.expand(3.5), corner + 3.0, (5.0, ACCENT.gamma_multiply(0.3)));
        }
        let outline = if self.selected.contains(node) { (1.6, ACCENT) } else { (1.0, theme::HOVER) };
        painter.rect(
            rect.expand(0.6),
            corner,
            if is_live { theme::RAISED.lerp_to_gamma(theme::SELECTED, 0.6) } else { theme::RAISED },
            outline,
        );
    }

    /// Marks a node that differs from its base's, with a line along its top, and one that has changed, with an outline.
    fn mark_differences(&mut self, painter: &Painter, ui: Option<&Ui>, node: &Node, detail: &NodeDetail, title: Rect) {
        let zoom = self.zoom;
        if detail.has_changed {
            painter.rect_stroke(self.rects[node].expand(2.5), 8.0 * zoom, (1.5, theme::CHANGED));
        }
        let strip = title.shrink2(vec2(6.0 * zoom, 0.0)).with_max_y(title.top() + 7.0 * zoom);
        if !detail.overrides.is_empty() {
            painter.rect_filled(strip.with_max_y(strip.top() + 2.5 * zoom), zoom, theme::OVERRIDE);
        }
        let Some(ui) = ui else { return };
        if detail.has_changed {
            ui.interact(strip, Id::new(("changed", node)), Sense::hover()).named(&format!("{}: Changed", node.title()));
        }
        if !detail.overrides.is_empty() {
            let id = Id::new(("overrides", node));
            let button = ui.interact(strip, id, Sense { click: true, drag: false, focusable: false });
            let button = button.named(&format!("Override of {}", node.title()));
            override_popup(ui, &button, &self.model.project, &mut self.commands, &detail.overrides);
        }
    }

    /// The `+` below a node's rows, from which a new transition is dragged.
    fn new_transition_port(&self, painter: &Painter, ui: Option<&Ui>, id: Id, node: &Node, index: usize) {
        let zoom = self.zoom;
        let plus = self.row(&TransitionKey { from: node.clone(), index }).right_center();
        painter.text(
            plus - vec2(17.0 * zoom, 0.0),
            Align2::CENTER_CENTER,
            theme::icon::ADD_LINE,
            theme::regular(SMALL * zoom),
            DIM,
        );
        painter.circle_filled(plus, 4.0 * zoom, theme::FAINT);
        if let Some(ui) = ui {
            let port =
                ui.interact(Rect::from_center_size(plus, vec2(10.0, 10.0) * zoom), id.with("plus"), Sense::hover());
            port.named(&format!("{}: New transition", node.title()))
                .on_hover_text("Drag to a step, to an end, or onto empty space.");
        }
    }

    fn title(&self, painter: &Painter, ui: Option<&Ui>, node: &Node, detail: &NodeDetail, mut rect: Rect) {
        let subtitle = &detail.subtitle;
        let zoom = self.zoom;
        let layout = &self.model.layouts[node];
        let is_centred = matches!(node, Node::End(_));
        if let Some((severity, message)) = self.model.problem(node, layout) {
            let (color, icon) = theme::severity(*severity);
            let badge =
                painter.text(rect.right_center(), Align2::RIGHT_CENTER, icon, theme::regular(15.0 * zoom), color);
            if let Some(ui) = ui {
                ui.interact(badge, Id::new(("badge", node)), Sense::hover())
                    .named(&format!("{}: {}", layout.title, severity.word()))
                    .on_hover_text(message);
            }
            rect.max.x = badge.left() - 6.0 * zoom;
        }
        if detail.is_shared {
            let font = theme::strong(SMALL * zoom);
            let badge = painter.text(rect.right_center(), Align2::RIGHT_CENTER, "shared", font, ACCENT);
            if let Some(ui) = ui {
                ui.interact(badge, Id::new(("shared", node)), Sense::hover())
                    .named(&format!("{}: Shared ability", layout.title))
                    .on_hover_text(
                        "Its ability is shared. Select the step to see with which others, or to make it unique.",
                    );
            }
            rect.max.x = badge.left() - 6.0 * zoom;
        }
        let (at, anchor) =
            if is_centred { (rect.center(), Align2::CENTER_CENTER) } else { (rect.left_center(), Align2::LEFT_CENTER) };
        // A long name leaves the handshake's word its room.
        let kept = if *node == Node::Entry && zoom > LEGIBLE {
            line(painter, subtitle, theme::regular(SMALL * zoom), DIM, rect.width() / 2.0).size().x + 8.0 * zoom
        } else {
            0.0
        };
        let title = paint_line(
            painter,
            at,
            anchor,
            &layout.title,
            theme::strong((theme::TITLE * zoom).max(SMALLEST_TEXT)),
            TEXT,
            rect.width() - kept,
        );
        if zoom > LEGIBLE {
            paint_line(
                painter,
                rect.right_center(),
                Align2::RIGHT_CENTER,
                subtitle,
                theme::regular(SMALL * zoom),
                DIM,
                rect.right() - title.right() - 6.0 * zoom,
            );
        }
    }

    /// The part of a row that is clicked.
    fn inner(&self, transition_key: &TransitionKey) -> Rect {
        self.row(transition_key).shrink2(vec2(7.0 * self.zoom, 0.0))
    }

    fn transition(&self, painter: &Painter, transition_key: &TransitionKey, row: &Row, x: Rangef, is_hovered: bool) {
        let zoom = self.zoom;
        let rect = self.row(transition_key);
        let is_selected = self.selected_transition.as_ref() == Some(transition_key);
        if is_selected || is_hovered {
            painter.rect_filled(
                self.inner(transition_key),
                3.0 * zoom,
                if is_selected { theme::SELECTED } else { theme::CONTROL },
            );
        }
        painter.circle_filled(
            rect.right_center(),
            4.5 * zoom,
            if self.model.target_of(transition_key).is_some() { self.wire_color(transition_key) } else { theme::BAD },
        );
        let color = if row.has_changed { Some(theme::CHANGED) } else { row.is_overridden.then_some(theme::OVERRIDE) };
        if let Some(color) = color {
            painter.vline(rect.left() + 5.0 * zoom, rect.y_range().shrink(5.0 * zoom), (2.5 * zoom, color));
        }
        let y = rect.center().y - zoom;
        let left = x.min;
        let mut right = x.max;

        if let Some((color, icon)) = row.problem.map(theme::severity) {
            right = painter.text(pos2(right, y), Align2::RIGHT_CENTER, icon, theme::regular(12.0 * zoom), color).left()
                - 4.0 * zoom;
        }
        if let Some(advantage) = row.advantage.filter(|_| zoom > LEGIBLE) {
            let text = signed_frames(self.timebase, advantage);
            let is_true = advantage > Time::ZERO;
            let text = if is_true { format!("{} {text}", theme::icon::CHECK_DOUBLE_LINE) } else { text };
            right = painter
                .text(
                    pos2(right, y),
                    Align2::RIGHT_CENTER,
                    text,
                    theme::regular((TINY + 0.5) * zoom),
                    if is_true { theme::GOOD } else { DIM },
                )
                .left()
                - 4.0 * zoom;
        }
        if zoom > LEGIBLE {
            self.paint_input(painter, row, Rangef::new(left, right), y);
        } else if ROW * zoom >= SMALLEST_TEXT - 1.0 {
            paint_line(
                painter,
                pos2(left, y),
                Align2::LEFT_CENTER,
                &format!("{} {}", row.label.input(), row.label.grants.join(" ")),
                theme::regular(SMALLEST_TEXT),
                TEXT,
                right - left,
            );
        }
    }

    /// Paints what takes a transition: its directions, its buttons and any remarks.
    fn paint_input(&self, painter: &Painter, row: &Row, x: Rangef, y: f32) {
        let zoom = self.zoom;
        let mut left = x.min;
        let right = x.max;
        for glyph in
            row.label.directions.iter().map(|&direction| Glyph::Stick(direction)).chain([Glyph::Button(row.kind)])
        {
            let tint = if matches!(glyph, Glyph::Stick(_)) { TEXT } else { DIM };
            self.glyphs.paint(
                painter,
                Rect::from_center_size(pos2(left + 7.0 * zoom, y), vec2(15.0, 15.0) * zoom),
                glyph,
                tint,
            );
            left += 18.0 * zoom;
        }
        for key in &row.label.keys {
            left = paint_chip(painter, pos2(left, y), key, zoom, right - left) + 4.0 * zoom;
        }
        if !row.label.remarks.is_empty() {
            paint_line(
                painter,
                pos2(left + 2.0 * zoom, y),
                Align2::LEFT_CENTER,
                &row.label.remarks.join(", "),
                theme::regular(SMALL * zoom),
                DIM,
                right - left - 2.0 * zoom,
            );
        }
    }

    /// Makes a transition's row clickable, and says whether the pointer is on it.
    fn sense_transition(&mut self, ui: &Ui, id: Id, transition_key: &TransitionKey, row: &Row) -> bool {
        let name = format!("{}: Transition {}", transition_key.from.title(), transition_key.index + 1);
        let response = ui
            .interact(self.inner(transition_key), id, Sense { click: true, drag: false, focusable: false })
            .named(&name);
        let port = Rect::from_center_size(self.row(transition_key).right_center(), vec2(10.0, 10.0) * self.zoom);
        ui.interact(port, id.with("port"), Sense::hover()).named(&format!("{name} port"));
        if response.clicked() {
            self.commands.push(Command::Inspect(transition_key.place(&self.model.inputs.combo)));
        }
        let hint = |ui: &mut Ui| {
            ui.label(format!("{}  {}", row.label.input(), row.label.remarks.join(", ")));
            if let Some(advantage) = row.advantage {
                ui.label(advantage_words(self.timebase, advantage));
            }
        };
        response.on_hover_ui(hint).hovered()
    }
}
