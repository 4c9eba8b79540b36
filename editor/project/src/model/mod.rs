//! The characters that the editor shows: glTF models, their clips, and pictures of them. None of it is exported.

mod buffers;
mod picture;
mod pose;
mod read;
mod shelf;

use std::sync::OnceLock;

use combowright_runtime::Time;
use glam::{Mat4, Quat, Vec2, Vec3, Vec4};
pub use picture::{Camera, Picture};
pub use pose::Pose;
pub use shelf::Models;

pub struct Model {
    /// Parents stand before their children.
    order: Vec<usize>,
    nodes: Vec<Node>,
    skins: Vec<Vec<(usize, Mat4)>>,
    textures: Vec<Texture>,
    pub parts: Vec<Part>,
    pub clips: Vec<Clip>,
    /// The files beside it that it draws on.
    companions: Vec<std::path::PathBuf>,
}

struct Node {
    parent: Option<usize>,
    rest: Transform,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Transform {
    translation: Vec3,
    rotation: Quat,
    scale: Vec3,
}

/// A mesh, on its node or its skin.
pub struct Part {
    pub name: String,
    node: usize,
    skin: Option<usize>,
    surfaces: Vec<Surface>,
}

struct Surface {
    vertices: Vec<Vertex>,
    triangles: Vec<[usize; 3]>,
    texture: Option<usize>,
    /// Whether what is less than half opaque is left out.
    is_cut_out: bool,
}

#[derive(Clone, Copy)]
struct Vertex {
    position: Vec3,
    normal: Vec3,
    uv: Vec2,
    /// In sRGB, with the material's colour multiplied in.
    color: Vec3,
    joints: Vec4,
    weights: Vec4,
}

/// It is decoded when it is first drawn, which validating never does.
struct Texture {
    encoded: Vec<u8>,
    decoded: OnceLock<Option<image::RgbaImage>>,
}

pub struct Clip {
    pub name: String,
    pub length: Time,
    channels: Vec<pose::Channel>,
}

impl Model {
    pub fn clip(&self, name: &str) -> Option<&Clip> {
        self.clips.iter().find(|clip| clip.name == name)
    }

    /// What the character does between abilities.
    pub fn idle(&self) -> Option<&Clip> {
        self.clips.iter().filter(|clip| clip.name.to_lowercase().contains("idle")).min_by_key(|clip| clip.name.len())
    }
}
