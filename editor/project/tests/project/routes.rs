//! The route search, and dead transitions.

use std::collections::BTreeSet;

use combowright_project::analysis::preview::Replay;
use combowright_project::analysis::routes::{Bound, Routes, Stop};
use combowright_project::editing::graph::TransitionKey;
use combowright_project::{Code, Place};
use combowright_runtime::{Time, assets::Recording};
use fastrand::Rng;
use serde_json::{Value, json};

use crate::fixture::{Fixture, SAMPLES, place, sample, small};
use crate::random;

fn search(fixture: &Fixture, character: &str, depth: usize) -> Routes {
    Routes::search(fixture.library(), character, Bound { depth, ..Bound::default() }, &|_| true).unwrap()
}

fn run(fixture: &Fixture, recording: &Recording) -> Replay {
    Replay::new(fixture.library(), recording).unwrap()
}

#[test]
fn a_route_has_its_figures_and_each_links_tolerance() {
    let fixture = small().with(json!({ "ability/jab/hits/0/hitstun": 0.6, "ability/cross/hits/0/hitstun": 0.3, "ability/cross/cost/Stamina": 5 }));
    let found = search(&fixture, "hero", 6);
    let library = fixture.library();
    let rows: Vec<_> = found
        .routes
        .iter()
        .map(|route| (route.title(library), route.damage, route.duration.seconds(), route.is_true_combo))
        .collect();
    assert_eq!(
        rows,
        [
            ("jab".into(), 10.0, 1.0, false),
            ("jab > cross".into(), 30.0, 1.4, true),
            ("jab > cross > hook".into(), 60.0, 1.8, false)
        ]
    );
    let words: Vec<_> = found.routes[2]
        .transitions
        .iter()
        .map(|link| link.words(fixture.library(), fixture.project().timebase()))
        .collect();
    assert_eq!(words, ["L to cross, from 18f to 48f: 30f", "L to hook, from 42f to 84f: 42f"]);
    assert_eq!(found.routes[2].named_cost(library), [("Stamina", 5.0)].into());
}

#[test]
fn a_tolerance_has_a_gap_where_another_transition_takes_the_press() {
    let entry = json!([{ "to": "two", "input": "L" }, { "to": "three", "input": "L", "priority": 1, "window": { "open": 0.5, "close": 0.6 } }]);
    let found = search(&small().with(json!({ "combo/c/entry": entry })), "hero", 1);
    assert_eq!(
        found.routes[1].transitions[0].tolerance,
        [(300, 500), (600, 800)].map(|(from, to)| Time::from_millis(from)..Time::from_millis(to))
    );
}

#[test]
fn a_loop_is_reported_once_with_what_stops_it() {
    let cases = [
        (json!({}), "It can be kept up."),
        (json!({ "ability/hook/cost/Stamina": 20 }), "Stamina runs out after 2 turns."),
        (json!({ "ability/hook/cost/Stamina": 1 }), "Stamina falls by 1 a turn, and runs out after about 50 turns."),
        (json!({ "ability/hook/cooldown": 5 }), "A cooldown stops it after 1 turn."),
        (
            json!({ "ability/hook/cost/Stamina": 4, "effect/regen": { "period": 0.4, "ticks": [{ "attribute": "Stamina", "amount": 3 }] }, "character/hero/effects": ["regen"] }),
            "It can be kept up.",
        ),
    ];
    for (values, verdict) in cases {
        let fixture =
            small().with(json!({ "combo/c/steps/three/transitions": [{ "to": "two", "input": "L" }] })).with(values);
        let loops: Vec<_> = search(&fixture, "hero", 6)
            .loops
            .iter()
            .map(|found| (found.title(fixture.library()), found.verdict.clone()))
            .collect();
        assert_eq!(loops, [("cross > hook".into(), verdict.into())]);
    }
}

#[test]
fn the_search_says_when_it_reached_its_bound_and_can_be_cancelled() {
    let fixture = small();
    assert_eq!(
        search(&fixture, "hero", 1).routes.iter().map(|route| route.is_at_bound).collect::<Vec<_>>(),
        [false, true]
    );
    let stop = |routes, proceeds| {
        Routes::search(fixture.library(), "hero", Bound { routes, ..Bound::default() }, &|_| proceeds)
            .unwrap()
            .summary
            .stop
    };
    assert_eq!([stop(2, true), stop(9, false), stop(9, true)], [Some(Stop::MostRoutes), Some(Stop::Cancelled), None]);
}

fn check_replays(fixture: &Fixture, found: &Routes) {
    let abilities = |run: &Replay| run.lanes.abilities.iter().map(|span| span.what).collect::<Vec<_>>();
    let blows =
        |run: &Replay| run.lanes.hits.iter().filter(|hit| !hit.is_effect).fold(0.0, |sum, hit| sum + hit.damage);
    let mut checked = BTreeSet::new();
    for route in &found.routes {
        let played = run(fixture, route.recording());
        let title = route.title(fixture.library());
        assert_eq!(
            (abilities(&played), blows(&played)),
            (route.moves.iter().map(|made| made.ability).collect(), route.damage),
            "{title}"
        );
        for link in route.transitions.iter().filter(|link| checked.insert(std::sync::Arc::as_ptr(link))) {
            let made = |run: &Replay| {
                let levels = run
                    .events
                    .iter()
                    .filter(|event| run.lanes.fired.get(link.moves_before - 1).is_some_and(|&(t, _)| event.t <= t))
                    .filter_map(|event| {
                        event.to_json(&run.library).get("charged").map(|_| event.to_json(&run.library)["level"].clone())
                    });
                (
                    run.lanes
                        .fired
                        .iter()
                        .take(link.moves_before)
                        .map(|&(_, transition)| transition)
                        .collect::<Vec<_>>(),
                    levels.collect::<Vec<_>>(),
                    run.lanes.abilities.iter().take(link.moves_before).map(|span| span.what).collect::<Vec<_>>(),
                )
            };
            let works =
                |at| route.retimed(link, at).is_some_and(|recording| made(&run(fixture, &recording)) == made(&played));
            assert!(link.tolerance.iter().any(|stretch| stretch.contains(&link.at)), "{title}");
            for stretch in link.tolerance.iter().filter(|stretch| stretch.end < Time::NEVER) {
                // A link is not tried before the one ahead of it.
                let is_first = stretch.start == link.earliest;
                let edges = [
                    works(stretch.start - Time::FLICK) && !is_first,
                    works(stretch.start),
                    works(stretch.end - Time::FLICK),
                    works(stretch.end),
                ];
                assert_eq!(edges, [false, true, true, false], "{title}: link {} {stretch:?}", link.moves_before);
            }
        }
    }
}

#[test]
fn every_route_of_the_samples_replays_and_its_tolerances_are_exact() {
    for fixture in SAMPLES.map(sample) {
        for (key, _) in fixture.project().characters() {
            let found = search(&fixture, &key.id, 4);
            assert!(found.routes.len() >= 2, "{key}");
            check_replays(&fixture, &found);
        }
    }
    let knight = sample("knight");
    let found = search(&knight, "knight", 0);
    for title in ["charged_smash (held)", "charged_smash (level 2)"] {
        assert!(found.routes.iter().any(|route| route.title(knight.library()) == title), "{title}");
    }
}

fn dead(fixture: &Fixture) -> BTreeSet<Place> {
    fixture
        .problems()
        .iter()
        .filter(|problem| problem.code == Code::DeadTransition)
        .filter_map(|problem| problem.place.parent())
        .collect()
}

#[test]
fn on_random_graphs_every_sequence_that_random_play_reaches_is_listed() {
    const DEPTH: usize = 3;
    let mut fixture = small();
    let mut sequences = 0;
    let mut missed = Vec::new();
    for seed in 0..std::env::var("GRAPHS").map_or(30, |count| count.parse().unwrap()) {
        let random = &mut Rng::with_seed(seed);
        random::graph(&mut fixture, random);
        let found = search(&fixture, "hero", DEPTH);
        check_replays(&fixture, &found);
        let mut reached = BTreeSet::new();
        for _ in 0..150 {
            let run = run(&fixture, &random::play(random, 24, &[]));
            // Until the player starts afresh.
            let opener = run.lanes.abilities[0].what;
            let names = run
                .lanes
                .abilities
                .iter()
                .enumerate()
                .take_while(|(index, span)| *index == 0 || span.what != opener)
                .take(DEPTH + 1);
            reached.insert(names.map(|(_, span)| run.library.name(span.what)).collect::<Vec<_>>().join(" > "));
        }
        sequences += reached.len();
        missed.extend(
            reached
                .into_iter()
                .filter(|sequence| {
                    !found.routes.iter().any(|route| route.title(fixture.library()).starts_with(sequence))
                })
                .map(|sequence| (seed, sequence)),
        );
    }
    assert!(missed.is_empty() && sequences > 100, "of {sequences}: {missed:?}");
}

#[test]
fn no_transition_that_is_called_dead_ever_fires() {
    let mut fixture = small();
    let mut count = 0;
    let game = [
        json!({ "add_tag": "Kind" }),
        json!({ "hitstop": 0.2 }),
        json!({ "in_reach": false }),
        json!({ "set_attribute": { "attribute": "Stamina", "value": 50 } }),
    ];
    for seed in 0..200 {
        let random = &mut Rng::with_seed(seed);
        random::graph(&mut fixture, random);
        fixture.patch(json!({ "ability/a0/move_cancel": (seed % 3 == 0).then(|| json!({ "from": 0.3, "grace": 0.5 })), "settings/chord_grace": if seed % 2 == 0 { 0.05 } else { 0.0 } }));
        let dead = dead(&fixture);
        count += dead.len();
        for _ in 0..if dead.is_empty() { 0 } else { 25 } {
            for &(_, transition) in &run(&fixture, &random::play(random, 60, &game)).lanes.fired {
                let (key, transition_key) = TransitionKey::of_event(transition, fixture.library());
                assert!(!dead.contains(&transition_key.place(&key)), "seed {seed}: {transition_key:?}");
            }
        }
    }
    assert!(count > 100, "{count}");
}

/// Whether the last of the step's transitions is called dead. They lead to `three` unless they say.
fn is_dead(transitions: Value, values: Value) -> bool {
    let mut transitions = transitions.as_array().unwrap().clone();
    for transition in transitions.iter_mut().map(|transition| transition.as_object_mut().unwrap()) {
        transition.entry("to").or_insert("three".into());
        transition.entry("input").or_insert("L".into());
    }
    let mut fixture = small().with(json!({ "combo/c/steps/two/transitions": transitions })).with(values);
    let last = place(&format!("combo/c/steps/two/transitions/{}", transitions.len() - 1));
    let is_dead = dead(&fixture).contains(&last);
    if let Some(fix) = fixture
        .problems()
        .iter()
        .find(|problem| problem.code == Code::DeadTransition)
        .and_then(|problem| problem.fix.clone())
    {
        fixture.apply(&fix.edit);
        assert_eq!(dead(&fixture), BTreeSet::new(), "{}", fix.label);
    }
    is_dead
}

#[test]
fn planted_dead_transitions_are_found() {
    let planted = [
        json!([{}, { "to": "two" }]),
        json!([{}, { "to": "two", "direction": "forward" }]),
        json!([{ "direction": "forward" }, { "direction": "forward_left", "chords": ["H"] }]),
        json!([{ "fire": "window_close" }, { "to": "two", "window": { "open": 0.6 } }]),
        json!([{ "tags": { "all": ["State"] } }, { "tags": { "all": ["State.Stun", "Kind"] } }]),
        json!([{ "kind": "hold", "min_hold": 0.1 }, { "kind": "hold", "min_hold": 0.3 }]),
        json!([{ "kind": "release" }, { "kind": "release", "min_hold": 0.3, "max_hold": 0.5 }]),
        json!([{ "tags": { "all": ["Combo.Phase.Recovery"] } }, { "to": "two" }]),
        json!([{ "kind": "auto", "fire": 0.5 }, { "priority": 5, "window": { "open": 0.6 } }]),
        json!([{ "kind": "auto", "fire": "window_close" }, { "kind": "auto", "fire": "window_close", "to": "done" }]),
        json!([{ "tags": { "all": ["Combo.Phase.Active"] } }]),
        json!([{ "tags": { "none": ["Combo.Phase"] } }]),
        json!([{ "tags": { "all": ["State.Stun"], "none": ["State"] } }]),
    ];
    for transitions in planted {
        assert!(is_dead(transitions.clone(), json!({})), "{transitions}");
    }
    assert!(is_dead(json!([{}]), json!({ "ability/hook/tags/blocked": ["Combo.Phase.Recovery"] })));
}

#[test]
fn what_can_ever_get_through_is_not_called_dead() {
    let pair = || json!([{}, { "to": "two" }]);
    let alive = [
        (pair(), json!({ "ability/hook/cost/Stamina": 1 })),
        (pair(), json!({ "ability/hook/cooldown": 1 })),
        (pair(), json!({ "ability/hook/tags/blocked": ["State.Stun"] })),
        (json!([{ "requires": { "kind": "hits" } }, {}]), json!({})),
        (json!([{ "window": { "close": 0.9 } }, {}]), json!({})),
        (json!([{ "direction": "forward_left" }, { "direction": "forward" }]), json!({})),
        (json!([{}, { "chords": ["H"] }]), json!({ "settings/chord_grace": 0.05 })),
        (json!([{ "tags": { "all": ["Nobody.Adds.This"] } }]), json!({})),
        (
            json!([{ "tags": { "none": ["Combo.Phase"] } }]),
            json!({ "ability/cross/move_cancel": { "from": 0.5, "grace": 1 } }),
        ),
    ];
    for (transitions, values) in alive {
        assert!(!is_dead(transitions.clone(), values.clone()), "{transitions} {values}");
    }
}

#[test]
fn a_route_at_the_bound_has_the_figures_that_it_has_within_it() {
    let last = |depth| search(&small(), "hero", depth).routes.pop().map(|route| (route.damage, route.duration));
    assert_eq!([last(2), last(6)], [Some((60.0, Time::from_millis(1800))); 2]);
}

#[test]
fn a_link_by_a_release_or_a_hold_is_made_as_soon_as_it_can_be() {
    for (kind, input) in [("release", "L"), ("release", "H"), ("hold", "L"), ("hold", "H")] {
        let fixture =
            small().with(json!({ "combo/c/entry/0": { "to": "two", "kind": kind, "input": input, "min_hold": 0.5 } }));
        let found = search(&fixture, "hero", 1);
        assert_eq!(
            (found.routes[1].duration.seconds(), found.routes[1].recording().inputs[0].t),
            (1.5, Time::ZERO),
            "{kind} {input}"
        );
        check_replays(&fixture, &found);
    }
    let held = small().with(json!({ "ability/jab/activation": "while_held" }));
    assert_eq!(search(&held, "hero", 0).routes[0].damage, 10.0);
}
