//! Playing one model's clip on another, by the names of their bones.
//!
//! The two are taken to have the same rig, though one may be in other units, have other proportions, or hang from
//! other nodes above its first bone. So bones are matched in the models' own spaces, and not in their parents'.

use std::collections::BTreeMap;

use glam::{Mat4, Quat, Vec3};

use super::{Model, Pose};

/// A bone's name without what exporters put before it, as in `mixamorig:Hips` and `mixamorig_Hips`.
fn plain_name(name: &str) -> String {
    let name = name.rsplit([':', '|']).next().unwrap_or_default().to_lowercase();
    let rest = name.strip_prefix("mixamorig").map(|rest| rest.trim_start_matches(char::is_numeric));
    rest.unwrap_or(&name).replace(['_', '.', ' '], "")
}

fn position(transform: Mat4) -> Vec3 {
    transform.w_axis.truncate()
}

fn rotation(transform: Mat4) -> Quat {
    let rotation = transform.to_scale_rotation_translation().1;
    if rotation.is_finite() { rotation.normalize() } else { Quat::IDENTITY }
}

impl Model {
    /// For each of this model's nodes that is a bone, the other model's node of the same name.
    fn matching_bones(&self, other: &Self) -> Vec<Option<usize>> {
        let named = other.nodes.iter().enumerate().filter(|(_, node)| !node.name.is_empty());
        // Of two with one name, the first counts.
        let by_name: BTreeMap<_, _> = named.rev().map(|(index, node)| (plain_name(&node.name), index)).collect();
        let mut is_bone = vec![self.skins.is_empty(); self.nodes.len()];
        for joint in self.skins.iter().flatten() {
            is_bone[joint.node] = true;
        }
        // A bone between two others may pull on no vertex, and so be in no skin.
        let mut leads_to_bone = is_bone.clone();
        for &index in self.order.iter().rev() {
            if let Some(parent) = self.nodes[index].parent {
                leads_to_bone[parent] |= leads_to_bone[index];
            }
        }
        for &index in &self.order {
            is_bone[index] |= leads_to_bone[index] && self.nodes[index].parent.is_some_and(|parent| is_bone[parent]);
        }
        let matching = |(node, is_bone): (&super::Node, bool)| by_name.get(&plain_name(&node.name)).filter(|_| is_bone);
        self.nodes.iter().zip(is_bone).map(|bone| matching(bone).copied()).collect()
    }

    /// Whether any bone of this model has a namesake in another, so that the other's clips can move it.
    pub fn shares_bones_with(&self, other: &Self) -> bool {
        self.matching_bones(other).iter().any(Option::is_some)
    }

    /// How many times larger this model's skeleton is than another's.
    fn size_beside(&self, other: &Self, matches: &[Option<usize>]) -> f32 {
        let own_rest = self.world_transforms(&self.rest_pose());
        let other_rest = other.world_transforms(&other.rest_pose());
        let mut own_length = 0.0;
        let mut other_length = 0.0;
        for (index, node) in self.nodes.iter().enumerate() {
            let Some(parent) = node.parent else { continue };
            let Some((twin, parents_twin)) = matches[index].zip(matches[parent]) else { continue };
            own_length += position(own_rest[index]).distance(position(own_rest[parent]));
            other_length += position(other_rest[twin]).distance(position(other_rest[parents_twin]));
        }
        Some(own_length / other_length).filter(|ratio: &f32| ratio.is_normal()).unwrap_or(1.0)
    }

    /// This model in a pose of another. Bones that the other lacks stay at rest.
    pub fn pose_like(&self, other: &Self, other_pose: &Pose) -> Pose {
        let matches = self.matching_bones(other);
        let size = self.size_beside(other, &matches);
        let other_world = other.world_transforms(other_pose);
        let mut pose = self.rest_pose();
        let mut world = vec![Mat4::IDENTITY; self.nodes.len()];
        for &index in &self.order {
            let parent = self.nodes[index].parent;
            let parent_world = parent.map_or(Mat4::IDENTITY, |parent| world[parent]);
            let own = &mut pose.0[index].transform;
            if let Some(twin) = matches[index] {
                let posed = other_pose.0[twin].transform;
                let rest = other.nodes[twin].rest;
                own.rotation = rotation(parent_world).inverse() * rotation(other_world[twin]);
                own.scale *= Some(posed.scale / rest.scale).filter(|ratio| ratio.is_finite()).unwrap_or(Vec3::ONE);
                // A bone keeps its own length, unless the clip slides it.
                let slides = posed.translation.distance(rest.translation) > 0.001 * rest.translation.length();
                let place = match parent.and_then(|parent| matches[parent]) {
                    None => Some(position(other_world[twin]) * size),
                    Some(parents_twin) if slides => {
                        let offset = position(other_world[twin]) - position(other_world[parents_twin]);
                        Some(position(parent_world) + offset * size)
                    }
                    Some(_) => None,
                };
                let translation = place.map(|place| parent_world.inverse().transform_point3(place));
                own.translation = translation.filter(|translation| translation.is_finite()).unwrap_or(own.translation);
            }
            world[index] = parent_world * own.matrix();
        }
        pose
    }

    fn rest_pose(&self) -> Pose {
        self.pose(None, Default::default())
    }
}
