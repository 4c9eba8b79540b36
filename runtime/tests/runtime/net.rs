//! What a server accepts: leniency, claimed holds, and messages that are forged or repeated.

use combowright_runtime::net::{Client, Message, Proxy, Server};
use combowright_runtime::{Error, PreviewHost, Time};
use serde_json::{Value, json};

use crate::fixture::{Fixture, Trace, fixture};

/// The messages of a client that plays a script, as JSON to tamper with.
pub fn sent(fixture: &Fixture, script: &str) -> Vec<Value> {
    let mut client = Client::new(fixture.actor(""));
    for (stamp, input) in fixture.inputs(script) {
        client.push(stamp, input).unwrap();
    }
    client.advance(
        Time::from_millis(10_000),
        &mut PreviewHost::new(&fixture.library(), &Default::default()),
        &mut Vec::new(),
    );
    client.messages().iter().map(|message| json!(message)).collect()
}

/// What a server at 100 ms ping makes of messages that arrive at these milliseconds. They are numbered afresh.
pub fn served(fixture: &Fixture, messages: Vec<Value>, arrivals: &[i64]) -> Trace {
    let mut server = Server::new(fixture.actor(""));
    let library = fixture.library();
    let mut events = Vec::new();
    server.set_ping(Time::from_millis(100));
    assert_eq!(messages.len(), arrivals.len());
    for (sequence, (mut message, &arrival)) in messages.into_iter().zip(arrivals).enumerate() {
        message["sequence"] = sequence.into();
        server.receive(Time::from_millis(arrival), serde_json::from_value(message).unwrap()).unwrap();
    }
    server.advance(Time::from_millis(10_000), &mut PreviewHost::new(&library, &Default::default()), &mut events);
    Trace::new(&events, &library)
}

#[test]
fn a_request_80_ms_late_passes_and_one_81_ms_late_fails() {
    let late = |arrival| served(&fixture(), sent(&fixture(), "0 L; 0.79 L"), &[0, arrival]);

    assert_eq!(late(880).steps(), "0.88 two");
    assert_eq!(late(880).of("request_accepted key late"), "0 1; 0.88 2 0.08");
    assert_eq!(late(881).steps(), "");
    assert_eq!(late(881).of("request_rejected key reason"), "0.961 2 late");
}

#[test]
fn an_early_request_waits_up_to_the_leniency() {
    let early = |arrival| served(&fixture(), sent(&fixture(), "0 L; 0.4 L"), &[0, arrival]).steps();

    assert_eq!([early(320), early(319)], ["0.4 two", ""]);
}

#[test]
fn leniency_prolongs_nothing_and_a_late_request_takes_the_combo_up_again() {
    let grants = json!([{ "augments": [{ "augment": "boost", "lifetime": "until_combo_ends" }] }]);
    let fixture = fixture()
        .augment("boost", crate::fixture::damage_scale("additive", json!(1)))
        .entry(json!({ "grants": grants }))
        .step_two_transitions(json!([{ "to": "three", "input": "L" }]));

    let trace = served(&fixture, sent(&fixture, "0 L; 0.5 L; 1.49 L"), &[0, 500, 1550]);

    assert_eq!(trace.of("combo_reset"), "1.5; 2.55");
    assert_eq!(trace.hits(), "0.2 10; 0.8 40; 1.85 60");
}

#[test]
fn a_claim_029_s_too_long_passes_and_one_031_s_too_long_ends_the_swing() {
    let charge = json!({ "input": "L", "ability": "hook", "levels": [{ "min": 0.75, "damage": 2 }] });
    let fixture =
        fixture().with(json!({ "weapons": { "w": { "charge": { "Hand": charge } } } })).hero(json!({ "weapon": "w" }));
    let claim = |held: f64| {
        let mut messages = sent(&fixture, "0 L; 0.5 release L");
        messages[1]["body"]["turn"]["requests"][0]["action"]["release"]["held"] = held.into();
        served(&fixture, messages, &[0, 500])
    };

    assert_eq!(claim(0.79).hits(), "0.8 60");
    assert_eq!(claim(0.81).of("request_rejected reason"), "0.5 claim");
    assert_eq!(claim(0.81).of("charge_cancelled"), "0.5");
    assert_eq!(claim(0.81).hits(), "");
    assert_eq!(claim(-5.0).of("charge_released held"), "0.5 0");
}

#[test]
fn a_repeated_or_foreign_message_is_refused() {
    let message = |fixture: &Fixture| serde_json::from_value::<Message>(sent(fixture, "0 L").remove(0)).unwrap();
    let mut server = Server::new(fixture().actor(""));
    let own = message(&fixture());

    assert_eq!(
        server.receive(Time::ZERO, message(&fixture().ability("jab", json!({ "cooldown": 1 })))),
        Err(Error::OtherBundle)
    );
    assert_eq!(server.receive(Time::ZERO, server.late_join_message()), Err(Error::Misdirected));
    assert_eq!(
        [server.receive(Time::ZERO, own.clone()), server.receive(Time::ZERO, own.clone())],
        [Ok(()), Err(Error::OutOfOrder)]
    );
    assert_eq!(
        Proxy::new(fixture().library()).receive(Time::ZERO, own.clone(), &mut Vec::new()),
        Err(Error::Misdirected)
    );

    let mut bytes = own.to_bytes();

    assert!(Message::from_bytes(&bytes).is_ok());

    bytes[12] ^= 1;

    assert_eq!(Message::from_bytes(&bytes).unwrap_err(), Error::Damaged);
}

#[test]
fn a_request_sent_again_under_a_new_number_gains_nothing() {
    let fixture =
        fixture().step_two_transitions(json!([{ "to": "two", "input": "L" }])).ability("jab", json!({ "cooldown": 5 }));
    let honest = sent(&fixture, "0 L; 0.5 L; 1 L");
    let mut twice = [0, 0, 1, 1, 2, 2].map(|index| honest[index].clone());
    let played = |messages: &[Value]| served(&fixture, messages.into(), &[0, 1, 500, 501, 1000, 1001]).abilities();

    // Repeated presses put the server's count of them out, so that later requests name the wrong ones.
    assert_eq!(played(&twice), "0 jab");

    for message in twice.iter_mut().skip(1).step_by(2) {
        message["body"]["turn"]["inputs"] = json!([]);
    }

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
                if !items.is_empty() && random.bool() {
                    items.push(items[0].clone());
                }
                for item in items {
                    forge(item, random);
                }
            }
            Value::Object(fields) => {
                for field in fields.values_mut() {
                    forge(field, random);
                }
            }
            _ => {}
        }
    }
    // The hook is behind a tag that nobody has, and the stamina pays for one cross.
    let fixture = fixture()
        .step_two_transitions(
            json!([{ "to": "two", "input": "L" }, { "to": "three", "input": "L", "tags": { "all": ["Never"] } }]),
        )
        .ability("cross", json!({ "cost": { "Stamina": 30 } }));
    let honest = sent(&fixture, "0 L; 0.5 L; 1 L");
    let mut crosses = 0;

    for seed in 0..300 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut messages = [0, 1, 1, 2, 1].map(|index| honest[index].clone());
        for message in &mut messages[1..] {
            forge(&mut message["body"], &mut random);
        }
        let trace = served(&fixture, messages.into(), &[0, random.i64(0..500), 500, 1000, 1100]);
        let steps = trace.steps();
        assert!(steps.len() <= "0.500 two".len() && !steps.contains("three") && !steps.starts_with("0.3"), "{steps}");
        crosses += usize::from(!steps.is_empty());
    }
    assert!(crosses > 50, "{crosses}");
}
