//! Phases, and the events that a step announces.

use super::in_progress::{ActivePhases, PhaseOwner};
use super::simulation::Simulation;
use crate::assets::StepMoment;
use crate::builtin::tag;
use crate::{EventKind, Phase, TagId, Time};

impl Simulation<'_> {
    pub fn begin_phases(&mut self, offsets: Option<[Time; 4]>, rate: f64, owner: PhaseOwner) {
        let now = self.state.combo_time;
        let boundaries = offsets.map(|offsets| offsets.map(|offset| now + offset.at_rate(rate)));
        self.state.phases = boundaries.map(|boundaries| ActivePhases { boundaries, current: None, owner });
        self.update_phase();
    }

    #[inline]
    pub fn update_phase(&mut self) {
        let Some(phases) = &self.state.phases else { return };
        let phase = Phase::at(phases.boundaries, self.state.combo_time);
        if phase != phases.current {
            self.change_phase(phase);
        }
    }

    pub fn end_phases(&mut self) {
        self.change_phase(None);
        self.state.phases = None;
    }

    pub fn end_phases_of(&mut self, owner: PhaseOwner) {
        if self.state.phases.is_some_and(|phases| phases.owner == owner) {
            self.end_phases();
        }
    }

    #[inline(never)]
    fn change_phase(&mut self, new: Option<Phase>) {
        let Some(phases) = self.state.phases.as_mut().filter(|phases| phases.current != new) else { return };
        let old = std::mem::replace(&mut phases.current, new);
        let owner = phases.owner;
        if let Some(phase) = old {
            self.emit(EventKind::PhaseExited { phase });
        }
        let Some(phase) = new else { return };
        self.emit(EventKind::PhaseEntered { phase });
        if owner == PhaseOwner::Step {
            self.emit_step_events(match phase {
                Phase::Startup => StepMoment::Startup,
                Phase::Active => StepMoment::Active,
                Phase::Recovery => StepMoment::Recovery,
            });
        }
    }

    /// Announces the current step's events for a moment.
    #[inline]
    pub fn emit_step_events(&mut self, moment: StepMoment) {
        let Some(combo) = &self.state.active_combo else { return };
        for &(_, tag) in combo.step(self.library).events.iter().filter(|&&(on, _)| on == moment) {
            self.emit_step_event(tag);
        }
    }

    /// Announces the current step's timed events that are due. A combo that only keeps its place announces none.
    #[inline]
    pub fn run_step_events(&mut self) {
        while self.state.kept_until.is_none()
            && let Some(combo) = &mut self.state.active_combo
            && combo.next_event.due <= self.state.combo_time
            && let step = combo.step(self.library)
            && let Some(&(_, tag)) = step.timed_events.get(combo.next_event.index)
        {
            combo.seek_event(step, combo.next_event.index + 1);
            self.emit_step_event(tag);
        }
    }

    #[inline(never)]
    fn emit_step_event(&mut self, tag: TagId) {
        let Some(combo) = self.state.active_combo else { return };
        let step = combo.step(self.library);
        self.emit(EventKind::StepEvent { combo: combo.combo, step: step.node, tag });
        if self.library.tag_is(tag, tag::EVENT) {
            self.broadcast(step.ability, tag, 1.0, None);
        }
    }
}
