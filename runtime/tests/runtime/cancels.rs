//! Cancels that an ability lists, and what the library says can cancel a move.

use combowright_runtime::Time;
use serde_json::{Value, json};

use crate::fixture::{Fixture, fixture};

fn jab_cancelled(cancel: Value) -> Fixture {
    fixture().ability("jab", json!({ "cancels": [cancel] }))
}

#[test]
fn a_listed_cancel_is_open_between_its_times_and_a_buffered_press_waits_for_it() {
    for interrupts in [true, false] {
        let fixture = jab_cancelled(json!({ "by": "dodge", "from": 0.3, "until": 0.6 }))
            .ability("dodge", json!({ "interrupts": interrupts }));

        assert_eq!(fixture.play("0 L; 0.1 D").abilities(), "0 jab");
        assert_eq!(fixture.play("0 L; 0.25 D").abilities(), "0 jab; 0.3 dodge");
        assert_eq!(fixture.play("0 L; 0.5 D").abilities(), "0 jab; 0.5 dodge");
        assert_eq!(fixture.play("0 L; 0.6 D").abilities(), "0 jab");
    }
}

#[test]
fn a_listed_cancel_follows_the_play_rate() {
    let fixture = jab_cancelled(json!({ "by": "dodge", "from": 0.6 })).ability("jab", json!({ "play_rate": 2 }));

    assert_eq!(fixture.play("0 L; 0.25 D").abilities(), "0 jab; 0.3 dodge");
}

#[test]
fn a_listed_cancel_overrules_the_moves_own_tags_but_not_the_games() {
    let fixture = jab_cancelled(json!({ "by": "dodge" }))
        .ability("jab", json!({ "tags": { "owned": ["Attacking"] } }))
        .ability("dodge", json!({ "tags": { "blocked": ["Attacking", "Rooted"] } }));

    assert_eq!(fixture.play("0 L; 0.1 D").abilities(), "0 jab; 0.1 dodge");
    assert_eq!(fixture.play("0 L; 0.05 add_tag Rooted; 0.1 D").abilities(), "0 jab");
}

#[test]
fn the_times_that_the_library_gives_are_those_at_which_a_press_cancels() {
    let blocked = |tag: &str| fixture().ability("dodge", json!({ "tags": { "blocked": [tag] } }));
    let window = json!({ "montage": { "windows": [{ "tag": "Lock.Dodge", "start": 0.1, "end": 0.7 }] } });
    let listed = json!({ "cancels": [{ "by": "dodge", "from": 0.25, "until": 0.8 }] });
    let cases = [
        (fixture(), "0-1000"),
        (blocked("Combo.Phase.Active"), "0-200 400-1000"),
        (blocked("Lock").ability("cross", window), "0-100 700-1000"),
        (blocked("Combo.Phase.Active").ability("cross", listed), "250-800"),
        (fixture().step_two_transitions(json!([{ "to": "three", "input": "D" }])), "0-400"),
    ];
    for (fixture, expected) in cases {
        let library = fixture.library();
        let step = library.id("c").zip(library.id("two"));

        let found = library.cancel_times(library.id("hero").unwrap(), library.id("cross").unwrap(), step);

        let millis = |time: Time| (time.seconds() * 1000.0).round();
        let open = found[0].open.iter().map(|open| format!("{}-{}", millis(open.start), millis(open.end)));
        assert_eq!(open.collect::<Vec<_>>().join(" "), expected);
        for into in (50..1000).step_by(50) {
            let at = (500 + into) as f64 / 1000.0;
            let played = fixture.play(&format!("0 L; 0.5 L; {at} D")).abilities();
            let is_open = found[0].open.iter().any(|open| open.contains(&Time::from_millis(into)));
            assert_eq!(played.ends_with(&format!("; {at} dodge")), is_open, "{expected} at {into}: {played}");
        }
    }
}
