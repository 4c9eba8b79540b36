//! A character as bytes, and a new library while it plays.

use combowright_runtime::{Actor, ComboGrant, Error, EventKind, Input, Time};
use serde_json::json;

use crate::fixture::{damage_scale, fixture};
use crate::random::each_case;

#[test]
fn a_restored_character_plays_on_the_same() {
    each_case(100, |random, fixture, script| {
        let playback = fixture.played_to(&script, random.i64(0..5000));
        let rest = |mut actor: Actor| {
            let mut events = Vec::new();
            actor.advance(Time::from_millis(12_000), &mut playback.host().clone(), &mut events);
            events
        };
        assert_eq!(
            rest(Actor::restore(fixture.library(), &playback.actor().save()).unwrap()),
            rest(playback.actor().clone())
        );
    });
}

#[test]
fn a_save_that_is_damaged_or_from_another_bundle_is_refused() {
    let bytes = fixture().played_to("0 L; 0.5 L", 600).actor().save();

    assert_eq!(
        Actor::restore(fixture().ability("hook", json!({ "cooldown": 1 })).library(), &bytes).unwrap_err(),
        Error::OtherBundle
    );

    let library = fixture().library();

    for index in 8..bytes.len() {
        let mut damaged = bytes.clone();
        damaged[index] ^= 4;
        assert_eq!(
            [&damaged[..], &bytes[..index]].map(|bytes| Actor::restore(library.clone(), bytes).unwrap_err()),
            [Error::Damaged, Error::Damaged]
        );
    }
}

#[test]
fn a_new_library_is_taken_between_moves_and_keeps_what_was_gained() {
    let old = fixture()
        .augment("gained", damage_scale("additive", json!(1)))
        .ability("jab", json!({ "cost": { "Stamina": 5 } }));
    let new = old
        .clone()
        .ability("aaa", json!({}))
        .ability("jab", json!({ "multiplier": 3 }))
        .hero(json!({ "attributes": { "Health": 70 } }))
        .library();
    let script = r#"0 equip {"ability": "jab", "augment": "gained"};
                    0 grant_combo {"ability": "dodge", "combo": "c"};
                    0 add_tag Wet;
                    0 L"#;

    assert_eq!(old.played_to(script, 500).actor().clone().swap_library(&new), Ok(false));

    let playback = old.played_to(script, 1500);

    let mut actor = playback.actor().clone();
    let mut events = Vec::new();

    assert_eq!(actor.swap_library(&new), Ok(true));
    assert_eq!([actor.attribute("Stamina"), actor.attribute("Health")], [Some(45.0), Some(70.0)]);
    assert!(actor.has_tag("Wet") && actor.is_granted(&ComboGrant::new("dodge", "c")));

    actor.push(Time::from_millis(2000), Input::Press("L".into())).unwrap();
    actor.advance(Time::from_millis(3000), &mut playback.host().clone(), &mut events);

    assert!(events.iter().any(|event| matches!(event.kind, EventKind::Hit { damage: 60.0, .. })));
}

#[test]
fn the_order_of_custom_data_does_not_make_a_bundle_another_one() {
    let with_custom_data = |text: &str| {
        fixture().ability("jab", json!({ "custom": serde_json::from_str::<serde_json::Value>(text).unwrap() }))
    };
    let save = with_custom_data(r#"{"b": 1, "a": 2}"#).actor("").save();

    let restored = Actor::restore(with_custom_data(r#"{"a": 2, "b": 1}"#).library(), &save);

    assert!(restored.is_ok());
}
