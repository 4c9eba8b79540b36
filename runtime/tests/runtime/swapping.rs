//! Taking a new library while the game runs.

use combowright_runtime::{Actor, Input, PreviewHost, Time};
use serde_json::json;

use crate::fixture::{Fixture, Trace, fixture};

/// Plays a script up to `millis` in the old project, and then swaps in the new one.
fn swapped(old: &Fixture, script: &str, millis: i64, new: &Fixture) -> Actor {
    let mut actor = old.actor(script);
    play_until(&mut actor, millis);
    assert_eq!(actor.swap_library(&new.library()), Ok(true));
    actor
}

fn play_until(actor: &mut Actor, millis: i64) -> Trace {
    let library = actor.library().clone();
    let mut events = Vec::new();
    actor.advance(Time::from_millis(millis), &mut PreviewHost::new(&library, &Default::default()), &mut events);
    Trace::new(&events, &library)
}

/// It has the assets for `gifted`, but the hero has none of them.
fn bare() -> Fixture {
    let regen = json!({ "ticks": [{ "attribute": "Stamina", "amount": 1 }] });
    let blessing = json!({ "on": "Augment.Event.OnGranted", "actions": [{ "kind": "custom", "name": "shine" }] });
    fixture()
        .with(json!({ "effects": { "regen": regen } }))
        .ability("aura", json!({ "activation": "passive", "tags": { "owned": ["Glow"] } }))
        .ability("salute", json!({ "activation": "on_spawn", "montage": { "length": 0.5 } }))
        .augment("charm", json!({ "events": [blessing] }))
}

/// The hero has a passive ability, an on-spawn ability, a starting effect and a loadout.
fn gifted() -> Fixture {
    bare()
        .bind(json!({ "ability": "aura" }))
        .bind(json!({ "ability": "salute" }))
        .hero(json!({ "effects": ["regen"] }))
        .loadout(&["charm"])
}

#[test]
fn what_a_new_library_gives_the_character_starts_even_after_a_save_or_a_second_swap() {
    let direct = swapped(&bare(), "", 1000, &gifted());
    let restored = Actor::restore(gifted().library(), &direct.save()).unwrap();
    let mut swapped_again = direct.clone();
    swapped_again.swap_library(&gifted().ability("aaa", json!({})).library()).unwrap();

    for mut actor in [direct, restored, swapped_again] {
        let trace = play_until(&mut actor, 3500);

        assert_eq!(trace.abilities(), "1 aura; 1 salute");
        assert_eq!(trace.of("attribute_changed to"), "2 51; 3 52");
        assert_eq!(trace.of("augment_action name"), "1 shine");
        assert!(actor.has_tag("Glow"));
    }
}

#[test]
fn what_a_new_library_takes_away_ends() {
    let mut actor = swapped(&gifted(), "", 1500, &bare());

    let trace = play_until(&mut actor, 3500);

    assert_eq!(trace.instant(1.5), "ability_ended effect_ended augment_removed");
    assert_eq!(trace.0.len(), 3);
    assert!(!actor.has_tag("Glow"));
}

#[test]
fn what_both_libraries_give_goes_on_undisturbed() {
    let fixture =
        gifted().ability("aura", json!({ "montage": { "windows": [{ "tag": "Warm", "start": 0, "end": 9 }] } }));
    let mut actor = swapped(&fixture, "", 1500, &fixture.clone().ability("aaa", json!({})));

    let trace = play_until(&mut actor, 2500);

    assert_eq!(trace.of("attribute_changed to"), "2 52");
    assert_eq!(trace.0.len(), 1);
    assert_eq!(actor.tags(), ["Glow", "Warm"]);
}

#[test]
fn an_edited_passive_ability_starts_again() {
    let edited = gifted().ability("aura", json!({ "applies": [{ "tags": ["Blessed"], "seconds": 5 }] }));
    let mut actor = swapped(&gifted(), "", 1500, &edited);

    let trace = play_until(&mut actor, 1600);

    assert_eq!(trace.instant(1.5), "ability_ended ability_activated tag_applied");
}

#[test]
fn an_effect_that_gains_ticks_begins_to_tick() {
    let still = gifted().with(json!({ "effects": { "regen": { "ticks": [] } } }));
    let mut actor = swapped(&still, "", 1500, &gifted());

    assert_eq!(play_until(&mut actor, 3000).of("attribute_changed to"), "2.5 51");
}

#[test]
fn a_starting_effect_that_had_run_out_starts_again_with_its_new_duration() {
    let brief = gifted().with(json!({ "effects": { "regen": { "duration": 0.5 } } }));
    let mut actor = swapped(&brief, "", 1500, &gifted());

    assert_eq!(play_until(&mut actor, 3000).of("attribute_changed to"), "2.5 51");
}

#[test]
fn a_character_that_is_dead_or_not_yet_spawned_starts_everything_once_as_it_comes_alive() {
    let mut dead = swapped(&bare(), r#"0 take_hit {"damage": 500}; 2 command respawn"#, 1000, &gifted());
    let mut unborn = swapped(&bare(), "", 0, &gifted());

    assert_eq!(play_until(&mut dead, 3000).of("effect_applied effect"), "2 regen");
    assert_eq!(play_until(&mut unborn, 3000).of("effect_applied effect"), "0 regen");
}

#[test]
fn a_handshake_that_outlasts_its_opener_stays_open() {
    let fixture = fixture().entry(json!({ "window": { "close": 2 }, "requires": { "kind": "hits" } }));
    let mut actor = swapped(&fixture, "0 L", 1200, &fixture.clone().ability("aaa", json!({})));

    actor.push(Time::from_millis(1500), Input::Press("L".into())).unwrap();

    assert_eq!(play_until(&mut actor, 2000).steps(), "1.5 two");
}

#[test]
fn an_attribute_keeps_a_value_that_only_its_raised_maximum_allows() {
    let raise = r#"0 set_attribute {"attribute": "MaxHealth", "value": 200};
                   0 set_attribute {"attribute": "Health", "value": 150}"#;

    let actor = swapped(&fixture(), raise, 1000, &fixture());

    assert_eq!(actor.attribute("Health"), Some(150.0));
}
