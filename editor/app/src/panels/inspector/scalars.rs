//! The controls for single values.

use combowright_project::editing::timeline::{is_boundary, set_time};
use combowright_project::schema::{Definition, NameKind, Shape};
use combowright_project::{Edit, parse_number, wording};
use combowright_runtime::Time;
use egui::{Id, Ui};
use serde_json::{Value, json};

use super::form::{Form, FormCell};
use super::inherited;
use crate::state::{Command, Page};
use crate::theme::{self, ROW, icon};
use crate::widgets::{Entry, Named, Picker, TextField, flat_button, icon_button};
use crate::wording::parse_amount;

fn exact(number: &Value) -> String {
    number
        .as_f64()
        .filter(|_| number.is_f64())
        .map_or_else(|| if number.is_null() { String::new() } else { number.to_string() }, |number| number.to_string())
}

/// Two numbers, as in "1.5, -2". A comma with no space after it could be a decimal point.
fn parse_position(text: &str) -> Result<[f64; 2], String> {
    let mut parts: Vec<_> =
        text.split([' ', ';']).map(|part| part.trim_matches(',')).filter(|it| !it.is_empty()).collect();
    if parts.len() == 1 && text.contains('.') {
        parts = text.split(',').collect();
    }
    match parts[..] {
        [x, y] => Ok([parse_number(x)?, parse_number(y)?]),
        _ => Err(format!("\"{text}\" is not a place. Type x and y, as in 1.5, 0.")),
    }
}

impl<'a> Form<'_, 'a> {
    pub(super) fn scalar(&mut self, ui: &mut Ui, cell: &FormCell<'a>, width: f32) {
        match cell.inner() {
            Shape::Bool => {
                let mut is_on = cell.value.as_bool().unwrap_or_default();
                if ui.checkbox(&mut is_on, "").named(&cell.name).on_hover_text(&cell.field.help).changed() {
                    self.cx.edit(format!("Change {}", cell.name), cell.set(is_on));
                }
            }
            Shape::Number => {
                self.typed(ui, cell, width, exact(cell.value), "", |text| Ok(cell.set(parse_amount(text)?)))
            }
            &Shape::Integer { signed } => self.typed(ui, cell, width, exact(cell.value), "", |text| {
                let whole = if signed {
                    text.replace('−', "-").parse::<i32>().map(Value::from)
                } else {
                    text.parse::<u64>().map(Value::from)
                };
                whole
                    .map(|whole| cell.set(whole))
                    .map_err(|_| format!("\"{text}\" is not a whole number{}.", if signed { "" } else { " from 0 up" }))
            }),
            Shape::Position => {
                let text = cell.value.as_array().into_iter().flatten().map(exact).collect::<Vec<_>>().join(", ");
                self.typed(ui, cell, width, text, "metres", |text| Ok(cell.set(parse_position(text)?)))
            }
            Shape::Time => self.time(ui, cell, width),
            Shape::Model => self.model(ui, cell, width),
            Shape::Clip => self.clip(ui, cell, width),
            Shape::Fire => self.fire(ui, cell, width),
            Shape::Name(kind) => self.name(ui, cell, *kind, width),
            Shape::TagTest(_) => self.name(ui, cell, NameKind::Tag, width),
            Shape::Choice(choices) => {
                let chosen =
                    choices.iter().find(|choice| *cell.value == choice.value).map_or("", |choice| &choice.title);
                let entries =
                    choices.iter().map(|choice| Entry::new(&choice.title, cell.set(&choice.value)).help(&choice.help));
                self.pick(ui, cell, chosen, width, |search| entries.filter(|entry| entry.matches(search)).collect());
            }
            _ => self
                .typed(ui, cell, width, cell.value.as_str().unwrap_or_default().into(), "", |text| Ok(cell.set(text))),
        }
    }

    /// At rest a time reads as it does everywhere else, and only typing in it shows every decimal.
    fn text_field<'c>(&self, cell: &'c FormCell<'a>, width: f32, text: String, remark: &str) -> TextField<'c> {
        let seconds = cell.value.as_f64().filter(|_| matches!(cell.inner(), Shape::Time) && !text.is_empty());
        let shown = seconds.map(|seconds| self.cx.timebase().words(Time::from_seconds(seconds)));
        TextField { width: Some(width), shown, ..TextField::new(&cell.place, &cell.name, text).remark(remark) }
    }

    /// A text field. Emptying it brings back the field's default, if it has one.
    fn typed(
        &mut self,
        ui: &mut Ui,
        cell: &FormCell<'a>,
        width: f32,
        text: String,
        remark: &str,
        parse: impl Fn(&str) -> Result<Edit, String>,
    ) {
        let remark = cell.field.absent.as_deref().filter(|_| cell.value.is_null()).unwrap_or(remark);
        let default = cell.field.default.as_ref().filter(|_| std::ptr::eq(cell.shape, &cell.field.shape));
        let field = self.text_field(cell, width, text, remark);
        let response = field.show(ui, self.cx, |text| {
            default
                .filter(|_| text.trim().is_empty())
                .map_or_else(|| parse(text.trim()), |default| Ok(cell.set(default)))
        });
        if !response.has_focus() {
            response.on_hover_text(&cell.field.help);
        }
    }

    fn time(&mut self, ui: &mut Ui, cell: &FormCell<'a>, width: f32) {
        let project = self.cx.project;
        let timebase = self.cx.timebase();
        let is_inherited = cell.field.inherits && cell.field.default.as_ref() == Some(cell.value);
        let (text, remark) = match cell.value.as_f64().map(Time::from_seconds).filter(|_| !is_inherited) {
            Some(time) => (timebase.editable(time), String::new()),
            None => (String::new(), inherited::remark(self.cx, &cell.place).unwrap_or_default()),
        };
        if is_boundary(&cell.place) {
            return self.boundary(ui, cell, width, text, &remark);
        }
        self.typed(ui, cell, width, text, &remark, |text| {
            set_time(project, &cell.place, timebase.parse_beside_frames(text)?).map_err(|refusal| refusal.0)
        });
    }

    /// A phase boundary's field. Each selected step is retimed by itself, so the edit is not copied from one to another.
    fn boundary(&mut self, ui: &mut Ui, cell: &FormCell<'a>, width: f32, text: String, remark: &str) {
        let project = self.cx.project;
        let multi_edit = self.cx.multi_edit.take();
        let field = self.text_field(cell, width, text, remark);
        let response = field.show(ui, self.cx, |text| {
            let time = project.timebase().parse_beside_frames(text.trim())?;
            let edit = match &multi_edit {
                Some(multi_edit) => multi_edit.set_boundary(project, &cell.place, time),
                None => set_time(project, &cell.place, time),
            };
            edit.map_err(|refusal| refusal.0)
        });
        self.cx.multi_edit = multi_edit;
        if !response.has_focus() {
            response.on_hover_text(format!("{} Later phases, hits and windows follow it.", cell.field.help));
        }
    }

    fn fire(&mut self, ui: &mut Ui, cell: &FormCell<'a>, width: f32) {
        let halfway = inherited::transition_window(self.cx, &cell.place).map_or(Time::ZERO, |window| {
            self.cx.timebase().snap(window.start + (window.end - window.start).scaled(0.5))
        });
        let modes = [
            ("At once", json!("immediate")),
            ("As the window closes", json!("window_close")),
            ("At a time", json!(halfway)),
        ];
        let chosen =
            modes.iter().find(|(_, mode)| mode == cell.value && !mode.is_number()).map_or("At", |(title, _)| title);
        let entries = |search: &str| {
            modes
                .iter()
                .map(|(title, mode)| Entry::new(*title, cell.set(mode)))
                .filter(|entry| entry.matches(search))
                .collect()
        };
        self.pick(ui, cell, chosen, if cell.value.is_number() { 52.0 } else { width }, entries);
        if cell.value.is_number() {
            self.time(ui, &FormCell { name: format!("{} at", cell.name), ..cell.clone() }, width - 54.0);
        }
    }

    /// A picker, which for an optional value also offers none.
    pub(super) fn pick(
        &mut self,
        ui: &mut Ui,
        cell: &FormCell<'a>,
        chosen: &str,
        width: f32,
        entries: impl FnOnce(&str) -> Vec<Entry<Edit>>,
    ) {
        let absent = cell.field.absent.as_deref().unwrap_or(if cell.is_optional() { "None" } else { "Choose…" });
        let button = Picker::button(ui, &cell.name, chosen, absent, width)
            .on_hover_ui(|ui| _ = ui.label(format!("{chosen}\n{}", cell.field.help).trim_start()));
        let picker = match cell.inner() {
            &Shape::Name(kind) => cell.asks(Picker::new(&cell.place), kind),
            _ => Picker::new(&cell.place),
        };
        let picked = picker.under(&button, |search| {
            let none = (cell.is_optional() && !cell.value.is_null()).then(|| {
                Entry::new(
                    cell.field.absent.as_deref().filter(|words| !words.starts_with("Choose")).unwrap_or("None"),
                    cell.set(Value::Null),
                )
            });
            none.into_iter().filter(|entry| entry.matches(search)).chain(entries(search)).collect()
        });
        if let Some(edit) = picked {
            self.cx.edit(format!("Change {}", cell.name), edit);
        }
    }

    fn name(&mut self, ui: &mut Ui, cell: &FormCell<'a>, kind: NameKind, width: f32) {
        let chosen = cell.value.as_str().unwrap_or_default();
        let project = self.cx.project;
        let asset = if let NameKind::Asset(kind) = kind {
            Some(kind.key(chosen)).filter(|key| project.document(key).is_some())
        } else {
            None
        };
        let entries = |search: &str| cell.names(project, kind, search, |name| cell.set(name));
        self.pick(ui, cell, chosen, if asset.is_some() { width - ROW - 2.0 } else { width }, entries);
        if let Some(key) =
            asset.filter(|key| icon_button(ui, icon::EXTERNAL_LINK_LINE, &format!("Open {}", key.id)).clicked())
        {
            self.cx.send(Command::Open(Page::Asset(key)));
        }
    }

    /// A number, and on request what it grows by and what it is bound to.
    pub(super) fn bindable(&mut self, ui: &mut Ui, cell: &FormCell<'a>, definition: Definition) {
        let id = Id::new(("binding", &cell.place));
        let is_full = cell.value.is_object();
        let is_open = is_full || ui.data(|data| data.get_temp(id)).unwrap_or(false);
        let project = self.cx.project;
        let number = if is_full { &cell.value["value"] } else { cell.value };
        // A plain number has no parts to edit, so each edit writes the whole.
        let with = |key: &str, value: Value| {
            let mut whole = if is_full { cell.value.clone() } else { json!({ "value": number }) };
            whole[key] = value;
            cell.set(whole)
        };
        self.row(ui, cell, |form, ui| {
            let remark =
                cell.value["bind"].as_str().map(|tag| format!("or {}", wording::leaf(tag))).unwrap_or_default();
            form.typed(ui, cell, ui.available_width() - ROW - 2.0, exact(number), &remark, |text| {
                Ok(with("value", parse_amount(text)?.into()))
            });
            let bind_button = flat_button(
                ui,
                icon::PLUG_LINE,
                theme::regular(15.0),
                if is_open { theme::ACCENT } else { theme::DIM },
            )
            .named(&format!("Bind {}", cell.name));
            if bind_button
                .on_hover_text(if is_full {
                    "Make it a plain number again."
                } else {
                    "Let it grow with the level, or follow a property."
                })
                .clicked()
            {
                ui.data_mut(|data| data.insert_temp(id, !is_open));
                form.cx.edit(format!("Change {}", cell.name), cell.set(number));
            }
        });
        for field in definition.records().iter().flat_map(|record| &record.fields).skip(1).filter(|_| is_open) {
            let part = FormCell {
                title: format!("   {}", field.title),
                ..FormCell::of(field, cell.value, &cell.place, &cell.name)
            };
            self.row(ui, &part, |form, ui| match (part.inner(), ui.available_width()) {
                _ if is_full => form.scalar(ui, &part, ui.available_width()),
                (&Shape::Name(kind), width) => form.pick(ui, &part, "", width, |search| {
                    part.names(project, kind, search, |name| with(&field.key, name.into()))
                }),
                (_, width) => {
                    _ = TextField { width: Some(width), ..TextField::new(&part.place, &part.name, "0") }.show(
                        ui,
                        form.cx,
                        |text| Ok(with(&field.key, parse_amount(text)?.into())),
                    )
                }
            });
        }
    }
}
