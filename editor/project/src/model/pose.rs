//! Sampling clips, and blending between poses.

use combowright_runtime::Time;
use glam::{Mat4, Quat, Vec4};
use gltf::json::animation::{Interpolation, Property};

use super::{Clip, Model, Transform};

pub(super) struct Channel {
    pub node: usize,
    pub property: Property,
    pub interpolation: Interpolation,
    /// In seconds.
    pub times: Vec<f32>,
    /// For a cubic spline, three a key: the tangent in, the value, and the tangent out.
    pub values: Vec<Vec4>,
}

/// Where each of a model's nodes stands in its parent.
#[derive(Clone, Debug, PartialEq)]
pub struct Pose(Vec<Transform>);

fn rotation(value: Vec4) -> Quat {
    Quat::from_vec4(value.normalize_or(Vec4::W))
}

impl Channel {
    fn sample(&self, now: f32) -> Option<Vec4> {
        let after = self.times.partition_point(|&time| time <= now);
        let (from, to) = (after.saturating_sub(1), after.min(self.times.len().checked_sub(1)?));
        let span = self.times[to] - self.times[from];
        let (share, value) = (if span > 0.0 { (now - self.times[from]) / span } else { 0.0 }, |index: usize| {
            self.values.get(index).copied()
        });
        Some(match self.interpolation {
            Interpolation::Step => value(from)?,
            Interpolation::Linear if self.property == Property::Rotation => {
                rotation(value(from)?).slerp(rotation(value(to)?), share).into()
            }
            Interpolation::Linear => value(from)?.lerp(value(to)?, share),
            Interpolation::CubicSpline => {
                let ends = value(3 * from + 1)?.lerp(value(3 * to + 1)?, share * share * (3.0 - 2.0 * share));
                ends + span * share * (1.0 - share) * (value(3 * from + 2)? * (1.0 - share) - value(3 * to)? * share)
            }
        })
    }
}

impl Pose {
    /// This pose, gone a share of the way to another of the same model.
    pub fn blended(mut self, other: &Self, share: f32) -> Self {
        for (own, other) in self.0.iter_mut().zip(&other.0) {
            *own = Transform {
                translation: own.translation.lerp(other.translation, share),
                rotation: own.rotation.slerp(other.rotation, share),
                scale: own.scale.lerp(other.scale, share),
            };
        }
        self
    }
}

impl Model {
    /// With no clip it is at rest, and past a clip's end it holds the last pose.
    pub fn pose(&self, clip: Option<&Clip>, time: Time) -> Pose {
        let mut pose: Vec<_> = self.nodes.iter().map(|node| node.rest).collect();
        for channel in clip.iter().flat_map(|clip| &clip.channels) {
            match (pose.get_mut(channel.node).zip(channel.sample(time.seconds() as f32)), channel.property) {
                (Some((node, value)), Property::Translation) => node.translation = value.truncate(),
                (Some((node, value)), Property::Rotation) => node.rotation = rotation(value),
                (Some((node, value)), _) => node.scale = value.truncate(),
                (None, _) => {}
            }
        }
        Pose(pose)
    }

    /// Each node's place in the model.
    pub(super) fn placed(&self, pose: &Pose) -> Vec<Mat4> {
        let mut placed = vec![Mat4::IDENTITY; self.nodes.len()];
        for (index, own) in self.order.iter().filter_map(|&index| Some((index, pose.0.get(index)?))) {
            let parent = self.nodes[index].parent.map_or(Mat4::IDENTITY, |parent| placed[parent]);
            placed[index] = parent * Mat4::from_scale_rotation_translation(own.scale, own.rotation, own.translation);
        }
        placed
    }
}
