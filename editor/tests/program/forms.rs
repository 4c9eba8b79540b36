//! Adding to an asset, and finding a field in the inspector.

use egui::{Event, Modifiers, vec2};
use serde_json::json;

use crate::fixtures::TestEditor;

#[test]
fn an_ability_with_no_hit_gets_one_from_its_timeline_or_its_damage_and_as_an_opener_a_window() {
    let mut editor = TestEditor::new("third-person");

    editor.click("Ability dash");
    let middle = editor.rect("Timeline: Hits").center();
    editor.double_click_at(middle);
    assert_eq!(editor.value("ability/dash/hits/0/damage"), json!(10.0));
    assert!((0.2..0.35).contains(&editor.value("ability/dash/hits/0/at").as_f64().unwrap()));

    editor.act("Combo melee; Node Handshake; Add an opener = double_jump; Moves; Damage of double_jump = 12");
    let value = |path: &str| editor.value(&format!("ability/double_jump/{path}"));
    assert_eq!(
        [value("hits/0/damage"), value("hits/0/at"), value("combo/window/open")],
        [json!(12.0), value("phases/active_start"), value("phases/active_end")]
    );
    assert!(value("hits/0/at").as_f64() > Some(0.0));
}

#[test]
fn a_scrolled_inspector_leads_back_to_the_field_with_a_problem() {
    let mut editor = TestEditor::new("knight");

    editor.act("Node second; Transition window: Opens = 20s");
    editor.resize(1280.0, 720.0);
    let scroll =
        Event::MouseWheel { unit: egui::MouseWheelUnit::Page, delta: vec2(0.0, -3.0), modifiers: Modifiers::NONE };
    let heading = editor.rect("Step: second").center();
    editor.frame([Event::PointerMoved(heading), scroll]);
    editor.wait(30);
    editor.click("Go to the first problem");

    assert_eq!(editor.field(), Some(&editor.workspace().problems()[0].place));
}

#[test]
fn a_new_grant_is_shown_whole_and_a_new_asset_in_the_list() {
    let mut editor = TestEditor::new("knight");

    editor.resize(1400.0, 860.0);
    editor.act(" Handshake: Transition 1; Add Grants = execution");
    editor.wait(30);
    assert!(editor.rect("Add a slot to backslash").bottom() < editor.rect("Preview tab").top());

    editor.command("walk_and_continue");
    editor.wait(30);
    assert!(editor.rect("Recording walk_and_continue").bottom() <= 860.0);
}

#[test]
fn a_new_clip_starts_on_the_projects_only_model_and_asks_for_its_name() {
    let mut editor = TestEditor::new("knight");

    editor.act("Ability chop; Remove Montage: Clip; Add Montage: Clip");
    let clip = editor.workspace().project().ability("chop").unwrap().montage.clip.as_ref().unwrap();
    assert_eq!(clip.file, "models/mannequin.glb");
    assert!(editor.shows("Choose one of the model's clips."));
}
