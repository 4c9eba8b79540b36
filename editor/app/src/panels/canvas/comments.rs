//! Comment frames. Dragging one's title moves it with the nodes inside, and dragging its corner resizes it.

use combowright_project::Edit;
use combowright_project::editing::graph::Graph;
use combowright_runtime::assets::Comment;
use egui::{Align2, CursorIcon, Id, Rect, Sense, Ui, Vec2, pos2, vec2};

use super::Canvas;
use super::camera::Camera;
use super::gestures::Gesture;
use super::model::Model;
use crate::state::{Command, Cx};
use crate::theme;
use crate::widgets::{Named, paint_line};

const TITLE: f32 = 30.0;

/// This is a part of a comment frame that can be dragged.
#[derive(Clone, Copy, PartialEq, Hash)]
enum Grip {
    Title,
    Corner,
}

impl Grip {
    fn verb(self) -> &'static str {
        match self {
            Self::Title => "Move",
            Self::Corner => "Resize",
        }
    }

    fn cursor(self) -> CursorIcon {
        match self {
            Self::Title => CursorIcon::Grab,
            Self::Corner => CursorIcon::ResizeNwSe,
        }
    }
}

pub fn bounds(comment: &Comment) -> Rect {
    Rect::from_min_size(comment.position.map(|at| at as f32).into(), comment.size.map(|side| side as f32).into())
}

fn title(frame: Rect, zoom: f32) -> Rect {
    frame.with_max_y(frame.top() + (TITLE * zoom).max(16.0))
}

pub fn paint(ui: &Ui, cx: &Cx<'_>, graph: Graph<'_>, camera: Camera, area: Rect) {
    for (index, comment) in graph.combo.comments.iter().enumerate() {
        let frame = camera.to_screen(area, bounds(comment));
        let painter = ui.painter();
        let is_selected = cx.selection.comment() == Some(graph.key.at("comments").at(index));
        let bar = title(frame, camera.zoom);
        painter.rect(
            frame,
            6.0,
            theme::PANEL.gamma_multiply(0.8),
            (1.0, if is_selected { theme::ACCENT } else { theme::HOVER }),
        );
        painter.rect_filled(bar.shrink(1.0), 5.0, theme::RAISED);
        let font = theme::strong((theme::TITLE * camera.zoom).round().max(10.0));
        paint_line(
            painter,
            bar.left_center() + vec2(8.0, 0.0),
            Align2::LEFT_CENTER,
            &comment.text,
            font,
            theme::DIM,
            bar.width() - 12.0,
        );
        painter.line_segment([frame.max - vec2(11.0, 3.0), frame.max - vec2(3.0, 11.0)], (1.5, theme::FAINT));
    }
}

impl Canvas {
    /// Adds a comment frame round the selected nodes, or with none where the pointer is.
    pub fn add_comment(&self, cx: &mut Cx<'_>) {
        let Some(graph) = cx.graph() else { return };
        let nodes = &cx.selection.nodes;
        let rects = nodes.iter().filter_map(|node| Some(self.model.as_ref()?.layouts.get(node)?.rect));
        let frame = rects.reduce(Rect::union).map(|rect| rect.expand(20.0).with_min_y(rect.top() - 16.0 - TITLE));
        let frame =
            frame.unwrap_or(Rect::from_min_size(self.insertion_point.unwrap_or(pos2(0.0, 0.0)), vec2(400.0, 240.0)));
        let (place, edit) = graph
            .add_comment([frame.left(), frame.top()].map(f64::from), [frame.width(), frame.height()].map(f64::from));
        cx.edit("Add a comment", edit);
        cx.send(Command::Inspect(place.at("text")));
    }

    pub(super) fn comment_grips(
        &mut self,
        ui: &Ui,
        cx: &mut Cx<'_>,
        graph: Graph<'_>,
        model: &Model,
        camera: Camera,
        area: Rect,
    ) {
        for (index, comment) in graph.combo.comments.iter().enumerate() {
            let frame = camera.to_screen(area, bounds(comment));
            let place = graph.key.at("comments").at(index);
            let corner = Rect::from_min_max(frame.max - Vec2::splat(14.0), frame.max);
            for (part, rect) in [(Grip::Title, title(frame, camera.zoom)), (Grip::Corner, corner)] {
                let grip = ui
                    .interact(rect, Id::new((&place, part)), Sense::click_and_drag())
                    .named(&format!("{} {}", part.verb(), comment.text))
                    .on_hover_cursor(part.cursor());
                if grip.clicked() || grip.drag_started() {
                    cx.send(Command::Inspect(place.clone()));
                }
                if grip.drag_started_by(egui::PointerButton::Primary) {
                    let inside = model
                        .within(bounds(comment))
                        .filter(|&(_, rect)| part == Grip::Title && bounds(comment).contains_rect(rect));
                    let nodes =
                        inside.map(|(node, rect)| (node.clone(), [rect.left(), rect.top()].map(f64::from))).collect();
                    self.gesture = Gesture::DraggingComment { project: cx.project.clone(), nodes };
                }
                let by =
                    ui.input(|input| Some((input.pointer.latest_pos()? - input.pointer.press_origin()?) / camera.zoom));
                if grip.dragged()
                    && let Some(by) = by
                    && let Gesture::DraggingComment { project, nodes } = &self.gesture
                    && let Some(start) = Graph::new(project, graph.key)
                    && let Some(comment) = start.combo.comments.get(index)
                {
                    let shifted = |[x, y]: [f64; 2]| [(x + f64::from(by.x)).round(), (y + f64::from(by.y)).round()];
                    let frame_edit = match part {
                        Grip::Title => Edit::set(place.at("position"), shifted(comment.position)),
                        Grip::Corner => Edit::set(place.at("size"), shifted(comment.size).map(|side| side.max(80.0))),
                    };
                    let moved = start
                        .move_nodes(&nodes.iter().map(|(node, &position)| (node.clone(), shifted(position))).collect());
                    cx.send(Command::Drag(format!("{} a comment", part.verb()), Edit::Many(vec![frame_edit, moved])));
                }
            }
        }
    }
}
