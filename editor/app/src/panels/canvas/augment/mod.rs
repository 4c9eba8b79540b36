//! The canvas of an augment. Its numbers feed properties, and each reaction is a row that reads When, If, Do.
//!
//! Nodes have no positions of their own: `layout` places them afresh from the asset in each frame.

mod fields;
mod gestures;
mod layout;
mod menu;
mod nodes;
mod paint;
mod status;

use combowright_project::Key;
use egui::{Pos2, Rect, Sense, Ui, UiBuilder};

use self::gestures::Gesture;
use self::layout::Layout;
use self::menu::Menu;
use self::nodes::NodeMaker;
use super::{Camera, Canvas};
use crate::state::Cx;
use crate::widgets::Named;

/// What the augment's canvas remembers between frames.
#[derive(Default)]
pub(super) struct Interaction {
    gesture: Gesture,
    menu: Menu,
}

/// Where the canvas is on the screen in this frame.
#[derive(Clone, Copy)]
struct View {
    camera: Camera,
    area: Rect,
}

impl View {
    fn rect(self, rect: Rect) -> Rect {
        self.camera.to_screen(self.area, rect)
    }

    fn point(self, at: Pos2) -> Pos2 {
        self.camera.point_on_screen(self.area, at)
    }

    fn zoom(self) -> f32 {
        self.camera.zoom
    }
}

impl Canvas {
    pub fn show_augment(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, key: &Key) {
        let focus = cx.preview.focus_on(cx.workspace, &key.id);
        let Some(maker) = NodeMaker::new(cx, key, &focus) else { return };
        let layout = Layout::new(&maker);
        let area = ui.available_rect_before_wrap();
        let ui = &mut ui.new_child(UiBuilder::new().max_rect(area).id_salt("augment canvas"));
        ui.set_clip_rect(area);
        let view = View { camera: self.augment_camera(ui, cx, key, &layout, area), area };

        let sense = Sense { click: true, drag: true, focusable: false };
        let background = ui.interact(area, ui.id().with("background"), sense).named("Augment canvas");
        paint::background(ui, &layout, view);
        let Interaction { gesture, menu } = &mut self.augment;
        let selected = cx.selection.augment_nodes();
        for node in layout.nodes.iter().filter(|node| area.intersects(view.rect(node.rect).expand(16.0))) {
            let is_selected = node.place.as_ref().is_some_and(|place| selected.contains(place));
            paint::node(ui, cx, node, view, is_selected);
            gesture.follow_node(ui, cx, menu, node, view);
            paint::badge(ui, cx, node, view);
            fields::show(ui, cx, gesture, node, view);
            gesture.follow_ports(ui, node, view);
        }
        for adder in &layout.adders {
            menu.adder(ui, adder, view);
        }
        let pan = gesture.advance(ui, cx, menu, &background, &layout, view);
        menu.show(ui, cx, key);
        self.pan(key, pan);
    }

    /// The camera for this frame. It keeps everything in view until the designer moves it.
    fn augment_camera(&mut self, ui: &Ui, cx: &Cx<'_>, key: &Key, layout: &Layout, area: Rect) -> Camera {
        let fitted = Camera::fitting_from_top(layout.bounds, area);
        let camera = self.cameras.entry(key.clone()).or_insert(fitted);
        if std::mem::take(&mut self.wants_fit) || camera.is_fitted() {
            *camera = fitted;
        } else if cx.selection.is_revealing
            && let Some(node) = cx.selection.augment_nodes().first().and_then(|place| layout.node_at(place))
        {
            camera.bring_into_view(node.rect, 0.0, area);
        }
        camera.follow_wheel(ui, area);
        *camera
    }
}
