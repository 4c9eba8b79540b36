//! Drawing a scene of posed models. It is done in software, so that it looks the same on every machine and in tests.

use std::collections::BTreeSet;
use std::sync::Arc;

use combowright_runtime::Time;
use glam::{Mat4, Quat, Vec2, Vec3, vec2, vec3};

use super::raster::Triangle;
use super::{Alpha, Model, Part, Picture, Pose, Surface, Texture, Vertex};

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

impl Camera {
    /// From the character's right, a little ahead of it.
    pub fn framing(model: &Model) -> Self {
        let pose = model.pose(model.idle(), Time::ZERO);
        let world = model.world_transforms(&pose);
        // What it holds would throw the frame off its body.
        let has_skin = model.parts.iter().any(|part| part.skin.is_some());
        let mut low = Vec3::INFINITY;
        let mut high = Vec3::NEG_INFINITY;
        for part in model.parts.iter().filter(|part| part.skin.is_some() == has_skin) {
            let deformer = Deformer::new(model, part, &pose, &world);
            let vertices = part.surfaces.iter().flat_map(|surface| deformer.vertices(surface));
            for vertex in vertices.filter(|vertex| vertex.position.is_finite()) {
                low = low.min(vertex.position);
                high = high.max(vertex.position);
            }
        }
        let crown = world.iter().map(|node| node.w_axis.y).fold(high.y, f32::max);
        let (feet, height) = if low.is_finite() && crown > low.y {
            (low.midpoint(high).with_y(low.y), crown - low.y)
        } else {
            (Vec3::ZERO, 1.0)
        };
        Self { yaw: 1.15, pitch: 0.2, zoom: 1.0, feet, height }
    }

    /// From the side of a fight, with a point of the ground in the middle and so many metres across the view's shorter side.
    pub fn over([x, y]: [f32; 2], metres: f32) -> Self {
        const HEIGHT: f32 = 1.3;
        Self { yaw: 1.35, pitch: 0.42, zoom: 1.65 * HEIGHT / metres, feet: vec3(y, 0.0, x), height: HEIGHT }
    }

    /// Where a point is in a view of a size. The point is a figure's position, and a height above that.
    pub fn project(self, size: [f32; 2], [x, y, height]: [f32; 3]) -> [f32; 2] {
        self.view(size.into()).transform_point3(vec3(y, height, x)).truncate().into()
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

/// What takes the vertices of one part to where a pose has them: its morph targets first, and then its skin or its node.
struct Deformer<'a> {
    morph_weights: &'a [f32],
    joints: Vec<Mat4>,
    node: Mat4,
}

impl<'a> Deformer<'a> {
    fn new(model: &Model, part: &Part, pose: &'a Pose, world: &[Mat4]) -> Self {
        let skin = part.skin.and_then(|skin| model.skins.get(skin));
        Self {
            morph_weights: pose.morph_weights(part.node),
            joints: skin.into_iter().flatten().map(|joint| world[joint.node] * joint.inverse_bind).collect(),
            node: world[part.node],
        }
    }

    /// A surface's vertices, in the model's space.
    fn vertices(&self, surface: &Surface) -> Vec<Vertex> {
        let mut vertices = surface.vertices.clone();
        for (target, &weight) in surface.morph_targets.iter().zip(self.morph_weights) {
            if weight == 0.0 {
                continue;
            }
            for (vertex, &offset) in vertices.iter_mut().zip(&target.positions) {
                vertex.position += offset * weight;
            }
            for (vertex, &offset) in vertices.iter_mut().zip(&target.normals) {
                vertex.normal += offset * weight;
            }
        }
        for (index, vertex) in vertices.iter_mut().enumerate() {
            let transform = self.transform(surface, index);
            vertex.position = transform.transform_point3(vertex.position);
            vertex.normal = transform.transform_vector3(vertex.normal).normalize_or_zero();
        }
        vertices
    }

    /// The weighted mean of the joints that pull on a vertex, or with none the part's node.
    fn transform(&self, surface: &Surface, vertex: usize) -> Mat4 {
        let mut sum = Mat4::ZERO;
        let mut total = 0.0;
        for set in &surface.influences {
            let (Some(joints), Some(weights)) = (set.joints.get(vertex), set.weights.get(vertex)) else { continue };
            for (&joint, &weight) in joints.iter().zip(weights) {
                if let Some(&joint) = self.joints.get(joint as usize).filter(|_| weight > 0.0) {
                    sum += joint * weight;
                    total += weight;
                }
            }
        }
        if total > 0.0 { sum * total.recip() } else { self.node }
    }
}

impl Texture {
    fn image(&self) -> Option<&image::RgbaImage> {
        self.decoded.get_or_init(|| Some(image::load_from_memory(&self.encoded).ok()?.into_rgba8())).as_ref()
    }
}

/// One character of a scene: a model in a pose, at a place on the ground.
#[derive(Clone)]
pub struct Figure {
    pub model: Arc<Model>,
    pub pose: Pose,
    /// In metres. The first axis runs the way that a figure faces at a `facing` of 0, and the second to its left.
    pub position: [f32; 2],
    /// In radians, counter-clockwise as seen from above.
    pub facing: f32,
    /// The names of the parts that are not drawn.
    pub hidden_parts: BTreeSet<String>,
}

/// Everything that one picture shows.
#[derive(Clone, PartialEq)]
pub struct Scene {
    pub figures: Vec<Figure>,
    pub camera: Camera,
    /// In pixels.
    pub size: [usize; 2],
}

impl PartialEq for Figure {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.model, &other.model)
            && (self.position, self.facing) == (other.position, other.facing)
            && self.pose == other.pose
            && self.hidden_parts == other.hidden_parts
    }
}

impl Figure {
    /// A whole model at the origin.
    pub fn new(model: Arc<Model>, pose: Pose) -> Self {
        Self { model, pose, position: [0.0; 2], facing: 0.0, hidden_parts: BTreeSet::new() }
    }

    /// Calls `draw` with each of its triangles, as a camera sees it in a view of a size.
    fn triangles<'a>(&'a self, camera: Camera, size: Vec2, mut draw: impl FnMut(Triangle<'a>)) {
        let model = &*self.model;
        let world = model.world_transforms(&self.pose);
        // A model faces +Z, and has +X to its left.
        let facing = Quat::from_rotation_y(self.facing);
        let place = Mat4::from_rotation_translation(facing, vec3(self.position[1], 0.0, self.position[0]));
        let view = camera.view(size) * place;
        let turn = camera.turn() * facing;
        for part in model.parts.iter().filter(|part| !self.hidden_parts.contains(&part.name)) {
            let deformer = Deformer::new(model, part, &self.pose, &world);
            for surface in &part.surfaces {
                let mut vertices = deformer.vertices(surface);
                for vertex in &mut vertices {
                    vertex.position = view.transform_point3(vertex.position);
                    vertex.normal = turn * vertex.normal;
                }
                let texture = surface.texture.and_then(|index| model.textures.get(index)?.image());
                for indices in &surface.triangles {
                    draw(Triangle { corners: indices.map(|index| vertices[index]), texture, alpha: surface.alpha });
                }
            }
        }
    }
}

impl Scene {
    pub fn picture(&self) -> Picture {
        let mut picture = Picture::new(self.size);
        let size = vec2(self.size[0] as f32, self.size[1] as f32);
        let mut translucent = Vec::new();
        for figure in &self.figures {
            figure.triangles(self.camera, size, |triangle| {
                if triangle.alpha == Alpha::Blend {
                    translucent.push(triangle);
                } else {
                    picture.fill(&triangle);
                }
            });
        }
        // What is seen through has to be there first.
        translucent.sort_by(|one, other| one.depth().total_cmp(&other.depth()));
        for triangle in &translucent {
            picture.fill(triangle);
        }
        picture
    }
}
