//! Damage, hit windows, hitstop and the two clocks.

use combowright_runtime::TargetId;
use serde_json::json;

use crate::fixture::fixture;

#[test]
fn damage_follows_the_formula() {
    let trace = fixture()
        .ability(
            "jab",
            json!({ "multiplier": 2, "poise_multiplier": 3, "hits": [{ "at": 0.2, "damage": 10, "poise": 4 }] }),
        )
        .hero(json!({ "attributes": { "AttackPower": 1.5, "CritChance": 1, "ArmorPenetration": 30 } }))
        .recording_with(json!({ "target": { "attributes": { "Armor": 80 } } }))
        .play("0 L");

    // 10 × 2 × 1.5 × 1.5 × 100 / 150.
    assert_eq!(trace.of("hit damage poise critical"), "0.2 30 12 true");
}

#[test]
fn the_seed_decides_the_critical_hits() {
    let script: String = (0..24).map(|second| format!("{} L;", 2 * second)).collect();
    let crits = |seed: u64| {
        fixture()
            .hero(json!({ "attributes": { "CritChance": 0.5 } }))
            .recording_with(json!({ "seed": seed }))
            .play(&script)
            .of("hit critical")
    };

    assert!(crits(1).contains("true") && crits(1).contains("false"));
    assert_eq!(crits(1), crits(1));
    assert_ne!(crits(1), crits(2));
}

#[test]
fn a_hit_window_lands_once_as_soon_as_the_target_is_in_reach() {
    let fixture = fixture().ability("jab", json!({ "hits": [{ "at": 0.2, "until": 0.4, "damage": 10 }] }));

    assert_eq!(
        fixture.play("0 in_reach false; 0 L; 0.3 in_reach true; 0.32 in_reach false; 0.35 in_reach true").hits(),
        "0.3 10"
    );

    let missed = fixture.play("0 in_reach false; 0 L; 0.4 in_reach true");

    assert_eq!(missed.hits(), "");
    assert_eq!(missed.of("hit_missed"), "0.4");
}

#[test]
fn hitstun_outlasts_the_hitstop_on_the_target() {
    let fixture = fixture().ability("jab", json!({ "hits": [{ "at": 0.2, "hitstop": 0.1, "hitstun": 0.3 }] }));
    let is_stunned = |millis| {
        let playback = fixture.played_to("0 L", millis);
        playback.host().tags(playback.actor().library(), TargetId(0)) == ["State.Hitstun"]
    };

    assert_eq!([199, 200, 599, 600].map(is_stunned), [false, true, true, false]);
}

#[test]
fn hitstop_holds_the_montage_and_with_the_actor_clock_the_phases_too() {
    for (clock, phases) in
        [("world", "0.5 startup; 0.7 active; 0.9 recovery"), ("actor", "0.5 startup; 0.95 active; 1.15 recovery")]
    {
        let trace = fixture().settings(json!({ "clock": clock })).play("0 L; 0.5 L; 0.6 hitstop 0.25");
        assert_eq!(trace.of("phase_entered phase"), phases);
        assert_eq!(trace.hits(), "0.2 10; 1.05 20");
    }
}

#[test]
fn dilation_stretches_the_montage_and_with_the_actor_clock_the_window_and_the_buffer() {
    for (clock, steps) in [("world", "0.65 two"), ("actor", "0.8 two")] {
        let trace = fixture().settings(json!({ "clock": clock })).play("0 dilation 0.5; 0 L; 0.65 L");
        assert_eq!(trace.steps(), steps);
        assert!(trace.hits().starts_with("0.4 10;"));
    }
}

#[test]
fn an_effect_adds_tags_ticks_by_its_callers_magnitude_and_ends() {
    let burn = json!({
        "duration": 2.5,
        "tags": ["Burning"],
        "ticks": [{ "attribute": "Health", "amount": -2, "from_caller": true }]
    });
    let fixture = fixture().with(json!({ "effects": { "burn": burn } }));
    let script = r#"0 apply_effect {"effect": "burn", "magnitude": 5}"#;

    assert_eq!(fixture.play(script).of("attribute_changed to"), "1 90; 2 80");
    assert_eq!([2499, 2500].map(|millis| fixture.played_to(script, millis).actor().has_tag("Burning")), [true, false]);
}

#[test]
fn an_effects_modifier_counts_for_one_ability_while_it_lasts() {
    let rage = json!({
        "duration": 1.5,
        "modifiers": [{ "attribute": "AttackPower", "op": "multiplicative", "amount": 1, "ability": "jab" }]
    });

    let trace = fixture()
        .with(json!({ "effects": { "rage": rage } }))
        .play(r#"0 apply_effect {"effect": "rage"}; 0 L; 0.5 L; 2 L"#);

    assert_eq!(trace.hits(), "0.2 20; 0.8 20; 2.2 10");
}
