//! A new bundle online: its hash, and swapping to it while messages are on their way.

use std::collections::VecDeque;
use std::sync::Arc;

use combowright_runtime::assets::Bundle;
use combowright_runtime::net::{Client, Message, Proxy, Server};
use combowright_runtime::{Error, Event, Library, PreviewHost, Time};
use serde_json::{Value, json};

use crate::fixture::{Fixture, Trace, fixture};

const FRAME: Time = Time::from_millis(10);
const HALF_PING: Time = Time::from_millis(30);

/// A newer export, in which every ability has another id and the jab does more damage.
fn newer() -> Fixture {
    fixture().ability("a_first", json!({})).hit("jab", json!({ "damage": 99 }))
}

/// Messages on their way, each with when it arrives.
#[derive(Default)]
struct Wire(VecDeque<(Time, Message)>);

impl Wire {
    fn carry(&mut self, now: Time, sent: Vec<Message>) -> Vec<Message> {
        self.0.extend(sent.iter().map(|message| (now + HALF_PING, Message::from_bytes(&message.to_bytes()).unwrap())));
        std::iter::from_fn(|| self.0.pop_front_if(|(arrives, _)| *arrives <= now)).map(|(_, it)| it).collect()
    }
}

/// What each role did, and when it had the newer library.
#[derive(Default)]
struct Role {
    lines: Vec<Value>,
    swapped: Option<f64>,
}

impl Role {
    fn note(&mut self, events: &mut Vec<Event>, library: &Library) {
        self.lines.extend(events.drain(..).map(|event| event.to_json(library)));
    }

    fn note_swap(&mut self, now: Time, has_swapped: Result<bool, Error>) {
        if has_swapped.unwrap() {
            self.swapped.get_or_insert(now.seconds());
        }
    }

    fn trace(&self) -> Trace {
        Trace(self.lines.clone())
    }
}

/// Plays for 8 seconds. The client, the server and the proxy are handed the newer library from these milliseconds on.
fn play(script: &str, servers_script: &str, handed: [i64; 3]) -> [Role; 3] {
    let (old, new) = (fixture().library(), newer().library());
    let mut client = Client::new(fixture().actor(script));
    let mut server = Server::new(fixture().actor(""));
    let mut proxy = Proxy::new(old.clone());
    server.set_ping(HALF_PING + HALF_PING);
    for (stamp, input) in fixture().inputs(servers_script) {
        server.push(stamp, input).unwrap();
    }
    let mut host = PreviewHost::new(&old, &Default::default());
    let [mut to_client, mut to_server, mut to_proxy] = <[Wire; 3]>::default();
    let [mut of_client, mut of_server, mut of_proxy] = <[Role; 3]>::default();
    let mut events = Vec::new();
    for now in (1..800).map(|frame| FRAME.scaled(frame.into())) {
        let [client_has_it, server_has_it, proxy_has_it] = handed.map(|millis| now >= Time::from_millis(millis));
        client.advance(now, &mut host, &mut events);
        for message in to_client.carry(now, server.messages()) {
            client.receive(message, &mut host, &mut events).unwrap();
        }
        of_client.note(&mut events, client.actor().library());
        if client_has_it {
            of_client.note_swap(now, client.swap_library(&new));
        }
        let servers_now = now - HALF_PING;
        for message in to_server.carry(now, client.messages()) {
            server.receive(servers_now - FRAME, message).unwrap();
        }
        server.advance(servers_now, &mut host, &mut events);
        of_server.note(&mut events, server.actor().library());
        if server_has_it {
            of_server.note_swap(now, server.swap_library(&new));
        }
        if proxy_has_it {
            proxy.swap_library(&new);
        }
        for message in to_proxy.carry(now, server.proxy_messages()) {
            proxy.receive(now, message, &mut events).unwrap();
        }
        of_proxy.note(&mut events, if proxy_has_it { &new } else { &old });
    }
    [of_client, of_server, of_proxy]
}

fn damages(role: &Role) -> Vec<f64> {
    role.lines.iter().filter(|line| line["event"] == "hit").map(|line| line["damage"].as_f64().unwrap()).collect()
}

#[test]
fn both_sides_swap_between_the_same_two_moves_whoever_has_the_library_first() {
    const SCRIPT: &str = "0 L; 0.5 L; 1.52 L; 2 L; 3.02 L; 5 L";
    for client_has_it in (0..3000).step_by(290) {
        for server_has_it in (0..3000).step_by(370) {
            let [client, server, proxy] = play(SCRIPT, "", [client_has_it, server_has_it, 300]);

            let case = format!("{client_has_it} {server_has_it}");
            assert!(client.swapped.is_some() && server.swapped > client.swapped, "{case}");
            assert_eq!(damages(&client), damages(&server), "{case}");
            assert_eq!((damages(&client).len(), damages(&client)[5]), (6, 99.0), "{case}");
            assert_eq!(client.trace().of("rolled_back"), "", "{case}");
            let activated = proxy.lines.iter().filter(|line| line["event"] == "ability_activated");
            let names: Vec<_> = activated.map(|line| line["ability"].as_str().unwrap()).collect();
            assert_eq!(names, ["jab", "cross", "jab", "cross", "jab", "jab"], "{case}");
        }
    }
}

#[test]
fn neither_side_swaps_alone() {
    for handed in [[0, 9000, 9000], [9000, 0, 9000]] {
        let [client, server, _] = play("1 L", "", handed);

        assert_eq!((client.swapped, server.swapped), (None, None));
        assert_eq!(damages(&server), [10.0]);
    }
}

#[test]
fn what_the_server_did_during_the_swap_still_reaches_the_client() {
    let [client, ..] = play("", r#"0.98 take_hit {"damage": 30}"#, [1000, 0, 0]);

    assert_eq!(client.swapped, Some(1.0));
    assert!(client.trace().of("attribute_changed attribute to").ends_with("Health 70"));
}

#[test]
fn a_library_without_the_character_is_refused_at_once() {
    let empty = Arc::new(Library::new(&Bundle::default()));

    assert!(Server::new(fixture().actor("")).swap_library(&empty).is_err());
    assert!(Client::new(fixture().actor("")).swap_library(&empty).is_err());
}

#[test]
fn the_hash_is_of_what_a_bundle_says_and_not_of_how_it_is_written() {
    let hash = |text: &str| Library::new(&Bundle::from_json(text).unwrap()).content_hash();
    let plain = r#"{"format":1,"settings":{},"abilities":{"a":{"cooldown":0.5,"custom":{"x":1,"y":[20,"é"]}},"b":{}}}"#;
    let resaved = "{ \"abilities\": { \"b\": { \"play_rate\": 1.0 },\r\n \"a\": { \"custom\": { \"y\": [2e1, \"\\u00e9\"], \"x\": 1.0 },
        \"cooldown\": 5e-1 } }, \"settings\": {}, \"$schema\": \"elsewhere.json\", \"format\": 1 }";

    assert_eq!(hash(plain), hash(resaved));
    for (old, new) in [("0.5", "0.6"), ("\"x\":1", "\"x\":1.5"), ("\"b\"", "\"c\"")] {
        assert_ne!(hash(plain), hash(&plain.replace(old, new)));
    }
}
