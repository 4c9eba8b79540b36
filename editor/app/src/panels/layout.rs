//! Where the panels stand. The designer can resize them, and drag each beside or among the others.

use egui::{Rect, Response, Sense, Stroke, Ui, UiBuilder, Visuals, WidgetText, vec2};
use egui_tiles::{Behavior, Container, Linear, LinearDir, TabState, Tile, TileId, Tiles, Tree, UiResponse};
use serde::{Deserialize, Serialize};

use crate::panels::preview::transport_bar;
use crate::state::{Cx, Pane};
use crate::theme::{self, GAP};
use crate::widgets::{Named, tab};

/// This is the tree of splits and tabs in which the panels stand.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Layout(Tree<Pane>);

impl Default for Layout {
    fn default() -> Self {
        use Pane::*;
        let mut tiles = Tiles::default();
        let [assets, editor, character, inspector] =
            [Assets, Editor, Character, Inspector].map(|pane| tiles.insert_pane(pane));
        let tabs = [Preview, Plots, Routes, Builds, Network, Changes, Problems].map(|pane| tiles.insert_pane(pane));
        let bottom = tiles.insert_tab_tile(tabs.into());
        let mut split =
            |direction, children, share| tiles.insert_container(Linear::new_binary(direction, children, share));
        let right = split(LinearDir::Vertical, [character, inspector], 0.33);
        let top = split(LinearDir::Horizontal, [editor, right], 0.75);
        let main = split(LinearDir::Vertical, [top, bottom], 0.665);
        let root = split(LinearDir::Horizontal, [assets, main], 0.135);
        Self(Tree::new("layout", root, tiles))
    }
}

impl Layout {
    /// One from a preferences file could lack a panel, and there would be no way back to it.
    pub fn is_whole(&self) -> bool {
        self.0.tiles.tiles().filter(|tile| tile.is_pane()).count() == Pane::ALL.len()
    }

    pub fn bring_forward(&mut self, wanted: Pane) {
        self.0.make_active(|_, tile| matches!(tile, Tile::Pane(pane) if *pane == wanted));
    }

    pub fn show<'a>(&mut self, ui: &mut Ui, cx: &mut Cx<'a>, contents: &mut dyn FnMut(&mut Ui, &mut Cx<'a>, Pane)) {
        if let Some(character) = self.0.tiles.find_pane(&Pane::Character) {
            self.0.set_visible(character, crate::panels::viewport::has_models(cx));
        }
        let tabs = self
            .0
            .tiles
            .tiles()
            .filter_map(|tile| if let Tile::Container(Container::Tabs(tabs)) = tile { Some(tabs) } else { None });
        let tabbed = tabs.flat_map(|tabs| tabs.children.clone()).collect();
        self.0.ui(&mut Host { cx, contents, tabbed, has_transport: false }, ui);
    }
}

/// This draws the panes and the tabs for the tiling library.
struct Host<'h, 'a> {
    cx: &'h mut Cx<'a>,
    contents: &'h mut dyn FnMut(&mut Ui, &mut Cx<'a>, Pane),
    tabbed: Vec<TileId>,
    /// Whether the transport has found room beside the preview's tab.
    has_transport: bool,
}

impl Behavior<Pane> for Host<'_, '_> {
    fn pane_ui(&mut self, ui: &mut Ui, tile: TileId, &mut pane: &mut Pane) -> UiResponse {
        let rect = ui.max_rect();
        ui.painter().rect_filled(rect, 0.0, if pane == Pane::Editor { theme::CANVAS } else { theme::PANEL });
        if pane == Pane::Preview && !self.has_transport {
            egui::Frame::none().inner_margin(6.0).show(ui, |ui| ui.horizontal(|ui| transport_bar(ui, self.cx)));
        }
        let inside = ui.painter().round_rect_to_pixels(ui.available_rect_before_wrap());
        (self.contents)(&mut ui.new_child(UiBuilder::new().max_rect(inside)), self.cx, pane);
        if self.tabbed.contains(&tile) || pane == Pane::Editor {
            return UiResponse::None;
        }
        let grip = Rect::from_center_size(rect.center_top() + vec2(0.0, 4.0), vec2(32.0, 3.0));
        let response = ui
            .interact(grip.expand(2.5), ui.id().with("grip"), Sense::drag())
            .named(&format!("Move the {} panel", pane.title()));
        ui.painter().rect_filled(grip, 1.5, if response.hovered() { theme::DIM } else { theme::HOVER });
        if response.on_hover_cursor(egui::CursorIcon::Grab).on_hover_text("Drag to move this panel.").drag_started() {
            UiResponse::DragStarted
        } else {
            UiResponse::None
        }
    }

    fn tab_title_for_pane(&mut self, pane: &Pane) -> WidgetText {
        pane.title().into()
    }

    fn tab_title_for_tile(&mut self, tiles: &Tiles<Pane>, tile: TileId) -> WidgetText {
        tiles.get_pane(&tile).map_or("Panels", |pane| pane.title()).into()
    }

    fn tab_ui(
        &mut self,
        tiles: &mut Tiles<Pane>,
        ui: &mut Ui,
        id: egui::Id,
        tile: TileId,
        state: &TabState,
    ) -> Response {
        let name = self.tab_title_for_tile(tiles, tile).text().to_owned();
        let problems = super::problems::count(self.cx);
        let title = if tiles.get_pane(&tile) == Some(&Pane::Problems) && problems > 0 {
            format!("{name} {problems}")
        } else {
            name.clone()
        };
        ui.add_space(GAP);
        let rect = tab(ui, &title, state.active).named(&format!("{name} title")).rect;
        ui.interact(rect, id, Sense::click_and_drag()).named(&format!("{name} tab"))
    }

    fn top_bar_right_ui(&mut self, tiles: &Tiles<Pane>, ui: &mut Ui, _: TileId, tabs: &egui_tiles::Tabs, _: &mut f32) {
        let room = ui.available_width() - 76.0 * tabs.children.len() as f32 - 2.0 * GAP;
        if room > 500.0 && tabs.children.iter().any(|tile| tiles.get_pane(tile) == Some(&Pane::Preview)) {
            self.has_transport = true;
            ui.add_space(GAP);
            ui.allocate_ui_with_layout(
                vec2(room, theme::ROW),
                egui::Layout::left_to_right(egui::Align::Center),
                |ui| transport_bar(ui, self.cx),
            );
        }
    }

    fn tab_bar_height(&self, _: &egui::Style) -> f32 {
        36.0
    }

    fn tab_bar_color(&self, _: &Visuals) -> egui::Color32 {
        theme::PANEL
    }

    fn min_size(&self) -> f32 {
        120.0
    }

    fn resize_stroke(&self, _: &egui::Style, state: egui_tiles::ResizeState) -> Stroke {
        if state == egui_tiles::ResizeState::Idle {
            Stroke::new(1.0, theme::LINE)
        } else {
            Stroke::new(2.0, theme::ACCENT)
        }
    }
}
