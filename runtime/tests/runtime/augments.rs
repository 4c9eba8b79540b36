//! Slots, lifetimes, stacking, the property cache and tooltips.

use combowright_runtime::AbilityView;
use combowright_runtime::assets::Pool;
use serde_json::{Value, json};

use crate::fixture::{Fixture, damage_scale, fixture, merge, mutation};

/// `boost` adds a half for each stack, and every L grants it.
fn granting(granted: Value) -> Fixture {
    let mut augment = json!({ "augment": "boost" });
    merge(&mut augment, granted);
    let grants = json!([{ "augments": [augment] }]);
    fixture()
        .augment("boost", damage_scale("multiplicative", json!({ "value": 0.5, "per_level": 0.5 })))
        .entry(json!({ "grants": grants }))
        .step_two_transitions(json!([{ "to": "two", "input": "L", "grants": grants }, { "to": "three", "input": "H" }]))
}

#[test]
fn each_lifetime_ends_when_it_says() {
    let ends = [
        (json!({}), "1 cross expired"),
        (json!({ "lifetime": "until_combo_ends" }), "1 cross moved; 2 hook expired"),
        (json!({ "lifetime": "permanent" }), ""),
        (json!({ "lifetime": "for_duration", "seconds": 3 }), "3.5 cross expired"),
        (json!({ "lifetime": "for_uses", "uses": 1 }), "1 cross expired"),
        (json!({ "lifetime": "for_uses", "uses": 2 }), ""),
    ];

    for (lifetime, removed) in ends {
        assert_eq!(
            granting(lifetime.clone()).play("0 L; 0.5 L; 1 H").of("augment_removed ability reason"),
            removed,
            "{lifetime}"
        );
    }
}

#[test]
fn stacking_refreshes_adds_potency_or_ignores() {
    let play = |stacking: &str| {
        granting(json!({ "lifetime": "for_duration", "seconds": 3 }))
            .augment("boost", json!({ "stacking": stacking, "max_stacks": 2 }))
            .play("0 L; 0.5 L; 1 L; 1.5 L")
    };

    assert_eq!(play("potency").hits(), "0.2 10; 0.8 30; 1.3 40; 1.8 40");
    assert_eq!(play("refresh").hits(), "0.2 10; 0.8 30; 1.3 30; 1.8 30");
    assert_eq!(play("refresh").of("augment_removed"), "4.5");
    assert_eq!(play("ignore").of("augment_removed"), "3.5");
}

#[test]
fn a_travelling_augment_keeps_its_stacks_and_is_lost_without_a_slot() {
    let fixture =
        granting(json!({ "lifetime": "until_combo_ends" })).augment("boost", json!({ "stacking": "potency" }));

    assert_eq!(fixture.play("0 L; 0.5 L; 1 L; 1.5 H").hits(), "0.2 10; 0.8 30; 1.3 40; 1.8 60");
    assert_eq!(
        fixture.ability("hook", json!({ "slots": [] })).play("0 L; 0.5 L; 1 H").of("augment_removed reason"),
        "1 lost"
    );
}

#[test]
fn a_grant_needs_a_temp_slot_of_its_category() {
    for slots in [json!([{ "category": "A", "pool": "fixed" }]), json!([{ "category": "A.B", "pool": "temp" }])] {
        let trace = granting(json!({})).ability("cross", json!({ "slots": slots })).play("0 L; 0.5 L");
        assert_eq!(trace.of("augment_refused augment"), "0.5 boost");
        assert_eq!(trace.hits(), "0.2 10; 0.8 20");
    }
}

#[test]
fn the_most_specific_free_slot_is_used() {
    let slots = json!({ "slots": [{ "category": "A", "pool": "fixed" }, { "category": "A.Fire", "pool": "fixed" }] });
    let library = fixture()
        .ability("jab", slots)
        .augment("fire", json!({ "category": "A.Fire" }))
        .augment("any", json!({}))
        .library();
    let mut view = AbilityView::new(&library, "jab", 1).unwrap();

    assert_eq!([view.equip("fire", Pool::Fixed), view.equip("any", Pool::Fixed)], [Ok(true), Ok(true)]);
}

#[test]
fn additions_come_before_shares_and_the_highest_override_wins() {
    let fixture = fixture()
        .augment("add", damage_scale("additive", json!(1)))
        .augment("share", damage_scale("multiplicative", json!(0.5)))
        .augment("a_low", damage_scale("override", json!(7)))
        .augment("b_high", damage_scale("override", json!(9)));

    assert_eq!(fixture.clone().loadout(&["share", "add"]).play("0 L").hits(), "0.2 30");
    assert_eq!(fixture.clone().loadout(&["b_high", "a_low"]).play("0 L").hits(), "0.2 70");
    assert_eq!(
        fixture.augment("b_high", json!({ "priority": 1 })).loadout(&["a_low", "b_high"]).play("0 L").hits(),
        "0.2 90"
    );
}

fn bound() -> Fixture {
    let count = json!({ "mutations": [{ "kind": "property", "target": "Count", "op": "additive", "magnitude": 0.5 }] });
    fixture()
        .ability("jab", json!({ "properties": { "Count": { "type": "integer", "base": 2, "per_level": 3 } } }))
        .augment("more", count)
        .augment("bound", damage_scale("additive", json!({ "value": 100, "bind": "Count" })))
}

#[test]
fn a_bound_magnitude_reads_the_first_pass_or_falls_back() {
    // Count is 2.5, which rounds to 3.
    assert_eq!(bound().loadout(&["bound", "more"]).play("0 L").hits(), "0.2 40");
    assert_eq!(
        fixture()
            .augment("bound", damage_scale("additive", json!({ "value": 1, "bind": "Nothing" })))
            .loadout(&["bound"])
            .play("0 L")
            .hits(),
        "0.2 20"
    );
}

#[test]
fn a_level_change_shows_at_the_next_equip() {
    let script = r#"0 set_level {"ability": "jab", "level": 2};
                    1 equip {"ability": "jab", "augment": "more"};
                    2 unequip {"ability": "jab", "augment": "more"}"#;
    let count = |millis| {
        bound().loadout(&["bound"]).played_to(script, millis).actor().ability("jab").unwrap().property("Count")
    };

    assert_eq!([0, 1000, 2000].map(count), [Some(2.0), Some(6.0), Some(5.0)]);
}

#[test]
fn cost_cooldown_and_play_rate_are_read_after_the_grants() {
    let mutations = [
        mutation("CostScale", "additive", json!(-0.5)),
        mutation("PlayRate", "additive", json!(1)),
        mutation("Cooldown", "additive", json!(5)),
    ];
    let fixture = granting(json!({}))
        .ability("cross", json!({ "cost": { "Stamina": 20 } }))
        .augment("boost", json!({ "mutations": mutations }));

    let trace = fixture.play("0 L; 0.5 L; 0.8 L");

    assert_eq!(trace.of("attribute_changed to"), "0.5 40");
    assert_eq!(trace.hits(), "0.2 10; 0.65 20");
    assert_eq!(trace.expired(), "0.9 cooldown");
}

#[test]
fn an_attribute_mutation_is_for_its_own_ability_alone() {
    let power =
        json!({ "mutations": [{ "kind": "attribute", "target": "AttackPower", "op": "additive", "magnitude": 1 }] });
    let fixture =
        fixture().hero(json!({ "attributes": { "AttackPower": 2 } })).augment("power", power).loadout(&["power"]);

    assert_eq!(fixture.play("0 L; 0.5 L").hits(), "0.2 30; 0.8 40");

    let playback = fixture.played_to("0 L", 200);

    assert_eq!(playback.actor().attribute("AttackPower"), Some(2.0));
    assert_eq!(playback.actor().ability("jab").unwrap().modifier("AttackPower").additive, 1.0);
}

#[test]
fn a_tooltip_is_generated_or_written_and_stays_live() {
    let library = bound().augment("bound", json!({ "description": "{+Magnitude%} from {Count}, {Nothing}" })).library();
    let mut view = AbilityView::new(&library, "jab", 1).unwrap();

    assert_eq!(view.tooltip("more").unwrap(), "+0.5 count");
    assert_eq!(view.tooltip("bound").unwrap(), "+200% from 2, {Nothing}");

    view.equip("more", Pool::Fixed).unwrap();

    assert_eq!(view.tooltip("bound").unwrap(), "+300% from 3, {Nothing}");
}
