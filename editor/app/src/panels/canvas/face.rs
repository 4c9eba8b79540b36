//! How a node looks, and the parts of it that can be clicked.

use combowright_project::editing::graph::{Node, TransitionKey};
use combowright_project::editing::timeline::Bar;
use combowright_runtime::Time;
use egui::{Align2, Id, Painter, Rangef, Rect, Sense, Ui, pos2, vec2};

use super::model::{Detail, ROW, Row, TITLE};
use super::scene::Scene;
use super::{CanvasItem, CanvasMeshes};
use crate::state::Command;
use crate::theme::{self, ACCENT, DIM, Glyph, SMALL, TEXT, TINY};
use crate::timeline::{Rows, Strip, has_own_timing};
use crate::widgets::{Named, line, paint_chip, paint_line};
use crate::wording::{advantage_words, signed_frames};

/// Below this zoom, text is too small to read.
const LEGIBLE: f32 = 0.42;
/// Titles and inputs shrink no further.
const SMALLEST_TEXT: f32 = 7.5;

impl Scene {
    /// A node with no widgets.
    pub fn paint_face(&mut self, painter: &Painter, meshes: &mut CanvasMeshes, node: &Node) {
        if self.is_highlighted(node) {
            return self.face(painter, None, node);
        }
        let (subject, at) = (CanvasItem::Face(node.clone()), self.rects[node].min);
        painter.add(meshes.shape(painter.ctx(), subject, at, |painter| self.face(painter, None, node)));
    }

    pub fn show_face(&mut self, ui: &Ui, node: &Node) {
        self.face(ui.painter(), Some(ui), node);
    }

    /// Names the controls of nodes that have no widgets, so that a test can find where to take the pointer. They take
    /// no input, and nothing is painted.
    pub fn name_controls(&mut self, ui: &mut Ui, nodes: &[Node]) {
        let queued = self.commands.len();
        // One child for them all, since the ids of the widgets that follow count the children.
        let mut inert = ui.new_child(egui::UiBuilder::new().invisible());
        inert.set_clip_rect(Rect::from_pos(pos2(-1e6, -1e6)));
        for node in nodes {
            self.show_face(&inert, node);
        }
        self.commands.truncate(queued);
    }

    fn face(&mut self, painter: &Painter, ui: Option<&Ui>, node: &Node) {
        let (model, zoom, rect) = (self.model.clone(), self.zoom, self.rects[node]);
        let Some(detail) = model.detail(node) else { return };
        let id = Id::new(("node", node));
        let playhead = self.live.as_ref().filter(|(live, _)| live == node).map(|&(_, position)| position);
        let corner = 6.0 * zoom;
        if playhead.is_some() {
            painter.rect_stroke(rect.expand(3.5), corner + 3.0, (5.0, ACCENT.gamma_multiply(0.3)));
        }
        let outline = if self.selected.contains(node) { (1.6, ACCENT) } else { (1.0, theme::HOVER) };
        painter.rect(
            rect.expand(0.6),
            corner,
            if playhead.is_some() { theme::RAISED.lerp_to_gamma(theme::SELECTED, 0.6) } else { theme::RAISED },
            outline,
        );
        let title = rect.with_max_y(rect.top() + (TITLE + 4.0) * zoom);
        if let Some(ui) = ui {
            ui.interact(title, id, Sense::hover()).named(&format!("Node {}", node.title()));
        }
        self.title(painter, ui, node, detail, title.shrink2(vec2(13.0 * zoom, 0.0)));
        if node.id().is_some() {
            painter.circle_filled(self.inlet(node), 4.5 * zoom, if self.is_reached(node) { ACCENT } else { DIM });
        }
        if matches!(node, Node::End(_)) {
            return;
        }
        let x = rect.x_range().shrink(13.0 * zoom);
        for (index, row) in detail.rows.iter().enumerate() {
            let wire = TransitionKey { from: node.clone(), index };
            let is_hovered = ui.is_some_and(|ui| self.sense_transition(ui, id.with(("transition", index)), &wire, row));
            self.transition(painter, &wire, row, x, is_hovered);
        }
        let plus = self.row(&TransitionKey { from: node.clone(), index: detail.rows.len() }).right_center();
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
        let strip = Strip {
            id,
            name: node.title(),
            timeline,
            rows,
            playhead,
            project: &model.project,
            selected: selected.as_ref(),
            snaps: self.snaps,
        };
        match ui {
            Some(ui) => strip.show(ui, &mut self.commands),
            None => strip.paint_at_rest(painter),
        }
    }

    fn title(&self, painter: &Painter, ui: Option<&Ui>, node: &Node, detail: &Detail, mut rect: Rect) {
        let subtitle = &detail.subtitle;
        let (zoom, face, is_centred) = (self.zoom, &self.model.faces[node], matches!(node, Node::End(_)));
        if let Some((severity, message)) = &face.problem {
            let (color, icon) = theme::severity(*severity);
            let badge =
                painter.text(rect.right_center(), Align2::RIGHT_CENTER, icon, theme::regular(15.0 * zoom), color);
            if let Some(ui) = ui {
                ui.interact(badge, Id::new(("badge", node)), Sense::hover())
                    .named(&format!("{}: {}", face.title, severity.word()))
                    .on_hover_text(message);
            }
            rect.max.x = badge.left() - 6.0 * zoom;
        }
        if detail.is_shared {
            let font = theme::strong(SMALL * zoom);
            let badge = painter.text(rect.right_center(), Align2::RIGHT_CENTER, "shared", font, ACCENT);
            if let Some(ui) = ui {
                ui.interact(badge, Id::new(("shared", node)), Sense::hover())
                    .named(&format!("{}: Shared ability", face.title))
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
            &face.title,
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
    fn inner(&self, wire: &TransitionKey) -> Rect {
        self.row(wire).shrink2(vec2(7.0 * self.zoom, 0.0))
    }

    fn transition(&self, painter: &Painter, wire: &TransitionKey, row: &Row, x: Rangef, is_hovered: bool) {
        let (zoom, rect, is_selected) = (self.zoom, self.row(wire), self.selected_transition.as_ref() == Some(wire));
        if is_selected || is_hovered {
            painter.rect_filled(
                self.inner(wire),
                3.0 * zoom,
                if is_selected { theme::SELECTED } else { theme::CONTROL },
            );
        }
        painter.circle_filled(
            rect.right_center(),
            4.5 * zoom,
            if self.model.target_of(wire).is_some() { self.wire_color(wire) } else { theme::BAD },
        );
        let (y, mut left, mut right) = (rect.center().y - zoom, x.min, x.max);

        if let Some((color, icon)) = row.problem.map(theme::severity) {
            right = painter.text(pos2(right, y), Align2::RIGHT_CENTER, icon, theme::regular(12.0 * zoom), color).left()
                - 4.0 * zoom;
        }
        if let Some(advantage) = row.advantage.filter(|_| zoom > LEGIBLE) {
            let (text, is_true) = (signed_frames(self.timebase, advantage), advantage > Time::ZERO);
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

    /// Says whether the pointer is on it.
    fn sense_transition(&mut self, ui: &Ui, id: Id, wire: &TransitionKey, row: &Row) -> bool {
        let name = format!("{}: Transition {}", wire.from.title(), wire.index + 1);
        let response =
            ui.interact(self.inner(wire), id, Sense { click: true, drag: false, focusable: false }).named(&name);
        let port = Rect::from_center_size(self.row(wire).right_center(), vec2(10.0, 10.0) * self.zoom);
        ui.interact(port, id.with("port"), Sense::hover()).named(&format!("{name} port"));
        if response.clicked() {
            self.commands.push(Command::Inspect(wire.place(&self.model.inputs.combo)));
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
