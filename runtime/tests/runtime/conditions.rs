//! Conditions on grants and transitions, ready-made and the game's own.

use combowright_runtime::{
    AbilityId, Actor, AttributeId, ConditionState, Context, CustomCondition, EventKind, Host, Input, TagId, TargetId,
    Time,
};
use serde_json::{Value, json};

use crate::fixture::fixture;

fn passes(condition: &Value, script: &str) -> bool {
    !fixture().entry(json!({ "requires": condition })).play(script).steps().is_empty()
}

#[test]
fn each_ready_made_condition_passes_and_fails() {
    let plain = "0 L; 0.5 L";
    let miss = "0 in_reach false; 0 L; 0.5 L";
    let hit = json!({ "kind": "hits" });
    let never = json!({ "kind": "hits", "at_least": 2 });
    let cases = [
        (hit.clone(), plain, miss),
        (json!({ "kind": "damage", "at_least": 10 }), plain, miss),
        (
            json!({ "kind": "attribute_change", "attribute": "Health", "at_most": -5 }),
            r#"0 L; 0.1 take_hit {"damage": 5}; 0.5 L"#,
            plain,
        ),
        (
            json!({ "kind": "events", "event": "Augment.Event.Parry" }),
            r#"0 L; 0.1 broadcast {"event": "Augment.Event.Parry"}; 0.5 L"#,
            plain,
        ),
        (json!({ "kind": "timing", "to": 0.05 }), "0 L; 0.44 L", "0 L; 0.45 L"),
        (json!({ "kind": "timing", "to": 0.05 }), "0 L; 0.4 L", "0 L; 0.39 L"),
        (json!({ "kind": "all", "of": [hit, { "kind": "not", "condition": never }] }), plain, miss),
        (json!({ "kind": "any", "of": [never, hit] }), plain, miss),
        (json!({ "kind": "custom", "name": "mine" }), "0 answer_yes mine; 0 L; 0.5 L", plain),
    ];

    for (condition, passing, failing) in cases {
        assert!(passes(&condition, passing), "{condition}");
        assert!(!passes(&condition, failing), "{condition}");
    }
}

#[test]
fn a_grant_is_decided_when_its_transition_fires() {
    let grants = json!([{ "condition": { "kind": "hits" }, "augments": [{ "augment": "prize" }] }]);
    let fixture = fixture()
        .augment("prize", json!({}))
        .ability("jab", json!({ "hits": [{ "at": 0.7 }] }))
        .entry(json!({ "grants": grants }));

    assert_eq!(fixture.play("0 L; 0.5 L").of("grant_withheld"), "0.5");
    assert_eq!(
        fixture.entry(json!({ "fire": "window_close" })).play("0 L; 0.5 L").of("augment_equipped augment"),
        "0.8 prize"
    );
}

/// Holds once each of its hooks has been called.
struct HookRecorder;

impl CustomCondition for HookRecorder {
    fn on_begin(&self, _: Context<'_>, state: &mut ConditionState, _: AbilityId) {
        state[0] = 1.0;
    }

    fn on_effect_applied(&self, _: Context<'_>, state: &mut ConditionState, _: TargetId, damage: f64) {
        state[1] = damage;
    }

    fn on_attribute_changed(&self, _: Context<'_>, state: &mut ConditionState, _: AttributeId, from: f64, to: f64) {
        state[2] = from - to;
    }

    fn on_augment_event(&self, _: Context<'_>, state: &mut ConditionState, _: TagId, _: f64) {
        state[3] = 1.0;
    }

    fn on_end(&self, _: Context<'_>, state: &mut ConditionState, _: bool) {
        state[4] = 1.0;
    }

    fn holds(&self, _: Context<'_>, state: &ConditionState) -> bool {
        state[..5] == [1.0, 10.0, 7.0, 1.0, 1.0]
    }
}

impl Host for HookRecorder {
    fn in_reach(&mut self, _: Context<'_>, _: AbilityId, _: Option<usize>, found: &mut Vec<TargetId>) {
        found.push(TargetId(9));
    }

    fn condition(&self, name: &str) -> Option<&dyn CustomCondition> {
        (name == "witness").then_some(self)
    }
}

#[test]
fn the_games_own_condition_sees_every_hook_and_its_memory_is_saved_with_the_character() {
    let fixture =
        fixture().entry(json!({ "requires": { "kind": "custom", "name": "witness" }, "window": { "close": 2 } }));
    let mut actor = Actor::spawn(fixture.library(), "hero", 0, Time::ZERO).unwrap();
    actor.push(Time::ZERO, Input::Press("L".into())).unwrap();
    actor.advance(Time::from_millis(500), &mut HookRecorder, &mut Vec::new());
    let enters = |mut actor: Actor, damage: u32| {
        let mut events = Vec::new();
        actor
            .push(Time::from_millis(600), serde_json::from_value(json!({ "take_hit": { "damage": damage } })).unwrap())
            .unwrap();
        actor.push(Time::from_millis(1200), Input::Press("L".into())).unwrap();
        actor.advance(Time::from_millis(1300), &mut HookRecorder, &mut events);
        events.iter().any(|event| matches!(event.kind, EventKind::StepEntered { .. }))
    };

    assert_eq!([enters(actor.clone(), 3), enters(actor, 7)], [false, true]);
}
