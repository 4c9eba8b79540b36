//! Filling triangles with pixels.

use glam::{Vec3, Vec4, vec2, vec3};
use image::RgbaImage;

use super::{Alpha, Vertex};

/// Rows of premultiplied sRGBA, from the top.
pub struct Picture {
    pub size: [usize; 2],
    pub pixels: Vec<[u8; 4]>,
    depths: Vec<f32>,
}

/// A triangle whose corners are in pixels, with z towards the viewer.
pub(super) struct Triangle<'a> {
    pub corners: [Vertex; 3],
    pub texture: Option<&'a RgbaImage>,
    pub alpha: Alpha,
}

/// How brightly a face with this normal is lit.
fn light(normal: Vec3) -> f32 {
    const SUN: Vec3 = vec3(-0.35, 0.65, 0.67);
    0.5 + 0.55 * normal.dot(SUN).max(0.0) + 0.1 * normal.y
}

impl Triangle<'_> {
    /// A measure of how near the viewer it is, to sort by.
    pub fn depth(&self) -> f32 {
        self.corners.iter().map(|corner| corner.position.z).sum()
    }

    /// The corners' colours, lit. A corner with no normal is lit as the flat triangle is.
    fn lit_colors(&self, area: f32) -> [Vec4; 3] {
        let [a, b, c] = self.corners.map(|corner| corner.position);
        let flat = (b - a).cross(c - a).normalize_or_zero() * vec3(1.0, -1.0, 1.0) * area.signum();
        self.corners.map(|corner| {
            let normal = if corner.normal == Vec3::ZERO { flat } else { corner.normal };
            corner.color * Vec3::splat(light(normal)).extend(1.0)
        })
    }

    /// The texture's colour, from 0 to 255, at a point that is given by each corner's share in it.
    fn texel(&self, shares: Vec3) -> Vec4 {
        let texel = self.texture.and_then(|texture| {
            let [a, b, c] = &self.corners;
            let uv = (a.uv * shares.x + b.uv * shares.y + c.uv * shares.z).fract_gl();
            texture.get_pixel_checked((uv.x * texture.width() as f32) as u32, (uv.y * texture.height() as f32) as u32)
        });
        texel.map_or(Vec4::splat(255.0), |texel| texel.0.map(f32::from).into())
    }
}

impl Picture {
    pub(super) fn new(size: [usize; 2]) -> Self {
        Self { size, pixels: vec![[0; 4]; size[0] * size[1]], depths: vec![f32::MIN; size[0] * size[1]] }
    }

    pub(super) fn fill(&mut self, triangle: &Triangle<'_>) {
        let [a, b, c] = triangle.corners.map(|corner| corner.position.truncate());
        let area = (b - a).perp_dot(c - a);
        if !area.is_normal() {
            return;
        }
        let colors = triangle.lit_colors(area);
        let depths = Vec3::from(triangle.corners.map(|corner| corner.position.z));
        let low = a.min(b).min(c).round();
        let high = a.max(b).max(c).round();
        for y in low.y as usize..(high.y as usize).min(self.size[1]) {
            for x in low.x as usize..(high.x as usize).min(self.size[0]) {
                let point = vec2(x as f32 + 0.5, y as f32 + 0.5);
                let index = y * self.size[0] + x;
                let shares =
                    vec3((c - b).perp_dot(point - b), (a - c).perp_dot(point - c), (b - a).perp_dot(point - a)) / area;
                let depth = shares.dot(depths);
                if shares.min_element() >= 0.0 && depth > self.depths[index] {
                    let color = colors[0] * shares.x + colors[1] * shares.y + colors[2] * shares.z;
                    self.put(index, depth, triangle.texel(shares) * color, triangle.alpha);
                }
            }
        }
    }

    /// Draws one pixel. `color` is from 0 to 255, and not premultiplied.
    fn put(&mut self, index: usize, depth: f32, color: Vec4, alpha: Alpha) {
        let opacity = (color.w / 255.0).clamp(0.0, 1.0);
        let opaque = color.with_w(255.0).min(Vec4::splat(255.0));
        let pixel = match alpha {
            // Interpolation may leave a full alpha a hair short of a cutoff of 1.
            Alpha::Mask { cutoff } if opacity + 1e-4 < cutoff => return,
            Alpha::Opaque | Alpha::Mask { .. } => {
                self.depths[index] = depth;
                opaque
            }
            Alpha::Blend => Vec4::from(self.pixels[index].map(f32::from)).lerp(opaque, opacity).round(),
        };
        self.pixels[index] = pixel.to_array().map(|channel| channel as u8);
    }
}
