//! Tests that a frame of a game allocates nothing: inputs, callbacks, events and the HUD.

use std::ffi::{CStr, c_char, c_void};
use std::mem::{MaybeUninit, zeroed};
use std::ptr::{null, null_mut};

use crate::abilities::{cw_actor_ability_stats, cw_actor_augments, cw_actor_property};
use crate::actor::{cw_actor_advance, cw_actor_free, cw_actor_spawn};
use crate::boundary::CwStatus;
use crate::bundle::{CwValueKind, cw_library_bundle, cw_value_get, cw_value_kind};
use crate::event_kind::CwEventKind;
use crate::events::{cw_actor_next_event, cw_event_kind, cw_event_number, cw_event_text};
use crate::group::{cw_group_actor, cw_group_insert, cw_group_new};
use crate::handle::CwActor;
use crate::host::{CwHost, CwStrike};
use crate::hud::*;
use crate::inputs::*;
use crate::inspect::{cw_actor_attribute, cw_actor_attributes, cw_actor_has_tag, cw_actor_phase};
use crate::library::{CwLibrary, cw_library_free, cw_library_load};

const BUNDLE: &str = include_str!("../tests/bundle.json");
const FRAME: i64 = 705_600_000 / 60;
/// The three blows of the string, and a rest.
const CYCLE: i64 = 180;

#[track_caller]
fn must(status: CwStatus) {
    assert!(status == CwStatus::Ok, "it failed with {}", status as i32);
}

#[track_caller]
fn get<T>(call: impl FnOnce(*mut T) -> CwStatus) -> T {
    let mut value = MaybeUninit::uninit();
    must(call(value.as_mut_ptr()));
    unsafe { value.assume_init() }
}

unsafe extern "C" fn in_reach(_: *mut c_void, _: i64, _: *const c_char, _: i32, targets: *mut u64) -> usize {
    unsafe { targets.write(1) };
    1
}

unsafe extern "C" fn strike(hero: *mut c_void, _: i64, strike: *const CwStrike) -> f64 {
    unsafe { get(|out| cw_actor_playing(hero.cast(), out)).play_rate * (*strike).damage }
}

unsafe extern "C" fn holds(_: *mut c_void, _: i64, condition: *const c_char, _: *const f64) -> bool {
    unsafe { CStr::from_ptr(condition) == c"Hurt" }
}

unsafe fn draw_hud(library: *const CwLibrary, hero: *mut CwActor) {
    let jab = c"jab".as_ptr();
    unsafe {
        get(|out| cw_actor_playing(hero, out));
        get(|out| cw_actor_step(hero, out));
        get(|out| cw_actor_phase(hero, out));
        get(|out| cw_actor_charge(hero, out));
        get(|out| cw_actor_cooldown(hero, c"bolt".as_ptr(), out));
        get(|out| cw_actor_obstacle(hero, jab, out));
        get(|out| cw_actor_has_tag(hero, c"State.Hasted".as_ptr(), out));
        get(|out| cw_actor_attribute(hero, c"Stamina".as_ptr(), out));
        get(|out| cw_actor_ability_stats(hero, jab, out));
        get(|out| cw_actor_property(hero, jab, c"Ability.Property.DamageScale".as_ptr(), out));
        get(|count| cw_actor_windows(hero, null_mut(), 0, count));
        get(|count| cw_actor_buffer(hero, null_mut(), 0, count));
        get(|count| cw_actor_attributes(hero, null_mut(), 0, count));
        get(|count| cw_actor_augments(hero, null(), null_mut(), 0, count));
        assert!(matches!(
            cw_value_kind(cw_value_get(cw_library_bundle(library), c"abilities".as_ptr())),
            CwValueKind::Object
        ));
    }
}

/// Plays one cycle on a hero who is `whole` or a member of it, and returns the damage that it dealt.
unsafe fn play(library: *const CwLibrary, whole: *mut CwActor, hero: *mut CwActor, cycle: i64) -> f64 {
    let mut damage = 0.0;
    unsafe {
        let host = CwHost {
            size: size_of::<CwHost>(),
            user: hero.cast(),
            in_reach: Some(in_reach),
            strike: Some(strike),
            holds: Some(holds),
            ..zeroed()
        };
        for frame in 0..CYCLE {
            let now = (cycle * CYCLE + frame) * FRAME;
            must(cw_actor_direction(hero, now, c"forward".as_ptr()));
            must(cw_actor_set_attribute(hero, now, c"Stamina".as_ptr(), 50.0));
            if frame < 90 && frame % 15 == 0 {
                must(cw_actor_button(hero, now, c"Light".as_ptr(), frame % 30 == 0));
                must(cw_actor_set_tag(hero, now, c"Guard".as_ptr(), frame % 30 == 0));
            }
            must(cw_actor_advance(whole, now + FRAME, &host));
            draw_hud(library, hero);
            while let Some(event) = get(|out| cw_actor_next_event(whole, out)).as_ref() {
                assert!(!CStr::from_ptr(cw_event_text(event, c"event".as_ptr())).is_empty());
                if cw_event_kind(event) == CwEventKind::Hit {
                    damage += cw_event_number(event, c"damage".as_ptr());
                }
            }
        }
    }
    damage
}

#[test]
fn a_steady_frame_allocates_nothing_alone_or_in_a_group() {
    unsafe {
        let library = get(|out| cw_library_load(BUNDLE.as_ptr(), BUNDLE.len(), out));
        let alone = get(|out| cw_actor_spawn(library, c"hero".as_ptr(), 0, 0, out));
        must(cw_actor_equip(alone, 0, c"jab".as_ptr(), c"keen".as_ptr()));
        let group = get(|out| cw_group_new(library, out));
        must(cw_group_insert(group, 0, alone));
        let member = get(|out| cw_group_actor(group, 0, out));

        for (whole, hero) in [(alone, alone), (group, member)] {
            play(library, whole, hero, 0);
            let mut damage = 0.0;
            let allocations = allocation_counter::measure(|| damage = play(library, whole, hero, 1));
            assert_eq!((damage, allocations.count_total), (44.0, 0));
        }

        for actor in [alone, group, member] {
            cw_actor_free(actor);
        }
        cw_library_free(library);
    }
}
