//! The open augment in the preview: its lane, and the list of what came of each event that reached it.

use combowright_project::analysis::augments::Heard;
use egui::{Rect, Sense, Ui, Vec2, pos2};

use super::lanes::LaneStack;
use super::verdicts::{VerdictRow, row};
use crate::state::{Command, Cx, Transport};
use crate::theme::{self, DIM};
use crate::widgets::{Named, empty_hint};

/// The most verdicts that are listed. Every row is laid out in each frame.
const MOST_ROWS: usize = 300;
const LINE: f32 = 15.0;
const MOST_LINES: usize = 4;

impl LaneStack<'_> {
    /// A dot for each event that reached the open augment: filled if something came of it.
    pub fn augment_lane(&mut self, cx: &mut Cx<'_>) {
        let Some(key) = cx.selection.augment() else { return };
        let focus = cx.preview.focus_on(cx.workspace, &key.id);
        let heard = &focus.activity.heard;
        let instants = || heard.chunk_by(|one, other| one.t == other.t);
        let lines = instants().map(<[Heard]>::len).max().unwrap_or(1).min(MOST_LINES);
        let (lane, painter) = self.lane(&key.id, LINE * lines as f32 + 4.0);
        let view = self.view;
        for at_once in instants().filter(|at_once| view.shows(at_once[0].t, at_once[0].t)) {
            for (line, heard) in at_once.iter().take(MOST_LINES).enumerate() {
                let centre = pos2(view.x_of(heard.t), lane.top() + 2.0 + LINE * (line as f32 + 0.5));
                if heard.worked {
                    painter.circle_filled(centre, 5.5, theme::GOOD);
                } else {
                    painter.circle_stroke(centre, 5.0, (1.2, DIM));
                }
                let sense = Sense { click: true, drag: false, focusable: false };
                let id = self.ui.id().with(("heard", heard.t, line));
                let dot = self.ui.interact(Rect::from_center_size(centre, Vec2::splat(LINE)), id, sense);
                let words = format!(
                    "At {}: {}.\n{}",
                    cx.timebase().words(heard.t),
                    heard.headline.to_lowercase(),
                    heard.detail
                );
                if dot.named(&words).on_hover_text(&words).clicked() {
                    cx.send(Command::Inspect(heard.place.clone()));
                    cx.transport(Transport::Seek(heard.t));
                }
            }
        }
    }
}

/// The open augment's verdicts.
pub fn list(ui: &mut Ui, cx: &mut Cx<'_>) {
    let Some(key) = cx.selection.augment() else { return };
    let focus = cx.preview.focus_on(cx.workspace, &key.id);
    let heard = &focus.activity.heard;
    if heard.is_empty() {
        let hint = match focus.activity.first_use {
            Some(_) => "No event reached it. Its numbers, if it has any, always count.",
            None => "Nothing in this recording plays it.",
        };
        return empty_hint(ui, hint);
    }
    for Heard { t, worked, headline, detail, place } in heard.iter().take(MOST_ROWS) {
        row(ui, cx, &VerdictRow { at: *t, settled_at: *t, worked: *worked, headline, detail, place: Some(place) });
    }
    if heard.len() > MOST_ROWS {
        ui.label(crate::widgets::dim(format!("The other {} are on its lane.", heard.len() - MOST_ROWS)));
    }
}
