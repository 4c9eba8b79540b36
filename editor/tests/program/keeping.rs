//! Never losing work.

use egui::Key;

use crate::desk::Desk;

const SLASH: &str = "project/abilities/slash.json";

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
