//! Saving and restoring.

use std::ffi::c_char;

use combowright_runtime::Actor;

use crate::actor::{Character, CwActor, Role, make, with};
use crate::boundary::{CwStatus, Outcome, bytes, give, json};
use crate::library::CwLibrary;

impl Character {
    /// None is a null pointer.
    pub(crate) unsafe fn lend_bytes(
        &mut self,
        out: *mut *const u8,
        length: *mut usize,
        make: impl FnOnce(&mut Self) -> Outcome<Option<Vec<u8>>>,
    ) -> Outcome {
        unsafe {
            give(length, || {
                give(out, || {
                    self.bytes = make(self)?.unwrap_or_default();
                    Ok(if self.bytes.is_empty() { std::ptr::null() } else { self.bytes.as_ptr() })
                })?;
                Ok(self.bytes.len())
            })
        }
    }
}

/// Its whole state, for the same bundle and the same version of the runtime.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_save(actor: *mut CwActor, out: *mut *const u8, length: *mut usize) -> CwStatus {
    unsafe {
        with(actor, |character| character.lend_bytes(out, length, |character| Ok(Some(character.actor()?.save()))))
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
        make(library, out, |library| {
            Ok(Role::Alone(Actor::restore(library.library.clone(), bytes(save, length)?)?.into()))
        })
    }
}

/// The combos that the game has granted and locked, as JSON, by name: save data that outlives a patch.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_save_grants(actor: *mut CwActor, out: *mut *const c_char) -> CwStatus {
    unsafe {
        with(actor, |character| {
            give(out, || Ok(character.lend(&serde_json::json!(character.actor()?.saved_grants()).to_string())))
        })
    }
}

/// Takes what cw_actor_save_grants gave. A grant that names something which is gone is passed over.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_restore_grants(actor: *mut CwActor, grants: *const c_char) -> CwStatus {
    unsafe {
        with(actor, |character| {
            json(grants).and_then(|saved| character.alone().map(|actor| _ = actor.restore_grants(&saved)))
        })
    }
}
