//! Seeing, adding and tuning what cancels a move.

use egui::{Key, vec2};
use serde_json::json;

use crate::fixtures::{TestEditor, drag_to, type_presses, with_cross};

fn last_verdict(editor: &TestEditor) -> String {
    let verdict = editor.replay().verdicts.last().unwrap();
    format!("{}. {}", verdict.headline, verdict.detail)
}

/// The knight, with an empty recording named `take`.
fn knight() -> TestEditor {
    let mut editor = TestEditor::new("knight");
    editor.act("New recording = take; Character = knight");
    editor
}

#[test]
fn add_a_cancel_makes_the_ability_its_input_and_its_binding_in_one_step() {
    let mut editor = with_cross();

    editor.act("Add a cancel = dodge");

    assert_eq!(editor.frames("ability/cross/cancels/0/from"), 21.0);
    assert_eq!(editor.value("character/hero/abilities/1/input"), json!("Input.Dodge"));
    assert_eq!(editor.problems(), [""; 0]);
    assert!(editor.shows("Timeline: Cancel by dodge") && editor.shows("cross: Cancel by dodge"));

    type_presses(&mut editor, "0 Light; 30f Light; 55f dodge");
    assert_eq!(editor.abilities(), ["jab", "cross", "dodge"]);
    assert_eq!(last_verdict(&editor), "dodge activated dodge. It cut cross short at 25f, after its hit.");

    editor.undo();
    editor.undo();
    assert!(!editor.shows("Ability dodge"));
    assert_eq!(editor.value("settings/inputs/2"), json!(null));
}

#[test]
fn a_cancel_can_be_added_to_every_attack_or_be_by_moving() {
    let mut editor = with_cross();

    editor.click("Add a cancel");
    editor.type_text("dodge");
    editor.act("Choose dodge, on every attack; Add a cancel; Choose Moving");
    drag_to(&mut editor, "Cancel by moving opens", 21.0, 40.0);

    for ability in ["jab", "cross"] {
        assert_eq!(editor.value(&format!("ability/{ability}/cancels/0/by")), json!("dodge"));
    }
    assert_eq!(editor.value("ability/dodge/cancels"), json!([]));
    assert_eq!(editor.frames("ability/cross/move_cancel/from"), 40.0);
}

#[test]
fn dragging_the_row_sets_when_that_move_can_be_cancelled() {
    let mut editor = with_cross();
    editor.act("Add a cancel = dodge");
    type_presses(&mut editor, "0 Light; 30f Light; 38f dodge");
    assert_eq!(
        last_verdict(&editor),
        "dodge expired 7f too early. dodge can cancel cross from 21f. The buffer ran out at 14f."
    );

    editor.act("Combo string; Node cross");
    drag_to(&mut editor, "Cancel by dodge", 21.0, 10.0);

    assert_eq!(editor.value("ability/cross/cancels/0/until"), json!(null));
    assert_eq!(
        last_verdict(&editor),
        "dodge activated dodge. Buffered for 2f. It cut cross short at 10f, before its hit."
    );

    drag_to(&mut editor, "Active start", 15.0, 20.0);
    assert_eq!(editor.frames("ability/cross/cancels/0/from"), 10.0);
    drag_to(&mut editor, "Cancel by dodge closes", 53.0, 30.0);
    assert_eq!(editor.frames("ability/cross/cancels/0/until"), 30.0);
}

#[test]
fn a_dodge_that_tags_allow_has_a_row_and_moving_that_changes_one_move() {
    let mut editor = knight();
    editor.click("Ability slash");
    let x = |editor: &TestEditor, mark: &str| editor.rect(&format!("Timeline: {mark}")).center().x;
    assert_eq!(x(&editor, "Cancel by dodge opens"), x(&editor, "Active end"));
    assert!(editor.shows("Timeline: Cancel by moving"));

    let per_frame = (x(&editor, "Active end") - x(&editor, "Active start")) / 9.0;
    editor.drag_by("Timeline: Cancel by dodge opens", vec2(-7.0 * per_frame, 0.0));
    assert_eq!(editor.frames("ability/slash/cancels/0/from"), 20.0);
    assert_eq!(editor.workspace().unsaved().iter().filter(|key| &*key.id != "take").count(), 1);

    type_presses(&mut editor, "0 light; 20f dodge");
    assert!(last_verdict(&editor).ends_with("It cut slash short at 20f, before its hit."));

    editor.act("Ability slash; Timeline: Cancel by dodge");
    editor.press(Key::Delete);
    editor.click("Timeline: Cancel by dodge opens");
    editor.press(Key::ArrowRight);
    editor.press(Key::ArrowRight);
    assert_eq!(editor.frames("ability/slash/cancels/0/from"), 29.0);
    assert_eq!(editor.value("ability/slash/cancels/1"), json!(null));
}

#[test]
fn a_press_that_a_phase_blocks_says_how_early_it_was_on_either_clock() {
    let mut editor = knight();
    editor.act("Ability slash; Active of slash = 20");

    // Active ends on frame 38. On the actor's clock, the hitstop of 3 frames puts that off.
    for (clock, earliest) in [("World", 32), ("Actor", 35)] {
        editor.act(&format!("Settings; Clock = {clock}"));

        type_presses(&mut editor, &format!("0 light; {}f dodge", earliest - 4));
        assert_eq!(
            last_verdict(&editor),
            "dodge was blocked by Combo.Phase.Active, 4f too early. dodge can cancel slash from 38f. The buffer ran out at 34f."
        );

        type_presses(&mut editor, &format!("0 light; {earliest}f dodge"));
        assert_eq!(editor.abilities(), ["slash", "dodge"]);
    }
}

/// `with_cross`, in which a dodge cancels every attack.
fn with_dodge() -> TestEditor {
    let mut editor = with_cross();
    editor.click("Add a cancel");
    editor.type_text("dodge");
    editor.click("Choose dodge, on every attack");
    editor
}

#[test]
fn a_later_step_gets_the_combos_cancel_and_leaves_its_input_alone() {
    let mut editor = with_dodge();

    for (ability, down) in [("hook", -200.0), ("uppercut", 0.0), ("spin", 200.0)] {
        editor.add_from("cross", vec2(120.0, down), ability);
    }

    let input = |index| editor.value(&format!("combo/string/steps/cross/transitions/{index}/input"));
    assert_eq!([input(0), input(1), input(2)], ["Light", "Heavy", "Light"]);
    type_presses(&mut editor, "0 Light; +25f Light; +25f Heavy; +25f dodge");
    assert_eq!(editor.abilities(), ["jab", "cross", "uppercut", "dodge"]);
}

#[test]
fn a_new_dodge_on_every_attack_also_ends_a_wind_up() {
    let mut editor = with_dodge();
    editor.act("Character hero; Add a charge = smash");

    type_presses(&mut editor, "0 smash 1s; 30f dodge");

    assert_eq!(editor.abilities(), ["dodge"]);
}
