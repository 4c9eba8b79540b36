//! The spellblade's augments.

use combowright_runtime::AbilityView;
use combowright_runtime::assets::Pool;

use super::{Trace, open};

fn play(recording: &str) -> Trace {
    Trace::of("spellblade", recording)
}

#[test]
fn chain_lightning_goes_from_one_target_to_three_of_the_four_in_range() {
    let arcs = play("chain_lightning").lines("augment_damage", &["target", "damage"]);
    assert_eq!(arcs, ["0.4 0 8", "1.6 0 8", "1.6 1 8", "1.6 2 8"]);
}

#[test]
fn the_tooltip_follows_the_binding() {
    let workspace = open("spellblade");
    let mut bolt = AbilityView::new(workspace.library(), "bolt", 1).unwrap();
    for (augment, targets) in [("chain_lightning", 1), ("forked_lightning", 3)] {
        assert_eq!(bolt.equip(augment, Pool::Fixed), Ok(true));
        assert_eq!(
            bolt.tooltip("chain_lightning").unwrap(),
            format!("Lightning strikes the nearest {targets} within 6 m for 8 damage each.")
        );
    }
}

#[test]
fn an_earned_fork_lasts_one_bolt() {
    assert_eq!(play("earned_fork").lines("augment_damage", &["target"]), ["1.3 0", "1.3 1", "1.3 2", "2.4 0"]);
}

#[test]
fn potency_adds_a_fifth_a_stack_and_stops_at_three() {
    // Twin cut is 10 twice and Rune cut 20, at 1.2, 1.4, 1.6 and 1.6 again.
    assert_eq!(play("potency").hits(), ["0.2 10", "0.6 12", "0.8 12", "1.15 28", "1.55 16", "1.75 16", "2.1 32"]);
}

#[test]
fn the_listener_counts_across_combos() {
    let trace = play("static_charge");
    assert_eq!(trace.steps(), ["0.4 twin", "1.8 twin"]);
    assert_eq!(trace.lines("augment_damage", &["augment", "damage"]), ["2 static_charge 15"]);
    assert_eq!(trace.lines("effect_applied", &["effect", "target"]), ["2 shocked 0"]);
}

#[test]
fn only_a_landed_rune_cut_earns_mana() {
    // Half of 20 × 1.4.
    assert_eq!(play("siphon_earned").lines("attribute_changed", &["attribute", "from", "to"]), ["1.7 Mana 60 74"]);

    let missed = play("siphon_missed");
    assert_eq!(missed.hits().last().unwrap(), "1.7 28");
    assert!(missed.has("grant_withheld") && !missed.has("attribute_changed"));
}
