//! A clip's root motion, as an ability's travel.

use std::fs;

use combowright_project::import;
use combowright_project::model::Model;
use combowright_runtime::Time;
use serde_json::{Value, json};

use crate::fixture::{Fixture, empty, real_file};

/// A root on the ground, with hips, a chest, a head and a hand above it. The clip `move` slides one of them through
/// some points, half a second apart.
fn with_model(bone: &str, points: &[[f32; 3]]) -> Fixture {
    const BONES: [&str; 5] = ["root", "hips", "chest", "head", "hand"];
    let times = (0..points.len()).map(|index| index as f32 / 2.0);
    let data: Vec<u8> = times.chain(points.as_flattened().iter().copied()).flat_map(f32::to_le_bytes).collect();
    let accessor = |offset: usize, kind: &str| json!({ "bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": points.len(), "type": kind });
    let node = BONES.iter().position(|&name| name == bone).unwrap();
    let model = json!({
        "asset": { "version": "2.0" },
        "nodes": [
            { "children": [1] }, { "translation": [0, 1, 0], "children": [2] }, { "children": [3, 4] }, {}, {},
        ],
        "buffers": [{ "uri": "hero.bin", "byteLength": data.len() }],
        "bufferViews": [{ "buffer": 0, "byteLength": data.len() }],
        "accessors": [accessor(0, "SCALAR"), accessor(4 * points.len(), "VEC3")],
        "animations": [{
            "name": "move", "samplers": [{ "input": 0, "output": 1 }],
            "channels": [{ "sampler": 0, "target": { "node": node, "path": "translation" } }],
        }],
    });
    let fixture = empty();
    fs::write(fixture.path("hero.bin"), data).unwrap();
    fs::write(fixture.path("hero.gltf"), model.to_string()).unwrap();
    fixture
}

fn imported_travel(bone: &str, points: &[[f32; 3]]) -> Value {
    let mut fixture = with_model(bone, points);
    let plans = import::clips(&fixture, &fixture.path("hero.gltf"), "").unwrap();
    fixture.apply(&plans[0].1.edit());
    assert_eq!(fixture.codes(), [""; 0]);
    fixture.value("ability/move/travel")
}

fn keys(keys: &[[f64; 3]]) -> Value {
    keys.iter().map(|[t, forward, right]| json!({ "t": t, "forward": forward, "right": right })).collect()
}

#[test]
fn a_root_that_moves_gives_a_key_at_each_bend_of_its_path() {
    let path = [[0.0; 3], [0.0; 3], [0.0, 0.0, 1.0], [0.0, 0.0, 2.0], [0.5, 0.0, 2.0], [0.5, 0.0, 2.0]];

    assert_eq!(imported_travel("root", &path), keys(&[[0.5, 0.0, 0.0], [1.5, 2.0, 0.0], [2.0, 2.0, -0.5]]));
}

#[test]
fn a_root_may_come_back_but_hips_that_do_only_sway() {
    assert_eq!(
        imported_travel("root", &[[0.0; 3], [0.0, 0.0, 0.4], [0.0; 3]]),
        keys(&[[0.5, 0.4, 0.0], [1.0, 0.0, 0.0]])
    );
    assert_eq!(imported_travel("hips", &[[0.0, 1.0, 0.0], [0.0, 1.0, 0.4], [0.0, 1.0, 0.0]]), json!([]));
}

#[test]
fn hips_that_end_elsewhere_carry_the_body_and_a_hand_does_not() {
    assert_eq!(imported_travel("hips", &[[0.0, 1.0, 0.3], [0.0, 2.0, -0.7]]), keys(&[[0.5, -1.0, 0.0]]));
    assert_eq!(imported_travel("hand", &[[0.0; 3], [0.0, 0.0, 1.0]]), json!([]));
}

#[test]
fn importing_a_games_animations_gives_the_same_travel() {
    let game = with_model("root", &[[0.0; 3], [-0.5, 0.0, 1.0]]);
    let mut fixture = empty();

    crate::animations::import(&mut fixture, &game.path("hero.gltf"), &crate::animations::roles(""));

    assert_eq!(fixture.value("ability/move/travel"), keys(&[[0.5, 1.0, 0.5]]));
}

#[test]
fn a_pose_says_how_far_it_has_carried_the_body() {
    let fixture = with_model("root", &[[0.0; 3], [-0.5, 0.0, 1.0]]);
    let model = Model::read(&fixture.path("hero.gltf")).unwrap();

    assert_eq!(model.ground_offset(&model.pose(model.clip("move"), Time::from_millis(250))), [0.5, 0.25]);
}

#[test]
#[ignore = "reads other people's files"]
fn a_real_characters_dodges_travel_the_way_that_their_names_say_and_its_attacks_stay() {
    let model = Model::read(&real_file("models/kaykit_Knight.glb")).unwrap();
    let way = |name: &str| {
        let clip = model.clip(name).unwrap();
        let last = model.travel(clip, Time::ZERO, clip.length).pop()?;
        Some([last.forward, last.right].map(|metres| if metres.abs() < 0.1 { 0.0 } else { metres.signum() }))
    };

    let ways = ["Dodge_Forward", "Dodge_Backward", "Dodge_Left", "Dodge_Right"].map(way);

    assert_eq!(ways, [[1.0, 0.0], [-1.0, 0.0], [0.0, -1.0], [0.0, 1.0]].map(Some));
    assert_eq!(["Idle", "Walking_A", "1H_Melee_Attack_Chop"].map(way), [None; 3]);
}
