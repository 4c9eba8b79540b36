//! Reading a glTF model. Its clips are what a project depends on, so a fault in anything else only keeps that from being
//! drawn, and is noted.

use std::path::Path;

use glam::{Mat4, Quat, Vec3};
use gltf::json;
use image::ImageFormat;
use serde_json::Value;

use super::file::{GltfFile, ReadError, index, items, parse};
use super::{Joint, Model, Node, Omissions, Texture, Transform};

/// The extensions that are drawn, or that are reported where they are met.
const KNOWN_EXTENSIONS: [&str; 9] = [
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_animation_pointer",
    "KHR_draco_mesh_compression",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_texture_basisu",
    "KHR_texture_transform",
];

impl Model {
    pub(super) fn read_gltf(path: &Path) -> Result<Self, String> {
        let mut file = GltfFile::open(path)?;
        let mut omissions = Omissions::default();
        let mut nodes = file.nodes(&mut omissions);
        let order = link_nodes(&file, &mut nodes, &mut omissions);
        let shown = file.default_scene(&nodes, &order, &mut omissions);
        let parts = file.parts(&shown, &mut omissions);
        let skins = file.all("skins").iter().map(|skin| file.skin(skin, &mut omissions)).collect();
        let clips = file.clips(&mut omissions)?;
        let mut textures = Vec::new();
        for image in 0..file.all("images").len() {
            let is_drawn = parts.iter().flat_map(|part| &part.surfaces).any(|surface| surface.texture == Some(image));
            let encoded = if is_drawn { file.image(image, &mut omissions) } else { Vec::new() };
            textures.push(Texture { encoded, decoded: Default::default() });
        }
        for extension in file.all("extensionsRequired").iter().filter_map(Value::as_str) {
            if !KNOWN_EXTENSIONS.contains(&extension) {
                omissions.note(format!("What {extension} adds is not drawn."));
            }
        }
        Ok(Self { order, nodes, skins, textures, parts, clips, omissions, companions: file.companions })
    }
}

fn rest_transform(node: &json::Node) -> Transform {
    if let Some(matrix) = &node.matrix {
        let (scale, rotation, translation) = Mat4::from_cols_array(matrix).to_scale_rotation_translation();
        return Transform { translation, rotation, scale };
    }
    Transform {
        translation: node.translation.map_or(Vec3::ZERO, Vec3::from),
        rotation: node.rotation.map_or(Quat::IDENTITY, |rotation| Quat::from_array(rotation.0)),
        scale: node.scale.map_or(Vec3::ONE, Vec3::from),
    }
}

/// Gives each node its parent, and returns an order with parents first. Nodes that form a loop are left out of it.
fn link_nodes(file: &GltfFile, nodes: &mut [Node], omissions: &mut Omissions) -> Vec<usize> {
    let mut is_tree = true;
    let mut children = vec![Vec::new(); nodes.len()];
    for (parent, node) in file.all("nodes").iter().enumerate() {
        for child in items(&node["children"]).iter().filter_map(index) {
            match nodes.get_mut(child).filter(|child| child.parent.is_none()) {
                Some(node) => {
                    node.parent = Some(parent);
                    children[parent].push(child);
                }
                None => is_tree = false,
            }
        }
    }
    let mut order: Vec<_> = (0..nodes.len()).filter(|&index| nodes[index].parent.is_none()).collect();
    let mut visited = 0;
    while let Some(&parent) = order.get(visited) {
        order.append(&mut children[parent]);
        visited += 1;
    }
    if !is_tree || order.len() < nodes.len() {
        omissions.note("Its nodes do not form a tree, so some are out of place or not drawn.");
    }
    order
}

impl GltfFile {
    /// The nodes at rest, without their parents.
    fn nodes(&self, omissions: &mut Omissions) -> Vec<Node> {
        let mut nodes = Vec::new();
        for json in self.all("nodes") {
            let node = parse::<json::Node>(json);
            if node.is_none() {
                omissions.note("A damaged node stands where its parent does.");
            }
            let mesh = index(&json["mesh"]).map_or(&Value::Null, |mesh| &self.json["meshes"][mesh]);
            let mut morph_weights: Vec<f32> = parse(&json["weights"]).or(parse(&mesh["weights"])).unwrap_or_default();
            morph_weights.resize(self.morph_target_count(nodes.len()), 0.0);
            nodes.push(Node {
                name: json["name"].as_str().unwrap_or_default().into(),
                parent: None,
                rest: node.as_ref().map_or(Transform::IDENTITY, rest_transform),
                morph_weights,
            });
        }
        nodes
    }

    /// How many morph targets a node's mesh has.
    pub(super) fn morph_target_count(&self, node: usize) -> usize {
        let mesh = index(&self.json["nodes"][node]["mesh"]).map_or(&Value::Null, |mesh| &self.json["meshes"][mesh]);
        items(&mesh["primitives"]).iter().map(|primitive| items(&primitive["targets"]).len()).max().unwrap_or(0)
    }

    /// The nodes to draw: those of the default scene, or else of the first. A file with no scenes shows them all.
    fn default_scene(&self, nodes: &[Node], order: &[usize], omissions: &mut Omissions) -> Vec<usize> {
        let scenes = self.all("scenes");
        let scene = index(&self.json["scene"]).and_then(|default| scenes.get(default)).or(scenes.first());
        let mut is_shown = vec![false; nodes.len()];
        for root in scene.iter().flat_map(|scene| items(&scene["nodes"])).filter_map(index) {
            if let Some(is_shown) = is_shown.get_mut(root) {
                *is_shown = true;
            }
        }
        for &node in order {
            is_shown[node] |= scene.is_none() || nodes[node].parent.is_some_and(|parent| is_shown[parent]);
        }
        let shown: Vec<_> = (0..nodes.len()).filter(|&node| is_shown[node]).collect();
        if shown.iter().all(|&node| self.json["nodes"][node]["mesh"].is_null()) {
            omissions.note(if self.all("meshes").is_empty() {
                super::NO_MESH
            } else {
                "Its default scene has no mesh, and no other scene is drawn."
            });
        }
        shown
    }

    /// A skin's joints, or none if it cannot be read.
    fn skin(&self, skin: &Value, omissions: &mut Omissions) -> Vec<Joint> {
        let read = || {
            let matrices =
                index(&skin["inverseBindMatrices"]).map_or(Ok(Vec::new()), |accessor| self.read(accessor))?;
            let mut joints = Vec::new();
            for (number, node) in items(&skin["joints"]).iter().enumerate() {
                joints.push(Joint {
                    node: index(node).filter(|&node| node < self.all("nodes").len()).ok_or(ReadError::Damaged)?,
                    inverse_bind: matrices.get(number).map_or(Mat4::IDENTITY, Mat4::from_cols_array),
                });
            }
            Ok(joints)
        };
        read().unwrap_or_else(|cause: ReadError| {
            omissions.note(format!("A mesh does not follow its skin: {cause}."));
            Vec::new()
        })
    }

    /// An image's bytes, or none if it cannot be drawn.
    fn image(&mut self, number: usize, omissions: &mut Omissions) -> Vec<u8> {
        let image = self.json["images"][number].clone();
        let bytes = match (index(&image["bufferView"]), image["uri"].as_str()) {
            (Some(view), _) => self.view(view).map(|view| view.bytes.to_vec()),
            (None, Some(uri)) => self.fetch(uri),
            (None, None) => Err(ReadError::Damaged),
        };
        match bytes {
            Ok(bytes) if matches!(image::guess_format(&bytes), Ok(ImageFormat::Png | ImageFormat::Jpeg)) => {
                return bytes;
            }
            Ok(_) => omissions.note(super::meshes::FOREIGN_TEXTURE),
            Err(cause) => omissions.note(format!("A texture is not drawn: {cause}.")),
        }
        Vec::new()
    }
}
