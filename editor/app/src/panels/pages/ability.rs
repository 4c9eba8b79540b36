//! An ability's page: its timeline, its frame data and its uses.

use combowright_project::analysis::moves::{Column, Move};
use combowright_project::editing::timeline::Timeline;
use combowright_project::{Edit, Key};
use egui::Ui;

use super::moves::cell;
use crate::state::{Command, Cx};
use crate::theme::{self, GAP, PADDING};
use crate::widgets::{caption, dim, remembered};

/// The width of a figure.
const FIGURE: f32 = 104.0;

pub fn show(ui: &mut Ui, cx: &mut Cx<'_>, key: &Key) {
    let Some(timeline) = Timeline::of_ability(cx.project, cx.workspace.library(), key, cx.preview.character()) else {
        return;
    };
    let (timeline, holder) = crate::timeline::with_cancels(ui, cx, &timeline);
    theme::panel().rounding(theme::CORNER).inner_margin(egui::vec2(PADDING, GAP)).show(ui, |ui| {
        crate::panels::move_bar::show(ui, cx, &timeline, holder.as_ref(), false);
        crate::timeline::large(ui, cx, &timeline);
    });
    crate::widgets::dropped_augment::equip_target(ui, cx, ui.clip_rect(), &key.id);
    ui.add_space(GAP);
    let row = remembered(ui.ctx(), "move", (key.clone(), cx.workspace.revision()), || Move::of(cx.project, key));
    let columns = remembered(ui.ctx(), "columns", cx.workspace.names_revision(), || Column::of_table(cx.project));
    if let Some(row) = &*row {
        ui.horizontal_wrapped(|ui| {
            for column in columns.iter().filter(|column| row.shows(column)) {
                ui.allocate_ui_with_layout(egui::vec2(FIGURE, 44.0), egui::Layout::top_down(egui::Align::Min), |ui| {
                    ui.add(egui::Label::new(caption(column.title())).truncate()).on_hover_text(column.help());
                    cell(ui, cx, row, &[], column, FIGURE, false);
                });
            }
        });
        if row.borrows_phases(cx.project) {
            ui.label(dim("It has no phases of its own. These figures are those of the first step that plays it."));
        } else if timeline.phases.is_none() {
            ui.label(dim("It has no phases yet. Startup says where it hits, and typing Active then gives it phases."));
        }
    }
    source_line(ui, cx, key);
    root_motion_line(ui, cx, key);
    ui.add_space(GAP);
    crate::panels::inspector::uses(ui, cx, key);
}

/// Says which of the game's animations it follows, if any.
fn source_line(ui: &mut Ui, cx: &mut Cx<'_>, key: &Key) {
    let Some(source) = cx.project.ability(&key.id).and_then(|ability| ability.montage.source.as_ref()) else { return };
    let section = if source.section.is_empty() { String::new() } else { format!("section {} of ", source.section) };
    ui.horizontal_wrapped(|ui| {
        ui.label(dim(format!("It follows {section}{}, in {}.", source.clip, source.file)));
        if ui.button(crate::actions::SYNC.title()).clicked() {
            cx.send(Command::Act(crate::actions::SYNC));
        }
        let help = "Keeps its timings, and no longer compares them with the animation.";
        if ui.button("Stop following").on_hover_text(help).clicked() {
            cx.edit("Stop following the animation", Edit::Remove(key.at("montage").at("source")));
        }
    });
}

/// Offers the root motion of its clip as its travel, if that is not what it has.
fn root_motion_line(ui: &mut Ui, cx: &mut Cx<'_>, key: &Key) {
    let Some(ability) = cx.project.ability(&key.id) else { return };
    let Some(clip) = &ability.montage.clip else { return };
    let travel = cx.workspace.models().travel_of(clip, ability.montage.length);
    if travel.is_empty() || travel == ability.travel {
        return;
    }
    ui.horizontal_wrapped(|ui| {
        ui.label(dim("Its clip has root motion that differs from its travel."));
        if ui.button("Take the clip's travel").clicked() {
            cx.edit("Take the clip's travel", Edit::set(key.at("travel"), travel));
        }
    });
}
