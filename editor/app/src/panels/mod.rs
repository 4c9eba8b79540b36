//! The window's layout, and the panels that need no folder of their own.

mod bottom;
mod browser;
mod notices;
mod places;
mod problems;
mod top_bar;

use std::sync::Arc;

pub use bottom::BottomTab;
use egui::{CentralPanel, Context, SidePanel, TopBottomPanel};
pub use notices::Notices;
pub use places::place_list;
pub use top_bar::palette;

use crate::action::Action;
use crate::canvas::Canvas;
use crate::command::{Command, Cx};
use crate::inspector::Inspector;
use crate::pages::Pages;
use crate::preview::{Bindings, PreviewPanel};
use crate::session::Session;
use crate::theme::{self, BROWSER_WIDTH, INSPECTOR_WIDTH};
use crate::widgets::{Glyphs, advice};

/// What the panels remember. None of it is part of the project.
#[derive(Default)]
pub struct Panels {
    browser: browser::Browser,
    pub canvas: Canvas,
    pages: Pages,
    inspector: Inspector,
    viewport: crate::viewport::Viewport,
    pub bottom: BottomTab,
    preview: PreviewPanel,
}

pub fn show(
    context: &Context,
    session: &mut Session,
    glyphs: &Arc<Glyphs>,
    bindings: &Bindings,
    commands: &mut Vec<Command>,
) {
    let enabled: Vec<_> = Action::all().filter(|&action| session.is_enabled(action)).collect();
    let Session { workspace, selection, preview, panels, snaps, typing, pose, .. } = session;
    let cx = &mut Cx {
        workspace,
        project: workspace.project(),
        selection,
        preview,
        glyphs,
        snaps: *snaps,
        typing,
        commands,
    };
    let height = context.screen_rect().height();
    TopBottomPanel::top("top bar").exact_height(36.0).frame(theme::panel().inner_margin(egui::vec2(6.0, 6.0))).show(
        context,
        |ui| {
            top_bar::show(ui, cx, &enabled);
        },
    );
    SidePanel::left("browser")
        .default_width(BROWSER_WIDTH)
        .width_range(160.0..=420.0)
        .frame(theme::panel().inner_margin(6.0))
        .show(context, |ui| {
            panels.browser.show(ui, cx);
        });
    TopBottomPanel::bottom("bottom")
        .resizable(true)
        .default_height(height * 0.32)
        .height_range(120.0..=height * 0.7)
        .frame(theme::panel())
        .show(context, |ui| {
            bottom::show(ui, cx, &mut panels.bottom, &mut panels.preview);
        });
    SidePanel::right("inspector").default_width(INSPECTOR_WIDTH).width_range(280.0..=560.0).frame(theme::panel()).show(
        context,
        |ui| {
            if crate::viewport::has_models(cx) {
                let frame = theme::panel().inner_margin(egui::Margin { bottom: 2.0, ..egui::Margin::same(theme::GAP) });
                TopBottomPanel::top("character")
                    .resizable(true)
                    .show_separator_line(false)
                    .default_height(height * 0.22)
                    .height_range(48.0..=height * 0.5)
                    .frame(frame)
                    .show_inside(ui, |ui| panels.viewport.show(ui, cx, pose.as_ref()));
            }
            panels.inspector.show(ui, cx);
        },
    );
    CentralPanel::default().frame(egui::Frame::none().fill(theme::CANVAS)).show(context, |ui| {
        panels.pages.show(ui, cx, &mut panels.canvas);
    });
    if preview.is_live() {
        crate::preview::live_cover(context, cx, bindings);
    }
    selection.is_revealing = false;
}

/// For when no project could be opened.
pub fn welcome(context: &Context, commands: &mut Vec<Command>) {
    CentralPanel::default().show(context, |ui| {
        advice(ui, "Make a project, or open one.");
        ui.vertical_centered(|ui| {
            commands.extend(
                [Action::NewProject, Action::OpenProject]
                    .into_iter()
                    .filter(|action| ui.button(action.title()).clicked())
                    .map(Command::Act),
            );
        });
    });
}
