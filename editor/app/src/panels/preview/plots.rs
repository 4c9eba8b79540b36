//! Damage, poise and attributes against time.

use combowright_project::analysis::preview::{LaneHit, Replay};
use combowright_project::wording::number;
use combowright_runtime::Time;
use egui::{Align2, Rect, RichText, Ui, UiBuilder};
use egui_plot::{Corner, Legend, Line, LineStyle, MarkerShape, Plot, PlotBounds, Points, Text, VLine};

use super::time_view::TimeView;
use crate::state::{Cx, Transport};
use crate::theme::{self, DIM, FAINT, PADDING, SMALL};
use crate::widgets::time_axis;

/// A line that keeps each value until the next.
fn step_line(values: &[(Time, f64)], end: Time) -> Line {
    let next = values.iter().skip(1).map(|&(t, _)| t).chain([end]);
    Line::new(
        values
            .iter()
            .zip(next)
            .flat_map(|(&(t, value), until)| [[t.seconds(), value], [until.seconds(), value]])
            .collect::<Vec<_>>(),
    )
    .width(1.6)
}

/// From 0, the sum after each blow.
fn running_total(replay: &Replay, amount: fn(&LaneHit) -> f64) -> Vec<(Time, f64)> {
    let sums = replay.lanes.hits.iter().scan(0.0, |sum, hit| {
        *sum += amount(hit);
        Some((hit.t, *sum))
    });
    [(Time::ZERO, 0.0)].into_iter().chain(sums).collect()
}

/// The damage lane, in step with the lanes above it. Each hit is a diamond, hollow if it missed.
pub fn damage(ui: &mut Ui, lane: Rect, view: TimeView, replay: &Replay, pinned: Option<&Replay>) {
    let sums = running_total(replay, |hit| hit.damage);
    let top = replay.damage().max(pinned.map_or(0.0, Replay::damage)).max(1.0);
    let plot = Plot::new("damage lane")
        .show_axes(false)
        .show_grid(false)
        .show_background(false)
        .show_x(false)
        .show_y(false)
        .sense(egui::Sense::hover());
    let plot = plot
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .min_size(lane.size())
        .width(lane.width())
        .height(lane.height());
    plot.show(&mut ui.new_child(UiBuilder::new().max_rect(lane)), |plot| {
        plot.set_plot_bounds(PlotBounds::from_min_max(
            [view.start.seconds(), -0.12 * top],
            // With room for a figure above the last hit.
            [view.end().seconds(), top * f64::from((lane.height() + 2.0) / (lane.height() - 16.0))],
        ));
        if let Some(pinned) = pinned {
            plot.line(
                step_line(&running_total(pinned, |hit| hit.damage), pinned.end)
                    .color(FAINT)
                    .style(LineStyle::dashed_dense()),
            );
        }
        plot.line(step_line(&sums, replay.end).color(theme::ACCENT));
        let shown: Vec<_> =
            replay.lanes.hits.iter().zip(&sums[1..]).filter(|(hit, _)| view.shows(hit.t, hit.t)).collect();
        for (index, &(hit, &(t, sum))) in shown.iter().enumerate() {
            let color = if hit.augment.is_some() { theme::SERIES[5] } else { theme::TEXT };
            plot.points(
                Points::new([t.seconds(), sum]).shape(MarkerShape::Diamond).radius(4.5).filled(hit.landed).color(color),
            );
            if shown.get(index + 1).is_none_or(|(next, _)| view.x_of(next.t) - view.x_of(t) > 34.0) {
                let text = if hit.landed {
                    format!("{}{}", number((sum * 10.0).round() / 10.0), if hit.critical { " critical" } else { "" })
                } else {
                    "missed".into()
                };
                plot.text(
                    Text::new(
                        [t.seconds() + 6.0 * view.seconds_per_point(), sum + top * f64::from(3.0 / lane.height())]
                            .into(),
                        RichText::new(text).size(SMALL).color(DIM).background_color(theme::PANEL),
                    )
                    .anchor(Align2::LEFT_BOTTOM),
                );
            }
        }
    });
}

/// What was dealt, beside the attributes that changed.
pub fn all(ui: &mut Ui, cx: &mut Cx<'_>, replay: &Replay) {
    egui::Frame::none().inner_margin(egui::vec2(PADDING, 4.0)).show(ui, |ui| {
        let mut plots = vec![Chart::Dealt, Chart::Attributes];
        plots.retain(|chart| !chart.series(replay).is_empty());
        ui.columns(plots.len(), |columns| {
            for (ui, chart) in columns.iter_mut().zip(plots) {
                let lines = chart.series(replay);
                let (name, corner) = match chart {
                    Chart::Dealt => ("dealt", Corner::LeftTop),
                    Chart::Attributes => ("attributes", Corner::LeftBottom),
                };
                let plot = crate::widgets::static_plot(ui, name).legend(Legend::default().position(corner));
                let timebase = cx.timebase();
                let plot = time_axis(plot, timebase).label_formatter(move |name, point| {
                    let time = timebase.words(Time::from_seconds(point.x));
                    format!("{name} {}\n{time}", number(point.y)).trim_start().into()
                });
                let shown = plot.show(ui, |plot| {
                    if let Some(pinned) = &cx.preview.pinned {
                        for (_, values) in chart.series(pinned).iter() {
                            plot.line(
                                step_line(values, pinned.end)
                                    .name("Pinned")
                                    .color(FAINT)
                                    .style(LineStyle::dashed_dense()),
                            );
                        }
                    }
                    for ((name, values), color) in lines.iter().zip(theme::SERIES.into_iter().cycle()) {
                        plot.line(step_line(values, replay.end).name(name).color(color));
                    }
                    plot.vline(VLine::new(cx.preview.playhead.seconds()).color(theme::TEXT));
                    plot.pointer_coordinate()
                });
                if let Some(point) =
                    shown.inner.filter(|_| shown.response.is_pointer_button_down_on() || shown.response.clicked())
                {
                    cx.transport(Transport::Seek(Time::from_seconds(point.x)));
                }
            }
        });
    });
}

/// One of the two plots of the Plots panel.
#[derive(Clone, Copy)]
enum Chart {
    Dealt,
    Attributes,
}

impl Chart {
    /// Its lines, each with its name.
    fn series(self, replay: &Replay) -> Vec<(String, Vec<(Time, f64)>)> {
        match self {
            Self::Dealt => {
                vec![
                    ("Damage".into(), running_total(replay, |hit| hit.damage)),
                    ("Poise".into(), running_total(replay, |hit| hit.poise)),
                ]
            }
            Self::Attributes => {
                replay.lanes.attributes.clone().into_iter().filter(|(_, values)| values.len() > 1).collect()
            }
        }
    }
}
