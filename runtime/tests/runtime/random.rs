//! Seeded projects and recordings that mix every mechanism.

use std::ops::RangeInclusive;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::fixture::{Fixture, damage_scale, fixture, merge, mutation};

fn pick(random: &mut Rng, choices: Value) -> Value {
    random.choice(choices.as_array().unwrap()).unwrap().clone()
}

/// A time on a grid of 50 ms, so that things often fall on one instant.
fn time(random: &mut Rng, steps: RangeInclusive<u32>) -> f64 {
    f64::from(random.u32(steps)) / 20.0
}

fn transition(random: &mut Rng, targets: &[&str]) -> Value {
    let mut transition = json!({
        "to": pick(random, json!(targets)),
        "input": pick(random, json!(["L", "L", "H"])),
        "priority": random.u8(0..2),
        "kind": pick(random, json!(["press", "press", "press", "release", "hold", "auto"])),
        "min_hold": time(random, 1..=4),
        "fire": pick(random, json!(["immediate", "immediate", "window_close", 0.6])),
        "grants": [{ "augments": [{
            "augment": pick(random, json!(["boost", "haste"])),
            "lifetime": pick(random, json!(["until_step_ends", "until_combo_ends"]))
        }] }]
    });
    let extras = json!([
        {},
        {},
        { "direction": "forward" },
        { "chords": ["H"] },
        { "window": { "open": 0.1, "close": 1.3 } },
        { "tags": { "none": ["Combo.Phase.Recovery"] } },
        { "requires": { "kind": "hits" } }
    ]);
    merge(&mut transition, pick(random, extras));
    transition
}

fn transitions(random: &mut Rng, most: usize, targets: &[&str]) -> Vec<Value> {
    (0..random.usize(1..=most)).map(|_| transition(random, targets)).collect()
}

fn attack(random: &mut Rng) -> Value {
    json!({
        "play_rate": pick(random, json!([1, 1, 0.7, 1.5])),
        "cooldown": pick(random, json!([0, 0, 1.5])),
        "cost": { "Stamina": random.u8(0..8) },
        "montage": { "windows": [{ "tag": "Armour", "start": 0.1, "end": 0.6 }] },
        "hits": [{
            "at": time(random, 1..=8),
            "damage": 10,
            "until": pick(random, json!([null, 0.5])),
            "hitstop": pick(random, json!([0, 0.1]))
        }],
        "tags": { "owned": ["Attacking"], "cancelled_by": ["State.Hitstun"] },
        "move_cancel": pick(random, json!([null, { "from": 0.6, "grace": 0.4 }])),
        "root_motion": { "at": 0.1, "duration": 0.5 }
    })
}

fn charge_levels() -> Value {
    json!([{ "min": 0.3, "damage": 2 }, { "min": 0.6, "damage": 3 }])
}

/// The assets that every random project has.
fn common_assets() -> Fixture {
    let charge =
        json!({ "input": "H", "ability": "hook", "levels": charge_levels(), "wind_up": { "tags": ["Winding"] } });
    let regen = json!({ "period": 0.5, "ticks": [{ "attribute": "Stamina", "amount": 4 }] });
    fixture()
        .augment("boost", damage_scale("multiplicative", json!({ "value": 0.1, "per_level": 0.1 })))
        .augment("boost", json!({ "stacking": "potency" }))
        .augment("haste", json!({ "mutations": [mutation("PlayRate", "additive", json!(0.25))] }))
        .with(json!({ "weapons": { "sword": { "charge": { "Hand": charge } } }, "effects": { "regen": regen } }))
        .hero(json!({ "effects": ["regen"], "attributes": { "CritChance": 0.3 } }))
        .bind(json!({ "ability": "cross", "input": "Input.H" }))
        .ability("dodge", json!({ "montage": { "length": 0.4 } }))
}

pub fn project(random: &mut Rng) -> Fixture {
    let mut fixture = common_assets()
        .settings(json!({ "clock": pick(random, json!(["world", "actor"])) }))
        .settings(json!({ "chord_grace": pick(random, json!([0, 0.05])) }))
        .hero(json!({ "weapon": pick(random, json!(["sword", null])) }))
        .ability("dodge", json!({ "keep_combo": pick(random, json!([null, 0.4])) }))
        .recording_with(json!({ "seed": random.u32(..), "duration": 12 }));
    for ability in ["jab", "cross", "hook"] {
        fixture = fixture.ability(ability, attack(random));
    }
    let nodes = ["two", "three", "three", "done"];
    fixture = fixture
        .combo(json!({ "entry": transitions(random, 3, &["two", "three"]) }))
        .combo(json!({ "any_step": transitions(random, 1, &nodes) }));
    for step in ["two", "three"] {
        fixture = fixture.step(step, json!({ "transitions": transitions(random, 3, &nodes), "tags": ["Stepping"] }));
    }
    let step_charge = json!({ "input": "L", "levels": charge_levels(), "release_at_top": true });
    fixture.step("three", json!({ "charge": pick(random, json!([null, null, step_charge])) }))
}

/// What a player alone does.
pub const PLAYER: [&str; 12] = [
    "L",
    "L",
    "L",
    "L",
    "H",
    "H",
    "D",
    "release L",
    "release L",
    "release H",
    "direction forward",
    "direction neutral",
];
/// What the game does to a player.
pub const GAME: [&str; 6] = [
    "in_reach false",
    "in_reach true",
    "hitstop 0.15",
    "dilation 0.5",
    "dilation 1",
    r#"take_hit {"damage": 5, "hitstun": 0.2}"#,
];

pub fn script(random: &mut Rng, actions: &[&str], cues: usize) -> String {
    let mut script = String::new();
    let mut steps = 0;
    for _ in 0..cues {
        steps += random.u32(0..=6);
        script += &format!("{} {};", f64::from(steps) / 20.0, random.choice(actions).unwrap());
    }
    script
}

/// Runs a check on many projects, each with a script.
pub fn each_case(cases: u64, mut check: impl FnMut(&mut Rng, Fixture, String)) {
    let actions = [&PLAYER[..], &PLAYER, &GAME].concat();
    for seed in 0..cases {
        let random = &mut Rng::with_seed(seed);
        let fixture = project(random);
        let script = script(random, &actions, 40);
        // Shown only if the check fails.
        println!("seed {seed}");
        check(random, fixture, script);
    }
}
