//! The parts that dialogs are made of.

use egui::{Align, Id, Layout, RichText, Ui};

use crate::theme::{self, PADDING};
use crate::widgets::{Named, primary_button};

pub fn title(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text).font(theme::strong(16.0)));
}

/// A row of buttons, from the right, and the one that was chosen. The first is the one that Enter means.
pub fn buttons(ui: &mut Ui, titles: &[&'static str], first_is_enabled: bool) -> Option<&'static str> {
    ui.add_space(PADDING - theme::GAP);
    let is_entered = first_is_enabled
        && !ui.memory(egui::Memory::any_popup_open)
        && ui.input(|input| input.key_pressed(egui::Key::Enter));
    let row = ui.allocate_ui_with_layout(
        egui::vec2(ui.available_width(), theme::ROW),
        Layout::right_to_left(Align::Center),
        |ui| {
            let mut button = |index: usize, title| {
                if index == 0 {
                    ui.add_enabled_ui(first_is_enabled, |ui| primary_button(ui, title)).inner
                } else {
                    ui.button(title)
                }
            };
            let mut clicked = None;
            for (index, &title) in titles.iter().enumerate() {
                if button(index, title).named(&format!("Dialog: {title}")).clicked() {
                    clicked = Some(title);
                }
            }
            clicked
        },
    );
    row.inner.or(titles.first().copied().filter(|_| is_entered))
}

/// A dialog's one text field. It has the focus, with its text selected at first.
pub fn text_entry(ui: &mut Ui, name: &str, text: &mut String, is_new: &mut bool, width: f32) -> egui::Response {
    let id = Id::new(("dialog entry", name));
    if !ui.is_sizing_pass() && std::mem::take(is_new) {
        let mut state = egui::text_edit::TextEditState::default();
        state.cursor.set_char_range(Some(egui::text::CCursorRange::two(
            egui::text::CCursor::new(0),
            egui::text::CCursor::new(text.chars().count()),
        )));
        state.store(ui.ctx(), id);
    }
    if !ui.memory(|memory| memory.any_popup_open() || memory.focused().is_some()) {
        ui.memory_mut(|memory| memory.request_focus(id));
    }
    ui.add(
        egui::TextEdit::singleline(text)
            .id(id)
            .margin(egui::vec2(theme::GAP, 4.0))
            .desired_width(width - 2.0 * theme::GAP),
    )
    .named(name)
}

/// Shows rows in a dark box that scrolls, as tall as the screen has room for.
pub fn scrolling_list(ui: &mut Ui, count: usize, row: impl FnMut(&mut Ui, usize)) {
    let height = (ui.ctx().screen_rect().height() - 520.0).clamp(96.0, 336.0);
    list_box(ui, "list", height, theme::ROW, count, row);
}

/// The same, at any height. `name` tells it from the dialog's other lists.
pub fn list_box(
    ui: &mut Ui,
    name: &str,
    height: f32,
    row_height: f32,
    count: usize,
    mut row: impl FnMut(&mut Ui, usize),
) {
    egui::Frame::none().fill(theme::CANVAS).rounding(theme::CORNER).inner_margin(theme::GAP).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let area = egui::ScrollArea::vertical().id_salt(name).auto_shrink(false);
        area.min_scrolled_height(height).max_height(height).show_rows(ui, row_height, count, |ui, rows| {
            for index in rows {
                let size = egui::vec2(ui.available_width(), row_height);
                ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
                    ui.set_min_height(row_height);
                    row(ui, index);
                });
            }
        });
    });
}

/// One line of what an import or an export would do.
pub struct ChangeRow {
    pub word: &'static str,
    pub color: egui::Color32,
    pub text: String,
}

pub fn change_row(ui: &mut Ui, ChangeRow { word, color, text }: ChangeRow) {
    ui.add_sized([56.0, theme::ROW], egui::Label::new(RichText::new(word).color(color)));
    ui.add(egui::Label::new(text).truncate());
}
