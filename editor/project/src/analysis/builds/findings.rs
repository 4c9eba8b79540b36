//! What stands out among the builds. Each finding compares loadouts that differ in one augment, or in two.

use std::collections::BTreeMap;

use combowright_runtime::AugmentName;

use super::search::Played;
use super::space::{Pick, Space};
use super::{Loadout, Score};

/// A pair stands out when its damage is at least this share above what its two parts add up to.
const NOTABLE_EXCESS: f64 = 0.2;

#[derive(Clone, Debug, PartialEq)]
pub enum Finding {
    /// Two augments that are worth much more together than apart. `loadout` has the two and no others.
    Synergy { augments: [AugmentName; 2], loadout: Loadout, damage: f64, apart: f64 },
    /// Adding it changed no loadout's damage, time or cost.
    Useless { augment: AugmentName },
    /// Wherever it stood, `by` in its place did more damage at no greater cost.
    Beaten { augment: AugmentName, by: AugmentName },
}

impl Finding {
    pub fn words(&self) -> String {
        match self {
            Self::Synergy { loadout, damage, apart, .. } => {
                format!("{}: together {:.0}% above their parts.", loadout.title(), (damage / apart - 1.0) * 100.0)
            }
            Self::Useless { augment } => format!("{augment} changes no damage, time or cost."),
            Self::Beaten { augment, by } => format!("{augment} is always beaten by {by}."),
        }
    }

    /// Whether a loadout is the one that shows it: the pair alone, or the one augment alone.
    pub fn is_about(&self, other: &Loadout) -> bool {
        match self {
            Self::Synergy { loadout, .. } => loadout == other,
            Self::Useless { augment } | Self::Beaten { augment, .. } => other.augments.values().flatten().eq([augment]),
        }
    }
}

/// The pairs, from the greatest excess, and then the augments that nobody would choose.
pub(super) fn find(space: &Space<'_>, played: &Played, is_exhaustive: bool) -> Vec<Finding> {
    let mut findings = synergies(space, played);
    let mut uses = BTreeMap::<usize, Vec<Use<'_>>>::new();
    for (picks, score) in &played.builds {
        for (index, pick) in picks.iter().enumerate() {
            uses.entry(pick.augment).or_default().push(Use { picks, index, score });
        }
    }
    for (&augment, its_uses) in &uses {
        let name = space.augments[augment].clone();
        let beats_it = |&&rival: &&usize| rival != augment && always_beats(rival, its_uses, played, is_exhaustive);
        if is_useless(its_uses, played) {
            findings.push(Finding::Useless { augment: name });
        } else if let Some(&rival) = uses.keys().find(beats_it) {
            findings.push(Finding::Beaten { augment: name, by: space.augments[rival].clone() });
        }
    }
    findings
}

/// Each pair once, on the abilities where it gains most.
fn synergies(space: &Space<'_>, played: &Played) -> Vec<Finding> {
    let Some(bare) = played.score(&[]).map(|score| score.damage) else { return Vec::new() };
    // One that is not legal alone requires the other, and so gives nothing without it.
    let gain = |pick: Pick| match played.score(&[pick]) {
        Some(score) => Some(score.damage - bare),
        None => (!space.is_legal(&[pick])).then_some(0.0),
    };
    let mut pairs = Vec::new();
    for (picks, score) in &played.builds {
        let &[one, other] = &picks[..] else { continue };
        let Some(apart) = gain(one).zip(gain(other)).map(|(one, other)| bare + one + other) else { continue };
        if one.augment != other.augment && apart > 0.0 && score.damage >= apart * (1.0 + NOTABLE_EXCESS) {
            pairs.push((score.damage / apart, [one, other], score.damage, apart));
        }
    }
    pairs.sort_by(|(one, its, ..), (other, others, ..)| other.total_cmp(one).then(its.cmp(others)));
    let mut reported = Vec::new();
    let mut findings = Vec::new();
    for (_, picks, damage, apart) in pairs {
        let mut augments = picks.map(|pick| space.augments[pick.augment].clone());
        augments.sort();
        if !reported.contains(&augments) {
            reported.push(augments.clone());
            findings.push(Finding::Synergy { augments, loadout: space.loadout(&picks), damage, apart });
        }
    }
    findings
}

/// One augment in one loadout that was played.
struct Use<'a> {
    picks: &'a [Pick],
    index: usize,
    score: &'a Score,
}

fn is_useless(uses: &[Use<'_>], played: &Played) -> bool {
    let without = |it: &Use<'_>| played.score(&[&it.picks[..it.index], &it.picks[it.index + 1..]].concat());
    let mut comparisons = uses.iter().filter_map(|it| Some((it.score, without(it)?))).peekable();
    comparisons.peek().is_some() && comparisons.all(|(with, without)| with == without)
}

fn always_beats(rival: usize, uses: &[Use<'_>], played: &Played, is_exhaustive: bool) -> bool {
    let total_cost = |score: &Score| score.cost.values().sum::<f64>();
    let mut has_won = false;
    for it in uses {
        let replacement = Pick { augment: rival, ..it.picks[it.index] };
        if it.picks.contains(&replacement) {
            continue;
        }
        let mut picks = it.picks.to_vec();
        picks[it.index] = replacement;
        picks.sort_unstable();
        match played.score(&picks) {
            Some(score) if score.damage > it.score.damage && total_cost(score) <= total_cost(it.score) => {
                has_won = true
            }
            Some(_) => return false,
            // The rival cannot take its place here.
            None if is_exhaustive => return false,
            None => {}
        }
    }
    has_won
}
