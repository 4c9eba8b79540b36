//! The menus, the search for assets and commands, the project's health, and Export.

use combowright_project::analysis::preview::outcome::TestResult;
use combowright_project::wording::counted;
use combowright_project::{Code, Severity};
use egui::{Align, Align2, Layout, Rect, Sense, Ui, vec2};

use crate::actions;
use crate::state::{Action, Catalog, Command, Cx, DialogRequest, Page};
use crate::theme::{self, BODY, DIM, GAP, ROW, SMALL};
use crate::widgets::{Entry, Named, Picker, flat_button, menu_item, paint_line, primary_button};

pub fn palette() -> Picker {
    Picker::new("palette")
}

pub fn show(ui: &mut Ui, cx: &mut Cx<'_>, is_maximised: bool) {
    let bar = ui.max_rect();
    egui::menu::bar(ui, |ui| {
        ui.spacing_mut().button_padding.x = GAP;
        for menu in actions::MENUS {
            ui.menu_button(menu.title, |ui| {
                ui.set_min_width(250.0);
                ui.spacing_mut().button_padding.x = GAP;
                let room = ui.ctx().screen_rect().height() - theme::TOP_BAR - 2.0 * GAP;
                egui::ScrollArea::vertical().max_height(room).min_scrolled_height(room).show(ui, |ui| {
                    for &action in menu.actions {
                        let is_enabled = action.is_enabled(cx);
                        menu_item(ui, cx.commands, action, &title(cx.workspace, action), is_enabled);
                    }
                });
            });
        }
        if is_maximised {
            let text = format!("Bring the panels back  {}", actions::MAXIMISE.shortcut(ui.ctx()));
            if flat_button(ui, &text, theme::regular(BODY), theme::ACCENT).named("Bring the panels back").clicked() {
                cx.send(Command::Act(actions::MAXIMISE));
            }
        }
        let left = ui.cursor().left();
        let right = ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.add_space(6.0);
            if primary_button(ui, "Export").on_hover_text(actions::EXPORT.tooltip(ui.ctx())).clicked() {
                cx.send(Command::Act(actions::EXPORT));
            }
            health(ui, cx);
            ui.cursor().right()
        });
        let width = (right.inner - left - 2.0 * GAP).min(360.0);
        let x = (bar.center().x - width / 2.0).min(right.inner - GAP - width).max(left);
        search(ui, cx, Rect::from_min_size(egui::pos2(x, bar.top()), vec2(width.max(ROW), ROW)));
    });
}

fn title(workspace: &combowright_project::Workspace, action: Action) -> String {
    let step = if action == actions::UNDO {
        workspace.history().undo_label()
    } else if action == actions::REDO {
        workspace.history().redo_label()
    } else {
        None
    };
    step.map_or(action.title().into(), |step| format!("{}: {step}", action.title()))
}

/// Shows the counts of recordings, problems and conflicts, laid out from the right.
fn health(ui: &mut Ui, cx: &mut Cx<'_>) {
    ui.spacing_mut().item_spacing.x = 2.0;
    let tests: Vec<_> =
        cx.preview.test_results().iter().filter(|(_, test_result)| **test_result != TestResult::Unaccepted).collect();
    let failing =
        tests.iter().find(|(_, test_result)| **test_result != TestResult::Passes).map(|(key, _)| (*key).clone());
    if !tests.is_empty() {
        let passing = tests.iter().filter(|(_, test_result)| **test_result == TestResult::Passes).count();
        let text = match (passing, tests.len()) {
            (1, 1) => "1 recording passes".into(),
            (_, 1) => "1 recording fails".into(),
            (_, all) => format!("{passing} of {all} recordings pass"),
        };
        let button = flat_button(ui, &text, theme::regular(BODY), if failing.is_some() { theme::WARNING } else { DIM });
        if let Some(key) = failing
            && button
                .on_hover_text("Recordings whose outcome is as it was accepted. Click for the first that is not.")
                .clicked()
        {
            cx.transport(crate::state::Transport::Choose(key));
            cx.send(Command::Act(actions::SHOW_PREVIEW));
        }
    }
    if cx.workspace.has_stale_problems() {
        flat_button(ui, "Checking…", theme::regular(BODY), DIM)
            .on_hover_text("The problems are from before your last edit, until the project has been checked again.");
    }
    for severity in [Severity::Warning, Severity::Error] {
        let count = cx.workspace.count(severity);
        if flat_button(
            ui,
            &counted(count, severity.word()),
            theme::regular(BODY),
            if count > 0 { theme::severity(severity).0 } else { DIM },
        )
        .clicked()
        {
            cx.send(Command::Act(actions::SHOW_PROBLEMS));
        }
    }
    let drifted = cx.workspace.problems().iter().filter(|problem| problem.code == Code::SourceDrift).count();
    if drifted > 0
        && flat_button(ui, &format!("{drifted} changed in the engine"), theme::strong(BODY), theme::ACCENT)
            .on_hover_text("Abilities whose animations have changed. Click to see what moved, and take it.")
            .clicked()
    {
        cx.send(Command::Act(actions::SYNC));
    }
    let conflicts = cx.workspace.conflicts().count();
    if conflicts > 0
        && flat_button(ui, &counted(conflicts, "conflict"), theme::strong(BODY), theme::BAD)
            .on_hover_text("Assets with unsaved edits that were changed or deleted on disk.")
            .clicked()
    {
        cx.send(Command::OpenDialog(DialogRequest::Conflicts));
    }
    if let Some(cause) = cx.workspace.recovery().and_then(|recovery| recovery.failure()) {
        flat_button(ui, "No recovery copy", theme::strong(BODY), theme::BAD)
            .on_hover_text(format!("Save soon: {cause}."));
    }
}

fn search(ui: &mut Ui, cx: &mut Cx<'_>, rect: Rect) {
    let context = ui.ctx().clone();
    let button = ui.interact(rect, ui.id().with("palette"), Sense::click()).named(actions::PALETTE.title());
    ui.painter().rect_filled(rect, theme::CORNER, if button.hovered() { theme::HOVER } else { theme::CONTROL });
    let keys = ui.painter().text(
        rect.right_center() - vec2(GAP, 0.0),
        Align2::RIGHT_CENTER,
        actions::PALETTE.shortcut(&context),
        theme::regular(SMALL),
        DIM,
    );
    paint_line(
        ui.painter(),
        rect.left_center() + vec2(GAP, 0.0),
        Align2::LEFT_CENTER,
        actions::PALETTE.title(),
        theme::regular(BODY),
        DIM,
        keys.left() - rect.left() - 2.0 * GAP,
    );
    let chosen = palette().under(&button, |search| {
        let assets = cx.project.documents().map(|(key, _)| (Page::Asset(key.clone()), key.kind.word()));
        let pages = assets
            .chain(Catalog::ALL.map(|catalog| (Page::Catalog(catalog), "catalog")))
            .map(|(page, kind)| Entry { remark: kind.into(), ..Entry::new(page.title(), Command::Open(page)) });
        let enabled = actions::all().filter(|&action| action != actions::PALETTE && action.is_enabled(cx));
        let actions = enabled.map(|action| Entry {
            remark: action.shortcut(&context),
            ..Entry::new(action.title(), Command::Act(action))
        });
        let mut entries: Vec<_> = pages.chain(actions).filter(|entry| entry.matches(search)).collect();
        entries.sort_by_key(|entry| !entry.title.eq_ignore_ascii_case(search));
        entries
    });
    cx.commands.extend(chosen);
}
