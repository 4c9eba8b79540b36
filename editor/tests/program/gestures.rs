//! Panning, dropping assets on the graph, and gaps in typed presses.

use egui::{Pos2, pos2, vec2};
use serde_json::json;

use crate::fixtures::{TestEditor, type_presses, with_cross};

fn drop_on(editor: &mut TestEditor, asset: &str, at: Pos2) {
    let from = editor.rect(asset).center();
    editor.drag(from, at);
}

/// A point of the wire from the handshake to `cross`.
fn on_wire(editor: &TestEditor) -> Pos2 {
    editor.rect("Handshake: Transition 1 port").center().lerp(editor.rect("Node cross").left_center(), 0.5)
}

#[test]
fn a_right_drag_pans_from_empty_space_or_a_node_and_opens_no_menu() {
    let mut editor = with_cross();
    let position = editor.value("combo/string/steps/cross/position");

    for offset in [vec2(0.0, 400.0), vec2(0.0, 0.0)] {
        let node = editor.rect("Node cross").center();
        editor.right_drag(node + offset, node + offset + vec2(90.0, 60.0));

        assert!((editor.rect("Node cross").center() - node - vec2(90.0, 60.0)).length() < 2.0);
        assert!(!editor.shows("Choose "));
    }
    assert_eq!(editor.value("combo/string/steps/cross/position"), position);
}

#[test]
fn an_ability_dropped_on_a_wire_is_inserted() {
    let mut editor = with_cross();
    editor.act("New ability = hook; Combo string");
    let handshake = editor.rect("Node Handshake");

    let wire = on_wire(&editor);
    drop_on(&mut editor, "Ability hook", wire);

    assert_eq!(editor.rect("Node Handshake"), handshake);
    assert!(editor.rect("Node hook").left() > handshake.right());
    assert!(editor.rect("Node cross").left() > editor.rect("Node hook").right());
    type_presses(&mut editor, "0 Light; +25f Light; +25f Light");
    assert_eq!(editor.abilities(), ["jab", "hook", "cross"]);

    editor.undo();
    editor.undo();
    assert_eq!(editor.value("combo/string/entry/0/to"), json!("cross"));
    assert_eq!(editor.value("combo/string/steps/hook"), json!(null));
}

#[test]
fn an_ability_dropped_on_the_handshake_becomes_the_opener() {
    let mut editor = TestEditor::new("");
    editor.act("New ability = jab; New combo = string");
    let handshake = editor.rect("Node Handshake");

    drop_on(&mut editor, "Ability jab", handshake.center());

    assert_eq!(editor.value("ability/jab/combo/defaults"), json!(["string"]));
    assert_eq!(editor.value("combo/string/steps"), json!({}));
    assert_eq!(editor.rect("Node Handshake"), handshake);
}

#[test]
fn a_drop_near_the_bottom_leaves_the_view_still_and_the_step_in_sight() {
    let mut editor = with_cross();
    editor.act("New ability = hook; Combo string; Node cross");
    let low = pos2(editor.rect("Node cross").left(), editor.rect("Timeline: Hits").center().y);
    editor.click_at(low - vec2(0.0, 200.0));
    let handshake = editor.rect("Node Handshake");

    drop_on(&mut editor, "Ability hook", low);

    assert_eq!(editor.rect("Node Handshake"), handshake);
    assert!(editor.shows("Step: hook") && !editor.shows("Timeline: Hits"));

    editor.click("Node hook");
    assert!(editor.rect("hook: New transition").bottom() < editor.rect("Play the move").top());
}

#[test]
fn an_augment_dropped_on_a_transition_is_granted_with_a_slot_in_one_undo_step() {
    let mut editor = with_cross();
    editor.act("New augment = fury; Combo string");

    for at in [on_wire(&editor), editor.rect("Handshake: Transition 1").center()] {
        drop_on(&mut editor, "Augment fury", at);
        editor.click("Add a slot and grant it");

        assert_eq!(editor.value("combo/string/entry/0/grants/0/augments/0/augment"), json!("fury"));
        assert_eq!(editor.value("ability/cross/slots/0/pool"), json!("temp"));
        assert_eq!(editor.problems(), [""; 0]);

        editor.undo();
        assert_eq!(
            [editor.value("combo/string/entry/0/grants"), editor.value("ability/cross/slots")],
            [json!([]), json!([])]
        );
    }
}

#[test]
fn a_grant_stays_with_its_step_when_another_is_inserted_before_that() {
    let mut editor = with_cross();
    editor.act("New augment = fury; New ability = hook; Combo string");
    let wire = on_wire(&editor);
    drop_on(&mut editor, "Augment fury", wire);
    editor.click("Add a slot and grant it");

    drop_on(&mut editor, "Ability hook", wire);

    assert_eq!(editor.value("combo/string/entry/0/grants"), json!([]));
    assert_eq!(editor.value("combo/string/steps/hook/transitions/0/grants/0/augments/0/augment"), json!("fury"));
    assert_eq!(editor.problems(), [""; 0]);
}

#[test]
fn an_augment_dropped_on_a_step_or_an_ability_is_equipped() {
    let mut editor = with_cross();
    editor.act("New augment = fury; Combo string");

    for (target, ability, entry) in [("Node cross", "cross", 1), ("Ability jab", "jab", 0)] {
        let at = editor.rect(target).center();
        drop_on(&mut editor, "Augment fury", at);
        editor.click("Add a slot and equip it");

        assert_eq!(editor.value(&format!("character/hero/abilities/{entry}/augments")), json!(["fury"]));
        assert_eq!(editor.value(&format!("ability/{ability}/slots/0/pool")), json!("fixed"));
        assert_eq!(editor.problems(), [""; 0]);

        drop_on(&mut editor, "Augment fury", at);
        assert!(editor.shows(&format!("{ability} has fury already")));

        editor.undo();
        assert_eq!(editor.value(&format!("ability/{ability}/slots")), json!([]));
    }
}

#[test]
fn a_gap_in_typed_presses_stays_a_gap_through_saving_and_follows_the_press_before_it() {
    use combowright_project::analysis::preview::{notation, strokes};
    let mut editor = with_cross();
    type_presses(&mut editor, "10f forward+Light; +20f Light; 120f Heavy");
    editor.control(egui::Key::S);

    let editor = TestEditor::open(editor.folder);

    let project = editor.workspace().project();
    let cues = &project.recording("take").unwrap().inputs;
    assert_eq!(notation::write(project, cues), "10f forward+Light; +20f Light; 120f Heavy");
    let cues = notation::read(project, "10f Light; +20f Light; 120f Heavy", &[]).unwrap();
    let moved = strokes::strokes(&cues)[0].moved(&cues, project.timebase().time(15.0));
    assert_eq!(notation::write(project, &moved), "15f Light; +20f Light; 120f Heavy");
}

#[test]
fn a_wire_dropped_where_its_step_fits_leaves_the_view_still() {
    let mut editor = with_cross();
    let cross = editor.rect("Node cross");
    let right_edge = editor.rect("Fit").right();
    let port = editor.rect("cross: New transition").center();

    editor.add_from("cross", vec2(right_edge - cross.width() - 20.0 - port.x, 0.0), "hook");

    assert_eq!(editor.rect("Node cross").min, cross.min);
    assert!(editor.rect("Node hook").right() > right_edge - 30.0);
}

#[test]
fn typed_presses_say_how_to_play_them() {
    let mut editor = with_cross();
    editor.act("Recording take; Notation");

    editor.type_text("0 Light");
    assert!(editor.shows("Ctrl+Enter or a click elsewhere plays them"));
    editor.control(egui::Key::Enter);

    assert_eq!(editor.abilities(), ["jab"]);
    assert!(!editor.shows("Ctrl+Enter"));
}

#[test]
fn the_handshakes_inspector_has_the_openers_timing() {
    let mut editor = with_cross();

    editor.act("Node Handshake; Phases: Active end = 24f");

    assert_eq!(editor.frames("ability/jab/phases/active_end"), 24.0);
}
