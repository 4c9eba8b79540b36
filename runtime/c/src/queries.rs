//! What an asset resolves to, without playing it.

use std::cell::RefCell;
use std::ffi::{CString, c_char};

use combowright_runtime::{BufferScope, Id, Kind, Library, ResolvedTransition, Time, kind};

use crate::boundary::{
    CallResult, CwStatus, ListOut, c_string, catch_errors, invalid_argument, name_of, read_id, read_optional_str,
    read_ref, read_str, write_out,
};
use crate::hud::CwTransition;
use crate::library::CwLibrary;

/// A distance in metres, as the character that moves it sees it.
#[repr(C)]
pub struct CwDisplacement {
    pub forward: f64,
    pub right: f64,
}

/// A transition out of one ability, with what it inherits filled in. Times are into that montage, at play rate 1.
#[repr(C)]
pub struct CwResolvedTransition {
    pub transition: CwTransition,
    /// The ability that it activates, or "" if it leads to an end node.
    pub ability: *const c_char,
    pub opens: i64,
    pub closes: i64,
    pub earliest_fire: i64,
    /// Whether its window stays open past its end for as long as the step's wind-up is held.
    pub is_held_open: bool,
}

/// One stretch of a montage in which something can cancel the move. Times are at play rate 1.
#[repr(C)]
pub struct CwCancel {
    /// The ability that cancels, or "" for moving.
    pub ability: *const c_char,
    pub opens: i64,
    pub closes: i64,
    /// A tag that the ability requires and the move never gives, such as being in the air, or "".
    pub needs: *const c_char,
}

impl CwResolvedTransition {
    fn of(resolved: &ResolvedTransition<'_>, library: &Library) -> Self {
        Self {
            transition: CwTransition::of(Some(resolved.reference()), library),
            ability: name_of(library, resolved.target()),
            opens: resolved.window().start.flicks(),
            closes: resolved.window().end.flicks(),
            earliest_fire: resolved.earliest_fire().flicks(),
            is_held_open: resolved.is_held_open(),
        }
    }
}

thread_local! {
    static LAST_DISPLAY_NAME: RefCell<CString> = RefCell::default();
}

unsafe fn with_library(library: *const CwLibrary, call: impl FnOnce(&Library) -> CallResult) -> CwStatus {
    catch_errors(|| call(&unsafe { read_ref(library) }?.library))
}

unsafe fn read_optional_id<K: Kind>(library: &Library, name: *const c_char) -> CallResult<Option<Id<K>>> {
    unsafe { read_optional_str(name)?.map(|_| read_id(library, name)).transpose() }
}

unsafe fn display_name<K: Kind>(library: &Library, name: *const c_char) -> CallResult<String> {
    Ok(library.display_name::<K>(unsafe { read_id(library, name) }?))
}

/// What a player sees something called. `kind` is "ability", "augment", "effect", "combo", "character", "weapon",
/// "input", "attribute", "tag" or "node". The text lasts until this thread calls this again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_library_display_name(
    library: *const CwLibrary,
    kind: *const c_char,
    name: *const c_char,
    out: *mut *const c_char,
) -> CwStatus {
    unsafe {
        with_library(library, |library| {
            let display_name = match read_str(kind)? {
                kind::Ability::WORD => display_name::<kind::Ability>,
                kind::Augment::WORD => display_name::<kind::Augment>,
                kind::Effect::WORD => display_name::<kind::Effect>,
                kind::Combo::WORD => display_name::<kind::Combo>,
                kind::Character::WORD => display_name::<kind::Character>,
                kind::Weapon::WORD => display_name::<kind::Weapon>,
                kind::Input::WORD => display_name::<kind::Input>,
                kind::Attribute::WORD => display_name::<kind::Attribute>,
                kind::Tag::WORD => display_name::<kind::Tag>,
                kind::Node::WORD => display_name::<kind::Node>,
                other => return Err(invalid_argument(format_args!("\"{other}\" is not a kind of name"))),
            };
            write_out(out, || {
                LAST_DISPLAY_NAME.set(c_string(&display_name(library, name)?));
                Ok(LAST_DISPLAY_NAME.with_borrow(|text| text.as_ptr()))
            })
        })
    }
}

/// Whether holding `tag` satisfies a test for `wanted`: it is that tag or a child of it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_library_tag_is(
    library: *const CwLibrary,
    tag: *const c_char,
    wanted: *const c_char,
    out: *mut bool,
) -> CwStatus {
    unsafe {
        with_library(library, |library| {
            write_out(out, || Ok(library.tag_is(read_id(library, tag)?, read_id(library, wanted)?)))
        })
    }
}

/// How far an ability has moved its character by a position in its montage.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_library_displacement(
    library: *const CwLibrary,
    ability: *const c_char,
    position: i64,
    out: *mut CwDisplacement,
) -> CwStatus {
    unsafe {
        with_library(library, |library| {
            let [forward, right] = library.displacement(read_id(library, ability)?, Time::from_flicks(position));
            write_out(out, || Ok(CwDisplacement { forward, right }))
        })
    }
}

/// When a target can act again after an ability's hit of this index. It is `struck_at` if that hit does not stun.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_library_target_free_at(
    library: *const CwLibrary,
    ability: *const c_char,
    hit: u32,
    struck_at: i64,
    out: *mut i64,
) -> CwStatus {
    unsafe {
        with_library(library, |library| {
            let free_at =
                library.target_free_at(read_id(library, ability)?, hit as usize, Time::from_flicks(struck_at));
            write_out(out, || Ok(free_at.map_or(struck_at, Time::flicks)))
        })
    }
}

/// How long a press waits in the buffer. Each of the four may be null, and then defers to the one before it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_library_buffer_lifetime(
    library: *const CwLibrary,
    character: *const c_char,
    ability: *const c_char,
    combo: *const c_char,
    step: *const c_char,
    out: *mut i64,
) -> CwStatus {
    unsafe {
        with_library(library, |library| {
            let mut scope = BufferScope::default();
            scope.character = read_optional_id(library, character)?;
            scope.ability = read_optional_id(library, ability)?;
            scope.combo = read_optional_id(library, combo)?;
            scope.step = read_optional_id(library, step)?;
            write_out(out, || Ok(library.buffer_lifetime(scope).lifetime.flicks()))
        })
    }
}

/// The transitions that leave a step: its own, and then the combo's `any_step` ones. This allocates.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_library_step_transitions(
    library: *const CwLibrary,
    combo: *const c_char,
    step: *const c_char,
    out: *mut CwResolvedTransition,
    capacity: usize,
    count: *mut usize,
) -> CwStatus {
    let list = ListOut { out, capacity, count };
    unsafe {
        with_library(library, |library| {
            let transitions = library.step_transitions(read_id(library, combo)?, read_id(library, step)?);
            list.write(transitions.iter().map(|transition| CwResolvedTransition::of(transition, library)))
        })
    }
}

/// The transitions of a combo's handshake, as they leave one opener. This allocates.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_library_entry_transitions(
    library: *const CwLibrary,
    combo: *const c_char,
    opener: *const c_char,
    out: *mut CwResolvedTransition,
    capacity: usize,
    count: *mut usize,
) -> CwStatus {
    let list = ListOut { out, capacity, count };
    unsafe {
        with_library(library, |library| {
            let transitions = library.entry_transitions(read_id(library, combo)?, read_id(library, opener)?);
            list.write(transitions.iter().map(|transition| CwResolvedTransition::of(transition, library)))
        })
    }
}

/// What can cancel an ability, as a character with its starting weapon plays it. `combo` and `step` are null outside a
/// combo. Costs, cooldowns and the tags that the game or an effect gives are left out. This allocates.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_library_cancels(
    library: *const CwLibrary,
    character: *const c_char,
    ability: *const c_char,
    combo: *const c_char,
    step: *const c_char,
    out: *mut CwCancel,
    capacity: usize,
    count: *mut usize,
) -> CwStatus {
    let list = ListOut { out, capacity, count };
    unsafe {
        with_library(library, |library| {
            let step = read_optional_id(library, combo)?.zip(read_optional_id(library, step)?);
            let cancels = library.cancel_times(read_id(library, character)?, read_id(library, ability)?, step);
            list.write(cancels.iter().flat_map(|cancel| {
                cancel.open.iter().map(move |open| CwCancel {
                    ability: name_of(library, cancel.by),
                    opens: open.start.flicks(),
                    closes: open.end.flicks(),
                    needs: name_of(library, cancel.needs),
                })
            }))
        })
    }
}
