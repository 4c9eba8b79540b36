//! Reading a glTF or GLB file.

use std::path::{Path, PathBuf};

use combowright_runtime::Time;
use glam::{Mat4, Quat, Vec2, Vec3, Vec4};
use gltf::json::animation::Property;
use gltf::json::material::AlphaMode;
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked;
use gltf::json::{self, Root};

use super::buffers::{Buffers, valid};
use super::pose::Channel;
use super::{Clip, Model, Node, Part, Surface, Texture, Transform, Vertex};

/// Required extensions that change where the numbers are.
const COMPRESSIONS: [&str; 2] = ["KHR_draco_mesh_compression", "EXT_meshopt_compression"];

fn bytes_of(path: &Path) -> Result<Vec<u8>, String> {
    if path.is_file() {
        std::fs::read(path).map_err(|error| error.to_string())
    } else {
        Err("there is no such file".into())
    }
}

impl Model {
    /// Reads a model, or says why not.
    pub fn read(path: &Path) -> Result<Self, String> {
        let bytes = bytes_of(path)?;
        if bytes.starts_with(b"version https://git-lfs") {
            return Err("it is a Git LFS pointer; run `git lfs pull`".into());
        }
        // The library takes the header's own size from this length without looking.
        let length = bytes.get(8..).and_then(<[u8]>::first_chunk).map(|length| u32::from_le_bytes(*length));
        if bytes.starts_with(b"glTF") && length.is_none_or(|length| length < 12) {
            return Err("its header is damaged".into());
        }
        let gltf::Gltf { document, mut blob } =
            gltf::Gltf::from_slice_without_validation(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes))
                .map_err(|error| format!("it is not a readable glTF or GLB file ({error})"))?;
        let (root, mut companions) = (document.into_json(), Vec::new());
        if let Some(extension) = root.extensions_required.iter().find(|name| COMPRESSIONS.contains(&name.as_str())) {
            return Err(format!("it is compressed with {extension}; export it without compression"));
        }
        let mut fetch = |uri: &str| fetch(uri, path, &mut companions);
        let data = root
            .buffers
            .iter()
            .map(|buffer| buffer.uri.as_deref().map_or_else(|| Ok(blob.take().unwrap_or_default()), &mut fetch));
        let buffers = Buffers { root: &root, data: data.collect::<Result<_, _>>()? };
        // A model is still worth seeing without a texture.
        let textures = root.images.iter().map(|image| {
            let embedded = image.buffer_view.and_then(|view| Some(buffers.view(view)?.0.to_vec()));
            Texture {
                encoded: embedded.or_else(|| fetch(image.uri.as_ref()?).ok()).unwrap_or_default(),
                decoded: Default::default(),
            }
        });
        let textures = textures.collect();
        let (nodes, order) = hierarchy(&root).ok_or("its nodes are damaged")?;
        Ok(Self {
            skins: root
                .skins
                .iter()
                .map(|skin| buffers.skin(skin))
                .collect::<Option<_>>()
                .ok_or("a skin is damaged")?,
            parts: buffers.parts().ok_or("a mesh is damaged")?,
            clips: buffers.clips().ok_or("an animation is damaged")?,
            nodes,
            order,
            textures,
            companions,
        })
    }
}

fn fetch(uri: &str, model: &Path, companions: &mut Vec<PathBuf>) -> Result<Vec<u8>, String> {
    if let Ok(url) = data_url::DataUrl::process(uri) {
        return url.decode_to_vec().map(|(bytes, _)| bytes).map_err(|_| "its embedded data is damaged".into());
    }
    let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
    let path = companions.push_mut(model.with_file_name(&*name));
    bytes_of(path).map_err(|cause| format!("it needs {name}, and {cause}"))
}

/// The nodes, and an order with parents first.
fn hierarchy(root: &Root) -> Option<(Vec<Node>, Vec<usize>)> {
    let rest = |node: &json::Node| {
        let (scale, rotation, translation) = node.matrix.map_or_else(
            || {
                (
                    node.scale.map_or(Vec3::ONE, Vec3::from),
                    node.rotation.map_or(Quat::IDENTITY, |rotation| Quat::from_array(rotation.0)),
                    node.translation.map_or(Vec3::ZERO, Vec3::from),
                )
            },
            |matrix| Mat4::from_cols_array(&matrix).to_scale_rotation_translation(),
        );
        Node { parent: None, rest: Transform { translation, rotation, scale } }
    };
    let mut nodes: Vec<_> = root.nodes.iter().map(rest).collect();
    let children = |index: usize| root.nodes[index].children.iter().flatten().map(|child| child.value());
    for (parent, child) in (0..nodes.len()).flat_map(|parent| children(parent).map(move |child| (parent, child))) {
        nodes.get_mut(child)?.parent.replace(parent).is_none().then_some(())?;
    }
    let mut order: Vec<_> = (0..nodes.len()).filter(|&index| nodes[index].parent.is_none()).collect();
    for visited in 0..nodes.len() {
        order.extend(children(*order.get(visited)?));
    }
    Some((nodes, order))
}

/// A file holds single precision, in which 64 frames at 60 Hz are not quite 64 frames.
fn length(seconds: f32) -> Time {
    let (seconds, grid) = (f64::from(seconds), 6000.0);
    let on_grid = (seconds * grid).round() / grid;
    Time::from_seconds(if (on_grid - seconds).abs() < 1e-5 { on_grid } else { seconds }).clamp(Time::ZERO, Time::LIMIT)
}

impl Buffers<'_> {
    fn skin(&self, skin: &json::Skin) -> Option<Vec<(usize, Mat4)>> {
        let inverses = skin.inverse_bind_matrices.map_or(Some(Vec::new()), |index| self.read(index))?;
        let joints = skin.joints.iter().enumerate();
        joints
            .map(|(index, &node)| {
                self.root
                    .get(node)
                    .map(|_| (node.value(), inverses.get(index).map_or(Mat4::IDENTITY, Mat4::from_cols_array)))
            })
            .collect()
    }

    fn parts(&self) -> Option<Vec<Part>> {
        let meshes = self.root.nodes.iter().enumerate().filter_map(|(index, node)| Some((index, node, node.mesh?)));
        meshes
            .map(|(index, node, mesh)| {
                let mesh = self.root.get(mesh)?;
                let solid = mesh.primitives.iter().filter(|primitive| {
                    matches!(valid(&primitive.mode), Some(Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan))
                });
                Some(Part {
                    name: node.name.clone().or(mesh.name.clone()).unwrap_or_else(|| format!("Part {}", index + 1)),
                    node: index,
                    skin: node.skin.map(|skin| skin.value()),
                    surfaces: solid.map(|primitive| self.surface(primitive)).collect::<Option<_>>()?,
                })
            })
            .collect()
    }

    /// Empty if the primitive has no such attribute.
    fn attribute<const N: usize>(&self, primitive: &Primitive, semantic: Semantic) -> Option<Vec<[f32; N]>> {
        primitive.attributes.get(&Checked::Valid(semantic)).map_or(Some(Vec::new()), |&index| self.read(index))
    }

    fn surface(&self, primitive: &Primitive) -> Option<Surface> {
        let material = primitive.material.and_then(|index| self.root.get(index));
        let pbr = material.map(|material| &material.pbr_metallic_roughness);
        let (tint, texture) = (
            pbr.map_or(Vec4::ONE, |pbr| pbr.base_color_factor.0.into()).truncate(),
            pbr.and_then(|pbr| pbr.base_color_texture.as_ref()),
        );
        let shift = texture.and_then(|texture| texture.extensions.as_ref()?.texture_transform.as_ref());
        let place = shift.map_or(glam::Affine2::IDENTITY, |shift| {
            glam::Affine2::from_scale_angle_translation(shift.scale.0.into(), -shift.rotation.0, shift.offset.0.into())
        });
        let (normals, colors) =
            (self.attribute::<3>(primitive, Semantic::Normals)?, self.attribute::<3>(primitive, Semantic::Colors(0))?);
        let uvs =
            self.attribute::<2>(primitive, Semantic::TexCoords(texture.map_or(0, |texture| texture.tex_coord)))?;
        let (joints, weights) = (
            self.attribute::<4>(primitive, Semantic::Joints(0))?,
            self.attribute::<4>(primitive, Semantic::Weights(0))?,
        );
        let vertex = |(index, position): (usize, [f32; 3])| Vertex {
            position: position.into(),
            normal: normals.get(index).map_or(Vec3::ZERO, |&normal| normal.into()),
            uv: place.transform_point2(uvs.get(index).map_or(Vec2::ZERO, |&uv| uv.into())),
            color: (colors.get(index).map_or(Vec3::ONE, |&color| color.into()) * tint).powf(1.0 / 2.2),
            joints: joints.get(index).map_or(Vec4::ZERO, |&joints| joints.into()),
            weights: weights.get(index).map_or(Vec4::ZERO, |&weights| weights.into()),
        };
        let vertices: Vec<_> =
            self.attribute(primitive, Semantic::Positions)?.into_iter().enumerate().map(vertex).collect();
        let corners: Vec<usize> = match primitive.indices {
            Some(indices) => self
                .read(indices)?
                .into_iter()
                .map(|[index]| Some(index as usize).filter(|&index| index < vertices.len()))
                .collect::<Option<_>>()?,
            None => (0..vertices.len()).collect(),
        };
        let triangles = match valid(&primitive.mode)? {
            Mode::TriangleStrip => corners.array_windows().copied().collect(),
            Mode::TriangleFan => {
                corners.array_windows().map(|&[_, second, third]| [corners[0], second, third]).collect()
            }
            _ => corners.as_chunks().0.to_vec(),
        };
        Some(Surface {
            vertices,
            triangles,
            texture: texture.and_then(|texture| self.root.get(texture.index)).map(|texture| texture.source.value()),
            is_cut_out: material.is_some_and(|material| valid(&material.alpha_mode) != Some(AlphaMode::Opaque)),
        })
    }

    fn clips(&self) -> Option<Vec<Clip>> {
        let mut clips: Vec<Clip> = Vec::new();
        for (index, animation) in self.root.animations.iter().enumerate() {
            let (mut channels, mut last) = (Vec::new(), 0.0_f32);
            for channel in &animation.channels {
                let sampler = animation.samplers.get(channel.sampler.value())?;
                let times = self.read::<1>(sampler.input)?.into_flattened();
                last = times.iter().copied().fold(last, f32::max);
                if let Some(property) =
                    valid(&channel.target.path).filter(|&property| property != Property::MorphTargetWeights)
                {
                    let values = self.read::<4>(sampler.output)?.into_iter().map(Vec4::from).collect();
                    channels.push(Channel {
                        node: channel.target.node.value(),
                        property,
                        interpolation: valid(&sampler.interpolation)?,
                        times,
                        values,
                    });
                }
            }
            // Assets name a clip, so each needs a name of its own.
            let name =
                animation.name.clone().filter(|name| !name.is_empty()).unwrap_or_else(|| format!("clip_{}", index + 1));
            clips.push(Clip {
                name: crate::free_name(&name, |name| clips.iter().any(|clip| clip.name == name)),
                length: length(last),
                channels,
            });
        }
        Some(clips)
    }
}
