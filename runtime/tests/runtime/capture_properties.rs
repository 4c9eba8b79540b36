//! Random play in a random game, captured and played again.

mod world;

use std::collections::BTreeSet;

use combowright_runtime::assets::Recording;
use combowright_runtime::{
    Actor, ComboGrant, Event, Fight, GrantHandle, Group, Library, Playback, SavedGrants, TargetId, Time,
};
use fastrand::Rng;
use serde_json::{Value, json};

use self::world::World;
use crate::capture::filed;
use crate::fight_properties::{armed, random_fight};
use crate::fixture::{Fixture, mutation};
use crate::random::{PLAYER, project};

const LENGTH: Time = Time::from_millis(24_000);

const GAME: [&str; 16] = [
    "hitstop 0.15",
    "dilation 0.37",
    "dilation 1",
    r#"take_hit {"damage": 9, "hitstun": 0.2, "poise": 16, "tags": ["Dazed"]}"#,
    r#"set_attribute {"attribute": "Stamina", "value": 60}"#,
    r#"apply_effect {"effect": "bleed", "seconds": 4}"#,
    r#"equip {"ability": "cross", "augment": "boost", "lifetime": "for_duration", "seconds": 5}"#,
    r#"equip {"augment": "tally", "on": {"all": ["Attacking"]}, "lifetime": "for_uses", "uses": 9}"#,
    r#"unequip {"ability": "jab", "augment": "tally"}"#,
    r#"set_level {"ability": "jab", "level": 3}"#,
    r#"broadcast {"event": "Augment.Event.OnHit"}"#,
    "add_tag Wet.Soaked",
    "remove_tag Wet.Soaked",
    "weapon club",
    "weapon sword",
    "activate guard",
];

/// A project that asks its host everything that a host can be asked.
fn inquisitive(random: &mut Rng) -> Fixture {
    let base = project(random);
    let mut against_burning = mutation("DamageScale", "additive", json!(0.5));
    against_burning["target_tags"] = json!({ "all": ["Burning"] });
    let gates = json!([{ "kind": "chance", "chance": 0.7 }, { "kind": "cooldown", "seconds": 2.5 }]);
    let actions = json!([{ "kind": "deal_damage", "damage": 3 }]);
    let tally = json!({
        "mutations": [against_burning],
        "events": [{ "on": "Augment.Event.OnHit", "gates": gates, "actions": actions }],
        "listeners": [{ "on": "Augment.Event.OnActivate", "threshold": 3, "actions": actions }]
    });
    let asks = [
        json!({ "target_tags": { "all": ["Burning"] } }),
        json!({ "requires": { "kind": "custom", "name": "mine" } }),
        json!({ "window": { "close": 3 } }),
        json!({ "motion": { "directions": ["forward", "neutral"], "within": 4 } }),
    ];
    armed(random, base)
        .augment("tally", tally)
        .entry(random.choice(&asks).unwrap().clone())
        .ability("aura", json!({ "activation": "passive", "tags": { "owned": ["Glow"] } }))
        .bind(json!({ "ability": "aura" }))
        .with(json!({ "weapons": { "club": { "damage": 4 } }, "effects": { "bleed": { "tags": ["Burning"] } } }))
        .hero(json!({ "respawn": 2 }))
}

/// Bursts of play, with pauses in which the character can rest.
fn bursts(random: &mut Rng) -> String {
    let actions = [&PLAYER[..], &PLAYER, &PLAYER, &GAME].concat();
    let mut script = String::new();
    let mut steps = 0;
    while steps < 480 {
        steps += if random.u8(..8) == 0 { random.u32(20..60) } else { random.u32(0..=6) };
        script += &format!("{} {};", f64::from(steps) / 20.0, random.choice(&actions).unwrap());
    }
    script
}

/// The trace from a time on, with that time as 0.
fn trace_from<'a>(events: impl IntoIterator<Item = &'a Event>, library: &Library, began: Time) -> Vec<Value> {
    let line = |event: &Event| {
        let mut line = event.to_json(library);
        let fields = line.as_object_mut().unwrap();
        fields.remove("actor");
        for (_, time) in fields.iter_mut().filter(|(key, _)| ["t", "pressed_at"].contains(&key.as_str())) {
            *time = (Time::from_seconds(time.as_f64().unwrap()) - began).flicks().into();
        }
        line
    };
    events.into_iter().filter(|event| event.t >= began).map(line).collect()
}

/// Checks that a capture plays to the game's own trace, and returns its JSON.
fn check<'a>(fixture: &Fixture, actor: &Actor, events: impl IntoIterator<Item = &'a Event>) -> Value {
    let library = fixture.library();
    let recording = filed(actor);
    let expected = trace_from(events, &library, recording.capture.as_ref().unwrap().began());
    let mut playback = Playback::new(library.clone(), &recording).unwrap();
    let mut played = Vec::new();
    playback.run_through(Time::NEVER, &mut played).unwrap();
    let played = trace_from(&played, &library, Time::ZERO);

    for index in 0..played.len().max(expected.len()) {
        assert_eq!(played.get(index), expected.get(index), "after {:?}", &played[index.saturating_sub(3)..index]);
    }
    assert_eq!(playback.past_capture(), None);
    json!(recording)
}

/// Adds each key and each kind that has something in it.
fn note_words(json: &Value, words: &mut BTreeSet<String>) {
    for (key, value) in json.as_object().into_iter().flatten() {
        if !(value.is_null() || *value == json!([]) || *value == false) {
            words.insert(if key == "kind" { value.as_str().unwrap().into() } else { key.clone() });
        }
        note_words(value, words);
    }
    for item in json.as_array().into_iter().flatten() {
        note_words(item, words);
    }
}

fn assert_reached(words: &BTreeSet<String>, wanted: &str) {
    let missed: Vec<_> = wanted.split_whitespace().filter(|&word| !words.contains(word)).collect();
    assert!(missed.is_empty(), "no case had {missed:?}");
}

fn frame(random: &mut Rng) -> Time {
    Time::from_flicks(random.i64(4_000_000..30_000_000))
}

fn change_grants(random: &mut Rng, actor: &mut Actor, handles: &mut Vec<GrantHandle>) {
    let grant = ComboGrant::new(*random.choice(&["cross", "dodge"]).unwrap(), "c");
    match random.u32(..600) {
        0 | 1 => handles.push(actor.grant_combo(&grant).unwrap()),
        2 => _ = handles.pop().map(|handle| actor.revoke_combo(handle)),
        3 => {
            let mut saved = SavedGrants::default();
            saved.locked.push(grant);
            actor.restore_grants(&saved);
        }
        _ => {}
    }
}

/// Plays a case, with a capture that starts at a random time or at the spawn. `on_frame` sees the end of each frame.
fn play_alone(random: &mut Rng, fixture: &Fixture, mut on_frame: impl FnMut(&mut Rng, &Actor, &[Event])) {
    let mut actor = fixture.actor(&bursts(random));
    let mut world = World::new(random.fork(), [7, 11, 1 << 60].map(TargetId));
    let starts = Time::from_millis(if random.bool() { 0 } else { random.i64(0..8000) });
    let length = Time::from_millis(*random.choice(&[1000, 3000, 60_000]).unwrap());
    let (mut events, mut handles) = (Vec::new(), Vec::new());
    let mut now = Time::ZERO;
    while now < LENGTH {
        change_grants(random, &mut actor, &mut handles);
        if now >= starts && !actor.is_capturing() {
            actor.start_capture_for(length);
        }
        if random.u8(..50) == 0 {
            let saved = actor.clone();
            actor.advance(now + Time::from_millis(700), &mut world.clone(), &mut Vec::new());
            actor = saved;
        }
        now += frame(random);
        world.begin_frame(now);
        actor.advance(now, &mut world, &mut events);
        for (_, projectile, target) in world.landings() {
            actor.end_flight(&projectile, target, &mut world, &mut events);
        }
        on_frame(random, &actor, &events);
    }
}

#[test]
fn a_capture_plays_to_the_games_trace_wherever_it_starts_wraps_and_ends() {
    let mut words = BTreeSet::new();
    let mut starts_in_mid_play = 0;
    for seed in 0..120 {
        println!("seed {seed}");
        let random = &mut Rng::with_seed(seed);
        let fixture = inquisitive(random);
        play_alone(random, &fixture, |random, actor, events| {
            if random.u8(..200) == 0 && actor.capture().is_some() {
                let json = check(&fixture, actor, events);
                starts_in_mid_play += usize::from(!json["capture"]["start"].is_null());
                note_words(&json["capture"], &mut words);
            }
        });
    }
    assert!(starts_in_mid_play > 200, "{starts_in_mid_play}");
    assert_reached(&words, "in_reach near opponent has_tag is_dead condition defence strike miss nearest launch tick");
    assert_reached(&words, "until in_flight land grant revoke restore_grants");
    assert_reached(&words, "dead runs_from held directions attributes effects tags timed_tags weapon");
    assert_reached(
        &words,
        "granted locked level cooldown_ends last_ran totals shared except passives opener step kept",
    );
}

#[test]
fn a_member_of_a_group_plays_to_its_trace_without_the_others() {
    let ids = [0, 1, 2].map(TargetId);
    let mut words = BTreeSet::new();
    for seed in 0..50 {
        println!("seed {seed}");
        let random = &mut Rng::with_seed(seed);
        let fixture = inquisitive(random);
        let mut group = Group::new();
        for id in ids {
            let mut actor = fixture.actor(&bursts(random));
            actor.start_capture_for(Time::from_millis(*random.choice(&[3000, 60_000]).unwrap()));
            group.insert(id, actor);
        }
        let mut world = World::new(random.fork(), ids);
        let mut events = Vec::new();
        while group.reached() < LENGTH {
            let now = group.reached() + frame(random);
            world.begin_frame(now);
            group.advance(now, &mut world, &mut events);
            for (owner, projectile, target) in world.landings() {
                group.end_flight(owner, &projectile, target, &mut world, &mut events).unwrap();
            }
        }
        for (id, actor) in group.iter() {
            note_words(&check(&fixture, actor, events.iter().filter(|event| event.actor == Some(id))), &mut words);
        }
    }
    assert_reached(&words, "start receive blow flanked effect tick broke_poise");
}

#[test]
fn so_does_each_character_of_a_fight() {
    for seed in 0..40 {
        println!("seed {seed}");
        let (fixture, recording) = random_fight(&mut Rng::with_seed(seed));
        let mut fight = Fight::new(fixture.library(), &recording).unwrap();
        let ids: Vec<_> = fight.cast().iter().map(|(id, _)| id).collect();
        assert!(ids.iter().all(|&id| fight.start_capture(id)) && !fight.start_capture(TargetId(99)));
        let mut events = Vec::new();
        fight.advance(Time::from_millis(8000), &mut events);
        for id in ids {
            check(&fixture, fight.actor(id).unwrap(), events.iter().filter(|event| event.actor == Some(id)));
        }
    }
}

#[test]
fn capturing_changes_no_event() {
    for seed in 0..20 {
        let played = |captures: bool| {
            let random = &mut Rng::with_seed(seed);
            let mut actor = inquisitive(random).actor(&bursts(random));
            let mut world = World::new(random.fork(), [0, 1, 2].map(TargetId));
            if captures {
                actor.start_capture();
            }
            let mut events = Vec::new();
            for now in (1..600).map(|frame| Time::from_millis(frame * 30)) {
                world.begin_frame(now);
                actor.advance(now, &mut world, &mut events);
            }
            events
        };
        assert_eq!(played(true), played(false), "seed {seed}");
    }
}

/// Replaces about one value in forty with an extreme one, or with its neighbour in a list.
fn mutate(random: &mut Rng, json: &mut Value) {
    match json {
        Value::Object(fields) => fields.values_mut().for_each(|field| mutate(random, field)),
        Value::Array(items) => {
            if random.u8(..10) == 0 {
                items.extend(items.clone());
                random.shuffle(items);
            }
            items.iter_mut().for_each(|item| mutate(random, item));
        }
        _ if random.u8(..40) > 0 => {}
        Value::Number(number) if number.is_f64() => *json = json!(random.choice([0.0, -86_400.0, 86_400.0, 1e-9])),
        Value::Number(_) => *json = json!(random.choice([0, 3, u32::MAX])),
        Value::Bool(flag) => *flag = !*flag,
        _ => {}
    }
}

#[test]
fn a_capture_that_is_damaged_or_from_another_project_plays_to_an_end() {
    let mut played = 0;
    for seed in 0..40 {
        println!("seed {seed}");
        let random = &mut Rng::with_seed(seed);
        let (fixture, other) = (inquisitive(random), inquisitive(random).library());
        play_alone(random, &fixture, |random, actor, _| {
            let Some(recording) = (random.u8(..200) == 0).then(|| actor.capture()).flatten() else { return };
            let mut json = json!(recording);
            mutate(random, &mut json["capture"]);
            let damaged: Recording = serde_json::from_value(json).unwrap();
            played += usize::from(Playback::new(other.clone(), &damaged).and_then(Playback::finish).is_ok());
        });
    }
    assert!(played > 100, "{played}");
}
