//! The frame of a form: records, rows, sections, and the problems that stand among them.

use combowright_project::editing::graph::Node;
use combowright_project::editing::variants::Origin;
use combowright_project::schema::{Field, NameKind, Shape};
use combowright_project::{Edit, Place, Problem, Project};
use egui::{Align, Align2, Id, Layout, Rect, Sense, Ui, vec2};
use serde_json::Value;

use super::arranging::{MANY_FIELDS, is_new};
use super::search::FieldSearch;
use crate::state::{Catalog, Command, Cx, Part};
use crate::theme::{self, BODY, DIM, GAP, ROW, SMALL, TEXT, icon};
use crate::widgets::{Entry, Named, Picker, names_for, override_button, paint_line, problem_note, split_row};

/// A form shows and edits a record, with one control for each field of its schema.
pub struct Form<'f, 'a> {
    pub(super) cx: &'f mut Cx<'a>,
    /// The problems that no row has shown yet.
    pub(super) pending: Vec<&'a Problem>,
    pub(super) search: FieldSearch,
    /// How many cards hold the field that is being shown.
    pub(super) cards: usize,
}

/// One value in a form.
#[derive(Clone)]
pub(super) struct FormCell<'a> {
    pub place: Place,
    pub value: &'a Value,
    pub shape: &'static Shape,
    /// The nearest field that holds it.
    pub field: &'static Field,
    pub title: String,
    /// Its title after those of what holds it, which tells it from every other control.
    pub name: String,
}

impl<'a> FormCell<'a> {
    pub fn of(field: &'static Field, record: &'a Value, place: &Place, outer: &str) -> Self {
        let name = if outer.is_empty() { field.title.clone() } else { format!("{outer}: {}", field.title) };
        Self {
            place: place.at(field.key.as_str()),
            value: &record[&field.key],
            shape: &field.shape,
            field,
            title: field.title.clone(),
            name,
        }
    }

    /// The shape of its value, when it has one.
    pub fn inner(&self) -> &'static Shape {
        self.shape.inner()
    }

    pub fn is_optional(&self) -> bool {
        matches!(self.shape, Shape::Optional(_))
    }

    pub fn set(&self, value: impl serde::Serialize) -> Edit {
        Edit::set(self.place.clone(), value)
    }

    /// `picker`, asking for a name of a kind for this field.
    pub fn asks(&self, picker: Picker, kind: NameKind) -> Picker {
        picker.of_names(kind, self.field.under.as_deref(), &self.field.help)
    }

    /// The names that it could hold and that fit a search, each with the edit that `put` makes of it.
    pub fn names(
        &self,
        project: &Project,
        kind: NameKind,
        search: &str,
        put: impl Fn(&str) -> Edit,
    ) -> Vec<Entry<Edit>> {
        let entries = names_for(project, kind, &self.place, self.field.under.as_deref(), search).into_iter();
        entries.map(|entry| entry.map(|picked| picked.then(&put))).collect()
    }
}

impl<'f, 'a> Form<'f, 'a> {
    /// The form of the record at a place.
    pub fn show(ui: &mut Ui, cx: &'f mut Cx<'a>, place: &Place) {
        let Some(document) = cx.project.document(&place.key) else { return };
        let json = document.json_around(&place.pointer);
        let Some(value) = place.pointer.get(json) else { return };
        let Some(record) = document.shape().trace(json, &place.pointer).and_then(|(_, shape)| shape.record(value))
        else {
            return;
        };
        let is_elsewhere = |at: &Place| {
            Node::of(at) != Node::of(place) || Catalog::ALL.iter().any(|catalog| at.is_within(&catalog.place()))
        };
        let pending = cx.problems(place).filter(|problem| !is_elsewhere(&problem.place)).collect();
        let mut form = Self { pending, cx, search: FieldSearch::default(), cards: 0 };
        // What belongs to no field of the form comes first.
        let has_row = |problem: &Problem| {
            record.fields.iter().any(|field| {
                !field.on_graph && field.applies(value) && problem.place.is_within(&place.at(field.key.as_str()))
            })
        };
        form.problems(ui, |problem| !has_row(problem));
        if record.fields.iter().filter(|field| !field.on_graph).count() > MANY_FIELDS {
            // A field that is pointed out must not be hidden by a search.
            let is_revealing = form.cx.selection.is_revealing && form.cx.selection.field.is_some();
            form.search = FieldSearch::show(ui, place, is_new(ui, place) || is_revealing);
        }
        form.record(ui, record, value, place, "");
    }

    /// One field of an asset, apart from the rest of its form.
    pub(super) fn show_field(ui: &mut Ui, cx: &'f mut Cx<'a>, key: &combowright_project::Key, field: &str) {
        let Some((document, value)) = cx.project.document(key).zip(cx.project.value(&key.root())) else { return };
        let fields = document.shape().record(value).map_or(&[][..], |record| &record.fields);
        let Some(field) = fields.iter().find(|known| known.key == field) else { return };
        let cell = FormCell::of(field, value, &key.root(), "");
        let mut form =
            Self { pending: cx.problems(&cell.place).collect(), cx, search: FieldSearch::default(), cards: 0 };
        ui.push_id(&field.key, |ui| form.cell(ui, &cell));
    }

    pub(super) fn problems(&mut self, ui: &mut Ui, are_due: impl Fn(&Problem) -> bool) {
        for problem in self.pending.extract_if(.., |problem| are_due(problem)) {
            ui.push_id((&problem.place, &problem.message), |ui| problem_note(ui, self.cx, problem));
        }
    }

    pub(super) fn cell(&mut self, ui: &mut Ui, cell: &FormCell<'a>) {
        match cell.inner() {
            Shape::Record(_) => {
                let rect = ui.scope(|ui| self.group(ui, cell)).response.rect;
                self.show_whole(ui, &cell.place, rect);
            }
            Shape::List(item) => self.list(ui, cell, item),
            Shape::Map(kind, item) => self.map(ui, cell, *kind, item),
            Shape::Paragraph | Shape::Template | Shape::Json => self.text(ui, cell),
            Shape::Bindable(definition) => self.bindable(ui, cell, *definition),
            _ => self.row(ui, cell, |form, ui| form.scalar(ui, cell, ui.available_width())),
        }
        self.problems(ui, |problem| problem.place.is_within(&cell.place));
    }

    /// A title, and the control beside it.
    pub(super) fn row(&mut self, ui: &mut Ui, cell: &FormCell<'a>, control: impl FnOnce(&mut Self, &mut Ui)) {
        let width = ui.available_width();
        let row = ui.allocate_ui_with_layout(vec2(width, ROW), Layout::left_to_right(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            let (rect, label) = ui.allocate_exact_size(vec2((width * 0.39).min(170.0), ROW), Sense::hover());
            paint_line(
                ui.painter(),
                rect.left_center(),
                Align2::LEFT_CENTER,
                &cell.title,
                theme::regular(BODY),
                self.title_color(&cell.place),
                rect.width() - 2.0,
            );
            label.on_hover_ui(|ui| _ = ui.label(format!("{}\n{}", cell.title, cell.field.help).trim_start()));
            if let Some(multi_edit) =
                self.cx.multi_edit.as_ref().filter(|multi_edit| multi_edit.differs(self.cx.project, &cell.place))
            {
                let mark = crate::widgets::flat_button(ui, "≠", theme::strong(BODY), theme::WARNING)
                    .named(&format!("Same {} for all", cell.name));
                if mark.on_hover_text("The selected steps differ here. Click to give them all this value.").clicked() {
                    match multi_edit.make_same(self.cx.project, &cell.place) {
                        Ok(edit) => self.cx.edit(format!("Change {}", cell.name), edit),
                        Err(refusal) => self.cx.send(Command::ShowError(refusal.0)),
                    }
                }
            }
            control(self, ui);
        });
        self.point_out(ui, &cell.place, row.response.rect);
        self.mark_override(ui, cell, row.response.rect);
    }

    /// In a variant, what is inherited is dim.
    fn title_color(&self, place: &Place) -> egui::Color32 {
        match self.cx.project.origin(place) {
            Some(Origin::Inherited) => DIM,
            Some(Origin::Overridden) => theme::OVERRIDE,
            Some(Origin::Copied) | None => TEXT,
        }
    }

    /// The bar at the left of a row that a variant overrides.
    pub(super) fn mark_override(&mut self, ui: &Ui, cell: &FormCell<'a>, row: Rect) {
        let rect = Rect::from_min_size(row.min - vec2(9.0, 0.0), vec2(8.0, ROW));
        override_button(ui, self.cx.project, self.cx.commands, rect, &cell.name, std::slice::from_ref(&cell.place));
    }

    /// Outlines the selected field, and brings one that was asked for into view.
    pub(super) fn point_out(&self, ui: &Ui, place: &Place, rect: Rect) {
        let selection = self.cx.selection;
        if selection.selected_field() == Some(place) {
            ui.painter().rect_stroke(rect.expand2(vec2(4.0, 2.0)), theme::CORNER, (1.0, theme::ACCENT));
        }
        if selection.is_revealing && selection.field.as_ref() == Some(place) {
            ui.scroll_to_rect(rect, Some(Align::Center));
        }
    }

    /// Brings as much as fits of a record that was asked for into view, from its heading down.
    pub(super) fn show_whole(&self, ui: &Ui, place: &Place, rect: Rect) {
        if self.cx.selection.is_revealing && self.cx.selection.field.as_ref() == Some(place) {
            // The inspector's sticky header covers a row.
            let top = rect.top() - ROW;
            ui.scroll_to_rect(
                rect.with_min_y(top).with_max_y(rect.bottom().min(top + ui.clip_rect().height() - ROW)),
                None,
            );
        }
    }

    /// A heading that folds what follows it, with `buttons` from its right. Says whether that is unfolded.
    pub(super) fn fold(
        &mut self,
        ui: &mut Ui,
        cell: &FormCell<'a>,
        remark: &str,
        is_usually_open: Option<bool>,
        buttons: impl FnOnce(&mut Self, &mut Ui),
    ) -> bool {
        let id = Id::new(("fold", &cell.place));
        let selection = self.cx.selection;
        if selection.is_revealing && selection.field.as_ref().is_some_and(|field| field.is_within(&cell.place)) {
            ui.data_mut(|data| data.insert_temp(id, true));
        }
        // Once it has been open it stays so, or clearing its last value would take the field from under the pointer.
        if is_usually_open == Some(true) {
            ui.data_mut(|data| _ = data.get_temp_mut_or(id, true));
        }
        let is_searching = !self.search.is_empty();
        let is_open =
            is_usually_open.map(|usually| is_searching || ui.data(|data| data.get_temp(id)).unwrap_or(usually));
        let mut is_clicked = false;
        let rect = split_row(
            ui,
            |ui| {
                ui.spacing_mut().item_spacing.x = 0.0;
                buttons(self, ui);
            },
            |ui| {
                let (rect, response) = ui.allocate_exact_size(
                    vec2(ui.available_width(), ROW),
                    Sense { click: true, drag: false, focusable: is_open.is_some() },
                );
                let color = if response.hovered() && is_open.is_some() { TEXT } else { DIM };
                let caret =
                    is_open.map(|is_open| if is_open { icon::ARROW_DOWN_S_LINE } else { icon::ARROW_RIGHT_S_LINE });
                let title = paint_line(
                    ui.painter(),
                    rect.left_center(),
                    Align2::LEFT_CENTER,
                    &format!("{} {}", cell.title, caret.unwrap_or_default()),
                    theme::strong(SMALL + 0.5),
                    color,
                    rect.width(),
                );
                paint_line(
                    ui.painter(),
                    title.right_center() + vec2(GAP, 0.0),
                    Align2::LEFT_CENTER,
                    remark,
                    theme::regular(SMALL),
                    DIM,
                    rect.right() - title.right() - GAP,
                );
                if is_open.is_some() {
                    is_clicked =
                        response.named(&format!("Fold {}", cell.name)).on_hover_text(&cell.field.help).clicked();
                }
            },
        );
        if is_clicked {
            ui.data_mut(|data| data.insert_temp(id, is_open != Some(true)));
            // With several steps selected, the keys stay with the steps.
            let part = self.cx.multi_edit.is_none().then(|| Part::Field(cell.place.clone()));
            self.cx.send(Command::SelectPart(part));
        }
        self.point_out(ui, &cell.place, rect);
        self.mark_override(ui, cell, rect);
        is_open == Some(true)
    }

    pub(super) fn unfold(&self, ui: &Ui, place: &Place) {
        ui.data_mut(|data| data.insert_temp(Id::new(("fold", place)), true));
    }

    /// Makes an edit that adds something, and unfolds what it is added to.
    pub(super) fn add(&mut self, ui: &Ui, cell: &FormCell<'a>, added: &Place, edit: Edit) {
        for place in [&cell.place, added] {
            self.unfold(ui, place);
        }
        self.cx.edit(format!("Add to {}", cell.title), edit);
        if self.cx.multi_edit.is_none() {
            self.cx.send(Command::Inspect(added.clone()));
        }
    }
}

/// The line above a section, or inside another section only a little room.
pub(super) fn section_separator(ui: &mut Ui, is_outermost: bool) {
    if is_outermost {
        ui.add(egui::Separator::default().spacing(3.0));
    }
}
