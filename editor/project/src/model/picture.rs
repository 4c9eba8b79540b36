//! Drawing a posed model. It is done in software, so that it looks the same on every machine and in tests.

use std::collections::BTreeSet;

use combowright_runtime::Time;
use glam::{Mat4, Quat, Vec2, Vec3, Vec4, vec2, vec3};

use super::{Model, Part, Pose, Surface, Vertex};

/// It looks at the character from a distance, with no perspective, so that a reach reads true.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// In radians: round the character, and down on it.
    pub yaw: f32,
    pub pitch: f32,
    pub zoom: f32,
    /// Where the character stands, and how tall it is.
    feet: Vec3,
    height: f32,
}

/// Rows of premultiplied sRGBA, from the top.
pub struct Picture {
    pub size: [usize; 2],
    pub pixels: Vec<[u8; 4]>,
    depths: Vec<f32>,
}

#[derive(Clone, Copy)]
struct Corner {
    /// In pixels, with z towards the viewer.
    at: Vec3,
    normal: Vec3,
    uv: Vec2,
    color: Vec3,
}

impl Camera {
    /// From the character's right, a little ahead of it.
    pub fn framing(model: &Model) -> Self {
        let placed = model.placed(&model.pose(model.idle(), Time::ZERO));
        // What it holds would throw the frame off its body.
        let has_skin = model.parts.iter().any(|part| part.skin.is_some());
        let (mut low, mut high) = (Vec3::INFINITY, Vec3::NEG_INFINITY);
        for part in model.parts.iter().filter(|part| part.skin.is_some() == has_skin) {
            let carry = model.carrier(part, &placed);
            for vertex in part.surfaces.iter().flat_map(|surface| &surface.vertices) {
                let at = carry(vertex).transform_point3(vertex.position);
                (low, high) = (low.min(at), high.max(at));
            }
        }
        let crown = placed.iter().map(|node| node.w_axis.y).fold(high.y, f32::max);
        let (feet, height) = if low.is_finite() && crown > low.y {
            (low.midpoint(high).with_y(low.y), crown - low.y)
        } else {
            (Vec3::ZERO, 1.0)
        };
        Self { yaw: 1.15, pitch: 0.2, zoom: 1.0, feet, height }
    }

    fn turn(self) -> Quat {
        Quat::from_rotation_x(self.pitch) * Quat::from_rotation_y(self.yaw)
    }

    /// From the model to a view of a size, with y downwards.
    fn view(self, size: Vec2) -> Mat4 {
        let scale = self.zoom * size.y.min(size.x) / (1.65 * self.height);
        Mat4::from_translation((size / 2.0).extend(0.0))
            * Mat4::from_scale(vec3(scale, -scale, scale))
            * Mat4::from_quat(self.turn())
            * Mat4::from_translation(-self.feet - Vec3::Y * 0.66 * self.height)
    }

    /// The lines of the floor, in a view of a size.
    pub fn floor(self, size: [f32; 2]) -> Vec<[[f32; 2]; 2]> {
        let view = self.view(size.into());
        let point =
            |x: f32, z: f32| view.transform_point3(self.feet + vec3(x, 0.0, z) * self.height * 0.25).truncate().into();
        (-4_i8..=4)
            .map(f32::from)
            .flat_map(|line| [[point(line, -4.0), point(line, 4.0)], [point(-4.0, line), point(4.0, line)]])
            .collect()
    }
}

impl Model {
    /// What takes each vertex of a part to its place in the model.
    fn carrier(&self, part: &Part, placed: &[Mat4]) -> impl Fn(&Vertex) -> Mat4 {
        let joints: Vec<_> = part
            .skin
            .and_then(|skin| self.skins.get(skin))
            .into_iter()
            .flatten()
            .map(|&(node, inverse)| placed[node] * inverse)
            .collect();
        let own = placed[part.node];
        move |vertex| {
            let total = vertex.weights.element_sum();
            if joints.is_empty() || total <= 0.0 {
                return own;
            }
            let pulls = (0..4).filter(|&index| vertex.weights[index] > 0.0);
            pulls
                .filter_map(|index| Some(*joints.get(vertex.joints[index] as usize)? * (vertex.weights[index] / total)))
                .sum()
        }
    }

    pub fn picture(&self, pose: &Pose, camera: Camera, hidden: &BTreeSet<String>, size: [usize; 2]) -> Picture {
        let mut picture =
            Picture { size, pixels: vec![[0; 4]; size[0] * size[1]], depths: vec![f32::MIN; size[0] * size[1]] };
        let (placed, view, turn) =
            (self.placed(pose), camera.view(vec2(size[0] as f32, size[1] as f32)), camera.turn());
        for part in self.parts.iter().filter(|part| !hidden.contains(&part.name)) {
            let carry = self.carrier(part, &placed);
            for surface in &part.surfaces {
                let corner = |vertex: &Vertex| {
                    let carry = carry(vertex);
                    Corner {
                        at: view.transform_point3(carry.transform_point3(vertex.position)),
                        normal: turn * carry.transform_vector3(vertex.normal).normalize_or_zero(),
                        uv: vertex.uv,
                        color: vertex.color,
                    }
                };
                let corners: Vec<_> = surface.vertices.iter().map(corner).collect();
                let texture = surface.texture.and_then(|index| self.textures.get(index)).and_then(|texture| {
                    texture
                        .decoded
                        .get_or_init(|| Some(image::load_from_memory(&texture.encoded).ok()?.into_rgba8()))
                        .as_ref()
                });
                surface
                    .triangles
                    .iter()
                    .for_each(|triangle| picture.fill(triangle.map(|index| corners[index]), surface, texture));
            }
        }
        picture
    }
}

fn light(normal: Vec3) -> f32 {
    const SUN: Vec3 = vec3(-0.35, 0.65, 0.67);
    0.5 + 0.55 * normal.dot(SUN).max(0.0) + 0.1 * normal.y
}

impl Picture {
    fn fill(&mut self, corners: [Corner; 3], surface: &Surface, texture: Option<&image::RgbaImage>) {
        let [a, b, c] = corners.map(|corner| corner.at.truncate());
        let area = (b - a).perp_dot(c - a);
        if !area.is_normal() {
            return;
        }
        let flat = (corners[1].at - corners[0].at).cross(corners[2].at - corners[0].at).normalize_or_zero()
            * vec3(1.0, -1.0, 1.0)
            * area.signum();
        let colors =
            corners.map(|corner| corner.color * light(if corner.normal == Vec3::ZERO { flat } else { corner.normal }));
        let depths = Vec3::from(corners.map(|corner| corner.at.z));
        let (low, high) = (a.min(b).min(c).round(), a.max(b).max(c).round());
        for y in low.y as usize..(high.y as usize).min(self.size[1]) {
            for x in low.x as usize..(high.x as usize).min(self.size[0]) {
                let (point, index) = (vec2(x as f32 + 0.5, y as f32 + 0.5), y * self.size[0] + x);
                let shares =
                    vec3((c - b).perp_dot(point - b), (a - c).perp_dot(point - c), (b - a).perp_dot(point - a)) / area;
                if shares.min_element() < 0.0 || shares.dot(depths) <= self.depths[index] {
                    continue;
                }
                let texel = texture.and_then(|texture| {
                    let uv =
                        (corners[0].uv * shares.x + corners[1].uv * shares.y + corners[2].uv * shares.z).fract_gl();
                    texture.get_pixel_checked(
                        (uv.x * texture.width() as f32) as u32,
                        (uv.y * texture.height() as f32) as u32,
                    )
                });
                let texel = texel.map_or(Vec4::splat(255.0), |texel| texel.0.map(f32::from).into());
                if !surface.is_cut_out || texel.w >= 128.0 {
                    let color = texel.truncate() * (colors[0] * shares.x + colors[1] * shares.y + colors[2] * shares.z);
                    (self.pixels[index], self.depths[index]) =
                        ([color.x as u8, color.y as u8, color.z as u8, 255], shares.dot(depths));
                }
            }
        }
    }
}
