//! How a clip carries the whole body over the ground.

use combowright_runtime::Time;
use combowright_runtime::assets::{self, TravelKey};
use glam::{Vec2, Vec3, vec2};

use super::pose::Property;
use super::{Clip, Model, Models, Pose};

/// A bone that moves less than this, in metres, only sways.
const LEAST_TRAVEL: f32 = 0.1;
/// A bone that is no higher than this at rest lies on the ground, as one that is made for root motion does.
const ON_GROUND: f32 = 0.02;
/// The keys stay within this many metres of the clip's path.
const TOLERANCE: f32 = 0.01;
const SAMPLE_EVERY: Time = Time::from_flicks(Time::from_millis(1000).flicks() / 60);
const MOST_SAMPLES: i64 = 600;

/// A point of a model as metres forward and to the right. A model faces +Z, and has +X to its left.
fn on_ground(point: Vec3) -> Vec2 {
    vec2(point.z, -point.x)
}

impl Models {
    /// The travel that the first `length` of a montage's clip has as root motion. It is empty if the clip stays in place.
    pub fn travel_of(&self, clip: &assets::Clip, length: Time) -> Vec<TravelKey> {
        let Ok(model) = self.get(&clip.file) else { return Vec::new() };
        model.clip(&clip.name).map(|found| model.travel(found, clip.start, length)).unwrap_or_default()
    }
}

impl Model {
    /// The root motion of a stretch of a clip, as few keys that follow it to the centimetre.
    pub fn travel(&self, clip: &Clip, start: Time, length: Time) -> Vec<TravelKey> {
        let carriers = self.carriers().into_iter().filter(|&node| clip.slides(node));
        let path = carriers.map(|node| (node, self.path(clip, node, start, length))).find(|(node, path)| {
            let is_far = |&(_, place): &(Time, Vec2)| place.length() >= LEAST_TRAVEL;
            // Hips lean out and come back in a clip that goes nowhere.
            let height = self.place_of(*node, &self.pose(None, Time::ZERO)).y;
            if height.abs() <= ON_GROUND { path.iter().any(is_far) } else { path.last().is_some_and(is_far) }
        });
        let Some((_, path)) = path.filter(|(_, path)| path.iter().all(|(_, place)| place.is_finite())) else {
            return Vec::new();
        };
        let millimetres = |metres: f32| (f64::from(metres) * 1000.0).round() / 1000.0 + 0.0;
        let mut keys = Vec::new();
        simplify(&path, &mut keys);
        // The body stays where its last key leaves it.
        if let [.., (_, before), (_, last)] = keys[..]
            && before.distance(last) <= TOLERANCE
        {
            keys.pop();
        }
        keys.into_iter().map(|(t, place)| TravelKey::new(t, millimetres(place.x), millimetres(place.y))).collect()
    }

    /// How far forward and to the right of where it rests a pose has the body.
    pub fn ground_offset(&self, pose: &Pose) -> [f32; 2] {
        let rest = self.pose(None, Time::ZERO);
        let offset = |node| on_ground(self.place_of(node, pose) - self.place_of(node, &rest));
        let mut offsets = self.carriers().into_iter().map(offset);
        offsets.find(|offset| offset.length() > TOLERANCE && offset.is_finite()).unwrap_or_default().into()
    }

    fn place_of(&self, node: usize, pose: &Pose) -> Vec3 {
        self.world_transforms(pose)[node].w_axis.truncate()
    }

    /// The nodes that carry at least a third of the bones, such as the root and the hips. Parents come first.
    fn carriers(&self) -> Vec<usize> {
        let mut carried = vec![usize::from(self.skins.is_empty()); self.nodes.len()];
        for joint in self.skins.iter().flatten() {
            carried[joint.node] = 1;
        }
        let bones: usize = carried.iter().sum();
        for &node in self.order.iter().rev() {
            if let Some(parent) = self.nodes[node].parent {
                carried[parent] += carried[node];
            }
        }
        self.order.iter().copied().filter(|&node| 3 * carried[node] >= bones).collect()
    }

    /// Where a node is on each frame of a stretch, from where it is at the start.
    fn path(&self, clip: &Clip, node: usize, start: Time, length: Time) -> Vec<(Time, Vec2)> {
        let stride = SAMPLE_EVERY.flicks() * (1 + length.flicks() / SAMPLE_EVERY.flicks() / MOST_SAMPLES);
        let frames = (0..).map(|frame| Time::from_flicks(frame * stride)).take_while(|&time| time < length);
        let place = |time: Time| on_ground(self.place_of(node, &self.pose(Some(clip), start + time)));
        let first = place(Time::ZERO);
        frames.chain([length]).map(|time| (time, place(time) - first)).collect()
    }
}

impl Clip {
    /// Whether it has keys that move a node in its parent.
    fn slides(&self, node: usize) -> bool {
        let mut channels = self.channels.iter().filter(|it| it.node == node && it.property == Property::Translation);
        channels.any(|channel| channel.values.windows(2).any(|pair| pair[0] != pair[1]))
    }
}

/// Adds the points after a path's first that straight lines need to stay within the tolerance of it.
fn simplify(path: &[(Time, Vec2)], kept: &mut Vec<(Time, Vec2)>) {
    let [(from_time, from), between @ .., (to_time, to)] = path else { return };
    let error = |&(time, place): &(Time, Vec2)| {
        let share = (time - *from_time).seconds() / (*to_time - *from_time).seconds();
        place.distance(from.lerp(*to, share as f32))
    };
    let worst = between.iter().map(error).zip(1..).max_by(|one, other| one.0.total_cmp(&other.0));
    match worst {
        Some((error, index)) if error > TOLERANCE => {
            simplify(&path[..=index], kept);
            simplify(&path[index..], kept);
        }
        _ => kept.push((*to_time, *to)),
    }
}
