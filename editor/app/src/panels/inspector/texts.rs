//! The fields of several lines: notes, tooltips and custom data.

use combowright_project::schema::Shape;
use egui::Ui;
use serde_json::Value;

use super::form::{Form, Slot};
use crate::theme::icon;
use crate::widgets::{Entry, Picker, TextField, icon_button, split_row};

impl<'a> Form<'_, 'a> {
    pub(super) fn text(&mut self, ui: &mut Ui, slot: &Slot<'a>) {
        let (text, remark) = match (slot.shape, slot.value) {
            (Shape::Json, value) if slot.field.default.as_ref() == Some(value) => {
                (String::new(), "{ \"any\": \"JSON\" }")
            }
            (Shape::Json, value) => (format!("{value:#}"), ""),
            (shape, value) => (
                value.as_str().unwrap_or_default().into(),
                if matches!(shape, Shape::Template) { "Generated" } else { "" },
            ),
        };
        let augment = self.cx.project.augment(&slot.place.key.id).filter(|_| matches!(slot.shape, Shape::Template));
        let row = split_row(
            ui,
            |ui| {
                let Some(augment) = augment else { return };
                let button = icon_button(ui, icon::BRACES_LINE, &format!("Add a live value to {}", slot.name));
                let picked = Picker::new((&slot.place, "token")).under(&button, |search| {
                    let generated = (slot.name == slot.title && text.is_empty())
                        .then(|| Entry::new("The generated text", augment.generated_tooltip()));
                    let tokens = augment
                        .tooltip_tokens()
                        .into_iter()
                        .map(|token| Entry::new(&token, format!("{text}{{{token}}}")));
                    generated.into_iter().chain(tokens).filter(|entry| entry.matches(search)).collect()
                });
                picked.into_iter().for_each(|text| self.cx.edit(format!("Change {}", slot.name), slot.set(text)));
            },
            |ui| _ = ui.label(&slot.title).on_hover_text(&slot.field.help),
        );
        let parse = |text: &str| match slot.shape {
            Shape::Json if text.trim().is_empty() => Ok(slot.set(slot.shape.fresh())),
            Shape::Json => serde_json::from_str::<serde_json::Map<String, Value>>(text)
                .map(|data| slot.set(data))
                .map_err(|error| format!("Custom data is a JSON object: {error}.")),
            _ => Ok(slot.set(text)),
        };
        let field = TextField { lines: 2, ..TextField::new(&slot.place, &slot.name, text).remark(remark) }
            .show(ui, self.cx, parse);
        self.point_out(ui, &slot.place, row.union(field.rect));
    }
}
