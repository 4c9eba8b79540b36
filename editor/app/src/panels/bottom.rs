//! The panel along the bottom: the preview, its plots and the problems.

use egui::{CentralPanel, Frame, TopBottomPanel, Ui, vec2};

use crate::command::Cx;
use crate::preview::PreviewPanel;
use crate::theme::{GAP, PADDING};
use crate::widgets::{Named, tab};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum BottomTab {
    #[default]
    Preview,
    Plots,
    Problems,
}

pub fn show(ui: &mut Ui, cx: &mut Cx<'_>, chosen: &mut BottomTab, preview: &mut PreviewPanel) {
    ui.set_min_height(ui.available_height());
    TopBottomPanel::top("bottom bar")
        .exact_height(36.0)
        .show_separator_line(false)
        .frame(Frame::none().inner_margin(vec2(GAP, 6.0)))
        .show_inside(ui, |ui| {
            ui.horizontal(|ui| {
                let count = Some(cx.workspace.problems().len())
                    .filter(|&count| count > 0)
                    .map(|count| format!(" {count}"))
                    .unwrap_or_default();
                for (which, name, count) in [
                    (BottomTab::Preview, "Preview", ""),
                    (BottomTab::Plots, "Plots", ""),
                    (BottomTab::Problems, "Problems", &count),
                ] {
                    if tab(ui, &format!("{name}{count}"), *chosen == which).named(&format!("{name} tab")).clicked() {
                        *chosen = which;
                    }
                }
                ui.add_space(PADDING);
                crate::preview::transport_bar(ui, cx);
            });
        });
    match chosen {
        BottomTab::Problems => drop(
            CentralPanel::default()
                .frame(Frame::none().inner_margin(vec2(GAP, 4.0)))
                .show_inside(ui, |ui| super::problems::show(ui, cx)),
        ),
        _ => preview.show(ui, cx, *chosen == BottomTab::Plots),
    }
}
