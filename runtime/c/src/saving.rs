//! Saving and restoring.

use std::ffi::c_char;

use combowright_runtime::Actor;

use crate::actor::{CwActor, Role, new_actor, with_character};
use crate::boundary::{CwStatus, read_bytes, read_json, to_json, write_out};
use crate::library::CwLibrary;

/// Its whole state, for the same bundle and the same version of the runtime. A fight's is for cw_fight_restore.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_save(actor: *mut CwActor, out: *mut *const u8, length: *mut usize) -> CwStatus {
    unsafe {
        with_character(actor, |character| {
            character.hand_out_bytes(out, length, |character| match &character.role {
                Role::Fight(fight) => Ok(Some(fight.save())),
                _ => Ok(Some(character.actor()?.save())),
            })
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
            Ok(Role::Standalone(Actor::restore(library.library.clone(), read_bytes(save, length)?)?.into()))
        })
    }
}

/// The combos that the game has granted and locked, as JSON, by name: save data that outlives a patch.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_save_grants(actor: *mut CwActor, out: *mut *const c_char) -> CwStatus {
    unsafe {
        with_character(actor, |character| {
            write_out(out, || {
                let grants = to_json(&character.actor()?.saved_grants())?;
                Ok(character.hand_out_text(&grants))
            })
        })
    }
}

/// Takes what cw_actor_save_grants gave. A grant that names something which is gone is passed over.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_restore_grants(actor: *mut CwActor, grants: *const c_char) -> CwStatus {
    unsafe {
        with_character(actor, |character| {
            let saved = read_json(grants)?;
            character.standalone()?.restore_grants(&saved);
            Ok(())
        })
    }
}
