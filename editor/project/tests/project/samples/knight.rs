//! The knight: what the editor opens with, charge per hand, finishers and the dodge.

use super::{Trace, open};

fn play(recording: &str) -> Trace {
    Trace::of("knight", recording)
}

#[test]
fn the_first_combo_and_recording_are_the_ones_made_for_a_first_start() {
    let workspace = open("knight");
    let project = workspace.project();
    let sword = project.combo("sword").unwrap();
    assert_eq!((sword.steps.len(), sword.ends.len()), (4, 1));
    assert_eq!(&*project.recordings().next().unwrap().0.id, "basic_string");
    assert!(project.combos().map(|(_, combo)| combo.steps.len()).sum::<usize>() >= 12);
}

#[test]
fn the_greatsword_and_the_dagger_play_slash_at_their_own_speed_and_damage() {
    assert_eq!(play("with_greatsword").hits()[0], "0.4375 14");
    assert_eq!(play("with_dagger").hits()[0], "0.28 7");
}

#[test]
fn the_playtest_loses_a_press_falls_short_once_and_parries() {
    let trace = play("playtest");

    assert_eq!(trace.expired(), ["1.8 light early"]);
    assert_eq!(trace.lines("hit_missed", &["ability", "short_by"]), ["5.55 slash 0.793"]);
    assert_eq!(trace.lines("hit_taken", &["damage"]), ["7.8 0"]);
}

#[test]
fn the_basic_string_loses_one_early_press_and_earns_both_augments() {
    let trace = play("basic_string");
    // Pressed at 0.3 with a buffer of 0.1, for a window that opens at 0.45.
    assert_eq!(trace.lines("press_expired", &["pressed_at", "reason", "by"]), ["0.4 0.3 early 0.05"]);
    assert_eq!(trace.steps(), ["0.6 second", "1.1 cleave"]);
    assert_eq!(trace.lines("augment_equipped", &["augment"]), ["0.6 momentum", "1.1 momentum", "1.1 execution"]);
    // 12 × 1.1, then 30 × 1.5 × 1.1 × 1.5.
    assert_eq!(trace.hits(), ["0.35 10", "0.9 13.2", "1.9 74.25"]);
    assert_eq!(trace.lines("combo_completed", &["combo"]), ["2.7 sword"]);
}

#[test]
fn a_missed_backslash_earns_no_execution() {
    assert_eq!(play("missed_backslash").hits(), ["0.35 10", "1.9 49.5"]);
}

#[test]
fn the_thrust_loop_keeps_its_rhythm_and_stacks_momentum() {
    let trace = play("thrust_loop");
    // The press at 1.6 is queued until 1 s into a thrust that plays at 1.25.
    assert_eq!(trace.steps(), ["0.5 second", "1 thrust", "1.8 second", "2.3 thrust"]);
    assert_eq!(trace.hits(), ["0.35 10", "0.8 13.2", "1.36 19.8", "2.1 14.4", "2.66 21.6"]);
}

#[test]
fn the_stick_picks_the_finisher() {
    let finishers =
        [("forward", "lunge"), ("back", "parting"), ("left", "sweep"), ("right", "sweep"), ("neutral", "crush")];
    for (direction, step) in finishers {
        assert_eq!(play(&format!("finisher_{direction}")).steps(), ["0.8 rising", &format!("1.4 {step}")]);
    }
}

#[test]
fn each_hand_has_its_own_charge() {
    let one = play("charge_one_hand");
    assert_eq!(one.lines("charge_released", &["held", "level"]), ["1 1 2"]);
    // 24 × 1.9, for 20 × 1.5 stamina.
    assert_eq!(one.lines("hit", &["ability", "damage"]), ["1.4 charged_smash 45.6"]);
    assert_eq!(one.lines("attribute_changed", &["attribute", "to"])[0], "1 Stamina 70");

    let both = play("charge_two_hands");
    assert_eq!(both.lines("charge_released", &["held", "level"]), ["1.9 1.7 3"]);
    // 32 × 2.5, and the level does not carry into the follow-up.
    assert_eq!(
        both.lines("hit", &["ability", "damage"]),
        ["2.4 charged_sunder 80", "3.3 wheel 22", "4 reverse_wheel 35"]
    );
}

#[test]
fn the_dodge_cancels_recovery_but_not_active() {
    let trace = play("dodge_cancel");
    assert_eq!(trace.expired(), ["0.4 dodge blocked_tag Combo.Phase.Active"]);
    assert_eq!(trace.lines("ability_ended", &["ability", "cancelled"]), ["0.6 slash true", "1.1 dodge false"]);
    assert_eq!(trace.hits_taken(), ["0.8 0 State.Invulnerable"]);
}

#[test]
fn the_rolling_cut_branches_into_the_main_string() {
    let trace = play("rolling_into_sword");
    assert_eq!(trace.steps(), ["0.4 cut", "0.8 second", "1.25 third"]);
    assert_eq!(trace.lines("combo_reset", &["combo", "reason"]), ["0.8 sword_rolling branched"]);
}

#[test]
fn walking_keeps_the_chain_past_its_window() {
    let trace = play("walk_and_continue");
    // At 0.8 s of the montage, which the hitstop has held for 0.05 s.
    assert_eq!(trace.lines("ability_ended", &["ability", "cancelled"])[0], "0.85 slash true");
    assert_eq!(trace.steps(), ["1.2 second"]);
}
