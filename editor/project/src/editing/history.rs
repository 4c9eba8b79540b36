//! Undo and redo, by snapshots.

use crate::Project;

/// Older steps are forgotten.
const MOST_STEPS: usize = 1000;

/// The project as it is, as it was before each undo step, and as it would be after each redo.
#[derive(Debug, Default)]
pub struct History {
    past: Vec<Step>,
    future: Vec<Step>,
    present: Project,
    /// The step that a gesture in progress will become.
    gesture: Option<Step>,
}

/// One undo or redo step.
#[derive(Debug)]
struct Step {
    label: String,
    /// The project that taking the step leads to.
    project: Project,
}

impl History {
    pub fn new(project: Project) -> Self {
        Self { present: project, ..Self::default() }
    }

    pub fn present(&self) -> &Project {
        &self.present
    }

    /// Changes the present within a gesture, which this begins if none is in progress.
    pub fn change(&mut self, label: &str, project: Project) {
        let before = std::mem::replace(&mut self.present, project);
        self.gesture.get_or_insert_with(|| Step { label: label.into(), project: before });
    }

    /// Makes the gesture one step, or none if it changed nothing.
    pub fn end_gesture(&mut self) {
        if let Some(step) = self.gesture.take().filter(|step| step.project.differs_from(&self.present)) {
            self.future.clear();
            self.past.push(step);
            self.past.drain(..self.past.len().saturating_sub(MOST_STEPS));
        }
    }

    /// Goes back to where the gesture began.
    pub fn cancel_gesture(&mut self) {
        if let Some(step) = self.gesture.take() {
            self.present = step.project;
        }
    }

    pub fn is_in_gesture(&self) -> bool {
        self.gesture.is_some()
    }

    pub fn undo(&mut self) {
        self.end_gesture();
        take_step(&mut self.past, &mut self.present, &mut self.future);
    }

    pub fn redo(&mut self) {
        self.end_gesture();
        take_step(&mut self.future, &mut self.present, &mut self.past);
    }

    pub fn undo_label(&self) -> Option<&str> {
        self.gesture.as_ref().or(self.past.last()).map(|step| step.label.as_str())
    }

    pub fn redo_label(&self) -> Option<&str> {
        self.future.last().map(|step| step.label.as_str())
    }
}

/// Takes the last step of one list, and puts the step back on the other.
fn take_step(from: &mut Vec<Step>, present: &mut Project, to: &mut Vec<Step>) {
    if let Some(Step { label, project }) = from.pop() {
        to.push(Step { label, project: std::mem::replace(present, project) });
    }
}
