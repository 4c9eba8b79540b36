//! Reading and compiling a bundle, and the limit on a run.

use std::sync::Arc;

use combowright_runtime::assets::{Bundle, BundleError};
use combowright_runtime::{Library, Playback, PlaybackError, Time};
use serde_json::json;

use crate::fixture::fixture;

#[test]
fn an_edit_compiles_only_the_asset_and_its_dependants() {
    let mut bundle = fixture().parsed_bundle();
    let mut library = Library::new(&bundle);

    assert_eq!(library.update(bundle.clone()), 0);

    let mut edit = |ability: &str| {
        Arc::make_mut(bundle.abilities.get_mut(ability).unwrap()).multiplier = 2.0;
        library.update(bundle.clone())
    };

    assert_eq!([edit("dodge"), edit("cross")], [1, 2]);

    let library = Arc::new(library);
    let events = Playback::new(library.clone(), &fixture().recording("0 L; 0.5 L")).unwrap().finish().unwrap();

    let edited = fixture().ability("cross", json!({ "multiplier": 2 })).play("0 L; 0.5 L");

    assert_eq!(events.iter().map(|event| event.to_json(&library)).collect::<Vec<_>>(), edited.0);
}

#[test]
fn what_is_broken_is_left_out_and_the_rest_plays() {
    let trace = fixture()
        .step("two", json!({ "ability": "gone" }))
        .bind(json!({ "ability": "gone", "input": "Input.H" }))
        .play("0 H; 0 L; 0.5 L");

    assert_eq!(trace.abilities(), "0 jab");
}

#[test]
fn a_bundle_that_is_newer_or_damaged_is_refused() {
    assert_eq!(Bundle::from_json(r#"{"format": 99, "abilities": 1}"#), Err(BundleError::NewerFormat(99)));

    let error =
        Bundle::from_json(r#"{"format": 1, "settings": {}, "abilities": {"a": {"cooldown": "1"}}}"#).unwrap_err();

    assert!(error.to_string().contains("abilities.a.cooldown"), "{error}");
}

#[test]
fn a_run_that_would_make_millions_of_events_is_stopped() {
    let fixture = fixture()
        .with(json!({ "effects": { "buzz": { "period": 1e-8, "ticks": [{ "attribute": "Stamina", "amount": 0 }] } } }))
        .hero(json!({ "effects": ["buzz"] }))
        .recording_with(json!({ "duration": 86400 }));
    let result = Playback::new(fixture.library(), &fixture.recording("")).unwrap().finish();

    assert!(matches!(result, Err(PlaybackError::Endless(at)) if at < Time::from_millis(1000)));
}
