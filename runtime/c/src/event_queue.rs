//! The events that wait for the game to read them.

use std::collections::VecDeque;
use std::sync::Arc;

use combowright_runtime::{Cast, Event, Library};

use crate::events::CwEvent;

pub(crate) struct EventQueue {
    /// The newest events. Their ids are those of the libraries that their actors play now.
    pub fresh: Vec<Event>,
    /// How many of those have been read.
    read_count: usize,
    /// Whether `older.tied` has any, so that an idle frame need not look there.
    has_tied: bool,
    older: Box<Older>,
}

struct Older {
    /// Events from before a swap, each with the library whose ids it holds.
    tied: VecDeque<(Event, Arc<Library>)>,
    /// The game holds a pointer to this.
    last_read: CwEvent,
}

impl EventQueue {
    pub fn new(cast: Cast) -> Self {
        let older = Box::new(Older { tied: VecDeque::new(), last_read: CwEvent::new(cast) });
        Self { fresh: Vec::new(), read_count: 0, has_tied: false, older }
    }

    pub fn cast(&self) -> &Cast {
        self.older.last_read.cast()
    }

    /// Has each unread event keep its library.
    pub fn tie<'a>(&mut self, library_of: impl Fn(&Event) -> &'a Arc<Library>) {
        let unread = self.fresh.drain(..).skip(self.read_count);
        self.older.tied.extend(unread.map(|event| (event, library_of(&event).clone())));
        self.read_count = 0;
        self.has_tied = !self.older.tied.is_empty();
    }

    /// Drops the events that have been read, so that a game which never reads to the end does not pile them up.
    #[inline]
    pub fn drop_read(&mut self) {
        if self.read_count > 0 {
            self.fresh.drain(..self.read_count);
            self.read_count = 0;
        }
    }

    /// Takes the oldest event.
    #[inline]
    pub fn next<'a>(&mut self, library_of: impl FnOnce(&Event) -> &'a Arc<Library>) -> Option<&CwEvent> {
        if self.has_tied {
            let (event, library) = self.older.tied.pop_front()?;
            self.has_tied = !self.older.tied.is_empty();
            self.older.last_read.set(&event, &library);
        } else if let Some(event) = self.fresh.get(self.read_count) {
            self.read_count += 1;
            self.older.last_read.set(event, library_of(event));
        } else {
            self.fresh.clear();
            self.read_count = 0;
            return None;
        }
        Some(&self.older.last_read)
    }
}
