//! Making a character and letting time pass.

use std::ffi::c_char;

use combowright_runtime::assets::Recording;
use combowright_runtime::{Actor, Playback, Time};

use crate::boundary::{CwStatus, read_json, read_ref, read_str, refused, write_out, wrong_role};
use crate::callbacks::with_host;
use crate::character::{Character, Role};
use crate::handle::{CwActor, new_actor, with_member};
use crate::host::CwHost;
use crate::library::CwLibrary;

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
            let actor = Actor::spawn(library.clone(), read_str(character)?, seed, Time::from_flicks(at))?;
            Ok(Role::Standalone(actor))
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
            let playback = Playback::new(library.clone(), &read_json::<Recording>(recording)?);
            Ok(Role::Recording(playback.map_err(refused)?.into()))
        })
    }
}

/// A copy of its whole state, to rewind to, with no events to read. The copy of a member is an actor on its own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_clone(actor: *mut CwActor, out: *mut *mut CwActor) -> CwStatus {
    unsafe {
        with_member(actor, |character, member, _| {
            write_out(out, || match member {
                Some(_) => Ok(standalone(character.actor(member)?.clone())),
                None => Ok(CwActor::owning(character.copy())),
            })
        })
    }
}

pub(crate) fn standalone(actor: Actor) -> *mut CwActor {
    CwActor::owning(Character::new(actor.library().clone(), Role::Standalone(actor)))
}

/// Null is ignored. Never call it from the actor's own callbacks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_free(actor: *mut CwActor) {
    unsafe { CwActor::free(actor) }
}

/// Runs every instant before `to`. With a null host, hits land on one stand-in. While a hit window is open the host is
/// also asked about the time between instants, so a target that comes into reach is hit before this returns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_advance(actor: *mut CwActor, to: i64, host: *const CwHost) -> CwStatus {
    unsafe {
        with_member(actor, |Character { role, default_host, events, .. }, member, question| {
            if member.is_some() {
                return Err(wrong_role());
            }
            with_host(host, question, default_host, |host| role.advance(Time::from_flicks(to), host, &mut events.fresh))
        })
    }
}

/// The next moment at which anything can happen without a new input or a change in the game, or CW_NEVER. The host may
/// be null, and only its `next_change` is asked.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_next_instant(actor: *mut CwActor, host: *const CwHost, out: *mut i64) -> CwStatus {
    unsafe {
        with_member(actor, |character, member, question| {
            let Character { role, default_host, .. } = character;
            with_host(host, question, default_host, |host| {
                let next = match (&*role, member) {
                    (Role::Server(server), None) => server.next_instant(host),
                    (Role::Recording(playback), None) => playback.next_instant().unwrap_or(Time::NEVER),
                    (Role::Fight(fight), None) => fight.next_instant(),
                    (Role::Group(group), None) => {
                        group.iter().map(|(_, actor)| actor.next_instant(host)).min().unwrap_or(Time::NEVER)
                    }
                    _ => role.actor(member)?.next_instant(host),
                };
                write_out(out, || Ok(next.flicks()))
            })
        })
    }
}

/// Whether nothing is left to happen but what goes on for ever, such as a cooldown or an endless effect.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_is_idle(actor: *mut CwActor, out: *mut bool) -> CwStatus {
    unsafe {
        with_member(actor, |character, member, _| {
            write_out(out, || match (&character.role, member) {
                (Role::Server(server), None) => Ok(server.is_idle()),
                (Role::Fight(fight), None) => Ok(fight.is_idle()),
                (Role::Group(group), None) => Ok(group.iter().all(|(_, actor)| actor.is_idle())),
                _ => Ok(character.actor(member)?.is_idle()),
            })
        })
    }
}

/// From now on, it also reports why each augment did or did not act, and the damage of effects.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_explain(actor: *mut CwActor) -> CwStatus {
    unsafe {
        with_member(actor, |character, member, _| {
            match (&mut character.role, member) {
                (Role::Recording(playback), None) => playback.explain(),
                (Role::Fight(fight), None) => fight.explain(),
                _ => character.actor_mut(member)?.explain(),
            }
            Ok(())
        })
    }
}

/// Moves it to a newer bundle. In the middle of a move `swapped` is false: call it again each frame. A client and its
/// server each call it until it is true, and go on exchanging their messages meanwhile.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_swap_library(
    actor: *mut CwActor,
    library: *const CwLibrary,
    swapped: *mut bool,
) -> CwStatus {
    unsafe {
        with_member(actor, |character, member, _| {
            write_out(swapped, || character.swap_library(member, &read_ref(library)?.library))
        })
    }
}
