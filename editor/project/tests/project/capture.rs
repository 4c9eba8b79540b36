//! A playtest that a game has captured: importing it, renaming what it names, and what the validator says.

use std::fs;
use std::path::PathBuf;

use combowright_project::analysis::preview::Replay;
use combowright_project::analysis::preview::outcome::{Outcome, TestResult};
use combowright_project::import::{self, Effect, Plan};
use combowright_project::schema::NameKind;
use combowright_project::{AssetKind, Edit, Symbol};
use combowright_runtime::{AbilityId, Actor, Context, Host, Input, Miss, MissReason, Strike, TargetId, Time};
use serde_json::json;
use tempfile::TempDir;

use crate::fixture::{Fixture, small};

const ENEMY: TargetId = TargetId(9);

/// Its enemy halves the damage, and walks away at 4 s.
struct Game;

impl Host for Game {
    fn in_reach(&mut self, context: Context<'_>, _: AbilityId, _: Option<usize>, found: &mut Vec<TargetId>) {
        found.extend(Some(ENEMY).filter(|_| context.now < Time::from_millis(4000)));
    }

    fn strike(&mut self, _: Context<'_>, strike: &Strike) -> f64 {
        strike.damage / 2.0
    }

    fn miss(&mut self, _: Context<'_>, _: AbilityId, _: usize) -> Option<Miss> {
        Some(Miss::new(ENEMY, MissReason::OutOfReach, 0.5))
    }
}

/// A capture that begins at 2 s, after a combo has run out. A jab lands, one misses, and the last press is cut off.
fn captured(fixture: &Fixture) -> String {
    let mut actor = Actor::spawn(fixture.library().clone(), "hero", 0, Time::ZERO).unwrap();
    for millis in [0, 500, 2000, 2100, 5000, 5250] {
        actor.push(Time::from_millis(millis), Input::Press("L".into())).unwrap();
    }
    actor.advance(Time::from_millis(1800), &mut Game, &mut Vec::new());
    actor.start_capture();
    actor.advance(Time::from_millis(5300), &mut Game, &mut Vec::new());
    actor.capture().unwrap().to_json()
}

fn file_with(bytes: impl AsRef<[u8]>) -> (TempDir, PathBuf) {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("playtest.json");
    fs::write(&path, bytes).unwrap();
    (folder, path)
}

fn plan(fixture: &Fixture, bytes: impl AsRef<[u8]>) -> Result<Plan, String> {
    let (_folder, path) = file_with(bytes);
    assert!(import::holds_capture(&path));
    import::capture(fixture, &path)
}

fn with_capture() -> Fixture {
    let mut fixture = small();
    let plan = plan(&fixture, captured(&fixture)).unwrap();
    fixture.apply(&plan.edit());
    fixture
}

fn replay(fixture: &Fixture) -> Replay {
    Replay::new(fixture.library(), fixture.project().recording("playtest").unwrap()).unwrap()
}

#[test]
fn it_becomes_a_recording_with_a_verdict_for_every_press_and_survives_saving() {
    let mut fixture = with_capture();
    fixture.saved();

    let replay = replay(&fixture);

    let verdicts: Vec<_> = replay.verdicts.iter().map(|it| (it.pressed_at.seconds(), it.worked)).collect();
    assert_eq!(verdicts, [(0.0, true), (0.1, false), (3.0, true), (3.25, false)]);
    assert_eq!(replay.verdicts[3].headline, "L was still waiting");
    assert_eq!((replay.damage(), replay.past_capture), (5.0, None));
    let miss = replay.hits.verdict(1, fixture.project().timebase());
    assert_eq!((miss.headline.as_str(), miss.mends.len()), ("jab fell 0.5 m short", 0));
    assert_eq!(fixture.codes(), [""; 0]);
    assert_eq!(fixture.reopened().project().recording("playtest"), fixture.project().recording("playtest"));
}

#[test]
fn importing_it_again_changes_nothing_however_the_file_was_saved() {
    let fixture = with_capture();
    let text = format!("\u{feff}{:#}", captured(&fixture).parse::<serde_json::Value>().unwrap()).replace('\n', "\r\n");

    for bytes in [text.clone().into_bytes(), text.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
        let plan = plan(&fixture, bytes).unwrap();

        assert!(plan.is_empty());
        assert_eq!(plan.lines, [(Effect::Note, "The project has it already, as the recording playtest.".into())]);
    }
}

#[test]
fn a_file_that_cannot_be_played_is_refused_with_its_cause() {
    let fixture = small();
    let text = captured(&fixture);
    let crowd = json!(vec![0; 5000]).to_string();
    for (file, cause) in [
        (text[..text.len() / 2].to_owned(), "the file ends too soon"),
        (String::new(), "the file is empty"),
        (r#"{ "format": 1, "settings": {} }"#.into(), "it is not a capture or a recording"),
        (text.replace("\"hero\"", "\"her0\""), "no such character; the nearest is \"hero\""),
        (text.replace("\"strike\"", "\"smite\""), "unknown value `smite`"),
        (text.replace("[9]", &crowd), "a list of more than 4096 items"),
    ] {
        let refusal = plan(&fixture, file).unwrap_err();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn the_import_says_when_the_project_has_moved_on() {
    let fixture = small();
    let text = captured(&fixture);

    let plan = plan(&fixture.with(json!({ "ability/jab/hits/0/at": 0.25 })), text).unwrap();

    assert_eq!(plan.lines[0].1, "The recording playtest: 3 s of hero, with 4 presses, of which 2 did nothing.");
    assert!(plan.lines[1].1.contains("At 15f the run goes past what was captured"), "{:?}", plan.lines);
}

#[test]
fn accepted_it_is_a_test_that_an_edit_fails() {
    let mut fixture = with_capture();
    let result =
        |fixture: &Fixture| TestResult::of(fixture.library(), fixture.project().recording("playtest").unwrap());
    let outcome = Outcome::of(fixture.library(), fixture.project().recording("playtest").unwrap()).unwrap();
    fixture.apply(&outcome.accept(&AssetKind::Recording.key("playtest")));
    assert_eq!(result(&fixture), TestResult::Passes);

    fixture.patch(json!({ "ability/jab/hits/0/damage": 30 }));

    assert!(matches!(result(&fixture), TestResult::Changed { .. }));
    assert_eq!((replay(&fixture).damage(), replay(&fixture).past_capture), (15.0, None));
}

#[test]
fn its_names_follow_a_rename_and_need_not_exist() {
    let mut fixture = with_capture();
    let combo = AssetKind::Combo.key("c");
    let names = [(NameKind::Asset(AssetKind::Ability), "jab", "poke"), (NameKind::Node, "two", "second")];
    for (kind, old, new) in names.into_iter().chain([(NameKind::Input, "L", "Light")]) {
        fixture.apply(&Edit::Rename(Symbol::named(kind, old, &combo).unwrap(), new.into()));
    }

    assert_eq!((replay(&fixture).damage(), replay(&fixture).past_capture), (5.0, None));
    assert_eq!(fixture.value("recording/playtest/capture/start/transitions/0/step"), "second");
    assert_eq!(fixture.value("recording/playtest/capture/start/held/0/input"), "Light");

    fixture.patch(json!({ "recording/playtest/capture/start/opener/ability": "gone" }));
    assert_eq!(fixture.codes(), [""; 0]);
}

#[test]
fn a_capture_in_a_fight_or_past_its_limit_is_a_problem() {
    let others = json!({ "recording/playtest/others": [{ "name": "foe", "character": "hero" }] });
    let tags = json!({ "recording/playtest/capture/start/tags": vec!["Kind"; 5000] });

    assert_eq!(with_capture().with(others).codes(), ["no_effect"]);
    assert_eq!(with_capture().with(tags).codes(), ["out_of_range"]);
}
