//! Recordings as tests: an accepted outcome, and the first thing that differs from it.

use std::collections::BTreeSet;
use std::sync::Arc;

use combowright_runtime::assets::{Milestone, Moment, Recording};
use combowright_runtime::{Event, EventKind, Library, Playback, PlaybackError, Time};

use crate::graph::Wire;
use crate::words::number;
use crate::{Edit, Key, Project};

/// How many moments are searched for the one that changed.
const LOOK_AHEAD: usize = 16;

/// A recording, played to its end.
#[derive(Clone, Debug)]
pub struct Outcome {
    pub moments: Vec<Moment>,
    /// The transitions that fired.
    pub covered: BTreeSet<(Key, Wire)>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Standing {
    /// No outcome has been accepted.
    Unaccepted,
    Passes,
    Changed {
        at: Time,
        difference: String,
    },
    Unplayable(String),
}

impl Outcome {
    pub fn of(library: &Arc<Library>, recording: &Recording) -> Result<Self, PlaybackError> {
        Ok(Self::of_events(library, &Playback::new(library.clone(), recording)?.finish()?))
    }

    pub(crate) fn of_events(library: &Library, events: &[Event]) -> Self {
        let fired = events.iter().filter_map(|event| {
            if let EventKind::TransitionFired { transition, .. } = event.kind { Some(transition) } else { None }
        });
        Self {
            moments: events.iter().filter_map(|event| Moment::of(event, library)).collect(),
            covered: fired.map(|transition| Wire::of_event(transition, library)).collect(),
        }
    }

    pub fn accept(&self, recording: &Key) -> Edit {
        Edit::set(recording.at("accepted"), &self.moments)
    }

    pub fn standing(&self, recording: &Recording) -> Standing {
        let Some(accepted) = &recording.accepted else { return Standing::Unaccepted };
        let index = accepted.iter().zip(&self.moments).take_while(|(old, new)| old == new).count();
        let timed = |moment: &Moment| format!("{} at {} s", describe(moment), number(moment.t.seconds()));
        // A moment that is as it was, and only stands elsewhere in the order, is not the difference.
        let (before, after) = (&accepted[index..], &self.moments[index..]);
        let old = before.iter().take(LOOK_AHEAD).find(|old| !after.contains(old)).or(before.first());
        let changed = || after.iter().take(LOOK_AHEAD).filter(|new| !before.contains(new));
        // A press that is used later lets the ability before it play on, which is the effect and not the cause.
        let moved = changed()
            .find(|new| !matches!(new.event, Milestone::PhaseEntered | Milestone::Hit))
            .filter(|new| old.is_some_and(|old| describe(old) == describe(new)));
        let new = moved.or(changed().next()).or(after.first());
        let (at, difference) = match (old, new) {
            (None, None) => return Standing::Passes,
            (Some(old), Some(new)) if describe(old) == describe(new) && old.t != new.t => (
                old.t.min(new.t),
                format!(
                    "{} at {} s, {} {} than accepted",
                    describe(new),
                    number(new.t.seconds()),
                    crate::in_units(old.t.max(new.t) - old.t.min(new.t)),
                    if new.t < old.t { "earlier" } else { "later" }
                ),
            ),
            // Things of different kinds at different times have nothing to do with each other.
            (Some(old), Some(new)) if old.event != new.event && new.t < old.t => {
                (new.t, format!("it is new that {}", timed(new)))
            }
            (Some(old), Some(new)) if old.event != new.event && old.t < new.t => {
                (old.t, format!("it no longer happens that {}", timed(old)))
            }
            (Some(old), Some(new)) => (old.t.min(new.t), format!("{} (accepted: {})", timed(new), timed(old))),
            (Some(old), None) => (old.t, format!("it ends before {}", timed(old))),
            (None, Some(new)) => (new.t, format!("{}, after the accepted end", timed(new))),
        };
        Standing::Changed { at, difference }
    }
}

impl Standing {
    pub fn of(library: &Arc<Library>, recording: &Recording) -> Self {
        match recording.accepted.as_ref().map(|_| Outcome::of(library, recording)) {
            None => Self::Unaccepted,
            Some(Ok(outcome)) => outcome.standing(recording),
            Some(Err(error)) => Self::Unplayable(error.to_string()),
        }
    }
}

/// The transitions that are not among those `covered`.
pub fn uncovered(project: &Project, covered: &BTreeSet<(Key, Wire)>) -> Vec<(Key, Wire)> {
    let all = project.combos().flat_map(|(key, combo)| Wire::all(combo).map(|(wire, _)| (key.clone(), wire)));
    all.filter(|transition| !covered.contains(transition)).collect()
}

fn describe(moment: &Moment) -> String {
    let Moment { input, ability, combo, step, augment, phase, .. } = moment;
    let names =
        [input.as_deref(), ability.as_deref(), combo.as_deref(), step.as_deref(), augment.as_deref(), phase.as_deref()];
    let [input, ability, combo, step, augment, phase] = names.map(Option::unwrap_or_default);
    let (damage, poise) = (moment.damage.unwrap_or_default(), moment.poise.unwrap_or_default());
    match moment.event {
        Milestone::PressUsed => format!("{input} is used"),
        Milestone::PressExpired => format!("{input} expires"),
        Milestone::AbilityActivated => format!("{ability} activates"),
        Milestone::AbilityEnded => format!("{ability} ends"),
        Milestone::StepEntered => format!("{combo} enters {step}"),
        Milestone::ComboCompleted => format!("{combo} completes"),
        Milestone::ComboReset => format!("{combo} resets"),
        Milestone::PhaseEntered => format!("{phase} begins"),
        Milestone::Hit => format!("{ability} hits for {damage} damage and {poise} poise"),
        Milestone::HitTaken => format!("the character takes {damage} damage"),
        Milestone::ChargeReleased => format!("the charge is released at level {}", moment.level.unwrap_or_default()),
        Milestone::AugmentEquipped => format!("{ability} has {augment} ×{}", moment.stacks.unwrap_or(1)),
        Milestone::AugmentDamage => format!("{augment} deals {damage} damage and {poise} poise"),
        _ => "the character dies".into(),
    }
}
