//! The notation, the lanes, "preview from here", and recordings as tests.

use combowright_project::analysis::preview::outcome::{Outcome, TestResult, uncovered};
use combowright_project::analysis::preview::{Replay, notation};
use combowright_project::analysis::routes::reach;
use combowright_runtime::Time;
use serde_json::json;

use crate::fixture::{SAMPLES, place, sample, small};

#[test]
fn the_notation_is_read_and_a_mistake_is_named() {
    let fixture = small();
    let read = |text| notation::read(fixture.project(), text, &[]);
    assert_eq!(
        notation::write(fixture.project(), &read("0 l\n+500ms back+H 1s; 3 press L").unwrap()),
        "0f L; +30f back+H 60f; 180f press L"
    );
    assert_eq!(read("0 X").unwrap_err(), "\"X\" is not an input. The project has L, H.");
    assert!(read("soon L").unwrap_err().contains("not a time"));
}

#[test]
fn every_sample_recording_plays_the_same_after_going_through_the_notation() {
    for fixture in SAMPLES.map(sample) {
        for (key, recording) in fixture.project().recordings() {
            let mut again = (**recording).clone();
            again.inputs = notation::read(
                fixture.project(),
                &notation::write(fixture.project(), &recording.inputs),
                &recording.inputs,
            )
            .unwrap();
            assert_eq!(TestResult::of(fixture.library(), &again), TestResult::Passes, "{key}");
        }
    }
}

#[test]
fn the_lanes_show_hitstop_drift() {
    let run = small().with(json!({ "ability/cross/hits/0/hitstop": 0.2 })).play("0 L; 0.5 L");
    let ends = [
        run.lanes.phases.last().unwrap().end,
        run.lanes.abilities[1].end,
        run.lanes.hitstops[0].end,
        run.lanes.windows[0].end,
    ];
    assert_eq!(ends, [1500, 1700, 1000, 500].map(Time::from_millis));
    assert_eq!(run.at(Time::from_millis(900)).actor().playing().unwrap().position, Time::from_millis(300));
}

#[test]
fn a_loop_that_keeps_speeding_up_cannot_hang_the_preview() {
    let haste = json!([{ "kind": "property", "target": "Ability.Property.PlayRate", "op": "additive", "magnitude": { "per_level": 5 } }]);
    let again = json!({ "to": "two", "kind": "auto", "grants": [{ "augments": [{ "augment": "boost", "lifetime": "until_combo_ends" }] }] });
    let run = small().with(json!({ "augment/boost/stacking": "potency", "augment/boost/mutations": haste, "combo/c/steps/two/transitions/0": again })).play("0 L; 0.5 L");
    assert!(run.caveats[0].starts_with("Stopped at"), "{:?}", run.caveats);
}

#[test]
fn the_presses_that_reach_a_step_are_found() {
    let mut unreached = Vec::new();
    for fixture in SAMPLES.map(sample) {
        for (combo, step) in fixture
            .project()
            .combos()
            .flat_map(|(key, combo)| combo.steps.keys().map(move |step| (&*key.id, step.as_str())))
        {
            let enters = |recording| {
                Replay::new(fixture.library(), &recording)
                    .unwrap()
                    .lanes
                    .steps
                    .iter()
                    .any(|span| fixture.library().name(span.what.1) == step)
            };
            match reach(fixture.library(), combo, step, None) {
                Some(recording) => assert!(enters(recording), "{combo} {step}"),
                None => unreached.push(format!("{combo} {step}")),
            }
        }
    }
    assert_eq!(unreached, [""; 0]);
}

#[test]
fn an_accepted_outcome_names_the_first_difference() {
    let mut fixture = small();
    let test_result = |fixture: &crate::fixture::Fixture| {
        TestResult::of(fixture.library(), fixture.project().recording("string").unwrap())
    };
    assert_eq!(test_result(&fixture), TestResult::Unaccepted);
    let outcome = Outcome::of(fixture.library(), fixture.project().recording("string").unwrap()).unwrap();
    fixture.apply(&outcome.accept(&place("recording/string").key));
    assert_eq!(test_result(&fixture), TestResult::Passes);
    fixture
        .patch(json!({ "combo/c/steps/two/window/open": 0.55, "combo/c/any_step": [{ "to": "done", "input": "H" }] }));
    assert_eq!(
        test_result(&fixture),
        TestResult::Changed {
            at: Time::from_millis(1000),
            difference: "L starts hook at 63f, 3f later than accepted".into()
        }
    );
    let missed: Vec<_> = uncovered(fixture.project(), &outcome.covered)
        .iter()
        .map(|(key, transition_key)| transition_key.place(key))
        .collect();
    assert_eq!(missed, [place("combo/c/any_step/0")]);
}

#[test]
fn something_gained_or_lost_is_named_by_itself_and_not_beside_a_later_effect() {
    let grants = json!([{ "augments": [{ "augment": "boost" }] }]);
    let faster =
        json!([{ "kind": "property", "target": "Ability.Property.PlayRate", "op": "additive", "magnitude": 1 }]);
    for (before, after, opening) in [(json!([]), grants.clone(), "now"), (grants, json!([]), "no longer")] {
        let mut fixture = small().with(json!({ "augment/boost/mutations": faster, "combo/c/entry/0/grants": before }));
        let outcome = |fixture: &crate::fixture::Fixture| {
            Outcome::of(fixture.library(), fixture.project().recording("string").unwrap()).unwrap()
        };
        fixture.apply(&outcome(&fixture).accept(&combowright_project::AssetKind::Recording.key("string")));
        fixture.patch(json!({ "combo/c/entry/0/grants": after }));
        let TestResult::Changed { difference, .. } =
            outcome(&fixture).test_result(fixture.project().recording("string").unwrap(), fixture.project().timebase())
        else {
            panic!("it passes")
        };
        assert_eq!(difference, format!("cross {opening} has boost ×1 at 30f"));
    }
}
