//! Steps, phases and transitions.

use serde_json::json;

use crate::fixture::fixture;

#[test]
fn firing_has_its_events_in_order() {
    let trace = fixture().step_two_transitions(json!([{ "to": "three", "input": "L" }])).play("0 L; 0.5 L; 1 L");

    assert_eq!(
        trace.instant(0.5),
        "ability_input press_used transition_fired ability_ended combo_started ability_activated step_entered phase_entered"
    );
    assert_eq!(
        trace.instant(1.0),
        "press_used transition_fired phase_exited step_exited ability_ended ability_activated step_entered phase_entered"
    );
}

#[test]
fn the_play_rate_scales_montage_phases_and_windows_but_not_the_buffer() {
    let trace = fixture()
        .ability("cross", json!({ "play_rate": 2 }))
        .step_two_transitions(json!([{ "to": "three", "input": "H" }]))
        .play("0 L; 0.5 L; 0.6 H");

    assert_eq!(
        trace.of("phase_entered phase"),
        "0.5 startup; 0.6 active; 0.7 recovery; 0.7 startup; 0.9 active; 1.1 recovery"
    );
    assert_eq!(trace.hits(), "0.2 10; 0.65 20; 1 30");
}

#[test]
fn a_gap_has_no_phase_and_a_step_has_its_tags() {
    let fixture = fixture().step("two", json!({ "phases": { "startup_end": 0.1 }, "tags": ["Second"] }));

    assert_eq!(fixture.played_to("0 L; 0.5 L", 650).actor().tags(), ["Second"]);
    assert_eq!(fixture.played_to("0 L; 0.5 L", 700).actor().tags(), ["Combo.Phase.Active", "Second"]);
}

#[test]
fn a_step_is_over_at_its_latest_close_and_may_outlast_its_ability() {
    let fixture = fixture().step_two_transitions(json!([{ "to": "three", "input": "H", "window": { "close": 1.5 } }]));

    assert_eq!(fixture.play("0 L; 0.5 L").of("combo_reset reason"), "2 window_closed");
    assert_eq!(fixture.play("0 L; 0.5 L; 1.9 H").steps(), "0.5 two; 1.9 three");
}

#[test]
fn the_highest_priority_wins_and_then_the_earlier() {
    let pair =
        |priority: i32| json!([{ "to": "two", "input": "L" }, { "to": "three", "input": "L", "priority": priority }]);

    assert_eq!(fixture().combo(json!({ "entry": pair(0) })).play("0 L; 0.5 L").steps(), "0.5 two");
    assert_eq!(fixture().combo(json!({ "entry": pair(1) })).play("0 L; 0.5 L").steps(), "0.5 three");
}

#[test]
fn a_fire_mode_queues_the_transition() {
    for (fire, steps) in
        [(json!("window_close"), "0.8 two"), (json!(0.7), "0.7 two"), (json!(0.45), "0.5 two"), (json!(5), "0.8 two")]
    {
        let trace = fixture().entry(json!({ "fire": fire })).play("0 L; 0.5 L");
        assert_eq!(trace.steps(), steps);
        assert_eq!(trace.of("press_used"), "0; 0.5");
    }
}

#[test]
fn only_a_higher_priority_replaces_what_is_queued() {
    let entry = |priority: i32| {
        json!({
            "entry": [
                { "to": "two", "input": "L", "fire": "window_close" },
                { "to": "three", "input": "H", "priority": priority }
            ]
        })
    };

    assert_eq!(fixture().combo(entry(1)).play("0 L; 0.5 L; 0.6 H").steps(), "0.6 three");
    assert_eq!(fixture().combo(entry(0)).play("0 L; 0.5 L; 0.6 H").expired(), "0.7 outranked");
}

#[test]
fn a_queued_transition_is_dropped_for_a_stun_or_its_cost() {
    let fixture = fixture()
        .entry(json!({ "fire": "window_close" }))
        .ability("cross", json!({ "cost": { "Stamina": 10 }, "tags": { "blocked": ["Stun"] } }));

    assert_eq!(fixture.play("0 L; 0.5 L; 0.6 add_tag Stun").of("transition_dropped reason"), "0.8 blocked_tag");
    assert_eq!(
        fixture
            .play(r#"0 L; 0.5 L; 0.6 set_attribute {"attribute": "Stamina", "value": 1}"#)
            .of("transition_dropped reason"),
        "0.8 cost"
    );
}

#[test]
fn the_targets_blocked_test_leaves_out_the_tags_of_the_ability_that_is_ending() {
    let fixture = fixture()
        .ability("jab", json!({ "tags": { "owned": ["Attacking"] } }))
        .ability("cross", json!({ "tags": { "blocked": ["Attacking"] } }));

    assert_eq!(fixture.play("0 L; 0.5 L").steps(), "0.5 two");
}

#[test]
fn a_tag_query_nests_and_is_tried_again_when_tags_change() {
    let fixture = fixture().entry(json!({ "tags": { "all": ["X"], "none": [{ "any": ["Y", "Z"] }] } }));

    assert_eq!(fixture.play("0 L; 0.5 L; 0.55 add_tag X").steps(), "0.55 two");
    assert_eq!(fixture.play("0 L; 0 add_tag X; 0 add_tag Z; 0.5 L").expired(), "0.6 tag_query");
}

#[test]
fn a_transition_can_ask_about_the_target() {
    let launch = json!({ "hits": [{ "at": 0.2, "applies": [{ "on": "target", "tags": ["Air"], "seconds": 0.4 }] }] });
    let fixture = fixture().ability("jab", launch).entry(json!({ "target_tags": { "all": ["Air"] } }));

    assert_eq!(fixture.play("0 L; 0.59 L").steps(), "0.59 two");
    assert_eq!(fixture.play("0 L; 0.6 L").of("press_expired reason of tag"), "0.7 tag_query target Air");
}

#[test]
fn an_auto_transition_at_the_close_completes_the_combo() {
    let trace = fixture()
        .step_two_transitions(json!([{ "to": "done", "kind": "auto", "fire": "window_close" }]))
        .play("0 L; 0.5 L");

    assert_eq!(trace.of("combo_completed combo"), "1.5 c");
    assert_eq!(trace.of("combo_reset"), "");
}

#[test]
fn an_end_node_lets_the_ability_play_on() {
    let trace = fixture().step_two_transitions(json!([{ "to": "done", "kind": "auto" }])).play("0 L; 0.5 L");

    assert_eq!(trace.of("combo_completed"), "0.9");
    assert_eq!(trace.of("ability_ended cancelled"), "0.5 true; 1.5 false");
}

#[test]
fn a_step_whose_ability_opens_another_combo_branches_into_it() {
    let other = json!({ "entry": [{ "to": "first", "input": "H" }], "steps": { "first": { "ability": "hook" } } });

    let trace = fixture()
        .with(json!({ "combos": { "other": other } }))
        .ability("cross", json!({ "combo": { "defaults": ["other"] } }))
        .play("0 L; 0.5 L; 1 H");

    assert_eq!(trace.of("combo_reset combo reason"), "1 c branched; 2 other window_closed");
}

#[test]
fn any_step_transitions_come_after_a_steps_own() {
    let fixture = fixture()
        .combo(json!({ "any_step": [{ "to": "two", "input": "H" }] }))
        .step_two_transitions(json!([{ "to": "three", "input": "H" }]));

    assert_eq!(fixture.play("0 L; 0.5 L; 1 H; 1.5 H").steps(), "0.5 two; 1 three; 1.5 two");
}

#[test]
fn a_step_announces_its_events() {
    let events = json!([
        { "tag": "In" },
        { "tag": "Out", "on": "exit" },
        { "tag": "Swing", "on": "active" },
        { "tag": "Dust", "on": "time", "at": 0.7 }
    ]);
    let fixture = fixture().step("two", json!({ "events": events }));

    assert_eq!(fixture.play("0 L; 0.5 L").of("step_event tag"), "0.5 In; 0.7 Swing; 1.2 Dust; 1.5 Out");
    assert_eq!(fixture.play("0 L; 0.5 L; 0.6 D").of("step_event tag"), "0.5 In; 0.6 Out");
}

#[test]
fn a_cycle_that_takes_no_time_is_stopped() {
    let trace = fixture()
        .step_two_transitions(json!([{ "to": "two", "kind": "auto", "window": { "open": 0 } }]))
        .play("0 L; 0.5 L");

    assert_eq!(trace.of("combo_reset reason"), "0.5 runaway");
    assert_eq!(trace.steps().split("; ").count(), 64);
}

#[test]
fn a_dodge_keeps_the_place_for_a_while() {
    let fixture = fixture()
        .ability("dodge", json!({ "keep_combo": 0.5 }))
        .step_two_transitions(json!([{ "to": "three", "input": "L" }]));

    assert_eq!(fixture.play("0 L; 0.5 L; 0.6 D; 2 L").steps(), "0.5 two; 2 three");

    let late = fixture.play("0 L; 0.5 L; 0.6 D; 2.1 L");

    assert_eq!(late.of("combo_reset reason"), "2.1 grace_ended");
    assert_eq!(late.steps(), "0.5 two");
}

#[test]
fn movement_cancels_from_its_time_and_keeps_the_chain_for_the_grace() {
    let fixture = fixture().ability("jab", json!({ "move_cancel": { "from": 0.6, "grace": 0.5 } }));

    let trace = fixture.play("0 L; 0.1 direction left; 0.7 direction neutral; 1.05 L");

    assert_eq!(trace.of("chain_kept"), "0.6");
    assert_eq!(trace.steps(), "1.05 two");
    assert_eq!(fixture.play("0 L; 0.1 direction left; 0.7 direction neutral; 1.1 L").abilities(), "0 jab; 1.1 jab");
}
