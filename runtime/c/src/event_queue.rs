//! The events that wait for the game to read them.
//!
//! The game reads a batch of them where they are, so none is copied. New ones go into another list meanwhile.

use std::collections::VecDeque;
use std::sync::Arc;

use combowright_runtime::{Cast, Event, Library};

use crate::events::CwEvent;

pub(crate) struct EventQueue {
    /// The newest events. Their ids, and those of the batch, are of the libraries that their actors play now.
    pub fresh: Vec<Event>,
    /// Whether `older` may have any, so that an idle frame need not look there.
    has_older: bool,
    older: Box<Older>,
}

struct Older {
    /// Events from before a swap, each with the library whose ids it holds. They come after the batch.
    tied: VecDeque<(Event, Arc<Library>)>,
    /// The game holds a pointer to this.
    reading: CwEvent,
}

impl EventQueue {
    pub fn new(cast: Cast) -> Self {
        let older = Box::new(Older { tied: VecDeque::new(), reading: CwEvent::new(cast) });
        Self { fresh: Vec::new(), has_older: false, older }
    }

    pub fn cast(&self) -> &Cast {
        self.older.reading.cast()
    }

    /// Has each unread event keep its library.
    pub fn tie<'a>(&mut self, library_of: impl Fn(&Event) -> &'a Arc<Library>) {
        let Older { tied, reading } = &mut *self.older;
        let unread = reading.take_unread().chain(self.fresh.drain(..));
        tied.extend(unread.map(|event| (event, library_of(&event).clone())));
        self.has_older |= !tied.is_empty();
    }

    /// Takes the oldest event.
    #[inline]
    pub fn next<'a>(&mut self, library_of: impl FnOnce(&Event) -> &'a Arc<Library>) -> Option<&CwEvent> {
        if !self.has_older && self.fresh.is_empty() {
            return None;
        }
        if self.older.reading.step() {
            self.older.reading.set_library(library_of);
            return Some(&self.older.reading);
        }
        self.next_batch(library_of)
    }

    #[inline(never)]
    fn next_batch<'a>(&mut self, library_of: impl FnOnce(&Event) -> &'a Arc<Library>) -> Option<&CwEvent> {
        let Older { tied, reading } = &mut *self.older;
        if let Some((event, library)) = tied.pop_front() {
            reading.begin_batch(&mut vec![event]);
            reading.set_library(|_| &library);
            return Some(reading);
        }
        self.has_older = !self.fresh.is_empty();
        // With no new events, this gives the list back to be filled again.
        reading.begin_batch(&mut self.fresh);
        reading.set_library(library_of);
        self.has_older.then_some(reading)
    }
}
