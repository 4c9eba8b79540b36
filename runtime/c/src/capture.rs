//! Capturing a playtest.

use std::ffi::c_char;

use combowright_runtime::{Cast, Time};

use crate::boundary::{CwStatus, refused, write_out};
use crate::character::Role;
use crate::handle::{CwActor, give_character_text, with_member};

/// Starts to record its inputs and its host's answers, and to keep the last minute of them. A server cannot capture.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_start_capture(actor: *mut CwActor) -> CwStatus {
    unsafe {
        with_member(actor, |character, member, _| {
            match &mut character.role {
                Role::Client(client) => client.start_capture(),
                Role::Fight(fight) => {
                    fight.start_capture(member.unwrap_or(Cast::PLAYER));
                }
                _ => character.actor_mut(member)?.start_capture(),
            }
            Ok(())
        })
    }
}

/// The same, keeping a stretch of this length. It is not for a fight.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_start_capture_for(actor: *mut CwActor, length: i64) -> CwStatus {
    let length = Time::from_flicks(length);
    unsafe {
        with_member(actor, |character, member, _| {
            match &mut character.role {
                Role::Client(client) => client.start_capture_for(length),
                _ => character.actor_mut(member)?.start_capture_for(length),
            }
            Ok(())
        })
    }
}

/// Stops capturing, and forgets what was kept. It is not for a fight.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_stop_capture(actor: *mut CwActor) -> CwStatus {
    unsafe {
        with_member(actor, |character, member, _| {
            match &mut character.role {
                Role::Client(client) => client.stop_capture(),
                _ => character.actor_mut(member)?.stop_capture(),
            }
            Ok(())
        })
    }
}

/// Whether it is capturing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_is_capturing(actor: *mut CwActor, out: *mut bool) -> CwStatus {
    unsafe { with_member(actor, |character, member, _| write_out(out, || Ok(character.actor(member)?.is_capturing()))) }
}

/// What it has captured, as the JSON of a recording. The editor and `combowright run` play that. Capturing goes on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_capture(actor: *mut CwActor, out: *mut *const c_char) -> CwStatus {
    unsafe {
        give_character_text(actor, out, |character, member| {
            let actor = character.actor(member)?;
            match actor.capture() {
                Some(recording) => Ok(recording.to_json()),
                None if actor.is_capturing() => Err(refused("the capture began in a move, and that is not over yet")),
                None => Err(refused("it is not capturing")),
            }
        })
    }
}
