//! Choosing which of a model's clips to import.

use std::collections::BTreeSet;

use combowright_project::import::Plan;
use egui::{Checkbox, Key, Modifiers, Response, TextEdit, Ui, vec2};

use super::import::line;
use super::{ChangeRow, change_row, scrolling_list};
use crate::theme::{DIM, GAP};
use crate::widgets::{Entry, Named, dim};

/// This holds which of a model's clips are ticked.
#[derive(Default)]
pub struct ClipChoice {
    search: String,
    left_out: BTreeSet<String>,
    /// Words that the abilities' names do without.
    pub dropped: String,
}

impl ClipChoice {
    /// Gives the plan of the ticked clips, shown or not. Enter in the `file` field leads on to the search, and there keeps
    /// what was found, so that it never imports a hundred clips unseen.
    pub fn show(&mut self, ui: &mut Ui, file: &Response, clips: &[(String, Plan)]) -> Plan {
        let is_entered = |ui: &Ui, field: &Response| {
            field.lost_focus() && ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter))
        };
        let shown: Vec<_> = clips.iter().filter(|(name, _)| Entry::new(name, ()).matches(&self.search)).collect();
        ui.horizontal(|ui| {
            let field =
                TextEdit::singleline(&mut self.search).hint_text(dim("Search the clips")).margin(vec2(GAP, 4.0));
            let search = ui.add(field.desired_width(170.0)).named("Search the clips");
            let is_narrowed = shown.len() < clips.len();
            let is_kept = is_narrowed && is_entered(ui, &search);
            if is_kept || is_entered(ui, file) {
                search.request_focus();
            }
            let which = if is_narrowed { "these" } else { "all" };
            for (verb, is_ticked) in [("Tick", true), ("Untick", false)] {
                if ui.button(format!("{verb} {which}")).clicked() {
                    for (name, _) in shown.iter() {
                        self.tick(name, is_ticked);
                    }
                }
            }
            if is_narrowed && (ui.button("Only these").clicked() || is_kept) {
                self.left_out = clips.iter().map(|(name, _)| name.clone()).collect();
                for (name, _) in shown.iter() {
                    self.tick(name, true);
                }
            }
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                let field = TextEdit::singleline(&mut self.dropped)
                    .hint_text(dim("Words to drop from names"))
                    .margin(vec2(GAP, 4.0));
                let field = ui.add(field.desired_width(180.0)).named("Words to drop from names");
                if field
                    .on_hover_text("With \"Melee Attack\", the clip 1H_Melee_Attack_Chop becomes the ability 1H_Chop.")
                    .changed()
                {
                    ui.ctx().request_repaint();
                }
            });
        });
        scrolling_list(ui, shown.len(), |ui, index| {
            let (name, plan) = shown[index];
            let mut is_ticked = !plan.is_empty() && !self.left_out.contains(name);
            if ui
                .add_enabled(!plan.is_empty(), Checkbox::without_text(&mut is_ticked))
                .named(&format!("Import {name}"))
                .changed()
            {
                self.tick(name, is_ticked);
            }
            change_row(
                ui,
                match plan.lines.first().map(line) {
                    Some(row) if !is_ticked && !plan.is_empty() => ChangeRow { word: "left out", color: DIM, ..row },
                    Some(row) => row,
                    None => ChangeRow { word: "same", color: DIM, text: format!("{name}: an ability has it already") },
                },
            );
        });
        clips.iter().filter(|(name, _)| !self.left_out.contains(name)).map(|(_, plan)| plan.clone()).collect()
    }

    fn tick(&mut self, name: &str, is_ticked: bool) {
        if is_ticked {
            self.left_out.remove(name)
        } else {
            self.left_out.insert(name.into())
        };
    }
}
