//! The palette, the tabs, the panels' layout, and what the next start remembers.

use egui::{Event, Key, Modifiers, vec2};

use crate::fixtures::TestEditor;

#[test]
fn the_palette_finds_assets_and_actions_and_the_shortcuts_are_listed() {
    let mut editor = TestEditor::new("knight");

    editor.command("momen");
    assert!(editor.shows("Augment canvas") && editor.shows("Tab momentum"));
    assert!(editor.shows("Tab sword"));

    editor.command("shortcuts");
    assert!(editor.shows("Align tops"));
    assert!(editor.shows("Shift+W"));
}

#[test]
fn panels_are_resized_and_rearranged_and_the_next_start_remembers_them_with_tabs_and_scale() {
    let mut editor = TestEditor::new("knight");
    let before = editor.rect("Filter");
    let edge = before.right_center() + vec2(16.5, 200.0);

    editor.drag(edge, edge + vec2(100.0, 0.0));
    assert!(editor.rect("Filter").width() > before.width() + 90.0);

    let from = editor.rect("Problems tab").center();
    let to = egui::pos2(150.0, 2500.0);
    editor.drag(from, to);
    let moved = editor.rect("Move the Problems panel");
    assert!(moved.center().x < 400.0);
    assert!(editor.shows("No problems"));

    editor.click("Ability chop");
    editor.control(Key::Minus);
    let mut editor = TestEditor::open(editor.folder);
    assert!(editor.shows("Move the Problems panel"));
    assert!(editor.shows("Tab sword"));
    assert!(editor.shows("Ability: chop"));
    assert_eq!(editor.scale(), 0.9);

    editor.control(Key::Num0);
    editor.command("Reset the panels");
    assert_eq!(editor.rect("Filter"), before);
    assert_eq!(editor.workspace().unsaved(), &[][..]);
}

#[test]
fn every_control_has_a_name_and_an_idle_editor_asks_for_no_frame() {
    let mut editor = TestEditor::new("knight");

    editor.finish_checks();
    let visits = "Node second; second: Transition 1; Ability slash; Augment momentum; Effect stamina_regeneration; Character knight; Weapon longsword;
        Recording basic_string; Settings; Inputs; Tags; Attributes; Moves; Plots tab; Routes tab; Network tab; Problems tab; Export";
    for visit in visits.split(';') {
        editor.act(visit);
        editor.frame([Event::PointerGone]);
        editor.wait(90);
        assert_eq!(&editor.unnamed[..], &[][..], "{visit}");
        assert!(!editor.wants_frame, "{visit}");
    }
}

#[test]
fn what_is_typed_while_a_picker_opens_is_not_lost() {
    let mut editor = TestEditor::new("knight");

    editor.frame([Event::Key {
        key: Key::K,
        physical_key: None,
        pressed: true,
        repeat: false,
        modifiers: Modifiers::COMMAND,
    }]);
    for letter in "chop".chars() {
        editor.frame([Event::Text(letter.into())]);
    }
    editor.press(Key::Enter);

    assert!(editor.shows("Ability: chop"));
}

#[test]
fn a_ninth_tab_closes_the_one_unused_longest_and_not_the_graph() {
    let mut editor = TestEditor::new("knight");

    editor.act("Ability chop; Ability cleave; Ability crush; Ability dodge; Ability kick; Ability lunge; Ability slash; Tab chop; Ability smash");
    assert_eq!(
        ["sword", "chop", "cleave", "smash"].map(|tab| editor.names().contains(&&*format!("Tab {tab}"))),
        [true, true, false, true]
    );

    editor.click("Close smash");
    assert!(editor.shows("Ability: chop"));
}

#[test]
fn undo_and_redo_say_what_they_did() {
    let mut editor = TestEditor::new("knight");

    editor.act("Tidy; Moves");
    editor.undo();
    assert!(editor.shows("Undone: Tidy."));

    editor.command("Redo");
    assert!(editor.shows("Redone: Tidy."));
}

#[test]
fn a_dialog_takes_the_keys_from_a_field_behind_it() {
    let mut editor = TestEditor::new("");

    editor.act("Inputs; New input = light");
    editor.control(Key::I);
    editor.enter("knight.glb");

    assert!(editor.shows("It cannot be imported: there is no such file."));
    assert!(editor.value("settings/inputs/1").is_null());
}

#[test]
fn a_graph_keeps_its_selection_while_another_tab_is_open() {
    let mut editor = TestEditor::new("knight");

    editor.act("Node second; Augment momentum; Tab sword");
    assert!(editor.shows("Step: second"));
    assert!(editor.shows("Timeline: Active end"));

    editor.click("Combo sword");
    assert!(editor.shows("Combo: sword"));
}

#[test]
fn a_renamed_move_keeps_its_tick_and_its_tab_even_when_that_is_undone() {
    let mut editor = TestEditor::new("knight");

    editor.act("Moves; Tick chop; Tick kick; Ability chop");
    editor.press(Key::F2);
    editor.enter("hack");
    editor.act("Tab Moves; Damage of kick = 77");
    assert_eq!(editor.workspace().history().undo_label(), Some("Change Damage of 2 moves"));

    for _ in 0..2 {
        editor.undo();
    }
    assert!(editor.shows("Tab chop"));
    assert!(editor.shows("goes to all 2"));
}

#[test]
fn the_next_start_previews_the_same_recording_unless_it_is_gone() {
    let mut editor = TestEditor::new("knight");
    let first = editor.replay().damage();

    editor.command("walk_and_continue");
    let chosen = editor.replay().damage();
    let editor = TestEditor::open(editor.folder);
    assert_eq!(editor.replay().damage(), chosen);
    assert!(chosen != first);

    std::fs::remove_file(editor.folder.path("project/recordings/walk_and_continue.json")).unwrap();

    assert_eq!(TestEditor::open(editor.folder).replay().damage(), first);
}

#[test]
fn ticks_go_with_the_moves_tab() {
    let mut editor = TestEditor::new("knight");

    editor.act("Moves; Tick chop; Tick kick; Close Moves; Moves; Damage of kick = 77");

    assert_eq!(editor.workspace().unsaved().len(), 1);
}
