//! Keyboard shortcuts: how they are written, and which were pressed.

use egui::{Key, KeyboardShortcut, Modifiers};

use super::{COPY, CUT, DELETE, LARGER_INTERFACE, PASTE, REDO, SELECT_ALL, UNDO};
use crate::state::Action;

pub(super) const fn bare(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::NONE, key)
}

pub(super) const fn control(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND, key)
}

pub(super) const fn shifted(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::SHIFT, key)
}

pub(super) const fn control_shifted(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND.plus(Modifiers::SHIFT), key)
}

/// Second shortcuts, which the menus do not show.
const ALTERNATIVES: [(Action, KeyboardShortcut); 2] = [(REDO, control(Key::Y)), (LARGER_INTERFACE, control(Key::Plus))];

/// Whether a shortcut is one that a text field has no use for.
fn works_while_typing(action: Action, keys: KeyboardShortcut) -> bool {
    matches!(keys.logical_key, Key::F1 | Key::F11)
        || (keys.modifiers.command && ![UNDO, REDO, SELECT_ALL].contains(&action))
}

/// Takes the shortcuts that were pressed out of the frame's input, and gives their actions.
pub fn take_pressed(context: &egui::Context, is_typing: bool) -> Vec<Action> {
    let listed = super::all().filter_map(|action| Some((action, action.keys()?)));
    let mut shortcuts: Vec<_> = listed.chain(ALTERNATIVES).collect();
    // The key that a Mac calls Delete arrives as Backspace.
    if context.os() == egui::os::OperatingSystem::Mac {
        shortcuts.push((DELETE, bare(Key::Backspace)));
    }
    // The keys of these come as events of their own.
    shortcuts.retain(|(action, _)| ![CUT, COPY, PASTE].contains(action));
    if is_typing {
        shortcuts.retain(|&(action, keys)| works_while_typing(action, keys));
    }
    // A shortcut also matches with Shift held, so those that ask for it are tried first.
    shortcuts.sort_by_key(|(_, keys)| !keys.modifiers.shift);
    let mut pressed = Vec::new();
    for (action, keys) in shortcuts {
        let count = context.input_mut(|input| input.count_and_consume_key(keys.modifiers, keys.logical_key));
        pressed.extend(std::iter::repeat_n(action, count));
    }
    pressed
}
