//! Making a press take hold of what it landed on.
//!
//! egui finds what is under the pointer at the end of a frame, among the widgets of the frame before. So a quick drag
//! would miss a narrow handle, and a press that comes with the pointer's arrival would miss a node of the canvas,
//! which has widgets only once the pointer is near.

use egui::{Context, Event, Pos2, RawInput};

use crate::panels::canvas::REACH;

/// A node takes one frame to get its widgets, and another for the graph library to learn its size.
const FRAMES_TO_ARRIVE: u8 = 2;

/// Spreads the events round a press over several frames, in their order.
#[derive(Default)]
pub struct PressDelay {
    /// The events that wait for the next frame.
    held: Vec<Event>,
    pointer: Option<Pos2>,
    /// How many more frames a press has to wait, since the pointer jumped.
    frames_to_wait: u8,
}

impl PressDelay {
    /// Takes out of a frame's events those that have to wait. In live play a press is timed, so it never waits.
    pub fn hold_back(&mut self, context: &Context, next: &mut RawInput, is_live: bool) {
        let events = &mut next.events;
        events.splice(..0, self.held.drain(..));
        let press = events.iter().position(|event| matches!(event, Event::PointerButton { pressed: true, .. }));
        self.follow_pointer(&events[..press.unwrap_or(events.len())]);
        let first_held = match press {
            Some(press) if self.frames_to_wait > 0 && !is_live => Some(press),
            Some(press) => (press..events.len()).find(|&index| matches!(events[index], Event::PointerMoved(_))),
            None => None,
        };
        self.frames_to_wait = self.frames_to_wait.saturating_sub(1);
        if let Some(first_held) = first_held {
            self.held = events.split_off(first_held);
            context.request_repaint();
        }
    }

    fn follow_pointer(&mut self, events: &[Event]) {
        let before = self.pointer;
        for event in events {
            match event {
                Event::PointerMoved(to) => self.pointer = Some(*to),
                Event::PointerGone => self.pointer = None,
                _ => {}
            }
        }
        if self.pointer.is_some_and(|now| before.is_none_or(|before| before.distance(now) > REACH / 2.0)) {
            self.frames_to_wait = FRAMES_TO_ARRIVE;
        }
    }
}
