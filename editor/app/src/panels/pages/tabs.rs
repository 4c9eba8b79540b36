//! The row of tabs.

use std::sync::Arc;

use egui::{Align2, Galley, Sense, Ui, vec2};

use crate::state::{Command, Cx, Page};
use crate::theme::{self, BODY, DIM, GAP, PADDING, TEXT, icon};
use crate::widgets::{Named, line};

const CLOSE: f32 = 24.0;
const WIDEST: f32 = 260.0;
/// A narrower tab gives all its room to its title, unless it is the open one.
const CRAMPED: f32 = 110.0;

pub fn show(ui: &mut Ui, cx: &mut Cx<'_>) {
    let selection = cx.selection;
    let is_open = |page: &Page| selection.page.as_ref() == Some(page);
    let width = |page: &Page, room: f32| {
        title(ui, &labelled(page), is_open(page), room - PADDING - CLOSE).size().x + PADDING + CLOSE
    };
    let others: Vec<_> = selection.tabs.iter().filter(|page| !is_open(page)).map(|page| width(page, WIDEST)).collect();
    let even = ui.available_width() / selection.tabs.len() as f32;
    let open_width = (ui.available_width() - others.iter().sum::<f32>()).max(1.25 * even).clamp(160.0, WIDEST);
    let room =
        share(others, ui.available_width() - selection.page.as_ref().map_or(0.0, |page| width(page, open_width)));
    for page in &selection.tabs {
        tab(ui, cx, page, is_open(page), if is_open(page) { open_width } else { room });
    }
}

/// The most that one may take, when those that need less leave the rest to the others.
fn share(mut widths: Vec<f32>, mut room: f32) -> f32 {
    widths.sort_by(f32::total_cmp);
    for (index, width) in widths.iter().enumerate() {
        let share = room / (widths.len() - index) as f32;
        if *width > share {
            return share.floor();
        }
        room -= width;
    }
    WIDEST
}

fn labelled(page: &Page) -> String {
    format!("{}  {}", page.icon(), page.title())
}

fn title(ui: &Ui, text: &str, is_open: bool, width: f32) -> Arc<Galley> {
    let (font, color) = if is_open { (theme::strong(BODY), TEXT) } else { (theme::regular(BODY), DIM) };
    line(ui.painter(), text, font, color, width)
}

fn tab(ui: &mut Ui, cx: &mut Cx<'_>, page: &Page, is_open: bool, room: f32) {
    let is_cramped = room < CRAMPED;
    let text = if is_cramped { page.title() } else { labelled(page) };
    let left = if is_cramped { GAP } else { PADDING };
    let right = if is_cramped { GAP } else { CLOSE };
    let title = title(ui, &text, is_open, room - left - right);
    let (rect, response) = ui.allocate_exact_size(vec2(title.size().x + left + right, 30.0), Sense::click());
    ui.painter().rect_filled(rect, 0.0, if is_open { theme::CANVAS } else { theme::PANEL });
    ui.painter().galley(rect.left_center() + vec2(left, -title.size().y / 2.0), title, TEXT);
    let mut is_closed = response.middle_clicked();
    if is_cramped {
        ui.painter().vline(rect.right() - 1.0, rect.y_range().shrink(GAP), (1.0, theme::LINE));
        if page.is_unsaved(cx.workspace) {
            ui.painter().circle_filled(rect.right_top() + vec2(-5.0, GAP), 2.0, DIM);
        }
    } else {
        let close = ui
            .interact(rect.with_min_x(rect.right() - CLOSE), response.id.with("close"), Sense::click())
            .named(&format!("Close {}", page.title()));
        let centre = close.rect.center();
        if response.contains_pointer() {
            let color = if close.hovered() { TEXT } else { DIM };
            ui.painter().text(centre, Align2::CENTER_CENTER, icon::CLOSE_LINE, theme::regular(BODY), color);
        } else if page.is_unsaved(cx.workspace) {
            ui.painter().circle_filled(centre, 3.0, if is_open { TEXT } else { DIM });
        }
        is_closed |= close.clicked();
    }
    if is_closed {
        cx.send(Command::Close(page.clone()));
    } else if response.named(&format!("Tab {}", page.title())).on_hover_text(labelled(page)).clicked() {
        cx.send(Command::Open(page.clone()));
    }
}
