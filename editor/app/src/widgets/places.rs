//! A list of places in a project, each of which can be clicked.

use combowright_project::{Place, Project};
use egui::{Align2, Ui, vec2};

use crate::state::Page;
use crate::theme::{self, BODY, DIM, GAP, ROW, TEXT};
use crate::widgets::{line, list_row, paint_line};
use crate::wording::path_words;

/// Rows that each name a place, at most `shown` at a time, and the one that was clicked.
pub fn place_list<'a>(ui: &mut Ui, project: &Project, places: &'a [Place], shown: usize) -> Option<&'a Place> {
    let mut clicked = None;
    let height = ROW * places.len().min(shown) as f32;
    ui.spacing_mut().item_spacing.y = 0.0;
    egui::ScrollArea::vertical().id_salt("places").min_scrolled_height(height).max_height(height).show_rows(
        ui,
        ROW,
        places.len(),
        |ui, rows| {
            for place in &places[rows] {
                let page = Page::of(place);
                let path = path_words(project, place);
                let row = list_row(ui, &format!("{}: {path}", page.title()), false);
                let left = row.rect.left_center() + vec2(GAP, 0.0);
                let width = row.rect.width() - 2.0 * GAP;
                let path_width = line(ui.painter(), &path, theme::regular(BODY), DIM, width / 2.0).size().x;
                let asset = paint_line(
                    ui.painter(),
                    left,
                    Align2::LEFT_CENTER,
                    &format!("{}  {}", page.icon(), page.title()),
                    theme::regular(BODY),
                    TEXT,
                    width - path_width - GAP,
                );
                paint_line(
                    ui.painter(),
                    asset.right_center() + vec2(GAP, 0.0),
                    Align2::LEFT_CENTER,
                    &path,
                    theme::regular(BODY),
                    DIM,
                    width - asset.width() - GAP,
                );
                clicked = clicked.or(row.clicked().then_some(place));
            }
        },
    );
    clicked
}
