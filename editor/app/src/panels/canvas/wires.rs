//! The wires: their routes, their colours, and which is under the pointer.

use combowright_project::editing::graph::TransitionKey;
use egui::epaint::{CubicBezierShape, QuadraticBezierShape};
use egui::{Color32, Context, Pos2, Rect, Shape, Stroke, pos2, vec2};

use std::sync::OnceLock;

use super::camera::Camera;
use super::scene::Scene;
use super::{CanvasItem, CanvasMeshes};
use crate::theme;

/// One wire in canvas units. It is routed when it first comes into view.
pub struct WirePath {
    pub transition: TransitionKey,
    pub start: Pos2,
    pub end: Pos2,
    pub routed: OnceLock<(Rect, Vec<Pos2>)>,
}

impl WirePath {
    fn route(&self, index: usize, nodes: &[Rect]) -> (Rect, Vec<Pos2>) {
        let start = self.start;
        let end = self.end;
        let is_clear = |points: &Vec<Pos2>| {
            let mut near = nodes
                .iter()
                .map(|rect| rect.shrink(0.5))
                .filter(|rect| rect.intersects(Rect::from_two_pos(start, end)));
            near.all(|rect| points.iter().all(|point| !rect.contains(*point)))
        };
        let direct = (end.x > start.x + 8.0).then(|| curve(start, end, 1.0)).filter(is_clear);
        let points = direct.unwrap_or_else(|| detour(start, end, nodes, 14.0 + 6.0 * (index % 4) as f32));
        (Rect::from_points(&points).expand(2.0), points)
    }
}

pub fn curve(start: Pos2, end: Pos2, zoom: f32) -> Vec<Pos2> {
    const PARTS: u8 = 20;
    let pull = vec2(((end.x - start.x).abs() / 2.0).max(24.0 * zoom), 0.0);
    let curve = CubicBezierShape::from_points_stroke(
        [start, start + pull, end - pull, end],
        false,
        Color32::TRANSPARENT,
        Stroke::NONE,
    );
    (0..=PARTS).map(|part| curve.sample(f32::from(part) / f32::from(PARTS))).collect()
}

/// The points of a wire that goes round nodes: along the nearest lane that is clear, `clearance` away from them.
fn detour(start: Pos2, end: Pos2, nodes: &[Rect], clearance: f32) -> Vec<Pos2> {
    let out = start.x + clearance;
    let back = end.x - clearance;
    let span = egui::Rangef::new(out.min(back), out.max(back));
    let mut obstacles: Vec<_> =
        nodes.iter().filter(|rect| rect.x_range().intersects(span)).map(|rect| rect.y_range()).collect();
    obstacles.sort_by(|one, other| one.min.total_cmp(&other.min));
    obstacles.dedup_by(|next, merged| (next.min < merged.max).then(|| merged.max = merged.max.max(next.max)).is_some());
    let lanes = obstacles
        .iter()
        .flat_map(|y| [y.min - clearance, y.max + clearance, y.min - clearance / 2.0])
        .chain([(start.y + end.y) / 2.0]);
    let clear = lanes.filter(|&lane| obstacles.iter().all(|y| !y.expand(clearance * 0.45).contains(lane)));
    let cost = |lane: &f32| (lane - start.y).abs() + (lane - end.y).abs();
    let lane = clear.min_by(|one, other| cost(one).total_cmp(&cost(other))).unwrap_or(start.y);
    let corners = [start, pos2(out, start.y), pos2(out, lane), pos2(back, lane), pos2(back, end.y), end];
    let mut points = vec![start];
    for turn in corners.windows(3) {
        let towards = |to: Pos2| turn[1] + (to - turn[1]).normalized() * 10_f32.min(turn[1].distance(to) / 2.0);
        let bend = QuadraticBezierShape::from_points_stroke(
            [towards(turn[0]), turn[1], towards(turn[2])],
            false,
            Color32::TRANSPARENT,
            Stroke::NONE,
        );
        points.extend((0..=5_u8).map(|part| bend.sample(f32::from(part) / 5.0)));
    }
    points.push(end);
    points.dedup_by(|one, other| one.distance(*other) < 0.05);
    points
}

/// A wire that is in view.
struct VisibleWire<'a> {
    /// Its place among all the graph's paths.
    index: usize,
    transition: &'a TransitionKey,
    /// In canvas units.
    points: &'a [Pos2],
}

/// The wires in view.
pub struct VisibleWires<'a> {
    shown: Vec<VisibleWire<'a>>,
    camera: Camera,
    area: Rect,
}

impl<'a> VisibleWires<'a> {
    pub fn in_view(paths: &'a [WirePath], nodes: &[Rect], camera: Camera, area: Rect) -> Self {
        /// How far from between its ends a wire that has not been routed yet is looked for.
        const DETOUR: f32 = 600.0;
        let view = camera.covering(area, area);
        let shown = paths.iter().enumerate().filter_map(|(index, path)| {
            let is_near =
                path.routed.get().is_some() || Rect::from_two_pos(path.start, path.end).expand(DETOUR).intersects(view);
            let (_, points) = is_near
                .then(|| path.routed.get_or_init(|| path.route(index, nodes)))
                .filter(|(bounds, _)| bounds.intersects(view))?;
            Some(VisibleWire { index, transition: &path.transition, points })
        });
        Self { shown: shown.collect(), camera, area }
    }

    pub fn nearest(&self, pointer: Pos2, reach: f32) -> Option<TransitionKey> {
        let pointer = self.camera.to_canvas(self.area, pointer);
        let reach = reach / self.camera.zoom;
        let to_segment = |ends: &[Pos2]| {
            let along = ends[1] - ends[0];
            let share = ((pointer - ends[0]).dot(along) / along.length_sq().max(f32::EPSILON)).clamp(0.0, 1.0);
            pointer.distance_sq(ends[0] + along * share)
        };
        let squares = self
            .shown
            .iter()
            .map(|wire| (wire.transition, wire.points.windows(2).map(to_segment).fold(f32::MAX, f32::min)));
        squares
            .filter(|&(_, square)| square < reach * reach)
            .min_by(|one, other| one.1.total_cmp(&other.1))
            .map(|(transition_key, _)| transition_key.clone())
    }

    /// Lit wires lie on top. One that is `lifted` is being led elsewhere.
    pub fn shapes(
        &self,
        context: &Context,
        meshes: &mut CanvasMeshes,
        scene: &Scene,
        hovered: Option<&TransitionKey>,
        lifted: Option<&TransitionKey>,
    ) -> Shape {
        let on_screen = |&point: &Pos2| self.camera.point_on_screen(self.area, point);
        let mut resting = Vec::new();
        let mut lit = Vec::new();
        for &VisibleWire { index, transition: transition_key, points } in &self.shown {
            let color = match Some(transition_key) {
                key if key == lifted => theme::HOVER,
                key if key == hovered => theme::TEXT,
                _ => scene.wire_color(transition_key),
            };
            let line =
                |width: f32| Shape::line(points.iter().map(on_screen).collect(), (width * scene.zoom.max(0.6), color));
            if color == theme::DIM {
                let at = on_screen(&points[0]);
                resting.push(meshes.shape(context, CanvasItem::Wire(index), at, |painter| _ = painter.add(line(1.5))));
            } else {
                lit.push(line(2.4));
            }
        }
        resting.append(&mut lit);
        Shape::Vec(resting)
    }
}
