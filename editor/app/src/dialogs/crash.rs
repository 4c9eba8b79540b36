//! Telling of a panic in background work, with a report to send.

use egui::{RichText, Ui};

use super::{StaysOpen, buttons, title};
use crate::crash::Crash;
use crate::state::Command;
use crate::theme;

pub fn show(ui: &mut Ui, crash: &Crash, commands: &mut Vec<Command>) -> StaysOpen {
    title(ui, &format!("{} failed", crash.job));
    ui.label(
        "This is a fault in Combowright, and your work is safe. Please send this report to its developers, with \
         the project if you can.",
    );
    egui::Frame::none().fill(theme::CANVAS).rounding(theme::CORNER).inner_margin(theme::GAP).show(ui, |ui| {
        ui.set_width(ui.available_width());
        egui::ScrollArea::vertical().max_height(200.0).show(ui, |ui| {
            ui.label(RichText::new(crash.summary()).monospace());
        });
    });
    match buttons(ui, &["Close", "Copy the report"], true) {
        Some("Close") => return false,
        Some(_) => {
            commands.push(Command::CopyText(crash.report()));
            commands.push(Command::ShowNotice("Copied.".into()));
        }
        None => {}
    }
    true
}
