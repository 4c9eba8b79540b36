//! The list of problems, and after them the recordings that no longer do what was accepted.

use combowright_project::analysis::preview::outcome::TestResult;
use combowright_project::{Key, Problem};
use egui::{Align, Align2, Color32, Layout, Response, Ui, UiBuilder, vec2};

use crate::actions;
use crate::state::{Command, Cx, Page, Transport};
use crate::theme::{self, BODY, DIM, GAP, ROW, TEXT};
use crate::widgets::{empty_hint, fix_button, list_row, paint_line};
use crate::wording::path_words;

fn changed<'a>(cx: &Cx<'a>) -> impl Iterator<Item = (&'a Key, &'a String)> {
    cx.preview.test_results().iter().filter_map(|(key, test_result)| match test_result {
        TestResult::Changed { difference, .. } => Some((key, difference)),
        _ => None,
    })
}

pub fn count(cx: &Cx<'_>) -> usize {
    cx.workspace.problems().len() + changed(cx).count()
}

pub fn show(ui: &mut Ui, cx: &mut Cx<'_>) {
    let problems = cx.workspace.problems();
    let changed: Vec<_> = changed(cx).collect();
    if problems.is_empty() && changed.is_empty() {
        return empty_hint(ui, "No problems. They are checked again on every edit.");
    }
    ui.spacing_mut().item_spacing.y = 2.0;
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
    let mut right = ui.new_child(
        UiBuilder::new()
            .id_salt((&problem.place, problem.code.word()))
            .max_rect(row.rect)
            .layout(Layout::right_to_left(Align::Center)),
    );
    fix_button(&mut right, cx, problem);
    let path = [Page::of(&problem.place).title(), path_words(cx.project, &problem.place)].join(" › ");
    let end = right.available_rect_before_wrap().right();
    if painted(ui, row, end, theme::severity(problem.severity()), path.trim_end_matches(" › "), &problem.message)
        .clicked()
    {
        cx.send(Command::Reveal(problem.place.clone()));
    }
}

fn recording(ui: &mut Ui, cx: &mut Cx<'_>, key: &Key, difference: &str) {
    let message = format!("Not as accepted: {difference}.");
    let row = list_row(ui, &format!("Changed: {}", key.id), false);
    let end = row.rect.right();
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
    for (text, x, color, width) in
        [(path, ROW, DIM, column - GAP), (message, ROW + column, TEXT, end - left.x - ROW - column)]
    {
        paint_line(painter, left + vec2(x, 0.0), Align2::LEFT_CENTER, text, theme::regular(BODY), color, width);
    }
    row.on_hover_text(format!("{message}\n{path}"))
}
