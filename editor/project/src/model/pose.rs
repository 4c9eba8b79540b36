//! Sampling clips, and blending between poses.

use combowright_runtime::Time;
use glam::{Mat4, Quat, Vec4};
use gltf::json::animation::Interpolation;

use super::{Clip, Model, Transform};

/// What a channel changes in its node.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Property {
    Translation,
    Rotation,
    Scale,
    /// The weight of the morph target of this index.
    MorphWeight(usize),
}

/// The keys of one property of one node.
pub(super) struct Channel {
    pub node: usize,
    pub property: Property,
    pub interpolation: Interpolation,
    /// In seconds.
    pub times: Vec<f32>,
    /// For a cubic spline, three a key: the tangent in, the value, and the tangent out.
    pub values: Vec<Vec4>,
}

/// How each of a model's nodes stands at one moment.
#[derive(Clone, Debug, PartialEq)]
pub struct Pose(pub(super) Vec<NodePose>);

#[derive(Clone, Debug, PartialEq)]
pub(super) struct NodePose {
    pub transform: Transform,
    morph_weights: Vec<f32>,
}

fn rotation(value: Vec4) -> Quat {
    Quat::from_vec4(value.normalize_or(Vec4::W))
}

impl Channel {
    fn sample(&self, now: f32) -> Option<Vec4> {
        let after = self.times.partition_point(|&time| time <= now);
        let from = after.saturating_sub(1);
        let to = after.min(self.times.len().checked_sub(1)?);
        let span = self.times[to] - self.times[from];
        let share = if span > 0.0 { (now - self.times[from]) / span } else { 0.0 };
        let value = |index: usize| self.values.get(index).copied();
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
            let from = own.transform;
            let to = other.transform;
            own.transform = Transform {
                translation: from.translation.lerp(to.translation, share),
                rotation: from.rotation.slerp(to.rotation, share),
                scale: from.scale.lerp(to.scale, share),
            };
            for (weight, other) in own.morph_weights.iter_mut().zip(&other.morph_weights) {
                *weight += (other - *weight) * share;
            }
        }
        self
    }

    pub(super) fn morph_weights(&self, node: usize) -> &[f32] {
        self.0.get(node).map_or(&[], |node| &node.morph_weights)
    }
}

impl Model {
    /// With no clip it is at rest, and past a clip's end it holds the last pose.
    pub fn pose(&self, clip: Option<&Clip>, time: Time) -> Pose {
        let at_rest =
            self.nodes.iter().map(|node| NodePose { transform: node.rest, morph_weights: node.morph_weights.clone() });
        let mut pose: Vec<_> = at_rest.collect();
        for channel in clip.iter().flat_map(|clip| &clip.channels) {
            let Some((node, value)) = pose.get_mut(channel.node).zip(channel.sample(time.seconds() as f32)) else {
                continue;
            };
            match channel.property {
                Property::Translation => node.transform.translation = value.truncate(),
                Property::Rotation => node.transform.rotation = rotation(value),
                Property::Scale => node.transform.scale = value.truncate(),
                Property::MorphWeight(target) => {
                    if let Some(weight) = node.morph_weights.get_mut(target) {
                        *weight = value.x;
                    }
                }
            }
        }
        Pose(pose)
    }

    /// The transform from each node to the model.
    pub(super) fn world_transforms(&self, pose: &Pose) -> Vec<Mat4> {
        let mut world = vec![Mat4::IDENTITY; self.nodes.len()];
        for &index in &self.order {
            let Some(NodePose { transform, .. }) = pose.0.get(index) else { continue };
            let parent = self.nodes[index].parent.map_or(Mat4::IDENTITY, |parent| world[parent]);
            world[index] = parent * transform.matrix();
        }
        world
    }
}
