//! The window's panels. Each reads through a `Cx` and queues commands, and none can change the project itself.

mod advantage_cache;
mod arena;
mod browser;
mod builds;
pub mod canvas;
mod changes;
mod inspector;
mod layout;
mod move_bar;
mod pages;
mod played_version;
mod preview;
mod problems;
mod routes;
mod top_bar;
mod usage_rows;
mod viewport;

use combowright_project::Key;
use egui::{CentralPanel, Context, TopBottomPanel, Ui};

use self::arena::{Stage, Viewpoint};
use self::canvas::Canvas;
use self::inspector::Inspector;
pub use self::inspector::find_field;
pub use self::layout::Layout;
use self::pages::Pages;
use self::preview::{NetworkPanel, PreviewPanel};
pub use self::top_bar::palette;
pub use self::viewport::HiddenParts;
use crate::actions;
use crate::state::{Bindings, Command, Cx, Pane};
use crate::theme;
use crate::widgets::{empty_hint, show_offer};

/// What the panels remember between frames. None of it is part of the project.
#[derive(Default)]
pub struct Panels {
    browser: browser::Browser,
    pub canvas: Canvas,
    pages: Pages,
    inspector: Inspector,
    viewport: viewport::Viewport,
    /// What the Character panel shows during a fight.
    fight: Option<Stage>,
    routes: routes::RoutesPanel,
    builds: builds::BuildsPanel,
    changes: changes::ChangesPanel,
    network: NetworkPanel,
    preview: PreviewPanel,
}

impl Panels {
    pub fn renamed(&mut self, old: &Key, new: &Key) {
        self.canvas.renamed(old, new);
        self.pages.renamed(old, new);
    }

    pub fn show(
        &mut self,
        context: &Context,
        cx: &mut Cx<'_>,
        layout: &mut Layout,
        hidden_parts: &mut HiddenParts,
        bindings: &Bindings,
    ) {
        TopBottomPanel::top("top bar")
            .exact_height(theme::TOP_BAR)
            .frame(theme::panel().inner_margin(egui::vec2(6.0, 6.0)))
            .show(context, |ui| top_bar::show(ui, cx, layout.is_maximised()));
        CentralPanel::default().frame(theme::panel()).show(context, |ui| {
            layout.show(ui, cx, &mut |ui, cx, pane| self.show_pane(ui, cx, pane, hidden_parts));
        });
        show_offer(context, cx);
        crate::widgets::Choices::show(context, cx);
        if cx.preview.is_live() {
            preview::live_overlay::show(context, cx, bindings);
        }
    }

    fn show_pane(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, pane: Pane, hidden_parts: &mut HiddenParts) {
        match pane {
            Pane::Assets => padded(ui, |ui| self.browser.show(ui, cx)),
            Pane::Editor => self.pages.show(ui, cx, &mut self.canvas, hidden_parts),
            Pane::Character if viewport::shows_fight(cx) => padded(ui, |ui| {
                let stage = self.fight.get_or_insert_with(|| Stage::named("Character"));
                stage.show(ui, cx, Viewpoint::Side, hidden_parts);
            }),
            Pane::Character => padded(ui, |ui| self.viewport.show(ui, cx, hidden_parts)),
            Pane::Inspector => self.inspector.show(ui, cx),
            Pane::Preview | Pane::Plots => self.preview.show(ui, cx, pane == Pane::Plots),
            Pane::Routes => self.routes.show(ui, cx),
            Pane::Builds => self.builds.show(ui, cx),
            Pane::Network => self.network.show(ui, cx),
            Pane::Changes => self.changes.show(ui, cx),
            Pane::Problems => padded(ui, |ui| {
                problems::mark_if_stale(ui, cx);
                problems::show(ui, cx);
            }),
        }
    }
}

fn padded(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    egui::Frame::none().inner_margin(theme::GAP).show(ui, contents);
}

/// Shows the page that stands in for the panels while no project is open.
pub fn welcome(context: &Context, is_opening: bool, commands: &mut Vec<Command>) {
    CentralPanel::default().show(context, |ui| {
        if is_opening {
            return;
        }
        empty_hint(ui, "Make a project, or open one.");
        ui.vertical_centered(|ui| {
            for action in [actions::NEW_PROJECT, actions::OPEN_PROJECT] {
                if ui.button(action.title()).clicked() {
                    commands.push(Command::Act(action));
                }
            }
        });
    });
}
