//! The mark of where a run goes past its capture.

use combowright_project::analysis::preview::Replay;
use combowright_project::analysis::preview::capture::past_capture_in_words;
use egui::{Rect, Sense, Ui, pos2, vec2};

use super::time_view::TimeView;
use crate::state::Cx;
use crate::theme::{self, GAP, INK, SMALL};
use crate::widgets::Named;

const LABEL: &str = "Stand-ins";

/// Shades the part of the lanes in which the stand-ins answer, and labels it on the ruler.
pub fn mark(ui: &Ui, cx: &Cx<'_>, replay: &Replay, view: TimeView, track: Rect) {
    let Some(at) = replay.past_capture else { return };
    let x = view.x_of(at);
    if x > track.right() {
        return;
    }
    let painter = ui.painter_at(track);
    let shaded = track.with_min_x(x.max(track.left()));
    painter.rect_filled(shaded, 0.0, theme::ACCENT.gamma_multiply(0.07));
    painter.vline(x, track.y_range(), (1.0, theme::ACCENT));
    let text = painter.layout_no_wrap(LABEL.into(), theme::regular(SMALL), INK);
    let size = text.size() + vec2(GAP, 2.0);
    let flag = Rect::from_min_size(pos2(shaded.left().min(track.right() - size.x), track.top()), size);
    painter.rect_filled(flag, 2.0, theme::ACCENT);
    painter.galley(flag.min + vec2(GAP / 2.0, 1.0), text, INK);
    ui.interact(flag, ui.id().with(LABEL), Sense::hover())
        .named("Past the capture")
        .on_hover_text(past_capture_in_words(&cx.timebase().words(at)));
}
