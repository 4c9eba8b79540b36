//! Playing, scrubbing and tuning one move on its timeline.

use egui::{Event, Key, Modifiers, pos2, vec2};
use serde_json::json;

use crate::fixtures::{TestEditor, drag_to, type_presses, with_cross};

#[track_caller]
fn assert_playhead(editor: &TestEditor, frame: u32) {
    assert!(editor.shows(&format!("Playhead of the move: {frame}f")), "{:?}", editor.names());
}

/// Presses the ruler above a mark.
fn scrub_to(editor: &mut TestEditor, mark: &str) {
    let at = pos2(editor.rect(&format!("Timeline: {mark}")).center().x, editor.rect("Timeline: Ruler").center().y);
    editor.drag(at - vec2(60.0, 0.0), at);
}

#[test]
fn an_ability_is_scrubbed_and_stepped_with_the_model_following() {
    let mut editor = TestEditor::new("knight");
    let recording_playhead = editor.playhead();
    editor.click("Ability slash");

    scrub_to(&mut editor, "Hit 1");
    assert!(editor.shows("Character: slash  21f Active"));

    for _ in 0..4 {
        editor.press(Key::ArrowLeft);
    }
    assert!(editor.shows("Character: slash  17f Startup"));

    editor.harness.with(Modifiers::SHIFT, |editor| editor.press(Key::ArrowRight));
    assert_playhead(&editor, 18);

    editor.press(Key::Home);
    assert_playhead(&editor, 0);
    assert_eq!(editor.playhead(), recording_playhead);
    assert!(editor.workspace().unsaved().is_empty());
}

#[test]
fn space_plays_the_open_ability_once_or_in_a_loop() {
    let mut editor = TestEditor::new("knight");
    let recording_playhead = editor.playhead();
    editor.click("Ability slash");

    editor.press(Key::Space);
    editor.wait(70);
    assert_playhead(&editor, 60);

    editor.click("Loop the move");
    editor.press(Key::Space);
    editor.wait(64);
    assert!(editor.shows("f Startup"), "{:?}", editor.names());
    assert!(editor.wants_frame);
    assert_eq!(editor.playhead(), recording_playhead);
}

#[test]
fn on_a_graph_the_keys_go_to_the_move_or_the_recording_whichever_was_used_last() {
    let mut editor = with_cross();
    type_presses(&mut editor, "0 Light; 0.5 Light");
    editor.act("Combo string; Node cross");

    scrub_to(&mut editor, "Active end");
    editor.press(Key::ArrowRight);
    assert_playhead(&editor, 22);
    assert_eq!(editor.playhead().seconds(), 0.0);

    editor.click("Next frame");
    editor.press(Key::ArrowRight);
    assert_eq!((editor.playhead().seconds() * 60.0).round(), 2.0);
}

#[test]
fn the_timeline_zooms_about_the_pointer_and_pans() {
    let mut editor = with_cross();
    let x = |editor: &TestEditor, mark: &str| editor.rect(&format!("Timeline: {mark}")).center().x;
    let active = |editor: &TestEditor| x(editor, "Active end") - x(editor, "Active start");
    let (start, width) = (x(&editor, "Active start"), active(&editor));
    let on_ruler = pos2(start, editor.rect("Timeline: Ruler").center().y);

    editor.send(Event::PointerMoved(on_ruler));
    editor.send(Event::Zoom(2.0));
    assert!((active(&editor) - 2.0 * width).abs() < 1.0);
    assert!((x(&editor, "Active start") - start).abs() < 1.0);

    editor.right_drag(on_ruler, on_ruler - vec2(120.0, 0.0));
    assert!((x(&editor, "Active start") - (start - 120.0)).abs() < 1.0);

    drag_to(&mut editor, "Hit 1", 15.0, 18.0);
    assert_eq!(editor.frames("ability/cross/hits/0/at"), 18.0);

    editor.click("Show the whole move");
    assert!((active(&editor) - width).abs() < 1.0);
}

#[test]
fn the_arrow_keys_nudge_a_hit_a_boundary_a_window_or_one_of_its_ends() {
    let mut editor = with_cross();
    let window = |editor: &TestEditor| {
        ["open", "close"].map(|end| editor.frames(&format!("combo/string/steps/cross/window/{end}")))
    };

    editor.click("Timeline: Hit 1");
    editor.press(Key::ArrowRight);
    editor.press(Key::ArrowRight);
    assert_eq!(editor.frames("ability/cross/hits/0/at"), 17.0);

    editor.click("Timeline: Window");
    editor.press(Key::ArrowLeft);
    assert_eq!(window(&editor), [20.0, 47.0]);

    editor.click("Timeline: Window opens");
    editor.harness.with(Modifiers::SHIFT, |editor| editor.press(Key::ArrowRight));
    assert_eq!(window(&editor), [25.0, 47.0]);

    editor.click("cross: Active end");
    editor.press(Key::ArrowRight);
    assert_eq!(editor.frames("ability/cross/phases/active_end"), 22.0);
    assert_eq!(window(&editor), [26.0, 48.0]);

    editor.undo();
    assert_eq!(window(&editor), [25.0, 47.0]);
}

#[test]
fn a_marks_menu_moves_it_to_the_playhead_or_deletes_it() {
    let mut editor = with_cross();
    scrub_to(&mut editor, "Active end");

    let hit = editor.rect("Timeline: Hit 1").center();
    // A key that went down with Shift may come up as another, and so seem held for ever.
    let stuck = editor.key_event(Key::Plus, true);
    editor.send(stuck);
    editor.right_tap_at(hit);
    editor.click("Move it to the playhead");
    assert_eq!(editor.frames("ability/cross/hits/0/at"), 21.0);

    let hit = editor.rect("cross: Hit 1").center();
    editor.right_click_at(hit);
    assert!(!editor.shows("Choose Preview from here"));
    editor.click("Delete it");
    assert_eq!(editor.value("ability/cross/hits"), json!([]));
    assert!(editor.shows("Node cross"));
}

#[test]
fn dragging_past_the_end_offers_to_lengthen_the_move() {
    let mut editor = with_cross();
    let times = |editor: &TestEditor| {
        ["hits/0/at", "montage/length", "phases/recovery_end"]
            .map(|path| editor.frames(&format!("ability/cross/{path}")))
    };

    drag_to(&mut editor, "Hit 1", 15.0, 20.0);
    assert!(!editor.shows("Lengthen it"));

    drag_to(&mut editor, "Hit 1", 20.0, 54.0);
    assert_eq!(times(&editor), [48.0, 48.0, 48.0]);

    editor.click("Lengthen it to 55f");
    assert_eq!(times(&editor), [54.0, 55.0, 55.0]);
    assert!(!editor.shows("Lengthen it"));
}

#[test]
fn a_steps_damage_poise_and_cost_are_edited_on_the_graph() {
    let mut editor = with_cross();

    editor.act("Damage of cross = 25; Poise of cross = 8; Add a cost = Stamina; Stamina cost of cross = 12");

    let values =
        ["hits/0/damage", "hits/0/poise", "cost/Stamina"].map(|path| editor.value(&format!("ability/cross/{path}")));
    assert_eq!(values, [json!(25.0), json!(8.0), json!(12.0)]);
    assert!(editor.shows("Node cross"));
}
