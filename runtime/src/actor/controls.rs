//! The player's controls: which buttons are down, where the stick has been, and what is in the input buffer.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use thin_vec::ThinVec;

use super::IdRemap;
use super::expiry::ExpiryReason;
use crate::assets::{Direction, InputKind, Motion};
use crate::library::query::Trigger;
use crate::library::weapon::ChargeLevelDef;
use crate::{BufferSource, InputId, Reason, TagId, Time};

/// How many changes of direction a motion can look back over.
const STICK_HISTORY_LENGTH: usize = 32;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Controls {
    pub down: SmallVec<[HeldInput; 2]>,
    pub direction: Direction,
    /// Each direction that the stick has left, with when it did, oldest first.
    pub stick_history: ThinVec<(Direction, Time)>,
    /// The input buffer, oldest first.
    pub buffer: Vec<BufferedInput>,
    /// How many presses and releases have been buffered.
    pub next_serial: u32,
}

/// A button that is down.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct HeldInput {
    pub input: InputId,
    pub since: Time,
    /// Whether this hold has activated an entry of the ability set.
    pub is_used: bool,
}

/// A press or a release in the input buffer.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct BufferedInput {
    pub input: InputId,
    pub kind: BufferedKind,
    /// Its number among all presses and releases, by which a request names it.
    pub serial: u32,
    /// When it came, in world time.
    pub at: Time,
    /// When it came, in combo time.
    pub combo_time: Time,
    pub lifetime: Time,
    pub source: BufferSource,
    /// Where the stick was when it came.
    pub direction: Direction,
    /// The buttons that were down when it came.
    pub down: SmallVec<[InputId; 4]>,
    /// The end of its chord grace. Until then only a chord may use it.
    pub waits_until: Time,
    /// The tag that keeps it from a wind-up or a swing.
    pub charge_blocked_by: Option<TagId>,
    pub expiry_reason: ExpiryReason,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) enum BufferedKind {
    Press,
    /// A weapon's wind-up was let go early. It acts as a press, but its own press is already accounted for.
    Tap,
    Release {
        held: Time,
    },
    /// A step's wind-up was let go. It acts as a release, for transitions alone, until the step is left.
    ChargedRelease {
        held: Time,
        level: Option<ChargeLevelDef>,
    },
}

/// The part of the player's input that satisfies a trigger.
#[derive(Clone, Copy, Debug)]
pub(super) struct InputMatch {
    pub input: InputId,
    /// The place in the buffer of the press or release that it uses up.
    pub buffer_index: Option<usize>,
}

/// Which triggers a round of matching looks at.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum MatchPass {
    Chords,
    All,
}

impl BufferedInput {
    /// The last combo time at which it can be used.
    #[inline]
    pub fn expires(&self) -> Time {
        self.combo_time + self.lifetime
    }

    #[inline]
    pub fn is_press(&self) -> bool {
        matches!(self.kind, BufferedKind::Press)
    }

    #[inline]
    pub fn is_release(&self) -> bool {
        matches!(self.kind, BufferedKind::Release { .. })
    }

    pub fn is_tap(&self) -> bool {
        matches!(self.kind, BufferedKind::Tap)
    }

    pub fn is_charged_release(&self) -> bool {
        matches!(self.kind, BufferedKind::ChargedRelease { .. })
    }

    /// Whether it is the kind of press or release that a trigger asks for.
    #[inline]
    pub fn has_kind_for(&self, trigger: &Trigger) -> bool {
        match (trigger.kind, self.kind) {
            (InputKind::Press, BufferedKind::Press | BufferedKind::Tap) => true,
            (InputKind::Release, BufferedKind::Release { held } | BufferedKind::ChargedRelease { held, .. }) => {
                (trigger.min_hold..trigger.max_hold).contains(&held)
            }
            _ => false,
        }
    }
}

impl Controls {
    /// Whether anything is buffered or down.
    #[inline]
    pub fn has_input(&self) -> bool {
        !self.buffer.is_empty() || !self.down.is_empty()
    }

    #[inline]
    pub fn inputs_down(&self) -> SmallVec<[InputId; 4]> {
        let mut inputs = SmallVec::new();
        for held in &self.down {
            inputs.push(held.input);
        }
        inputs
    }

    pub fn held(&self, input: InputId) -> Option<&HeldInput> {
        self.down.iter().find(|held| held.input == input)
    }

    /// The buffered press or release that a match uses up.
    pub fn buffered(&self, matched: InputMatch) -> Option<&BufferedInput> {
        matched.buffer_index.map(|index| &self.buffer[index])
    }

    pub fn move_stick(&mut self, now: Time, direction: Direction) {
        if direction == self.direction {
            return;
        }
        if self.stick_history.len() >= STICK_HISTORY_LENGTH {
            self.stick_history.remove(0);
        }
        self.stick_history.push((self.direction, now));
        self.direction = direction;
    }

    /// Drops an input's buffered releases.
    pub fn discard_releases(&mut self, input: InputId) {
        self.buffer.retain(|buffered| buffered.is_press() || buffered.input != input);
    }

    /// Finds the oldest input that satisfies a trigger, among those that `accepts`.
    pub fn find_match(
        &self,
        trigger: &Trigger,
        pass: MatchPass,
        now: Time,
        chord_grace: Time,
        accepts: impl Fn(InputMatch) -> bool,
    ) -> Option<InputMatch> {
        if pass == MatchPass::Chords && trigger.chords.is_empty() {
            return None;
        }
        if trigger.kind == InputKind::Hold {
            let long_enough = self.down.iter().filter(|held| now - held.since >= trigger.min_hold);
            let matched = long_enough.map(|held| self.match_of_hold(held)).find(|&matched| accepts(matched))?;
            return self.check_modifiers(trigger, None, now, chord_grace).is_ok().then_some(matched);
        }
        for (index, buffered) in self.buffer.iter().enumerate() {
            let matched = InputMatch { input: buffered.input, buffer_index: Some(index) };
            let waits_for_chord = trigger.chords.is_empty() && now < buffered.waits_until;
            if buffered.has_kind_for(trigger)
                && !waits_for_chord
                && accepts(matched)
                && self.check_modifiers(trigger, Some(buffered), now, chord_grace).is_ok()
            {
                return Some(matched);
            }
        }
        None
    }

    /// The match that a hold makes. It uses up the press that began it, if that is still buffered.
    pub fn match_of_hold(&self, held: &HeldInput) -> InputMatch {
        let began_it = |press: &BufferedInput| press.is_press() && press.input == held.input && press.at == held.since;
        InputMatch { input: held.input, buffer_index: self.buffer.iter().rposition(began_it) }
    }

    /// Checks a trigger's direction, chords and motion, for a buffered input or else for the present.
    pub fn check_modifiers(
        &self,
        trigger: &Trigger,
        buffered: Option<&BufferedInput>,
        now: Time,
        chord_grace: Time,
    ) -> Result<(), Reason> {
        let direction = buffered.map_or(self.direction, |buffered| buffered.direction);
        let at = buffered.map_or(now, |buffered| buffered.at);
        if let Some(needs) = trigger.direction.filter(|needs| !needs.accepts(direction)) {
            return Err(Reason::Direction { needs, held: direction });
        }
        let is_down = |input: InputId| {
            self.held(input).is_some()
                || buffered.is_some_and(|buffered| buffered.down.contains(&input))
                || self.chord_partner(input, at, chord_grace).is_some()
        };
        if let Some(&needs) = trigger.chords.iter().find(|&&input| !is_down(input)) {
            return Err(Reason::Chord { needs });
        }
        match &trigger.motion {
            Some(motion) if !self.has_entered_motion(motion, direction, at) => Err(Reason::Motion {}),
            _ => Ok(()),
        }
    }

    /// Finds a buffered press of an input that came within the chord grace of a moment.
    pub fn chord_partner(&self, input: InputId, at: Time, chord_grace: Time) -> Option<usize> {
        if chord_grace == Time::ZERO {
            return None;
        }
        let is_near = |press: &BufferedInput| (press.at - at).max(at - press.at) <= chord_grace;
        self.buffer.iter().position(|press| press.is_press() && press.input == input && is_near(press))
    }

    /// Whether the stick was in each of a motion's directions, in order, during the time before `at`.
    fn has_entered_motion(&self, motion: &Motion, held: Direction, at: Time) -> bool {
        let recent = self.stick_history.iter().filter(|&&(_, left)| at - motion.within < left && left <= at);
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
    pub fn remapped(&self, remap: IdRemap<'_>) -> Self {
        let Self { down, direction, stick_history, buffer, next_serial } = self;
        let remap_held = |held: &HeldInput| Some(HeldInput { input: remap.id(held.input)?, ..*held });
        let remap_release = |release: &BufferedInput| {
            Some(BufferedInput {
                input: remap.id(release.input)?,
                down: release.down.iter().filter_map(|&input| remap.id(input)).collect(),
                charge_blocked_by: release.charge_blocked_by.and_then(|tag| remap.id(tag)),
                ..release.clone()
            })
        };
        Self {
            down: down.iter().filter_map(remap_held).collect(),
            direction: *direction,
            stick_history: stick_history.clone(),
            buffer: buffer.iter().filter_map(remap_release).collect(),
            next_serial: *next_serial,
        }
    }
}
