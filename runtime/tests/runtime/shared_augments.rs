//! Augments on every ability that matches a query, and augments that exclude each other.

use combowright_runtime::assets::Pool;
use combowright_runtime::{AbilityView, Actor, Time};
use serde_json::{Value, json};

use crate::fixture::{Fixture, damage_scale, fixture};

const STRING: &str = "0 L; 0.5 L";

/// `jab` and its step `cross` are sword attacks, and no ability has a slot. `keen` adds 20% a stack.
fn swords() -> Fixture {
    let sword = |tag: &str| json!({ "tags": { "owned": [tag] }, "slots": [] });
    fixture()
        .ability("jab", sword("Attack.Sword"))
        .ability("cross", sword("Attack.Sword.Heavy"))
        .augment("keen", damage_scale("multiplicative", json!({ "value": 0.2, "per_level": 0.2 })))
}

fn keen_on_swords() -> Value {
    json!([{ "augment": "keen", "on": { "all": ["Attack.Sword"] } }])
}

fn equipped(actor: &Actor) -> Vec<String> {
    let library = actor.library();
    actor.augments().map(|it| format!("{} on {}", library.name(it.augment), library.name(it.ability))).collect()
}

#[test]
fn a_characters_augment_is_on_every_match_with_no_slot_steps_included() {
    let trace = swords().hero(json!({ "augments": keen_on_swords() })).play(STRING);

    assert_eq!(trace.of("augment_equipped ability pool"), "0 cross shared; 0 jab shared");
    assert_eq!(trace.hits(), "0.2 12; 0.8 24");
}

#[test]
fn each_match_counts_for_itself() {
    let every_second = json!({ "listeners": [{ "on": "Augment.Event.OnEffectApplying", "threshold": 2 }] });
    let fixture = swords().augment("keen", every_second).hero(json!({ "augments": keen_on_swords() }));

    assert_eq!(fixture.play("0 L; 0.5 L; 3 L").of("augment_triggered ability"), "3.2 jab");
}

#[test]
fn a_weapons_augments_come_and_go_with_it() {
    let fixture = swords().with(json!({ "weapons": { "blade": { "augments": keen_on_swords() }, "club": {} } }));

    let trace = fixture.play("0 L; 2 weapon blade; 3 L; 5 weapon club; 6 L");

    assert_eq!(trace.hits(), "0.2 10; 3.2 12; 6.2 10");
    assert_eq!(trace.of("augment_removed ability reason"), "5 cross unequipped; 5 jab unequipped");
}

#[test]
fn two_sources_stack_as_the_augment_says() {
    let both = |stacking: &str| {
        swords()
            .augment("keen", json!({ "stacking": stacking }))
            .with(json!({ "weapons": { "blade": { "augments": keen_on_swords() }, "club": {} } }))
            .hero(json!({ "weapon": "blade", "augments": keen_on_swords() }))
            .play("0 L; 2 weapon club; 3 L")
            .hits()
    };

    assert_eq!(both("potency"), "0.2 14; 3.2 12");
    assert_eq!(both("refresh"), "0.2 12; 3.2 12");
}

#[test]
fn the_game_equips_and_unequips_by_a_query() {
    let script = r#"0 equip {"augment": "keen", "on": {"all": ["Attack.Sword"]}}; 0 L; 0.5 L;
                    2 unequip {"augment": "keen", "on": {"all": ["Attack.Sword.Heavy"]}}; 3 L; 3.5 L;
                    5 unequip {"augment": "keen", "ability": "jab"}; 6 L;
                    8 equip {"augment": "keen", "on": {"all": ["Nobody.Has.This"]}}; 8 L"#;

    assert_eq!(swords().play(script).hits(), "0.2 12; 0.8 24; 3.2 12; 3.8 20; 6.2 10; 8.2 10");
}

#[test]
fn the_games_rule_has_one_lifetime_for_all_its_matches() {
    let hits = |lifetime: &str| {
        swords().play(&format!(r#"0 equip {{"augment": "keen", "on": {{}}, {lifetime}}}; 0 L; 0.5 L; 3 L"#)).hits()
    };

    assert_eq!(hits(r#""lifetime": "for_duration", "seconds": 0.6"#), "0.2 12; 0.8 20; 3.2 10");
    assert_eq!(hits(r#""lifetime": "for_uses", "uses": 2"#), "0.2 12; 0.8 24; 3.2 10");
    assert_eq!(hits(r#""lifetime": "until_combo_ends""#), "0.2 12; 0.8 24; 3.2 10");
}

#[test]
fn the_steps_of_a_combo_that_is_granted_later_get_it_too() {
    let fixture =
        swords().ability("jab", json!({ "combo": { "defaults": [] } })).hero(json!({ "augments": keen_on_swords() }));

    let trace = fixture.play(r#"1 grant_combo {"ability": "jab", "combo": "c"}; 1 L; 1.5 L"#);

    assert_eq!(trace.of("augment_equipped ability"), "0 jab; 1 cross");
    assert_eq!(trace.hits(), "1.2 12; 1.8 24");
}

#[test]
fn rules_outlast_a_save_and_a_new_library() {
    let old = swords();
    let script = r#"0 equip {"augment": "keen", "on": {"all": ["Attack.Sword"]}};
                    0 unequip {"augment": "keen", "ability": "cross"}"#;
    let saved = old.played_to(script, 10).actor().save();
    let mut actor = Actor::restore(old.library(), &saved).unwrap();
    assert_eq!(equipped(&actor), ["keen on jab"]);

    let new = old.ability("hook", json!({ "tags": { "owned": ["Attack.Sword"] } })).library();
    assert_eq!(actor.swap_library(&new), Ok(true));
    let mut events = Vec::new();
    let mut host = combowright_runtime::PreviewHost::new(&new, &Default::default());
    actor.advance(Time::from_millis(100), &mut host, &mut events);

    assert_eq!(equipped(&actor), ["keen on hook", "keen on jab"]);
    assert_eq!(crate::fixture::Trace::new(&events, &new).of("augment_equipped ability"), "0.01 hook");
}

#[test]
fn whichever_of_two_that_exclude_each_other_comes_second_is_refused() {
    let fixture = fixture().augment("fire", json!({ "excludes": ["ice"] })).augment("ice", json!({}));

    for (first, second) in [("fire", "ice"), ("ice", "fire")] {
        let script = format!(r#"1 equip {{"ability": "jab", "augment": "{second}"}}"#);
        let trace = fixture.clone().loadout(&[first]).play(&script);
        assert_eq!(trace.of("augment_refused augment excluded_by"), format!("1 {second} {first}"));
    }
}

#[test]
fn a_shared_augment_comes_on_once_the_one_that_excluded_it_is_off() {
    let fixture = fixture()
        .augment("fire", json!({ "excludes": ["ice"] }))
        .augment("ice", json!({}))
        .ability("jab", json!({ "tags": { "owned": ["Jab"] } }))
        .hero(json!({ "augments": [{ "augment": "ice", "on": { "all": ["Jab"] } }] }))
        .loadout(&["fire"]);

    let trace = fixture.play(r#"1 unequip {"ability": "jab", "augment": "fire"}"#);

    assert_eq!(trace.of("augment_equipped augment"), "0 fire; 1 ice");
}

#[test]
fn a_view_says_which_required_augment_is_missing() {
    let library = fixture().augment("fork", json!({ "requires": ["chain"] })).augment("chain", json!({})).library();
    let mut view = AbilityView::new(&library, "jab", 1).unwrap();
    assert_eq!(view.missing_requirement("fork"), library.id("chain"));

    view.equip("chain", Pool::Fixed).unwrap();

    assert_eq!(view.missing_requirement("fork"), None);
}
