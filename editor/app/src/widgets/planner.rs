//! A plan or a table, which is worked out on another thread whenever what it depends on changes.

use std::task::Poll;

use egui::{Context, Ui};

use super::Waiting;

/// The latest plan stays on screen while the next is made. One is made at a time, however fast the designer types,
/// unless it is slow and out of date.
pub struct Planner<Inputs, Plan> {
    /// Planning that panicked leaves its inputs with no plan, and is not tried again.
    known: Option<(Inputs, Option<Plan>)>,
    running: Option<(Inputs, Waiting<Plan>)>,
}

impl<Inputs, Plan> Default for Planner<Inputs, Plan> {
    fn default() -> Self {
        Self { known: None, running: None }
    }
}

impl<Inputs: PartialEq, Plan: Send + 'static> Planner<Inputs, Plan> {
    /// Says whether the plan is for these inputs. If none is being made either, it calls `start`.
    pub fn update(&mut self, context: &Context, inputs: Inputs, start: impl FnOnce() -> Waiting<Plan>) -> bool {
        self.take_result(context);
        // Half of a typed path may name a whole disk. Reading that must not keep the rest of the path waiting.
        self.running.take_if(|(running, work)| *running != inputs && work.is_slow(context));
        let is_current = self.known.as_ref().is_some_and(|(known, _)| *known == inputs);
        if is_current || self.running.is_some() {
            return is_current;
        }
        self.running = Some((inputs, start()));
        self.take_result(context);
        self.running.is_none()
    }

    fn take_result(&mut self, context: &Context) {
        if let Some((_, work)) = &mut self.running
            && let Poll::Ready(plan) = work.poll_patiently(context)
        {
            self.known = self.running.take().map(|(inputs, _)| (inputs, plan));
        }
    }

    /// The latest plan, which may be for earlier inputs.
    pub fn plan(&self) -> Option<&Plan> {
        self.known.as_ref()?.1.as_ref()
    }

    pub fn take(&mut self) -> Option<Plan> {
        self.known.take()?.1
    }

    /// Shows the progress of planning that is slow, and says whether there was any.
    pub fn show_progress(&self, ui: &mut Ui) -> bool {
        let Some((_, work)) = self.running.as_ref().filter(|(_, work)| work.is_slow(ui.ctx())) else { return false };
        work.show(ui);
        true
    }
}
