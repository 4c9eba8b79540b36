//! Working in a small window.

use egui::{Event, Key};
use serde_json::json;

use crate::fixtures::{TestEditor, TestFolder, with_cross};

fn small(sample: &str) -> TestEditor {
    let mut editor = TestEditor::new(sample);
    editor.resize(1280.0, 720.0);
    editor
}

#[test]
fn one_key_maximises_the_panel_under_the_pointer_and_brings_the_others_back() {
    let mut editor = small("knight");
    let rows = |editor: &TestEditor| editor.names().iter().filter(|name| name.starts_with("Route ")).count();

    editor.act("Routes tab; Depth = 3");
    editor.until(|editor| editor.shows("the bound of 3 transitions"));
    let (tab, few) = (editor.rect("Routes tab"), rows(&editor));
    editor.press(Key::F11);
    assert!(few > 7 && rows(&editor) > 25, "{few} and {}", rows(&editor));
    assert!(!editor.shows("Combo maul"));

    editor.press(Key::F11);
    assert_eq!((editor.rect("Routes tab"), rows(&editor)), (tab, few));

    let asset = editor.rect("Combo maul").center();
    editor.frame([Event::PointerMoved(asset)]);
    editor.press(Key::F11);
    assert!(!editor.shows("Routes tab"));
    editor.click("Combo maul");
    assert!(editor.shows("Routes tab") && editor.shows("Tab maul"));
}

#[test]
fn what_is_set_comes_first_and_a_field_that_is_being_set_stays_where_it_is() {
    let mut editor = TestEditor::new("knight");
    editor.resize(2000.0, 6000.0);

    editor.click("Ability thrust");
    let cooldown = editor.rect("Cooldown");
    assert!(editor.rect("Play rate").top() < editor.rect("Fold Montage").top());
    assert!(editor.rect("Notes").top() < cooldown.top());

    editor.fill("Cooldown", "2s");
    assert_eq!((editor.value("ability/thrust/cooldown"), editor.rect("Cooldown")), (json!(2.0), cooldown));
    editor.act("Ability slash; Ability thrust");
    assert!(editor.rect("Cooldown").top() < editor.rect("Fold Montage").top());
}

#[test]
fn a_search_finds_a_field_at_any_depth() {
    let mut editor = small("third-person");

    editor.click("Ability final_attack");
    assert!(!editor.shows("Hits 1: Hitstun") && editor.shows("Hits 1: More fields"), "{:?}", editor.names());
    editor.control(Key::F);
    editor.type_text("hitstun");
    assert!(editor.rect("Hits 1: Hitstun").bottom() < 500.0 && !editor.shows("Cooldown"));
    editor.fill("Hits 1: Hitstun", "20f");
    assert_eq!(editor.frames("ability/final_attack/hits/0/hitstun"), 20.0);

    editor.fill("Search the fields", "nonsense");
    assert!(editor.shows("No field has that name"));
    editor.act("Ability dash; Ability final_attack");
    assert!(editor.shows("Cooldown"));
}

#[test]
fn the_note_on_a_changed_recording_leaves_the_lanes_their_room() {
    let mut editor = small("third-person");
    let lanes = editor.rect("Playhead");

    editor.act("Moves; Damage of base_attack = +1");
    editor.finish_checks();

    assert_eq!(editor.rect("Playhead"), lanes);
    assert!(editor.rect("Accept").left() > lanes.right());
}

#[test]
fn a_wind_up_with_no_release_is_mended_by_its_fix() {
    let mut editor = with_cross();

    editor.act("Add Wind-up = Heavy; Add a step for the release");

    assert_eq!(editor.value("combo/string/steps/cross/transitions/0/kind"), json!("release"));
    assert_eq!(editor.value("combo/string/steps/cross_swing/ability"), json!("cross"));
    assert!(!editor.problems().iter().any(|problem| problem.contains("the release")), "{:?}", editor.problems());
}

#[test]
fn a_low_window_gives_the_inspector_the_characters_room_until_the_panels_are_moved() {
    let mut editor = TestEditor::new("knight");
    let is_under_assets = |editor: &TestEditor| editor.rect("Move the Character panel").left() < 300.0;

    editor.click("Problems tab");
    editor.resize(1280.0, 720.0);
    assert!(is_under_assets(&editor) && editor.shows("No problems"));
    editor.resize(1920.0, 1080.0);
    assert!(!is_under_assets(&editor));

    let onto = editor.rect("Problems tab").center();
    let from = editor.rect("Plots tab").center();
    editor.drag(from, onto + egui::vec2(0.0, -400.0));
    editor.resize(1280.0, 720.0);
    assert!(!is_under_assets(&editor));
}

#[test]
fn the_damage_lane_stays_in_view_under_a_charge_and_two_augments() {
    let folder = TestFolder::new("knight");
    let presses = [(0.0, 1.0, "heavy"), (4.0, 4.05, "light"), (4.6, 4.65, "light"), (5.1, 5.15, "heavy")];
    let strokes =
        presses.map(|(down, up, input)| [json!({ "t": down, "press": input }), json!({ "t": up, "release": input })]);
    folder
        .write("project/recordings/a.json", &json!({ "character": "knight", "inputs": strokes.concat() }).to_string());
    let mut editor = TestEditor::open(folder);

    editor.resize(1280.0, 720.0);

    let lanes = &editor.replay().lanes;
    assert!(!lanes.charge.is_empty() && lanes.augments.len() > 1);
    assert!(editor.rect("Damage lane").bottom() <= 720.0);
}
