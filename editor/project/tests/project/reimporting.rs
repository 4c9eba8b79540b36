//! Importing a sheet into a project that already has its moves.

use combowright_project::export::Target;
use combowright_project::import::Effect;
use combowright_project::import::moves::Options;
use serde_json::json;

use crate::exporting::export;
use crate::fixture::{empty, small};
use crate::importing::{after, lines};

#[test]
fn new_transitions_are_added_to_the_combo_that_is_there() {
    let header = "Name,Startup,Active,Recovery,Damage,Input,Cancels into";
    let mut fixture = empty();
    fixture.sheet(&format!("{header}\njab,6,3,15,1,light,cross\ncross,6,3,15,10,light,"), &Options::default());
    fixture.patch(json!({ "combo/jab/steps/cross/position": [7, 9], "combo/jab/entry/0/priority": 4 }));
    let first_transition = fixture.value("combo/jab/entry/0");

    let rows = "jab,6,3,15,1,light,cross|kick\ncross,6,3,15,10,light,kick\nkick,6,3,15,100,heavy,knee\nknee,6,3,15,1000,light,";
    let plan = fixture.sheet(&format!("{header}\n{rows}"), &Options::default());

    assert!(lines(&plan, Effect::Added).contains(&"the transition from cross to kick, in combo \"jab\""));
    assert_eq!(fixture.play("0 light; 12f light; 24f heavy; 36f light").damage(), 1111.0);
    assert_eq!(fixture.play("0 light; 12f heavy").damage(), 101.0);
    assert_eq!(fixture.value("combo/jab/entry/0"), first_transition);
    assert_eq!(fixture.value("combo/jab/steps/cross/position"), json!([7.0, 9.0]));
    assert_eq!(fixture.project().combos().count(), 1);
    assert_eq!(fixture.codes(), [""; 0]);
}

#[test]
fn a_new_transition_leads_to_the_step_that_plays_its_move_whatever_its_id() {
    let mut fixture = small();

    fixture.sheet("Name,Input,Cancels into\njab,L,cross|hook\ncross,L,hook\nhook,H,", &Options::default());

    assert_eq!(fixture.value("combo/c/entry/1/to"), "three");
    assert_eq!(fixture.project().combo("c").unwrap().steps.len(), 2);
}

#[test]
fn a_handshake_that_another_opener_shares_is_left_alone() {
    let mut fixture =
        small().with(json!({ "ability/poke": { "montage": { "length": 1 }, "combo": { "defaults": ["c"] } } }));
    let shared = fixture.value("combo/c");

    fixture.sheet("Name,Input,Cancels into\njab,L,hook\nhook,H,", &Options::default());

    assert_eq!(fixture.value("combo/c"), shared);
    assert_eq!(fixture.value("ability/jab/combo/defaults"), json!(["c", "jab"]));
    assert_eq!(fixture.play("0 L; 0.5 H").damage(), 40.0);
}

#[test]
fn hits_follow_a_later_sheet_and_keep_what_it_does_not_say() {
    let mut fixture = after(&["Name,Startup,Active,Recovery,Damage / a,5,2*3*4,10,10x3"]);
    fixture.patch(json!({ "ability/a/hits/1/hitstun": 0.5 }));

    fixture.sheet("Name,Startup,Active,Recovery,Damage\na,6,2(4)3,10,\"5, 7\"", &Options::default());

    assert_eq!(fixture.hits("a"), ["7-8 for 5", "13-15 for 7"]);
    assert_eq!(fixture.frame_data("a"), [6.0, 9.0, 10.0, 25.0, 12.0]);
    assert_eq!(fixture.value("ability/a/hits/1/hitstun"), 0.5);
}

#[test]
fn a_sheets_numbers_are_as_played_for_an_ability_that_is_sped_up_and_multiplied() {
    let mut fixture = after(&["Name,Startup,Active,Recovery,Damage / a,5,3,10,10"]);
    fixture.patch(json!({ "ability/a/play_rate": 2, "ability/a/multiplier": 2 }));

    fixture.sheet("Name,Startup,Active,Recovery,Damage,Cancel\na,6,3*3,12,\"10, 30\",13-21", &Options::default());

    assert_eq!(fixture.frame_data("a"), [6.0, 6.0, 12.0, 24.0, 40.0]);
    assert_eq!(fixture.hits("a"), ["13-18 for 5", "19-24 for 15"]);
    assert_eq!(fixture.value("ability/a/combo/window"), json!({ "open": 0.4, "close": 0.7 }));
}

#[test]
fn an_exported_sheet_keeps_chords() {
    let fixture = small().with(json!({
        "character/hero/abilities/0/chords": ["H"],
        "combo/c/entry/0/chords": ["H"],
        "combo/c/entry/0/direction": "forward"
    }));

    export(&fixture, Target::Sheet);
    let sheet = fixture.text("out/moves.csv");
    let mut fresh = empty();
    fresh.sheet(&sheet, &Options::default());

    assert!(sheet.contains(",H + L,cross") && sheet.contains(",forward + H + L,hook"), "{sheet}");
    assert_eq!(fresh.value("character/hero/abilities/0/chords"), json!(["H"]));
    assert_eq!(fresh.value("combo/jab/entry/0/chords"), json!(["H"]));
    assert_eq!(fresh.value("combo/jab/entry/0/direction"), "forward");
}
