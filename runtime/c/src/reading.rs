//! Reading a character's state.

use std::ffi::c_char;

use combowright_runtime::{Actor, ComboGrant, Phase};
use serde_json::{Map, Value, json};

use crate::actor::{CwActor, Role, with};
use crate::boundary::{CwStatus, Failure, Outcome, give, text};

unsafe fn read<T>(actor: *mut CwActor, out: *mut T, value: impl FnOnce(&Actor) -> Outcome<T>) -> CwStatus {
    unsafe { with(actor, |character| give(out, || value(character.actor()?))) }
}

fn lacks(what: &str, name: &str) -> Failure {
    Failure(CwStatus::UnknownName, format!("it has no {what} \"{name}\""))
}

/// Whether it has a tag, or a child of it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_has_tag(actor: *mut CwActor, tag: *const c_char, out: *mut bool) -> CwStatus {
    unsafe { read(actor, out, |actor| Ok(actor.has_tag(text(tag)?))) }
}

/// "startup", "active", "recovery" or "".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_phase(actor: *mut CwActor, out: *mut *const c_char) -> CwStatus {
    unsafe {
        with(actor, |character| give(out, || Ok(character.lend(character.actor()?.phase().map_or("", Phase::word)))))
    }
}

/// One of its attributes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_attribute(actor: *mut CwActor, attribute: *const c_char, out: *mut f64) -> CwStatus {
    unsafe {
        read(actor, out, |actor| {
            text(attribute).and_then(|name| actor.attribute(name).ok_or_else(|| lacks("attribute", name)))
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
        read(actor, out, |actor| {
            text(property)
                .and_then(|name| actor.ability(text(ability)?)?.property(name).ok_or_else(|| lacks("property", name)))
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
    unsafe { read(actor, out, |actor| Ok(actor.is_granted(&ComboGrant::new(text(ability)?, text(combo)?)))) }
}

/// A JSON object: "ability", "combo", "step" and "charge_level", each of which may be null, and unless it is a proxy
/// "position" in the montage, "phase", "tags", "attributes", "augments" and "idle".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_state(actor: *mut CwActor, out: *mut *const c_char) -> CwStatus {
    unsafe {
        with(actor, |character| {
            give(out, || {
                let library = &character.library.library;
                let (playing, step, level, mut state) = match (&character.role, character.actor()) {
                    (Role::Proxy(proxy), _) => (proxy.playing(), proxy.step(), proxy.charge_level(), json!({})),
                    (_, actor) => actor.map(|actor| {
                        (
                            actor.playing().map(|playing| playing.ability),
                            actor.step(),
                            actor.charging().map(|charging| charging.level),
                            details(actor),
                        )
                    })?,
                };
                (state["ability"], state["charge_level"]) =
                    (json!(playing.map(|ability| library.name(ability))), json!(level));
                (state["combo"], state["step"]) = (
                    json!(step.map(|(combo, _)| library.name(combo))),
                    json!(step.map(|(_, step)| library.name(step))),
                );
                Ok(character.lend(&state.to_string()))
            })
        })
    }
}

fn details(actor: &Actor) -> Value {
    let library = actor.library();
    let augments = actor.augments().map(|each| json!({ "ability": library.name(each.ability), "augment": library.name(each.augment), "stacks": each.stacks }));
    json!({
        "position": actor.playing().map(|playing| playing.position), "phase": actor.phase().map(Phase::word), "tags": actor.tags(),
        "attributes": actor.attributes().map(|(attribute, value)| (library.name(attribute).into(), json!(value))).collect::<Map<_, _>>(),
        "augments": augments.collect::<Value>(), "idle": actor.is_idle(),
    })
}
