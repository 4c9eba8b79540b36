//! The characters that the editor shows: glTF and FBX models, their clips, and pictures of them. None of it is exported.

mod accessors;
mod animations;
mod cache;
mod cast;
mod fbx;
mod file;
mod meshes;
mod picture;
mod pose;
mod raster;
mod read;
mod retarget;
mod root_motion;
mod takes;

use std::path::Path;
use std::sync::OnceLock;

pub use cache::Models;
pub(crate) use cache::{FileStamp, stamp};
pub use cast::{Body, clips_named};
use combowright_runtime::Time;
use glam::{Mat4, Quat, Vec2, Vec3, Vec4};
pub use picture::{Camera, Figure, Scene};
pub use pose::Pose;
pub use raster::Picture;
pub(crate) use takes::{Takes, clip_title};

const NO_MESH: &str = "It has no mesh to draw.";
pub(crate) const LFS_POINTER: &str = "it is a Git LFS pointer; run `git lfs pull`";

/// Whether a file that starts with these bytes only stands for one that Git LFS has not fetched.
pub(crate) fn is_lfs_pointer(start: &[u8]) -> bool {
    start.starts_with(b"version https://git-lfs")
}

/// A character as a glTF or FBX file describes it.
pub struct Model {
    /// The nodes' indices, with parents before their children.
    order: Vec<usize>,
    nodes: Vec<Node>,
    skins: Vec<Vec<Joint>>,
    textures: Vec<Texture>,
    pub parts: Vec<Part>,
    pub clips: Vec<Clip>,
    omissions: Omissions,
    /// The files beside it that it draws on.
    companions: Vec<std::path::PathBuf>,
}

/// The sentences that say what a file holds and its picture lacks, each once.
#[derive(Default)]
struct Omissions(Vec<String>);

impl Omissions {
    fn note(&mut self, sentence: impl Into<String>) {
        let sentence = sentence.into();
        if !self.0.contains(&sentence) {
            self.0.push(sentence);
        }
    }
}

/// A node of the model's tree, as it is at rest.
struct Node {
    name: String,
    parent: Option<usize>,
    rest: Transform,
    /// One weight for each morph target of its mesh.
    morph_weights: Vec<f32>,
}

/// Where a node stands in its parent.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Transform {
    translation: Vec3,
    rotation: Quat,
    scale: Vec3,
}

impl Transform {
    const IDENTITY: Self = Self { translation: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE };

    fn matrix(self) -> Mat4 {
        Mat4::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }
}

/// A node that a skin's vertices follow.
struct Joint {
    node: usize,
    inverse_bind: Mat4,
}

/// A mesh, on its node or its skin.
pub struct Part {
    pub name: String,
    node: usize,
    skin: Option<usize>,
    surfaces: Vec<Surface>,
}

/// The triangles of a mesh that have one material.
struct Surface {
    vertices: Vec<Vertex>,
    triangles: Vec<[usize; 3]>,
    influences: Vec<Influences>,
    morph_targets: Vec<MorphTarget>,
    texture: Option<usize>,
    alpha: Alpha,
}

/// What a surface's alpha means.
#[derive(Clone, Copy, PartialEq)]
enum Alpha {
    Opaque,
    /// What is less opaque than the cutoff is left out, and the rest is opaque.
    Mask {
        cutoff: f32,
    },
    Blend,
}

/// A corner of a surface's triangles.
#[derive(Clone, Copy)]
struct Vertex {
    position: Vec3,
    /// Zero where the file has none that can be used.
    normal: Vec3,
    uv: Vec2,
    /// In sRGB and alpha, with the material's colour multiplied in.
    color: Vec4,
}

/// Four of the joints that pull on each vertex of a surface, and how hard.
struct Influences {
    joints: Vec<[f32; 4]>,
    weights: Vec<[f32; 4]>,
}

/// What is added to each vertex of a surface at a weight of 1.
struct MorphTarget {
    positions: Vec<Vec3>,
    normals: Vec<Vec3>,
}

/// An image. It is decoded when it is first drawn, which validating never does.
struct Texture {
    encoded: Vec<u8>,
    decoded: OnceLock<Option<image::RgbaImage>>,
}

/// One animation of a model.
pub struct Clip {
    pub name: String,
    /// The time of its last key, or zero if that is not known.
    pub length: Time,
    pub is_length_known: bool,
    channels: Vec<pose::Channel>,
}

impl Model {
    /// Reads a glTF, GLB or FBX file, or says why not.
    pub fn read(path: &Path) -> Result<Self, String> {
        if fbx::is_fbx(path) { Self::read_fbx(path) } else { Self::read_gltf(path) }
    }

    /// Whether it has anything to draw. A file of animation alone does not.
    pub fn has_mesh(&self) -> bool {
        !self.parts.is_empty()
    }

    /// What the file holds that is not drawn, or not drawn as it is meant, each in a sentence.
    pub fn omissions(&self) -> &[String] {
        &self.omissions.0
    }

    pub fn clip(&self, name: &str) -> Option<&Clip> {
        self.clips.iter().find(|clip| clip.name == name)
    }

    /// What the character does between abilities.
    pub fn idle(&self) -> Option<&Clip> {
        self.clips.iter().filter(|clip| clip.name.to_lowercase().contains("idle")).min_by_key(|clip| clip.name.len())
    }
}
