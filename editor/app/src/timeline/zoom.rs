//! How far the large timeline is zoomed in, and which part of it is in view.

use egui::{Id, Rangef, Rect, Ui};

const MOST: f32 = 32.0;

/// A timeline is drawn `factor` times as wide as its lane, and cut off at the lane's ends.
#[derive(Clone, Copy, PartialEq)]
pub struct Zoom {
    factor: f32,
    /// The share of the timeline that lies left of the lane.
    hidden: f32,
    /// Where the playhead last was, as a share of the timeline.
    playhead: f32,
}

impl Zoom {
    pub const WHOLE: Self = Self { factor: 1.0, hidden: 0.0, playhead: 0.0 };

    pub fn load(ui: &Ui, id: Id) -> Self {
        ui.data(|data| data.get_temp(id)).unwrap_or(Self::WHOLE)
    }

    pub fn store(self, ui: &Ui, id: Id) {
        ui.data_mut(|data| data.insert_temp(id, self));
    }

    /// Where the whole timeline lies on the screen.
    pub fn spread(self, lane: Rangef) -> Rangef {
        let width = lane.span() * self.factor;
        let left = lane.min - self.hidden * width;
        Rangef::new(left, left + width)
    }

    /// Zooms about a point, given as a share of the lane.
    fn scale_about(&mut self, by: f32, pivot: f32) {
        let fixed = self.hidden + pivot / self.factor;
        self.factor = (self.factor * by).clamp(1.0, MOST);
        self.show_from(fixed - pivot / self.factor);
    }

    pub fn scale_about_playhead(&mut self, by: f32) {
        self.scale_about(by, ((self.playhead - self.hidden) * self.factor).clamp(0.0, 1.0));
    }

    fn show_from(&mut self, hidden: f32) {
        self.hidden = hidden.clamp(0.0, 1.0 - 1.0 / self.factor);
    }

    /// Ctrl with the wheel zooms. Shift with the wheel pans, as does a drag with the right or the middle button.
    pub fn follow_pointer(&mut self, ui: &Ui, lane: Rect) {
        let width = lane.width().max(1.0);
        let mut pan = crate::widgets::pan_drag(ui, lane).unwrap_or_default().x;
        if let Some(pointer) = ui.ctx().pointer_latest_pos().filter(|_| ui.rect_contains_pointer(lane)) {
            self.scale_about(ui.input(|input| input.zoom_delta()), (pointer.x - lane.left()) / width);
            pan += ui.input(|input| input.smooth_scroll_delta.x);
        }
        self.show_from(self.hidden - pan / (width * self.factor));
    }

    /// Brings a playhead that has moved out of view back into it.
    pub fn follow_playhead(&mut self, ui: &Ui, playhead: f32) {
        let has_moved = std::mem::replace(&mut self.playhead, playhead) != playhead;
        let is_in_view = (0.0..=1.0).contains(&((playhead - self.hidden) * self.factor));
        if has_moved && !is_in_view && !ui.input(|input| input.pointer.any_down()) {
            self.show_from(playhead - 0.1 / self.factor);
        }
    }
}
