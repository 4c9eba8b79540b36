//! The plots of how often each transition holds as the network or the player gets worse.

use std::sync::Arc;

use combowright_project::analysis::network::{Connection, Stress, Sweep};
use combowright_project::analysis::preview::Replay;
use combowright_project::editing::graph::TransitionKey;
use combowright_project::{Timebase, in_units};
use combowright_runtime::assets::Recording;
use egui::{RichText, Ui};
use egui_plot::Line;

use crate::panels::played_version::PlayedVersion;
use crate::state::Cx;
use crate::theme::{self, PADDING, SMALL};
use crate::widgets::{Job, Named, caption, dim, empty_hint, split_row, static_plot};

/// A sweep, with the replay and the connection that it was made for.
struct SweepResult {
    sweep: Sweep,
    replay: Arc<Replay>,
    recording: Arc<Recording>,
    version: PlayedVersion,
    connection: Connection,
}

/// The button that starts a sweep, and the plots of its result.
#[derive(Default)]
pub struct SweepView(Job<SweepResult>);

impl SweepView {
    pub fn has_result(&self) -> bool {
        self.0.result.is_some()
    }

    /// Says whether a sweep has just finished.
    pub fn button(
        &mut self,
        ui: &mut Ui,
        cx: &Cx<'_>,
        replay: &Arc<Replay>,
        recording: &Arc<Recording>,
        connection: Connection,
    ) -> bool {
        let is_new = self.0.poll();
        if self.0.button(
            ui,
            "Sweep",
            "Play this recording many times, against ping, jitter, timing error and frame rate.",
        ) {
            let replay = replay.clone();
            let recording = recording.clone();
            let version = PlayedVersion::of(cx.workspace);
            self.0.start(move |proceed| {
                Some(SweepResult {
                    sweep: Sweep::new(&replay.library, &recording, connection, proceed)?,
                    replay,
                    recording,
                    version,
                    connection,
                })
            });
        }
        is_new
    }

    pub fn show(&self, ui: &mut Ui, cx: &Cx<'_>, present_connection: Connection) {
        let Some(SweepResult { sweep, replay, recording, version, connection }) =
            self.0.result.as_ref().filter(|result| !result.sweep.transitions.is_empty())
        else {
            return empty_hint(ui, "This recording makes no transition by a press. Choose one that does.");
        };
        let names: Vec<_> = sweep
            .transitions
            .iter()
            .map(|&(t, transition)| {
                format!(
                    "{} to {} at {}",
                    TransitionKey::of_event(transition, &replay.library).1.from.title(),
                    replay.library.name(transition.to),
                    Timebase::of(&replay.library.bundle().settings).words(t)
                )
            })
            .collect();
        let weakest = sweep.weakest();
        let others = theme::SERIES.into_iter().filter(|&color| color != theme::ACTIVE).cycle();
        let colors = || {
            others.clone().enumerate().map(|(index, color)| if weakest == Some(index) { theme::ACTIVE } else { color })
        };
        egui::Frame::none().inner_margin(egui::Margin { bottom: theme::GAP, ..egui::vec2(PADDING, 0.0).into() }).show(
            ui,
            |ui| {
                let verdict = weakest.map_or("Every transition always holds.".into(), |index| {
                    RichText::new(format!("The weakest transition is {}.", names[index])).color(theme::ACTIVE)
                });
                let is_current = version.is_current(cx) && cx.preview.recording.as_ref() == Some(recording);
                let remark = match is_current && *connection == present_connection {
                    true => dim("A higher ping is forgiven more lateness. Point at a line for its transition."),
                    false => RichText::new("Something has changed: sweep again.").color(theme::WARNING),
                };
                split_row(ui, |ui| ui.label(remark.size(SMALL)), |ui| ui.add(egui::Label::new(verdict).truncate()));
                ui.columns(Stress::ALL.len(), |columns| {
                    for ((ui, stress), curves) in columns.iter_mut().zip(Stress::ALL).zip(&sweep.curves) {
                        stress_caption(ui, stress, connection);
                        let plot = static_plot(ui, stress.title()).include_y(100.0);
                        let plot = plot.y_axis_formatter(|mark, _| format!("{}%", mark.value)).label_formatter(
                            |name, point| {
                                format!("{name}\nholds {:.0}% at {:.0}", point.y, point.x).trim_start().into()
                            },
                        );
                        plot.show(ui, |plot| {
                            for (index, (curve, color)) in curves.iter().zip(colors()).enumerate() {
                                let points: Vec<_> =
                                    curve.iter().map(|&(amount, held)| [amount, held * 100.0]).collect();
                                plot.line(
                                    Line::new(points)
                                        .name(&names[index])
                                        .color(color)
                                        .width(if weakest == Some(index) { 2.6 } else { 1.4 }),
                                );
                            }
                        })
                        .response
                        .named(&format!("Plot of {}", stress.title()));
                    }
                });
            },
        );
    }
}

/// Names what one plot varies, and what it holds fixed.
fn stress_caption(ui: &mut Ui, stress: Stress, connection: &Connection) {
    let (given, help) = match stress {
        Stress::Ping => (
            format!(", with {} of jitter", in_units(connection.jitter)),
            "The server forgives up to one ping of lateness, so jitter hurts most at a low ping.",
        ),
        Stress::Jitter => (
            format!(", at a ping of {}", in_units(connection.ping)),
            "Each message takes up to this much more or less.",
        ),
        Stress::TimingError => (String::new(), "The standard deviation of each press's time."),
        Stress::FrameRate => (String::new(), "Input is read once a frame."),
    };
    ui.add(egui::Label::new(caption(format!("{}{given}", stress.title()))).truncate()).on_hover_text(help);
}
