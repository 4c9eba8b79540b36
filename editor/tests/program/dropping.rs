//! Files that are dropped on the window.

use crate::desk::{Desk, Folder};

fn write_sheet(folder: &Folder, name: &str) -> std::path::PathBuf {
    let file = format!("{name}.csv");
    folder.write(&file, &format!("Name,Startup,Active,Recovery,Damage\n{name},5,2,10,8\n"));
    folder.path(file)
}

#[test]
fn each_of_several_dropped_files_gets_its_turn_even_after_one_is_cancelled() {
    let mut desk = Desk::new("");
    let [first, second, third] = ["jab", "kick", "slam"].map(|name| write_sheet(&desk.folder, name));

    desk.drop_files(&[&first, &second]);
    desk.drop_file(&third);
    assert!(desk.shows("2 more dropped files will follow."));
    desk.act("Dialog: Import; Dialog: Cancel; Dialog: Import");

    let abilities: Vec<_> = desk.workspace().project().abilities().map(|(key, _)| &*key.id).collect();
    assert_eq!(abilities, ["jab", "slam"]);
    assert!(!desk.shows("Dialog:"));
}

#[test]
fn a_project_among_the_dropped_files_is_opened_first_and_takes_the_rest() {
    let mut desk = Desk::new("");
    let other = Folder::new("third-person");
    let sheet = write_sheet(&other, "slam");

    desk.drop_files(&[&sheet, &other.path("project")]);
    desk.wait(3);
    desk.click("Dialog: Import");

    assert!(desk.shows("Ability slam") && desk.shows("Ability dash"));
}
