//! Dialogs that ask for a folder. Each has a field to type it in, since on some desktops the system's chooser answers
//! "cancelled" at once.

use std::path::{Path, PathBuf};

use combowright_project::SETTINGS_FILE;
use combowright_project::editing::starters;
use combowright_project::storage::Folder;
use egui::{RichText, Ui};

use super::{StaysOpen, buttons, text_entry, title};
use crate::embedded::Embedded;
use crate::state::{Command, Leave};
use crate::theme;
use crate::widgets::{Entry, Picker, dim};

/// This says what a folder is being asked for.
pub enum Purpose {
    /// From this sample, or empty.
    New(Option<&'static str>),
    Open,
}

/// This dialog asks for a project's folder.
pub struct PathDialog {
    purpose: Purpose,
    text: String,
    is_new: bool,
    error_text: String,
}

impl PathDialog {
    pub fn new(purpose: Purpose, path: Option<&Path>) -> Self {
        Self {
            purpose,
            text: path.map(|path| path.display().to_string()).unwrap_or_default(),
            is_new: true,
            error_text: String::new(),
        }
    }

    pub fn show(&mut self, ui: &mut Ui, embedded: Embedded, commands: &mut Vec<Command>) -> StaysOpen {
        let verb = match self.purpose {
            Purpose::New(_) => "Create",
            Purpose::Open => "Open",
        };
        let (heading, hint) = match self.purpose {
            Purpose::New(_) => ("New project", "A folder that is empty, or not there yet."),
            Purpose::Open => ("Open project", "The folder that holds combowright.json."),
        };
        title(ui, heading);
        ui.label(dim(hint));
        ui.horizontal(|ui| {
            if text_entry(ui, "Folder", &mut self.text, &mut self.is_new, ui.available_width() - 84.0).changed() {
                self.error_text.clear();
            }
            if ui.button("Browse…").clicked() {
                match rfd::FileDialog::new().set_title(heading).set_directory(typed_path(&self.text)).pick_folder() {
                    Some(folder) => self.text = folder.display().to_string(),
                    None => self.error_text = "No folder was chosen. You can also type or paste its path.".into(),
                }
            }
        });
        let mut is_picking = false;
        if let Purpose::New(sample) = &mut self.purpose {
            is_picking = ui.memory(egui::Memory::any_popup_open);
            let button = Picker::button(
                ui,
                "Start from",
                &sample.map_or("An empty project".into(), |name| format!("The {name} sample")),
                "",
                240.0,
            );
            let samples = embedded.sample_names().into_iter().map(|name| Entry::new(name, Some(name)));
            *sample = Picker::new("sample")
                .choose(&button, [Entry::new("Empty", None)].into_iter().chain(samples))
                .unwrap_or(*sample);
        }
        if !self.error_text.is_empty() {
            ui.label(RichText::new(&self.error_text).color(theme::WARNING));
        }
        match buttons(ui, &[verb, "Cancel"], !self.text.trim().is_empty() && !is_picking) {
            Some("Cancel") => false,
            Some(_) => match self.execute(embedded) {
                Ok(command) => {
                    commands.push(command);
                    false
                }
                Err(error) => {
                    log::warn!("{heading}: {error:#}");
                    self.error_text = format!("{error:#}.");
                    true
                }
            },
            None => true,
        }
    }

    fn execute(&self, embedded: Embedded) -> anyhow::Result<Command> {
        let path = typed_path(&self.text);
        match self.purpose {
            Purpose::New(Some(sample)) => embedded.create_sample(sample, &path)?,
            Purpose::New(None) => {
                Folder::create(&path, &starters::project(&path.file_name().unwrap_or_default().to_string_lossy()))?
            }
            Purpose::Open => anyhow::ensure!(
                path.join(SETTINGS_FILE).is_file() || path.ends_with(SETTINGS_FILE),
                "There is no {SETTINGS_FILE} in {}",
                path.display()
            ),
        }
        Ok(Command::Leave(Leave::Open(path)))
    }
}

/// As people type and paste them: in quotes, or from the home folder.
pub(super) fn typed_path(text: &str) -> PathBuf {
    let text = text.trim().trim_matches('"');
    let from_home =
        text.strip_prefix("~/").zip(directories::UserDirs::new()).map(|(rest, folders)| folders.home_dir().join(rest));
    from_home.unwrap_or_else(|| text.into())
}

/// The button beside a typed path. Gives the path that was chosen, as text.
pub(super) fn browse(ui: &mut Ui, pick: fn(rfd::FileDialog) -> Option<PathBuf>) -> Option<String> {
    let button = ui
        .button("Browse…")
        .on_hover_text("Some desktops have no file chooser. If none opens, type or paste the path.");
    button.clicked().then(rfd::FileDialog::new).and_then(pick).map(|path| path.display().to_string())
}
