//! Where the panels stand. The designer can resize them, and drag each beside or among the others.

use egui::{Rect, Response, Sense, Stroke, Ui, UiBuilder, Visuals, WidgetText, vec2};
use egui_tiles::{Behavior, Container, Linear, LinearDir, TabState, Tile, TileId, Tiles, Tree, UiResponse};
use serde::{Deserialize, Serialize};

use crate::panels::preview::transport_bar;
use crate::panels::viewport::has_models;
use crate::state::{Command, Cx, Page, Pane};
use crate::theme::{self, GAP};
use crate::widgets::{Named, tab};

/// This is the tree of splits and tabs in which the panels stand.
#[derive(Clone, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Layout {
    tree: Tree<Pane>,
    /// Whether the window was low in the last frame.
    #[serde(skip)]
    is_low: Option<bool>,
    /// The panel that the pointer was last over.
    #[serde(skip)]
    pointed_at: Option<Pane>,
    #[serde(skip)]
    maximised: Option<Maximised>,
}

/// A panel that has the whole window, with any that share its tabs.
#[derive(Clone)]
struct Maximised {
    pane: Pane,
    /// The page that was open when it last showed.
    page: Option<Page>,
}

/// Only what is stored counts.
impl PartialEq for Layout {
    fn eq(&self, other: &Self) -> bool {
        self.tree == other.tree
    }
}

/// In a window lower than this, the inspector needs the room that the character has above it.
const LOW: f32 = 800.0;

/// The panels as they stand until the designer moves them. Both arrangements give a panel the same id.
fn standard(is_low: bool) -> Tree<Pane> {
    use Pane::*;
    let mut tiles = Tiles::default();
    let [assets, editor, character, inspector] =
        [Assets, Editor, Character, Inspector].map(|pane| tiles.insert_pane(pane));
    let tabs = [Preview, Plots, Routes, Builds, Network, Changes, Problems].map(|pane| tiles.insert_pane(pane));
    let bottom = tiles.insert_tab_tile(tabs.into());
    let mut split = |direction, children, share| tiles.insert_container(Linear::new_binary(direction, children, share));
    let root = if is_low {
        let left = split(LinearDir::Vertical, [assets, character], 0.74);
        let top = split(LinearDir::Horizontal, [editor, inspector], 0.735);
        let main = split(LinearDir::Vertical, [top, bottom], 0.665);
        split(LinearDir::Horizontal, [left, main], 0.155)
    } else {
        let right = split(LinearDir::Vertical, [character, inspector], 0.33);
        let top = split(LinearDir::Horizontal, [editor, right], 0.75);
        let main = split(LinearDir::Vertical, [top, bottom], 0.665);
        split(LinearDir::Horizontal, [assets, main], 0.135)
    };
    Tree::new("layout", root, tiles)
}

impl Default for Layout {
    fn default() -> Self {
        Self { tree: standard(false), is_low: None, pointed_at: None, maximised: None }
    }
}

impl Layout {
    /// One from a preferences file could lack a panel, and there would be no way back to it.
    pub fn is_whole(&self) -> bool {
        self.tree.tiles.tiles().filter(|tile| tile.is_pane()).count() == Pane::ALL.len()
    }

    pub fn bring_forward(&mut self, wanted: Pane) {
        self.tree.make_active(|_, tile| matches!(tile, Tile::Pane(pane) if *pane == wanted));
        if self.maximised.as_ref().is_some_and(|maximised| self.holder(maximised.pane) != self.holder(wanted)) {
            self.maximised = None;
        }
    }

    /// Gives the whole window to the panel under the pointer, or brings the others back.
    pub fn toggle_maximised(&mut self) {
        let pane = self.pointed_at.unwrap_or(Pane::Editor);
        self.maximised = self.maximised.is_none().then_some(Maximised { pane, page: None });
    }

    /// A panel's tile, or that of the tabs among which it stands.
    fn holder(&self, pane: Pane) -> Option<TileId> {
        let tiles = &self.tree.tiles;
        let tile = tiles.find_pane(&pane)?;
        let is_tabs = |parent: &TileId| matches!(tiles.get_container(*parent), Some(Container::Tabs(_)));
        Some(tiles.parent_of(tile).filter(is_tabs).unwrap_or(tile))
    }

    /// The visible tiles that give way to a maximised panel.
    fn giving_way(&self) -> Vec<TileId> {
        let tiles = &self.tree.tiles;
        let holder = self.maximised.as_ref().and_then(|maximised| self.holder(maximised.pane));
        let mut others = Vec::new();
        for tile in std::iter::successors(holder, |&tile| tiles.parent_of(tile)) {
            let parent = tiles.parent_of(tile).and_then(|parent| tiles.get_container(parent));
            others.extend(parent.into_iter().flat_map(Container::children).filter(|&&other| other != tile));
        }
        others.retain(|&other| tiles.is_visible(other));
        others
    }

    /// Ends the maximising of a panel that has led to a page or a field, or that has nothing to show.
    fn follow_selection(&mut self, ui: &Ui, cx: &Cx<'_>) {
        let Some(Maximised { pane, page }) = &mut self.maximised else { return };
        let has_led_away = cx.selection.is_revealing || (page.is_some() && *page != cx.selection.page);
        let is_empty = *pane == Pane::Character && !has_models(ui, cx);
        page.clone_from(&cx.selection.page);
        if is_empty || (has_led_away && !matches!(pane, Pane::Editor | Pane::Inspector)) {
            self.maximised = None;
        }
    }

    pub fn is_maximised(&self) -> bool {
        self.maximised.is_some()
    }

    /// Takes the standard arrangement for the window's height, unless the designer has made another.
    fn fit(&mut self, is_low: bool) {
        if self.is_low.replace(is_low) == Some(is_low) {
            return;
        }
        let is_untouched = standard(!is_low).tiles.iter().all(|(&id, tile)| match (tile, self.tree.tiles.get(id)) {
            (Tile::Container(Container::Tabs(one)), Some(Tile::Container(Container::Tabs(other)))) => {
                one.children == other.children
            }
            (tile, own) => own == Some(tile),
        });
        if is_untouched {
            let in_front = self.tree.active_tiles();
            self.tree = standard(is_low);
            self.tree.make_active(|id, tile| tile.is_pane() && in_front.contains(&id));
        }
    }

    pub fn show<'a>(&mut self, ui: &mut Ui, cx: &mut Cx<'a>, contents: &mut dyn FnMut(&mut Ui, &mut Cx<'a>, Pane)) {
        self.fit(ui.ctx().screen_rect().height() < LOW);
        if let Some(character) = self.tree.tiles.find_pane(&Pane::Character) {
            self.tree.set_visible(character, has_models(ui, cx));
        }
        let tabs = self
            .tree
            .tiles
            .tiles()
            .filter_map(|tile| if let Tile::Container(Container::Tabs(tabs)) = tile { Some(tabs) } else { None });
        let tabbed = tabs.flat_map(|tabs| tabs.children.clone()).collect();
        self.follow_selection(ui, cx);
        let hidden = self.giving_way();
        for &tile in &hidden {
            self.tree.set_visible(tile, false);
        }
        self.tree.ui(&mut Host { cx, contents, tabbed, has_transport: false, pointed_at: &mut self.pointed_at }, ui);
        for tile in hidden {
            self.tree.set_visible(tile, true);
        }
    }
}

/// This draws the panes and the tabs for the tiling library.
struct Host<'h, 'a> {
    cx: &'h mut Cx<'a>,
    contents: &'h mut dyn FnMut(&mut Ui, &mut Cx<'a>, Pane),
    tabbed: Vec<TileId>,
    /// Whether the transport has found room beside the preview's tab.
    has_transport: bool,
    pointed_at: &'h mut Option<Pane>,
}

impl Behavior<Pane> for Host<'_, '_> {
    fn pane_ui(&mut self, ui: &mut Ui, tile: TileId, &mut pane: &mut Pane) -> UiResponse {
        let rect = ui.max_rect();
        if ui.rect_contains_pointer(rect) {
            *self.pointed_at = Some(pane);
        }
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
        let response = ui.interact(rect, id, Sense::click_and_drag()).named(&format!("{name} tab"));
        if response.hovered() {
            *self.pointed_at = tiles.get_pane(&tile).copied();
        }
        if response.double_clicked() {
            self.cx.send(Command::ToggleMaximised);
        }
        response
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
