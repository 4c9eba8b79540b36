//! Granting combos, saving the grants, and driving combos.

use combowright_runtime::{Actor, ComboGrant, Time};
use serde_json::json;

use crate::fixture::fixture;

const JAB_C: &str = r#"{"ability": "jab", "combo": "c"}"#;

#[test]
fn a_lock_lets_a_running_combo_finish() {
    let fixture = fixture().step_two_transitions(json!([{ "to": "three", "input": "L" }]));

    let trace = fixture
        .play(&format!("0 L; 0.5 L; 0.6 lock_combo {JAB_C}; 1 L; 3 L; 3.5 L; 5 unlock_combo {JAB_C}; 5 L; 5.5 L"));

    assert_eq!(trace.steps(), "0.5 two; 1 three; 5.5 two");
}

#[test]
fn a_recording_grants_and_revokes() {
    let fixture = fixture().ability("jab", json!({ "combo": { "defaults": [] } }));

    assert_eq!(
        fixture.play(&format!("0 L; 0.1 grant_combo {JAB_C}; 0.5 L; 2 revoke_combo {JAB_C}; 2 L; 2.5 L")).steps(),
        "0.5 two"
    );
}

#[test]
fn a_handle_revokes_its_own_grant_alone() {
    let mut actor = Actor::spawn(fixture().library(), "hero", 0, Time::ZERO).unwrap();
    let grant = ComboGrant::new("dodge", "c");
    let handles = [(); 2].map(|()| actor.grant_combo(&grant).unwrap());

    assert!(actor.revoke_combo(handles[0]) && !actor.revoke_combo(handles[0]) && actor.is_granted(&grant));
    assert!(actor.revoke_combo(handles[1]) && !actor.is_granted(&grant));
}

#[test]
fn saved_grants_go_by_name_and_defaults_regenerate() {
    let mut actor = Actor::spawn(fixture().library(), "hero", 0, Time::ZERO).unwrap();
    for ability in ["dodge", "hook"] {
        actor.grant_combo(&ComboGrant::new(ability, "c")).unwrap();
    }
    let saved = serde_json::to_string(&actor.saved_grants()).unwrap();

    assert!(!saved.contains("jab"));

    let mut patched = fixture().ability("added", json!({}));
    patched.bundle["abilities"].as_object_mut().unwrap().remove("hook");
    let mut loaded = Actor::spawn(patched.library(), "hero", 0, Time::ZERO).unwrap();

    assert_eq!(loaded.restore_grants(&serde_json::from_str(&saved).unwrap()), [ComboGrant::new("hook", "c")]);
    assert!(["jab", "dodge"].iter().all(|&ability| loaded.is_granted(&ComboGrant::new(ability, "c"))));
}

#[test]
fn a_request_ignores_input_and_fire_mode_but_respects_window_tags_and_gates() {
    let transition = json!({
        "to": "three", "input": "H", "direction": "back", "fire": "window_close", "tags": { "none": ["Calm"] }
    });
    let fixture = fixture().hero(json!({ "control": "driven" })).step_two_transitions(json!([transition]));
    let script = "0 add_tag Calm; 0 start_combo c;
                  0.1 request_transition three;
                  0.5 request_transition three;
                  0.6 remove_tag Calm; 0.6 request_transition three";

    let trace = fixture.play(script);

    assert_eq!(trace.of("request_refused reason"), "0.1 early; 0.5 tag_query");
    assert_eq!(trace.steps(), "0 two; 0.6 three");
    assert_eq!(
        fixture
            .ability("cross", json!({ "cost": { "Stamina": 60 } }))
            .play("0 start_combo c")
            .of("request_refused reason"),
        "0 cost"
    );
}

#[test]
fn a_player_cannot_be_driven() {
    let trace = fixture().play("0 start_combo c; 1 L; 1.5 request_transition two");

    assert_eq!(trace.of("request_refused reason"), "0 player_controlled; 1.5 player_controlled");
}
