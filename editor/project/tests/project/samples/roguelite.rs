//! Slash deals 10, and 12 with Keen Edge. The recordings begin a slash every 0.8 s, which hits 0.2 s later.

use combowright_project::analysis::builds::{Bout, Builds, Finding, Request};

use super::{Trace, open};

fn play(recording: &str) -> Trace {
    Trace::of("roguelite", recording)
}

#[test]
fn each_crit_adds_a_stack_of_bleed_and_the_ticks_are_its_augments_damage() {
    let trace = play("bleed_on_crit");
    assert_eq!(trace.hits(), ["0.2 18", "1 18", "1.8 18"]);
    let ticks = trace.lines("effect_damage", &["augment", "effect"]);
    assert!(!ticks.is_empty() && ticks.iter().all(|tick| tick.ends_with("serrated bleed")), "{ticks:?}");
}

#[test]
fn every_third_hit_strikes_twice_more() {
    let strikes = play("every_third_hit").lines("augment_damage", &["augment"]);
    assert_eq!(strikes, ["1.8 crescendo", "1.8 encore", "4.2 crescendo", "4.2 encore"]);
}

#[test]
fn a_weapons_augment_comes_and_goes_with_it() {
    let trace = play("ember_blade");
    let removed = trace.lines("augment_removed", &["ability", "augment"]);
    assert_eq!(removed.len(), 3);
    assert!(removed.iter().all(|line| line.starts_with("2 ") && line.ends_with("ember_heart")), "{removed:?}");
}

#[test]
fn the_search_finds_the_broken_pair_and_the_augments_that_nobody_would_choose() {
    let workspace = open("roguelite");
    let bout = Bout::new(workspace.project(), workspace.library(), workspace.project().recording("a_room").unwrap());
    let request = Request { ability: Some("slash".into()), seeds: 3, ..Request::default() };
    let found = Builds::search(&bout, &request, &|_| true).unwrap();

    assert!(found.is_exhaustive);
    assert_eq!(found.builds[0].loadout.title(), "backdraft + kindling");
    assert!(matches!(&found.findings[0], Finding::Synergy { loadout, .. } if *loadout == found.builds[0].loadout));
    let words: Vec<_> = found.findings.iter().map(Finding::words).collect();
    for expected in ["bone_breaker changes no damage, time or cost.", "whetstone is always beaten by chain_lightning."]
    {
        assert!(words.contains(&expected.into()), "{words:#?}");
    }
}
