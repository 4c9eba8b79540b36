//! What damage sets off: combat events, conditional mutations and effects on targets. And the verdicts that say why.

use combowright_runtime::assets::Pool;
use combowright_runtime::{AbilityView, Playback, builtin};
use serde_json::{Value, json};

use crate::fixture::{Fixture, Trace, fixture, merge, mutation};

const ON_HIT: &str = builtin::ON_HIT;

fn reacting(augment: Value) -> Fixture {
    fixture().settings(json!({ "combat_events": true })).augment("spark", augment).loadout(&["spark"])
}

fn with_health(fixture: Fixture, health: u32) -> Fixture {
    fixture.recording_with(json!({ "target": { "attributes": { "Health": health } } }))
}

fn heard(trace: &Trace) -> String {
    trace.of("augment_triggered tag").replace("Augment.Event.", "")
}

fn listening() -> Value {
    json!({ "events": [{ "on": ON_HIT }, { "on": builtin::ON_CRITICAL }, { "on": builtin::ON_KILL }] })
}

fn explained(fixture: &Fixture, script: &str) -> Trace {
    let library = fixture.library();
    let mut playback = Playback::new(library.clone(), &fixture.recording(script)).unwrap();
    playback.explain();
    Trace::new(&playback.finish().unwrap(), &library)
}

/// Each jab puts `bleed` on the target: 2 damage each second, for 3 seconds.
fn bleeding(stacking: Value) -> Fixture {
    let mut bleed = json!({ "duration": 3, "ticks": [{ "attribute": "Health", "amount": -2 }] });
    merge(&mut bleed, stacking);
    let apply = json!({ "kind": "apply_effect", "on": "target", "effect": "bleed" });
    reacting(json!({ "events": [{ "on": ON_HIT, "actions": [apply] }, { "on": builtin::ON_KILL }] }))
        .with(json!({ "effects": { "bleed": bleed } }))
}

#[test]
fn a_blow_is_a_hit_then_a_critical_then_a_kill_and_the_dead_die_once() {
    let fixture = with_health(reacting(listening()), 20).hero(json!({ "attributes": { "CritChance": 1 } }));

    let trace = fixture.play("0 L; 2 L; 4 L");

    let expected = "0.2 OnHit; 0.2 OnCritical; 2.2 OnHit; 2.2 OnCritical; 2.2 OnKill; 4.2 OnHit; 4.2 OnCritical";
    assert_eq!(heard(&trace), expected);
}

#[test]
fn with_combat_events_off_only_the_games_own_are_heard() {
    let fixture = with_health(reacting(listening()), 5).settings(json!({ "combat_events": false }));

    let trace = fixture.play(r#"0 L; 0.3 broadcast {"event": "Augment.Event.OnHit"}"#);

    assert_eq!(heard(&trace), "0.3 OnHit");
}

#[test]
fn on_hit_carries_the_damage_that_armour_left_and_an_augments_damage_is_no_hit() {
    let echo = json!({ "kind": "deal_damage", "damage": { "bind": builtin::MAGNITUDE } });
    let fixture = reacting(json!({ "events": [{ "on": ON_HIT, "actions": [echo] }] }))
        .recording_with(json!({ "target": { "attributes": { "Armor": 100 } } }));

    assert_eq!(fixture.play("0 L").of("augment_damage damage"), "0.2 2.5");
}

#[test]
fn an_augments_damage_kills_and_the_victim_is_the_groups_target() {
    let chain = json!([{ "kind": "find_targets", "max_targets": 2 }, { "kind": "deal_damage", "damage": 5 }]);
    let mark = json!([{ "kind": "custom", "name": "mark" }]);
    let fixture = reacting(
        json!({ "events": [{ "on": ON_HIT, "actions": chain }, { "on": builtin::ON_KILL, "actions": mark }] }),
    );

    let trace = fixture.play(r#"0 add_target {"distance": 2, "attributes": {"Health": 5}}; 0 L"#);

    assert_eq!(trace.of("augment_action target"), "0.2 1");
}

#[test]
fn each_kind_of_stacking_ticks_as_it_says() {
    let ticks = |stacking: Value| bleeding(stacking).play("0 L; 1.5 L").of("effect_damage");

    assert_eq!(ticks(json!({})), "1.2; 2.2; 3.2; 4.2");
    assert_eq!(ticks(json!({ "stacking": "stack" })), "1.2; 2.2; 2.2; 3.2; 3.2; 4.2; 4.2");
    assert_eq!(ticks(json!({ "stacking": "stack", "max_stacks": 1 })), "1.2; 2.2; 3.2; 4.2");
    assert_eq!(ticks(json!({ "stacking": "side_by_side" })), "1.2; 2.2; 2.7; 3.2; 3.7; 4.7");
}

#[test]
fn a_tick_is_the_damage_of_its_augment_and_can_kill() {
    let trace = with_health(bleeding(json!({})), 13).play("0 L");

    assert!(trace.of("effect_damage ability augment effect damage").starts_with("1.2 jab spark bleed 2; 2.2"));
    assert_eq!(heard(&trace), "0.2 OnHit; 2.2 OnKill");
}

#[test]
fn a_target_with_no_health_never_dies() {
    assert_eq!(heard(&bleeding(json!({})).play("0 L")), "0.2 OnHit");
}

#[test]
fn an_effect_on_the_character_ends_with_its_last_stack() {
    let regain =
        json!({ "duration": 2, "stacking": "side_by_side", "ticks": [{ "attribute": "Stamina", "amount": 1 }] });
    let fixture = fixture().with(json!({ "effects": { "regain": regain } }));
    let script = r#"0 apply_effect {"effect": "regain"}; 0.5 apply_effect {"effect": "regain"}"#;

    let trace = fixture.play(script);

    assert_eq!(trace.of("attribute_changed to"), "1 51; 1.5 52; 2 53; 2.5 54");
    assert_eq!(trace.of("effect_ended"), "2.5");
    assert_eq!(fixture.played_to(script, 600).actor().effects().count(), 1);
}

fn against_burning(mut mutation: Value) -> Fixture {
    mutation["target_tags"] = json!({ "all": ["State.Burning"] });
    reacting(json!({ "mutations": [mutation] }))
}

#[test]
fn a_conditional_mutation_counts_only_for_the_blows_at_which_it_passes() {
    let script = "0 L; 2 add_target_tag State.Burning; 2 L; 2.1 remove_target_tag State.Burning; 4 L; 4.1 add_target_tag State.Burning";
    let attack_power = json!({ "kind": "attribute", "target": "AttackPower", "op": "additive", "magnitude": 0.5 });

    for mutation in [mutation("DamageScale", "multiplicative", json!(0.5)), attack_power] {
        assert_eq!(against_burning(mutation).play(script).hits(), "0.2 10; 2.2 10; 4.2 15");
    }
}

#[test]
fn a_mutation_can_ask_about_the_characters_own_tags() {
    let mut enraged = mutation("DamageScale", "additive", json!(1));
    enraged["tags"] = json!({ "all": ["Rage"] });

    assert_eq!(reacting(json!({ "mutations": [enraged] })).play("0 L; 2 add_tag Rage; 2 L").hits(), "0.2 10; 2.2 20");
}

#[test]
fn the_explanation_and_the_tooltip_show_the_condition() {
    let library =
        against_burning(mutation("DamageScale", "multiplicative", json!({ "value": 0.5, "per_level": 0.1 }))).library();
    let mut view = AbilityView::new(&library, "jab", 1).unwrap();
    view.equip("spark", Pool::Fixed).unwrap();

    let scale = &view.explain()[0];

    assert_eq!((scale.value, scale.conditional_value, scale.mutations[0].conditional), (1.0, Some(1.5), true));
    assert_eq!(view.tooltip("spark").unwrap(), "+50% damage against burning targets");
    assert_eq!(view.next_level_tooltip("spark").unwrap(), "+60% damage against burning targets");
}

#[test]
fn a_display_name_stays_text_in_a_tooltip() {
    let library = bleeding(json!({ "name": "Deep {Level} Wound" })).library();

    let tooltip = AbilityView::new(&library, "jab", 1).unwrap().tooltip("spark").unwrap();

    assert_eq!(tooltip.lines().next(), Some("On hit: apply Deep {Level} Wound on the target"));
}

#[test]
fn explaining_says_which_gate_stopped_a_group_and_changes_nothing_else() {
    let gates =
        json!([{ "kind": "cooldown", "seconds": 3 }, { "kind": "tags", "of": "target", "tags": { "none": ["Wet"] } }]);
    let fixture = reacting(
        json!({ "events": [{ "on": ON_HIT, "gates": gates, "actions": [{ "kind": "deal_damage", "damage": 4 }] }] }),
    );
    let script = "0 L; 2 L; 4 add_target_tag Wet; 4 L";

    let mut trace = explained(&fixture, script);

    assert_eq!(
        trace.of("augment_verdict verdict gate reason left tag amount"),
        "0.2 group_ran; 0.2 group_acted 4; 2.2 group_stopped 0 cooldown 1; 4.2 group_stopped 1 tag_query Wet"
    );
    trace.0.retain(|event| event["event"] != "augment_verdict");
    assert_eq!(trace.0, fixture.play(script).0);
}

#[test]
fn a_chance_that_fails_says_what_it_rolled() {
    let fixture = reacting(json!({ "events": [{ "on": ON_HIT, "gates": [{ "kind": "chance", "chance": 0.3 }] }] }));

    let trace = explained(&fixture, "0 L; 2 L; 4 L; 6 L; 8 L; 10 L");

    let rolls: Vec<_> = trace.0.iter().filter_map(|event| event["rolled"].as_f64()).collect();
    assert!(!rolls.is_empty() && rolls.iter().all(|rolled| (0.3..1.0).contains(rolled)), "{rolls:?}");
}
