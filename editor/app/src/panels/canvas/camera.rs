//! Which part of the canvas is in view. It belongs to the editor, so panning and zooming change no file.

use egui::{Painter, Pos2, Rect, Ui, Vec2, vec2};

use super::{CanvasItem, CanvasMeshes};
use crate::theme;

const ZOOMS: std::ops::RangeInclusive<f32> = 0.01..=2.0;
/// Below the first zoom nodes are plain shapes, and below the second if there are more than `MANY`.
const DETAILED: [f32; 2] = [0.2, 0.33];
const MANY: usize = 100;
const READABLE: f32 = 0.8;

/// The pan and the zoom of one graph.
#[derive(Clone, Copy, Debug)]
pub struct Camera {
    /// The canvas point at the view's top left corner.
    origin: Pos2,
    pub zoom: f32,
    /// The window's width that it was fitted to, until the designer moves it.
    fitted: Option<f32>,
}

impl Camera {
    /// `spare` is how much at the bottom of the area to keep free, as far as that leaves the nodes easy to read.
    pub fn fitting(bounds: Rect, area: Rect, spare: f32) -> Self {
        const MARGIN: Vec2 = vec2(24.0, 28.0);
        let fits = |spare: f32| ((area.size() - 2.0 * MARGIN - vec2(0.0, spare)) / bounds.size()).min_elem();
        let zoom = stepped(fits(spare).clamp(READABLE, 1.0).min(fits(0.0)) * 0.996);
        let slack = (area.size() - vec2(0.0, spare) - bounds.size() * zoom) / 2.0;
        // A graph that is only begun starts at the left, with room to grow.
        let corner = vec2(slack.x.min(64.0), slack.y.max(MARGIN.y) + 6.0 * zoom);
        Self { origin: bounds.min - corner / zoom, zoom, fitted: Some(area.width()) }
    }

    /// The same for contents that grow downwards, and so start at the top.
    pub fn fitting_from_top(bounds: Rect, area: Rect) -> Self {
        let mut camera = Self::fitting(bounds, area, 0.0);
        camera.origin = bounds.min - vec2(24.0, 14.0) / camera.zoom;
        camera
    }

    /// Whether it is still as a fit left it.
    pub fn is_fitted(self) -> bool {
        self.fitted.is_some()
    }

    /// A window settles on its size over its first frames, and a fit follows it.
    pub fn is_fitted_to_another(self, area: Rect) -> bool {
        self.fitted.is_some_and(|width| (width - area.width()).abs() > 1.0)
    }

    pub fn to_screen(self, area: Rect, rect: Rect) -> Rect {
        Rect::from_min_size((area.min + (rect.min - self.origin) * self.zoom).round(), rect.size() * self.zoom)
    }

    pub fn is_far_out(self, nodes: usize) -> bool {
        self.zoom < DETAILED[usize::from(nodes > MANY)]
    }

    pub fn point_on_screen(self, area: Rect, at: Pos2) -> Pos2 {
        area.min + (at - self.origin) * self.zoom
    }

    /// A rectangle on the screen, in canvas units.
    pub fn covering(self, area: Rect, rect: Rect) -> Rect {
        Rect::from_min_max(self.to_canvas(area, rect.min), self.to_canvas(area, rect.max))
    }

    pub fn to_canvas(self, area: Rect, at: Pos2) -> Pos2 {
        self.origin + (at - area.min) / self.zoom
    }

    pub fn pan(&mut self, by: Vec2) {
        if by != Vec2::ZERO {
            self.origin -= by / self.zoom;
            self.fitted = None;
        }
    }

    /// At a zoom, with a canvas point in the middle.
    #[cfg(feature = "harness")]
    pub fn on(centre: Pos2, zoom: f32, area: Rect) -> Self {
        Self { origin: centre - area.size() / 2.0 / zoom, zoom, fitted: None }
    }

    /// `room` is kept free at its right.
    pub fn bring_into_view(&mut self, rect: Rect, room: f32, area: Rect) {
        let shown = self.to_screen(area, rect);
        let wanted = shown.with_max_x(shown.right() + room).expand(theme::GAP);
        // A node that the large timeline has just covered is near enough to be slid back in.
        self.pan(if area.with_max_y(area.bottom() + area.height() * 1.5).intersects(shown) {
            (area.max - wanted.max).min(Vec2::ZERO).max(area.min - wanted.min)
        } else {
            area.center() - shown.center()
        });
    }

    /// Lifts a node that reaches below the area.
    pub fn lift_into_view(&mut self, rect: Rect, area: Rect) {
        let shown = self.to_screen(area, rect).expand(theme::GAP);
        self.pan(vec2(0.0, (area.bottom() - shown.bottom()).max(area.top() - shown.top()).min(0.0)));
    }

    /// Takes the wheel before the graph library can, and zooms about the pointer.
    pub fn follow_wheel(&mut self, ui: &Ui, area: Rect) {
        let Some(pointer) = ui.ctx().pointer_hover_pos().filter(|_| ui.rect_contains_pointer(area)) else { return };
        let (scroll, pinch) =
            ui.input_mut(|input| (std::mem::take(&mut input.smooth_scroll_delta), input.zoom_delta()));
        let factor = pinch * (scroll.y * 0.003).exp();
        self.pan(vec2(scroll.x, 0.0));
        if factor != 1.0 {
            let fixed = self.to_canvas(area, pointer);
            self.zoom = stepped(self.zoom * factor);
            self.origin = fixed - (pointer - area.min) / self.zoom;
            self.fitted = None;
        }
    }

    pub fn paint_grid(self, painter: &Painter, meshes: &mut CanvasMeshes, area: Rect) {
        if let Some(grid) = self.grid(area) {
            painter.add(meshes.shape(painter.ctx(), CanvasItem::Grid, grid.first, |painter| grid.paint(painter)));
        }
    }

    /// The background's dots, unless they would be too close together.
    pub fn grid(self, area: Rect) -> Option<Grid> {
        let step = 28.0 * self.zoom * if self.zoom < 0.6 { 3.0 } else { 1.0 };
        let offset = |origin: f32| (-origin * self.zoom).rem_euclid(step);
        let first = area.min + vec2(offset(self.origin.x), offset(self.origin.y));
        (self.zoom >= DETAILED[1]).then_some(Grid { first, step, size: area.size() })
    }
}

/// The dots of the background, on the screen.
pub struct Grid {
    first: Pos2,
    step: f32,
    size: Vec2,
}

impl Grid {
    pub fn paint(&self, painter: &Painter) {
        let mut mesh = egui::Mesh::default();
        for column in 0..=(self.size.x / self.step) as u32 {
            for row in 0..=(self.size.y / self.step) as u32 {
                let at = self.first + vec2(column as f32, row as f32) * self.step;
                mesh.add_colored_rect(Rect::from_min_size(at.round(), vec2(1.5, 1.5)), theme::RAISED);
            }
        }
        painter.add(mesh);
    }
}

/// In hundredths, since every size of text costs room in the font atlas.
fn stepped(zoom: f32) -> f32 {
    if zoom < DETAILED[0] { zoom } else { (zoom * 100.0).round() / 100.0 }.clamp(*ZOOMS.start(), *ZOOMS.end())
}
