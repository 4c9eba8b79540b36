//! The arena, the hits' verdicts, fighting by hand, and moves and routes against an opponent.

use combowright_app::harness::Harness;
use combowright_runtime::Time;
use egui::{Key, Vec2, vec2};
use serde_json::json;

use crate::fixtures::{EMBEDDED, TestEditor, TestFolder, with_cross};

/// The arena, stopped where Chop falls short.
fn at_the_whiff() -> TestEditor {
    let mut editor = TestEditor::new("knight");
    editor.act("Recording fight_whiff; Hit: chop fell 0.3 m short");
    editor
}

/// A metre along x on the screen. The brute has been pushed 1.4 m from where it started.
fn metre(editor: &TestEditor, stage: &str) -> Vec2 {
    let centre = |name: &str| editor.rect(&format!("{stage}: {name}")).center();
    (centre("brute") - centre("Starting place of brute")) / 1.4
}

#[test]
fn the_first_start_opens_on_a_fight_at_its_whiff_with_the_combo_beside_it() {
    let mut editor = Harness::start(EMBEDDED, &TestFolder::new("").path("data"), None);

    assert!(editor.shows("Hit: chop fell 0.3 m short"));
    assert!(editor.shows("Arena: Reach of chop"));
    assert!(editor.shows("Character: brute"));
    assert_eq!(editor.unnamed, []);

    editor.click("Tab sword");
    assert!(editor.shows("Node second"));
}

#[test]
fn a_hits_verdict_selects_its_field_and_its_mend_is_one_undo_step() {
    let mut editor = at_the_whiff();

    let field = editor.field().map(|field| (&*field.key.id, field.pointer.to_string()));
    assert_eq!(field, Some(("chop", "/hits/0/reach".into())));
    assert_eq!(editor.playhead(), editor.replay().hits.reports[2].t);

    editor.click("Set backslash's knockback to 0.5 m");
    assert!(editor.shows("Hit: chop landed"));
    editor.undo();
    assert_eq!(editor.workspace().unsaved(), []);
}

#[test]
fn the_fight_replays_while_a_reach_is_dragged_from_above_or_in_3d() {
    for (view, stage) in [("From above", "Arena"), ("In 3D", "Arena"), ("From above", "Character")] {
        let mut editor = at_the_whiff();
        editor.click(view);
        let handle = editor.rect(&format!("{stage}: Reach of chop")).center();
        let to = handle + metre(&editor, stage) * 0.4;

        editor.hold(handle, to);
        assert_eq!(editor.value("ability/chop/hits/0/reach"), 1.9, "{view} {stage}");
        assert!(editor.shows("Hit: chop landed"));

        editor.let_go();
        editor.undo();
        assert_eq!(editor.workspace().unsaved(), []);
    }
}

#[test]
fn arc_travel_and_a_starting_place_are_dragged() {
    let mut editor = at_the_whiff();

    // The knight stands 1.5 m behind the handle of its reach, and this is straight to its left.
    let step = metre(&editor, "Arena");
    let left = editor.rect("Arena: Reach of chop").center() + vec2(-1.5, -1.0) * step.x;
    let arc = editor.rect("Arena: Arc of chop").center();
    editor.drag(arc, left);
    assert_eq!(editor.value("ability/chop/hits/0/arc"), 180.0);

    editor.drag_by("Arena: Travel 2 of chop", vec2(0.2, 0.1) * step.x);
    assert_eq!(editor.value("ability/chop/travel/1"), json!({ "t": 0.5, "forward": 0.4, "right": 0.1 }));
    assert!(editor.shows("Hit: chop fell 0.11 m short"));

    let step = metre(&editor, "Arena");
    editor.drag_by("Arena: brute", step * -0.5);
    assert_eq!(editor.value("recording/fight_whiff/others/0/position"), json!([1.1, 0.0]));
    assert!(editor.shows("Hit: chop landed"));
}

#[test]
fn the_toolbar_changes_what_the_opponent_does_and_from_how_far() {
    let mut editor = at_the_whiff();

    editor.act("Starting distance = 1 m");
    assert!(editor.shows("A punish: chop had 3f of recovery left."));

    editor.act("Opponent's behaviour = blocks always");
    assert!(editor.shows("Hit: chop was blocked by brute"));

    editor.act("Starting distance = -1");
    assert_eq!(editor.value("recording/fight_whiff/others/0/position"), json!([1.0, 0.0]));
}

#[test]
fn a_recording_becomes_a_fight_and_a_move_gets_its_first_reach_and_travel_in_the_arena() {
    let mut editor = with_cross();

    editor.act("Recording take; Add an opponent = hero; Starting distance = 3; Presses and test; Notation = 0 Light");
    editor.act("From above; Go to the start; Next frame");
    let step = vec2(editor.rect("Arena: hero").width() - 4.0, 0.0) / 0.8;
    editor.drag_by("Arena: Reach of jab", step * 0.6);
    editor.drag_by("Arena: Travel of jab", step * 0.5);

    assert_eq!(editor.value("ability/jab/hits/0/reach"), 1.0);
    assert!(editor.shows("Hit: jab fell 1.1 m short"), "{:?}", editor.names());
}

#[test]
fn a_live_fight_goes_on_from_frame_to_frame_and_its_take_plays_the_same() {
    let mut editor = TestEditor::new("knight");
    editor.act("Recording fight_brute_attacks; Moves");

    editor.press(Key::R);
    assert!(editor.shows("Arena: the floor") && editor.replay().is_live());
    for key in [Key::W, Key::J, Key::J, Key::L, Key::J, Key::J] {
        editor.press(key);
        editor.wait(45);
    }
    let (live, until) = (editor.replay().events.clone(), editor.playhead());
    assert!(until > Time::from_millis(4000) && editor.replay().hits.reports.len() > 3);
    editor.press(Key::Escape);

    assert!(!editor.replay().is_live());
    assert_eq!(Vec::from_iter(editor.replay().events.iter().copied().filter(|event| event.t <= until)), live);
    editor.act("Keep… = bout");
    editor.control(Key::S);
    assert_eq!(editor.value("recording/bout/others/0/name"), "brute");
    assert_eq!(editor.folder.call("test project").status, 0);
}

#[test]
fn the_moves_table_says_what_punishes_each_move() {
    let mut editor = TestEditor::new("knight");

    editor.act("Moves; Opponent for punishes = ogre");
    editor.until(|editor| editor.shows("Punished on hit, slash: Safe"));
    assert!(editor.shows("Punished on block, chop: pound by 6f"));

    editor.act("On block of chop = +7");
    editor.until(|editor| editor.shows("Punished on block, chop: Safe"));
}

#[test]
fn a_route_against_an_opponent_says_what_it_does_and_plays_as_a_fight() {
    let mut editor = TestEditor::new("knight");

    editor.act("Routes tab; Opponent for routes = ogre; Depth = 2");
    editor.until(|editor| editor.shows("the bound of 2 transitions"));
    editor.click("Route slash > backslash > cleave");

    assert!(editor.shows("Staggered by cleave (move 3)"));
    assert!(editor.replay().fight.is_some());
}

#[test]
fn the_network_simulation_says_that_it_plays_one_character() {
    let mut editor = at_the_whiff();

    editor.click("Network tab");

    assert!(editor.shows("plays only the recording's own character"));
    assert!(editor.folder.call("run project fight_whiff --ping 50").errors.contains("The others are left out"));
}

#[test]
fn the_command_line_names_each_actor_and_searches_against_an_opponent() {
    let folder = TestFolder::new("knight");

    let events = folder.call("run project fight_whiff --json").objects();
    let miss = events.iter().find(|event| event["event"] == "hit_missed").unwrap();
    assert!(events.iter().all(|event| event["actor"] == "player" || event["actor"] == "brute"));
    assert_eq!(miss["reason"], "out_of_reach");
    assert!((miss["short_by"].as_f64().unwrap() - 0.3).abs() < 1e-9);
    assert!(folder.call("run project fight_whiff").out.contains("chop fell 0.3 m short. It would land"));

    let routes =
        folder.call("routes project --character knight --against ogre --distance 1.6 --depth 2 --json").objects();
    let route = |last: &str| routes.iter().find(|route| route["abilities"] == json!(["slash", "backslash", last]));
    assert_eq!(route("chop"), None);
    assert_eq!(route("cleave").unwrap()["staggered_by"], 2);
    let refused = folder.call("routes project --character knight --against orc");
    assert!(refused.status != 0 && refused.errors.contains("knight, ogre"));
}

#[test]
fn absurd_distances_leave_the_arena_usable() {
    let mut editor = at_the_whiff();

    // The inspector is still scrolling to the field.
    editor.wait(30);
    editor.act("Hits 1: Reach = 1e300; Hits 1: Knockback = 1e300; Hit 3 on the lanes; In 3D");
    assert_eq!(editor.value("ability/chop/hits/0/reach"), 1e300);
    assert!(editor.shows("Hit: chop landed"));
    assert!(editor.rect("Arena: Reach of chop").is_finite() && editor.rect("Arena: brute").is_finite());
}
