//! The wires: their routes, their colours, and which is under the pointer.

use combowright_project::graph::Wire;
use egui::epaint::{CubicBezierShape, QuadraticBezierShape};
use egui::{Color32, Pos2, Rect, Shape, Stroke, pos2, vec2};

use super::face::Scene;
use crate::theme;

pub type Routes = Vec<(Wire, Vec<Pos2>)>;

pub fn route(scene: &Scene) -> Routes {
    let (mut routes, mut detours) = (Vec::new(), 0);
    for (from, face) in &scene.model.faces {
        for (index, to) in face.rows.iter().enumerate().filter_map(|(index, row)| Some((index, row.to.as_ref()?))) {
            let wire = Wire { from: from.clone(), index };
            let (start, end) = (scene.row(&wire).right_center(), scene.inlet(to));
            let direct = Some(curve(start, end, scene.zoom)).filter(|_| end.x > start.x + 8.0 * scene.zoom);
            let others = || scene.rects.iter().filter(|(node, _)| *node != from && *node != to).map(|(_, rect)| *rect);
            let is_clear = |points: &Vec<Pos2>| {
                let bounds = Rect::from_two_pos(start, end);
                others()
                    .filter(|rect| rect.intersects(bounds))
                    .all(|rect| points.iter().all(|point| !rect.contains(*point)))
            };
            let points = direct.filter(is_clear).unwrap_or_else(|| {
                detours += 1;
                round(start, end, scene, (14.0 + 6.0 * (detours % 4) as f32) * scene.zoom)
            });
            routes.push((wire, points));
        }
    }
    routes
}

pub fn curve(start: Pos2, end: Pos2, zoom: f32) -> Vec<Pos2> {
    const PARTS: u8 = 28;
    let pull = vec2(((end.x - start.x).abs() / 2.0).max(24.0 * zoom), 0.0);
    let curve = CubicBezierShape::from_points_stroke(
        [start, start + pull, end - pull, end],
        false,
        Color32::TRANSPARENT,
        Stroke::NONE,
    );
    (0..=PARTS).map(|part| curve.sample(f32::from(part) / f32::from(PARTS))).collect()
}

/// Along the nearest lane that is clear of nodes, `clearance` away from them.
fn round(start: Pos2, end: Pos2, scene: &Scene, clearance: f32) -> Vec<Pos2> {
    let (out, back) = (start.x + clearance, end.x - clearance);
    let span = egui::Rangef::new(out.min(back), out.max(back));
    let obstacles: Vec<_> =
        scene.rects.values().filter(|rect| rect.x_range().intersects(span)).map(|rect| rect.y_range()).collect();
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
        let towards =
            |to: Pos2| turn[1] + (to - turn[1]).normalized() * (10.0 * scene.zoom).min(turn[1].distance(to) / 2.0);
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

pub fn nearest(routes: &Routes, pointer: Pos2) -> Option<Wire> {
    const REACH: f32 = 7.0;
    let to_segment = |ends: &[Pos2]| {
        let along = ends[1] - ends[0];
        pointer.distance(
            ends[0] + along * ((pointer - ends[0]).dot(along) / along.length_sq().max(f32::EPSILON)).clamp(0.0, 1.0),
        )
    };
    let distances =
        routes.iter().map(|(wire, points)| (wire, points.windows(2).map(to_segment).fold(f32::MAX, f32::min)));
    distances
        .filter(|&(_, distance)| distance < REACH)
        .min_by(|one, other| one.1.total_cmp(&other.1))
        .map(|(wire, _)| wire.clone())
}

/// Lit wires lie on top. One that is `lifted` is being led elsewhere.
pub fn shapes(routes: &Routes, scene: &Scene, hovered: Option<&Wire>, lifted: Option<&Wire>) -> Shape {
    let color = |wire| {
        if lifted == Some(wire) {
            theme::HOVER
        } else if hovered == Some(wire) {
            theme::TEXT
        } else {
            scene.wire_color(wire)
        }
    };
    let mut lines: Vec<_> = routes.iter().map(|(wire, points)| (color(wire), points)).collect();
    lines.sort_by_key(|&(color, _)| color != theme::DIM);
    let width = |color| if color == theme::DIM { 1.5 } else { 2.4 } * scene.zoom.max(0.6);
    Shape::Vec(lines.into_iter().map(|(color, points)| Shape::line(points.clone(), (width(color), color))).collect())
}
