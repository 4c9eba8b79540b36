//! What is held, where the stick has been, and the buffer.

use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

use smallvec::SmallVec;

use super::Move;
use super::verdict::Verdict;
use crate::assets::{Direction, InputKind, Motion};
use crate::library::character::Rung;
use crate::library::query::Trigger;
use crate::{BufferSource, InputId, Reason, TagId, Time};

/// How many changes of direction a motion can look back over.
const TRAIL: usize = 32;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Controls {
    pub down: SmallVec<[Held; 2]>,
    pub direction: Direction,
    /// Each direction that the stick has left, with when it did, oldest first.
    trail: VecDeque<(Direction, Time)>,
    /// Oldest first.
    pub buffer: Vec<Entry>,
    /// How many presses and releases there have been.
    pub strokes: u32,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Held {
    pub input: InputId,
    pub since: Time,
    /// Whether this hold has activated an entry of the ability set.
    pub spent: bool,
}

/// A buffered press or release.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Entry {
    pub input: InputId,
    pub stroke: Stroke,
    /// The count of presses and releases when it came, by which a request names it.
    pub serial: u32,
    pub at: Time,
    pub beat: Time,
    pub lifetime: Time,
    pub source: BufferSource,
    pub direction: Direction,
    pub down: SmallVec<[InputId; 4]>,
    /// Until then, only a chord may use it.
    pub waits_until: Time,
    /// The tag that keeps it from a wind-up or a swing.
    pub barred: Option<TagId>,
    pub verdict: Verdict,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) enum Stroke {
    Press,
    /// A wind-up let go early. It acts as a press, but its own press is already accounted for.
    Tap,
    Release {
        held: Time,
    },
    /// A step's wind-up let go. It acts as a release, for transitions alone, until the step is left.
    Charged {
        held: Time,
        rung: Option<Rung>,
    },
}

/// The part of the player's input that satisfies a trigger.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fit {
    pub input: InputId,
    /// The place in the buffer of the entry that it uses up.
    pub entry: Option<usize>,
}

/// Which triggers a round of matching looks at.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Pass {
    Chords,
    All,
}

impl Entry {
    pub fn expires(&self) -> Time {
        self.beat + self.lifetime
    }

    pub fn is_press(&self) -> bool {
        matches!(self.stroke, Stroke::Press)
    }

    pub fn is_charged(&self) -> bool {
        matches!(self.stroke, Stroke::Charged { .. })
    }
}

impl Controls {
    pub fn held(&self, input: InputId) -> Option<&Held> {
        self.down.iter().find(|held| held.input == input)
    }

    pub fn steer(&mut self, now: Time, direction: Direction) {
        if direction != self.direction {
            if self.trail.len() >= TRAIL {
                self.trail.pop_front();
            }
            self.trail.push_back((self.direction, now));
            self.direction = direction;
        }
    }

    /// The oldest input that satisfies a trigger, among those that `accepts`.
    pub fn fit(
        &self,
        trigger: &Trigger,
        pass: Pass,
        now: Time,
        grace: Time,
        accepts: impl Fn(Fit) -> bool,
    ) -> Option<Fit> {
        if pass == Pass::Chords && trigger.chords.is_empty() {
            return None;
        }
        if trigger.kind == InputKind::Hold {
            let ready = self.down.iter().filter(|held| now - held.since >= trigger.min_hold);
            let fit = ready.map(|held| self.fit_of_hold(held)).find(|&fit| accepts(fit))?;
            return self.form(trigger, None, now, grace).is_ok().then_some(fit);
        }
        self.buffer.iter().enumerate().find_map(|(index, entry)| {
            let stroke_fits = match (trigger.kind, entry.stroke) {
                (InputKind::Press, Stroke::Press | Stroke::Tap) => true,
                (InputKind::Release, Stroke::Release { held } | Stroke::Charged { held, .. }) => {
                    (trigger.min_hold..trigger.max_hold).contains(&held)
                }
                _ => false,
            };
            let fit = Fit { input: entry.input, entry: Some(index) };
            let is_free = !trigger.chords.is_empty() || entry.waits_until <= now;
            (stroke_fits && is_free && accepts(fit) && self.form(trigger, Some(entry), now, grace).is_ok())
                .then_some(fit)
        })
    }

    /// A hold uses up the press that began it, if that is still buffered.
    pub fn fit_of_hold(&self, held: &Held) -> Fit {
        let began = |entry: &Entry| entry.is_press() && entry.input == held.input && entry.at == held.since;
        Fit { input: held.input, entry: self.buffer.iter().rposition(began) }
    }

    /// Checks direction, chords and motion, for an entry or else for the present.
    pub fn form(&self, trigger: &Trigger, entry: Option<&Entry>, now: Time, grace: Time) -> Result<(), Reason> {
        let (held, at) = entry.map_or((self.direction, now), |entry| (entry.direction, entry.at));
        if let Some(needs) = trigger.direction.filter(|needs| !needs.accepts(held)) {
            return Err(Reason::Direction { needs, held });
        }
        let is_down = |input: InputId| {
            self.held(input).is_some()
                || entry.is_some_and(|entry| entry.down.contains(&input))
                || self.partner(input, at, grace).is_some()
        };
        if let Some(&needs) = trigger.chords.iter().find(|&&input| !is_down(input)) {
            return Err(Reason::Chord { needs });
        }
        match &trigger.motion {
            Some(motion) if !self.has_traced(motion, held, at) => Err(Reason::Motion {}),
            _ => Ok(()),
        }
    }

    /// A buffered press that came within the chord grace of a moment.
    pub fn partner(&self, input: InputId, at: Time, grace: Time) -> Option<usize> {
        let is_near = |entry: &Entry| grace > Time::ZERO && (entry.at - at).max(at - entry.at) <= grace;
        self.buffer.iter().position(|entry| entry.is_press() && entry.input == input && is_near(entry))
    }

    /// Whether the stick was in each of a motion's directions, in order, during the time before `at`.
    fn has_traced(&self, motion: &Motion, held: Direction, at: Time) -> bool {
        let recent = self.trail.iter().filter(|&&(_, left)| at - motion.within < left && left <= at);
        let mut visited = recent.map(|&(direction, _)| direction).chain([held]);
        let mut previous = None;
        for &wanted in &motion.directions {
            // A direction counts twice only if the stick left it in between, and its diagonals are still part of it.
            if previous == Some(wanted) && visited.all(|direction| wanted.accepts(direction)) {
                return false;
            }
            if !visited.any(|direction| wanted.accepts(direction)) {
                return false;
            }
            previous = Some(wanted);
        }
        true
    }

    /// The same controls in another library. A character changes library only when no press is buffered.
    pub fn moved(&self, moving: Move<'_>) -> Self {
        let Self { down, direction, trail, buffer, strokes } = self;
        let move_held = |held: &Held| Some(Held { input: moving.id(held.input)?, ..*held });
        let move_release = |entry: &Entry| {
            Some(Entry {
                input: moving.id(entry.input)?,
                down: entry.down.iter().filter_map(|&input| moving.id(input)).collect(),
                barred: entry.barred.and_then(|tag| moving.id(tag)),
                ..entry.clone()
            })
        };
        Self {
            down: down.iter().filter_map(move_held).collect(),
            direction: *direction,
            trail: trail.clone(),
            buffer: buffer.iter().filter_map(move_release).collect(),
            strokes: *strokes,
        }
    }
}
