//! What holds for every project and every recording.

use std::collections::BTreeSet;

use combowright_runtime::assets::{Pool, Recording};
use combowright_runtime::{AbilityView, Actor, Command, Event, Input, Playback, PreviewHost, Time};
use fastrand::Rng;
use serde_json::{Value, json};

use crate::fixture::{Fixture, fixture};
use crate::random::{PLAYER, each_case, script};

/// Plays a recording in slices of random lengths. Before each, it plays ahead and rewinds.
fn play_in_slices(fixture: &Fixture, recording: &Recording, random: &mut Rng) -> Vec<Event> {
    let library = fixture.library();
    let end = recording.duration.unwrap() + Time::FLICK;
    let mut actor = Actor::spawn(library.clone(), "hero", recording.seed, Time::ZERO).unwrap();
    let mut host = PreviewHost::new(&library, &recording.target);
    let mut cues = recording.inputs.iter().peekable();
    let mut events = Vec::new();
    let mut now = Time::ZERO;
    while now < end {
        let slices = [Time::FLICK, Time::from_millis(50), Time::from_flicks(random.i64(0..300_000_000))];
        now = (now + slices[random.usize(..3)]).min(end);
        while let Some(cue) = cues.next_if(|cue| cue.t < now) {
            cue.dispatch(&mut host, |stamp, input| actor.push(stamp, input)).unwrap();
        }
        let saved = actor.clone();
        actor.advance(now + Time::from_millis(700), &mut host.clone(), &mut Vec::new());
        actor = saved;
        actor.advance(now, &mut host, &mut events);
    }
    events
}

#[test]
fn any_slicing_of_time_and_any_save_and_restore_give_the_same_trace() {
    each_case(200, |random, fixture, script| {
        let recording = fixture.recording(&script);

        let whole = Playback::new(fixture.library(), &recording).unwrap().finish().unwrap();
        let sliced = play_in_slices(&fixture, &recording, random);

        assert_eq!(sliced, whole);
    });
}

/// Any input but the player's makes every stage of its instant run.
#[test]
fn running_the_stages_that_a_quiet_character_skips_changes_no_event() {
    each_case(200, |_, fixture, script| {
        let recording = fixture.recording(&script);
        let mut stirred = Playback::new(fixture.library(), &recording).unwrap();
        let mut events = Vec::new();

        while let Some(now) = stirred.next_instant() {
            stirred.push(now, Input::Command(Command::Recheck)).unwrap();
            stirred.step(&mut events);
        }

        assert_eq!(events, Playback::new(fixture.library(), &recording).unwrap().finish().unwrap());
    });
}

#[test]
fn inputs_apply_in_the_order_of_their_stamps_however_they_were_pushed() {
    each_case(100, |random, fixture, _| {
        let inputs = fixture.inputs(&script(random, &[&PLAYER[..], &["hitstop 0.15"]].concat(), 12));
        let played = |inputs: &[(Time, Input)]| {
            let mut actor = fixture.actor("");
            for (stamp, input) in inputs {
                actor.push(*stamp, input.clone()).unwrap();
                actor = Actor::restore(actor.library().clone(), &actor.save()).unwrap();
            }
            let mut host = PreviewHost::new(actor.library(), &Default::default());
            let mut events = Vec::new();
            actor.advance(Time::from_millis(6000), &mut host, &mut events);
            events
        };
        let mut by_stamp: Vec<_> = inputs.chunk_by(|one, next| one.0 == next.0).collect();
        random.shuffle(&mut by_stamp);

        assert_eq!(played(&by_stamp.concat()), played(&inputs));
    });
}

#[test]
fn a_trace_line_starts_with_its_time_and_kind_and_holds_what_the_json_value_does() {
    each_case(50, |_, fixture, script| {
        let library = fixture.library();
        let events = Playback::new(library.clone(), &fixture.recording(&script)).unwrap().finish().unwrap();
        for event in events {
            let line = event.to_trace_line(&library);
            let value = event.to_json(&library);

            assert!(line.starts_with(&format!(r#"{{"t":{},"event":{}"#, value["t"], value["event"])), "{line}");
            assert_eq!(serde_json::from_str::<Value>(&line).unwrap(), value);
            if cfg!(feature = "preserve_order") {
                assert_eq!(line, value.to_string());
            }
        }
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
    let mut seen = BTreeSet::new();
    each_case(300, |_, fixture, script| {
        let presses = script.split(';').filter(|cue| cue.split(' ').count() == 2).count();

        let trace = fixture.play(&format!("{script} 11 command cancel_charge; 11 command cancel_ability"));

        let events: Vec<_> = trace.0.iter().map(|event| event["event"].as_str().unwrap()).collect();
        assert_eq!(events.iter().filter(|event| event.starts_with("press_")).count(), presses);
        for (opens, closes) in PAIRS {
            let of_pair: Vec<_> =
                events.iter().copied().filter(|event| *event == opens || closes.contains(event)).collect();
            let alternates = of_pair.chunks(2).all(|pair| pair.len() == 2 && pair[0] == opens && pair[1] != opens);
            assert!(alternates, "{of_pair:?}");
        }
        seen.extend(events.into_iter().map(String::from));
    });
    // The cases are worth running only while they reach the rarer paths.
    for event in
        ["chain_kept", "transition_dropped", "charge_cancelled", "combo_completed", "augment_removed", "hit_missed"]
    {
        assert!(seen.contains(event), "{event}");
    }
}

fn assert_nothing_is_left(actor: &Actor) {
    assert_eq!(actor.step(), None);
    assert_eq!(actor.phase(), None);
    assert_eq!(actor.charging(), None);
    assert_eq!(actor.queued(), None);
    assert_eq!(actor.augments().count(), 0);
    assert_eq!(actor.windows().count(), 0);
    assert!(actor.tags().iter().all(|&tag| tag == "State.Dead"), "{:?}", actor.tags());
}

#[test]
fn an_interruption_at_any_instant_leaves_nothing_behind() {
    let abilities = json!([
        { "ability": "jab", "input": "Input.L" },
        { "ability": "cross", "input": "Input.H" },
        { "ability": "dodge" }
    ]);
    each_case(60, |random, fixture, _| {
        let fixture = fixture.ability("dodge", json!({ "keep_combo": null })).hero(json!({ "abilities": abilities }));
        let recording = fixture.recording(&script(random, &PLAYER, 20));
        let mut playback = Playback::new(fixture.library(), &recording).unwrap();
        while let Some(instant) = playback.step(&mut Vec::new()).filter(|&instant| instant < Time::from_millis(4000)) {
            for interruption in [json!({ "activate": "dodge" }), json!({ "take_hit": { "damage": 1000 } })] {
                let mut actor = playback.actor().clone();
                let stamp = instant + Time::FLICK;

                actor.push(stamp, serde_json::from_value(interruption).unwrap()).unwrap();
                actor.advance(stamp + Time::FLICK, &mut playback.host().clone(), &mut Vec::new());

                assert_nothing_is_left(&actor);
            }
        }
    });
}

const PROPERTIES: [&str; 3] = ["Ability.Property.DamageScale", "P", "Q"];

/// An augment that declares, mutates and binds to those properties, and rolls a chance.
fn random_augment(random: &mut Rng) -> Value {
    let mutation = |_| {
        json!({
            "kind": "property",
            "target": random.choice(PROPERTIES),
            "op": random.choice(["additive", "additive", "multiplicative", "multiplicative", "override"]),
            "magnitude": { "value": random.f64(), "bind": random.choice([None, None, Some("P"), Some("Q")]).flatten() }
        })
    };
    let mutations: Vec<_> = (0..3).map(mutation).collect();
    json!({
        "priority": random.u8(0..2),
        "mutations": mutations,
        "events": [{
            "on": "Augment.Event.OnActivate",
            "gates": [{ "kind": "chance", "chance": 0.5 }],
            "actions": [{ "kind": "deal_damage", "damage": { "bind": "P" } }]
        }],
        "properties": { random.choice(["P", "Q"]).unwrap(): { "base": random.f64() } }
    })
}

/// The jab's properties with a loadout, and its trace after the loadout has been reported.
fn outcome_of_loadout(fixture: &Fixture, loadout: &[&str]) -> ([Option<f64>; 3], Vec<Value>) {
    let library = fixture.library();
    let mut view = AbilityView::new(&library, "jab", 1).unwrap();
    for augment in loadout {
        assert_eq!(view.equip(augment, Pool::Fixed), Ok(true));
    }
    let mut trace = fixture.clone().loadout(loadout).play("1 L").0;
    trace.retain(|event| event["t"] != 0.0);
    (PROPERTIES.map(|property| view.property(property)), trace)
}

#[test]
fn the_order_of_a_loadout_changes_nothing() {
    let slots = vec![json!({ "category": "A", "pool": "fixed" }); 5];
    let loadout = ["a", "b", "c", "d", "e"];
    for seed in 0..100 {
        let mut random = Rng::with_seed(seed);
        let mut fixture = fixture().ability("jab", json!({ "slots": slots }));
        for name in loadout {
            fixture = fixture.augment(name, random_augment(&mut random));
        }

        let mut shuffled = loadout;
        random.shuffle(&mut shuffled);

        assert_eq!(outcome_of_loadout(&fixture, &shuffled), outcome_of_loadout(&fixture, &loadout), "seed {seed}");
    }
}

/// Replaces about one in eight of the fractional numbers with an extreme one.
fn make_extreme(value: &mut Value, random: &mut Rng) {
    match value {
        Value::Number(number) if number.is_f64() && random.u8(..8) == 0 => {
            *value = json!(random.choice([0.0, -1.0, 1e-9, 86400.0, -86400.0]));
        }
        Value::Array(items) => {
            for item in items {
                make_extreme(item, random);
            }
        }
        Value::Object(fields) => {
            for field in fields.values_mut() {
                make_extreme(field, random);
            }
        }
        _ => {}
    }
}

#[test]
fn extreme_numbers_never_panic_and_never_reach_the_trace_as_infinities() {
    each_case(150, |random, mut fixture, script| {
        make_extreme(&mut fixture.bundle, random);
        let huge = random.choice([1e308, -1e308, 1e-308]);
        let fixture = fixture
            .ability("jab", json!({ "multiplier": huge, "cost": { "Health": huge } }))
            .ability("cross", json!({ "play_rate": huge }))
            .hero(json!({ "attributes": { "AttackPower": 1e308 } }));
        let library = fixture.library();
        let mut playback = Playback::new(library.clone(), &fixture.recording(&script)).unwrap();
        let mut events = Vec::new();

        for _ in 0..500 {
            playback.step(&mut events);
        }

        for event in events.iter().map(|event| event.to_json(&library)) {
            assert!(event.as_object().unwrap().values().all(|value| !value.is_null()), "{event}");
        }
    });
}
