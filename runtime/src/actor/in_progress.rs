//! What a character can be in the middle of: abilities with their hits, phases, a combo, and a wind-up.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::library::ability::AbilityDef;
use crate::library::combo::StepDef;
use crate::library::weapon::{ChargeLevelDef, ChargeTable};
use crate::{AbilityId, ComboId, InputId, Library, Phase, TargetId, Time};

/// An ability in progress. Its times are local time.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct ActiveAbility {
    pub ability: AbilityId,
    /// Whether it is passive or on-spawn, and so does not count as playing.
    pub in_background: bool,
    /// Whether it has `cancelled_by` tags.
    pub can_be_cancelled: bool,
    /// The character's activation count as it started.
    pub activation: u64,
    pub started: Time,
    pub rate: f64,
    pub ends: Time,
    pub next_notify: Cursor,
    pub next_hit: Cursor,
    /// The indices of its montage windows that are open.
    pub open_windows: SmallVec<[u32; 4]>,
    pub hit_windows: SmallVec<[HitWindow; 1]>,
    pub has_root_motion: bool,
    pub charge_level: Option<ChargeLevelDef>,
    /// The input whose release ends it.
    pub held_by: Option<InputId>,
    /// Whether it has cancels, whose edges need instants.
    pub has_cancels: bool,
}

/// A place in a list of things that happen in order, with the time of the one that is there.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Cursor {
    pub index: usize,
    /// Past the end of the list, this is [`Time::NEVER`].
    pub due: Time,
}

impl Cursor {
    /// Past the end of any list.
    pub const END: Self = Self { index: usize::MAX, due: Time::NEVER };

    #[inline]
    pub fn at<T>(list: &[T], index: usize, time_of: impl FnOnce(&T) -> Time) -> Self {
        list.get(index).map_or(Self::END, |item| Self { index, due: time_of(item) })
    }
}

impl ActiveAbility {
    /// The local time at which an offset into its montage comes.
    #[inline]
    pub fn time_of(&self, offset: Time) -> Time {
        self.started + offset.at_rate(self.rate)
    }

    #[inline]
    pub fn seek_notify(&mut self, def: &AbilityDef, index: usize) {
        self.next_notify = Cursor::at(&def.notifies, index, |&(offset, _)| self.time_of(offset));
    }

    #[inline]
    pub fn seek_hit(&mut self, def: &AbilityDef, index: usize) {
        self.next_hit = Cursor::at(&def.hits, index, |hit| self.time_of(hit.at));
    }
}

/// A hit that is still open, and whom it has struck so far.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct HitWindow {
    /// The hit's index in the compiled ability.
    pub hit: usize,
    /// The local time at which it closes.
    pub closes: Time,
    pub struck: SmallVec<[TargetId; 2]>,
    /// How many of them stopped it with a defence.
    pub stopped: usize,
    /// The targets that a poll has found in reach, until the instant that strikes them.
    #[serde(skip)]
    pub polled: SmallVec<[PolledTarget; 1]>,
}

/// A target that comes into reach at a time. In a group, a blow can give the character an instant before then.
#[derive(Clone, Copy, Debug)]
pub(super) struct PolledTarget {
    pub target: TargetId,
    pub at: Time,
}

/// The phases of the current step, or of an ability that plays outside a combo. Its times are combo time.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct ActivePhases {
    pub boundaries: [Time; 4],
    pub current: Option<Phase>,
    pub owner: PhaseOwner,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum PhaseOwner {
    Step,
    Ability,
}

/// A running combo. Its times are combo time.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct ActiveCombo {
    pub combo: ComboId,
    /// The ability that opened it.
    pub opener: Option<AbilityId>,
    /// The index of the current step.
    pub step: usize,
    pub step_entered: Time,
    pub rate: f64,
    /// The next of the step's timed events.
    pub next_event: Cursor,
    pub step_ends: Time,
    /// The step's own window stays open at least until then: for as long as its wind-up is held.
    pub held_open_until: Time,
}

impl ActiveCombo {
    #[inline]
    pub fn step<'a>(&self, library: &'a Library) -> &'a StepDef {
        &library.combos[self.combo].steps[self.step]
    }

    /// The combo time at which an offset into the current step comes.
    #[inline]
    pub fn time_of(&self, offset: Time) -> Time {
        self.step_entered + offset.at_rate(self.rate)
    }

    #[inline]
    pub fn seek_event(&mut self, step: &StepDef, index: usize) {
        self.next_event = Cursor::at(&step.timed_events, index, |&(offset, _)| self.time_of(offset));
    }
}

/// When an ability started, in combo time, and how fast it plays. The transitions that leave it are timed from this.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct AbilityStart {
    pub ability: AbilityId,
    pub started: Time,
    pub rate: f64,
}

impl AbilityStart {
    /// The combo time at which an offset into the ability comes.
    #[inline]
    pub fn time_of(&self, offset: Time) -> Time {
        self.started + offset.at_rate(self.rate)
    }
}

/// A charge that is being held. Its times are world time.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct WindUp {
    pub input: InputId,
    pub table: Arc<ChargeTable>,
    pub began: Time,
    pub next_update: Time,
    /// The last level that was reported.
    pub level: usize,
    pub released: bool,
    pub kind: WindUpKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum WindUpKind {
    Weapon { tap_ability: Option<AbilityId> },
    Step { release_at_top: bool },
}
