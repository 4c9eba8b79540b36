//! A recording's page: its presses as text, its opponents, and how it stands as a test.

use combowright_project::Key;
use combowright_project::analysis::preview::outcome::TestResult;
use combowright_project::analysis::preview::{notation, strokes};
use combowright_runtime::assets::Recording;
use egui::{KeyboardShortcut, Modifiers, RichText, Ui};

use crate::actions;
use crate::state::{Command, Cx, Page, Transport};
use crate::theme::{self, GAP, SMALL};
use crate::widgets::{TextField, caption, dim};

const EXAMPLES: [(&str, &str); 5] = [
    ("0 light; 36f light", "Taps, at a time in seconds, frames or milliseconds."),
    ("+20f heavy 1s", "A hold, 20 frames after the entry before it."),
    ("1.2 forward+light", "With a direction, or another input as a chord."),
    ("0.5 back; 0.6 neutral", "The stick alone."),
    ("0 press Block; 2 release Block", "Down and up, apart."),
];

pub fn show(ui: &mut Ui, cx: &mut Cx<'_>, key: &Key) {
    let project = cx.project;
    let Some(recording) = project.recording(&key.id) else { return };
    ui.set_max_width(ui.available_width().min(760.0));
    let capture = recording.capture.as_deref().filter(|_| recording.others.is_empty());
    // A capture has so many presses that what is said of it must stand above them.
    if let Some(capture) = capture {
        super::capture::show(ui, cx, key, capture);
        ui.add_space(2.0 * GAP);
        as_test(ui, cx, key, recording);
        ui.add_space(2.0 * GAP);
        return presses(ui, cx, key, recording);
    }
    presses(ui, cx, key, recording);
    if cx.selection.page != Some(Page::Arena) {
        ui.add_space(2.0 * GAP);
        fight(ui, cx, key, recording);
    }
    ui.add_space(2.0 * GAP);
    as_test(ui, cx, key, recording);
}

fn presses(ui: &mut Ui, cx: &mut Cx<'_>, key: &Key, recording: &Recording) {
    let project = cx.project;
    let field = TextField {
        lines: 3,
        ..TextField::new((key, "notation"), "Notation", notation::write(project, &recording.inputs))
            .remark("Type them here, or double-click the Presses lane below.")
    };
    ui.horizontal(|ui| {
        ui.label(caption("Presses and directions"));
        if cx.typing.as_ref().is_some_and(|typing| typing.id == field.id && typing.has_changes()) {
            let keys = ui.ctx().format_shortcut(&KeyboardShortcut::new(Modifiers::COMMAND, egui::Key::Enter));
            ui.label(
                RichText::new(format!("{keys} or a click elsewhere plays them.")).size(SMALL).color(theme::ACCENT),
            );
        }
    });
    field.show(ui, cx, |text| Ok(strokes::set_cues(key, notation::read(project, text, &recording.inputs)?)));
    egui::Grid::new("examples").min_row_height(18.0).spacing([24.0, 2.0]).show(ui, |ui| {
        for (example, meaning) in EXAMPLES {
            ui.label(example);
            ui.label(dim(meaning));
            ui.end_row();
        }
    });
}

fn as_test(ui: &mut Ui, cx: &mut Cx<'_>, key: &Key, recording: &Recording) {
    ui.label(caption("As a test"));
    let test_result = cx.preview.test_results().get(key).unwrap_or(&TestResult::Unaccepted);
    ui.label(match test_result {
        TestResult::Unaccepted => dim("Accept its outcome, and every edit will check that it still holds."),
        TestResult::Passes => RichText::new("It does what was accepted.").color(theme::GOOD),
        TestResult::Changed { difference, .. } => {
            RichText::new(format!("Not as accepted: {difference}.")).color(theme::WARNING)
        }
        TestResult::Unplayable(cause) => RichText::new(format!("It cannot be played: {cause}.")).color(theme::BAD),
    });
    ui.horizontal(|ui| {
        if *test_result != TestResult::Passes
            && ui
                .button(actions::ACCEPT_OUTCOME.title())
                .on_hover_text(actions::ACCEPT_OUTCOME.tooltip(ui.ctx()))
                .clicked()
        {
            cx.transport(Transport::Choose(key.clone()));
            cx.send(Command::Act(actions::ACCEPT_OUTCOME));
        }
        if recording.accepted.is_some() && ui.button("Stop testing it").clicked() {
            cx.edit("Stop testing", combowright_project::Edit::Remove(key.at("accepted")));
        }
    });
}

/// The way to the arena.
fn fight(ui: &mut Ui, cx: &mut Cx<'_>, key: &Key, recording: &Recording) {
    ui.label(caption("As a fight"));
    if recording.others.is_empty() {
        ui.label(dim("Its hits land on a stand-in. Against an opponent, reach, knockback and poise count too."));
        crate::panels::arena::add_opponent(ui, cx, key, recording);
    } else if ui.button("Show it in the arena").clicked() {
        cx.transport(Transport::Choose(key.clone()));
        cx.send(Command::Open(Page::Arena));
    }
}
