//! Augment events: groups, gates, actions and listeners.

use combowright_runtime::TargetId;
use serde_json::{Value, json};

use crate::fixture::{Fixture, fixture};

const HIT: &str = "Augment.Event.OnEffectApplying";
const FIVE_JABS: &str = "0 L; 2 L; 4 L; 6 L; 8 L";

fn reacting(augment: Value) -> Fixture {
    fixture().augment("spark", augment).loadout(&["spark"])
}

fn gated(gate: Value) -> Fixture {
    reacting(json!({ "events": [{ "on": HIT, "gates": [gate] }] }))
}

fn acting(actions: Value) -> Fixture {
    reacting(json!({ "events": [{ "on": HIT, "actions": actions }] }))
}

#[test]
fn the_built_in_events_and_the_games_own_are_heard() {
    let never = json!({ "on": "Augment.Event.Parry", "gates": [{ "kind": "chance", "chance": 0 }] });
    let fixture = reacting(json!({ "events": [{ "on": "Augment.Event" }, never] }));
    let script = r#"0.1 L;
                    2 broadcast {"event": "Augment.Event.Parry"};
                    3 unequip {"ability": "jab", "augment": "spark"}"#;

    let trace = fixture.play(script);

    assert_eq!(
        trace.of("augment_triggered tag").replace("Augment.Event.", ""),
        "0 OnGranted; 0.1 OnActivate; 0.3 OnEffectApplying; 1.1 OnEnd; 2 Parry; 3 OnRemoved"
    );
}

#[test]
fn each_gate_decides() {
    let passes = |gate: Value, script: &str| gated(gate).play(script).of("augment_triggered");

    assert_eq!(passes(json!({ "kind": "cooldown", "seconds": 4 }), FIVE_JABS), "0.2; 4.2; 8.2");
    assert_eq!(passes(json!({ "kind": "tags", "tags": { "all": ["Hot"] } }), "0 L; 1 add_tag Hot; 2 L"), "2.2");
    assert_eq!(
        passes(json!({ "kind": "tags", "of": "target", "tags": { "all": ["Wet"] } }), "0 L; 1 add_target_tag Wet; 2 L"),
        "2.2"
    );
    assert_eq!(passes(json!({ "kind": "threshold", "threshold": 10 }), "0 L"), "0.2");
    assert_eq!(passes(json!({ "kind": "threshold", "threshold": 11 }), "0 L"), "");
    assert_eq!(
        passes(json!({ "kind": "threshold", "attribute": "Stamina", "below": true, "threshold": 51 }), "0 L"),
        "0.2"
    );
}

#[test]
fn a_chance_is_seeded() {
    let count = |seed: u64| {
        gated(json!({ "kind": "chance", "chance": 0.3 }))
            .recording_with(json!({ "seed": seed }))
            .play(FIVE_JABS)
            .0
            .iter()
            .filter(|event| event["event"] == "augment_triggered")
            .count()
    };
    let counts: Vec<_> = (0..60).map(count).collect();

    assert!((65..115).contains(&counts.iter().sum::<usize>()), "{counts:?}");
    assert_eq!(counts, (0..60).map(count).collect::<Vec<_>>());
}

#[test]
fn actions_share_targets_and_a_blackboard() {
    let fixture = acting(json!([
        { "kind": "find_targets", "max_targets": 2, "radius": 5 },
        { "kind": "deal_damage", "damage": { "bind": "Augment.Value.Magnitude" } },
        { "kind": "write", "key": "Heal", "value": { "bind": "Augment.Value.DamageDealt" }, "times": 0.5 },
        { "kind": "change_attribute", "attribute": "Stamina", "amount": { "bind": "Heal" } },
        { "kind": "custom", "name": "flash", "magnitude": { "bind": "Augment.Value.TargetCount" } }
    ]));

    let trace = fixture.play(r#"0 add_target {"distance": 4}; 0 add_target {"distance": 2}; 0 L"#);

    assert_eq!(trace.of("augment_damage target damage"), "0.2 0 10; 0.2 2 10");
    assert_eq!(trace.of("attribute_changed to"), "0.2 60");
    assert_eq!(trace.of("augment_action name magnitude target"), "0.2 flash 2 0; 0.2 flash 2 2");
}

#[test]
fn an_action_puts_a_timed_effect_on_the_target() {
    let fixture = acting(
        json!([{ "kind": "apply_effect", "on": "target", "effect": "burn", "magnitude": 3, "seconds": 2.5 }]),
    )
    .with(json!({ "effects": { "burn": { "ticks": [{ "attribute": "Health", "amount": -1, "from_caller": true }] } } }))
    .recording_with(json!({ "target": { "attributes": { "Health": 50 } } }));

    assert_eq!(
        fixture.played_to("0 L", 9000).host().attributes(TargetId(0)).map(|(_, value)| value).collect::<Vec<_>>(),
        [34.0]
    );
}

#[test]
fn listeners_count_or_add_up_and_have_no_blackboard() {
    let damage = json!([{ "kind": "deal_damage", "damage": { "value": 1, "bind": "Augment.Value.Magnitude" } }]);
    let play = |kind: &str, threshold: u32| {
        reacting(json!({ "listeners": [{ "on": HIT, "kind": kind, "threshold": threshold, "actions": damage }] }))
            .play(FIVE_JABS)
            .of("augment_damage damage")
    };

    assert_eq!(play("every_nth", 2), "2.2 1; 6.2 1");
    assert_eq!(play("accumulate", 25), "4.2 1; 8.2 1");
}

#[test]
fn a_broadcast_loop_is_stopped_and_reported_once() {
    let echo = json!({ "kind": "broadcast", "event": "Augment.Event.Echo" });
    let groups = json!([{ "on": HIT, "actions": [echo] }, { "on": "Augment.Event.Echo", "actions": [echo, echo] }]);

    let trace = reacting(json!({ "events": groups })).play("0 L");

    assert_eq!(trace.of("broadcast_loop tag"), "0.2 Augment.Event.Echo");
    assert_eq!(trace.hits(), "0.2 10");
}
