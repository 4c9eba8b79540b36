//! The meshes of an FBX file, with their materials and skins.

use std::collections::BTreeMap;
use std::path::Path;

use glam::{Vec2, Vec3, vec2, vec3};
use image::ImageFormat;

use super::{index_of, matrix, vector};
use crate::model::file::read_bytes;
use crate::model::meshes::FOREIGN_TEXTURE;
use crate::model::{Alpha, Influences, Joint, Model, NO_MESH, Part, Surface, Texture, Vertex};

/// Gives a model a part for each mesh of the scene.
pub(super) fn add(model: &mut Model, scene: &ufbx::Scene, path: &Path) {
    let mut reader = MeshReader { model, path, textures: BTreeMap::new() };
    for node in &scene.nodes {
        if let Some(mesh) = &node.mesh {
            reader.add_part(node, mesh);
        }
    }
    if model.parts.is_empty() {
        model.omissions.note(NO_MESH);
    }
}

struct MeshReader<'a> {
    model: &'a mut Model,
    path: &'a Path,
    /// For each of the file's textures that has been met, its index in the model if it can be drawn.
    textures: BTreeMap<u32, Option<usize>>,
}

impl MeshReader<'_> {
    fn add_part(&mut self, node: &ufbx::Node, mesh: &ufbx::Mesh) {
        let skin = mesh.skin_deformers.first().map(|skin| &**skin);
        if !mesh.blend_deformers.is_empty() {
            self.model.omissions.note("The blend shapes of an FBX file are not drawn.");
        }
        let mut surfaces = Vec::new();
        for part in &mesh.material_parts {
            let material = node.materials.get(part.index as usize);
            let base_color = material.map(|material| &material.pbr.base_color);
            let texture = base_color.and_then(|map| self.texture(map.texture.as_ref()?));
            let color = match base_color {
                _ if texture.is_some() => Vec3::ONE,
                Some(map) if map.has_value => {
                    vec3(map.value_vec4.x as f32, map.value_vec4.y as f32, map.value_vec4.z as f32).powf(1.0 / 2.2)
                }
                _ => Vec3::splat(0.8),
            };
            surfaces.push(Surface { texture, ..surface(mesh, part, skin, color) });
        }
        let skin = skin.map(|skin| {
            self.model.skins.push(joints(skin, node));
            self.model.skins.len() - 1
        });
        // A mesh that is offset from its node hangs from a nameless helper below it.
        let named = node.parent.as_deref().filter(|_| node.is_geometry_transform_helper).unwrap_or(node);
        self.model.parts.push(Part { name: named.element.name.to_string(), node: index_of(node), skin, surfaces });
    }

    fn texture(&mut self, texture: &ufbx::Texture) -> Option<usize> {
        if let Some(&known) = self.textures.get(&texture.element.typed_id) {
            return known;
        }
        let index = self.image(texture).map(|encoded| {
            self.model.textures.push(Texture { encoded, decoded: Default::default() });
            self.model.textures.len() - 1
        });
        self.textures.insert(texture.element.typed_id, index);
        index
    }

    /// A texture's bytes: those in the file, or those of the file that it names.
    fn image(&mut self, texture: &ufbx::Texture) -> Option<Vec<u8>> {
        let bytes = if texture.content.is_empty() { self.image_beside(texture)? } else { texture.content.to_vec() };
        if !matches!(image::guess_format(&bytes), Ok(ImageFormat::Png | ImageFormat::Jpeg)) {
            self.model.omissions.note(FOREIGN_TEXTURE);
            return None;
        }
        Some(bytes)
    }

    /// The path in the file is often one on the artist's machine, so the model's own folder is tried too.
    fn image_beside(&mut self, texture: &ufbx::Texture) -> Option<Vec<u8>> {
        let relative = texture.relative_filename.replace('\\', "/");
        let name = relative.rsplit('/').next().unwrap_or_default();
        let places = [relative.as_str(), name].map(|file| crate::storage::in_any_case(&self.path.with_file_name(file)));
        let found = places.iter().filter(|path| Path::new(&relative).is_relative() || **path == places[1]);
        let bytes = found.clone().find_map(|path| read_bytes(path).ok());
        self.model.companions.extend(found.cloned());
        if bytes.is_none() {
            self.model.omissions.note(format!("A texture is not drawn: it needs {name}, and there is no such file."));
        }
        bytes
    }
}

fn joints(skin: &ufbx::SkinDeformer, mesh_node: &ufbx::Node) -> Vec<Joint> {
    let joint = |cluster: &ufbx::SkinCluster| Joint {
        node: index_of(cluster.bone_node.as_deref().unwrap_or(mesh_node)),
        inverse_bind: matrix(&cluster.geometry_to_bone),
    };
    skin.clusters.iter().map(|cluster| joint(cluster)).collect()
}

/// The faces of one material, as triangles. Corners that are alike in all become one vertex.
fn surface(mesh: &ufbx::Mesh, part: &ufbx::MeshPart, skin: Option<&ufbx::SkinDeformer>, color: Vec3) -> Surface {
    let mut corners = Vec::new();
    let mut buffer = vec![0; 3 * mesh.max_face_triangles];
    for &face in &part.face_indices {
        let face = mesh.faces[face as usize];
        if face.num_indices >= 3 {
            let count = mesh.triangulate_face(&mut buffer, face) as usize;
            corners.extend(buffer[..3 * count].iter().map(|&corner| corner as usize));
        }
    }
    let mut vertices = Vec::new();
    let mut points = Vec::new();
    let mut known = BTreeMap::new();
    let mut indices = Vec::new();
    for corner in corners {
        let Some(&point) = mesh.vertex_indices.get(corner) else { break };
        let vertex = vertex(mesh, corner, color);
        let likeness = (point, vertex.normal.to_array().map(f32::to_bits), vertex.uv.to_array().map(f32::to_bits));
        let index = *known.entry(likeness).or_insert(vertices.len());
        if index == vertices.len() {
            vertices.push(vertex);
            points.push(point as usize);
        }
        indices.push(index);
    }
    Surface {
        vertices,
        triangles: indices.as_chunks().0.to_vec(),
        influences: skin.map(|skin| influences(skin, &points)).unwrap_or_default(),
        morph_targets: Vec::new(),
        texture: None,
        alpha: Alpha::Opaque,
    }
}

/// An attribute's value at a corner, if the mesh has it.
fn at_corner<T: Copy>(values: &[T], indices: &[u32], corner: usize) -> Option<T> {
    values.get(*indices.get(corner)? as usize).copied()
}

fn vertex(mesh: &ufbx::Mesh, corner: usize, color: Vec3) -> Vertex {
    let position = at_corner(&mesh.vertex_position.values, &mesh.vertex_position.indices, corner);
    let normal = at_corner(&mesh.vertex_normal.values, &mesh.vertex_normal.indices, corner);
    let uv = at_corner(&mesh.vertex_uv.values, &mesh.vertex_uv.indices, corner);
    Vertex {
        position: position.map_or(Vec3::ZERO, vector),
        normal: normal.map_or(Vec3::ZERO, vector).normalize_or_zero(),
        // FBX counts an image's rows from the bottom.
        uv: uv.map_or(Vec2::ZERO, |uv| vec2(uv.x as f32, 1.0 - uv.y as f32)),
        color: color.extend(1.0),
    }
}

/// The joints that pull on each of some points of a mesh, in sets of four. The library lists the strongest first.
fn influences(skin: &ufbx::SkinDeformer, points: &[usize]) -> Vec<Influences> {
    const MOST_SETS: usize = 4;
    let empty = |_| Influences { joints: vec![[0.0; 4]; points.len()], weights: vec![[0.0; 4]; points.len()] };
    let mut sets: Vec<_> = (0..skin.max_weights_per_vertex.div_ceil(4).min(MOST_SETS)).map(empty).collect();
    for (vertex, &point) in points.iter().enumerate() {
        let Some(point) = skin.vertices.get(point) else { continue };
        let weights = skin.weights.iter().skip(point.weight_begin as usize).take(point.num_weights as usize);
        for (number, weight) in weights.take(4 * sets.len()).enumerate() {
            let set = &mut sets[number / 4];
            set.joints[vertex][number % 4] = weight.cluster_index as f32;
            set.weights[vertex][number % 4] = weight.weight as f32;
        }
    }
    sets
}
