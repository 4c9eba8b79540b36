//! The parts of a form that hold other parts: records, lists and maps.

use combowright_project::editing::graph::Node;
use combowright_project::editing::starters;
use combowright_project::schema::{NameKind, Shape};
use combowright_project::{AssetKind, Edit};
use egui::{Frame, Margin, Ui};
use serde_json::Value;

use super::adding::kinds;
use super::form::{Form, Slot, rule};
use crate::theme::{self, CORNER, GAP, ROW, icon};
use crate::timeline::ladder;
use crate::widgets::{Entry, icon_button};
use crate::wording::gist;

/// A list longer than this starts with its cards folded.
const FEW: usize = 3;

/// A record in a few words.
fn summary(slot: &Slot<'_>) -> String {
    let Some(record) = slot.shape.record(slot.value) else { return String::new() };
    let differs = |field: &&combowright_project::schema::Field| {
        slot.value.get(&field.key).is_some_and(|value| field.default.as_ref() != Some(value))
    };
    let action = record
        .actions
        .iter()
        .filter(differs)
        .map(|action| format!("{} {}", action.title, gist(&slot.value[&action.key])));
    let fields = record.fields.iter().filter(differs).map(|field| match (&field.shape, &slot.value[&field.key]) {
        (Shape::Time, Value::Number(seconds)) => {
            let time = combowright_project::in_units(combowright_runtime::Time::from_seconds(
                seconds.as_f64().unwrap_or_default(),
            ));
            // A record's first field is when it happens.
            if field.key == record.fields[0].key { time } else { format!("{} {time}", field.title.to_lowercase()) }
        }
        (Shape::Choice(choices), value) => {
            choices.iter().filter(|choice| *value == choice.value).map(|choice| choice.title.as_str()).collect()
        }
        (Shape::List(item), _) if matches!(**item, Shape::Record(_)) => String::new(),
        (Shape::Number | Shape::Integer { .. }, value) => format!("{} {}", field.title.to_lowercase(), gist(value)),
        (_, value) => gist(value),
    });
    let parts = record.kind.iter().map(|_| record.title.clone()).chain(fields).chain(action);
    let parts: Vec<_> = parts.filter(|part| !part.is_empty()).take(3).collect();
    if parts.is_empty() {
        record.fields.iter().filter(differs).map(|field| gist(&slot.value[&field.key])).collect()
    } else {
        parts.join(", ")
    }
}

impl<'a> Form<'_, 'a> {
    fn remove_button(&mut self, ui: &mut Ui, slot: &Slot<'a>) {
        if icon_button(ui, icon::CLOSE_LINE, &format!("Remove {}", slot.name)).clicked() {
            self.cx.edit(format!("Remove {}", slot.name), Edit::Remove(slot.place.clone()));
        }
    }

    /// A record's fields, after the picker of its kind.
    fn fields(&mut self, ui: &mut Ui, slot: &Slot<'a>) {
        let Some(record) = slot.shape.record(slot.value) else { return };
        if let (Shape::Record(definition), Some(_)) = (slot.inner(), &record.kind) {
            let kind = Slot {
                place: slot.place.at("kind"),
                shape: slot.inner(),
                title: "Kind".into(),
                name: format!("{}: Kind", slot.name),
                ..slot.clone()
            };
            let others = |search: &str| {
                kinds(*definition)
                    .into_iter()
                    .filter(|entry| entry.matches(search) && entry.title != record.title)
                    .map(|entry| Entry::new(entry.title, slot.set(entry.value)).help(&entry.help))
                    .collect()
            };
            self.row(ui, &kind, |form, ui| form.pick(ui, &kind, &record.title, ui.available_width(), others));
        }
        self.record(ui, record, slot.value, &slot.place, &slot.name);
    }

    /// A field that is a record, or may be one.
    pub(super) fn group(&mut self, ui: &mut Ui, slot: &Slot<'a>) {
        rule(ui, slot.name == slot.title);
        if slot.field.key == "phases" {
            return self.phases(ui, slot);
        }
        let is_there = slot.value.is_object();
        let is_usual = slot.field.default.as_ref() == Some(slot.value)
            && !(slot.field.key == "window" && slot.title == "Transition window");
        let is_open = self.fold(ui, slot, "", is_there.then_some(!is_usual), |form, ui| match is_there {
            true if slot.is_optional() => form.remove_button(ui, slot),
            true => {}
            false => form.add_group(ui, slot),
        });
        if is_open && slot.name == slot.title {
            self.fields(ui, slot);
        } else if is_open {
            Frame::none().inner_margin(Margin { left: GAP, ..Margin::ZERO }).show(ui, |ui| self.fields(ui, slot));
        }
    }

    /// A step with no phases of its own shows its ability's, which are edited in place.
    fn phases(&mut self, ui: &mut Ui, slot: &Slot<'a>) {
        let project = self.cx.project;
        let step = Node::of(&slot.place).and_then(|node| project.combo(&slot.place.key.id)?.steps.get(node.id()?));
        let ability = step.map_or(slot.place.key.clone(), |step| AssetKind::Ability.key(&step.ability));
        let inherited = project
            .ability(&ability.id)
            .map(|ability| &ability.phases)
            .filter(|phases| phases.is_set() && step.is_some());
        let is_own = slot.field.default.as_ref() != Some(slot.value);
        let shown = match project.value(&ability.at("phases")).filter(|_| !is_own && inherited.is_some()) {
            Some(value) => Some(Slot { place: ability.at("phases"), value, ..slot.clone() }),
            None => is_own.then(|| slot.clone()),
        };
        let remark = if is_own {
            ""
        } else if inherited.is_some() {
            "from the ability"
        } else {
            "none"
        };
        let is_open = self.fold(ui, slot, remark, shown.as_ref().map(|_| true), |form, ui| {
            if is_own {
                form.remove_button(ui, slot);
            } else if icon_button(ui, icon::ADD_LINE, "Give it phases of its own").clicked() {
                let boundaries =
                    inherited.map_or_else(|| starters::phases(project, &ability.id), |phases| phases.boundaries());
                form.add(ui, slot, &slot.place, slot.set(starters::phases_json(boundaries)));
            }
        });
        shown.filter(|_| is_open).into_iter().for_each(|shown| self.fields(ui, &shown));
    }

    /// An item of a list or a map that is a record.
    fn card(&mut self, ui: &mut Ui, slot: &Slot<'a>, is_usually_open: bool, raise: Option<Edit>) {
        let frame = Frame::none().stroke((1.0, theme::HOVER)).rounding(CORNER).inner_margin(Margin {
            left: GAP,
            right: 4.0,
            top: 2.0,
            bottom: 3.0,
        });
        let card = frame.show(ui, |ui| {
            let is_open = self.fold(ui, slot, &summary(slot), Some(is_usually_open), |form, ui| {
                form.remove_button(ui, slot);
                raise
                    .filter(|_| icon_button(ui, icon::ARROW_UP_LINE, &format!("Move {} up", slot.name)).clicked())
                    .into_iter()
                    .for_each(|raise| form.cx.edit("Reorder", raise));
            });
            if is_open {
                self.fields(ui, slot);
            }
            self.problems(ui, |problem| problem.place.is_within(&slot.place));
        });
        self.show_whole(ui, &slot.place, card.response.rect);
    }

    /// An item that is a single value.
    fn item_row(&mut self, ui: &mut Ui, slot: &Slot<'a>) {
        self.row(ui, slot, |form, ui| {
            form.scalar(ui, slot, ui.available_width() - ROW - 2.0);
            form.remove_button(ui, slot);
        });
        self.problems(ui, |problem| problem.place.is_within(&slot.place));
    }

    pub(super) fn list(&mut self, ui: &mut Ui, slot: &Slot<'a>, shape: &'static Shape) {
        let items = slot.value.as_array().map_or(&[][..], Vec::as_slice);
        let item = |index: usize, title: String| Slot {
            place: slot.place.at(index),
            value: &items[index],
            shape,
            field: slot.field,
            title,
            name: format!("{} {}", slot.name, index + 1),
        };
        if !matches!(shape, Shape::Record(_)) {
            let title = |index| if index == 0 { slot.title.clone() } else { String::new() };
            for (index, value) in items.iter().enumerate() {
                ui.push_id(index, |ui| {
                    if value.is_object() {
                        self.card(ui, &item(index, format!("{}: a query", slot.title)), true, None)
                    } else {
                        self.item_row(ui, &item(index, title(index)))
                    }
                });
            }
            return self.row(ui, &Slot { title: title(items.len()), ..slot.clone() }, |form, ui| {
                form.add_value(ui, slot, shape)
            });
        }
        rule(ui, slot.name == slot.title);
        let is_open = self
            .fold(ui, slot, "", (!items.is_empty()).then_some(true), |form, ui| form.add_card(ui, slot, shape, items));
        if let Some(charge) = slot.place.parent().filter(|_| is_open && slot.field.is_charge_levels) {
            ladder::show(ui, self.cx, &charge, &slot.name, (ui.available_width() * 0.3).min(150.0));
        }
        for index in (0..items.len()).filter(|_| is_open) {
            let above = index
                .checked_sub(1)
                .filter(|_| !slot.field.is_charge_levels && slot.place.key.kind != AssetKind::Recording);
            let raise = above.map(|above| {
                [(above, index), (index, above)]
                    .into_iter()
                    .map(|(to, from)| Edit::Set(slot.place.at(to), items[from].clone()))
                    .collect()
            });
            ui.push_id(index, |ui| {
                self.card(
                    ui,
                    &item(index, (index + 1).to_string()),
                    items.len() <= FEW && !slot.field.is_charge_levels,
                    raise,
                )
            });
        }
    }

    pub(super) fn map(&mut self, ui: &mut Ui, slot: &Slot<'a>, kind: NameKind, shape: &'static Shape) {
        let entries = || slot.value.as_object().into_iter().flatten();
        rule(ui, slot.name == slot.title);
        let is_open =
            self.fold(ui, slot, "", entries().next().map(|_| true), |form, ui| form.add_entry(ui, slot, kind, shape));
        for (key, value) in entries().filter(|_| is_open) {
            let title =
                slot.field.under.as_ref().and_then(|under| key.strip_prefix(under)?.strip_prefix('.')).unwrap_or(key);
            let entry = Slot {
                place: slot.place.at(key.as_str()),
                value,
                shape,
                field: slot.field,
                title: title.into(),
                name: format!("{} {title}", slot.name),
            };
            ui.push_id(key, |ui| {
                if value.is_object() { self.card(ui, &entry, true, None) } else { self.item_row(ui, &entry) }
            });
        }
    }
}
