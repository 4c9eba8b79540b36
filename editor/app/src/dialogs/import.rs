//! Importing a file, with a look at what will change.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use combowright_project::Workspace;
use combowright_project::import::moves::{Options, Role, Sheet};
use combowright_project::import::{self, Effect, Plan};
use combowright_project::model::Models;
use combowright_project::wording::capitalised;
use egui::{RichText, Ui};

use super::clips::ClipChoice;
use super::paths::{browse, typed_path};
use super::{Stays, buttons, change, entry, title, well};
use crate::command::Command;
use crate::theme;
use crate::widgets::{Entry, Picker, dim};

/// The path's text, the words dropped from clips' names, a sheet's options and the project's revision.
type Stamp = (String, String, Options, u64);

#[derive(Default)]
pub struct ImportDialog {
    text: String,
    is_new: bool,
    options: Options,
    sheet: Option<Sheet>,
    choice: ClipChoice,
    found: Option<(Stamp, Result<Found, String>)>,
}

enum Found {
    Clips(Vec<(String, Plan)>),
    Whole(Plan),
}

pub(super) fn line((effect, text): &(Effect, String)) -> (&'static str, egui::Color32, String) {
    let color = match effect {
        Effect::Added => theme::GOOD,
        Effect::Changed => theme::ACCENT,
        Effect::Skipped => theme::WARNING,
        Effect::Note => theme::DIM,
    };
    (effect.word(), color, text.clone())
}

impl ImportDialog {
    pub fn new(path: Option<&Path>) -> Self {
        Self { text: path.map(|path| path.display().to_string()).unwrap_or_default(), is_new: true, ..Self::default() }
    }

    /// With the same choices, and the file to be read afresh.
    pub fn reopened(self) -> Self {
        Self { is_new: true, found: None, ..self }
    }

    /// A relative path is looked for in the project first.
    fn path(&self, workspace: &Workspace) -> PathBuf {
        let in_project = workspace.folder().root.join(typed_path(&self.text));
        if in_project.exists() && !self.text.trim().is_empty() { in_project } else { typed_path(&self.text) }
    }

    fn read(&mut self, workspace: &Workspace) -> Result<Found, String> {
        self.sheet = None;
        let path = &self.path(workspace);
        let mut plan = match path {
            _ if !path.exists() => Err("there is no such file".into()),
            _ if Models::is_model(path) => {
                return import::clips(workspace, path, &self.choice.dropped).map(Found::Clips);
            }
            _ if import::holds_tags(path) => import::tags(workspace.project(), path),
            _ => self.sheet.insert(Sheet::read(path, &self.options)?).plan(workspace.project(), &self.options),
        }?;
        // What was skipped comes straight after the notes on the whole file.
        let opening = plan.lines.iter().take(2).take_while(|(effect, _)| *effect == Effect::Note).count();
        plan.lines[opening..].sort_by_key(|&(effect, _)| (effect == Effect::Note, effect));
        Ok(Found::Whole(plan))
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &Workspace, commands: &mut Vec<Command>) -> Stays {
        title(ui, "Import");
        let is_picking = ui.memory(egui::Memory::any_popup_open);
        ui.label(dim("A glTF model, a sheet of moves, or Unreal's tags (a Config folder, an ini or a table). Or drop it on the window."));
        let row = ui.horizontal(|ui| {
            let field = entry(ui, "File", &mut self.text, &mut self.is_new, ui.available_width() - 84.0);
            let picked = browse(ui, rfd::FileDialog::pick_file);
            if field.changed() || picked.is_some() {
                (self.options.columns, self.choice) = Default::default();
            }
            picked.into_iter().for_each(|file| self.text = file);
            field
        });
        self.sheet.iter().for_each(|sheet| columns(ui, sheet, &mut self.options));
        let stamp = (self.text.clone(), self.choice.dropped.clone(), self.options.clone(), workspace.revision());
        let known =
            self.found.take().filter(|(known, _)| *known == stamp).unwrap_or_else(|| (stamp, self.read(workspace)));
        let plan = match &self.found.insert(known).1 {
            Ok(Found::Clips(clips)) => Some(Cow::Owned(self.choice.show(ui, &row.inner, clips))),
            Ok(Found::Whole(plan)) => {
                well(ui, plan.lines.len(), |ui, index| change(ui, line(&plan.lines[index])));
                Some(Cow::Borrowed(plan))
            }
            Err(_) if self.text.trim().is_empty() => None,
            Err(cause) => {
                ui.label(RichText::new(format!("It cannot be imported: {cause}.")).color(theme::WARNING));
                None
            }
        };
        plan.iter().for_each(|plan| {
            _ = ui.label(if plan.is_empty() { "Nothing would change.".into() } else { plan.summary() })
        });
        let chosen =
            buttons(ui, &["Import", "Cancel"], plan.as_ref().is_some_and(|plan| !plan.is_empty()) && !is_picking);
        if let (Some(plan), Some("Import")) = (plan, chosen) {
            let path = typed_path(&self.text);
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            commands.extend([
                Command::Say(format!("Imported {name}: {}.", plan.summary())),
                Command::Edit(format!("Import {name}"), plan.edit()),
            ]);
        }
        chosen.is_none()
    }
}

fn columns(ui: &mut Ui, sheet: &Sheet, options: &mut Options) {
    egui::Grid::new("columns").spacing([theme::GAP, 4.0]).show(ui, |ui| {
        for (index, (role, word, _)) in Role::ALL.into_iter().enumerate() {
            let title = capitalised(&word.replace('-', " "));
            ui.label(dim(&title));
            let button = Picker::button(
                ui,
                &format!("{title} column"),
                sheet.column(role).map_or("", |column| &sheet.table.header[column]),
                "None",
                140.0,
            );
            let titles = sheet
                .table
                .header
                .iter()
                .filter(|title| !title.is_empty())
                .map(|title| Entry::new(title, title.clone()));
            options.columns.extend(
                Picker::new(word)
                    .choose(&button, titles.chain([Entry::new("None", String::new())]))
                    .map(|column| (role, column)),
            );
            if index % 3 == 2 {
                ui.end_row();
            }
        }
    });
    ui.checkbox(&mut options.startup_counts_active, "Startup counts the first active frame")
        .on_hover_text("Then a startup of 5 hits on frame 5, and not on frame 6.");
}
