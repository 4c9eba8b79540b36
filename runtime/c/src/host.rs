//! The game's callbacks, as the runtime's host.

use std::ffi::{CStr, c_char, c_void};
use std::mem::MaybeUninit;

use combowright_runtime::{
    AbilityId, AttributeId, ConditionState, Context, CustomCondition, EffectSource, EffectTick, Host, Library,
    PreviewHost, Strike, TagId, TargetChange, TargetId, Time,
};

use crate::boundary::{CallResult, c_string, invalid_argument, read_str};
use crate::library::CwLibrary;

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

/// The game, as a character sees it. Start from zeros and set `size`: any callback may be null, and more may be added.
/// A callback must not throw, and what it is handed lasts only until it returns.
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
}

/// The most ticks that are taken at once. The rest wait until the next time.
const MOST_TICKS: usize = 65_536;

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

/// The runtime's host for one call, made of the game's callbacks.
struct CallbackHost<'a> {
    host: CwHost,
    conditions: Vec<CallbackCondition<'a>>,
}

/// One of the game's own conditions.
struct CallbackCondition<'a> {
    host: CwHost,
    name: &'a CStr,
}

/// Calls `call` with the game's host, or with the default one if that is null.
pub(crate) unsafe fn with_host(
    host: *const CwHost,
    library: &CwLibrary,
    default_host: &mut PreviewHost,
    call: impl FnOnce(&mut dyn Host) -> CallResult,
) -> CallResult {
    if host.is_null() {
        return call(default_host);
    }
    let size = unsafe { (&raw const (*host).size).read() };
    if size < FIRST_HOST_SIZE {
        return Err(invalid_argument("the host's size must be sizeof(CwHost)"));
    }
    let host = unsafe { read_padded(host, size) };
    call(&mut CallbackHost {
        host,
        conditions: library.conditions.iter().map(|name| CallbackCondition { host, name }).collect(),
    })
}

fn collect_targets(found: &mut Vec<TargetId>, fill: impl FnOnce(*mut u64) -> usize) {
    let mut targets = [0; CW_MOST_TARGETS];
    let count = fill(targets.as_mut_ptr());
    found.extend(targets.into_iter().take(count).map(TargetId));
}

/// A `CwChange` before its texts have been made into C strings.
#[derive(Default)]
struct Change<'a> {
    kind: &'a CStr,
    name: &'a str,
    target: u64,
    amount: f64,
    duration: Time,
    ability: &'a str,
    augment: &'a str,
}

impl Change<'_> {
    fn pass_to(self, callback: impl FnOnce(&CwChange)) {
        let [name, ability, augment] = [self.name, self.ability, self.augment].map(c_string);
        callback(&CwChange {
            kind: self.kind.as_ptr(),
            name: name.as_ptr(),
            target: self.target,
            amount: self.amount,
            duration: self.duration.flicks(),
            ability: ability.as_ptr(),
            augment: augment.as_ptr(),
        });
    }
}

impl CwTick {
    /// The tick with ids in place of names, unless the library has no such effect.
    unsafe fn read(&self, library: &Library) -> Option<EffectTick> {
        let [effect, ability, augment] =
            [self.effect, self.ability, self.augment].map(|name| unsafe { read_str(name) }.unwrap_or_default());
        let mut source = EffectSource::default();
        source.ability = library.id(ability);
        source.augment = library.id(augment);
        let mut tick = EffectTick::new(TargetId(self.target), library.id(effect)?, source, self.damage);
        tick.killed = self.killed;
        Some(tick)
    }
}

impl Host for CallbackHost<'_> {
    fn in_reach(
        &mut self,
        Context { now, library, .. }: Context<'_>,
        ability: AbilityId,
        hit: Option<usize>,
        found: &mut Vec<TargetId>,
    ) {
        let Some(call) = self.host.in_reach else { return };
        let ability = c_string(library.name(ability));
        let hit = hit.map_or(-1, |hit| hit as i32);
        collect_targets(found, |targets| unsafe { call(self.host.user, now.flicks(), ability.as_ptr(), hit, targets) });
    }

    fn strike(&mut self, Context { now, library, .. }: Context<'_>, strike: &Strike) -> f64 {
        let Some(call) = self.host.strike else { return strike.damage_against(0.0) };
        let ability = c_string(library.name(strike.ability));
        let augment = c_string(strike.augment.map_or("", |augment| library.name(augment)));
        let Strike { damage, poise, armor_penetration, critical, knockback, .. } = *strike;
        let strike = CwStrike {
            target: strike.target.0,
            ability: ability.as_ptr(),
            augment: augment.as_ptr(),
            damage,
            poise,
            armor_penetration,
            hitstop: strike.hitstop.flicks(),
            hitstun: strike.hitstun.flicks(),
            critical,
            blockstun: strike.blockstun.flicks(),
            knockback,
        };
        unsafe { call(self.host.user, now.flicks(), &strike) }
    }

    fn defence(&mut self, context: Context<'_>, target: TargetId) -> Option<usize> {
        usize::try_from(unsafe { self.host.defence?(self.host.user, context.now.flicks(), target.0) }).ok()
    }

    fn near(&mut self, context: Context<'_>, radius: f64, found: &mut Vec<TargetId>) {
        let Some(call) = self.host.within else { return };
        collect_targets(found, |targets| unsafe { call(self.host.user, context.now.flicks(), radius, targets) });
    }

    fn opponent(&self) -> Option<TargetId> {
        let mut target = 0;
        unsafe { self.host.opponent?(self.host.user, &mut target) }.then_some(TargetId(target))
    }

    fn has_tag(&self, Context { now, library, .. }: Context<'_>, target: TargetId, tag: TagId) -> bool {
        self.host.has_tag.is_some_and(|call| unsafe {
            call(self.host.user, now.flicks(), target.0, c_string(library.name(tag)).as_ptr())
        })
    }

    fn affect(&mut self, Context { now, library, .. }: Context<'_>, TargetId(target): TargetId, change: TargetChange) {
        let Some(call) = self.host.affect else { return };
        let blank = Change { target, ..Change::default() };
        let change = match change {
            TargetChange::Tag { tag, duration, .. } => {
                Change { kind: c"tag", name: library.name(tag), duration, ..blank }
            }
            TargetChange::Effect { effect, duration, magnitude, source, .. } => Change {
                kind: c"effect",
                name: library.name(effect),
                amount: magnitude,
                duration,
                ability: source.ability.map_or("", |ability| library.name(ability)),
                augment: source.augment.map_or("", |augment| library.name(augment)),
                ..blank
            },
            TargetChange::Attribute { attribute, amount, .. } => {
                Change { kind: c"attribute", name: library.name(attribute), amount, ..blank }
            }
            _ => return,
        };
        change.pass_to(|change| unsafe { call(self.host.user, now.flicks(), change) });
    }

    fn take_ticks(&mut self, Context { now, library, .. }: Context<'_>, ticks: &mut Vec<EffectTick>) {
        let Some(call) = self.host.take_tick else { return };
        for _ in 0..MOST_TICKS {
            let mut tick: CwTick = unsafe { std::mem::zeroed() };
            if !unsafe { call(self.host.user, now.flicks(), &mut tick) } {
                return;
            }
            ticks.extend(unsafe { tick.read(library) });
        }
    }

    fn condition(&self, name: &str) -> Option<&dyn CustomCondition> {
        Some(self.conditions.iter().find(|condition| condition.name.to_bytes() == name.as_bytes())?)
    }
}

impl CallbackCondition<'_> {
    fn observe(&self, context: Context<'_>, state: &mut ConditionState, change: Change<'_>) {
        let Some(call) = self.host.observe else { return };
        change.pass_to(|change| unsafe {
            call(self.host.user, context.now.flicks(), self.name.as_ptr(), change, state.as_mut_ptr());
        });
    }
}

impl CustomCondition for CallbackCondition<'_> {
    fn on_begin(&self, context: Context<'_>, state: &mut ConditionState, ability: AbilityId) {
        let name = context.library.name(ability);
        self.observe(context, state, Change { kind: c"begin", name, ..Change::default() });
    }

    fn on_effect_applied(&self, context: Context<'_>, state: &mut ConditionState, target: TargetId, damage: f64) {
        let change = Change { kind: c"effect_applied", target: target.0, amount: damage, ..Change::default() };
        self.observe(context, state, change);
    }

    fn on_attribute_changed(
        &self,
        context: Context<'_>,
        state: &mut ConditionState,
        attribute: AttributeId,
        from: f64,
        to: f64,
    ) {
        let name = context.library.name(attribute);
        let change = Change { kind: c"attribute_changed", name, amount: to - from, ..Change::default() };
        self.observe(context, state, change);
    }

    fn on_augment_event(&self, context: Context<'_>, state: &mut ConditionState, event: TagId, magnitude: f64) {
        let name = context.library.name(event);
        self.observe(context, state, Change { kind: c"augment_event", name, amount: magnitude, ..Change::default() });
    }

    fn on_end(&self, context: Context<'_>, state: &mut ConditionState, cancelled: bool) {
        self.observe(context, state, Change { kind: c"end", amount: f64::from(cancelled), ..Change::default() });
    }

    fn holds(&self, context: Context<'_>, state: &ConditionState) -> bool {
        self.host.holds.is_some_and(|call| unsafe {
            call(self.host.user, context.now.flicks(), self.name.as_ptr(), state.as_ptr())
        })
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
