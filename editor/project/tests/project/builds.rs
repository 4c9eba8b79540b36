//! The search for builds: which loadouts it plays, their figures, and what it points out.

use std::collections::BTreeSet;

use combowright_project::analysis::builds::{Bout, Builds, BuildsError, Finding, Request};
use combowright_project::analysis::preview::Replay;
use serde_json::{Value, json};

use crate::fixture::{Fixture, sample, small};

fn more_damage(share: f64) -> Value {
    let mutation = json!({ "kind": "property", "target": "Ability.Property.DamageScale", "op": "multiplicative", "magnitude": share });
    json!({ "category": "Kind", "mutations": [mutation] })
}

/// The jab deals 10 and has two fixed slots. The rest of the string deals 50. `boost` does nothing.
fn with_slots() -> Fixture {
    let slot = json!({ "category": "Kind", "pool": "fixed" });
    small().with(json!({
        "ability/jab/slots": [slot, slot], "ability/jab/cost": { "Stamina": 5 },
        "augment/big": more_damage(1.0), "augment/little": more_damage(0.5)
    }))
}

fn bout(fixture: &Fixture, recording: &str) -> Bout {
    Bout::new(fixture.project(), fixture.library(), fixture.project().recording(recording).unwrap())
}

fn search(fixture: &Fixture) -> Builds {
    Builds::search(&bout(fixture, "string"), &Request::default(), &|_| true).unwrap()
}

fn lines(found: &Builds) -> Vec<String> {
    found.builds.iter().map(|build| format!("{} {}", build.loadout.title(), build.score.damage)).collect()
}

#[test]
fn every_legal_loadout_is_played_once_strongest_first() {
    let found = search(&with_slots().with(json!({ "character/hero/abilities/0/augments": ["little"] })));

    let expected =
        ["big + little 75", "big 70", "big + boost 70", "little 65", "boost + little 65", "no augments 60", "boost 60"];
    assert_eq!(lines(&found), expected);
    assert!(found.is_exhaustive);
    assert_eq!(found.builds[0].score.cost, [("Stamina".into(), 5.0)].into());
    assert_eq!(found.builds[0].score.spread, 0.0);
}

#[test]
fn it_names_what_changes_nothing_and_what_is_always_beaten() {
    let words: Vec<_> = search(&with_slots()).findings.iter().map(Finding::words).collect();

    assert_eq!(words, ["boost changes no damage, time or cost.", "little is always beaten by big."]);
}

#[test]
fn requiring_and_excluding_leave_loadouts_out() {
    let fixture =
        with_slots().with(json!({ "augment/big/excludes": ["little"], "augment/boost/requires": ["little"] }));

    assert_eq!(lines(&search(&fixture)), ["big 70", "little 65", "boost + little 65", "no augments 60"]);
}

#[test]
fn ticks_count_whether_or_not_combat_events_are_on() {
    let apply = json!({ "kind": "apply_effect", "on": "target", "effect": "bleed" });
    for combat_events in [false, true] {
        let fixture = with_slots().with(json!({
            "settings/combat_events": combat_events, "settings/attributes": ["Stamina", "Health"], "recording/string/duration": 5,
            "effect/bleed": { "duration": 2.5, "period": 1, "ticks": [{ "attribute": "Health", "amount": -4 }] },
            "augment/boost/events": [{ "on": "Augment.Event.OnEffectApplying", "actions": [apply] }]
        }));
        let found = search(&fixture);
        let bleeding = found.builds.iter().find(|build| build.loadout.title() == "boost").unwrap();
        assert_eq!(bleeding.score.damage, 68.0);
        assert!((bleeding.score.damage_per_second - 68.0 / 5.0).abs() < 1e-9);
    }
}

#[test]
fn a_builds_damage_is_what_the_preview_shows_once_it_is_used() {
    let mut fixture = sample("roguelite");
    let request = Request { seeds: 1, limit: 600, ..Request::default() };
    let found = Builds::search(&bout(&fixture, "a_room"), &request, &|_| true).unwrap();

    for build in found.builds.iter().step_by(40) {
        fixture.apply(&build.loadout.edit(fixture.project(), "rogue"));
        let replay = Replay::new(fixture.library(), fixture.project().recording("a_room").unwrap()).unwrap();
        assert!((replay.damage() - build.score.damage).abs() < 1e-6, "{}", build.loadout.title());
        assert_eq!(fixture.codes(), [""; 0], "{}", build.loadout.title());
    }
}

#[test]
fn past_the_limit_it_searches_by_its_seed_and_says_so() {
    let fixture = sample("roguelite");
    let bout = bout(&fixture, "a_room");
    let search = |search_seed| {
        Builds::search(&bout, &Request { seeds: 1, limit: 300, search_seed, ability: None }, &|_| true).unwrap()
    };
    let found = search(1);

    assert!(!found.is_exhaustive && found.summary().contains("not exhaustive"));
    assert_eq!(found.builds.iter().map(|build| build.loadout.title()).collect::<BTreeSet<_>>().len(), 300);
    assert_eq!(found, search(1));
    assert_ne!(found.builds, search(2).builds);
}

#[test]
fn it_can_be_cancelled_and_refuses_an_ability_that_is_not_played() {
    let fixture = with_slots().with(json!({ "ability/kick": {} }));
    let bout = bout(&fixture, "string");
    let kick = Request { ability: Some("kick".into()), ..Request::default() };

    assert_eq!(Builds::search(&bout, &Request::default(), &|_| false), Err(BuildsError::Cancelled));
    assert_eq!(Builds::search(&bout, &kick, &|_| true), Err(BuildsError::AbilityNotPlayed("kick".into())));
}
