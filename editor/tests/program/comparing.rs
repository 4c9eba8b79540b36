//! The balance diff, on the command line and in the window.

use std::process::Command;

use serde_json::json;

use crate::fixtures::{PROGRAM, TestEditor, TestFolder};

/// The roguelite in a folder of a repository, with Slash's damage raised since the commit.
fn changed_since_a_commit() -> TestFolder {
    let folder = TestFolder::new("roguelite");
    for arguments in [
        "init",
        "add .",
        "-c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false commit -m start",
    ] {
        let mut git = Command::new("git");
        git.current_dir(folder.path("")).args(arguments.split(' ')).env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE");
        assert!(git.output().unwrap().status.success(), "git {arguments}");
    }
    folder.replace("project/abilities/slash.json", "\"damage\": 10", "\"damage\": 12");
    folder
}

#[test]
fn diff_prints_text_markdown_or_json() {
    let folder = changed_since_a_commit();

    let text = folder.call("diff project --since HEAD");
    assert!(text.out.starts_with("Slash: damage 10 to 12\n") && text.out.contains("best damage"), "{text:?}");
    assert!(
        folder
            .call("diff project --since HEAD --markdown")
            .out
            .starts_with("### Edits\n\n- **Slash**: damage 10 to 12")
    );
    let line = &folder.call("diff project --since HEAD --json").objects()[0];
    assert_eq!(
        json!([line["asset"], line["what"], line["from"], line["to"]]),
        json!(["abilities/slash", "damage", 10, 12])
    );
}

#[test]
fn diff_takes_projects_and_bundles_and_refuses_what_it_cannot_read() {
    let folder = TestFolder::new("third-person");
    folder.call("export project --out old");
    assert_eq!(folder.call("diff old/bundle.json project").out, "No changes.\n");

    folder.replace("project/abilities/base_attack.json", "\"open\": 0.646", "\"open\": 0.7");
    let output = folder.call("diff old project");
    assert!(
        output.out.contains("38.76 to 42 frames") && output.out.contains("Recording full_string: its outcome changed"),
        "{output:?}"
    );

    folder.write("project/abilities/base_attack.json", "{ oops");
    let output = folder.call("diff old project");
    assert!(output.status == 1 && output.errors.contains("abilities/base_attack.json: line 1"), "{output:?}");
}

#[test]
fn diff_says_when_there_is_no_git_or_no_such_revision() {
    let folder = changed_since_a_commit();

    let output = folder.call("diff project --since nowhere");
    assert!(output.status == 2 && output.errors.contains("git has no revision \"nowhere\""), "{output:?}");
    let mut without_git = Command::new(PROGRAM);
    without_git
        .current_dir(folder.path(""))
        .env("PATH", folder.path("project"))
        .args(["diff", "project", "--since", "HEAD"]);
    assert!(String::from_utf8(without_git.output().unwrap().stderr).unwrap().contains("git is not installed"));
}

#[test]
fn the_window_marks_what_changed_and_reverts_one_change() {
    let mut editor = TestEditor::open(changed_since_a_commit());

    editor.command("Compare with");
    editor.act("Compare with = nowhere");
    editor.until(|editor| editor.shows("Git has no revision"));
    editor.act("Compare with = HEAD");
    editor.until(|editor| editor.shows("rogue: best damage"));
    assert!(editor.shows("Handshake: Changed") && !editor.shows("second: Changed"));

    editor.click("Moves");
    assert!(editor.shows("Damage of slash was 10"));
    editor.click("Revert slash: damage 10 to 12");
    assert_eq!(editor.value("ability/slash/hits/0/damage"), 10.0);
    assert!(editor.shows("Nothing that plays has changed."));
}
