//! The transport, the lanes, live play and the character.

use combowright_runtime::Time;
use egui::{Event, Key, Modifiers, vec2};
use serde_json::json;

use crate::fixtures::{TestEditor, TestFolder};

#[test]
fn the_transport_steps_by_frame_and_by_event_and_plays_slowly() {
    let mut editor = TestEditor::new("knight");

    for key in [Key::Home, Key::ArrowRight, Key::ArrowRight, Key::ArrowRight] {
        editor.press(key);
    }
    assert_eq!(editor.playhead(), Time::from_millis(50));

    editor.harness.with(Modifiers::SHIFT, |editor| editor.press(Key::ArrowRight));
    assert_eq!(editor.playhead(), Time::from_millis(300));

    editor.act("Speed; Choose 0.25×; Play or pause");
    let before = editor.playhead();
    editor.wait(24);
    assert!(((editor.playhead() - before).seconds() - 0.1).abs() < 1e-3);
}

#[test]
fn a_verdict_selects_the_field_that_would_change_it() {
    let mut editor = TestEditor::new("knight");

    editor.click("Verdict: light expired 3f too early");

    assert_eq!(
        editor.field().map(|field| (&*field.key.id, field.pointer.to_string())),
        Some(("slash", "/combo/window/open".into()))
    );
}

#[test]
fn presses_are_moved_stretched_deleted_and_added_on_the_lane() {
    let mut editor = TestEditor::new("knight");
    let times = |editor: &TestEditor| {
        editor.replay().verdicts.iter().map(|verdict| verdict.pressed_at.seconds()).collect::<Vec<_>>()
    };
    let second = editor.rect("Presses 2").left() - editor.rect("Presses 1").left();

    editor.drag_by("Presses 3", vec2(second / 3.0, 0.0));
    assert_eq!(times(&editor), [0.0, 0.3, 0.7, 1.1]);

    editor.drag_by("Presses 4 end", vec2(second, 0.0));
    assert_eq!(
        editor.value("recording/basic_string/inputs/7"),
        json!({ "t": 1.45, "release": "heavy", "server_only": false, "relative": false })
    );

    let at = editor.rect("Presses 2").left_center();
    editor.right_click_at(at + vec2(3.0, 0.0));
    assert_eq!(times(&editor), [0.0, 0.7, 1.1]);

    editor.double_click_at(at);
    editor.enter("dodge");
    assert_eq!(
        editor.value("recording/basic_string/inputs/2"),
        json!({ "t": 0.3, "press": "dodge", "server_only": false, "relative": false })
    );
}

#[test]
fn an_edit_marks_the_recordings_that_changed_until_they_are_accepted() {
    let mut editor = TestEditor::new("knight");

    editor.finish_checks();
    assert!(editor.shows("26 of 26 recordings pass"));

    editor.act("Ability cleave; Hits 1: Damage = 31");
    editor.finish_checks();
    assert!(editor.shows("22 of 26 recordings pass"));
    assert!(editor.shows("Not as accepted: cleave now hits for 76.725"));

    editor.click("Accept");
    editor.finish_checks();
    assert!(editor.shows("23 of 26 recordings pass"));
}

#[test]
fn preview_from_here_reaches_the_step() {
    let mut editor = TestEditor::new("knight");

    editor.act("Node thrust; Preview from here");

    assert_eq!(editor.abilities(), ["slash", "backslash", "thrust"]);
}

#[test]
fn in_live_play_a_tap_inside_one_frame_counts_a_repeat_does_not_and_losing_focus_lets_go() {
    let mut editor = TestEditor::new("knight");

    editor.press(Key::R);
    let [down, up, heavy] =
        [(Key::J, true), (Key::J, false), (Key::K, true)].map(|(key, pressed)| editor.key_event(key, pressed));
    editor.frame([down, up]);
    editor.wait(90);
    editor.frame([heavy]);
    editor.frame([Event::Key {
        key: Key::K,
        physical_key: None,
        pressed: true,
        repeat: true,
        modifiers: Modifiers::NONE,
    }]);
    editor.wait(40);
    editor.set_focused(false);
    editor.set_focused(true);
    editor.press(Key::Escape);
    assert_eq!(editor.abilities(), vec!["slash", "charged_smash"]);
    assert_eq!(editor.replay().verdicts.len(), 2);

    let take = editor.trace();
    editor.act("Recording light_string; Recording to preview; Choose take, not kept");
    assert_eq!(editor.trace(), take, "a take outlives a look at another recording");

    editor.act("Keep… = mine; Recording to preview");
    assert!(!editor.shows("not kept"));
    editor.type_text("mi");
    assert!(editor.shows("Choose mine"));

    editor.press(Key::Escape);
    editor.control(Key::S);
    assert_eq!(editor.folder.call("run project mine --json").objects(), take);
}

#[test]
fn a_control_can_be_bound_to_another_input() {
    let mut editor = TestEditor::new("knight");

    editor.act("Find an asset or a command = Live controls; Bind dodge");
    editor.press(Key::J);
    editor.click("Dialog: Close");
    for key in [Key::R, Key::J, Key::Escape] {
        editor.press(key);
    }

    assert_eq!(editor.abilities(), ["dodge"]);
}

#[test]
fn the_character_is_posed_at_the_boundary_being_dragged() {
    let mut editor = TestEditor::new("knight");
    let grip = editor.rect("cleave: Active end").center();

    editor.hold(grip, grip + vec2(20.0, 0.0));
    let frame = editor.value("ability/cleave/phases/active_end").as_f64().unwrap() * 60.0;
    assert!(frame > 57.0);
    assert!(editor.shows(&format!("Character: cleave  {}f Recovery", frame.round())));
}

#[test]
fn dropping_a_model_shows_what_will_change_and_imports_it_as_one_step() {
    let other = TestFolder::new("enemy");
    let mut editor = TestEditor::new("");

    editor.drop_file(&other.path("project/models/mannequin.glb"));
    assert!(editor.shows("8 to add"));
    assert!(editor.workspace().unsaved().is_empty());

    editor.act("Dialog: Import; Ability swipe");
    assert!(editor.shows("Character: swipe"));

    std::fs::write(other.path("project/models/mannequin.glb"), "damaged").unwrap();
    editor.until(|editor| editor.shows("1 warning"));
    editor.undo();
    assert_eq!(editor.workspace().unsaved(), []);
}

#[test]
fn a_changed_recording_is_listed_with_the_problems_and_leads_to_its_preview() {
    for way in ["Changed: basic_string", "badge"] {
        let mut editor = TestEditor::new("knight");
        editor.act("Problems tab; Moves; Damage of slash = +1");
        editor.finish_checks();
        let badge = editor.names().into_iter().find(|name| name.ends_with("recordings pass")).unwrap().to_owned();
        editor.click(if way == "badge" { &badge } else { way });
        assert!(editor.shows("What each press did"), "{way}");
        assert!(editor.shows("Not as accepted"), "{way}");
    }
}

#[test]
fn a_tap_that_is_over_within_one_frame_moves_the_playhead() {
    let mut editor = TestEditor::new("knight");
    let pos = editor.rect("Playhead").center_top() + vec2(0.0, 6.0);

    editor.frame([egui::Event::PointerMoved(pos)]);
    let button = |pressed| egui::Event::PointerButton {
        pos,
        button: egui::PointerButton::Primary,
        pressed,
        modifiers: Default::default(),
    };
    let before = editor.playhead();
    editor.frame([button(true), button(false)]);
    editor.settle();

    assert_ne!(editor.playhead(), before);
}
