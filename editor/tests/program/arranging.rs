//! Placing, selecting and connecting nodes and comment frames.

use egui::{Event, Key, Modifiers, vec2};
use serde_json::json;

use crate::fixtures::TestEditor;

#[test]
fn boxed_steps_are_edited_together_as_one_step() {
    let mut editor = TestEditor::new("third-person");
    let first = editor.rect("Node combo");
    let last = editor.rect("Node final");

    editor.drag(first.left_top() + vec2(10.0, -80.0), last.center());
    editor.fill("Input buffer", "250ms");
    let both = |editor: &TestEditor, field: &str| {
        ["combo", "final"].map(|step| editor.value(&format!("combo/melee/steps/{step}/{field}")))
    };
    assert_eq!(both(&editor, "buffer_ttl"), [0.25, 0.25]);

    editor.act("Same Transition window: Opens for all; Add While current = State.Dashing");
    assert_eq!(
        [both(&editor, "window/open"), both(&editor, "window/close"), both(&editor, "tags/0")],
        [[json!(0.453), json!(0.453)], [json!(1.2), json!(2.433)], [json!("State.Dashing"), json!("State.Dashing")]]
    );

    editor.fill("Phases: Recovery end", "2");
    assert_eq!(
        ["combo", "final"].map(|step| editor.value(&format!("ability/{step}_attack/phases/recovery_end"))),
        [2.0, 2.0]
    );

    for _ in 0..4 {
        editor.undo();
    }
    assert_eq!(editor.workspace().unsaved(), []);
}

#[test]
fn an_ability_dragged_onto_the_canvas_is_a_step_there() {
    let mut editor = TestEditor::new("third-person");
    let from = editor.rect("Ability dash").center();
    let to = editor.rect("Node combo").left_top() + vec2(0.0, 300.0);

    editor.drag(from, to);

    assert_eq!(editor.value("combo/melee/steps/dash/ability"), "dash");
    assert!(editor.rect("Node dash").left_top().distance(to) < 2.0);
}

#[test]
fn nodes_are_aligned_tidied_and_fitted() {
    let mut editor = TestEditor::new("third-person");

    editor.drag_by("Node final", vec2(-500.0, 300.0));
    editor.select(["combo", "final"]);
    editor.command("Align left");
    assert_eq!(editor.position("combo")[0], editor.position("final")[0]);
    assert!(editor.position("final")[1] > 200.0);

    editor.command("Align tops");
    assert_eq!(editor.position("combo"), editor.position("final"));

    editor.click("Tidy");
    assert_eq!([editor.position("combo")[0], editor.position("final")[0]], [360.0, 720.0]);

    let fitted = editor.rect("Node final");
    let empty = editor.rect("Node final").center() + vec2(0.0, 400.0);
    editor.frame([Event::PointerMoved(empty), Event::Zoom(0.1)]);
    editor.settle();
    assert!(!editor.shows("Node final"), "far out, nodes are plain shapes");

    editor.press(Key::F);
    assert_eq!(editor.rect("Node final"), fitted);
}

#[test]
fn a_comment_frame_takes_its_nodes_along_and_stays_out_of_the_bundle() {
    let mut editor = TestEditor::new("third-person");
    let bundle = editor.workspace().project().bundle_text();

    editor.click("Node combo");
    editor.press(Key::C);
    editor.enter("Opening");
    editor.drag_by("Move Opening", vec2(0.0, 200.0));
    assert!(editor.position("combo")[1] >= 200.0);
    assert_eq!(editor.position("final")[1], 0.0);

    editor.drag_by("Resize Opening", vec2(0.0, 100.0));
    assert!(editor.value("combo/melee/comments/0/size/1").as_f64() > Some(290.0));
    assert_eq!(editor.workspace().project().bundle_text(), bundle);

    editor.click("Tidy");
    assert!(editor.rect("Move Opening").union(editor.rect("Resize Opening")).contains_rect(editor.rect("Node combo")));
    assert!(editor.position("combo")[1] < 200.0);

    editor.press(Key::Delete);
    assert_eq!(editor.value("combo/melee/comments"), json!([]));
    assert!(editor.shows("Node combo"));
}

#[test]
fn a_drag_from_just_beside_a_port_connects() {
    let mut editor = TestEditor::new("third-person");
    let from = editor.rect("final: New transition").center() - vec2(17.0, 0.0);
    let to = editor.rect("Node combo").center();

    editor.drag(from, to);

    assert_eq!(editor.value("combo/melee/steps/final/transitions/1/to"), json!("combo"));
    assert_eq!(editor.position("final"), [660.0, 0.0]);
}

#[test]
fn a_moved_node_follows_the_pointer_and_is_an_edit_once_let_go_unless_escape_came_first() {
    let mut editor = TestEditor::new("third-person");
    let start = editor.rect("Node final").center();
    let position = editor.position("final");

    editor.hold(start, start + vec2(0.0, 200.0));
    assert!((editor.rect("Node final").center().y - start.y - 200.0).abs() < 1.5);

    editor.press(Key::Escape);
    editor.frame([Event::PointerMoved(start + vec2(0.0, 240.0))]);
    editor.let_go();
    assert_eq!(editor.rect("Node final").center(), start);
    assert_eq!(editor.workspace().history().undo_label(), None);

    editor.drag_by("Node final", vec2(0.0, 200.0));
    assert!(editor.position("final")[1] >= position[1] + 200.0);

    editor.undo();
    assert_eq!(editor.workspace().unsaved(), []);
}

#[test]
fn tidy_folds_a_long_chain_like_lines_of_text() {
    let mut editor = TestEditor::new("third-person");
    let step = |index: usize| {
        let onward =
            Vec::from_iter((index < 11).then(|| json!({ "to": format!("s{}", index + 1), "input": "attack" })));
        (format!("s{index}"), json!({ "ability": "combo_attack", "transitions": onward, "position": [0, 0] }))
    };
    let steps: serde_json::Map<_, _> = (1..=11).map(step).collect();
    let combo = json!({ "entry": [{ "to": "s1", "input": "attack" }], "steps": steps });

    editor.folder.write("project/combos/melee.json", &combo.to_string());
    editor = TestEditor::open(editor.folder);
    editor.act("Combo melee; Tidy");
    let [s3, s4, s7, s8] = ["s3", "s4", "s7", "s8"].map(|step| editor.position(step));
    assert_eq!([s3[0], s4[0], s7[0], s8[0]], [1080.0, 0.0, 1080.0, 0.0]);
    assert!(s3[1] + 150.0 < s4[1]);
    assert_eq!(s4[1], s7[1]);
    assert_eq!(s8[1], editor.position("s11")[1]);
    assert!(s7[1] + 150.0 < s8[1]);
}

#[test]
fn the_large_timeline_never_covers_the_step_that_it_shows() {
    let mut editor = TestEditor::new("knight");

    editor.resize(1280.0, 720.0);
    editor.click("Node cleave");

    assert!(editor.rect("cleave: New transition").bottom() < editor.rect("Timeline: Montage end").top());
}

#[test]
fn a_step_made_at_the_edge_comes_whole_into_view() {
    let mut editor = TestEditor::new("third-person");
    let port = editor.rect("final: New transition").center();
    let edge = editor.rect("Fit").right();

    editor.add_from("final", vec2(edge - 150.0 - port.x, 300.0), "dash");

    assert!(editor.rect("dash: New transition").right() < edge - 60.0);
}

#[test]
fn a_drag_that_leaves_its_handle_within_one_frame_still_holds_it() {
    let dragged = |is_quick: bool| {
        let mut editor = TestEditor::new("knight");
        editor.click("Node second");
        let pos = editor.rect("Timeline: Active end").center();
        let press = Event::PointerButton {
            pos,
            button: egui::PointerButton::Primary,
            pressed: true,
            modifiers: Modifiers::NONE,
        };
        editor.frame([Event::PointerMoved(pos)]);
        editor.wait(60);
        let events = [press, Event::PointerMoved(pos + vec2(100.0, 0.0))];
        for events in events.chunks(if is_quick { 2 } else { 1 }) {
            editor.frame(events.to_vec());
        }
        editor.settle();
        editor.let_go();
        assert_eq!(editor.workspace().history().undo_label(), Some("Drag Active end"));
        editor.rect("Timeline: Active end")
    };

    assert_eq!(dragged(true), dragged(false));
}

#[test]
fn a_quick_box_starts_where_the_button_went_down() {
    let mut editor = TestEditor::new("knight");
    let from = editor.rect("Node thrust").left_top() - vec2(20.0, 80.0);

    editor.hold(from, from);
    for node in ["Node third", "Node cleave"] {
        let at = editor.rect(node).center();
        editor.frame([Event::PointerMoved(at)]);
    }
    editor.settle();
    editor.let_go();

    assert!(editor.shows("3 nodes"));
}
