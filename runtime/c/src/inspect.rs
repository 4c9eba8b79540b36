//! Reading a character's state.

use std::ffi::c_char;

use combowright_runtime::{AbilityId, Actor, ComboId, Library, NodeId, Phase, Time};
use serde::{Serialize, Serializer};

use crate::boundary::{CallResult, CwStatus, ListOut, name_of, read_str, to_json, unknown_name};
use crate::character::{Character, Member, Role};
use crate::handle::{CwActor, give_character_text, give_text, give_value, with_view};

/// An attribute and its value.
#[repr(C)]
pub struct CwAttribute {
    pub name: *const c_char,
    pub value: f64,
}

/// Whether it has a tag, or a child of it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_has_tag(actor: *mut CwActor, tag: *const c_char, out: *mut bool) -> CwStatus {
    unsafe { give_value(actor, out, |actor| Ok(actor.has_tag(read_str(tag)?))) }
}

/// The place in the project's list of the defence that would meet a blow from this many degrees off its facing, or -1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_defence(actor: *mut CwActor, bearing: f64, out: *mut i32) -> CwStatus {
    unsafe { give_value(actor, out, |actor| Ok(actor.defence_against(bearing).map_or(-1, |place| place as i32))) }
}

/// "startup", "active", "recovery" or "".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_phase(actor: *mut CwActor, out: *mut *const c_char) -> CwStatus {
    unsafe { give_text(actor, out, |actor| actor.read(|actor| Ok(actor.phase().map_or("", Phase::word)))) }
}

/// One of its attributes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_attribute(actor: *mut CwActor, attribute: *const c_char, out: *mut f64) -> CwStatus {
    unsafe {
        give_value(actor, out, |actor| {
            let name = read_str(attribute)?;
            actor.attribute(name).ok_or_else(|| unknown_name("attribute", name))
        })
    }
}

/// Every attribute with its value.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_attributes(
    actor: *mut CwActor,
    out: *mut CwAttribute,
    capacity: usize,
    count: *mut usize,
) -> CwStatus {
    let list = ListOut { out, capacity, count };
    unsafe {
        with_view(actor, |actor| {
            list.write(actor.attributes().map(|(id, value)| CwAttribute { name: name_of(actor.library(), id), value }))
        })
    }
}

/// The effects on it, oldest first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_effects(
    actor: *mut CwActor,
    out: *mut *const c_char,
    capacity: usize,
    count: *mut usize,
) -> CwStatus {
    let list = ListOut { out, capacity, count };
    unsafe { with_view(actor, |actor| list.write(actor.effects().map(|effect| name_of(actor.library(), effect)))) }
}

/// Every tag on it, in alphabetical order, with a line break between two. This allocates, and cw_actor_has_tag does not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_tags(actor: *mut CwActor, out: *mut *const c_char) -> CwStatus {
    unsafe { give_text(actor, out, |actor| actor.read(|actor| Ok(actor.tags().join("\n")))) }
}

/// A JSON object: "ability", "combo", "step" and "charge_level", each of which may be null, and unless it is a proxy
/// "position" in the montage, "phase", "tags", "attributes", "augments" and "idle". A callback cannot ask for it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_state(actor: *mut CwActor, out: *mut *const c_char) -> CwStatus {
    unsafe { give_character_text(actor, out, state_json) }
}

fn state_json(character: &Character, member: Member) -> CallResult<String> {
    let library = &character.library;
    if let Role::Proxy(proxy) = &character.role {
        return to_json(&SharedState::new(library, proxy.playing(), proxy.step(), proxy.charge_level()));
    }
    to_json(&FullState::of(character.actor(member)?))
}

/// What every role knows of a character, even a proxy.
#[derive(Serialize)]
struct SharedState<'a> {
    ability: Option<&'a str>,
    charge_level: Option<usize>,
    combo: Option<&'a str>,
    step: Option<&'a str>,
}

#[derive(Serialize)]
struct FullState<'a> {
    position: Option<Time>,
    phase: Option<Phase>,
    tags: Vec<&'a str>,
    #[serde(serialize_with = "as_object")]
    attributes: Vec<(&'a str, f64)>,
    augments: Vec<AugmentState<'a>>,
    idle: bool,
    #[serde(flatten)]
    shared: SharedState<'a>,
}

#[derive(Serialize)]
struct AugmentState<'a> {
    ability: &'a str,
    augment: &'a str,
    stacks: u32,
}

fn as_object<S: Serializer>(pairs: &[(&str, f64)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().copied())
}

impl<'a> SharedState<'a> {
    fn new(
        library: &'a Library,
        playing: Option<AbilityId>,
        step: Option<(ComboId, NodeId)>,
        charge_level: Option<usize>,
    ) -> Self {
        Self {
            ability: playing.map(|ability| library.name(ability)),
            charge_level,
            combo: step.map(|(combo, _)| library.name(combo)),
            step: step.map(|(_, step)| library.name(step)),
        }
    }
}

impl<'a> FullState<'a> {
    fn of(actor: &'a Actor) -> Self {
        let library = actor.library();
        let playing = actor.playing();
        let charge_level = actor.charging().map(|charging| charging.level);
        let augments = actor.augments().map(|equipped| AugmentState {
            ability: library.name(equipped.ability),
            augment: library.name(equipped.augment),
            stacks: equipped.stacks,
        });
        Self {
            position: playing.map(|playing| playing.position),
            phase: actor.phase(),
            tags: actor.tags(),
            attributes: actor.attributes().map(|(attribute, value)| (library.name(attribute), value)).collect(),
            augments: augments.collect(),
            idle: actor.is_idle(),
            shared: SharedState::new(library, playing.map(|playing| playing.ability), actor.step(), charge_level),
        }
    }
}
