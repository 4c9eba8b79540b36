//! The type of an action. The actions themselves are defined in the `actions` module.

use egui::KeyboardShortcut;

use super::{Command, Cx};
use crate::wording::with_key_names;

/// Something that the user can do from a menu, the palette, a button or a shortcut.
#[derive(Clone, Copy)]
pub struct Action {
    title: &'static str,
    help: &'static str,
    keys: Option<KeyboardShortcut>,
    is_enabled: fn(&Cx<'_>) -> bool,
    handler: Handler,
}

/// What an action does.
#[derive(Clone, Copy)]
enum Handler {
    /// It always queues the same command, and so needs no open project.
    Send(fn() -> Command),
    /// It reads the open project, and queues commands as a panel would.
    InProject(fn(&mut Cx<'_>)),
}

/// No two actions share a title.
impl PartialEq for Action {
    fn eq(&self, other: &Self) -> bool {
        self.title == other.title
    }
}

impl Action {
    /// Defines an action that always queues the same command.
    pub const fn sending(title: &'static str, help: &'static str, command: fn() -> Command) -> Self {
        Self { title, help, keys: None, is_enabled: |_| true, handler: Handler::Send(command) }
    }

    /// Defines an action whose commands depend on the open project.
    pub const fn in_project(title: &'static str, help: &'static str, handler: fn(&mut Cx<'_>)) -> Self {
        Self { title, help, keys: None, is_enabled: |_| true, handler: Handler::InProject(handler) }
    }

    pub const fn with_keys(self, keys: KeyboardShortcut) -> Self {
        Self { keys: Some(keys), ..self }
    }

    pub const fn enabled_if(self, is_enabled: fn(&Cx<'_>) -> bool) -> Self {
        Self { is_enabled, ..self }
    }

    pub fn title(self) -> &'static str {
        self.title
    }

    pub fn keys(self) -> Option<KeyboardShortcut> {
        self.keys
    }

    /// The shortcut in words, or nothing.
    pub fn shortcut(self, context: &egui::Context) -> String {
        self.keys.map(|keys| context.format_shortcut(&keys)).unwrap_or_default()
    }

    pub fn tooltip(self, context: &egui::Context) -> String {
        format!("{}  {}", with_key_names(context, self.help), self.shortcut(context)).trim_end().into()
    }

    pub fn is_enabled(self, cx: &Cx<'_>) -> bool {
        (self.is_enabled)(cx)
    }

    /// Queues the action's commands, if it is enabled.
    pub fn run(self, cx: &mut Cx<'_>) {
        if !self.is_enabled(cx) {
            return;
        }
        match self.handler {
            Handler::Send(command) => cx.send(command()),
            Handler::InProject(handler) => handler(cx),
        }
    }

    /// What the action does while no project is open.
    pub fn command_without_project(self) -> Option<Command> {
        match self.handler {
            Handler::Send(command) => Some(command()),
            Handler::InProject(_) => None,
        }
    }
}
