//! Making a character, giving it inputs and letting time pass.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::ffi::{CString, c_char};
use std::sync::Arc;

use combowright_runtime::assets::Recording;
use combowright_runtime::net::{Client, Message, Proxy, Server};
use combowright_runtime::{Actor, Cast, Event, Fight, Input, Library, Playback, PreviewHost, Time};

use crate::boundary::{
    CallError, CallResult, CwStatus, c_string, catch_errors, free, read_json, read_ref, read_str, write_out,
};
use crate::events::CwEvent;
use crate::host::{CwHost, with_host};
use crate::library::CwLibrary;

/// One character.
pub struct CwActor(RefCell<Character>);

pub(crate) enum Role {
    Standalone(Box<Actor>),
    Client(Box<Client>),
    Server(Box<Server>),
    Proxy(Box<Proxy>),
    Recording(Box<Playback>),
    Fight(Box<Fight>),
}

/// What is behind a `CwActor`: the runtime's character in its role, and the buffers that the game reads from.
pub(crate) struct Character {
    pub library: CwLibrary,
    pub role: Role,
    /// The host for a game that gives none.
    pub default_host: PreviewHost,
    /// The events that have not been queued for reading yet. Their ids are those of `library`.
    pub new_events: Vec<Event>,
    /// The events that wait to be read, each with the library whose ids it holds.
    pub unread_events: VecDeque<(Event, Arc<Library>)>,
    pub to_peer: VecDeque<Message>,
    pub to_proxies: VecDeque<Message>,
    // The game holds pointers into these three.
    pub last_event: Box<CwEvent>,
    pub last_text: CString,
    pub last_bytes: Vec<u8>,
}

pub(crate) fn wrong_role() -> CallError {
    CallError(CwStatus::WrongRole, "the actor's role cannot do that".into())
}

impl Character {
    pub fn actor(&self) -> CallResult<&Actor> {
        match &self.role {
            Role::Standalone(actor) => Ok(actor),
            Role::Client(client) => Ok(client.actor()),
            Role::Server(server) => Ok(server.actor()),
            Role::Recording(playback) => Ok(playback.actor()),
            Role::Fight(fight) => Ok(fight.player()),
            Role::Proxy(_) => Err(wrong_role()),
        }
    }

    pub fn standalone(&mut self) -> CallResult<&mut Actor> {
        if let Role::Standalone(actor) = &mut self.role { Ok(actor) } else { Err(wrong_role()) }
    }

    /// Keeps a text for the game to read, until the next one is handed out.
    pub fn hand_out_text(&mut self, text: &str) -> *const c_char {
        self.last_text = c_string(text);
        self.last_text.as_ptr()
    }

    /// Keeps bytes for the game to read, until the next are handed out. `None` is a null pointer.
    pub unsafe fn hand_out_bytes(
        &mut self,
        out: *mut *const u8,
        length: *mut usize,
        make_bytes: impl FnOnce(&mut Self) -> CallResult<Option<Vec<u8>>>,
    ) -> CallResult {
        unsafe {
            write_out(length, || {
                write_out(out, || {
                    self.last_bytes = make_bytes(self)?.unwrap_or_default();
                    Ok(if self.last_bytes.is_empty() { std::ptr::null() } else { self.last_bytes.as_ptr() })
                })?;
                Ok(self.last_bytes.len())
            })
        }
    }

    pub fn queue_new_events(&mut self) {
        for event in self.new_events.drain(..) {
            self.unread_events.push_back((event, self.library.library.clone()));
        }
    }
}

/// Runs the body of a call that makes an actor in some role.
pub(crate) unsafe fn new_actor(
    library: *const CwLibrary,
    out: *mut *mut CwActor,
    make_role: impl FnOnce(&CwLibrary) -> CallResult<Role>,
) -> CwStatus {
    catch_errors(|| unsafe {
        write_out(out, || {
            let library = read_ref(library)?.clone();
            let mut character = Character {
                role: make_role(&library)?,
                default_host: PreviewHost::new(&library.library, &Default::default()),
                library,
                new_events: Vec::new(),
                unread_events: VecDeque::new(),
                to_peer: VecDeque::new(),
                to_proxies: VecDeque::new(),
                last_event: Box::default(),
                last_text: CString::default(),
                last_bytes: Vec::new(),
            };
            character.last_event.cast = character.fight().map(|fight| fight.cast().clone()).unwrap_or_default();
            Ok(Box::into_raw(Box::new(CwActor(character.into()))))
        })
    })
}

/// Runs the body of a call on an actor, unless one of that actor's own callbacks is making the call.
pub(crate) unsafe fn with_character(actor: *mut CwActor, call: impl FnOnce(&mut Character) -> CallResult) -> CwStatus {
    catch_errors(|| {
        let Ok(mut character) = unsafe { read_ref(actor) }?.0.try_borrow_mut() else {
            return Err(CallError(CwStatus::Busy, "an actor cannot be called from its own callbacks".into()));
        };
        call(&mut character)
    })
}

/// A character that comes to life at a time. The seed decides its critical hits and chances.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_spawn(
    library: *const CwLibrary,
    character: *const c_char,
    seed: u64,
    at: i64,
    out: *mut *mut CwActor,
) -> CwStatus {
    unsafe {
        new_actor(library, out, |library| {
            let actor = Actor::spawn(library.library.clone(), read_str(character)?, seed, Time::from_flicks(at))?;
            Ok(Role::Standalone(actor.into()))
        })
    }
}

/// A character that plays a recording against the editor's stand-ins or its others, and takes no inputs and no host.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_spawn_recording(
    library: *const CwLibrary,
    recording: *const c_char,
    out: *mut *mut CwActor,
) -> CwStatus {
    unsafe {
        new_actor(library, out, |library| {
            let playback = Playback::new(library.library.clone(), &read_json::<Recording>(recording)?);
            Ok(Role::Recording(playback.map_err(|error| CallError(CwStatus::Refused, error.to_string()))?.into()))
        })
    }
}

/// Null is ignored. Never call it from the actor's own callbacks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_free(actor: *mut CwActor) {
    unsafe { free(actor) }
}

unsafe fn push(actor: *mut CwActor, stamp: i64, input: impl FnOnce() -> CallResult<Input>) -> CwStatus {
    let stamp = Time::from_flicks(stamp);
    unsafe {
        with_character(actor, |character| {
            match &mut character.role {
                Role::Standalone(actor) => actor.push(stamp, input()?)?,
                Role::Client(client) => client.push(stamp, input()?)?,
                Role::Server(server) => server.push(stamp, input()?)?,
                Role::Fight(fight) => fight.push(Cast::PLAYER, stamp, input()?)?,
                Role::Proxy(_) | Role::Recording(_) => return Err(wrong_role()),
            }
            Ok(())
        })
    }
}

/// An input action goes down or comes up.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_button(
    actor: *mut CwActor,
    stamp: i64,
    input: *const c_char,
    is_down: bool,
) -> CwStatus {
    unsafe {
        push(actor, stamp, || {
            let input = read_str(input)?.into();
            Ok(if is_down { Input::Press(input) } else { Input::Release(input) })
        })
    }
}

/// Any input, as a recording holds it without its time: {"direction": "forward"}, {"add_tag": "State.Stun"},
/// {"set_attribute": {"attribute": "Stamina", "value": 5}}, {"take_hit": {"damage": 9}}, {"start_combo": "maul"},
/// {"grant_combo": {"ability": "slash", "combo": "sword"}}. A hit names who struck, for a parry to act on, with
/// {"take_hit": {"damage": 9, "attacker": 42}}: write the target's id as a whole number, and all 64 bits are kept.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_push(actor: *mut CwActor, stamp: i64, input: *const c_char) -> CwStatus {
    unsafe { push(actor, stamp, || read_json(input)) }
}

/// Runs every instant before `to`. With a null host, hits land on one stand-in. While a hit window is open the host is
/// also asked about the time between instants, so a target that comes into reach is hit before this returns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_advance(actor: *mut CwActor, to: i64, host: *const CwHost) -> CwStatus {
    let to = Time::from_flicks(to);
    unsafe {
        with_character(actor, |Character { library, role, default_host, new_events: events, .. }| {
            with_host(host, library, default_host, |host| {
                match role {
                    Role::Standalone(actor) => actor.advance(to, host, events),
                    Role::Client(client) => client.advance(to, host, events),
                    Role::Server(server) => server.advance(to, host, events),
                    Role::Recording(playback) => playback
                        .run_through(to - Time::FLICK, events)
                        .map_err(|error| CallError(CwStatus::Refused, error.to_string()))?,
                    Role::Fight(fight) => fight.advance(to, events),
                    Role::Proxy(_) => {}
                }
                Ok(())
            })
        })
    }
}

/// Moves it to a newer bundle. In the middle of a move `swapped` is false: call it again each frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_swap_library(
    actor: *mut CwActor,
    library: *const CwLibrary,
    swapped: *mut bool,
) -> CwStatus {
    unsafe {
        with_character(actor, |character| {
            write_out(swapped, || {
                let library = read_ref(library)?;
                let swapped = character.standalone()?.swap_library(&library.library)?;
                if swapped {
                    character.queue_new_events();
                    character.default_host = PreviewHost::new(&library.library, &Default::default());
                    character.library = library.clone();
                }
                Ok(swapped)
            })
        })
    }
}
