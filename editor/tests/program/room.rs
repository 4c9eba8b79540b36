//! Working in a small window.

use egui::{Event, Key};
use serde_json::json;

use crate::fixtures::{TestEditor, with_cross};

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
    assert!(!editor.shows("Ability backhand"));

    editor.press(Key::F11);
    assert_eq!((editor.rect("Routes tab"), rows(&editor)), (tab, few));

    let asset = editor.rect("Ability backhand").center();
    editor.frame([Event::PointerMoved(asset)]);
    editor.press(Key::F11);
    assert!(!editor.shows("Routes tab"));
    editor.click("Ability backhand");
    assert!(editor.shows("Routes tab") && editor.shows("Startup of backhand"));
}

#[test]
fn what_is_set_comes_first_and_a_field_that_is_being_set_stays_where_it_is() {
    let mut editor = TestEditor::new("knight");

    editor.click("Ability thrust");
    let cooldown = editor.rect("Cooldown");
    assert!(editor.rect("Play rate").top() < editor.rect("Fold Montage").top());
    assert!(editor.rect("Notes").top() < cooldown.top());

    editor.fill("Cooldown", "2s");
    assert_eq!(editor.rect("Cooldown"), cooldown);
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

    editor.act("Add Charge = Heavy; Add a step for the release");

    assert_eq!(editor.value("combo/string/steps/cross/transitions/0/kind"), json!("release"));
    assert_eq!(editor.value("combo/string/steps/cross_swing/ability"), json!("cross"));
    assert!(!editor.problems().iter().any(|problem| problem.contains("the release")), "{:?}", editor.problems());
}
