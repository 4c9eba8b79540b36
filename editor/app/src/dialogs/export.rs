//! Exporting, with a look at the files that will change.

use std::path::Path;

use combowright_project::Workspace;
use combowright_project::export::{Export, Fate, Target};
use combowright_project::storage::portable;
use combowright_project::wording::counted;
use egui::{RichText, Ui};

use super::paths::{browse, typed_path};
use super::{ChangeRow, StaysOpen, buttons, change_row, scrolling_list, text_entry, title};
use crate::state::Command;
use crate::theme;
use crate::widgets::{Entry, Picker, Planner, Waiting, dim};

/// All that an export's plan depends on.
#[derive(PartialEq)]
struct PlanInputs {
    folder_text: String,
    target: Target,
    revision: u64,
}

/// This dialog chooses where and what to export.
pub struct ExportDialog {
    text: String,
    is_new: bool,
    target: Target,
    on_save: bool,
    planner: Planner<PlanInputs, Result<Export, String>>,
}

impl ExportDialog {
    pub fn new(folder: &Path, on_save: Option<Target>) -> Self {
        Self {
            text: folder.display().to_string(),
            is_new: true,
            target: on_save.unwrap_or_default(),
            on_save: on_save.is_some(),
            planner: Planner::default(),
        }
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &Workspace, commands: &mut Vec<Command>) -> StaysOpen {
        title(ui, "Export for the game");
        let is_picking = ui.memory(egui::Memory::any_popup_open);
        ui.horizontal(|ui| {
            text_entry(ui, "Folder", &mut self.text, &mut self.is_new, ui.available_width() - 84.0);
            if let Some(folder) = browse(ui, rfd::FileDialog::pick_folder) {
                self.text = folder;
            }
        });
        ui.horizontal(|ui| {
            let button = Picker::button(ui, "What to export", self.target.title(), "", 240.0);
            self.target = Picker::new("target")
                .choose(&button, Target::ALL.map(|target| Entry::new(target.title(), target)))
                .unwrap_or(self.target);
            ui.checkbox(&mut self.on_save, "Export on every save")
                .on_hover_text("A running game can then swap in each new bundle.");
        });
        ui.label(dim(self.target.help()));
        let folder = typed_path(&self.text);
        let inputs = PlanInputs { folder_text: self.text.clone(), target: self.target, revision: workspace.revision() };
        let is_current = self.planner.update(ui.ctx(), inputs, || {
            let (snapshot, folder, target) = (workspace.snapshot(), folder.clone(), self.target);
            Waiting::start("Working out the files", move |_| {
                Some(snapshot.plan_export(&folder, target).map_err(|error| error.to_string()))
            })
        });
        let plan = self.planner.plan();
        match plan {
            None => {}
            Some(Ok(Export { files, notes, .. })) => scrolling_list(ui, notes.len() + files.len(), |ui, index| {
                change_row(
                    ui,
                    match index.checked_sub(notes.len()).map(|index| &files[index]) {
                        None => ChangeRow { word: "skipped", color: theme::WARNING, text: notes[index].clone() },
                        Some((fate, path)) => ChangeRow {
                            word: fate.word(),
                            color: if *fate == Fate::Same { theme::DIM } else { theme::ACCENT },
                            text: portable(path),
                        },
                    },
                )
            }),
            Some(Err(cause)) => {
                ui.label(RichText::new(format!("It cannot be exported: {cause}.")).color(theme::WARNING));
            }
        }
        self.planner.show_progress(ui);
        // The export makes its own plan, and so need not wait for this one.
        let may_work = !is_current || plan.is_some_and(Result::is_ok);
        if may_work && !workspace.unsaved().is_empty() {
            let files = counted(workspace.unsaved().len(), "file");
            ui.label(RichText::new(format!("It includes your unsaved edits to {files}.")).color(theme::WARNING));
        }
        let chosen = buttons(ui, &["Export", "Cancel"], may_work && !self.text.trim().is_empty() && !is_picking);
        if chosen == Some("Export") {
            commands.push(Command::Export { folder, target: self.target, on_save: self.on_save });
        }
        chosen.is_none()
    }
}
