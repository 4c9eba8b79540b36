//! Several characters that are advanced together, in a game with its own world.

use std::sync::Arc;

use combowright_runtime::{Group, TargetId};

use crate::actor::standalone;
use crate::boundary::{CallResult, CwStatus, ListOut, write_out, wrong_role};
use crate::character::{Character, Role};
use crate::handle::{CwActor, new_actor, nobody, with_character, with_member};
use crate::library::CwLibrary;

fn group_of(character: &mut Character) -> CallResult<&mut Group> {
    if let Role::Group(group) = &mut character.role { Ok(group) } else { Err(wrong_role()) }
}

/// A group with no members, at time 0. cw_actor_advance runs them all in the order of time, so a blow reaches its victim
/// at its own instant, and touches only those that are due. cw_actor_next_event gives everyone's events, each with its
/// cw_event_actor. The host's `select` says who is asking, and a member's id is its id as a target.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_group_new(library: *const CwLibrary, out: *mut *mut CwActor) -> CwStatus {
    unsafe { new_actor(library, out, |_| Ok(Role::Group(Box::default()))) }
}

/// Puts a copy of an actor in the group, in place of any member that has this id. The caller still frees `actor`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_group_insert(group: *mut CwActor, id: u64, actor: *mut CwActor) -> CwStatus {
    let mut copy = None;
    let status = unsafe {
        with_member(actor, |character, member, _| {
            copy = Some(character.actor_mut(member)?.clone());
            Ok(())
        })
    };
    let Some(copy) = copy else { return status };
    unsafe {
        with_character(group, |character| {
            let has_other_library = !Arc::ptr_eq(copy.library(), &character.library);
            character.tie_events();
            group_of(character)?.insert(TargetId(id), copy);
            character.has_other_libraries |= has_other_library;
            Ok(())
        })
    }
}

/// Takes a member out, and gives it as a new actor. With a null `out` it is dropped.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_group_remove(group: *mut CwActor, id: u64, out: *mut *mut CwActor) -> CwStatus {
    let id = TargetId(id);
    unsafe {
        with_character(group, |character| {
            character.tie_events();
            let actor = group_of(character)?.remove(id).ok_or_else(|| nobody(id))?;
            if out.is_null() { Ok(()) } else { write_out(out, || Ok(standalone(actor))) }
        })
    }
}

/// A handle for the member with this id. It takes inputs and is read as any actor is, but the group advances it and has
/// its events. Free it with cw_actor_free, before or after the group. That does not take the member out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_group_actor(group: *mut CwActor, id: u64, out: *mut *mut CwActor) -> CwStatus {
    let id = TargetId(id);
    unsafe {
        with_character(group, |character| {
            group_of(character)?.actor(id).ok_or_else(|| nobody(id))?;
            write_out(out, || Ok(CwActor::member_of(group, id)))
        })
    }
}

/// The ids of the members.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_group_members(
    group: *mut CwActor,
    out: *mut u64,
    capacity: usize,
    count: *mut usize,
) -> CwStatus {
    let list = ListOut { out, capacity, count };
    unsafe { with_character(group, |character| list.write(group_of(character)?.iter().map(|(id, _)| id.0))) }
}
