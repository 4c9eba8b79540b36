//! The combos that the game grants and locks.

use std::ffi::c_char;

use combowright_runtime::{ComboGrant, GrantHandle, Input, Library};

use crate::boundary::{CallResult, CwStatus, read_json, to_json, write_out};
use crate::handle::{CwActor, give_character_text, give_value, with_member};
use crate::inputs::{push, read_name};

unsafe fn read_grant(library: &Library, ability: *const c_char, combo: *const c_char) -> CallResult<ComboGrant> {
    let mut grant = ComboGrant::default();
    grant.ability = unsafe { read_name(library, ability) }?;
    grant.combo = unsafe { read_name(library, combo) }?;
    Ok(grant)
}

/// Grants a combo to an ability at once, and gives a handle that revokes this grant alone. A client, a server and a
/// fight take {"grant_combo": …} through cw_actor_push instead.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_grant_combo(
    actor: *mut CwActor,
    ability: *const c_char,
    combo: *const c_char,
    handle: *mut u64,
) -> CwStatus {
    unsafe {
        with_member(actor, |character, member, _| {
            write_out(handle, || {
                let actor = character.actor_mut(member)?;
                let grant = read_grant(actor.library(), ability, combo)?;
                Ok(actor.grant_combo(&grant)?.to_bits())
            })
        })
    }
}

/// Revokes one grant, and says whether it still stood. A running combo finishes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_revoke_combo(actor: *mut CwActor, handle: u64, revoked: *mut bool) -> CwStatus {
    unsafe {
        with_member(actor, |character, member, _| {
            write_out(revoked, || Ok(character.actor_mut(member)?.revoke_combo(GrantHandle::from_bits(handle))))
        })
    }
}

/// The game locks a combo away from an ability, or unlocks it again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_lock_combo(
    actor: *mut CwActor,
    stamp: i64,
    ability: *const c_char,
    combo: *const c_char,
    is_locked: bool,
) -> CwStatus {
    unsafe {
        push(actor, stamp, |library| {
            let grant = read_grant(library, ability, combo)?;
            Ok(if is_locked { Input::LockCombo(grant) } else { Input::UnlockCombo(grant) })
        })
    }
}

/// Whether an ability opens a combo.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_is_granted(
    actor: *mut CwActor,
    ability: *const c_char,
    combo: *const c_char,
    out: *mut bool,
) -> CwStatus {
    unsafe { give_value(actor, out, |actor| Ok(actor.is_granted(&read_grant(actor.library(), ability, combo)?))) }
}

/// The combos that the game has granted and locked, as JSON, by name: save data that outlives a patch.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_save_grants(actor: *mut CwActor, out: *mut *const c_char) -> CwStatus {
    unsafe { give_character_text(actor, out, |character, member| to_json(&character.actor(member)?.saved_grants())) }
}

/// Takes what cw_actor_save_grants gave. A grant that names something which is gone is passed over.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_restore_grants(actor: *mut CwActor, grants: *const c_char) -> CwStatus {
    unsafe {
        with_member(actor, |character, member, _| {
            let saved = read_json(grants)?;
            character.actor_mut(member)?.restore_grants(&saved);
            Ok(())
        })
    }
}
