//! What each press did and why, in a designer's words. The reasons are the runtime's.

mod cancels;
mod expired;
mod obstacles;
mod places;
mod used;

use combowright_runtime::{AbilityId, ComboId, Event, EventKind, InputId, Library, NodeId, Time};

use crate::{Place, Timebase};

/// What became of one press.
#[derive(Clone, Debug, PartialEq)]
pub struct Verdict {
    pub input: InputId,
    pub pressed_at: Time,
    /// When it was used, or expired.
    pub settled_at: Time,
    /// Whether anything came of it.
    pub worked: bool,
    pub headline: String,
    pub detail: String,
    /// The field that would change it.
    pub place: Option<Place>,
}

/// Reads a trace in order, and gives each press its verdict. It needs only the library, so it serves a bundle too.
pub struct Verdicts<'a> {
    library: &'a Library,
    character: &'a str,
    history: History,
}

/// Where a character was from each time on. That says whose window and buffer an event means.
#[derive(Clone, Default)]
pub(super) struct History {
    positions: Vec<(Time, Position)>,
    progress: cancels::Progress,
}

/// Where a character is in its moveset.
#[derive(Clone, Copy, Default)]
struct Position {
    /// The last ability to activate.
    ability: Option<AbilityId>,
    /// The ability that opened the running combo.
    opener: Option<AbilityId>,
    /// The last step to be entered.
    step: Option<(ComboId, NodeId)>,
}

/// The words of a verdict. The headline follows the input's name: "light" "came 3f too late".
struct Explanation {
    worked: bool,
    headline: String,
    detail: String,
    place: Option<Place>,
}

impl Explanation {
    fn success(headline: impl Into<String>, detail: impl Into<String>, place: Option<Place>) -> Self {
        Self { worked: true, headline: headline.into(), detail: detail.into(), place }
    }

    fn failure(headline: impl Into<String>, detail: impl Into<String>, place: Option<Place>) -> Self {
        Self { worked: false, ..Self::success(headline, detail, place) }
    }
}

impl<'a> Verdicts<'a> {
    pub fn new(library: &'a Library, character: &'a str) -> Self {
        Self::resume(library, character, History::default())
    }

    /// Goes on from where another reader stopped.
    pub(super) fn resume(library: &'a Library, character: &'a str, history: History) -> Self {
        Self { library, character, history }
    }

    pub(super) fn into_history(self) -> History {
        self.history
    }

    /// Takes in the first of these events, and gives its verdict if it settles a press. The rest are those that follow.
    pub fn read(&mut self, events: &[Event]) -> Option<Verdict> {
        let event = events.first()?;
        let verdict = |input: InputId, pressed_at: Time, explanation: Explanation| Verdict {
            input,
            pressed_at,
            settled_at: event.t,
            worked: explanation.worked,
            headline: format!("{} {}", self.library.name(input), explanation.headline),
            detail: explanation.detail,
            place: explanation.place,
        };
        match event.kind {
            EventKind::PressUsed { input, pressed_at, used_for, .. } => {
                Some(verdict(input, pressed_at, self.used(used_for, event.t - pressed_at, events)))
            }
            EventKind::PressExpired { input, pressed_at, .. } => Some(verdict(input, pressed_at, self.expired(event)?)),
            _ => {
                self.follow(event);
                None
            }
        }
    }

    /// A time in the project's unit.
    fn time(&self, time: Time) -> String {
        Timebase::of(&self.library.bundle().settings).words(time)
    }

    fn follow(&mut self, event: &Event) {
        self.history.progress.follow(event);
        let mut position = self.position();
        match event.kind {
            EventKind::AbilityActivated { ability, in_background: false, .. } => position.ability = Some(ability),
            EventKind::ComboStarted { .. } => position.opener = position.ability,
            EventKind::ComboReset { .. } | EventKind::ComboCompleted { .. } => position.opener = None,
            EventKind::StepEntered { combo, step, .. } => position.step = Some((combo, step)),
            _ => return,
        }
        self.history.positions.push((event.t, position));
    }

    /// Where the character is after the events read so far.
    fn position(&self) -> Position {
        self.position_at(Time::NEVER)
    }

    /// Where the character was once the events of a time had happened.
    fn position_at(&self, time: Time) -> Position {
        let until_then = &self.history.positions[..self.history.positions.partition_point(|&(at, _)| at <= time)];
        until_then.last().map(|&(_, position)| position).unwrap_or_default()
    }
}
