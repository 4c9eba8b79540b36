//! Reading events. Their fields are asked for by name, so that new ones break no caller.

use std::ffi::{CStr, CString, c_char};

use serde_json::Value;

use crate::actor::{CwActor, with};
use crate::boundary::{CwStatus, c_text, give, text};

/// One thing that happened, with the fields that it has in a trace.
pub struct CwEvent {
    time: i64,
    fields: Value,
    json: CString,
    texts: Vec<(String, CString)>,
}

/// Takes the oldest event that has not been read, or null if there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_next_event(actor: *mut CwActor, out: *mut *const CwEvent) -> CwStatus {
    unsafe {
        with(actor, |character| {
            give(out, || {
                character.queue_events();
                character.event = character.unread.pop_front().map(|(event, library)| {
                    let fields = event.to_json(&library.library);
                    let texts = fields
                        .as_object()
                        .into_iter()
                        .flatten()
                        .filter_map(|(key, value)| Some((key.clone(), c_text(value.as_str()?))))
                        .collect();
                    Box::new(CwEvent { time: event.t.flicks(), json: c_text(&fields.to_string()), texts, fields })
                });
                Ok(character.event.as_deref().map_or(std::ptr::null(), std::ptr::from_ref))
            })
        })
    }
}

/// When it happened.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_event_time(event: *const CwEvent) -> i64 {
    unsafe { event.as_ref() }.map_or(0, |event| event.time)
}

/// The whole event, as its line of a trace.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_event_json(event: *const CwEvent) -> *const c_char {
    unsafe { event.as_ref() }.map_or(c"", |event| &event.json).as_ptr()
}

/// A field that is a name or a word, or "" if it has none. The field "event" says what happened.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_event_text(event: *const CwEvent, field: *const c_char) -> *const c_char {
    let found = unsafe { event.as_ref().zip(text(field).ok()) }
        .and_then(|(event, field)| event.texts.iter().find(|(key, _)| key == field));
    CStr::as_ptr(found.map_or(c"", |(_, text)| text))
}

/// A field that is a number, a time in seconds, or true as 1. It is 0 if the event has none.
/// A double cannot hold every target's id: read those with cw_event_id().
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_event_number(event: *const CwEvent, field: *const c_char) -> f64 {
    let found = unsafe { event.as_ref().zip(text(field).ok()) }.and_then(|(event, field)| event.fields.get(field));
    found.map_or(0.0, |value| value.as_f64().unwrap_or(u8::from(*value == true).into()))
}

/// Reads a field that is a whole number exactly, such as the id in "target" or "attacker". If the event has no such
/// field it returns false and writes nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_event_id(event: *const CwEvent, field: *const c_char, out: *mut u64) -> bool {
    let found = unsafe { event.as_ref().zip(text(field).ok()) }.and_then(|(event, field)| event.fields.get(field));
    found.and_then(Value::as_u64).is_some_and(|id| unsafe { give(out, || Ok(id)) }.is_ok())
}
