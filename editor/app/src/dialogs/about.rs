//! The version, and the licence notices of the fonts and crates that are built in.

use std::sync::LazyLock;

use egui::{Label, RichText, Ui};

use super::parts::list_box;
use super::{StaysOpen, buttons, title};
use crate::state::Command;
use crate::widgets::dim;

/// `.ci/notices.py` writes this file.
const NOTICES: &str = include_str!("../../notices.txt");
static LINES: LazyLock<Vec<&str>> = LazyLock::new(|| NOTICES.lines().collect());

pub fn show(ui: &mut Ui, commands: &mut Vec<Command>) -> StaysOpen {
    title(ui, concat!("Combowright ", env!("CARGO_PKG_VERSION")));
    ui.label(dim("It is built with these fonts and libraries, under their own licences."));
    let height = (ui.ctx().screen_rect().height() - 280.0).min(560.0);
    let row_height = ui.text_style_height(&egui::TextStyle::Monospace);
    list_box(ui, "notices", height, row_height, LINES.len(), |ui, index| {
        ui.add(Label::new(RichText::new(LINES[index]).monospace()).truncate());
    });
    let chosen = buttons(ui, &["Close", "Copy the notices"], true);
    if chosen == Some("Copy the notices") {
        commands.push(Command::CopyText(NOTICES.into()));
        commands.push(Command::ShowNotice("Copied.".into()));
    }
    chosen.is_none()
}
