//! The canvas and the timelines.

use egui::{Event, Key, Modifiers, PointerButton, vec2};

use crate::desk::Desk;

#[test]
fn a_wire_keeps_its_settings_when_it_is_led_elsewhere() {
    let mut desk = Desk::new("knight");
    let mut transition = desk.value("combo/sword/steps/second/transitions/2");
    desk.connect("second: Transition 3 port", "third");
    transition["to"] = "third".into();
    assert_eq!(desk.value("combo/sword/steps/second/transitions/2"), transition);
}

#[test]
fn a_self_loop_needs_more_than_a_wiggle() {
    let mut desk = Desk::new("knight");
    desk.drag_by("third: New transition", vec2(-8.0, -3.0));
    assert_eq!(desk.workspace().unsaved(), []);
    desk.connect("third: New transition", "third");
    assert_eq!(desk.value("combo/sword/steps/third/transitions/1/to"), "third");
}

#[test]
fn nodes_are_moved_and_deleted_and_panning_changes_nothing() {
    let mut desk = Desk::new("knight");
    let (before, empty) = (desk.rect("Node third"), desk.rect("Node second").center() + vec2(0.0, 500.0));
    desk.editor.with(Modifiers::COMMAND, |editor| editor.drag(empty, empty + vec2(-50.0, 40.0)));
    assert_eq!((desk.rect("Node third").min - before.min, desk.workspace().unsaved()), (vec2(-50.0, 40.0), &[][..]));
    desk.drag_by("Node third", vec2(50.0, -40.0));
    assert_eq!(desk.rect("Node third"), before);
    desk.click("Node third");
    desk.press(Key::Delete);

    assert!(!desk.shows("Node third"));
    desk.undo();
    desk.undo();
    assert_eq!(desk.workspace().history().undo_label(), None);
}

#[test]
fn a_boundary_takes_the_rest_along_unless_shift_or_alt_is_held_and_escape_cancels() {
    let mut desk = Desk::new("knight");
    desk.click("Node second");
    let state = |desk: &Desk| {
        [("phases/startup_end", 0.25), ("phases/active_start", 0.25), ("hits/0/at", 0.3)]
            .map(|(path, before)| desk.value(&format!("ability/backslash/{path}")) != before)
    };
    for (modifiers, moved) in
        [(Modifiers::ALT, [false, true, false]), (Modifiers::NONE, [true; 3]), (Modifiers::SHIFT, [true, true, false])]
    {
        desk.editor.with(modifiers, |editor| editor.drag_by("Timeline: Active start", vec2(60.0, 0.0)));
        assert_eq!(state(&desk), moved);
        desk.undo();
    }
    let grip = desk.rect("Timeline: Active start").center();
    desk.hold(grip, grip + vec2(60.0, 0.0));
    desk.press(Key::Escape);
    desk.let_go();
    assert_eq!(desk.workspace().unsaved(), []);
}

#[test]
fn a_time_field_takes_any_unit_and_refuses_what_is_no_time() {
    let mut desk = Desk::new("knight");
    desk.click("Node second");
    for (text, open) in [("30f", 0.5), ("450ms", 0.45), ("0.6", 0.6), ("soon", 0.6)] {
        desk.fill("Transition window: Opens", text);
        assert_eq!(desk.value("combo/sword/steps/second/window/open"), open);
    }
    assert!(desk.shows("is not a time"));
}

#[test]
fn a_problem_has_a_badge_and_a_click_goes_to_its_field() {
    let mut desk = Desk::new("knight");
    desk.act("Node second; Transition window: Closes = 1f; Ability slash; Problems tab");
    let problem = desk.workspace().problems()[0].clone();
    desk.click(&format!("Problem: {}", problem.message));
    assert_eq!(desk.field(), Some(&problem.place));
    assert!(desk.shows("second: error") && desk.shows("Transition window: Closes"));
}

#[test]
fn the_large_timeline_stays_when_a_hit_on_it_is_inspected() {
    let mut desk = Desk::new("knight");
    desk.act("Node second; Timeline: Hit 1");
    assert!(desk.shows("Ability: backslash") && desk.shows("Timeline: Hit 1"));
}

#[test]
fn only_the_nodes_near_the_pointer_have_widgets_unless_a_screen_reader_is_on() {
    let mut desk = Desk::new("third-person");
    assert_eq!(desk.nodes_in_reach(), [""; 0]);

    let on_node = desk.rect("Node combo").center();
    desk.send(Event::PointerMoved(on_node));
    assert_eq!(desk.nodes_in_reach(), ["combo"]);

    desk.use_screen_reader();
    assert!(["Handshake", "combo", "final"].iter().all(|node| desk.nodes_in_reach().contains(node)));
}

#[test]
fn a_click_that_comes_in_the_frame_of_the_pointers_arrival_lands_on_what_is_there() {
    for (control, heading) in [("Node third", "Step: third"), ("third: Hit 1", "Ability: chop")] {
        let mut desk = Desk::new("knight");
        let pos = desk.rect(control).center();
        let button =
            |pressed| Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE };

        desk.frame([Event::PointerMoved(pos), button(true), button(false)]);
        desk.wait(5);

        assert!(desk.shows(heading), "{control}");
    }
}

#[test]
fn a_click_just_below_a_node_that_the_pointer_has_jumped_to_selects_no_node() {
    let mut desk = Desk::new("third-person");
    let below = desk.rect("final: New transition").center() + vec2(-100.0, 45.0);

    desk.click_at(below);

    assert!(desk.shows("Combo: melee"));
}
