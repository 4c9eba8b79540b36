//! Steps that share an ability.

use egui::Key;
use serde_json::json;

use crate::desk::Desk;
use crate::retiming::{drag_to, with_cross};

/// `cross`, and its duplicate `cross_2`, which is selected.
fn with_duplicate() -> Desk {
    let mut desk = with_cross();
    desk.control(Key::D);
    desk.drag_by("Node cross_2", egui::vec2(0.0, 300.0));
    desk
}

/// A step's Active start, its hit and the opening of its window.
fn timing(desk: &Desk, step: &str) -> [f64; 3] {
    let ability = desk.value(&format!("combo/string/steps/{step}/ability"));
    let ability = ability.as_str().unwrap();
    [
        desk.frames(&format!("ability/{ability}/phases/active_start")),
        desk.frames(&format!("ability/{ability}/hits/0/at")),
        desk.frames(&format!("combo/string/steps/{step}/window/open")),
    ]
}

const AS_MADE: [f64; 3] = [15.0, 15.0, 21.0];
const RETIMED: [f64; 3] = [20.0, 20.0, 26.0];

#[test]
fn a_shared_ability_is_marked_until_the_step_is_made_unique() {
    let mut desk = with_duplicate();
    assert!(desk.shows("cross: Shared ability") && desk.shows("shares the ability cross with step cross of string"));

    desk.act("Make unique; Phases: Startup end = 20f");

    assert!(!desk.shows("Shared ability"));
    assert_eq!([timing(&desk, "cross"), timing(&desk, "cross_2")], [AS_MADE, RETIMED]);
}

#[test]
fn a_change_through_one_step_asks_whether_the_others_follow() {
    let answers = [("Make unique", [AS_MADE, RETIMED]), ("Change all", [RETIMED; 2]), ("Undo", [AS_MADE; 2])];
    let changes: [fn(&mut Desk); 2] =
        [|desk| drag_to(desk, "Active start", 15.0, 20.0), |desk| desk.act("Phases: Startup end = 20f")];
    for (answer, timings) in answers {
        for change in changes {
            let mut desk = with_duplicate();

            change(&mut desk);
            assert!(desk.shows("This change also reaches step cross of string."));
            desk.click(&format!("Dialog: {answer}"));

            assert_eq!([timing(&desk, "cross"), timing(&desk, "cross_2")], timings, "{answer}");
            assert!(!desk.shows("Dialog:") && !desk.shows("also changed"), "{answer}");
        }
    }
}

#[test]
fn after_change_all_a_change_names_the_other_steps_and_does_not_ask() {
    let mut desk = with_duplicate();
    desk.act("Phases: Startup end = 18f; Dialog: Change all");

    desk.act("Phases: Startup end = 20f");

    assert!(desk.shows("this also changed step cross of string") && !desk.shows("Dialog:"));
}

#[test]
fn a_hit_that_is_changed_or_deleted_through_a_step_asks_too() {
    let mut desk = with_duplicate();

    desk.act("Timeline: Hit 1; Hits 1: Damage = 30; Dialog: Make unique");
    assert_eq!([desk.value("ability/cross/hits/0/damage"), desk.value("ability/cross_2/hits/0/damage")], [10.0, 30.0]);

    desk.undo();
    desk.click("Timeline: Hit 1");
    desk.press(Key::Delete);
    assert!(desk.shows("The ability cross is shared"));
}

#[test]
fn a_change_to_the_step_alone_asks_nothing() {
    let mut desk = with_duplicate();

    desk.act("Transition window: Opens = 30f");

    assert!(!desk.shows("Dialog:") && !desk.shows("also changed"));
}

#[test]
fn a_unique_copy_keeps_the_level_that_a_character_has_the_original_at() {
    let mut desk = with_duplicate();
    desk.act("Character hero; Add Abilities = cross; Abilities 2: Level = 3; Combo string");

    desk.act("Make unique");

    let entry = desk.value("character/hero/abilities/2");
    assert_eq!([&entry["ability"], &entry["level"], &entry["input"]], [&json!("cross_2"), &json!(3), &json!(null)]);
}
