//! What Delete, Cut, Copy and Duplicate act on.

use combowright_project::editing::graph::{TransitionKey, owner_of};
use combowright_project::wording::counted;
use combowright_project::{AssetKind, Place, Project, Segment};
use combowright_runtime::assets::Cue;

use crate::state::{Command, Page, Part, Selection};
use crate::wording::path_words;

/// What the editing keys act on.
pub(super) enum KeyTarget<'a> {
    /// The asset, nodes, transition or comment that the inspector shows.
    Subject,
    /// Items of lists, such as a hit or an augment's actions, in order. None lies inside another.
    Items(Vec<Place>),
    /// A transition window, a time to fire at or a movement cancel, which without a value of its own goes back to the default.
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

pub(super) fn last_segment(place: &Place) -> Option<&Segment> {
    place.pointer.segments().last()
}

impl<'a> KeyTarget<'a> {
    pub fn of(selection: &'a Selection) -> Self {
        match &selection.part {
            None => Self::Subject,
            Some(Part::Nothing) => Self::Nothing,
            Some(Part::Items(items)) => {
                let is_outermost = |item: &&Place| items.iter().all(|other| other == *item || !item.is_within(other));
                Self::Items(items.iter().filter(is_outermost).cloned().collect())
            }
            Some(Part::Cue(cue)) => Self::Cue(cue),
            Some(Part::Field(field)) => Self::of_field(selection, field),
        }
    }

    fn of_field(selection: &Selection, field: &'a Place) -> Self {
        // An entry of a catalog is deleted by its own button, which first shows its uses.
        if field.key.kind == AssetKind::Settings && Page::of(field).place() != Some(field.key.root()) {
            return Self::Fixed(field);
        }
        for place in enclosing(field) {
            match last_segment(&place) {
                Some(Segment::Index(_)) => return Self::Items(vec![place]),
                Some(Segment::Key(key)) if key == "window" || key == "fire" || key == "move_cancel" => {
                    return Self::Override(place);
                }
                _ => {}
            }
        }
        // A transition or a comment is small enough to be meant by any of its fields.
        let is_small = TransitionKey::of(field).is_some() || selection.comment().is_some();
        if is_small && selection.subject == Some(owner_of(field)) { Self::Subject } else { Self::Fixed(field) }
    }
}

/// Some items in words: the one by its place, or how many there are.
pub(super) fn items_words(project: &Project, items: &[Place]) -> String {
    match items {
        [item] => path_words(project, item),
        _ => counted(items.len(), "node"),
    }
}

/// The command that selects some items.
pub fn select_items(mut items: Vec<Place>) -> Command {
    items.sort();
    match items.len() {
        0 => Command::SelectPart(Some(Part::Nothing)),
        1 => Command::Inspect(items.remove(0)),
        _ => Command::SelectPart(Some(Part::Items(items))),
    }
}
