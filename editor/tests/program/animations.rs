//! A game's animations, on the command line and in the window.

use serde_json::json;

use crate::fixtures::{TestEditor, TestFolder};

/// Writes a Unity clip of one second into `game`, which hits at a time and opens its window at 36f.
fn write_clip(folder: &TestFolder, name: &str, hit: f64) {
    let clip = format!(
        "AnimationClip:
  m_Name: {name}
  m_SampleRate: 30
  m_AnimationClipSettings:
    m_StopTime: 1
  m_Events:
  - time: {hit}
    functionName: Send
    data: blow it
  - time: 0.6
    functionName: OpenCombo
"
    );
    std::fs::create_dir_all(folder.path("game")).unwrap();
    folder.write(&format!("game/{name}.anim"), &clip);
}

fn with_game(sample: &str) -> TestFolder {
    let folder = TestFolder::new(sample);
    write_clip(&folder, "Cut1", 0.3);
    write_clip(&folder, "Cut2", 0.4);
    folder
}

#[test]
fn a_dry_run_prints_a_line_for_each_clip_and_proposes_roles_without_using_them() {
    let folder = with_game("");

    let call = folder.call("import animations game --into project --dry-run --json");

    let notifies = json!([
        { "name": "Send", "time": 0.3, "duration": 0.0, "detail": "blow it" },
        { "name": "OpenCombo", "time": 0.6, "duration": 0.0 },
    ]);
    let file = std::path::Path::new("game").join("Cut1.anim");
    let clip =
        json!({ "file": file, "name": "Cut1", "length": 1.0, "rate_scale": 1.0, "sections": [], "notifies": notifies });
    assert_eq!((call.status, call.objects().len(), &call.objects()[0]), (0, 2, &clip));
    for words in ["Cut1: 60f, no hit", "--map OpenCombo=window-open", "--map 'Send:blow it=ignore'"] {
        assert!(call.errors.contains(words), "{}", call.errors);
    }
    assert!(!folder.path("project/abilities").exists());
}

#[test]
fn what_cannot_be_imported_is_named_with_its_cause() {
    let folder = with_game("");
    folder.write("Slash.uasset", "version https://git-lfs.github.com/spec/v1\n");
    for (arguments, words) in [
        ("Slash.uasset", "Slash.uasset: it is a Git LFS pointer"),
        ("nowhere", "nowhere: there is no such file or folder"),
        ("project", "project: no animation was found in it"),
        ("game --map Send=kick", "the roles are hit, hit-start"),
    ] {
        let call = folder.call(&format!("import animations {arguments} --into project"));
        assert!(call.status == 2 && call.errors.contains(words), "{call:?}");
    }
}

#[test]
fn drift_fails_a_strict_validation_until_it_is_synced() {
    let folder = with_game("");
    assert_eq!(
        folder.call("import animations game --into project --map Send=hit --map OpenCombo=window-open").status,
        0
    );
    assert!(folder.call("run project Cut").out.contains("Cut2"));
    assert_eq!(folder.call("validate project --strict").status, 0);
    folder.replace("project/abilities/Cut1.json", "\"at\": 0.3", "\"at\": 0.35");
    assert_eq!(folder.call("to-move project --json").objects()[0]["moves"][0]["to"], json!([10.5]));

    write_clip(&folder, "Cut1", 0.2);
    write_clip(&folder, "Cut2", 0.45);

    assert_eq!([folder.call("validate project").status, folder.call("validate project --strict").status], [0, 1]);
    let sync = folder.call("sync project");
    assert!(sync.status == 1 && sync.out.ends_with("1 taken, 0 kept, 1 conflict\n"), "{sync:?}");
    assert_eq!(
        [folder.call("sync project --keep-mine").status, folder.call("validate project --strict").status],
        [0, 0]
    );
    assert!(folder.text("project/abilities/Cut1.json").contains("\"at\": 0.35"));
}

/// Drops the game's folder, says that Send is a hit, and imports.
fn imported(sample: &str) -> TestEditor {
    let mut editor = TestEditor::open(with_game(sample));
    editor.harness.drop_file(&editor.folder.path("game"));
    editor.until(|editor| editor.shows("Timeline of Cut2"));
    assert!(editor.shows("Cut1: 60f, no hit, window from 36f"));
    editor.click("Role of Send:blow it");
    editor.enter("hit");
    assert!(editor.shows("Cut1: 60f, 1 hit at 18f, window from 36f"));
    assert!(editor.workspace().unsaved().is_empty());
    editor.click("Dialog: Import");
    editor
}

#[test]
fn a_dropped_game_ends_in_a_previewed_combo_even_beside_other_characters() {
    for sample in ["", "knight"] {
        let mut editor = imported(sample);

        let replay = editor.replay();
        assert_eq!(
            Vec::from_iter(replay.lanes.abilities.iter().map(|span| replay.library.name(span.what))),
            ["Cut1", "Cut2"]
        );
        assert_eq!(replay.damage(), 20.0);
        editor.control(egui::Key::Z);
        assert!(editor.workspace().unsaved().is_empty());
    }
}

#[test]
fn a_name_with_several_details_takes_a_role_for_all_at_once_or_for_each() {
    let folder = with_game("");
    folder.replace("game/Cut2.anim", "blow it", "");
    let mut editor = TestEditor::open(folder);
    editor.harness.drop_file(&editor.folder.path("game"));
    editor.until(|editor| editor.shows("Timeline of Cut2"));

    editor.click("Role of every Send");
    editor.enter("hit");
    assert!(editor.shows("Cut1: 60f, 1 hit") && editor.shows("Cut2: 60f, 1 hit"));

    editor.click("Role of Send");
    editor.enter("ignore");
    assert!(editor.shows("Cut1: 60f, 1 hit") && editor.shows("Cut2: 60f, no hit"));
}

#[test]
fn a_game_that_is_dropped_on_a_sample_can_go_into_a_new_project() {
    let mut editor = TestEditor::open(with_game("knight"));
    let new_project = editor.folder.path("mine");
    editor.harness.drop_file(&editor.folder.path("game"));
    editor.until(|editor| editor.shows("Timeline of Cut2"));

    editor.click("Dialog: Into a new project…");
    editor.enter(new_project.to_str().unwrap());
    editor.until(|editor| editor.shows("Timeline of Cut2"));
    editor.click("Dialog: Import");

    let abilities: Vec<_> = editor.workspace().project().abilities().map(|(key, _)| &*key.id).collect();
    assert_eq!(abilities, ["Cut1", "Cut2"]);
    assert!(editor.workspace().folder().root.ends_with("mine"));
}

#[test]
fn an_animators_save_is_noticed_and_a_conflict_must_be_answered() {
    let mut editor = imported("");
    editor.control(egui::Key::S);
    editor.folder.replace("project/abilities/Cut1.json", "\"at\": 0.3", "\"at\": 0.35");
    let hits = |editor: &combowright_app::harness::Harness| {
        ["Cut1", "Cut2"].map(|id| editor.workspace().project().ability(id).unwrap().hits[0].at.seconds())
    };
    editor.until(|editor| hits(editor) == [0.35, 0.4]);

    write_clip(&editor.folder, "Cut1", 0.25);
    write_clip(&editor.folder, "Cut2", 0.45);

    editor.until(|editor| editor.shows("2 changed in the engine"));
    editor.click("2 changed in the engine");
    assert!(editor.shows("Hit 1 moved from 24f to 27f"));
    editor.click("Dialog: Take the changes");
    assert_eq!(hits(&editor), [0.35, 0.4]);
    editor.click("Keep mine: hit 1 of Cut1");
    editor.click("Dialog: Take the changes");
    assert_eq!(hits(&editor), [0.35, 0.45]);
    editor.control(egui::Key::Z);
    assert_eq!(hits(&editor), [0.35, 0.4]);
}
