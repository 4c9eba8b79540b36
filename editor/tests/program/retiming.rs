//! Typing a boundary, dragging it and changing the moves table all retime a move by one rule.

use egui::{Modifiers, vec2};
use serde_json::{Value, json};

use crate::authoring::begun;
use crate::desk::Desk;

/// The step `cross`, selected, with phases of 15, 6 and 27 frames and a hit as Active starts.
pub fn with_cross() -> Desk {
    let mut desk = begun();
    desk.add_from("Handshake", vec2(120.0, 0.0), "cross");
    desk
}

/// Drags a mark of the large timeline to a frame.
pub fn drag_to(desk: &mut Desk, mark: &str, from: f32, to: f32) {
    let x = |name: &str| desk.rect(&format!("Timeline: {name}")).center().x;
    let per_frame = (x("Active end") - x("Active start")) / 6.0;
    desk.drag_by(&format!("Timeline: {mark}"), vec2((to - from) * per_frame, 0.0));
}

/// Startup's end, Active's start and end, Recovery's end, the hit, the window's opening and the montage's end.
fn times(desk: &Desk) -> [f64; 7] {
    [
        "ability/cross/phases/startup_end",
        "ability/cross/phases/active_start",
        "ability/cross/phases/active_end",
        "ability/cross/phases/recovery_end",
        "ability/cross/hits/0/at",
        "combo/string/steps/cross/window/open",
        "ability/cross/montage/length",
    ]
    .map(|path| desk.frames(path))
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
    let mut desk = with_cross();
    for case in cases {
        let ways: [&dyn Fn(&mut Desk); 3] = [
            &|desk| desk.act(&format!("Ability cross; {} = {}f", case.field, case.to)),
            &|desk| drag_to(desk, case.mark, case.from, case.to),
            &|desk| desk.act(&format!("Moves; {}", case.cell)),
        ];
        for (way, change) in ways.into_iter().enumerate() {
            desk.act("Combo string; Node cross");

            change(&mut desk);

            assert_eq!(times(&desk), case.times.map(f64::from), "{} by way {way}", case.cell);
            assert_eq!(desk.problems(), [""; 0]);
            desk.undo();
        }
    }
}

#[test]
fn a_steps_own_phases_are_retimed_with_its_abilitys_hit() {
    let mut desk = with_cross();

    desk.act("Give it phases of its own; Phases: Startup end = 30f");

    let own = ["active_start", "active_end", "recovery_end"];
    assert_eq!(own.map(|field| desk.frames(&format!("combo/string/steps/cross/phases/{field}"))), [30.0, 36.0, 63.0]);
    assert_eq!(desk.frames("ability/cross/hits/0/at"), 30.0);
    assert_eq!(desk.problems(), [""; 0]);
}

#[test]
fn a_move_that_fits_its_clip_keeps_its_length_whichever_way_its_startup_is_set() {
    let mut desk = Desk::new("knight");
    let length = desk.value("ability/backslash/montage/length");
    let ability =
        |desk: &Desk| ["phases", "hits", "montage"].map(|field| desk.value(&format!("ability/backslash/{field}")));

    desk.act("Node second; Phases: Startup end = 20f");
    let typed = ability(&desk);
    desk.undo();
    desk.act("Moves; Startup of backslash = 20");

    assert_eq!(ability(&desk), typed);
    assert_eq!(typed[2]["length"], length);
}

#[test]
fn a_phase_cannot_be_typed_to_end_before_it_starts() {
    let mut desk = with_cross();
    let before = times(&desk);

    desk.act("Phases: Active end = 10f");

    assert!(desk.shows("Active starts at 15f, and cannot end before that."));
    assert_eq!(times(&desk), before);
}

#[test]
fn each_of_several_selected_steps_is_retimed_from_its_own_boundary() {
    let mut desk = with_cross();
    desk.add_from("cross", vec2(120.0, 0.0), "hook");
    desk.act("Phases: Active end = 25f; Node cross");
    desk.editor.with(Modifiers::SHIFT, |editor| editor.click("Node hook"));

    desk.act("Phases: Startup end = 20f");

    let opens = ["cross", "hook"].map(|step| desk.frames(&format!("combo/string/steps/{step}/window/open")));
    assert_eq!(opens, [26.0, 30.0]);
    assert_eq!(desk.frames("ability/hook/hits/0/at"), 20.0);
}

#[test]
fn a_hit_that_stays_open_keeps_its_length_when_its_time_is_typed() {
    let mut desk = with_cross();

    desk.act("Ability cross; Hits 1: Until = 18f; Hits 1: At = 20f");

    assert_eq!(desk.frames("ability/cross/hits/0/until"), 23.0);
}

#[test]
fn a_move_made_by_dropping_a_wire_has_its_phases_on_its_ability_and_so_does_its_duplicate() {
    let mut desk = with_cross();

    desk.click("Ability cross");
    desk.control(egui::Key::D);
    desk.enter("twin");

    let phases = json!({ "startup_end": 0.25, "active_start": 0.25, "active_end": 0.35, "recovery_end": 0.8 });
    assert_eq!(desk.value("ability/cross/phases"), phases);
    assert_eq!(desk.value("ability/twin/phases"), phases);
    assert_eq!(desk.value("combo/string/steps/cross/phases/recovery_end"), Value::from(0.0));
}

#[test]
fn a_new_step_keeps_its_phases_to_itself_where_another_step_would_inherit_them() {
    let mut desk = with_cross();
    desk.act("Ability cross; Remove Phases; Combo string");

    desk.add_from("cross", vec2(120.0, 0.0), "cross");

    assert_eq!(desk.frames("ability/cross/phases/recovery_end"), 0.0);
    assert_eq!(desk.frames("combo/string/steps/cross_2/phases/recovery_end"), 48.0);
}
