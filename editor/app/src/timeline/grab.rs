//! A drag along a time axis.

use combowright_project::Timebase;
use combowright_project::editing::timeline::{Mark, Timeline};
use combowright_runtime::Time;
use egui::{Id, Rangef, Ui};

use super::Strip;
use crate::command::Command;
use crate::theme;

/// From 0 to `extent`, across `x`.
#[derive(Clone, Copy, Debug)]
pub struct Axis {
    pub x: Rangef,
    pub extent: Time,
}

impl Axis {
    pub fn x_of(self, time: Time) -> f32 {
        self.x.min + self.x.span() * (time.seconds() / self.extent.seconds()).clamp(0.0, 1.0) as f32
    }

    pub fn seconds_per_point(self) -> f64 {
        self.extent.seconds() / f64::from(self.x.span().max(1.0))
    }
}

/// Where the drag in progress has taken something that began at `from`: on a frame if it snaps, and otherwise on a
/// millisecond. None until the pointer has really moved, so that a click changes nothing.
pub fn dragged_time(ui: &Ui, from: Time, seconds_per_point: f64, timebase: Timebase, snaps: bool) -> Option<Time> {
    ui.input(|input| {
        let moved = input.pointer.latest_pos()?.x - input.pointer.press_origin()?.x;
        let time = from + Time::from_seconds(f64::from(moved) * seconds_per_point);
        let landed = if snaps != input.modifiers.command {
            timebase.snap(time)
        } else {
            Time::from_millis((time.seconds() * 1000.0).round() as i64)
        };
        input.pointer.is_decidedly_dragging().then_some(if moved.abs() < 1.0 { from } else { landed })
    })
}

/// A mark being dragged, with the timeline as it was. Marks come and go as they meet, so the drag outlives its handle.
#[derive(Clone)]
pub(super) struct Grab {
    strip: Id,
    timeline: Timeline,
    mark: Mark,
    pub axis: Axis,
}

impl Grab {
    pub fn begin(ui: &Ui, strip: Id, timeline: &Timeline, mark: Mark, axis: Axis) {
        ui.data_mut(|data| data.insert_temp(Id::NULL, Self { strip, timeline: timeline.clone(), mark, axis }));
    }

    pub fn of(context: &egui::Context, strip: Id) -> Option<Self> {
        if context.input(|input| !input.pointer.primary_down()) {
            context.data_mut(|data| data.remove::<Self>(Id::NULL));
        }
        context.data(|data| data.get_temp::<Self>(Id::NULL)).filter(|grab| grab.strip == strip)
    }

    pub fn follow(&self, ui: &Ui, strip: &Strip<'_>, commands: &mut Vec<Command>) {
        let Some(from) = self.timeline.time(self.mark) else { return };
        let wanted = dragged_time(ui, from, self.axis.seconds_per_point(), strip.timebase, strip.snaps);
        let modifiers = ui.input(|input| input.modifiers);
        let mark = match self.mark {
            Mark::Strike if modifiers.alt && wanted < Some(from) => Mark::StartupEnd,
            Mark::Strike if modifiers.alt => Mark::ActiveStart,
            mark if modifiers.shift => mark,
            mark => {
                wanted.filter(|&wanted| wanted != from).map_or(mark, |wanted| self.timeline.free_towards(mark, wanted))
            }
        };
        let (name, now) = (self.timeline.name(mark), strip.timeline.time(mark).unwrap_or(from));
        commands.push(Command::Pose(crate::viewport::Posing::on(strip.timeline, now)));
        let Some(wanted) = wanted else { return };
        commands.extend(if modifiers.shift {
            let from_boundary = [Mark::ActiveEnd, Mark::RecoveryEnd]
                .iter()
                .position(|&boundary| boundary == mark)
                .map_or(0, |index| index + 2);
            let ripple = combowright_project::analysis::moves::Ripple {
                pivot: from,
                by: wanted.max(strip.timebase.frame()) - from,
                from_boundary,
            };
            Some(Command::Ripple(self.timeline.key.clone(), ripple))
        } else {
            self.timeline.drag(mark, wanted, strip.timebase).map(|edit| Command::Drag(format!("Drag {name}"), edit))
        });
        ui.ctx().set_cursor_icon(egui::CursorIcon::ResizeHorizontal);
        let at = egui::pos2(
            ui.ctx().pointer_latest_pos().unwrap_or_default().x,
            strip.rows.hits.min.min(strip.rows.ruler.min) - 14.0,
        );
        let painter = ui.ctx().layer_painter(egui::LayerId::new(egui::Order::Tooltip, self.strip));
        let galley = painter.layout_no_wrap(
            format!("{name}  {}", strip.timebase.in_both(now)),
            theme::regular(theme::SMALL),
            theme::TEXT,
        );
        let rect = egui::Rect::from_center_size(at, galley.size());
        painter.rect_filled(rect.expand2(egui::vec2(6.0, 3.0)), theme::CORNER, theme::HOVER);
        painter.galley(rect.min, galley, theme::TEXT);
    }
}
