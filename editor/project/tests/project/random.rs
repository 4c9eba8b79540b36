//! Seeded graphs with every kind and fire mode, and random play on them.

use combowright_runtime::assets::Recording;
use fastrand::Rng;
use serde_json::{Value, json};

use crate::fixture::{Fixture, place};

fn pick(random: &mut Rng, choices: Value) -> Value {
    random.choice(choices.as_array().unwrap()).unwrap().clone()
}

fn transition(random: &mut Rng, steps: usize, may_end: bool) -> Value {
    let to = random.usize(..steps + usize::from(may_end));
    let mut transition = json!({
        "to": if to == steps { "done".into() } else { format!("s{to}") }, "input": pick(random, json!(["L", "L", "H"])), "priority": random.u8(0..2),
        "kind": pick(random, json!(["press", "press", "press", "press", "release", "hold", "auto"])), "min_hold": pick(random, json!([0.1, 0.2])),
        "fire": pick(random, json!(["immediate", "immediate", "window_close", 0.7]))
    });
    let extra = pick(
        random,
        json!([{}, {}, {}, {}, { "direction": "forward" }, { "direction": "neutral" }, { "chords": ["H"] }, { "window": { "open": 0.25, "close": 0.6 } },
    { "window": { "close": 1.3 } }, { "tags": { "all": ["Combo.Phase.Active"] } }, { "tags": { "none": ["Combo.Phase.Recovery"] } }, { "requires": { "kind": "hits" } },
    { "grants": [{ "augments": [{ "augment": "boost", "lifetime": "until_combo_ends" }] }] }]),
    );
    transition.as_object_mut().unwrap().extend(extra.as_object().unwrap().clone());
    transition
}

/// Gives the small project a graph of up to six steps, in place of its own.
pub fn graph(fixture: &mut Fixture, random: &mut Rng) {
    let count = random.usize(2..=6);
    let mut values = json!({ "augment/boost": { "category": "Kind", "stacking": "potency",
    "mutations": [{ "kind": "property", "target": "Ability.Property.DamageScale", "op": "additive", "magnitude": { "value": 0.5, "per_level": 0.5 } }] } });
    let mut steps = json!({});
    for index in 0..count {
        values[format!("ability/a{index}")] = json!({
            "montage": { "length": 1 }, "hits": [{ "at": pick(random, json!([0.2, 0.3, 0.45])), "damage": 10 + index, "hitstun": 0.5 }], "play_rate": pick(random, json!([1, 1, 1.25])),
            "cost": { "Stamina": pick(random, json!([0, 0, 20])) }, "cooldown": pick(random, json!([0, 0, 0, 1.5])), "slots": [{ "category": "Kind", "pool": "temp" }]
        });
        steps[format!("s{index}")] = json!({
            "ability": format!("a{index}"), "phases": { "startup_end": 0.2, "active_start": 0.2, "active_end": 0.5, "recovery_end": 1 },
            "window": { "open": pick(random, json!([0.05, 0.4, 0.5])), "close": 1 }, "transitions": (0..random.usize(1..=3)).map(|_| transition(random, count, true)).collect::<Vec<_>>()
        });
    }
    values["combo/c"] = json!({ "entry": (0..2).map(|_| transition(random, count, false)).collect::<Vec<_>>(), "steps": steps, "ends": { "done": {} } });
    fixture.patch(values);
    assert!(fixture.project().value(&place("combo/c/steps/s0")).is_some());
}

/// It begins with the opener. `more` are cues that may come beside a player's.
pub fn play(random: &mut Rng, cues: usize, more: &[Value]) -> Recording {
    let player = [
        json!({ "press": "L" }),
        json!({ "press": "L" }),
        json!({ "press": "H" }),
        json!({ "release": "L" }),
        json!({ "release": "L" }),
        json!({ "release": "H" }),
        json!({ "direction": "forward" }),
        json!({ "direction": "neutral" }),
    ];
    let (mut millis, step) = (0, *random.choice(&[1, 50]).unwrap());
    let inputs = (0..cues).map(|_| {
        millis += random.u32(0..=300 / step) * step;
        let mut cue = player.iter().chain(more).nth(random.usize(..player.len() + more.len())).unwrap().clone();
        cue["t"] = json!(f64::from(millis) / 1000.0);
        cue
    });
    let inputs: Vec<_> = [json!({ "t": 0, "press": "L" })].into_iter().chain(inputs).collect();
    serde_json::from_value(json!({ "character": "hero", "inputs": inputs, "duration": 12 })).unwrap()
}
