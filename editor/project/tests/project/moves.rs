//! Dragging marks, the moves table, the ripple and frame advantage.

use combowright_project::Severity;
use combowright_project::analysis::moves::{Adjustment, Column, Move, transition_advantages};
use combowright_project::editing::graph::{Graph, Node};
use combowright_project::editing::timeline::{Bar, Mark, Part, Timeline};
use combowright_runtime::Time;
use serde_json::json;

use crate::fixture::{Fixture, place, small};

fn timeline(fixture: &Fixture) -> Timeline {
    Timeline::of_node(
        Graph::new(fixture.project(), &place("combo/c").key).unwrap(),
        fixture.library(),
        &Node::Step("two".into()),
        None,
        None,
    )
    .unwrap()
}

fn advantage_from_two(fixture: &Fixture) -> Option<Time> {
    let key = place("combo/c").key;
    transition_advantages(Graph::new(fixture.project(), &key).unwrap(), &Node::Step("two".into()), None)[0]
}

fn drag(fixture: &mut Fixture, mark: Mark, millis: i64) {
    fixture.apply(&timeline(fixture).drag(mark, Time::from_millis(millis), fixture.project().timebase()).unwrap());
}

#[test]
fn startup_end_and_active_start_move_together_until_they_are_parted() {
    let mut fixture = small();
    drag(&mut fixture, Mark::StartupIntoActive, 900);
    assert_eq!(timeline(&fixture).phases, Some([400, 400, 400, 1000].map(Time::from_millis)));
    drag(&mut fixture, Mark::StartupEnd, 100);
    assert!(!timeline(&fixture).marks().contains(&Mark::StartupIntoActive));
}

#[test]
fn a_transitions_window_is_its_own_once_it_is_dragged() {
    let mut fixture = small();
    drag(&mut fixture, Mark::Bar(Bar::Transition(0), Part::Start), 600);
    assert_eq!(fixture.value("combo/c/steps/two/transitions/0/window"), json!({ "open": 0.6, "close": null }));
}

#[test]
fn no_drag_makes_marks_cross() {
    let mut fixture = small().with(json!({ "ability/cross/montage/windows": [{ "tag": "Kind", "start": 0.1, "end": 0.5 }], "ability/cross/hits/0/until": 0.4 }));
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..400 {
        let mark = random.choice(timeline(&fixture).marks()).unwrap();
        drag(&mut fixture, mark, random.i64(-200..1500));
        assert_eq!(fixture.count(Severity::Error), 0, "{mark:?}: {:?}", fixture.problems());
        assert!(!fixture.codes().contains(&"past_montage"), "{mark:?}");
    }
}

fn adjust(fixture: &mut Fixture, column: &Column, text: &str) -> f64 {
    let row = |fixture: &Fixture| Move::all(fixture.project()).into_iter().find(|row| *row.key.id == *"cross").unwrap();
    fixture.apply(
        &row(fixture)
            .adjust(fixture.project(), column, Adjustment::parse(text, column, fixture.project().timebase()).unwrap())
            .unwrap(),
    );
    row(fixture).figures[column].amount()
}

#[test]
fn added_startup_ripples_through_hits_phases_and_windows() {
    let mut fixture = small().with(json!({ "combo/c/steps/two/transitions/0/fire": 0.7 }));
    assert_eq!(adjust(&mut fixture, &Column::Startup, "+6"), 0.3);
    let paths = [
        "ability/cross/hits/0/at",
        "ability/cross/montage/length",
        "combo/c/steps/two/phases/active_end",
        "combo/c/steps/two/window/open",
        "combo/c/steps/two/transitions/0/fire",
        "combo/c/steps/three/window/open",
    ];
    assert_eq!(paths.map(|path| fixture.value(path)), [0.4, 1.1, 0.5, 0.5, 0.8, 0.4]);
}

#[test]
fn each_column_takes_the_value_that_is_typed() {
    let cases = [
        (Column::Active, "6f", 0.1),
        (Column::Recovery, "-12", 0.4),
        (Column::Total, "1.5s", 1.5),
        (Column::Damage, "+10%", 22.0),
        (Column::Cost("Stamina".into()), "7", 7.0),
        (Column::Advantage, "=-3", -0.05),
    ];
    for (column, text, figure) in cases {
        assert_eq!(adjust(&mut small(), &column, text), figure, "{column:?}");
    }
}

#[test]
fn a_link_is_a_true_combo_while_hitstun_is_left() {
    // The hit at 0.3 stuns until 0.8, and the next lands at 0.4 + 0.3.
    for (hitstun, advantage) in [(0.5, Some(100)), (0.3, Some(-100)), (0.0, None)] {
        let fixture = small().with(json!({ "ability/cross/hits/0/hitstun": hitstun }));
        assert_eq!(advantage_from_two(&fixture), advantage.map(Time::from_millis));
    }
}

#[test]
fn a_links_advantage_counts_the_speed_that_it_grants_where_there_is_a_slot() {
    for (slots, advantage) in [(json!([{ "category": "Kind", "pool": "temp" }]), 250), (json!([]), 100)] {
        let fixture = small().with(json!({ "ability/cross/hits/0/hitstun": 0.5, "ability/hook/slots": slots,
            "augment/boost/mutations": [{ "kind": "property", "target": "Ability.Property.PlayRate", "op": "multiplicative", "magnitude": 1 }],
            "combo/c/steps/two/transitions/0/grants": [{ "augments": [{ "augment": "boost" }] }] }));
        assert_eq!(advantage_from_two(&fixture), Some(Time::from_millis(advantage)));
    }
}

#[test]
fn a_retimed_montage_says_what_becomes_of_its_clip() {
    let cases = [
        ("+0", None),
        ("-6", Some("The clip's last 6f are cut off")),
        ("+3", Some("The clip's last pose holds for 3f")),
    ];
    for (change, words) in cases {
        let mut fixture =
            small().with(json!({ "ability/cross/montage/clip": { "file": "a.glb", "name": "a", "length": 1.0 } }));
        adjust(&mut fixture, &Column::Recovery, change);
        assert_eq!(timeline(&fixture).clip_misfit(fixture.project().timebase()).as_deref(), words);
    }
}

#[test]
fn setting_startup_or_active_keeps_a_clips_length_and_shifting_them_does_not() {
    let paths = [
        "ability/cross/hits/0/at",
        "combo/c/steps/two/window/open",
        "combo/c/steps/two/phases/recovery_end",
        "ability/cross/montage/length",
    ];
    let cases: [(&[_], _); 5] = [
        (&[(Column::Startup, "18")], [0.4, 0.5, 1.0, 1.0]),
        (&[(Column::Startup, "6"), (Column::Active, "18")], [0.2, 0.4, 1.0, 1.0]),
        (&[(Column::Startup, "+6")], [0.4, 0.5, 1.1, 1.1]),
        (&[(Column::Startup, "+6"), (Column::Startup, "12")], [0.3, 0.4, 1.0, 1.0]),
        (&[(Column::Startup, "72")], [1.3, 1.4, 2.0, 2.0]),
    ];
    for (changes, times) in cases {
        let mut fixture =
            small().with(json!({ "ability/cross/montage/clip": { "file": "a.glb", "name": "a", "length": 1.0 } }));
        for (column, text) in changes.iter() {
            _ = adjust(&mut fixture, column, text);
        }
        assert_eq!(paths.map(|path| fixture.value(path)), times, "{changes:?}");
    }
}
