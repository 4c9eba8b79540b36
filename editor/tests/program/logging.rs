//! The log file.

use egui::Key;

use crate::fixtures::{PROGRAM, TestEditor, TestFolder};

const LOG: &str = "data/logs/combowright_rCURRENT.log";

#[test]
fn the_log_tells_what_was_done_and_what_failed_and_the_help_menu_reveals_it() {
    let folder = TestFolder::new("knight");
    folder.write("moves.csv", "Name,Startup,Active,Recovery,Damage\nlogged_jab,5,2,10,8\n");
    let project = folder.path("project");
    let _log = combowright_app::harness::start_log(&folder.path("data"));
    let mut editor = TestEditor::open(folder);

    editor.act("Export; Dialog: Export");
    editor.harness.drop_file(&editor.folder.path("moves.csv"));
    editor.click("Dialog: Import");
    editor.control(Key::S);
    editor.act("Ability slash; Search the fields = cooldown; Cooldown = whenever");
    editor.run_in_background("Logging", || panic!("for the log"));
    editor.until(|editor| editor.shows("Logging failed"));
    editor.act("Dialog: Close; Help; Show the log file…; Dialog: Copy the path");

    assert_eq!(std::path::Path::new(&editor.clipboard), editor.folder.path(LOG));
    let log = editor.folder.text(LOG);
    let expected = [
        concat!("Combowright ", env!("CARGO_PKG_VERSION"), " started"),
        &format!("Opened {}", project.display()),
        &format!("files to {}", project.display()),
        "Imported moves.csv",
        "Saved 1 asset.",
        "\"whenever\" is not a time",
        "for the log",
        "Logging failed",
    ];
    for words in expected {
        assert!(log.contains(words), "{words} is not in {log}");
    }
}

#[test]
fn the_command_line_writes_no_log() {
    let folder = TestFolder::new("knight");
    let mut program = std::process::Command::new(PROGRAM);
    program.env("XDG_DATA_HOME", folder.path("data")).arg("validate").arg(folder.path("project"));

    let output = program.output().unwrap();

    assert!(output.status.success());
    assert_eq!(output.stderr, b"");
    assert!(!folder.path("data").exists());
}
