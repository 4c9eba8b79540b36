//! One small project that each test patches, and a short way to play it.

use std::sync::Arc;

use combowright_runtime::assets::{Bundle, CueAction, Recording};
use combowright_runtime::{Actor, Cast, Event, Input, Library, Playback, Time};
use serde_json::{Value, json};

/// `jab` opens the combo `c` from 0.4 to 0.8, and L leads on to the step `two`. Every ability lasts a second.
#[derive(Clone)]
pub struct Fixture {
    pub bundle: Value,
    pub recording: Value,
}

pub fn fixture() -> Fixture {
    let slots = ["temp", "fixed", "fixed"].map(|pool| json!({ "category": "A", "pool": pool }));
    let attack = |at: f64, damage: u32| {
        let hit = json!({ "at": at, "damage": damage });
        json!({ "montage": { "length": 1 }, "hits": [hit], "slots": slots })
    };
    let phases = json!({ "startup_end": 0.2, "active_start": 0.2, "active_end": 0.4, "recovery_end": 1 });
    let step = |ability: &str| json!({ "ability": ability, "phases": phases, "window": { "open": 0.4, "close": 1 } });
    let inputs = ["L", "H", "D"].map(|id| json!({ "id": id, "tag": format!("Input.{id}") }));
    let bundle = json!({
        "settings": { "inputs": inputs, "attributes": ["Health", "MaxHealth", "Stamina", "MaxStamina"] },
        "abilities": {
            "jab": attack(0.2, 10), "cross": attack(0.3, 20), "hook": attack(0.3, 30),
            "dodge": { "montage": { "length": 1 }, "interrupts": true }
        },
        "combos": { "c": {
            "entry": [{ "to": "two", "input": "L" }],
            "steps": { "two": step("cross"), "three": step("hook") },
            "ends": { "done": {} }
        } },
        "characters": { "hero": {
            "abilities": [{ "ability": "jab", "input": "Input.L" }, { "ability": "dodge", "input": "Input.D" }],
            "attributes": { "Health": 100, "MaxHealth": 100, "Stamina": 50, "MaxStamina": 100 }
        } }
    });
    Fixture { bundle, recording: json!({ "character": "hero" }) }
        .ability("jab", json!({ "combo": { "defaults": ["c"], "window": { "open": 0.4, "close": 0.8 } } }))
}

/// Puts a patch into a value, object by object.
pub fn merge(into: &mut Value, patch: Value) {
    match (into, patch) {
        (Value::Object(into), Value::Object(patch)) => {
            for (key, value) in patch {
                merge(into.entry(key).or_insert(Value::Null), value);
            }
        }
        (into, patch) => *into = patch,
    }
}

impl Fixture {
    pub fn with(mut self, patch: Value) -> Self {
        merge(&mut self.bundle, patch);
        self
    }

    pub fn settings(self, patch: Value) -> Self {
        self.with(json!({ "settings": patch }))
    }

    pub fn ability(self, id: &str, patch: Value) -> Self {
        self.with(json!({ "abilities": { id: patch } }))
    }

    pub fn augment(self, id: &str, patch: Value) -> Self {
        self.with(json!({ "augments": { id: { "category": "A" } } })).with(json!({ "augments": { id: patch } }))
    }

    pub fn combo(self, patch: Value) -> Self {
        self.with(json!({ "combos": { "c": patch } }))
    }

    pub fn step(self, id: &str, patch: Value) -> Self {
        self.combo(json!({ "steps": { id: patch } }))
    }

    /// Patches the handshake's one transition.
    pub fn entry(mut self, patch: Value) -> Self {
        merge(&mut self.bundle["combos"]["c"]["entry"][0], patch);
        self
    }

    /// The transitions of the step `two`.
    pub fn step_two_transitions(self, transitions: Value) -> Self {
        self.step("two", json!({ "transitions": transitions }))
    }

    pub fn hero(self, patch: Value) -> Self {
        self.with(json!({ "characters": { "hero": patch } }))
    }

    /// Adds to the ability set.
    pub fn bind(mut self, entry: Value) -> Self {
        self.bundle["characters"]["hero"]["abilities"].as_array_mut().unwrap().push(entry);
        self
    }

    /// Gives `jab` a loadout.
    pub fn loadout(mut self, augments: &[&str]) -> Self {
        self.bundle["characters"]["hero"]["abilities"][0]["augments"] = json!(augments);
        self
    }

    pub fn recording_with(mut self, patch: Value) -> Self {
        merge(&mut self.recording, patch);
        self
    }

    /// Adds another hero to the recording, with a script of its own.
    pub fn against(self, name: &str, position: [f64; 2], script: &str) -> Self {
        let inputs = self.recording(script).inputs;
        self.with_other(json!({ "name": name, "position": position, "inputs": inputs }))
    }

    /// Adds someone to the recording. Unless the patch says otherwise, it is a hero named "foe", 1.5 m ahead.
    pub fn with_other(self, patch: Value) -> Self {
        let mut other = json!({ "name": "foe", "character": "hero" });
        merge(&mut other, patch);
        let mut others = self.recording["others"].as_array().cloned().unwrap_or_default();
        others.push(other);
        self.recording_with(json!({ "others": others }))
    }

    /// Patches the one hit of an ability.
    pub fn hit(mut self, ability: &str, patch: Value) -> Self {
        merge(&mut self.bundle["abilities"][ability]["hits"][0], patch);
        self
    }

    pub fn parsed_bundle(&self) -> Bundle {
        serde_json::from_value(self.bundle.clone()).unwrap()
    }

    pub fn library(&self) -> Arc<Library> {
        Arc::new(Library::new(&self.parsed_bundle()))
    }

    /// `script` is cues between semicolons: a time, then an input to press, or a cue's key and its value.
    pub fn recording(&self, script: &str) -> Recording {
        let cue = |text: &str| {
            let (t, action) = text.trim().split_once(' ').unwrap();
            let (key, value) = action.split_once(' ').unwrap_or(("press", action));
            json!({ "t": t.parse::<f64>().unwrap(), key: serde_json::from_str(value).unwrap_or(json!(value)) })
        };
        let mut recording = self.recording.clone();
        recording["inputs"] = script.split(';').filter(|text| !text.trim().is_empty()).map(cue).collect();
        serde_json::from_value(recording).unwrap()
    }

    /// The stamped inputs of a script that changes no stand-in.
    pub fn inputs(&self, script: &str) -> Vec<(Time, Input)> {
        let stamped = self.recording(script).inputs.into_iter().map(|cue| match cue.action {
            CueAction::Input(input) => (cue.t, input),
            other => panic!("{other:?} is not an input"),
        });
        stamped.collect()
    }

    /// The hero at time 0, with a script's inputs pushed, for a test that brings its own host.
    pub fn actor(&self, script: &str) -> Actor {
        let mut actor = Actor::spawn(self.library(), "hero", 0, Time::ZERO).unwrap();
        for (stamp, input) in self.inputs(script) {
            actor.push(stamp, input).unwrap();
        }
        actor
    }

    pub fn play(&self, script: &str) -> Trace {
        let library = self.library();
        let recording = self.recording(script);
        let events = Playback::new(library.clone(), &recording).unwrap().finish().unwrap();
        let cast = Cast::of(&recording);
        Trace(events.iter().map(|event| cast.to_json(event, &library)).collect())
    }

    /// The character and the targets after the instant at that many milliseconds.
    pub fn played_to(&self, script: &str, millis: i64) -> Playback {
        let mut playback = Playback::new(self.library(), &self.recording(script)).unwrap();
        playback.run_through(Time::from_millis(millis), &mut Vec::new()).unwrap();
        playback
    }
}

/// An augment that mutates the damage scale.
pub fn damage_scale(op: &str, magnitude: Value) -> Value {
    json!({ "mutations": [mutation("DamageScale", op, magnitude)] })
}

/// A mutation of one of the built-in properties.
pub fn mutation(property: &str, op: &str, magnitude: Value) -> Value {
    json!({ "kind": "property", "target": format!("Ability.Property.{property}"), "op": op, "magnitude": magnitude })
}

/// The lines of a trace, with short ways to say what they should be.
pub struct Trace(pub Vec<Value>);

impl Trace {
    pub fn new(events: &[Event], library: &Library) -> Self {
        Self(events.iter().map(|event| event.to_json(library)).collect())
    }

    /// `query` is an event and some of its fields. For each such event: its time, and those of them that it has.
    pub fn of(&self, query: &str) -> String {
        let (event, fields) = query.split_once(' ').unwrap_or((query, ""));
        let word = |value: &Value| match (value.as_f64(), value.as_str()) {
            (Some(number), _) => ((number * 1e6).round() / 1e6).to_string(),
            (_, Some(text)) => text.to_owned(),
            _ => value.to_string(),
        };
        let line = |found: &Value| {
            ["t"]
                .into_iter()
                .chain(fields.split(' '))
                .filter_map(|field| found.get(field))
                .map(word)
                .collect::<Vec<_>>()
                .join(" ")
        };
        self.0.iter().filter(|found| found["event"] == event).map(line).collect::<Vec<_>>().join("; ")
    }

    /// The events of one instant, in order.
    pub fn instant(&self, t: f64) -> String {
        let events = self.0.iter().filter(|found| found["t"] == t).filter_map(|found| found["event"].as_str());
        events.collect::<Vec<_>>().join(" ")
    }

    pub fn abilities(&self) -> String {
        self.of("ability_activated ability")
    }

    pub fn steps(&self) -> String {
        self.of("step_entered step")
    }

    pub fn hits(&self) -> String {
        self.of("hit damage")
    }

    pub fn expired(&self) -> String {
        self.of("press_expired reason by")
    }
}
