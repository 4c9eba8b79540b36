//! The keys act on what was last selected.

use egui::{Event, Key, vec2};
use serde_json::json;

use crate::fixtures::{TestEditor, with_cross};

#[test]
fn delete_takes_the_selected_hit_and_a_second_press_takes_nothing_more() {
    let selections: [fn(&mut TestEditor); 5] = [
        |editor| editor.act("Ability cross; Timeline: Hit 1"),
        |editor| editor.act("Timeline: Hit 1"),
        |editor| editor.act("cross: Hit 1"),
        |editor| editor.drag_by("Timeline: Hit 1", vec2(60.0, 0.0)),
        |editor| editor.act("Ability cross; Fold Hits 1"),
    ];
    for (number, select) in selections.into_iter().enumerate() {
        let mut editor = with_cross();
        select(&mut editor);

        editor.press(Key::Delete);
        editor.press(Key::Delete);

        assert_eq!(editor.value("ability/cross/hits"), json!([]), "selection {number}");
        assert_eq!(editor.value("combo/string/steps/cross/ability"), "cross");
        assert!(!editor.shows("Dialog:"));
    }
}

#[test]
fn delete_takes_a_montage_window_and_gives_a_transition_window_its_default() {
    let mut editor = with_cross();
    editor.act("Ability cross; Add Montage: Montage windows = State.Parry; Montage: Montage windows 1: End = 10f");

    for mark in ["Montage window 1 closes", "Window"] {
        editor.act(&format!("Combo string; Node cross; Timeline: {mark}"));
        editor.press(Key::Delete);
    }

    assert_eq!(editor.value("ability/cross/montage/windows"), json!([]));
    assert_eq!(editor.value("combo/string/steps/cross/window"), json!({ "open": null, "close": null }));
}

#[test]
fn delete_on_a_boundary_or_on_empty_space_takes_nothing() {
    let mut editor = TestEditor::new("third-person");

    editor.act("Node combo; Timeline: Active end");
    editor.press(Key::Delete);
    assert!(editor.shows("Active end is selected, and cannot be deleted."));
    let empty = editor.rect("Node combo").center() + vec2(0.0, 400.0);
    editor.click_at(empty);
    editor.press(Key::Delete);

    assert_eq!(editor.workspace().unsaved(), []);
    assert!(!editor.shows("Dialog:"));
}

#[test]
fn delete_takes_a_selected_press_with_its_release() {
    let mut editor = with_cross();
    editor.act("Recording take; Notation");
    editor.type_text("0 Light; 0.4 Heavy");
    editor.act("Combo string; Node cross; Presses 1");

    editor.press(Key::Delete);

    let cues = editor.value("recording/take/inputs");
    assert_eq!(cues.as_array().unwrap().len(), 2);
    assert_eq!(&cues[0]["press"], &json!("Heavy"));
    assert!(editor.shows("Node cross"));
}

#[test]
fn a_selected_hit_is_duplicated_cut_and_pasted_into_another_ability() {
    let mut editor = with_cross();
    editor.act("Timeline: Hit 1; Hits 1: Damage = 7");

    editor.control(Key::D);
    assert_eq!(editor.value("ability/cross/hits/1/damage"), 7.0);
    editor.send(Event::Cut);
    editor.click("Ability jab");
    editor.send(Event::Paste(editor.clipboard.clone()));

    assert_eq!(editor.value("ability/cross/hits/1"), json!(null));
    assert_eq!(editor.value("ability/jab/hits/1/damage"), 7.0);
}

#[test]
fn the_inspectors_own_delete_button_means_what_its_heading_names() {
    let mut editor = with_cross();
    editor.act("Handshake: Transition 1; Fold Own window");

    editor.click("Delete");

    assert_eq!(editor.value("combo/string/entry"), json!([]));
}
