//! What holds for every fight, on seeded crowds that mix every mechanism.

use std::collections::BTreeSet;

use combowright_runtime::assets::{CueAction, Recording};
use combowright_runtime::{Body, Cast, Error, Event, Fight, Playback, Time};
use fastrand::Rng;
use serde_json::{Value, json};

use crate::fixture::Fixture;
use crate::random::{GAME, PLAYER, project, script};

const END: Time = Time::from_millis(8000);

fn pick(random: &mut Rng, choices: Value) -> Value {
    random.choice(choices.as_array().unwrap()).unwrap().clone()
}

pub fn armed(random: &mut Rng, mut fixture: Fixture) -> Fixture {
    for ability in ["jab", "cross", "hook"] {
        let hit = json!({
            "reach": pick(random, json!([null, 1, 1.5, 2.5])),
            "arc": pick(random, json!([360, 120, 30])),
            "knockback": pick(random, json!([0, 0.4, 1.5, -0.5])),
            "hitstun": pick(random, json!([0, 0.2, 0.45])),
            "blockstun": 0.15,
            "poise": 12,
            "projectile": pick(random, json!([null, null, null, { "speed": 6, "range": 4, "radius": 0.2 }]))
        });
        let movement = json!({
            "travel": [{ "t": 0.3, "forward": random.f64() * 3.0 - 1.0, "right": random.f64() - 0.5 }],
            "tracking": pick(random, json!([null, {}, { "rate": 100, "until": 0.4 }])),
            "root_motion": { "strength": random.u32(0..300) }
        });
        fixture = fixture.hit(ability, hit).ability(ability, movement);
    }
    let staggers = json!([{ "on": "target", "tags": ["State.Staggered"], "seconds": 0.3 }]);
    let defences = json!([
        { "tag": "Blocking", "block": true, "damage": 0.2, "arc": 150, "knockback": 0.5, "poise": 0.5 },
        pick(random, json!([{ "tag": "Armour", "damage": 0.5 }, { "tag": "Armour", "damage": 0, "applies": staggers }, { "tag": "Unused" }]))
    ]);
    let bleed = json!({ "duration": 1, "period": 0.3, "ticks": [{ "attribute": "Health", "amount": -3 }] });
    let actions = json!([
        { "kind": "apply_effect", "on": "target", "effect": "bleed" },
        { "kind": "find_targets", "max_targets": 2, "radius": 3 },
        { "kind": "launch_projectile", "damage": 2, "poise": 3 }
    ]);
    fixture
        .settings(json!({ "defences": defences, "combat_events": true }))
        .with(json!({ "effects": { "bleed": bleed } }))
        .augment("barbs", json!({ "events": [{ "on": "Augment.Event.OnHit", "actions": actions }] }))
        .loadout(&["barbs"])
        .ability("guard", json!({ "montage": { "length": 0.7 }, "tags": { "owned": ["Blocking"] } }))
        .bind(json!({ "ability": "guard" }))
        .hero(json!({ "control": "driven", "attributes": { "Poise": 30, "Health": 60 }, "stagger": 0.6 }))
}

pub fn random_fight(random: &mut Rng) -> (Fixture, Recording) {
    let base = project(random);
    let mut fixture = armed(random, base);
    let actions = [&PLAYER[..], &PLAYER, &GAME].concat();
    let behaviours = json!([
        { "kind": "stand" },
        { "kind": "block", "after_first_hit": true },
        { "kind": "hit_back", "input": "L", "blocks": true },
        { "kind": "attack", "pause": 0.3 }
    ]);
    let places = [[1.5, 0.0], [-1.0, 1.0], [0.5, -2.0], [3.0, 1.5], [-2.5, -1.0]];
    for (index, position) in places.into_iter().take(random.usize(1..=5)).enumerate() {
        let cues = random.usize(0..30);
        let inputs = fixture.recording(&script(random, &actions, cues)).inputs;
        let behaviour = pick(random, behaviours.clone());
        let name = format!("foe {index}");
        fixture =
            fixture.with_other(json!({ "name": name, "position": position, "inputs": inputs, "behaviour": behaviour }));
    }
    let mut recording = fixture.recording(&script(random, &actions, 40));
    recording.duration = Some(END - Time::FLICK);
    (fixture, recording)
}

fn each_fight(cases: u64, mut check: impl FnMut(&mut Rng, &Fixture, &Recording)) {
    for seed in 0..cases {
        let random = &mut Rng::with_seed(seed);
        let (fixture, recording) = random_fight(random);
        // Shown only if the check fails.
        println!("seed {seed}");
        check(random, &fixture, &recording);
    }
}

fn bodies(fight: &Fight) -> Vec<Body> {
    fight.cast().iter().map(|(actor, _)| fight.body(actor).unwrap()).collect()
}

/// The events of a fight, and where it leaves everyone.
fn played(fixture: &Fixture, recording: &Recording) -> (Vec<Event>, Vec<Body>) {
    let mut fight = Fight::new(fixture.library(), recording).unwrap();
    let mut events = Vec::new();
    fight.advance(END, &mut events);
    (events, bodies(&fight))
}

fn slice(random: &mut Rng) -> Time {
    let longest = *random.choice(&[3, 20, 400]).unwrap();
    Time::from_flicks(random.i64(1..=Time::from_millis(longest).flicks()))
}

#[test]
fn the_random_fights_reach_every_mechanism() {
    let mut seen = BTreeSet::new();
    each_fight(60, |_, fixture, recording| {
        let library = fixture.library();
        for line in played(fixture, recording).0.iter().map(|event| event.to_json(&library)) {
            seen.extend(["event", "reason", "defence"].iter().filter_map(|key| line[key].as_str().map(String::from)));
        }
    });

    let events = ["poise_broken", "knocked_back", "projectile_launched", "projectile_spent", "tick_taken", "died"];
    for word in events.into_iter().chain(["out_of_reach", "outside_arc", "Blocking", "Armour"]) {
        assert!(seen.contains(word), "{word}");
    }
}

#[test]
fn slicing_time_and_pushing_inputs_as_they_come_changes_nothing() {
    each_fight(60, |random, fixture, recording| {
        let mut unscripted = recording.clone();
        let mut cues = std::mem::take(&mut unscripted.inputs).into_iter().peekable();
        let mut fight = Fight::new(fixture.library(), &unscripted).unwrap();
        let mut events = Vec::new();
        let mut now = Time::ZERO;
        while now < END {
            now = (now + slice(random)).min(END);
            while let Some(cue) = cues.next_if(|cue| cue.t < now) {
                fight.push_cue(Cast::PLAYER, &cue).unwrap();
            }
            fight.advance(now, &mut events);
        }

        assert_eq!(events, Playback::new(fixture.library(), recording).unwrap().finish().unwrap());
        assert_eq!((events, bodies(&fight)), played(fixture, recording));
    });
}

#[test]
fn saving_and_restoring_changes_nothing() {
    each_fight(40, |random, fixture, recording| {
        let library = fixture.library();
        let mut fight = Fight::new(library.clone(), recording).unwrap();
        let mut events = Vec::new();
        let mut now = Time::ZERO;
        while now < END {
            now = (now + slice(random) + Time::from_millis(100)).min(END);
            fight.advance(now, &mut events);
            fight = if random.bool() { fight.clone() } else { Fight::restore(library.clone(), &fight.save()).unwrap() };
        }

        assert_eq!((events, bodies(&fight)), played(fixture, recording));
    });
}

#[test]
fn a_save_that_is_damaged_or_from_another_bundle_is_refused() {
    let (fixture, recording) = random_fight(&mut Rng::with_seed(0));
    let bytes = Fight::new(fixture.library(), &recording).unwrap().save();
    let edited = fixture.clone().ability("jab", json!({ "multiplier": 2 }));

    assert_eq!(Fight::restore(fixture.library(), &bytes[..bytes.len() - 1]).err(), Some(Error::Damaged));
    assert_eq!(Fight::restore(edited.library(), &bytes).err(), Some(Error::OtherBundle));
}

#[test]
fn the_order_of_the_others_changes_nothing() {
    each_fight(60, |random, fixture, recording| {
        let mut shuffled = recording.clone();
        shuffled.others.reverse();
        if random.bool() {
            random.shuffle(&mut shuffled.others);
        }

        assert_eq!(Cast::of(&shuffled), Cast::of(recording));
        assert_eq!(played(fixture, &shuffled), played(fixture, recording));
    });
}

#[test]
fn living_bodies_never_overlap() {
    each_fight(40, |_, fixture, recording| {
        let mut playback = Playback::new(fixture.library(), recording).unwrap();
        while let Some(now) = playback.step(&mut Vec::new()) {
            let fight = playback.fight().unwrap();
            let cast = fight.cast().iter().map(|(actor, _)| actor);
            let living: Vec<_> = cast.filter(|&it| fight.actor(it).unwrap().attribute("Health") > Some(0.0)).collect();
            for (index, &one) in living.iter().enumerate() {
                for &other in &living[..index] {
                    let [[x, y], [other_x, other_y]] = [one, other].map(|actor| fight.position(actor).unwrap());
                    assert!((x - other_x).hypot(y - other_y) > 0.8 - 1e-6, "{} s", now.seconds());
                }
            }
        }
    });
}

#[test]
fn a_character_that_nobody_touches_plays_as_it_does_alone() {
    each_fight(60, |_, fixture, recording| {
        // A stand-in is hit at once, and never dies.
        let mut fixture =
            fixture.clone().loadout(&[]).hero(json!({ "attributes": { "Health": 1e6, "MaxHealth": 1e6 } }));
        for ability in ["jab", "cross", "hook"] {
            fixture = fixture.hit(ability, json!({ "reach": null, "projectile": null }));
        }
        let mut fight = recording.clone();
        fight.inputs.retain(|cue| !matches!(&cue.action, CueAction::Input(combowright_runtime::Input::TakeHit(_))));
        fight.others =
            fixture.clone().recording_with(json!({ "others": [] })).with_other(json!({})).recording("").others;
        let mut alone = fight.clone();
        alone.others.clear();
        let library = fixture.library();
        let lines = |recording: &Recording| {
            let events = Playback::new(library.clone(), recording).unwrap().finish().unwrap();
            let mut lines: Vec<_> = events.iter().filter(|it| it.is_players()).map(|it| it.to_json(&library)).collect();
            for line in &mut lines {
                // Critical hits are rolled by the target's number.
                line.as_object_mut()
                    .unwrap()
                    .retain(|key, _| !["actor", "target", "damage", "critical"].contains(&&**key));
            }
            lines
        };

        assert_eq!(lines(&fight), lines(&alone));
    });
}

#[test]
fn absurd_numbers_leave_every_body_somewhere() {
    each_fight(10, |random, fixture, recording| {
        let mut huge = || pick(random, json!([1e308, -1e308, 0, 1e-300]));
        let hit = json!({ "reach": huge(), "arc": huge(), "knockback": huge(), "poise": huge() });
        let flight = json!({ "projectile": { "speed": huge(), "range": huge(), "radius": huge() } });
        let movement = json!({
            "travel": [{ "t": 0, "forward": huge() }, { "t": 0.2, "right": huge() }],
            "root_motion": { "strength": huge(), "curve": [huge(), huge()] },
            "tracking": { "rate": huge() }
        });
        let fixture = fixture.clone().hit("jab", hit).hit("cross", flight).ability("jab", movement);
        let fixture = fixture
            .hero(json!({ "radius": huge(), "walk_speed": huge() }))
            .settings(json!({ "root_motion_units": huge() }));

        let (_, bodies) = played(&fixture, recording);

        assert!(bodies.iter().flat_map(|body| [body.position, body.facing]).flatten().all(f64::is_finite));
    });
}
