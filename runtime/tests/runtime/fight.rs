//! A fight: space, blows between real characters, poise and projectiles.

use combowright_runtime::{Error, Playback, PlaybackError, TargetId};
use serde_json::{Value, json};

use crate::fixture::{Fixture, fixture};

/// Every move can be interrupted, `guard` blocks from the front, and `parry` parries for 0.3 s.
pub fn duel() -> Fixture {
    let flinches = json!({ "tags": { "cancelled_by": ["State.Hitstun", "State.Staggered"] } });
    let staggers = json!([{ "on": "target", "tags": ["State.Staggered"], "seconds": 1 }]);
    let window = |tag: &str| json!({ "length": 1, "windows": [{ "tag": tag, "start": 0, "end": 0.3 }] });
    fixture()
        .ability("jab", flinches.clone())
        .ability("cross", flinches.clone())
        .ability("hook", flinches)
        .ability(
            "guard",
            json!({ "montage": { "length": 1 }, "activation": "while_held", "tags": { "owned": ["Blocking"] } }),
        )
        .ability("parry", json!({ "montage": window("Parrying") }))
        .ability("dodge", json!({ "montage": window("Invulnerable") }))
        .bind(json!({ "ability": "guard", "input": "Input.H" }))
        .bind(json!({ "ability": "parry" }))
        .settings(json!({ "defences": [
            { "tag": "Invulnerable", "damage": 0 },
            { "tag": "Parrying", "damage": 0, "applies": staggers },
            { "tag": "Blocking", "block": true, "damage": 0.1, "arc": 120, "knockback": 0.5 },
            { "tag": "Armoured", "damage": 0.5 }
        ] }))
}

/// Where someone stands after that many milliseconds, to the millimetre.
pub fn position(fixture: &Fixture, script: &str, actor: u64, millis: i64) -> [f64; 2] {
    let body = fixture.played_to(script, millis).fight().unwrap().body(TargetId(actor)).unwrap();
    body.position.map(|metres| (metres * 1000.0).round() / 1000.0)
}

fn with_poise(fixture: Fixture) -> Fixture {
    fixture.hero(json!({ "attributes": { "Poise": 25 }, "stagger": 0.5 }))
}

fn reacts(on: &str, action: Value) -> Value {
    json!({ "events": [{ "on": format!("Augment.Event.{on}"), "actions": [action] }] })
}

#[test]
fn a_hit_lands_when_its_sector_touches_the_body_and_otherwise_says_how_far_short_it_fell() {
    let at = |x| duel().hit("jab", json!({ "reach": 1.2 })).against("foe", [x, 0.0], "").play("0 L");

    assert_eq!(at(1.6).of("hit actor target_name damage"), "0.2 player foe 10");
    assert_eq!(at(1.6).of("hit_taken actor attacker_name damage"), "0.2 foe player 10");
    assert_eq!(at(1.85).of("hit_missed reason short_by target_name"), "0.2 out_of_reach 0.25 foe");
    assert!(at(1.6).0.iter().all(|line| line["actor"].is_string()));
}

#[test]
fn a_hit_with_no_reach_reaches_the_opponent_alone() {
    let trace = duel().against("far", [50.0, 0.0], "").against("near", [-30.0, 0.0], "").play("0 L");

    assert_eq!(trace.of("hit target_name"), "0.2 near");
}

#[test]
fn an_arc_touches_the_edge_of_a_body_and_misses_one_further_round() {
    // The player still faces along x at time 0. The body's edge is 30 degrees from its centre.
    let with_arc =
        |arc| duel().hit("jab", json!({ "reach": 2, "arc": arc })).against("foe", [0.0, 0.8], "").play("0 L");

    assert_eq!(with_arc(121).hits(), "0.2 10");
    assert_eq!(with_arc(60).of("hit_missed reason short_by arc_needed"), "0.2 outside_arc 0.29282 120");
}

#[test]
fn a_character_turns_between_moves_and_during_one_only_if_it_tracks() {
    let sidestep = json!({ "travel": [{ "t": 0.1, "right": 1.5 }] });
    let narrow = duel()
        .hit("jab", json!({ "reach": 3, "arc": 10 }))
        .ability("parry", sidestep)
        .settings(json!({ "defences": [] }));
    let against = |fixture: Fixture| fixture.against("foe", [1.5, 0.0], "0.55 activate parry");
    let tracking = |tracking: Value| against(narrow.clone().ability("jab", json!({ "tracking": tracking })));

    assert_eq!(against(narrow.clone()).play("0.5 L").of("hit_missed reason"), "0.7 outside_arc");
    assert_eq!(against(narrow.clone()).play("0.7 L").hits(), "0.9 10");
    assert_eq!(tracking(json!({})).play("0.5 L").hits(), "0.7 10");
    assert_eq!(tracking(json!({ "rate": 400 })).play("0.5 L").hits(), "0.7 10");
    assert_eq!(tracking(json!({ "rate": 90 })).play("0.5 L").hits(), "");
    assert_eq!(tracking(json!({ "until": 0.05 })).play("0.5 L").hits(), "");
}

#[test]
fn travel_is_linear_between_its_keys_and_follows_the_montage() {
    let travel = json!({ "travel": [{ "t": 0.2, "forward": 1 }, { "t": 0.6, "forward": 1, "right": 2 }] });
    let fixture = duel().ability("parry", travel).against("foe", [9.0, 0.0], "");
    let fast = fixture.clone().ability("parry", json!({ "play_rate": 2 }));

    assert_eq!(position(&fixture, "0 activate parry", 0, 100), [0.5, 0.0]);
    assert_eq!(position(&fixture, "0 activate parry", 0, 400), [1.0, -1.0]);
    assert_eq!(position(&fixture, "0 activate parry", 0, 900), [1.0, -2.0]);
    assert_eq!(position(&fast, "0 activate parry", 0, 200), [1.0, -1.0]);
    assert_eq!(position(&fixture, "0 activate parry; 0.1 hitstop 0.3", 0, 400), [0.5, 0.0]);
    assert_eq!(position(&fixture, "0 activate parry; 0.1 command cancel_ability; 1 L", 0, 900), [0.5, 0.0]);
}

#[test]
fn root_motion_and_the_stick_move_the_body() {
    let push = json!({ "root_motion": { "duration": 0.5, "strength": 400, "direction": "back", "curve": [1, 0] } });
    let fixture = duel().ability("parry", push).against("foe", [9.0, 0.0], "");
    let in_metres = fixture.clone().settings(json!({ "root_motion_units": 50 }));

    assert_eq!(position(&fixture, "0 activate parry", 0, 900), [-1.0, 0.0]);
    assert_eq!(position(&in_metres, "0 activate parry", 0, 900), [-2.0, 0.0]);
    assert_eq!(position(&fixture, "0 direction forward; 0.5 direction neutral; 1 L", 0, 900), [1.5, 0.0]);
}

#[test]
fn a_window_lands_within_a_tick_of_the_moment_that_it_touches() {
    let lunge = duel().ability("jab", json!({ "travel": [{ "t": 1, "forward": 3 }] }));
    let at = |x| lunge.clone().hit("jab", json!({ "reach": 1, "until": 0.8 })).against("foe", [x, 0.0], "").play("0 L");

    let landed = at(2.93).of("hit").parse::<f64>().unwrap();
    assert!((0.51..=0.51 + 1.0 / 120.0).contains(&landed), "{landed}");
    assert_eq!(at(4.3).of("hit_missed short_by"), "0.8 0.5");
}

#[test]
fn bodies_do_not_pass_through_each_other_however_fast() {
    for seconds in [0.001, 0.5] {
        let dash = json!({ "travel": [{ "t": seconds, "forward": 30 }] });
        let fixture = duel().ability("parry", dash).against("foe", [3.0, 0.0], "");

        assert_eq!(position(&fixture, "0 activate parry", 0, 900), [2.2, 0.0]);
        assert_eq!(position(&fixture, "0 activate parry", 1, 900), [3.0, 0.0]);
    }
}

#[test]
fn knockback_is_away_from_the_attacker_and_over_with_the_hitstun() {
    let pushed =
        |patch: Value| duel().hit("jab", json!({ "knockback": 1 })).hit("jab", patch).against("foe", [0.0, 2.0], "");
    let stunning = pushed(json!({ "hitstop": 0.1, "hitstun": 0.1 }));

    assert_eq!(position(&stunning, "0 L", 1, 300), [0.0, 2.0]);
    assert_eq!(position(&stunning, "0 L", 1, 400), [0.0, 3.0]);
    assert_eq!(position(&pushed(json!({})), "0 L", 1, 200), [0.0, 3.0]);
}

#[test]
fn the_next_hit_falls_short_by_the_knockback() {
    let fixture = duel()
        .hit("jab", json!({ "reach": 1.2, "knockback": 0.6, "hitstun": 0.5 }))
        .hit("cross", json!({ "reach": 1.2 }));

    let trace = fixture.against("foe", [1.5, 0.0], "").play("0 L; 0.4 L");

    assert_eq!(trace.of("hit_missed ability short_by"), "0.7 cross 0.5");
}

#[test]
fn a_blow_freezes_and_stuns_the_one_who_takes_it() {
    let fixture =
        duel().hit("jab", json!({ "hitstop": 0.1, "hitstun": 0.3 })).hero(json!({ "attributes": { "Armor": 100 } }));

    let trace = fixture.against("foe", [1.5, 0.0], "0.1 L; 0.55 L").play("0 L");

    assert_eq!(trace.of("hitstop actor").split("; ").take(2).collect::<Vec<_>>(), ["0.2 player", "0.2 foe"]);
    assert_eq!(trace.of("ability_activated actor"), "0 player; 0.1 foe; 0.6 foe");
    assert_eq!(trace.of("hit actor damage"), "0.2 player 5; 0.8 foe 5");
}

#[test]
fn two_blows_in_one_instant_trade_even_if_both_kill() {
    let trade = |patch: Value| duel().hit("jab", patch).against("foe", [1.5, 0.0], "0 L").play("0 L");

    assert_eq!(trade(json!({ "hitstun": 0.3 })).of("hit_taken actor"), "0.2 player; 0.2 foe");
    assert_eq!(trade(json!({ "hitstun": 0.3, "at": 0 })).of("hit_taken actor"), "0 player; 0 foe");
    assert_eq!(trade(json!({ "damage": 100 })).of("died actor"), "0.2 player; 0.2 foe");
}

#[test]
fn a_block_takes_chip_damage_blockstun_and_its_share_of_the_knockback() {
    let applies = json!([{ "on": "target", "tags": ["Airborne"], "seconds": 1 }]);
    let hit =
        json!({ "hitstun": 1, "blockstun": 0.3, "hitstop": 0.1, "knockback": 1, "poise": 99, "applies": applies });
    let fixture = with_poise(duel()).hit("jab", hit).against("foe", [1.5, 0.0], "0 H; 0.25 release H; 0.55 L");

    let trace = fixture.play("0 L");

    assert!(trace.of("hit actor damage poise defence").starts_with("0.2 player 1 0 Blocking"));
    assert!(
        trace
            .of("tag_applied actor tag duration")
            .starts_with("0.2 foe State.Blockstun 0.4; 0.2 foe Blocking 0.4; 0.8")
    );
    assert_eq!(trace.of("ability_activated actor ability"), "0 player jab; 0 foe guard; 0.6 foe jab");
    assert_eq!(position(&fixture, "0 L", 1, 600), [2.0, 0.0]);
}

#[test]
fn a_block_does_not_meet_a_blow_from_behind() {
    let fixture = duel().against("front", [1.0, 0.0], "0 L").against("rear", [-2.0, 0.0], "0.1 L");

    assert_eq!(fixture.play("0 H; 0.9 release H").of("hit_taken attacker_name damage"), "0.2 front 1; 0.3 rear 10");
}

#[test]
fn a_hit_that_is_stopped_confirms_nothing() {
    let confirm = duel().entry(json!({ "requires": { "kind": "hits" } }));
    let steps = |script| confirm.clone().against("foe", [1.5, 0.0], script).play("0 L; 0.4 L").steps();

    assert_eq!(steps("0 add_tag Armoured"), "0.4 two");
    assert_eq!(steps("0 H; 0.9 release H"), "");
    assert_eq!(steps("0 D"), "");
}

#[test]
fn a_parry_acts_on_the_one_who_struck() {
    let fixture = duel().against("near", [1.0, 0.0], "0.3 L").against("striker", [-3.0, 0.0], "0 L");

    let trace = fixture.play("0 activate parry");

    assert_eq!(trace.of("hit actor damage defence"), "0.2 striker 0 Parrying; 0.5 near 10");
    assert_eq!(trace.of("ability_ended actor cancelled"), "0.2 striker true; 1 player false; 1.3 near false");
}

#[test]
fn broken_poise_staggers_cancels_and_then_refills() {
    let unflinching = with_poise(fixture()).hit("jab", json!({ "poise": 15 })).hit("cross", json!({ "poise": 15 }));

    let trace = unflinching.against("foe", [1.5, 0.0], "0.6 L; 0.8 L; 1.15 L").play("0 L; 0.4 L");

    assert_eq!(trace.of("poise_broken actor duration attacker_name ability"), "0.7 foe 0.5 player cross");
    assert_eq!(trace.of("press_expired actor reason tag"), "0.9 foe blocked_tag State.Staggered");
    assert_eq!(trace.of("hit actor"), "0.2 player; 0.7 player; 1.4 foe");
    let changes = trace.0.iter().filter(|line| line["attribute"] == "Poise" && line["actor"] == "foe");
    let changes: Vec<_> = changes.map(|line| format!("{} {}", line["t"], line["to"])).collect();
    assert_eq!(changes, ["0.2 10.0", "0.7 0.0", "1.2 25.0"]);
}

#[test]
fn augments_on_both_sides_hear_of_broken_poise() {
    let custom = |name: &str| json!({ "kind": "custom", "name": name });
    let fixture = with_poise(duel())
        .hit("jab", json!({ "poise": 25 }))
        .augment("gloat", reacts("OnPoiseBroken", custom("gloat")))
        .augment("wince", reacts("OnStaggered", custom("wince")))
        .loadout(&["gloat", "wince"]);

    let trace = fixture.against("foe", [1.5, 0.0], "").play("0 L");

    assert_eq!(trace.of("augment_action actor name target_name"), "0.2 foe wince player; 0.2 player gloat foe");
}

#[test]
fn a_game_with_its_own_physics_hands_over_the_same_blow() {
    let hit = |bearing: u32| {
        let hit =
            json!({ "damage": 10, "poise": 30, "hitstop": 0.1, "hitstun": 0.2, "knockback": 2, "bearing": bearing });
        with_poise(duel()).play(&format!("0 H; 0.1 take_hit {hit}; 0.9 release H"))
    };

    assert_eq!(hit(50).of("hit_taken damage defence knockback"), "0.1 1 Blocking 1");
    assert_eq!(hit(70).of("knocked_back distance after duration"), "0.1 2 0.1 0.2");
    assert_eq!(hit(70).of("poise_broken"), "0.1");
}

#[test]
fn a_projectile_flies_to_the_first_body_or_to_the_end_of_its_range() {
    let bolt = duel().hit("jab", json!({ "hitstop": 0.1, "projectile": { "speed": 10, "range": 6 } }));

    let landed = bolt.clone().against("a", [8.0, 0.0], "").against("b", [5.4, 0.0], "").play("0 L; 0.3 D");
    assert_eq!(landed.of("projectile_launched speed range"), "0.2 10 6");
    assert_eq!(landed.of("hit target_name damage"), "0.7 b 10");
    assert_eq!(landed.of("hitstop actor"), "0.7 b");
    let short = bolt.clone().against("foe", [7.0, 0.0], "").play("0 L");
    assert_eq!(short.of("hit_missed reason short_by"), "0.8 out_of_reach 0.6");
    assert_eq!(bolt.play("0 L").hits(), "0.2 10", "a stand-in target has no place to fly to");
}

#[test]
fn an_augment_searches_by_real_distance_and_launches_projectiles() {
    let actions = json!([
        { "kind": "find_targets", "max_targets": 5, "radius": 5 },
        { "kind": "launch_projectile", "damage": 7, "speed": 10 }
    ]);
    let fixture =
        duel().augment("volley", json!({ "events": [{ "on": "Augment.Event.OnActivate", "actions": actions }] }));
    let fixture = fixture.loadout(&["volley"]);
    let crowd = fixture.clone().against("a", [0.0, 4.4], "").against("b", [2.4, 0.0], "").against("c", [-5.1, 0.0], "");

    assert_eq!(crowd.play("0 L").of("augment_damage target_name damage"), "0.2 b 7; 0.4 a 7");
    assert_eq!(fixture.play("0 L").of("augment_damage damage"), "0 7");
}

#[test]
fn ticks_hurt_a_real_character_and_count_for_the_augment_that_applied_them() {
    let bleed = json!({ "duration": 5, "ticks": [{ "attribute": "Health", "amount": -45 }] });
    let fixture = duel()
        .settings(json!({ "combat_events": true }))
        .with(json!({ "effects": { "bleed": bleed } }))
        .augment("barbs", reacts("OnHit", json!({ "kind": "apply_effect", "on": "target", "effect": "bleed" })))
        .augment("trophy", reacts("OnKill", json!({ "kind": "custom", "name": "trophy" })))
        .loadout(&["barbs", "trophy"])
        .against("foe", [1.5, 0.0], "");

    let bled = fixture.play("0 L");
    assert_eq!(
        bled.of("effect_damage actor augment damage target_name"),
        "1.2 player barbs 45 foe; 2.2 player barbs 45 foe"
    );
    assert_eq!(bled.of("died actor"), "2.2 foe");
    assert_eq!(bled.of("augment_action actor name"), "2.2 player trophy");
    assert_eq!(
        fixture.clone().hit("jab", json!({ "damage": 100 })).play("0 L").of("augment_action name"),
        "0.2 trophy"
    );

    let mut explained = Playback::new(fixture.library(), &fixture.recording("0 L")).unwrap();
    explained.explain();
    let lines = explained.finish().unwrap().into_iter().map(|event| event.to_json(&fixture.library()));
    assert!(lines.filter(|line| line["event"] == "augment_verdict").count() >= 2);
}

#[test]
fn a_transition_sees_the_tags_of_its_opponent_change() {
    let waits = duel().entry(json!({ "kind": "auto", "target_tags": { "none": ["Invulnerable"] } }));

    assert_eq!(waits.against("foe", [1.5, 0.0], "0.25 D").play("0 L").steps(), "0.55 two");
}

#[test]
fn the_others_hit_each_other_unless_the_recording_says_not() {
    let fixture = duel().hit("jab", json!({ "reach": 2 })).against("a", [1.0, 0.0], "0 L").against("b", [2.0, 0.0], "");

    assert_eq!(fixture.play("").of("hit target_name"), "0.2 player; 0.2 b");
    assert_eq!(fixture.recording_with(json!({ "friendly_fire": false })).play("").of("hit target_name"), "0.2 player");
}

#[test]
fn a_fight_that_cannot_be_played_says_who_is_at_fault() {
    let error = |fixture: Fixture| Playback::new(fixture.library(), &fixture.recording("")).unwrap_err();
    let named = |name: &str| duel().with_other(json!({})).with_other(json!({ "name": name }));

    for name in ["foe", "player", ""] {
        let PlaybackError::Other { index: 1, error, .. } = error(named(name)) else { panic!("{name}") };
        assert_eq!(*error, PlaybackError::Character(Error::NameTaken(name.into())));
    }
    let unknown = duel().with_other(json!({ "character": "orc" }));
    assert_eq!(error(unknown).to_string(), "others[0]: there is no character named \"orc\"");
    let bad_cue = duel().against("foe", [1.0, 0.0], "0 L; 1 Z");
    assert_eq!(error(bad_cue).to_string(), "others[0]: inputs[1]: there is no input named \"Z\"");
    let crowd = duel().recording_with(json!({ "others": vec![json!({}); 1001] }));
    assert!(error(crowd).to_string().contains("at most 1000 others"));
}
