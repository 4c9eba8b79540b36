//! Never losing work.

use egui::Key;

use crate::desk::Desk;

const SLASH: &str = "project/abilities/slash.json";
const SWORD: &str = "project/combos/sword.json";

#[test]
fn text_that_is_typed_and_not_confirmed_is_saved() {
    let mut desk = Desk::new("knight");
    desk.act("Ability slash; Montage: Asset path");
    desk.type_text("/Game/Slash");
    desk.control(Key::S);
    assert!(desk.folder.text(SLASH).contains("/Game/Slash"));
}

#[test]
fn closing_with_unsaved_work_asks_first() {
    let mut desk = Desk::new("knight");
    desk.act("Ability slash; Cooldown = 7s");
    desk.control(Key::Q);
    desk.click("Dialog: Cancel");
    assert!(!desk.is_closing());
    desk.control(Key::Q);
    desk.click("Dialog: Save");
    assert!(desk.is_closing() && desk.folder.text(SLASH).contains("\"cooldown\": 7"));
}

#[test]
fn a_failed_save_says_why_and_keeps_the_work() {
    let mut desk = Desk::new("knight");
    desk.act("Ability slash; Cooldown = 7s");
    let mut permissions = desk.folder.path(SLASH).metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(desk.folder.path(SLASH), permissions).unwrap();
    desk.control(Key::S);
    assert!(desk.shows("slash.json: it is read-only") && desk.workspace().unsaved().len() == 1);
}

#[test]
fn an_outside_change_reloads_or_asks_whose_to_keep() {
    let mut desk = Desk::new("knight");
    desk.folder.replace(SLASH, "\"damage\": 10", "\"damage\": 20");
    desk.until(|editor| editor.run().damage() > 100.0);
    desk.act("Ability slash; Hits 1: Damage = 30");
    desk.folder.replace(SLASH, "\"damage\": 20", "\"damage\": 40");
    desk.until(|editor| editor.shows("changed on disk too"));
    assert!(desk.shows("theirs       \"damage\": 40") && desk.shows("mine         \"damage\": 30"));
    desk.click("Dialog: Take theirs");
    assert_eq!((desk.value("ability/slash/hits/0/damage"), desk.workspace().unsaved().len()), (40.0.into(), 0));
}

#[test]
fn an_asset_is_renamed_duplicated_and_deleted_after_seeing_its_uses() {
    let mut desk = Desk::new("knight");
    desk.act("Ability chop; Rename… = hack");
    assert_eq!(desk.value("combo/sword/steps/third/ability"), "hack");
    desk.control(Key::D);
    desk.enter("hack twice");
    desk.click("Ability hack");
    desk.press(Key::Delete);
    assert!(desk.shows("hack has 1 use") && desk.shows("sword: third › Ability"));
    desk.click("Dialog: Delete anyway");
    assert!(desk.shows("1 error") && desk.shows("Ability hack twice"));
}

/// What the recovery copies hold.
fn recovery_text(folder: &std::path::Path) -> String {
    let files = std::fs::read_dir(folder).unwrap().flatten();
    files.filter_map(|file| std::fs::read_to_string(file.path()).ok()).collect()
}

/// The editor as it starts after it was ended without a word, with the work recovered.
fn recovered(desk: Desk) -> Desk {
    let Desk { editor, folder } = desk;
    drop(editor);
    let mut desk = Desk::on(folder);
    desk.click("Dialog: Recover");
    desk
}

#[test]
fn text_in_a_box_that_still_has_the_focus_is_in_the_recovery_copy() {
    let boxes = [
        ("Combo sword; Notes", "combo/sword/notes"),
        ("Ability slash; Montage: Asset path", "ability/slash/montage/path"),
    ];
    for (clicks, path) in boxes {
        let mut desk = Desk::new("knight");
        let copies = desk.folder.path("data/recovery");
        desk.act(clicks);

        desk.control(Key::A);
        desk.type_text("half a thought");

        desk.until(|_| recovery_text(&copies).contains("half a thought"));
        assert_eq!(recovered(desk).value(path), "half a thought");
    }
}

#[test]
fn typing_that_was_given_up_leaves_the_recovery_copy() {
    let mut desk = Desk::new("knight");
    desk.act("Combo sword; Notes");
    desk.type_text("half a thought");

    desk.press(Key::Escape);

    let Desk { editor, folder } = desk;
    drop(editor);
    assert!(!Desk::on(folder).shows("Recover unsaved work?"));
}

#[test]
fn presses_that_end_half_way_through_an_entry_are_recovered_as_far_as_they_made_sense() {
    let mut desk = Desk::new("third-person");
    desk.act("New recording = take; Notation");

    desk.type_text("0 attack");
    desk.type_text("; 0.5 att");

    assert_eq!(recovered(desk).value("recording/take/inputs/0/press"), "attack");
}

#[test]
fn a_save_takes_focused_notes_and_leaves_text_that_it_cannot_take_to_be_mended() {
    let mut desk = Desk::new("knight");
    desk.act("Combo sword; Notes");
    desk.type_text("half a thought");
    desk.control(Key::S);
    assert!(desk.folder.text(SWORD).contains("half a thought"));

    desk.click("Custom data");
    desk.type_text("{ \"sound\": 7");
    desk.control(Key::S);
    assert!(desk.shows("What you are typing was not saved."));
    desk.type_text(" }");
    desk.control(Key::S);

    assert!(desk.folder.text(SWORD).contains("\"sound\": 7"));
}

#[test]
fn a_file_that_is_deleted_outside_is_reported_as_deleted() {
    let mut desk = Desk::new("knight");
    std::fs::remove_file(desk.folder.path("project/abilities/chop.json")).unwrap();
    desk.until(|editor| editor.shows("\"chop\" was deleted on disk: undo brings it back."));
    desk.act("Ability slash; Cooldown = 7s");

    std::fs::remove_file(desk.folder.path(SLASH)).unwrap();

    desk.until(|editor| editor.shows("Ability \"slash\" was deleted on disk"));
    desk.click("Dialog: Delete it");
    assert!(desk.workspace().project().ability("slash").is_none());
}

#[test]
fn a_panic_in_the_background_is_shown_with_a_report_to_copy() {
    let mut desk = Desk::new("");

    desk.run_in_background("Counting", || panic!("on purpose"));

    desk.until(|editor| editor.shows("Counting failed"));
    desk.click("Dialog: Copy the report");
    for words in [env!("CARGO_PKG_VERSION"), "Counting", "on purpose", "keeping.rs:"] {
        assert!(desk.clipboard.contains(words), "{words}");
    }
}
