//! One unit of time, and one set of figures and names.

use serde_json::json;

use crate::fixtures::{TestEditor, TestFolder};

fn set_to_seconds(folder: &TestFolder) {
    folder.replace("project/combowright.json", "\"inputs\"", "\"time_unit\": \"seconds\", \"inputs\"");
}

#[test]
fn verdicts_the_clock_and_problems_follow_the_one_setting() {
    let mut editor = TestEditor::new("knight");

    editor.act("Recording basic_string; Combo sword; Node second; Transition window: Opens = 90f");
    assert!(editor.shows("Verdict: light expired 3f too early"), "{:?}", editor.names());
    assert!(editor.problems()[0].contains("90f"), "{:?}", editor.problems());
    assert!(!editor.names().iter().any(|name| name.contains(" ms") || name.ends_with(" s")), "{:?}", editor.names());

    editor.command("Frames or seconds");
    assert_eq!(editor.value("settings/time_unit"), json!("seconds"));
    assert!(editor.shows("Verdict: light expired 0.05 s too early"), "{:?}", editor.names());
    assert!(editor.problems()[0].contains("1.5 s") && !editor.problems()[0].contains("90f"), "{:?}", editor.problems());
    assert!(editor.names().contains(&"0.85 s"), "{:?}", editor.names());

    editor.act("Moves; Startup of chop = 0.25");
    assert_eq!(editor.frames("ability/chop/phases/active_start"), 15.0);
}

#[test]
fn the_command_lines_sentences_follow_the_setting_and_its_json_does_not() {
    let folder = TestFolder::new("third-person");
    folder.call("new before --sample third-person");
    folder.replace("project/abilities/base_attack.json", "\"open\": 0.646", "\"open\": 0.696");
    let json = || ["test project --json", "diff before project --json"].map(|command| folder.call(command).out);

    let in_frames = json();
    assert!(in_frames[0].contains("attack starts combo_attack at 0.696 s, 50 ms later than accepted"), "{in_frames:?}");
    set_to_seconds(&folder);
    assert_eq!(json(), in_frames);
    assert!(folder.call("test project").out.contains("at 0.696 s, 0.05 s later than accepted"));
    assert!(folder.call("diff before project").out.contains("0.646 to 0.696 seconds"));

    folder.replace("project/abilities/base_attack.json", "\"open\": 0.696", "\"open\": 1.25");
    assert!(folder.call("validate project --json").out.contains("1.25 s (75f)"));
    assert!(!folder.call("validate project").out.contains("75f"));
}

#[test]
fn the_moves_table_gives_a_timelines_own_times_and_names_the_rest() {
    let mut editor = TestEditor::new("knight");

    editor.act("Moves; Filter moves = thrust");
    assert!(editor.shows("Rest of thrust: 6f tail"), "{:?}", editor.names());
    editor.fill("Startup of thrust", "30");

    assert_eq!(editor.value("ability/thrust/play_rate"), json!(1.25));
    assert_eq!(editor.frames("ability/thrust/phases/active_start"), 30.0);
    editor.act("Play rate of thrust = 1.5");
    assert_eq!(editor.value("ability/thrust/play_rate"), json!(1.5));
}

#[test]
fn a_route_and_its_links_have_the_same_names() {
    let mut editor = TestEditor::new("third-person");
    let route = "Route base_attack > combo_attack > final_attack";

    editor.click("Routes tab");
    editor.until(|editor| editor.shows(route));
    editor.click(route);

    assert!(editor.shows("attack to combo_attack, from"), "{:?}", editor.names());
    assert!(editor.shows("attack to final_attack, from"), "{:?}", editor.names());
}
