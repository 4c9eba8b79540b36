//! Reading events. Their fields are asked for by name, so that new ones break no caller.

use std::cell::{OnceCell, RefCell};
use std::ffi::{CStr, CString, c_char};
use std::sync::Arc;

use combowright_runtime::{Cast, Event, FieldValue, Library, Time};

use crate::boundary::{CwStatus, c_string, write_out};
use crate::character::Character;
use crate::event_kind::CwEventKind;
use crate::handle::{CwActor, with_character};
use crate::hud::CwTransition;

/// One thing that happened, with the fields that it has in a trace.
pub struct CwEvent {
    /// The event is one of these.
    batch: Vec<Event>,
    place: usize,
    /// The library whose ids it holds.
    library: Option<Arc<Library>>,
    /// The names of the characters, if it comes from a fight.
    cast: Cast,
    /// These two are filled in only if the game asks for them.
    texts: RefCell<Texts>,
    json: OnceCell<CString>,
}

/// An event's text fields, as C takes them. The buffers are kept from one event to the next, so reading events allocates
/// nothing once they have grown.
#[derive(Default)]
struct Texts {
    /// Each field's name, and where its text starts in `bytes`.
    starts: Vec<(&'static str, usize)>,
    /// Each text is ended by a zero.
    bytes: Vec<u8>,
}

impl Texts {
    fn add(&mut self, name: &'static str, text: &str) {
        self.starts.push((name, self.bytes.len()));
        self.bytes.extend(text.bytes().filter(|&byte| byte != 0));
        self.bytes.push(0);
    }
}

impl CwEvent {
    pub(crate) fn new(cast: Cast) -> Self {
        Self { batch: Vec::new(), place: 0, library: None, cast, texts: RefCell::default(), json: OnceCell::new() }
    }

    pub(crate) fn cast(&self) -> &Cast {
        &self.cast
    }

    /// Becomes the first of some events. They are swapped for an empty list.
    pub(crate) fn begin_batch(&mut self, events: &mut Vec<Event>) {
        self.batch.clear();
        std::mem::swap(&mut self.batch, events);
        self.go_to(0);
    }

    /// Becomes the next event of its batch, and says whether there is one.
    #[inline]
    pub(crate) fn step(&mut self) -> bool {
        let has_next = self.place + 1 < self.batch.len();
        if has_next {
            self.go_to(self.place + 1);
        }
        has_next
    }

    #[inline]
    fn go_to(&mut self, place: usize) {
        self.place = place;
        self.texts.get_mut().starts.clear();
        if self.json.get().is_some() {
            self.drop_json();
        }
    }

    #[cold]
    fn drop_json(&mut self) {
        self.json = OnceCell::new();
    }

    #[inline]
    pub(crate) fn set_library<'a>(&mut self, library_of: impl FnOnce(&Event) -> &'a Arc<Library>) {
        let Some(library) = self.batch.get(self.place).map(library_of) else { return };
        if !self.library.as_ref().is_some_and(|held| Arc::ptr_eq(held, library)) {
            self.hold_library(library);
        }
    }

    #[cold]
    fn hold_library(&mut self, library: &Arc<Library>) {
        self.library = Some(library.clone());
    }

    /// Takes the events of its batch that come after it.
    pub(crate) fn take_unread(&mut self) -> impl Iterator<Item = Event> {
        let first_unread = (self.place + 1).min(self.batch.len());
        self.batch.drain(first_unread..)
    }

    #[inline]
    fn source(&self) -> Option<(&Event, &Library)> {
        Some((self.batch.get(self.place)?, self.library.as_deref()?))
    }

    /// Calls `visit` with each field. Without `has_time`, the field "t" is 0.
    fn visit_fields<'a>(&'a self, has_time: bool, visit: impl FnMut(&'static str, FieldValue<'a>)) {
        let Some((&(mut event), library)) = self.source() else { return };
        // Finding the shortest decimal for the time would cost more than all the other fields together.
        if !has_time {
            event.t = Time::ZERO;
        }
        self.cast.visit_fields(&event, library, visit);
    }

    /// A number that is not finite counts as absent, as it does in a trace.
    fn field(&self, wanted: &[u8]) -> Option<FieldValue<'_>> {
        let mut found = None;
        self.visit_fields(wanted == b"t", |name, value| {
            if found.is_none() && name.as_bytes() == wanted {
                found = Some(value);
            }
        });
        found.filter(|value| !matches!(value, FieldValue::Number(number) if !number.is_finite()))
    }

    fn text(&self, wanted: &[u8]) -> Option<*const c_char> {
        let mut texts = self.texts.borrow_mut();
        // They are all made at once, so that none moves while the game holds another.
        if texts.starts.is_empty() {
            texts.bytes.clear();
            self.visit_fields(false, |name, value| {
                if let FieldValue::Text(text) = value {
                    texts.add(name, text);
                }
            });
        }
        let &(_, start) = texts.starts.iter().find(|(name, _)| name.as_bytes() == wanted)?;
        Some(texts.bytes[start..].as_ptr().cast())
    }
}

/// A null event has none.
unsafe fn source_of<'a>(event: *const CwEvent) -> Option<(&'a Event, &'a Library)> {
    unsafe { event.as_ref() }?.source()
}

/// An event and the name of one of its fields, unless either is null.
unsafe fn read_field<'a>(event: *const CwEvent, name: *const c_char) -> Option<(&'a CwEvent, &'a [u8])> {
    if name.is_null() {
        return None;
    }
    unsafe { Some((event.as_ref()?, CStr::from_ptr(name).to_bytes())) }
}

unsafe fn find_field<'a>(event: *const CwEvent, name: *const c_char) -> Option<FieldValue<'a>> {
    let (event, name) = unsafe { read_field(event, name) }?;
    event.field(name)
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
    let (Some(CwEvent { cast, json, .. }), Some((event, library))) = (unsafe { (event.as_ref(), source_of(event)) })
    else {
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
    unsafe { read_field(event, field) }.and_then(|(event, name)| event.text(name)).unwrap_or(c"".as_ptr())
}

/// A field that is a number, a time in seconds, or true as 1. It is 0 if the event has none.
/// A double cannot hold every target's id: read those with cw_event_id().
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_event_number(event: *const CwEvent, field: *const c_char) -> f64 {
    match unsafe { find_field(event, field) } {
        Some(FieldValue::Number(number)) => number,
        Some(FieldValue::Integer(integer)) => integer as f64,
        Some(FieldValue::Bool(is_so)) => f64::from(is_so),
        _ => 0.0,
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
    let Some(FieldValue::Integer(id)) = (unsafe { find_field(event, field) }) else { return false };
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
    let Some(FieldValue::Transition(transition)) = (unsafe { find_field(event, field) }) else { return false };
    let Some((_, library)) = (unsafe { source_of(event) }) else { return false };
    unsafe { write_out(out, || Ok(CwTransition::of(Some(transition), library))) }.is_ok()
}
