//! The client, the server and the proxy over a simulated link.

use combowright_project::analysis::network::{Connection, OnlineReplay, Side, Stress, Sweep};
use combowright_runtime::assets::Recording;
use combowright_runtime::{Actor, Event, EventKind, Playback, Time};
use fastrand::Rng;
use serde_json::{Value, json};

use crate::fixture::{Fixture, SAMPLES, sample, small};
use crate::random;

fn online(fixture: &Fixture, recording: &Recording, link: Connection) -> OnlineReplay {
    OnlineReplay::new(fixture.library(), recording, link, 0, 1_000_000).unwrap()
}

fn steady(millis: i64) -> Connection {
    Connection { ping: Time::from_millis(millis), ..Connection::default() }
}

/// What happened to the character, leaving out what only one role reports.
fn story<'a>(events: impl IntoIterator<Item = &'a Event>, shift: Time) -> Vec<(Time, EventKind)> {
    let is_own = |kind| {
        matches!(
            kind,
            EventKind::PressUsed { .. }
                | EventKind::PressExpired { .. }
                | EventKind::Predicted { .. }
                | EventKind::RequestAccepted { .. }
                | EventKind::AbilityInput { .. }
        )
    };
    events.into_iter().filter(|event| !is_own(event.kind)).map(|event| (event.t + shift, event.kind)).collect()
}

#[track_caller]
fn check_steady(fixture: &Fixture, recording: &Recording, ping: i64, case: &str) {
    let offline = Playback::new(fixture.library().clone(), recording).unwrap().finish().unwrap();
    let run = online(fixture, recording, steady(ping));
    for (side, shift) in [(Side::Client, Time::ZERO), (Side::Server, Time::from_millis(ping).scaled(0.5))] {
        let expected = story(&offline, shift);
        let told = story(run.of(side), Time::ZERO);
        let same = expected.iter().zip(&told).take_while(|(expected, told)| expected == told).count();
        // The sides wait for each other to be idle, so regeneration can go on a little longer.
        assert!(
            same == expected.len()
                && told[same..].iter().all(|(_, kind)| matches!(kind, EventKind::AttributeChanged { .. })),
            "{case}, {side:?}: {:?} for {:?}",
            told.get(same),
            expected.get(same)
        );
    }
}

/// With a weapon's charge, a wind-up step, a dodge that keeps the place and a movement cancel, by turns.
fn varied(fixture: &mut Fixture, random: &mut Rng) {
    random::graph(fixture, random);
    let levels = json!([{ "min": 0.3, "damage": 2 }]);
    let dodge = json!({ "ability": "dodge", "input": "Input.H", "direction": "forward" });
    fixture.patch(json!({
    "weapon/w": { "charge": { "Hand.One": { "input": "H", "ability": "hook", "levels": levels } } }, "character/hero/weapon": random.bool().then_some("w"),
    "ability/dodge": { "montage": { "length": 0.4 }, "interrupts": true, "keep_combo": random.bool().then_some(0.4) },
    "character/hero/abilities": [{ "ability": "jab", "input": "Input.L" }, dodge, { "ability": "cross", "input": "Input.H" }],
    "combo/c/steps/s1/charge": random.bool().then(|| json!({ "input": "L", "levels": levels, "release_at_top": random.bool() })),
    "ability/a0/move_cancel": random.bool().then(|| json!({ "from": 0.6, "grace": 0.4 })), "ability/a0/tags/cancelled_by": ["State.Hitstun"],
    "settings/chord_grace": if random.bool() { 0.05 } else { 0.0 }, "settings/clock": if random.bool() { "actor" } else { "world" }, "character/hero/attributes/CritChance": 0.3
}));
}

fn game() -> [Value; 4] {
    [
        json!({ "hitstop": 0.1 }),
        json!({ "in_reach": false }),
        json!({ "in_reach": true }),
        json!({ "take_hit": { "hitstun": 0.2 } }),
    ]
}

#[test]
fn with_any_steady_ping_the_server_plays_the_offline_run_half_a_ping_later() {
    let mut fixture = small();
    for seed in 0..120 {
        let random = &mut Rng::with_seed(seed);
        varied(&mut fixture, random);
        for _ in 0..4 {
            check_steady(&fixture, &random::play(random, 50, &game()), random.i64(0..=300), &format!("seed {seed}"));
        }
    }
    for fixture in SAMPLES.map(sample) {
        for (key, recording) in fixture.project().recordings() {
            // The simulation plays a fight's player alone, and only the inputs of a capture.
            let mut alone = (**recording).clone();
            alone.others.clear();
            alone.capture = None;
            for ping in [0, 120] {
                check_steady(&fixture, &alone, ping, &key.id);
            }
        }
    }
}

#[test]
fn under_jitter_the_sides_agree_once_the_link_is_quiet_and_everything_exits_in_order() {
    let mut fixture = small();
    let mut rollbacks = 0;
    for seed in 0..300 {
        let random = &mut Rng::with_seed(seed);
        varied(&mut fixture, random);
        let secret = [
            json!({ "take_hit": { "hitstun": 0.2 }, "server_only": true }),
            json!({ "set_attribute": { "attribute": "Stamina", "value": 30 }, "server_only": true }),
        ];
        let mut recording = random::play(random, 40, &[&game()[..], &secret].concat());
        let ending = [json!({ "release": "L" }), json!({ "release": "H" }), json!({ "command": "cancel_ability" })]
            .into_iter()
            .zip([14, 14, 20]);
        recording.inputs.extend(ending.map(|(mut cue, t)| {
            cue["t"] = t.into();
            serde_json::from_value(cue).unwrap()
        }));
        recording.duration = None;
        let run = online(
            &fixture,
            &recording,
            Connection {
                jitter: Time::from_millis(random.i64(1..150)),
                loss: random.f64() * 0.2,
                ..steady(random.i64(0..300))
            },
        );
        let state = |actor: &Actor| {
            (
                actor.playing(),
                actor.step(),
                actor.attributes().collect::<Vec<_>>(),
                actor.augments().collect::<Vec<_>>(),
                actor.tags().join(" "),
            )
        };
        assert_eq!(state(&run.client), state(&run.server), "seed {seed}");
        for side in [Side::Client, Side::Server, Side::Proxy] {
            let mut open = Vec::new();
            for event in run.of(side) {
                match event.kind {
                    EventKind::StepEntered { step, .. } => {
                        assert_eq!((std::mem::replace(&mut open, vec![Ok(step)]), side), (vec![], side), "seed {seed}")
                    }
                    EventKind::PhaseEntered { phase, .. } if side != Side::Proxy => open.push(Err(phase)),
                    EventKind::StepExited { step, .. } => assert_eq!(open.pop(), Some(Ok(step)), "seed {seed}"),
                    EventKind::PhaseExited { phase, .. } => assert_eq!(open.pop(), Some(Err(phase)), "seed {seed}"),
                    EventKind::RolledBack { .. } => rollbacks += 1,
                    _ => {}
                }
            }
            assert_eq!(open, [], "seed {seed}");
        }
    }
    assert!(rollbacks > 300, "{rollbacks}");
}

fn lines(fixture: &Fixture, run: &OnlineReplay, side: Side) -> Vec<String> {
    run.of(side)
        .map(|event| event.to_json(fixture.library()))
        .map(|event| format!("{} {}", event["t"], event["event"].as_str().unwrap()))
        .collect()
}

#[test]
fn a_change_made_only_on_the_server_rolls_the_client_back_with_its_cost_restored() {
    let fixture = small().with(json!({ "ability/cross/cost/Stamina": 10, "ability/cross/cooldown": 9, "ability/cross/tags/blocked": ["State.Stun"],
    "recording/string/inputs": [{ "t": 0, "press": "L" }, { "t": 0.4, "add_tag": "State.Stun", "server_only": true }, { "t": 0.5, "press": "L" }] }));
    let run = online(&fixture, fixture.project().recording("string").unwrap(), steady(200));
    let after: Vec<_> = lines(&fixture, &run, Side::Client)
        .into_iter()
        .skip_while(|line| !line.contains("rolled_back"))
        .take(7)
        .collect();
    assert_eq!(
        after,
        [
            "rolled_back",
            "phase_exited",
            "step_exited",
            "ability_ended",
            "combo_reset",
            "attribute_changed",
            "ability_activated"
        ]
        .map(|event| format!("0.6 {event}"))
    );
    assert!(lines(&fixture, &run, Side::Server).contains(&"0.68 request_rejected".into()));
    assert_eq!((run.client.attribute("Stamina"), run.client.cooldown("cross")), (Some(50.0), Ok(Time::ZERO)));
}

#[test]
fn a_proxy_sees_montages_nodes_and_charge_levels_and_never_a_phase() {
    let fixture = sample("movesets");
    let seen = lines(
        &fixture,
        &online(&fixture, fixture.project().recording("great_sword_charges").unwrap(), steady(100)),
        Side::Proxy,
    );
    assert!(
        ["0.1 ability_activated", "0.3 step_entered"].iter().all(|&line| seen.contains(&line.into()))
            && seen.iter().any(|line| line.contains("charge_level")),
        "{seen:?}"
    );
    assert!(!seen.iter().any(|line| line.contains("phase") || line.contains("hit")));
}

#[test]
fn a_client_that_reads_only_the_steps_window_is_rejected_by_the_override() {
    for (reads_overrides, is_rolled_back) in [(true, false), (false, true)] {
        let fixture = small()
            .with(json!({ "settings/client_reads_overrides": reads_overrides, "combo/c/entry/0/window/open": 0.7 }));
        let run = online(&fixture, fixture.project().recording("string").unwrap(), steady(100));
        assert_eq!(
            run.of(Side::Client).any(|event| matches!(event.kind, EventKind::RolledBack { .. })),
            is_rolled_back
        );
    }
}

#[test]
fn the_sweep_names_the_tight_link() {
    let fixture = small().with(json!({ "combo/c/steps/two/transitions/0/window": { "open": 0.49, "close": 0.51 }, "combo/c/steps/two/buffer_ttl": 0 }));
    let recording = fixture.project().recording("string").unwrap();
    let link = Connection { jitter: Time::from_millis(30), ..steady(100) };
    let sweep = Sweep::new(fixture.library(), recording, link, &|_| true).unwrap();
    assert_eq!((sweep.transitions.len(), sweep.weakest()), (2, Some(1)));
    let held = |stress: Stress, point: usize| sweep.curves[stress as usize][1][point].1;
    assert!(
        held(Stress::Ping, 0) < 0.8
            && held(Stress::Ping, 8) == 1.0
            && held(Stress::Jitter, 0) == 1.0
            && held(Stress::Jitter, 7) < 0.8
    );
    assert!(
        held(Stress::TimingError, 0) == 1.0 && held(Stress::TimingError, 3) < 0.4 && held(Stress::FrameRate, 5) == 1.0
    );
    assert!(Sweep::new(fixture.library(), recording, link, &|_| false).is_none());
}

#[test]
fn the_sweep_blames_the_link_that_lost_its_press_and_not_the_end_of_the_string() {
    // The first link's press has 10 ms to spare. Lost, it is made up for by the second link's, which has plenty.
    let presses = [0.0, 0.43, 1.1].map(|t| json!({ "t": t, "press": "L" }));
    let fixture = small().with(json!({ "settings/buffer_ttl": 0, "recording/string/inputs": presses,
        "ability/jab/montage/length": 2, "ability/jab/combo/window": { "open": 0.42, "close": 2 } }));
    let recording = fixture.project().recording("string").unwrap();
    let link = Connection { jitter: Time::from_millis(60), ..steady(20) };
    let sweep = Sweep::new(fixture.library(), recording, link, &|_| true).unwrap();
    assert_eq!(sweep.weakest(), Some(0));
    for (stress, point) in [(Stress::TimingError, 3), (Stress::FrameRate, 0), (Stress::Ping, 0)] {
        let [first, second] = [0, 1].map(|link| sweep.curves[stress as usize][link][point].1);
        assert!(first < 1.0 && second == 1.0, "{stress:?}: {first}, {second}");
    }
}
