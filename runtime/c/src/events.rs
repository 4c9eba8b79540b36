//! Reading events. Their fields are asked for by name, so that new ones break no caller.

use std::cell::OnceCell;
use std::ffi::{CStr, CString, c_char};
use std::sync::Arc;

use combowright_runtime::{Cast, Event, FieldValue, Library};

use crate::actor::{CwActor, with_character};
use crate::boundary::{CwStatus, c_string, read_str, write_out};

/// One thing that happened, with the fields that it has in a trace.
#[derive(Default)]
pub struct CwEvent {
    /// The event, and the library whose ids it holds.
    source: Option<(Event, Arc<Library>)>,
    /// The names of the characters, if it comes from a fight.
    pub(crate) cast: Cast,
    fields: Vec<(&'static str, Field)>,
    /// The text of each text field, ended by a zero.
    texts: Vec<u8>,
    /// The trace line, which is written only if the game asks for it.
    json: OnceCell<CString>,
}

#[derive(Clone, Copy)]
enum Field {
    /// Text that starts at this offset into the event's `texts`.
    Text(usize),
    Bool(bool),
    Integer(u64),
    Number(f64),
}

impl CwEvent {
    /// Becomes another event. It keeps its buffers, so reading events allocates nothing once they have grown.
    fn load(&mut self, event: Event, library: Arc<Library>) {
        self.fields.clear();
        self.texts.clear();
        self.json.take();
        self.cast.visit_fields(&event, &library, |name, value| {
            let field = match value {
                FieldValue::Text(text) => {
                    let offset = self.texts.len();
                    self.texts.extend(text.bytes().filter(|&byte| byte != 0));
                    self.texts.push(0);
                    Field::Text(offset)
                }
                FieldValue::Bool(is_so) => Field::Bool(is_so),
                FieldValue::Integer(integer) => Field::Integer(integer),
                FieldValue::Number(number) if number.is_finite() => Field::Number(number),
                _ => return,
            };
            self.fields.push((name, field));
        });
        self.source = Some((event, library));
    }

    fn trace_line(&self) -> Option<&CStr> {
        let (event, library) = self.source.as_ref()?;
        Some(self.json.get_or_init(|| c_string(&self.cast.trace_line(event, library))).as_c_str())
    }
}

/// Finds a field by its name. A null event or a null name has none.
unsafe fn find_field(event: *const CwEvent, name: *const c_char) -> Option<Field> {
    let event = unsafe { event.as_ref() }?;
    let name = unsafe { read_str(name) }.ok()?;
    event.fields.iter().find(|&&(other, _)| other == name).map(|&(_, field)| field)
}

/// Takes the oldest event that has not been read, or null if there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_next_event(actor: *mut CwActor, out: *mut *const CwEvent) -> CwStatus {
    unsafe {
        with_character(actor, |character| {
            write_out(out, || {
                character.queue_new_events();
                let Some((event, library)) = character.unread_events.pop_front() else { return Ok(std::ptr::null()) };
                character.last_event.load(event, library);
                Ok(&raw const *character.last_event)
            })
        })
    }
}

/// When it happened.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_event_time(event: *const CwEvent) -> i64 {
    let source = unsafe { event.as_ref() }.and_then(|event| event.source.as_ref());
    source.map_or(0, |(event, _)| event.t.flicks())
}

/// The whole event, as its line of a trace.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_event_json(event: *const CwEvent) -> *const c_char {
    unsafe { event.as_ref() }.and_then(CwEvent::trace_line).unwrap_or(c"").as_ptr()
}

/// A field that is a name or a word, or "" if it has none. The field "event" says what happened.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_event_text(event: *const CwEvent, field: *const c_char) -> *const c_char {
    match unsafe { (event.as_ref(), find_field(event, field)) } {
        (Some(event), Some(Field::Text(offset))) => event.texts[offset..].as_ptr().cast(),
        _ => c"".as_ptr(),
    }
}

/// A field that is a number, a time in seconds, or true as 1. It is 0 if the event has none.
/// A double cannot hold every target's id: read those with cw_event_id().
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_event_number(event: *const CwEvent, field: *const c_char) -> f64 {
    match unsafe { find_field(event, field) } {
        Some(Field::Number(number)) => number,
        Some(Field::Integer(integer)) => integer as f64,
        Some(Field::Bool(is_so)) => f64::from(is_so),
        Some(Field::Text(_)) | None => 0.0,
    }
}

/// Reads a field that is a whole number exactly, such as the id in "target" or "attacker". If the event has no such
/// field it returns false and writes nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_event_id(event: *const CwEvent, field: *const c_char, out: *mut u64) -> bool {
    let Some(Field::Integer(id)) = (unsafe { find_field(event, field) }) else { return false };
    unsafe { write_out(out, || Ok(id)) }.is_ok()
}

#[cfg(test)]
mod tests {
    use std::ptr::{null, null_mut};

    use super::*;
    use crate::actor::{cw_actor_advance, cw_actor_button, cw_actor_free, cw_actor_spawn};
    use crate::library::{cw_library_free, cw_library_load};

    const BUNDLE: &str = r#"{
        "format": 1,
        "settings": { "inputs": [{ "id": "A", "tag": "Input.A" }] },
        "abilities": { "jab": { "montage": { "length": 0.5 }, "hits": [{ "at": 0.2, "damage": 8 }] } },
        "characters": { "hero": { "abilities": [{ "ability": "jab", "input": "Input.A" }] } }
    }"#;
    const SECOND: i64 = 705_600_000;

    /// Jabs at the start of a second, and returns the damage in its events and the allocations in reading them.
    unsafe fn jab_and_read(actor: *mut CwActor, second: i64) -> (f64, u64) {
        let mut damage = 0.0;
        let mut event = null();
        unsafe {
            cw_actor_button(actor, second * SECOND, c"A".as_ptr(), true);
            cw_actor_advance(actor, (second + 1) * SECOND, null());
        }
        let allocations = allocation_counter::measure(|| unsafe {
            while cw_actor_next_event(actor, &mut event) == CwStatus::Ok && !event.is_null() {
                if CStr::from_ptr(cw_event_text(event, c"event".as_ptr())) == c"hit" {
                    damage += cw_event_number(event, c"damage".as_ptr());
                }
            }
        });
        (damage, allocations.count_total)
    }

    #[test]
    fn reading_events_allocates_nothing_once_the_buffers_have_grown() {
        let mut library = null_mut();
        let mut actor = null_mut();
        unsafe {
            cw_library_load(BUNDLE.as_ptr(), BUNDLE.len(), &mut library);
            cw_actor_spawn(library, c"hero".as_ptr(), 0, 0, &mut actor);
            jab_and_read(actor, 0);

            assert_eq!(jab_and_read(actor, 1), (8.0, 0));

            cw_actor_free(actor);
            cw_library_free(library);
        }
    }
}
