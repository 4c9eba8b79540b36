//! Frames of the whole window for the benchmark to time, and the pace of background work.

use std::time::{Duration, Instant};

use combowright_project::{Place, Symbol};
use egui::{Event, Pos2, RawInput, Rect};

use super::{Harness, Pace};
use crate::panels::canvas::NamesOnly;
use crate::state::{Command, DialogRequest};

impl Harness {
    /// At the start it is [`Pace::Instant`].
    pub fn set_pace(&mut self, pace: Pace) {
        pace.set(&self.context);
        self.settle();
    }

    /// Runs one frame as the real window does: with no names for its controls, with background work at its real pace,
    /// and with its shapes made into triangles. Returns how long that took.
    pub fn timed_frame(&mut self, events: Vec<Event>) -> Duration {
        self.context.disable_accesskit();
        NamesOnly::set(&self.context, false);
        Pace::Real.set(&self.context);
        self.clock += 1.0 / 60.0;
        let mut input = RawInput {
            screen_rect: Some(Rect::from_min_size(Pos2::ZERO, self.size)),
            time: Some(self.clock),
            modifiers: self.modifiers,
            events,
            ..Default::default()
        };
        let start = Instant::now();
        self.editor.before_frame(&self.context, &mut input);
        let output = self.context.run(input, |context| self.editor.frame(context));
        std::hint::black_box(self.context.tessellate(output.shapes, output.pixels_per_point));
        let time = start.elapsed();
        self.context.enable_accesskit();
        NamesOnly::set(&self.context, true);
        Pace::Instant.set(&self.context);
        time
    }

    /// Whether a task is running, or the problems are stale.
    pub fn is_busy(&self) -> bool {
        self.editor.has_task() || self.workspace().has_stale_problems()
    }

    /// Opens the dialog that renames something.
    pub fn ask_to_rename(&mut self, symbol: Symbol) {
        self.editor.dispatch(&self.context, vec![Command::OpenDialog(DialogRequest::Rename(symbol))]);
        self.settle();
    }

    /// Opens a place's page and selects it, as a click on a problem does. A graph is shown at zoom 1.
    pub fn reveal(&mut self, place: &Place) {
        for _ in 0..2 {
            self.editor.panels.canvas.zoom_to(1.0, Rect::from_min_size(Pos2::ZERO, self.size));
            if let Some(session) = &mut self.editor.session {
                session.selection.reveal(place);
            }
            self.settle();
        }
    }
}
