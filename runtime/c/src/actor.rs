//! Making a character, giving it inputs and letting time pass.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::ffi::{CString, c_char};

use combowright_runtime::assets::Recording;
use combowright_runtime::net::{Client, Message, Proxy, Server};
use combowright_runtime::{Actor, Event, Input, Playback, Stage, Time};

use crate::boundary::{CwStatus, Failure, Outcome, borrowed, c_text, free, give, guarded, json, text};
use crate::events::CwEvent;
use crate::host::{CwHost, with_host};
use crate::library::CwLibrary;

/// One character.
pub struct CwActor(RefCell<Character>);

pub(crate) enum Role {
    Alone(Box<Actor>),
    Client(Box<Client>),
    Server(Box<Server>),
    Proxy(Box<Proxy>),
    Recording(Box<Playback>),
}

pub(crate) struct Character {
    pub library: CwLibrary,
    pub role: Role,
    /// For a game that gives no host.
    pub stand_ins: Stage,
    pub events: Vec<Event>,
    /// The events that are being read, each with the library whose ids it holds.
    pub unread: VecDeque<(Event, CwLibrary)>,
    /// For the peer, and for the proxies.
    pub outboxes: [VecDeque<Message>; 2],
    /// What was last handed out.
    pub event: Option<Box<CwEvent>>,
    pub text: CString,
    pub bytes: Vec<u8>,
}

pub(crate) fn wrong_role() -> Failure {
    Failure(CwStatus::WrongRole, "the actor's role cannot do that".into())
}

impl Character {
    pub fn actor(&self) -> Outcome<&Actor> {
        match &self.role {
            Role::Alone(actor) => Ok(actor),
            Role::Client(client) => Ok(client.actor()),
            Role::Server(server) => Ok(server.actor()),
            Role::Recording(playback) => Ok(playback.actor()),
            Role::Proxy(_) => Err(wrong_role()),
        }
    }

    pub fn alone(&mut self) -> Outcome<&mut Actor> {
        if let Role::Alone(actor) = &mut self.role { Ok(actor) } else { Err(wrong_role()) }
    }

    pub fn lend(&mut self, text: &str) -> *const c_char {
        self.text = c_text(text);
        self.text.as_ptr()
    }

    pub fn queue_events(&mut self) {
        self.unread.extend(self.events.drain(..).map(|event| (event, self.library.clone())));
    }
}

pub(crate) unsafe fn make(
    library: *const CwLibrary,
    out: *mut *mut CwActor,
    role: impl FnOnce(&CwLibrary) -> Outcome<Role>,
) -> CwStatus {
    guarded(|| unsafe {
        give(out, || {
            let library = borrowed(library)?.clone();
            let character = Character {
                role: role(&library)?,
                stand_ins: Stage::new(&library.library, &Default::default()),
                library,
                events: Vec::new(),
                unread: VecDeque::new(),
                outboxes: Default::default(),
                event: None,
                text: CString::default(),
                bytes: Vec::new(),
            };
            Ok(Box::into_raw(Box::new(CwActor(character.into()))))
        })
    })
}

pub(crate) unsafe fn with(actor: *mut CwActor, call: impl FnOnce(&mut Character) -> Outcome) -> CwStatus {
    guarded(|| {
        let character = unsafe { borrowed(actor) }?.0.try_borrow_mut();
        call(
            &mut *character
                .map_err(|_| Failure(CwStatus::Busy, "an actor cannot be called from its own callbacks".into()))?,
        )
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
        make(library, out, |library| {
            Ok(Role::Alone(
                Actor::spawn(library.library.clone(), text(character)?, seed, Time::from_flicks(at))?.into(),
            ))
        })
    }
}

/// A character that plays a recording against the editor's stand-ins, and takes no inputs and no host.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_spawn_recording(
    library: *const CwLibrary,
    recording: *const c_char,
    out: *mut *mut CwActor,
) -> CwStatus {
    unsafe {
        make(library, out, |library| {
            let playback = Playback::new(library.library.clone(), &json::<Recording>(recording)?);
            Ok(Role::Recording(playback.map_err(|error| Failure(CwStatus::Refused, error.to_string()))?.into()))
        })
    }
}

/// Null is ignored. Never call it from the actor's own callbacks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_free(actor: *mut CwActor) {
    unsafe { free(actor) }
}

unsafe fn push(actor: *mut CwActor, stamp: i64, input: impl FnOnce() -> Outcome<Input>) -> CwStatus {
    let stamp = Time::from_flicks(stamp);
    unsafe {
        with(actor, |character| {
            Ok(match &mut character.role {
                Role::Alone(actor) => actor.push(stamp, input()?),
                Role::Client(client) => client.push(stamp, input()?),
                Role::Server(server) => server.push(stamp, input()?),
                Role::Proxy(_) | Role::Recording(_) => return Err(wrong_role()),
            }?)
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
        push(actor, stamp, || text(input).map(Into::into).map(if is_down { Input::Press } else { Input::Release }))
    }
}

/// Any input, as a recording holds it without its time: {"direction": "forward"}, {"add_tag": "State.Stun"},
/// {"set_attribute": {"attribute": "Stamina", "value": 5}}, {"take_hit": {"damage": 9}}, {"start_combo": "maul"},
/// {"grant_combo": {"ability": "slash", "combo": "sword"}}. A hit names who struck, for a parry to act on, with
/// {"take_hit": {"damage": 9, "attacker": 42}}: write the target's id as a whole number, and all 64 bits are kept.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_push(actor: *mut CwActor, stamp: i64, input: *const c_char) -> CwStatus {
    unsafe { push(actor, stamp, || json(input)) }
}

/// Runs every instant before `to`. With a null host, hits land on one stand-in. While a hit window is open the host is
/// also asked about the time between instants, so a target that comes into reach is hit before this returns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_advance(actor: *mut CwActor, to: i64, host: *const CwHost) -> CwStatus {
    let to = Time::from_flicks(to);
    unsafe {
        with(actor, |Character { library, role, stand_ins, events, .. }| {
            with_host(host, library, stand_ins, |host| {
                match role {
                    Role::Alone(actor) => actor.advance(to, host, events),
                    Role::Client(client) => client.advance(to, host, events),
                    Role::Server(server) => server.advance(to, host, events),
                    Role::Recording(playback) => playback
                        .run_through(to - Time::FLICK, events)
                        .map_err(|error| Failure(CwStatus::Refused, error.to_string()))?,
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
        with(actor, |character| {
            give(swapped, || {
                let library = borrowed(library)?;
                let swapped = character.alone()?.swap_library(&library.library)?;
                if swapped {
                    character.queue_events();
                    (character.stand_ins, character.library) =
                        (Stage::new(&library.library, &Default::default()), library.clone());
                }
                Ok(swapped)
            })
        })
    }
}
