//! Bringing in what a team already has. An import is first a plan, which can be looked at, and then one edit.

pub mod animations;
mod capture;
mod clips;
pub mod moves;
pub(crate) mod table;
mod tags;

pub use capture::{capture, holds_capture};
pub use clips::clips;
pub(crate) use clips::fit_to_clip;

pub use tags::{holds_tags, tags};

use crate::Edit;
use crate::document::as_id;

/// The edits that an import would make, and a report on them.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    edits: Vec<Edit>,
    pub lines: Vec<(Effect, String)>,
    /// The asset to show once it is imported, if there is just one.
    pub opens: Option<crate::Key>,
    /// How many of the first lines are notes on the whole file.
    overview_length: usize,
}

/// What one line of a plan is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    Note,
    Skipped,
    Changed,
    Added,
}

impl Effect {
    pub fn word(self) -> &'static str {
        match self {
            Self::Note => "note",
            Self::Skipped => "skipped",
            Self::Changed => "changed",
            Self::Added => "added",
        }
    }

    /// The same, for an import that has not been made yet.
    pub fn planned_word(self) -> &'static str {
        match self {
            Self::Note => "note",
            Self::Skipped => "skip",
            Self::Changed => "change",
            Self::Added => "add",
        }
    }
}

impl FromIterator<Plan> for Plan {
    fn from_iter<I: IntoIterator<Item = Plan>>(parts: I) -> Self {
        let mut whole = Self::default();
        for part in parts {
            whole.edits.extend(part.edits);
            whole.lines.extend(part.lines);
        }
        whole
    }
}

impl Plan {
    fn say(&mut self, effect: Effect, text: impl Into<String>) {
        self.lines.push((effect, text.into()));
    }

    fn change(&mut self, effect: Effect, text: impl Into<String>, edit: Edit) {
        self.say(effect, text);
        self.edits.push(edit);
    }

    /// Puts notes on the whole file before the other lines.
    fn open_with(&mut self, notes: Vec<String>) {
        self.overview_length = notes.len();
        self.lines.splice(..0, notes.into_iter().map(|note| (Effect::Note, note)));
    }

    /// Orders the lines below the notes on the whole file: what was skipped, changed and added, and then the notes.
    pub fn group_lines(&mut self) {
        self.lines[self.overview_length..].sort_by_key(|&(effect, _)| (effect == Effect::Note, effect));
    }

    /// All of its edits as one.
    pub fn edit(&self) -> Edit {
        Edit::Many(self.edits.clone())
    }

    pub fn is_empty(&self) -> bool {
        self.edits.is_empty()
    }

    pub fn count(&self, effect: Effect) -> usize {
        self.lines.iter().filter(|(known, _)| *known == effect).count()
    }

    /// Counts its lines before the import, as in "69 to add, 0 to change, 7 to skip".
    pub fn forecast(&self) -> String {
        [Effect::Added, Effect::Changed, Effect::Skipped]
            .map(|effect| format!("{} to {}", self.count(effect), effect.planned_word()))
            .join(", ")
    }

    /// Counts its lines, as in "69 added, 0 changed, 7 skipped".
    pub fn summary(&self) -> String {
        [Effect::Added, Effect::Changed, Effect::Skipped]
            .map(|effect| format!("{} {}", self.count(effect), effect.word()))
            .join(", ")
    }
}
