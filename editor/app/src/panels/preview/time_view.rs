//! The stretch of the replay that the lanes show, and its ruler.

use combowright_project::Timebase;
use combowright_runtime::Time;
use egui::{Align2, Painter, Rangef, Rect, Ui, pos2};

use crate::theme::{self, DIM, TINY};
use crate::widgets::ruler_step;

/// This maps a stretch of the replay's time to a stretch of the screen.
#[derive(Clone, Copy)]
pub struct TimeView {
    pub x: Rangef,
    pub start: Time,
    pub length: Time,
    /// Nothing is drawn beyond this. In live play it is the present, where what is still going on has no end yet.
    pub horizon: Time,
    /// Whether the designer has zoomed. Until then it shows the whole replay.
    is_zoomed: bool,
}

impl Default for TimeView {
    fn default() -> Self {
        Self {
            x: Rangef::new(0.0, 1.0),
            start: Time::ZERO,
            length: Time::from_millis(2000),
            horizon: Time::NEVER,
            is_zoomed: false,
        }
    }
}

impl TimeView {
    pub fn x_of(&self, time: Time) -> f32 {
        // Far outside, the exact place no longer matters, and huge shapes are slow to draw.
        self.x.min + self.x.span() * ((time - self.start).seconds() / self.length.seconds()).clamp(-2.0, 3.0) as f32
    }

    pub fn seconds_per_point(&self) -> f64 {
        self.length.seconds() / f64::from(self.x.span().max(1.0))
    }

    pub fn time_at(&self, x: f32) -> Time {
        self.start + Time::from_seconds(f64::from(x - self.x.min) * self.seconds_per_point())
    }

    pub fn end(&self) -> Time {
        self.start + self.length
    }

    pub fn shows(&self, start: Time, end: Time) -> bool {
        end >= self.start && start <= self.end()
    }

    /// Follows the wheel, the replay's end and a moving playhead. It holds still during a drag, so that a change shows as one.
    pub fn follow(&mut self, ui: &Ui, area: Rect, end: Time, moving_playhead: Option<Time>) {
        self.horizon = Time::NEVER;
        let whole = (end.scaled(1.05) + Time::from_millis(50)).max(Time::from_millis(2000));
        if let Some(pointer) = ui.ctx().pointer_latest_pos().filter(|_| ui.rect_contains_pointer(area)) {
            let (zoom, pan) = ui.input(|input| (f64::from(input.zoom_delta()), f64::from(input.smooth_scroll_delta.x)));
            if zoom != 1.0 || (pan != 0.0 && self.is_zoomed) {
                let pivot = self.time_at(pointer.x);
                let length = self.length.at_rate(zoom).max(Time::from_millis(100));
                self.start = pivot
                    - (pivot - self.start).scaled(length.seconds() / self.length.seconds())
                    - Time::from_seconds(pan * self.seconds_per_point());
                self.start = self.start.min(whole - length).max(Time::ZERO);
                self.length = length;
                self.is_zoomed = length < whole;
            }
        }
        if !self.is_zoomed && !ui.input(|input| input.pointer.primary_down()) {
            self.start = Time::ZERO;
            self.length = whole;
        }
        if let Some(playhead) = moving_playhead.filter(|&playhead| !self.shows(playhead, playhead)) {
            self.start = (playhead - self.length.scaled(0.1)).max(Time::ZERO);
        }
    }

    /// Shows the last seconds before a time.
    pub fn trail(&mut self, now: Time) {
        let length = Time::from_millis(5000);
        self.start = (now - length.scaled(0.85)).max(Time::ZERO);
        self.length = length;
        self.horizon = now;
        self.is_zoomed = false;
    }

    /// The times in view that are round in the project's unit.
    pub fn ticks(&self, timebase: Timebase) -> impl Iterator<Item = Time> {
        let step = ruler_step(timebase, Time::from_seconds(self.seconds_per_point() * 64.0));
        let first = (timebase.amount(self.start) / step).ceil() as i64;
        (first..).map(move |tick| timebase.time_of(tick as f64 * step)).take_while(|&time| time <= self.end())
    }

    pub fn paint_ruler(&self, painter: &Painter, y: Rangef, timebase: Timebase) {
        for time in self.ticks(timebase) {
            painter.text(
                pos2(self.x_of(time), y.center()),
                Align2::CENTER_CENTER,
                timebase.words(time),
                theme::regular(TINY + 0.5),
                DIM,
            );
        }
    }
}
