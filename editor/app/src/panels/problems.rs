//! The list of problems, and after them the recordings that no longer do what was accepted.

use combowright_project::{Key, Problem};
use egui::{Align, Align2, Color32, Layout, Response, RichText, Ui, UiBuilder, vec2};

use crate::actions;
use crate::state::{Command, Cx, Page, Transport};
use crate::theme::{self, BODY, DIM, GAP, ROW, SMALL, TEXT};
use crate::widgets::{Named, dim, empty_hint, fix_button, list_row, paint_line};
use crate::wording::path_words;

pub fn count(cx: &Cx<'_>) -> usize {
    cx.workspace.problems().len() + cx.preview.changed_recordings().count()
}

pub fn show(ui: &mut Ui, cx: &mut Cx<'_>) {
    let problems = cx.workspace.problems();
    let changed: Vec<_> = cx.preview.changed_recordings().collect();
    if problems.is_empty() && changed.is_empty() {
        return empty_hint(ui, "No problems. They are checked again on every edit.");
    }
    ui.spacing_mut().item_spacing.y = 2.0;
    if changed.len() > 1 {
        ui.horizontal(|ui| {
            ui.add_space(GAP);
            ui.label(dim(format!("{} recordings play differently now.", changed.len())));
            let action = actions::ACCEPT_CHANGED_OUTCOMES;
            if ui.button(RichText::new("Accept them all").size(SMALL)).on_hover_text(action.tooltip(ui.ctx())).clicked()
            {
                cx.send(Command::Act(action));
            }
        });
    }
    egui::ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW, problems.len() + changed.len(), |ui, rows| {
        for index in rows {
            match index.checked_sub(problems.len()).map(|index| changed[index]) {
                None => problem(ui, cx, &problems[index]),
                Some((key, difference)) => recording(ui, cx, key, difference),
            }
        }
    });
}

/// Says that the problems are stale, and fades whatever follows.
pub fn mark_if_stale(ui: &mut Ui, cx: &Cx<'_>) {
    if cx.workspace.has_stale_problems() {
        ui.label("Checking again. This list is from before your last edit.");
        ui.multiply_opacity(0.5);
    }
}

fn problem(ui: &mut Ui, cx: &mut Cx<'_>, problem: &Problem) {
    let row =
        list_row(ui, &format!("Problem: {}", problem.message), cx.selection.field.as_ref() == Some(&problem.place));
    let mut right = right_end(ui, &row, (&problem.place, problem.code.word()));
    fix_button(&mut right, cx, problem);
    let path = [Page::of(&problem.place).title(), path_words(cx.project, &problem.place)].join(" › ");
    let end = right.available_rect_before_wrap().right();
    if painted(ui, row, end, theme::severity(problem.severity()), path.trim_end_matches(" › "), &problem.message)
        .clicked()
    {
        cx.send(Command::Reveal(problem.place.clone()));
    }
}

/// Where a row's button goes.
fn right_end(ui: &mut Ui, row: &Response, id: impl std::hash::Hash) -> Ui {
    ui.new_child(UiBuilder::new().id_salt(id).max_rect(row.rect).layout(Layout::right_to_left(Align::Center)))
}

fn recording(ui: &mut Ui, cx: &mut Cx<'_>, key: &Key, difference: &str) {
    let message = format!("Not as accepted: {difference}.");
    let row = list_row(ui, &format!("Changed: {}", key.id), false);
    let mut right = right_end(ui, &row, key);
    let accept = right.button(RichText::new("Accept").size(SMALL)).named(&format!("Accept {}", key.id));
    if accept.on_hover_text(actions::ACCEPT_OUTCOME.tooltip(ui.ctx())).clicked() {
        actions::accept(cx, [key]);
    }
    let end = right.available_rect_before_wrap().right();
    if painted(ui, row, end, (theme::WARNING, theme::icon::ERROR_WARNING_LINE), &key.id, &message).clicked() {
        cx.transport(Transport::Choose(key.clone()));
        cx.send(Command::Act(actions::SHOW_PREVIEW));
    }
}

/// The message goes no further right than `end`.
fn painted(ui: &Ui, row: Response, end: f32, (color, icon): (Color32, &str), path: &str, message: &str) -> Response {
    let column = (row.rect.width() * 0.3).min(460.0);
    let painter = ui.painter();
    let left = row.rect.left_center() + vec2(GAP, 0.0);
    painter.text(left, Align2::LEFT_CENTER, icon, theme::regular(15.0), color);
    let location = shortened(ui, path, column - GAP);
    for (text, x, color, width) in
        [(location.as_str(), ROW, DIM, column - GAP), (message, ROW + column, TEXT, end - left.x - ROW - column)]
    {
        paint_line(painter, left + vec2(x, 0.0), Align2::LEFT_CENTER, text, theme::regular(BODY), color, width);
    }
    row.on_hover_text(format!("{message}\n{path}"))
}

/// A path that is too long loses the middles of its longest names, so that its last parts stay in view.
fn shortened(ui: &Ui, path: &str, width: f32) -> String {
    let with_at_most = |most: usize| {
        let part = |name: &str| {
            let letters: Vec<_> = name.chars().collect();
            if letters.len() <= most + 1 {
                return name.to_owned();
            }
            letters[..most / 2].iter().chain(&['…']).chain(&letters[letters.len() - most / 2..]).collect()
        };
        path.split(" › ").map(part).collect::<Vec<_>>().join(" › ")
    };
    let fits = |text: &String| ui.painter().layout_no_wrap(text.clone(), theme::regular(BODY), DIM).size().x <= width;
    [path.len(), 24, 18, 14, 10].into_iter().map(with_at_most).find(fits).unwrap_or_else(|| with_at_most(8))
}
