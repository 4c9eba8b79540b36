//! What the editor says of a project without playing it, against what the runtime then plays.

use std::collections::BTreeSet;

use combowright_project::analysis::moves::{Column, Move, transition_advantages};
use combowright_project::analysis::preview::Replay;
use combowright_project::analysis::routes::{Bound, Routes};
use combowright_project::editing::graph::{Graph, Node, TransitionKey};
use combowright_project::{Code, Place, Problem};
use combowright_runtime::assets::Recording;
use combowright_runtime::{EventKind, Phase, ResetReason, Time};
use fastrand::Rng;
use serde_json::{Value, json};

use crate::fixture::{Fixture, place, small};
use crate::random;

const COOLDOWN: &str = "Ability.Property.Cooldown";

fn with_code(fixture: &Fixture, code: Code) -> Vec<&Problem> {
    fixture.problems().iter().filter(|problem| problem.code == code).collect()
}

fn dead(fixture: &Fixture) -> BTreeSet<Place> {
    with_code(fixture, Code::DeadTransition).iter().filter_map(|problem| problem.place.parent()).collect()
}

fn advantages(fixture: &Fixture, node: &Node) -> Vec<Option<Time>> {
    let combo = place("combo/c").key;
    transition_advantages(Graph::new(fixture.project(), &combo).unwrap(), node, Some(&place("ability/jab").key))
}

/// How many seeds a property test tries: `GRAPHS`, if that is set.
fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("GRAPHS").map_or(usual, |count| count.parse().unwrap())
}

#[test]
fn an_advantage_waits_for_all_that_its_transition_asks() {
    // Jab hits at 0.1 and 0.5, and its first hit stuns until 0.4. Cross hits after 0.1.
    let cases = [
        (json!({}), json!({}), Some(200)),
        (json!({ "tags": { "all": ["Combo.Phase.Recovery"] } }), json!({}), Some(-300)),
        (json!({}), json!({ "ability/cross/tags/blocked": ["Combo.Phase.Active"] }), Some(-300)),
        (json!({ "requires": { "kind": "hits", "at_least": 2 } }), json!({}), Some(-200)),
        (json!({ "requires": { "kind": "timing", "from": 0.1, "to": 0.2 } }), json!({}), Some(100)),
        (json!({ "kind": "hold", "min_hold": 0.25 }), json!({}), Some(50)),
        (json!({ "target_tags": { "none": ["State.Hitstun"] } }), json!({}), Some(-100)),
        (json!({ "tags": { "all": ["State.Stun"] } }), json!({}), Some(200)),
        (
            json!({ "tags": { "all": ["Kind"] } }),
            json!({ "ability/jab/montage/windows": [{ "tag": "Kind", "start": 0.3, "end": 0.9 }] }),
            Some(0),
        ),
        (json!({}), json!({ "ability/cross/properties": { "Ability.Property.PlayRate": { "base": 2 } } }), Some(250)),
        (json!({ "tags": { "all": ["Combo.Phase.Startup"] } }), json!({}), None),
    ];
    for (mut transition, values, millis) in cases {
        transition["to"] = json!("two");
        transition["input"] = json!("L");
        let fixture = small().with(json!({
            "ability/jab/hits": [{ "at": 0.1, "hitstun": 0.3 }, { "at": 0.5 }],
            "ability/jab/phases": { "startup_end": 0.1, "active_start": 0.1, "active_end": 0.6, "recovery_end": 1 },
            "ability/jab/combo/window": { "open": 0.1 },
            "ability/cross/hits/0/at": 0.1,
            "combo/c/entry": [transition],
        }));

        let shown = advantages(&fixture.with(values), &Node::Entry);

        assert_eq!(shown, [millis.map(Time::from_millis)], "{transition}");
    }
}

#[test]
fn an_advantage_waits_for_a_rival_to_close_and_for_its_own_cooldown() {
    let fixture = small().with(json!({
        "ability/cross/hits/0/hitstun": 0.5,
        "ability/cross/cooldown": 0.9,
        "combo/c/steps/two/transitions": [
            { "to": "done", "input": "L", "window": { "close": 0.6 } },
            { "to": "three", "input": "L" },
            { "to": "two", "input": "H" },
        ],
    }));

    let shown = advantages(&fixture, &Node::Step("two".into()));

    assert_eq!(shown, [None, Some(Time::from_millis(-100)), Some(Time::from_millis(-400))]);
}

#[test]
fn a_declared_cooldown_keeps_the_transition_behind_it_alive() {
    for cooldown in [json!({ "base": 5 }), json!({ "base": 0, "per_level": 1 })] {
        let fixture = small().with(json!({
            "combo/c/entry": [{ "to": "three", "input": "L", "priority": 1 }, { "to": "two", "input": "L" }],
            "ability/hook/properties": { COOLDOWN: cooldown },
        }));

        assert_eq!(dead(&fixture), BTreeSet::new());
    }
}

#[test]
fn a_cycle_is_reported_exactly_when_it_runs_away() {
    let cases = [
        (json!({}), true),
        (json!({ "ability/cross/cooldown": 5 }), false),
        (json!({ "ability/cross/properties": { COOLDOWN: { "base": 5 } } }), false),
        (json!({ "ability/cross/cooldown": 5, "ability/cross/properties": { COOLDOWN: { "base": 0 } } }), true),
        (json!({ "combo/c/steps/two/transitions/0/tags": { "all": ["Combo.Phase.Recovery"] } }), false),
        (json!({ "combo/c/steps/two/transitions/0/requires": { "kind": "hits" } }), false),
        (json!({ "ability/cross/tags/blocked": ["Kind"], "combo/c/steps/two/tags": ["Kind"] }), false),
        (
            json!({
                "ability/cross/cooldown": 5,
                "augment/boost/mutations": [{ "kind": "property", "target": COOLDOWN, "op": "override", "magnitude": 0 }],
                "combo/c/entry/0/grants": [{ "augments": [{ "augment": "boost", "lifetime": "until_combo_ends" }] }],
            }),
            true,
        ),
    ];
    for (values, runs_away) in cases {
        let looping = json!({
            "combo/c/steps/two/window/open": 0,
            "combo/c/steps/two/transitions": [{ "to": "two", "kind": "auto" }],
        });
        let fixture = small().with(looping).with(values.clone());

        let is_reported = !with_code(&fixture, Code::InstantCycle).is_empty();
        let events = fixture.play("0 L; 0.5 L").events;

        let is_runaway = |kind: &EventKind| matches!(kind, EventKind::ComboReset { reason: ResetReason::Runaway, .. });
        let did_run_away = events.iter().any(|event| is_runaway(&event.kind));
        assert_eq!((is_reported, did_run_away), (runs_away, runs_away), "{values}");
    }
}

#[test]
fn a_transition_behind_a_wider_test_is_dead_and_its_fix_revives_it() {
    let hits = |count: u32| json!({ "kind": "hits", "at_least": count });
    let cases = [
        ("target_tags", json!({ "all": ["Kind"] }), json!({ "all": ["Kind", "State.Stun"] })),
        ("target_tags", json!({ "any": ["State", "Kind"] }), json!({ "all": ["State.Stun"] })),
        ("requires", hits(1), hits(2)),
        ("requires", json!({ "kind": "damage", "at_least": 5 }), json!({ "kind": "damage", "at_least": 9 })),
        ("requires", json!({ "kind": "timing", "to": 0.2 }), json!({ "kind": "timing", "from": 0.05, "to": 0.1 })),
        ("requires", hits(1), json!({ "kind": "all", "of": [hits(2), { "kind": "custom", "name": "grounded" }] })),
        ("requires", json!({ "kind": "not", "condition": hits(2) }), json!({ "kind": "not", "condition": hits(1) })),
    ];
    for (field, wide, narrow) in cases {
        let mut fixture = small().with(json!({
            "ability/jab/hits": [{ "at": 0.1, "damage": 5 }, { "at": 0.2, "damage": 5 }],
            "combo/c/entry": [{ "to": "two", "input": "L", field: wide }, { "to": "three", "input": "L", field: narrow }],
        }));
        assert_eq!(dead(&fixture), [place("combo/c/entry/1")].into(), "{narrow}");

        let problem = with_code(&fixture, Code::DeadTransition)[0].clone();
        fixture.apply(&problem.fix.unwrap().edit);

        assert_eq!(
            problem.message,
            "The transition to \"three\" can never fire: transition 1 of Handshake (L to \"two\") always goes first. \
             It matches whenever this one does, and wins the tie at priority 0 by standing earlier in the list. \
             Raise its priority to 1, so that it goes first when its own tests pass."
        );
        assert_eq!(dead(&fixture), BTreeSet::new(), "{narrow}");
    }
}

#[test]
fn a_transition_is_dead_behind_two_that_cover_it_together_or_when_its_own_tests_cannot_pass() {
    let cases = [
        json!([{ "tags": { "all": ["Kind"] } }, { "tags": { "none": ["Kind"] } }, {}]),
        json!([{ "window": { "close": 0.6 } }, { "window": { "open": 0.6 } }, {}]),
        json!([{ "target_tags": { "all": ["State.Stun"], "none": ["State"] } }]),
        json!([{ "requires": { "kind": "timing", "from": 0.2, "to": 0.1 } }]),
    ];
    for mut transitions in cases {
        let list = transitions.as_array_mut().unwrap();
        for transition in list.iter_mut() {
            transition["to"] = json!("two");
            transition["input"] = json!("L");
        }
        let last = place(&format!("combo/c/entry/{}", list.len() - 1));

        let fixture = small().with(json!({ "combo/c/entry": transitions }));

        assert_eq!(dead(&fixture), [last].into(), "{transitions}");
    }
}

#[test]
fn the_moves_table_applies_declared_properties() {
    let fixture = small().with(json!({
        "ability/jab/cost/Stamina": 10,
        "ability/jab/properties": {
            "Ability.Property.PlayRate": { "base": 2 },
            "ability.property.damagescale": { "base": 2 },
            "Ability.Property.CostScale": { "base": 0.5 },
        },
    }));

    let row = Move::of(fixture.project(), &place("ability/jab").key).unwrap();

    let columns = [Column::Startup, Column::Total, Column::Damage, Column::Cost("Stamina".into())];
    assert_eq!(columns.map(|column| row.figures[&column].amount()), [0.1, 0.5, 20.0, 5.0]);
}

#[test]
fn a_play_rate_past_the_limit_is_a_warning_and_is_shown_as_it_plays() {
    let cases = [
        (json!({ "ability/jab/play_rate": 500 }), 0.01),
        (json!({ "ability/jab/play_rate": 0.001 }), 100.0),
        (json!({ "ability/jab/properties": { "Ability.Property.PlayRate": { "base": 0 } } }), 100.0),
    ];
    for (values, total) in cases {
        let mut fixture = small().with(values);
        let row = Move::of(fixture.project(), &place("ability/jab").key).unwrap();
        assert_eq!((fixture.codes(), row.figures[&Column::Total].amount()), (vec!["clamped_play_rate"], total));

        fixture.apply(&fixture.problems()[0].fix.clone().unwrap().edit);

        assert_eq!(fixture.codes(), [""; 0]);
    }
}

#[test]
fn on_random_projects_no_transition_that_is_called_dead_ever_fires() {
    let mut fixture = small();
    let mut called_dead = 0;
    for seed in seeds(250) {
        let random = &mut Rng::with_seed(seed);
        random::full_project(&mut fixture, random);
        let dead = dead(&fixture);
        called_dead += dead.len();
        for _ in 0..if dead.is_empty() { 0 } else { 20 } {
            let run = Replay::new(fixture.library(), &random::play(random, 60, &random::game_cues())).unwrap();
            for &(_, transition) in &run.lanes.fired {
                let (key, transition_key) = TransitionKey::of_event(transition, fixture.library());
                assert!(!dead.contains(&transition_key.place(&key)), "seed {seed}: {transition_key:?} fired");
            }
        }
    }
    assert!(called_dead > 200, "only {called_dead} were called dead");
}

/// The hitstun left as the second ability of a run first hits, read from the target itself.
fn played_advantage(run: &Replay) -> Option<Time> {
    let is_activation = |kind: &EventKind| matches!(kind, EventKind::AbilityActivated { .. });
    let second = run.events.iter().enumerate().filter(|(_, event)| is_activation(&event.kind)).nth(1)?.0;
    let after = run.events[second + 1..].iter().take_while(|event| !is_activation(&event.kind));
    let next_hit = after.into_iter().find(|event| matches!(event.kind, EventKind::Hit { .. }))?.t;
    let free_times = run.events[..second].iter().filter_map(|event| {
        let EventKind::Hit { ability, index, .. } = event.kind else { return None };
        let hit = &run.library.bundle().abilities[run.library.name(ability)].hits[index];
        (hit.hitstun > Time::ZERO).then(|| event.t + hit.hitstop + hit.hitstun)
    });
    Some(free_times.max()? - next_hit)
}

#[test]
fn on_random_projects_each_advantage_is_that_of_the_route_replayed() {
    let mut fixture = small();
    let mut compared = 0;
    for seed in seeds(120) {
        random::full_project(&mut fixture, &mut Rng::with_seed(seed));
        let shown = advantages(&fixture, &Node::Entry);
        let bound = Bound { depth: 1, ..Bound::default() };
        for route in Routes::search(fixture.library(), "hero", bound, &|_| true).unwrap().routes {
            let run = Replay::new(fixture.library(), route.recording()).unwrap();
            let Some(&(_, first)) = run.lanes.fired.first() else { continue };
            // A route whose opener does not come at once had to be retimed, and is not the earliest.
            if route.title(fixture.library()).starts_with("jab > ")
                && route.recording().inputs[0].t == Time::ZERO
                && let Some(played) = played_advantage(&run)
            {
                assert_eq!(shown[first.index], Some(played), "seed {seed}: {}", route.title(fixture.library()));
                compared += 1;
            }
        }
    }
    assert!(compared > 50, "only {compared} were compared");
}

/// The figures of the moves table, as a replay of the ability alone gives them.
fn played_figures(fixture: &Fixture, ability: &str) -> Vec<(Column, f64)> {
    let recording: Recording =
        serde_json::from_value(json!({ "character": "tester", "inputs": [{ "t": 0, "activate": ability }] })).unwrap();
    let run = Replay::new(fixture.library(), &recording).unwrap();
    let time_of = |is_it: &dyn Fn(&EventKind) -> bool| run.events.iter().find(|event| is_it(&event.kind)).unwrap().t;
    let entered = |wanted| time_of(&|kind| matches!(kind, EventKind::PhaseEntered { phase, .. } if *phase == wanted));
    let end = time_of(&|kind| matches!(kind, EventKind::AbilityEnded { .. }));
    let stamina = run.at(run.end).actor().attribute("Stamina").unwrap();
    vec![
        (Column::Startup, entered(Phase::Active).seconds()),
        (Column::Active, (entered(Phase::Recovery) - entered(Phase::Active)).seconds()),
        (Column::Recovery, (end - entered(Phase::Recovery)).seconds()),
        (Column::Total, end.seconds()),
        (Column::Damage, run.damage()),
        (Column::Cost("Stamina".into()), 100.0 - stamina),
    ]
}

#[test]
fn on_random_abilities_each_figure_of_the_moves_table_is_that_of_a_replay() {
    let mut fixture = small();
    for seed in seeds(100) {
        let mut ability = random::ability(&mut Rng::with_seed(seed));
        ability["phases"] = json!({ "startup_end": 0.2, "active_start": 0.2, "active_end": 0.5, "recovery_end": 1 });
        ability["tags"] = json!({});
        // Hitstop holds the montage in play, and frame data leaves it out.
        ability["hits"][0]["hitstop"] = json!(0);
        let tester = json!({ "abilities": [{ "ability": "tried" }], "attributes": { "Stamina": 100 } });
        fixture.patch(json!({ "ability/tried": ability, "character/tester": tester }));

        let row = Move::of(fixture.project(), &place("ability/tried").key).unwrap();

        for (column, played) in played_figures(&fixture, "tried") {
            assert!((row.figures[&column].amount() - played).abs() < 1e-9, "seed {seed}: {column:?} is {played}");
        }
    }
}

#[test]
fn transitions_that_need_a_tag_which_never_comes_cost_a_search_little() {
    let gated =
        (0..100).map(|index| json!({ "to": "two", "input": "L", "tags": { "all": [format!("Kind.N{index}")] } }));
    let fixture = small().with(json!({ "combo/c/steps/two/transitions": gated.collect::<Value>() }));

    let summary = Routes::search(fixture.library(), "hero", Bound::default(), &|_| true).unwrap().summary;

    assert_eq!(summary.routes, 2);
    assert!(summary.instants < 10_000, "{} instants", summary.instants);
}

#[test]
fn a_search_waits_out_a_cooldown_where_the_windows_allow_and_costs_little_where_they_do_not() {
    let each = json!([{ "to": "two", "input": "L" }, { "to": "three", "input": "H" }]);
    let fixture = small().with(json!({
        "combo/c/steps/two/transitions": each,
        "combo/c/steps/three/transitions": each,
        "ability/cross/cooldown": 2.5,
    }));

    let found = Routes::search(fixture.library(), "hero", Bound::default(), &|_| true).unwrap();

    // Each step can last for just under a second.
    let titles: Vec<_> = found.routes.iter().map(|route| route.title(fixture.library())).collect();
    assert!(titles.contains(&"jab > cross > hook > hook > cross".to_owned()));
    assert!(!titles.contains(&"jab > cross > hook > cross".to_owned()));
    assert!(found.summary.instants < 1000 * titles.len() as u64, "{:?}", found.summary);
}
