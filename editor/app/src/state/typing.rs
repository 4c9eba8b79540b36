//! The text that is being typed into a field.

use combowright_project::Edit;
use egui::Id;

use super::Command;

/// Text that has been typed and not confirmed. It lives outside its field, so that it counts even when the field
/// vanishes first, or the project is saved.
pub struct Typing {
    pub id: Id,
    pub text: String,
    pub label: String,
    /// What confirming it would do. None while the text is as it began.
    pub outcome: Option<Result<Edit, String>>,
    /// For a text of several lines, what it would have done when it last made sense.
    pub last_sound: Option<Edit>,
    /// Whether its field was drawn in this frame.
    pub is_shown: bool,
}

impl Typing {
    pub fn has_changes(&self) -> bool {
        self.outcome.is_some()
    }

    /// What the recovery copy should hold. A long text that is half-way through an entry keeps the entries before it.
    pub fn edit_to_recover(&self) -> Option<&Edit> {
        self.outcome.as_ref()?.as_ref().ok().or(self.last_sound.as_ref())
    }

    /// Why the text cannot be taken as it stands.
    pub fn error(&self) -> Option<&str> {
        self.outcome.as_ref()?.as_ref().err().map(String::as_str)
    }

    pub fn confirm(self) -> Option<Command> {
        Some(self.outcome?.map_or_else(Command::ShowError, |edit| Command::Typed(self.label, edit)))
    }
}
