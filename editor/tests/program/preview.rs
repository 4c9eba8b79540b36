//! The transport, the lanes, live play and the character.

use combowright_runtime::Time;
use egui::{Event, Key, Modifiers, vec2};
use serde_json::json;

use crate::desk::{Desk, EMBEDDED, Folder};

#[test]
fn the_first_start_opens_a_sample_that_is_already_previewing() {
    let editor = combowright_app::harness::Harness::start(EMBEDDED, &Folder::new("").path("data"), None);
    assert!(editor.shows("Node second") && editor.shows("Character: backslash") && editor.run().damage() > 0.0);
}

#[test]
fn the_transport_steps_by_frame_and_by_event_and_plays_slowly() {
    let mut desk = Desk::new("knight");
    [Key::Home, Key::ArrowRight, Key::ArrowRight, Key::ArrowRight].into_iter().for_each(|key| desk.press(key));
    assert_eq!(desk.playhead(), Time::from_millis(50));
    desk.editor.with(Modifiers::SHIFT, |editor| editor.press(Key::ArrowRight));
    assert_eq!(desk.playhead(), Time::from_millis(300));
    desk.act("Speed; Choose 0.25×; Play or pause");
    let before = desk.playhead();
    desk.wait(24);
    assert!(((desk.playhead() - before).seconds() - 0.1).abs() < 1e-3);
}

#[test]
fn a_verdict_selects_the_field_that_would_change_it() {
    let mut desk = Desk::new("knight");
    desk.click("Verdict: light expired 50 ms too early");
    assert_eq!(
        desk.field().map(|field| (&*field.key.id, field.pointer.to_string())),
        Some(("slash", "/combo/window/open".into()))
    );
}

#[test]
fn presses_are_moved_stretched_deleted_and_added_on_the_lane() {
    let mut desk = Desk::new("knight");
    let times =
        |desk: &Desk| desk.run().verdicts.iter().map(|verdict| verdict.pressed_at.seconds()).collect::<Vec<_>>();
    let second = desk.rect("Presses 2").left() - desk.rect("Presses 1").left();
    desk.drag_by("Presses 3", vec2(second / 3.0, 0.0));
    assert_eq!(times(&desk), [0.0, 0.3, 0.7, 1.1]);
    desk.drag_by("Presses 4 end", vec2(second, 0.0));
    assert_eq!(
        desk.value("recording/basic_string/inputs/7"),
        json!({ "t": 1.45, "release": "heavy", "server_only": false })
    );
    let at = desk.rect("Presses 2").left_center();
    desk.right_click_at(at + vec2(3.0, 0.0));
    assert_eq!(times(&desk), [0.0, 0.7, 1.1]);
    desk.double_click_at(at);
    desk.enter("dodge");
    assert_eq!(
        desk.value("recording/basic_string/inputs/2"),
        json!({ "t": 0.3, "press": "dodge", "server_only": false })
    );
}

#[test]
fn an_edit_marks_the_recordings_that_changed_until_they_are_accepted() {
    let mut desk = Desk::new("knight");
    desk.finish_checks();
    assert!(desk.shows("15 of 15 recordings pass"));
    desk.act("Ability cleave; Hits 1: Damage = 31");
    desk.finish_checks();
    assert!(desk.shows("13 of 15 recordings pass") && desk.shows("Not as accepted: cleave now hits for 76.725"));
    desk.click("Accept");
    desk.finish_checks();
    assert!(desk.shows("14 of 15 recordings pass"));
}

#[test]
fn preview_from_here_reaches_the_step() {
    let mut desk = Desk::new("knight");
    desk.act("Node thrust; Preview from here");
    assert_eq!(desk.abilities(), ["slash", "backslash", "thrust"]);
}

#[test]
fn in_live_play_a_tap_inside_one_frame_counts_a_repeat_does_not_and_losing_focus_lets_go() {
    let mut desk = Desk::new("knight");
    desk.press(Key::R);
    let [down, up, heavy] =
        [(Key::J, true), (Key::J, false), (Key::K, true)].map(|(key, pressed)| desk.key_event(key, pressed));
    desk.frame([down, up]);
    desk.wait(90);
    desk.frame([heavy]);
    desk.frame([Event::Key {
        key: Key::K,
        physical_key: None,
        pressed: true,
        repeat: true,
        modifiers: Modifiers::NONE,
    }]);
    desk.wait(40);
    desk.set_focused(false);
    desk.set_focused(true);
    desk.press(Key::Escape);
    assert_eq!((desk.abilities(), desk.run().verdicts.len()), (vec!["slash", "charged_smash"], 2));
    let take = desk.trace();
    desk.act("Recording light_string; Recording to preview; Choose take, not kept");
    assert_eq!(desk.trace(), take, "a take outlives a look at another recording");
    desk.act("Keep… = mine; Recording to preview");
    assert!(desk.shows("Choose mine") && !desk.shows("not kept"));
    desk.press(Key::Escape);
    desk.control(Key::S);
    assert_eq!(desk.folder.call("run project mine --json").objects(), take);
}

#[test]
fn a_control_can_be_bound_to_another_input() {
    let mut desk = Desk::new("knight");
    desk.act("Find an asset or a command = Live controls; Bind dodge");
    desk.press(Key::J);
    desk.click("Dialog: Close");
    [Key::R, Key::J, Key::Escape].into_iter().for_each(|key| desk.press(key));
    assert_eq!(desk.abilities(), ["dodge"]);
}

#[test]
fn the_character_is_posed_at_the_boundary_being_dragged() {
    let mut desk = Desk::new("knight");
    let grip = desk.rect("cleave: Active end").center();
    desk.hold(grip, grip + vec2(20.0, 0.0));
    let frame = desk.value("ability/cleave/phases/active_end").as_f64().unwrap() * 60.0;
    assert!(frame > 57.0 && desk.shows(&format!("Character: cleave  {}f Recovery", frame.round())));
}

#[test]
fn dropping_a_model_shows_what_will_change_and_imports_it_as_one_step() {
    let (mut desk, other) = (Desk::new(""), Folder::new("enemy"));
    desk.drop_file(&other.path("project/models/mannequin.glb"));
    assert!(desk.shows("7 added") && desk.workspace().unsaved().is_empty());
    desk.act("Dialog: Import; Ability swipe");
    assert!(desk.shows("Character: swipe"));
    std::fs::write(other.path("project/models/mannequin.glb"), "damaged").unwrap();
    desk.until(|editor| editor.shows("1 warning"));
    desk.undo();
    assert_eq!(desk.workspace().unsaved(), []);
}

#[test]
fn a_changed_recording_is_listed_with_the_problems_and_leads_to_its_preview() {
    for way in ["Changed: basic_string", "badge"] {
        let mut desk = Desk::new("knight");
        desk.act("Problems tab; Moves; Damage of slash = +1");
        desk.finish_checks();
        let badge = desk.names().into_iter().find(|name| name.ends_with("recordings pass")).unwrap().to_owned();
        desk.click(if way == "badge" { &badge } else { way });
        assert!(desk.shows("What each press did") && desk.shows("Not as accepted"), "{way}");
    }
}

#[test]
fn a_tap_that_is_over_within_one_frame_moves_the_playhead() {
    let mut desk = Desk::new("knight");
    let pos = desk.rect("Playhead").center_top() + vec2(0.0, 6.0);
    desk.frame([egui::Event::PointerMoved(pos)]);
    let button = |pressed| egui::Event::PointerButton {
        pos,
        button: egui::PointerButton::Primary,
        pressed,
        modifiers: Default::default(),
    };
    let before = desk.playhead();
    desk.frame([button(true), button(false)]);
    desk.settle();
    assert_ne!(desk.playhead(), before);
}
