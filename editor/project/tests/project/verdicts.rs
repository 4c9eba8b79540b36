//! Each kind of verdict: its words, and the field that a click on it selects.

use serde_json::{Value, json};

use crate::fixture::{place, small};

/// The verdict on the last press.
#[track_caller]
fn check(values: Value, presses: &str, words: &str, field: &str) {
    let verdict = small().with(values).play(presses).verdicts.pop().unwrap();
    assert_eq!(format!("{}. {}", verdict.headline, verdict.detail).trim_end(), words);
    assert_eq!(verdict.place, Some(place(field)));
}

fn armed() -> Value {
    json!({ "weapon/w": { "charge": { "Hand.One": { "input": "L", "levels": [{ "min": 0.5 }], "blocked": ["State.Stun"] } } }, "character/hero/weapon": "w" })
}

#[test]
fn what_a_press_did() {
    check(json!({}), "0 L", "L activated jab.", "ability/jab");
    check(json!({}), "0 L; 0.55 L", "L started c with two. 9f into a 24f window.", "ability/jab/combo/window/open");
    check(
        json!({}),
        "0 L; 0.5 L; 0.85 L",
        "L chained to three. Buffered for 3f. Used at the start of a 36f window.",
        "combo/c/steps/two/window/open",
    );
    check(
        json!({ "combo/c/entry/0/fire": "window_close" }),
        "0 L; 0.5 L",
        "L queued two. 6f into a 24f window. It fired 18f later, as the window closed.",
        "ability/jab/combo/window/open",
    );
    check(
        json!({ "combo/c/steps/two/charge": { "input": "L", "levels": [{ "min": 0.3 }] }, "combo/c/steps/two/transitions/0/kind": "release" }),
        "0 L; 0.5 L 0.6",
        "L started c with two. 6f into a 24f window. Let go after 36f, at level 1.",
        "ability/jab/combo/window/open",
    );
    check(armed(), "0 L 0.6", "L began a wind-up. Let go after 36f, at level 1.", "weapon/w/charge");
    check(
        json!({ "settings/inputs/1/native": true }),
        "0 H",
        "H went to the game. It is a native input.",
        "settings/inputs",
    );
    check(
        json!({ "settings/chord_grace": 0.05, "character/hero/abilities/0/chords": ["H"] }),
        "0 L; 0.02 H",
        "H completed a chord.",
        "settings/chord_grace",
    );
}

#[test]
fn too_early_names_the_level_that_set_the_buffer() {
    let levels = [
        ("project", "settings/buffer_ttl"),
        ("character", "character/hero/buffer_ttl"),
        ("ability", "ability/jab/combo/buffer_ttl"),
        ("combo", "combo/c/buffer_ttl"),
        ("step", "combo/c/steps/two/buffer_ttl"),
    ];
    for (level, path) in levels {
        let words = format!(
            "L expired 3f too early. The window opens at 54f, 3f after the buffer (9f, from the {level}) ran out at 51f."
        );
        check(json!({ path: 0.15 }), "0 L; 0.5 L; 0.7 L", &words, "combo/c/steps/two/window/open");
    }
}

#[test]
fn too_late_busy_or_unheard() {
    check(
        json!({}),
        "0 L; 0.83 L",
        "L came 1.8f too late. The window closed at 48f.",
        "ability/jab/combo/window/close",
    );
    check(
        json!({ "ability/jab/combo/defaults": [] }),
        "0 L; 0.7 L",
        "L expired while jab played. It had 12f to go when the buffer (6f, from the project) ran out at 48f.",
        "settings/buffer_ttl",
    );
    let kick = json!({ "character/hero/abilities": [{ "ability": "jab", "input": "Input.L" }, { "ability": "hook", "input": "Input.H" }] });
    let waited = "So it had to wait for the end. It had 24f to go when the buffer (6f, from the project) ran out at";
    check(kick.clone(), "0 L; 0.5 H", &format!("H had no transition from jab. {waited} 36f."), "combo/c/entry");
    check(kick, "0 L; 0.5 L; 1 H", &format!("H had no transition from cross. {waited} 66f."), "combo/c/steps/two");
    check(
        json!({ "combo/c/steps/two/ability": "gone" }),
        "0 L; 0.5 L",
        "L met a broken transition. The step two plays \"gone\", which is not there.",
        "combo/c/steps/two/ability",
    );
    check(
        json!({ "combo/c/entry/0/to": "gone" }),
        "0 L; 0.5 L",
        "L met a broken transition. There is no step \"gone\".",
        "combo/c/entry/0/to",
    );
    check(json!({}), "0 H", "H did nothing. No ability and no transition listened for it.", "character/hero/abilities");
}

#[test]
fn lost_to_a_higher_priority() {
    let entry =
        json!([{ "to": "two", "input": "L" }, { "to": "three", "input": "H", "priority": 2, "fire": "window_close" }]);
    check(
        json!({ "combo/c/entry": entry }),
        "0 L; 0.5 H; 0.6 L",
        "L lost to three. Its priority is 2, against 0 for two.",
        "combo/c/entry/0/priority",
    );
}

#[test]
fn what_a_transition_asked_for() {
    let cases = [
        ("direction", json!("back"), "L had the wrong direction. two needs back, and the stick was neutral."),
        ("chords", json!(["H"]), "L lacked its chord. two needs H held too."),
        (
            "motion",
            json!({ "directions": ["back"] }),
            "L lacked its motion. The directions for two were not entered in time.",
        ),
        ("tags", json!({ "all": ["Kind"] }), "L failed the tag test for two. The character lacked Kind."),
        ("target_tags", json!({ "all": ["Kind"] }), "L failed the tag test for two. The target lacked Kind."),
        ("requires", json!({ "kind": "hits", "at_least": 2 }), "L did not meet the condition for two."),
        ("kind", json!("release"), "L did nothing by itself. two listens for its hold or its release."),
    ];
    for (field, value, words) in cases {
        let path = format!("combo/c/entry/0/{field}");
        check(json!({ &path: value }), "0 L; 0.5 L 0.2", words, &path);
    }
}

#[test]
fn what_a_gate_asked_for() {
    check(
        json!({ "ability/cross/cost/Stamina": 60 }),
        "0 L; 0.5 L",
        "L lacked Stamina. two costs 60, and the character had 50.",
        "ability/cross/cost/Stamina",
    );
    check(
        json!({ "ability/jab/cooldown": 3 }),
        "0 L; 2 L",
        "L was stopped by a cooldown. jab had 54f to go.",
        "ability/jab/cooldown",
    );
    check(
        json!({ "ability/jab/tags/required": ["Kind"] }),
        "0 L",
        "L lacked Kind. jab requires that tag.",
        "ability/jab/tags/required",
    );
    check(
        json!({ "ability/hook/tags/blocked": ["Combo.Phase"] }),
        "0 L; 0.5 L; 1 L",
        "L was blocked by Combo.Phase. three cannot activate with that tag.",
        "ability/hook/tags/blocked",
    );
}

#[test]
fn a_wind_up_or_death_in_the_way() {
    let with = |more: Value| {
        let mut values = armed();
        values.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        values
    };
    check(
        with(json!({ "weapon/w/tags": ["State.Stun"] })),
        "0 L",
        "L was blocked by State.Stun. The weapon's charge cannot begin with that tag.",
        "weapon/w/charge",
    );
    check(
        with(json!({ "weapon/w/abilities": [{ "ability": "hook", "input": "Input.H" }] })),
        "0 L 1; 0.5 H",
        "H expired during a wind-up. Only an ability with Interrupts ticked can end one.",
        "ability/hook/interrupts",
    );
    check(
        json!({ "character/hero/attributes/Health": 0 }),
        "0 L",
        "L came while the character was dead.",
        "character/hero/respawn",
    );
}

#[test]
fn a_wind_up_that_swings_nothing_has_failed_and_says_why() {
    let fixture = small().with(json!({
        "weapon/w": { "charge": { "Hand.One": { "input": "H", "ability": "hook" } } }, "character/hero/weapon": "w",
        "ability/hook/cooldown": 9
    }));
    let run = fixture.play("0 H; 1 H 0.5; 4 H 0.5");
    let said: Vec<_> =
        run.verdicts.iter().map(|verdict| (verdict.worked, &*verdict.headline, &*verdict.detail)).collect();
    assert_eq!(
        said,
        [
            (false, "H wound up, but swung nothing", "Let go after 3f: a tap. No ability on this input could start."),
            (true, "H began a wind-up", "Let go after 30f, short of level 1."),
            (
                false,
                "H wound up, but its swing was stopped by a cooldown",
                "Let go after 30f, short of level 1. hook had 360f to go."
            ),
        ]
    );
}
