//! A field that shows a value at rest, and turns into text to type when it has the focus.

use combowright_project::Edit;
use egui::text::{CCursor, CCursorRange};
use egui::{Align2, Id, Key, Margin, Response, RichText, Sense, TextEdit, Ui, vec2};

use super::{Named, paint_line};
use crate::state::{Cx, Typing};
use crate::theme::{self, BODY, CORNER, DIM, GAP, ROW, TEXT};

/// This is a field whose text becomes an edit when it is confirmed.
pub struct TextField<'a> {
    pub id: Id,
    pub name: &'a str,
    /// The undo step's label, if not "Change" and the name.
    pub label: Option<String>,
    /// The text to edit.
    pub text: String,
    /// What shows at rest, if not the text, and a dimmer remark after it.
    pub shown: Option<String>,
    pub remark: String,
    pub lines: usize,
    pub width: Option<f32>,
    /// It has no fill at rest, as in a table.
    pub is_flat: bool,
}

impl<'a> TextField<'a> {
    pub fn new(id: impl std::hash::Hash, name: &'a str, text: impl Into<String>) -> Self {
        Self {
            id: Id::new(id),
            name,
            label: None,
            text: text.into(),
            shown: None,
            remark: String::new(),
            lines: 1,
            width: None,
            is_flat: false,
        }
    }

    pub fn remark(self, remark: impl Into<String>) -> Self {
        Self { remark: remark.into(), ..self }
    }

    pub fn show(self, ui: &mut Ui, cx: &mut Cx<'_>, parse: impl Fn(&str) -> Result<Edit, String>) -> Response {
        let id = self.id;
        let width = self.width.unwrap_or(ui.available_width());
        let has_focus = ui.is_enabled()
            && ui.memory_mut(|memory| {
                memory.interested_in_focus(id);
                memory.has_focus(id)
            });
        self.begin_or_end_typing(ui, cx, has_focus);
        let multi_edit = &cx.multi_edit;
        let project = cx.project;
        let parse = |text: &str| match multi_edit {
            Some(multi_edit) => Ok(multi_edit.apply_to_all(project, parse(text)?)),
            None => parse(text),
        };
        let Some(typing) = cx.typing.as_mut().filter(|_| has_focus) else { return self.at_rest(ui, width) };
        typing.is_shown = true;
        // Enter alone begins a new line.
        if self.lines > 1 && ui.input_mut(|input| input.consume_key(egui::Modifiers::COMMAND, Key::Enter)) {
            ui.memory_mut(|memory| memory.surrender_focus(id));
        }
        let response = self.editor(ui, &mut typing.text, width);
        if response.changed() {
            let outcome = (typing.text != self.text).then(|| parse(&typing.text));
            if let Some(Ok(edit)) = std::mem::replace(&mut typing.outcome, outcome)
                && self.lines > 1
            {
                typing.last_sound = Some(edit);
            }
        }
        if let Some(Err(cause)) = &typing.outcome {
            ui.painter().rect_stroke(response.rect.expand2(vec2(GAP, 4.0)), CORNER, (1.0, theme::BAD));
            egui::show_tooltip_for(ui.ctx(), ui.layer_id(), id.with("cause"), &response.rect.expand(4.0), |ui| {
                ui.label(RichText::new(cause).color(theme::BAD))
            });
        }
        if !ui.memory(|memory| memory.has_focus(id)) {
            cx.commands.extend(cx.typing.take().and_then(Typing::confirm));
        }
        response
    }

    /// Begins typing when the field gets the focus, and confirms or drops the text when it loses it.
    fn begin_or_end_typing(&self, ui: &Ui, cx: &mut Cx<'_>, has_focus: bool) {
        let id = self.id;
        let is_mine = cx.typing.as_ref().is_some_and(|typing| typing.id == id);
        // Until something is typed, the text follows the value, as when an edit elsewhere or an undo changes that.
        let is_outdated = cx.typing.as_ref().is_some_and(|typing| !typing.has_changes() && typing.text != self.text);
        if has_focus && (!is_mine || is_outdated) {
            let started = Typing {
                id,
                text: self.text.clone(),
                label: self.label.clone().unwrap_or_else(|| format!("Change {}", self.name)),
                outcome: None,
                last_sound: None,
                is_shown: true,
            };
            cx.commands.extend(cx.typing.replace(started).and_then(Typing::confirm));
            if self.lines == 1 {
                let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
                state
                    .cursor
                    .set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(self.text.chars().count()))));
                state.store(ui.ctx(), id);
            }
        } else if !has_focus && is_mine {
            let is_abandoned = ui.input(|input| input.key_pressed(Key::Escape));
            cx.commands.extend(cx.typing.take().filter(|_| !is_abandoned).and_then(Typing::confirm));
        }
    }

    fn editor(&self, ui: &mut Ui, text: &mut String, width: f32) -> Response {
        let editor = if self.lines == 1 {
            TextEdit::singleline(text)
        } else {
            TextEdit::multiline(text).desired_rows(self.lines)
        };
        let editor = editor
            .id(self.id)
            .margin(Margin::symmetric(GAP, 4.0))
            .desired_width(width - 2.0 * GAP)
            .hint_text(RichText::new(&self.remark).color(theme::FAINT));
        ui.add(editor).named(self.name)
    }

    fn at_rest(self, ui: &mut Ui, width: f32) -> Response {
        if self.lines > 1 {
            return self.editor(ui, &mut self.text.clone(), width);
        }
        let (_, rect) = ui.allocate_space(vec2(width, ROW));
        let response =
            ui.interact(rect, self.id, Sense::click()).on_hover_cursor(egui::CursorIcon::Text).named(self.name);
        if response.clicked() {
            response.request_focus();
            ui.ctx().request_repaint();
        }
        if ui.is_rect_visible(rect) {
            if response.hovered() || !self.is_flat {
                ui.painter().rect_filled(rect, CORNER, if response.hovered() { theme::HOVER } else { theme::CONTROL });
            }
            let shown = self.shown.as_ref().unwrap_or(&self.text);
            let inner = rect.shrink2(vec2(GAP, 0.0));
            let main = paint_line(
                ui.painter(),
                inner.left_center(),
                Align2::LEFT_CENTER,
                shown,
                theme::regular(BODY),
                TEXT,
                inner.width(),
            );
            let left = if shown.is_empty() { inner.left() } else { main.right() + GAP };
            paint_line(
                ui.painter(),
                egui::pos2(left, rect.center().y),
                Align2::LEFT_CENTER,
                &self.remark,
                theme::regular(BODY),
                DIM,
                inner.right() + 4.0 - left,
            );
        }
        response
    }
}
