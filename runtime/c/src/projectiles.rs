//! Projectiles that the game flies.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use combowright_runtime::{Library, Projectile, TargetId};

use crate::boundary::{CallError, CallResult, CwStatus, check_not_null, name_of, wrong_role};
use crate::callbacks::with_host;
use crate::character::{Character, Role};
use crate::handle::{CwActor, with_member};
use crate::host::CwHost;

/// A blow that flies. Copy it whole, and give it back to cw_actor_end_flight.
#[repr(C)]
pub struct CwProjectile {
    pub ability: *const c_char,
    /// In metres a second.
    pub speed: f64,
    /// How far it flies from the character's centre, in metres.
    pub range: f64,
    pub radius: f64,
    /// Whom it sets off towards, if it `is_aimed`. Otherwise it flies the way that the character faces.
    pub aimed_at: u64,
    pub is_aimed: bool,
    /// The cw_library_hash of the library that launched it.
    pub library_hash: u64,
    /// What it does when it lands. Only this build of the runtime can read that, and the game must not change it.
    pub payload: [u64; 24],
}

const PAYLOAD_WORDS: usize = 24;
const _: () = assert!(size_of::<Projectile>() <= size_of::<[u64; PAYLOAD_WORDS]>() && align_of::<Projectile>() <= 8);

impl CwProjectile {
    /// The padding inside the payload has no value, so the whole stays a `MaybeUninit`.
    pub(crate) fn of(projectile: &Projectile, library: &Library) -> MaybeUninit<Self> {
        let mut whole = MaybeUninit::new(Self {
            ability: name_of(library, projectile.ability),
            speed: projectile.speed,
            range: projectile.range,
            radius: projectile.radius,
            aimed_at: projectile.aimed_at.map_or(0, |target| target.0),
            is_aimed: projectile.aimed_at.is_some(),
            library_hash: library.content_hash(),
            payload: [0; PAYLOAD_WORDS],
        });
        unsafe { (&raw mut (*whole.as_mut_ptr()).payload).cast::<Projectile>().write_unaligned(*projectile) };
        whole
    }

    unsafe fn read(whole: *const Self, library: &Library) -> CallResult<Projectile> {
        check_not_null(whole)?;
        if unsafe { (*whole).library_hash } != library.content_hash() {
            return Err(CallError::new(CwStatus::OtherBundle, "another bundle launched the projectile".into()));
        }
        Ok(unsafe { (&raw const (*whole).payload).cast::<Projectile>().read_unaligned() })
    }
}

/// Ends the flight of a projectile that its host's `launch` took: on a target, or with a null one at the end of its
/// range. That happens just before the time that the actor has been advanced to. It is for an actor on its own, or a
/// member of a group.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_end_flight(
    actor: *mut CwActor,
    projectile: *const CwProjectile,
    target: *const u64,
    host: *const CwHost,
) -> CwStatus {
    unsafe {
        with_member(actor, |character, member, question| {
            let projectile = CwProjectile::read(projectile, character.library_for(member)?)?;
            let target = target.as_ref().copied().map(TargetId);
            let Character { role, default_host, events, .. } = character;
            with_host(host, question, default_host, |host| {
                match (role, member) {
                    (Role::Standalone(actor), None) => actor.end_flight(&projectile, target, host, &mut events.fresh),
                    (Role::Group(group), Some(id)) => {
                        group.end_flight(id, &projectile, target, host, &mut events.fresh)?
                    }
                    _ => return Err(wrong_role()),
                }
                Ok(())
            })
        })
    }
}
