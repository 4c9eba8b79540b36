//! A character's page: its bindings, its map and its charge.

use egui::{Key, vec2};
use serde_json::json;

use crate::fixtures::{TestEditor, type_presses, with_cross};

#[test]
fn the_map_shows_all_that_starts_from_idle_and_leads_to_each() {
    let mut editor = TestEditor::new("knight");
    editor.click("Character knight");

    for card in ["light: slash", "heavy: smash", "dodge: dodge", "parry: parry", "Hold heavy: charged_smash"] {
        assert!(editor.shows(&format!("Map: {card}")), "{card}: {:?}", editor.names());
    }
    let [opener, second] = ["Map: light: slash", "Map: light: backslash"].map(|card| editor.rect(card));
    assert!(second.left() > opener.right());

    editor.click("Map: Hold heavy: charged_smash");
    assert!(editor.shows("Weapon: longsword"));
}

#[test]
fn each_binding_is_one_row_and_one_with_no_input_is_a_warning() {
    let mut editor = with_cross();
    editor.act("Character hero; Add Abilities = cross");
    assert_eq!(editor.problems(), [""; 0], "a step needs no input");

    editor.act("Add Abilities = kick");
    let rows = ["Ability", "Input tag", "Kind", "Direction", "Level"]
        .map(|column| editor.rect(&format!("Abilities 3: {column}")).center().y);
    assert!(rows.iter().all(|y| (y - rows[0]).abs() < 1.0), "{rows:?}");
    assert!(editor.shows(r#""kick" has no input"#));

    editor.click("Bind it to an input named kick");
    assert_eq!(editor.problems(), [""; 0]);
    assert!(editor.shows("Map: kick: kick"));

    editor.act("Abilities 3: Input tag = None; Control = The game");
    assert_eq!(editor.value("character/hero/abilities/2/input"), json!(null));
    assert_eq!(editor.problems(), [""; 0]);
}

#[test]
fn a_wind_up_shows_its_clip_with_no_hand_named_and_else_the_start_of_its_swing() {
    let mut editor = TestEditor::new("enemy");
    editor.act("New character = hero; Add Abilities = swipe; Abilities 1: Input tag = hold; Add a charge = swipe");
    editor.act("New recording = take; Character = hero");
    type_presses(&mut editor, "0 hold 1s");

    editor.press(Key::ArrowRight);

    assert!(editor.shows("Character: Winding up, level 0, swipe"), "{:?}", editor.names());
}

#[test]
fn the_first_combo_of_the_manual_is_built_fails_and_is_mended_as_it_says() {
    let mut editor = TestEditor::new("");
    editor.act(
        "New character = hero; Add Abilities = jab; Abilities 1: Input tag = light
        Add Abilities = smash; Abilities 2: Input tag = heavy; Add a charge; Choose smash; New combo = string",
    );
    editor.connect("Ability jab", "Handshake");
    editor.add_from("Handshake", vec2(120.0, 0.0), "cross");
    editor.add_from("cross", vec2(120.0, -150.0), "hook");
    editor.add_from("cross", vec2(120.0, 150.0), "uppercut");
    editor.click("Add a cancel");
    editor.type_text("dodge");
    editor.act("Choose dodge, on every attack; New recording = take");

    for (presses, played) in [
        ("0 light; +25f light; +25f light", "jab cross hook"),
        ("0 light; +25f light; +25f heavy", "jab cross uppercut"),
        ("0 light; +25f dodge", "jab dodge"),
        ("0 heavy 1s", "smash"),
    ] {
        type_presses(&mut editor, presses);
        assert_eq!(editor.abilities().join(" "), played);
    }
    assert_eq!(editor.replay().damage(), 20.0);
    assert_eq!(editor.problems(), [""; 0]);

    let manual = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/first-combo.md")).unwrap();
    type_presses(&mut editor, manual.split('`').find(|code| code.starts_with("0 light")).unwrap());
    assert!(manual.contains(&format!("**{}**", editor.replay().verdicts[2].headline)));

    editor.act("Combo string; cross: Window opens");
    for played in ["jab cross dodge smash", "jab cross dodge smash", "jab cross hook dodge smash"] {
        editor.press(Key::ArrowLeft);
        assert_eq!(editor.abilities().join(" "), played);
    }
}

#[test]
fn the_map_is_that_of_the_project_that_is_open() {
    let other = crate::fixtures::TestFolder::new("third-person");
    other.replace("project/characters/hero.json", "\"base_attack\"", "\"final_attack\"");
    let mut editor = TestEditor::new("third-person");
    editor.click("Character hero");
    assert!(editor.shows("Map: attack: base_attack"));

    editor.drop_file(&other.path("project"));
    editor.click("Character hero");

    assert!(editor.shows("Map: attack: final_attack") && !editor.shows("Map: attack: base_attack"));
}
