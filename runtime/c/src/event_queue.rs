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

#[cfg(test)]
mod tests {
    use std::ffi::CStr;
    use std::ptr::{null, null_mut};

    use crate::actor::{cw_actor_advance, cw_actor_free, cw_actor_spawn, cw_actor_swap_library};
    use crate::events::{CwEvent, cw_actor_next_event, cw_event_text};
    use crate::inputs::cw_actor_button;
    use crate::library::{cw_library_free, cw_library_load};

    const SECOND: i64 = 705_600_000;

    /// A bundle in which the one input plays an ability of this name. Its id is the same whatever the name.
    fn bundle(ability: &str) -> String {
        let bundle = r#"{
            "format": 1,
            "settings": { "inputs": [{ "id": "A", "tag": "Input.A" }] },
            "abilities": { "NAME": { "montage": { "length": 0.5 } } },
            "characters": { "hero": { "abilities": [{ "ability": "NAME", "input": "Input.A" }] } }
        }"#;
        bundle.replace("NAME", ability)
    }

    unsafe fn describe(event: *const CwEvent) -> String {
        let text = |field: &CStr| unsafe { CStr::from_ptr(cw_event_text(event, field.as_ptr())) }.to_string_lossy();
        format!("{} {}", text(c"event"), text(c"ability"))
    }

    #[test]
    fn an_event_and_those_after_it_outlast_an_advance_and_a_swap() {
        let (mut libraries, mut actor, mut event, mut swapped) = ([null_mut(); 2], null_mut(), null(), false);
        let mut read = Vec::new();
        unsafe {
            for (library, bundle) in libraries.iter_mut().zip(["jab", "kick"].map(bundle)) {
                cw_library_load(bundle.as_ptr(), bundle.len(), library);
            }
            cw_actor_spawn(libraries[0], c"hero".as_ptr(), 0, 0, &mut actor);
            let play_from = |start: i64| {
                cw_actor_button(actor, start, c"A".as_ptr(), true);
                cw_actor_advance(actor, start + SECOND, null());
            };
            play_from(0);
            cw_actor_next_event(actor, &mut event);
            play_from(SECOND);
            cw_actor_swap_library(actor, libraries[1], &mut swapped);
            play_from(2 * SECOND);
            while !event.is_null() {
                read.push(describe(event));
                cw_actor_next_event(actor, &mut event);
            }
            cw_actor_free(actor);
            libraries.into_iter().for_each(|library| cw_library_free(library));
        }
        let move_of = |name| ["press_used", "ability_activated", "ability_ended"].map(|kind| format!("{kind} {name}"));
        assert!(swapped);
        assert_eq!(read, ["jab", "jab", "kick"].map(move_of).concat());
    }
}
