//! The window's layout, and the panels that need no folder of their own.

mod browser;
mod layout;
mod notices;
mod places;
mod problems;
mod routes;
mod top_bar;

use std::sync::Arc;

use combowright_project::Key;
use egui::{CentralPanel, Context, TopBottomPanel};
pub use layout::{Layout, Pane};
pub use notices::Notices;
pub use places::{path_words, place_list};
pub use top_bar::palette;

use crate::action::Action;
use crate::canvas::Canvas;
use crate::command::{Command, Cx};
use crate::inspector::Inspector;
use crate::pages::Pages;
use crate::preferences::Preferences;
use crate::preview::{NetworkPanel, PreviewPanel};
use crate::session::Session;
use crate::theme;
use crate::widgets::{Glyphs, advice};

/// What the panels remember. None of it is part of the project.
#[derive(Default)]
pub struct Panels {
    browser: browser::Browser,
    pub canvas: Canvas,
    pages: Pages,
    inspector: Inspector,
    viewport: crate::viewport::Viewport,
    /// The panel to bring forward.
    pub wanted: Option<Pane>,
    routes: routes::RoutesPanel,
    network: NetworkPanel,
    preview: PreviewPanel,
}

impl Panels {
    pub fn renamed(&mut self, old: &Key, new: &Key) {
        self.canvas.renamed(old, new);
        self.pages.renamed(old, new);
    }
}

pub fn show(
    context: &Context,
    session: &mut Session,
    glyphs: &Arc<Glyphs>,
    Preferences { bindings, layout, hidden_parts, .. }: &mut Preferences,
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
        multi_edit: None,
    };
    TopBottomPanel::top("top bar")
        .exact_height(theme::TOP_BAR)
        .frame(theme::panel().inner_margin(egui::vec2(6.0, 6.0)))
        .show(context, |ui| {
            top_bar::show(ui, cx, &enabled);
        });
    panels.wanted.take().into_iter().for_each(|pane| layout.bring_forward(pane));
    CentralPanel::default().frame(theme::panel()).show(context, |ui| {
        layout.show(ui, cx, &mut |ui, cx, pane| {
            let padded = egui::Frame::none().inner_margin(theme::GAP);
            match pane {
                Pane::Assets => _ = padded.show(ui, |ui| panels.browser.show(ui, cx)),
                Pane::Editor => panels.pages.show(ui, cx, &mut panels.canvas),
                Pane::Character => _ = padded.show(ui, |ui| panels.viewport.show(ui, cx, pose.as_ref(), hidden_parts)),
                Pane::Inspector => panels.inspector.show(ui, cx),
                Pane::Preview | Pane::Plots => panels.preview.show(ui, cx, pane == Pane::Plots),
                Pane::Routes => panels.routes.show(ui, cx),
                Pane::Network => panels.network.show(ui, cx),
                Pane::Problems => _ = padded.show(ui, |ui| problems::show(ui, cx)),
            }
        })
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
