//! What holds for every project and every recording.

use std::collections::BTreeSet;

use combowright_runtime::assets::{CueAction, Pool};
use combowright_runtime::{AbilityView, Actor, Playback, Stage, Time};
use serde_json::{Value, json};

use crate::random::{PLAYER, each_case, script};
use crate::scene::scene;

#[test]
fn any_slicing_of_time_and_any_save_and_restore_give_the_same_trace() {
    each_case(200, |random, scene, script| {
        let (library, recording) = (scene.library(), scene.cues(&script));
        let whole = Playback::new(library.clone(), &recording).unwrap().finish().unwrap();
        let end = recording.duration.unwrap() + Time::FLICK;
        let mut actor = Actor::spawn(library.clone(), "hero", recording.seed, Time::ZERO).unwrap();
        let (mut stage, mut cues) = (Stage::new(&library, &recording.target), recording.inputs.iter().peekable());
        let (mut now, mut sliced) = (Time::ZERO, Vec::new());
        while now < end {
            let slice =
                [Time::FLICK, Time::from_millis(50), Time::from_flicks(random.i64(0..300_000_000))][random.usize(..3)];
            now = (now + slice).min(end);
            while let Some(cue) = cues.next_if(|cue| cue.t < now) {
                match &cue.action {
                    CueAction::Input(input) => actor.push(cue.t, input.clone()).unwrap(),
                    CueAction::Stage(change) => stage.schedule(cue.t, change.clone()),
                    _ => unreachable!(),
                }
            }
            let saved = (actor.clone(), stage.clone());
            actor.advance(now + Time::from_millis(700), &mut stage, &mut Vec::new());
            (actor, stage) = saved;
            actor.advance(now, &mut stage, &mut sliced);
        }
        assert_eq!(sliced, whole);
    });
}

#[test]
fn every_press_ends_once_and_all_that_opens_closes() {
    const PAIRS: [(&str, &[&str]); 6] = [
        ("ability_activated", &["ability_ended"]),
        ("step_entered", &["step_exited"]),
        ("phase_entered", &["phase_exited"]),
        ("combo_started", &["combo_reset", "combo_completed"]),
        ("root_motion_started", &["root_motion_stopped"]),
        ("charge_started", &["charge_released", "charge_cancelled"]),
    ];
    let seen = std::cell::RefCell::new(BTreeSet::new());
    each_case(300, |_, scene, script| {
        let trace = scene.play(&format!("{script} 11 command cancel_charge; 11 command cancel_ability"));
        let events: Vec<_> = trace.0.iter().map(|event| event["event"].as_str().unwrap()).collect();
        let presses = script.split(';').filter(|cue| cue.split(' ').count() == 2).count();
        assert_eq!(events.iter().filter(|event| event.starts_with("press_")).count(), presses);
        for (opens, closes) in PAIRS {
            let own: Vec<_> = events.iter().filter(|event| **event == opens || closes.contains(event)).collect();
            assert!(own.chunks(2).all(|pair| pair.len() == 2 && *pair[0] == opens && *pair[1] != opens), "{own:?}");
        }
        seen.borrow_mut().extend(events.into_iter().map(String::from));
    });
    // The cases are worth running only while they reach the rarer paths.
    for event in
        ["chain_kept", "transition_dropped", "charge_cancelled", "combo_completed", "augment_removed", "hit_missed"]
    {
        assert!(seen.borrow().contains(event), "{event}");
    }
}

#[test]
fn an_interruption_at_any_instant_leaves_nothing_behind() {
    each_case(60, |random, scene, _| {
        let scene = scene.ability("dodge", json!({ "keep_combo": null })).hero(json!({ "abilities": [
    { "ability": "jab", "input": "Input.L" }, { "ability": "cross", "input": "Input.H" }, { "ability": "dodge" }] }));
        let (library, recording) = (scene.library(), scene.cues(&script(random, &PLAYER, 20)));
        let mut whole = Playback::new(library.clone(), &recording).unwrap();
        while let Some(instant) = whole.step(&mut Vec::new()).filter(|&instant| instant < Time::from_millis(4000)) {
            for interruption in [json!({ "activate": "dodge" }), json!({ "take_hit": { "damage": 1000 } })] {
                let (mut actor, mut stage, at) = (whole.actor().clone(), whole.stage().clone(), instant + Time::FLICK);
                actor.push(at, serde_json::from_value(interruption).unwrap()).unwrap();
                actor.advance(at + Time::FLICK, &mut stage, &mut Vec::new());
                let left = (
                    actor.step(),
                    actor.phase(),
                    actor.charging(),
                    actor.queued(),
                    actor.augments().count(),
                    actor.windows().count(),
                );
                assert_eq!(left, (None, None, None, None, 0, 0), "{instant:?}");
                assert!(actor.tags().iter().all(|&tag| tag == "State.Dead"), "{:?}", actor.tags());
            }
        }
    });
}

#[test]
fn the_order_of_a_loadout_changes_nothing() {
    const PROPERTIES: [&str; 3] = ["Ability.Property.DamageScale", "P", "Q"];
    for seed in 0..100 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut names = ["a", "b", "c", "d", "e"];
        let mut scene =
            scene().ability("jab", json!({ "slots": vec![json!({ "category": "A", "pool": "fixed" }); 5] }));
        for name in names {
            let mutations: Vec<_> = (0..3).map(|_| json!({
    "kind": "property", "target": random.choice(PROPERTIES), "op": random.choice(["additive", "additive", "multiplicative", "multiplicative", "override"]),
    "magnitude": { "value": random.f64(), "bind": random.choice([None, None, Some("P"), Some("Q")]).flatten() }
})).collect();
            let events = json!([{ "on": "Augment.Event.OnActivate", "gates": [{ "kind": "chance", "chance": 0.5 }], "actions": [{ "kind": "deal_damage", "damage": { "bind": "P" } }] }]);
            let properties = json!({ *random.choice(&PROPERTIES[1..]).unwrap(): { "base": random.f64() } });
            scene = scene.augment(name, json!({ "priority": random.u8(0..2), "mutations": mutations, "events": events, "properties": properties }));
        }
        let library = scene.library();
        let mut outcome = || {
            random.shuffle(&mut names);
            let mut view = AbilityView::new(&library, "jab", 1).unwrap();
            names.iter().for_each(|name| assert_eq!(view.equip(name, Pool::Fixed), Ok(true)));
            let mut trace = scene.clone().loadout(&names).play("1 L").0;
            trace.retain(|event| event["t"] != 0.0);
            (PROPERTIES.map(|property| view.property(property)), trace)
        };
        assert_eq!(outcome(), outcome(), "seed {seed}");
    }
}

#[test]
fn extreme_numbers_never_panic_and_never_reach_the_trace_as_infinities() {
    fn spoil(value: &mut Value, random: &mut fastrand::Rng) {
        match value {
            Value::Number(number) if number.is_f64() && random.u8(..8) == 0 => {
                *value = json!(random.choice([0.0, -1.0, 1e-9, 86400.0, -86400.0]))
            }
            Value::Array(items) => items.iter_mut().for_each(|item| spoil(item, random)),
            Value::Object(fields) => fields.values_mut().for_each(|field| spoil(field, random)),
            _ => {}
        }
    }
    each_case(150, |random, mut scene, script| {
        spoil(&mut scene.bundle, random);
        let huge = random.choice([1e308, -1e308, 1e-308]);
        let scene = scene
            .ability("jab", json!({ "multiplier": huge, "cost": { "Health": huge } }))
            .ability("cross", json!({ "play_rate": huge }))
            .hero(json!({ "attributes": { "AttackPower": 1e308 } }));
        let (library, mut events) = (scene.library(), Vec::new());
        let mut playback = Playback::new(library.clone(), &scene.cues(&script)).unwrap();
        (0..500).for_each(|_| _ = playback.step(&mut events));
        for event in events.iter().map(|event| event.to_json(&library)) {
            assert!(event.as_object().unwrap().values().all(|value| !value.is_null()), "{event}");
        }
    });
}
