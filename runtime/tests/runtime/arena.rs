//! A game with moving targets and several attackers, driven frame by frame. `runtime/c/tests/arena.c` is its twin.

use combowright_runtime::net::{Client, Server};
use combowright_runtime::{
    AbilityId, Actor, Context, Event, EventKind, Host, IncomingHit, Input, Strike, TagId, TargetChange, TargetId, Time,
};
use serde_json::json;

use crate::fixture::{Fixture, Trace, fixture};

const FRAME_RATES: [u32; 3] = [30, 60, 144];

// A double cannot tell these ids apart.
const OPPONENT: TargetId = TargetId(u64::MAX);
const RUNNER: TargetId = TargetId(u64::MAX - 1);
const ARCHER: TargetId = TargetId(u64::MAX - 2);

fn ms(millis: i64) -> Time {
    Time::from_millis(millis)
}

/// A stretch of time for which a target is in reach.
struct Visit {
    target: TargetId,
    during: std::ops::Range<Time>,
}

fn visit(target: TargetId, from: i64, until: i64) -> Visit {
    Visit { target, during: ms(from)..ms(until) }
}

#[derive(Default)]
struct Arena {
    visits: Vec<Visit>,
    /// When the opponent gains every tag.
    tagged_from: Option<Time>,
    /// The time at which the world stands, in a game that moves it once a frame.
    frame_time: Option<Time>,
    struck: Vec<TargetId>,
    affected: Vec<TargetId>,
    questions: usize,
}

impl Arena {
    fn visited_by(visits: impl Into<Vec<Visit>>) -> Self {
        Self { visits: visits.into(), ..Self::default() }
    }
}

impl Host for Arena {
    fn in_reach(&mut self, context: Context<'_>, _: AbilityId, _: Option<usize>, found: &mut Vec<TargetId>) {
        self.questions += 1;
        let now = self.frame_time.unwrap_or(context.now);
        found.extend(self.visits.iter().filter(|visit| visit.during.contains(&now)).map(|visit| visit.target));
    }

    fn strike(&mut self, _: Context<'_>, strike: &Strike) -> f64 {
        self.struck.push(strike.target);
        strike.damage
    }

    fn opponent(&self) -> Option<TargetId> {
        Some(OPPONENT)
    }

    fn has_tag(&self, context: Context<'_>, _: TargetId, _: TagId) -> bool {
        self.tagged_from.is_some_and(|from| from <= context.now)
    }

    fn affect(&mut self, _: Context<'_>, target: TargetId, _: TargetChange) {
        self.affected.push(target);
    }
}

/// The jab's hit is a window from 0.2 to 0.4.
fn sweeping() -> Fixture {
    fixture().ability("jab", json!({ "hits": [{ "at": 0.2, "until": 0.4, "damage": 10 }] }))
}

/// The start and end of each frame of two seconds.
fn frames(rate: u32) -> impl Iterator<Item = std::ops::Range<Time>> {
    let time = move |frame: u32| Time::from_seconds(f64::from(frame) / f64::from(rate));
    (0..2 * rate).map(move |frame| time(frame)..time(frame + 1))
}

fn play_events(mut actor: Actor, arena: &mut Arena, rate: u32) -> Vec<Event> {
    let mut events = Vec::new();
    for frame in frames(rate) {
        actor.advance(frame.end, arena, &mut events);
    }
    events
}

fn play(fixture: &Fixture, script: &str, arena: &mut Arena, rate: u32) -> Trace {
    Trace::new(&play_events(fixture.actor(script), arena, rate), &fixture.library())
}

#[test]
fn each_target_that_walks_into_a_hit_window_is_hit_once_as_it_arrives() {
    for rate in [1, 30, 60, 144] {
        let mut arena = Arena::visited_by([
            visit(OPPONENT, 0, 250),
            visit(OPPONENT, 330, 900),
            visit(RUNNER, 307, 312),
            visit(ARCHER, 399, 900),
        ]);

        let trace = play(&sweeping(), "0 L", &mut arena, rate);

        assert_eq!(trace.hits(), "0.2 10; 0.307 10; 0.399 10", "{rate} Hz");
        assert_eq!(arena.struck, [OPPONENT, RUNNER, ARCHER], "{rate} Hz");
    }
}

#[test]
fn a_game_with_a_moving_target_gives_the_previews_trace() {
    let fixture = sweeping().ability("jab", json!({ "hits": [{ "at": 0.2, "until": 0.4, "hitstop": 0.07 }] }));
    for (arrival, seconds) in [(300, "0.3"), (400, "0.4")] {
        let preview = fixture.play(&format!("0 in_reach false; 0 L; {seconds} in_reach true; 0.5 L"));
        for rate in FRAME_RATES {
            let mut arena = Arena::visited_by([visit(TargetId(0), arrival, 9000)]);

            let game = play(&fixture, "0 L; 0.5 L", &mut arena, rate);

            assert_eq!(game.0, preview.0, "{rate} Hz");
        }
    }
}

#[test]
fn in_a_world_that_moves_once_a_frame_the_hit_lands_in_the_frame_of_the_arrival() {
    for rate in FRAME_RATES {
        let mut actor = sweeping().actor("0 L");
        let mut arena = Arena::visited_by([visit(RUNNER, 300, 900)]);
        for frame in frames(rate) {
            arena.frame_time = Some(frame.end);

            actor.advance(frame.end, &mut arena, &mut Vec::new());

            assert_eq!(arena.struck.len(), usize::from(frame.end >= ms(300)), "{rate} Hz, {frame:?}");
        }
    }
}

#[test]
fn a_target_that_the_game_reports_only_once_is_hit() {
    struct Overlaps(Vec<TargetId>);
    impl Host for Overlaps {
        fn in_reach(&mut self, _: Context<'_>, _: AbilityId, _: Option<usize>, found: &mut Vec<TargetId>) {
            found.append(&mut self.0);
        }
    }
    let fixture = sweeping();
    let mut actor = fixture.actor("0 L");
    let mut events = Vec::new();
    actor.advance(ms(300), &mut Overlaps(Vec::new()), &mut events);

    actor.advance(ms(316), &mut Overlaps(vec![RUNNER, ARCHER]), &mut events);

    assert_eq!(Trace::new(&events, &fixture.library()).hits(), "0.3 10; 0.3 10");
}

#[test]
fn the_host_is_polled_only_while_a_window_is_open_and_a_bounded_number_of_times() {
    let mut arena = Arena::default();
    play(&fixture(), "0 L", &mut arena, 60);
    assert_eq!(arena.questions, 1);

    let mut frozen_in_its_window = sweeping().actor("0 L; 0.3 dilation 0");
    frozen_in_its_window.advance(Time::NEVER, &mut arena, &mut Vec::new());
    assert!(arena.questions < 20_000, "{}", arena.questions);
}

#[test]
fn a_character_restored_in_a_hit_window_still_finds_new_targets() {
    let fixture = sweeping();
    let mut actor = fixture.actor("0 L");
    let mut arena = Arena::visited_by([visit(OPPONENT, 0, 900), visit(RUNNER, 300, 350)]);
    actor.advance(ms(250), &mut arena, &mut Vec::new());

    let restored = Actor::restore(fixture.library(), &actor.save()).unwrap();
    play_events(restored, &mut arena, 60);

    assert_eq!(arena.struck, [OPPONENT, RUNNER]);
}

#[test]
fn a_transition_fires_as_the_target_gains_the_tag_that_it_waits_for() {
    let target_tags = json!({ "all": ["Airborne"] });
    let buffered = fixture().entry(json!({ "target_tags": target_tags }));
    let automatic = fixture().entry(json!({ "kind": "auto", "target_tags": target_tags }));
    for (fixture, script) in [(buffered, "0 L; 0.5 L"), (automatic, "0 L")] {
        for rate in FRAME_RATES {
            let mut arena = Arena { tagged_from: Some(ms(555)), ..Arena::default() };

            let trace = play(&fixture, script, &mut arena, rate);

            assert_eq!(trace.steps(), "0.555 two", "{script} at {rate} Hz");
        }
    }
}

#[test]
fn a_parry_acts_on_whoever_struck_or_else_on_the_opponent() {
    let stagger = json!({ "on": "target", "tags": ["Staggered"], "seconds": 1 });
    let fixture = fixture().settings(json!({ "defences": [{ "tag": "Parrying", "damage": 0, "applies": [stagger] }] }));
    for rate in FRAME_RATES {
        let mut actor = fixture.actor("0 add_tag Parrying");
        for attacker in [Some(ARCHER), Some(RUNNER), None] {
            let mut hit = IncomingHit::default();
            hit.attacker = attacker;
            actor.push(ms(100), Input::TakeHit(hit)).unwrap();
        }
        let restored = Actor::restore(fixture.library(), &actor.save()).unwrap();
        let mut arena = Arena::default();

        let events = play_events(restored, &mut arena, rate);

        assert_eq!(arena.affected, [ARCHER, RUNNER, OPPONENT]);
        assert_eq!(events[0].to_json(&fixture.library())["attacker"], ARCHER.0);
    }
}

#[test]
fn augments_act_on_the_target_that_the_games_event_names() {
    let counter = json!({ "on": "Augment.Event.Parry", "actions": [{ "kind": "deal_damage", "damage": 5 }] });
    let fixture = fixture().augment("thorns", json!({ "events": [counter] })).loadout(&["thorns"]);
    let named = json!({ "event": "Augment.Event.Parry", "target": ARCHER.0 });
    let unnamed = json!({ "event": "Augment.Event.Parry" });
    let mut arena = Arena::default();

    play(&fixture, &format!("0.1 broadcast {named}; 0.2 broadcast {unnamed}"), &mut arena, 60);

    assert_eq!(arena.struck, [ARCHER, OPPONENT]);
}

/// A client and its server, each with its own copy of the world and no delay between them.
struct Online {
    client: Client,
    server: Server,
    client_arena: Arena,
    server_arena: Arena,
    client_events: Vec<Event>,
}

impl Online {
    fn jabbing(client_arena: Arena, server_arena: Arena) -> Self {
        let mut client = Client::new(sweeping().actor(""));
        client.push(Time::ZERO, Input::Press("L".into())).unwrap();
        let server = Server::new(sweeping().actor(""));
        Self { client, server, client_arena, server_arena, client_events: Vec::new() }
    }

    fn play(&mut self, rate: u32) {
        for frame in frames(rate) {
            self.client.advance(frame.end, &mut self.client_arena, &mut self.client_events);
            for message in self.client.messages() {
                self.server.receive(frame.start, message).unwrap();
            }
            self.server.advance(frame.end, &mut self.server_arena, &mut Vec::new());
            for message in self.server.messages() {
                self.client.receive(message, &mut self.client_arena, &mut self.client_events).unwrap();
            }
        }
    }
}

#[test]
fn a_client_and_its_server_both_hit_a_target_that_arrives() {
    for rate in FRAME_RATES {
        let arena = || Arena::visited_by([visit(RUNNER, 307, 312)]);
        let mut online = Online::jabbing(arena(), arena());

        online.play(rate);

        assert_eq!(online.client_arena.struck, [RUNNER], "{rate} Hz");
        assert_eq!(online.server_arena.struck, [RUNNER], "{rate} Hz");
    }
}

#[test]
fn a_rollback_in_a_hit_window_does_not_strike_a_target_again() {
    for rate in FRAME_RATES {
        let client_arena = Arena::visited_by([visit(RUNNER, 210, 230), visit(RUNNER, 350, 900)]);
        let mut online = Online::jabbing(client_arena, Arena::default());
        online.server.push(ms(280), Input::AddTag("Wet".into())).unwrap();

        online.play(rate);

        assert!(online.client_events.iter().any(|event| matches!(event.kind, EventKind::RolledBack { .. })));
        assert_eq!(online.client_arena.struck, [RUNNER], "{rate} Hz");
    }
}
