//! The list of problems.

use egui::{Align, Align2, Layout, Ui, UiBuilder, vec2};

use super::places::path_words;
use crate::command::{Command, Cx};
use crate::selection::Page;
use crate::theme::{self, BODY, DIM, GAP, ROW, TEXT};
use crate::widgets::{advice, fix_button, list_row, paint_line};

pub fn show(ui: &mut Ui, cx: &mut Cx<'_>) {
    let problems = cx.workspace.problems();
    if problems.is_empty() {
        return advice(ui, "No problems. They are checked again on every edit.");
    }
    ui.spacing_mut().item_spacing.y = 2.0;
    egui::ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW, problems.len(), |ui, rows| {
        for problem in &problems[rows] {
            let row = list_row(
                ui,
                &format!("Problem: {}", problem.message),
                cx.selection.field.as_ref() == Some(&problem.place),
            );
            let mut right = ui.new_child(
                UiBuilder::new()
                    .id_salt((&problem.place, problem.code.word()))
                    .max_rect(row.rect)
                    .layout(Layout::right_to_left(Align::Center)),
            );
            fix_button(&mut right, cx, problem);
            let end = right.available_rect_before_wrap().right();
            let (color, icon) = theme::severity(problem.severity());
            let (painter, left) = (ui.painter(), row.rect.left_center() + vec2(GAP, 0.0));
            painter.text(left, Align2::LEFT_CENTER, icon, theme::regular(15.0), color);
            let path = [Page::of(&problem.place).title(), path_words(cx.project, &problem.place)].join(" › ");
            let column = (row.rect.width() * 0.3).min(460.0);
            paint_line(
                painter,
                left + vec2(ROW, 0.0),
                Align2::LEFT_CENTER,
                path.trim_end_matches(" › "),
                theme::regular(BODY),
                DIM,
                column - GAP,
            );
            paint_line(
                painter,
                left + vec2(ROW + column, 0.0),
                Align2::LEFT_CENTER,
                &problem.message,
                theme::regular(BODY),
                TEXT,
                end - left.x - ROW - column,
            );
            if row.on_hover_text(format!("{}\n{path}", problem.message)).clicked() {
                cx.send(Command::Reveal(problem.place.clone()));
            }
        }
    });
}
