//! Variants: their files, editing them and their bases, their problems, and making a family of them.

use std::fs;

use combowright_project::analysis::moves::{Column, Figure, Move};
use combowright_project::analysis::preview::Replay;
use combowright_project::editing::graph::{Graph, Node};
use combowright_project::editing::timeline::set_time;
use combowright_project::editing::variants::{Factors, Family, Followers, Origin};
use combowright_project::{AssetKind, Edit, Key, Place, Project, Symbol};
use combowright_runtime::assets::Bundle;
use combowright_runtime::{EventKind, Library, Playback, Time};
use fastrand::Rng;
use serde_json::{Value, json};

use crate::fixture::{Fixture, git, place, repository, sample, small};
use crate::random;

/// What an asset's file would hold, without its schema and its format.
fn file(fixture: &Fixture, path: &str) -> Value {
    let mut json: Value = serde_json::from_str(&fixture.project().document(&place(path).key).unwrap().text()).unwrap();
    json.as_object_mut().unwrap().retain(|key, _| key != "$schema" && key != "format");
    json
}

/// `slow` is a variant of the ability `cross`, and `d` one of the combo `c` whose step `two` plays it.
fn with_variants() -> Fixture {
    small().with(json!({
        "ability/slow": { "based_on": "cross", "play_rate": 0.5 },
        "combo/d": { "based_on": "c", "steps": { "two": { "ability": "slow" } } },
        "ability/kick": { "based_on": "jab", "combo": { "defaults": ["d"] } }
    }))
}

#[test]
fn objects_merge_lists_replace_null_removes_and_chains_work() {
    let fixture = small();
    let middle =
        r#"{ "based_on": "jab", "cost": { "Stamina": 3 }, "play_rate": 2, "combo": { "window": { "open": 0.5 } } }"#;
    let last = r#"{ "based_on": "middle", "cost": { "Stamina": null }, "play_rate": 1, "hits": [{ "at": 0.3 }], "slots": null }"#;
    fs::write(fixture.path("abilities/middle.json"), middle).unwrap();
    fs::write(fixture.path("abilities/a_last.json"), last).unwrap();
    let mut fixture = Fixture { workspace: fixture.reopened(), folder: fixture.folder };

    assert_eq!(fixture.value("ability/a_last/combo/window"), json!({ "open": 0.5, "close": 0.8 }));
    assert_eq!(fixture.value("ability/a_last/hits/0/damage"), 0.0);
    assert_eq!([fixture.value("ability/a_last/cost"), fixture.value("ability/a_last/slots")], [json!({}), json!([])]);
    assert_eq!(fixture.codes(), [""; 0]);
    assert!(!fixture.project().bundle_text().contains("based_on"));

    fixture.patch(json!({ "ability/a_last/cooldown": 2 }));
    let expected = json!({ "based_on": "middle", "hits": [{ "at": 0.3 }], "play_rate": 1, "cooldown": 2, "cost": { "Stamina": null }, "slots": null });
    assert_eq!(file(&fixture, "ability/a_last"), expected, "a default that overrides is still written");
}

#[test]
fn an_edit_to_a_base_reaches_its_variants_and_writes_only_its_own_file() {
    let mut fixture = with_variants();
    fixture.saved();
    let before = fixture.project().clone();

    fixture.patch(json!({ "ability/cross/hits/0/damage": 25 }));
    assert_eq!(fixture.value("ability/slow/hits/0/damage"), 25.0);
    assert_eq!(fixture.unsaved(), [place("ability/cross").key]);
    assert_eq!(Followers::of_edit(&before, fixture.project()).following, [place("ability/slow").key]);

    fixture.patch(json!({ "ability/cross/play_rate": 2 }));
    assert_eq!(Followers::of_edit(&before, fixture.project()).overriding, [place("ability/slow").key]);
    assert_eq!(fixture.saved(), 1);
    assert_eq!(fixture.reopened().project().differences(fixture.project()), []);
}

#[test]
fn a_base_that_changes_on_disk_reaches_a_variant_with_unsaved_edits_without_a_conflict() {
    let mut fixture = with_variants();
    fixture.saved();
    fixture.patch(json!({ "ability/slow/cooldown": 1 }));

    fs::write(fixture.path("abilities/cross.json"), fixture.text("abilities/cross.json").replace("20", "21")).unwrap();
    fixture.reload();

    assert_eq!([fixture.value("ability/slow/hits/0/damage"), fixture.value("ability/slow/cooldown")], [21.0, 1.0]);
    assert_eq!(fixture.conflicts().count(), 0);
}

#[test]
fn an_override_is_reverted_or_applied_to_the_base() {
    let mut fixture = with_variants().with(json!({ "ability/slow/hits/0/damage": 40, "ability/slow/hits/0/poise": 2 }));
    let origin = |fixture: &Fixture, path| fixture.project().origin(&place(path));
    assert_eq!(origin(&fixture, "ability/slow/montage/length"), Some(Origin::Inherited));
    assert_eq!(origin(&fixture, "ability/slow/hits/0/damage"), Some(Origin::Overridden));
    assert_eq!(origin(&fixture, "ability/slow/hits/0/at"), Some(Origin::Copied));

    fixture.apply(&fixture.project().apply_to_base(&place("ability/slow/hits/0/damage")).unwrap());
    assert_eq!(
        [fixture.value("ability/cross/hits/0/damage"), fixture.value("ability/cross/hits/0/poise")],
        [40.0, 0.0]
    );
    fixture.apply(&fixture.project().revert(&place("ability/slow/hits/0/poise")).unwrap());
    assert_eq!(file(&fixture, "ability/slow"), json!({ "based_on": "cross", "play_rate": 0.5 }));

    fixture.apply(&fixture.project().apply_to_base(&place("ability/slow/play_rate")).unwrap());
    assert_eq!(file(&fixture, "ability/slow"), json!({ "based_on": "cross" }));
    fixture.apply(&fixture.project().revert(&place("combo/d/steps/two/ability")).unwrap());
    assert_eq!(file(&fixture, "combo/d"), json!({ "based_on": "c" }));
}

#[test]
fn retiming_a_base_adds_no_override_to_the_variants_that_play_it() {
    let mut fixture = with_variants();
    let before = file(&fixture, "combo/d");

    let edit = set_time(fixture.project(), &place("combo/c/steps/three/phases/active_end"), Time::from_millis(500));
    fixture.apply(&edit.unwrap());

    assert_eq!(fixture.value("combo/d/steps/three/window/open"), 0.5);
    assert_eq!(file(&fixture, "combo/d"), before);
}

#[test]
fn renaming_a_step_or_a_base_carries_through() {
    let own = json!([{ "to": "three", "input": "H" }]);
    let mut fixture = with_variants().with(json!({
        "combo/d/steps/two/transitions": own, "combo/e": { "based_on": "d", "steps": { "two": null }, "entry": [] }
    }));
    let rename = |key: &str, node: &str, new: &str| Edit::Rename(Symbol::Node(place(key).key, node.into()), new.into());

    fixture.apply(&rename("combo/c", "two", "second"));
    fixture.apply(&rename("combo/d", "three", "third"));
    fixture.apply(&Edit::Rename(Symbol::Asset(place("combo/c").key), "string".into()));

    let variant = file(&fixture, "combo/d");
    assert_eq!([&variant["based_on"], &variant["steps"]["second"]["ability"]], ["string", "slow"]);
    assert_eq!(variant["steps"]["second"]["transitions"][0]["to"], "third");
    assert_eq!(variant["steps"].as_object().unwrap().len(), 1);
    assert_eq!(file(&fixture, "combo/e")["steps"], json!({ "second": null }));
    assert_eq!(fixture.value("combo/string/steps/third/ability"), "hook");
}

#[test]
fn deleting_a_step_of_the_base_takes_it_and_the_transitions_to_it_from_the_variant() {
    let mut fixture = with_variants()
        .with(json!({ "combo/d/entry": [{ "to": "two", "input": "H" }, { "to": "three", "input": "L" }] }));
    let key = place("combo/c").key;

    fixture.apply(&Graph::new(fixture.project(), &key).unwrap().delete_nodes(&[Node::Step("two".into())].into()));

    assert_eq!(file(&fixture, "combo/d").get("steps"), None);
    assert_eq!(fixture.value("combo/d/entry").as_array().unwrap().len(), 1);
}

#[test]
fn deleting_a_base_can_keep_its_variants_as_they_play() {
    let mut fixture = with_variants().with(json!({ "ability/slower": { "based_on": "slow", "multiplier": 2 } }));
    let before = fixture.value("ability/slower");

    fixture.apply(&fixture.project().delete_keeping_variants(&place("ability/slow").key));
    assert_eq!(file(&fixture, "ability/slower"), json!({ "based_on": "cross", "play_rate": 0.5, "multiplier": 2 }));
    fixture.apply(&fixture.project().delete_keeping_variants(&place("ability/cross").key));
    assert_eq!(file(&fixture, "ability/slower").get("based_on"), None);
    assert_eq!(fixture.value("ability/slower"), before);
}

#[test]
fn a_missing_base_or_a_cycle_is_one_error_that_names_them_and_loses_nothing() {
    let mut fixture = small().with(json!({
        "ability/a": { "based_on": "b", "cooldown": 1 }, "ability/b": { "based_on": "a" }, "ability/after": { "based_on": "a" },
        "ability/lost": { "based_on": "gone", "phases": { "active_end": 0.5 } }
    }));
    let messages: Vec<_> = fixture.problems().iter().map(|problem| problem.message.as_str()).collect();
    let cycle = r#"Its bases go round in a cycle: "a" is based on "b", which is based on "a"."#;
    assert_eq!(messages, [cycle, r#""lost" is based on "gone", and there is no such ability."#]);

    fixture.patch(json!({ "ability/lost/cooldown": 2 }));
    assert_eq!(
        file(&fixture, "ability/lost"),
        json!({ "based_on": "gone", "phases": { "active_end": 0.5 }, "cooldown": 2 })
    );
}

#[test]
fn a_chain_past_the_limit_is_one_error() {
    let mut fixture = small();
    let link = |index: usize| {
        let base = if index == 1 { "cross".into() } else { format!("v{}", index - 1) };
        Edit::Create(AssetKind::Ability.key(&format!("v{index}")), json!({ "based_on": base }))
    };
    fixture.apply(&(1..=1005).map(link).collect());

    assert_eq!(fixture.value("ability/v1000/hits/0/damage"), 20.0);
    assert_eq!(Vec::from_iter(fixture.problems().iter().map(|problem| &*problem.place.key.id)), ["v1001"]);
}

#[test]
fn a_mistyped_override_names_its_line() {
    let fixture = small();
    for (text, cause) in [
        (
            "{\n\"based_on\": \"jab\",\n\"cost\": null,\n\"play_rate\": \"2\"\n}",
            "line 4: `play_rate`: found the quoted text",
        ),
        ("{\n\"based_on\": 3\n}", "line 2: `based_on` must be the id"),
    ] {
        fs::write(fixture.path("abilities/kick.json"), text).unwrap();
        let problems = fixture.reopened().problems().to_vec();
        assert!(problems.len() == 1 && problems[0].message.contains(cause), "{problems:?}");
    }
}

#[test]
fn a_problem_in_an_inherited_value_is_reported_at_the_base_unless_only_the_variant_has_it() {
    let mut fixture = with_variants();
    let files =
        |fixture: &Fixture| Vec::from_iter(fixture.problems().iter().map(|problem| problem.place.key.id.to_string()));

    fixture.patch(json!({ "ability/cross/cooldown": -1 }));
    assert_eq!(files(&fixture), ["cross"]);
    fixture.patch(json!({ "ability/slow/cooldown": -2 }));
    assert_eq!(files(&fixture), ["cross", "slow"]);

    let fixture = small().with(json!({ "ability/short": { "based_on": "cross", "montage": { "length": 0.1 } } }));
    assert_eq!((files(&fixture), fixture.codes()), (vec!["short".to_owned()], vec!["past_montage"]));
}

#[test]
fn a_slower_variant_of_an_imported_move_is_not_compared_with_the_animation() {
    use combowright_project::import::animations::sync::merges;

    let mut fixture = sample("imported");
    let followed = merges(&fixture).len();

    fixture.patch(json!({ "ability/slow": { "based_on": "punch_1", "play_rate": 0.5 } }));
    assert_eq!(merges(&fixture).len(), followed);
}

#[test]
fn a_step_can_opt_out_of_its_abilitys_phases() {
    let phases = json!({ "startup_end": 0.2, "active_start": 0.2, "active_end": 0.4, "recovery_end": 1 });
    let mut fixture = small().with(json!({ "ability/cross/phases": phases, "combo/c/steps/two/phases": {} }));
    let entered = |fixture: &Fixture| {
        fixture
            .play("0 L; 0.5 L")
            .events
            .iter()
            .filter(|event| matches!(event.kind, EventKind::PhaseEntered { .. }))
            .count()
    };
    assert_eq!(entered(&fixture), 3);

    fixture.patch(json!({ "combo/c/steps/two/inherit_phases": false }));
    assert_eq!(entered(&fixture), 0);
    assert_eq!(fixture.codes(), [""; 0]);
}

#[test]
fn a_weapons_family_is_slower_and_stronger_and_follows_its_base() {
    let mut fixture = sample("knight");
    let edit = Family::of(fixture.project(), &place("weapon/longsword").key).make(
        "maul",
        "maul_",
        Factors { speed: 0.8, damage: 1.4 },
    );
    fixture.apply(&edit.unwrap());
    assert_eq!(fixture.codes(), [""; 0]);
    let slash =
        json!({ "based_on": "slash", "play_rate": 0.8, "multiplier": 1.4, "combo": { "defaults": ["maul_sword"] } });
    assert_eq!(file(&fixture, "ability/maul_slash"), slash);

    let hits = |fixture: &Fixture, weapon: &str, inputs: Value| {
        let inputs = [&[json!({ "t": 0, "weapon": weapon })], &inputs.as_array().unwrap()[..]].concat();
        let recording = serde_json::from_value(json!({ "character": "knight", "inputs": inputs })).unwrap();
        Replay::new(fixture.library(), &recording).unwrap().damage()
    };
    let string = json!([{ "t": 0, "press": "light" }, { "t": 0.7, "press": "light" }]);
    let charged = json!([{ "t": 0, "press": "heavy" }, { "t": 2, "release": "heavy" }]);
    for inputs in [string, charged] {
        assert!((hits(&fixture, "maul", inputs.clone()) / hits(&fixture, "longsword", inputs) - 1.4).abs() < 1e-9);
    }

    fixture.patch(json!({ "combo/sword/steps/boot": { "ability": "kick" } }));
    let key = place("combo/maul_sword").key;
    let (kick, edit) = Graph::new(fixture.project(), &key).unwrap().vary_like_siblings(&"boot".into()).unwrap();
    fixture.apply(&edit);
    assert_eq!(fixture.value("combo/maul_sword/steps/boot/ability"), "maul_kick");
    let total = |key: &Key| Move::of(fixture.project(), key).unwrap().figures[&Column::Total];
    assert_eq!(total(&kick), Figure::Time(Time::from_seconds(total(&place("ability/kick").key).amount() / 0.8)));
}

#[test]
fn two_branches_that_edit_a_base_and_its_variant_merge() {
    let mut fixture = repository();
    git(&fixture, "checkout -b variant");
    fixture.patch(json!({ "ability/great_slash/cooldown": 0.5, "combo/great_sword/steps/third/window/close": 1 }));
    fixture.saved();
    for arguments in ["commit -am variant", "checkout main"] {
        git(&fixture, arguments);
    }
    fixture.reload();
    fixture.patch(json!({ "ability/slash/hits/0/damage": 11, "combo/sword/steps/third/window/open": 0.65 }));
    fixture.saved();
    for arguments in ["commit -am base", "merge variant -m merge"] {
        git(&fixture, arguments);
    }
    fixture.reload();

    assert_eq!(
        [fixture.value("ability/great_slash/hits/0/damage"), fixture.value("ability/great_slash/cooldown")],
        [11.0, 0.5]
    );
    assert_eq!(fixture.value("combo/great_sword/steps/third/window"), json!({ "open": 0.65, "close": 1.0 }));
}

/// RFC 7396, written apart from the product's own merging.
fn merged(base: &Value, patch: &Value) -> Value {
    let Some(patch) = patch.as_object() else { return patch.clone() };
    let mut object = base.as_object().cloned().unwrap_or_default();
    for (key, value) in patch {
        match value {
            Value::Null => drop(object.remove(key)),
            _ => drop(object.insert(key.clone(), merged(object.get(key).unwrap_or(&Value::Null), value))),
        }
    }
    object.into()
}

/// The bundle that a project's saved files stand for, flattened by [`merged`].
fn flattened_by_hand(fixture: &Fixture) -> Bundle {
    fn flat(fixture: &Fixture, kind: AssetKind, id: &str) -> Value {
        let mut json: Value = serde_json::from_str(&fixture.text(&format!("{}/{id}.json", kind.folder()))).unwrap();
        match json.as_object_mut().unwrap().remove("based_on") {
            Some(base) => merged(&flat(fixture, kind, base.as_str().unwrap()), &json),
            None => json,
        }
    }
    let mut bundle = json!({ "format": 1, "settings": fixture.value("settings") });
    for (key, _) in fixture.project().documents().filter(|(key, _)| key.kind.can_be_variant()) {
        bundle[key.kind.folder()][&*key.id] = flat(fixture, key.kind, &key.id);
    }
    Bundle::from_json(&bundle.to_string()).unwrap()
}

/// Every place in an asset that is reached without going into a list.
fn fields(project: &Project, place: Place, found: &mut Vec<Place>) {
    for key in project.value(&place).and_then(Value::as_object).into_iter().flat_map(|object| object.keys()) {
        fields(project, place.at(key.as_str()), found);
    }
    found.push(place);
}

#[test]
fn any_project_plays_the_same_as_its_flattened_copy() {
    let mut hits = 0;
    for seed in 0..25 {
        let random = &mut Rng::with_seed(seed);
        let mut fixture = small();
        random::full_project(&mut fixture, random);
        let keys: Vec<_> =
            fixture.project().documents().map(|(key, _)| key.clone()).filter(|key| key.kind.can_be_variant()).collect();
        let plain = fixture.project().bundle_text();

        // Any asset can become a variant of any other of its kind, and stay what it is.
        for key in &keys {
            let base = random.choice(keys.iter().filter(|other| other.kind == key.kind).collect::<Vec<_>>()).unwrap();
            _ = fixture.edit("Test", &Edit::SetBase(key.clone(), Some(base.id.to_string())));
        }
        assert_eq!(fixture.project().bundle_text(), plain, "seed {seed}");

        // A value from another asset of the kind is set, or an override is reverted.
        for _ in 0..12 {
            let key = random.choice(&keys).unwrap();
            let other = random.choice(keys.iter().filter(|other| other.kind == key.kind).collect::<Vec<_>>()).unwrap();
            let mut places = Vec::new();
            fields(fixture.project(), other.root(), &mut places);
            let source = random.choice(places).unwrap();
            let target = Place { key: key.clone(), pointer: source.pointer.clone() };
            let value = fixture.project().value(&source).unwrap().clone();
            match fixture.project().revert(&target).filter(|_| random.bool()) {
                Some(revert) => _ = fixture.edit("Test", &revert),
                None if fixture.edit("Test", &Edit::Set(target.clone(), value.clone())).is_ok() => {
                    assert_eq!(fixture.project().value(&target), Some(&value), "seed {seed}");
                }
                None => {}
            }
        }
        fixture.saved();
        assert_eq!(fixture.reopened().project().differences(fixture.project()), [], "seed {seed}");

        let flat = std::sync::Arc::new(Library::new(&flattened_by_hand(&fixture)));
        for _ in 0..4 {
            let recording = random::play(random, 20, &random::game_cues());
            let trace = |library: &std::sync::Arc<Library>| {
                let events = Playback::new(library.clone(), &recording).and_then(Playback::finish).unwrap_or_default();
                events.iter().map(|event| event.to_trace_line(library)).collect::<Vec<_>>()
            };
            let played = trace(fixture.library());
            assert_eq!(played, trace(&flat), "seed {seed}");
            hits += played.iter().filter(|line| line.contains(r#""event":"hit""#)).count();
        }
    }
    assert!(hits > 50, "{hits}");
}
