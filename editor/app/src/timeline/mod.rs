//! A montage's timeline, small inside a node or large below the graph. Every mark on it is dragged directly.

mod annotations;
pub mod charge_levels;
mod drag;
mod paint;
mod rows;

use combowright_project::editing::timeline::{Bar, Mark, Part, Timeline};
use combowright_project::{Place, Project};
use combowright_runtime::Time;
pub use drag::{Axis, dragged_time};
use egui::{CursorIcon, Id, Rect, Sense, Ui, vec2};
pub use rows::{Rows, has_own_timing};

use self::drag::MarkDrag;
use crate::state::{self, Command, Cx, step_of};
use crate::theme::{self, GAP, PADDING};
use crate::widgets::{Named, override_menu};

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
        if drag.is_none() && response.is_pointer_button_down_on() && ui.input(|input| input.pointer.primary_down()) {
            MarkDrag::begin(ui, self, mark, axis);
            commands.push(Command::SetActiveStep(self.step()));
            commands.push(Command::SelectPart(Some(state::Part::Field(place.clone()))));
        }
        let fields = self.timeline.fields_of(mark);
        if fields.iter().any(|field| self.project.is_overridden(field)) {
            response.context_menu(|ui| override_menu(ui, self.project, commands, &fields));
        }
        if response.clicked() {
            commands.push(Command::SetActiveStep(self.step()));
            commands.push(Command::Inspect(place));
        }
        let hint = match mark {
            Mark::StartupIntoActive => {
                "\nWhat comes later follows. Shift+drag moves it alone, and Alt+drag parts it from Startup end."
            }
            _ if mark.retimes() => "\nWhat comes later follows. Shift+drag moves it alone.",
            _ => "",
        };
        // A drag has a label of its own.
        if response.hovered() && !ui.input(|input| input.pointer.primary_down()) {
            let hint = crate::wording::with_key_names(ui.ctx(), hint);
            response.on_hover_text(format!("{name}: {}{hint}", self.project.timebase().words(time)));
        }
    }
}

/// The large timeline, with a name for each row, as wide as there is room.
pub fn large(ui: &mut Ui, cx: &mut Cx<'_>, timeline: &Timeline, playhead: Option<Time>) {
    const NAMES: f32 = 132.0;
    let area = ui.available_rect_before_wrap();
    let rows = Rows::large(timeline, (area.left() + NAMES..=area.right() - PADDING).into(), area.top());
    ui.allocate_space(vec2(area.width(), rows.bottom() - area.top() + GAP / 2.0));
    let widget = TimelineWidget {
        id: Id::new("large timeline"),
        name: "Timeline",
        timeline,
        rows,
        playhead,
        project: cx.project,
        old: cx.comparison.map(|comparison| &*comparison.old),
        selected: cx.selection.selected_field(),
        snaps: cx.snaps,
    };
    widget.paint_names(ui.painter(), area.left(), NAMES - GAP);
    let lane = Rect::from_x_y_ranges(widget.rows.x, widget.rows.hits);
    let axis = widget.resting_axis();
    let empty = ui
        .interact(lane, widget.id.with("hits"), Sense { click: true, drag: false, focusable: false })
        .named("Timeline: Hits");
    if let Some(misfit) = timeline.clip_misfit(cx.timebase()) {
        let at = lane.right_center();
        let font = theme::regular(theme::SMALL);
        ui.painter().text(at, egui::Align2::RIGHT_CENTER, misfit, font, theme::DIM);
    }
    if timeline.ability.hits.is_empty() {
        ui.painter().text(
            lane.left_center() + vec2(GAP, 0.0),
            egui::Align2::LEFT_CENTER,
            "None yet: double-click to add one.",
            theme::regular(theme::SMALL),
            theme::WARNING,
        );
    }
    if let Some(pointer) = empty.interact_pointer_pos().filter(|_| empty.double_clicked()) {
        let at = cx
            .timebase()
            .snap(Time::from_seconds(f64::from(pointer.x - lane.left()) * axis.seconds_per_point()))
            .min(timeline.ability.montage.length);
        let hits = timeline.key.at("hits");
        let added = hits.at(timeline.ability.hits.len()).at("at");
        cx.send(Command::SetActiveStep(widget.step()));
        cx.edit("Add a hit", combowright_project::Edit::Push(hits, combowright_project::editing::starters::hit(at)));
        cx.send(Command::SelectPart(Some(state::Part::Field(added))));
    }
    widget.show(ui, cx.commands);
}
