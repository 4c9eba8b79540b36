//! The parts of a form that hold other parts: records, lists and maps.

use combowright_project::editing::graph::Node;
use combowright_project::editing::starters;
use combowright_project::schema::{NameKind, Shape};
use combowright_project::{AssetKind, Edit};
use egui::{Frame, Margin, Ui};
use serde_json::Value;

use super::adding::kinds;
use super::form::{Form, FormCell, section_separator};
use crate::theme::{self, CORNER, GAP, ROW, icon};
use crate::timeline::charge_levels;
use crate::widgets::{Entry, icon_button};
use crate::wording::value_summary;

/// A list longer than this starts with its cards folded.
const FEW: usize = 3;

/// A record in a few words.
fn summary(cell: &FormCell<'_>, timebase: combowright_project::Timebase) -> String {
    let Some(record) = cell.shape.record(cell.value) else { return String::new() };
    let differs = |field: &&combowright_project::schema::Field| {
        cell.value.get(&field.key).is_some_and(|value| field.default.as_ref() != Some(value))
    };
    let action = record
        .actions
        .iter()
        .filter(differs)
        .map(|action| format!("{} {}", action.title, value_summary(&cell.value[&action.key])));
    let fields = record.fields.iter().filter(differs).map(|field| match (&field.shape, &cell.value[&field.key]) {
        (Shape::Time, Value::Number(seconds)) => {
            let time = timebase.words(combowright_runtime::Time::from_seconds(seconds.as_f64().unwrap_or_default()));
            // A record's first field is when it happens.
            if field.key == record.fields[0].key { time } else { format!("{} {time}", field.title.to_lowercase()) }
        }
        (Shape::Choice(choices), value) => {
            choices.iter().filter(|choice| *value == choice.value).map(|choice| choice.title.as_str()).collect()
        }
        (Shape::List(item), _) if matches!(**item, Shape::Record(_)) => String::new(),
        (Shape::Number | Shape::Integer { .. }, value) => {
            format!("{} {}", field.title.to_lowercase(), value_summary(value))
        }
        (Shape::Bool, Value::Bool(true)) => field.title.to_lowercase(),
        (_, value) => value_summary(value),
    });
    let parts = record.kind.iter().map(|_| record.title.clone()).chain(fields).chain(action);
    let parts: Vec<_> = parts.filter(|part| !part.is_empty()).take(3).collect();
    if parts.is_empty() {
        record.fields.iter().filter(differs).map(|field| value_summary(&cell.value[&field.key])).collect()
    } else {
        parts.join(", ")
    }
}

impl<'a> Form<'_, 'a> {
    fn remove_button(&mut self, ui: &mut Ui, cell: &FormCell<'a>) {
        if icon_button(ui, icon::CLOSE_LINE, &format!("Remove {}", cell.name)).clicked() {
            self.cx.edit(format!("Remove {}", cell.name), Edit::Remove(cell.place.clone()));
        }
    }

    /// A record's fields, after the picker of its kind.
    fn fields(&mut self, ui: &mut Ui, cell: &FormCell<'a>) {
        let Some(record) = cell.shape.record(cell.value) else { return };
        if let (Shape::Record(definition), Some(_)) = (cell.inner(), &record.kind) {
            let kind = FormCell {
                place: cell.place.at("kind"),
                shape: cell.inner(),
                title: "Kind".into(),
                name: format!("{}: Kind", cell.name),
                ..cell.clone()
            };
            let others = |search: &str| {
                kinds(*definition)
                    .into_iter()
                    .filter(|entry| entry.matches(search) && entry.title != record.title)
                    .map(|entry| Entry::new(entry.title, cell.set(entry.value)).help(&entry.help))
                    .collect()
            };
            self.row(ui, &kind, |form, ui| form.pick(ui, &kind, &record.title, ui.available_width(), others));
        }
        self.record(ui, record, cell.value, &cell.place, &cell.name);
    }

    /// A field that is a record, or may be one.
    pub(super) fn group(&mut self, ui: &mut Ui, cell: &FormCell<'a>) {
        section_separator(ui, cell.name == cell.title);
        if cell.field.key == "phases" {
            return self.phases(ui, cell);
        }
        let is_there = cell.value.is_object();
        let is_usual = cell.field.default.as_ref() == Some(cell.value)
            && !(cell.field.key == "window" && cell.title == "Transition window");
        let is_open = self.fold(ui, cell, "", is_there.then_some(!is_usual), |form, ui| match is_there {
            true if cell.is_optional() => form.remove_button(ui, cell),
            true => {}
            false => form.add_group(ui, cell),
        });
        if is_open && cell.name == cell.title {
            self.fields(ui, cell);
        } else if is_open {
            Frame::none().inner_margin(Margin { left: GAP, ..Margin::ZERO }).show(ui, |ui| self.fields(ui, cell));
        }
    }

    /// A step with no phases of its own shows its ability's, which are edited in place.
    fn phases(&mut self, ui: &mut Ui, cell: &FormCell<'a>) {
        let project = self.cx.project;
        let step = Node::of(&cell.place).and_then(|node| project.combo(&cell.place.key.id)?.steps.get(node.id()?));
        let ability = step.map_or(cell.place.key.clone(), |step| AssetKind::Ability.key(&step.ability));
        let inherited = project
            .ability(&ability.id)
            .map(|ability| &ability.phases)
            .filter(|phases| phases.is_set() && step.is_some_and(|step| step.inherit_phases));
        let is_overridden = cell.field.default.as_ref() != Some(cell.value);
        let shown = match project.value(&ability.at("phases")).filter(|_| !is_overridden && inherited.is_some()) {
            Some(value) => Some(FormCell { place: ability.at("phases"), value, ..cell.clone() }),
            None => is_overridden.then(|| cell.clone()),
        };
        let remark = if is_overridden {
            ""
        } else if inherited.is_some() {
            "from the ability"
        } else {
            "none"
        };
        let is_open = self.fold(ui, cell, remark, shown.as_ref().map(|_| true), |form, ui| {
            if is_overridden {
                form.remove_button(ui, cell);
            } else if icon_button(ui, icon::ADD_LINE, "Give it phases of its own").clicked() {
                let boundaries =
                    inherited.map_or_else(|| starters::phases(project, &ability.id), |phases| phases.boundaries());
                form.add(ui, cell, &cell.place, cell.set(starters::phases_json(boundaries)));
            }
        });
        if is_open && let Some(shown) = shown {
            self.fields(ui, &shown);
        }
    }

    /// An item of a list or a map that is a record.
    fn card(&mut self, ui: &mut Ui, cell: &FormCell<'a>, is_usually_open: bool, raise: Option<Edit>) {
        let frame = Frame::none().stroke((1.0, theme::HOVER)).rounding(CORNER).inner_margin(Margin {
            left: GAP,
            right: 4.0,
            top: 2.0,
            bottom: 3.0,
        });
        let card = frame.show(ui, |ui| {
            let is_open = self.fold(ui, cell, &summary(cell, self.cx.timebase()), Some(is_usually_open), |form, ui| {
                form.remove_button(ui, cell);
                if let Some(raise) = raise
                    && icon_button(ui, icon::ARROW_UP_LINE, &format!("Move {} up", cell.name)).clicked()
                {
                    form.cx.edit("Reorder", raise);
                }
            });
            if is_open {
                self.cards += 1;
                self.fields(ui, cell);
                self.cards -= 1;
            }
            self.problems(ui, |problem| problem.place.is_within(&cell.place));
        });
        self.show_whole(ui, &cell.place, card.response.rect);
    }

    /// An item that is a single value.
    fn item_row(&mut self, ui: &mut Ui, cell: &FormCell<'a>) {
        self.row(ui, cell, |form, ui| {
            form.scalar(ui, cell, ui.available_width() - ROW - 2.0);
            form.remove_button(ui, cell);
        });
        self.problems(ui, |problem| problem.place.is_within(&cell.place));
    }

    pub(super) fn list(&mut self, ui: &mut Ui, cell: &FormCell<'a>, shape: &'static Shape) {
        let items = cell.value.as_array().map_or(&[][..], Vec::as_slice);
        let item = |index: usize, title: String| FormCell {
            place: cell.place.at(index),
            value: &items[index],
            shape,
            field: cell.field,
            title,
            name: format!("{} {}", cell.name, index + 1),
        };
        if !matches!(shape, Shape::Record(_)) {
            let title = |index| if index == 0 { cell.title.clone() } else { String::new() };
            for (index, value) in items.iter().enumerate() {
                ui.push_id(index, |ui| {
                    if value.is_object() {
                        self.card(ui, &item(index, format!("{}: a query", cell.title)), true, None)
                    } else {
                        self.item_row(ui, &item(index, title(index)))
                    }
                });
            }
            return self.row(ui, &FormCell { title: title(items.len()), ..cell.clone() }, |form, ui| {
                form.add_value(ui, cell, shape)
            });
        }
        section_separator(ui, cell.name == cell.title);
        // Inside a card, a lone item needs no card of its own.
        let lone = (self.cards > 0 && items.len() == 1).then(|| item(0, String::new()));
        let is_open = self.fold(ui, cell, "", (!items.is_empty()).then_some(true), |form, ui| {
            if let Some(lone) = &lone {
                form.remove_button(ui, lone);
            }
            form.add_card(ui, cell, shape, items);
        });
        if is_open && super::bindings::is_table(ui, &cell.place) {
            return self.bindings(ui, cell, shape, items);
        }
        if let Some(charge) = cell.place.parent().filter(|_| is_open && cell.field.is_charge_levels) {
            charge_levels::show(ui, self.cx, &charge, &cell.name, (ui.available_width() * 0.3).min(150.0));
        }
        if let Some(lone) = lone.filter(|_| is_open) {
            let rect = ui.push_id(0_usize, |ui| self.fields(ui, &lone)).response.rect;
            return self.show_whole(ui, &lone.place, rect);
        }
        for index in (0..items.len()).filter(|_| is_open) {
            let above = index
                .checked_sub(1)
                .filter(|_| !cell.field.is_charge_levels && cell.place.key.kind != AssetKind::Recording);
            let raise = above.map(|above| {
                [(above, index), (index, above)]
                    .into_iter()
                    .map(|(to, from)| Edit::Set(cell.place.at(to), items[from].clone()))
                    .collect()
            });
            ui.push_id(index, |ui| {
                self.card(
                    ui,
                    &item(index, (index + 1).to_string()),
                    items.len() <= FEW && !cell.field.is_charge_levels,
                    raise,
                )
            });
        }
    }

    pub(super) fn map(&mut self, ui: &mut Ui, cell: &FormCell<'a>, kind: NameKind, shape: &'static Shape) {
        let entries = || cell.value.as_object().into_iter().flatten();
        section_separator(ui, cell.name == cell.title);
        let is_open =
            self.fold(ui, cell, "", entries().next().map(|_| true), |form, ui| form.add_entry(ui, cell, kind, shape));
        for (key, value) in entries().filter(|_| is_open) {
            let title =
                cell.field.under.as_ref().and_then(|under| key.strip_prefix(under)?.strip_prefix('.')).unwrap_or(key);
            let entry = FormCell {
                place: cell.place.at(key.as_str()),
                value,
                shape,
                field: cell.field,
                title: title.into(),
                name: format!("{} {title}", cell.name),
            };
            ui.push_id(key, |ui| {
                if value.is_object() { self.card(ui, &entry, true, None) } else { self.item_row(ui, &entry) }
            });
        }
    }
}
