//! What can be proved about a transition's `requires` without playing it. Whatever is not proved counts as possible.

use combowright_runtime::Time;
use combowright_runtime::assets::Condition;

use crate::wording::is_under;

/// The most pairs of conditions that one proof compares. Nested lists would otherwise multiply.
const MOST_COMPARISONS: usize = 10_000;

/// What is known of the ability that a condition asks about.
#[derive(Clone, Copy)]
pub(super) struct Known {
    /// No more hits than this can have landed.
    pub most_hits: usize,
    /// Whether it can have dealt any damage.
    pub may_have_dealt_damage: bool,
    /// How long after the window opened the transition is tried, if that is certain.
    pub timing: Option<Time>,
}

impl Known {
    const NOTHING: Self = Self { most_hits: usize::MAX, may_have_dealt_damage: true, timing: None };

    /// Whether the condition is sure to fail.
    pub fn rules_out(self, condition: &Condition) -> bool {
        self.answer(condition) == Some(false)
    }

    /// The condition's answer, if it is certain.
    fn answer(self, condition: &Condition) -> Option<bool> {
        match condition {
            Condition::Hits { at_least: 0, .. } => Some(true),
            Condition::Hits { at_least, .. } if *at_least as usize > self.most_hits => Some(false),
            Condition::Damage { at_least, .. } if !self.may_have_dealt_damage => Some(*at_least <= 0.0),
            Condition::Timing { from, to, .. } if to <= from => Some(false),
            Condition::Timing { from, to, .. } => self.timing.map(|timing| (*from..*to).contains(&timing)),
            Condition::All { of, .. } => self.answer_list(of, false),
            Condition::Any { of, .. } => self.answer_list(of, true),
            Condition::Not { condition, .. } => self.answer(condition).map(|holds| !holds),
            _ => None,
        }
    }

    /// The answer of a list in which one part that gives `deciding` settles the whole.
    fn answer_list(self, parts: &[Condition], deciding: bool) -> Option<bool> {
        let mut is_certain = true;
        for part in parts {
            match self.answer(part) {
                Some(answer) if answer == deciding => return Some(deciding),
                Some(_) => {}
                None => is_certain = false,
            }
        }
        is_certain.then_some(!deciding)
    }
}

/// Whether a condition fails after any ability.
pub(super) fn never_holds(condition: &Condition) -> bool {
    Known::NOTHING.rules_out(condition)
}

/// Whether `wide` holds whenever `narrow` does. With `same_timing`, the two measure one input from one moment.
pub(super) fn implies(narrow: Option<&Condition>, wide: Option<&Condition>, same_timing: bool) -> bool {
    let Some(wide) = wide else { return true };
    let mut proof = Proof { same_timing, comparisons: 0 };
    Known::NOTHING.answer(wide) == Some(true) || narrow.is_some_and(|narrow| proof.implies(narrow, wide))
}

struct Proof {
    same_timing: bool,
    comparisons: usize,
}

impl Proof {
    fn implies(&mut self, narrow: &Condition, wide: &Condition) -> bool {
        self.comparisons += 1;
        if self.comparisons > MOST_COMPARISONS {
            return false;
        }
        match (narrow, wide) {
            (_, Condition::All { of, .. }) => of.iter().all(|part| self.implies(narrow, part)),
            (Condition::Any { of, .. }, _) => of.iter().all(|part| self.implies(part, wide)),
            (Condition::All { of, .. }, _) if of.iter().any(|part| self.implies(part, wide)) => true,
            (_, Condition::Any { of, .. }) => of.iter().any(|part| self.implies(narrow, part)),
            (Condition::Not { condition: narrow, .. }, Condition::Not { condition: wide, .. }) => {
                self.implies(wide, narrow)
            }
            _ => self.is_stricter(narrow, wide),
        }
    }

    /// Compares two conditions that have no parts.
    fn is_stricter(&self, narrow: &Condition, wide: &Condition) -> bool {
        use Condition::{AttributeChange, Custom, Damage, Events, Hits, Timing};
        match (narrow, wide) {
            (Hits { at_least: more, .. }, Hits { at_least: fewer, .. }) => more >= fewer,
            (Damage { at_least: more, .. }, Damage { at_least: less, .. }) => more >= less,
            (Events { event: child, at_least: more, .. }, Events { event: parent, at_least: fewer, .. }) => {
                is_under(child, parent) && more >= fewer
            }
            (Timing { from, to, .. }, Timing { from: wide_from, to: wide_to, .. }) => {
                self.same_timing && wide_from <= from && to <= wide_to
            }
            (
                AttributeChange { attribute, at_least, at_most, .. },
                AttributeChange { attribute: wide_attribute, at_least: wide_least, at_most: wide_most, .. },
            ) => {
                attribute == wide_attribute
                    && wide_least.unwrap_or(f64::MIN) <= at_least.unwrap_or(f64::MIN)
                    && at_most.unwrap_or(f64::MAX) <= wide_most.unwrap_or(f64::MAX)
            }
            (Custom { name, .. }, Custom { name: wide_name, .. }) => name == wide_name,
            _ => false,
        }
    }
}
