//! Making an augment, trying it, and reading what it did.

use std::sync::Arc;

use combowright_project::AssetKind;
use combowright_project::analysis::augments::usage::{Role, usages};
use combowright_project::analysis::augments::{Activity, Offer, Trial, Worth, recording_that_uses};
use combowright_project::analysis::builds::Bout;
use combowright_project::analysis::preview::Replay;
use combowright_project::editing::augment::{Source, Starter, bind, gifts};
use serde_json::{Value, json};

use crate::fixture::{Fixture, place, sample, small};

fn trial_of(fixture: &Fixture, augment: &str) -> Replay {
    let trial = Trial::new(fixture.library(), augment, None).unwrap();
    let recording = trial.recording(fixture.library(), None).unwrap();
    Replay::new(&Arc::new(trial.loadout().library(fixture.library(), &recording.character)), &recording).unwrap()
}

#[test]
fn every_starting_point_is_sound_and_works_in_its_trial() {
    for make in [small as fn() -> Fixture, || sample("knight"), || sample("roguelite")] {
        let mut fixture = make();
        for starter in Starter::ALL {
            fixture.apply(&starter.create(fixture.project(), &AssetKind::Augment.key("new")));
            let problems: Vec<_> = fixture.problems().iter().filter(|it| it.severity().word() != "note").collect();
            assert!(problems.is_empty(), "{starter:?}: {problems:#?}");

            let activity = Activity::of(&trial_of(&fixture, "new"), "new");
            assert!(activity.first_use.is_some(), "{starter:?}");
            let only_numbers = matches!(starter, Starter::MoreDamage | Starter::Empty);
            assert_eq!(activity.heard.iter().any(|heard| heard.worked), !only_numbers, "{starter:?}");
            fixture.undo();
        }
    }
}

/// What `boost` made of each event, with these gates before 4 damage, as the jab hits at 0.2 s and at 1.7 s.
fn verdicts(gates: &Value) -> Vec<String> {
    let group =
        json!({ "on": "Augment.Event.OnHit", "gates": gates, "actions": [{ "kind": "deal_damage", "damage": 4 }] });
    let fixture = small().with(json!({
        "augment/boost/events": [group], "character/hero/augments": [{ "augment": "boost" }]
    }));
    Activity::of(&fixture.play("0 L; 1.5 L"), "boost").heard.into_iter().map(|heard| heard.detail).collect()
}

#[test]
fn every_event_that_reaches_an_augment_has_a_verdict() {
    let cooling = verdicts(&json!([{ "kind": "cooldown", "seconds": 1.7 }]));
    assert_eq!(cooling, ["Dealt 4 to 1 target.", "Nothing followed: on cooldown for 12 more frames."]);

    let stunned = verdicts(&json!([{ "kind": "tags", "of": "target", "tags": { "all": ["State.Stun"] } }]));
    assert_eq!(stunned, ["Nothing followed: the target was not Stun."; 2]);

    let unlucky = verdicts(&json!([{ "kind": "chance", "chance": 0.01 }]));
    assert!(unlucky[0].starts_with("Nothing followed: the 1% chance rolled 0."), "{unlucky:?}");
}

#[test]
fn an_effects_ticks_are_put_down_to_the_action_that_applied_it() {
    let fixture = sample("roguelite");
    let replay = Replay::new(fixture.library(), fixture.project().recording("bleed_on_crit").unwrap()).unwrap();
    let tally = &Activity::of(&replay, "serrated").tallies[&place("augment/serrated/events/0/actions/0")];

    assert_eq!(tally.passed, 3);
    assert!(tally.damage > 0.0);
    assert_eq!(tally.damage, replay.damage() - 3.0 * 18.0);
}

#[test]
fn a_binding_that_could_not_work_is_refused_with_its_reason() {
    let fixture = sample("roguelite");
    let share = |writer: &str| Source::Blackboard { key: "Augment.Value.Share".into(), writer: place(writer) };
    let written = share("augment/leech/events/0/actions/0");
    let scale = Source::Property("Ability.Property.DamageScale".into());
    let refusal = |number: &str, source| bind(fixture.project(), &place(number), source).err().map(|it| it.0);

    assert_eq!(refusal("augment/leech/events/0/actions/1/amount", &written), None);
    assert_eq!(refusal("augment/overflow/listeners/0/threshold", &scale), None);
    for (number, source, reason) in [
        ("augment/leech/events/0/actions/0/times", &written, "not written until"),
        ("augment/keen/mutations/0/magnitude", &scale, "the property that it changes"),
        ("augment/keen/mutations/0/magnitude", &written, "before any event"),
        ("augment/lucky/mutations/0/magnitude", &scale, "attribute cannot be bound"),
        ("augment/overflow/listeners/0/threshold", &written, "no blackboard"),
    ] {
        assert!(refusal(number, source).unwrap().contains(reason), "{number}");
    }
}

#[test]
fn each_way_of_giving_an_augment_is_sound_and_adds_damage() {
    let mut fixture = sample("roguelite");
    let damage = |fixture: &Fixture| {
        let of = |name| Replay::new(fixture.library(), fixture.project().recording(name).unwrap()).unwrap().damage();
        of("a_room") + of("chain_lightning")
    };
    let before = damage(&fixture);
    let offered = gifts(fixture.project(), fixture.library(), "heavy_hand");
    assert!(offered.iter().any(|gift| gift.title == "rogue: all with Attack.Sword" && gift.remark == "3 abilities"));

    for gift in offered {
        fixture.apply(&gift.edit);
        assert_eq!(fixture.codes(), [""; 0], "{}", gift.title);
        assert!(damage(&fixture) > before, "{}", gift.title);
        fixture.undo();
    }
}

#[test]
fn worth_and_an_offer_are_measured_by_playing() {
    let mutation = json!({ "kind": "property", "target": "Ability.Property.DamageScale", "op": "multiplicative",
        "magnitude": { "value": 0.5, "per_level": 0.5 } });
    let mut fixture = small().with(json!({
        "augment/boost": { "category": "Kind", "stacking": "potency", "max_stacks": 2, "mutations": [mutation] }
    }));
    let recording = fixture.project().recording("string").unwrap().clone();
    assert_eq!(recording_that_uses(fixture.project(), fixture.library(), "boost"), None);
    let offer = Offer::new(fixture.project(), fixture.library(), "boost", Some("hook"), Some(&recording)).unwrap();
    assert_eq!(offer.damage, Some([60.0, 75.0]));
    assert_eq!(offer.changes, ["DamageScale 1 → 1.5"]);

    fixture.patch(json!({ "character/hero/augments": [{ "augment": "boost" }] }));
    let used_in = recording_that_uses(fixture.project(), fixture.library(), "boost");
    assert_eq!(used_in, Some(AssetKind::Recording.key("string")));
    let bout = Bout::new(fixture.project(), fixture.library(), &recording);
    let worth = Worth::measure(&bout, &"boost".into(), &[], &|| true).unwrap();
    assert_eq!([worth.bare.damage, worth.alone.damage], [60.0, 90.0]);
    assert_eq!(worth.by_level, [90.0, 120.0, 150.0, 180.0, 210.0]);
    assert_eq!(worth.by_stacks, [90.0, 120.0, 120.0, 120.0, 120.0]);
}

#[test]
fn the_map_says_who_gives_writes_reads_and_hears() {
    let fixture = sample("roguelite");
    let usages = usages(fixture.project());
    let of = |name: &str| {
        let places = &usages.iter().find(|usage| usage.name == name).unwrap().places;
        places.iter().map(|(role, place)| (*role, &*place.key.id)).collect::<Vec<_>>()
    };

    assert_eq!(of("ember_heart"), [(Role::Shares, "ember_blade")]);
    assert_eq!(of("Augment.Event.OnCombo"), [(Role::Broadcasts, "crescendo"), (Role::Listens, "encore")]);
    let chain =
        [(Role::Declares, "chain_lightning"), (Role::Writes, "forked_lightning"), (Role::Reads, "chain_lightning")];
    assert_eq!(of("Ability.Property.ChainTargets"), chain);
}

#[test]
fn renaming_reaches_shared_augments_and_requirements() {
    let mut fixture = sample("roguelite");
    for (old, new) in [("keen", "sharp"), ("crescendo", "swell"), ("frostbite", "rime")] {
        let symbol = combowright_project::Symbol::Asset(AssetKind::Augment.key(old));
        fixture.apply(&combowright_project::Edit::Rename(symbol, new.into()));
    }

    assert_eq!(fixture.value("character/rogue/augments/0/augment"), "sharp");
    assert_eq!(fixture.value("augment/encore/requires/0"), "swell");
    assert_eq!(fixture.value("augment/kindling/excludes/0"), "rime");
}
