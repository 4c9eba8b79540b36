//! How an outcome differs from the one that was accepted, in a designer's words.

use combowright_runtime::assets::{OutcomeEvent, OutcomeKind};
use combowright_runtime::{Cast, Time};

use crate::wording::capitalised;
use crate::wording::timebase::in_seconds;
use crate::{Timebase, in_units};

/// How many moments are searched for the one that changed.
const LOOK_AHEAD: usize = 16;
/// The subject of a moment that names nothing else.
const CHARACTER: &str = "the character";

/// A moment as a sentence, such as "light" "starts slash".
struct Sentence {
    t: Time,
    event: OutcomeKind,
    subject: String,
    predicate: String,
}

impl Sentence {
    fn is_like(&self, other: &Self) -> bool {
        self.subject == other.subject && self.predicate == other.predicate
    }

    /// `adverb` is empty, or ends with a space.
    fn words(&self, adverb: &str, timebase: Timebase) -> String {
        let at = if timebase.is_for_json() { in_seconds(self.t) } else { timebase.words(self.t) };
        format!("{} {adverb}{} at {at}", self.subject, self.predicate)
    }
}

/// When the two outcomes first differ, and how. `then` is the word for the earlier one: "accepted", or "before".
pub(super) fn first_difference(
    accepted: &[OutcomeEvent],
    played: &[OutcomeEvent],
    then: &str,
    timebase: Timebase,
) -> Option<(Time, String)> {
    let start = accepted.iter().zip(played).take_while(|(old, new)| old == new).count();
    // A moment that is as it was, and only stands elsewhere in the order, is not the difference.
    let changed = |own: &[OutcomeEvent], other: &[OutcomeEvent]| -> Vec<Sentence> {
        let ahead = (start..own.len()).take(LOOK_AHEAD);
        ahead.filter(|&index| !other[start..].contains(&own[index])).map(|index| sentence_for(own, index)).collect()
    };
    let next = |own: &[OutcomeEvent]| (start < own.len()).then(|| sentence_for(own, start));
    let old = changed(accepted, played).into_iter().next().or_else(|| next(accepted));
    let gained = changed(played, accepted);
    // A press that is used later lets the ability before it play on, which is the effect and not the cause.
    let moved = gained
        .iter()
        .position(|new| !matches!(new.event, OutcomeKind::PhaseEntered | OutcomeKind::Hit))
        .filter(|&index| old.as_ref().is_some_and(|old| old.is_like(&gained[index])));
    let new = gained.into_iter().nth(moved.unwrap_or(0)).or_else(|| next(played));
    Some(match (old, new) {
        (None, None) => return None,
        (Some(old), Some(new)) if old.is_like(&new) && old.t != new.t => {
            let first = old.t.min(new.t);
            let last = old.t.max(new.t);
            let way = if new.t < old.t { "earlier" } else { "later" };
            let by = if timebase.is_for_json() { in_units(last - first) } else { timebase.words(last - first) };
            (first, format!("{}, {by} {way} than {then}", new.words("", timebase)))
        }
        // Things of different kinds at different times have nothing to do with each other.
        (Some(old), Some(new)) if old.event == new.event || old.t == new.t => {
            (old.t.min(new.t), format!("{} ({then}: {})", new.words("now ", timebase), old.words("", timebase)))
        }
        (Some(old), Some(new)) if new.t < old.t => (new.t, new.words("now ", timebase)),
        (Some(old), _) => (old.t, old.words("no longer ", timebase)),
        (None, Some(new)) => (new.t, new.words("now ", timebase)),
    })
}

fn sentence_for(moments: &[OutcomeEvent], index: usize) -> Sentence {
    let moment @ OutcomeEvent { t, event, input, ability, combo, step, augment, phase, .. } = &moments[index];
    let names =
        [input.as_deref(), ability.as_deref(), combo.as_deref(), step.as_deref(), augment.as_deref(), phase.as_deref()];
    let [input, ability, combo, step, augment, phase] = names.map(Option::unwrap_or_default);
    let damage = moment.damage.unwrap_or_default();
    let poise = moment.poise.unwrap_or_default();
    let activated = |other: &OutcomeEvent| {
        other.ability.clone().filter(|_| other.event == OutcomeKind::AbilityActivated && other.actor == moment.actor)
    };
    let target = moment.target_name.as_ref().map(|name| format!(" {name}")).unwrap_or_default();
    let (subject, predicate): (String, _) = match event {
        OutcomeKind::PressUsed => {
            let own = |later: &&OutcomeEvent| later.t == *t && later.event != OutcomeKind::PressUsed;
            let started = moments[index + 1..].iter().take_while(own).find_map(activated);
            (input.into(), started.map_or("takes effect".into(), |ability| format!("starts {ability}")))
        }
        OutcomeKind::PressExpired => (input.into(), "expires".into()),
        OutcomeKind::AbilityActivated => (ability.into(), "activates".into()),
        OutcomeKind::AbilityEnded => (ability.into(), "ends".into()),
        OutcomeKind::StepEntered => (combo.into(), format!("enters {step}")),
        OutcomeKind::ComboCompleted => (combo.into(), "completes".into()),
        OutcomeKind::ComboReset => (combo.into(), "resets".into()),
        OutcomeKind::PhaseEntered => {
            let playing = moments[..index].iter().rev().find_map(activated);
            (playing.map_or(CHARACTER.into(), |ability| ability.to_string()), format!("enters {}", capitalised(phase)))
        }
        OutcomeKind::Hit => (ability.into(), format!("hits{target} for {damage} damage and {poise} poise")),
        OutcomeKind::HitTaken => (CHARACTER.into(), format!("takes {damage} damage")),
        OutcomeKind::ChargeReleased => {
            ("the charge".into(), format!("releases at level {}", moment.level.unwrap_or_default()))
        }
        OutcomeKind::AugmentEquipped => (ability.into(), format!("has {augment} ×{}", moment.stacks.unwrap_or(1))),
        OutcomeKind::AugmentDamage => (augment.into(), format!("deals {damage} damage and {poise} poise")),
        OutcomeKind::HitMissed => (ability.into(), format!("misses{target}")),
        OutcomeKind::PoiseBroken => (CHARACTER.into(), "is staggered".into()),
        _ => (CHARACTER.into(), "dies".into()),
    };
    let subject = match moment.actor.as_deref() {
        Some(actor) if subject == CHARACTER => actor.into(),
        Some(actor) if actor != Cast::PLAYER_NAME => format!("{actor}'s {subject}"),
        _ => subject,
    };
    Sentence { t: *t, event: *event, subject, predicate }
}
