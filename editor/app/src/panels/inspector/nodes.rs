//! The inspector for the parts of a graph.

use combowright_project::editing::graph::{Graph, Label, MultiEdit, Node, TransitionKey};
use combowright_project::schema::NameKind;
use combowright_project::{AssetKind, Edit};
use combowright_runtime::{NodeName, Time};
use egui::{Align2, RichText, Ui, vec2};

use super::{Form, heading};
use crate::actions;
use crate::panels::advantage_cache::AdvantageCache;
use crate::state::{Command, Cx};
use crate::theme::{self, BODY, GAP, SMALL, TEXT, icon};
use crate::widgets::{
    Picker, caption, dim, flat_button, icon_button, list_row, name_picker, paint_line, problem_note, split_row,
};
use crate::wording::{advantage_words, listed, signed_frames};

pub fn node(ui: &mut Ui, cx: &mut Cx<'_>, graph: Graph<'_>, node: &Node) {
    let place = node.place(graph.key);
    match node {
        Node::Step(id) => {
            heading(ui, cx, &format!("Step: {id}"), &[actions::RENAME, actions::PREVIEW_FROM_HERE]);
            super::variant::step_note(ui, cx, graph, id);
            shared_ability_note(ui, cx, graph, id);
            if let Some(step) = graph.combo.steps.get(id) {
                for problem in cx.problems(&AssetKind::Ability.key(&step.ability).root()) {
                    problem_note(ui, cx, problem);
                }
            }
            Form::show(ui, cx, &place);
        }
        Node::End(id) => {
            heading(ui, cx, &format!("End: {id}"), &[actions::RENAME]);
            ui.label(dim("Reaching it completes the combo. The last ability plays on."));
        }
        Node::Entry => {
            heading(ui, cx, node.title(), &[]);
            ui.label(dim("While an opener plays, these transitions lead into the combo."));
            openers(ui, cx, graph);
        }
        Node::AnyStep => {
            heading(ui, cx, node.title(), &[actions::DELETE]);
            ui.label(dim("Every step has these transitions, after its own."));
        }
    }
    if !matches!(node, Node::Step(_)) {
        for problem in cx.problems(&place) {
            problem_note(ui, cx, problem);
        }
    }
    if !node.transitions(graph.combo).is_empty() {
        ui.separator();
        ui.label(caption("Transitions"));
    }
    for (index, transition) in node.transitions(graph.combo).iter().enumerate() {
        let words =
            format!("{} {} {}", Label::of(transition, cx.timebase()).input(), icon::ARROW_RIGHT_LINE, transition.to);
        let row = list_row(ui, &format!("Inspect transition {}", index + 1), false);
        paint_line(
            ui.painter(),
            row.rect.left_center() + vec2(GAP, 0.0),
            Align2::LEFT_CENTER,
            &words,
            theme::regular(BODY),
            TEXT,
            row.rect.width() - GAP,
        );
        if row.clicked() {
            cx.send(Command::Inspect(TransitionKey { from: node.clone(), index }.place(graph.key)));
        }
    }
    if *node == Node::Entry
        && let Some(opener) = cx.preview.opener(graph)
    {
        opener_timing(ui, cx, opener);
    }
}

/// The fields behind the handshake's timeline, which belong to the opener.
fn opener_timing(ui: &mut Ui, cx: &mut Cx<'_>, opener: &combowright_project::Key) {
    ui.separator();
    ui.label(caption(format!("Timing of {}", opener.id)));
    for field in ["phases", "combo", "cancels"] {
        Form::show_field(ui, cx, opener, field);
    }
}

/// Says which other nodes play a step's ability, if any, and offers to give the step its own.
pub fn shared_ability_note(ui: &mut Ui, cx: &mut Cx<'_>, graph: Graph<'_>, id: &NodeName) {
    let others = graph.sharing_with(id);
    let Some(step) = graph.combo.steps.get(id).filter(|_| !others.is_empty()) else { return };
    let frame = egui::Frame::none().fill(theme::ACCENT.gamma_multiply(0.1)).rounding(theme::CORNER).inner_margin(6.0);
    frame.show(ui, |ui| {
        ui.set_width(ui.available_width());
        let words = format!(
            "Step {id} shares the ability {} with {}. Its hits and timing are theirs too.",
            step.ability,
            listed(&others)
        );
        ui.label(RichText::new(words).size(SMALL).color(theme::ACCENT));
        let button = ui.button(RichText::new(actions::MAKE_UNIQUE.title()).size(SMALL));
        if button.on_hover_text(actions::MAKE_UNIQUE.tooltip(ui.ctx())).clicked() {
            cx.send(Command::Inspect(Node::Step(id.clone()).place(graph.key)));
            cx.send(Command::Act(actions::MAKE_UNIQUE));
        }
    });
}

/// One form for all the selected steps.
pub fn several(ui: &mut Ui, cx: &mut Cx<'_>, combo: &combowright_project::Key) {
    heading(ui, cx, &format!("{} nodes", cx.selection.nodes.len()), &[actions::DELETE]);
    let steps: Vec<_> = cx.selection.nodes.iter().filter(|node| matches!(node, Node::Step(_))).collect();
    let Some((lead, others)) = steps.split_first() else { return };
    ui.label(dim(format!("These are the values of {}. A change goes to every selected step.", lead.title())));
    cx.multi_edit =
        Some(MultiEdit { shown: lead.place(combo), others: others.iter().map(|node| node.place(combo)).collect() });
    let before = cx.commands.len();
    Form::show(ui, cx, &lead.place(combo));
    for command in cx.commands.split_off(before) {
        cx.send(if let Command::Edit(label, edit) = command {
            Command::Edit(label, cx.for_all_selected(edit))
        } else {
            command
        });
    }
    cx.multi_edit = None;
}

fn openers(ui: &mut Ui, cx: &mut Cx<'_>, graph: Graph<'_>) {
    ui.separator();
    ui.label(caption("Opened by"));
    let list = |ability: &str| AssetKind::Ability.key(ability).at("combo").at("defaults");
    for opener in graph.openers() {
        let mut is_removed = false;
        let mut is_opened = false;
        split_row(
            ui,
            |ui| is_removed = icon_button(ui, icon::CLOSE_LINE, &format!("Remove opener {}", opener.id)).clicked(),
            |ui| {
                is_opened = flat_button(ui, &opener.id, theme::regular(BODY), TEXT)
                    .on_hover_text("Show its opening window and its buffer.")
                    .clicked();
            },
        );
        if is_opened {
            cx.send(Command::Inspect(opener.at("combo")));
        }
        if let Some(ability) = cx.project.ability(&opener.id).filter(|_| is_removed) {
            cx.edit(
                "Remove an opener",
                Edit::set(
                    list(&opener.id),
                    ability.combo.defaults.iter().filter(|combo| ***combo != *graph.key.id).collect::<Vec<_>>(),
                ),
            );
        }
    }
    let button = Picker::button(ui, "Add an opener", "", "Add an ability…", ui.available_width())
        .on_hover_text("An ability from which the combo can start.");
    let picked =
        Picker::new("opener").of_names(NameKind::Asset(AssetKind::Ability), None, "").under(&button, |search| {
            let abilities =
                name_picker(cx.project, NameKind::Asset(AssetKind::Ability), graph.key, None, search).into_iter();
            abilities.filter(|entry| graph.openers().all(|opener| *opener.id != *entry.title)).collect()
        });
    if let Some(picked) = picked {
        cx.edit("Add an opener", picked.then(|ability| graph.add_opener(ability)));
    }
}

pub fn transition_title(graph: Graph<'_>, transition_key: &TransitionKey) -> String {
    let to = transition_key.transition(graph.combo).map_or("", |transition| &transition.to);
    format!("{} {} {to}", transition_key.from.title(), icon::ARROW_RIGHT_LINE)
}

pub fn transition(
    ui: &mut Ui,
    cx: &mut Cx<'_>,
    graph: Graph<'_>,
    transition_key: &TransitionKey,
    advantages: &mut AdvantageCache,
) {
    let Some(transition) = transition_key.transition(graph.combo) else { return };
    let place = transition_key.place(graph.key);
    heading(ui, cx, &transition_title(graph, transition_key), &[actions::DELETE]);
    advantages.update(graph.key, cx.workspace.revision(), cx.is_dragging);
    if let Some(advantage) = advantages.get(graph, &transition_key.from, cx.preview.opener(graph))[transition_key.index]
    {
        let words =
            format!("{}. {}", signed_frames(cx.timebase(), advantage), advantage_words(cx.timebase(), advantage));
        ui.label(RichText::new(words).size(SMALL).color(if advantage > Time::ZERO { theme::GOOD } else { theme::DIM }));
    }
    Form::show(ui, cx, &place);
    let siblings = transition_key.from.transitions(graph.combo);
    if let Some(above) =
        transition_key.index.checked_sub(1).map(|index| TransitionKey { index, ..transition_key.clone() })
        && ui.button("Move it up the list").on_hover_text("On equal priority the earlier transition wins.").clicked()
    {
        cx.edit(
            "Reorder",
            Edit::Many(vec![Edit::set(above.place(graph.key), transition), Edit::set(place, &siblings[above.index])]),
        );
        cx.send(Command::Inspect(above.place(graph.key)));
    }
}
