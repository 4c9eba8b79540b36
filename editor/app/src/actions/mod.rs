//! Everything that the menus, the palette, buttons and shortcuts offer.
//!
//! An action is defined once, beside the function that handles it, and is listed in its menu's `MENU`. A handler reads
//! through a `Cx` and queues commands, as a panel does.

mod clipboard;
mod delete;
mod edit;
mod file;
mod graph;
mod help;
mod key_target;
mod preview;
mod shortcuts;
mod solo;
mod view;

pub use clipboard::*;
pub use delete::*;
pub use edit::*;
pub use file::*;
pub use graph::*;
pub use key_target::select_items;
pub use preview::*;
pub use shortcuts::take_pressed;
pub use solo::*;
pub use view::*;

use crate::state::Action;

/// A menu of the top bar.
pub struct Menu {
    pub title: &'static str,
    pub actions: &'static [Action],
}

pub const MENUS: &[Menu] = &[
    Menu { title: "File", actions: file::MENU },
    Menu { title: "Edit", actions: edit::MENU },
    Menu { title: "View", actions: view::MENU },
    Menu { title: "Graph", actions: graph::MENU },
    Menu { title: "Preview", actions: preview::MENU },
    Menu { title: "Help", actions: help::MENU },
];

pub fn all() -> impl Iterator<Item = Action> {
    MENUS.iter().flat_map(|menu| menu.actions).copied()
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_two_actions_share_a_title_or_a_shortcut() {
        let actions: Vec<_> = super::all().collect();
        for (index, action) in actions.iter().enumerate() {
            for earlier in &actions[..index] {
                assert_ne!(action.title(), earlier.title());
                assert!(action.keys().is_none() || action.keys() != earlier.keys(), "{}", action.title());
            }
        }
    }
}
