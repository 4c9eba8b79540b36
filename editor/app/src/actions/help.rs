//! The actions of the Help menu.

use egui::Key;

use super::shortcuts::bare;
use crate::state::{Action, Command, DialogRequest};

pub(super) const MENU: &[Action] = &[SHOW_SHORTCUTS, SHOW_LOG_FILE, SHOW_ABOUT];

pub const SHOW_SHORTCUTS: Action =
    Action::sending("Shortcuts and gestures", "List the keys, and what the mouse does.", || {
        Command::OpenDialog(DialogRequest::Shortcuts)
    })
    .with_keys(bare(Key::F1));

pub const SHOW_LOG_FILE: Action =
    Action::sending("Show the log file…", "Find the file to send with a bug report.", || {
        Command::OpenDialog(DialogRequest::LogFile)
    });

pub const SHOW_ABOUT: Action =
    Action::sending("About and licences…", "Show the version, and the licences of the fonts and libraries.", || {
        Command::OpenDialog(DialogRequest::About)
    });
