//! Seeded projects and recordings that mix every mechanism.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::scene::{Scene, scale, scene};

const ATTACKS: [&str; 3] = ["jab", "cross", "hook"];

fn pick(random: &mut Rng, choices: Value) -> Value {
    random.choice(choices.as_array().unwrap()).unwrap().clone()
}

/// On a grid of 50 ms, so that things often fall on one instant.
fn time(random: &mut Rng, steps: std::ops::RangeInclusive<u32>) -> f64 {
    f64::from(random.u32(steps)) / 20.0
}

fn transition(random: &mut Rng, targets: Value) -> Value {
    let mut transition = json!({
        "to": pick(random, targets), "input": pick(random, json!(["L", "L", "H"])), "priority": random.u8(0..2),
        "kind": pick(random, json!(["press", "press", "press", "release", "hold", "auto"])), "min_hold": time(random, 1..=4),
        "fire": pick(random, json!(["immediate", "immediate", "window_close", 0.6])),
        "grants": [{ "augments": [{ "augment": pick(random, json!(["boost", "haste"])), "lifetime": pick(random, json!(["until_step_ends", "until_combo_ends"])) }] }]
    });
    let extra = pick(
        random,
        json!([{}, {}, { "direction": "forward" }, { "chords": ["H"] }, { "window": { "open": 0.1, "close": 1.3 } },
    { "tags": { "none": ["Combo.Phase.Recovery"] } }, { "requires": { "kind": "hits" } }]),
    );
    transition.as_object_mut().unwrap().extend(extra.as_object().unwrap().clone());
    transition
}

pub fn project(random: &mut Rng) -> Scene {
    let levels = json!([{ "min": 0.3, "damage": 2 }, { "min": 0.6, "damage": 3 }]);
    let haste = json!({ "mutations": [{ "kind": "property", "target": "Ability.Property.PlayRate", "op": "additive", "magnitude": 0.25 }] });
    let mut scene = scene()
.settings(json!({ "clock": pick(random, json!(["world", "actor"])), "chord_grace": pick(random, json!([0, 0.05])) }))
.augment("boost", scale("multiplicative", json!({ "value": 0.1, "per_level": 0.1 }))).augment("boost", json!({ "stacking": "potency" })).augment("haste", haste)
.with(json!({ "weapons": { "sword": { "charge": { "Hand": { "input": "H", "ability": "hook", "levels": levels, "wind_up": { "tags": ["Winding"] } } } } } }))
.with(json!({ "effects": { "regen": { "period": 0.5, "ticks": [{ "attribute": "Stamina", "amount": 4 }] } } }))
.hero(json!({ "weapon": pick(random, json!(["sword", null])), "effects": ["regen"], "attributes": { "CritChance": 0.3 } }))
.bind(json!({ "ability": "cross", "input": "Input.H" }))
.ability("dodge", json!({ "keep_combo": pick(random, json!([null, 0.4])), "montage": { "length": 0.4 } }))
.staged(json!({ "seed": random.u32(..), "duration": 12 }));
    for ability in ATTACKS {
        scene = scene.ability(ability, json!({
    "play_rate": pick(random, json!([1, 1, 0.7, 1.5])), "cooldown": pick(random, json!([0, 0, 1.5])), "cost": { "Stamina": random.u8(0..8) },
    "montage": { "windows": [{ "tag": "Armour", "start": 0.1, "end": 0.6 }] },
    "hits": [{ "at": time(random, 1..=8), "damage": 10, "until": pick(random, json!([null, 0.5])), "hitstop": pick(random, json!([0, 0.1])) }],
    "tags": { "owned": ["Attacking"], "cancelled_by": ["State.Hitstun"] },
    "move_cancel": pick(random, json!([null, { "from": 0.6, "grace": 0.4 }])), "root_motion": { "at": 0.1, "duration": 0.5 }
}));
    }
    let mut list = |most: usize, targets: Value| {
        (0..random.usize(1..=most)).map(|_| transition(random, targets.clone())).collect::<Vec<_>>()
    };
    let all = json!(["two", "three", "three", "done"]);
    scene = scene.combo(json!({ "entry": list(3, json!(["two", "three"])), "any_step": list(1, all.clone()) }));
    for step in ["two", "three"] {
        scene = scene.step(step, json!({ "transitions": list(3, all.clone()), "tags": ["Stepping"] }));
    }
    scene.step("three", json!({ "charge": pick(random, json!([null, null, { "input": "L", "levels": levels, "release_at_top": true }])) }))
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
/// And what the game does to them.
pub const GAME: [&str; 6] = [
    "in_reach false",
    "in_reach true",
    "hitstop 0.15",
    "dilation 0.5",
    "dilation 1",
    r#"take_hit {"damage": 5, "hitstun": 0.2}"#,
];

pub fn script(random: &mut Rng, actions: &[&str], cues: usize) -> String {
    let mut steps = 0;
    (0..cues)
        .map(|_| {
            steps += random.u32(0..=6);
            format!("{} {};", f64::from(steps) / 20.0, random.choice(actions).unwrap())
        })
        .collect()
}

/// Runs a check on many projects, each with a script.
pub fn each_case(cases: u64, check: impl Fn(&mut Rng, Scene, String)) {
    for seed in 0..cases {
        let random = &mut Rng::with_seed(seed);
        let (scene, script) = (project(random), script(random, &[&PLAYER[..], &PLAYER, &GAME].concat(), 40));
        // Shown only if the check fails.
        println!("seed {seed}");
        check(random, scene, script);
    }
}
