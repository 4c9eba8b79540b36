//! Several steps edited through the form of one.

use combowright_runtime::Time;
use serde_json::Value;

use crate::editing::timeline::{is_boundary, set_time};
use crate::{AssetKind, Edit, Place, Pointer, Project, Refusal};

/// The selected steps, while the inspector shows one form for them all.
#[derive(Clone, Debug)]
pub struct MultiEdit {
    /// The step whose form is shown.
    pub shown: Place,
    pub others: Vec<Place>,
}

/// Where the phases that a step plays stand: in the step, or else in its ability.
fn played_phases(project: &Project, step: &Place) -> Option<Place> {
    let ability = AssetKind::Ability.key(project.value(&step.at("ability"))?.as_str()?);
    let is_set = |phases: &Place| project.value(&phases.at("recovery_end")).is_some_and(|end| *end != 0.0);
    [step.at("phases"), ability.at("phases")].into_iter().find(is_set)
}

impl MultiEdit {
    /// The same field in each of the other steps.
    fn counterparts(&self, field: &Place) -> Vec<Place> {
        if !field.is_within(&self.shown) {
            return Vec::new();
        }
        let within_step = &field.pointer.segments()[self.shown.pointer.segments().len()..];
        let counterpart = |step: &Place| Place {
            key: step.key.clone(),
            pointer: Pointer([step.pointer.segments(), within_step].concat()),
        };
        self.others.iter().map(counterpart).collect()
    }

    /// Whether any of the other steps has another value in a field.
    pub fn differs(&self, project: &Project, field: &Place) -> bool {
        self.counterparts(field).iter().any(|other| project.value(other) != project.value(field))
    }

    /// Gives the other steps the shown step's value of a field.
    pub fn make_same(&self, project: &Project, field: &Place) -> Result<Edit, Refusal> {
        match project.value(field).and_then(Value::as_f64) {
            Some(seconds) if is_boundary(field) => self.set_boundary(project, field, Time::from_seconds(seconds)),
            _ => Ok(self.copy_value(project, field)),
        }
    }

    /// Copies a field to the other steps. One that lacks what holds the field gets all of that.
    fn copy_value(&self, project: &Project, field: &Place) -> Edit {
        let can_hold = |holder: &Value| holder.is_object() && holder["recovery_end"] != 0.0;
        let copy = |mut target: Place| {
            let mut source = field.clone();
            while !project.value(&target.parent()?).is_some_and(can_hold) {
                source = source.parent()?;
                target = target.parent()?;
            }
            Some(Edit::Set(target, project.value(&source)?.clone()))
        };
        self.counterparts(field).into_iter().filter_map(copy).collect()
    }

    /// Takes one phase boundary of every step to a time. Each step is retimed from where its own boundary stood, and
    /// one with no phases gets those of the shown step.
    pub fn set_boundary(&self, project: &Project, field: &Place, time: Time) -> Result<Edit, Refusal> {
        let first = set_time(project, field, time)?;
        let Some((shown_phases, (_, boundary))) = field.parent().zip(field.pointer.split_last()) else {
            return Ok(first);
        };
        // Steps that share an ability must not retime it twice, so each starts from the result of the last.
        let mut edited = project.edited(&first)?;
        let mut edits = vec![first];
        for step in &self.others {
            let edit = match played_phases(&edited, step) {
                Some(phases) => set_time(&edited, &phases.at(boundary.clone()), time)?,
                None => Edit::set(step.at("phases"), edited.value(&shown_phases)),
            };
            edited = edited.edited(&edit)?;
            edits.push(edit);
        }
        Ok(Edit::Many(edits))
    }

    /// An edit to the shown step, and the same change in the others.
    pub fn apply_to_all(&self, project: &Project, edit: Edit) -> Edit {
        let Ok(edited) = project.edited(&edit) else { return edit };
        let mut edits = vec![edit];
        let mut to_compare = vec![self.shown.clone()];
        while let Some(place) = to_compare.pop() {
            match (project.value(&place), edited.value(&place)) {
                (old, new) if old == new => {}
                (Some(Value::Object(old)), Some(Value::Object(new)))
                    if old.keys().eq(new.keys()) || place == self.shown =>
                {
                    to_compare.extend(new.keys().map(|key| place.at(key.as_str())));
                }
                _ => edits.push(self.copy_value(&edited, &place)),
            }
        }
        Edit::Many(edits)
    }
}
