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
    let mut millis = 0;
    let step = *random.choice(&[1, 50]).unwrap();
    let inputs = (0..cues).map(|_| {
        millis += random.u32(0..=300 / step) * step;
        let mut cue = player.iter().chain(more).nth(random.usize(..player.len() + more.len())).unwrap().clone();
        cue["t"] = json!(f64::from(millis) / 1000.0);
        cue
    });
    let inputs: Vec<_> = [json!({ "t": 0, "press": "L" })].into_iter().chain(inputs).collect();
    serde_json::from_value(json!({ "character": "hero", "inputs": inputs, "duration": 12 })).unwrap()
}

/// An ability with any of the features that change its numbers or its gates.
pub fn ability(random: &mut Rng) -> Value {
    let mut properties = json!({});
    let declarable = [
        ("PlayRate", json!([0.5, 1.5, 2, 200])),
        ("DamageScale", json!([0, 0.5, 2])),
        ("CostScale", json!([0, 0.5, 2])),
        ("Cooldown", json!([0, 0.5, 2])),
    ];
    for (name, bases) in declarable {
        if random.u8(..5) == 0 {
            let property = json!({ "base": pick(random, bases), "per_level": pick(random, json!([0, 0, 0.5])) });
            properties[format!("Ability.Property.{name}")] = property;
        }
    }
    let first_hit = json!({
        "at": pick(random, json!([0, 0.2, 0.3])),
        "damage": 10,
        "hitstun": pick(random, json!([0.3, 0.6])),
        "hitstop": pick(random, json!([0, 0, 0.05])),
        "applies": pick(random, json!([[], [], [{ "on": "target", "tags": ["State.Stun"], "seconds": 0.5 }]])),
    });
    let second_hit = json!({ "at": pick(random, json!([0.45, 0.7, 1.2])), "damage": 5 });
    json!({
        "montage": { "length": 1, "windows": pick(random, json!([[], [{ "tag": "Kind", "start": 0.55, "end": 0.8 }]])) },
        "hits": if random.bool() { json!([first_hit]) } else { json!([first_hit, second_hit]) },
        "play_rate": pick(random, json!([1, 1, 1.25])),
        "multiplier": pick(random, json!([1, 1.5])),
        "cost": { "Stamina": pick(random, json!([0, 0, 0, 20])) },
        "cooldown": pick(random, json!([0, 0, 0, 0, 1.5])),
        "properties": properties,
        "tags": pick(random, json!([
            {}, {}, {}, { "owned": ["Kind"] }, { "blocked": ["Kind"] }, { "blocked": ["Combo.Phase.Active"] },
            { "required": ["Combo.Phase.Recovery"] }, { "cancelled_by": ["State.Stun"] },
        ])),
        "move_cancel": pick(random, json!([null, null, null, null, { "from": 0.3, "grace": 0.5 }])),
        "slots": pick(random, json!([[], [{ "category": "Kind", "pool": "temp" }]])),
    })
}

/// A transition that may also ask about tags, the target and the ability before it.
fn demanding_transition(random: &mut Rng, steps: usize, may_end: bool) -> Value {
    let mut transition = transition(random, steps, may_end);
    let demand = pick(
        random,
        json!([
            {}, {}, {}, {}, {}, {},
            { "tags": { "all": ["Kind"] } }, { "tags": { "none": ["Kind"] } }, { "tags": { "none": ["Combo.Phase"] } },
            { "target_tags": { "all": ["State"] } }, { "target_tags": { "all": ["State.Stun"] } },
            { "target_tags": { "none": ["State.Stun"] } },
            { "requires": { "kind": "hits" } }, { "requires": { "kind": "hits", "at_least": 2 } },
            { "requires": { "kind": "not", "condition": { "kind": "hits" } } },
            { "requires": { "kind": "timing", "to": 0.1 } }, { "requires": { "kind": "timing", "to": 0.3 } },
            { "grants": [{ "augments": [{ "augment": "haste", "lifetime": "until_combo_ends" }] }] },
        ]),
    );
    transition.as_object_mut().unwrap().extend(demand.as_object().unwrap().clone());
    transition
}

/// Gives the small project a graph that may use every feature: step charges, `any_step`, a dodge that keeps the combo,
/// a weapon's charge, declared properties, tag windows and augments.
pub fn full_project(fixture: &mut Fixture, random: &mut Rng) {
    let count = random.usize(2..=4);
    let transitions = |random: &mut Rng, least: usize, most: usize, may_end: bool| -> Value {
        (0..random.usize(least..=most)).map(|_| demanding_transition(random, count, may_end)).collect()
    };
    let phases = json!({ "startup_end": 0.2, "active_start": 0.2, "active_end": 0.5, "recovery_end": 1 });
    let mutation = |name: &str, op: &str| json!([{ "kind": "property", "target": format!("Ability.Property.{name}"), "op": op, "magnitude": 1 }]);
    let boost =
        if random.u8(..4) == 0 { mutation("Cooldown", "additive") } else { mutation("DamageScale", "additive") };
    let mut values = json!({
        "settings/inputs": [{ "id": "L", "tag": "Input.L" }, { "id": "H", "tag": "Input.H" }, { "id": "D", "tag": "Input.D" }],
        "settings/chord_grace": pick(random, json!([0, 0, 0.05])),
        "settings/clock": pick(random, json!(["world", "actor"])),
        "augment/boost": { "category": "Kind", "mutations": boost },
        "augment/haste": { "category": "Kind", "mutations": mutation("PlayRate", "multiplicative") },
        "ability/dodge": { "montage": { "length": 0.3 }, "interrupts": true, "keep_combo": pick(random, json!([null, null, 0.4])) },
        "ability/jab": {
            "montage": { "length": 1, "windows": [{ "tag": "Kind", "start": 0.55, "end": 0.8 }] },
            "hits": [{ "at": 0.2, "damage": 10, "hitstun": 0.5, "hitstop": pick(random, json!([0, 0.05])) }],
            "phases": phases,
            "combo": { "defaults": ["c"], "window": { "open": pick(random, json!([0.1, 0.4])), "close": 1 } },
        },
        "weapon/club": { "charge": pick(random, json!([{}, {}, { "Hand.One": { "input": "H", "threshold": 0.2 } }])) },
        "character/hero": {
            "abilities": [{ "ability": "jab", "input": "Input.L" }, { "ability": "dodge", "input": "Input.D" }],
            "attributes": { "Stamina": 50 },
            "weapon": "club",
        },
    });
    let mut steps = json!({});
    for index in 0..count {
        let mut ability = ability(random);
        ability["combo"] = pick(random, json!([{}, {}, {}, {}, { "defaults": ["c"] }]));
        values[format!("ability/a{index}")] = ability;
        steps[format!("s{index}")] = json!({
            "ability": format!("a{index}"),
            "phases": phases,
            "window": { "open": pick(random, json!([0.05, 0.4, 0.5])), "close": pick(random, json!([0.8, 1, 1.2])) },
            "tags": pick(random, json!([[], [], ["Kind"]])),
            "charge": pick(random, json!([null, null, null, { "input": "L", "levels": [{ "min": 0.3, "stamina": 3 }] }])),
            "transitions": transitions(random, 1, 4, true),
        });
    }
    let entry = transitions(random, 2, 3, false);
    let any_step = transitions(random, 0, 1, true);
    values["combo/c"] = json!({ "entry": entry, "any_step": any_step, "steps": steps, "ends": { "done": {} } });
    fixture.patch(values);
}

/// What a game, or the player's dodge, may do in a project from [`full_project`].
pub fn game_cues() -> Vec<Value> {
    let cues = json!([
        { "press": "D" }, { "add_tag": "Kind" }, { "remove_tag": "Kind" }, { "hitstop": 0.2 }, { "in_reach": false },
        { "in_reach": true }, { "add_target_tag": "State.Stun" }, { "remove_target_tag": "State.Stun" },
        { "set_attribute": { "attribute": "Stamina", "value": 50 } }, { "set_level": { "ability": "a0", "level": 3 } },
    ]);
    cues.as_array().unwrap().clone()
}
