//! Making a press take hold of what it landed on.
//!
//! egui looks under where the pointer is at the end of a frame, so a quick drag would miss a narrow handle.

use egui::{Context, Event, RawInput};

/// The events that wait for the next frame.
#[derive(Default)]
pub struct AfterPress(Vec<Event>);

impl AfterPress {
    /// Ends a frame's events before the pointer moves on from a press.
    pub fn hold_back(&mut self, context: &Context, next: &mut RawInput) {
        let events = &mut next.events;
        events.splice(..0, self.0.drain(..));
        let press = events.iter().position(|event| matches!(event, Event::PointerButton { pressed: true, .. }));
        let is_move = |&index: &usize| matches!(events[index], Event::PointerMoved(_));
        if let Some(moved) = press.and_then(|press| (press..events.len()).find(is_move)) {
            self.0 = events.split_off(moved);
            context.request_repaint();
        }
    }
}
