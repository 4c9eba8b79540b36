//! The actions of the File menu.

use combowright_project::Severity;
use combowright_project::wording::counted;
use egui::Key;

use super::shortcuts::control;
use crate::state::{Action, Command, Cx, DialogRequest, Leave, Pane};

pub(super) const MENU: &[Action] = &[NEW_PROJECT, OPEN_PROJECT, SAVE, IMPORT, SYNC, EXPORT, QUIT];

pub const NEW_PROJECT: Action = Action::sending("New project…", "Make a project, empty or from a sample.", || {
    Command::OpenDialog(DialogRequest::NewProject)
})
.with_keys(control(Key::N));

pub const OPEN_PROJECT: Action =
    Action::sending("Open project…", "Open a project's folder.", || Command::OpenDialog(DialogRequest::OpenProject))
        .with_keys(control(Key::O));

pub const SAVE: Action =
    Action::sending("Save", "Write the assets that changed.", || Command::Save).with_keys(control(Key::S));

pub const IMPORT: Action = Action::sending("Import…", "Bring in animations, tags, a sheet or a capture.", || {
    Command::OpenDialog(DialogRequest::Import(None))
})
.with_keys(control(Key::I));

pub const SYNC: Action = Action::sending(
    "Sync with the engine…",
    "Take what has moved in the game's animations, or list what to move there.",
    || Command::OpenDialog(DialogRequest::Sync),
);

pub const EXPORT: Action =
    Action::in_project("Export…", "Write the bundle that the game loads.", export).with_keys(control(Key::E));

fn export(cx: &mut Cx<'_>) {
    let errors = cx.workspace.count(Severity::Error);
    // Stale problems prove nothing, and the export checks the project itself.
    if errors == 0 || cx.workspace.has_stale_problems() {
        cx.send(Command::OpenDialog(DialogRequest::Export));
    } else {
        cx.send(Command::ShowError(format!("Nothing was exported: the project has {}.", counted(errors, "error"))));
        cx.send(Command::ShowPane(Pane::Problems));
    }
}

pub const QUIT: Action =
    Action::sending("Quit", "Close the editor.", || Command::Leave(Leave::Quit)).with_keys(control(Key::Q));
