//! Variants in the window.

use egui::Key;
use serde_json::json;

use crate::fixtures::TestEditor;

fn opened(asset: &str) -> TestEditor {
    let mut editor = TestEditor::new("knight");
    editor.command(asset);
    editor
}

fn retype(editor: &mut TestEditor, field: &str, text: &str) {
    editor.click(field);
    editor.control(Key::A);
    editor.type_text(text);
}

#[test]
fn one_dialog_makes_a_slower_and_stronger_weapon_and_the_preview_plays_it() {
    let mut editor = opened("longsword");

    editor.command("Make a variant");
    editor.type_text("maul");
    retype(&mut editor, "Speed", "80");
    assert!(editor.shows("80 could be 80% or ×80"));
    retype(&mut editor, "Speed", "-20%");
    retype(&mut editor, "Damage", "1.4");
    assert!(editor.shows("20% slower") && editor.shows("40% stronger"));
    editor.press(Key::Enter);

    assert_eq!(
        [editor.value("ability/maul_slash/play_rate"), editor.value("ability/maul_slash/multiplier")],
        [0.8, 1.4]
    );
    assert_eq!(editor.abilities()[0], "maul_slash");
    assert_eq!(editor.problems(), [""; 0]);
    editor.undo();
    assert_eq!(editor.value("ability/maul_slash/play_rate"), json!(null));
}

#[test]
fn an_edit_to_a_base_says_who_follows_and_an_override_is_reverted_or_applied() {
    let mut editor = opened("great_chop");
    assert!(editor.shows("Override of Play rate") && !editor.shows("Override of Cooldown"));
    editor.act("Search the fields = cooldown; Cooldown = 30f");
    editor.act("Go to chop; Search the fields = cooldown; Cooldown = 60f");
    assert!(editor.shows("dagger_chop follows. great_chop overrides it."), "{:#?}", editor.names());

    editor.act("Go to great_chop; Override of Cooldown; Apply to base");
    assert_eq!(editor.value("ability/dagger_chop/cooldown"), 0.5);
    assert!(!editor.shows("Override of Cooldown"));

    editor.act("Override of Damage of great_chop; Revert");
    assert_eq!(editor.value("ability/great_chop/multiplier"), editor.value("ability/chop/multiplier"));
}

#[test]
fn a_boundary_that_is_dragged_on_a_variants_graph_overrides_there_alone() {
    let mut editor = opened("great_sword");
    let base = editor.value("ability/chop/phases");

    editor.drag_by("third: Active end", egui::vec2(20.0, 0.0));
    assert_ne!(editor.value("ability/great_chop/phases"), base);
    assert_eq!(editor.value("ability/chop/phases"), base);

    let boundary = editor.rect("third: Active end").center();
    editor.right_click_at(boundary);
    editor.click("Revert");
    assert_eq!(editor.value("ability/great_chop/phases"), base);
}

#[test]
fn deleting_a_base_offers_to_flatten_its_variants() {
    let mut editor = opened("longsword");
    let charge = editor.value("weapon/dagger/charge");

    editor.command("Delete");
    assert!(editor.shows("longsword is the base of 2 variants"));
    editor.click("Dialog: Flatten and delete");

    assert_eq!([editor.value("weapon/dagger/charge"), editor.value("weapon/longsword/charge")], [charge, json!(null)]);
}
