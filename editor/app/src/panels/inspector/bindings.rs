//! An ability set as a table, with one row for each entry.

use combowright_project::schema::{Field, Shape};
use combowright_project::{AssetKind, Edit, Place};
use egui::{Align2, Frame, Id, Margin, Sense, Ui, vec2};
use serde_json::Value;

use super::form::{Form, FormCell};
use crate::theme::{self, DIM, GAP, ROW, SMALL, icon};
use crate::widgets::{Named, dim, flat_button, icon_button, paint_line};

/// The fields that have a column, each with its share of the width. The others unfold below a row.
const COLUMNS: [(&str, f32); 5] =
    [("ability", 0.3), ("input", 0.28), ("kind", 0.16), ("direction", 0.17), ("level", 0.09)];
/// In less room than this, the entries are cards.
const NARROWEST: f32 = 440.0;
const SPACING: f32 = 4.0;

/// Whether a field is a character's ability set, which its page shows before the rest of the form.
pub(super) fn stands_apart(place: &Place) -> bool {
    place.key.kind == AssetKind::Character && *place == place.key.at("abilities")
}

/// Whether a list is an ability set that has room to be a table.
pub(super) fn is_table(ui: &Ui, place: &Place) -> bool {
    let has_set = matches!(place.key.kind, AssetKind::Character | AssetKind::Weapon);
    has_set && *place == place.key.at("abilities") && ui.available_width() >= NARROWEST
}

fn has_column(field: &Field) -> bool {
    COLUMNS.iter().any(|(key, _)| field.key == *key)
}

impl<'a> Form<'_, 'a> {
    pub(super) fn bindings(&mut self, ui: &mut Ui, set: &FormCell<'a>, shape: &'static Shape, entries: &'a [Value]) {
        let Some(record) = entries.first().and_then(|entry| shape.record(entry)) else { return };
        let room = ui.available_width() - 2.0 * ROW - (COLUMNS.len() + 2) as f32 * SPACING;
        let column =
            |(key, share): (&str, f32)| Some((record.fields.iter().find(|field| field.key == key)?, room * share));
        let columns: Vec<_> = COLUMNS.into_iter().filter_map(column).collect();
        headings(ui, &columns);
        for (index, value) in entries.iter().enumerate() {
            let name = format!("{} {}", set.name, index + 1);
            let entry = FormCell { place: set.place.at(index), value, shape, name, ..set.clone() };
            let others = record.fields.iter().filter(|field| !has_column(field) && field.applies(value));
            let others: Vec<_> = others.map(|field| FormCell::of(field, value, &entry.place, &entry.name)).collect();
            ui.push_id(index, |ui| {
                if self.binding_row(ui, &entry, &columns, &others) {
                    let margin = Margin { left: 2.0 * GAP, right: 2.0 * ROW, bottom: GAP, top: 0.0 };
                    Frame::none().inner_margin(margin).show(ui, |ui| {
                        for cell in &others {
                            ui.push_id(&cell.field.key, |ui| self.cell(ui, cell));
                        }
                        self.raise_button(ui, set, entries, index);
                    });
                }
                self.problems(ui, |problem| problem.place.is_within(&entry.place));
            });
        }
    }

    /// One entry's row. It says whether the entry's other fields are unfolded.
    fn binding_row(
        &mut self,
        ui: &mut Ui,
        entry: &FormCell<'a>,
        columns: &[(&'static Field, f32)],
        others: &[FormCell<'a>],
    ) -> bool {
        let id = Id::new(("binding fold", &entry.place));
        let selection = self.cx.selection;
        let revealed = selection.field.as_ref().filter(|_| selection.is_revealing);
        let mut is_open = ui.data(|data| data.get_temp(id)).unwrap_or(false)
            || revealed.is_some_and(|field| others.iter().any(|cell| field.is_within(&cell.place)));
        let set: Vec<_> = others
            .iter()
            .filter(|cell| cell.field.default.as_ref().is_some_and(|default| default != cell.value))
            .collect();
        let row = ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = SPACING;
            for &(field, width) in columns {
                let cell = FormCell::of(field, entry.value, &entry.place, &entry.name);
                let shown = ui.push_id(&field.key, |ui| {
                    ui.spacing_mut().item_spacing.x = 2.0;
                    self.scalar(ui, &cell, width);
                });
                self.point_out(ui, &cell.place, shown.response.rect);
            }
            let caret = if is_open { icon::ARROW_DOWN_S_LINE } else { icon::MORE_LINE };
            let fold = flat_button(ui, caret, theme::regular(15.0), if set.is_empty() { DIM } else { theme::ACCENT });
            let fold = fold.named(&format!("Fold {}", entry.name));
            is_open ^= fold.on_hover_text("Its chords, motion, priority and loadout.").clicked();
            if icon_button(ui, icon::CLOSE_LINE, &format!("Remove {}", entry.name)).clicked() {
                self.cx.edit(format!("Remove {}", entry.name), Edit::Remove(entry.place.clone()));
            }
        });
        self.point_out(ui, &entry.place, row.response.rect);
        self.mark_override(ui, entry, row.response.rect);
        if !is_open && !set.is_empty() {
            let words = |cell: &&FormCell<'_>| format!("{} {}", cell.title, self.summary_of(cell));
            ui.label(dim(format!("  {}", set.iter().map(words).collect::<Vec<_>>().join("; "))).size(SMALL));
        }
        ui.data_mut(|data| data.insert_temp(id, is_open));
        is_open
    }

    fn summary_of(&self, cell: &FormCell<'_>) -> String {
        match (cell.inner(), cell.value.as_f64()) {
            (Shape::Time, Some(seconds)) => self.cx.timebase().words(combowright_runtime::Time::from_seconds(seconds)),
            _ => crate::wording::value_summary(cell.value),
        }
    }

    fn raise_button(&mut self, ui: &mut Ui, set: &FormCell<'a>, entries: &[Value], index: usize) {
        let Some(above) = index.checked_sub(1) else { return };
        let button = ui.button("Move it up the list").named(&format!("Move {} {} up", set.name, index + 1));
        if button.on_hover_text("On equal priority the earlier entry wins.").clicked() {
            let swap =
                [(above, index), (index, above)].map(|(to, from)| Edit::Set(set.place.at(to), entries[from].clone()));
            self.cx.edit("Reorder", Edit::from_iter(swap));
        }
    }
}

fn headings(ui: &mut Ui, columns: &[(&'static Field, f32)]) {
    let (row, _) = ui.allocate_exact_size(vec2(ui.available_width(), 14.0), Sense::hover());
    let mut left = row.left_center() + vec2(GAP, 0.0);
    for &(field, width) in columns {
        paint_line(ui.painter(), left, Align2::LEFT_CENTER, &field.title, theme::regular(SMALL), DIM, width);
        left.x += width + SPACING;
    }
}
