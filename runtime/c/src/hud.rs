//! What a HUD draws: the move, the combo, the charge and the cooldowns. Nothing here allocates.

use std::ffi::c_char;

use combowright_runtime::net::Proxy;
use combowright_runtime::{
    AbilityId, ActorView, Charging, ComboId, Library, NodeId, Time, TransitionRef, TransitionSource,
};

use crate::boundary::{CwStatus, ListOut, catch_errors, name_of, read_ref, read_str, write_out};
use crate::character::Role;
use crate::handle::{CwActor, give_text, give_value, with_view};

/// The playing ability, and how far it has come.
#[repr(C)]
pub struct CwMontage {
    /// "" if none is playing.
    pub ability: *const c_char,
    /// The time into its montage, as authored: play rate, hitstop and dilation are taken into account.
    pub position: i64,
    /// The montage's authored length.
    pub length: i64,
    pub play_rate: f64,
    /// When it ends, unless more hitstop comes first or something cancels it.
    pub ends: i64,
}

/// The running combo and its current step. Both are "" if there is none.
#[repr(C)]
pub struct CwStep {
    pub combo: *const c_char,
    pub step: *const c_char,
}

/// Names one authored transition.
#[repr(C)]
pub struct CwTransition {
    /// "" for no transition.
    pub combo: *const c_char,
    /// The list that it stands in: "entry", "any_step", or "step" for that of `step`.
    pub from: *const c_char,
    pub step: *const c_char,
    /// Its place in that list.
    pub index: u32,
    /// The node that it leads to.
    pub to: *const c_char,
}

/// A transition whose window is open: something that can follow now.
#[repr(C)]
pub struct CwWindow {
    pub transition: CwTransition,
    /// "" for one that needs no input.
    pub input: *const c_char,
    /// The ability that it activates, or "" if it leads to an end node.
    pub ability: *const c_char,
    /// When it closes, unless hitstop holds it. It is CW_NEVER while a wind-up holds it open.
    pub closes: i64,
    /// Whether its `tags` query and that ability's tags, cost and cooldown allow it now.
    pub is_ready: bool,
}

/// A press that is waiting in the buffer.
#[repr(C)]
pub struct CwBufferedPress {
    pub input: *const c_char,
    pub pressed_at: i64,
    pub expires: i64,
}

/// A wind-up.
#[repr(C)]
pub struct CwCharge {
    /// The input that is held, or "".
    pub input: *const c_char,
    pub held: i64,
    /// The hold that reaches the next level, or CW_NEVER at the top.
    pub next_level_at: i64,
    /// The hold beyond which nothing improves.
    pub ceiling: i64,
    /// The time into a weapon's looping wind-up animation.
    pub loop_position: i64,
    /// `held` as a share of `ceiling`, from 0 to 1.
    pub progress: f64,
    /// Levels count from 1, and 0 is none yet.
    pub level: u32,
    pub top_level: u32,
    /// If this is false, all else is empty.
    pub is_charging: bool,
}

/// An ability's cooldown.
#[repr(C)]
pub struct CwCooldown {
    /// How long it still has to run.
    pub left: i64,
    /// How long it is in all, with the ability's augments.
    pub length: i64,
}

/// The weapon, and the hand that holds it.
#[repr(C)]
pub struct CwWeapon {
    pub weapon: *const c_char,
    pub hand: *const c_char,
}

impl CwTransition {
    pub(crate) fn of(transition: Option<TransitionRef>, library: &Library) -> Self {
        let (from, step) = match transition.map(|transition| transition.from) {
            Some(TransitionSource::Entry) => (c"entry", None),
            Some(TransitionSource::AnyStep) => (c"any_step", None),
            Some(TransitionSource::Step(step)) => (c"step", Some(step)),
            _ => (c"", None),
        };
        Self {
            combo: name_of(library, transition.map(|transition| transition.combo)),
            from: from.as_ptr(),
            step: name_of(library, step),
            index: transition.map_or(0, |transition| transition.index as u32),
            to: name_of(library, transition.map(|transition| transition.to)),
        }
    }
}

impl CwMontage {
    fn at_start(ability: Option<AbilityId>, library: &Library) -> Self {
        let asset = ability.and_then(|ability| library.bundle().abilities.get(library.name(ability)));
        let length = asset.map_or(0, |asset| asset.montage.length.flicks());
        Self { ability: name_of(library, ability), position: 0, length, play_rate: 0.0, ends: 0 }
    }

    fn of(actor: ActorView<'_>) -> Self {
        let Some(playing) = actor.playing() else { return Self::at_start(None, actor.library()) };
        Self {
            position: playing.position.flicks(),
            play_rate: playing.play_rate,
            ends: actor.playing_until().unwrap_or(Time::NEVER).flicks(),
            ..Self::at_start(Some(playing.ability), actor.library())
        }
    }
}

impl CwStep {
    fn of(step: Option<(ComboId, NodeId)>, library: &Library) -> Self {
        let (combo, step) = step.unzip();
        Self { combo: name_of(library, combo), step: name_of(library, step) }
    }
}

impl CwCharge {
    fn at_level(level: Option<usize>) -> Self {
        Self {
            input: c"".as_ptr(),
            held: 0,
            next_level_at: 0,
            ceiling: 0,
            loop_position: 0,
            progress: 0.0,
            level: level.unwrap_or(0) as u32,
            top_level: 0,
            is_charging: level.is_some(),
        }
    }

    fn of(charging: Charging, library: &Library) -> Self {
        let Charging { held, ceiling, .. } = charging;
        Self {
            input: name_of(library, charging.input),
            held: held.flicks(),
            next_level_at: charging.next_level_at.unwrap_or(Time::NEVER).flicks(),
            ceiling: ceiling.flicks(),
            loop_position: charging.loop_position.flicks(),
            progress: if held < ceiling { held.seconds() / ceiling.seconds() } else { 1.0 },
            top_level: charging.top_level as u32,
            ..Self::at_level(Some(charging.level))
        }
    }
}

/// Runs the body of a call that a proxy can answer too.
unsafe fn give_shared<T>(
    actor: *mut CwActor,
    out: *mut T,
    of_proxy: impl FnOnce(&Proxy, &Library) -> T,
    of_actor: impl FnOnce(ActorView<'_>) -> T,
) -> CwStatus {
    catch_errors(|| unsafe {
        let actor = read_ref(actor)?;
        let known = actor.read_role(|role, library| match role {
            Role::Proxy(proxy) => Some(of_proxy(proxy, library)),
            _ => None,
        });
        write_out(out, || known.map_or_else(|| actor.read(|actor| Ok(of_actor(actor))), Ok))
    })
}

/// The playing ability. A proxy knows only its `ability` and `length`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_playing(actor: *mut CwActor, out: *mut CwMontage) -> CwStatus {
    unsafe { give_shared(actor, out, |proxy, library| CwMontage::at_start(proxy.playing(), library), CwMontage::of) }
}

/// The running combo and its current step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_step(actor: *mut CwActor, out: *mut CwStep) -> CwStatus {
    let of_proxy = |proxy: &Proxy, library: &Library| CwStep::of(proxy.step(), library);
    unsafe { give_shared(actor, out, of_proxy, |actor| CwStep::of(actor.step(), actor.library())) }
}

/// The wind-up. A proxy knows only `is_charging` and `level`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_charge(actor: *mut CwActor, out: *mut CwCharge) -> CwStatus {
    let of_actor = |actor: ActorView<'_>| match actor.charging() {
        Some(charging) => CwCharge::of(charging, actor.library()),
        None => CwCharge::at_level(None),
    };
    unsafe { give_shared(actor, out, |proxy, _| CwCharge::at_level(proxy.charge_level()), of_actor) }
}

/// An ability's cooldown.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_cooldown(
    actor: *mut CwActor,
    ability: *const c_char,
    out: *mut CwCooldown,
) -> CwStatus {
    unsafe {
        give_value(actor, out, |actor| {
            let ability = read_str(ability)?;
            let length = actor.ability(ability)?.stats().cooldown;
            Ok(CwCooldown { left: actor.cooldown(ability)?.flicks(), length: length.flicks() })
        })
    }
}

/// What keeps an ability from starting, as a trace's reason: "cooldown", "cost", "required_tag", "blocked_tag" or "dead".
/// It is "" if nothing does. The ability that is playing does not count.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_obstacle(
    actor: *mut CwActor,
    ability: *const c_char,
    out: *mut *const c_char,
) -> CwStatus {
    unsafe {
        give_text(actor, out, |actor| {
            actor.read(|actor| Ok(actor.obstacle(read_str(ability)?)?.map_or("", |reason| reason.word())))
        })
    }
}

/// The transitions whose windows are open, in the order that decides a tie.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_windows(
    actor: *mut CwActor,
    out: *mut CwWindow,
    capacity: usize,
    count: *mut usize,
) -> CwStatus {
    let list = ListOut { out, capacity, count };
    unsafe {
        with_view(actor, |actor| {
            let library = actor.library();
            list.write(actor.windows().map(|window| CwWindow {
                transition: CwTransition::of(Some(window.transition), library),
                input: name_of(library, window.input),
                ability: name_of(library, window.ability),
                closes: window.closes.flicks(),
                is_ready: window.is_ready,
            }))
        })
    }
}

/// The presses in the buffer, oldest first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_buffer(
    actor: *mut CwActor,
    out: *mut CwBufferedPress,
    capacity: usize,
    count: *mut usize,
) -> CwStatus {
    let list = ListOut { out, capacity, count };
    unsafe {
        with_view(actor, |actor| {
            list.write(actor.buffer().map(|press| CwBufferedPress {
                input: name_of(actor.library(), press.input),
                pressed_at: press.pressed_at.flicks(),
                expires: press.expires.flicks(),
            }))
        })
    }
}

/// The transition that has matched, and waits for its fire time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_queued(actor: *mut CwActor, out: *mut CwTransition) -> CwStatus {
    unsafe { give_value(actor, out, |actor| Ok(CwTransition::of(actor.queued(), actor.library()))) }
}

/// The weapon, and the hand that holds it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_weapon(actor: *mut CwActor, out: *mut CwWeapon) -> CwStatus {
    unsafe {
        give_value(actor, out, |actor| {
            let (weapon, hand) = actor.weapon();
            Ok(CwWeapon { weapon: name_of(actor.library(), weapon), hand: name_of(actor.library(), hand) })
        })
    }
}
