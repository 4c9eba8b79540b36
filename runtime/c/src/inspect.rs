//! Reading a character's state.

use std::ffi::c_char;

use combowright_runtime::{AbilityId, Actor, AugmentId, ComboGrant, ComboId, Library, NodeId, Phase, Time};
use serde::{Serialize, Serializer};

use crate::actor::{Character, CwActor, Role, with_character};
use crate::boundary::{CallError, CallResult, CwStatus, read_str, to_json, write_out};

unsafe fn read_actor<T>(actor: *mut CwActor, out: *mut T, value: impl FnOnce(&Actor) -> CallResult<T>) -> CwStatus {
    unsafe { with_character(actor, |character| write_out(out, || value(character.actor()?))) }
}

fn unknown_name(what: &str, name: &str) -> CallError {
    CallError(CwStatus::UnknownName, format!("it has no {what} \"{name}\""))
}

/// Whether it has a tag, or a child of it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_has_tag(actor: *mut CwActor, tag: *const c_char, out: *mut bool) -> CwStatus {
    unsafe { read_actor(actor, out, |actor| Ok(actor.has_tag(read_str(tag)?))) }
}

/// The place in the project's list of the defence that would meet a blow from this many degrees off its facing, or -1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_defence(actor: *mut CwActor, bearing: f64, out: *mut i32) -> CwStatus {
    unsafe { read_actor(actor, out, |actor| Ok(actor.defence_against(bearing).map_or(-1, |place| place as i32))) }
}

/// "startup", "active", "recovery" or "".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_phase(actor: *mut CwActor, out: *mut *const c_char) -> CwStatus {
    unsafe {
        with_character(actor, |character| {
            write_out(out, || Ok(character.hand_out_text(character.actor()?.phase().map_or("", Phase::word))))
        })
    }
}

/// One of its attributes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_attribute(actor: *mut CwActor, attribute: *const c_char, out: *mut f64) -> CwStatus {
    unsafe {
        read_actor(actor, out, |actor| {
            let name = read_str(attribute)?;
            actor.attribute(name).ok_or_else(|| unknown_name("attribute", name))
        })
    }
}

/// A property of one of its abilities, with its augments applied.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_property(
    actor: *mut CwActor,
    ability: *const c_char,
    property: *const c_char,
    out: *mut f64,
) -> CwStatus {
    unsafe {
        read_actor(actor, out, |actor| {
            let name = read_str(property)?;
            actor.ability(read_str(ability)?)?.property(name).ok_or_else(|| unknown_name("property", name))
        })
    }
}

/// An augment as a player reads it on one of its abilities, equipped or not. It is a JSON object: "name", "tooltip",
/// "next_level", and "excluded_by" and "requires", each an augment that stands in its way or null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_augment_card(
    actor: *mut CwActor,
    ability: *const c_char,
    augment: *const c_char,
    out: *mut *const c_char,
) -> CwStatus {
    unsafe {
        with_character(actor, |character| {
            write_out(out, || {
                let card = card_json(character.actor()?, read_str(ability)?, read_str(augment)?)?;
                Ok(character.hand_out_text(&card))
            })
        })
    }
}

#[derive(Serialize)]
struct Card<'a> {
    name: String,
    tooltip: String,
    next_level: String,
    excluded_by: Option<&'a str>,
    requires: Option<&'a str>,
}

fn card_json(actor: &Actor, ability: &str, augment: &str) -> CallResult<String> {
    let library = actor.library();
    let view = actor.ability(ability)?;
    let id: AugmentId = library.id(augment).ok_or_else(|| unknown_name("augment", augment))?;
    to_json(&Card {
        name: library.display_name(id),
        tooltip: view.tooltip(augment)?,
        next_level: view.next_level_tooltip(augment)?,
        excluded_by: view.conflict_with(augment).map(|other| library.name(other)),
        requires: view.missing_requirement(augment).map(|other| library.name(other)),
    })
}

/// Whether an ability opens a combo.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_is_granted(
    actor: *mut CwActor,
    ability: *const c_char,
    combo: *const c_char,
    out: *mut bool,
) -> CwStatus {
    unsafe {
        read_actor(actor, out, |actor| Ok(actor.is_granted(&ComboGrant::new(read_str(ability)?, read_str(combo)?))))
    }
}

/// A JSON object: "ability", "combo", "step" and "charge_level", each of which may be null, and unless it is a proxy
/// "position" in the montage, "phase", "tags", "attributes", "augments" and "idle".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_state(actor: *mut CwActor, out: *mut *const c_char) -> CwStatus {
    unsafe {
        with_character(actor, |character| {
            write_out(out, || {
                let state = state_json(character)?;
                Ok(character.hand_out_text(&state))
            })
        })
    }
}

fn state_json(character: &Character) -> CallResult<String> {
    let library = &character.library.library;
    if let Role::Proxy(proxy) = &character.role {
        return to_json(&SharedState::new(library, proxy.playing(), proxy.step(), proxy.charge_level()));
    }
    to_json(&FullState::of(character.actor()?))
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
