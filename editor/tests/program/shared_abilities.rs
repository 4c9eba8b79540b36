//! Steps that share an ability.

use egui::Key;
use serde_json::json;

use crate::fixtures::{TestEditor, drag_to, with_cross};

/// `cross`, and its duplicate `cross_2`, which is selected.
fn with_duplicate() -> TestEditor {
    let mut editor = with_cross();
    editor.control(Key::D);
    editor.drag_by("Node cross_2", egui::vec2(0.0, 300.0));
    editor
}

/// A step's Active start, its hit and the opening of its window.
fn timing(editor: &TestEditor, step: &str) -> [f64; 3] {
    let ability = editor.value(&format!("combo/string/steps/{step}/ability"));
    let ability = ability.as_str().unwrap();
    [
        editor.frames(&format!("ability/{ability}/phases/active_start")),
        editor.frames(&format!("ability/{ability}/hits/0/at")),
        editor.frames(&format!("combo/string/steps/{step}/window/open")),
    ]
}

const AS_MADE: [f64; 3] = [15.0, 15.0, 21.0];
const RETIMED: [f64; 3] = [20.0, 20.0, 26.0];

#[test]
fn a_shared_ability_is_marked_until_the_step_is_made_unique() {
    let mut editor = with_duplicate();
    assert!(editor.shows("cross: Shared ability"));
    assert!(editor.shows("shares the ability cross with step cross of string"));

    editor.act("Make unique; Phases: Startup end = 20f");

    assert!(!editor.shows("Shared ability"));
    assert_eq!([timing(&editor, "cross"), timing(&editor, "cross_2")], [AS_MADE, RETIMED]);
}

#[test]
fn a_change_through_one_step_asks_whether_the_others_follow() {
    let answers = [("Make unique", [AS_MADE, RETIMED]), ("Change all", [RETIMED; 2]), ("Undo", [AS_MADE; 2])];
    let changes: [fn(&mut TestEditor); 2] =
        [|editor| drag_to(editor, "Active start", 15.0, 20.0), |editor| editor.act("Phases: Startup end = 20f")];
    for (answer, timings) in answers {
        for change in changes {
            let mut editor = with_duplicate();

            change(&mut editor);
            assert!(editor.shows("This change also reaches step cross of string."));
            editor.click(&format!("Dialog: {answer}"));

            assert_eq!([timing(&editor, "cross"), timing(&editor, "cross_2")], timings, "{answer}");
            assert!(!editor.shows("Dialog:"), "{answer}");
            assert!(!editor.shows("also changed"), "{answer}");
        }
    }
}

#[test]
fn after_change_all_a_change_names_the_other_steps_and_does_not_ask() {
    let mut editor = with_duplicate();
    editor.act("Phases: Startup end = 18f; Dialog: Change all");

    editor.act("Phases: Startup end = 20f");

    assert!(editor.shows("this also changed step cross of string"));
    assert!(!editor.shows("Dialog:"));
}

#[test]
fn a_hit_that_is_changed_or_deleted_through_a_step_asks_too() {
    let mut editor = with_duplicate();

    editor.act("Timeline: Hit 1; Hits 1: Damage = 30; Dialog: Make unique");
    assert_eq!(
        [editor.value("ability/cross/hits/0/damage"), editor.value("ability/cross_2/hits/0/damage")],
        [10.0, 30.0]
    );

    editor.undo();
    editor.click("Timeline: Hit 1");
    editor.press(Key::Delete);
    assert!(editor.shows("The ability cross is shared"));
}

#[test]
fn a_change_to_the_step_alone_asks_nothing() {
    let mut editor = with_duplicate();

    editor.act("Transition window: Opens = 30f");

    assert!(!editor.shows("Dialog:"));
    assert!(!editor.shows("also changed"));
}

#[test]
fn a_unique_copy_keeps_the_level_that_a_character_has_the_original_at() {
    let mut editor = with_duplicate();
    editor.act("Character hero; Add Abilities = cross; Abilities 2: Level = 3; Combo string");

    editor.act("Make unique");

    let entry = editor.value("character/hero/abilities/2");
    assert_eq!([&entry["ability"], &entry["level"], &entry["input"]], [&json!("cross_2"), &json!(3), &json!(null)]);
}
