//! Saving, changes on disk, and recovering work after a crash.

use egui::Key;

use crate::fixtures::TestEditor;

const SLASH: &str = "project/abilities/slash.json";
const SWORD: &str = "project/combos/sword.json";

#[test]
fn text_that_is_typed_and_not_confirmed_is_saved() {
    let mut editor = TestEditor::new("knight");

    editor.act("Ability slash; Montage: Asset path");
    editor.type_text("/Game/Slash");
    editor.control(Key::S);

    assert!(editor.folder.text(SLASH).contains("/Game/Slash"));
}

#[test]
fn closing_with_unsaved_work_asks_first() {
    let mut editor = TestEditor::new("knight");

    editor.act("Ability slash; Search the fields = cooldown; Cooldown = 7s");
    editor.control(Key::Q);
    editor.click("Dialog: Cancel");
    assert!(!editor.is_closing());

    editor.control(Key::Q);
    editor.click("Dialog: Save");
    assert!(editor.is_closing());
    assert!(editor.folder.text(SLASH).contains("\"cooldown\": 7"));
}

#[test]
fn a_failed_save_says_why_and_keeps_the_work() {
    let mut editor = TestEditor::new("knight");

    editor.act("Ability slash; Search the fields = cooldown; Cooldown = 7s");
    let mut permissions = editor.folder.path(SLASH).metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(editor.folder.path(SLASH), permissions).unwrap();
    editor.control(Key::S);

    assert!(editor.shows("slash.json: it is read-only"));
    assert_eq!(editor.workspace().unsaved().len(), 1);
}

#[test]
fn an_outside_change_reloads_or_asks_whose_to_keep() {
    let mut editor = TestEditor::new("knight");

    editor.folder.replace(SLASH, "\"damage\": 10", "\"damage\": 20");
    editor.until(|editor| editor.replay().damage() > 100.0);
    editor.act("Ability slash; Hits 1: Damage = 30");
    editor.folder.replace(SLASH, "\"damage\": 20", "\"damage\": 40");
    editor.until(|editor| editor.shows("changed on disk too"));
    assert!(editor.shows("theirs       \"damage\": 40"));
    assert!(editor.shows("mine         \"damage\": 30"));

    editor.click("Dialog: Take theirs");
    assert_eq!(editor.value("ability/slash/hits/0/damage"), 40.0);
    assert_eq!(editor.workspace().unsaved().len(), 0);
}

#[test]
fn an_asset_is_renamed_duplicated_and_deleted_after_seeing_its_uses() {
    let mut editor = TestEditor::new("knight");

    editor.act("Ability chop; Rename… = hack");
    assert_eq!(editor.value("combo/sword/steps/third/ability"), "hack");

    editor.control(Key::D);
    editor.enter("hack twice");
    editor.click("Ability hack");
    editor.press(Key::Delete);
    assert!(editor.shows("hack is the base of 2 variants"));
    assert!(editor.shows("sword: third › Ability"));

    editor.click("Dialog: Delete anyway");
    assert!(editor.shows("3 errors"));
    assert!(editor.shows("Ability hack twice"));
}

/// What the recovery copies hold.
fn recovery_text(folder: &std::path::Path) -> String {
    let files = std::fs::read_dir(folder).unwrap().flatten();
    files.filter_map(|file| std::fs::read_to_string(file.path()).ok()).collect()
}

/// The editor as it starts after it was ended without a word, with the work recovered.
fn recovered(editor: TestEditor) -> TestEditor {
    let TestEditor { harness, folder } = editor;
    drop(harness);
    let mut editor = TestEditor::open(folder);
    editor.click("Dialog: Recover");
    editor
}

#[test]
fn text_in_a_box_that_still_has_the_focus_is_in_the_recovery_copy() {
    let boxes = [
        ("Combo sword; Notes", "combo/sword/notes"),
        ("Ability slash; Montage: Asset path", "ability/slash/montage/path"),
    ];
    for (clicks, path) in boxes {
        let mut editor = TestEditor::new("knight");
        let copies = editor.folder.path("data/recovery");
        editor.act(clicks);

        editor.control(Key::A);
        editor.type_text("half a thought");

        editor.until(|_| recovery_text(&copies).contains("half a thought"));
        assert_eq!(recovered(editor).value(path), "half a thought");
    }
}

#[test]
fn typing_that_was_given_up_leaves_the_recovery_copy() {
    let mut editor = TestEditor::new("knight");
    editor.act("Combo sword; Notes");
    editor.type_text("half a thought");

    editor.press(Key::Escape);

    let TestEditor { harness, folder } = editor;
    drop(harness);
    assert!(!TestEditor::open(folder).shows("Recover unsaved work?"));
}

#[test]
fn presses_that_end_half_way_through_an_entry_are_recovered_as_far_as_they_made_sense() {
    let mut editor = TestEditor::new("third-person");
    editor.act("New recording = take; Notation");

    editor.type_text("0 attack");
    editor.type_text("; 0.5 att");

    assert_eq!(recovered(editor).value("recording/take/inputs/0/press"), "attack");
}

#[test]
fn a_save_takes_focused_notes_and_leaves_text_that_it_cannot_take_to_be_mended() {
    let mut editor = TestEditor::new("knight");
    editor.act("Combo sword; Notes");
    editor.type_text("half a thought");
    editor.control(Key::S);
    assert!(editor.folder.text(SWORD).contains("half a thought"));

    editor.click("Custom data");
    editor.type_text("{ \"sound\": 7");
    editor.control(Key::S);
    assert!(editor.shows("What you are typing was not saved."));
    editor.type_text(" }");
    editor.control(Key::S);

    assert!(editor.folder.text(SWORD).contains("\"sound\": 7"));
}

#[test]
fn a_file_that_is_deleted_outside_is_reported_as_deleted() {
    let mut editor = TestEditor::new("knight");
    std::fs::remove_file(editor.folder.path("project/abilities/chop.json")).unwrap();
    editor.until(|editor| editor.shows("\"chop\" was deleted on disk: undo brings it back."));
    editor.act("Ability slash; Search the fields = cooldown; Cooldown = 7s");

    std::fs::remove_file(editor.folder.path(SLASH)).unwrap();

    editor.until(|editor| editor.shows("Ability \"slash\" was deleted on disk"));
    editor.click("Dialog: Delete it");
    assert!(editor.workspace().project().ability("slash").is_none());
}

#[test]
fn a_panic_in_the_background_is_shown_with_a_report_to_copy() {
    let mut editor = TestEditor::new("");

    editor.run_in_background("Counting", || panic!("on purpose"));

    editor.until(|editor| editor.shows("Counting failed"));
    editor.click("Dialog: Copy the report");
    for words in [env!("CARGO_PKG_VERSION"), "Counting", "on purpose", "saving.rs:"] {
        assert!(editor.clipboard.contains(words), "{words}");
    }
}
