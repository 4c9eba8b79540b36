//! A transition's times and tag tests, as the simulator has them when its step or opener begins.

use std::ops::Range;

use smallvec::SmallVec;

use super::chain::step_links;
use super::state::{Link, Opener};
use super::tags::phase_tag;
use crate::{AbilityId, ComboId, Library, NodeId, Phase, TagId, Time, TransitionRef};

/// A transition out of one ability, with what it inherits filled in. Times are into that ability's montage, at play
/// rate 1.
#[derive(Clone, Copy, Debug)]
pub struct ResolvedTransition<'a> {
    library: &'a Library,
    link: Link,
    leaves_wind_up: bool,
}

impl Library {
    /// The transitions that leave a step, in the order that decides a tie: its own, then the combo's `any_step` ones.
    /// Those that cannot play, such as one to a missing step, are left out.
    pub fn step_transitions(&self, combo: ComboId, step: NodeId) -> Vec<ResolvedTransition<'_>> {
        let Some(index) = self.combos[combo].step_index(step) else { return Vec::new() };
        let step = &self.combos[combo].steps[index];
        let from = Opener { ability: step.ability, started: Time::ZERO, rate: 1.0 };
        let mut links = SmallVec::new();
        step_links(self, combo, step, from, false, &mut links);
        let leaves_wind_up = step.charge.is_some();
        links.into_iter().map(|link| ResolvedTransition { library: self, link, leaves_wind_up }).collect()
    }

    /// The transitions of a combo's handshake, as they leave one opener.
    pub fn entry_transitions(&self, combo: ComboId, opener: AbilityId) -> Vec<ResolvedTransition<'_>> {
        let from = Opener { ability: opener, started: Time::ZERO, rate: 1.0 };
        let window = self.abilities[opener].window;
        let links = self.combos[combo].entry.clone().map(|edge| Link::new(self, combo, edge, from, window, false));
        links.map(|link| ResolvedTransition { library: self, link, leaves_wind_up: false }).collect()
    }

    /// The tag that is on a character during a phase.
    pub fn phase_tag(&self, phase: Phase) -> TagId {
        phase_tag(phase)
    }
}

impl ResolvedTransition<'_> {
    /// Which transition it is.
    pub fn reference(&self) -> TransitionRef {
        self.link.edge(self.library).reference
    }

    /// The ability that it activates, unless it leads to an end node.
    pub fn target(&self) -> Option<AbilityId> {
        self.link.target(self.library)
    }

    /// When it can be matched.
    pub fn window(&self) -> Range<Time> {
        self.link.open..self.link.close
    }

    /// Whether its window stays open past its end for as long as the step's wind-up is held.
    pub fn is_held_open(&self) -> bool {
        self.leaves_wind_up && self.link.stretches
    }

    /// The earliest time at which it fires. For one that waits for its window to close, that is the window's end.
    pub fn earliest_fire(&self) -> Time {
        self.link.fire.max(self.link.open).min(self.link.close)
    }

    /// Whether its `tags` query passes. `has` says whether the character has a tag, or a child of it.
    pub fn tags_pass(&self, has: &dyn Fn(TagId) -> bool) -> bool {
        self.link.edge(self.library).tags.test(has).0
    }

    /// Whether its `target_tags` query passes. `has` says whether the opponent has a tag, or a child of it.
    pub fn target_tags_pass(&self, has: &dyn Fn(TagId) -> bool) -> bool {
        self.link.edge(self.library).target_tags.test(has).0
    }

    /// Whether the `required` and `blocked` tags of its target let that ability activate. `keeps` is like `has`, but
    /// leaves out the `owned` tags of the ability that is about to end.
    pub fn tag_gates_pass(&self, has: &dyn Fn(TagId) -> bool, keeps: &dyn Fn(TagId) -> bool) -> bool {
        let Some(target) = self.target() else { return true };
        let target = &self.library.abilities[target];
        target.missing_tag(has).is_none() && target.blocking_tag(keeps).is_none()
    }
}
