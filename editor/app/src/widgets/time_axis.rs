//! Rulers and plots' axes, marked in the project's unit of time.

use combowright_project::Timebase;
use combowright_runtime::Time;
use egui_plot::{GridInput, GridMark, Plot};

use super::round_step;

/// The step between a ruler's marks, in the project's unit: a round number, and no less than one frame.
pub fn ruler_step(timebase: Timebase, at_least: Time) -> f64 {
    round_step(timebase.amount(at_least.max(timebase.frame())))
}

/// Marks a plot's x axis, whose values are seconds.
pub fn time_axis(plot: Plot<'_>, timebase: Timebase) -> Plot<'_> {
    let marks = move |input: GridInput| {
        let (from, to) = input.bounds;
        let step = ruler_step(timebase, Time::from_seconds((5.0 * input.base_step_size).max((to - from) / 50.0)));
        let step_size = timebase.time_of(step).seconds();
        let ticks = (from / step_size).ceil() as i64..=(to / step_size).floor() as i64;
        ticks.map(|tick| GridMark { value: tick as f64 * step_size, step_size }).collect()
    };
    plot.x_grid_spacer(marks).x_axis_formatter(move |mark, _| timebase.words(Time::from_seconds(mark.value)))
}
