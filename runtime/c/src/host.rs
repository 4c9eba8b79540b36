//! The game's callbacks, and what they are handed.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;

use combowright_runtime::Strike;

use crate::boundary::{CallResult, invalid_argument};
use crate::projectiles::CwProjectile;

/// The most targets that a callback can report at once.
pub const CW_MOST_TARGETS: usize = 256;

/// A blow on its way to a target.
#[repr(C)]
pub struct CwStrike {
    pub target: u64,
    pub ability: *const c_char,
    /// "" for one of the ability's own hits.
    pub augment: *const c_char,
    /// With everything on the attacker's side applied.
    pub damage: f64,
    pub poise: f64,
    pub armor_penetration: f64,
    pub hitstop: i64,
    pub hitstun: i64,
    pub critical: bool,
    pub blockstun: i64,
    /// In metres, away from the attacker.
    pub knockback: f64,
}

/// Something other than damage that is done to a target, or something that a condition observes.
#[repr(C)]
pub struct CwChange {
    /// To a target: "tag" or "effect" for a `duration`, or "attribute" with an `amount` to add.
    /// Observed: "begin" of an ability, "effect_applied" to a target with its damage, "attribute_changed" by an
    /// `amount`, "augment_event" with its magnitude, or "end" with 1 if it was cancelled. More may be added.
    pub kind: *const c_char,
    /// The tag, effect, attribute, ability or event.
    pub name: *const c_char,
    pub target: u64,
    pub amount: f64,
    pub duration: i64,
    /// For an "effect", the ability and the augment that applied it, to give back with its ticks. Either may be "".
    pub ability: *const c_char,
    pub augment: *const c_char,
}

/// One tick of an effect that took Health from a target.
#[repr(C)]
pub struct CwTick {
    pub target: u64,
    pub effect: *const c_char,
    /// As the effect's `CwChange` had them. Either may be "" or null.
    pub ability: *const c_char,
    pub augment: *const c_char,
    pub damage: f64,
    /// Whether the target died of it.
    pub killed: bool,
}

/// How near a hit came to a body.
#[repr(C)]
#[derive(Default)]
pub struct CwMiss {
    /// The body that it came nearest to.
    pub target: u64,
    /// The gap, in metres.
    pub short_by: f64,
    /// The arc that would have touched, in degrees, or 0 if that is not known.
    pub arc_needed: f64,
    /// Whether the body was near enough but to one side, and not too far away.
    pub is_outside_arc: bool,
}

/// The game, as a character sees it. Start from zeros and set `size`: any callback may be null, and more may be added.
/// A callback must not throw, and what it is handed lasts only until it returns. One that is given `now` or is asked for
/// the opponent may read the actor that is asking, but not change it. All but `observe` and `holds` may also read the
/// other members of its group.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct CwHost {
    /// sizeof(CwHost). The size that any released header gives is accepted, and callbacks beyond it count as null.
    pub size: usize,
    /// Handed to every callback.
    pub user: *mut c_void,
    /// Writes up to CW_MOST_TARGETS that an ability's hit reaches, and returns how many. `hit` is -1 for an effect at
    /// activation. While a hit window is open it is called several times a frame, and `now` is not always in order.
    pub in_reach: Option<
        unsafe extern "C" fn(user: *mut c_void, now: i64, ability: *const c_char, hit: i32, targets: *mut u64) -> usize,
    >,
    /// Deals a blow, and returns the damage that it did.
    pub strike: Option<unsafe extern "C" fn(user: *mut c_void, now: i64, strike: *const CwStrike) -> f64>,
    /// Writes up to CW_MOST_TARGETS within a radius, nearest first, and returns how many.
    pub within: Option<unsafe extern "C" fn(user: *mut c_void, now: i64, radius: f64, targets: *mut u64) -> usize>,
    /// Writes whom the character is fighting, and says whether there is anyone.
    pub opponent: Option<unsafe extern "C" fn(user: *mut c_void, target: *mut u64) -> bool>,
    /// Whether a target has a tag, or a child of it. With combat events on, "State.Dead" tells of kills.
    pub has_tag: Option<unsafe extern "C" fn(user: *mut c_void, now: i64, target: u64, tag: *const c_char) -> bool>,
    /// Does something other than damage to a target.
    pub affect: Option<unsafe extern "C" fn(user: *mut c_void, now: i64, change: *const CwChange)>,
    /// Lets one of the game's own conditions keep notes in 8 numbers, which start as zeros and are saved with the character.
    pub observe: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            now: i64,
            condition: *const c_char,
            change: *const CwChange,
            memory: *mut f64,
        ),
    >,
    /// Whether that condition holds.
    pub holds:
        Option<unsafe extern "C" fn(user: *mut c_void, now: i64, condition: *const c_char, memory: *const f64) -> bool>,
    /// Writes the oldest damaging tick of this character's effects that it has not yet reported, and says whether there
    /// was one. Its texts must last until the next callback. Push a "recheck" at a tick's time to be asked then.
    pub take_tick: Option<unsafe extern "C" fn(user: *mut c_void, now: i64, tick: *mut CwTick) -> bool>,
    /// The defence with which a target would meet a blow now, as cw_actor_defence gives it, or -1 for none. A hit that
    /// is blocked, parried or evaded does not count as landing.
    pub defence: Option<unsafe extern "C" fn(user: *mut c_void, now: i64, target: u64) -> i32>,
    /// Whether a target is dead. If this is null, `has_tag` is asked for "State.Dead".
    pub is_dead: Option<unsafe extern "C" fn(user: *mut c_void, now: i64, target: u64) -> bool>,
    /// An ability is about to play. This is the moment to turn the character to its opponent.
    pub aim: Option<unsafe extern "C" fn(user: *mut c_void, now: i64, ability: *const c_char)>,
    /// Writes how near a hit came, now that it is over and has touched nobody, and says whether it knows.
    pub miss: Option<
        unsafe extern "C" fn(user: *mut c_void, now: i64, ability: *const c_char, hit: i32, miss: *mut CwMiss) -> bool,
    >,
    /// Puts a projectile in the air, and says whether it did. One that is not launched lands at once.
    pub launch: Option<unsafe extern "C" fn(user: *mut c_void, now: i64, projectile: *const CwProjectile) -> bool>,
    /// The next moment at which the host's answers change by themselves, or CW_NEVER. `catch_up` is called then.
    pub next_change: Option<unsafe extern "C" fn(user: *mut c_void) -> i64>,
    /// Makes the changes that are due by now, so that `next_change` lies ahead again. It is called at every instant.
    pub catch_up: Option<unsafe extern "C" fn(user: *mut c_void, now: i64)>,
    /// Whether it announces every change to its answers, by `next_change` or a "recheck". It is then asked only at
    /// instants.
    pub announces_changes: Option<unsafe extern "C" fn(user: *mut c_void) -> bool>,
    /// In a group, the questions that follow come from this member.
    pub select: Option<unsafe extern "C" fn(user: *mut c_void, actor: u64)>,
    /// In a group, how many degrees from another member's facing a blow would come now. From behind is 180.
    pub bearing: Option<unsafe extern "C" fn(user: *mut c_void, now: i64, target: u64) -> f64>,
    /// In a group, the damage of a blow on another member who has this much Armor. The group deals it, not `strike`.
    pub damage: Option<unsafe extern "C" fn(user: *mut c_void, now: i64, strike: *const CwStrike, armor: f64) -> f64>,
}

/// The preview's formula: the damage that is left of a blow after a target's armour. It is 0 for a null blow.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_strike_damage_against(strike: *const CwStrike, armor: f64) -> f64 {
    unsafe { strike.as_ref() }
        .map_or(0.0, |strike| Strike::damage_after(strike.damage, armor - strike.armor_penetration))
}

/// The size of `CwHost` in the first release: `size`, `user` and eight callbacks. Callbacks are only ever appended.
const FIRST_HOST_SIZE: usize = 10 * size_of::<usize>();

/// Reads a struct of pointers of which the caller has only `size` bytes. The fields that it lacks are null.
unsafe fn read_padded<T>(source: *const T, size: usize) -> T {
    let whole_fields = size.min(size_of::<T>()) / size_of::<usize>();
    let mut padded = MaybeUninit::<T>::zeroed();
    unsafe {
        source.cast::<u8>().copy_to_nonoverlapping(padded.as_mut_ptr().cast(), whole_fields * size_of::<usize>());
        padded.assume_init()
    }
}

impl CwHost {
    /// Reads a host that any version of the header laid out.
    #[inline]
    pub(crate) unsafe fn read(host: *const Self) -> CallResult<Self> {
        let size = unsafe { (&raw const (*host).size).read() };
        if size >= size_of::<Self>() {
            Ok(unsafe { host.read() })
        } else if size >= FIRST_HOST_SIZE {
            Ok(unsafe { read_padded(host, size) })
        } else {
            Err(invalid_argument("the host's size must be sizeof(CwHost)"))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `CwHost` as a later release might have it.
    #[repr(C)]
    struct GrownHost {
        first: CwHost,
        added: Option<unsafe extern "C" fn()>,
    }

    unsafe extern "C" fn always(_: *mut c_void, _: i64, _: *const c_char, _: *const f64) -> bool {
        true
    }

    unsafe extern "C" fn no_tick(_: *mut c_void, _: i64, _: *mut CwTick) -> bool {
        false
    }

    unsafe extern "C" fn beyond_the_games_struct() {}

    #[test]
    fn a_host_of_the_first_size_is_read_with_later_callbacks_null() {
        let first = CwHost {
            size: FIRST_HOST_SIZE,
            holds: Some(always),
            take_tick: Some(no_tick),
            ..unsafe { std::mem::zeroed() }
        };
        let in_memory = GrownHost { first, added: Some(beyond_the_games_struct) };

        let read = unsafe { read_padded(&in_memory, FIRST_HOST_SIZE) };

        assert!(read.first.holds.is_some());
        assert!(read.first.take_tick.is_none());
        assert!(read.added.is_none());
    }
}
