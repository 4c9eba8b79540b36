//! The lines at the foot of a node, which say what it did in the replay.

use combowright_project::analysis::augments::{Tally, signed};
use combowright_project::editing::augment::Reaction;
use combowright_project::wording::{counted, number};
use egui::Color32;
use serde_json::Value;

use crate::theme::{ACTIVE, DIM, GOOD, WARNING};
use crate::wording::listed;

type Lines = Vec<(String, Color32)>;

fn times(count: usize) -> String {
    if count == 1 { "once".into() } else { counted(count, "time") }
}

pub fn of_trigger(reaction: Reaction, tally: &Tally) -> Lines {
    let text = match reaction {
        Reaction::Group(_) => format!("{} in this recording", times(tally.passed)),
        Reaction::Listener(_) => format!("heard {}, acted {}", tally.passed + tally.stopped, times(tally.passed)),
    };
    vec![(text, DIM)]
}

/// For a gate or a conditional mutation. If it never passed, it says why.
pub fn of_test(tally: &Tally) -> Lines {
    match (tally.passed, tally.stopped, &tally.last_stop) {
        (0, stopped, Some(why)) => vec![(format!("stopped {stopped}:"), WARNING), (why.clone(), WARNING)],
        (passed, 0, _) => vec![(format!("passed {passed}"), GOOD)],
        (passed, stopped, _) => vec![(format!("passed {passed}, stopped {stopped}"), GOOD)],
    }
}

pub fn of_action(action: &Value, tally: &Tally, total_damage: f64) -> Lines {
    let ran = format!("ran {}", times(tally.passed));
    let mut lines = vec![match action["kind"].as_str() {
        Some("find_targets") => (format!("found {}", listed(&tally.targets)), DIM),
        Some("change_attribute") => (format!("{ran}, {} in all", signed(tally.amount)), DIM),
        _ => (ran, DIM),
    }];
    if tally.damage > 0.0 && total_damage > 0.0 {
        let dealt = number((tally.damage * 10.0).round() / 10.0);
        lines.push((format!("{dealt} dealt: {:.0}% of the total", 100.0 * tally.damage / total_damage), ACTIVE));
    }
    lines
}
