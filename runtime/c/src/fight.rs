//! A fight on the runtime's own ground plane.

use std::ffi::c_char;

use combowright_runtime::assets::{Cue, Recording};
use combowright_runtime::{Actor, Fight, Input, TargetId, Time};

use crate::boundary::{
    CallError, CallResult, CwStatus, ListOut, name_of, read_bytes, read_json, read_str, refused, write_out, wrong_role,
};
use crate::character::Role;
use crate::handle::{self, CwActor, give_character_text, new_actor, with_character};
use crate::library::CwLibrary;

/// Where a character of a fight stands, in metres, and the unit vector of its facing.
#[repr(C)]
pub struct CwBody {
    pub x: f64,
    pub y: f64,
    pub facing_x: f64,
    pub facing_y: f64,
    pub radius: f64,
}

/// A projectile in the air of a fight.
#[repr(C)]
pub struct CwFlying {
    /// The id of whoever launched it.
    pub owner: u64,
    pub ability: *const c_char,
    pub x: f64,
    pub y: f64,
    /// The way that it flies, as a unit vector.
    pub direction_x: f64,
    pub direction_y: f64,
    pub radius: f64,
}

fn nobody(name: &str) -> CallError {
    CallError::new(CwStatus::UnknownName, format!("there is nobody named \"{name}\" in the fight"))
}

fn find<'a>(fight: &'a Fight, name: &str) -> CallResult<(TargetId, &'a Actor)> {
    fight.cast().find(name).and_then(|id| Some((id, fight.actor(id)?))).ok_or_else(|| nobody(name))
}

/// A fight, set up as a recording is: {"character": "knight", "others": [{"name": "brute", "character": "ogre",
/// "position": [2, 0], "behaviour": {"kind": "attack"}}]}. The cw_actor functions advance and save all of it, give
/// everyone's events with their "actor", and push to and read its "player". It takes no host.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_fight_new(
    library: *const CwLibrary,
    setup: *const c_char,
    out: *mut *mut CwActor,
) -> CwStatus {
    unsafe {
        new_actor(library, out, |library| {
            let fight = Fight::new(library.clone(), &read_json::<Recording>(setup)?);
            Ok(Role::Fight(fight.map_err(refused)?.into()))
        })
    }
}

/// A new fight from what cw_actor_save gave for one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_fight_restore(
    library: *const CwLibrary,
    save: *const u8,
    length: usize,
    out: *mut *mut CwActor,
) -> CwStatus {
    unsafe {
        new_actor(library, out, |library| {
            Ok(Role::Fight(Fight::restore(library.clone(), read_bytes(save, length)?)?.into()))
        })
    }
}

/// As cw_actor_push, to the character of this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_fight_push(
    fight: *mut CwActor,
    name: *const c_char,
    stamp: i64,
    input: *const c_char,
) -> CwStatus {
    unsafe {
        with_character(fight, |character| {
            let Role::Fight(fight) = &mut character.role else { return Err(wrong_role()) };
            let (actor, _) = find(fight, read_str(name)?)?;
            Ok(fight.push(actor, Time::from_flicks(stamp), read_json::<Input>(input)?)?)
        })
    }
}

/// Where the character of this name stands.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_fight_body(fight: *mut CwActor, name: *const c_char, out: *mut CwBody) -> CwStatus {
    unsafe {
        with_character(fight, |character| {
            write_out(out, || {
                let (fight, name) = (character.role.fight()?, read_str(name)?);
                let body = fight.body(find(fight, name)?.0).ok_or_else(|| nobody(name))?;
                let ([x, y], [facing_x, facing_y]) = (body.position, body.facing);
                Ok(CwBody { x, y, facing_x, facing_y, radius: body.radius })
            })
        })
    }
}

/// An attribute of the character of this name. It is 0 if the character has none of that name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_fight_attribute(
    fight: *mut CwActor,
    name: *const c_char,
    attribute: *const c_char,
    out: *mut f64,
) -> CwStatus {
    unsafe {
        with_character(fight, |character| {
            write_out(out, || {
                let (_, actor) = find(character.role.fight()?, read_str(name)?)?;
                Ok(actor.attribute(read_str(attribute)?).unwrap_or(0.0))
            })
        })
    }
}

/// Hands the character of this name one entry of a recording, with its "t". Unlike an input, that can also answer one of
/// the game's own conditions.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_fight_push_cue(fight: *mut CwActor, name: *const c_char, cue: *const c_char) -> CwStatus {
    unsafe {
        with_character(fight, |character| {
            let Role::Fight(fight) = &mut character.role else { return Err(wrong_role()) };
            let (actor, _) = find(fight, read_str(name)?)?;
            Ok(fight.push_cue(actor, &read_json::<Cue>(cue)?)?)
        })
    }
}

/// A handle for the character of this name. It takes inputs and is read as any actor is, but the fight advances it and
/// has its events. Free it with cw_actor_free, before or after the fight.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_fight_actor(fight: *mut CwActor, name: *const c_char, out: *mut *mut CwActor) -> CwStatus {
    unsafe {
        with_character(fight, |character| {
            let (id, _) = find(character.role.fight()?, read_str(name)?)?;
            write_out(out, || Ok(CwActor::member_of(fight, id)))
        })
    }
}

/// How many characters it has. Their ids count from 0, which is the player.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_fight_count(fight: *mut CwActor, out: *mut usize) -> CwStatus {
    unsafe { with_character(fight, |character| write_out(out, || Ok(character.role.fight()?.cast().iter().count()))) }
}

/// The name of the character with this id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_fight_name(fight: *mut CwActor, id: u64, out: *mut *const c_char) -> CwStatus {
    let id = TargetId(id);
    unsafe {
        give_character_text(fight, out, |character, _| {
            Ok(character.role.fight()?.cast().name(id).ok_or_else(|| handle::nobody(id))?.into())
        })
    }
}

/// The id of whom the character of this name is fighting, or -1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_fight_opponent(fight: *mut CwActor, name: *const c_char, out: *mut i64) -> CwStatus {
    unsafe {
        with_character(fight, |character| {
            let fight = character.role.fight()?;
            let opponent = fight.body(find(fight, read_str(name)?)?.0).and_then(|body| body.opponent);
            write_out(out, || Ok(opponent.map_or(-1, |opponent| opponent.0 as i64)))
        })
    }
}

/// The projectiles in the air, oldest first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_fight_projectiles(
    fight: *mut CwActor,
    out: *mut CwFlying,
    capacity: usize,
    count: *mut usize,
) -> CwStatus {
    let list = ListOut { out, capacity, count };
    unsafe {
        with_character(fight, |character| {
            list.write(character.role.fight()?.projectiles().map(|flying| CwFlying {
                owner: flying.owner.0,
                ability: name_of(&character.library, flying.ability),
                x: flying.position[0],
                y: flying.position[1],
                direction_x: flying.direction[0],
                direction_y: flying.direction[1],
                radius: flying.radius,
            }))
        })
    }
}

#[cfg(test)]
mod tests {
    use std::ffi::{CStr, c_void};
    use std::ptr::{null, null_mut};

    use super::*;
    use crate::actor::{cw_actor_advance, cw_actor_free, cw_actor_spawn};
    use crate::events::{cw_actor_next_event, cw_event_text};
    use crate::host::{CwHost, CwStrike};
    use crate::inputs::{cw_actor_button, cw_actor_push};
    use crate::inspect::cw_actor_defence;
    use crate::library::{cw_library_free, cw_library_load};
    use crate::saving::cw_actor_save;

    const BUNDLE: &str = r#"{
        "format": 2,
        "settings": { "inputs": [{ "id": "A", "tag": "Input.A" }], "defences": [{ "tag": "Guard", "block": true, "arc": 180 }] },
        "abilities": { "jab": { "montage": { "length": 0.5 }, "hits": [{ "at": 0.2, "damage": 8, "reach": 1.2, "knockback": 1, "blockstun": 1 }] } },
        "characters": { "hero": { "abilities": [{ "ability": "jab", "input": "Input.A" }], "attributes": { "Health": 50 } } }
    }"#;
    const SECOND: i64 = 705_600_000;

    #[test]
    fn a_fight_is_played_saved_and_read_by_name() {
        let setup = cr#"{"character": "hero", "others": [{"name": "foe", "character": "hero"}]}"#;
        let (mut library, mut first, mut fight) = (null_mut(), null_mut(), null_mut());
        let (mut save, mut length, mut event) = (null(), 0, null());
        let mut body = CwBody { x: 0.0, y: 0.0, facing_x: 0.0, facing_y: 0.0, radius: 0.0 };
        let mut health = 0.0;
        let mut blows = Vec::new();
        unsafe {
            cw_library_load(BUNDLE.as_ptr(), BUNDLE.len(), &mut library);
            assert!(cw_fight_new(library, setup.as_ptr(), &mut first) == CwStatus::Ok);
            cw_actor_button(first, 0, c"A".as_ptr(), true);
            cw_fight_push(first, c"foe".as_ptr(), SECOND, cr#"{"press": "A"}"#.as_ptr());
            cw_actor_save(first, &mut save, &mut length);
            assert!(cw_fight_restore(library, save, length, &mut fight) == CwStatus::Ok);
            cw_actor_advance(fight, 2 * SECOND, null());
            while cw_actor_next_event(fight, &mut event) == CwStatus::Ok && !event.is_null() {
                let text = |field: &CStr| CStr::from_ptr(cw_event_text(event, field.as_ptr())).to_string_lossy();
                if text(c"event").starts_with("hit") {
                    blows.push(format!("{} {}", text(c"actor"), text(c"event")));
                }
            }
            cw_fight_body(fight, c"foe".as_ptr(), &mut body);
            cw_fight_attribute(fight, c"foe".as_ptr(), c"Health".as_ptr(), &mut health);
            assert!(cw_fight_body(fight, c"orc".as_ptr(), &mut body) == CwStatus::UnknownName);

            cw_actor_free(first);
            cw_actor_free(fight);
            cw_library_free(library);
        }
        assert_eq!(blows, ["player hit", "foe hit_taken", "foe hit_missed"]);
        assert_eq!((body.x, body.facing_x, health), (2.5, -1.0, 42.0));
    }

    /// A game with physics of its own, and one target.
    struct Game {
        target: *mut CwActor,
        bearing: f64,
        blockstun_and_knockback: (i64, f64),
    }

    unsafe extern "C" fn in_reach(_: *mut c_void, _: i64, _: *const c_char, _: i32, targets: *mut u64) -> usize {
        unsafe { targets.write(0) };
        1
    }

    unsafe extern "C" fn defence(user: *mut c_void, _: i64, _: u64) -> i32 {
        let game = unsafe { &*user.cast::<Game>() };
        let mut place = -1;
        unsafe { cw_actor_defence(game.target, game.bearing, &mut place) };
        place
    }

    unsafe extern "C" fn strike(user: *mut c_void, _: i64, strike: *const CwStrike) -> f64 {
        let (game, strike) = unsafe { (&mut *user.cast::<Game>(), &*strike) };
        game.blockstun_and_knockback = (strike.blockstun, strike.knockback);
        strike.damage
    }

    /// The defence that the attacker's `hit` event names, when it strikes a guard from a bearing.
    fn defence_met_from(bearing: f64) -> String {
        let (mut library, mut attacker, mut event) = (null_mut(), null_mut(), null());
        let mut game = Game { target: null_mut(), bearing, blockstun_and_knockback: (0, 0.0) };
        let mut met = None;
        unsafe {
            cw_library_load(BUNDLE.as_ptr(), BUNDLE.len(), &mut library);
            cw_actor_spawn(library, c"hero".as_ptr(), 0, 0, &mut attacker);
            cw_actor_spawn(library, c"hero".as_ptr(), 0, 0, &mut game.target);
            cw_actor_push(game.target, 0, cr#"{"add_tag": "Guard"}"#.as_ptr());
            cw_actor_advance(game.target, 1, null());
            let host = CwHost {
                size: size_of::<CwHost>(),
                user: (&raw mut game).cast(),
                in_reach: Some(in_reach),
                strike: Some(strike),
                defence: Some(defence),
                ..std::mem::zeroed()
            };
            cw_actor_button(attacker, 0, c"A".as_ptr(), true);
            cw_actor_advance(attacker, SECOND, &host);
            while cw_actor_next_event(attacker, &mut event) == CwStatus::Ok && !event.is_null() {
                let text = |field: &CStr| CStr::from_ptr(cw_event_text(event, field.as_ptr())).to_string_lossy();
                if text(c"event") == "hit" {
                    met = Some(text(c"defence").into_owned());
                }
            }
            cw_actor_free(attacker);
            cw_actor_free(game.target);
            cw_library_free(library);
        }
        assert_eq!(game.blockstun_and_knockback, (SECOND, 1.0));
        met.unwrap()
    }

    #[test]
    fn a_game_with_its_own_physics_is_told_of_knockback_and_asked_for_the_defence() {
        assert_eq!([0.0, 180.0].map(defence_met_from), ["Guard", ""]);
    }
}
