//! Files that are dropped on the window.

use crate::fixtures::{TestEditor, TestFolder};

fn write_sheet(folder: &TestFolder, name: &str) -> std::path::PathBuf {
    let file = format!("{name}.csv");
    folder.write(&file, &format!("Name,Startup,Active,Recovery,Damage\n{name},5,2,10,8\n"));
    folder.path(file)
}

#[test]
fn each_of_several_dropped_files_gets_its_turn_even_after_one_is_cancelled() {
    let mut editor = TestEditor::new("");
    let [first, second, third] = ["jab", "kick", "slam"].map(|name| write_sheet(&editor.folder, name));

    editor.drop_files(&[&first, &second]);
    editor.drop_file(&third);
    assert!(editor.shows("2 more dropped files will follow."));
    editor.act("Dialog: Import; Dialog: Cancel; Dialog: Import");

    let abilities: Vec<_> = editor.workspace().project().abilities().map(|(key, _)| &*key.id).collect();
    assert_eq!(abilities, ["jab", "slam"]);
    assert!(!editor.shows("Dialog:"));
}

#[test]
fn a_project_among_the_dropped_files_is_opened_first_and_takes_the_rest() {
    let other = TestFolder::new("third-person");
    let mut editor = TestEditor::new("");
    let sheet = write_sheet(&other, "slam");

    editor.drop_files(&[&sheet, &other.path("project")]);
    editor.wait(3);
    editor.click("Dialog: Import");

    assert!(editor.shows("Ability slam"));
    assert!(editor.shows("Ability dash"));
}
