//! Importing a file, with a look at what will change.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use combowright_project::import::moves::{Options, Role, Sheet, StartupEvidence};
use combowright_project::import::{self, Effect, Plan};
use combowright_project::model::Models;
use combowright_project::wording::capitalised;
use combowright_project::{Workspace, engines};
use egui::{RichText, Ui};

use super::clips::ClipChoice;
use super::paths::{browse, typed_path};
use super::{ChangeRow, StaysOpen, buttons, change_row, scrolling_list, text_entry, title};
use crate::state::{Command, DialogRequest};
use crate::theme;
use crate::widgets::{Entry, Picker, dim};

const READ_ANIMATIONS: &str = "Read its animations";

/// All that an import's plan depends on.
#[derive(PartialEq)]
struct PlanInputs {
    path_text: String,
    dropped_words: String,
    options: Options,
    revision: u64,
}

/// This dialog chooses a file to import, and shows what it would change.
#[derive(Default)]
pub struct ImportDialog {
    text: String,
    is_new: bool,
    options: Options,
    sheet: Option<Sheet>,
    /// What in the sheet shows that its Startup counts the first active frame.
    startup_evidence: Option<StartupEvidence>,
    choice: ClipChoice,
    found: Option<(PlanInputs, Result<ImportPlan, String>)>,
}

/// This is what importing a file would do: one plan for each clip of a model, or one for the whole file.
enum ImportPlan {
    Clips(Vec<(String, Plan)>),
    Whole(Plan),
    /// It is for the dialog that reads a game's animations.
    Animations,
}

pub(super) fn line((effect, text): &(Effect, String)) -> ChangeRow {
    let color = match effect {
        Effect::Added => theme::GOOD,
        Effect::Changed => theme::ACCENT,
        Effect::Skipped => theme::WARNING,
        Effect::Note => theme::DIM,
    };
    ChangeRow { word: effect.word(), color, text: text.clone() }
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

    fn read(&mut self, workspace: &Workspace) -> Result<ImportPlan, String> {
        self.sheet = None;
        let path = &self.path(workspace);
        let mut plan = match path {
            _ if !path.exists() => Err("there is no such file".into()),
            _ if Models::is_model(path) => {
                return import::clips(workspace, path, &self.choice.dropped).map(ImportPlan::Clips);
            }
            _ if engines::may_hold_animations(path) => return Ok(ImportPlan::Animations),
            _ if path.is_dir() => match import::tags(workspace.project(), path) {
                Err(_) if !path.ends_with("Config") => return Ok(ImportPlan::Animations),
                tags => tags,
            },
            _ if import::holds_tags(path) => import::tags(workspace.project(), path),
            _ => {
                let sheet = self.sheet.insert(Sheet::read(path, &self.options)?);
                self.startup_evidence = sheet.startup_evidence(workspace.project());
                sheet.plan(workspace.project(), &self.options)
            }
        }?;
        plan.group_lines();
        Ok(ImportPlan::Whole(plan))
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &Workspace, commands: &mut Vec<Command>) -> StaysOpen {
        title(ui, "Import");
        let is_picking = ui.memory(egui::Memory::any_popup_open);
        ui.label(dim(
            "A game's folder, an animation, a model, a sheet of moves, or Unreal's tags. Or drop it on the window.",
        ));
        let row = ui.horizontal(|ui| {
            let field = text_entry(ui, "File", &mut self.text, &mut self.is_new, ui.available_width() - 164.0);
            let file = browse(ui, rfd::FileDialog::pick_file);
            let folder = ui.button("Folder…").clicked().then(|| rfd::FileDialog::new().pick_folder()).flatten();
            let picked = file.or(folder.map(|folder| folder.display().to_string()));
            if field.changed() || picked.is_some() {
                self.options.columns.clear();
                self.options.worksheet = None;
                self.choice = ClipChoice::default();
            }
            if let Some(file) = picked {
                self.text = file;
            }
            field
        });
        if let Some(sheet) = &self.sheet {
            worksheet_picker(ui, sheet, &mut self.options);
            column_pickers(ui, sheet, &mut self.options);
            startup_checkbox(ui, self.startup_evidence, &mut self.options);
        }
        let inputs = PlanInputs {
            path_text: self.text.clone(),
            dropped_words: self.choice.dropped.clone(),
            options: self.options.clone(),
            revision: workspace.revision(),
        };
        let known =
            self.found.take().filter(|(known, _)| *known == inputs).unwrap_or_else(|| (inputs, self.read(workspace)));
        let path = self.path(workspace);
        let read_animations = Command::OpenDialog(DialogRequest::Animations(vec![path.clone()]));
        let plan = match &self.found.insert(known).1 {
            Ok(ImportPlan::Animations) => {
                let chosen = buttons(ui, &[READ_ANIMATIONS, "Cancel"], true);
                commands.extend((chosen == Some(READ_ANIMATIONS)).then_some(read_animations));
                return chosen.is_none();
            }
            Ok(ImportPlan::Clips(clips)) => Some(Cow::Owned(self.choice.show(ui, &row.inner, clips))),
            Ok(ImportPlan::Whole(plan)) => {
                scrolling_list(ui, plan.lines.len(), |ui, index| change_row(ui, line(&plan.lines[index])));
                Some(Cow::Borrowed(plan))
            }
            Err(_) if self.text.trim().is_empty() => None,
            Err(cause) => {
                ui.label(RichText::new(format!("It cannot be imported: {cause}.")).color(theme::WARNING));
                None
            }
        };
        if let Some(plan) = &plan {
            ui.label(if plan.is_empty() { "Nothing would change.".into() } else { plan.summary() });
        }
        let titles = if path.is_dir() { &["Import", READ_ANIMATIONS, "Cancel"][..] } else { &["Import", "Cancel"] };
        let chosen = buttons(ui, titles, plan.as_ref().is_some_and(|plan| !plan.is_empty()) && !is_picking);
        commands.extend((chosen == Some(READ_ANIMATIONS)).then_some(read_animations));
        if let (Some(plan), Some("Import")) = (plan, chosen) {
            let path = typed_path(&self.text);
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            commands.extend([
                Command::ShowNotice(format!("Imported {name}: {}.", plan.summary())),
                Command::Edit(format!("Import {name}"), plan.edit()),
            ]);
        }
        chosen.is_none()
    }
}

/// Offers the sheets of a workbook that has several.
fn worksheet_picker(ui: &mut Ui, sheet: &Sheet, options: &mut Options) {
    let worksheets = &sheet.table.worksheets;
    let Some(current) = sheet.table.worksheet.as_ref().filter(|_| worksheets.len() > 1) else { return };
    ui.horizontal(|ui| {
        ui.label(dim("Sheet"));
        let button = Picker::button(ui, "Sheet of the workbook", current, "", 240.0);
        let entries = worksheets.iter().map(|worksheet| {
            let title =
                if worksheet.is_hidden { format!("{} (hidden)", worksheet.name) } else { worksheet.name.clone() };
            Entry::new(title, worksheet.name.clone())
        });
        if let Some(name) = Picker::new("worksheet").choose(&button, entries) {
            options.worksheet = Some(name);
            options.columns.clear();
        }
    });
}

fn column_pickers(ui: &mut Ui, sheet: &Sheet, options: &mut Options) {
    const PICKERS_IN_A_ROW: usize = 3;
    egui::Grid::new("columns").spacing([theme::GAP, 4.0]).show(ui, |ui| {
        for roles in Role::ALL.chunks(PICKERS_IN_A_ROW) {
            for &role in roles {
                column_picker(ui, sheet, role, options);
            }
            ui.end_row();
        }
    });
}

fn column_picker(ui: &mut Ui, sheet: &Sheet, role: Role, options: &mut Options) {
    let label = capitalised(&role.word().replace('-', " "));
    ui.label(dim(&label));
    let current = sheet.column(role).map(|column| sheet.column_name(column)).unwrap_or_default();
    let button = Picker::button(ui, &format!("{label} column"), &current, "None", 140.0);
    let titles = sheet.table.header.iter().filter(|title| !title.is_empty());
    let entries = titles.map(|title| Entry::new(title, title.clone())).chain([Entry::new("None", String::new())]);
    if let Some(column) = Picker::new(role.word()).choose(&button, entries) {
        options.columns.insert(role, column);
        // The choice is of this sheet's columns, and must not make another sheet look better.
        options.worksheet.clone_from(&sheet.table.worksheet);
    }
}

/// Where the sheet shows how its Startup counts, there is nothing to choose.
fn startup_checkbox(ui: &mut Ui, evidence: Option<StartupEvidence>, options: &mut Options) {
    const LABEL: &str = "Startup counts the first active frame";
    match evidence {
        Some(evidence) => ui
            .add_enabled(false, egui::Checkbox::new(&mut true, LABEL))
            .on_disabled_hover_text(format!("{} shows that it does.", evidence.subject())),
        None => ui
            .checkbox(&mut options.startup_counts_active, LABEL)
            .on_hover_text("Then a startup of 5 hits on frame 5, and not on frame 6."),
    };
}
