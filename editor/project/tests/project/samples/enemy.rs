//! The ogre, which the game drives.

use super::{Trace, open};

fn play(recording: &str) -> Trace {
    Trace::of("enemy", recording)
}

#[test]
fn one_request_plays_a_whole_string_with_no_input() {
    assert!(open("enemy").project().settings().inputs.is_empty());
    let trace = play("default_string");
    assert_eq!(trace.abilities(), ["0 roar", "0.8 swipe", "2 backhand"]);
    assert_eq!(trace.hits(), ["1.3 15", "2.4 15"]);
    assert_eq!(trace.lines("combo_completed", &["combo"]), ["3.2 maul"]);
}

#[test]
fn a_request_respects_the_window() {
    let trace = play("requested_overhead");
    assert_eq!(trace.lines("request_refused", &["reason", "by"]), ["0.4 early 0.3"]);
    assert_eq!(trace.steps(), ["0 swipe", "0.8 overhead"]);
    assert_eq!(trace.lines("step_event", &["tag"]), ["1.3 Cue.Telegraph"]);
    assert_eq!(trace.hits(), ["0.5 15", "1.7 40"]);
}

#[test]
fn a_staggered_target_can_be_grabbed() {
    assert_eq!(play("requested_grab").steps(), ["0 swipe", "0.7 backhand", "1.4 grab"]);
}

#[test]
fn a_granted_combo_outranks_the_default_one() {
    let steps = play("second_phase").lines("step_entered", &["combo", "step"]);
    assert_eq!(steps, ["0.8 rampage left", "1.3 rampage right", "1.8 rampage overhead"]);
}

#[test]
fn a_hit_stops_the_swipe_but_not_the_armoured_overhead() {
    let trace = play("stagger_and_armour");
    assert_eq!(trace.hits_taken(), ["0.3 20", "2.3 10 State.Armoured"]);
    assert_eq!(trace.lines("combo_reset", &["reason"]), ["0.3 cancelled"]);
    assert_eq!(trace.hits(), ["1.5 15", "2.7 40"]);
}

#[test]
fn death_drops_the_swing_and_the_ogre_comes_back() {
    let trace = play("slain");
    assert_eq!([trace.lines("died", &[]), trace.lines("respawned", &[])], [["0.3"], ["3.3"]]);
    assert_eq!(trace.hits(), ["4.8 15", "5.9 15"]);
}
