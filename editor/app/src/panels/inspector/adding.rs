//! The + buttons of a form. Each asks first for what the new thing cannot do without.

use combowright_project::document::scan::{AssetScan, Mention};
use combowright_project::schema::{Definition, NameKind, Record, Shape};
use combowright_project::{Edit, Place, Segment};
use egui::Ui;
use serde_json::{Value, json};

use super::form::{Form, FormCell};
use crate::theme::icon;
use crate::timeline::charge_levels;
use crate::widgets::{Entry, Picker, icon_button, name_picker, names_for};

/// Each kind of record that a definition has, as a value to start from.
pub(super) fn kinds(definition: Definition) -> Vec<Entry<Value>> {
    let actions = |record: &'static Record| {
        record.actions.iter().map(|action| {
            let mut fresh: serde_json::Map<_, _> =
                record.fields.iter().map(|field| (field.key.clone(), field.fresh())).collect();
            fresh.insert(action.key.clone(), action.fresh());
            Entry::new(&action.title, fresh.into()).help(&action.help)
        })
    };
    let plain = definition
        .records()
        .iter()
        .filter(|record| record.actions.is_empty())
        .map(|record| Entry::new(&record.title, record.fresh()).help(&record.help));
    plain.chain(definition.records().iter().flat_map(actions)).collect()
}

/// The first name that a value needs and does not have.
fn blank(shape: &Shape, value: &Value) -> Option<Mention> {
    AssetScan::of(shape, value).mentions.into_iter().find(|mention| mention.matters && mention.name.is_empty())
}

/// Opens the picker of a new record's own field that is still blank.
fn ask_for_the_rest(ui: &Ui, added: &Place, shape: &Shape, value: &Value) {
    if let Some(mention) = blank(shape, value)
        && let [field] = mention.pointer.segments()
    {
        Picker::new(added.at(field.clone())).open(ui.ctx());
    }
}

impl<'a> Form<'_, 'a> {
    /// A new record, once its kind or the name that it needs is chosen, with the edit that declares a new name.
    fn new_record(&self, ui: &mut Ui, cell: &FormCell<'a>, shape: &Shape) -> Option<(Value, Option<Edit>)> {
        let button = icon_button(ui, icon::ADD_LINE, &format!("Add {}", cell.name));
        let picker = Picker::new((&cell.place, "add"));
        if let Shape::Record(definition) = shape
            && definition.records().iter().any(|record| record.kind.is_some() || !record.actions.is_empty())
        {
            let matching =
                |search: &str| kinds(*definition).into_iter().filter(|entry| entry.matches(search)).collect();
            return picker.under(&button, matching).map(|fresh| (fresh, None));
        }
        let mut fresh = shape.fresh();
        let Some(Mention { pointer, field, kind, .. }) = blank(shape, &fresh) else {
            return button.clicked().then_some((fresh, None));
        };
        let under = field.under.as_deref();
        let names = |search: &str| names_for(self.cx.project, kind, &cell.place, under, search);
        let picked = picker.of_names(kind, under, &field.help).under(&button, names)?;
        let (record, key) = pointer.split_last()?;
        match key {
            Segment::Key(key) => record.get_mut(&mut fresh)?[key.as_ref()] = picked.name.into(),
            Segment::Index(_) => *pointer.get_mut(&mut fresh)? = picked.name.into(),
        }
        Some((fresh, picked.declare))
    }

    /// Shows the button that fills in an optional record.
    pub(super) fn add_group(&mut self, ui: &mut Ui, cell: &FormCell<'a>) {
        let Some((mut fresh, declare)) = self.new_record(ui, cell, cell.inner()) else { return };
        self.suggest_model(cell.inner(), &mut fresh);
        ask_for_the_rest(ui, &cell.place, cell.inner(), &fresh);
        self.add(ui, cell, &cell.place, declare.into_iter().chain([cell.set(fresh)]).collect());
    }

    /// Shows the button that adds to a list of records. Where that is in time order, the new one comes after the last.
    pub(super) fn add_card(&mut self, ui: &mut Ui, cell: &FormCell<'a>, shape: &Shape, items: &[Value]) {
        let Some((mut fresh, declare)) = self.new_record(ui, cell, shape) else { return };
        // The chart shows the new level, and stays in view for the next.
        if cell.field.is_charge_levels {
            self.unfold(ui, &cell.place);
            return self
                .cx
                .edit("Add a charge level", Edit::Push(cell.place.clone(), charge_levels::next_level(items)));
        }
        if let Some(t) = fresh.get_mut("t") {
            let last = items.last().and_then(|last| last["t"].as_f64()).unwrap_or_default();
            *t = json!(last.max(self.cx.preview.playhead().seconds()));
        }
        let added = cell.place.at(items.len());
        ask_for_the_rest(ui, &added, shape, &fresh);
        self.add(ui, cell, &added, declare.into_iter().chain([Edit::Push(cell.place.clone(), fresh)]).collect());
    }

    /// Shows the button that adds an entry to a map.
    pub(super) fn add_entry(&mut self, ui: &mut Ui, cell: &FormCell<'a>, kind: NameKind, shape: &Shape) {
        let button = icon_button(ui, icon::ADD_LINE, &format!("Add {}", cell.name));
        let picked = cell.asks(Picker::new((&cell.place, "add")), kind).under(&button, |search| {
            let mut names = name_picker(self.cx.project, kind, &cell.place.key, cell.field.under.as_deref(), search);
            names.retain(|entry| cell.value.get(&entry.title).is_none());
            names
        });
        let Some(picked) = picked else { return };
        let added = cell.place.at(picked.name.as_str());
        let fresh = shape.fresh();
        ask_for_the_rest(ui, &added, shape, &fresh);
        self.add(ui, cell, &added, picked.then(|_| Edit::Set(added.clone(), fresh)));
    }

    /// Shows the button that adds to a list of single values.
    pub(super) fn add_value(&mut self, ui: &mut Ui, cell: &FormCell<'a>, shape: &'static Shape) {
        let project = self.cx.project;
        let push = |value: Value| Edit::Push(cell.place.clone(), value);
        let button = Picker::button(ui, &format!("Add {}", cell.name), "", "Add…", ui.available_width())
            .on_hover_text(&cell.field.help);
        let picker = Picker::new((&cell.place, "add"));
        let edit = match shape {
            Shape::Name(kind) => cell
                .asks(picker, *kind)
                .under(&button, |search| cell.names(project, *kind, search, |name| push(name.into()))),
            Shape::TagTest(_) => cell.asks(picker, NameKind::Tag).under(&button, |search| {
                let nested = Some(Entry::new("A nested query", push(json!({})))).filter(|entry| entry.matches(search));
                cell.names(project, NameKind::Tag, search, |name| push(name.into())).into_iter().chain(nested).collect()
            }),
            Shape::Choice(choices) => picker
                .choose(&button, choices.iter().map(|choice| Entry::new(&choice.title, push(json!(choice.value))))),
            _ => button.clicked().then(|| push(shape.fresh())),
        };
        if let Some(edit) = edit {
            self.cx.edit(format!("Add to {}", cell.title), edit);
        }
    }
}
