//! Beside the table of routes: the chosen route's transitions, a plot of damage against time, and the loops.

use combowright_project::Timebase;
use combowright_project::analysis::routes::Route;
use combowright_project::wording::capitalised;
use combowright_runtime::Time;
use egui::{RichText, Sense, Ui, vec2};
use egui_plot::Points;

use super::Found;
use crate::state::Cx;
use crate::theme::{self, SMALL, TEXT};
use crate::widgets::{Named, caption, dim, static_plot, time_axis};

const MOST_LOOPS: usize = 100;
const MOST_POINTS: usize = 3000;

/// Gives the route that was clicked.
pub fn show(ui: &mut Ui, cx: &Cx<'_>, Found { routes, library, .. }: &Found, chosen: Option<usize>) -> Option<usize> {
    let timebase = cx.timebase();
    let chosen = chosen.and_then(|index| routes.routes.get(index));
    if let Some(route) = chosen.filter(|route| route.effects.is_some()) {
        let phrases = route.effects_in_words(library, timebase);
        ui.label(caption("The opponent"));
        if phrases.is_empty() {
            ui.label(RichText::new("Takes every hit, and is not staggered").size(SMALL));
        }
        for phrase in phrases {
            ui.label(RichText::new(capitalised(&phrase)).size(SMALL));
        }
    }
    ui.add_space(theme::GAP / 2.0);
    let mut clicked = ui.scope(|ui| plot(ui, &routes.routes, chosen, timebase)).inner;
    if let Some(route) = chosen.filter(|route| !route.transitions.is_empty()) {
        ui.label(caption("Each transition works"));
        for transition in &route.transitions {
            ui.label(RichText::new(transition.words(library, timebase)).size(SMALL));
        }
    }
    if !routes.loops.is_empty() {
        let count = routes.loops.len();
        ui.label(caption(if count > MOST_LOOPS {
            format!("Loops: the first {MOST_LOOPS} of {count}")
        } else {
            "Loops".into()
        }));
    }
    for found in routes.loops.iter().take(MOST_LOOPS) {
        let text = RichText::new(format!("{}: {}", found.title(library), found.verdict))
            .size(SMALL)
            .color(if found.is_sustained { theme::WARNING } else { TEXT });
        if ui.add(egui::Label::new(text).sense(Sense::click())).clicked() {
            clicked = Some(found.route);
        }
    }
    clicked
}

/// Gives the route whose point was clicked.
fn plot(ui: &mut Ui, routes: &[Route], chosen: Option<&Route>, timebase: Timebase) -> Option<usize> {
    let point = |route: &Route| [route.duration.seconds(), route.damage];
    let stride = routes.len() / MOST_POINTS + 1;
    let shown = || routes.iter().enumerate().step_by(stride);

    let plot = static_plot(ui, "routes").height((ui.clip_rect().height() * 0.55).max(110.0)).include_x(0.0);
    let plot = time_axis(plot, timebase)
        .set_margin_fraction(vec2(0.05, 0.12))
        .label_formatter(move |_, point| {
            format!("{:.0} damage in {}", point.y, timebase.words(Time::from_seconds(point.x)))
        })
        .show(ui, |plot| {
            for (is_true, color) in [(false, theme::ACCENT), (true, theme::GOOD)] {
                let points: Vec<_> = shown()
                    .filter(|(_, route)| route.is_true_combo == is_true)
                    .map(|(_, route)| point(route))
                    .collect();
                plot.points(Points::new(points).radius(2.5).color(color));
            }
            if let Some(route) = chosen {
                plot.points(Points::new(point(route)).radius(5.0).filled(false).color(TEXT));
            }
        });
    let mut clicked = None;
    if let Some(at) = plot.response.interact_pointer_pos().filter(|_| plot.response.clicked()) {
        let distance = |route| plot.transform.position_from_point(&point(route).into()).distance(at);
        clicked = shown().min_by(|one, other| distance(one.1).total_cmp(&distance(other.1))).map(|(index, _)| index);
    }
    plot.response.named("Damage against time");
    let thinned = if stride > 1 { format!(", of one route in {stride}") } else { String::new() };
    ui.label(dim(format!("Damage against time{thinned}.")).size(SMALL));
    clicked
}
