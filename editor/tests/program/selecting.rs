//! The keys act on what was last selected.

use egui::{Event, Key, vec2};
use serde_json::json;

use crate::desk::Desk;
use crate::retiming::with_cross;

#[test]
fn delete_takes_the_selected_hit_and_a_second_press_takes_nothing_more() {
    let selections: [fn(&mut Desk); 5] = [
        |desk| desk.act("Ability cross; Timeline: Hit 1"),
        |desk| desk.act("Timeline: Hit 1"),
        |desk| desk.act("cross: Hit 1"),
        |desk| desk.drag_by("Timeline: Hit 1", vec2(60.0, 0.0)),
        |desk| desk.act("Ability cross; Fold Hits 1"),
    ];
    for (number, select) in selections.into_iter().enumerate() {
        let mut desk = with_cross();
        select(&mut desk);

        desk.press(Key::Delete);
        desk.press(Key::Delete);

        assert_eq!(desk.value("ability/cross/hits"), json!([]), "selection {number}");
        assert_eq!(desk.value("combo/string/steps/cross/ability"), "cross");
        assert!(!desk.shows("Dialog:"));
    }
}

#[test]
fn delete_takes_a_montage_window_and_gives_a_transition_window_its_default() {
    let mut desk = with_cross();
    desk.act("Ability cross; Add Montage: Montage windows = State.Parry; Montage: Montage windows 1: End = 10f");

    for mark in ["Montage window 1 closes", "Window"] {
        desk.act(&format!("Combo string; Node cross; Timeline: {mark}"));
        desk.press(Key::Delete);
    }

    assert_eq!(desk.value("ability/cross/montage/windows"), json!([]));
    assert_eq!(desk.value("combo/string/steps/cross/window"), json!({ "open": null, "close": null }));
}

#[test]
fn delete_on_a_boundary_or_on_empty_space_takes_nothing() {
    let mut desk = Desk::new("third-person");

    desk.act("Node combo; Timeline: Active end");
    desk.press(Key::Delete);
    assert!(desk.shows("Active end is selected, and cannot be deleted."));
    let empty = desk.rect("Node combo").center() + vec2(0.0, 400.0);
    desk.click_at(empty);
    desk.press(Key::Delete);

    assert_eq!(desk.workspace().unsaved(), []);
    assert!(!desk.shows("Dialog:"));
}

#[test]
fn delete_takes_a_selected_press_with_its_release() {
    let mut desk = with_cross();
    desk.act("Recording take; Notation");
    desk.type_text("0 Light; 0.4 Heavy");
    desk.act("Combo string; Node cross; Presses 1");

    desk.press(Key::Delete);

    let cues = desk.value("recording/take/inputs");
    assert_eq!((cues.as_array().unwrap().len(), &cues[0]["press"]), (2, &json!("Heavy")));
    assert!(desk.shows("Node cross"));
}

#[test]
fn a_selected_hit_is_duplicated_cut_and_pasted_into_another_ability() {
    let mut desk = with_cross();
    desk.act("Timeline: Hit 1; Hits 1: Damage = 7");

    desk.control(Key::D);
    assert_eq!(desk.value("ability/cross/hits/1/damage"), 7.0);
    desk.send(Event::Cut);
    desk.click("Ability jab");
    desk.send(Event::Paste(desk.clipboard.clone()));

    assert_eq!(desk.value("ability/cross/hits/1"), json!(null));
    assert_eq!(desk.value("ability/jab/hits/1/damage"), 7.0);
}

#[test]
fn the_inspectors_own_delete_button_means_what_its_heading_names() {
    let mut desk = with_cross();
    desk.act("Handshake: Transition 1; Fold Own window");

    desk.click("Delete");

    assert_eq!(desk.value("combo/string/entry"), json!([]));
}
