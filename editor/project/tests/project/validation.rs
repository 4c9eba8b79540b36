//! Each problem, where it is reported, and its fix.

use std::collections::BTreeSet;

use combowright_project::export::{ExportError, Target};
use combowright_project::{Code, Severity};
use serde_json::{Value, json};

use crate::fixture::{place, small};

fn charge(levels: Value) -> Value {
    json!({ "charge": { "Hand.One": { "input": "L", "levels": levels } } })
}

fn mutation(kind: &str, target: &str, op: &str, magnitude: Value) -> Value {
    json!({ "augment/boost/mutations": [{ "kind": kind, "target": target, "op": op, "magnitude": magnitude }] })
}

/// Another hero for the recording to fight, with these fields.
fn other(fields: Value) -> Value {
    let mut other = json!({ "name": "foe", "character": "hero" });
    other.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    json!({ "recording/string/others": [other] })
}

/// The code, its place, and the values that cause it.
#[rustfmt::skip]
fn cases() -> Vec<(&'static str, &'static str, Value)> {
    const SCALE: &str = "Ability.Property.DamageScale";
    let at = |code, path: &'static str, value: Value| (code, path, json!({ path: value }));
    let grant = |lifetime: &str| json!([{ "augments": [{ "augment": "boost", "lifetime": lifetime }] }]);
    vec![
        at("missing_asset", "combo/c/steps/two/ability", json!("cros")),
        at("missing_asset", "ability/jab/combo/defaults/0", json!("other")),
        at("missing_asset", "recording/string/character", json!("her0")),
        ("missing_base", "ability/kick/based_on", json!({ "ability/kick": { "based_on": "cros" } })),
        ("base_cycle", "ability/kick/based_on", json!({ "ability/kick": { "based_on": "kick" } })),
        (
            "unfit_override",
            "ability/kick/based_on",
            json!({ "ability/kick": { "based_on": "cross", "hits": [{ "damage": 1 }] } }),
        ),
        at("missing_node", "combo/c/entry/0/to", json!("twoo")),
        at("empty_window", "combo/c/steps/two/phases/active_end", json!(0.2)),
        at("clamped_play_rate", "ability/cross/play_rate", json!(500)),
        ("hit_in_startup", "combo/c/steps/two/phases/startup_end", json!({ "ability/cross/hits/0/at": 0.1 })),
        at("missing_attribute", "ability/jab/cost/Mana", json!(1)),
        at("unknown_input", "combo/c/entry/0/input", json!("Kick")),
        at("unknown_input", "character/hero/abilities/0/input", json!("L")),
        at("empty_name", "combo/c/entry/0/input", json!(null)),
        ("no_input", "character/hero/abilities/0/input", json!({ "character/hero/abilities/0/input": null })),
        at("empty_set_entry", "character/hero/abilities/0/ability", json!("")),
        at("negative_time", "ability/jab/cooldown", json!(-1)),
        at("not_positive", "ability/jab/play_rate", json!(0)),
        at("not_positive", "ability/jab/montage/length", json!(0)),
        at("out_of_range", "settings/frame_rate", json!(0)),
        at("out_of_range", "ability/jab/hits/0/reach", json!(-1)),
        at("out_of_range", "ability/jab/hits/0/arc", json!(400)),
        at("out_of_range", "character/hero/radius", json!(-0.4)),
        at("not_positive", "settings/root_motion_units", json!(0)),
        ("not_positive", "ability/jab/hits/0/projectile/speed", json!({ "ability/jab/hits/0/projectile": { "speed": 0 } })),
        at("no_effect", "ability/jab/hits/0/arc", json!(90)),
        ("no_effect", "settings/defences/0/flinch", json!({ "settings/defences": [{ "tag": "Kind", "block": true, "flinch": true }] })),
        ("travel_order", "ability/jab/travel/1/t", json!({ "ability/jab/travel": [{ "t": 0.5 }, { "t": 0.2 }] })),
        ("past_montage", "ability/jab/travel/0/t", json!({ "ability/jab/travel": [{ "t": 5 }] })),
        ("missing_asset", "recording/string/others/0/character", other(json!({ "character": "her0" }))),
        ("duplicate_id", "recording/string/others/0/name", other(json!({ "name": "player" }))),
        ("empty_name", "recording/string/others/0/name", other(json!({ "name": "" }))),
        ("bodies_overlap", "recording/string/others/0/position", other(json!({ "position": [0.5, 0] }))),
        ("cue_order", "recording/string/others/0/inputs/1/t", other(json!({ "inputs": [{ "t": 1, "press": "L" }, { "t": 0, "press": "L" }] }))),
        ("no_effect", "recording/string/others/0/inputs/0", other(json!({ "inputs": [{ "t": 1, "add_target": {} }] }))),
        ("idle_behaviour", "recording/string/others/0/behaviour", other(json!({ "behaviour": { "kind": "block" } }))),
        ("idle_behaviour", "recording/string/others/0/behaviour", other(json!({ "behaviour": { "kind": "hit_back", "input": "H" } }))),
        ("idle_behaviour", "recording/string/others/0/behaviour", other(json!({ "behaviour": { "kind": "hit_back", "ability": "hook" } }))),
        ("idle_behaviour", "recording/string/others/0/behaviour", other(json!({ "behaviour": { "kind": "attack", "combo": "c" } }))),
        at("phase_order", "combo/c/steps/two/phases/active_end", json!(0.1)),
        at("window_order", "ability/jab/combo/window/close", json!(0.1)),
        at("entry_to_end", "combo/c/entry/0/to", json!("done")),
        at("duplicate_id", "combo/c/ends/two", json!({})),
        at("instant_cycle", "combo/c/steps/three/transitions/0", json!({ "to": "three", "kind": "auto", "window": { "open": 0 } })),
        ("reserved_tag", "combo/c/steps/two/tags/0", json!({ "combo/c/steps/two/tags": ["Combo.Phase.Active"] })),
        ("attribute_mutation", "augment/boost/mutations/0/target", mutation("attribute", "", "additive", json!(1))),
        ("attribute_mutation", "augment/boost/mutations/0/op", mutation("attribute", "Stamina", "override", json!(1))),
        ("attribute_mutation", "augment/boost/mutations/0/magnitude/bind", mutation("attribute", "Stamina", "additive", json!({ "bind": SCALE }))),
        ("self_binding", "augment/boost/mutations/0/magnitude/bind", mutation("property", SCALE, "additive", json!({ "bind": SCALE }))),
        ("conditional_mutation", "augment/boost/mutations/0/target", json!({ "augment/boost/mutations": [{ "kind": "property", "target": "Ability.Property.PlayRate", "op": "additive", "magnitude": 1, "tags": { "all": ["Kind"] } }] })),
        ("combat_events_off", "augment/boost/events/0/on", json!({ "settings/combat_events": false, "augment/boost/events": [{ "on": "Augment.Event.OnKill" }] })),
        ("out_of_range", "effect/e/max_stacks", json!({ "effect/e": { "stacking": "stack", "max_stacks": 101 } })),
        ("no_matching_ability", "character/hero/augments/0/on", json!({ "character/hero/augments": [{ "augment": "boost", "on": { "all": ["Kind"] } }] })),
        ("excluded_augment", "character/hero/augments/1", json!({ "augment/ice": { "excludes": ["boost"] }, "character/hero/augments": [{ "augment": "boost" }, { "augment": "ice" }] })),
        ("excluded_augment", "augment/ice/requires/0", json!({ "augment/ice": { "requires": ["boost"], "excludes": ["boost"] } })),
        ("missing_requirement", "character/hero/abilities/0/augments/0", json!({ "augment/fork": { "requires": ["boost"] }, "character/hero/abilities/0/augments": ["fork"] })),
        ("grant_conflict", "combo/c/entry/0/grants/0/augments/0/augment", json!({ "augment/ice": {}, "augment/boost/requires": ["ice"], "combo/c/entry/0/grants": grant("permanent") })),
        ("grant_conflict", "combo/c/entry/0/grants/0/augments/1/augment", json!({ "augment/ice": { "excludes": ["boost"] }, "combo/c/entry/0/grants": [{ "augments": [{ "augment": "boost" }, { "augment": "ice" }] }] })),
        ("loadout_does_not_fit", "character/hero/abilities/0/augments/0", json!({ "character/hero/abilities/0/augments": ["boost"] })),
        ("level_order", "weapon/w/charge/Hand.One/levels/1/min", json!({ "weapon/w": charge(json!([{ "min": 1 }, { "min": 0.5 }])) })),
        at("refused_cue", "recording/string/inputs/0", json!({ "t": 0, "add_tag": "Combo.Phase" })),
        at("cue_order", "recording/string/inputs/2/t", json!(0.1)),
        at("unknown_field", "ability/jab/cooldwn", json!(1)),
        ("undeclared_tag", "combo/c/steps/two/tags/0", json!({ "combo/c/steps/two/tags": ["New.Tag"] })),
        at("malformed_tag", "augment/boost/category", json!("A..B")),
        at("unreachable_step", "combo/c/steps/lost", json!({ "ability": "hook" })),
        at("past_montage", "ability/jab/hits/0/at", json!(2)),
        at("past_montage", "combo/c/steps/two/phases/recovery_end", json!(2)),
        ("cuts_off_hit", "combo/c/steps/two/window/close", json!({ "combo/c/steps/two/window": { "open": 0.1, "close": 0.2 } })),
        at("cuts_off_phase", "combo/c/steps/two/window/close", json!(0.7)),
        ("dead_transition", "combo/c/steps/two/transitions/0/tags", json!({ "combo/c/steps/two/transitions/0/tags/all": ["Combo.Phase.Active"] })),
        at("empty_window", "ability/jab/combo/window/close", json!(0.4)),
        at("unbound_input", "character/hero/abilities/0/kind", json!("auto")),
        ("native_input", "combo/c/entry/0/input", json!({ "settings/inputs/0/native": true })),
        ("undeclared_property", "augment/boost/mutations/0/target", mutation("property", "Kind", "additive", json!(1))),
        ("undeclared_property", "augment/boost/mutations/0/magnitude/bind", mutation("property", SCALE, "additive", json!({ "bind": "Kind" }))),
        ("no_temp_slot", "combo/c/entry/0/grants/0/augments/0/augment", json!({ "combo/c/entry/0/grants": grant("permanent"), "ability/cross/slots": [] })),
        ("no_temp_slot", "combo/c/entry/0/grants/0/augments/0/augment", json!({ "combo/c/entry/0/grants": grant("until_combo_ends"), "ability/hook/slots": [] })),
        ("no_duration", "combo/c/entry/0/grants/0/augments/0/seconds", json!({ "combo/c/entry/0/grants": grant("for_duration") })),
        at("no_category", "augment/boost/category", json!("")),
        at("unknown_token", "augment/boost/description", json!("{Nothing}")),
        ("not_an_event", "augment/boost/events/0/on", json!({ "augment/boost/events": [{ "on": "Kind" }] })),
        ("weak_charge_level", "weapon/w/charge/Hand.One/levels/0/damage", json!({ "weapon/w": charge(json!([{ "min": 1 }])), "character/hero/weapon": "w" })),
        at("no_release", "combo/c/steps/two/charge", json!({ "input": "L" })),
        ("no_such_hand", "character/hero/hand", json!({ "weapon/w": charge(json!([])), "character/hero/weapon": "w", "character/hero/hand": "Kind" })),
        ("missing_model", "ability/jab/montage/clip/file", json!({ "ability/jab/montage/clip": { "file": "gone.glb" } })),
        ("hit_in_recovery", "combo/c/steps/two/phases/active_end", json!({ "ability/cross/hits/0/at": 0.45 })),
        at("phase_gap", "combo/c/steps/two/phases/active_start", json!(0.25)),
        ("charge_without_hit", "weapon/w/charge/Hand.One/ability", json!({ "weapon/w": charge(json!([{ "min": 0.5 }])), "weapon/w/charge/Hand.One/ability": "hook", "ability/hook/hits": [] })),
        ("charge_without_tap", "weapon/w/charge/Hand.One/input", json!({ "weapon/w": { "charge": { "Hand.One": { "input": "H", "ability": "hook" } } }, "character/hero/weapon": "w" })),
        ("no_opener", "combo/c/entry", json!({ "ability/jab/combo/defaults": [] })),
    ]
}

#[test]
fn each_problem_is_found_at_its_field_and_its_fix_cures_it() {
    let mut fixture = small();
    assert_eq!(fixture.codes(), [""; 0]);
    for (code, path, values) in cases() {
        fixture.patch(values);
        let find = |problems: &[combowright_project::Problem]| {
            problems.iter().find(|problem| problem.code.word() == code && problem.place == place(path)).cloned()
        };
        let problem =
            find(fixture.problems()).unwrap_or_else(|| panic!("no {code} at {path}: {:#?}", fixture.problems()));
        if let Some(fix) = problem.fix {
            fixture.apply(&fix.edit);
            assert_eq!(find(fixture.problems()), None, "{code}: {}", fix.label);
            fixture.undo();
        }
        fixture.undo();
    }
}

#[test]
fn every_code_has_a_case() {
    // These need files, and are tested with them.
    let elsewhere = [
        "unreadable_file",
        "newer_format",
        "unportable_name",
        "missing_clip",
        "clip_length",
        "source_drift",
        "missing_source",
        "missing_game_folder",
        "unmapped_notify",
    ];
    let tested: BTreeSet<_> = cases().into_iter().map(|(code, ..)| code).chain(elsewhere).collect();
    assert_eq!(tested, Code::ALL.iter().map(|code| code.word()).collect());
}

#[test]
fn the_retune_sets_poise_raises_damage_to_it_and_leaves_stamina() {
    let levels = json!([{ "min": 0.4, "stamina": 3 }, { "min": 0.8, "damage": 2.5 }, { "min": 1.2 }, { "min": 1.6 }]);
    let mut fixture = small()
        .with(json!({ "weapon/w": charge(levels), "character/hero/weapon": "w", "ability/hook/multiplier": 1.5 }));
    assert!(fixture.problems()[0].message.contains("×1.5 of \"hook\""));
    fixture.apply(&fixture.problems()[0].fix.clone().unwrap().edit);
    let levels = &fixture.project().weapon("w").unwrap().charge["Hand.One"].levels;
    let numbers: Vec<_> = levels.iter().map(|level| [level.damage, level.poise, level.stamina]).collect();
    assert_eq!(numbers, [[1.6, 1.6, 3.0], [2.5, 1.9, 1.0], [2.3, 2.3, 1.0], [2.7, 2.7, 1.0]]);
    assert_eq!(fixture.codes(), [""; 0]);
}

#[test]
fn a_project_with_errors_saves_and_previews_but_is_not_exported() {
    let mut fixture = small().with(json!({ "combo/c/steps/three/ability": "gone" }));
    assert_eq!((fixture.count(Severity::Error), fixture.saved()), (1, 1));
    assert_eq!(fixture.play("0 L; 0.5 L; 1 L").damage(), 30.0);
    assert!(matches!(fixture.export(&fixture.path("out"), Target::Json), Err(ExportError::Errors(1))));
    assert!(!fixture.path("out").exists());
}

#[test]
fn the_bundle_has_the_games_data_and_nothing_of_the_editors() {
    let plain =
        small().with(json!({ "ability/jab/class_path": "/Game/Jab", "combo/c/entry/0/custom": { "rumble": 2 } }));
    let text = plain.project().bundle_text();
    assert!(text.contains("/Game/Jab") && text.contains("rumble"));
    let annotated = plain.with(json!({
    "ability/jab/notes": "x", "ability/jab/montage/clip": { "file": "a.glb" }, "ability/jab/typo": 1, "combo/c/steps/two/position": [1, 2],
    "settings/frame_rate": 30, "settings/tags/0/comment": "x", "recording/more": {}
}));
    assert_eq!(annotated.project().bundle_text(), text);
}

#[test]
fn a_bundle_has_the_first_format_until_it_uses_a_newer_field() {
    let format = |fixture: &crate::fixture::Fixture| {
        serde_json::from_str::<Value>(&fixture.project().bundle_text()).unwrap()["format"].clone()
    };
    let mut fixture = small().with(json!({ "settings/combat_events": false }));
    assert_eq!(format(&fixture), 1);
    let conditional =
        json!([{ "kind": "attribute", "op": "additive", "magnitude": 1, "target_tags": { "all": ["Kind"] } }]);
    let uses = [
        json!({ "settings/combat_events": true }),
        json!({ "ability/jab/name": "Jab" }),
        json!({ "augment/boost/mutations": conditional }),
        json!({ "augment/boost/excludes": ["boost"] }),
        json!({ "character/hero/augments": [{ "augment": "boost" }] }),
        json!({ "effect/e": { "stacking": "stack" } }),
        json!({ "ability/jab/hits/0/reach": 2 }),
        json!({ "ability/jab/travel": [{ "t": 0.2, "forward": 1 }] }),
        json!({ "character/hero/stagger": 2 }),
        json!({ "settings/defences": [{ "tag": "Kind", "block": true }] }),
    ];
    for values in uses {
        fixture.patch(values.clone());
        assert_eq!(format(&fixture), 2, "{values}");
        fixture.undo();
    }
}

#[test]
fn after_a_change_of_numbers_the_problems_are_those_of_a_whole_validation() {
    fn numbers(
        value: &serde_json::Value,
        place: combowright_project::Place,
        found: &mut Vec<combowright_project::Place>,
    ) {
        for (key, child) in value.as_object().into_iter().flatten() {
            numbers(child, place.at(key.as_str()), found);
        }
        for (index, child) in value.as_array().into_iter().flatten().enumerate() {
            numbers(child, place.at(index), found);
        }
        found.extend((value.is_number() || value.is_null()).then_some(place));
    }
    let mut random = fastrand::Rng::with_seed(5);
    let mut codes = std::collections::BTreeSet::new();
    let mut graph = small();
    crate::random::graph(&mut graph, &mut random);
    for mut fixture in crate::fixture::SAMPLES.map(crate::fixture::sample).into_iter().chain([graph]) {
        let mut places = Vec::new();
        for (key, document) in
            fixture.project().documents().filter(|(key, _)| ["ability", "combo"].contains(&key.kind.word()))
        {
            numbers(document.json(), key.root(), &mut places);
        }
        for _ in 0..200 {
            let value = random.choice([-1.0, 0.0, 0.0, 0.1, 0.5, 3.0]).unwrap();
            let edit = combowright_project::Edit::set(random.choice(&places).unwrap().clone(), value);
            _ = fixture.edit("Test", &edit);
            let library = combowright_runtime::Library::new(&fixture.project().bundle());
            assert_eq!(
                fixture.problems(),
                combowright_project::validate(
                    fixture.project(),
                    &[],
                    &library,
                    fixture.models(),
                    fixture.engine_files()
                ),
                "{edit:?}"
            );
            assert!(fixture.library().bundle() == library.bundle());
            codes.extend(fixture.codes());
        }
    }
    assert!(codes.len() > 8, "{codes:?}");
}

#[test]
fn putting_boundaries_in_order_leaves_an_active_phase_and_no_gap() {
    let mut fixture = small().with(json!({ "combo/c/steps/two/phases/active_end": 0.1 }));
    fixture.apply(&fixture.problems()[0].fix.clone().unwrap().edit);
    assert_eq!((fixture.codes(), fixture.value("combo/c/steps/two/phases/active_end")), (vec![], json!(0.316666667)));
}

#[test]
fn a_recovery_that_ends_too_soon_is_given_the_rest_of_the_montage() {
    let mut fixture = small().with(json!({ "combo/c/steps/two/phases/recovery_end": 0.1 }));
    fixture.apply(&fixture.problems()[0].fix.clone().unwrap().edit);
    assert_eq!((fixture.codes(), fixture.value("combo/c/steps/two/phases/recovery_end")), (vec![], json!(1.0)));
}

fn grants(augment: &str, lifetime: &str) -> Value {
    json!([{ "augments": [{ "augment": augment, "lifetime": lifetime }] }])
}

#[test]
fn a_grant_is_refused_where_an_earlier_one_has_taken_the_slot_along() {
    let mut fixture = small().with(json!({
        "augment/haste": { "category": "Kind" }, "combo/c/entry/0/grants": grants("boost", "until_combo_ends"),
        "combo/c/steps/two/transitions/0/grants": grants("haste", "until_step_ends")
    }));
    let is_refused = |fixture: &crate::fixture::Fixture| {
        fixture.play("0 L; 0.5 L; 1 L").verdicts[2].detail.contains("no slot for haste")
    };
    let [problem] = fixture.problems() else { panic!("{:?}", fixture.problems()) };
    assert_eq!(
        problem.message,
        "\"hook\" has no free temp slot for \"haste\" beside \"boost\", so the grant is refused."
    );
    assert!(is_refused(&fixture));
    assert_eq!(
        fixture.play("0 L; 0.5 L; 1 L").verdicts[2].place,
        Some(place("combo/c/steps/two/transitions/0/grants"))
    );
    fixture.apply(&problem.fix.clone().unwrap().edit);
    assert_eq!((fixture.codes(), is_refused(&fixture)), (vec![], false));
}

#[test]
fn one_fix_gives_a_travelling_augment_a_slot_all_the_way_round_a_loop() {
    let mut fixture = small().with(json!({
        "combo/c/entry/0/grants": grants("boost", "until_combo_ends"), "ability/cross/slots": [], "ability/hook/slots": [],
        "combo/c/any_step": [{ "to": "two", "input": "H" }]
    }));
    let [problem] = fixture.problems() else { panic!("{:?}", fixture.problems()) };
    assert!(problem.message.ends_with("so the grant is refused. \"hook\" lacks one too."), "{}", problem.message);
    fixture.apply(&problem.fix.clone().unwrap().edit);
    let slots = ["cross", "hook"].map(|id| fixture.project().ability(id).unwrap().slots.len());
    assert_eq!((fixture.codes(), slots), (vec![], [1, 1]));
}
