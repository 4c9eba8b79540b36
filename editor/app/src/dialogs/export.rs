//! Exporting, with a look at the files that will change.

use std::path::Path;

use combowright_project::Workspace;
use combowright_project::export::{ApiMacro, ENGINE_VERSIONS, Export, ExportOptions, Fate, Target};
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
    options: Result<ExportOptions, String>,
    revision: u64,
}

/// This dialog chooses where and what to export.
pub struct ExportDialog {
    text: String,
    is_new: bool,
    target: Target,
    api_macro: String,
    on_save: bool,
    planner: Planner<PlanInputs, Result<Export, String>>,
}

impl ExportDialog {
    pub fn new(folder: &Path, on_save: Option<Target>, api_macro: Option<&ApiMacro>) -> Self {
        Self {
            text: folder.display().to_string(),
            is_new: true,
            target: on_save.unwrap_or_default(),
            api_macro: api_macro.map(ApiMacro::to_string).unwrap_or_default(),
            on_save: on_save.is_some(),
            planner: Planner::default(),
        }
    }

    /// Returns what has been chosen, or why it cannot be used.
    fn options(&self) -> Result<ExportOptions, String> {
        let has_macro = self.target == Target::Unreal && !self.api_macro.trim().is_empty();
        let api_macro = has_macro.then(|| self.api_macro.parse::<ApiMacro>()).transpose();
        Ok(ExportOptions { target: self.target, api_macro: api_macro.map_err(|error| error.to_string())? })
    }

    fn unreal_options(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.label("API macro");
            text_entry(ui, "The module's API macro", &mut self.api_macro, &mut false, 200.0).on_hover_text(
                "Such as MYGAME_API, for the module that holds the header. Leave it empty if no other module uses the rows.",
            );
            ui.label(dim(format!("Optional. The files are written for {ENGINE_VERSIONS}.")));
        });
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
        if self.target == Target::Unreal {
            self.unreal_options(ui);
        }
        let options = self.options();
        let folder = typed_path(&self.text);
        let inputs =
            PlanInputs { folder_text: self.text.clone(), options: options.clone(), revision: workspace.revision() };
        let is_current = self.planner.update(ui.ctx(), inputs, || {
            let (snapshot, folder, options) = (workspace.snapshot(), folder.clone(), options.clone());
            Waiting::start("Working out the files", move |_| {
                Some(
                    options
                        .and_then(|options| snapshot.plan_export(&folder, options).map_err(|error| error.to_string())),
                )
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
                            word: fate.planned_word(),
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
        let may_work = options.is_ok() && (!is_current || plan.is_some_and(Result::is_ok));
        if may_work && !workspace.unsaved().is_empty() {
            let files = counted(workspace.unsaved().len(), "file");
            ui.label(RichText::new(format!("It includes your unsaved edits to {files}.")).color(theme::WARNING));
        }
        let chosen = buttons(ui, &["Export", "Cancel"], may_work && !self.text.trim().is_empty() && !is_picking);
        if chosen == Some("Export")
            && let Ok(options) = options
        {
            commands.push(Command::Export { folder, options, on_save: self.on_save });
        }
        chosen.is_none()
    }
}
