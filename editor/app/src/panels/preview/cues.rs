//! The recording's own lanes, on which it is edited: presses, and everything else.

use combowright_project::analysis::preview::Replay;
use combowright_project::analysis::preview::strokes::{self, Keystroke, pressed};
use combowright_project::editing::graph::direction_words;
use combowright_project::wording::{capitalised, sentence_case};
use combowright_runtime::assets::{Cue, CueAction, Direction};
use combowright_runtime::{Input, Time};
use egui::{Align2, CursorIcon, Painter, Pos2, Rangef, Rect, Sense, vec2};

use super::lanes::{LaneStack, stack};
use crate::state::{BindingTarget, Command, Cx, Part, Transport};
use crate::theme::{self, DIM, Glyph, SMALL, TEXT};
use crate::timeline::dragged_time;
use crate::widgets::{Entry, Named, Picker, line, paint_line};

const HEIGHT: f32 = 18.0;
const GRIP: Sense = Sense { click: true, drag: true, focusable: false };

/// These are the lanes on which the recording's inputs are edited.
#[derive(Default)]
pub struct CueLanes {
    drag: Option<CueDrag>,
    /// Where the designer last asked for a new cue.
    adding: (Pos2, Time),
}

/// A stroke being dragged, among the cues as they were.
struct CueDrag {
    cues: Vec<Cue>,
    stroke: Keystroke,
    by_end: bool,
}

/// A stick's cues come thick and fast, so they are drawn as arrows.
fn stick_direction(cue: &Cue) -> Option<Direction> {
    if let CueAction::Input(Input::Direction(direction)) = cue.action { Some(direction) } else { None }
}

/// A cue in a word or two.
fn caption(cue: &Cue) -> String {
    match &cue.action {
        CueAction::Input(Input::Press(input)) => input.to_string(),
        CueAction::Input(Input::Direction(direction)) => capitalised(direction_words(*direction)),
        action => {
            let json = serde_json::json!(action);
            let words = |(key, value): (&String, &serde_json::Value)| {
                format!("{} {}", sentence_case(key), crate::wording::value_summary(value))
            };
            json.as_object().into_iter().flatten().map(words).collect()
        }
    }
}

/// Gives the playing recording other cues, whether it is the project's or a temporary one.
fn revise(cx: &mut Cx<'_>, command: fn(String, combowright_project::Edit) -> Command, label: &str, cues: Vec<Cue>) {
    match cx.preview.key() {
        Some(key) => cx.send(command(label.into(), strokes::set_cues(key, cues))),
        None => cx.transport(Transport::Revise(cues)),
    }
}

/// Makes a cue what the keys act on.
fn select(cx: &mut Cx<'_>, cue: &Cue) {
    cx.send(Command::SelectPart(Some(Part::Cue(cue.clone().into()))));
}

impl CueLanes {
    pub fn show(&mut self, lane_stack: &mut LaneStack<'_>, cx: &mut Cx<'_>, replay: &Replay) {
        let Some(cues) = cx.preview.recording.as_ref().map(|recording| &recording.inputs) else { return };
        let (presses, others): (Vec<_>, Vec<_>) =
            strokes::strokes(cues).into_iter().partition(|stroke| pressed(&cues[stroke.cue]).is_some());
        self.lane(lane_stack, cx, replay, "Presses", cues, &presses);
        if !others.is_empty() {
            self.lane(lane_stack, cx, replay, "Stick, game", cues, &others);
        }
        self.drag.take_if(|_| !lane_stack.ui.input(|input| input.pointer.primary_down()));
        if let Some(CueDrag { cues, stroke, by_end }) = &self.drag {
            let from = cues[stroke.release.filter(|_| *by_end).unwrap_or(stroke.cue)].t;
            if let Some(to) =
                dragged_time(lane_stack.ui, from, lane_stack.view.seconds_per_point(), cx.timebase(), cx.snaps)
            {
                let (label, revised) = match by_end {
                    true => ("Stretch a hold", stroke.stretched(cues, to)),
                    false => ("Move an input", stroke.moved(cues, to)),
                };
                select(cx, &revised[stroke.cue]);
                revise(cx, Command::Drag, label, revised);
            }
        }
        self.show_add_picker(lane_stack.ui.ctx(), cx, cues);
    }

    fn lane(
        &mut self,
        lane_stack: &mut LaneStack<'_>,
        cx: &mut Cx<'_>,
        replay: &Replay,
        name: &str,
        cues: &[Cue],
        strokes: &[Keystroke],
    ) {
        let view = lane_stack.view;
        let chips = chips_in_view(lane_stack, cues, strokes);
        let (rows, count) = stack(chips.iter().map(|chip| (chip.x.min, chip.x.max + 1.0)));
        let (lane, painter) = lane_stack.lane(name, (HEIGHT + 6.0) * count.max(1) as f32 - 2.0);
        let ui = &*lane_stack.ui;
        let empty = ui.interact(lane, ui.id().with(name), Sense::click()).named(&format!("{name} lane"));
        if let Some(at) = empty
            .interact_pointer_pos()
            .filter(|_| empty.double_clicked() || empty.triple_clicked() || empty.secondary_clicked())
        {
            self.adding = (at, cx.timebase().snap(view.time_at(at.x)).max(Time::ZERO));
            Picker::new("add cue").open(ui.ctx());
        }
        if strokes.is_empty() && !cx.preview.is_live() {
            painter.text(
                lane.left_center(),
                Align2::LEFT_CENTER,
                "Double-click here to add a press.",
                theme::regular(SMALL),
                DIM,
            );
        }
        for (Chip { number, stroke, text, x, release }, row) in chips.into_iter().zip(rows) {
            let cue = &cues[stroke.cue];
            let top = lane.top() + (HEIGHT + 6.0) * row as f32;
            let rect = Rect::from_x_y_ranges(x, top..=top + HEIGHT);
            let verdict = pressed(cue).and_then(|input| {
                replay
                    .verdicts
                    .iter()
                    .find(|verdict| verdict.pressed_at == cue.t && replay.library.name(verdict.input) == input.as_str())
            });
            let response = ui
                .interact(rect, ui.id().with((name, number)), GRIP)
                .named(&format!("{name} {number}"))
                .on_hover_cursor(CursorIcon::Grab);
            paint_chip(
                &painter,
                rect,
                release,
                stick_direction(cue).map_or(&text, |_| ""),
                verdict.is_some_and(|verdict| !verdict.worked),
                response.hovered(),
            );
            if matches!(&cx.selection.part, Some(Part::Cue(selected)) if **selected == *cue) {
                painter.rect_stroke(rect, theme::CORNER, (1.5, theme::ACCENT));
            }
            if let Some(direction) = stick_direction(cue) {
                cx.glyphs.paint(
                    &painter,
                    Rect::from_center_size(rect.center(), vec2(12.0, 12.0)),
                    Glyph::Stick(direction),
                    TEXT,
                );
            }
            if let Some(verdict) = verdict {
                let waited = Rect::from_x_y_ranges(
                    x.min..=view.x_of(verdict.settled_at),
                    rect.bottom() + 1.0..=rect.bottom() + 4.0,
                );
                painter.rect_filled(waited, 1.0, if verdict.worked { theme::GOOD } else { theme::BAD });
            }
            let end = pressed(cue).map(|_| {
                let grip = Rect::from_x_y_ranges(
                    (release - 3.0).max(x.min + 6.0)..=(release + 4.0).max(x.min + 12.0),
                    rect.y_range(),
                );
                ui.interact(grip, response.id.with("end"), GRIP)
                    .named(&format!("{name} {number} end"))
                    .on_hover_cursor(CursorIcon::ResizeHorizontal)
            });
            let by_end = end.as_ref().is_some_and(egui::Response::is_pointer_button_down_on);
            if self.drag.is_none() && (by_end || response.is_pointer_button_down_on()) {
                self.drag = Some(CueDrag { cues: cues.into(), stroke, by_end });
            }
            let response = end.map_or(response.clone(), |end| response | end);
            handle_clicks(cx, &response, cues, stroke);
            let outcome =
                verdict.map(|verdict| format!("\n{}. {}", verdict.headline, verdict.detail)).unwrap_or_default();
            response.on_hover_text(format!(
                "{text} at {}{outcome}\nDrag to move it. Right-click deletes it.",
                cx.timebase().words(cue.t)
            ));
        }
    }

    fn show_add_picker(&self, context: &egui::Context, cx: &mut Cx<'_>, cues: &[Cue]) {
        let (at, time) = self.adding;
        let target = Picker::new("add cue").at(context, Rect::from_center_size(at, vec2(0.0, 0.0)), |search| {
            let targets =
                BindingTarget::all(cx.project).into_iter().chain([BindingTarget::Direction(Direction::Neutral)]);
            let entry = |target: BindingTarget| Entry {
                remark: if matches!(target, BindingTarget::Input(_)) { "press" } else { "stick" }.into(),
                ..Entry::new(target.title(), target)
            };
            targets.map(entry).filter(|entry| entry.matches(search)).collect()
        });
        match target {
            Some(BindingTarget::Input(input)) => {
                revise(cx, Command::Edit, "Add a press", strokes::with_tap(cues, time, &input))
            }
            Some(BindingTarget::Direction(direction)) => revise(
                cx,
                Command::Edit,
                "Add a direction",
                [cues, &[strokes::cue(time, Input::Direction(direction))]].concat(),
            ),
            None => {}
        }
    }
}

/// The part that is held, up to `release`, is the brighter.
fn paint_chip(painter: &Painter, rect: Rect, release: f32, text: &str, is_wasted: bool, is_hovered: bool) {
    let fill = if is_wasted { theme::CONTROL.lerp_to_gamma(theme::BAD, 0.35) } else { theme::CONTROL };
    painter.rect_filled(rect, theme::CORNER, fill.lerp_to_gamma(TEXT, if is_hovered { 0.1 } else { 0.0 }));
    painter.rect_filled(
        rect.with_max_x(release.max(rect.left() + 2.0)),
        theme::CORNER,
        if is_wasted { fill.lerp_to_gamma(theme::BAD, 0.45) } else { theme::FAINT },
    );
    paint_line(
        painter,
        rect.left_center() + vec2(5.0, 0.0),
        Align2::LEFT_CENTER,
        text,
        theme::regular(SMALL),
        TEXT,
        150.0,
    );
}

/// One keystroke as it is drawn on a lane.
struct Chip {
    number: usize,
    stroke: Keystroke,
    text: String,
    x: Rangef,
    /// Where on the screen it is let go.
    release: f32,
}

fn chips_in_view(lane_stack: &LaneStack<'_>, cues: &[Cue], strokes: &[Keystroke]) -> Vec<Chip> {
    let view = lane_stack.view;
    let shown = strokes.iter().enumerate().filter(|(_, stroke)| {
        view.shows(cues[stroke.cue].t, cues[stroke.release.unwrap_or(stroke.cue)].t + view.length.scaled(0.1))
    });
    shown
        .map(|(number, &stroke)| {
            let left = view.x_of(cues[stroke.cue].t);
            let text = caption(&cues[stroke.cue]);
            let words = || line(lane_stack.ui.painter(), &text, theme::regular(SMALL), TEXT, 150.0).size().x + 10.0;
            let width = stick_direction(&cues[stroke.cue]).map_or_else(words, |_| HEIGHT - 2.0);
            let release = stroke.release.map_or(left, |release| view.x_of(cues[release].t));
            Chip { number: number + 1, stroke, text, x: Rangef::new(left, release.max(left + width)), release }
        })
        .collect()
}

/// A click selects a keystroke and goes to its time, and a right-click deletes it.
fn handle_clicks(cx: &mut Cx<'_>, response: &egui::Response, cues: &[Cue], stroke: Keystroke) {
    let cue = &cues[stroke.cue];
    if response.secondary_clicked() {
        revise(cx, Command::Edit, "Delete an input", stroke.removed(cues));
    } else if response.clicked() {
        cx.transport(Transport::Seek(cue.t));
        if pressed(cue).is_none()
            && let Some(key) = cx.preview.key()
        {
            cx.send(Command::Inspect(key.at("inputs").at(stroke.cue)));
        }
        select(cx, cue);
    }
}
