//! The transitions that one playing of a recording made, and how far it got beside another.

use std::collections::BTreeSet;
use std::sync::Arc;

use combowright_runtime::assets::Recording;
use combowright_runtime::{Event, EventKind, Library, Playback, Time, TransitionRef, Use};

use super::{NetRun, Side};
use crate::analysis::preview::LIMIT;

pub struct Fired {
    pub at: Time,
    pub transition: TransitionRef,
    /// The press that made it, where it is known.
    pressed_at: Option<Time>,
}

pub struct Attempt {
    pub fired: Vec<Fired>,
    /// When each press was made that went to a transition and was not rejected.
    used: Vec<(Time, TransitionRef)>,
}

fn used(event: &Event) -> Option<(Time, TransitionRef)> {
    match event.kind {
        EventKind::PressUsed { pressed_at, used_for: Use::Transition { transition, .. }, .. } => {
            Some((pressed_at, transition))
        }
        _ => None,
    }
}

fn fired<'a>(events: impl Iterator<Item = &'a Event>) -> Vec<Fired> {
    let mut press = None;
    events
        .filter_map(|event| {
            press = used(event).or(press);
            let EventKind::TransitionFired { transition, .. } = event.kind else { return None };
            let pressed_at = press.take().filter(|&(_, used_for)| used_for == transition).map(|(at, _)| at);
            Some(Fired { at: event.t, transition, pressed_at })
        })
        .collect()
}

impl Attempt {
    pub fn offline(library: &Arc<Library>, recording: &Recording) -> Option<Self> {
        let (mut playback, mut events) = (Playback::new(library.clone(), recording).ok()?, Vec::new());
        (0..LIMIT).take_while(|_| playback.step(&mut events).is_some()).for_each(drop);
        Some(Self { fired: fired(events.iter()), used: events.iter().filter_map(used).collect() })
    }

    /// What the server played, of the client's presses.
    pub fn online(run: &NetRun) -> Self {
        let rejected = |event: &Event| match event.kind {
            EventKind::RequestRejected { key, .. } => Some(key),
            _ => None,
        };
        let keys: BTreeSet<_> = run.of(Side::Server).filter_map(rejected).collect();
        let is_in_vain = |event: &&Event| matches!(event.kind, EventKind::Predicted { key, .. } if keys.contains(&key));
        let undone: BTreeSet<_> = run.of(Side::Client).filter(is_in_vain).map(|event| event.t).collect();
        let used = run.of(Side::Client).filter(|event| !undone.contains(&event.t)).filter_map(used).collect();
        Self { fired: fired(run.of(Side::Server)), used }
    }

    /// How many of the intended transitions held before the first that broke. `moved` gives a press's time in this attempt.
    ///
    /// In a string on one button, a lost press is made up for by the next, and the string only runs short at its end. The
    /// link that broke is then the one that took a later link's press.
    pub fn held(&self, intended: &[Fired], moved: impl Fn(Time) -> Time) -> usize {
        let same =
            self.fired.iter().zip(intended).take_while(|(own, other)| own.transition == other.transition).count();
        let borrows = |&index: &usize| {
            let makes_it =
                |link: &Fired| link.pressed_at.map(|at| self.used.contains(&(moved(at), intended[index].transition)));
            makes_it(&intended[index]) == Some(false)
                && intended[index + 1..].iter().any(|later| makes_it(later) == Some(true))
        };
        if same == intended.len() { same } else { (0..same).find(borrows).unwrap_or(same) }
    }
}
