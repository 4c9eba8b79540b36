//! An augment's canvas, its trial, and the search for builds.

use egui::{Event, Key, vec2};
use serde_json::json;

use crate::fixtures::{TestEditor, TestFolder};

fn opened(augment: &str) -> TestEditor {
    let mut editor = TestEditor::new("roguelite");
    editor.click(&format!("Augment {augment}"));
    editor
}

fn started_from(starter: &str) -> TestEditor {
    let mut editor = TestEditor::new("roguelite");
    editor.click("New augment");
    editor.type_text("fresh");
    editor.click(&format!("Start from {starter}"));
    editor.press(Key::Enter);
    editor
}

#[test]
fn a_new_augment_is_tried_at_once_and_given_to_all_sword_attacks() {
    let mut editor = started_from("More damage");
    assert_eq!(editor.abilities(), ["slash"; 6]);
    assert!(editor.shows("Node keen: Mutation 1"));
    assert!(editor.shows("DamageScale: 1 × (1 + 0.2 + 0.2) = 1.4"), "{:#?}", editor.names());

    editor.act("Mutation 1: Amount = 35; Give it to = rogue: all with Attack.Sword");
    assert_eq!(editor.value("augment/fresh/mutations/0/magnitude/value"), 0.35);
    assert_eq!(editor.value("character/rogue/augments/1/on/all"), json!(["Attack.Sword"]));
    assert!(editor.shows("= 1.55"), "the trial counts it once");
    assert_eq!(editor.problems(), [""; 0]);
}

#[test]
fn a_row_is_built_on_the_canvas_and_each_node_says_what_it_did() {
    let mut editor = started_from("Empty");

    editor.act(
        "Add a reaction = A hit lands; Add to When 1 = Deal damage; When 1: Do 1: Damage = 4
    Add to When 1 = Cooldown; When 1: If 1: Seconds = 1",
    );

    for words in ["When 1: 6 times in this recording", "When 1: If 1: passed 3, stopped 3", "When 1: Do 1: ran 3 times"]
    {
        assert!(editor.shows(words), "{words}: {:#?}", editor.names());
    }
    assert!(editor.shows("on cooldown for 15 more frames"));
}

#[test]
fn a_wire_binds_a_number_and_an_illegal_one_says_why_as_it_is_dragged() {
    let mut editor = opened("backdraft");
    let count = editor.rect("When 1: Do 2: Output").center();

    let earlier = editor.rect("When 1: Do 1: Times").center();
    editor.hold(count, earlier);
    assert!(editor.shows("not written until"));
    editor.let_go();
    assert_eq!(editor.value("augment/backdraft/events/0/actions/0/times/bind"), json!(null));

    let damage = editor.rect("When 1: Do 3: Damage").center();
    editor.drag(count, damage);
    assert_eq!(editor.value("augment/backdraft/events/0/actions/2/damage/bind"), "Augment.Value.TargetCount");

    editor.drag_by("When 1: Do 3: Bind Damage", vec2(0.0, 200.0));
    assert_eq!(editor.value("augment/backdraft/events/0/actions/2/damage/bind"), json!(null));
}

#[test]
fn nodes_are_reordered_copied_and_deleted_and_undo_brings_them_back() {
    let mut editor = opened("frostbite");
    let kinds = |editor: &TestEditor| {
        let actions = editor.value("augment/frostbite/events/0/actions");
        actions.as_array().unwrap().iter().map(|action| action["kind"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
    };
    let head = |editor: &TestEditor, node: &str| editor.rect(node).center_top() + vec2(0.0, 10.0);

    let (second, first) = (head(&editor, "Node When 1: Do 2"), head(&editor, "Node When 1: Do 1"));
    editor.drag(second, first - vec2(60.0, 0.0));
    assert_eq!(kinds(&editor), "deal_damage apply_effect");

    editor.send(Event::Copy);
    let copied = editor.clipboard.clone();
    editor.send(Event::Paste(copied));
    assert_eq!(kinds(&editor).matches("deal_damage").count(), 2);

    editor.press(Key::Delete);
    assert_eq!(kinds(&editor).matches("deal_damage").count(), 1);
    for _ in 0..3 {
        editor.undo();
    }
    assert_eq!(kinds(&editor), "apply_effect deal_damage");
}

#[test]
fn a_trial_ends_when_its_augment_is_left() {
    let mut editor = TestEditor::new("roguelite");
    let before = editor.trace();

    editor.click("Augment thunderclap");
    assert_ne!(editor.trace(), before);
    editor.click("Combo sword");
    assert_eq!(editor.trace(), before);
}

#[test]
fn a_build_is_found_previewed_and_used() {
    let mut editor = TestEditor::new("roguelite");
    let before = editor.replay().damage();

    editor.command("Builds");
    editor.act("Ability to vary = slash; Seeds = 1; Find builds");
    editor.until(|editor| editor.shows("Finding: backdraft + kindling"));
    editor.click("Build backdraft + kindling");
    let previewed = editor.replay().damage();
    assert!(previewed > before);

    editor.click("Use this build");
    assert_eq!(editor.value("character/rogue/abilities/0/augments"), json!(["backdraft", "kindling"]));
    editor.click("Recording a_room");
    assert_eq!(editor.replay().damage(), previewed);
}

#[test]
fn the_command_prints_a_line_for_each_loadout_strongest_first() {
    let folder = TestFolder::new("roguelite");

    let output = folder.call("builds project a_room --ability slash --seeds 2 --json");
    let lines = output.objects();
    assert_eq!(lines[0]["loadout"], json!({ "slash": ["backdraft", "kindling"] }));
    assert_eq!(lines[0]["findings"][0]["kind"], "synergy");
    assert!(lines.is_sorted_by(|one, next| one["damage"].as_f64() >= next["damage"].as_f64()));
    assert!(lines.iter().any(|line| line["loadout"] == json!({ "slash": [] })));
    assert!(output.errors.contains("That is every legal one."));

    let mistyped = folder.call("builds project a_room --ability slsah");
    assert!(mistyped.status == 2 && mistyped.errors.contains("did you mean \"slash\""), "{mistyped:?}");
}
