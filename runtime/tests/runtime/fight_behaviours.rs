//! What the others of a fight do by themselves.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::fight::{duel, position};
use crate::fixture::Fixture;

fn behaving(fixture: Fixture, behaviour: Value) -> Fixture {
    fixture.with_other(json!({ "behaviour": behaviour }))
}

fn stunning(hitstun: f64) -> Fixture {
    duel().hit("jab", json!({ "hitstun": hitstun, "blockstun": 0.15 }))
}

#[test]
fn one_who_blocks_does_so_always_or_from_the_first_gap() {
    let defences = |hitstun, after_first_hit: bool| {
        let behaviour = json!({ "kind": "block", "after_first_hit": after_first_hit });
        behaving(stunning(hitstun), behaviour).play("0 L; 0.4 L").of("hit_taken defence")
    };

    assert_eq!(defences(0.4, false), "0.2 Blocking; 0.7 Blocking");
    assert_eq!(defences(0.4, true), "0.2; 0.7 Blocking");
    assert_eq!(defences(0.6, true), "0.2; 0.7");
}

#[test]
fn one_with_no_guard_blocks_by_the_tag() {
    let unguarded = stunning(0.4).hero(json!({ "abilities": [{ "ability": "jab", "input": "Input.L" }] }));

    assert_eq!(behaving(unguarded, json!({ "kind": "block" })).play("0 L").of("hit_taken defence"), "0.2 Blocking");
}

#[test]
fn a_recording_ends_while_a_guard_goes_on() {
    let trace = behaving(stunning(0.4), json!({ "kind": "block" })).play("0 L");

    assert_eq!(trace.0.last().unwrap()["t"], 1.0);
}

#[test]
fn one_who_hits_back_does_so_at_the_first_instant_that_it_can() {
    let replies = |fixture: Fixture, behaviour: Value| {
        let trace = behaving(fixture, behaviour).play("0 L");
        let own = trace.0.iter().filter(|line| line["event"] == "ability_activated" && line["ability"] == "jab");
        own.map(|line| format!("{} {}", line["t"], line["actor"].as_str().unwrap())).collect::<Vec<_>>().join("; ")
    };

    assert_eq!(replies(stunning(0.4), json!({ "kind": "hit_back", "input": "L" })), "0.0 player; 0.6 foe");
    assert_eq!(replies(stunning(0.4), json!({ "kind": "hit_back" })), "0.0 player; 0.6 foe");
    assert_eq!(replies(stunning(0.4), json!({ "kind": "hit_back", "blocks": true })), "0.0 player; 0.35 foe");
    assert_eq!(replies(stunning(0.0), json!({ "kind": "hit_back", "ability": "jab" })), "0.0 player; 0.2 foe");
}

#[test]
fn one_who_hits_back_waits_for_its_cooldown() {
    let other = json!({ "behaviour": { "kind": "hit_back" }, "inputs": [{ "t": 0, "press": "L" }] });

    let trace = stunning(0.1).ability("jab", json!({ "cooldown": 3 })).with_other(other).play("1 L");

    assert_eq!(trace.of("ability_activated actor"), "0 foe; 1 player; 3 foe");
}

fn attacker(seed: u32) -> Fixture {
    let auto = |to: &str| json!({ "to": to, "kind": "auto", "fire": "window_close" });
    duel()
        .hero(json!({ "control": "driven", "attributes": { "Health": 1e6, "MaxHealth": 1e6 } }))
        .hit("cross", json!({ "reach": 1 }))
        .step_two_transitions(json!([auto("done"), auto("three")]))
        .with_other(json!({ "position": [6, 0], "behaviour": { "kind": "attack", "combo": "c" } }))
        .recording_with(json!({ "seed": seed, "duration": 10 }))
}

#[test]
fn an_attacker_walks_into_range_and_lands_its_combo() {
    let trace = attacker(1).play("");

    assert!(trace.of("hit actor ability").split("; ").filter(|hit| hit.ends_with("foe cross")).count() >= 2);
    assert_eq!(trace.of("hit_missed"), "");
    let [x, _] = position(&attacker(1), "", 1, 9000);
    assert!((1.2..=1.25).contains(&x), "{x}");
}

#[test]
fn the_seed_decides_when_an_attacker_comes_and_which_way_its_combo_goes() {
    let traces: Vec<_> = (0..8).map(|seed| attacker(seed).play("").steps()).collect();

    assert_eq!(traces[0], attacker(0).play("").steps());
    assert_eq!(traces.iter().collect::<BTreeSet<_>>().len(), 8);
    let count = |step| traces.iter().map(|trace| trace.matches(step).count()).sum::<usize>();
    assert!(0 < count("three") && count("three") < count("two"));
}
