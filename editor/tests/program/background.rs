//! Long work, which shows its progress and can be cancelled, and edits to a project too large to validate in a frame.

use combowright_app::harness::Pace;
use combowright_project::Symbol;
use egui::Key;

use crate::fixtures::{TestEditor, TestFolder};

/// The knight with 300 more abilities, each of which costs stamina. `broken` has an error with a fix.
fn large_project() -> TestEditor {
    let folder = TestFolder::new("knight");
    for index in 0..300 {
        let text = r#"{ "montage": { "length": 1 }, "cost": { "Stamina": 1 } }"#;
        folder.write(&format!("project/abilities/spare{index}.json"), text);
    }
    folder.write("project/abilities/broken.json", r#"{ "montage": { "length": 1 }, "cooldown": -1 }"#);
    TestEditor::open(folder)
}

#[test]
fn preview_from_here_shows_progress_and_is_cancelled_or_waited_for() {
    let mut editor = TestEditor::new("knight");
    let before = editor.trace();
    editor.set_pace(Pace::Stalled);

    editor.act("Node thrust; Preview from here");
    assert!(editor.shows("Finding a way to thrust") && editor.shows("Progress"));
    editor.act("Dialog: Cancel");
    editor.set_pace(Pace::Instant);
    assert!(!editor.shows("Finding a way"));
    assert_eq!(editor.trace(), before);

    editor.set_pace(Pace::Stalled);
    editor.act("Preview from here");
    editor.set_pace(Pace::Real);
    editor.until(|editor| !editor.is_busy());
    assert_eq!(editor.abilities(), ["slash", "backslash", "thrust"]);
}

#[test]
fn cancelling_the_opening_of_a_project_leaves_the_open_one() {
    let other = TestFolder::new("roguelite");
    let mut editor = TestEditor::new("knight");
    editor.set_pace(Pace::Stalled);

    editor.drop_file(&other.path("project"));
    assert!(editor.shows("Opening project"));
    editor.press(Key::Escape);
    editor.set_pace(Pace::Instant);
    assert_eq!(editor.workspace().folder().root, editor.folder.path("project"));

    editor.drop_file(&other.path("project"));
    assert_eq!(editor.workspace().folder().root, other.path("project"));
}

#[test]
fn a_cancelled_export_writes_nothing() {
    let mut editor = TestEditor::new("knight");
    let bundle = editor.folder.path("project/export/bundle.json");
    editor.set_pace(Pace::Stalled);

    editor.act("Export");
    assert!(editor.shows("Working out the files"));
    editor.act("Dialog: Export");
    assert!(editor.shows("Exporting"));
    editor.act("Dialog: Cancel");
    editor.set_pace(Pace::Instant);
    assert!(!bundle.exists());

    editor.act("Export; Dialog: Export");
    assert!(bundle.exists());
}

#[test]
fn an_import_waits_for_its_plan_and_a_large_one_can_be_cancelled() {
    let mut editor = large_project();
    let rows: String = (0..150).map(|index| format!("new{index},7,3,15\n")).collect();
    editor.folder.write("moves.csv", &format!("Move,Startup,Active,Recovery\n{rows}"));
    let sheet = editor.folder.path("moves.csv");
    editor.set_pace(Pace::Stalled);

    editor.drop_file(&sheet);
    editor.act("Dialog: Import");
    assert!(editor.shows("Reading the file"));
    editor.set_pace(Pace::Instant);
    editor.set_pace(Pace::Stalled);
    editor.act("Dialog: Import");
    assert!(editor.shows("Import moves.csv…"));
    editor.act("Dialog: Cancel");
    editor.set_pace(Pace::Instant);
    assert_eq!(editor.workspace().unsaved(), []);
    assert!(!editor.shows("Imported"));

    editor.drop_file(&sheet);
    editor.act("Dialog: Import");
    assert!(editor.workspace().project().ability("new149").is_some());
    editor.undo();
    assert_eq!(editor.workspace().unsaved(), []);
}

#[test]
fn after_a_rename_in_a_large_project_the_problems_are_marked_stale_until_they_are_checked_again() {
    let mut editor = large_project();
    editor.act("1 error");
    editor.set_pace(Pace::Stalled);

    editor.act("Ability broken; Rename… = mended");
    assert!(editor.workspace().project().ability("mended").is_some());
    assert!(editor.shows("Checking…") && editor.shows("from before your last edit"));
    editor.act("Set it to 0");
    assert_eq!(editor.workspace().history().undo_label(), Some("Rename broken"));

    editor.set_pace(Pace::Instant);
    assert!(!editor.shows("Checking"));
    assert_eq!(&*editor.workspace().problems()[0].place.key.id, "mended");
    editor.act("Set it to 0");
    assert!(editor.shows("0 errors"));
}

#[test]
fn a_rename_that_reaches_hundreds_of_assets_shows_progress_and_is_one_undo_step() {
    let mut editor = large_project();
    editor.set_pace(Pace::Stalled);

    editor.ask_to_rename(Symbol::Attribute("Stamina".into()));
    editor.enter("Energy");
    assert!(editor.shows("Rename Stamina…"));
    assert_eq!(editor.workspace().unsaved(), []);

    editor.set_pace(Pace::Instant);
    assert_eq!(editor.value("ability/spare7/cost/Energy"), 1.0);
    editor.undo();
    assert_eq!(editor.workspace().unsaved(), []);
    assert!(*editor.workspace().library().bundle() == editor.workspace().project().bundle());
}

#[test]
fn an_undo_during_a_slow_save_waits_for_it_and_escape_does_not_stop_it() {
    let mut editor = TestEditor::new("knight");
    editor.act("Ability chop; Rename… = hack");
    editor.set_pace(Pace::Stalled);

    editor.control(Key::S);
    editor.press(Key::Escape);
    editor.undo();
    assert!(editor.shows("Saving…"));
    assert!(editor.workspace().project().ability("hack").is_some());

    editor.set_pace(Pace::Instant);
    assert!(editor.folder.path("project/abilities/hack.json").exists());
    assert!(editor.workspace().project().ability("chop").is_some());
}
