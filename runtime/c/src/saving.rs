//! Saving and restoring.

use combowright_runtime::Actor;

use crate::boundary::{CwStatus, read_bytes};
use crate::character::Role;
use crate::handle::{CwActor, give_bytes, new_actor};
use crate::library::CwLibrary;

/// Its whole state, for the same bundle and the same version of the runtime. A fight's is for cw_fight_restore.
/// A group is saved member by member.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_save(actor: *mut CwActor, out: *mut *const u8, length: *mut usize) -> CwStatus {
    unsafe {
        give_bytes(actor, out, length, |character, member| match (&character.role, member) {
            (Role::Fight(fight), None) => Ok(Some(fight.save())),
            _ => Ok(Some(character.actor(member)?.save())),
        })
    }
}

/// A new actor from what cw_actor_save gave.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_restore(
    library: *const CwLibrary,
    save: *const u8,
    length: usize,
    out: *mut *mut CwActor,
) -> CwStatus {
    unsafe {
        new_actor(library, out, |library| {
            Ok(Role::Standalone(Actor::restore(library.clone(), read_bytes(save, length)?)?))
        })
    }
}
