//! What the editor says of a fight: each hit's verdict and its mends, the lanes, live play, the moves table and routes.

use combowright_project::analysis::Opponent;
use combowright_project::analysis::moves::{Adjustment, Column, Figure, Move, Punish, Sparring};
use combowright_project::analysis::preview::hits::{HitOutcome, HitVerdict};
use combowright_project::analysis::preview::{Replay, Stun};
use combowright_project::analysis::routes::{Bound, Routes};
use combowright_project::editing::fights::with_opponent;
use combowright_runtime::Time;
use serde_json::json;

use crate::fixture::{Fixture, place, sample, samples_folder};

fn replay(fixture: &Fixture, recording: &str) -> Replay {
    Replay::new(fixture.library(), fixture.project().recording(recording).unwrap()).unwrap()
}

fn verdicts(fixture: &Fixture, recording: &str) -> Vec<HitVerdict> {
    let hits = replay(fixture, recording).hits;
    (0..hits.reports.len()).map(|place| hits.verdict(place, fixture.project().timebase())).collect()
}

fn headlines(fixture: &Fixture, recording: &str) -> Vec<String> {
    verdicts(fixture, recording).into_iter().map(|verdict| verdict.headline).collect()
}

/// For each mend of one hit, the verdicts once it alone is taken.
fn after_each_mend(fixture: &mut Fixture, recording: &str, hit: usize) -> Vec<Vec<HitVerdict>> {
    let mends = verdicts(fixture, recording).remove(hit).mends;
    let mut outcomes = Vec::new();
    for mend in mends {
        fixture.apply(&mend.edit);
        outcomes.push(verdicts(fixture, recording));
        fixture.undo();
    }
    outcomes
}

#[test]
fn the_knights_brute_is_the_enemy_samples_ogre() {
    let enemy = combowright_project::Workspace::open(&samples_folder().join("enemy")).unwrap();
    let knight = sample("knight");
    let (theirs, ours) = (enemy.library().bundle(), knight.library().bundle());

    assert_eq!(ours.characters["ogre"], theirs.characters["ogre"]);
    assert_eq!(ours.combos["maul"], theirs.combos["maul"]);
    for (name, ability) in &theirs.abilities {
        assert_eq!(ours.abilities[name].hits, ability.hits, "{name}");
        assert_eq!(ours.abilities[name].travel, ability.travel, "{name}");
    }
}

#[test]
fn a_whiff_after_knockback_says_by_how_much_and_each_mend_makes_it_land() {
    let mut fixture = sample("knight");
    let chop = verdicts(&fixture, "fight_whiff").remove(2);

    // The brute's centre is at 1.6 + 0.6 + 0.8, the knight's at 3 × 0.2, and the body is 0.6 m round.
    assert_eq!(chop.headline, "chop fell 0.3 m short");
    assert_eq!(chop.detail, "It would land with a reach of 1.8 m, or 0.3 m less knockback on backslash.");
    assert_eq!(chop.place, place("ability/chop/hits/0/reach"));
    let mended = after_each_mend(&mut fixture, "fight_whiff", 2);
    assert_eq!(mended.len(), 2);
    for verdicts in mended {
        assert!(verdicts[2].headline.starts_with("chop landed"), "{verdicts:?}");
    }
}

#[test]
fn a_hit_that_passes_wide_is_mended_by_its_arc() {
    let mut fixture = sample("knight").with(json!({
        "recording/fight_trade/others": [{ "name": "brute", "character": "ogre", "position": [0, 1.5] }],
    }));

    assert!(headlines(&fixture, "fight_trade")[0].ends_with("wide"));
    assert_eq!(verdicts(&fixture, "fight_trade")[0].place, place("ability/slash/hits/0/arc"));
    assert_eq!(after_each_mend(&mut fixture, "fight_trade", 0)[0][0].headline, "slash landed for 10");
}

#[test]
fn a_string_says_where_it_staggers_or_how_much_poise_it_lacks() {
    let mut fixture = sample("knight");

    assert!(headlines(&fixture, "fight_stagger")[2].starts_with("cleave staggered brute"));
    // 40 less 5, 5 and 15.
    assert!(verdicts(&fixture, "fight_punish")[2].detail.contains("The string ends 15 poise short of a stagger."));
    let mended = after_each_mend(&mut fixture, "fight_punish", 2).pop().unwrap();
    assert!(mended[2].headline.starts_with("chop staggered brute"), "{mended:?}");
}

#[test]
fn a_punish_gives_the_recovery_that_was_left_and_the_hitstun_that_is_safe() {
    let mut fixture = sample("knight");
    let pound = verdicts(&fixture, "fight_punish").remove(3);

    assert_eq!(pound.headline, "brute's pound hit knight for 10");
    assert!(pound.detail.starts_with("A punish: chop had 3f of recovery left."), "{pound:?}");
    let mended = after_each_mend(&mut fixture, "fight_punish", 3).remove(0);
    assert!(mended.iter().all(|verdict| !verdict.detail.contains("punish")), "{mended:?}");
}

#[test]
fn blocks_trades_and_parries_are_told_apart() {
    use HitOutcome::*;
    let fixture = sample("knight");
    let outcomes = |recording| Vec::from_iter(replay(&fixture, recording).hits.reports.iter().map(|hit| hit.outcome));

    assert_eq!(outcomes("fight_blocked"), [Blocked; 3]);
    assert_eq!(outcomes("fight_trade"), [Traded; 2]);
    assert_eq!(headlines(&fixture, "fight_blocked")[0], "slash was blocked by brute, for 1 chip");
    assert_eq!(
        headlines(&fixture, "fight_parry"),
        ["flanker's swipe was parried by knight", "brute's swipe hit knight for 15"]
    );
}

#[test]
fn a_parry_staggers_the_one_who_struck_and_not_the_one_who_is_faced() {
    let lanes = replay(&sample("knight"), "fight_parry").fight.unwrap();
    let stuns = |name: &str| {
        let fighter = lanes.fighters.iter().find(|fighter| fighter.name == name).unwrap();
        Vec::from_iter(fighter.stuns.iter().map(|span| (span.what, span.start.seconds())))
    };

    assert_eq!([stuns("flanker"), stuns("brute")], [vec![(Stun::Staggered, 0.5)], vec![]]);
}

#[test]
fn a_blow_on_the_player_names_the_frames_on_which_a_dodge_escapes_it() {
    let mut fixture = sample("knight");
    let timebase = fixture.project().timebase();
    let before = replay(&fixture, "fight_grabbed");
    let escape = before.escape_from(&before.hits.reports[0], timebase).unwrap();
    let last: f64 = escape.split(' ').filter_map(|word| word.strip_suffix('f')?.parse().ok()).next_back().unwrap();
    let mut is_hit_with_dodge_on = |frame: f64| {
        fixture.patch(json!({ "recording/fight_grabbed/inputs": [{ "t": timebase.time(frame), "press": "dodge" }] }));
        replay(&fixture, "fight_grabbed").hits.reports[0].outcome.has_landed()
    };

    assert!(escape.starts_with("Pressing dodge from "), "{escape}");
    assert_eq!([is_hit_with_dodge_on(last), is_hit_with_dodge_on(last + 1.0)], [false, true]);
}

#[test]
fn the_lanes_have_each_characters_poise_and_distance() {
    let replay = replay(&sample("knight"), "fight_stagger");
    let brute = &replay.fight.as_ref().unwrap().fighters[1];
    let poise: Vec<_> = brute.lanes.attributes["Poise"].iter().map(|&(_, poise)| poise).collect();

    assert_eq!(poise, [40.0, 35.0, 30.0, 0.0, 40.0]);
    assert_eq!(brute.distance[0], (Time::ZERO, 1.6));
    // Pushed 0.6, 0.8 and 1, and followed for 0.2, 0.2 and 0.6.
    assert!((brute.distance.last().unwrap().1 - 3.0).abs() < 1e-9);
    assert_eq!(replay.lanes.hits.len(), 3);
}

#[test]
fn playing_on_by_the_frame_gives_what_a_whole_replay_gives() {
    let fixture = sample("knight");
    let mut recording = (**fixture.project().recording("fight_brute_attacks").unwrap()).clone();
    recording.inputs = fixture.project().recording("thrust_loop").unwrap().inputs.clone();
    let whole = Replay::new(fixture.library(), &recording).unwrap();
    let mut cues = std::mem::take(&mut recording.inputs);
    let mut live = Replay::live(fixture.library(), &recording).unwrap();

    for frame in 0..=750 {
        let to = Time::from_millis(16 * frame);
        let due: Vec<_> = cues.extract_if(.., |cue| cue.t <= to).collect();
        live.play_on(&due, to);
    }

    let presses = |replay: &Replay| {
        let mut presses = Vec::from_iter(replay.verdicts.iter().map(|it| (it.pressed_at, it.headline.clone())));
        presses.sort();
        presses
    };
    assert!(whole.hits.reports.len() > 5);
    assert_eq!(live.events, whole.events);
    assert_eq!(presses(&live), presses(&whole));
}

#[test]
fn the_moves_table_has_reach_and_advantage_on_block_and_both_can_be_typed() {
    let mut fixture = sample("knight");
    let key = place("ability/chop").key;
    let figure = |fixture: &Fixture, column| Move::of(fixture.project(), &key).unwrap().figures[&column];

    // 0.15 s of blockstun, with 0.55 s of the move to go.
    assert_eq!(figure(&fixture, Column::OnBlock), Figure::Time(Time::from_millis(-400)));
    assert_eq!(figure(&fixture, Column::Reach), Figure::Number(1.5));
    for (column, text) in [(Column::OnBlock, "=-6"), (Column::Reach, "+0.25")] {
        let adjustment = Adjustment::parse(text, &column, fixture.project().timebase()).unwrap();
        let edit = Move::of(fixture.project(), &key).unwrap().adjust(fixture.project(), &column, adjustment);
        fixture.apply(&edit.unwrap());
    }
    assert_eq!(figure(&fixture, Column::OnBlock), Figure::Time(Time::from_millis(-100)));
    assert_eq!(fixture.value("ability/chop/hits/0/reach"), 1.75);
}

#[test]
fn retiming_a_move_takes_its_travel_along() {
    let mut fixture = sample("knight");
    let row = Move::of(fixture.project(), &place("ability/chop").key).unwrap();
    let adjustment = Adjustment::parse("+6", &Column::Startup, fixture.project().timebase()).unwrap();

    fixture.apply(&row.adjust(fixture.project(), &Column::Startup, adjustment).unwrap());

    assert_eq!(fixture.value("ability/chop/travel/1/t"), fixture.value("ability/chop/hits/0/at"));
    assert_eq!(fixture.value("ability/chop/travel/1/t"), 0.6);
}

#[test]
fn a_move_is_punished_by_the_attacks_that_land_before_it_is_over() {
    let fixture = sample("knight");
    let punishes = |distance, ability| {
        let opponent = Opponent { character: "ogre".into(), distance };
        Sparring::new(fixture.library(), Some("knight"), &opponent).unwrap().punishes(ability)
    };
    let pound = |millis| Punish { ability: "pound".into(), margin: Time::from_millis(millis) };

    // Chop has 0.55 s to go, and Pound takes 0.3 s after a hitstun of 0.2 or a blockstun of 0.15.
    let chop = punishes(None, "chop").unwrap();
    assert_eq!((chop.on_hit, chop.on_block), (vec![pound(50)], Some(vec![pound(100)])));
    assert_eq!(punishes(None, "slash").unwrap().on_hit, []);
    assert!(!punishes(Some(5.0), "chop").unwrap().reaches);
    assert_eq!(punishes(None, "dodge"), None);
}

#[test]
fn routes_against_an_opponent_are_those_that_land_and_say_what_they_do() {
    let mut fixture = sample("knight");
    let effects = |fixture: &Fixture, distance: f64, title: &str| {
        let opponent = Opponent { character: "ogre".into(), distance: Some(distance) };
        let bound = Bound { depth: 2, ..Bound::default() };
        let found = Routes::search_against(fixture.library(), "knight", Some(&opponent), bound, &|_| true).unwrap();
        let route = found.routes.iter().find(|route| route.title(fixture.library()) == title)?;
        Some(route.effects_in_words(fixture.library(), fixture.project().timebase()).join("; "))
    };

    assert_eq!(effects(&fixture, 1.6, "slash > backslash > chop"), None);
    assert!(effects(&fixture, 1.0, "slash > backslash > chop").unwrap().starts_with("can escape before chop (move 3)"));
    assert!(effects(&fixture, 1.6, "slash > backslash > cleave").unwrap().starts_with("staggered by cleave (move 3)"));
    assert_eq!(effects(&fixture, 9.0, "slash"), None);

    fixture.patch(json!({ "character/ogre/attributes/Health": 20 }));
    assert_eq!(effects(&fixture, 1.6, "slash > backslash").unwrap(), "killed by backslash (move 2)");
    assert_eq!(effects(&fixture, 1.6, "slash > backslash > cleave"), None);
}

#[test]
fn each_opponent_that_is_added_has_a_name_and_a_place_of_its_own() {
    let mut fixture = sample("knight");

    for _ in 0..9 {
        let others = with_opponent(fixture.project(), fixture.project().recording("basic_string").unwrap(), "ogre");
        fixture.patch(json!({ "recording/basic_string/others": others }));
    }

    assert_eq!(fixture.codes(), [""; 0]);
    assert_eq!(fixture.value("recording/basic_string/others/8/name"), "ogre 9");
}

#[test]
fn renaming_reaches_the_others_and_leaves_the_accepted_fights_passing() {
    use combowright_project::analysis::preview::outcome::TestResult;
    use combowright_project::{Edit, Symbol};
    let mut fixture = sample("knight");

    for (asset, name) in [("character/ogre", "troll"), ("combo/maul", "mangle"), ("ability/pound", "thump")] {
        fixture.apply(&Edit::Rename(Symbol::Asset(place(asset).key), name.into()));
    }

    assert_eq!(fixture.value("recording/fight_brute_attacks/others/0/behaviour/combo"), "mangle");
    assert_eq!(fixture.codes(), [""; 0]);
    for (key, recording) in fixture.project().recordings() {
        assert_eq!(TestResult::of(fixture.library(), recording), TestResult::Passes, "{}", key.id);
    }
}

#[test]
fn a_builds_damage_and_an_augments_activity_count_the_player_alone() {
    use combowright_project::analysis::augments::Activity;
    use combowright_project::analysis::builds::Bout;
    let dart = json!({ "on": "Augment.Event.OnActivate", "actions": [{ "kind": "launch_projectile", "damage": 7 }] });
    let fixture = sample("knight").with(json!({
        "augment/dart": { "category": "Augment.Category.Damage", "events": [dart] },
        "ability/slash/slots": [{ "category": "Augment.Category.Damage", "pool": "fixed" }],
        "character/knight/abilities/0/augments": ["dart"],
        "recording/fight_trade/others": [
            { "name": "twin", "character": "knight", "position": [5, 0], "inputs": [{ "t": 2, "press": "light" }] },
        ],
    }));
    let replay = replay(&fixture, "fight_trade");
    let bout = Bout::new(fixture.project(), fixture.library(), fixture.project().recording("fight_trade").unwrap());
    let activity = Activity::of(&replay, "dart");

    // Each slash falls short, and each dart lands.
    assert_eq!(replay.lanes.hits_taken.len(), 1);
    assert_eq!(bout.score(1).unwrap().damage, 7.0);
    assert_eq!(activity.heard.len(), 1);
    assert_eq!(activity.tallies[&place("augment/dart/events/0/actions/0")].damage, 7.0);
}

#[test]
fn a_finisher_that_needs_a_stagger_is_a_route_only_against_one_who_is_staggered() {
    let mut fixture = crate::fixture::small().with(json!({
        "settings/attributes": ["Stamina", "Poise"],
        "character/foe": { "attributes": { "Poise": 10 } },
        "ability/jab/hits/0/poise": 5,
        "ability/cross/hits/0/poise": 5,
        "combo/c/steps/two/transitions/0/target_tags": { "all": ["State.Staggered"] },
    }));
    let titles = |fixture: &Fixture| {
        let opponent = Opponent { character: "foe".into(), distance: None };
        let found = Routes::search_against(fixture.library(), "hero", Some(&opponent), Bound::default(), &|_| true);
        Vec::from_iter(found.unwrap().routes.iter().map(|route| route.title(fixture.library())))
    };

    assert_eq!(titles(&fixture), ["jab", "jab > cross", "jab > cross > hook"]);
    fixture.patch(json!({ "character/foe/attributes/Poise": 11 }));
    assert_eq!(titles(&fixture), ["jab", "jab > cross"]);
}

#[test]
fn a_projectile_that_falls_short_is_mended_by_its_range() {
    let mut fixture = sample("knight").with(json!({
        "ability/slash/hits/0/projectile": { "speed": 10, "range": 3 },
        "recording/fight_trade/others": [{ "name": "brute", "character": "ogre", "position": [5, 0] }],
    }));

    // It leaves from 0.2 m, and the body begins at 4.4.
    assert_eq!(headlines(&fixture, "fight_trade"), ["slash fell 1.2 m short"]);
    assert_eq!(after_each_mend(&mut fixture, "fight_trade", 0)[0][0].headline, "slash landed for 10");
}
