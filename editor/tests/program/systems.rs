//! What the editor does for Perforce, network shares and a Mac's keys, and its licence notices.

use std::fs;

use egui::Key;
use egui::os::OperatingSystem;

use crate::fixtures::{TestEditor, TestFolder};

const SLASH: &str = "project/abilities/slash.json";

#[test]
fn a_save_that_meets_a_read_only_file_is_tried_again_and_then_leaves_as_asked() {
    let mut editor = TestEditor::new("knight");
    editor.act("Ability slash; Search the fields = cooldown; Cooldown = 7s");
    let file = editor.folder.path(SLASH);
    let writable = file.metadata().unwrap().permissions();
    let mut read_only = writable.clone();
    read_only.set_readonly(true);
    fs::set_permissions(&file, read_only).unwrap();

    editor.control(Key::Q);
    editor.act("Dialog: Save; Dialog: Try again");
    assert!(editor.shows("slash.json: it is read-only"));
    assert!(!editor.is_closing());

    fs::set_permissions(&file, writable).unwrap();
    editor.click("Dialog: Try again");
    assert!(editor.folder.text(SLASH).contains("\"cooldown\": 7"));
    assert!(editor.is_closing());
}

#[test]
fn a_change_that_sends_no_file_event_is_seen_when_the_window_gets_the_focus() {
    // The project's folder hears nothing of a write through a link from outside it.
    let folder = TestFolder::new("knight");
    fs::hard_link(folder.path(SLASH), folder.path("link.json")).unwrap();
    let mut editor = TestEditor::open(folder);
    editor.set_focused(false);

    editor.folder.replace("link.json", "\"damage\": 10", "\"damage\": 20");
    editor.set_focused(true);

    editor.until(|editor| editor.workspace().project().ability("slash").unwrap().hits[0].damage == 20.0);
}

#[test]
fn backspace_deletes_a_node_on_a_mac_alone() {
    let mut editor = TestEditor::new("third-person");
    editor.set_system(OperatingSystem::Windows);
    editor.click("Node final");

    editor.press(Key::Backspace);
    assert!(editor.value("combo/melee/steps/final").is_object());

    editor.set_system(OperatingSystem::Mac);
    editor.press(Key::Backspace);
    assert!(editor.value("combo/melee/steps/final").is_null());
}

#[test]
fn the_help_names_a_macs_keys() {
    let mut editor = TestEditor::new("");
    editor.set_system(OperatingSystem::Mac);

    editor.press(Key::F1);

    assert!(editor.shows("Cmd+drag"));
    assert!(editor.shows("Option+drag"));
    assert!(!editor.shows("Ctrl"));
}

#[test]
fn help_shows_the_version_and_the_licences() {
    let mut editor = TestEditor::new("");

    editor.command("About and licences");
    assert!(editor.shows(concat!("Combowright ", env!("CARGO_PKG_VERSION"))));
    assert!(editor.shows("The font Inter"));

    editor.click("Dialog: Copy the notices");
    assert!(editor.clipboard.contains("egui_node_graph2"));
}
