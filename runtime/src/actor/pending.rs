//! The inputs that have been pushed to a character, until their instant applies them.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::assets::Direction;
use crate::{Error, Input, InputId, Library, Time};

/// What a player does with the controls, in the ids of one library.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum PlayerInput {
    Press(InputId),
    Release(InputId),
    Direction(Direction),
}

impl PlayerInput {
    #[inline]
    pub fn of(input: &Input, library: &Library) -> Option<Self> {
        match input {
            Input::Press(input) => library.id(input).map(Self::Press),
            Input::Release(input) => library.id(input).map(Self::Release),
            Input::Direction(direction) => Some(Self::Direction(*direction)),
            _ => None,
        }
    }

    pub fn to_input(self, library: &Library) -> Input {
        match self {
            Self::Press(input) => Input::Press(library.shared_name(library.name(input))),
            Self::Release(input) => Input::Release(library.shared_name(library.name(input))),
            Self::Direction(direction) => Input::Direction(direction),
        }
    }

    fn is_known(self, library: &Library) -> bool {
        match self {
            Self::Press(input) | Self::Release(input) => library.settings.input_tag(input).is_some(),
            Self::Direction(_) => true,
        }
    }
}

/// Inputs with their stamps, in order.
pub(super) type InputList = VecDeque<(Time, Input)>;

/// The inputs that have not been applied yet, in the order of their stamps.
///
/// Most frames bring a character one button or none. That one is kept in place, so the list's memory is not touched.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct PendingInputs {
    /// The stamp of the first input, or [`Time::NEVER`].
    next_stamp: Time,
    /// The first input, unless that is in the list.
    first: Option<PlayerInput>,
    /// The stamp of the list's first input, or [`Time::NEVER`].
    list_stamp: Time,
    #[allow(clippy::box_collection, reason = "an actor must fit one cache line")]
    list: Box<InputList>,
}

impl From<InputList> for PendingInputs {
    fn from(list: InputList) -> Self {
        let stamp = first_stamp(&list);
        Self { next_stamp: stamp, first: None, list_stamp: stamp, list: Box::new(list) }
    }
}

fn first_stamp(list: &InputList) -> Time {
    list.front().map_or(Time::NEVER, |&(stamp, _)| stamp)
}

impl PendingInputs {
    #[inline]
    pub fn next_stamp(&self) -> Time {
        self.next_stamp
    }

    pub fn is_empty(&self) -> bool {
        self.first.is_none() && self.list.is_empty()
    }

    /// Keeps an input in place, and says whether it could. It must be the first, and a known button or the stick.
    #[inline(always)]
    pub fn push_in_place(&mut self, stamp: Time, input: &Input, library: &Library) -> bool {
        if self.first.is_some() || self.list_stamp <= stamp {
            return false;
        }
        let Some(first) = PlayerInput::of(input, library) else { return false };
        self.first = Some(first);
        self.next_stamp = stamp;
        true
    }

    /// Adds an input after those with the same stamp, unless the library refuses it.
    pub fn push_to_list(&mut self, stamp: Time, input: Input, library: &Library) -> Result<(), Error> {
        input.check(library)?;
        self.edit(library, |list| list.insert(list.partition_point(|&(other, _)| other <= stamp), (stamp, input)));
        Ok(())
    }

    /// Lets `edit` change all the inputs as one list, by name. It must leave them in order.
    pub fn edit<T>(&mut self, library: &Library, edit: impl FnOnce(&mut InputList) -> T) -> T {
        if let Some(first) = self.first.take() {
            self.list.push_front((self.next_stamp, first.to_input(library)));
        }
        let result = edit(&mut self.list);
        self.list_stamp = first_stamp(&self.list);
        self.next_stamp = self.list_stamp;
        result
    }

    #[inline]
    pub fn has_listed_due(&self, now: Time) -> bool {
        self.list_stamp <= now
    }

    #[inline]
    pub fn may_have_press_due(&self, now: Time) -> bool {
        self.next_stamp <= now && !matches!(self.first, Some(PlayerInput::Release(_) | PlayerInput::Direction(_)))
    }

    /// The inputs that are due by a time: the one that is kept in place, and then those of the list.
    #[inline]
    pub fn due(&self, now: Time) -> (Option<PlayerInput>, impl Iterator<Item = &Input>) {
        let list = self.has_listed_due(now).then_some(&*self.list).into_iter().flatten();
        let of_list = list.take_while(move |&&(stamp, _)| stamp <= now).map(|(_, input)| input);
        (self.first.filter(|_| self.next_stamp <= now), of_list)
    }

    /// Takes the input that is kept in place. The caller has found that the first input is due.
    #[inline]
    pub fn take_first(&mut self) -> Option<PlayerInput> {
        self.next_stamp = self.list_stamp;
        self.first.take()
    }

    /// Whether inputs that were read from bytes can be applied with this library.
    pub fn is_valid(&self, library: &Library) -> bool {
        let has_valid_first = match self.first {
            Some(first) => first.is_known(library) && self.next_stamp < self.list_stamp,
            None => self.next_stamp == self.list_stamp,
        };
        has_valid_first
            && self.list_stamp == first_stamp(&self.list)
            && self.list.iter().all(|(_, input)| input.check(library).is_ok())
    }
}
