//! A press that waits for a chord, and must not lose its transition by waiting.

use serde_json::{Value, json};

use crate::fixture::{Fixture, damage_scale, fixture};
use crate::net::{sent, served};

/// L leads to `two`, and L with H to `three`.
fn plain_and_chord(plain: Value) -> Value {
    let mut transitions =
        json!([{ "to": "two", "input": "L" }, { "to": "three", "input": "L", "chords": ["H"], "priority": 1 }]);
    crate::fixture::merge(&mut transitions[0], plain);
    transitions
}

fn with_grace() -> Fixture {
    fixture().settings(json!({ "chord_grace": 0.05 }))
}

/// The handshake is open from 0.4 to 0.8.
fn handshake(plain: Value) -> Fixture {
    with_grace().combo(json!({ "entry": plain_and_chord(plain) }))
}

#[test]
fn a_plain_press_in_the_last_moments_of_a_window_fires_as_it_closes() {
    for (press, steps) in [(0.7, "0.75 two"), (0.75, "0.8 two"), (0.78, "0.8 two"), (0.799, "0.8 two"), (0.8, "")] {
        let trace = handshake(json!({})).play(&format!("0 L; {press} L"));

        assert_eq!(trace.steps(), steps, "pressed at {press}");
    }
}

#[test]
fn a_chord_counts_only_if_it_is_complete_inside_the_window() {
    let fixture = handshake(json!({}));

    assert_eq!(fixture.play("0 L; 0.78 L; 0.79 H").steps(), "0.79 three");
    assert_eq!(fixture.play("0 L; 0.78 L; 0.81 H").steps(), "0.8 two");
}

#[test]
fn the_press_waits_on_for_a_chord_whose_window_outlasts_its_own() {
    let fixture = handshake(json!({ "window": { "close": 0.6 } }));

    assert_eq!(fixture.play("0 L; 0.58 L; 0.62 H").steps(), "0.62 three");
    assert_eq!(fixture.play("0 L; 0.58 L").steps(), "0.63 two");
}

#[test]
fn a_tag_that_lapses_during_the_wait_does_not_cost_the_press() {
    let fixture = handshake(json!({ "tags": { "all": ["Cancel"] } }))
        .ability("jab", json!({ "montage": { "windows": [{ "tag": "Cancel", "start": 0.4, "end": 0.6 }] } }));

    assert_eq!(fixture.play("0 L; 0.58 L").steps(), "0.63 two");
    assert_eq!(fixture.play("0 L; 0.6 L").steps(), "");
}

#[test]
fn a_late_press_in_a_step_goes_before_its_end_and_keeps_the_combo() {
    let mut transitions = plain_and_chord(json!({}));
    transitions.as_array_mut().unwrap().push(json!({ "to": "done", "kind": "auto", "fire": "window_close" }));
    let grants = json!([{ "augments": [{ "augment": "boost", "lifetime": "until_combo_ends" }] }]);
    let fixture = with_grace()
        .augment("boost", damage_scale("additive", json!(1)))
        .entry(json!({ "grants": grants }))
        .step_two_transitions(transitions);

    let trace = fixture.play("0 L; 0.5 L; 1.48 L");

    assert_eq!(trace.steps(), "0.5 two; 1.5 two");
    assert_eq!(trace.of("combo_started"), "0.5");
    assert_eq!(trace.hits(), "0.2 10; 0.8 40; 1.8 40");
}

#[test]
fn a_second_waiting_press_does_not_reserve_an_outranked_transition() {
    let entry = json!([
        { "to": "three", "input": "L", "priority": -1 },
        { "to": "two", "input": "L" },
        { "to": "three", "input": "L", "chords": ["H"] }
    ]);

    let trace = with_grace().combo(json!({ "entry": entry })).play("0 L; 0.77 L; 0.78 L");

    assert_eq!(trace.steps(), "0.8 two");
}

#[test]
fn a_stun_during_the_wait_stops_the_press_and_is_blamed_for_it() {
    let fixture = handshake(json!({})).ability("cross", json!({ "tags": { "blocked": ["Stun"] } }));

    let trace = fixture.play("0 L; 0.78 L; 0.79 add_tag Stun");

    assert_eq!(trace.steps(), "");
    assert_eq!(trace.expired(), "0.88 blocked_tag");
}

#[test]
fn a_server_accepts_the_late_press() {
    let in_handshake = handshake(json!({}));
    let messages = sent(&in_handshake, "0 L; 0.78 L");
    assert_eq!(served(&in_handshake, messages, &[0, 780, 800]).steps(), "0.8 two");

    let in_step = with_grace().step_two_transitions(plain_and_chord(json!({})));
    let messages = sent(&in_step, "0 L; 0.5 L; 1.48 L");
    let trace = served(&in_step, messages, &[0, 500, 1480, 1500]);
    assert_eq!(trace.steps(), "0.5 two; 1.5 two");
    assert_eq!(trace.of("combo_started"), "0.5");
}
