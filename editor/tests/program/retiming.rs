//! Typing a boundary, dragging it and changing the moves table all retime a move by one rule.

use egui::{Modifiers, vec2};
use serde_json::{Value, json};

use crate::fixtures::{TestEditor, drag_to, with_cross};

/// Startup's end, Active's start and end, Recovery's end, the hit, the window's opening and the montage's end.
fn times(editor: &TestEditor) -> [f64; 7] {
    [
        "ability/cross/phases/startup_end",
        "ability/cross/phases/active_start",
        "ability/cross/phases/active_end",
        "ability/cross/phases/recovery_end",
        "ability/cross/hits/0/at",
        "combo/string/steps/cross/window/open",
        "ability/cross/montage/length",
    ]
    .map(|path| editor.frames(path))
}

/// One change, said in each of the three ways.
struct Case {
    field: &'static str,
    mark: &'static str,
    from: f32,
    to: f32,
    cell: &'static str,
    times: [u8; 7],
}

#[test]
fn typing_dragging_and_the_table_give_the_same_move() {
    let case = |field, mark, from, to, cell, times| Case { field, mark, from, to, cell, times };
    let cases = [
        case("Phases: Startup end", "Active start", 15.0, 30.0, "Startup of cross = 30", [30, 30, 36, 63, 30, 36, 63]),
        case("Phases: Startup end", "Active start", 15.0, 10.0, "Startup of cross = 10", [10, 10, 16, 43, 10, 16, 43]),
        case("Phases: Active start", "Active start", 15.0, 18.0, "Startup of cross = 18", [18, 18, 24, 51, 18, 24, 51]),
        case("Phases: Active end", "Active end", 21.0, 25.0, "Active of cross = 10", [15, 15, 25, 52, 15, 25, 52]),
        case(
            "Phases: Recovery end",
            "Recovery end",
            48.0,
            41.0,
            "Recovery of cross = 20",
            [15, 15, 21, 41, 15, 21, 41],
        ),
        case("Montage: Length", "Montage end", 48.0, 40.0, "Total of cross = 40", [15, 15, 21, 40, 15, 21, 40]),
    ];
    let mut editor = with_cross();
    for case in cases {
        let ways: [&dyn Fn(&mut TestEditor); 3] = [
            &|editor| editor.act(&format!("Ability cross; {} = {}f", case.field, case.to)),
            &|editor| drag_to(editor, case.mark, case.from, case.to),
            &|editor| editor.act(&format!("Moves; {}", case.cell)),
        ];
        for (way, change) in ways.into_iter().enumerate() {
            editor.act("Combo string; Node cross");

            change(&mut editor);

            assert_eq!(times(&editor), case.times.map(f64::from), "{} by way {way}", case.cell);
            assert_eq!(editor.problems(), [""; 0]);
            editor.undo();
        }
    }
}

#[test]
fn a_steps_own_phases_are_retimed_with_its_abilitys_hit() {
    let mut editor = with_cross();

    editor.act("Give it phases of its own; Phases: Startup end = 30f");

    let boundaries = ["active_start", "active_end", "recovery_end"];
    assert_eq!(
        boundaries.map(|field| editor.frames(&format!("combo/string/steps/cross/phases/{field}"))),
        [30.0, 36.0, 63.0]
    );
    assert_eq!(editor.frames("ability/cross/hits/0/at"), 30.0);
    assert_eq!(editor.problems(), [""; 0]);
}

#[test]
fn a_move_that_fits_its_clip_keeps_its_length_whichever_way_its_startup_is_set() {
    let mut editor = TestEditor::new("knight");
    let length = editor.value("ability/backslash/montage/length");
    let ability = |editor: &TestEditor| {
        ["phases", "hits", "montage"].map(|field| editor.value(&format!("ability/backslash/{field}")))
    };

    editor.act("Node second; Phases: Startup end = 20f");
    let typed = ability(&editor);
    editor.undo();
    editor.act("Moves; Startup of backslash = 20");

    assert_eq!(ability(&editor), typed);
    assert_eq!(typed[2]["length"], length);
}

#[test]
fn a_phase_cannot_be_typed_to_end_before_it_starts() {
    let mut editor = with_cross();
    let before = times(&editor);

    editor.act("Phases: Active end = 10f");

    assert!(editor.shows("Active starts at 15f, and cannot end before that."));
    assert_eq!(times(&editor), before);
}

#[test]
fn each_of_several_selected_steps_is_retimed_from_its_own_boundary() {
    let mut editor = with_cross();
    editor.add_from("cross", vec2(120.0, 0.0), "hook");
    editor.act("Phases: Active end = 25f; Node cross");
    editor.harness.with(Modifiers::SHIFT, |editor| editor.click("Node hook"));

    editor.act("Phases: Startup end = 20f");

    let opens = ["cross", "hook"].map(|step| editor.frames(&format!("combo/string/steps/{step}/window/open")));
    assert_eq!(opens, [26.0, 30.0]);
    assert_eq!(editor.frames("ability/hook/hits/0/at"), 20.0);
}

#[test]
fn a_hit_that_stays_open_keeps_its_length_when_its_time_is_typed() {
    let mut editor = with_cross();

    editor.act("Ability cross; Hits 1: Until = 18f; Hits 1: At = 20f");

    assert_eq!(editor.frames("ability/cross/hits/0/until"), 23.0);
}

#[test]
fn a_move_made_by_dropping_a_wire_has_its_phases_on_its_ability_and_so_does_its_duplicate() {
    let mut editor = with_cross();

    editor.click("Ability cross");
    editor.control(egui::Key::D);
    editor.enter("twin");

    let phases = json!({ "startup_end": 0.25, "active_start": 0.25, "active_end": 0.35, "recovery_end": 0.8 });
    assert_eq!(editor.value("ability/cross/phases"), phases);
    assert_eq!(editor.value("ability/twin/phases"), phases);
    assert_eq!(editor.value("combo/string/steps/cross/phases/recovery_end"), Value::from(0.0));
}

#[test]
fn a_new_step_keeps_its_phases_to_itself_where_another_step_would_inherit_them() {
    let mut editor = with_cross();
    editor.act("Ability cross; Remove Phases; Combo string");

    editor.add_from("cross", vec2(120.0, 0.0), "cross");

    assert_eq!(editor.frames("ability/cross/phases/recovery_end"), 0.0);
    assert_eq!(editor.frames("combo/string/steps/cross_2/phases/recovery_end"), 48.0);
}
