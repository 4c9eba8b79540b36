//! The fields of several lines: notes, tooltips and custom data.

use combowright_project::schema::Shape;
use egui::Ui;
use serde_json::Value;

use super::form::{Form, FormCell};
use crate::theme::icon;
use crate::widgets::{Entry, Picker, TextField, icon_button, split_row};

impl<'a> Form<'_, 'a> {
    pub(super) fn text(&mut self, ui: &mut Ui, cell: &FormCell<'a>) {
        let (text, remark) = match (cell.shape, cell.value) {
            (Shape::Json, value) if cell.field.default.as_ref() == Some(value) => {
                (String::new(), "{ \"any\": \"JSON\" }")
            }
            (Shape::Json, value) => (format!("{value:#}"), ""),
            (shape, value) => (
                value.as_str().unwrap_or_default().into(),
                if matches!(shape, Shape::Template) { "Generated" } else { "" },
            ),
        };
        let augment = self.cx.project.augment(&cell.place.key.id).filter(|_| matches!(cell.shape, Shape::Template));
        let row = split_row(
            ui,
            |ui| {
                let Some(augment) = augment else { return };
                let button = icon_button(ui, icon::BRACES_LINE, &format!("Add a live value to {}", cell.name));
                let picked = Picker::new((&cell.place, "token")).under(&button, |search| {
                    let generated = (cell.name == cell.title && text.is_empty())
                        .then(|| Entry::new("The generated text", augment.generated_tooltip()));
                    let tokens = augment
                        .tooltip_tokens()
                        .into_iter()
                        .map(|token| Entry::new(&token, format!("{text}{{{token}}}")));
                    generated.into_iter().chain(tokens).filter(|entry| entry.matches(search)).collect()
                });
                if let Some(text) = picked {
                    self.cx.edit(format!("Change {}", cell.name), cell.set(text));
                }
            },
            |ui| ui.label(&cell.title).on_hover_text(&cell.field.help),
        );
        let parse = |text: &str| match cell.shape {
            Shape::Json if text.trim().is_empty() => Ok(cell.set(cell.shape.fresh())),
            Shape::Json => serde_json::from_str::<serde_json::Map<String, Value>>(text)
                .map(|data| cell.set(data))
                .map_err(|error| format!("Custom data is a JSON object: {error}.")),
            _ => Ok(cell.set(text)),
        };
        let field = TextField { lines: 2, ..TextField::new(&cell.place, &cell.name, text).remark(remark) }
            .show(ui, self.cx, parse);
        self.point_out(ui, &cell.place, row.union(field.rect));
    }
}
