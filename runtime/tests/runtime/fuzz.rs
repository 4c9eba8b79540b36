//! Seeded mutation fuzzing of what the runtime parses itself: saves, network messages and tooltip templates.
//!
//! Each test runs 1,500 cases, or for `FUZZ_SECONDS` seconds if that is set. `FUZZ_SEED` sets the first seed.
//! Most mutated bytes get a correct checksum again, or they would be refused before anything had read them.

use std::hash::Hasher;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use combowright_runtime::assets::{Augment, Pool};
use combowright_runtime::net::{Client, Message, Proxy, Server};
use combowright_runtime::{AbilityView, Actor, Event, Input, Library, PreviewHost, Time};
use fastrand::Rng;
use serde_json::{Value, json};

use crate::fixture::{Fixture, damage_scale, fixture};
use crate::random::{GAME, PLAYER, project, script};

const QUICK_CASES: u64 = 1500;
/// A case that takes this long counts as endless.
const CASE_TIMEOUT: Duration = Duration::from_secs(60);

/// Whether the runtime took a mutated input.
#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Accepted,
    Refused,
}

fn number_from_environment(name: &str) -> Option<u64> {
    std::env::var(name).ok().map(|text| text.parse().unwrap())
}

/// Runs cases on another thread, so that one which panics or hangs is reported with its seed.
fn fuzz(name: &str, case: fn(&mut Rng) -> Outcome) {
    let first_seed = number_from_environment("FUZZ_SEED").unwrap_or(0);
    let deadline = number_from_environment("FUZZ_SECONDS").map(|seconds| Instant::now() + Duration::from_secs(seconds));
    let (sender, outcomes) = mpsc::sync_channel(256);
    std::thread::spawn(move || {
        let mut seed = first_seed;
        while sender.send(case(&mut Rng::with_seed(seed))).is_ok() {
            seed += 1;
        }
    });
    let mut cases = 0;
    let mut accepted = 0;
    while deadline.map_or(cases < QUICK_CASES, |deadline| Instant::now() < deadline) {
        match outcomes.recv_timeout(CASE_TIMEOUT) {
            Ok(outcome) => accepted += u64::from(outcome == Outcome::Accepted),
            Err(RecvTimeoutError::Timeout) => panic!("{name}: seed {} does not end", first_seed + cases),
            Err(RecvTimeoutError::Disconnected) => panic!("{name}: seed {} panics", first_seed + cases),
        }
        cases += 1;
    }
    println!("{name}: {cases} cases, {accepted} accepted");
    assert!(accepted * 10 > cases, "only {accepted} of {cases} cases got past the parser");
}

/// The places of all the values in a document, as JSON pointers. The document itself is left out.
fn pointers(value: &Value, path: &str, found: &mut Vec<String>) {
    let children: Vec<(String, &Value)> = match value {
        Value::Array(items) => items.iter().enumerate().map(|(index, item)| (index.to_string(), item)).collect(),
        Value::Object(fields) => fields.iter().map(|(key, field)| (key.clone(), field)).collect(),
        _ => Vec::new(),
    };
    for (key, child) in children {
        let child_path = format!("{path}/{key}");
        pointers(child, &child_path, found);
        found.push(child_path);
    }
}

fn mutated_integer(number: i64, random: &mut Rng) -> Value {
    let extremes = [i64::MIN, i64::MAX, i64::MAX - 1, -1, i64::from(u32::MAX), i64::from(i32::MAX)];
    match random.u8(..6) {
        0 => json!(random.choice(extremes)),
        1 => json!(u64::MAX),
        2 => json!(number.saturating_add(random.i64(-2..=2))),
        3 => json!(number.saturating_add(random.i64(-700_000_000..700_000_000))),
        _ => json!(random.u8(..8)),
    }
}

/// Changes a few values of a document, mostly to others of the same type.
fn mutate_values(document: &mut Value, random: &mut Rng) {
    let mut places = Vec::new();
    pointers(document, "", &mut places);
    for _ in 0..random.u8(1..=4) {
        let donor = document.pointer(random.choice(&places).unwrap()).cloned().unwrap_or_default();
        let Some(value) = document.pointer_mut(random.choice(&places).unwrap()) else { continue };
        match value {
            Value::Bool(flag) => *flag = !*flag,
            Value::Number(number) if number.is_f64() => {
                *value = json!(random.choice([0.0, -1.0, 0.5, 1e-300, 1e308, -1e308]));
            }
            Value::Number(number) => *value = mutated_integer(number.as_i64().unwrap_or(0), random),
            Value::Array(items) if !items.is_empty() => {
                let index = random.usize(..items.len());
                match random.u8(..3) {
                    0 => items.push(items[index].clone()),
                    1 => items.truncate(index),
                    _ => *value = Value::Null,
                }
            }
            _ => *value = donor,
        }
    }
}

fn mutate_bytes(bytes: &mut Vec<u8>, random: &mut Rng) {
    let index = random.usize(..bytes.len());
    match random.u8(..4) {
        0 => bytes.truncate(index),
        1 => bytes.insert(index, random.u8(..)),
        2 => bytes[index] = random.u8(..),
        _ => bytes[index] ^= 1 << random.u8(..8),
    }
}

/// Mutates bytes that are a checksum and then MessagePack.
fn mutate_checksummed(bytes: &[u8], random: &mut Rng) -> Vec<u8> {
    let mut body = bytes[8..].to_vec();
    if random.u8(..4) == 0 {
        mutate_bytes(&mut body, random);
    } else {
        let mut document: Value = rmp_serde::from_slice(&body).unwrap();
        mutate_values(&mut document, random);
        body = rmp_serde::to_vec(&document).unwrap();
    }
    let mut checksum = fnv::FnvHasher::default();
    checksum.write(&body);
    let mut mutated = [&checksum.finish().to_le_bytes()[..], &body].concat();
    if random.u8(..20) == 0 {
        mutate_bytes(&mut mutated, random);
    }
    mutated
}

/// A compiled project, and a character that has a script ahead of it.
struct Sample {
    library: Arc<Library>,
    fixture: Fixture,
    script: String,
}

/// Random projects, with augments that react and a passive ability added, so that every part of a state is filled.
static SAMPLES: LazyLock<Vec<Sample>> = LazyLock::new(|| {
    let sample = |seed| {
        let random = &mut Rng::with_seed(seed);
        let damage = json!([{ "kind": "deal_damage", "damage": 1 }]);
        let group = json!({ "on": "Augment.Event", "gates": [{ "kind": "chance", "chance": 0.5 }], "actions": damage });
        let listener = json!({ "on": "Augment.Event", "threshold": 2, "actions": damage });
        let fixture = project(random)
            .augment("spark", json!({ "events": [group], "listeners": [listener] }))
            .loadout(&["spark"])
            .ability("aura", json!({ "activation": "passive" }))
            .bind(json!({ "ability": "aura" }));
        let script = script(random, &[&PLAYER[..], &PLAYER, &GAME[2..]].concat(), 24);
        Sample { library: fixture.library(), fixture, script }
    };
    (0..32).map(sample).collect()
});

fn host(library: &Library) -> PreviewHost {
    PreviewHost::new(library, &Default::default())
}

/// Reads everything that a game can read.
fn inspect(actor: &Actor, events: &[Event]) {
    let library = actor.library();
    let timeline = (actor.playing(), actor.step(), actor.phase(), actor.queued(), actor.charging());
    let lists = (actor.tags(), actor.buffer().count(), actor.windows().count(), actor.augments().count());
    let jab = actor.ability("jab").unwrap();
    std::hint::black_box((timeline, lists, jab.explain(), jab.tooltip("spark").unwrap(), actor.saved_grants()));
    assert!(events.is_sorted_by_key(|event| event.t));
    for event in events {
        assert!(event.to_json(library)["event"].is_string());
    }
}

/// Plays a number of instants, with a press after every few.
fn play_on(actor: &mut Actor, random: &mut Rng) -> Vec<Event> {
    let mut host = host(actor.library());
    let mut events = Vec::new();
    for _ in 0..60 {
        let next = actor.next_instant(&host);
        if random.u8(..4) == 0 {
            let input = random.choice(["L", "H", "D"]).unwrap();
            actor.push(next, Input::Press(input.into())).unwrap();
        }
        actor.advance(next + Time::FLICK, &mut host, &mut events);
    }
    events
}

#[test]
fn a_mutated_save_is_refused_or_plays_on() {
    fuzz("saves", |random| {
        let sample = random.choice(&*SAMPLES).unwrap();
        let mut original = Actor::spawn(sample.library.clone(), "hero", 0, Time::ZERO).unwrap();
        for (stamp, input) in sample.fixture.inputs(&sample.script) {
            original.push(stamp, input).unwrap();
        }
        original.advance(Time::from_millis(random.i64(0..4000)), &mut host(&sample.library), &mut Vec::new());
        let save = original.save();
        let (fingerprint, body) = save.split_at(8);
        let mutated = [fingerprint, &mutate_checksummed(body, random)].concat();

        let Ok(mut actor) = Actor::restore(sample.library.clone(), &mutated) else { return Outcome::Refused };

        inspect(&actor, &[]);
        if random.u8(..8) == 0 {
            actor.swap_library(&random.choice(&*SAMPLES).unwrap().library).unwrap();
        }
        actor.grant_combo(&combowright_runtime::ComboGrant::new("dodge", "c")).unwrap();
        let events = play_on(&mut actor, random);
        inspect(&actor, &events);
        Outcome::Accepted
    });
}

/// Carries messages as bytes, and mutates one of them.
struct FaultyTransport {
    random: Rng,
    messages_before_fault: Option<u32>,
    outcome: Outcome,
}

impl FaultyTransport {
    fn deliver(&mut self, message: &Message, receive: impl FnOnce(Message) -> Result<(), combowright_runtime::Error>) {
        let is_faulty = self.messages_before_fault == Some(0);
        self.messages_before_fault = self.messages_before_fault.and_then(|count| count.checked_sub(1));
        let bytes = if is_faulty { self.mutated(message) } else { message.to_bytes() };
        let result = Message::from_bytes(&bytes).and_then(receive);
        if is_faulty && result.is_ok() {
            self.outcome = Outcome::Accepted;
        }
    }

    /// A snapshot holds its state as bytes with a checksum of their own, and those are mostly what is mutated.
    fn mutated(&mut self, message: &Message) -> Vec<u8> {
        let mut document = json!(message);
        match document.pointer_mut("/body/snapshot/state") {
            Some(state) if self.random.u8(..8) > 0 => {
                let bytes: Vec<u8> = serde_json::from_value(state.take()).unwrap();
                *state = json!(mutate_checksummed(&bytes, &mut self.random));
                serde_json::from_value::<Message>(document).unwrap().to_bytes()
            }
            _ => mutate_checksummed(&message.to_bytes(), &mut self.random),
        }
    }
}

#[test]
fn a_mutated_message_is_refused_or_is_survived_by_every_role() {
    fuzz("messages", |random| {
        let Sample { library, fixture, script } = random.choice(&*SAMPLES).unwrap();
        let actor = Actor::spawn(library.clone(), "hero", 0, Time::ZERO).unwrap();
        let mut client = Client::new(actor.clone());
        let mut server = Server::new(actor);
        let mut proxy = Proxy::new(library.clone());
        server.set_ping(Time::from_millis(60));
        for (stamp, input) in fixture.inputs(script) {
            client.push(stamp, input).unwrap();
        }
        // Each of these owes the client a snapshot that differs from what it has.
        for (index, millis) in (0..4000).step_by(330).enumerate() {
            server.push(Time::from_millis(millis), Input::AddTag(format!("Mark{index}").as_str().into())).unwrap();
        }
        let messages_before_fault = Some(random.u32(..40));
        let mut transport = FaultyTransport { random: random.fork(), messages_before_fault, outcome: Outcome::Refused };
        let mut host = host(library);
        let mut client_events = Vec::new();
        let mut server_events = Vec::new();

        for now in (0..4000).step_by(50).map(Time::from_millis) {
            let frame_end = now + Time::from_millis(50);
            client.advance(frame_end, &mut host, &mut client_events);
            for message in client.messages() {
                transport.deliver(&message, |message| server.receive(now, message));
            }
            server.advance(frame_end, &mut host, &mut server_events);
            for message in server.messages() {
                transport.deliver(&message, |message| client.receive(message, &mut host, &mut client_events));
            }
            for message in server.proxy_messages() {
                transport.deliver(&message, |message| proxy.receive(now, message, &mut Vec::new()));
            }
        }

        inspect(client.actor(), &client_events);
        inspect(server.actor(), &server_events);
        transport.outcome
    });
}

fn mutated_template(random: &mut Rng) -> String {
    const TEMPLATES: [&str; 3] = [
        "{+Magnitude%} damage at level {Level}",
        "{Ability.Property.DamageScale} × {stacks}",
        "{{Magnitude}} {+%} 火{}",
    ];
    const PIECES: [&str; 12] = ["{", "}", "+", "%", "{+", "%}", "{Magnitude}", "Level", "é", "İ", "🔥", "\0"];
    let mut letters: Vec<char> = random.choice(TEMPLATES).unwrap().chars().collect();
    for _ in 0..random.u8(1..=8) {
        let start = random.usize(..=letters.len());
        let end = letters.len().min(start + random.usize(..3));
        let piece = if random.bool() { random.choice(PIECES).unwrap().into() } else { random.char(..).to_string() };
        letters.splice(start..end, piece.chars());
    }
    letters.into_iter().collect()
}

#[test]
fn a_mutated_tooltip_template_shows_finite_numbers_and_keeps_the_rest() {
    static BUNDLE: LazyLock<combowright_runtime::assets::Bundle> = LazyLock::new(|| fixture().parsed_bundle());
    fuzz("tooltips", |random| {
        let template = mutated_template(random);
        let numbers = [0.0, -0.001, 0.15, 1e15, 1e308, -1e308];
        let mut augment =
            damage_scale("additive", json!({ "value": random.choice(numbers), "per_level": random.choice(numbers) }));
        crate::fixture::merge(
            &mut augment,
            json!({ "category": "A", "level": random.u8(..4), "description": template }),
        );
        let mut bundle = BUNDLE.clone();
        bundle.augments.insert("charm".into(), serde_json::from_value(augment).unwrap());
        let library = Library::new(&bundle);
        let mut view = AbilityView::new(&library, "jab", 1).unwrap();
        view.equip("charm", Pool::Fixed).unwrap();

        let tooltip = view.tooltip("charm").unwrap();

        for word in ["inf", "NaN"] {
            assert!(tooltip.matches(word).count() <= template.matches(word).count(), "{template:?} gave {tooltip:?}");
        }
        let is_known = |name: &str| {
            view.property(name).is_some()
                || ["Level", "Stacks", "Magnitude"].iter().any(|token| token.eq_ignore_ascii_case(name))
        };
        let known_tokens = Augment::tokens_in(&template).filter(|name| is_known(&template[name.clone()])).count();
        assert_eq!(tooltip.matches('{').count(), template.matches('{').count() - known_tokens, "{template:?}");
        if known_tokens == 0 {
            assert_eq!(tooltip, template);
            return Outcome::Refused;
        }
        Outcome::Accepted
    });
}
