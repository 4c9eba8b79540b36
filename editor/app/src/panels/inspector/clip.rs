//! The pickers of a montage's model and clip.

use std::collections::BTreeSet;

use combowright_project::model::{Models, clips_named};
use combowright_project::schema::Shape;
use combowright_project::{Edit, Project};
use egui::Ui;
use serde_json::Value;

use super::form::{Form, FormCell};
use crate::widgets::Entry;

fn used(project: &Project) -> BTreeSet<String> {
    clips_named(project).filter(|clip| !clip.file.is_empty()).map(|clip| clip.file.clone()).collect()
}

impl<'a> Form<'_, 'a> {
    /// Gives a new record the project's model, if it has a field for one and the project uses just one.
    pub(super) fn suggest_model(&self, shape: &Shape, fresh: &mut Value) {
        let mut fields = shape.record(fresh).into_iter().flat_map(|record| &record.fields);
        let Some(field) = fields.find(|field| matches!(field.shape, Shape::Model)) else { return };
        if let [only] = &Vec::from_iter(used(self.cx.project))[..] {
            fresh[&field.key] = only.as_str().into();
        }
    }

    /// Offers the models in the project's folder, those already in use, and a path that is typed.
    pub(super) fn model(&mut self, ui: &mut Ui, cell: &FormCell<'a>, width: f32) {
        let project = self.cx.project;
        let models = self.cx.workspace.models();
        self.pick(ui, cell, cell.value.as_str().unwrap_or_default(), width, |search| {
            let typed = Models::is_model(search.as_ref()).then(|| search.into());
            let files: BTreeSet<_> = used(project).into_iter().chain(models.in_project()).chain(typed).collect();
            files.iter().map(|file| Entry::new(file, cell.set(file))).filter(|entry| entry.matches(search)).collect()
        });
    }

    pub(super) fn clip(&mut self, ui: &mut Ui, cell: &FormCell<'a>, width: f32) {
        let Some(record) = cell.place.parent() else { return };
        let file = self.cx.project.value(&record.at("file")).and_then(|file| file.as_str());
        let models = self.cx.workspace.models();
        let timebase = self.cx.timebase();
        self.pick(ui, cell, cell.value.as_str().unwrap_or_default(), width, |search| {
            let model = models.get(file.unwrap_or_default());
            let clips = model.iter().flat_map(|model| &model.clips).map(|clip| {
                // The montage was not fitted to this one, so a length that differs is pointed out.
                let edit = Edit::Many(vec![cell.set(&clip.name), Edit::set(record.at("length"), ())]);
                Entry { remark: timebase.words(clip.length), ..Entry::new(&clip.name, edit) }
            });
            clips.filter(|entry| entry.matches(search)).collect()
        });
    }
}
