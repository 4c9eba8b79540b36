//! A weapon's wind-up, and a step's.

use combowright_runtime::Time;
use serde_json::{Value, json};

use crate::fixture::{Fixture, fixture};

fn levels() -> Value {
    json!([
        { "min": 0.45, "damage": 2, "stamina": 1.5, "effect": "Cue.One" },
        { "min": 1, "damage": 3, "audio": "Cue.Two" }
    ])
}

fn armed(patch: Value) -> Fixture {
    let charge = json!({
        "input": "L",
        "ability": "hook",
        "socket": "tip",
        "blocked": ["Rolling"],
        "levels": levels(),
        "wind_up": { "length": 0.4, "tags": ["Winding"] }
    });
    let weapon = |charge: Value| json!({ "weapons": { "sword": { "charge": { "Hand.One": charge } } } });
    fixture()
        .with(weapon(charge))
        .with(weapon(patch))
        .hero(json!({ "weapon": "sword", "hand": "Hand.One" }))
        .ability("hook", json!({ "multiplier": 1.1, "cost": { "Stamina": 10 } }))
}

#[test]
fn the_hold_picks_a_tap_or_a_level_whose_multiplier_replaces_the_abilitys() {
    let holds = [
        (0.199, "false 0", "jab 10"),
        (0.2, "true 0", "hook 33"),
        (0.45, "true 1", "hook 60"),
        (5.0, "true 2", "hook 90"),
    ];

    for (held, released, hit) in holds {
        let trace = armed(json!({})).play(&format!("0 L; {held} release L"));
        assert_eq!(trace.of("charge_released charged level"), format!("{held} {released}"));
        assert!(trace.of("hit ability damage").ends_with(hit), "{held}");
    }
}

#[test]
fn levels_are_reported_on_updates_with_their_cues_and_scale_the_cost() {
    assert_eq!(
        armed(json!({})).play("0 L; 2 release L").of("charge_level level previous effect audio socket"),
        "0.5 1 0 Cue.One tip; 1 2 1 Cue.Two tip"
    );
    assert_eq!(armed(json!({})).play("0 L; 0.6 release L").of("attribute_changed to"), "0.6 35");
}

#[test]
fn the_game_reads_the_wind_up_and_its_ceiling_follows_the_rate() {
    let playback = armed(json!({ "rate": 2 })).played_to("0 L; 2 release L", 500);

    let charging = playback.actor().charging().unwrap();

    assert_eq!(charging.level, 2);
    assert_eq!(charging.ceiling, Time::from_millis(500));
    assert_eq!(charging.loop_position, Time::from_millis(100));
    assert!(playback.actor().has_tag("Winding"));
}

#[test]
fn with_no_swing_of_its_own_it_swings_the_ordinary_one_at_its_play_rate() {
    let trace = armed(json!({ "ability": null, "play_rate": 2 })).play("0 L; 1 release L");

    assert_eq!(trace.of("hit ability damage"), "1.1 jab 30");
}

#[test]
fn a_transition_goes_before_a_wind_up_and_a_blocked_press_makes_none() {
    assert_eq!(armed(json!({})).play("0 L; 0.1 release L; 0.6 L; 2 release L").abilities(), "0.1 jab; 0.6 cross");

    let blocked = armed(json!({})).play("0 add_tag Rolling; 0 L; 0.05 remove_tag Rolling; 1 release L");

    assert_eq!(blocked.abilities(), "");
    assert_eq!(blocked.expired(), "0.1 charge_blocked");
}

#[test]
fn a_cancelled_wind_up_swings_nothing_later() {
    for cancel in ["D", "command cancel_charge", "hand Hand.Two"] {
        let trace = armed(json!({}))
            .with(json!({ "weapons": { "sword": { "charge": { "Hand.Two": { "input": "H" } } } } }))
            .play(&format!("0 L; 0.6 {cancel}; 3 release L"));
        assert_eq!(trace.of("charge_cancelled"), "0.6", "{cancel}");
        assert_eq!(trace.hits(), "", "{cancel}");
    }
}

#[test]
fn a_swing_whose_gates_fail_at_release_is_refused() {
    let trace = armed(json!({})).hero(json!({ "attributes": { "Stamina": 12 } })).play("0 L; 0.5 release L");

    assert_eq!(trace.of("swing_refused reason needs"), "0.5 cost 15");
    assert_eq!(trace.abilities(), "");
}

#[test]
fn a_hold_begun_in_the_grace_keeps_the_chain_for_a_tap_only() {
    let fixture = armed(json!({})).ability("jab", json!({ "move_cancel": { "from": 0.5, "grace": 0.3 } }));
    let play = |release: f64| {
        fixture
            .play(&format!("0 L; 0 release L; 0.5 direction left; 0.6 direction neutral; 0.75 L; {release} release L"))
            .abilities()
    };

    assert_eq!([play(0.9), play(1.5)], ["0 jab; 0.9 cross", "0 jab; 1.5 hook"]);
}

fn winding_step(release_at_top: bool) -> Fixture {
    fixture()
        .step("two", json!({ "charge": { "input": "L", "levels": levels(), "release_at_top": release_at_top } }))
        .ability("cross", json!({ "hits": [] }))
        .step_two_transitions(
            json!([{ "to": "three", "kind": "release", "input": "L" }, { "to": "three", "input": "H" }]),
        )
}

#[test]
fn a_step_winds_up_from_its_entry_for_as_long_as_it_is_held() {
    assert_eq!(winding_step(false).play("0 L; 0.35 L; 0.85 release L").hits(), "0.2 10; 1.15 60");
    assert_eq!(winding_step(false).play("0 L; 0.5 L; 4 release L").hits(), "0.2 10; 4.3 90");
    assert_eq!(winding_step(true).play("0 L; 0.5 L; 4 release L").hits(), "0.2 10; 1.8 90");
}

#[test]
fn a_steps_other_transitions_stay_live_in_the_hold_and_take_no_level() {
    let trace = winding_step(false).play("0 L; 0.5 L; 3 H; 3.1 release L");

    assert_eq!(trace.of("charge_cancelled"), "3");
    assert_eq!(trace.hits(), "0.2 10; 3.3 30");
}
