//! The inspector beside an augment's canvas: the player's card, and below it a node's form or one of three tabs.

use combowright_project::Key;
use combowright_project::analysis::augments::usage::{Usage, usages};
use combowright_project::editing::augment::Reaction;
use combowright_project::wording::{changed_lines, counted};
use combowright_runtime::AugmentId;
use egui::{RichText, Ui};

use super::worth::WorthPanel;
use super::{Form, heading};
use crate::actions;
use crate::panels::usage_rows::{self, Row};
use crate::state::{Command, Cx};
use crate::theme::{self, GAP, SMALL, TITLE};
use crate::widgets::{caption, dim, problem_note, tab};

#[derive(Clone, Copy, Default, PartialEq)]
enum Tab {
    #[default]
    Worth,
    Settings,
    Uses,
}

#[derive(Default)]
pub struct AugmentInspector {
    tab: Tab,
    worth: WorthPanel,
    /// The project's revision, and its usages then.
    usages: Option<(u64, Vec<Usage>)>,
}

impl AugmentInspector {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, key: &Key) {
        card(ui, cx, key);
        super::variant::note(ui, cx, key);
        let nodes = cx.selection.augment_nodes();
        if cx.selection.is_revealing && cx.selection.field.is_some() && nodes.is_empty() {
            self.tab = Tab::Settings;
        }
        ui.horizontal(|ui| {
            for (choice, title) in [(Tab::Worth, "Worth"), (Tab::Settings, "Settings"), (Tab::Uses, "Uses")] {
                if tab(ui, title, nodes.is_empty() && self.tab == choice).clicked() {
                    self.tab = choice;
                    cx.send(Command::Inspect(key.root()));
                }
            }
        });
        ui.add_space(4.0);
        match (&nodes[..], self.tab) {
            ([node], _) => {
                let title = match node.pointer.segments().get(2).and_then(|list| list.key()) {
                    Some("gates") => "If",
                    Some(_) => "Do",
                    None if Reaction::of(node).is_some() => "Reaction",
                    None => "Mutation",
                };
                ui.label(RichText::new(title).font(theme::strong(TITLE)));
                Form::show(ui, cx, node);
            }
            ([_, ..], _) => _ = ui.label(dim(format!("{} are selected.", counted(nodes.len(), "node")))),
            (_, Tab::Worth) => {
                for problem in cx.problems(&key.root()) {
                    ui.push_id((&problem.place, &problem.message), |ui| problem_note(ui, cx, problem));
                }
                self.worth.show(ui, cx, key);
            }
            (_, Tab::Settings) => {
                heading(ui, cx, &format!("Augment: {}", key.id), &[actions::RENAME]);
                Form::show(ui, cx, &key.root());
            }
            (_, Tab::Uses) => self.uses(ui, cx, key),
        }
    }

    fn uses(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, key: &Key) {
        let revision = cx.workspace.revision();
        self.usages.take_if(|(at, _)| *at != revision);
        let (_, usages) = self.usages.get_or_insert_with(|| (revision, usages(cx.project)));
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for row in usages.iter().filter(|usage| usage.concerns(key)).flat_map(Row::all_of) {
                usage_rows::show(ui, cx, &row);
            }
        });
        if ui.button("Open the augment map").clicked() {
            cx.send(Command::Act(actions::SHOW_AUGMENT_MAP));
        }
    }
}

/// The augment as the player reads it, with the lines that the next level changes.
fn card(ui: &mut Ui, cx: &Cx<'_>, key: &Key) {
    let focus = cx.preview.focus_on(cx.workspace, &key.id);
    let name = focus.library.id(&key.id).map(|id: AugmentId| focus.library.display_name(id)).unwrap_or_default();
    let texts = focus
        .view(cx.preview)
        .and_then(|(_, view)| view.tooltip(&key.id).ok().zip(view.next_level_tooltip(&key.id).ok()));
    ui.label(caption("The player reads"));
    theme::card().fill(theme::CANVAS).stroke((1.0, theme::AUGMENT)).inner_margin(10.0).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.spacing_mut().item_spacing.y = 3.0;
        ui.label(RichText::new(name).font(theme::strong(TITLE + 1.0)).color(theme::NUMBER));
        match &texts {
            None => _ = ui.label(dim("Its text needs an ability to be read on.")),
            Some((text, _)) if text.is_empty() => _ = ui.label(dim("It does nothing yet.")),
            Some((text, next)) => {
                ui.label(text);
                let changed = changed_lines(text, next);
                if !changed.is_empty() {
                    ui.label(dim(format!("Next level: {}", changed.join("\n"))).size(SMALL));
                }
            }
        }
    });
    ui.add_space(GAP / 2.0);
}
