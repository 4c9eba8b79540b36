//! An ability that transitions leave, and whether each one's own tests can pass there.

use std::ops::Range;

use combowright_runtime::assets::{Ability, Phases, Step};
use combowright_runtime::{NodeName, Phase, TagId, Time};

use super::{Cause, ProjectFacts};
use crate::editing::graph::Graph;
use crate::validate::combos::Opener;
use crate::validate::conditions::never_holds;
use crate::validate::exits::{Exit, tag_ids};

/// An ability as it plays for one step, or as the opener of one handshake.
pub(super) struct Source<'s, 'a> {
    pub facts: &'s ProjectFacts<'a>,
    pub ability_name: &'a str,
    pub ability: &'a Ability,
    /// The step, or `None` for an opener.
    pub step: Option<&'a Step>,
    /// The transitions that leave it, in the order that decides a tie.
    pub exits: Vec<Exit<'a>>,
}

impl<'s, 'a> Source<'s, 'a> {
    pub fn of_opener(facts: &'s ProjectFacts<'a>, graph: Graph<'a>, opener: Opener<'a>) -> Option<Self> {
        let library = facts.library;
        let resolved = library.entry_transitions(library.id(&graph.key.id)?, library.id(opener.name)?);
        let exits = Exit::list(library, graph.combo, resolved);
        Some(Self { facts, ability_name: opener.name, ability: opener.ability, step: None, exits })
    }

    pub fn of_step(facts: &'s ProjectFacts<'a>, graph: Graph<'a>, id: &NodeName, step: &'a Step) -> Option<Self> {
        let library = facts.library;
        let ability = library.bundle().abilities.get(&step.ability)?;
        let resolved = library.step_transitions(library.id(&graph.key.id)?, library.id(id)?);
        let exits = Exit::list(library, graph.combo, resolved);
        Some(Self { facts, ability_name: &step.ability, ability, step: Some(step), exits })
    }

    /// Why the exit at an index never fires from here, if that can be proved.
    pub fn why_dead(&self, index: usize) -> Option<Cause> {
        let exit = &self.exits[index];
        // An empty window has a problem of its own.
        if exit.possible_times().is_empty() {
            return None;
        }
        self.failing_tags(exit)
            .or_else(|| (!exit.can_pass_target_tags()).then_some(Cause::TargetTags))
            .or_else(|| exit.transition.requires.as_ref().is_some_and(never_holds).then_some(Cause::Condition))
            .or_else(|| self.left_earlier(index))
            .or_else(|| self.outranked(index))
    }

    pub fn is_wind_up(&self) -> bool {
        self.step.is_some_and(|step| step.charge.is_some())
    }

    /// Whether a dodge or a movement cancel can keep the exit live outside its window, with no phase and no step tags.
    pub fn may_be_kept(&self, exit: &Exit<'_>) -> bool {
        !exit.is_auto() && (self.facts.has_dodge_offset || self.ability.move_cancel.is_some())
    }

    pub fn owned_tags(&self) -> Vec<TagId> {
        tag_ids(self.facts.library, &self.ability.tags.owned).collect()
    }

    /// Every set of phases that the ability may be playing with. An opener may also be playing as a step.
    fn possible_phases(&self) -> Vec<&'a Phases> {
        let mut all = match self.step {
            Some(step) => vec![step.effective_phases(self.ability)],
            None => {
                let of_steps = self.facts.steps_playing(self.ability_name).iter().map(|&step| &step.phases);
                of_steps.chain([&self.ability.phases]).collect()
            }
        };
        all.retain(|phases| phases.is_set());
        all
    }

    /// The phases that the character may be in at a time. An opener's may have ended with its montage or its step.
    fn phases_at(&self, time: Time) -> Vec<Option<Phase>> {
        let mut found: Vec<_> =
            self.possible_phases().into_iter().map(|phases| Phase::at(phases.boundaries(), time)).collect();
        if found.is_empty() || self.step.is_none() {
            found.push(None);
        }
        found
    }

    /// The start of a range, and each later time in it at which the phase may change.
    pub fn phase_changes(&self, times: &Range<Time>) -> Vec<Time> {
        let boundaries = self.possible_phases().into_iter().flat_map(Phases::boundaries);
        let mut changes: Vec<_> = boundaries.filter(|time| times.contains(time)).chain([times.start]).collect();
        changes.sort();
        changes.dedup();
        changes
    }

    /// The tags that are sure to be on the character at a time, once for each phase that it may be in.
    pub fn certain_tags_at(&self, time: Time) -> Vec<Vec<TagId>> {
        let library = self.facts.library;
        let step_tags = self.step.map_or(&[][..], |step| &step.tags);
        let with_phase = |phase: Option<Phase>| {
            tag_ids(library, step_tags).chain(phase.map(|phase| library.phase_tag(phase))).collect()
        };
        self.phases_at(time).into_iter().map(with_phase).collect()
    }

    fn failing_tags(&self, exit: &Exit<'_>) -> Option<Cause> {
        if !exit.tests_tags() {
            return None;
        }
        let owned = self.owned_tags();
        let can_pass_at = |time| self.certain_tags_at(time).iter().any(|certain| exit.can_pass_with(certain, &owned));
        let times = exit.possible_times();
        let changes = self.phase_changes(&times);
        if changes.iter().any(|&time| can_pass_at(time)) || (self.may_be_kept(exit) && exit.can_pass_with(&[], &owned))
        {
            return None;
        }
        let is_met = |phase: &Phase| changes.iter().any(|&time| self.phases_at(time).contains(&Some(*phase)));
        let phases = [Phase::Startup, Phase::Active, Phase::Recovery].into_iter().filter(is_met).collect();
        // Opening the window sooner is no help to a transition that waits for a fire time.
        let starts_with_window = times.start == exit.resolved.window().start;
        let earlier = self.phase_changes(&(Time::ZERO..times.start));
        let sooner = earlier.into_iter().rfind(|&time| starts_with_window && time < times.start && can_pass_at(time));
        Some(Cause::Tags { phases, sooner })
    }
}
