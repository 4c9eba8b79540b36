//! Building things from nothing, by clicks and drags.

use egui::{Key, Modifiers, vec2};
use serde_json::json;

use crate::desk::Desk;

/// A hero whose jab, on Light, opens the combo `string`.
pub fn begun() -> Desk {
    let mut desk = Desk::new("");
    desk.act(
        "Inputs; New input = Light; New input = Heavy; Attributes; New attribute = Stamina
    New ability = jab; New character = hero; Add Abilities = jab; Abilities 1: Input tag = Light
    New recording = take; New combo = string; Node Handshake; Add an opener = jab",
    );
    desk
}

fn play(desk: &mut Desk, notation: &str) {
    desk.act("Recording take; Notation");
    desk.control(Key::A);
    desk.type_text(notation);
    desk.click("Combo string");
}

#[test]
fn a_combo_is_built_tuned_saved_and_exported_and_the_game_plays_what_the_preview_showed() {
    let mut desk = begun();
    desk.add_from("Handshake", vec2(120.0, 0.0), "cross");
    desk.add_from("cross", vec2(120.0, 0.0), "hook");
    play(&mut desk, "0 Light; 0.4 Light; 0.8 Light");
    assert_eq!((desk.abilities(), desk.problems()), (vec!["jab", "cross", "hook"], vec![]));

    let before = desk.trace();
    let grip = desk.rect("cross: Active start").center();
    desk.hold(grip, grip - vec2(30.0, 0.0));
    assert_ne!(desk.trace(), before, "the preview follows during the drag");
    desk.let_go();
    let phases = desk.value("ability/cross/phases");
    assert_eq!(phases["startup_end"], phases["active_start"]);
    assert_eq!(phases["active_start"], 0.15);
    desk.undo();
    assert_eq!(desk.trace(), before);

    desk.control(Key::S);
    desk.click("Export");
    let out = desk.folder.path("out");
    desk.enter(out.to_str().unwrap());
    assert_eq!(desk.folder.call("run out/bundle.json project/recordings/take.json --json").objects(), before);
}

#[test]
fn an_augment_with_a_binding_is_authored_and_explained() {
    let mut desk = begun();
    play(&mut desk, "0 Light");
    desk.act(
        "New augment = focus; Category = Damage; Add Properties = Focus; Properties Focus: Base = 0.5
    Add Mutations = Property; Bind Mutations 1: Magnitude; Mutations 1: Magnitude: Bound to = Focus
    Character hero; Add Abilities 1: Loadout = focus; Add a slot to jab; Augment focus",
    );
    assert_eq!((desk.run().damage(), desk.problems()), (15.0, vec![]));
    for words in ["+50% damage scale", "DamageScale = 1.5", "+50% by focus at level 1, read from the property Focus"] {
        assert!(desk.shows(words), "{words}");
    }
}

#[test]
fn an_event_group_is_authored_and_a_grant_gives_it() {
    let mut desk = begun();
    desk.add_from("Handshake", vec2(120.0, 0.0), "cross");
    play(&mut desk, "0 Light; 0.4 Light");
    desk.act("New augment = spark; Category = Proc; Add Event groups; Add Event groups 1: Actions = Deal damage; Event groups 1: Actions 1: Damage = 4
    Combo string; Handshake: Transition 1; Add Grants = spark; Add Grants 1: Condition = Hits landed; Add a slot to cross");
    assert_eq!((desk.run().damage(), desk.problems()), (24.0, vec![]));
}

#[test]
fn a_charge_ladder_is_authored_dragged_and_retuned() {
    let mut desk = begun();
    play(&mut desk, "0 Light 0.9");
    desk.act("New weapon = sword; Add Charge per hand = One; = Light; Add Charge per hand One: Levels; Add Charge per hand One: Levels
    Character hero; Weapon = sword; Weapon sword");
    assert_eq!(desk.run().damage(), 20.0);
    desk.drag_by("Charge per hand One: Levels: Level 2 reached at", vec2(120.0, 0.0));
    assert_eq!(desk.run().damage(), 16.0);
    desk.drag_by("Charge per hand One: Levels: Level 1 damage", vec2(0.0, 60.0));
    assert!(desk.problems()[0].starts_with("Level 1 does not beat"), "{:?}", desk.problems());
    desk.click("Retune the ladder");
    assert_eq!((desk.run().damage(), desk.problems()), (16.0, vec![]));
}

#[test]
fn a_great_sword_hold_with_a_way_out_from_any_step_is_authored() {
    let mut desk = begun();
    desk.add_from("Handshake", vec2(120.0, 0.0), "hold");
    desk.act("Add Wind-up = Light; Wind-up: Release at the top");
    desk.add_from("hold", vec2(120.0, 0.0), "swing");
    desk.act("Add node = Any step; Fit");
    desk.add_from("Any step", vec2(0.0, 600.0), "tackle");
    desk.act("Any step: Transition 1; Input = Heavy");
    play(&mut desk, "0 Light; 0.4 Light 2");
    assert_eq!((desk.abilities(), desk.run().lanes.hits.last().unwrap().damage), (vec!["jab", "hold", "swing"], 16.0));
    play(&mut desk, "0 Light; 0.4 Light 2; 0.78 Heavy");
    assert_eq!(desk.abilities(), ["jab", "hold", "tackle"]);
}

#[test]
fn a_chorded_launcher_with_an_air_string_is_authored() {
    let mut desk = begun();
    desk.add_from("Handshake", vec2(120.0, 0.0), "air");
    desk.act("Handshake: Transition 1; Fold Target's tags; Add Target's tags: All of = State.Airborne; Fold Own window; Own window: Opens = 30f
    Settings; Chord grace = 3f; Character hero; Add Abilities 1: Chords = Heavy");
    play(&mut desk, "0 Light; 2f Heavy; 0.6 Light");
    assert_eq!(desk.abilities(), ["jab"]);
    desk.act("Ability jab; Add Hits 1: Applies; Hits 1: Applies 1: On = Target; Add Hits 1: Applies 1: Tags = Airborne; Hits 1: Applies 1: For = 1");
    assert_eq!((desk.abilities(), desk.problems()), (vec!["jab", "air"], vec![]));
}

#[test]
fn a_parry_a_dodge_offset_and_a_weapon_swap_are_authored() {
    let mut desk = begun();
    play(&mut desk, "0 Light");
    desk.act(
        "Ability jab; Add Montage: Montage windows = State.Parry; Interrupts; Keeps the combo = 30f
    Add Weapon swap; Weapon swap: Weapon = axe; Weapon axe; Base damage = 5
    Settings; Add Defences = Parry; Defences 1: Damage taken = 0
    Recording take; Add Inputs = Take hit",
    );
    assert_eq!(
        (desk.run().damage(), desk.value("ability/jab/keep_combo"), desk.problems()),
        (15.0, json!(0.5), vec![])
    );
    assert!(desk.trace().iter().any(|event| event["event"] == "hit_taken" && event["defence"] == "State.Parry"));
}

#[test]
fn the_moves_table_sorts_and_changes_many_rows_in_one_step() {
    let mut desk = Desk::new("knight");
    desk.act("Moves; Sort by Startup; Sort by Startup");
    assert!(desk.rect("Open cleave").top() < desk.rect("Open backslash").top());
    desk.act("Tick slash; Tick backslash; Startup of slash = +6");
    let hits =
        |desk: &Desk| ["slash", "backslash", "chop"].map(|ability| desk.value(&format!("ability/{ability}/hits/0/at")));
    assert_eq!(hits(&desk), [0.45, 0.4, 0.5]);
    desk.undo();
    assert_eq!(hits(&desk), [0.35, 0.3, 0.5]);
}

#[test]
fn every_page_of_every_sample_can_be_shown_and_changes_nothing() {
    for sample in crate::desk::EMBEDDED.sample_names() {
        let mut desk = Desk::new(sample);
        let keys: Vec<_> = desk.workspace().project().documents().map(|(key, _)| key.clone()).skip(1).collect();
        for key in keys.chunk_by(|one, other| one.kind == other.kind).flat_map(|keys| keys.iter().take(3)) {
            desk.click(&format!("{} {}", combowright_project::wording::capitalised(key.kind.word()), key.id));
            assert!(desk.shows(&format!("Tab {}", key.id)));
        }
        assert_eq!(desk.workspace().history().undo_label(), None);
    }
}

#[test]
fn the_bench_offers_the_slot_that_an_augment_lacks() {
    let mut desk = begun();
    desk.act("New augment = focus; Category = Damage; Give jab a temp slot");
    assert!(desk.value("ability/jab/slots/0/category") == "Augment.Category.Damage" && !desk.shows("no free slot"));
}

#[test]
fn a_plus_asks_for_what_the_entry_needs_and_adds_nothing_until_it_has_it() {
    let mut desk = begun();
    desk.act("Character hero; Add Abilities");
    assert!(desk.shows("Choose jab") && desk.problems().is_empty());
    desk.press(Key::Escape);
    assert_eq!(desk.value("character/hero/abilities/1"), json!(null));
    desk.act("Add Abilities = kick");
    assert_eq!((desk.value("character/hero/abilities/1/ability"), desk.problems()), (json!("kick"), vec![]));
    desk.undo();
    assert_eq!([desk.value("character/hero/abilities/1"), desk.value("ability/kick/hits")], [json!(null), json!(null)]);
    desk.click("Hand");
    assert!(desk.shows("Type a name for a new hand."));
}

#[test]
fn a_phase_typed_for_a_move_with_none_gives_it_phases_within_its_montage() {
    let mut desk = begun();
    desk.act("New ability = kick; New ability = slam; Moves; Tick kick; Tick jab; Active of jab = +2");
    assert_eq!(desk.value("ability/kick/phases/active_end"), 0.0, "there was nothing to shift");
    desk.act("Active of jab = 9; Active of slam = 90");
    let phases = json!({ "startup_end": 0.25, "active_start": 0.25, "active_end": 0.4, "recovery_end": 0.8 });
    assert_eq!([desk.value("ability/kick/phases"), desk.value("ability/kick/montage/length")], [phases, json!(0.8)]);
    assert!(desk.shows("Active of slam does not fit in its montage."));
}

#[test]
fn a_phase_that_was_dragged_shut_opens_again_in_either_direction() {
    for (by, moved) in [(30.0, "active_end"), (-30.0, "active_start")] {
        let mut desk = begun();
        desk.add_from("Handshake", vec2(120.0, 0.0), "cross");
        desk.editor.with(Modifiers::SHIFT, |editor| editor.drag_by("cross: Active start", vec2(90.0, 0.0)));
        let phase = |desk: &Desk, boundary| desk.value(&format!("ability/cross/phases/{boundary}"));
        let shut = phase(&desk, "active_end");
        assert_eq!(phase(&desk, "active_start"), shut);
        desk.editor.with(Modifiers::SHIFT, |editor| editor.drag_by("cross: Active start", vec2(by, 0.0)));
        let boundaries = ["active_start", "active_end"];
        assert_eq!(
            boundaries.map(|boundary| phase(&desk, boundary) != shut),
            boundaries.map(|boundary| boundary == moved)
        );
    }
}

#[test]
fn an_attribute_that_the_runtime_reads_is_offered_and_declared_when_chosen() {
    let mut desk = begun();
    desk.act("Character hero; Add Attributes = critch");
    assert_eq!((desk.value("settings/attributes"), desk.problems()), (json!(["Stamina", "CritChance"]), vec![]));
}

#[test]
fn a_bare_whole_time_that_could_be_frames_is_asked_about_and_a_percentage_is_a_share() {
    let mut desk = begun();
    desk.act("Ability jab; Cooldown = 18");
    assert!(desk.shows("18 could be frames or seconds. Type 18f or 18s.") && desk.value("ability/jab/cooldown") == 0.0);
    desk.act("Cooldown = 18f; Play rate = 125%");
    assert_eq!([desk.value("ability/jab/cooldown"), desk.value("ability/jab/play_rate")], [0.3, 1.25]);
}

#[test]
fn the_first_combo_of_the_manual_fails_and_is_mended_as_it_says() {
    let (manual, mut desk) =
        (std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/first-combo.md")).unwrap(), begun());
    desk.add_from("Handshake", vec2(120.0, 0.0), "cross");
    desk.add_from("cross", vec2(120.0, 0.0), "hook");
    assert_eq!(desk.value("ability/jab/combo/window"), desk.value("combo/string/steps/cross/window"));
    let notation = manual.split('`').find(|code| code.starts_with("0 light")).unwrap();
    play(&mut desk, &notation.replace("light", "Light"));
    assert!(manual.contains(&format!("**{}**", desk.run().verdicts[2].headline.to_lowercase())));
    for (opens, played) in [("19f", 2), ("18f", 3)] {
        desk.act(&format!("Node cross; Transition window: Opens = {opens}"));
        assert_eq!(desk.abilities().len(), played);
    }
}
