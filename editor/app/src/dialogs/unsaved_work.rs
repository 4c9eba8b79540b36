//! Dialogs that keep work from being lost: leaving, a failed save, conflicts and recovery.

use combowright_project::storage::Unsaved;
use combowright_project::wording::counted;
use combowright_project::{DiffLine, OnDisk, Workspace};
use egui::{RichText, Ui};

use super::{StaysOpen, buttons, title};
use crate::state::{Command, Leave};
use crate::wording::listed;

use crate::theme;
use crate::widgets::dim;

pub fn unsaved(ui: &mut Ui, workspace: &Workspace, leave: &Leave, commands: &mut Vec<Command>) -> StaysOpen {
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

pub fn not_saved(ui: &mut Ui, cause: &str, leave: Option<&Leave>, commands: &mut Vec<Command>) -> StaysOpen {
    title(ui, "The project was not saved");
    ui.label(combowright_project::wording::capitalised(&format!("{cause}.")));
    ui.label(dim("Your work is still here, unsaved."));
    let chosen = buttons(ui, &["Try again", "Close"], true);
    if chosen == Some("Try again") {
        commands.push(leave.cloned().map_or(Command::Save, Command::SaveAndLeave));
    }
    chosen.is_none()
}

pub fn conflicts(ui: &mut Ui, workspace: &Workspace, commands: &mut Vec<Command>) -> StaysOpen {
    let Some(key) = workspace.conflicts().next().cloned() else { return false };
    let on_disk = workspace.on_disk(&key);
    let is_deleted_here = workspace.project().document(&key).is_none();
    let heading = match on_disk {
        OnDisk::Missing => "was deleted on disk",
        OnDisk::Unreadable => "can no longer be read on disk",
        OnDisk::Readable if is_deleted_here => "changed on disk",
        OnDisk::Readable => "changed on disk too",
    };
    let hint = match on_disk {
        OnDisk::Missing => "It has unsaved edits here. Keep mine writes it again on saving.",
        OnDisk::Readable if is_deleted_here => "You have deleted it here. Keep mine deletes the file on saving.",
        OnDisk::Readable | OnDisk::Unreadable => "Choose which version to keep.",
    };
    let take_theirs = if on_disk == OnDisk::Missing { "Delete it" } else { "Take theirs" };
    title(ui, &combowright_project::wording::capitalised(&format!("{key} {heading}")));
    let others = workspace.conflicts().count() - 1;
    let more = if others > 0 { format!(" {} will follow.", counted(others, "other asset")) } else { String::new() };
    ui.label(dim(format!("{hint} Nothing is saved until you have chosen.{more}")));
    show_diff(ui, &workspace.diff(&key));
    match buttons(ui, &["Decide later", "Keep mine", take_theirs], true) {
        Some("Keep mine") => commands.push(Command::KeepMine(key)),
        Some(chosen) if chosen == take_theirs => commands.push(Command::TakeTheirs(key)),
        Some(_) => return false,
        None => {}
    }
    true
}

pub fn recover(ui: &mut Ui, unsaved: &mut Option<Unsaved>, commands: &mut Vec<Command>) -> StaysOpen {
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

/// Shows the two versions of a file, line by line.
fn show_diff(ui: &mut Ui, lines: &[DiffLine]) {
    egui::Frame::none().fill(theme::CANVAS).rounding(theme::CORNER).inner_margin(theme::GAP).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let row = ui.text_style_height(&egui::TextStyle::Monospace);
        let height = (ui.ctx().screen_rect().height() - 320.0).min(360.0);
        egui::ScrollArea::vertical()
            .auto_shrink([false, true])
            .min_scrolled_height(height)
            .max_height(height)
            .show_rows(ui, row, lines.len(), |ui, rows| {
                for line in &lines[rows] {
                    ui.add(egui::Label::new(diff_text(line)).truncate());
                }
            });
    });
}

fn diff_text(line: &DiffLine) -> RichText {
    let labelled = |whose: &str, text: &str| RichText::new(format!("{whose:7}{text}")).monospace();
    match line {
        DiffLine::Both(text) => labelled("", text).color(theme::DIM),
        DiffLine::Theirs(text) => labelled("theirs", text).color(theme::WARNING),
        DiffLine::Mine(text) => labelled("mine", text).color(theme::ACCENT),
        DiffLine::Gap => labelled("", "…").color(theme::FAINT),
    }
}
