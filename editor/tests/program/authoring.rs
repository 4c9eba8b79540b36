//! Building things from nothing, by clicks and drags.

use egui::{Key, Modifiers, vec2};
use serde_json::json;

use crate::fixtures::{TestEditor, with_empty_combo};

fn play(editor: &mut TestEditor, notation: &str) {
    editor.act("Recording take; Notation");
    editor.control(Key::A);
    editor.type_text(notation);
    editor.click("Combo string");
}

#[test]
fn a_combo_is_built_tuned_saved_and_exported_and_the_game_plays_what_the_preview_showed() {
    let mut editor = with_empty_combo();
    editor.add_from("Handshake", vec2(120.0, 0.0), "cross");
    editor.add_from("cross", vec2(120.0, 0.0), "hook");
    play(&mut editor, "0 Light; 0.4 Light; 0.8 Light");
    assert_eq!(editor.abilities(), vec!["jab", "cross", "hook"]);
    assert_eq!(editor.problems(), [""; 0]);

    let before = editor.trace();
    let grip = editor.rect("cross: Active start").center();
    editor.hold(grip, grip - vec2(30.0, 0.0));
    assert_ne!(editor.trace(), before, "the preview follows during the drag");
    editor.let_go();
    let phases = editor.value("ability/cross/phases");
    assert_eq!(phases["startup_end"], phases["active_start"]);
    assert_eq!(phases["active_start"], 0.15);
    editor.undo();
    assert_eq!(editor.trace(), before);

    editor.control(Key::S);
    editor.click("Export");
    let out = editor.folder.path("out");
    editor.enter(out.to_str().unwrap());
    assert_eq!(editor.folder.call("run out/bundle.json project/recordings/take.json --json").objects(), before);
}

#[test]
fn a_transition_grants_an_augment_on_a_condition() {
    let mut editor = with_empty_combo();

    editor.add_from("Handshake", vec2(120.0, 0.0), "cross");
    play(&mut editor, "0 Light; 0.4 Light");
    editor.act(
        "New augment = spark; Combo string; Handshake: Transition 1; Add Grants = spark
    Add Grants 1: Condition = Hits landed; Add a slot to cross",
    );

    assert_eq!(editor.replay().damage(), 22.0);
    assert_eq!(editor.problems(), [""; 0]);
}

#[test]
fn a_charge_ladder_is_authored_dragged_and_retuned() {
    let mut editor = with_empty_combo();

    play(&mut editor, "0 Light 0.9");
    editor.act("New weapon = sword; Add Charge per hand = One; = Light; Add Charge per hand One: Levels; Add Charge per hand One: Levels
    Character hero; Weapon = sword; Weapon sword");
    assert_eq!(editor.replay().damage(), 20.0);

    editor.drag_by("Charge per hand One: Levels: Level 2 reached at", vec2(120.0, 0.0));
    assert_eq!(editor.replay().damage(), 16.0);

    editor.drag_by("Charge per hand One: Levels: Level 1 damage", vec2(0.0, 60.0));
    assert!(editor.problems()[0].starts_with("Level 1 does not beat"), "{:?}", editor.problems());

    editor.click("Retune the levels");
    assert_eq!(editor.replay().damage(), 16.0);
    assert_eq!(editor.problems(), [""; 0]);
}

#[test]
fn a_great_sword_hold_with_a_way_out_from_any_step_is_authored() {
    let mut editor = with_empty_combo();

    editor.add_from("Handshake", vec2(120.0, 0.0), "hold");
    editor.act("Add Wind-up = Light; Wind-up: Release at the top");
    editor.add_from("hold", vec2(120.0, 0.0), "swing");
    editor.act("Add node = Any step; Fit");
    editor.add_from("Any step", vec2(0.0, 600.0), "tackle");
    editor.act("Any step: Transition 1; Input = Heavy");
    play(&mut editor, "0 Light; 0.4 Light 2");
    assert_eq!(editor.abilities(), vec!["jab", "hold", "swing"]);
    assert_eq!(editor.replay().lanes.hits.last().unwrap().damage, 16.0);

    play(&mut editor, "0 Light; 0.4 Light 2; 0.78 Heavy");
    assert_eq!(editor.abilities(), ["jab", "hold", "tackle"]);
}

#[test]
fn a_chorded_launcher_with_an_air_string_is_authored() {
    let mut editor = with_empty_combo();

    editor.add_from("Handshake", vec2(120.0, 0.0), "air");
    editor.act("Handshake: Transition 1; Fold Target's tags; Add Target's tags: All of = State.Airborne; Fold Own window; Own window: Opens = 30f
    Settings; Chord grace = 3f; Character hero; Fold Abilities 1; Add Abilities 1: Chords = Heavy");
    play(&mut editor, "0 Light; 2f Heavy; 0.6 Light");
    assert_eq!(editor.abilities(), ["jab"]);

    editor.act("Ability jab; Add Hits 1: Applies; Hits 1: Applies 1: On = Target; Add Hits 1: Applies 1: Tags = Airborne; Hits 1: Applies 1: For = 1");
    assert_eq!(editor.abilities(), vec!["jab", "air"]);
    assert_eq!(editor.problems(), [""; 0]);
}

#[test]
fn a_parry_a_dodge_offset_and_a_weapon_swap_are_authored() {
    let mut editor = with_empty_combo();

    play(&mut editor, "0 Light");
    editor.act(
        "Ability jab; Add Montage: Montage windows = State.Parry; Interrupts; Keeps the combo = 30f
    Add Weapon swap; Weapon swap: Weapon = axe; Weapon axe; Base damage = 5
    Settings; Add Defences = Parry; Defences 1: Damage taken = 0
    Recording take; Add Inputs = Take hit",
    );

    assert_eq!(editor.replay().damage(), 15.0);
    assert_eq!(editor.value("ability/jab/keep_combo"), json!(0.5));
    assert_eq!(editor.problems(), [""; 0]);
    assert!(editor.trace().iter().any(|event| event["event"] == "hit_taken" && event["defence"] == "State.Parry"));
}

#[test]
fn the_moves_table_sorts_and_changes_many_rows_in_one_step() {
    let mut editor = TestEditor::new("knight");

    editor.act("Moves; Sort by Startup; Sort by Startup");
    assert!(editor.rect("Open cleave").top() < editor.rect("Open backslash").top());

    editor.act("Tick slash; Tick backslash; Startup of slash = +6");
    let hits = |editor: &TestEditor| {
        ["slash", "backslash", "chop"].map(|ability| editor.value(&format!("ability/{ability}/hits/0/at")))
    };
    assert_eq!(hits(&editor), [0.45, 0.4, 0.5]);

    editor.undo();
    assert_eq!(hits(&editor), [0.35, 0.3, 0.5]);
}

#[test]
fn every_page_of_every_sample_can_be_shown_and_changes_nothing() {
    for sample in crate::fixtures::EMBEDDED.sample_names() {
        let mut editor = TestEditor::new(sample);
        let keys: Vec<_> = editor.workspace().project().documents().map(|(key, _)| key.clone()).skip(1).collect();
        for key in keys.chunk_by(|one, other| one.kind == other.kind).flat_map(|keys| keys.iter().take(3)) {
            editor.click(&format!("{} {}", combowright_project::wording::capitalised(key.kind.word()), key.id));
            assert!(editor.shows(&format!("Tab {}", key.id)));
        }
        assert_eq!(editor.workspace().history().undo_label(), None);
    }
}

#[test]
fn a_plus_asks_for_what_the_entry_needs_and_adds_nothing_until_it_has_it() {
    let mut editor = with_empty_combo();

    editor.act("Character hero; Add Abilities");
    assert!(editor.shows("Choose jab"));
    assert!(editor.problems().is_empty());

    editor.press(Key::Escape);
    assert_eq!(editor.value("character/hero/abilities/1"), json!(null));

    editor.act("Add Abilities = kick");
    assert_eq!(editor.value("character/hero/abilities/1/ability"), json!("kick"));
    assert_eq!(editor.problems(), [r#""kick" has no input, so the player of "hero" cannot start it."#]);

    editor.undo();
    assert_eq!(
        [editor.value("character/hero/abilities/1"), editor.value("ability/kick/hits")],
        [json!(null), json!(null)]
    );

    editor.click("Hand");
    assert!(editor.shows("Type a name for a new hand."));
}

#[test]
fn a_phase_typed_for_a_move_with_none_gives_it_phases_within_its_montage() {
    let mut editor = with_empty_combo();

    editor.act("New ability = kick; Remove Phases; New ability = slam; Remove Phases");
    editor.act("Moves; Tick kick; Tick jab; Active of jab = +2");
    assert_eq!(editor.value("ability/kick/phases/active_end"), 0.0, "there was nothing to shift");

    editor.act("Active of jab = 9; Active of slam = 90");
    let phases = json!({ "startup_end": 0.25, "active_start": 0.25, "active_end": 0.4, "recovery_end": 0.8 });
    assert_eq!(
        [editor.value("ability/kick/phases"), editor.value("ability/kick/montage/length")],
        [phases, json!(0.8)]
    );
    assert!(editor.shows("Active of slam does not fit in its montage."));
}

#[test]
fn a_phase_that_was_dragged_shut_opens_again_in_either_direction() {
    for (by, moved) in [(30.0, "active_end"), (-30.0, "active_start")] {
        let mut editor = with_empty_combo();
        editor.add_from("Handshake", vec2(120.0, 0.0), "cross");
        editor.harness.with(Modifiers::SHIFT, |editor| editor.drag_by("cross: Active start", vec2(90.0, 0.0)));
        let phase = |editor: &TestEditor, boundary| editor.value(&format!("ability/cross/phases/{boundary}"));
        let shut = phase(&editor, "active_end");
        assert_eq!(phase(&editor, "active_start"), shut);
        editor.harness.with(Modifiers::SHIFT, |editor| editor.drag_by("cross: Active start", vec2(by, 0.0)));
        let boundaries = ["active_start", "active_end"];
        assert_eq!(
            boundaries.map(|boundary| phase(&editor, boundary) != shut),
            boundaries.map(|boundary| boundary == moved)
        );
    }
}

#[test]
fn an_attribute_that_the_runtime_reads_is_offered_and_declared_when_chosen() {
    let mut editor = with_empty_combo();

    editor.act("Character hero; Add Attributes = critch");

    assert_eq!(editor.value("settings/attributes"), json!(["Stamina", "CritChance"]));
    assert_eq!(editor.problems(), [""; 0]);
}

#[test]
fn a_bare_whole_time_that_could_be_frames_is_asked_about_and_a_percentage_is_a_share() {
    let mut editor = with_empty_combo();

    editor.act("Ability jab; Cooldown = 18");
    assert!(editor.shows("18 could be frames or seconds. Type 18f or 18s."));
    assert_eq!(editor.value("ability/jab/cooldown"), 0.0);

    editor.act("Cooldown = 18f; Play rate = 125%");
    assert_eq!([editor.value("ability/jab/cooldown"), editor.value("ability/jab/play_rate")], [0.3, 1.25]);
}
