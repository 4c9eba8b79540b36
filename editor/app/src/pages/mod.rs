//! The middle of the window: the tabs, and the page of the one that is open.

mod ability;
mod catalog;
mod moves;
mod recording;

use std::sync::Arc;

use combowright_project::graph::Graph;
use combowright_project::{AssetKind, Key};
use egui::{Align, Align2, Frame, Galley, Layout, Sense, TopBottomPanel, Ui, vec2};

use crate::canvas::Canvas;
use crate::command::{Command, Cx};
use crate::selection::Page;
use crate::theme::{self, BODY, DIM, GAP, PADDING, TEXT, icon};
use crate::widgets::{Named, advice, dim, line, problem_note};

#[derive(Default)]
pub struct Pages {
    moves: moves::Table,
    catalog: catalog::List,
}

/// Whether assets of a kind have their form on their page, where there is room for it, and not in the inspector.
pub fn holds_form(kind: AssetKind) -> bool {
    !matches!(kind, AssetKind::Combo | AssetKind::Ability | AssetKind::Recording)
}

impl Pages {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, canvas: &mut Canvas) {
        let graph = cx.selection.asset().and_then(|key| Graph::new(cx.project, key));
        TopBottomPanel::top("tabs").exact_height(30.0).show_separator_line(false).frame(theme::panel()).show_inside(
            ui,
            |ui| {
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    ui.add_space(4.0);
                    ui.spacing_mut().item_spacing.x = 0.0;
                    if graph.is_some() {
                        canvas.toolbar(ui, cx);
                    }
                    ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                        let room = widest_tab(ui, cx);
                        cx.selection.tabs.iter().for_each(|page| tab(ui, cx, page, room));
                    });
                });
            },
        );
        match (graph, &cx.selection.page) {
            (Some(graph), _) => canvas.show(ui, cx, graph),
            (_, Some(Page::Moves)) => padded(ui, |ui| self.moves.show(ui, cx)),
            (_, Some(Page::Catalog(catalog))) => padded(ui, |ui| self.catalog.show(ui, cx, *catalog)),
            (_, Some(Page::Asset(key))) => {
                _ = egui::ScrollArea::vertical()
                    .id_salt(key)
                    .auto_shrink(false)
                    .drag_to_scroll(false)
                    .show(ui, |ui| padded(ui, |ui| asset(ui, cx, key)))
            }
            (_, None) if cx.project.combos().next().is_none() => {
                advice(ui, "Start with a combo: click + beside Combos.")
            }
            (_, None) => advice(ui, "Choose an asset at the left."),
        }
    }
}

fn padded(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    Frame::none().inner_margin(vec2(2.0 * GAP, PADDING)).show(ui, contents);
}

fn asset(ui: &mut Ui, cx: &mut Cx<'_>, key: &Key) {
    match key.kind {
        _ if cx.project.document(key).is_none() => {
            cx.problems(&key.root()).collect::<Vec<_>>().into_iter().for_each(|problem| problem_note(ui, cx, problem));
            ui.label(dim("The file is left as it is. Mend it in a text editor, and it will load by itself."));
        }
        AssetKind::Ability => ability::show(ui, cx, key),
        AssetKind::Recording => recording::show(ui, cx, key),
        _ => {
            ui.set_max_width(ui.available_width().min(680.0));
            theme::panel()
                .rounding(theme::CORNER)
                .inner_margin(PADDING)
                .show(ui, |ui| crate::inspector::asset(ui, cx, &key.root()));
        }
    }
}

const CLOSE: f32 = 24.0;
const WIDEST_TAB: f32 = 260.0;

fn tab_title(ui: &Ui, page: &Page, is_open: bool, room: f32) -> Arc<Galley> {
    let (font, color) = if is_open { (theme::strong(BODY), TEXT) } else { (theme::regular(BODY), DIM) };
    line(ui.painter(), &format!("{}  {}", page.icon(), page.title()), font, color, room - PADDING - CLOSE)
}

/// Tabs with short titles leave what they do not need to those with long ones.
fn widest_tab(ui: &Ui, cx: &Cx<'_>) -> f32 {
    let width = |page| tab_title(ui, page, true, WIDEST_TAB).size().x + PADDING + CLOSE;
    let (mut widths, mut room): (Vec<_>, _) = (cx.selection.tabs.iter().map(width).collect(), ui.available_width());
    widths.sort_by(f32::total_cmp);
    for (index, width) in widths.iter().enumerate() {
        let share = room / (widths.len() - index) as f32;
        if *width > share {
            return share.floor();
        }
        room -= width;
    }
    WIDEST_TAB
}

fn tab(ui: &mut Ui, cx: &mut Cx<'_>, page: &Page, room: f32) {
    let is_open = cx.selection.page.as_ref() == Some(page);
    let (title, color) = (tab_title(ui, page, is_open, room), if is_open { TEXT } else { DIM });
    let (rect, response) = ui.allocate_exact_size(vec2(title.size().x + PADDING + CLOSE, 30.0), Sense::click());
    let close = ui
        .interact(rect.with_min_x(rect.right() - CLOSE), response.id.with("close"), Sense::click())
        .named(&format!("Close {}", page.title()));
    ui.painter().rect_filled(rect, 0.0, if is_open { theme::CANVAS } else { theme::PANEL });
    ui.painter().galley(rect.left_center() + vec2(PADDING, -title.size().y / 2.0), title, color);
    if response.contains_pointer() {
        ui.painter().text(
            close.rect.center(),
            Align2::CENTER_CENTER,
            icon::CLOSE_LINE,
            theme::regular(BODY),
            if close.hovered() { TEXT } else { DIM },
        );
    } else if page.place().is_some_and(|place| cx.workspace.unsaved().contains(&place.key)) {
        ui.painter().circle_filled(close.rect.center(), 3.0, color);
    }
    if close.clicked() || response.middle_clicked() {
        cx.send(Command::Close(page.clone()));
    } else if response.named(&format!("Tab {}", page.title())).clicked() {
        cx.send(Command::Open(page.clone()));
    }
}
