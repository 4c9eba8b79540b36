//! Revealing the log file. Its path is shown too, since some desktops have no file manager to open.

use std::path::Path;

use egui::{RichText, Ui};

use super::{StaysOpen, buttons, title};
use crate::state::Command;
use crate::theme;
use crate::widgets::dim;

pub fn show(ui: &mut Ui, file: &Path, commands: &mut Vec<Command>) -> StaysOpen {
    let path = file.display().to_string();
    let exists = file.is_file();
    title(ui, "Log file");
    ui.label(dim("Send this file with a bug report. It names your project's folders and assets, and stays on this computer until you do."));
    ui.label(&path);
    if !exists {
        ui.label(
            RichText::new("It is not there: it was deleted, or its folder cannot be written.").color(theme::WARNING),
        );
    }
    let chosen = buttons(ui, &["Open its folder", "Copy the path", "Close"], exists);
    match chosen {
        Some("Open its folder") => {
            if let Err(error) = opener::open(file.parent().unwrap_or(file)) {
                commands.push(Command::ShowError(format!("The folder of {path} could not be opened: {error}.")));
            }
        }
        Some("Copy the path") => {
            commands.push(Command::CopyText(path));
            commands.push(Command::ShowNotice("Copied.".into()));
        }
        _ => {}
    }
    chosen.is_none()
}
