//! Well-known kinds of moveset.

use super::Trace;

fn play(recording: &str) -> Trace {
    Trace::of("movesets", recording)
}

#[test]
fn the_great_sword_charges_three_swings_in_a_row() {
    let trace = play("great_sword_charges");
    // Holds begin at 0.2, 1.5 and 3.3. The third lets go at its top, before the button comes up at 4.8.
    assert_eq!(trace.lines("charge_released", &["held", "level"]), ["0.7 0.5 1", "2.4 0.9 2", "4.5 1.2 3"]);
    // 40 × 1.25, 60 × 1.5 and 100 × 2.
    assert_eq!(trace.hits(), ["1 50", "2.75 90", "5 200"]);
    // 1.7 s of montage and 0.2 s of hitstop.
    assert_eq!(trace.lines("combo_completed", &["combo"]), ["6.4 great_sword"]);
}

#[test]
fn a_tackle_leaves_the_hold_and_skips_a_swing() {
    let trace = play("great_sword_tackle");
    assert_eq!(
        trace.steps(),
        [
            "0.2 first_hold",
            "0.7 first_tackle",
            "1.1 second_hold",
            "1.5 second_tackle",
            "1.9 third_hold",
            "3.1 true_slash"
        ]
    );
    assert_eq!(trace.hits_taken(), ["0.8 10 State.Armoured"]);
    // The charge that was given up adds nothing to a tackle.
    assert_eq!(trace.hits(), ["0.85 10", "1.65 10", "3.6 200"]);
}

#[test]
fn a_tap_during_the_tackle_leads_to_an_uncharged_swing() {
    // The tap at 1.5 enters the hold at 1.6, whose window opens 0.1 later.
    assert_eq!(play("great_sword_tackle_taps").hits(), ["0.65 10", "1.35 10", "2.2 100"]);
}

#[test]
fn a_pause_changes_the_third_press() {
    assert_eq!(play("pause_combo_in_rhythm").steps(), ["0.35 second", "0.7 finish"]);
    let paused = play("pause_combo");
    assert_eq!(paused.steps(), ["0.35 second", "1.1 flurry"]);
    // The blade's 10, then 2 more, then 0.8 of it four times.
    assert_eq!(paused.hits(), ["0.2 10", "0.55 12", "1.3 8", "1.4 8", "1.5 8", "1.6 8"]);
}

#[test]
fn a_chorded_skill_from_idle_flows_into_another() {
    let trace = play("chorded_skill");
    assert_eq!(trace.abilities(), ["0.03 twin_palm", "0.5 rising_dragon"]);
    assert_eq!(trace.steps(), ["0.5 dragon"]);
    assert_eq!(trace.hits(), ["0.28 25", "0.7 35"]);
    assert!(!trace.has("press_expired"));
}

#[test]
fn a_chord_works_in_either_order_and_a_lone_press_waits_out_the_grace() {
    assert_eq!(play("chorded_skill_reversed").abilities(), ["0.03 twin_palm", "1.25 monk_jab"]);
}

#[test]
fn a_motion_picks_its_skill() {
    // Light could still have become the chord, so it waits out the grace.
    assert_eq!(play("motion_skill").abilities(), ["0.25 dash_punch"]);
}

#[test]
fn the_air_string_works_only_on_an_airborne_target() {
    let trace = play("launcher");
    assert_eq!(trace.steps(), ["0.5 first", "0.85 second", "1.2 slam"]);
    assert_eq!(trace.hits(), ["0.3 15", "0.65 10", "1 10", "1.45 25"]);

    let missed = play("launcher_missed");
    assert_eq!(missed.abilities(), ["0 launcher"]);
    assert_eq!(missed.expired(), ["0.6 light tag_query State.Airborne"]);

    // The hit at 0.65 keeps the target up until 1.15, and the window is open until 1.3.
    let slow = play("launcher_too_slow");
    assert_eq!(slow.steps(), ["0.5 first"]);
    assert_eq!(slow.expired(), ["1.27 light tag_query State.Airborne"]);
}

#[test]
fn the_weapon_changes_in_mid_combo() {
    let trace = play("weapon_swap");
    assert_eq!(trace.lines("weapon_changed", &["weapon"]), ["0.8 axe", "3.8 blade"]);
    assert_eq!(trace.steps(), ["0.35 second", "0.7 draw_axe", "1.2 split"]);
    assert_eq!(trace.lines("combo_completed", &["combo"]), ["2.4 blade_string"]);
    // The blade adds 10 to a hit, and the axe 25.
    assert_eq!(
        trace.lines("hit", &["ability", "damage"]),
        [
            "0.2 blade_cut 10",
            "0.55 blade_return 12",
            "1 draw_axe 25",
            "1.55 axe_split 45",
            "2.9 axe_chop 30",
            "4.3 blade_cut 10"
        ]
    );
}

#[test]
fn the_dodge_leads_into_an_attack() {
    let trace = play("dodge_attack");
    assert_eq!(trace.hits_taken(), ["0.15 0 State.Invulnerable"]);
    assert_eq!(trace.abilities(), ["0 dodge", "0.35 dodge_stab"]);
    assert_eq!(trace.hits(), ["0.5 18"]);
}

#[test]
fn the_dodge_keeps_the_place_in_the_string() {
    let trace = play("dodge_offset");
    assert_eq!(trace.abilities(), ["0 blade_cut", "0.35 blade_return", "0.7 dodge", "1.3 blade_finish"]);
    assert!(!trace.has("combo_reset"));
}

#[test]
fn only_a_timely_parry_opens_the_riposte() {
    let trace = play("parry_riposte");
    assert_eq!(trace.hits_taken(), ["0.15 0 State.Parrying"]);
    assert_eq!(trace.lines("hit", &["ability", "damage"]), ["0.55 riposte 50"]);

    let early = play("parry_too_early");
    assert_eq!(early.hits_taken(), ["0.25 20"]);
    assert_eq!(early.lines("ability_ended", &["ability", "cancelled"]), ["0.25 parry true"]);
    assert_eq!(early.expired(), ["0.45 light blocked_tag State.Hitstun"]);
}
