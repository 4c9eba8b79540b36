//! The small controls that every panel is made of. Each has a name, for screen readers and for tests.

mod choices;
pub mod dropped_augment;
mod field;
mod job;
mod names;
mod offer;
mod opponent;
mod overrides;
mod picker;
mod places;
mod planner;
mod remembered;
mod time_axis;
mod waiting;

use std::sync::Arc;

pub use choices::{Choice, Choices};
use combowright_project::Problem;
use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Align2, Color32, FontId, Galley, Painter, Pos2, Rect, Response, RichText, Sense, Ui, WidgetInfo, WidgetType, vec2,
};
use egui_plot::{AxisHints, GridInput, GridMark, Plot};
pub use field::TextField;
pub use job::Job;
pub use names::{name_picker, names_for};
pub use offer::{AugmentOffer, show_offer};
pub use opponent::opponent_picker;
pub use overrides::{override_button, override_menu, override_popup, override_row};
pub use picker::{Entry, Picker};
pub use places::place_list;
pub use planner::Planner;
pub use remembered::{remembered, uses_of};
pub use time_axis::{ruler_step, time_axis};
#[cfg(feature = "harness")]
pub use waiting::Pace;
pub use waiting::Waiting;

use crate::state::{Action, Command, Cx};
use crate::theme::{self, BODY, CORNER, DIM, GAP, ROW, SMALL, TEXT};

/// This gives a control its accessible name.
pub trait Named {
    fn named(self, name: &str) -> Self;
}

impl Named for Response {
    fn named(self, name: &str) -> Self {
        self.widget_info(|| WidgetInfo::labeled(WidgetType::Button, self.enabled(), name));
        self
    }
}

/// One line, cut short with an ellipsis if it is wider than `width`.
pub fn line(painter: &Painter, text: &str, font: FontId, color: Color32, width: f32) -> Arc<Galley> {
    let layout = |text: String| {
        let mut job = LayoutJob::simple_singleline(text, font.clone(), color);
        job.wrap = TextWrapping::truncate_at_width(width.max(1.0));
        painter.layout_job(job)
    };
    let whole = layout(text.into());
    // Names and routes differ at their ends, so they lose their middles.
    if !whole.elided || (text.split_whitespace().count() > 2 && !text.contains(" > ")) {
        return whole;
    }
    let letters: Vec<_> = text.chars().collect();
    let room = whole.rows.first().map_or(0, |row| row.glyphs.len());
    let shortened = |kept: usize| {
        layout(
            letters[..kept * 2 / 5]
                .iter()
                .chain(&['…'])
                .chain(&letters[letters.len() + kept * 2 / 5 - kept..])
                .collect(),
        )
    };
    // With room for only a few letters, the last part of a clip's name says more than its first.
    let ending = text
        .rsplit_once('_')
        .map(|(_, last)| layout(format!("…{last}")))
        .filter(|galley| galley.rows[0].glyphs.len() > 3);
    (8..room.min(letters.len())).rev().map(shortened).find(|galley| !galley.elided).or(ending).unwrap_or(whole)
}

/// Paints such a line, and returns where.
pub fn paint_line(
    painter: &Painter,
    at: Pos2,
    anchor: Align2,
    text: &str,
    font: FontId,
    color: Color32,
    width: f32,
) -> Rect {
    let galley = line(painter, text, font, color, width);
    let rect = anchor.anchor_size(at, galley.size());
    if width >= 8.0 {
        painter.galley(rect.min, galley, color);
    }
    rect
}

pub fn dim(text: impl Into<String>) -> RichText {
    RichText::new(text).color(DIM)
}

pub fn strong(text: impl Into<String>) -> RichText {
    RichText::new(text).font(theme::strong(BODY))
}

pub fn caption(text: impl Into<String>) -> RichText {
    RichText::new(text).font(theme::strong(SMALL + 0.5)).color(DIM)
}

/// A button with no fill until it is pointed at.
pub fn flat_button(ui: &mut Ui, text: &str, font: FontId, color: Color32) -> Response {
    let galley = ui.painter().layout_no_wrap(text.into(), font, Color32::PLACEHOLDER);
    let padding = if text.chars().count() == 1 { 0.0 } else { 2.0 * (GAP - 2.0) };
    let (rect, response) = ui.allocate_exact_size(vec2((galley.size().x + padding).max(ROW), ROW), Sense::click());
    if response.hovered() || response.has_focus() {
        ui.painter().rect_filled(rect, CORNER, theme::HOVER);
    }
    let color = if response.hovered() && color == DIM { TEXT } else { color };
    ui.painter().galley(rect.center() - galley.size() / 2.0, galley, color);
    response.named(text)
}

pub fn icon_button(ui: &mut Ui, icon: &str, name: &str) -> Response {
    flat_button(ui, icon, theme::regular(15.0), DIM).named(name).on_hover_text(name)
}

pub fn primary_button(ui: &mut Ui, text: &str) -> Response {
    ui.add(egui::Button::new(strong(text).color(theme::INK)).fill(theme::ACCENT).min_size(vec2(72.0, ROW)))
}

/// A flat button for an action, shown as an icon or else by its title, and lit while the action is on.
pub fn action_button(ui: &mut Ui, cx: &mut Cx<'_>, action: Action, icon: Option<&str>, is_on: bool) {
    let color = if is_on {
        theme::ACCENT
    } else if icon.is_some() {
        TEXT
    } else {
        DIM
    };
    let button = flat_button(
        ui,
        icon.unwrap_or(action.title()),
        if icon.is_some() { theme::regular(15.0) } else { theme::regular(BODY) },
        color,
    );
    if button.named(action.title()).on_hover_text(action.tooltip(ui.ctx())).clicked() {
        cx.send(Command::Act(action));
    }
}

pub fn menu_item(ui: &mut Ui, commands: &mut Vec<Command>, action: Action, title: &str, is_enabled: bool) {
    let button = egui::Button::new(title).shortcut_text(dim(action.shortcut(ui.ctx())));
    if ui.add_enabled(is_enabled, button).on_hover_text(action.tooltip(ui.ctx())).clicked() {
        commands.push(Command::Act(action));
        ui.close_menu();
    }
}

/// One of a row of tabs, underlined while it is chosen.
pub fn tab(ui: &mut Ui, title: &str, is_chosen: bool) -> Response {
    let response = flat_button(
        ui,
        title,
        if is_chosen { theme::strong(BODY) } else { theme::regular(BODY) },
        if is_chosen { TEXT } else { DIM },
    );
    if is_chosen {
        ui.painter().hline(response.rect.shrink(5.0).x_range(), response.rect.bottom() + 2.0, (2.0, theme::ACCENT));
    }
    response
}

/// A whole row that can be clicked, for the caller to paint on.
pub fn list_row(ui: &mut Ui, name: &str, is_selected: bool) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::click());
    if is_selected || response.hovered() {
        ui.painter().rect_filled(rect, CORNER, if is_selected { theme::SELECTED } else { theme::CONTROL });
    }
    response.named(name)
}

/// A row whose right end is laid out first, from the right, so that the left can take what is over.
pub fn split_row<R, L>(ui: &mut Ui, right: impl FnOnce(&mut Ui) -> R, left: impl FnOnce(&mut Ui) -> L) -> Rect {
    let row = ui.allocate_ui_with_layout(
        vec2(ui.available_width(), ROW),
        egui::Layout::right_to_left(egui::Align::Center),
        |ui| {
            right(ui);
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), left);
        },
    );
    row.response.rect
}

/// A plot that holds still, with dim axes. It restyles `ui`, which should hold nothing else.
pub fn static_plot<'a>(ui: &mut Ui, name: &str) -> Plot<'a> {
    let style = ui.style_mut();
    style.visuals.extreme_bg_color = theme::CANVAS;
    style.visuals.override_text_color = Some(DIM);
    style.text_styles.insert(egui::TextStyle::Body, theme::regular(SMALL));
    // The library's own marks are powers of ten, of which a small plot may have room for one.
    let marks = |spacings: f64| {
        move |input: GridInput| {
            let step_size = round_step(input.base_step_size * spacings);
            let steps = (input.bounds.0 / step_size).ceil() as i64..=(input.bounds.1 / step_size).floor() as i64;
            steps.take(200).map(|step| GridMark { value: step as f64 * step_size, step_size }).collect()
        }
    };
    let [x, y] =
        [AxisHints::new_x(), AxisHints::new_y().min_thickness(34.0)].map(|axis| vec![axis.label_spacing(4.0..=8.0)]);
    let plot = Plot::new(name)
        .include_y(0.0)
        .grid_spacing(8.0..=400.0)
        .min_size(vec2(64.0, 40.0))
        .custom_x_axes(x)
        .custom_y_axes(y);
    let plot = plot.x_grid_spacer(marks(5.0)).y_grid_spacer(marks(2.5));
    plot.allow_drag(false).allow_zoom(false).allow_scroll(false).allow_boxed_zoom(false)
}

/// What an empty panel says.
pub fn empty_hint(ui: &mut Ui, text: &str) {
    ui.vertical_centered(|ui| {
        ui.add_space((ui.available_height() / 2.0 - ROW).clamp(GAP, 120.0));
        ui.label(dim(text));
    });
}

/// A problem's icon and message, with its fix.
pub fn problem_note(ui: &mut Ui, cx: &mut Cx<'_>, problem: &Problem) {
    let (color, icon) = theme::severity(problem.severity());
    egui::Frame::none().fill(color.gamma_multiply(0.1)).rounding(CORNER).inner_margin(6.0).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.label(RichText::new(format!("{icon} {}", problem.message)).size(SMALL).color(color));
        fix_button(ui, cx, problem);
    });
}

pub fn fix_button(ui: &mut Ui, cx: &mut Cx<'_>, problem: &Problem) {
    let Some(fix) = &problem.fix else { return };
    let button = egui::Button::new(RichText::new(&fix.label).size(SMALL)).truncate();
    // A stale problem's fix may no longer fit the project.
    if ui.add_enabled(!cx.workspace.has_stale_problems(), button).clicked() {
        cx.edit(&fix.label, fix.edit.clone());
    }
}

/// Paints a key cap from its left edge, and returns its right one.
pub fn paint_chip(painter: &Painter, left: Pos2, text: &str, scale: f32, width: f32) -> f32 {
    let galley = line(painter, text, theme::regular(SMALL * scale), TEXT, width - 12.0 * scale);
    let rect = Align2::LEFT_CENTER.anchor_size(left, vec2(galley.size().x + 12.0 * scale, 18.0 * scale));
    painter.rect_filled(rect, CORNER * scale, theme::HOVER);
    painter.galley(rect.center() - galley.size() / 2.0, galley, TEXT);
    rect.right()
}

pub fn paint_diamond(painter: &Painter, centre: Pos2, radius: f32, fill: Color32, outline: Color32) {
    let corners =
        [vec2(0.0, -radius), vec2(radius, 0.0), vec2(0.0, radius), vec2(-radius, 0.0)].map(|corner| centre + corner);
    painter.add(egui::Shape::convex_polygon(corners.into(), fill, (1.0, outline)));
}

/// The first of 1, 2, 5, 10, 20 and so on that is at least `least`.
pub fn round_step(least: f64) -> f64 {
    let decade = 10_f64.powf(least.max(1e-9).log10().floor());
    [1.0, 2.0, 5.0].map(|step| step * decade).into_iter().find(|&step| step >= least).unwrap_or(10.0 * decade)
}

/// How far the pointer has gone in this frame, during a drag with the right or the middle button that began in an area.
pub fn pan_drag(ui: &Ui, area: Rect) -> Option<egui::Vec2> {
    let pointer = ui.input(|input| input.pointer.clone());
    let origin = pointer.press_origin().filter(|&origin| area.intersect(ui.clip_rect()).contains(origin))?;
    let is_uncovered = ui.ctx().layer_id_at(origin).is_none_or(|layer| layer == ui.layer_id());
    let is_held = pointer.secondary_down() || pointer.middle_down();
    (is_held && is_uncovered && pointer.is_decidedly_dragging()).then(|| pointer.delta())
}
