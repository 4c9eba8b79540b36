//! The command line.

use serde_json::json;

use crate::fixtures::{EMBEDDED, TestFolder};

#[test]
fn every_sample_is_made_valid_and_passes_its_tests() {
    for sample in EMBEDDED.sample_names() {
        let folder = TestFolder::new(sample);
        assert_eq!(folder.call("validate project").out, "0 errors, 0 warnings, 0 notes\n");
        let output = folder.call("test project");
        assert_eq!(output.status, 0, "{output:?}");
        assert!(output.out.lines().all(|line| line.contains("passed")), "{output:?}");
    }
}

#[test]
fn a_moved_window_fails_the_test_at_its_first_difference_until_it_is_accepted() {
    let folder = TestFolder::new("third-person");

    folder.replace("project/abilities/base_attack.json", "\"open\": 0.646", "\"open\": 0.696");
    let output = folder.call("test project");
    assert_eq!(output.status, 1, "{output:?}");
    assert!(
        output.out.contains("full_string: attack starts combo_attack at 41.8f, 3f later than accepted"),
        "{output:?}"
    );
    assert_eq!([folder.call("test project --accept").status, folder.call("test project").status], [0, 0]);
}

#[test]
fn test_lists_the_transitions_that_no_recording_covers() {
    let folder = TestFolder::new("knight");

    std::fs::remove_file(folder.path("project/recordings/finisher_back.json")).unwrap();
    let output = folder.call("test project --json");
    assert_eq!(output.status, 0, "{output:?}");
    assert!(
        output
            .objects()
            .iter()
            .any(|line| line["result"] == "uncovered"
                && line["message"] == "sword_heavy: rising to parting (Back + heavy)"),
        "{output:?}"
    );
}

#[test]
fn run_gives_each_press_its_verdict() {
    assert!(
        TestFolder::new("knight")
            .call("run project basic_string")
            .out
            .contains("0.400  light expired 3f too early. The window opens at 27f")
    );
}

#[test]
fn a_project_with_errors_is_refused_with_status_1_and_the_reason() {
    let folder = TestFolder::new("knight");

    folder.replace("project/combos/sword.json", "\"backslash\"", "\"backslsh\"");
    let problem = json!({ "severity": "error", "code": "missing_asset", "file": "combos/sword.json", "pointer": "/steps/second/ability",
    "message": "There is no ability \"backslsh\". Did you mean \"backslash\"?" });

    assert_eq!(folder.call("validate project --json").objects(), [problem]);

    for call in ["run project basic_string --json", "export project --out out", "test project"] {
        let output = folder.call(call);
        assert_eq!(output.status, 1, "{output:?}");
        assert!(output.out.is_empty(), "{output:?}");
        assert!(output.errors.contains("backslsh"), "{output:?}");
    }
}

#[test]
fn a_call_that_cannot_be_used_has_status_2_and_names_the_cause() {
    let folder = TestFolder::new("knight");

    folder.write("broken.json", "{\n\"character\": 1}");
    let calls = [
        ("validate nowhere", "no such folder"),
        ("new project", "not empty"),
        ("new other --sample nope", "the samples are"),
        ("run project basic_strin", "did you mean"),
        ("run project broken.json", "broken.json: line 2"),
        ("run broken.json broken.json", "not a readable bundle"),
        ("export project --out project/abilities", "own assets"),
        ("import clips broken.json --into project", "broken.json: it is not a readable glTF"),
    ];
    for (call, cause) in calls {
        let output = folder.call(call);
        assert_eq!(output.status, 2, "{call}: {output:?}");
        assert!(output.errors.contains(cause), "{call}: {output:?}");
    }
}

#[test]
fn the_same_project_gives_the_same_bundle() {
    let bundles = [(); 2].map(|()| {
        let folder = TestFolder::new("spellblade");
        assert_eq!(folder.call("export project --out out").status, 0);
        folder.text("out/bundle.json")
    });

    assert_eq!(bundles[0], bundles[1]);
    assert!(!bundles[0].contains("mannequin"));
}
