//! The bar above a large timeline: the move's own transport, its numbers, and adding a cancel.

use combowright_project::analysis::moves::{Column, Move};
use combowright_project::editing::moveset::{NewCancel, entries_of, input_of};
use combowright_project::editing::timeline::Timeline;
use combowright_project::schema::NameKind;
use combowright_project::{AssetKind, Edit, Key};
use egui::{Ui, vec2};

use super::pages::cell;
use crate::actions;
use crate::state::{Command, Cx};
use crate::theme::{self, BODY, DIM, GAP, ROW, SMALL, icon};
use crate::widgets::{Entry, Named, Picker, action_button, dim, flat_button, name_picker};

pub const HEIGHT: f32 = ROW + 4.0;
/// The width of the clock, and of a number's field.
const CLOCK: f32 = 52.0;
const FIGURE: f32 = 50.0;

/// `holder` is a character who has the move. An ability's page has all its figures elsewhere, and so shows none here.
pub fn show(ui: &mut Ui, cx: &mut Cx<'_>, timeline: &Timeline, holder: Option<&Key>, has_figures: bool) {
    egui::ScrollArea::horizontal().id_salt("move bar").drag_to_scroll(false).show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            transport(ui, cx, timeline);
            add_cancel(ui, cx, timeline, holder);
            if has_figures {
                figures(ui, cx, timeline);
            }
        });
    });
}

fn transport(ui: &mut Ui, cx: &mut Cx<'_>, timeline: &Timeline) {
    let solo = &cx.selection.solo;
    let play = if solo.is_playing { icon::PAUSE_FILL } else { icon::PLAY_FILL };
    action_button(ui, cx, actions::REWIND_MOVE, Some(icon::SKIP_BACK_FILL), false);
    action_button(ui, cx, actions::STEP_MOVE_BACK, Some(icon::ARROW_LEFT_S_LINE), false);
    action_button(ui, cx, actions::PLAY_MOVE, Some(play), cx.selection.solo_has_keys());
    action_button(ui, cx, actions::STEP_MOVE_ON, Some(icon::ARROW_RIGHT_S_LINE), false);
    action_button(ui, cx, actions::LOOP_MOVE, Some(icon::LOOP_RIGHT_LINE), solo.loops);
    let playhead = cx.playhead_in(timeline);
    let clock = cx.timebase().words(if solo.is_playing { cx.timebase().snap(playhead) } else { playhead });
    let label = ui.add_sized(vec2(CLOCK, ROW), egui::Label::new(dim(&clock)).truncate());
    label.named(&format!("Playhead of the move: {clock}"));
}

fn add_button(ui: &mut Ui, name: &str, help: &str) -> egui::Response {
    flat_button(ui, &format!("{} {name}", icon::ADD_LINE), theme::regular(BODY), DIM).named(name).on_hover_text(help)
}

fn add_cancel(ui: &mut Ui, cx: &mut Cx<'_>, timeline: &Timeline, holder: Option<&Key>) {
    let help = "Let a dodge, a jump or moving cut this move short. A new name makes the ability and its input too.";
    let button = add_button(ui, "Add a cancel", help);
    let picker = Picker::new("add a cancel").of_names(NameKind::Asset(AssetKind::Ability), None, "");
    let Some(cancel) = picker.under(&button, |search| cancels(cx, timeline, holder, search)) else { return };
    match cancel.edit(cx.project, cx.workspace.library(), timeline, holder) {
        Ok(edit) => cx.edit("Add a cancel", edit),
        Err(refusal) => cx.send(Command::ShowError(refusal.0)),
    }
}

/// The cancels that fit a search, each for this move and for every attack. Those that are likely come first.
fn cancels(cx: &Cx<'_>, timeline: &Timeline, holder: Option<&Key>, search: &str) -> Vec<Entry<NewCancel>> {
    let project = cx.project;
    let entries = holder.map(|holder| entries_of(project, holder)).unwrap_or_default();
    let input_for = |id: &str| {
        entries.iter().filter(|(.., entry)| *entry.ability == *id).find_map(|(.., entry)| input_of(project, entry))
    };
    let mut names = name_picker(project, NameKind::Asset(AssetKind::Ability), &timeline.key, None, search);
    names.retain(|name| *name.title != *timeline.key.id && (!search.is_empty() || input_for(&name.title).is_some()));
    if search.is_empty() {
        names.sort_by_key(|name| project.ability(&name.title).is_some_and(|ability| !ability.hits.is_empty()));
    }
    let moving = Some(Entry::new("Moving", None)).filter(|entry| entry.matches(search));
    let abilities = names.into_iter().map(|name| {
        let remark = match input_for(&name.title) {
            Some(input) => format!("on {input}"),
            None if name.value.declare.is_some() => "new ability".into(),
            None => "new input".into(),
        };
        Entry { remark, ..Entry::new(name.title, Some(name.value.name)) }
    });
    let mut offered = Vec::new();
    for Entry { title, remark, value: by, .. } in moving.into_iter().chain(abilities) {
        let has_it = match &by {
            Some(by) => timeline.ability.cancels.iter().any(|cancel| *cancel.by == **by),
            None => timeline.ability.move_cancel.is_some(),
        };
        if !has_it {
            let here = NewCancel { by: by.clone(), is_for_every_attack: false };
            offered.push(Entry { remark, ..Entry::new(&title, here) });
        }
        if holder.is_some() {
            offered.push(Entry::new(format!("{title}, on every attack"), NewCancel { by, is_for_every_attack: true }));
        }
    }
    offered
}

/// The move's damage, poise damage and costs.
fn figures(ui: &mut Ui, cx: &mut Cx<'_>, timeline: &Timeline) {
    let Some(row) = Move::of(cx.project, &timeline.key) else { return };
    let costs = timeline.ability.cost.keys().cloned().map(Column::Cost);
    for column in [Column::Damage, Column::Poise].into_iter().chain(costs).filter(|column| row.can_change(column)) {
        ui.add_space(GAP);
        ui.label(dim(column.title()).size(SMALL)).on_hover_text(column.help());
        ui.add_space(GAP / 2.0);
        cell(ui, cx, &row, &[], &column, FIGURE, false);
    }
    ui.add_space(GAP / 2.0);
    let button = add_button(ui, "Add a cost", "Make this move take from an attribute, such as Stamina.");
    let picked = Picker::new("add a cost").of_names(NameKind::Attribute, None, "").under(&button, |search| {
        let mut names = name_picker(cx.project, NameKind::Attribute, &timeline.key, None, search);
        names.retain(|name| !timeline.ability.cost.contains_key(name.title.as_str()));
        names
    });
    if let Some(picked) = picked {
        // A cost of nothing stops no character who lacks the attribute.
        cx.edit("Add a cost", picked.then(|attribute| Edit::set(timeline.key.at("cost").at(attribute), 0)));
    }
}
