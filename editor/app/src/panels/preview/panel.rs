//! The preview's panel: the ruler, the lanes or the plots, and beside them the verdicts.

use combowright_project::analysis::preview::Replay;
use combowright_project::analysis::preview::outcome::TestResult;
use combowright_runtime::Time;
use egui::text::LayoutJob;
use egui::{CentralPanel, Frame, Rect, RichText, Sense, SidePanel, Ui, vec2};

use super::cues::CueLanes;
use super::lanes::LaneStack;
use super::time_view::TimeView;
use super::verdicts::VerdictsPanel;
use super::{past_capture, plots};
use crate::actions;
use crate::state::{Command, Cx, Transport};
use crate::theme::{self, GAP, INSPECTOR_WIDTH, PADDING, SMALL};
use crate::widgets::{Named, empty_hint};

/// The width of the lanes' names.
const NAMES: f32 = 104.0;
/// In a panel lower than this, the lanes close up.
const ROOMY: f32 = 260.0;

/// This is the Preview panel and the Plots panel, which share the list of verdicts.
#[derive(Default)]
pub struct PreviewPanel {
    view: TimeView,
    cues: CueLanes,
    verdicts: VerdictsPanel,
    /// Where the playhead was a frame ago.
    playhead: Time,
}

impl PreviewPanel {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, is_plots: bool) {
        let replay = match &cx.preview.replay {
            Ok(replay) => replay,
            Err(cause) => return empty_hint(ui, cause),
        };
        SidePanel::right("verdicts")
            .default_width(INSPECTOR_WIDTH)
            .width_range(200.0..=560.0)
            .frame(Frame::none().inner_margin(vec2(6.0, 0.0)))
            .show_inside(ui, |ui| {
                notes(ui, cx, replay);
                self.verdicts.show(ui, cx, replay);
            });
        CentralPanel::default()
            .frame(Frame::none())
            .show_inside(ui, |ui| if is_plots { plots::all(ui, cx, replay) } else { self.lanes(ui, cx, replay) });
    }

    fn lanes(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, replay: &Replay) {
        let area = ui.available_rect_before_wrap();
        let preview = cx.preview;
        self.view.x = (area.left() + NAMES..=area.right() - 2.0 * PADDING).into();
        if preview.is_live() {
            self.view.trail(preview.playhead);
        } else {
            let last_cue = preview
                .recording
                .iter()
                .flat_map(|recording| &recording.inputs)
                .map(|cue| cue.t)
                .max()
                .unwrap_or_default();
            let end = replay.end.max(last_cue).max(preview.pinned.as_ref().map_or(Time::ZERO, |pinned| pinned.end));
            self.view.follow(
                ui,
                area,
                end,
                (std::mem::replace(&mut self.playhead, preview.playhead) != preview.playhead)
                    .then_some(preview.playhead),
            );
        }
        let view = self.view;
        let track = Rect::from_x_y_ranges(view.x.expand(GAP), area.y_range());
        let scrub = ui
            .interact(track, ui.id().with("scrub"), Sense { click: true, drag: true, focusable: false })
            .named("Playhead");
        if let Some(pointer) =
            scrub.interact_pointer_pos().filter(|_| scrub.clicked() || ui.input(|input| input.pointer.primary_down()))
        {
            let time = view.time_at(pointer.x);
            cx.transport(Transport::Seek(if cx.snaps { cx.timebase().snap(time) } else { time }));
        }
        let (_, ruler) = ui.allocate_space(vec2(area.width(), 18.0));
        view.paint_ruler(ui.painter(), ruler.y_range(), cx.timebase());
        for time in view.ticks(cx.timebase()) {
            ui.painter().vline(view.x_of(time), ruler.bottom()..=area.bottom(), (1.0, theme::RAISED));
        }
        egui::ScrollArea::vertical().auto_shrink(false).drag_to_scroll(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = if area.height() < ROOMY { 2.0 } else { 6.0 };
            let mut lane_stack = LaneStack { ui, view };
            self.cues.show(&mut lane_stack, cx, replay);
            lane_stack.show_fight(cx, replay);
            lane_stack.show_replay(cx, replay);
        });
        past_capture::mark(ui, cx, replay, view, track);
        let painter = ui.painter_at(track);
        if let Some(&TestResult::Changed { at, .. }) = preview.key().and_then(|key| preview.test_results().get(key)) {
            let x = view.x_of(at);
            painter.extend(egui::Shape::dashed_line(
                &[egui::pos2(x, ruler.bottom()), egui::pos2(x, area.bottom())],
                (1.0, theme::WARNING),
                4.0,
                3.0,
            ));
        }
        painter.vline(view.x_of(preview.playhead), ruler.bottom() - 2.0..=area.bottom() - GAP, (1.5, theme::TEXT));
    }
}

/// What the replay left out, and how it differs from what was accepted. It stands under the verdicts, so that it hides no lane.
fn notes(ui: &mut Ui, cx: &mut Cx<'_>, replay: &Replay) {
    let changed = match cx.preview.key().and_then(|key| cx.preview.test_results().get(key)) {
        Some(TestResult::Changed { difference, .. }) => Some(format!("Not as accepted: {difference}.")),
        _ => None,
    };
    if changed.is_none() && replay.caveats.is_empty() {
        return;
    }
    let text = replay.caveats.iter().chain(&changed).cloned().collect::<Vec<_>>().join(" ");
    egui::TopBottomPanel::bottom("run notes")
        .show_separator_line(false)
        .frame(Frame::none().fill(theme::WARNING.gamma_multiply(0.1)).inner_margin(vec2(GAP, 2.0)))
        .show_inside(ui, |ui| {
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Min), |ui| {
                if changed.is_some()
                    && ui
                        .button(RichText::new("Accept").size(SMALL))
                        .on_hover_text(actions::ACCEPT_OUTCOME.tooltip(ui.ctx()))
                        .clicked()
                {
                    cx.send(Command::Act(actions::ACCEPT_OUTCOME));
                }
                ui.with_layout(egui::Layout::top_down(egui::Align::Min), |ui| {
                    let font = theme::regular(SMALL);
                    let mut job = LayoutJob::simple(text, font, theme::WARNING, ui.available_width());
                    job.wrap.max_rows = 2;
                    ui.label(ui.painter().layout_job(job));
                });
            });
        });
}
