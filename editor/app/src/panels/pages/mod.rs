//! The middle of the window: the tabs, and the page of the one that is open.

mod ability;
mod augment;
mod augment_map;
mod capture;
mod catalog;
mod move_keys;
mod move_rows;
mod moves;
mod punishes;
pub(super) mod recording;
mod tabs;

use combowright_project::{AssetKind, Key};
use egui::{Align, Frame, Layout, TopBottomPanel, Ui, vec2};

pub(super) use self::moves::cell;
use crate::actions;
use crate::panels::HiddenParts;
use crate::panels::arena::Arena;
use crate::panels::canvas::Canvas;
use crate::state::{Cx, Page};
use crate::theme::{self, GAP, PADDING};
use crate::widgets::{action_button, dim, empty_hint, problem_note};

/// This holds what the pages remember between frames.
#[derive(Default)]
pub struct Pages {
    moves: moves::Table,
    arena: Arena,
    catalog: catalog::List,
    augment: augment::AugmentPage,
    augment_map: augment_map::AugmentMap,
}

impl Pages {
    pub fn renamed(&mut self, old: &Key, new: &Key) {
        self.moves.renamed(old, new);
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, canvas: &mut Canvas, hidden_parts: &HiddenParts) {
        if !cx.selection.tabs.contains(&Page::Moves) {
            self.moves.untick();
        }
        self.augment.leave_if_closed(cx);
        let graph = cx.graph();
        let augment = cx.selection.augment().and_then(|key| Some((key, cx.project.augment(&key.id)?)));
        TopBottomPanel::top("tabs").exact_height(30.0).show_separator_line(false).frame(theme::panel()).show_inside(
            ui,
            |ui| {
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    ui.add_space(4.0);
                    ui.spacing_mut().item_spacing.x = 0.0;
                    if graph.is_some() {
                        canvas.toolbar(ui, cx);
                    } else if augment.is_some() {
                        action_button(ui, cx, actions::FIT, None, false);
                    }
                    ui.with_layout(Layout::left_to_right(Align::Center), |ui| tabs::show(ui, cx));
                });
            },
        );
        // A scrolled page would otherwise be painted a little way over the tabs.
        ui.set_clip_rect(ui.clip_rect().intersect(ui.available_rect_before_wrap()));
        match (graph, &cx.selection.page) {
            (Some(graph), _) => canvas.show(ui, cx, graph),
            _ if let Some((key, augment)) = augment => {
                self.augment.show(ui, cx, key, augment);
                canvas.show_augment(ui, cx, key);
            }
            (_, Some(Page::AugmentMap)) => padded(ui, |ui| self.augment_map.show(ui, cx)),
            (_, Some(Page::Arena)) => self.arena.show(ui, cx, hidden_parts),
            (_, Some(Page::Moves)) => padded(ui, |ui| self.moves.show(ui, cx)),
            (_, Some(Page::Catalog(catalog))) => padded(ui, |ui| self.catalog.show(ui, cx, *catalog)),
            (_, Some(Page::Asset(key))) => {
                _ = egui::ScrollArea::vertical()
                    .id_salt(key)
                    .auto_shrink(false)
                    .drag_to_scroll(false)
                    .show(ui, |ui| padded(ui, |ui| asset(ui, cx, key)))
            }
            (_, None) if cx.project.combos().next().is_none() => empty_hint(
                ui,
                "Begin with a character: click + beside Characters, at the left. Or drop a .glb here, to make abilities of its clips.",
            ),
            (_, None) => empty_hint(ui, "Choose an asset at the left."),
        }
    }
}

fn padded(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    Frame::none().inner_margin(vec2(2.0 * GAP, PADDING)).show(ui, contents);
}

fn asset(ui: &mut Ui, cx: &mut Cx<'_>, key: &Key) {
    match key.kind {
        _ if cx.project.document(key).is_none() => {
            for problem in cx.problems(&key.root()) {
                problem_note(ui, cx, problem);
            }
            ui.label(dim("The file is left as it is. Mend it in a text editor, and it will load by itself."));
        }
        AssetKind::Ability => ability::show(ui, cx, key),
        AssetKind::Recording => recording::show(ui, cx, key),
        _ => {
            ui.set_max_width(ui.available_width().min(if key.kind == AssetKind::Character { 1100.0 } else { 680.0 }));
            theme::panel()
                .rounding(theme::CORNER)
                .inner_margin(PADDING)
                .show(ui, |ui| crate::panels::inspector::asset(ui, cx, &key.root()));
        }
    }
}
