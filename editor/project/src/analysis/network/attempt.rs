//! The transitions that one playing of a recording made, and how far it got beside another.

use std::collections::BTreeSet;
use std::sync::Arc;

use combowright_runtime::assets::Recording;
use combowright_runtime::{Event, EventKind, Library, Playback, PressUse, Time, TransitionRef};

use super::{OnlineReplay, Side};
use crate::analysis::preview::LIMIT;

/// A transition that fired.
pub struct Fired {
    pub at: Time,
    pub transition: TransitionRef,
    /// The press that made it, where that is known.
    pressed_at: Option<Time>,
}

/// A press that went to a transition.
#[derive(Clone, Copy, PartialEq)]
struct UsedPress {
    pressed_at: Time,
    transition: TransitionRef,
}

/// One playing of a recording.
pub struct Attempt {
    pub fired: Vec<Fired>,
    /// The presses that went to a transition and were not rejected.
    used: Vec<UsedPress>,
}

fn used_press(event: &Event) -> Option<UsedPress> {
    match event.kind {
        EventKind::PressUsed { pressed_at, used_for: PressUse::Transition { transition, .. }, .. } => {
            Some(UsedPress { pressed_at, transition })
        }
        _ => None,
    }
}

fn fired_transitions<'a>(events: impl Iterator<Item = &'a Event>) -> Vec<Fired> {
    let mut fired = Vec::new();
    let mut last_press = None;
    for event in events {
        last_press = used_press(event).or(last_press);
        if let EventKind::TransitionFired { transition, .. } = event.kind {
            let press = last_press.take().filter(|press| press.transition == transition);
            fired.push(Fired { at: event.t, transition, pressed_at: press.map(|press| press.pressed_at) });
        }
    }
    fired
}

impl Attempt {
    pub fn offline(library: &Arc<Library>, recording: &Recording) -> Option<Self> {
        // As online, it has no others and no capture.
        let mut alone = recording.clone();
        alone.others.clear();
        alone.capture = None;
        let mut playback = Playback::new(library.clone(), &alone).ok()?;
        let mut events = Vec::new();
        for _ in 0..LIMIT {
            if playback.step(&mut events).is_none() {
                break;
            }
        }
        Some(Self { fired: fired_transitions(events.iter()), used: events.iter().filter_map(used_press).collect() })
    }

    /// What the server played of the client's presses.
    pub fn online(run: &OnlineReplay) -> Self {
        let rejected_key = |event: &Event| match event.kind {
            EventKind::RequestRejected { key, .. } => Some(key),
            _ => None,
        };
        let rejected: BTreeSet<_> = run.of(Side::Server).filter_map(rejected_key).collect();
        let was_rejected =
            |event: &&Event| matches!(event.kind, EventKind::Predicted { key, .. } if rejected.contains(&key));
        let rolled_back: BTreeSet<_> = run.of(Side::Client).filter(was_rejected).map(|event| event.t).collect();
        let kept = run.of(Side::Client).filter(|event| !rolled_back.contains(&event.t));
        Self { fired: fired_transitions(run.of(Side::Server)), used: kept.filter_map(used_press).collect() }
    }

    /// How many of the intended transitions held before the first that broke. `moved` gives a press's time in this
    /// attempt.
    ///
    /// In a string on one button, a lost press is made up for by the next, and the string only runs short at its end.
    /// The transition that broke is then the one that took a later one's press.
    pub fn held(&self, intended: &[Fired], moved: impl Fn(Time) -> Time) -> usize {
        let pairs = self.fired.iter().zip(intended);
        let same = pairs.take_while(|(own, other)| own.transition == other.transition).count();
        let took_later_press = |&index: &usize| {
            let took_press_of = |fired: &Fired| {
                let press = UsedPress { pressed_at: moved(fired.pressed_at?), transition: intended[index].transition };
                Some(self.used.contains(&press))
            };
            took_press_of(&intended[index]) == Some(false)
                && intended[index + 1..].iter().any(|later| took_press_of(later) == Some(true))
        };
        if same == intended.len() { same } else { (0..same).find(took_later_press).unwrap_or(same) }
    }
}
