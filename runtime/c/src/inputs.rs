//! Giving a character inputs. The common ones have functions of their own, which need no JSON and do not allocate.

use std::ffi::c_char;

use combowright_runtime::{
    AbilityLevel, AttributeValue, Broadcast, EffectApplication, Equip, IncomingHit, Input, Kind, Library, Name,
    TargetId, Time, Unequip,
};

use crate::boundary::{CallResult, CwStatus, read_json, read_optional_str, read_ref, read_str, read_word};
use crate::handle::{CwActor, with_member};

/// A hit that a character takes. Start from zeros. The project's defences may change it.
#[repr(C)]
pub struct CwHit {
    pub damage: f64,
    pub poise: f64,
    /// In metres, away from the attacker.
    pub knockback: f64,
    /// In degrees from the character's facing. A blow from behind is at 180.
    pub bearing: f64,
    pub hitstop: i64,
    pub hitstun: i64,
    pub blockstun: i64,
    /// Who struck, for a parry to act on. Without `has_attacker` that is the opponent.
    pub attacker: u64,
    pub has_attacker: bool,
}

pub(crate) unsafe fn push(
    actor: *mut CwActor,
    stamp: i64,
    input: impl FnOnce(&Library) -> CallResult<Input>,
) -> CwStatus {
    unsafe {
        with_member(actor, |character, member, _| {
            let input = input(character.library_for(member)?)?;
            character.push(member, Time::from_flicks(stamp), input)
        })
    }
}

pub(crate) unsafe fn read_name<K: Kind>(library: &Library, text: *const c_char) -> CallResult<Name<K>> {
    Ok(library.shared_name(unsafe { read_str(text) }?))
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
        with_member(actor, |character, member, _| {
            let name = read_name(character.library_for(member)?, input)?;
            let make_input = || if is_down { Input::Press(name) } else { Input::Release(name) };
            character.push_made(member, Time::from_flicks(stamp), make_input)
        })
    }
}

/// Any input, as a recording holds it without its time: {"direction": "forward"}, {"add_tag": "State.Stun"},
/// {"set_attribute": {"attribute": "Stamina", "value": 5}}, {"take_hit": {"damage": 9}}, {"start_combo": "maul"},
/// {"grant_combo": {"ability": "slash", "combo": "sword"}}. A hit names who struck, for a parry to act on, with
/// {"take_hit": {"damage": 9, "attacker": 42}}: write the target's id as a whole number, and all 64 bits are kept.
/// This allocates, and the functions for single inputs do not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_push(actor: *mut CwActor, stamp: i64, input: *const c_char) -> CwStatus {
    unsafe { push(actor, stamp, |_| read_json(input)) }
}

/// The stick moves: "neutral", "forward", "back", "left", "right", or a diagonal such as "forward_left".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_direction(actor: *mut CwActor, stamp: i64, direction: *const c_char) -> CwStatus {
    unsafe { push(actor, stamp, |_| Ok(Input::Direction(read_word(direction)?))) }
}

/// The game puts a tag on the character, or takes such a tag off again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_set_tag(
    actor: *mut CwActor,
    stamp: i64,
    tag: *const c_char,
    is_on: bool,
) -> CwStatus {
    unsafe {
        push(actor, stamp, |library| {
            let tag = read_name(library, tag)?;
            Ok(if is_on { Input::AddTag(tag) } else { Input::RemoveTag(tag) })
        })
    }
}

/// The character is hit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_take_hit(actor: *mut CwActor, stamp: i64, hit: *const CwHit) -> CwStatus {
    unsafe {
        push(actor, stamp, |_| {
            let hit = read_ref(hit)?;
            let mut incoming = IncomingHit::default();
            incoming.damage = hit.damage;
            incoming.poise = hit.poise;
            incoming.knockback = hit.knockback;
            incoming.bearing = hit.bearing;
            incoming.hitstop = Time::from_flicks(hit.hitstop);
            incoming.hitstun = Time::from_flicks(hit.hitstun);
            incoming.blockstun = Time::from_flicks(hit.blockstun);
            incoming.attacker = hit.has_attacker.then_some(TargetId(hit.attacker));
            Ok(Input::TakeHit(incoming))
        })
    }
}

/// The game sets an attribute.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_set_attribute(
    actor: *mut CwActor,
    stamp: i64,
    attribute: *const c_char,
    value: f64,
) -> CwStatus {
    unsafe {
        push(actor, stamp, |library| {
            let mut set = AttributeValue::default();
            set.attribute = read_name(library, attribute)?;
            set.value = value;
            Ok(Input::SetAttribute(set))
        })
    }
}

/// The game puts an effect on the character. A negative duration is the effect's own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_apply_effect(
    actor: *mut CwActor,
    stamp: i64,
    effect: *const c_char,
    duration: i64,
    magnitude: f64,
) -> CwStatus {
    unsafe {
        push(actor, stamp, |library| {
            let mut application = EffectApplication::default();
            application.effect = read_name(library, effect)?;
            application.seconds = (duration >= 0).then_some(Time::from_flicks(duration));
            application.magnitude = magnitude;
            Ok(Input::ApplyEffect(application))
        })
    }
}

/// The game takes an effect off.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_remove_effect(actor: *mut CwActor, stamp: i64, effect: *const c_char) -> CwStatus {
    unsafe { push(actor, stamp, |library| Ok(Input::RemoveEffect(read_name(library, effect)?))) }
}

/// The game puts an augment in a fixed slot, for good. For another pool or lifetime, use cw_actor_push.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_equip(
    actor: *mut CwActor,
    stamp: i64,
    ability: *const c_char,
    augment: *const c_char,
) -> CwStatus {
    unsafe {
        push(actor, stamp, |library| {
            let mut equip = Equip::default();
            equip.ability = read_name(library, ability)?;
            equip.augment = read_name(library, augment)?;
            Ok(Input::Equip(equip))
        })
    }
}

/// The game takes an augment off an ability, with all its stacks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_unequip(
    actor: *mut CwActor,
    stamp: i64,
    ability: *const c_char,
    augment: *const c_char,
) -> CwStatus {
    unsafe {
        push(actor, stamp, |library| {
            let mut unequip = Unequip::default();
            unequip.ability = read_name(library, ability)?;
            unequip.augment = read_name(library, augment)?;
            Ok(Input::Unequip(unequip))
        })
    }
}

/// The game changes an ability's level. Its properties follow at the next equip or unequip.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_set_level(
    actor: *mut CwActor,
    stamp: i64,
    ability: *const c_char,
    level: u32,
) -> CwStatus {
    unsafe {
        push(actor, stamp, |library| {
            let mut set = AbilityLevel::default();
            set.ability = read_name(library, ability)?;
            set.level = level;
            Ok(Input::SetLevel(set))
        })
    }
}

/// The game broadcasts an augment event. With a null ability all of them hear it. A null target is the opponent.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_broadcast(
    actor: *mut CwActor,
    stamp: i64,
    tag: *const c_char,
    ability: *const c_char,
    magnitude: f64,
    target: *const u64,
) -> CwStatus {
    unsafe {
        push(actor, stamp, |library| {
            let mut broadcast = Broadcast::default();
            broadcast.event = read_name(library, tag)?;
            broadcast.ability = read_optional_str(ability)?.map(|ability| library.shared_name(ability));
            broadcast.magnitude = magnitude;
            broadcast.target = target.as_ref().copied().map(TargetId);
            Ok(Input::Broadcast(broadcast))
        })
    }
}

/// The game activates one of the character's abilities, as a press of its input would.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_activate(actor: *mut CwActor, stamp: i64, ability: *const c_char) -> CwStatus {
    unsafe { push(actor, stamp, |library| Ok(Input::Activate(read_name(library, ability)?))) }
}

/// The game starts a granted combo of a character that it drives.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_start_combo(actor: *mut CwActor, stamp: i64, combo: *const c_char) -> CwStatus {
    unsafe { push(actor, stamp, |library| Ok(Input::StartCombo(read_name(library, combo)?))) }
}

/// The game takes the current step's transition to this node, for a character that it drives.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_request_transition(actor: *mut CwActor, stamp: i64, node: *const c_char) -> CwStatus {
    unsafe { push(actor, stamp, |library| Ok(Input::RequestTransition(read_name(library, node)?))) }
}

/// The character changes weapon.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_set_weapon(actor: *mut CwActor, stamp: i64, weapon: *const c_char) -> CwStatus {
    unsafe { push(actor, stamp, |library| Ok(Input::Weapon(read_name(library, weapon)?))) }
}

/// The character changes hand.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_set_hand(actor: *mut CwActor, stamp: i64, hand: *const c_char) -> CwStatus {
    unsafe { push(actor, stamp, |library| Ok(Input::Hand(read_name(library, hand)?))) }
}

/// The character's montage freezes for a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_hitstop(actor: *mut CwActor, stamp: i64, duration: i64) -> CwStatus {
    unsafe { push(actor, stamp, |_| Ok(Input::Hitstop(Time::from_flicks(duration)))) }
}

/// The character's own time runs at this rate from now on, between 0 and 100.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_set_dilation(actor: *mut CwActor, stamp: i64, rate: f64) -> CwStatus {
    unsafe { push(actor, stamp, |_| Ok(Input::Dilation(rate))) }
}

/// "cancel_charge", "cancel_ability", "respawn", or "recheck", which makes it ask its host again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_command(actor: *mut CwActor, stamp: i64, command: *const c_char) -> CwStatus {
    unsafe { push(actor, stamp, |_| Ok(Input::Command(read_word(command)?))) }
}
