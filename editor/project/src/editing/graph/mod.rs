//! A combo as a graph: its nodes and transitions, and where each stands in the asset.

mod edits;
mod inserting;
mod labels;
mod layout;
mod multi_edit;
mod sharing;

use combowright_runtime::assets::{Combo, Position, Transition};
use combowright_runtime::{Library, NodeName, TransitionRef, TransitionSource};
pub use edits::Graph;
pub(crate) use edits::random_id;
pub use labels::{Label, direction_words};
pub use layout::positions;
pub use multi_edit::MultiEdit;
pub use sharing::{AbilityUser, ability_users, count_ability_users};

use crate::{AssetKind, Key, Place, Segment};

/// A node of a combo's graph.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Node {
    /// The starting handshake.
    Entry,
    AnyStep,
    Step(NodeName),
    End(NodeName),
}

/// One transition, by where it is listed.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TransitionKey {
    pub from: Node,
    pub index: usize,
}

impl Node {
    /// The nodes that a combo's canvas shows. "Any step" is there once it has a transition or a position.
    pub fn all(combo: &Combo) -> impl Iterator<Item = Self> {
        let any_step = (!combo.any_step.is_empty() || combo.any_step_position.is_some()).then_some(Self::AnyStep);
        let steps = combo.steps.keys().cloned().map(Self::Step);
        let ends = combo.ends.keys().cloned().map(Self::End);
        [Self::Entry].into_iter().chain(any_step).chain(steps).chain(ends)
    }

    /// The node that a transition's `to` means.
    pub fn named(combo: &Combo, name: &NodeName) -> Option<Self> {
        let step = combo.steps.contains_key(name).then(|| Self::Step(name.clone()));
        step.or_else(|| combo.ends.contains_key(name).then(|| Self::End(name.clone())))
    }

    /// The node that a place is, or lies in.
    pub fn of(place: &Place) -> Option<Self> {
        let mut keys = place.pointer.segments().iter().map(Segment::key);
        match keys.next().flatten().filter(|_| place.key.kind == AssetKind::Combo)? {
            "entry" => Some(Self::Entry),
            "any_step" => Some(Self::AnyStep),
            "steps" => Some(Self::Step(keys.next()??.into())),
            "ends" => Some(Self::End(keys.next()??.into())),
            _ => None,
        }
    }

    /// The id by which transitions lead to it, if they can.
    pub fn id(&self) -> Option<&NodeName> {
        if let Self::Step(id) | Self::End(id) = self { Some(id) } else { None }
    }

    pub fn title(&self) -> &str {
        match self {
            Self::Entry => "Handshake",
            Self::AnyStep => "Any step",
            Self::Step(id) | Self::End(id) => id,
        }
    }

    pub fn place(&self, combo: &Key) -> Place {
        match self {
            Self::Entry => combo.at("entry"),
            Self::AnyStep => combo.at("any_step"),
            Self::Step(id) => combo.at("steps").at(id),
            Self::End(id) => combo.at("ends").at(id),
        }
    }

    pub fn transitions_place(&self, combo: &Key) -> Place {
        if self.id().is_some() { self.place(combo).at("transitions") } else { self.place(combo) }
    }

    pub fn position_place(&self, combo: &Key) -> Place {
        match self {
            Self::Entry => combo.at("entry_position"),
            Self::AnyStep => combo.at("any_step_position"),
            Self::Step(_) | Self::End(_) => self.place(combo).at("position"),
        }
    }

    pub fn transitions<'a>(&self, combo: &'a Combo) -> &'a [Transition] {
        match self {
            Self::Entry => &combo.entry,
            Self::AnyStep => &combo.any_step,
            Self::Step(id) => combo.steps.get(id).map_or(&[], |step| &step.transitions),
            Self::End(_) => &[],
        }
    }

    /// The position that the file gives it.
    pub fn position(&self, combo: &Combo) -> Option<Position> {
        match self {
            Self::Entry => combo.entry_position,
            Self::AnyStep => combo.any_step_position,
            Self::Step(id) => combo.steps.get(id)?.position,
            Self::End(id) => combo.ends.get(id)?.position,
        }
    }
}

impl TransitionKey {
    pub fn all(combo: &Combo) -> impl Iterator<Item = (Self, &Transition)> {
        Node::all(combo).flat_map(|from| {
            let transitions = from.transitions(combo).iter().enumerate();
            transitions.map(move |(index, transition)| (Self { from: from.clone(), index }, transition))
        })
    }

    /// The transition that a place is, or lies in.
    pub fn of(place: &Place) -> Option<Self> {
        let from = Node::of(place)?;
        let list = from.transitions_place(&place.key);
        let index = place.pointer.segments().get(list.pointer.segments().len())?.index()?;
        place.is_within(&list).then_some(Self { from, index })
    }

    /// The combo and the transition that an event names.
    pub fn of_event(transition: TransitionRef, library: &Library) -> (Key, Self) {
        let from = match transition.from {
            TransitionSource::Step(step) => Node::Step(library.name(step).into()),
            TransitionSource::AnyStep => Node::AnyStep,
            _ => Node::Entry,
        };
        (AssetKind::Combo.key(library.name(transition.combo)), Self { from, index: transition.index })
    }

    pub fn place(&self, combo: &Key) -> Place {
        self.from.transitions_place(combo).at(self.index)
    }

    pub fn transition<'a>(&self, combo: &'a Combo) -> Option<&'a Transition> {
        self.from.transitions(combo).get(self.index)
    }
}

/// The comment frame that a place is, or lies in.
pub fn comment_of(place: &Place) -> Option<Place> {
    let pointer = place.pointer.first(2);
    matches!(pointer.segments(), [list, Segment::Index(_)] if list.key() == Some("comments"))
        .then(|| Place { key: place.key.clone(), pointer })
}

/// The transition, node, comment frame or else asset that holds a place. The inspector shows one of these at a time.
pub fn owner_of(place: &Place) -> Place {
    let transition = TransitionKey::of(place).map(|transition_key| transition_key.place(&place.key));
    let node = Node::of(place).map(|node| node.place(&place.key));
    transition.or(node).or_else(|| comment_of(place)).unwrap_or_else(|| place.key.root())
}
