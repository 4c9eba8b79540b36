//! Gates, activation policies, root motion, being hit, death and weapons.

use combowright_runtime::{EventKind, Playback};
use serde_json::json;

use crate::fixture::fixture;

#[test]
fn a_cost_is_paid_on_activation_and_refuses_the_poor() {
    let trace = fixture().ability("jab", json!({ "cost": { "Stamina": 30 } })).play("0 L; 2 L");

    assert_eq!(trace.of("attribute_changed attribute to"), "0 Stamina 20");
    assert_eq!(trace.of("press_expired reason needs has"), "2.1 cost 30 20");
}

#[test]
fn a_cooldown_starts_at_activation_and_a_buffered_press_waits_for_it() {
    let fixture = fixture().ability("jab", json!({ "cooldown": 2 }));

    assert_eq!(fixture.play("0 L; 1.95 L").abilities(), "0 jab; 2 jab");
    assert_eq!(fixture.play("0 L; 1.5 L").of("press_expired reason left"), "1.6 cooldown 0.4");
}

#[test]
fn a_tag_satisfies_a_test_for_its_parent_in_any_case_and_never_the_reverse() {
    let fixture =
        fixture().ability("jab", json!({ "tags": { "required": ["State.Armed"], "blocked": ["State.Stun"] } }));

    assert_eq!(fixture.play("0 add_tag state.armed.Sword; 0 L").abilities(), "0 jab");
    assert_eq!(fixture.play("0 add_tag State; 0 L").expired(), "0.1 required_tag");
    assert_eq!(fixture.play("0 add_tag State.Armed; 0 add_tag State.Stun; 0 L").expired(), "0.1 blocked_tag");
}

#[test]
fn an_interruption_has_its_events_in_order() {
    assert_eq!(
        fixture().play("0 L; 0.4 L; 0.5 D").instant(0.5),
        "press_used phase_exited step_exited combo_reset ability_ended ability_activated"
    );
}

#[test]
fn a_buffered_dodge_beats_a_buffered_attack_unless_a_transition_listens_for_it() {
    assert_eq!(fixture().play("0 L; 0.5 L; 0.5 D").abilities(), "0 jab; 0.5 dodge");
    assert_eq!(fixture().entry(json!({ "input": "D" })).play("0 L; 0.5 D").abilities(), "0 jab; 0.5 cross");
}

#[test]
fn an_opener_has_phases_that_its_steps_inherit() {
    let phases =
        json!({ "phases": { "startup_end": 0.1, "active_start": 0.1, "active_end": 0.3, "recovery_end": 0.9 } });
    let fixture =
        fixture().ability("jab", phases).ability("dodge", json!({ "tags": { "blocked": ["Combo.Phase.Active"] } }));

    assert_eq!(fixture.play("0 L; 0.25 D").abilities(), "0 jab; 0.3 dodge");

    let inherited =
        fixture.step("two", json!({ "ability": "jab", "phases": { "recovery_end": 0 } })).play("0 L; 0.5 L");

    assert_eq!(
        inherited.of("phase_entered phase"),
        "0 startup; 0.1 active; 0.3 recovery; 0.5 startup; 0.6 active; 0.8 recovery"
    );
}

#[test]
fn owned_tags_and_montage_windows_go_with_a_cancelled_ability() {
    let armour = json!({ "tag": "Armour", "start": 0.05, "end": 0.5 });
    let fixture =
        fixture().ability("jab", json!({ "tags": { "owned": ["Busy"] }, "montage": { "windows": [armour] } }));

    assert_eq!(fixture.played_to("0 L; 0.1 D", 50).actor().tags(), ["Armour", "Busy"]);
    assert!(fixture.played_to("0 L; 0.1 D", 100).actor().tags().is_empty());
    assert_eq!(fixture.play("0 L; 0.1 D").hits(), "");
}

#[test]
fn an_ability_repeats_while_held_and_ends_with_the_release() {
    let trace = fixture().ability("dodge", json!({ "activation": "while_held" })).play("0 D; 2.5 release D");

    assert_eq!(trace.of("ability_ended cancelled"), "1 false; 2 false; 2.5 true");
}

#[test]
fn spawn_and_passive_abilities_run_in_the_background() {
    let fixture = fixture()
        .bind(json!({ "ability": "hook" }))
        .bind(json!({ "ability": "aura" }))
        .ability("hook", json!({ "activation": "on_spawn" }))
        .ability("aura", json!({ "activation": "passive", "tags": { "owned": ["Glow"] } }));

    let trace = fixture.play("0.1 L");

    assert_eq!(trace.of("ability_activated ability beside"), "0 hook true; 0 aura true; 0.1 jab false");
    assert_eq!(trace.of("ability_ended ability"), "1 hook; 1.1 jab");
    assert!(fixture.played_to("5 L", 5000).actor().has_tag("Glow"));
}

#[test]
fn an_activation_says_whether_it_is_in_the_background() {
    let fixture = fixture().bind(json!({ "ability": "hook" })).ability("hook", json!({ "activation": "on_spawn" }));

    let events = Playback::new(fixture.library(), &fixture.recording("0.1 L")).unwrap().finish().unwrap();

    let flags = events.iter().filter_map(|event| match event.kind {
        EventKind::AbilityActivated { in_background, .. } => Some(in_background),
        _ => None,
    });
    assert_eq!(flags.collect::<Vec<_>>(), [true, false]);
}

#[test]
fn root_motion_is_announced_and_stops_with_a_cancel() {
    let fixture = fixture().ability(
        "jab",
        json!({ "play_rate": 2, "root_motion": { "at": 0.2, "duration": 0.4, "strength": 900, "gravity": false } }),
    );

    assert_eq!(fixture.play("0 L").of("root_motion_started strength duration gravity"), "0.1 900 0.2 false");
    assert_eq!(fixture.play("0 L").of("root_motion_stopped cancelled"), "0.3 false");
    assert_eq!(fixture.play("0 L; 0.2 D").of("root_motion_stopped cancelled"), "0.2 true");
}

#[test]
fn a_starting_effect_regenerates_up_to_the_maximum() {
    let regen = json!({ "effects": { "regen": { "ticks": [{ "attribute": "Stamina", "amount": 30 }] } } });

    let trace =
        fixture().with(regen).hero(json!({ "effects": ["regen"] })).recording_with(json!({ "duration": 4 })).play("");

    assert_eq!(trace.of("attribute_changed to"), "1 80; 2 100");
}

#[test]
fn a_hit_cancels_what_names_its_tag_unless_a_defence_takes_it() {
    let fixture = fixture().ability("cross", json!({ "tags": { "cancelled_by": ["State.Hitstun"] } })).settings(
        json!({ "defences": [{ "tag": "Guard", "damage": 0.25, "applies": [{ "tags": ["Riposte"], "seconds": 1 }] }] }),
    );
    let script = r#"0 L; 0.4 L; 0.5 take_hit {"damage": 20, "hitstun": 0.3}"#;

    assert_eq!(fixture.play(script).of("combo_reset reason"), "0.5 cancelled");

    let guarded = fixture.step("two", json!({ "tags": ["Guard"] }));

    assert_eq!(guarded.play(script).of("hit_taken damage flinched defence"), "0.5 5 false Guard");
    assert_eq!(guarded.play(script).hits(), "0.2 10; 0.7 20");
    assert!(guarded.played_to(script, 600).actor().has_tag("Riposte"));
}

#[test]
fn a_cancelling_tag_keeps_an_ability_from_starting_only_if_it_would_outlast_the_interrupted_one() {
    let cancelled_by = |tag: &str| fixture().ability("dodge", json!({ "tags": { "cancelled_by": [tag] } }));
    let in_startup = "0 L; 0.5 L; 0.55 add_tag Stun; 0.55 D";

    let by_phase = cancelled_by("Combo.Phase.Startup").play(in_startup);
    let by_stun = cancelled_by("Stun").play(in_startup);
    let blocked =
        fixture().ability("dodge", json!({ "tags": { "blocked": ["Combo.Phase.Startup"] } })).play(in_startup);

    assert_eq!(by_phase.of("ability_ended ability cancelled"), "0.5 jab true; 0.55 cross true; 1.55 dodge false");
    assert_eq!(by_stun.expired(), "0.65 blocked_tag");
    assert_eq!(blocked.expired(), "0.65 blocked_tag");
}

#[test]
fn death_ends_everything_and_respawning_restores_the_attributes() {
    let trace = fixture().hero(json!({ "respawn": 2 })).play(r#"0 L; 0.1 take_hit {"damage": 500}; 1 L; 2.2 L"#);

    assert_eq!(trace.of("attribute_changed attribute to"), "0.1 Health 0; 2.1 Health 100");
    assert_eq!(trace.of("died"), "0.1");
    assert_eq!(trace.of("respawned"), "2.1");
    assert_eq!(trace.expired(), "1.1 dead");
    assert_eq!(trace.hits(), "2.4 10");
}

#[test]
fn a_weapon_brings_abilities_tags_and_damage_and_a_running_combo_finishes() {
    let axe = json!({ "damage": 5, "tags": ["Axe"], "abilities": [{ "ability": "hook", "input": "Input.L" }] });
    let fixture = fixture()
        .with(json!({ "weapons": { "axe": axe } }))
        .step_two_transitions(json!([{ "to": "two", "input": "L" }]));
    let script = "0 L; 0.4 L; 0.5 weapon axe; 0.9 L; 3 L";

    assert_eq!(fixture.play(script).of("hit ability damage"), "0.2 jab 10; 0.7 cross 25; 1.2 cross 25; 3.3 hook 35");
    assert!(fixture.played_to(script, 500).actor().has_tag("Axe"));
}

#[test]
fn each_of_hundreds_of_attributes_keeps_its_own_value() {
    let names: Vec<_> = (0..300).map(|number| format!("A{number}")).collect();
    let values: serde_json::Map<_, _> = (0..).zip(&names).map(|(value, name)| (name.clone(), json!(value))).collect();
    let fixture = fixture().hero(json!({ "attributes": values }));

    let playback = fixture.played_to("0 L; 0.1 take_hit {\"damage\": 30}", 200);

    for (value, name) in (0..).zip(&names) {
        assert_eq!(playback.actor().attribute(name), Some(f64::from(value)));
    }
    assert_eq!([playback.actor().attribute("Health"), playback.actor().attribute("Armor")], [Some(70.0), None]);
}

#[test]
fn an_endless_effect_kills_at_its_tick_whether_it_takes_health_or_its_maximum() {
    for attribute in ["Health", "MaxHealth"] {
        let drain = json!({ "period": 1, "ticks": [{ "attribute": attribute, "amount": -40 }] });
        let fixture = fixture()
            .with(json!({ "effects": { "drain": drain } }))
            .hero(json!({ "effects": ["drain"] }))
            .recording_with(json!({ "duration": 5 }));

        assert_eq!(fixture.play("").of("died"), "3");
    }
}
