//! Which fields of a record a form shows, and in what order. What is set comes first.

use std::collections::BTreeSet;

use combowright_project::schema::{Field, Record, Shape};
use combowright_project::wording::counted;
use combowright_project::{AssetKind, Place};
use egui::{Id, Ui};
use serde_json::Value;

use super::form::{Form, FormCell, section_separator};
use crate::state::Catalog;
use crate::theme::{self, DIM, SMALL, icon};
use crate::widgets::{Named, caption, dim, flat_button};

/// A record with more fields than this has a search. A card with more unset fields than this folds them away.
pub(super) const MANY_FIELDS: usize = 6;
/// In a panel taller than this, a card has room for all its fields.
const TALL: f32 = 1100.0;

/// A field, with the heading of the section that it is in.
struct Row<'a> {
    cell: FormCell<'a>,
    section: Option<&'static str>,
}

/// The fields of a record that were set when it came into view. They keep their places while it stays there, so that
/// setting or clearing one never takes it from under the pointer.
#[derive(Clone, Default)]
struct SetFields {
    keys: BTreeSet<&'static str>,
    shown_in: u64,
}

/// Whether a field has a heading and rows of its own.
fn is_block(field: &Field) -> bool {
    match field.shape.inner() {
        Shape::Record(_) | Shape::Map(..) => true,
        Shape::List(item) => matches!(**item, Shape::Record(_)),
        _ => false,
    }
}

fn is_set(cell: &FormCell<'_>) -> bool {
    // A step's timing is what it is opened for, even while that is inherited.
    let is_timing = matches!(cell.field.key.as_str(), "window" | "phases") && cell.value.is_object();
    is_timing || cell.field.default.as_ref() != Some(cell.value)
}

fn rows<'a>(record: &'static Record, value: &'a Value, place: &Place, name: &str) -> Vec<Row<'a>> {
    let action = record.actions.iter().filter(|action| value.get(&action.key).is_some());
    let mut section = None;
    let mut rows = Vec::new();
    for field in record.fields.iter().chain(action) {
        section = field.section.as_deref().or(section.filter(|_| !is_block(field)));
        let cell = FormCell::of(field, value, place, name);
        let has_own_page = Catalog::ALL.iter().any(|catalog| catalog.place() == cell.place);
        if !field.on_graph && field.applies(value) && !has_own_page && !super::bindings::stands_apart(&cell.place) {
            rows.push(Row { cell, section });
        }
    }
    rows
}

/// Whether the record at a place was not shown in the last frame.
pub(super) fn is_new(ui: &Ui, place: &Place) -> bool {
    let shown_in = ui.data(|data| data.get_temp::<SetFields>(Id::new(place))).map(|set| set.shown_in);
    shown_in.is_none_or(|pass| pass + 1 < ui.ctx().cumulative_pass_nr())
}

impl<'a> Form<'_, 'a> {
    /// `name` is that of the record, and is empty for the form's own.
    pub(super) fn record(&mut self, ui: &mut Ui, record: &'static Record, value: &'a Value, place: &Place, name: &str) {
        let mut rows = rows(record, value, place, name);
        let set = self.set_fields(ui, place, &rows);
        let was_set = |row: &Row<'_>| set.contains(row.cell.field.key.as_str());
        if !self.search.is_empty() {
            rows.retain(|row| {
                self.search.finds(row.cell.field, &format!("{name} {}", row.section.unwrap_or_default()))
            });
            if rows.is_empty() && name.is_empty() {
                ui.label(dim("No field has that name."));
            }
            self.rows(ui, &rows, name);
        } else if name.is_empty() && rows.len() > MANY_FIELDS && place.key.kind != AssetKind::Settings {
            let (set, unset): (Vec<_>, Vec<_>) = rows.into_iter().partition(was_set);
            self.set_first(ui, set, &unset);
        } else {
            let is_wanted = |row: &Row<'_>| was_set(row) || is_set(&row.cell) || self.is_asked_for(&row.cell.place);
            let unset = rows.iter().filter(|row| !is_wanted(row)).count();
            let id = Id::new(("unset fields", place));
            if self.cx.selection.is_revealing && self.cx.selection.field.as_ref() == Some(place) {
                ui.data_mut(|data| data.insert_temp(id, true));
            }
            let can_fold = self.cards > 0 && unset > MANY_FIELDS && ui.clip_rect().height() < TALL;
            let is_folded = can_fold && !ui.data(|data| data.get_temp(id)).unwrap_or(false);
            if is_folded {
                rows.retain(is_wanted);
                for row in &mut rows {
                    row.section = None;
                }
            }
            self.rows(ui, &rows, name);
            if can_fold && unset_button(ui, name, unset, is_folded) {
                ui.data_mut(|data| data.insert_temp(id, is_folded));
            }
        }
    }

    /// Whether a field is pointed out, or has a problem.
    fn is_asked_for(&self, place: &Place) -> bool {
        self.cx.selection.field.as_ref().is_some_and(|field| field.is_within(place))
            || self.pending.iter().any(|problem| problem.place.is_within(place))
    }

    fn set_fields(&self, ui: &Ui, place: &Place, rows: &[Row<'a>]) -> BTreeSet<&'static str> {
        let id = Id::new(place);
        let known = ui.data(|data| data.get_temp::<SetFields>(id)).filter(|_| !is_new(ui, place));
        let keys = known.map(|known| known.keys).unwrap_or_else(|| {
            let has_problem = |place: &Place| self.pending.iter().any(|problem| problem.place.is_within(place));
            let set = rows.iter().filter(|row| is_set(&row.cell) || has_problem(&row.cell.place));
            set.map(|row| row.cell.field.key.as_str()).collect()
        });
        let set = SetFields { keys: keys.clone(), shown_in: ui.ctx().cumulative_pass_nr() };
        ui.data_mut(|data| data.insert_temp(id, set));
        keys
    }

    fn set_first(&mut self, ui: &mut Ui, mut set: Vec<Row<'a>>, unset: &[Row<'a>]) {
        let is_long_text = |row: &Row<'_>| matches!(row.cell.inner(), Shape::Paragraph | Shape::Template | Shape::Json);
        // A single row after a block would seem to be part of it.
        set.sort_by_key(|row| (is_long_text(row), is_block(row.cell.field)));
        for row in &mut set {
            row.section = row.section.filter(|_| is_long_text(row));
        }
        self.rows(ui, &set, "");
        if !set.is_empty() && !unset.is_empty() {
            ui.add_space(theme::GAP);
            ui.vertical_centered(|ui| ui.label(dim("More fields").size(SMALL)));
            if unset[0].section.is_none() && !is_block(unset[0].cell.field) {
                section_separator(ui, true);
            }
        }
        self.rows(ui, unset, "");
    }

    fn rows(&mut self, ui: &mut Ui, rows: &[Row<'a>], name: &str) {
        let mut section = None;
        for row in rows {
            if let Some(title) = row.section.filter(|_| row.section != section) {
                section_separator(ui, name.is_empty());
                ui.label(caption(title));
            }
            section = row.section;
            ui.push_id(&row.cell.field.key, |ui| self.cell(ui, &row.cell));
        }
    }
}

/// The row that folds and unfolds a card's unset fields. Says whether it was clicked.
fn unset_button(ui: &mut Ui, name: &str, unset: usize, is_folded: bool) -> bool {
    let text = if is_folded {
        format!("{} {}", counted(unset, "more field"), icon::ARROW_DOWN_S_LINE)
    } else {
        format!("Only what is set {}", icon::ARROW_UP_S_LINE)
    };
    flat_button(ui, &text, theme::regular(SMALL), DIM).named(&format!("{name}: More fields")).clicked()
}
