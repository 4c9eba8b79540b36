//! A balance pass: Routes before and after, the moves table's keys, and accepting what changed.

use egui::{Event, Key, Modifiers, vec2};
use serde_json::json;

use crate::fixtures::{TestEditor, TestFolder};

const STRING: &str = "Route base_attack > combo_attack > final_attack";

fn with_routes(sample: &str) -> TestEditor {
    let mut editor = TestEditor::new(sample);
    editor.click("Routes tab");
    editor.until(|editor| editor.shows("routes and"));
    editor
}

fn routes(editor: &TestEditor) -> Vec<&str> {
    editor.names().into_iter().filter(|name| name.starts_with("Route ")).collect()
}

#[test]
fn routes_follow_an_edit_and_mark_what_moved_until_the_marks_are_cleared() {
    let mut editor = with_routes("third-person");

    editor.act("Moves; Damage of final_attack = +10");
    editor.until(|editor| editor.shows("1 moved"));
    editor.act("Damage of final_attack = +5");
    editor.until(|editor| editor.shows(&format!("{STRING}, Damage +15")));
    editor.click("1 moved");
    assert_eq!(routes(&editor).len(), 1);

    editor.click("Clear the marks, and compare from here");
    assert!(routes(&editor).contains(&STRING) && routes(&editor).len() > 3, "{:?}", routes(&editor));
    editor.act("Stamina cost of final_attack = 5000");
    editor.until(|editor| editor.shows(&format!("{STRING}, gone")));
    editor.click("Clear the marks, and compare from here");
    editor.undo();
    editor.until(|editor| editor.shows(&format!("{STRING}, new")));
}

#[test]
fn routes_are_filtered_by_the_moves_that_they_have_or_lack() {
    let mut editor = with_routes("third-person");

    editor.fill("Filter routes", "COMBO -final");

    assert_eq!(routes(&editor), ["Route base_attack > combo_attack"]);
}

#[test]
fn moving_a_node_leaves_routes_and_a_sweep_as_they_are() {
    let mut editor = with_routes("third-person");
    let before = editor.position("final");

    editor.drag_by("Node final", vec2(0.0, 80.0));
    assert_ne!(editor.position("final"), before);
    assert!(editor.shows("routes and") && !editor.shows("Progress") && !editor.shows("moved"));

    editor.act("Network tab; Sweep");
    editor.until(|editor| editor.shows("Sweep plots"));
    editor.drag_by("Node final", vec2(0.0, 80.0));
    assert!(!editor.shows("sweep again"));
    editor.act("Moves; Damage of final_attack = +10");
    assert!(editor.shows("sweep again"));
}

#[test]
fn a_parry_and_its_riposte_are_a_route_that_plays() {
    let route = "Route parry (hit parried) > riposte";
    let mut editor = with_routes("movesets");

    editor.fill("Character to search", "fencer");
    editor.until(|editor| editor.shows(route));
    editor.click(route);

    assert_eq!(editor.abilities(), ["parry", "riposte"]);
}

#[test]
fn the_command_line_lists_parries_only_when_it_is_asked_to() {
    let folder = TestFolder::new("movesets");
    let ripostes = |flag: &str| {
        let routes = folder.call(&format!("routes project --character fencer --json {flag}")).objects();
        let ripostes = routes.into_iter().filter(|route| route["abilities"] == json!(["parry", "riposte"]));
        ripostes.map(|route| route["parries"].clone()).collect::<Vec<_>>()
    };

    assert_eq!([ripostes(""), ripostes("--parries")], [vec![], vec![json!([0])]]);
}

#[test]
fn poise_and_windows_are_changed_in_the_moves_table() {
    let mut editor = TestEditor::new("knight");

    editor.act("Moves; Poise of slash = *2; Opens of slash = 30; Closes of backslash = +3");

    assert_eq!(editor.value("ability/slash/hits/0/poise"), json!(10.0));
    assert_eq!(editor.frames("ability/slash/combo/window/open"), 30.0);
    assert_eq!(editor.frames("combo/sword/steps/second/window/close"), 60.0);
}

#[test]
fn enter_tab_and_the_arrows_go_from_cell_to_cell() {
    let mut editor = TestEditor::new("third-person");
    let hit = |editor: &TestEditor, id: &str, field: &str| editor.value(&format!("ability/{id}_attack/hits/0/{field}"));

    editor.act("Moves; Filter moves = attack; Damage of base_attack = 11");
    editor.type_text("12");
    editor.press(Key::Tab);
    editor.type_text("3");
    editor.press(Key::ArrowDown);
    editor.press(Key::ArrowLeft);
    editor.type_text("13");
    editor.with(Modifiers::SHIFT, |editor| editor.press(Key::Enter));
    editor.press(Key::ArrowUp);
    editor.press(Key::ArrowRight);
    editor.type_text("4");
    editor.with(Modifiers::SHIFT, |editor| editor.press(Key::Tab));

    assert_eq!(["base", "combo", "final"].map(|id| hit(&editor, id, "damage")), [11.0, 12.0, 13.0]);
    assert_eq!(["base", "combo"].map(|id| hit(&editor, id, "poise")), [4.0, 3.0]);
    editor.undo();
    assert_eq!(hit(&editor, "base", "poise"), 0.0);
}

#[test]
fn the_keys_reach_rows_that_are_out_of_view() {
    let mut editor = TestEditor::new("knight");
    editor.resize(1920.0, 720.0);

    editor.act("Moves; Total of backhand");
    assert!(!editor.shows("Total of wheel"));
    for _ in 0..editor.workspace().project().abilities().count() {
        editor.press(Key::ArrowDown);
    }
    editor.enter("200");

    assert_eq!(editor.frames("ability/wheel/montage/length"), 200.0);
}

#[test]
fn a_block_from_a_spreadsheet_is_pasted_as_one_step_or_not_at_all() {
    let mut editor = TestEditor::new("third-person");
    let phases = |editor: &TestEditor, id: &str| {
        ["active_start", "active_end"].map(|end| editor.frames(&format!("ability/{id}_attack/phases/{end}")))
    };
    let before = phases(&editor, "base");

    editor.act("Moves; Filter moves = attack; Startup of base_attack");
    editor.send(Event::Paste("30\t6\r\n12f\tsoon\r\n".into()));
    assert!(editor.shows("Nothing was pasted. Active of combo_attack"), "{:?}", editor.names());
    editor.send(Event::Paste("1\n2\n3\n4\n".into()));
    assert!(editor.shows("The block is 4 rows by 1"), "{:?}", editor.names());
    assert_eq!(phases(&editor, "base"), before);

    editor.send(Event::Paste("30\t6\r\n12f\t100ms\r\n".into()));
    assert_eq!([phases(&editor, "base"), phases(&editor, "combo")], [[30.0, 36.0], [12.0, 18.0]]);
    editor.undo();
    assert_eq!(phases(&editor, "base"), before);
}

#[test]
fn a_changed_recording_is_accepted_from_its_row_and_the_others_all_at_once() {
    let mut editor = TestEditor::new("knight");
    let changed = |editor: &TestEditor| editor.names().iter().filter(|name| name.starts_with("Changed: ")).count();

    editor.act("Problems tab; Moves; Damage of slash = +1");
    editor.finish_checks();
    let all = changed(&editor);
    editor.click("Accept basic_string");
    editor.finish_checks();
    assert!(all > 2 && changed(&editor) == all - 1 && !editor.shows("Changed: basic_string"));

    editor.click("Accept them all");
    editor.finish_checks();
    assert!(editor.shows("No problems"));
    editor.undo();
    editor.finish_checks();
    assert_eq!(changed(&editor), all - 1);
}
