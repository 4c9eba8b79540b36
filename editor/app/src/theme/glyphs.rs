//! The input glyphs, from `icons/input`.

use combowright_runtime::assets::{Direction, InputKind};
use egui::{Color32, ColorImage, Painter, Rect, TextureHandle, TextureOptions, emath::Rot2, pos2};
use include_dir::Dir;

/// A glyph is the picture of a direction or of a way to use a button.
#[derive(Clone, Copy)]
pub enum Glyph {
    Stick(Direction),
    Button(InputKind),
}

const FILES: [&str; 6] = ["arrow", "neutral", "press", "release", "hold", "auto"];

/// These are the glyphs' textures.
pub struct Glyphs([Option<TextureHandle>; FILES.len()]);

impl Glyphs {
    pub fn load(context: &egui::Context, icons: &Dir<'_>) -> Self {
        Self(FILES.map(|name| {
            let image =
                eframe::icon_data::from_png_bytes(icons.get_file(format!("input/{name}.png"))?.contents()).ok()?;
            let image = ColorImage::from_rgba_unmultiplied([image.width as usize, image.height as usize], &image.rgba);
            Some(context.load_texture(name, image, TextureOptions::LINEAR))
        }))
    }

    /// Forward points right, as in fighting games' notation, so left is up.
    pub fn paint(&self, painter: &Painter, rect: Rect, glyph: Glyph, tint: Color32) {
        use Direction::*;
        let (file, eighths) = match glyph {
            Glyph::Stick(direction) => {
                let clockwise = [Forward, ForwardRight, Right, BackRight, Back, BackLeft, Left, ForwardLeft];
                clockwise.iter().position(|&known| known == direction).map_or((1, 0), |eighths| (0, eighths))
            }
            Glyph::Button(InputKind::Release) => (3, 0),
            Glyph::Button(InputKind::Hold) => (4, 0),
            Glyph::Button(InputKind::Auto) => (5, 0),
            Glyph::Button(_) => (2, 0),
        };
        if let Some(texture) = &self.0[file] {
            let mut mesh = egui::Mesh::with_texture(texture.id());
            mesh.add_rect_with_uv(rect, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), tint);
            mesh.rotate(Rot2::from_angle(eighths as f32 * std::f32::consts::FRAC_PI_4), rect.center());
            painter.add(mesh);
        }
    }
}
