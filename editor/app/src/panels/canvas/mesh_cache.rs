//! Painting that is tessellated once, and then placed on each frame wherever the camera has taken it.
//!
//! A cached mesh travels as the mesh of a galley. That is the one shape that egui shares rather than copies, and whose
//! texture coordinates it scales at the end of the frame, when the font atlas has stopped growing.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Weak};

use egui::epaint::mutex::Mutex;
use egui::epaint::text::{Row, RowVisuals};
use egui::epaint::{Tessellator, TextureAtlas};
use egui::text::LayoutJob;
use egui::{Color32, Context, Galley, Id, LayerId, Mesh, Order, Painter, Pos2, Rect, Shape, TextureId, vec2};

/// The meshes of this frame and the last, by what they show. `Inputs` is all else that they depend on.
pub struct MeshCache<Item, Inputs> {
    inputs: Option<Inputs>,
    /// egui starts a new one when it is full, or when the fonts or the scale change.
    atlas: Weak<Mutex<TextureAtlas>>,
    /// While the inputs change on every frame, as in a drag, a mesh would never be used twice.
    is_steady: bool,
    last: HashMap<Item, CachedMesh>,
    present: HashMap<Item, CachedMesh>,
}

impl<Item, Inputs> Default for MeshCache<Item, Inputs> {
    fn default() -> Self {
        Self { inputs: None, atlas: Weak::new(), is_steady: false, last: HashMap::new(), present: HashMap::new() }
    }
}

impl<Item: Eq + Hash, Inputs: PartialEq> MeshCache<Item, Inputs> {
    /// Begins a frame, and drops what the last one did not show.
    pub fn begin_frame(&mut self, context: &Context, inputs: Inputs) {
        let atlas = Arc::downgrade(&context.fonts(|fonts| fonts.texture_atlas()));
        self.is_steady = self.inputs.as_ref() == Some(&inputs) && self.atlas.ptr_eq(&atlas);
        if !self.is_steady {
            self.present.clear();
        }
        self.inputs = Some(inputs);
        self.atlas = atlas;
        std::mem::swap(&mut self.last, &mut self.present);
        self.present.clear();
    }

    /// What `paint` paints, if it is not known yet. `at` is a point on the screen that the item moves with.
    pub fn shape(&mut self, context: &Context, item: Item, at: Pos2, paint: impl FnOnce(&Painter)) -> Shape {
        if !self.is_steady {
            return Shape::Vec(painted(context, paint));
        }
        let mesh = self.last.remove(&item).unwrap_or_else(|| CachedMesh::new(context, at, painted(context, paint)));
        let shape = mesh.placed(at);
        self.present.insert(item, mesh);
        shape
    }
}

fn painted(context: &Context, paint: impl FnOnce(&Painter)) -> Vec<Shape> {
    let layer = LayerId::new(Order::Background, Id::new("mesh cache"));
    paint(&Painter::new(context.clone(), layer, Rect::EVERYTHING));
    let list = context.graphics_mut(|layers| std::mem::take(layers.entry(layer)));
    list.all_entries().map(|clipped| clipped.shape.clone()).collect()
}

/// One thing, tessellated.
struct CachedMesh {
    body: Arc<Galley>,
    /// What has a texture of its own, which lies on top.
    images: Vec<Mesh>,
}

impl CachedMesh {
    fn new(context: &Context, at: Pos2, shapes: Vec<Shape>) -> Self {
        let pixels_per_point = context.pixels_per_point();
        let mut tessellator = in_texels(context);
        let mut body = Mesh::default();
        let mut images = Vec::new();
        for shape in shapes {
            match shape {
                Shape::Mesh(mut image) if image.texture_id != TextureId::default() => {
                    image.translate(-at.to_vec2());
                    images.push(image);
                }
                shape => tessellator.tessellate_shape(shape, &mut body),
            }
        }
        // egui puts a galley on a whole pixel.
        body.translate(-(at.to_vec2() * pixels_per_point).round() / pixels_per_point);
        Self { body: Arc::new(galley(body, pixels_per_point)), images }
    }

    fn placed(&self, at: Pos2) -> Shape {
        let body = Shape::galley(at, self.body.clone(), Color32::WHITE);
        let image = |image: &Mesh| {
            let mut image = image.clone();
            image.translate(at.to_vec2());
            Shape::Mesh(image)
        };
        if self.images.is_empty() {
            body
        } else {
            Shape::Vec([body].into_iter().chain(self.images.iter().map(image)).collect())
        }
    }
}

/// A tessellator whose texture coordinates are a galley's.
fn in_texels(context: &Context) -> Tessellator {
    let atlas = context.fonts(|fonts| fonts.texture_atlas());
    let (mut discs, [width, height]) = {
        let atlas = atlas.lock();
        (atlas.prepared_discs(), atlas.size())
    };
    let texels = |uv: Pos2| (uv.to_vec2() * vec2(width as f32, height as f32)).to_pos2();
    for disc in discs.iter_mut() {
        disc.uv = Rect::from_min_max(texels(disc.uv.min), texels(disc.uv.max));
    }
    Tessellator::new(context.pixels_per_point(), context.tessellation_options(|options| *options), [1, 1], discs)
}

fn galley(mesh: Mesh, pixels_per_point: f32) -> Galley {
    let rect = mesh.calc_bounds();
    let num_vertices = mesh.vertices.len();
    let num_indices = mesh.indices.len();
    let visuals = RowVisuals { mesh, mesh_bounds: rect, ..RowVisuals::default() };
    Galley {
        // One with no text is skipped.
        job: LayoutJob::single_section(" ".into(), Default::default()).into(),
        rows: vec![Row { section_index_at_start: 0, glyphs: Vec::new(), rect, visuals, ends_with_newline: false }],
        elided: false,
        rect,
        mesh_bounds: rect,
        num_vertices,
        num_indices,
        pixels_per_point,
    }
}

#[cfg(test)]
mod tests {
    use egui::epaint::{Primitive, Vertex};
    use egui::{Align2, FontId, pos2};

    use super::*;

    fn figure(painter: &Painter, at: Pos2) {
        painter.rect(Rect::from_min_size(at, vec2(90.0, 40.0)), 6.0, Color32::GRAY, (1.0, Color32::RED));
        painter.circle_filled(at, 4.5, Color32::BLUE);
        painter.text(at + vec2(8.0, 8.0), Align2::LEFT_TOP, "slash", FontId::proportional(13.0), Color32::WHITE);
        let uv = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
        painter.image(TextureId::User(1), Rect::from_min_size(at, vec2(15.0, 15.0)), uv, Color32::WHITE);
    }

    /// The corners of a frame's triangles.
    fn frame(context: &Context, mut paint: impl FnMut(&Painter)) -> Vec<(TextureId, Vertex)> {
        let output = context.run(Default::default(), |context| paint(&context.layer_painter(LayerId::background())));
        let mut corners = Vec::new();
        for clipped in context.tessellate(output.shapes, output.pixels_per_point) {
            let Primitive::Mesh(mesh) = clipped.primitive else { continue };
            corners.extend(mesh.indices.iter().map(|&index| (mesh.texture_id, mesh.vertices[index as usize])));
        }
        corners
    }

    #[test]
    fn a_cached_mesh_looks_as_if_painted_afresh_wherever_it_is_placed_and_whatever_happens_to_the_atlas() {
        let context = Context::default();
        let mut cache = MeshCache::default();
        let mut painted = Vec::new();
        let mut atlases = Vec::new();
        for step in 0..10_u8 {
            context.set_pixels_per_point(if step < 4 { 1.0 } else { 2.0 });
            let at = pos2(20.0 + 7.0 * f32::from(step), 30.0);
            let placed = frame(&context, |painter| {
                cache.begin_frame(&context, step < 7);
                painter.add(cache.shape(&context, (), at, |painter| {
                    painted.push(step);
                    figure(painter, at);
                }));
                // Text of a new size, after the mesh is placed.
                let size = FontId::proportional(20.0 + 30.0 * f32::from(step % 4));
                _ = painter.layout_no_wrap(('A'..='Z').collect(), size, Color32::WHITE);
                atlases.push(context.fonts(|fonts| fonts.font_image_size()));
            });
            let fresh = frame(&context, |painter| figure(painter, at));
            assert_eq!(placed.len(), fresh.len());
            for ((texture, one), (expected, other)) in placed.into_iter().zip(fresh) {
                assert_eq!((texture, one.color), (expected, other.color));
                assert!(one.pos.distance(other.pos) < 1e-3 && one.uv.distance(other.uv) < 1e-6, "{one:?} {other:?}");
            }
        }
        assert_ne!(atlases[1], atlases[3], "the atlas grew");
        assert_eq!(painted, [0, 1, 4, 5, 7, 8]);
    }
}
