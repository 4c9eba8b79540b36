//! Keeping tooltips alive where frames are slow, as on a remote desktop.
//!
//! After a click, egui hides tooltips until the pointer moves, and it sees movement only across three frames within 0.1 s.

use egui::{Context, Event, RawInput};

/// In seconds: too long a frame for egui to see movement in, and too long after a click for a double one.
const SLOW: f64 = 0.03;
const SETTLED: f32 = 0.5;

/// Before a frame, makes egui forget a click from which the pointer has moved on unseen.
pub fn forget_stale_click(context: &Context, next: &mut RawInput) {
    context.input_mut(|input| {
        let pointer = &input.pointer;
        let is_slow = next.time.is_some_and(|time| time - input.time > SLOW);
        let since_click = pointer.time_since_last_click();
        let is_stale = since_click > SETTLED && since_click < pointer.time_since_last_movement() + 0.1;
        if is_slow && is_stale && pointer.delta() != egui::Vec2::ZERO && !pointer.any_down() {
            next.events.splice(..0, pointer.latest_pos().map(Event::PointerMoved));
            input.pointer = Default::default();
        }
    });
}

#[cfg(test)]
mod tests {
    use egui::{CentralPanel, PointerButton, pos2};

    use super::*;

    #[test]
    fn a_tooltip_shows_after_a_click_elsewhere_at_eight_frames_a_second() {
        let shows = |forgets: bool| {
            let context = Context::default();
            let pos = pos2(200.0, 200.0);
            let mut is_shown = false;
            let button = |pressed| Event::PointerButton {
                pos,
                button: PointerButton::Primary,
                pressed,
                modifiers: Default::default(),
            };
            for frame in 0..24 {
                let events = match frame {
                    0 => vec![Event::PointerMoved(pos)],
                    1 | 2 => vec![button(frame == 1)],
                    10 => vec![Event::PointerMoved(pos2(14.0, 14.0))],
                    _ => Vec::new(),
                };
                let mut input = RawInput { time: Some(f64::from(frame) / 8.0), events, ..Default::default() };
                if forgets {
                    forget_stale_click(&context, &mut input);
                }
                _ = context.run(input, |context| {
                    CentralPanel::default().show(context, |ui| ui.button("Pin").on_hover_ui(|_| is_shown = true));
                });
            }
            is_shown
        };
        assert_eq!([shows(false), shows(true)], [false, true]);
    }
}
