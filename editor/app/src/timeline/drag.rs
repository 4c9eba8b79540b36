//! A drag along a time axis.

use combowright_project::analysis::moves::Ripple;
use combowright_project::editing::timeline::{Mark, Timeline};
use combowright_project::{Edit, Project, Timebase};
use combowright_runtime::Time;
use egui::{Id, Modifiers, Rangef, Ui};

use super::TimelineWidget;
use crate::state::Command;
use crate::theme;
use crate::widgets::{Choice, Choices};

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

/// A mark being dragged, with the project and the timeline as they were. Marks come and go as they meet, so the drag outlives its handle.
#[derive(Clone)]
pub(super) struct MarkDrag {
    widget: Id,
    project: Project,
    timeline: Timeline,
    mark: Mark,
    axis: Axis,
    /// Whether Escape has ended it, though the button is still down.
    is_cancelled: bool,
}

impl MarkDrag {
    pub fn begin(ui: &Ui, widget: &TimelineWidget<'_>, mark: Mark, axis: Axis) {
        let drag = Self {
            widget: widget.id,
            project: widget.project.clone(),
            timeline: widget.timeline.clone(),
            mark,
            axis,
            is_cancelled: false,
        };
        ui.data_mut(|data| data.insert_temp(Id::NULL, drag));
    }

    /// How much time the axis shows during the drag. It grows only for the dragged mark, and not for what follows that.
    pub fn extent(&self, now: &Timeline) -> Time {
        let needed = if self.mark.retimes() { now.time(self.mark).unwrap_or_default() } else { now.extent() };
        self.axis.extent.max(needed)
    }

    pub fn of(context: &egui::Context, widget: Id) -> Option<Self> {
        if context.input(|input| !input.pointer.primary_down()) {
            context.data_mut(|data| data.remove::<Self>(Id::NULL));
        }
        context.data(|data| data.get_temp::<Self>(Id::NULL)).filter(|drag| drag.widget == widget)
    }

    /// The mark that moves, which for boundaries on one spot depends on the keys held and on the direction.
    fn moving_mark(&self, from: Time, wanted: Time, modifiers: Modifiers) -> Mark {
        match self.mark {
            Mark::StartupIntoActive if modifiers.alt && wanted < from => Mark::StartupEnd,
            Mark::StartupIntoActive if modifiers.alt => Mark::ActiveStart,
            mark if modifiers.shift && wanted != from => self.timeline.free_towards(mark, wanted),
            mark => mark,
        }
    }

    /// A boundary takes what comes later along, and any other mark moves alone. Shift does the opposite.
    fn edit(&self, mark: Mark, from: Time, wanted: Time, modifiers: Modifiers) -> Option<Edit> {
        let timebase = self.project.timebase();
        if mark.retimes() && !modifiers.shift && !modifiers.alt {
            self.timeline.retime(&self.project, mark, wanted)
        } else if !mark.retimes() && modifiers.shift {
            let ripple = Ripple { pivot: from, by: wanted.max(timebase.frame()) - from, from_boundary: 0 };
            Some(ripple.edit(&self.project, &self.timeline.key))
        } else {
            self.timeline.drag(mark, wanted, timebase)
        }
    }

    /// Readies the offer that letting go past the montage's end would show, and says whether there is one.
    fn offer_to_lengthen(&self, ui: &Ui, mark: Mark, wanted: Time, modifiers: Modifiers) -> bool {
        let is_escaped = ui.input(|input| input.key_pressed(egui::Key::Escape));
        if is_escaped {
            ui.data_mut(|data| data.insert_temp(Id::NULL, Self { is_cancelled: true, ..self.clone() }));
        }
        // With Shift, the montage's end is already taken along.
        let is_wanted = !(self.is_cancelled || is_escaped || modifiers.shift);
        let Some((length, edit)) = self.timeline.lengthen_for(&self.project, mark, wanted).filter(|_| is_wanted) else {
            Choices::close(ui.ctx());
            return false;
        };
        let timebase = self.project.timebase();
        let id = &self.timeline.key.id;
        let mut offer =
            Choices::new(ui.ctx(), format!("{id} ends at {}.", timebase.words(self.timeline.ability.montage.length)));
        offer.add(format!("Lengthen it to {}", timebase.words(length)), Choice::Edit(format!("Lengthen {id}"), edit));
        offer.add("Keep its length", Choice::Nothing);
        offer.open(ui.ctx());
        true
    }

    pub fn follow(&self, ui: &Ui, widget: &TimelineWidget<'_>, commands: &mut Vec<Command>) {
        let Some(from) = self.timeline.time(self.mark) else { return };
        let timebase = self.project.timebase();
        let wanted = dragged_time(ui, from, self.axis.seconds_per_point(), timebase, widget.snaps);
        let modifiers = ui.input(|input| input.modifiers);
        let mark = self.moving_mark(from, wanted.unwrap_or(from), modifiers);
        let name = self.timeline.name(mark);
        let now = widget.timeline.time(self.timeline.once_moved(mark)).unwrap_or(from);
        commands.push(Command::Pose(crate::state::AbilityPose::on(widget.timeline, now)));
        let Some(wanted) = wanted else { return };
        if let Some(edit) = self.edit(mark, from, wanted, modifiers) {
            commands.push(Command::Drag(format!("Drag {name}"), edit));
        }
        let is_past_end = self.offer_to_lengthen(ui, mark, wanted, modifiers);
        let remark = if is_past_end { "  Let go to lengthen the move" } else { "" };
        ui.ctx().set_cursor_icon(egui::CursorIcon::ResizeHorizontal);
        let at = egui::pos2(
            ui.ctx().pointer_latest_pos().unwrap_or_default().x,
            widget.rows.hits.min.min(widget.rows.ruler.min) - 14.0,
        );
        let painter = ui.ctx().layer_painter(egui::LayerId::new(egui::Order::Tooltip, self.widget));
        let galley = painter.layout_no_wrap(
            format!("{name}  {}{remark}", timebase.words(now)),
            theme::regular(theme::SMALL),
            theme::TEXT,
        );
        let rect = egui::Rect::from_center_size(at, galley.size());
        painter.rect_filled(rect.expand2(egui::vec2(6.0, 3.0)), theme::CORNER, theme::HOVER);
        painter.galley(rect.min, galley, theme::TEXT);
    }
}
