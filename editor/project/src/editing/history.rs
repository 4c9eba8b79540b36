//! Undo and redo, by snapshots.

use crate::Project;

/// Older steps are forgotten.
const STEPS: usize = 1000;

#[derive(Debug, Default)]
pub struct History {
    /// Each with the label of the step that led away from it.
    past: Vec<(String, Project)>,
    future: Vec<(String, Project)>,
    present: Project,
    /// The label and the start of a gesture in progress.
    gesture: Option<(String, Project)>,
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
        self.gesture.get_or_insert_with(|| (label.into(), before));
    }

    /// Makes the gesture one step, or none if it changed nothing.
    pub fn end_gesture(&mut self) {
        if let Some(step) = self.gesture.take().filter(|(_, before)| !before.differences(&self.present).is_empty()) {
            self.future.clear();
            self.past.push(step);
            self.past.drain(..self.past.len().saturating_sub(STEPS));
        }
    }

    /// Goes back to where the gesture began.
    pub fn cancel_gesture(&mut self) {
        if let Some((_, before)) = self.gesture.take() {
            self.present = before;
        }
    }

    pub fn is_in_gesture(&self) -> bool {
        self.gesture.is_some()
    }

    pub fn undo(&mut self) {
        self.end_gesture();
        travel(&mut self.past, &mut self.present, &mut self.future);
    }

    pub fn redo(&mut self) {
        self.end_gesture();
        travel(&mut self.future, &mut self.present, &mut self.past);
    }

    pub fn undo_label(&self) -> Option<&str> {
        self.gesture.as_ref().or(self.past.last()).map(|(label, _)| label.as_str())
    }

    pub fn redo_label(&self) -> Option<&str> {
        self.future.last().map(|(label, _)| label.as_str())
    }
}

fn travel(from: &mut Vec<(String, Project)>, present: &mut Project, to: &mut Vec<(String, Project)>) {
    if let Some((label, project)) = from.pop() {
        to.push((label, std::mem::replace(present, project)));
    }
}
