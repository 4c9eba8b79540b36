//! A montage's timeline, small inside a node or large below the graph. Every mark on it is dragged directly.

mod annotations;
pub mod charge_levels;
mod drag;
mod large;
mod menu;
mod paint;
mod rows;
mod zoom;

use combowright_project::editing::timeline::{Bar, Mark, Part, Timeline};
use combowright_project::{Place, Project};
use combowright_runtime::Time;
pub use drag::{Axis, dragged_time};
use egui::{CursorIcon, Id, Rect, Sense, Ui, vec2};
pub use large::{large, with_cancels};
pub use rows::{Rows, has_own_timing};

use self::drag::MarkDrag;
use crate::state::{self, Command, SelectedMark, step_of};
use crate::theme;
use crate::widgets::Named;

/// How much longer than its contents a timeline is drawn.
const HEADROOM: f64 = 1.04;

/// This draws one timeline, and turns drags of its marks into edits.
pub struct TimelineWidget<'a> {
    pub id: Id,
    /// Begins the name of each handle.
    pub name: &'a str,
    pub timeline: &'a Timeline,
    pub rows: Rows,
    pub playhead: Option<Time>,
    pub project: &'a Project,
    /// The version that is being compared with.
    pub old: Option<&'a state::OldVersion>,
    /// The field that the keys act on, whose mark is outlined.
    pub selected: Option<&'a Place>,
    pub snaps: bool,
}

impl TimelineWidget<'_> {
    pub fn show(&self, ui: &Ui, commands: &mut Vec<Command>) {
        let drag = MarkDrag::of(ui.ctx(), self.id);
        // The scale holds still during a drag, so that the mark stays under the pointer.
        let held = |drag: &MarkDrag| Axis { x: self.rows.x, extent: drag.extent(self.timeline) };
        let axis = drag.as_ref().map_or_else(|| self.resting_axis(), held);
        self.paint(ui.painter(), axis);
        for mark in self.timeline.marks() {
            self.handle(ui, axis, mark, drag.as_ref(), commands);
        }
        if let Some(drag) = drag {
            drag.follow(ui, self, commands);
        }
    }

    pub fn paint_at_rest(&self, painter: &egui::Painter) {
        self.paint(painter, self.resting_axis());
    }

    fn resting_axis(&self) -> Axis {
        Axis { x: self.rows.x, extent: self.timeline.extent().scaled(HEADROOM) }
    }

    /// The step whose timeline it is, unless it is an ability's own or a handshake's.
    fn step(&self) -> Option<Place> {
        step_of(&self.timeline.window.as_ref()?.place)
    }

    /// Outlines the mark that the keys act on. A range is outlined whole, whichever end was selected.
    fn outline_selected(&self, painter: &egui::Painter, axis: Axis) {
        let Some(selected) = self.selected else { return };
        let is_selected = |&mark: &Mark| {
            self.timeline.locate(mark).is_some_and(|(_, place)| match mark {
                Mark::Bar(Bar::Interrupt(_), _) => false,
                Mark::Hit(_) | Mark::Bar(_, Part::Whole) => {
                    place.parent().is_some_and(|whole| selected.is_within(&whole))
                }
                _ => place == *selected,
            })
        };
        let mark = self.timeline.marks().into_iter().find(is_selected);
        if let Some(grip) = mark.and_then(|mark| self.grip(axis, mark)) {
            painter.rect_stroke(grip.expand(2.0 * self.rows.scale), 3.0, (1.5, theme::ACCENT));
        }
    }

    /// The rectangle by which a mark is grabbed.
    fn grip(&self, axis: Axis, mark: Mark) -> Option<Rect> {
        let rows = &self.rows;
        let x = axis.x_of(self.timeline.time(mark)?);
        let reach = 4.5 * rows.scale.max(0.8);
        let around = |y: egui::Rangef| Rect::from_x_y_ranges(x - reach..=x + reach, y);
        Some(match mark {
            Mark::Hit(_) | Mark::HitEnd(_) => around(rows.hits),
            Mark::Length => around(rows.ruler),
            Mark::Fire(index) => around(rows.of(Bar::Transition(index))?.expand(3.0)),
            Mark::Bar(range, Part::Whole) => {
                Rect::from_x_y_ranges(x..=axis.x_of(self.timeline.time(Mark::Bar(range, Part::End))?), rows.of(range)?)
            }
            Mark::Bar(range, _) => around(rows.of(range)?.expand(2.0 * rows.scale)),
            // Two boundaries on one spot each keep their own side of it.
            Mark::ActiveEnd if self.timeline.time(Mark::ActiveStart) == self.timeline.time(mark) => {
                around(rows.phases).translate(vec2(reach, 0.0))
            }
            Mark::RecoveryEnd if self.timeline.time(Mark::ActiveEnd) == self.timeline.time(mark) => {
                around(rows.phases).translate(vec2(reach, 0.0))
            }
            _ => around(rows.phases),
        })
    }

    fn handle(&self, ui: &Ui, axis: Axis, mark: Mark, drag: Option<&MarkDrag>, commands: &mut Vec<Command>) {
        let Some((rect, (time, place))) = self.grip(axis, mark).zip(self.timeline.locate(mark)) else { return };
        let name = self.timeline.name(mark);
        let cursor =
            if matches!(mark, Mark::Bar(_, Part::Whole)) { CursorIcon::Grab } else { CursorIcon::ResizeHorizontal };
        let response = ui
            .interact(rect, self.id.with(mark), Sense { click: true, drag: true, focusable: false })
            .named(&format!("{}: {name}", self.name))
            .on_hover_cursor(cursor);
        if response.hovered() && drag.is_none() {
            ui.painter().rect_filled(rect, 2.0, egui::Color32::from_white_alpha(18));
        }
        let is_pressed =
            drag.is_none() && response.is_pointer_button_down_on() && ui.input(|input| input.pointer.primary_down());
        if is_pressed {
            MarkDrag::begin(ui, self, mark, axis);
        }
        if is_pressed || response.clicked() || response.secondary_clicked() {
            commands.push(Command::SetActiveStep(self.step()));
            if response.clicked() {
                commands.push(Command::Inspect(place.clone()));
            }
            commands.push(Command::SelectMark(SelectedMark { mark, place }));
        }
        if response.secondary_clicked() {
            self.open_menu(ui.ctx(), mark);
        }
        let hint = match mark {
            Mark::StartupIntoActive => {
                "\nWhat comes later follows. Shift+drag moves it alone, and Alt+drag parts it from Startup end."
            }
            _ if mark.retimes() => "\nWhat comes later follows. Shift+drag moves it alone.",
            Mark::Bar(Bar::Interrupt(_), _) => {
                "\nIt interrupts any move that its tags allow. Drag to set a time for this one."
            }
            _ => "",
        };
        // A drag has a label of its own.
        if response.hovered() && !ui.input(|input| input.pointer.primary_down()) {
            let hint = crate::wording::with_key_names(ui.ctx(), hint);
            response.on_hover_text(format!("{name}: {}{hint}", self.project.timebase().words(time)));
        }
    }
}
