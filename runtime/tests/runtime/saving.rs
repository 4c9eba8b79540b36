//! A character as bytes, and a new library while it plays.

use combowright_runtime::{Actor, ComboGrant, Error, EventKind, Input, Time};
use serde_json::json;

use crate::random::each_case;
use crate::scene::{scale, scene};

#[test]
fn a_restored_character_plays_on_the_same() {
    each_case(100, |random, scene, script| {
        let playback = scene.at(&script, random.i64(0..5000));
        let rest = |mut actor: Actor| {
            let mut events = Vec::new();
            actor.advance(Time::from_millis(12_000), &mut playback.stage().clone(), &mut events);
            events
        };
        assert_eq!(
            rest(Actor::restore(scene.library(), &playback.actor().save()).unwrap()),
            rest(playback.actor().clone())
        );
    });
}

#[test]
fn a_save_that_is_damaged_or_from_another_bundle_is_refused() {
    let bytes = scene().at("0 L; 0.5 L", 600).actor().save();
    assert_eq!(
        Actor::restore(scene().ability("hook", json!({ "cooldown": 1 })).library(), &bytes).unwrap_err(),
        Error::OtherBundle
    );
    let library = scene().library();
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
    let old =
        scene().augment("gained", scale("additive", json!(1))).ability("jab", json!({ "cost": { "Stamina": 5 } }));
    let new = old
        .clone()
        .ability("aaa", json!({}))
        .ability("jab", json!({ "multiplier": 3 }))
        .hero(json!({ "attributes": { "Health": 70 } }))
        .library();
    let script = r#"0 equip {"ability": "jab", "augment": "gained"}; 0 grant_combo {"ability": "dodge", "combo": "c"}; 0 add_tag Wet; 0 L"#;
    assert_eq!(old.at(script, 500).actor().clone().swap_library(&new), Ok(false));
    let playback = old.at(script, 1500);
    let (mut actor, mut events) = (playback.actor().clone(), Vec::new());
    assert_eq!(actor.swap_library(&new), Ok(true));
    assert_eq!([actor.attribute("Stamina"), actor.attribute("Health")], [Some(45.0), Some(70.0)]);
    assert!(actor.has_tag("Wet") && actor.is_granted(&ComboGrant::new("dodge", "c")));
    actor.push(Time::from_millis(2000), Input::Press("L".into())).unwrap();
    actor.advance(Time::from_millis(3000), &mut playback.stage().clone(), &mut events);
    assert!(events.iter().any(|event| matches!(event.kind, EventKind::Hit { damage: 60.0, .. })));
}
