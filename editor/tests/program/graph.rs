//! The canvas and the timelines.

use egui::{Event, Key, Modifiers, PointerButton, vec2};

use crate::fixtures::TestEditor;

#[test]
fn a_wire_keeps_its_settings_when_it_is_led_elsewhere() {
    let mut editor = TestEditor::new("knight");
    let mut transition = editor.value("combo/sword/steps/second/transitions/2");

    editor.connect("second: Transition 3 port", "third");
    transition["to"] = "third".into();

    assert_eq!(editor.value("combo/sword/steps/second/transitions/2"), transition);
}

#[test]
fn a_self_loop_needs_more_than_a_wiggle() {
    let mut editor = TestEditor::new("knight");

    editor.drag_by("third: New transition", vec2(-8.0, -3.0));
    assert_eq!(editor.workspace().unsaved(), []);

    editor.connect("third: New transition", "third");
    assert_eq!(editor.value("combo/sword/steps/third/transitions/1/to"), "third");
}

#[test]
fn nodes_are_moved_and_deleted_and_panning_changes_nothing() {
    let mut editor = TestEditor::new("knight");
    let before = editor.rect("Node third");
    let empty = editor.rect("Node second").center() + vec2(0.0, 500.0);
    editor.harness.with(Modifiers::COMMAND, |editor| editor.drag(empty, empty + vec2(-50.0, 40.0)));
    assert_eq!(editor.rect("Node third").min - before.min, vec2(-50.0, 40.0));
    assert_eq!(editor.workspace().unsaved(), &[][..]);
    editor.drag_by("Node third", vec2(50.0, -40.0));
    assert_eq!(editor.rect("Node third"), before);
    editor.click("Node third");
    editor.press(Key::Delete);

    assert!(!editor.shows("Node third"));
    editor.undo();
    editor.undo();
    assert_eq!(editor.workspace().history().undo_label(), None);
}

#[test]
fn a_boundary_takes_the_rest_along_unless_shift_or_alt_is_held_and_escape_cancels() {
    let mut editor = TestEditor::new("knight");

    editor.click("Node second");
    let state = |editor: &TestEditor| {
        [("phases/startup_end", 0.25), ("phases/active_start", 0.25), ("hits/0/at", 0.3)]
            .map(|(path, before)| editor.value(&format!("ability/backslash/{path}")) != before)
    };
    for (modifiers, moved) in
        [(Modifiers::ALT, [false, true, false]), (Modifiers::NONE, [true; 3]), (Modifiers::SHIFT, [true, true, false])]
    {
        editor.harness.with(modifiers, |editor| editor.drag_by("Timeline: Active start", vec2(60.0, 0.0)));
        assert_eq!(state(&editor), moved);
        editor.undo();
    }
    let grip = editor.rect("Timeline: Active start").center();
    editor.hold(grip, grip + vec2(60.0, 0.0));
    editor.press(Key::Escape);
    editor.let_go();

    assert_eq!(editor.workspace().unsaved(), []);
}

#[test]
fn a_time_field_takes_any_unit_and_refuses_what_is_no_time() {
    let mut editor = TestEditor::new("knight");

    editor.click("Node second");
    for (text, open) in [("30f", 0.5), ("450ms", 0.45), ("0.6", 0.6), ("soon", 0.6)] {
        editor.fill("Transition window: Opens", text);
        assert_eq!(editor.value("combo/sword/steps/second/window/open"), open);
    }

    assert!(editor.shows("is not a time"));
}

#[test]
fn a_problem_has_a_badge_and_a_click_goes_to_its_field() {
    let mut editor = TestEditor::new("knight");

    editor.act("Node second; Transition window: Closes = 1f; Ability slash; Problems tab");
    let problem = editor.workspace().problems()[0].clone();
    editor.click(&format!("Problem: {}", problem.message));

    assert_eq!(editor.field(), Some(&problem.place));
    assert!(editor.shows("second: error"));
    assert!(editor.shows("Transition window: Closes"));
}

#[test]
fn the_large_timeline_stays_when_a_hit_on_it_is_inspected() {
    let mut editor = TestEditor::new("knight");

    editor.act("Node second; Timeline: Hit 1");

    assert!(editor.shows("Ability: backslash"));
    assert!(editor.shows("Timeline: Hit 1"));
}

#[test]
fn only_the_nodes_near_the_pointer_have_widgets_unless_a_screen_reader_is_on() {
    let mut editor = TestEditor::new("third-person");
    assert_eq!(editor.nodes_in_reach(), [""; 0]);

    let on_node = editor.rect("Node combo").center();
    editor.send(Event::PointerMoved(on_node));
    assert_eq!(editor.nodes_in_reach(), ["combo"]);

    editor.use_screen_reader();
    assert!(["Handshake", "combo", "final"].iter().all(|node| editor.nodes_in_reach().contains(node)));
}

#[test]
fn a_click_that_comes_in_the_frame_of_the_pointers_arrival_lands_on_what_is_there() {
    for (control, heading) in [("Node third", "Step: third"), ("third: Hit 1", "Ability: chop")] {
        let mut editor = TestEditor::new("knight");
        let pos = editor.rect(control).center();
        let button =
            |pressed| Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE };

        editor.frame([Event::PointerMoved(pos), button(true), button(false)]);
        editor.wait(5);

        assert!(editor.shows(heading), "{control}");
    }
}

#[test]
fn a_click_just_below_a_node_that_the_pointer_has_jumped_to_selects_no_node() {
    let mut editor = TestEditor::new("third-person");
    let below = editor.rect("final: New transition").center() + vec2(-100.0, 45.0);

    editor.click_at(below);

    assert!(editor.shows("Combo: melee"));
}
