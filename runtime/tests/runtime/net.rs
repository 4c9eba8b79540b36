//! What a server accepts: leniency, claimed holds, and messages that are forged or repeated.

use combowright_runtime::assets::CueAction;
use combowright_runtime::net::{Client, Message, Proxy, Server};
use combowright_runtime::{Actor, Error, Stage, Time};
use serde_json::{Value, json};

use crate::scene::{Scene, Trace, scene};

fn spawn(scene: &Scene) -> Actor {
    Actor::spawn(scene.library(), "hero", 0, Time::ZERO).unwrap()
}

/// The messages of a client that plays a script, as JSON to tamper with.
pub fn sent(scene: &Scene, script: &str) -> Vec<Value> {
    let mut client = Client::new(spawn(scene));
    for cue in scene.cues(script).inputs {
        let CueAction::Input(input) = cue.action else { unreachable!() };
        client.push(cue.t, input).unwrap();
    }
    client.advance(Time::from_millis(10_000), &mut Stage::new(&scene.library(), &Default::default()), &mut Vec::new());
    client.messages().iter().map(|message| json!(message)).collect()
}

/// What a server at 100 ms ping makes of messages that arrive at these milliseconds. They are numbered afresh.
pub fn served(scene: &Scene, messages: Vec<Value>, arrivals: &[i64]) -> Trace {
    let (mut server, library, mut events) = (Server::new(spawn(scene)), scene.library(), Vec::new());
    server.set_ping(Time::from_millis(100));
    assert_eq!(messages.len(), arrivals.len());
    for (sequence, (mut message, &arrival)) in messages.into_iter().zip(arrivals).enumerate() {
        message["sequence"] = sequence.into();
        server.receive(Time::from_millis(arrival), serde_json::from_value(message).unwrap()).unwrap();
    }
    server.advance(Time::from_millis(10_000), &mut Stage::new(&library, &Default::default()), &mut events);
    Trace(events.iter().map(|event| event.to_json(&library)).collect())
}

#[test]
fn a_request_80_ms_late_passes_and_one_81_ms_late_fails() {
    let late = |arrival| served(&scene(), sent(&scene(), "0 L; 0.79 L"), &[0, arrival]);
    assert_eq!(
        (late(880).steps(), late(880).of("request_accepted key late")),
        ("0.88 two".into(), "0 1; 0.88 2 0.08".into())
    );
    assert_eq!(
        (late(881).steps(), late(881).of("request_rejected key reason")),
        (String::new(), "0.961 2 late".into())
    );
}

#[test]
fn an_early_request_waits_up_to_the_leniency() {
    let early = |arrival| served(&scene(), sent(&scene(), "0 L; 0.4 L"), &[0, arrival]).steps();
    assert_eq!([early(320), early(319)], ["0.4 two", ""]);
}

#[test]
fn leniency_prolongs_nothing_and_a_late_request_takes_the_combo_up_again() {
    let grants = json!([{ "augments": [{ "augment": "boost", "lifetime": "until_combo_ends" }] }]);
    let scene = scene()
        .augment("boost", crate::scene::scale("additive", json!(1)))
        .entry(json!({ "grants": grants }))
        .onward(json!([{ "to": "three", "input": "L" }]));
    let trace = served(&scene, sent(&scene, "0 L; 0.5 L; 1.49 L"), &[0, 500, 1550]);
    assert_eq!((trace.of("combo_reset"), trace.hits()), ("1.5; 2.55".into(), "0.2 10; 0.8 40; 1.85 60".into()));
}

#[test]
fn a_claim_029_s_too_long_passes_and_one_031_s_too_long_ends_the_swing() {
    let charge = json!({ "input": "L", "ability": "hook", "levels": [{ "min": 0.75, "damage": 2 }] });
    let scene =
        scene().with(json!({ "weapons": { "w": { "charge": { "Hand": charge } } } })).hero(json!({ "weapon": "w" }));
    let claim = |held: f64| {
        let mut messages = sent(&scene, "0 L; 0.5 release L");
        messages[1]["body"]["turn"]["requests"][0]["action"]["release"]["held"] = held.into();
        served(&scene, messages, &[0, 500])
    };
    assert_eq!(claim(0.79).hits(), "0.8 60");
    assert_eq!(
        (claim(0.81).of("request_rejected reason"), claim(0.81).of("charge_cancelled"), claim(0.81).hits()),
        ("0.5 claim".into(), "0.5".into(), String::new())
    );
    assert_eq!(claim(-5.0).of("charge_released held"), "0.5 0");
}

#[test]
fn a_repeated_or_foreign_message_is_refused() {
    let message = |scene: &Scene| serde_json::from_value::<Message>(sent(scene, "0 L").remove(0)).unwrap();
    let (mut server, own) = (Server::new(spawn(&scene())), message(&scene()));
    assert_eq!(
        server.receive(Time::ZERO, message(&scene().ability("jab", json!({ "cooldown": 1 })))),
        Err(Error::OtherBundle)
    );
    assert_eq!(server.receive(Time::ZERO, server.present_view()), Err(Error::Misdirected));
    assert_eq!(
        [server.receive(Time::ZERO, own.clone()), server.receive(Time::ZERO, own.clone())],
        [Ok(()), Err(Error::OutOfOrder)]
    );
    assert_eq!(
        Proxy::new(scene().library()).receive(Time::ZERO, own.clone(), &mut Vec::new()),
        Err(Error::Misdirected)
    );
    let mut bytes = own.to_bytes();
    assert!(Message::from_bytes(&bytes).is_ok());
    bytes[12] ^= 1;
    assert_eq!(Message::from_bytes(&bytes).unwrap_err(), Error::Damaged);
}

#[test]
fn a_request_sent_again_under_a_new_number_gains_nothing() {
    let scene = scene().onward(json!([{ "to": "two", "input": "L" }])).ability("jab", json!({ "cooldown": 5 }));
    let honest = sent(&scene, "0 L; 0.5 L; 1 L");
    let mut twice = [0, 0, 1, 1, 2, 2].map(|index| honest[index].clone());
    let played = |messages: &[Value]| served(&scene, messages.into(), &[0, 1, 500, 501, 1000, 1001]).abilities();
    // Repeated presses put the server's count of them out, so that later requests name the wrong ones.
    assert_eq!(played(&twice), "0 jab");
    twice.iter_mut().skip(1).step_by(2).for_each(|message| message["body"]["turn"]["inputs"] = json!([]));
    assert_eq!(played(&twice), "0 jab; 0.5 cross; 1 cross");
}

#[test]
fn forged_requests_gain_nothing_and_never_panic() {
    fn forge(value: &mut Value, random: &mut fastrand::Rng) {
        match value {
            Value::Number(number) if random.u8(..4) == 0 => {
                *value = if number.is_f64() {
                    json!(random.f64() * 9.0)
                } else {
                    json!(random.choice([0, 1, 2, 3, 4_000_000_000_u32]))
                }
            }
            Value::Array(items) => {
                items.extend(items.first().filter(|_| random.bool()).cloned());
                items.iter_mut().for_each(|item| forge(item, random))
            }
            Value::Object(fields) => fields.values_mut().for_each(|field| forge(field, random)),
            _ => {}
        }
    }
    // The hook is behind a tag that nobody has, and the stamina pays for one cross.
    let scene = scene()
        .onward(json!([{ "to": "two", "input": "L" }, { "to": "three", "input": "L", "tags": { "all": ["Never"] } }]))
        .ability("cross", json!({ "cost": { "Stamina": 30 } }));
    let (honest, mut crosses) = (sent(&scene, "0 L; 0.5 L; 1 L"), 0);
    for seed in 0..300 {
        let (mut random, mut messages) =
            (fastrand::Rng::with_seed(seed), [0, 1, 1, 2, 1].map(|index| honest[index].clone()));
        messages[1..].iter_mut().for_each(|message| forge(&mut message["body"], &mut random));
        let trace = served(&scene, messages.into(), &[0, random.i64(0..500), 500, 1000, 1100]);
        let steps = trace.steps();
        assert!(steps.len() <= "0.500 two".len() && !steps.contains("three") && !steps.starts_with("0.3"), "{steps}");
        crosses += usize::from(!steps.is_empty());
    }
    assert!(crosses > 50, "{crosses}");
}
