//! What Delete, Cut, Copy and Duplicate do while a part is selected: a hit, a window, a card or a press.

use combowright_project::analysis::preview::strokes;
use combowright_project::editing::graph::{TransitionKey, owner_of};
use combowright_project::{AssetKind, Edit, Place, Segment};
use combowright_runtime::assets::Cue;
use serde_json::Value;

use super::Session;
use crate::command::Command;
use crate::panels::path_words;
use crate::preview::Transport;
use crate::selection::Part;

/// What the editing keys act on.
pub(super) enum KeyTarget<'a> {
    /// The asset, nodes, transition or comment that the inspector shows.
    Subject,
    /// An item of a list, such as a hit or a montage window.
    Item(Place),
    /// A transition window or a time to fire at, which without a value of its own goes back to the default.
    Override(Place),
    Cue(&'a Cue),
    /// A field that is always there, such as a phase boundary.
    Fixed(&'a Place),
    Nothing,
}

/// A place, and then each place that holds it, up to its asset, node or transition and without that.
fn enclosing(place: &Place) -> impl Iterator<Item = Place> {
    let owner = owner_of(place);
    std::iter::successors(Some(place.clone()), Place::parent).take_while(move |place| *place != owner)
}

fn last_segment(place: &Place) -> Option<&Segment> {
    place.pointer.segments().last()
}

impl Session {
    pub(super) fn key_target(&self) -> KeyTarget<'_> {
        match &self.selection.part {
            None => KeyTarget::Subject,
            Some(Part::Nothing) => KeyTarget::Nothing,
            Some(Part::Cue(cue)) => KeyTarget::Cue(cue),
            Some(Part::Field(field)) => self.field_target(field),
        }
    }

    fn field_target<'a>(&self, field: &'a Place) -> KeyTarget<'a> {
        // An entry of a catalog is deleted by its own button, which first shows its uses.
        if field.key.kind == AssetKind::Settings && crate::selection::Page::of(field).place() != Some(field.key.root())
        {
            return KeyTarget::Fixed(field);
        }
        for place in enclosing(field) {
            match last_segment(&place) {
                Some(Segment::Index(_)) => return KeyTarget::Item(place),
                Some(Segment::Key(key)) if key == "window" || key == "fire" => return KeyTarget::Override(place),
                _ => {}
            }
        }
        // A transition or a comment is small enough to be meant by any of its fields.
        let is_small = TransitionKey::of(field).is_some() || self.selection.comment().is_some();
        if is_small && self.selection.subject == Some(owner_of(field)) {
            KeyTarget::Subject
        } else {
            KeyTarget::Fixed(field)
        }
    }

    /// Deletes the selected part. None if the keys act on the subject.
    pub(super) fn delete_part(&self) -> Option<Vec<Command>> {
        let project = self.workspace.project();
        Some(match self.key_target() {
            KeyTarget::Subject => return None,
            KeyTarget::Nothing => Vec::new(),
            KeyTarget::Cue(cue) => self.delete_cue(cue).into_iter().collect(),
            KeyTarget::Fixed(field) => {
                let name = path_words(project, field);
                vec![Command::Complain(format!("{name} is selected, and cannot be deleted."))]
            }
            KeyTarget::Item(place) => {
                let name = path_words(project, &place);
                vec![
                    Command::Say(format!("Deleted {name}: undo brings it back.")),
                    Command::Edit(format!("Delete {name}"), Edit::Remove(place)),
                ]
            }
            KeyTarget::Override(place) => {
                let name = path_words(project, &place);
                vec![
                    Command::Say(format!("{name} is back at its default.")),
                    Command::Edit(format!("Reset {name}"), Edit::Remove(place)),
                ]
            }
        })
    }

    /// A press goes with its release.
    fn delete_cue(&self, cue: &Cue) -> Option<Command> {
        let cues = self.preview.cues()?;
        let stroke = strokes::strokes(cues).into_iter().find(|stroke| cues[stroke.cue] == *cue)?;
        let rest = stroke.removed(cues);
        Some(match self.preview.key() {
            Some(key) => Command::Edit("Delete an input".into(), strokes::set_cues(key, rest)),
            None => Command::Transport(Transport::Revise(rest)),
        })
    }

    /// Puts a copy of an item after it, and selects the copy.
    pub(super) fn duplicate_item(&self, item: &Place) -> Option<Vec<Command>> {
        let project = self.workspace.project();
        let value: Value = project.value(item)?.clone();
        let copy = item.parent()?.at(last_segment(item)?.index()? + 1);
        let name = path_words(project, item);
        Some(vec![
            Command::Edit(format!("Duplicate {name}"), Edit::Insert(copy.clone(), value)),
            Command::Inspect(copy),
            Command::Say(format!("Duplicated {name}.")),
        ])
    }
}
