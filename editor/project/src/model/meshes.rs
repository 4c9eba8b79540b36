//! Reading the meshes of a glTF file, with their materials, joints and morph targets.

use glam::{Affine2, Vec2, Vec3, Vec4};
use gltf::json::material::{AlphaMode, Material};
use gltf::json::mesh::Mode;
use gltf::json::texture::Info;
use gltf::json::validation::Checked;
use serde_json::Value;

use super::file::{GltfFile, ReadError, compression, index, items, parse, valid};
use super::{Alpha, Influences, MorphTarget, Omissions, Part, Surface, Vertex};

pub(super) const FOREIGN_TEXTURE: &str = "Textures other than PNG and JPEG are not drawn.";

/// A vector, or zero in place of one that is not finite.
fn finite_or_zero(vector: [f32; 3]) -> Vec3 {
    Some(Vec3::from(vector)).filter(|vector| vector.is_finite()).unwrap_or_default()
}

fn alpha_of(material: &Material) -> Alpha {
    match valid(&material.alpha_mode) {
        Some(AlphaMode::Mask) => Alpha::Mask { cutoff: material.alpha_cutoff.map_or(0.5, |cutoff| cutoff.0) },
        Some(AlphaMode::Blend) => Alpha::Blend,
        Some(AlphaMode::Opaque) | None => Alpha::Opaque,
    }
}

/// What `KHR_texture_transform` does to a texture's coordinates.
fn uv_transform(texture: Option<&Info>) -> Affine2 {
    let Some(transform) = texture.and_then(|texture| texture.extensions.as_ref()?.texture_transform.as_ref()) else {
        return Affine2::IDENTITY;
    };
    Affine2::from_scale_angle_translation(transform.scale.0.into(), -transform.rotation.0, transform.offset.0.into())
}

impl GltfFile {
    /// The meshes on some nodes.
    pub(super) fn parts(&self, nodes: &[usize], omissions: &mut Omissions) -> Vec<Part> {
        let mut parts = Vec::new();
        for &number in nodes {
            let node = &self.json["nodes"][number];
            let Some(mesh) = index(&node["mesh"]).map(|mesh| &self.json["meshes"][mesh]) else { continue };
            let mut surfaces = Vec::new();
            if !mesh["primitives"].is_array() {
                omissions.note(format!("A mesh is not drawn: {}.", ReadError::Damaged));
            }
            for primitive in items(&mesh["primitives"]) {
                match self.surface(primitive, omissions) {
                    Ok(surface) => surfaces.push(surface),
                    Err(cause) => omissions.note(format!("A mesh is not drawn: {cause}.")),
                }
            }
            let name = node["name"].as_str().or(mesh["name"].as_str());
            let name = name.map_or_else(|| format!("Part {}", number + 1), String::from);
            parts.push(Part { name, node: number, skin: index(&node["skin"]), surfaces });
        }
        parts
    }

    /// An attribute that a surface can do without. It is empty if it is not there or cannot be read.
    fn attribute<const N: usize>(&self, attributes: &Value, name: &str, omissions: &mut Omissions) -> Vec<[f32; N]> {
        let Some(accessor) = index(&attributes[name]) else { return Vec::new() };
        self.read(accessor).unwrap_or_else(|cause| {
            omissions.note(format!("A mesh is drawn without its {name} attribute: {cause}."));
            Vec::new()
        })
    }

    fn surface(&self, primitive: &Value, omissions: &mut Omissions) -> Result<Surface, ReadError> {
        let attributes = &primitive["attributes"];
        let positions = index(&attributes["POSITION"]).ok_or(ReadError::Damaged)?;
        // Without an uncompressed copy, a compressed primitive's accessors would read as zeros.
        if let Some(compressed) = compression(primitive)
            && self.accessor(positions)?.buffer_view.is_none()
        {
            return Err(compressed);
        }
        let positions = self.read(positions)?;
        let material = self.material(primitive, omissions);
        let texture = material.pbr_metallic_roughness.base_color_texture.as_ref();
        let image = texture.and_then(|texture| index(&self.json["textures"][texture.index.value()]["source"]));
        if texture.is_some() && image.is_none() {
            omissions.note(FOREIGN_TEXTURE);
        }
        Ok(Surface {
            triangles: self.triangles(primitive, positions.len(), omissions)?,
            vertices: self.vertices(attributes, &positions, &material, omissions),
            influences: self.influences(attributes, omissions),
            morph_targets: items(&primitive["targets"])
                .iter()
                .map(|target| self.morph_target(target, omissions))
                .collect(),
            texture: image,
            alpha: alpha_of(&material),
        })
    }

    fn material(&self, primitive: &Value, omissions: &mut Omissions) -> Material {
        let Some(material) = index(&primitive["material"]) else { return Material::default() };
        parse(&self.json["materials"][material]).unwrap_or_else(|| {
            omissions.note("A damaged material is drawn white.");
            Material::default()
        })
    }

    fn vertices(
        &self,
        attributes: &Value,
        positions: &[[f32; 3]],
        material: &Material,
        omissions: &mut Omissions,
    ) -> Vec<Vertex> {
        let tint = Vec4::from(material.pbr_metallic_roughness.base_color_factor.0);
        let texture = material.pbr_metallic_roughness.base_color_texture.as_ref();
        let uv_transform = uv_transform(texture);
        let uv_set = format!("TEXCOORD_{}", texture.map_or(0, |texture| texture.tex_coord));
        let uvs = self.attribute::<2>(attributes, &uv_set, omissions);
        let normals = self.attribute::<3>(attributes, "NORMAL", omissions);
        let colors = self.attribute::<4>(attributes, "COLOR_0", omissions);
        let vertex = |(index, &position): (usize, &[f32; 3])| {
            let linear = colors.get(index).map_or(Vec4::ONE, |&color| color.into()) * tint;
            Vertex {
                position: position.into(),
                normal: normals.get(index).map_or(Vec3::ZERO, |&normal| finite_or_zero(normal)),
                uv: uv_transform.transform_point2(uvs.get(index).map_or(Vec2::ZERO, |&uv| uv.into())),
                color: linear.truncate().powf(1.0 / 2.2).extend(linear.w),
            }
        };
        positions.iter().enumerate().map(vertex).collect()
    }

    fn triangles(
        &self,
        primitive: &Value,
        vertex_count: usize,
        omissions: &mut Omissions,
    ) -> Result<Vec<[usize; 3]>, ReadError> {
        let corners: Vec<usize> = match index(&primitive["indices"]) {
            Some(indices) => self.read(indices)?.into_iter().map(|[index]| index as usize).collect(),
            None => (0..vertex_count).collect(),
        };
        if corners.iter().any(|&corner| corner >= vertex_count) {
            return Err(ReadError::Damaged);
        }
        let mode = parse::<Checked<Mode>>(&primitive["mode"]).map_or(Some(Mode::Triangles), |mode| valid(&mode));
        Ok(match mode.ok_or(ReadError::Damaged)? {
            Mode::Triangles => corners.as_chunks().0.to_vec(),
            Mode::TriangleStrip => corners.array_windows().copied().collect(),
            Mode::TriangleFan => {
                let rim = corners.array_windows();
                rim.map(|&[_, second, third]| [corners[0], second, third]).collect()
            }
            _ => {
                omissions.note("Points and lines are not drawn.");
                Vec::new()
            }
        })
    }

    /// Every set of four joints that the vertices have.
    fn influences(&self, attributes: &Value, omissions: &mut Omissions) -> Vec<Influences> {
        let sets = (0..).take_while(|set| !attributes[format!("JOINTS_{set}")].is_null());
        sets.map(|set| Influences {
            joints: self.attribute(attributes, &format!("JOINTS_{set}"), omissions),
            weights: self.attribute(attributes, &format!("WEIGHTS_{set}"), omissions),
        })
        .collect()
    }

    fn morph_target(&self, target: &Value, omissions: &mut Omissions) -> MorphTarget {
        let mut offsets = |name: &str| {
            let Some(accessor) = index(&target[name]) else { return Vec::new() };
            let offsets = self.read(accessor).unwrap_or_else(|cause| {
                omissions.note(format!("A morph target is not drawn: {cause}."));
                Vec::new()
            });
            offsets.into_iter().map(finite_or_zero).collect()
        };
        MorphTarget { positions: offsets("POSITION"), normals: offsets("NORMAL") }
    }
}
