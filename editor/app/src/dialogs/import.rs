//! Importing a file, with a look at what will change.

use std::path::Path;

use combowright_project::Workspace;
use combowright_project::import::{self, Effect, Plan};
use egui::{RichText, Ui};

use super::paths::typed_path;
use super::{Stays, buttons, entry, title};
use crate::command::Command;
use crate::theme;
use crate::widgets::dim;

pub struct ImportDialog {
    text: String,
    is_new: bool,
    /// For the text and the project's revision that it was made from.
    plan: Option<((String, u64), Result<Plan, String>)>,
}

impl ImportDialog {
    pub fn new(path: Option<&Path>) -> Self {
        Self { text: path.map(|path| path.display().to_string()).unwrap_or_default(), is_new: true, plan: None }
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &Workspace, commands: &mut Vec<Command>) -> Stays {
        title(ui, "Import");
        ui.label(dim("A glTF or GLB model. You can also drop the file on the window."));
        ui.horizontal(|ui| {
            entry(ui, "File", &mut self.text, &mut self.is_new, ui.available_width() - 84.0);
            if let Some(file) = ui.button("Browse…").clicked().then(|| rfd::FileDialog::new().pick_file()).flatten() {
                self.text = file.display().to_string();
            }
        });
        let (path, stamp) = (typed_path(&self.text), (self.text.clone(), workspace.revision()));
        self.plan.take_if(|(known, _)| *known != stamp);
        let (_, plan) = self.plan.get_or_insert_with(|| (stamp, import::clips(workspace, &path)));
        match plan {
            Ok(plan) => lines(ui, plan),
            Err(_) if self.text.trim().is_empty() => {}
            Err(cause) => _ = ui.label(RichText::new(format!("It cannot be imported: {cause}.")).color(theme::WARNING)),
        }
        let chosen = buttons(ui, &["Import", "Cancel"], plan.as_ref().is_ok_and(|plan| !plan.is_empty()));
        if let (Ok(plan), Some("Import")) = (plan, chosen) {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            commands.extend([
                Command::Say(format!("Imported {name}: {}.", plan.summary())),
                Command::Edit(format!("Import {name}"), plan.edit()),
            ]);
        }
        chosen.is_none()
    }
}

fn lines(ui: &mut Ui, plan: &mut Plan) {
    ui.label(if plan.is_empty() { "Nothing would change.".into() } else { plan.summary() });
    plan.lines.sort_by_key(|&(effect, _)| effect);
    egui::Frame::none().fill(theme::CANVAS).rounding(theme::CORNER).inner_margin(theme::GAP).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let height = (ui.ctx().screen_rect().height() - 480.0).clamp(96.0, 280.0);
        egui::ScrollArea::vertical()
            .auto_shrink([false, true])
            .min_scrolled_height(height)
            .max_height(height)
            .show_rows(ui, theme::ROW, plan.lines.len(), |ui, rows| {
                for (effect, text) in &plan.lines[rows] {
                    let color = match effect {
                        Effect::Added => theme::GOOD,
                        Effect::Changed => theme::ACCENT,
                        Effect::Skipped => theme::WARNING,
                        Effect::Note => theme::DIM,
                    };
                    ui.horizontal(|ui| {
                        ui.add_sized([56.0, theme::ROW], egui::Label::new(RichText::new(effect.word()).color(color)));
                        ui.add(egui::Label::new(text).truncate());
                    });
                }
            });
    });
}
