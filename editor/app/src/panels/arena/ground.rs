//! The ground plane on the screen. A point on it is a `Vec2` in metres, with y to the left of x.

use std::f32::consts::TAU;

use combowright_runtime::Body;
use egui::{Color32, Mesh, Painter, Pos2, Rect, Shape, Stroke, Vec2, vec2};

use crate::widgets::round_step;

/// Neither view has perspective, so the same marks and the same drags serve both.
#[derive(Clone, Copy)]
pub struct Ground {
    pub origin: Pos2,
    /// What a metre comes to on the screen: along x, along y, and upwards.
    pub x: Vec2,
    pub y: Vec2,
    pub up: Vec2,
}

/// A place on the ground, and the way that someone faces there.
#[derive(Clone, Copy)]
pub struct Footing {
    pub centre: Vec2,
    /// A unit vector.
    pub facing: Vec2,
}

/// An authored distance, kept to what can be drawn.
pub fn length(metres: f64) -> f32 {
    const FARTHEST: f64 = 1e6;
    metres.clamp(-FARTHEST, FARTHEST) as f32
}

pub fn point([x, y]: [f64; 2]) -> Vec2 {
    vec2(length(x), length(y))
}

impl Footing {
    pub fn of(body: Body) -> Self {
        Self { centre: point(body.position), facing: point(body.facing) }
    }

    fn right(self) -> Vec2 {
        vec2(self.facing.y, -self.facing.x)
    }

    /// The point that is some metres forward and to the right.
    pub fn ahead(self, forward: f32, right: f32) -> Vec2 {
        self.centre + self.facing * forward + self.right() * right
    }

    /// The point at a distance, some radians to the left.
    pub fn at_angle(self, radians: f32, distance: f32) -> Vec2 {
        self.ahead(distance * radians.cos(), -distance * radians.sin())
    }

    /// How far forward and to the right a point is.
    pub fn relative(self, point: Vec2) -> Vec2 {
        vec2((point - self.centre).dot(self.facing), (point - self.centre).dot(self.right()))
    }
}

impl Ground {
    pub fn at(self, point: Vec2) -> Pos2 {
        self.origin + self.x * point.x + self.y * point.y
    }

    /// The step on the ground that a step on the screen stands for.
    pub fn step(self, on_screen: Vec2) -> Vec2 {
        let cross = |one: Vec2, other: Vec2| one.x * other.y - one.y * other.x;
        vec2(cross(on_screen, self.y), cross(self.x, on_screen)) / cross(self.x, self.y)
    }

    pub fn is_flat(self) -> bool {
        self.up == Vec2::ZERO
    }

    /// The points of an arc of so many radians about a facing.
    pub fn arc(self, footing: Footing, radius: f32, radians: f32) -> Vec<Pos2> {
        let segments = (radians / TAU * 64.0).ceil().max(2.0);
        let angles = (0..=segments as u16).map(|index| radians * (f32::from(index) / segments - 0.5));
        angles.map(|angle| self.at(footing.at_angle(angle, radius))).collect()
    }

    pub fn circle(self, centre: Vec2, radius: f32) -> Vec<Pos2> {
        let mut points = self.arc(Footing { centre, facing: Vec2::X }, radius, TAU);
        points.pop();
        points
    }

    /// A slice of a circle, which need not be convex.
    pub fn sector(self, painter: &Painter, footing: Footing, radius: f32, radians: f32, fill: Color32, stroke: Stroke) {
        let outline = self.arc(footing, radius, radians);
        let mut mesh = Mesh::default();
        mesh.colored_vertex(self.at(footing.centre), fill);
        for &corner in &outline {
            mesh.colored_vertex(corner, fill);
        }
        for corner in 1..outline.len() as u32 {
            mesh.add_triangle(0, corner, corner + 1);
        }
        painter.add(mesh);
        // The sides are lines of their own, since the corner of a narrow sector would be drawn as a long spike.
        for end in [outline[0], outline[outline.len() - 1]].into_iter().filter(|_| radians < TAU) {
            painter.line_segment([self.at(footing.centre), end], stroke);
        }
        painter.add(Shape::line(outline, stroke));
    }

    /// A dashed line. One that is far longer than the screen is left out, as it would take a shape for every dash.
    pub fn dashes(painter: &Painter, points: &[Pos2], stroke: impl Into<Stroke>) {
        const LONGEST: f32 = 20_000.0;
        if points.windows(2).map(|pair| pair[0].distance(pair[1])).sum::<f32>() < LONGEST {
            painter.extend(Shape::dashed_line(points, stroke.into(), 4.0, 4.0));
        }
    }

    /// Paints a grid over a part of the screen, and returns the metres between its lines.
    pub fn grid(self, painter: &Painter, rect: Rect, color: Color32) -> f32 {
        const MOST_LINES: usize = 200;
        let spacing = round_step(f64::from(28.0 / self.x.length().max(self.y.length())).max(1.0)) as f32;
        let corners = [rect.left_top(), rect.right_top(), rect.left_bottom(), rect.right_bottom()];
        let seen = Rect::from_points(&corners.map(|corner| self.step(corner - self.origin).to_pos2()));
        let lines = |range: egui::Rangef| {
            let steps = (range.min / spacing).ceil() as i32..=(range.max / spacing).floor() as i32;
            steps.take(MOST_LINES).map(move |step| step as f32 * spacing)
        };
        for x in lines(seen.x_range()) {
            painter.line_segment([seen.min.y, seen.max.y].map(|y| self.at(vec2(x, y))), (1.0, color));
        }
        for y in lines(seen.y_range()) {
            painter.line_segment([seen.min.x, seen.max.x].map(|x| self.at(vec2(x, y))), (1.0, color));
        }
        spacing
    }
}
