//! A transition's times and tag tests, as the simulator has them when its step or opener begins.

use std::ops::Range;

use smallvec::SmallVec;

use super::candidates::{Candidate, step_candidates};
use super::in_progress::AbilityStart;
use super::tags::phase_tag;
use crate::{AbilityId, ComboId, Library, NodeId, Phase, TagId, Time, TransitionRef};

/// A transition out of one ability, with what it inherits filled in. Times are into that ability's montage, at play
/// rate 1.
#[derive(Clone, Copy, Debug)]
pub struct ResolvedTransition<'a> {
    library: &'a Library,
    candidate: Candidate,
    leaves_wind_up: bool,
}

impl Library {
    /// The transitions that leave a step, in the order that decides a tie: its own, then the combo's `any_step` ones.
    /// Those that cannot play, such as one to a missing step, are left out.
    pub fn step_transitions(&self, combo: ComboId, step: NodeId) -> Vec<ResolvedTransition<'_>> {
        let Some(index) = self.combos[combo].step_index(step) else { return Vec::new() };
        let step = &self.combos[combo].steps[index];
        let from = AbilityStart { ability: step.ability, started: Time::ZERO, rate: 1.0 };
        let mut candidates = SmallVec::new();
        step_candidates(self, combo, step, from, false, &mut candidates);
        let leaves_wind_up = step.charge.is_some();
        candidates
            .into_iter()
            .map(|candidate| ResolvedTransition { library: self, candidate, leaves_wind_up })
            .collect()
    }

    /// The transitions of a combo's handshake, as they leave one opener.
    pub fn entry_transitions(&self, combo: ComboId, opener: AbilityId) -> Vec<ResolvedTransition<'_>> {
        let from = AbilityStart { ability: opener, started: Time::ZERO, rate: 1.0 };
        let window = self.abilities[opener].window;
        let candidates =
            self.combos[combo].entry.clone().map(|index| Candidate::new(self, combo, index, from, window, false));
        candidates.map(|candidate| ResolvedTransition { library: self, candidate, leaves_wind_up: false }).collect()
    }

    /// The tag that is on a character during a phase.
    pub fn phase_tag(&self, phase: Phase) -> TagId {
        phase_tag(phase)
    }
}

impl ResolvedTransition<'_> {
    /// Which transition it is.
    pub fn reference(&self) -> TransitionRef {
        self.candidate.def(self.library).reference
    }

    /// The ability that it activates, unless it leads to an end node.
    pub fn target(&self) -> Option<AbilityId> {
        self.candidate.target(self.library)
    }

    pub(super) fn input(&self) -> Option<crate::InputId> {
        self.candidate.def(self.library).input
    }

    /// When it can be matched.
    pub fn window(&self) -> Range<Time> {
        self.candidate.open..self.candidate.close
    }

    /// Whether its window stays open past its end for as long as the step's wind-up is held.
    pub fn is_held_open(&self) -> bool {
        self.leaves_wind_up && self.candidate.closes_with_step
    }

    /// The earliest time at which it fires. For one that waits for its window to close, that is the window's end.
    pub fn earliest_fire(&self) -> Time {
        self.candidate.fire.max(self.candidate.open).min(self.candidate.close)
    }

    /// Whether its `tags` query passes. `has` says whether the character has a tag, or a child of it.
    pub fn tags_pass(&self, has: &dyn Fn(TagId) -> bool) -> bool {
        self.candidate.def(self.library).tags.test(has).passes
    }

    /// Whether its `target_tags` query passes. `has` says whether the opponent has a tag, or a child of it.
    pub fn target_tags_pass(&self, has: &dyn Fn(TagId) -> bool) -> bool {
        self.candidate.def(self.library).target_tags.test(has).passes
    }

    /// Whether the `required` and `blocked` tags of its target let that ability activate. `keeps` is like `has`, but
    /// leaves out the `owned` tags of the ability that is about to end.
    pub fn tag_gates_pass(&self, has: &dyn Fn(TagId) -> bool, keeps: &dyn Fn(TagId) -> bool) -> bool {
        let Some(target) = self.target() else { return true };
        let target = &self.library.abilities[target];
        target.missing_tag(has).is_none() && target.blocking_tag(keeps).is_none()
    }
}
