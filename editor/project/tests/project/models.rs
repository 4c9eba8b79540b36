//! Reading, posing and drawing models, and importing their clips.

mod root_motion;
mod unusual_files;

use std::fs;
use std::sync::Arc;

use combowright_project::import::{self, Effect};
use combowright_project::model::{Camera, Figure, Model, Scene};
use combowright_runtime::Time;
use serde_json::json;

use crate::fixture::{Fixture, empty, real_file, samples_folder, small};

/// A model with no mesh, and clips of these lengths.
fn write_model(fixture: &Fixture, clips: &[(&str, f32)]) {
    let data: Vec<u8> =
        clips.iter().flat_map(|&(_, length)| [length, 0.0, 0.0].map(f32::to_le_bytes)).flatten().collect();
    let accessor = |index: usize, kind: &str| json!({ "bufferView": 0, "byteOffset": 12 * index, "componentType": 5126, "count": 1, "type": kind });
    let animation = |(index, (name, _)): (usize, &(&str, f32))| {
        json!({ "name": name, "samplers": [{ "input": 2 * index, "output": 2 * index + 1 }],
    "channels": [{ "sampler": 0, "target": { "node": 0, "path": "translation" } }] })
    };
    let model = json!({
        "asset": { "version": "2.0" }, "nodes": [{}], "buffers": [{ "uri": "my%20hero.bin", "byteLength": data.len() }], "bufferViews": [{ "buffer": 0, "byteLength": data.len() }],
        "accessors": (0..clips.len()).flat_map(|index| [accessor(index, "SCALAR"), accessor(index, "VEC3")]).collect::<Vec<_>>(),
        "animations": clips.iter().enumerate().map(animation).collect::<Vec<_>>()
    });
    fs::write(fixture.path("my hero.bin"), data).unwrap();
    fs::write(fixture.path("hero.gltf"), model.to_string()).unwrap();
}

fn all_clips(fixture: &Fixture, model: &std::path::Path) -> import::Plan {
    import::clips(fixture, model, "").unwrap().into_iter().map(|(_, plan)| plan).collect()
}

#[test]
fn clips_become_abilities_once_and_those_with_no_length_are_reported() {
    let mut fixture = small();
    write_model(&fixture, &[("Rig|Jab", 0.5), ("pose", 0.0), ("up/down", 16.0 / 15.0)]);
    let plan = all_clips(&fixture, &fixture.path("hero.gltf"));
    let lines =
        [(Effect::Added, "Jab_2: 30f"), (Effect::Skipped, "pose: it has no length"), (Effect::Added, "up_down: 64f")];
    assert_eq!(plan.lines, lines.map(|(effect, text)| (effect, text.to_owned())));
    fixture.apply(&plan.edit());
    assert_eq!(
        (fixture.project().ability("up_down").unwrap().montage.length, fixture.codes()),
        (fixture.project().timebase().time(64.0), vec![])
    );
    assert!(all_clips(&fixture, &fixture.path("hero.gltf")).is_empty());
}

#[test]
fn a_model_that_changes_reloads_and_a_new_length_is_a_warning_with_a_fix() {
    let mut fixture = small().with(json!({ "ability/cross/montage/clip": { "file": "hero.gltf", "name": "swing" } }));
    let mut export = |clips: &[(&str, f32)]| {
        write_model(&fixture, clips);
        fixture.reload();
        fixture.codes()
    };
    assert_eq!(
        [export(&[("swing", 1.0)]), export(&[("swung_", 1.0)]), export(&[("swing", 1.25), ("other", 1.0)])],
        [vec![], vec!["missing_clip"], vec!["clip_length"]]
    );
    fixture.apply(&fixture.problems()[0].fix.clone().unwrap().edit);
    assert_eq!(
        ["ability/cross/montage/length", "combo/c/steps/two/phases/recovery_end", "ability/cross/hits/0/at"]
            .map(|path| fixture.value(path)),
        [1.25, 1.25, 0.3]
    );
    fs::remove_file(fixture.path("my hero.bin")).unwrap();
    fixture.reload();
    assert_eq!(
        fixture.problems()[0].message,
        "The model hero.gltf is not shown: it needs my hero.bin, and there is no such file."
    );
    assert!(fixture.export(&fixture.path("out"), combowright_project::export::Target::Json).is_ok());
}

/// The rightmost column that is drawn on.
fn reach(model: &Arc<Model>, clip: &str, millis: i64, hidden: &[&str]) -> usize {
    let figure = Figure {
        hidden_parts: hidden.iter().map(|&part| part.into()).collect(),
        ..Figure::new(model.clone(), model.pose(model.clip(clip), Time::from_millis(millis)))
    };
    let picture = Scene { figures: vec![figure], camera: Camera::framing(model), size: [120, 100] }.picture();
    picture.pixels.iter().enumerate().filter(|(_, pixel)| pixel[3] > 0).map(|(index, _)| index % 120).max().unwrap()
}

#[test]
fn the_mannequins_sword_follows_its_hand_and_can_be_hidden() {
    let model = Arc::new(Model::read(&samples_folder().join("knight/models/mannequin.glb")).unwrap());
    let wound = reach(&model, "thrust", 330, &[]);
    let striking = reach(&model, "thrust", 450, &[]);
    let unarmed = reach(&model, "thrust", 450, &["Sword"]);
    assert!(wound + 10 < striking && unarmed + 15 < striking, "{wound} {striking} {unarmed}");
}

#[test]
fn a_damaged_model_never_panics() {
    let fixture = empty();
    let mut random = fastrand::Rng::with_seed(6);
    let bytes = fs::read(samples_folder().join("spellblade/models/mannequin.glb")).unwrap();
    let digits: Vec<_> = (20..20_000).filter(|&index| bytes[index].is_ascii_digit()).chain(0..20).collect();
    let mut noticed = 0;
    for _ in 0..150 {
        let mut damaged = bytes.clone();
        for _ in 0..4 {
            damaged[*random.choice(&digits).unwrap()] = random.u8(b'0'..=b'9');
        }
        fs::write(fixture.path("a.glb"), damaged).unwrap();
        let model = Model::read(&fixture.path("a.glb")).map(Arc::new);
        if let Ok(model) = &model {
            let pose = model.pose(model.clips.last(), Time::from_millis(200));
            Scene { figures: vec![Figure::new(model.clone(), pose)], camera: Camera::framing(model), size: [16, 16] }
                .picture();
        }
        if !model.is_ok_and(|model| model.omissions().is_empty()) {
            noticed += 1;
        }
    }
    assert!((20..150).contains(&noticed), "{noticed}");
}

#[test]
#[ignore = "reads other people's files"]
fn real_models_give_their_listed_lengths() {
    let list = fs::read_to_string(real_file("models/clips.tsv")).unwrap();
    let rows: Vec<Vec<_>> = list.lines().skip(1).map(|line| line.split('\t').collect()).collect();
    for rows in rows.chunk_by(|one, other| one[0] == other[0]) {
        let mut fixture = empty();
        assert_eq!(Model::read(&real_file(rows[0][0])).unwrap().omissions(), [""; 0]);
        let plan = all_clips(&fixture, &real_file(rows[0][0]));
        fixture.apply(&plan.edit());
        assert_eq!((plan.lines.len(), fixture.codes()), (rows.len(), vec![]));
        for row in rows {
            let found = fixture
                .project()
                .abilities()
                .find(|(_, ability)| ability.montage.clip.as_ref().unwrap().name == row[1]);
            assert_eq!(
                format!("{:.6}", found.map_or(0.0, |(_, ability)| ability.montage.length.seconds())),
                row[2],
                "{row:?}"
            );
        }
    }
}

#[test]
fn dropped_words_leave_the_names_of_new_abilities_and_never_an_empty_one() {
    let fixture = empty();
    write_model(
        &fixture,
        &["1H_Melee_Attack_Chop", "Spin attack", "Attack", "Attacker_", "1H_Chop"].map(|name| (name, 1.0)),
    );
    let plans = import::clips(&fixture, &fixture.path("hero.gltf"), "melee_Attack, ").unwrap();
    let lines: Vec<_> = plans.iter().map(|(_, plan)| plan.lines[0].1.trim_end_matches(": 60f")).collect();
    assert_eq!(lines, ["1H_Chop", "Spin", "Attack", "Attacker_", "1H_Chop_2"]);
}

#[test]
fn dropped_words_stay_where_they_tell_two_clips_apart() {
    let fixture = small();
    write_model(&fixture, &[("Block", 0.5), ("Block_Attack", 0.5), ("Spin_Attack", 0.5)]);
    let plans = import::clips(&fixture, &fixture.path("hero.gltf"), "attack").unwrap();
    let names: Vec<_> = plans.iter().map(|(_, plan)| plan.lines[0].1.trim_end_matches(": 30f")).collect();
    assert_eq!(names, ["Block", "Block_Attack", "Spin"]);
}
