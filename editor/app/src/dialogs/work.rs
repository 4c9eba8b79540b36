//! Dialogs that keep work from being lost: leaving, conflicts and recovery.

use combowright_project::storage::Unsaved;
use combowright_project::wording::counted;
use combowright_project::{DiffLine, OnDisk, Workspace};
use egui::{RichText, Ui};

use super::{Stays, buttons, title};
use crate::state::{Command, Leave};
use crate::wording::listed;

use crate::theme;
use crate::widgets::dim;

pub fn unsaved(ui: &mut Ui, workspace: &Workspace, leave: &Leave, commands: &mut Vec<Command>) -> Stays {
    title(ui, "Save your changes?");
    ui.label(format!("There are unsaved changes to {}.", listed(workspace.unsaved())));
    let chosen = buttons(ui, &["Save", "Cancel", "Don't save"], true);
    match chosen {
        Some("Save") => commands.push(Command::SaveAndLeave(leave.clone())),
        Some("Don't save") => commands.push(Command::LeaveWithoutSaving(leave.clone())),
        _ => {}
    }
    chosen.is_none()
}

pub fn conflicts(ui: &mut Ui, workspace: &Workspace, commands: &mut Vec<Command>) -> Stays {
    let Some(key) = workspace.conflicts().next().cloned() else { return false };
    let is_deleted_here = workspace.project().document(&key).is_none();
    let (heading, advice, take_theirs) = match workspace.on_disk(&key) {
        OnDisk::Missing => {
            ("was deleted on disk", "It has unsaved edits here. Keep mine writes it again on saving.", "Delete it")
        }
        OnDisk::Unreadable => ("can no longer be read on disk", "Choose which version to keep.", "Take theirs"),
        OnDisk::Readable if is_deleted_here => {
            ("changed on disk", "You have deleted it here. Keep mine deletes the file on saving.", "Take theirs")
        }
        OnDisk::Readable => ("changed on disk too", "Choose which version to keep.", "Take theirs"),
    };
    title(ui, &combowright_project::wording::capitalised(&format!("{key} {heading}")));
    let others = workspace.conflicts().count() - 1;
    let more = if others > 0 { format!(" {} will follow.", counted(others, "other asset")) } else { String::new() };
    ui.label(dim(format!("{advice} Nothing is saved until you have chosen.{more}")));
    egui::Frame::none().fill(theme::CANVAS).rounding(theme::CORNER).inner_margin(theme::GAP).show(ui, |ui| {
        let lines = workspace.diff(&key);
        ui.spacing_mut().item_spacing.y = 0.0;
        let (row, height) =
            (ui.text_style_height(&egui::TextStyle::Monospace), (ui.ctx().screen_rect().height() - 320.0).min(360.0));
        egui::ScrollArea::vertical()
            .auto_shrink([false, true])
            .min_scrolled_height(height)
            .max_height(height)
            .show_rows(ui, row, lines.len(), |ui, rows| {
                for line in &lines[rows] {
                    let (whose, text, color) = match line {
                        DiffLine::Both(text) => ("", text.as_str(), theme::DIM),
                        DiffLine::Theirs(text) => ("theirs", text.as_str(), theme::WARNING),
                        DiffLine::Mine(text) => ("mine", text.as_str(), theme::ACCENT),
                        DiffLine::Gap => ("", "…", theme::FAINT),
                    };
                    ui.add(
                        egui::Label::new(RichText::new(format!("{whose:7}{text}")).monospace().color(color)).truncate(),
                    );
                }
            });
    });
    match buttons(ui, &["Decide later", "Keep mine", take_theirs], true) {
        Some("Keep mine") => commands.push(Command::KeepMine(key)),
        Some(chosen) if chosen == take_theirs => commands.push(Command::TakeTheirs(key)),
        Some(_) => return false,
        None => {}
    }
    true
}

pub fn recover(ui: &mut Ui, unsaved: &mut Option<Unsaved>, commands: &mut Vec<Command>) -> Stays {
    title(ui, "Recover unsaved work?");
    ui.label(format!(
        "The editor last closed with unsaved changes to {}.",
        listed(unsaved.iter().flat_map(Unsaved::keys))
    ));
    ui.label(dim("Recovering brings them back as edits. No file of the project changes until you save."));
    let chosen = buttons(ui, &["Recover", "Decide later", "Discard"], true);
    match chosen.zip(unsaved.take_if(|_| chosen.is_some())) {
        Some(("Recover", unsaved)) => commands.push(Command::Recover(unsaved.into())),
        Some(("Discard", unsaved)) => commands.push(Command::DiscardRecovery(unsaved.into())),
        _ => {}
    }
    chosen.is_none()
}
