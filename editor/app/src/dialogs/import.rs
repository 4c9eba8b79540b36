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
use crate::state::{Command, DialogRequest, Page};
use crate::theme;
use crate::widgets::{Entry, Picker, Planner, Waiting, dim};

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
    choice: ClipChoice,
    planner: Planner<PlanInputs, Reading>,
}

/// What has been read from a file.
struct Reading {
    /// With what in it shows that its Startup counts the first active frame.
    sheet: Option<(Sheet, Option<StartupEvidence>)>,
    plan: Result<ImportPlan, String>,
}

impl Reading {
    /// `dropped` are the words that the names of a model's clips do without.
    fn of(workspace: &Workspace, path: &Path, options: &Options, dropped: &str) -> Self {
        let project = workspace.project();
        let whole = |mut plan: Plan| {
            plan.group_lines();
            ImportPlan::Whole(plan)
        };
        let mut read_sheet = None;
        let plan = match path {
            _ if !path.exists() => Err("there is no such file".into()),
            _ if Models::is_model(path) => import::clips(workspace, path, dropped).map(ImportPlan::Clips),
            _ if engines::may_hold_animations(path) => Ok(ImportPlan::Animations),
            _ if path.is_dir() => match import::tags(project, path) {
                Err(_) if !path.ends_with("Config") => Ok(ImportPlan::Animations),
                tags => tags.map(whole),
            },
            _ if import::holds_capture(path) => import::capture(workspace, path).map(whole),
            _ if import::holds_tags(path) => import::tags(project, path).map(whole),
            _ => Sheet::read(path, options).and_then(|sheet| {
                let evidence = sheet.startup_evidence(project);
                let plan = sheet.plan(project, options);
                read_sheet = Some((sheet, evidence));
                plan.map(whole)
            }),
        };
        Self { sheet: read_sheet, plan }
    }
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
    ChangeRow { word: effect.planned_word(), color, text: text.clone() }
}

impl ImportDialog {
    pub fn new(path: Option<&Path>) -> Self {
        Self { text: path.map(|path| path.display().to_string()).unwrap_or_default(), is_new: true, ..Self::default() }
    }

    /// With the same choices, and the file to be read afresh.
    pub fn reopened(self) -> Self {
        Self { is_new: true, planner: Planner::default(), ..self }
    }

    /// A relative path is looked for in the project first.
    fn path(&self, workspace: &Workspace) -> PathBuf {
        let in_project = workspace.folder().root.join(typed_path(&self.text));
        if in_project.exists() && !self.text.trim().is_empty() { in_project } else { typed_path(&self.text) }
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &Workspace, commands: &mut Vec<Command>) -> StaysOpen {
        title(ui, "Import");
        let is_picking = ui.memory(egui::Memory::any_popup_open);
        ui.label(dim(
            "A game's folder, an animation, a model, a sheet, Unreal's tags or a capture. Or drop it on the window.",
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
        let inputs = PlanInputs {
            path_text: self.text.clone(),
            dropped_words: self.choice.dropped.clone(),
            options: self.options.clone(),
            revision: workspace.revision(),
        };
        let path = self.path(workspace);
        let is_current = self.planner.update(ui.ctx(), inputs, || {
            let (snapshot, path) = (workspace.snapshot(), path.clone());
            let (options, dropped) = (self.options.clone(), self.choice.dropped.clone());
            Waiting::start("Reading the file", move |_| Some(Reading::of(&snapshot, &path, &options, &dropped)))
        });
        if let Some(Reading { sheet: Some((sheet, evidence)), .. }) = self.planner.plan() {
            worksheet_picker(ui, sheet, &mut self.options);
            column_pickers(ui, sheet, &mut self.options);
            startup_checkbox(ui, *evidence, &mut self.options);
        }
        let read_animations = Command::OpenDialog(DialogRequest::Animations(vec![path.clone()]));
        let plan = match self.planner.plan().map(|reading| &reading.plan) {
            None => None,
            Some(Ok(ImportPlan::Animations)) => {
                self.planner.show_progress(ui);
                let chosen = buttons(ui, &[READ_ANIMATIONS, "Cancel"], is_current);
                commands.extend((chosen == Some(READ_ANIMATIONS)).then_some(read_animations));
                return chosen.is_none();
            }
            Some(Ok(ImportPlan::Clips(clips))) => Some(Cow::Owned(self.choice.show(ui, &row.inner, clips))),
            Some(Ok(ImportPlan::Whole(plan))) => {
                scrolling_list(ui, plan.lines.len(), |ui, index| change_row(ui, line(&plan.lines[index])));
                Some(Cow::Borrowed(plan))
            }
            Some(Err(_)) if self.text.trim().is_empty() => None,
            Some(Err(cause)) => {
                ui.label(RichText::new(format!("It cannot be imported: {cause}.")).color(theme::WARNING));
                None
            }
        };
        if !self.planner.show_progress(ui)
            && let Some(plan) = &plan
        {
            ui.label(if plan.is_empty() { "Nothing would change.".into() } else { plan.forecast() });
        }
        let titles = if path.is_dir() { &["Import", READ_ANIMATIONS, "Cancel"][..] } else { &["Import", "Cancel"] };
        let has_changes = is_current && plan.as_ref().is_some_and(|plan| !plan.is_empty());
        let chosen = buttons(ui, titles, has_changes && !is_picking);
        commands.extend((chosen == Some(READ_ANIMATIONS)).then_some(read_animations));
        if let (Some(plan), Some("Import")) = (plan, chosen) {
            let path = typed_path(&self.text);
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            commands.extend([
                Command::Edit(format!("Import {name}"), plan.edit()),
                Command::ShowNotice(format!("Imported {name}: {}.", plan.summary())),
            ]);
            commands.extend(plan.opens.clone().map(|key| Command::Open(Page::Asset(key))));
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
