//! The buffer, and what a transition or an ability asks of the input.

use combowright_runtime::{Actor, Error, Input, PreviewHost, Time};
use serde_json::json;

use crate::fixture::fixture;

#[test]
fn a_press_lasts_its_lifetime_inclusive() {
    assert_eq!(fixture().play("0 L; 0.3 L").steps(), "0.4 two");
    assert_eq!(fixture().play("0 L; 0.299 L").expired(), "0.399 early 0.001");
}

#[test]
fn a_window_is_closed_at_its_close() {
    assert_eq!(fixture().play("0 L; 0.799 L").steps(), "0.799 two");
    assert_eq!(fixture().play("0 L; 0.8 L").expired(), "0.9 late 0");
}

#[test]
fn the_first_of_five_levels_that_does_not_defer_sets_the_lifetime() {
    let mut fixture = fixture();

    let lifetime =
        |fixture: &crate::fixture::Fixture| fixture.play("0 L; 0.4 L; 0.5 H").of("press_expired buffer_from");

    assert_eq!(lifetime(&fixture), "0.6 project");

    fixture = fixture.hero(json!({ "buffer_ttl": 0.2 }));

    assert_eq!(lifetime(&fixture), "0.7 character");

    fixture = fixture.ability("jab", json!({ "combo": { "buffer_ttl": 0.3 } }));

    assert_eq!(lifetime(&fixture), "0.8 ability");

    fixture = fixture.combo(json!({ "buffer_ttl": 0.4 }));

    assert_eq!(lifetime(&fixture), "0.9 combo");
    assert_eq!(lifetime(&fixture.step("two", json!({ "buffer_ttl": 0 }))), "0.5 step");
}

#[test]
fn a_release_must_be_held_within_its_range() {
    let fixture = fixture().entry(json!({ "kind": "release", "input": "H", "min_hold": 0.2, "max_hold": 0.3 }));

    for (press, steps) in [(0.41, ""), (0.4, "0.6 two"), (0.301, "0.6 two"), (0.3, "")] {
        assert_eq!(fixture.play(&format!("0 L; {press} H; 0.6 release H")).steps(), steps, "{press}");
    }
    assert_eq!(fixture.clone().entry(json!({ "min_hold": 0 })).play("0 L; 0.6 release H").steps(), "");
}

#[test]
fn a_hold_matches_as_it_gets_long_enough_and_a_new_press_restarts_it() {
    let fixture = fixture().entry(json!({ "kind": "hold", "input": "H", "min_hold": 0.25 }));

    assert_eq!(fixture.play("0 L; 0.3 H").steps(), "0.55 two");
    assert_eq!(fixture.play("0 L; 0.3 H; 0.5 H").steps(), "0.75 two");
    assert_eq!(fixture.play("0 L; 0.3 H; 0.5 release H").steps(), "");
}

#[test]
fn a_direction_is_read_from_the_press_and_accepts_its_diagonals() {
    let fixture = fixture().entry(json!({ "direction": "forward" }));

    assert_eq!(fixture.play("0 L; 0.35 L; 0.35 direction forward_left; 0.36 direction back").steps(), "0.4 two");
    assert_eq!(fixture.play("0 L; 0.35 L; 0.36 direction forward").steps(), "");

    let diagonal = fixture.entry(json!({ "direction": "forward_left" }));

    assert_eq!(diagonal.play("0 L; 0.5 direction forward; 0.5 L").expired(), "0.6 direction");
}

#[test]
fn a_chord_is_down_in_the_press_or_down_now() {
    let fixture = fixture().entry(json!({ "chords": ["H"] }));

    assert_eq!(fixture.play("0 L; 0.1 H; 0.35 L; 0.36 release H").steps(), "0.4 two");
    assert_eq!(fixture.play("0 L; 0.5 L; 0.55 H").steps(), "0.55 two");
    assert_eq!(fixture.play("0 L; 0.5 L").expired(), "0.6 chord");
}

#[test]
fn the_chord_grace_joins_two_presses_in_either_order() {
    let fixture = fixture()
        .settings(json!({ "chord_grace": 0.05 }))
        .bind(json!({ "ability": "hook", "input": "Input.L", "chords": ["H"], "priority": 1 }));

    for script in ["0 L; 0.01 release L; 0.05 H", "0 H; 0.01 release H; 0.05 L"] {
        let trace = fixture.play(script);
        assert_eq!(trace.abilities(), "0.05 hook", "{script}");
        assert_eq!(trace.expired(), "", "{script}");
    }
    assert_eq!(fixture.play("0 L; 0.06 H").abilities(), "0.05 jab");
}

#[test]
fn a_motion_is_its_directions_in_order_within_its_time() {
    let motion = json!({ "directions": ["back", "forward"], "within": 0.3 });
    let fixture = fixture().bind(json!({ "ability": "hook", "input": "Input.L", "motion": motion, "priority": 1 }));

    assert_eq!(
        fixture.play("0 direction back; 0.1 direction left; 0.2 direction forward; 0.3 L").abilities(),
        "0.3 hook"
    );
    assert_eq!(fixture.play("0 direction forward; 0.1 direction back; 0.2 L").abilities(), "0.2 jab");
    assert_eq!(fixture.play("0 direction back; 0.1 direction forward; 0.4 L").abilities(), "0.4 jab");
}

#[test]
fn a_direction_counts_twice_in_a_motion_only_if_the_stick_left_it() {
    let cases = [
        ("forward forward", "forward neutral forward", "hook"),
        ("forward forward", "forward_left left forward", "hook"),
        ("forward forward", "forward forward_left", "jab"),
        ("forward forward", "forward forward_right forward", "jab"),
        ("back back", "back_left back back_right", "jab"),
        ("forward forward forward", "forward neutral forward forward_left", "jab"),
        ("right forward_right forward", "right forward_right forward", "hook"),
    ];
    for (motion, stick, ability) in cases {
        let directions: Vec<_> = motion.split(' ').collect();
        let fixture = fixture().bind(
            json!({ "ability": "hook", "input": "Input.L", "motion": { "directions": directions }, "priority": 1 }),
        );
        let moves = stick.split(' ').enumerate().map(|(index, direction)| format!("0.0{index} direction {direction};"));

        let trace = fixture.play(&format!("{} 0.1 L", moves.collect::<String>()));

        assert_eq!(trace.abilities(), format!("0.1 {ability}"), "{motion} by {stick}");
    }
}

#[test]
fn a_set_entry_takes_a_direction_and_a_hold() {
    let fixture = fixture()
        .bind(json!({ "ability": "hook", "input": "Input.H", "direction": "back" }))
        .bind(json!({ "ability": "cross", "input": "Input.H", "kind": "hold", "min_hold": 0.3 }));

    assert_eq!(fixture.play("0 direction back; 0 H; 0.1 release H").abilities(), "0 hook");
    assert_eq!(fixture.play("0 H; 3 release H").abilities(), "0.3 cross");
}

#[test]
fn a_native_input_goes_to_the_game_and_can_be_a_chord() {
    let inputs = json!([{ "id": "L", "tag": "Input.L" }, { "id": "D", "tag": "Input.D", "native": true }]);

    let trace = fixture()
        .settings(json!({ "inputs": inputs }))
        .entry(json!({ "chords": ["D"] }))
        .play("0 L; 0.1 D; 0.5 L; 0.6 release D");

    assert_eq!(trace.of("native_input pressed"), "0.1 true; 0.6 false");
    assert_eq!(trace.abilities(), "0 jab; 0.5 cross");
}

#[test]
fn the_playing_ability_hears_its_own_input_without_using_it() {
    let trace = fixture().play("0 L; 0.1 release L; 0.35 L");

    assert_eq!(trace.of("ability_input ability pressed"), "0.1 jab false; 0.35 jab true");
    assert_eq!(trace.steps(), "0.4 two");
}

#[test]
fn bad_inputs_are_refused() {
    let library = fixture().library();
    let mut actor = Actor::spawn(library.clone(), "hero", 0, Time::ZERO).unwrap();
    let now = Time::from_millis(500);
    actor.advance(now, &mut PreviewHost::new(&library, &Default::default()), &mut Vec::new());

    assert!(matches!(actor.push(now - Time::FLICK, Input::Press("L".into())), Err(Error::InThePast { .. })));
    assert_eq!(actor.push(now, Input::Press("X".into())).unwrap_err().to_string(), "there is no input named \"X\"");
    assert!(matches!(actor.push(now, Input::AddTag("combo.phase.Mine".into())), Err(Error::ReservedTag(_))));
    assert_eq!(actor.push(now, Input::Dilation(f64::NAN)), Err(Error::NotFinite));
    assert_eq!(actor.push(now, Input::Press("L".into())), Ok(()));
}
