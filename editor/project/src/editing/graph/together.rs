//! Several steps edited through the form of one.

use serde_json::Value;

use crate::{Edit, Place, Pointer, Project};

#[derive(Clone, Debug)]
pub struct Together {
    /// The step whose form is shown.
    pub lead: Place,
    pub others: Vec<Place>,
}

impl Together {
    /// The same field in each of the other steps.
    fn counterparts<'a>(&'a self, field: &'a Place) -> impl Iterator<Item = Place> + 'a {
        let rest =
            field.pointer.segments().strip_prefix(self.lead.pointer.segments()).filter(|_| field.key == self.lead.key);
        let at = move |other: &Place| {
            Some(Place { key: other.key.clone(), pointer: Pointer([other.pointer.segments(), rest?].concat()) })
        };
        self.others.iter().filter_map(at)
    }

    pub fn differ(&self, project: &Project, field: &Place) -> bool {
        self.counterparts(field).any(|other| project.value(&other) != project.value(field))
    }

    /// Gives the others the lead's value of a field. One that lacks what holds the field gets all of that.
    pub fn spread(&self, project: &Project, field: &Place) -> Edit {
        let can_hold = |holder: &Value| holder.is_object() && holder["recovery_end"] != 0.0;
        let set = |mut other: Place| {
            let mut own = field.clone();
            while !project.value(&other.parent()?).is_some_and(can_hold) {
                (own, other) = (own.parent()?, other.parent()?);
            }
            Some(Edit::Set(other, project.value(&own)?.clone()))
        };
        self.counterparts(field).filter_map(set).collect()
    }

    /// Where the phases that a step plays stand: in the step, or else in its ability.
    fn phases(project: &Project, step: &Place) -> Option<Place> {
        let of_ability = crate::AssetKind::Ability.key(project.value(&step.at("ability"))?.as_str()?).at("phases");
        [step.at("phases"), of_ability]
            .into_iter()
            .find(|phases| project.value(&phases.at("recovery_end")).is_some_and(|end| *end != 0.0))
    }

    /// The form also edits the phases that the lead has from its ability.
    fn share_inherited_phases(&self, project: &Project, edited: &Project) -> Vec<Edit> {
        let Some(own) = Self::phases(project, &self.lead).filter(|own| own.key != self.lead.key) else {
            return Vec::new();
        };
        let boundaries = edited.value(&own).and_then(Value::as_object).into_iter().flatten();
        let moved = boundaries.filter(|&(field, time)| project.value(&own.at(field.as_str())) != Some(time));
        let others = || self.others.iter().filter_map(|other| Self::phases(project, other));
        moved
            .flat_map(|(field, time)| others().map(move |phases| Edit::Set(phases.at(field.as_str()), time.clone())))
            .collect()
    }

    /// An edit to the lead, and the same change in the others.
    pub fn share(&self, project: &Project, edit: Edit) -> Edit {
        let Ok(edited) = project.edited(&edit) else { return edit };
        let (mut open, mut edits) = (vec![self.lead.clone()], vec![edit]);
        edits.extend(self.share_inherited_phases(project, &edited));
        while let Some(place) = open.pop() {
            match (project.value(&place), edited.value(&place)) {
                (old, new) if old == new => {}
                (Some(Value::Object(old)), Some(Value::Object(new)))
                    if old.keys().eq(new.keys()) || place == self.lead =>
                {
                    open.extend(new.keys().map(|key| place.at(key.as_str())))
                }
                _ => edits.push(self.spread(&edited, &place)),
            }
        }
        Edit::Many(edits)
    }
}
