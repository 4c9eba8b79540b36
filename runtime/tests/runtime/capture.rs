//! Capturing a playtest, and playing the capture after an edit.

use combowright_runtime::assets::{Capture, Recording};
use combowright_runtime::net::{Client, Server};
use combowright_runtime::{
    AbilityId, Actor, Context, Event, Host, Input, Playback, PlaybackError, PreviewHost, Strike, TargetId, Time,
};
use serde_json::{Value, json};

use crate::fixture::{Fixture, Trace, damage_scale, fixture, mutation};

const FRAME: Time = Time::from_millis(20);
const ENEMY: TargetId = TargetId(41);

/// A game whose one enemy is in reach from a frame on, and halves the damage.
struct Game {
    arrives: Time,
    frame_start: Time,
}

impl Host for Game {
    fn in_reach(&mut self, _: Context<'_>, _: AbilityId, _: Option<usize>, found: &mut Vec<TargetId>) {
        found.extend(Some(ENEMY).filter(|_| self.frame_start >= self.arrives));
    }

    fn strike(&mut self, _: Context<'_>, strike: &Strike) -> f64 {
        strike.damage / 2.0
    }
}

fn run(actor: &mut Actor, arrives: i64, millis: std::ops::Range<i64>) -> Vec<Event> {
    let mut game = Game { arrives: Time::from_millis(arrives), frame_start: Time::from_millis(millis.start) };
    let mut events = Vec::new();
    while game.frame_start < Time::from_millis(millis.end) {
        actor.advance(game.frame_start + FRAME, &mut game, &mut events);
        game.frame_start += FRAME;
    }
    events
}

/// A capture, by way of its file.
pub fn filed(actor: &Actor) -> Recording {
    serde_json::from_str(&actor.capture().unwrap().to_json()).unwrap()
}

/// Ten seconds of a script, captured from a millisecond on. The enemy arrives at 300 ms.
fn captured_from(fixture: &Fixture, script: &str, start: i64) -> Recording {
    let mut actor = fixture.actor(script);
    run(&mut actor, 300, 0..start);
    actor.start_capture();
    run(&mut actor, 300, start..10_000);
    filed(&actor)
}

/// The trace, and from when the stand-ins answered.
fn replayed(fixture: &Fixture, recording: &Recording) -> (Trace, Option<f64>) {
    let library = fixture.library();
    let mut playback = Playback::new(library.clone(), recording).unwrap();
    playback.explain();
    let mut events = Vec::new();
    playback.run_through(Time::NEVER, &mut events).unwrap();
    (Trace::new(&events, &library), playback.past_capture().map(Time::seconds))
}

/// The jab's hit is open from 0.2 to 0.4.
fn sweeping() -> Fixture {
    fixture().hit("jab", json!({ "until": 0.4 }))
}

#[test]
fn a_capture_plays_with_the_games_answers_and_not_the_stand_ins() {
    let (trace, past) = replayed(&sweeping(), &captured_from(&sweeping(), "0 L; 0.5 L", 0));

    assert_eq!(trace.of("hit damage target"), "0.3 5 41; 0.8 10 41");
    assert_eq!(past, None);
}

#[test]
fn an_edit_that_asks_nothing_new_stays_within_the_capture() {
    let recording = captured_from(&sweeping(), "0 L; 0.5 L", 0);
    // Each has an instant at a time when the game had none, while the enemy was still out of reach.
    let edited = sweeping()
        .hit("jab", json!({ "at": 0.25, "damage": 30 }))
        .ability("jab", json!({ "combo": { "window": { "open": 0.27 } } }));

    let (trace, past) = replayed(&edited, &recording);

    assert_eq!(trace.of("hit damage target"), "0.3 15 41; 0.8 10 41");
    assert_eq!(past, None);
}

#[test]
fn a_hit_that_moves_out_of_the_capture_lands_on_the_stand_in_as_do_those_after_it() {
    let recording = captured_from(&sweeping(), "0 L; 0.5 L; 3 L", 0);

    let (trace, past) = replayed(&sweeping().hit("cross", json!({ "at": 0.25 })), &recording);

    assert_eq!(trace.of("hit damage target"), "0.3 5 41; 0.75 20 41; 3.2 10 41");
    assert_eq!(past, Some(0.75));
}

#[test]
fn a_hit_that_stays_open_longer_goes_past_the_capture_where_it_used_to_close() {
    let short = fixture().hit("jab", json!({ "until": 0.25 }));

    let (trace, past) = replayed(&sweeping(), &captured_from(&short, "0 L", 0));

    assert_eq!((trace.hits().as_str(), past), ("0.25 10", Some(0.25)));
}

#[test]
fn a_press_that_did_nothing_comes_out_with_a_longer_buffer() {
    let recording = captured_from(&fixture(), "1 L; 1.1 L", 0);
    assert_eq!(replayed(&fixture(), &recording).0.steps(), "");

    let (trace, past) = replayed(&fixture().hero(json!({ "buffer_ttl": 0.4 })), &recording);

    assert_eq!((trace.steps().as_str(), past), ("1.4 two", Some(1.7)));
}

#[test]
fn one_started_in_a_combo_begins_when_the_character_has_rested() {
    let fixture = fixture().ability("jab", json!({ "cost": { "Stamina": 20 } }));
    let mut actor = fixture.actor("0 L; 0.5 L; 2 L; 4 L");
    run(&mut actor, 0, 0..600);
    actor.start_capture();
    run(&mut actor, 0, 600..1000);
    assert!(actor.is_capturing() && actor.capture().is_none());
    run(&mut actor, 0, 1000..6000);

    let recording = filed(&actor);
    let (trace, _) = replayed(&fixture, &recording);

    assert_eq!(recording.capture.unwrap().began(), Time::from_millis(2000));
    assert_eq!(trace.of("attribute_changed from to"), "0 30 10");
    assert_eq!(trace.of("press_expired reason"), "2.1 cost");
}

#[test]
fn one_that_begins_in_a_stagger_is_staggered_for_the_rest_of_it() {
    let fixture = fixture().hero(json!({ "attributes": { "Poise": 30 }, "stagger": 0.6 }));

    let (trace, _) = replayed(&fixture, &captured_from(&fixture, r#"1 take_hit {"poise": 30}; 1.3 L"#, 1200));

    assert_eq!(trace.of("press_expired reason"), "0.1 blocked_tag");
    assert_eq!(trace.of("attribute_changed attribute to"), "0.3 Poise 30");
}

#[test]
fn a_start_in_mid_play_follows_edits_to_the_character() {
    let base = fixture()
        .augment("double", damage_scale("multiplicative", json!(1)))
        .augment("extra", damage_scale("additive", json!(0.5)))
        .ability("aura", json!({ "activation": "passive" }));
    let before = base.clone().loadout(&["double"]);
    let recording = captured_from(&before, r#"0 L; 1.5 set_attribute {"attribute": "Health", "value": 7}; 3 L"#, 2000);
    assert_eq!(replayed(&before, &recording).0.hits(), "0.2 10");
    // A new ability before the others in the alphabet gives all of them other ids.
    let after = base
        .loadout(&["extra"])
        .ability("a_first", json!({}))
        .bind(json!({ "ability": "aura" }))
        .hero(json!({ "attributes": { "AttackPower": 2, "Health": 90 } }));

    let (trace, past) = replayed(&after, &recording);

    assert_eq!((trace.hits().as_str(), trace.abilities().as_str(), past), ("0.2 15", "0 aura; 0 jab", None));
    assert_eq!(Playback::new(after.library(), &recording).unwrap().actor().attribute("Health"), Some(7.0));
}

#[test]
fn a_question_that_only_explains_does_not_leave_the_capture() {
    let mut unread = json!({ "kind": "attribute", "target": "CritMultiplier", "op": "additive", "magnitude": 1 });
    unread["target_tags"] = json!({ "all": ["Burning"] });
    let mut read = mutation("DamageScale", "additive", json!(1));
    read["target_tags"] = json!({ "none": ["Wet"] });
    let fixture = fixture().augment("keen", json!({ "mutations": [unread, read] })).loadout(&["keen"]);

    let (trace, past) = replayed(&fixture, &captured_from(&fixture, "1 L", 0));

    assert_eq!((trace.hits().as_str(), past), ("1.2 10", None));
    assert_eq!(trace.of("augment_verdict verdict"), "1.2 mutation_counted; 1.2 mutation_skipped");
}

#[test]
fn it_keeps_between_one_and_two_of_its_lengths() {
    let script: String = (0..50).map(|count| format!("{} L;", count * 2)).collect();
    let mut actor = fixture().actor(&script);
    actor.start_capture_for(Time::from_millis(10_000));
    run(&mut actor, 0, 0..95_000);

    let recording = filed(&actor);

    assert_eq!(recording.capture.unwrap().began(), Time::from_millis(80_000));
    assert_eq!(recording.inputs.len(), 8);
}

#[test]
fn play_that_fills_it_with_no_rest_ends_it_there_and_it_begins_again_at_the_next_rest() {
    let script: String = (0..2000).map(|count| format!("{} L;", f64::from(count) / 20.0)).collect();
    let mut actor = fixture().actor(&format!("{script} 110 L"));
    actor.start_capture_for(Time::from_millis(1000));
    let events = run(&mut actor, 0, 0..100_000);

    let recording = filed(&actor);
    let end = recording.duration.unwrap();
    let kept: Vec<_> = events.into_iter().filter(|event| event.t <= end).collect();
    assert!((10.0..60.0).contains(&end.seconds()), "{end:?}");
    assert_eq!(Playback::new(fixture().library(), &recording).unwrap().finish().unwrap(), kept);

    run(&mut actor, 0, 100_000..112_000);
    assert_eq!(replayed(&fixture(), &filed(&actor)).0.abilities(), "0 jab");
}

#[test]
fn a_swap_begins_it_again_and_a_save_leaves_it_out() {
    let edited = fixture().hit("jab", json!({ "at": 0.4 }));
    let mut actor = fixture().actor("0 L; 3 L");
    actor.start_capture();
    run(&mut actor, 0, 0..2000);
    assert!(!Actor::restore(fixture().library(), &actor.save()).unwrap().is_capturing());

    assert_eq!(actor.swap_library(&edited.library()), Ok(true));
    assert_eq!(replayed(&fixture(), &filed(&actor)).0.hits(), "0.2 5");
    run(&mut actor, 0, 2000..5000);

    let (trace, past) = replayed(&edited, &filed(&actor));
    assert_eq!((trace.hits().as_str(), past), ("1.4 5", None));
    actor.stop_capture();
    assert!(actor.capture().is_none());
}

#[test]
fn a_game_whose_clock_has_run_for_days_gives_a_file_that_can_be_read() {
    let days = Time::LIMIT.scaled(3.0);
    let mut actor = fixture().actor("0 L; 0.1 direction forward; 0.2 direction neutral");
    let mut host = PreviewHost::new(&fixture().library(), &Default::default());
    actor.start_capture();
    actor.push(days, Input::Press("L".into())).unwrap();
    actor.push(days + Time::from_millis(300), Input::Hitstop(Time::NEVER)).unwrap();
    actor.advance(days + Time::from_millis(1000), &mut host, &mut Vec::new());

    let recording = filed(&actor);

    assert_eq!(replayed(&fixture(), &recording).0.hits(), "0.2 10");
    assert_eq!(recording.capture.unwrap().began(), days);
}

#[test]
fn a_client_captures_until_it_rolls_back_and_again_after_that() {
    let fixture = fixture();
    let mut host = PreviewHost::new(&fixture.library(), &Default::default());
    let (mut client, mut server) = (Client::new(fixture.actor("0 L; 3 L")), Server::new(fixture.actor("")));
    client.start_capture();
    for (stamp, input) in fixture.inputs(r#"1.5 take_hit {"damage": 30}"#) {
        server.push(stamp, input).unwrap();
    }
    let mut events = Vec::new();
    for now in (1..250).map(|frame| FRAME.scaled(frame.into())) {
        client.advance(now, &mut host, &mut events);
        for message in client.messages() {
            server.receive(now - FRAME, message).unwrap();
        }
        server.advance(now, &mut host, &mut Vec::new());
        for message in server.messages() {
            client.receive(message, &mut host, &mut events).unwrap();
        }
    }

    let recording = filed(client.actor());

    assert_eq!(Trace::new(&events, &fixture.library()).of("rolled_back"), "1.52");
    assert_eq!(replayed(&fixture, &recording).0.hits(), "1.68 10");
    assert_eq!(Playback::new(fixture.library(), &recording).unwrap().actor().attribute("Health"), Some(70.0));
}

#[test]
fn a_capture_with_too_long_a_list_is_refused() {
    let targets: Vec<_> = (0..=Capture::LIST_LIMIT).collect();
    let answer: Value = json!({ "t": 0.2, "answer": { "kind": "in_reach", "ability": "jab", "targets": targets } });
    let recording = fixture().recording_with(json!({ "capture": { "answers": [answer] } })).recording("0 L");

    assert_eq!(Playback::new(fixture().library(), &recording).unwrap_err(), PlaybackError::CaptureTooLarge);
}
