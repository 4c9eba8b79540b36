//! A cancel that an ability lists, compiled.

use super::ability::AbilityDef;
use super::names::Names;
use crate::assets::Cancel;
use crate::{AbilityId, Time};

#[derive(Debug)]
pub(crate) struct CancelDef {
    pub by: AbilityId,
    pub from: Time,
    pub until: Option<Time>,
}

impl CancelDef {
    pub(super) fn compile(cancel: &Cancel, names: &mut Names) -> Self {
        Self { by: names.intern(&cancel.by), from: cancel.from, until: cancel.until }
    }

    /// The times into the montage at which it opens and closes.
    pub fn edges(&self) -> impl Iterator<Item = Time> {
        [self.from].into_iter().chain(self.until)
    }
}

impl AbilityDef {
    /// Whether it lists a cancel, or can be cancelled by moving.
    #[inline]
    pub fn has_cancels(&self) -> bool {
        !self.cancels.is_empty() || self.move_cancel.is_some()
    }

    /// Whether one of its cancels by an ability is open. None if it lists no cancel by that ability.
    ///
    /// `has_reached` says whether the montage has come to a time.
    #[inline]
    pub fn is_cancel_open(&self, by: AbilityId, has_reached: impl Fn(Time) -> bool) -> Option<bool> {
        let mut listed = self.cancels.iter().filter(|cancel| cancel.by == by).peekable();
        listed.peek()?;
        Some(listed.any(|cancel| has_reached(cancel.from) && !cancel.until.is_some_and(&has_reached)))
    }
}
