//! What each hit did, with the changes that would mend it.

use combowright_project::analysis::preview::Replay;
use combowright_runtime::Time;
use egui::{Frame, Rect, RichText, Sense, Shape, Ui, UiBuilder, vec2};

use crate::state::{Command, Cx, Transport};
use crate::theme::{self, BODY, DIM, GAP, SMALL};
use crate::widgets::{Named, dim, empty_hint, strong};

/// The most hits that are listed at once. Every card is laid out in each frame.
const MOST_CARDS: usize = 100;

/// This lists the hits of a replay, and keeps the one at the playhead in view.
#[derive(Default)]
pub struct HitList {
    /// Where the playhead was when a hit was last brought into view.
    revealed: Option<Time>,
}

/// Goes to a hit, and shows the field that would change it.
pub fn select(cx: &mut Cx<'_>, replay: &Replay, place: usize) {
    cx.send(Command::Inspect(replay.hits.verdict(place, cx.timebase()).place));
    cx.transport(Transport::Seek(replay.hits.reports[place].t));
}

impl HitList {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, replay: &Replay) {
        let reports = &replay.hits.reports;
        if reports.is_empty() {
            return empty_hint(ui, "Nobody strikes yet. Add a press on the lanes, or press R to play.");
        }
        let playhead = cx.preview.playhead();
        let passed = reports.partition_point(|report| report.t <= playhead);
        let has_moved = self.revealed.replace(playhead) != Some(playhead);
        let first = (passed.saturating_sub(1) / (MOST_CARDS / 2)).saturating_sub(1) * (MOST_CARDS / 2);
        let shown = first..reports.len().min(first + MOST_CARDS);
        egui::ScrollArea::vertical().id_salt("hits").auto_shrink(false).show(ui, |ui| {
            if shown.len() < reports.len() {
                let words = format!("Hits {} to {} of {}, round the playhead.", first + 1, shown.end, reports.len());
                ui.label(dim(words).size(SMALL));
            }
            for place in shown {
                let is_current = passed > 0 && reports[place].t == reports[passed - 1].t;
                let rect = card(ui, cx, replay, place, is_current);
                if has_moved && place + 1 == passed {
                    ui.scroll_to_rect(rect, None);
                }
            }
        });
    }
}

fn card(ui: &mut Ui, cx: &mut Cx<'_>, replay: &Replay, place: usize, is_current: bool) -> Rect {
    let report = &replay.hits.reports[place];
    let verdict = replay.hits.verdict(place, cx.timebase());
    let (color, mark) = theme::hit(report);
    // Finding an escape plays the fight many times, so it waits until the card is seen and the drag is over.
    let is_seen = ui.is_rect_visible(Rect::from_min_size(ui.cursor().min, vec2(1.0, 3.0 * theme::ROW)));
    let escape = (is_seen && !cx.is_dragging).then(|| replay.escape_from(report, cx.timebase())).flatten();
    let detail = format!("{} {}", verdict.detail, escape.unwrap_or_default());
    let background = ui.painter().add(Shape::Noop);
    let shown = ui.scope_builder(UiBuilder::new().id_salt(place).sense(Sense::click()), |ui| {
        Frame::none().inner_margin(vec2(GAP, 6.0)).show(ui, |ui| {
            ui.set_width(ui.available_width());
            ui.spacing_mut().interact_size.y = 16.0;
            ui.horizontal_top(|ui| {
                ui.label(RichText::new(mark).size(BODY).color(color));
                ui.vertical(|ui| {
                    ui.spacing_mut().item_spacing = vec2(4.0, 3.0);
                    ui.add(egui::Label::new(strong(&verdict.headline)).wrap());
                    if !detail.trim().is_empty() {
                        ui.add(egui::Label::new(RichText::new(detail.trim()).size(SMALL).color(DIM)).wrap());
                    }
                    for mend in verdict.mends.iter().filter(|_| !replay.is_live()) {
                        if ui.add(egui::Button::new(RichText::new(&mend.label).size(SMALL)).truncate()).clicked() {
                            cx.edit(&mend.label, mend.edit.clone());
                        }
                    }
                });
            });
        });
    });
    let response = shown.response.named(&format!("Hit: {}", verdict.headline));
    let rect = response.rect;
    let fill = if is_current || response.hovered() { theme::RAISED.lerp_to_gamma(color, 0.12) } else { theme::RAISED };
    ui.painter().set(background, Shape::rect_filled(rect, theme::CORNER, fill));
    let help = format!("At {}. Click for the field that would change it.", cx.timebase().words(report.t));
    if response.on_hover_text(help).clicked() {
        select(cx, replay, place);
    }
    rect
}
