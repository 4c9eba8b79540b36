//! FBX characters, and files of animation alone that play on another model.

use std::sync::Arc;

use combowright_project::model::{Camera, Figure, Model, Picture, Pose, Scene};
use combowright_runtime::Time;
use serde_json::json;
use tempfile::TempDir;

use super::{ability_ids, import, played, roles};
use crate::engines::fbx_file::FbxFile;
use crate::engines::write;
use crate::fixture::{empty, real_file, small};

const SIDE: usize = 64;
const CHARACTER: FbxFile = FbxFile { prefix: "", units: 1.0, has_mesh: true, take: ("Swing", 0.0, 1.0) };
/// The same motion with no mesh, in centimetres and under other names.
const MOTION: FbxFile = FbxFile { prefix: "mixamorig:", units: 100.0, has_mesh: false, take: ("mixamo.com", 0.0, 1.0) };

fn picture(model: &Arc<Model>, pose: Pose) -> Picture {
    Scene { figures: vec![Figure::new(model.clone(), pose)], camera: Camera::framing(model), size: [SIDE; 2] }.picture()
}

/// How many columns and how many rows are drawn on.
fn extent(picture: &Picture) -> [usize; 2] {
    let drawn = || (0..SIDE * SIDE).filter(|&index| picture.pixels[index][3] > 0);
    let count = |line: fn(usize) -> usize| std::collections::BTreeSet::from_iter(drawn().map(line)).len();
    [count(|index| index % SIDE), count(|index| index / SIDE)]
}

#[test]
fn files_of_animation_alone_import_together_and_play_on_the_character_by_bone_name() {
    let folder = TempDir::new().unwrap();
    write(folder.path(), "Bot.fbx", FbxFile { take: ("mixamo.com", 0.0, 0.04), ..CHARACTER }.binary());
    write(folder.path(), "Slash 1.fbx", MOTION.binary());
    write(folder.path(), "Slash 2.fbx", MOTION.text());
    let own = Arc::new(Model::read(&write(TempDir::new().unwrap().path(), "own.fbx", CHARACTER.text())).unwrap());
    let mut fixture = empty();

    import(&mut fixture, folder.path(), &roles(""));

    assert_eq!((ability_ids(&fixture), fixture.codes()), (vec!["Slash 1", "Slash 2"], vec![]));
    assert_eq!(played(&fixture, "Slash").0, ["Slash 1", "Slash 2"]);
    let project = fixture.project();
    let clip = project.ability("Slash 2").unwrap().montage.clip.as_ref();
    let body = fixture.models().body(project, project.character("hero").map(|hero| &**hero), clip).unwrap();
    let [upright, turned] = [0, 1000].map(Time::from_millis).map(|time| {
        let borrowed = picture(&body.model, body.pose(fixture.models(), clip.unwrap(), time).unwrap());
        assert_eq!(extent(&borrowed), extent(&picture(&own, own.pose(own.clip("Swing"), time))));
        extent(&borrowed)
    });
    assert!(upright[1] > 3 * upright[0] && turned[0] > upright[0] * 2, "{upright:?} {turned:?}");
}

#[test]
fn clips_that_unitys_metas_leave_as_the_exporter_named_them_take_their_models_names() {
    let meta = "ModelImporter:\n  animations:\n    clipAnimations:\n    - name: mixamo.com\n      \
                takeName: mixamo.com\n      lastFrame: 24\n";
    let folder = TempDir::new().unwrap();
    for model in ["Slash 1.fbx", "Slash 2.fbx"] {
        write(folder.path(), model, MOTION.binary());
        write(folder.path(), &format!("{model}.meta"), meta);
    }
    let mut fixture = empty();

    import(&mut fixture, folder.path(), &roles(""));

    assert_eq!(ability_ids(&fixture), ["Slash 1", "Slash 2"]);
    assert_eq!(played(&fixture, "Slash").0, ["Slash 1", "Slash 2"]);
}

#[test]
fn a_clip_with_no_mesh_borrows_a_model_from_the_projects_folder() {
    let mut fixture = empty();
    write(fixture.folder.path(), "models/hero.fbx", CHARACTER.binary());
    let motion = write(fixture.folder.path(), "clips/Kick.fbx", MOTION.binary());
    let plans = combowright_project::import::clips(&fixture, &motion, "").unwrap();
    fixture.apply(&plans[0].1.edit());

    let clip = fixture.project().ability("Kick").unwrap().montage.clip.as_ref();

    assert_eq!(fixture.models().body(fixture.project(), None, clip).unwrap().file, "models/hero.fbx");
}

#[test]
fn each_figure_of_a_scene_stands_at_its_own_place() {
    let model = Arc::new(Model::read(&write(TempDir::new().unwrap().path(), "a.fbx", CHARACTER.binary())).unwrap());
    let figure =
        |ahead: f32| Figure { position: [ahead, 0.0], ..Figure::new(model.clone(), model.pose(None, Time::ZERO)) };
    let columns = |figures| extent(&Scene { figures, camera: Camera::framing(&model), size: [SIDE; 2] }.picture())[0];

    let [one, two] = [columns(vec![figure(0.0)]), columns(vec![figure(0.0), figure(0.4)])];

    assert!(one > 0 && two.abs_diff(2 * one) <= 1, "{one} {two}");
}

#[test]
fn a_wind_ups_clip_is_checked_and_can_set_the_length_of_its_loop() {
    let wind_up = json!({ "length": 0.5, "clip": { "file": "hero.fbx", "name": "Swing" } });
    let mut fixture = small();
    write(fixture.folder.path(), "hero.fbx", CHARACTER.binary());
    fixture.patch(json!({ "weapon/w": { "charge": { "Hand.One": { "input": "L", "wind_up": wind_up } } } }));

    let problem = fixture.problems().iter().find(|problem| problem.code.word() == "clip_length").unwrap();
    fixture.apply(&problem.fix.clone().unwrap().edit);

    assert_eq!(fixture.value("weapon/w/charge/Hand.One/wind_up/length"), 1.0);
    assert!(!fixture.codes().contains(&"clip_length") && !fixture.project().bundle_text().contains("hero.fbx"));
}

#[test]
#[ignore = "reads other people's files"]
fn real_characters_are_drawn_and_look_the_same_when_their_own_clips_reach_them_by_bone_name() {
    for file in
        ["engines/fbx/Skeleton.fbx", "engines/fbx/Slime.fbx", "engines/unity/Player.fbx", "models/kaykit_Knight.glb"]
    {
        let model = Arc::new(Model::read(&real_file(file)).unwrap());
        let attack = model.clips.iter().find(|clip| clip.name.contains("Attack")).unwrap();
        let pose = model.pose(Some(attack), attack.length.scaled(0.4));

        let [direct, by_name] = [pose.clone(), model.pose_like(&model, &pose)].map(|pose| picture(&model, pose));

        let differing = direct.pixels.iter().zip(&by_name.pixels).filter(|(one, other)| one[3] != other[3]).count();
        assert!(extent(&direct)[1] > SIDE / 3 && differing < 8, "{file}: {:?}, {differing}", extent(&direct));
    }
}
