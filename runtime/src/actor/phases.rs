//! Phases, and the events that a step announces.

use super::instant::Run;
use super::state::Phasing;
use crate::assets::StepMoment;
use crate::builtin::tag;
use crate::{EventKind, Phase, TagId, Time};

impl Run<'_> {
    pub fn begin_phases(&mut self, boundaries: Option<[Time; 4]>, rate: f64, of_step: bool) {
        let beat = self.state.beat;
        let scaled = boundaries.map(|boundaries| boundaries.map(|offset| beat + offset.at_rate(rate)));
        self.state.phasing = scaled.map(|boundaries| Phasing { boundaries, live: None, of_step });
        self.run_phases();
    }

    pub fn run_phases(&mut self) {
        if let Some(phasing) = self.state.phasing {
            self.change_phase(Phase::at(phasing.boundaries, self.state.beat));
        }
    }

    pub fn end_phases(&mut self) {
        self.change_phase(None);
        self.state.phasing = None;
    }

    fn change_phase(&mut self, new: Option<Phase>) {
        let Some(phasing) = self.state.phasing.as_mut().filter(|phasing| phasing.live != new) else { return };
        let (old, of_step) = (std::mem::replace(&mut phasing.live, new), phasing.of_step);
        if let Some(phase) = old {
            self.emit(EventKind::PhaseExited { phase });
        }
        if let Some(phase) = new {
            self.emit(EventKind::PhaseEntered { phase });
            if of_step {
                self.announce(match phase {
                    Phase::Startup => StepMoment::Startup,
                    Phase::Active => StepMoment::Active,
                    Phase::Recovery => StepMoment::Recovery,
                });
            }
        }
    }

    /// Announces the current step's events for a moment.
    pub fn announce(&mut self, moment: StepMoment) {
        let Some(chain) = self.state.chain else { return };
        for &(_, tag) in chain.step(self.library).events.iter().filter(|&&(on, _)| on == moment) {
            self.step_event(tag);
        }
    }

    pub fn run_step_events(&mut self) {
        while let Some(chain) = self.state.chain.as_mut().filter(|_| self.state.kept_until.is_none()) {
            let next = chain.step(self.library).timed_events.get(chain.next_event);
            let Some(&(_, tag)) = next.filter(|&&(at, _)| chain.entered + at.at_rate(chain.rate) <= self.state.beat)
            else {
                return;
            };
            chain.next_event += 1;
            self.step_event(tag);
        }
    }

    fn step_event(&mut self, tag: TagId) {
        let Some(chain) = self.state.chain else { return };
        let step = chain.step(self.library);
        self.emit(EventKind::StepEvent { combo: chain.combo, step: step.node, tag });
        if self.library.tag_is(tag, tag::EVENT) {
            self.broadcast(step.ability, tag, 1.0, None);
        }
    }
}
