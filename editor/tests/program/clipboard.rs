//! Copying and pasting steps and assets.

use egui::{Event, Key};
use serde_json::json;

use crate::fixtures::TestEditor;

#[test]
fn pasted_steps_have_fresh_ids_and_keep_their_inner_transitions() {
    let mut editor = TestEditor::new("third-person");

    editor.select(["combo", "final"]);
    editor.send(Event::Copy);
    editor.send(Event::Paste(editor.clipboard.clone()));
    let transitions = |editor: &TestEditor, step: &str| editor.value(&format!("combo/melee/steps/{step}/transitions"));
    assert_eq!(&transitions(&editor, "combo_2")[0]["to"], &json!("final_2"));
    assert_eq!(transitions(&editor, "final_2"), json!([]));
    assert_ne!(transitions(&editor, "combo_2")[0]["id"], transitions(&editor, "combo")[0]["id"]);

    editor.control(Key::D);
    assert_eq!(transitions(&editor, "combo_3")[0]["to"], "final_3");

    editor.send(Event::Cut);
    assert!(editor.clipboard.contains("combo_3"));
    assert!(!editor.shows("Node combo_3"));

    editor.send(Event::Paste("{ \"combowright\": 1, \"steps\": { \"a\": 3 } }".into()));
    assert!(editor.shows("The clipboard holds no steps"));
}

#[test]
fn steps_and_assets_are_pasted_into_another_project_with_what_they_need() {
    let mut from = TestEditor::new("knight");
    let mut to = TestEditor::new("");

    from.select(["second", "third"]);
    from.send(Event::Copy);
    to.act("New combo; Dialog: Create");
    to.send(Event::Paste(from.clipboard.clone()));

    assert_eq!(to.value("ability/backslash/hits"), from.value("ability/backslash/hits"));

    from.click("Character knight");
    from.send(Event::Copy);
    to.send(Event::Paste(from.clipboard.clone()));

    assert!(to.shows("Character: knight"), "{:?}", to.problems());
    assert_eq!(to.workspace().count(combowright_project::Severity::Error), 0, "{:?}", to.problems());
}
