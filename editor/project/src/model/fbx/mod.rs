//! Reading an FBX file through `ufbx`. It is turned to glTF's space: metres, with Y up.

mod meshes;

use std::io::Read;
use std::path::Path;

use combowright_runtime::Time;
use glam::{Mat4, Quat, Vec3, Vec4, vec3};
use gltf::json::animation::Interpolation;

use super::animations::exact_length;
use super::pose::{Channel, Property};
use super::takes::{Take, Takes, is_placeholder_name};
use super::{Clip, Model, Node, Omissions, Transform};
use crate::free_name;

pub(super) fn is_fbx(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("fbx"))
}

/// Keeps the library's memory in proportion to a file's size, whatever counts the file claims.
fn allocator(file_size: u64) -> ufbx::AllocatorOpts {
    let limit = file_size.saturating_mul(128).saturating_add(2 << 20);
    ufbx::AllocatorOpts { memory_limit: usize::try_from(limit).unwrap_or(usize::MAX), ..Default::default() }
}

/// A file's scene, and the file's size.
fn load(path: &Path, options: ufbx::LoadOpts<'_>) -> Result<(ufbx::SceneRoot, u64), String> {
    if !path.is_file() {
        return Err("there is no such file".into());
    }
    let failed = |error: std::io::Error| error.to_string();
    let mut file = std::fs::File::open(path).map_err(failed)?;
    let size = file.metadata().map_err(failed)?.len();
    let mut start = Vec::new();
    file.by_ref().take(64).read_to_end(&mut start).map_err(failed)?;
    if super::is_lfs_pointer(&start) {
        return Err(super::LFS_POINTER.into());
    }
    let options = ufbx::LoadOpts {
        file_format: ufbx::FileFormat::Fbx,
        file_size_estimate: size,
        temp_allocator: allocator(size),
        result_allocator: allocator(size),
        node_depth_limit: 512,
        ..options
    };
    let scene = ufbx::load_stream_prefix(ufbx::Stream::File(file), &start, options);
    Ok((scene.map_err(|error| format!("it is not a readable FBX file ({})", error.description))?, size))
}

/// The takes, each under a name of its own. Some exporters add an empty take to a prop or beside the real take, and that
/// is left out.
fn stacks(scene: &ufbx::Scene) -> Vec<(String, &ufbx::AnimStack)> {
    let moves = |stack: &ufbx::AnimStack| stack.layers.iter().any(|layer| !layer.anim_props.is_empty());
    let has_motion = scene.anim_stacks.iter().any(|stack| moves(stack));
    let mut stacks: Vec<(String, &ufbx::AnimStack)> = Vec::new();
    for stack in &scene.anim_stacks {
        let is_filler = !moves(stack) && is_placeholder_name(&stack.element.name);
        if is_filler && (has_motion || !scene.meshes.is_empty()) {
            continue;
        }
        let name = if stack.element.name.is_empty() { "Take" } else { &stack.element.name };
        stacks.push((free_name(name, |name| stacks.iter().any(|(other, _)| other == name)), stack));
    }
    stacks
}

fn length(stack: &ufbx::AnimStack) -> Time {
    exact_length(stack.time_end - stack.time_begin)
}

/// The takes alone. No mesh and no key is read.
pub(super) fn takes(path: &Path) -> Result<Takes, String> {
    let (scene, _) = load(path, ufbx::LoadOpts { ignore_all_content: true, ..Default::default() })?;
    let take = |(name, stack): (String, &ufbx::AnimStack)| Take {
        name,
        start: Time::from_seconds(stack.time_begin),
        length: length(stack),
    };
    Ok(Takes {
        takes: stacks(&scene).into_iter().map(take).collect(),
        frame_rate: Some(scene.settings.frames_per_second).filter(|rate| crate::Timebase::RATES.contains(rate)),
        has_mesh: !scene.meshes.is_empty(),
        has_skin: !scene.skin_deformers.is_empty(),
    })
}

fn vector(vector: ufbx::Vec3) -> Vec3 {
    vec3(vector.x as f32, vector.y as f32, vector.z as f32)
}

fn quaternion(rotation: ufbx::Quat) -> Vec4 {
    Vec4::new(rotation.x as f32, rotation.y as f32, rotation.z as f32, rotation.w as f32)
}

fn matrix(m: &ufbx::Matrix) -> Mat4 {
    let columns = [
        [m.m00, m.m10, m.m20, 0.0],
        [m.m01, m.m11, m.m21, 0.0],
        [m.m02, m.m12, m.m22, 0.0],
        [m.m03, m.m13, m.m23, 1.0],
    ];
    Mat4::from_cols_array_2d(&columns.map(|column| column.map(|number| number as f32)))
}

fn index_of(node: &ufbx::Node) -> usize {
    node.element.typed_id as usize
}

fn node(node: &ufbx::Node) -> Node {
    let local = &node.local_transform;
    Node {
        name: node.element.name.to_string(),
        parent: node.parent.as_ref().map(|parent| index_of(parent)),
        rest: Transform {
            translation: vector(local.translation),
            rotation: Quat::from_vec4(quaternion(local.rotation).normalize_or(Vec4::W)),
            scale: vector(local.scale),
        },
        morph_weights: Vec::new(),
    }
}

fn channel(node: &ufbx::BakedNode, property: Property, keys: impl Iterator<Item = (f64, Vec4)>) -> Channel {
    let (times, values) = keys.map(|(time, value)| (time as f32, value)).unzip();
    Channel { node: node.typed_id as usize, property, interpolation: Interpolation::Linear, times, values }
}

/// A take's motion as plain keys, with its layers, pivots and Euler angles worked in.
fn channels(scene: &ufbx::Scene, stack: &ufbx::AnimStack, file_size: u64) -> Option<Vec<Channel>> {
    let options = ufbx::BakeOpts {
        trim_start_time: true,
        temp_allocator: allocator(file_size),
        result_allocator: allocator(file_size),
        ..Default::default()
    };
    let baked = ufbx::bake_anim(scene, &stack.anim, options).ok()?;
    let vector_key = |key: &ufbx::BakedVec3| (key.time, vector(key.value).extend(0.0));
    let mut channels = Vec::new();
    for node in &baked.nodes {
        let rotations = node.rotation_keys.iter().map(|key| (key.time, quaternion(key.value)));
        channels.push(channel(node, Property::Translation, node.translation_keys.iter().map(vector_key)));
        channels.push(channel(node, Property::Rotation, rotations));
        channels.push(channel(node, Property::Scale, node.scale_keys.iter().map(vector_key)));
    }
    Some(channels)
}

impl Model {
    pub(super) fn read_fbx(path: &Path) -> Result<Self, String> {
        let options = ufbx::LoadOpts {
            target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
            target_unit_meters: 1.0,
            geometry_transform_handling: ufbx::GeometryTransformHandling::HelperNodes,
            inherit_mode_handling: ufbx::InheritModeHandling::Compensate,
            clean_skin_weights: true,
            ..Default::default()
        };
        let (scene, file_size) = load(path, options)?;
        let mut order: Vec<_> = (0..scene.nodes.len()).collect();
        order.sort_by_key(|&index| scene.nodes[index].node_depth);
        let mut model = Self {
            order,
            nodes: scene.nodes.iter().map(|each| node(each)).collect(),
            skins: Vec::new(),
            textures: Vec::new(),
            parts: Vec::new(),
            clips: Vec::new(),
            omissions: Omissions::default(),
            companions: Vec::new(),
        };
        meshes::add(&mut model, &scene, path);
        for (name, stack) in stacks(&scene) {
            let channels = channels(&scene, stack, file_size).unwrap_or_else(|| {
                model.omissions.note("Some motion is not shown: it is damaged.");
                Vec::new()
            });
            model.clips.push(Clip { name, length: length(stack), is_length_known: true, channels });
        }
        Ok(model)
    }
}
