//! The mannequin: its joints, its shapes, and how a stance turns the joints. It faces +Z, and is measured in metres.

use glam::{Mat4, Quat, Vec3, vec3};
use serde_json::{Value, json};

use crate::glb::Glb;
use crate::motion::Stance;

/// Each with its parent and its place there. At rest the arms point forward and the legs down.
const JOINTS: [(&str, usize, Vec3); 12] = [
    ("Hips", 0, vec3(0.0, 0.95, 0.0)),
    ("Spine", 0, vec3(0.0, 0.08, 0.0)),
    ("Head", 1, vec3(0.0, 0.5, 0.0)),
    ("Arm.R", 1, vec3(-0.22, 0.4, 0.0)),
    ("Forearm.R", 3, vec3(0.0, 0.0, 0.29)),
    ("Hand.R", 4, vec3(0.0, 0.0, 0.28)),
    ("Arm.L", 1, vec3(0.22, 0.4, 0.0)),
    ("Forearm.L", 6, vec3(0.0, 0.0, 0.29)),
    ("Thigh.R", 0, vec3(-0.1, -0.03, 0.0)),
    ("Shin.R", 8, vec3(0.0, -LIMB, 0.0)),
    ("Thigh.L", 0, vec3(0.1, -0.03, 0.0)),
    ("Shin.L", 10, vec3(0.0, -LIMB, 0.0)),
];
const HAND: usize = 5;
/// A thigh, or a shin.
const LIMB: f32 = 0.45;

fn at_rest(joint: usize) -> Vec3 {
    JOINTS[joint].2 + if joint == 0 { Vec3::ZERO } else { at_rest(JOINTS[joint].1) }
}

/// An ellipsoid: its joint, its centre there, and its radii.
type Shape = (usize, Vec3, Vec3);

fn primitive(file: &mut Glb, shapes: &[Shape], material: usize, is_skinned: bool) -> Value {
    const AROUND: u16 = 10;
    const RINGS: u16 = 7;
    let mut positions = Vec::new();
    let mut normals = Vec::new();
    let mut joints = Vec::new();
    let mut corners = Vec::new();
    for &(joint, centre, radii) in shapes {
        let first = positions.len() as u16;
        let along = Quat::from_rotation_arc(Vec3::Y, Vec3::AXES[radii.max_position()]);
        for (ring, step) in (0..=RINGS).flat_map(|ring| (0..AROUND).map(move |step| (ring, step))) {
            let turn = Quat::from_rotation_y(f32::from(step) / f32::from(AROUND) * std::f32::consts::TAU);
            let outward = along
                * turn
                * Quat::from_rotation_x(f32::from(ring) / f32::from(RINGS) * std::f32::consts::PI)
                * Vec3::Y;
            positions
                .push((if is_skinned { at_rest(joint) } else { Vec3::ZERO } + centre + outward * radii).to_array());
            normals.push((outward / radii).normalize().to_array());
            joints.push([joint as u16, 0, 0, 0]);
            let corner = |(down, on): (u16, u16)| [first + (ring + down) * AROUND + (step + on) % AROUND];
            corners.extend(
                [(0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1)].map(corner).into_iter().filter(|_| ring < RINGS),
            );
        }
    }
    let mut attributes = json!({ "POSITION": file.floats(&positions), "NORMAL": file.floats(&normals) });
    if is_skinned {
        attributes["JOINTS_0"] = file.shorts(&joints).into();
        attributes["WEIGHTS_0"] = file.floats(&vec![[1.0, 0.0, 0.0, 0.0]; joints.len()]).into();
    }
    json!({ "attributes": attributes, "indices": file.shorts(&corners), "material": material })
}

pub fn mannequin() -> Glb {
    let material =
        |color: [f64; 4]| json!({ "pbrMetallicRoughness": { "baseColorFactor": color, "metallicFactor": 0 } });
    let body = JOINTS.len();
    let sword = JOINTS.len() + 1;
    let mut file = Glb::new(json!({
        "asset": { "version": "2.0", "generator": "Combowright" }, "scene": 0, "scenes": [{ "nodes": [0, body] }],
        "materials": [material([0.62, 0.65, 0.72, 1.0]), material([0.15, 0.38, 1.0, 1.0]), material([0.06, 0.07, 0.1, 1.0])]
    }));
    for (index, (name, _, place)) in JOINTS.into_iter().enumerate() {
        let children: Vec<_> = (1..JOINTS.len())
            .filter(|&child| JOINTS[child].1 == index)
            .chain((index == HAND).then_some(sword))
            .collect();
        let mut node = json!({ "name": name, "translation": place.to_array() });
        if !children.is_empty() {
            node["children"] = children.into();
        }
        file.push("nodes", node);
    }
    let mut shapes = vec![
        (0, Vec3::ZERO, vec3(0.17, 0.13, 0.12)),
        (1, vec3(0.0, 0.25, 0.0), vec3(0.2, 0.25, 0.13)),
        (2, vec3(0.0, 0.12, 0.01), vec3(0.105, 0.13, 0.115)),
    ];
    for (arm, leg) in [(3, 8), (6, 10)] {
        shapes.extend([
            (arm, Vec3::ZERO, Vec3::splat(0.07)),
            (arm, vec3(0.0, 0.0, 0.15), vec3(0.055, 0.055, 0.18)),
            (arm + 1, vec3(0.0, 0.0, 0.12), vec3(0.046, 0.046, 0.17)),
            (arm + 1, vec3(0.0, 0.0, 0.29), Vec3::splat(0.05)),
            (leg, vec3(0.0, -0.22, 0.0), vec3(0.083, 0.28, 0.083)),
            (leg + 1, vec3(0.0, -0.2, 0.0), vec3(0.062, 0.26, 0.062)),
            (leg + 1, vec3(0.0, -0.44, 0.06), vec3(0.055, 0.04, 0.13)),
        ]);
    }
    let visor = [(2, vec3(0.0, 0.14, 0.075), vec3(0.085, 0.028, 0.06))];
    let hilt = [(HAND, vec3(0.0, 0.0, 0.09), vec3(0.025, 0.12, 0.025)), (HAND, Vec3::ZERO, vec3(0.02, 0.02, 0.13))];
    let blade = [(HAND, vec3(0.0, 0.0, 0.5), vec3(0.02, 0.04, 0.48))];
    let meshes = [
        [primitive(&mut file, &shapes, 0, true), primitive(&mut file, &visor, 2, true)],
        [primitive(&mut file, &blade, 1, false), primitive(&mut file, &hilt, 2, false)],
    ];
    file.json["meshes"] = meshes.map(|primitives| json!({ "primitives": primitives })).into();
    let inverses = file.floats(&std::array::from_fn::<_, { JOINTS.len() }, _>(|joint| {
        Mat4::from_translation(-at_rest(joint)).to_cols_array()
    }));
    file.push("skins", json!({ "joints": (0..JOINTS.len()).collect::<Vec<_>>(), "inverseBindMatrices": inverses }));
    file.push("nodes", json!({ "name": "Body", "mesh": 0, "skin": 0 }));
    file.push("nodes", json!({ "name": "Sword", "mesh": 1 }));
    file
}

/// The hips' place, and each joint's turn.
fn joints(stance: &Stance) -> (Vec3, [Quat; JOINTS.len()]) {
    let [twist, lean, yaw, pitch, elbow, wrist, stride, spin, kick, roll, lift] = stance.map(f32::to_radians);
    let up = |angle: f32| Quat::from_rotation_x(-angle);
    let left = Quat::from_rotation_y;
    // The front knee bends as far as keeps both feet on the floor.
    let back = stride * 0.9;
    let drop = LIMB * (2.0 - (back * 0.7).cos() - (back * 1.3).cos());
    let front = (1.0 - drop / LIMB).clamp(-1.0, 1.0).acos();
    let turns = [
        left(spin) * up(-roll),
        left(twist) * up(-lean),
        left(-twist * 0.7) * up(lean * 0.6),
        left(yaw) * up(pitch),
        up(elbow),
        up(wrist),
        left(0.3) * up(-1.2 - twist * 0.6),
        up(1.1),
        up(front + kick * 0.55 + roll.min(1.0) * (roll / 2.0).sin()),
        up((kick - 1.0).max(0.0) * 0.5 - front - kick * 0.1),
        up(-back * 0.7 + 1.8 * (roll / 2.0).sin()),
        up(-back * 0.6 - (roll / 2.0).sin()),
    ];
    (JOINTS[0].2 + Vec3::Y * (lift.to_degrees() / 100.0 - drop), turns)
}

/// `keys` are stances at times in seconds.
pub fn animate(file: &mut Glb, name: &str, keys: &[(f32, Stance)]) {
    let input = file.floats(&keys.iter().map(|&(time, _)| [time]).collect::<Vec<_>>());
    let poses: Vec<_> = keys.iter().map(|(_, stance)| joints(stance)).collect();
    let mut outputs =
        vec![(0, "translation", file.floats(&poses.iter().map(|(hips, _)| hips.to_array()).collect::<Vec<_>>()))];
    outputs.extend((0..JOINTS.len()).map(|joint| {
        (joint, "rotation", file.floats(&poses.iter().map(|(_, turns)| turns[joint].to_array()).collect::<Vec<_>>()))
    }));
    let samplers: Vec<_> = outputs.iter().map(|(.., output)| json!({ "input": input, "output": output })).collect();
    let channels: Vec<_> = outputs
        .iter()
        .enumerate()
        .map(|(sampler, (node, path, _))| json!({ "sampler": sampler, "target": { "node": node, "path": path } }))
        .collect();
    file.push("animations", json!({ "name": name, "samplers": samplers, "channels": channels }));
}
