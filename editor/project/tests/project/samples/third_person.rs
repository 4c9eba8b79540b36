//! A real game's melee string, dash and jumps.

use super::Trace;

fn play(recording: &str) -> Trace {
    Trace::of("third-person", recording)
}

#[test]
fn the_string_lands_three_hits_for_seventy() {
    let trace = play("full_string");
    assert_eq!(trace.abilities(), ["0 base_attack", "0.646 combo_attack", "1.2 final_attack"]);
    assert_eq!(trace.hits(), ["0.59 10", "0.931 10", "2.862 50"]);
    // Costs of 5, 10 and 20, and 1 back at each whole second.
    assert_eq!(trace.lines("attribute_changed", &["to"]), ["0 95", "0.646 85", "1 86", "1.2 66", "2 67", "3 68"]);
}

#[test]
fn a_press_after_the_second_combo_window_is_lost() {
    let trace = play("late_press");
    // The window closed at 0.646 + 0.94.
    assert_eq!(trace.lines("press_expired", &["pressed_at", "reason", "by"]), ["1.75 1.65 late 0.064"]);
    assert_eq!(trace.hits(), ["0.59 10", "0.931 10"]);
}

#[test]
fn the_double_jump_needs_the_jump_and_there_is_no_third() {
    let trace = play("jumps_and_dash");
    assert_eq!(trace.abilities(), ["0 jump", "0.4 double_jump", "1.1 dash"]);
    assert_eq!(trace.lines("press_expired", &["input", "pressed_at"]), ["0.9 jump 0.8"]);
    assert_eq!(trace.lines("attribute_changed", &["to"]), ["0 95", "0.4 85", "1 86", "1.1 76"]);
    assert_eq!(trace.lines("root_motion_started", &["duration"]), ["1.1 0.5"]);
}

#[test]
fn attacks_block_movement_and_movement_blocks_attacks() {
    let trace = play("mutual_blocking");
    assert_eq!(trace.abilities(), ["0 base_attack", "1.6 dash", "2.2 jump"]);
    assert_eq!(trace.lines("press_expired", &["input"]), ["0.4 dash", "0.9 jump", "1.9 attack", "2.6 attack"]);
}

#[test]
fn the_dash_waits_for_its_stamina() {
    let trace = play("out_of_stamina");
    assert_eq!(trace.expired(), ["0.3 dash cost"]);
    assert_eq!(trace.abilities(), ["1.2 dash"]);
}
