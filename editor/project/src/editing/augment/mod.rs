//! The parts of an augment, and the edits that the gestures on its canvas stand for.

mod binding;
mod giving;
mod starters;

use combowright_runtime::assets::{Action, Augment};
use combowright_runtime::{TagName, builtin};

pub use self::binding::{Source, bind, blackboard_at, unbind, written_key};
pub use self::giving::{Gift, gifts, grant_gift, loadout_gifts};
pub use self::starters::Starter;
use crate::wording::{leaf, same_tag};
use crate::{AssetKind, Edit, Key, Place, Project};

/// An event group or a listener, by its place in their list. Each is one row of the canvas.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reaction {
    Group(usize),
    Listener(usize),
}

impl Reaction {
    /// In the order in which they hear an event.
    pub fn all(augment: &Augment) -> impl Iterator<Item = Self> + use<> {
        (0..augment.events.len()).map(Self::Group).chain((0..augment.listeners.len()).map(Self::Listener))
    }

    /// The reaction that a place is, or lies in.
    pub fn of(place: &Place) -> Option<Self> {
        let [list, index, ..] = place.pointer.segments() else { return None };
        match (place.key.kind, list.key()?) {
            (AssetKind::Augment, "events") => Some(Self::Group(index.index()?)),
            (AssetKind::Augment, "listeners") => Some(Self::Listener(index.index()?)),
            _ => None,
        }
    }

    pub fn place(self, augment: &Key) -> Place {
        match self {
            Self::Group(index) => augment.at("events").at(index),
            Self::Listener(index) => augment.at("listeners").at(index),
        }
    }

    pub fn event(self, augment: &Augment) -> &TagName {
        match self {
            Self::Group(index) => &augment.events[index].on,
            Self::Listener(index) => &augment.listeners[index].on,
        }
    }

    pub fn actions(self, augment: &Augment) -> &[Action] {
        match self {
            Self::Group(index) => &augment.events[index].actions,
            Self::Listener(index) => &augment.listeners[index].actions,
        }
    }
}

/// The mutation, trigger, gate or action that a place of an augment is, or lies in. A trigger stands for its reaction.
pub fn node_of(place: &Place) -> Option<Place> {
    let keys: Vec<_> = place.pointer.segments().iter().map(|segment| segment.key()).collect();
    let depth = match keys[..] {
        _ if place.key.kind != AssetKind::Augment => return None,
        [Some("events" | "listeners"), None, Some("gates" | "actions"), None, ..] => 4,
        [Some("events" | "listeners" | "mutations"), None, ..] => 2,
        _ => return None,
    };
    Some(Place { key: place.key.clone(), pointer: place.pointer.first(depth) })
}

/// The built-in events in the order in which they are offered, each as it follows "When".
pub const EVENTS: [(&str, &str); 8] = [
    (builtin::ON_HIT, "A hit lands"),
    (builtin::ON_CRITICAL, "A critical hit lands"),
    (builtin::ON_KILL, "A target is killed"),
    (builtin::ON_EFFECT_APPLYING, "A hit is about to land"),
    (builtin::ON_ACTIVATE, "The ability starts"),
    (builtin::ON_END, "The ability ends"),
    (builtin::ON_GRANTED, "The augment is put on"),
    (builtin::ON_REMOVED, "The augment comes off"),
];

pub fn event_title(event: &str) -> String {
    match EVENTS.iter().find(|(tag, _)| same_tag(tag, event)) {
        Some((_, title)) => (*title).into(),
        None if same_tag(event, builtin::EVENT) => "Any event comes".into(),
        None if event.is_empty() => "Choose an event".into(),
        None => format!("{} comes", leaf(event)),
    }
}

/// The event for a reaction to a hit. Without combat events, the one just before the hit is the nearest.
pub fn hit_event(project: &Project) -> &'static str {
    if project.settings().combat_events { builtin::ON_HIT } else { builtin::ON_EFFECT_APPLYING }
}

/// Moves an item of a list to before `to`, in that list or another. Gives its new place, or none if it would stay.
pub fn move_item(project: &Project, from: &Place, to: &Place) -> Option<(Place, Edit)> {
    let index_of = |place: &Place| place.pointer.split_last()?.1.index();
    let list = to.parent()?;
    // Taking it out first moves up what follows it.
    let is_later = from.parent()? == list && index_of(to)? > index_of(from)?;
    let place = list.at(index_of(to)? - usize::from(is_later));
    let edit = Edit::Many(vec![Edit::Remove(from.clone()), Edit::Insert(place.clone(), project.value(from)?.clone())]);
    (place != *from).then_some((place, edit))
}
