//! A chart of a charge's levels. Dragging a bar's edge sets when it is reached, and dragging its top sets its damage.

use combowright_project::wording::number;
use combowright_project::{Edit, Place};
use combowright_runtime::Time;
use combowright_runtime::assets::ChargeLevel;
use egui::{Align2, CursorIcon, Id, Rect, Sense, Ui, pos2, vec2};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Axis, dragged_time};
use crate::state::{Command, Cx, Part};
use crate::theme::{self, DIM, INK, SMALL, TINY};
use crate::widgets::{Named, line, paint_line};

/// The scales, and the value grabbed, as they were when a drag began.
#[derive(Clone, Copy)]
struct LevelDrag {
    extent: Time,
    top: f64,
    from: LevelValues,
}

/// The two values of a level that can be dragged.
#[derive(Clone, Copy, Default)]
struct LevelValues {
    reached_at: Time,
    damage: f64,
}

/// The level to add after the last of these: 0.4 s later, and 0.4 stronger.
pub fn next_level(levels: &[Value]) -> Value {
    let above = |field: &str, first: f64| {
        levels.last().and_then(|last| last[field].as_f64()).map_or(first, |last| ((last + 0.4) * 1e6).round() / 1e6)
    };
    json!({ "min": above("min", 0.4), "damage": above("damage", 1.6), "poise": above("poise", 1.6) })
}

/// `charge` is the place of a weapon's or a step's charge.
pub fn show(ui: &mut Ui, cx: &mut Cx<'_>, charge: &Place, name: &str, height: f32) {
    let place = charge.at("levels");
    let number_at = |field| cx.project.value(&charge.at(field)).and_then(Value::as_f64);
    let levels =
        cx.project.value(&place).and_then(|levels| Vec::<ChargeLevel>::deserialize(levels).ok()).unwrap_or_default();
    let rate = number_at("rate").filter(|&rate| rate > 0.0).unwrap_or(1.0);
    let threshold = number_at("threshold").map(Time::from_seconds);
    let id = Id::new((charge, name));
    let (_, area) = ui.allocate_space(vec2(ui.available_width(), height));
    let natural = resting_scales(&levels);
    let held: Option<LevelDrag> =
        ui.data(|data| data.get_temp(id)).filter(|_| ui.input(|input| input.pointer.primary_down()));
    let LevelDrag { extent, top, from } = held.unwrap_or(natural);
    let plot = Rect::from_min_max(area.min, area.max - vec2(0.0, 16.0));
    let axis = Axis { x: plot.x_range(), extent };
    let painter = ui.painter_at(area.expand(3.0));
    let y_of = |damage: f64| plot.bottom() - plot.height() * (damage / top).clamp(0.08, 1.0) as f32;
    painter.rect_filled(plot, theme::CORNER, theme::CANVAS);
    let first = levels.first().map_or(extent, |level| level.min);
    let below = Rect::from_min_max(pos2(plot.left(), y_of(1.0)), pos2(axis.x_of(first), plot.bottom()));
    painter.rect_filled(below, 0.0, theme::CONTROL);
    if let Some(threshold) = threshold {
        paint_tap_zone(&painter, below, axis.x_of(threshold.scaled(rate)));
    }
    let mut holding = None;
    for (index, level) in levels.iter().enumerate() {
        let later = levels.get(index + 1).map(|next| next.min);
        let earlier = index.checked_sub(1).map(|below| levels[below].min);
        let level_bar = Rect::from_min_max(
            pos2(axis.x_of(level.min), y_of(level.damage)),
            pos2(axis.x_of(later.unwrap_or(extent)), plot.bottom()),
        );
        let label = cx.timebase().words(level.min);
        paint_level_bar(&painter, level_bar, area.bottom(), &label, (index + 1) as f32 / levels.len() as f32);
        paint_level_text(&painter, level_bar, index, level);
        let mut grip = |rect: Rect, part: &str, cursor, field: &str| {
            let response = ui
                .interact(rect, id.with((index, part)), Sense::click_and_drag())
                .named(&format!("{name}: Level {} {part}", index + 1))
                .on_hover_cursor(cursor);
            if response.clicked() {
                cx.send(Command::Inspect(place.at(index).at(field)));
            }
            if response.drag_started() {
                cx.send(Command::SelectPart(Some(Part::Field(place.at(index).at(field)))));
            }
            holding = holding.or(response
                .is_pointer_button_down_on()
                .then_some(LevelValues { reached_at: level.min, damage: level.damage }));
            response.is_pointer_button_down_on() && held.is_some()
        };
        let by_top = grip(
            level_bar.with_max_y(level_bar.top() + 5.0).with_min_y(level_bar.top() - 5.0),
            "damage",
            CursorIcon::ResizeVertical,
            "damage",
        );
        let by_edge = grip(
            level_bar.with_max_x(level_bar.left() + 5.0).with_min_x(level_bar.left() - 5.0),
            "reached at",
            CursorIcon::ResizeHorizontal,
            "min",
        );
        let timebase = cx.timebase();
        let frame = cx.timebase().frame();
        if let Some(time) =
            dragged_time(ui, from.reached_at, axis.seconds_per_point(), timebase, cx.snaps).filter(|_| by_edge)
        {
            let time = time
                .min(later.or(level.max).map_or(Time::LIMIT, |later| later - frame))
                .max(earlier.map_or(Time::ZERO, |earlier| earlier + frame));
            cx.send(Command::Drag("Drag a charge level".into(), Edit::set(place.at(index).at("min"), time)));
        }
        let rise = ui.input(|input| {
            Some(input.pointer.press_origin()?.y - input.pointer.latest_pos()?.y)
                .filter(|_| input.pointer.is_decidedly_dragging())
        });
        if let Some(rise) = rise.filter(|_| by_top) {
            let damage = ((from.damage + f64::from(rise / plot.height()) * top) * 20.0).round().max(0.0) / 20.0;
            cx.send(Command::Drag("Drag a charge level".into(), Edit::set(place.at(index).at("damage"), damage)));
        }
    }
    ui.data_mut(|data| match holding {
        Some(from) if held.is_none() => data.insert_temp(id, LevelDrag { from, ..natural }),
        Some(_) => {}
        None => data.remove::<LevelDrag>(id),
    });
}

/// Writes as many of a level's multipliers as fit in its bar.
fn paint_level_text(painter: &egui::Painter, level_bar: Rect, index: usize, level: &ChargeLevel) {
    let title = if level_bar.width() > 120.0 {
        format!("Level {}: damage ×{}", index + 1, number(level.damage))
    } else {
        format!("×{}", number(level.damage))
    };
    let others = [format!("poise ×{}", number(level.poise)), format!("stamina ×{}", number(level.stamina))];
    for (row, text) in [title]
        .iter()
        .chain(others.iter().filter(|_| level_bar.width() > 80.0))
        .enumerate()
        .take((level_bar.height() / 16.0) as usize)
    {
        let font = if row == 0 { theme::strong(SMALL) } else { theme::regular(SMALL) };
        painter.galley(
            level_bar.min + vec2(6.0, 3.0 + 15.0 * row as f32),
            line(painter, text, font, INK, level_bar.width() - 7.0),
            INK,
        );
    }
}

/// Divides the time before the first level into a tap, which ends at `tap_end`, and a hold with no level.
fn paint_tap_zone(painter: &egui::Painter, below: Rect, tap_end: f32) {
    let tap = below.with_max_x(tap_end);

    painter.rect_filled(tap, 0.0, theme::HOVER);
    painter.text(tap.center(), Align2::CENTER_CENTER, "Tap", theme::regular(TINY), DIM);
    let plain = below.with_min_x(tap.right());
    paint_line(
        painter,
        plain.center(),
        Align2::CENTER_CENTER,
        "No level",
        theme::regular(TINY),
        DIM,
        plain.width() - 4.0,
    );
}

/// The scales that leave room round every level.
fn resting_scales(levels: &[ChargeLevel]) -> LevelDrag {
    LevelDrag {
        extent: levels.iter().map(|level| level.min).fold(Time::from_millis(600), Time::max).scaled(1.45),
        top: levels.iter().map(|level| level.damage).fold(1.5, f64::max) * 1.15,
        from: Default::default(),
    }
}

/// Paints a level's bar, with its time at `label_y`. `heat` goes from 0 to 1 as the levels rise.
fn paint_level_bar(painter: &egui::Painter, level_bar: Rect, label_y: f32, label: &str, heat: f32) {
    painter.rect_filled(level_bar, 0.0, theme::WINDOW.lerp_to_gamma(theme::CHARGE, heat));
    painter.vline(level_bar.left(), level_bar.y_range(), (2.5, egui::Color32::WHITE));
    painter.text(pos2(level_bar.left(), label_y), Align2::CENTER_BOTTOM, label, theme::regular(TINY), DIM);
}
