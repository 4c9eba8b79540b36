//! Importing a game's animations as abilities and combos.

mod models;
mod staying_in_step;
mod tags_in_code;

use std::path::Path;

use combowright_project::analysis::preview::Replay;
use combowright_project::engines::Scan;
use combowright_project::import::Effect;
use combowright_project::import::animations::{self, AnimationImport, Choices, Mapping};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::engines::uasset::{self, Package, name};
use crate::fixture::{Fixture, empty, real_file, small};

/// From "Trace=hit Combo=window".
pub fn roles(text: &str) -> Choices {
    let role = |pair: &str| pair.split_once('=').map(|(name, role)| (name.into(), role.parse().unwrap())).unwrap();
    Choices { roles: Mapping(text.split_whitespace().map(role).collect()), ..Choices::default() }
}

fn planned(fixture: &Fixture, path: &Path, choices: &Choices) -> AnimationImport {
    animations::plan(fixture, &Scan::of(&[path.into()], |_| true).unwrap(), choices).unwrap()
}

pub fn import(fixture: &mut Fixture, path: &Path, choices: &Choices) -> AnimationImport {
    let import = planned(fixture, path, choices);
    fixture.apply(&import.plan.edit());
    import
}

/// A game's folder with these packages, each in a file of its name.
fn game(packages: &[(&str, Package)]) -> TempDir {
    let game = TempDir::new().unwrap();
    for (file, package) in packages {
        package.write(&game.path().join(format!("Content/{file}.uasset")));
    }
    game
}

fn ability_ids(fixture: &Fixture) -> Vec<&str> {
    fixture.project().abilities().map(|(key, _)| &*key.id).collect()
}

fn hits(fixture: &Fixture, ability: &str) -> Value {
    fixture.project().ability(ability).unwrap().hits.iter().map(|hit| json!([hit.at, hit.until])).collect()
}

/// The abilities that a recording plays, and the damage that they deal.
fn played(fixture: &Fixture, recording: &str) -> (Vec<String>, f64) {
    let replay = Replay::new(fixture.library(), fixture.project().recording(recording).unwrap()).unwrap();
    (replay.lanes.abilities.iter().map(|span| replay.library.name(span.what).into()).collect(), replay.damage())
}

#[test]
fn an_ability_gets_its_length_rate_hits_phases_windows_and_path() {
    let event = |tag: &str| vec![("Event", uasset::Value::Struct("GameplayTag", vec![("TagName", name(tag))]))];
    let montage = Package::montage("Slash", 2.0)
        .with("RateScale", uasset::Value::Float(1.2))
        .notify("Trace", 0.3, 0.1)
        .notify("On", 0.5, 0.0)
        .notify("Off", 0.6, 0.0)
        .notify_carrying("Send", 0.7, 0.0, event("Event.Hit"))
        .notify_carrying("Send", 0.9, 0.0, event("Event.Open"))
        .notify_carrying("Send", 1.5, 0.0, event("Event.Other"))
        .notify("Dodge", 0.1, 0.15)
        .notify("Tough", 1.0, 0.0)
        .notify("Tough", 1.25, 0.0)
        .notify("HitboxOn", 1.9, 0.0);
    let game = game(&[("Moves/Slash", montage)]);
    let mut fixture = empty();
    let mapping = "Trace=hit On=hit-start Off=hit-end Send:Event.Hit=hit Send:Event.Open=window-open Send=window-close \
                   Dodge=tag:State.Dodging Tough=tag:State.Armored";

    let import = import(&mut fixture, game.path(), &roles(mapping));

    assert_eq!(hits(&fixture, "Slash"), json!([[0.3, 0.4], [0.5, 0.6], [0.7, null]]));
    let expected = [
        ("montage/length", json!(2.0)),
        ("montage/path", json!("/Game/Moves/Slash.Slash")),
        ("play_rate", json!(1.2)),
        ("phases", json!({ "startup_end": 0.3, "active_start": 0.3, "active_end": 0.8, "recovery_end": 2.0 })),
        ("combo/window", json!({ "open": 0.9, "close": 1.5 })),
        ("montage/windows/0", json!({ "tag": "State.Armored", "start": 1.0, "end": 1.25 })),
        ("montage/windows/1", json!({ "tag": "State.Dodging", "start": 0.1, "end": 0.25 })),
    ];
    for (field, value) in expected {
        assert_eq!(fixture.value(&format!("ability/Slash/{field}")), value, "{field}");
    }
    // A notify with no role is left out and reported, however clear its name is.
    let unmapped = Vec::from_iter(import.unmapped.iter().map(|kind| format!("{}={}", kind.label, kind.proposal)));
    assert_eq!((unmapped, fixture.codes()), (vec!["HitboxOn=hit-start".into()], vec!["unmapped_notify"]));
    assert_eq!(played(&fixture, "Slash"), (vec!["Slash".into()], 30.0));
    assert!(!fixture.project().bundle_text().contains("uasset") && !fixture.project().bundle_text().contains("Trace"));
}

#[test]
fn notifies_that_come_in_a_senseless_order_give_no_error() {
    let cases: [&[(&str, f32)]; 4] = [
        &[("Close", 0.25), ("Trace", 0.5)],
        &[("Close", 0.25), ("Open", 0.5)],
        &[("Off", 0.25), ("On", 0.5), ("On", 0.75)],
        &[("Trace", -1.0), ("Trace", 1.0), ("Trace", 9.0), ("Open", 1.0)],
    ];
    for notifies in cases {
        let montage = |name| {
            notifies.iter().fold(Package::montage(name, 1.0), |montage, &(name, at)| montage.notify(name, at, 0.0))
        };
        let game = game(&[("Cut1", montage("Cut1")), ("Cut2", montage("Cut2"))]);
        let mut fixture = empty();

        import(
            &mut fixture,
            game.path(),
            &roles("Trace=hit On=hit-start Off=hit-end Open=window-open Close=window-close"),
        );

        assert_eq!(
            (ability_ids(&fixture).len(), fixture.count(combowright_project::Severity::Error)),
            (2, 0),
            "{notifies:?}"
        );
    }
}

#[test]
fn the_roles_are_saved_so_that_the_next_import_needs_none_and_the_same_one_changes_nothing() {
    let slash = |name| Package::montage(name, 1.0).notify("Trace", 0.25, 0.25);
    let game = game(&[("Slash", slash("Slash")), ("Cut", slash("Cut"))]);
    let mut fixture = empty();
    import(&mut fixture, &game.path().join("Content/Slash.uasset"), &roles("Trace=hit"));
    fixture.saved();
    fixture.workspace = fixture.reopened();

    import(&mut fixture, game.path(), &roles(""));

    assert_eq!((ability_ids(&fixture), hits(&fixture, "Cut")), (vec!["Cut", "Slash"], json!([[0.25, 0.5]])));
    assert!(planned(&fixture, game.path(), &roles("Trace=hit")).plan.is_empty());
    let mistyped = planned(&fixture, game.path(), &roles("Trce=hit"));
    assert_eq!(mistyped.plan.lines[1], (Effect::Note, "No notify here is named Trce. The nearest is Trace.".into()));
}

#[test]
fn a_montage_with_a_section_for_each_attack_becomes_a_combo_that_plays() {
    let mut montage = Package::montage("Combo", 4.0).section("Default", 0.0, "None").section("Taunt", 3.5, "None");
    for (section, at, next) in [("Jab", 0.0, "None"), ("Cross", 1.0, "Recover"), ("Hook", 2.5, "None")] {
        montage = montage.section(section, at, next).notify("Trace", at + 0.25, 0.125).notify("Chain", at + 0.5, 0.25);
    }
    let game = game(&[("Combo", montage.section("Recover", 2.0, "None").section("Jab", 0.0, "None"))]);
    let mut fixture = empty();

    let import = import(&mut fixture, game.path(), &roles("Trace=hit Chain=window"));

    assert_eq!(played(&fixture, "Combo"), (["Jab", "Cross", "Hook"].map(String::from).into(), 30.0));
    assert_eq!(
        (fixture.value("ability/Cross/montage/length"), hits(&fixture, "Hook")),
        (json!(1.5), json!([[0.25, 0.375]]))
    );
    assert_eq!(fixture.value("combo/Combo/steps/Cross/window"), json!({ "open": 0.5, "close": 0.75 }));
    assert_eq!(fixture.value("ability/Hook/custom/section"), "Hook");
    let across = |step: &str| fixture.value(&format!("combo/Combo/steps/{step}/position/0")).as_f64().unwrap();
    assert!(across("Cross") < across("Hook"));
    assert!(import.plan.lines.contains(&(Effect::Skipped, "Combo, section Taunt: it is no attack".into())));
    assert_eq!(fixture.codes(), [""; 0]);
}

#[test]
fn a_montage_whose_sections_are_one_attack_stays_whole() {
    let montage = Package::montage("Charge", 3.0).section("Start", 0.0, "Loop").section("Loop", 1.0, "Loop");
    let game = game(&[("Charge", montage.section("End", 2.0, "None").notify("Trace", 2.25, 0.0))]);
    let mut fixture = empty();

    import(&mut fixture, game.path(), &roles("Trace=hit"));

    assert_eq!((ability_ids(&fixture), hits(&fixture, "Charge")), (vec!["Charge"], json!([[2.25, null]])));
}

#[test]
fn numbered_clips_are_offered_as_a_string_and_a_games_other_clips_are_left_out() {
    let attack = |name| (name, Package::montage(name, 1.0).notify("WeaponTrace", 0.25, 0.125));
    let sequence = |name| (name, Package::new("AnimSequence", name).with("SequenceLength", uasset::Value::Float(1.0)));
    let taunt = |name| (name, Package::montage(name, 1.0));
    let clips =
        [attack("Cut10_M"), attack("Cut2_M"), attack("Cut1_M"), sequence("Walk"), taunt("Wave1"), taunt("Wave2")];
    let game = game(&clips);
    let mut fixture = empty();
    let mut choices = Choices { accepts_proposals: true, ..Choices::default() };
    choices.strings.insert("Cut1_M".into(), false);
    assert_eq!(planned(&fixture, game.path(), &choices).first_look.asset.unwrap().kind.word(), "ability");
    choices.strings.clear();

    let import = import(&mut fixture, game.path(), &choices);

    let offered = Vec::from_iter(import.strings.iter().map(|string| (string.name.as_str(), string.is_chosen)));
    assert_eq!(offered, [("Cut", true), ("Wave", false)]);
    assert_eq!(played(&fixture, "Cut").0, ["Cut1_M", "Cut2_M", "Cut10_M"]);
    assert!(import.plan.lines.contains(&(Effect::Skipped, "as none of its notifies has a role: Walk".into())));
    assert_eq!(fixture.value("settings/notifies"), json!([{ "notify": "WeaponTrace", "role": "hit", "tag": null }]));
}

#[test]
fn what_is_previewed_first_is_something_that_hits() {
    let harmless = |name| (name, Package::montage(name, 1.0));
    let hitting = |name| (name, Package::montage(name, 1.0).notify("Trace", 0.25, 0.0));
    let alone = game(&[harmless("Attack"), hitting("Cut")]);
    let strings = game(&[harmless("Attack1"), harmless("Attack2"), hitting("Cut1"), hitting("Cut2")]);
    for game in [alone, strings] {
        let import = planned(&empty(), game.path(), &roles("Trace=hit"));

        assert_eq!(&*import.first_look.recording.unwrap().id, "Cut");
    }
}

#[test]
fn a_project_with_a_character_gets_another_only_when_asked_and_keeps_its_own_abilities() {
    let game = game(&[("Moves/jab", Package::montage("jab", 0.5).notify("Trace", 0.25, 0.0))]);
    let mut fixture = small();
    let before = fixture.project().clone();
    let asked = planned(&fixture, game.path(), &Choices { wants_character: true, ..roles("Trace=hit") });

    import(&mut fixture, game.path(), &roles("Trace=hit"));

    let changed = Vec::from_iter(fixture.project().differences(&before).iter().map(ToString::to_string));
    assert_eq!(changed, ["the project settings", "ability \"Moves_jab\""]);
    assert!(asked.plan.lines.contains(&(Effect::Added, "character \"hero_2\"".into())));
}

#[test]
#[ignore = "reads other people's files"]
fn real_games_import_with_no_error_and_their_combos_play() {
    let choices = Choices { accepts_proposals: true, ..Choices::default() };
    let mut fixture = empty();

    import(&mut fixture, &real_file("engines/unreal/melee"), &choices);

    assert_eq!(fixture.codes(), [""; 0]);
    assert_eq!(
        played(&fixture, "Combo_Montage_Light"),
        (["Light01", "Light02", "Light03", "Light04"].map(String::from).into(), 40.0)
    );
    assert_eq!([played(&fixture, "Combo_Montage_Heavy").1, played(&fixture, "LightAttack").1], [30.0; 2]);
    import(&mut fixture, &real_file("engines"), &choices);
    assert_eq!(fixture.count(combowright_project::Severity::Error), 0);
    assert!(planned(&fixture, &real_file("engines"), &choices).plan.is_empty());
}
