//! What the arena has in view. It frames the whole fight, and in live play follows the bodies.

use combowright_project::model::Camera;
use egui::{Rect, Response, Ui, Vec2, vec2};

use super::ground::{Ground, point};
use super::moment::Moment;

/// The metres round the centres that stay in view, which leaves room for a hit's reach.
const MARGIN: Vec2 = vec2(1.5, 1.9);
/// In live play, the share of the way that the view catches up in a second.
const CATCH_UP: f32 = 4.0;

/// The part of the ground that is framed, and how the designer has moved the view from that.
pub struct ArenaCamera {
    /// In metres.
    framed: Option<Rect>,
    zoom: f32,
    pan: Vec2,
    /// In radians: round the fight, and down on it.
    orbit: Vec2,
}

impl Default for ArenaCamera {
    fn default() -> Self {
        Self { framed: None, zoom: 1.0, pan: Vec2::ZERO, orbit: Vec2::ZERO }
    }
}

impl ArenaCamera {
    /// It holds still during a drag, so that what is dragged stays under the pointer.
    pub fn follow(&mut self, ui: &Ui, response: &Response, moment: &Moment<'_>, is_dragging: bool) {
        let is_live = moment.replay.is_live();
        let centres: Vec<_> = match is_live {
            true => moment.fighters.iter().map(|fighter| fighter.footing.centre.to_pos2()).collect(),
            false => moment.lanes.extent.map(|corner| point(corner).to_pos2()).into(),
        };
        let wanted = Rect::from_points(&centres).expand2(MARGIN);
        self.framed = Some(match self.framed {
            Some(framed) if is_dragging => framed,
            Some(framed) if is_live => {
                framed.lerp_towards(&wanted, (ui.input(|input| input.stable_dt) * CATCH_UP).min(1.0))
            }
            _ => wanted,
        });
        if response.contains_pointer() && !is_dragging {
            let factor = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y * 0.003).exp());
            self.zoom = (self.zoom * factor).clamp(0.2, 20.0);
        }
    }

    fn framed(&self) -> Rect {
        self.framed.unwrap_or(Rect::ZERO.expand2(MARGIN)).translate(self.pan)
    }

    /// The view from above, which a drag of the floor moves.
    pub fn above(&mut self, response: &Response) -> Ground {
        let scale = (response.rect.size() / self.framed().size()).min_elem().max(1e-4) * self.zoom;
        self.pan += response.drag_delta() * vec2(-1.0, 1.0) / scale;
        let origin = response.rect.center() - self.framed().center().to_vec2() * vec2(scale, -scale);
        Ground { origin, x: vec2(scale, 0.0), y: vec2(0.0, -scale), up: Vec2::ZERO }
    }

    /// The view in 3D, which a drag of the floor turns. It never looks along the ground, where nothing could be dragged.
    pub fn side(&mut self, response: &Response) -> Camera {
        /// The height of a character with its bars, and the share of the ground's depth that adds to it.
        const TALL: f32 = 1.9;
        const DEPTH: f32 = 0.35;
        self.orbit += response.drag_delta() * 0.012;
        self.orbit.y = self.orbit.y.clamp(-0.27, 1.0);
        let (framed, size) = (self.framed(), response.rect.size());
        let scale = (size / vec2(framed.width(), TALL + DEPTH * framed.height())).min_elem().max(1e-4) * self.zoom;
        let mut camera = Camera::over(framed.center().into(), size.min_elem().max(1.0) / scale);
        camera.yaw += self.orbit.x;
        camera.pitch += self.orbit.y;
        camera
    }
}

impl Ground {
    /// The ground as a camera shows it in a part of the screen.
    pub fn seen_by(camera: Camera, rect: Rect) -> Self {
        let at = |point: [f32; 3]| rect.min + camera.project(rect.size().into(), point).into();
        let origin = at([0.0; 3]);
        let [x, y, up] = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]].map(|axis| at(axis) - origin);
        Self { origin, x, y, up }
    }
}
