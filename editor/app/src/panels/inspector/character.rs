//! The top of a character's page: its ability set, and the map of all that it can do from idle.

use combowright_project::analysis::move_map::{MapMove, MoveMap};
use combowright_project::editing::moveset::{add_charge, chargeable};
use combowright_project::schema::NameKind;
use combowright_project::{AssetKind, Key};
use egui::{Align2, Id, Rect, Sense, Ui, pos2, vec2};

use super::Form;
use crate::state::{Command, Cx};
use crate::theme::{self, BODY, CORNER, DIM, GAP, SMALL, TEXT, TINY, icon};
use crate::widgets::{
    Entry, Named, Picker, caption, dim, flat_button, name_picker, paint_chip, paint_line, remembered, split_row,
};

/// The size of a move's card, and the room between two cards.
const CARD: egui::Vec2 = vec2(172.0, 38.0);
const BETWEEN: egui::Vec2 = vec2(14.0, 4.0);

pub fn show(ui: &mut Ui, cx: &mut Cx<'_>, key: &Key) {
    Form::show_field(ui, cx, key, "abilities");
    let inputs = (key.clone(), cx.workspace.revision());
    let map = remembered(ui.ctx(), "move map", inputs, || MoveMap::of(cx.project, cx.workspace.library(), key));
    ui.separator();
    split_row(
        ui,
        |ui| {
            if !map.has_charge {
                charge_button(ui, cx, key);
            }
        },
        |ui| ui.label(caption("From idle")),
    );
    if map.moves.is_empty() {
        ui.label(dim("Nothing yet. Add an ability above, and give it an input."));
    } else {
        egui::ScrollArea::horizontal().id_salt("move map").show(ui, |ui| cards(ui, cx, &map.moves));
    }
    if map.is_cut_short {
        ui.label(dim("Its combos go on further than this map does.").size(SMALL));
    }
    ui.separator();
}

fn charge_button(ui: &mut Ui, cx: &mut Cx<'_>, key: &Key) {
    let button = flat_button(ui, &format!("{} Add a charge", icon::ADD_LINE), theme::regular(BODY), DIM)
        .named("Add a charge")
        .on_hover_text("Let an attack's input be held for a stronger swing. It makes a weapon if there is none.");
    let kind = NameKind::Asset(AssetKind::Ability);
    let picked = Picker::new("add a charge").of_names(kind, None, "").under(&button, |search| {
        let bound = chargeable(cx.project, key).into_iter().map(|(ability, input)| Entry {
            remark: format!("hold {input}"),
            ..Entry::new(ability, ability.to_owned())
        });
        let mut entries: Vec<_> = bound.filter(|entry| entry.matches(search)).collect();
        let mut others = if search.is_empty() { Vec::new() } else { name_picker(cx.project, kind, key, None, search) };
        others.retain(|other| entries.iter().all(|entry| entry.title != other.title));
        entries.extend(others.into_iter().map(|other| other.map(|picked| picked.name)));
        entries
    });
    match picked.map(|ability| add_charge(cx.project, key, &ability)) {
        Some(Ok(edit)) => cx.edit("Add a charge", edit),
        Some(Err(refusal)) => cx.send(Command::ShowError(refusal.0)),
        None => {}
    }
}

/// A move's first follow-up stands at its right, and the others below that.
fn cards(ui: &mut Ui, cx: &mut Cx<'_>, moves: &[MapMove]) {
    let origin = ui.cursor().min;
    let mut bounds = Rect::from_pos(origin);
    let mut string: Vec<Rect> = Vec::new();
    let mut line = 0.0;
    for (index, map_move) in moves.iter().enumerate() {
        if map_move.depth < string.len() {
            line += 1.0;
            string.truncate(map_move.depth);
        }
        let rect = Rect::from_min_size(origin + vec2(map_move.depth as f32, line) * (CARD + BETWEEN), CARD);
        if let Some(before) = string.last() {
            let bend = rect.left() - BETWEEN.x / 2.0;
            let points =
                [before.right_center(), pos2(bend, before.center().y), pos2(bend, rect.center().y), rect.left_center()];
            for pair in points.windows(2) {
                ui.painter().line_segment([pair[0], pair[1]], (1.2, theme::FAINT));
            }
        }
        card(ui, cx, map_move, rect, ui.id().with(index));
        string.push(rect);
        bounds = bounds.union(rect);
    }
    ui.allocate_space(bounds.size() + vec2(0.0, GAP / 2.0));
}

fn card(ui: &Ui, cx: &mut Cx<'_>, map_move: &MapMove, rect: Rect, id: Id) {
    let MapMove { input, name, remark, .. } = map_move;
    let response = ui.interact(rect, id, Sense::click()).named(&format!("Map: {input}: {name}"));
    if ui.is_rect_visible(rect) {
        let painter = ui.painter();
        painter.rect_filled(rect, CORNER, if response.hovered() { theme::CONTROL } else { theme::RAISED });
        if map_move.is_charge {
            painter.rect_stroke(rect.shrink(0.5), CORNER, (1.0, theme::CHARGE));
        }
        let inner = rect.shrink2(vec2(6.0, 0.0));
        let y = if remark.is_empty() { rect.center().y } else { rect.top() + 13.0 };
        let left = paint_chip(painter, pos2(inner.left(), y), input, 1.0, inner.width() * 0.7) + 6.0;
        paint_line(painter, pos2(left, y), Align2::LEFT_CENTER, name, theme::regular(BODY), TEXT, inner.right() - left);
        let foot = inner.left_bottom() - vec2(0.0, 2.0);
        paint_line(painter, foot, Align2::LEFT_BOTTOM, remark, theme::regular(TINY), DIM, inner.width());
    }
    if response.on_hover_text(format!("{input}: {name}\n{remark}").trim_end()).clicked() {
        cx.send(Command::Reveal(map_move.place.clone()));
    }
}
