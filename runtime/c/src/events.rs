//! Reading events. Their fields are asked for by name, so that new ones break no caller.

use std::cell::{OnceCell, RefCell};
use std::ffi::{CString, c_char};
use std::sync::Arc;

use combowright_runtime::{Cast, Event, FieldValue, Library, Time, TransitionRef};

use crate::boundary::{CwStatus, c_string, read_str, write_out};
use crate::character::Character;
use crate::event_kind::CwEventKind;
use crate::handle::{CwActor, with_character};
use crate::hud::CwTransition;

/// One thing that happened, with the fields that it has in a trace.
pub struct CwEvent {
    /// The event, and the library whose ids it holds.
    source: Option<(Event, Arc<Library>)>,
    /// The names of the characters, if it comes from a fight.
    cast: Cast,
    /// These two are filled in only if the game asks for them.
    fields: RefCell<Fields>,
    json: OnceCell<CString>,
}

/// It keeps its buffers from one event to the next, so reading events allocates nothing once they have grown.
#[derive(Default)]
struct Fields {
    by_name: Vec<(&'static str, Field)>,
    /// The text of each text field, ended by a zero.
    texts: Vec<u8>,
}

#[derive(Clone, Copy)]
enum Field {
    /// Text that starts at this offset into `texts`.
    Text(usize),
    Bool(bool),
    Integer(u64),
    Number(f64),
    Transition(TransitionRef),
}

impl Fields {
    fn add(&mut self, name: &'static str, value: FieldValue<'_>) {
        let field = match value {
            FieldValue::Text(text) => {
                let offset = self.texts.len();
                if text.contains('\0') {
                    self.texts.extend(text.bytes().filter(|&byte| byte != 0));
                } else {
                    self.texts.extend_from_slice(text.as_bytes());
                }
                self.texts.push(0);
                Field::Text(offset)
            }
            FieldValue::Bool(is_so) => Field::Bool(is_so),
            FieldValue::Integer(integer) => Field::Integer(integer),
            FieldValue::Number(number) if number.is_finite() => Field::Number(number),
            FieldValue::Transition(transition) => Field::Transition(transition),
            _ => return,
        };
        self.by_name.push((name, field));
    }
}

impl CwEvent {
    pub(crate) fn new(cast: Cast) -> Self {
        Self { source: None, cast, fields: RefCell::default(), json: OnceCell::new() }
    }

    pub(crate) fn cast(&self) -> &Cast {
        &self.cast
    }

    /// Becomes another event.
    #[inline]
    pub(crate) fn set(&mut self, event: &Event, library: &Arc<Library>) {
        match &mut self.source {
            Some((held, held_library)) if Arc::ptr_eq(held_library, library) => *held = *event,
            source => *source = Some((*event, library.clone())),
        }
        self.fields.get_mut().by_name.clear();
        self.json.take();
    }

    fn field(&self, name: &str) -> Option<Field> {
        let (event, library) = self.source.as_ref()?;
        if name == "t" {
            return time_field(event, library);
        }
        let mut fields = self.fields.borrow_mut();
        if fields.by_name.is_empty() {
            fields.texts.clear();
            // Finding the shortest decimal for the time would cost more than all the other fields together.
            let mut timeless = *event;
            timeless.t = Time::ZERO;
            self.cast.visit_fields(&timeless, library, |name, value| fields.add(name, value));
        }
        fields.by_name.iter().find(|&&(other, _)| other == name).map(|&(_, field)| field)
    }
}

fn time_field(event: &Event, library: &Library) -> Option<Field> {
    let mut time = None;
    event.visit_fields(library, |name, value| {
        if let ("t", FieldValue::Number(seconds)) = (name, value) {
            time = Some(Field::Number(seconds));
        }
    });
    time
}

/// A null event has none.
unsafe fn source_of<'a>(event: *const CwEvent) -> Option<&'a (Event, Arc<Library>)> {
    unsafe { event.as_ref() }?.source.as_ref()
}

/// Finds a field by its name. A null event or a null name has none.
unsafe fn find_field(event: *const CwEvent, name: *const c_char) -> Option<Field> {
    unsafe { event.as_ref() }?.field(unsafe { read_str(name) }.ok()?)
}

/// Takes the oldest event that has not been read, or null if there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_next_event(actor: *mut CwActor, out: *mut *const CwEvent) -> CwStatus {
    unsafe {
        with_character(actor, |Character { library, role, has_other_libraries, events, .. }| {
            write_out(out, || {
                let next =
                    events.next(|event| if *has_other_libraries { role.library_of(event, library) } else { library });
                Ok(next.map_or(std::ptr::null(), std::ptr::from_ref))
            })
        })
    }
}

/// What happened.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_event_kind(event: *const CwEvent) -> CwEventKind {
    unsafe { source_of(event) }.map_or(CwEventKind::None, |(event, _)| CwEventKind::of(&event.kind))
}

/// When it happened.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_event_time(event: *const CwEvent) -> i64 {
    unsafe { source_of(event) }.map_or(0, |(event, _)| event.t.flicks())
}

/// The id of the member of a group or a fight to whom it happened. It is 0 for an actor on its own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_event_actor(event: *const CwEvent) -> u64 {
    unsafe { source_of(event) }.and_then(|(event, _)| event.actor).map_or(0, |actor| actor.0)
}

/// The whole event, as its line of a trace. This allocates, and reading its fields does not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_event_json(event: *const CwEvent) -> *const c_char {
    let Some(CwEvent { source: Some((event, library)), cast, json, .. }) = (unsafe { event.as_ref() }) else {
        return c"".as_ptr();
    };
    json.get_or_init(|| c_string(&cast.trace_line(event, library))).as_ptr()
}

/// Whether it has a field.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_event_has(event: *const CwEvent, field: *const c_char) -> bool {
    unsafe { find_field(event, field) }.is_some()
}

/// A field that is a name or a word, or "" if it has none. The field "event" says what happened.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_event_text(event: *const CwEvent, field: *const c_char) -> *const c_char {
    match unsafe { (event.as_ref(), find_field(event, field)) } {
        (Some(event), Some(Field::Text(offset))) => event.fields.borrow().texts[offset..].as_ptr().cast(),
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
        Some(Field::Text(_) | Field::Transition(_)) | None => 0.0,
    }
}

/// A field that is a time or a duration, in flicks. It is 0 if the event has none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_event_flicks(event: *const CwEvent, field: *const c_char) -> i64 {
    Time::from_seconds(unsafe { cw_event_number(event, field) }).flicks()
}

/// Reads a field that is a whole number exactly, such as the id in "target" or "attacker". If the event has no such
/// field it returns false and writes nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_event_id(event: *const CwEvent, field: *const c_char, out: *mut u64) -> bool {
    let Some(Field::Integer(id)) = (unsafe { find_field(event, field) }) else { return false };
    unsafe { write_out(out, || Ok(id)) }.is_ok()
}

/// Reads a field that is a transition, such as "transition" or "winner". Its names last as long as the event. If the
/// event has no such field it returns false and writes nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_event_transition(
    event: *const CwEvent,
    field: *const c_char,
    out: *mut CwTransition,
) -> bool {
    let Some(Field::Transition(transition)) = (unsafe { find_field(event, field) }) else { return false };
    let Some((_, library)) = (unsafe { source_of(event) }) else { return false };
    unsafe { write_out(out, || Ok(CwTransition::of(Some(transition), library))) }.is_ok()
}
