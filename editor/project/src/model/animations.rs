//! Reading the animations of a glTF file as clips.

use combowright_runtime::Time;
use glam::Vec4;
use gltf::json::animation::{Interpolation, Sampler};
use serde_json::Value;

use super::file::{GltfFile, ReadError, index, items, parse, valid};
use super::pose::{Channel, Property};
use super::{Clip, Omissions};
use crate::free_name;

/// A file holds single precision, in which 64 frames at 60 Hz are not quite 64 frames.
pub(super) fn exact_length(seconds: f64) -> Time {
    const GRID: f64 = 6000.0;
    let on_grid = (seconds * GRID).round() / GRID;
    Time::from_seconds(if (on_grid - seconds).abs() < 1e-5 { on_grid } else { seconds }).clamp(Time::ZERO, Time::LIMIT)
}

/// The node that a channel animates and the name of its property, whether given plainly or by `KHR_animation_pointer`.
fn node_target(target: &Value) -> Option<(usize, &str)> {
    match target["extensions"]["KHR_animation_pointer"]["pointer"].as_str() {
        Some(pointer) => {
            let (node, path) = pointer.strip_prefix("/nodes/")?.split_once('/')?;
            Some((node.parse().ok()?, path))
        }
        None => Some((index(&target["node"])?, target["path"].as_str()?)),
    }
}

fn sampler_of(animation: &Value, channel: &Value) -> Result<Sampler, ReadError> {
    index(&channel["sampler"]).and_then(|sampler| parse(&animation["samplers"][sampler])).ok_or(ReadError::Damaged)
}

impl GltfFile {
    /// Fails only if a file that holds an animation is missing.
    pub(super) fn clips(&self, omissions: &mut Omissions) -> Result<Vec<Clip>, String> {
        let mut clips: Vec<Clip> = Vec::new();
        for (number, animation) in self.all("animations").iter().enumerate() {
            let mut channels = Vec::new();
            for channel in items(&animation["channels"]) {
                match self.channels(animation, channel, omissions) {
                    Ok(read) => channels.extend(read),
                    Err(ReadError::MissingFile(cause)) => return Err(cause),
                    Err(cause) => omissions.note(format!("Some motion is not shown: {cause}.")),
                }
            }
            // Assets name a clip, so each needs a name of its own.
            let name = animation["name"].as_str().filter(|name| !name.is_empty());
            let name = name.map_or_else(|| format!("clip_{}", number + 1), String::from);
            let name = free_name(&name, |name| clips.iter().any(|clip| clip.name == name));
            let length = self.length(animation);
            clips.push(Clip { name, length: length.unwrap_or_default(), is_length_known: length.is_some(), channels });
        }
        Ok(clips)
    }

    /// The time of an animation's last key, in any channel. None if that of one channel cannot be known.
    fn length(&self, animation: &Value) -> Option<Time> {
        let last_key = |channel: &Value| {
            let input = index(&animation["samplers"][index(&channel["sampler"])?]["input"])?;
            match self.finite::<1>(input) {
                Ok(times) => Some(times.into_iter().flatten().fold(0.0, f32::max)),
                // The format asks for the last key's time beside the keys, where compression does not reach it.
                Err(_) => parse(&self.json["accessors"][input]["max"][0]),
            }
        };
        // A channel with no sampler has no keys, and so adds nothing to the length.
        let has_sampler = |channel: &&Value| {
            index(&channel["sampler"]).is_some_and(|sampler| animation["samplers"][sampler].is_object())
        };
        let last_keys: Option<Vec<f32>> =
            items(&animation["channels"]).iter().filter(has_sampler).map(last_key).collect();
        Some(exact_length(last_keys?.into_iter().fold(0.0, f32::max).into()))
    }

    /// An accessor's elements, if every number of them is finite.
    fn finite<const N: usize>(&self, accessor: usize) -> Result<Vec<[f32; N]>, ReadError> {
        let elements = self.read(accessor)?;
        let is_finite = elements.as_flattened().iter().all(|number| number.is_finite());
        if is_finite { Ok(elements) } else { Err(ReadError::Damaged) }
    }

    /// What one channel of the file comes to: one for each morph target that it weighs, or none if it is not drawn.
    fn channels(
        &self,
        animation: &Value,
        channel: &Value,
        omissions: &mut Omissions,
    ) -> Result<Vec<Channel>, ReadError> {
        let (node, properties) = match node_target(&channel["target"]) {
            Some((node, "translation")) => (node, vec![Property::Translation]),
            Some((node, "rotation")) => (node, vec![Property::Rotation]),
            Some((node, "scale")) => (node, vec![Property::Scale]),
            Some((node, "weights")) => (node, (0..self.morph_target_count(node)).map(Property::MorphWeight).collect()),
            _ => {
                omissions.note("Animation of materials, cameras, lights and the like is not shown.");
                return Ok(Vec::new());
            }
        };
        let sampler = sampler_of(animation, channel)?;
        let interpolation: Interpolation = valid(&sampler.interpolation).ok_or(ReadError::Damaged)?;
        let times = self.finite::<1>(sampler.input.value())?.into_flattened();
        let values = self.finite::<4>(sampler.output.value())?;
        // The weights of all the morph targets take turns in the one output.
        let channel = |(turn, &property): (usize, &Property)| Channel {
            node,
            property,
            interpolation,
            times: times.clone(),
            values: values.iter().skip(turn).step_by(properties.len()).copied().map(Vec4::from).collect(),
        };
        Ok(properties.iter().enumerate().map(channel).collect())
    }
}
