//! The game's callbacks, as the runtime's host. Nothing here allocates.

use std::ffi::{CStr, c_char, c_void};
use std::mem::MaybeUninit;

use combowright_runtime::{
    AbilityId, AttributeId, ConditionState, Context, CustomCondition, EffectSource, EffectTick, Host, LabelId, Library,
    Miss, MissReason, PreviewHost, Projectile, Strike, TagId, TargetChange, TargetId, Time, builtin,
};

use crate::boundary::{CallResult, name_of, read_str};
use crate::character::Member;
use crate::handle::OpenQuestion;
use crate::host::{CW_MOST_TARGETS, CwChange, CwHost, CwMiss, CwStrike, CwTick};
use crate::projectiles::CwProjectile;

/// The most ticks that are taken at once. The rest wait until the next time.
const MOST_TICKS: usize = 65_536;

/// The runtime's tag for death, as C takes it.
const DEAD: &CStr = c"State.Dead";
const _: () = assert!(DEAD.to_bytes().eq_ignore_ascii_case(builtin::DEAD.as_bytes()));

/// The runtime's host for one call, made of the game's callbacks.
struct CallbackHost<'a> {
    host: CwHost,
    question: &'a OpenQuestion,
    /// The member of a group that is asking.
    asker: Member,
}

/// Calls `call` with the game's host, or with the default one if that is null.
#[inline]
pub(crate) unsafe fn with_host(
    host: *const CwHost,
    question: &OpenQuestion,
    default_host: &mut PreviewHost,
    call: impl FnOnce(&mut dyn Host) -> CallResult,
) -> CallResult {
    if host.is_null() {
        return call(default_host);
    }
    let host = unsafe { CwHost::read(host) }?;
    call(&mut CallbackHost { host, question, asker: None })
}

impl CallbackHost<'_> {
    /// Runs a callback, which is given `user` and the time. Meanwhile the game can read the actor.
    #[inline]
    fn ask<T>(&self, context: Context<'_>, callback: impl FnOnce(*mut c_void, i64) -> T) -> T {
        self.question.during(context, self.asker, || callback(self.host.user, context.now.flicks()))
    }
}

/// `fill` writes targets, and returns how many.
fn collect_targets(found: &mut Vec<TargetId>, fill: impl FnOnce(*mut u64) -> usize) {
    // This is asked several times a frame, so the list is not cleared first.
    let mut targets = [MaybeUninit::<u64>::uninit(); CW_MOST_TARGETS];
    let count = fill(targets.as_mut_ptr().cast());
    for target in targets.iter().take(count) {
        found.push(TargetId(unsafe { target.assume_init() }));
    }
}

impl CwChange {
    fn of(kind: &'static CStr, name: *const c_char) -> Self {
        let none = c"".as_ptr();
        Self { kind: kind.as_ptr(), name, target: 0, amount: 0.0, duration: 0, ability: none, augment: none }
    }
}

impl CwStrike {
    fn of(strike: &Strike, library: &Library) -> Self {
        Self {
            target: strike.target.0,
            ability: name_of(library, strike.ability),
            augment: name_of(library, strike.augment),
            damage: strike.damage,
            poise: strike.poise,
            armor_penetration: strike.armor_penetration,
            hitstop: strike.hitstop.flicks(),
            hitstun: strike.hitstun.flicks(),
            critical: strike.critical,
            blockstun: strike.blockstun.flicks(),
            knockback: strike.knockback,
        }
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
    fn in_reach(&mut self, context: Context<'_>, ability: AbilityId, hit: Option<usize>, found: &mut Vec<TargetId>) {
        let Some(call) = self.host.in_reach else { return };
        let ability = name_of(context.library, ability);
        let hit = hit.map_or(-1, |hit| hit as i32);
        collect_targets(found, |targets| {
            self.ask(context, |user, now| unsafe { call(user, now, ability, hit, targets) })
        });
    }

    fn strike(&mut self, context: Context<'_>, strike: &Strike) -> f64 {
        let Some(call) = self.host.strike else { return strike.damage_against(0.0) };
        self.ask(context, |user, now| unsafe { call(user, now, &CwStrike::of(strike, context.library)) })
    }

    fn defence(&mut self, context: Context<'_>, target: TargetId) -> Option<usize> {
        let call = self.host.defence?;
        usize::try_from(self.ask(context, |user, now| unsafe { call(user, now, target.0) })).ok()
    }

    fn near(&mut self, context: Context<'_>, radius: f64, found: &mut Vec<TargetId>) {
        let Some(call) = self.host.within else { return };
        collect_targets(found, |targets| self.ask(context, |user, now| unsafe { call(user, now, radius, targets) }));
    }

    fn opponent(&self) -> Option<TargetId> {
        let mut target = 0;
        unsafe { self.host.opponent?(self.host.user, &mut target) }.then_some(TargetId(target))
    }

    fn opponent_at(&self, context: Context<'_>) -> Option<TargetId> {
        self.ask(context, |_, _| self.opponent())
    }

    fn has_tag(&self, context: Context<'_>, target: TargetId, tag: TagId) -> bool {
        let Some(call) = self.host.has_tag else { return false };
        let tag = name_of(context.library, tag);
        self.ask(context, |user, now| unsafe { call(user, now, target.0, tag) })
    }

    fn is_dead(&self, context: Context<'_>, target: TargetId) -> bool {
        match (self.host.is_dead, self.host.has_tag) {
            (Some(call), _) => self.ask(context, |user, now| unsafe { call(user, now, target.0) }),
            (None, Some(call)) => self.ask(context, |user, now| unsafe { call(user, now, target.0, DEAD.as_ptr()) }),
            (None, None) => false,
        }
    }

    fn affect(&mut self, context: Context<'_>, TargetId(target): TargetId, change: TargetChange) {
        let Some(call) = self.host.affect else { return };
        let library = context.library;
        let change = match change {
            TargetChange::Tag { tag, duration, .. } => {
                CwChange { target, duration: duration.flicks(), ..CwChange::of(c"tag", name_of(library, tag)) }
            }
            TargetChange::Effect { effect, duration, magnitude, source, .. } => CwChange {
                target,
                amount: magnitude,
                duration: duration.flicks(),
                ability: name_of(library, source.ability),
                augment: name_of(library, source.augment),
                ..CwChange::of(c"effect", name_of(library, effect))
            },
            TargetChange::Attribute { attribute, amount, .. } => {
                CwChange { target, amount, ..CwChange::of(c"attribute", name_of(library, attribute)) }
            }
            _ => return,
        };
        self.ask(context, |user, now| unsafe { call(user, now, &change) });
    }

    fn take_ticks(&mut self, context: Context<'_>, ticks: &mut Vec<EffectTick>) {
        let Some(call) = self.host.take_tick else { return };
        for _ in 0..MOST_TICKS {
            let mut tick: CwTick = unsafe { std::mem::zeroed() };
            if !self.ask(context, |user, now| unsafe { call(user, now, &mut tick) }) {
                return;
            }
            ticks.extend(unsafe { tick.read(context.library) });
        }
    }

    fn aim(&mut self, context: Context<'_>, ability: AbilityId) {
        let Some(call) = self.host.aim else { return };
        let ability = name_of(context.library, ability);
        self.ask(context, |user, now| unsafe { call(user, now, ability) });
    }

    fn miss(&mut self, context: Context<'_>, ability: AbilityId, hit: usize) -> Option<Miss> {
        let call = self.host.miss?;
        let ability = name_of(context.library, ability);
        let mut told = CwMiss::default();
        if !self.ask(context, |user, now| unsafe { call(user, now, ability, hit as i32, &mut told) }) {
            return None;
        }
        let reason = if told.is_outside_arc { MissReason::OutsideArc } else { MissReason::OutOfReach };
        let mut miss = Miss::new(TargetId(told.target), reason, told.short_by);
        miss.arc_needed = Some(told.arc_needed).filter(|&arc| arc > 0.0);
        Some(miss)
    }

    fn launch(&mut self, context: Context<'_>, projectile: &Projectile) -> bool {
        let Some(call) = self.host.launch else { return false };
        let projectile = CwProjectile::of(projectile, context.library);
        self.ask(context, |user, now| unsafe { call(user, now, projectile.as_ptr()) })
    }

    fn condition(&self, name: &str) -> Option<&dyn CustomCondition> {
        name.clone_into(&mut self.question.condition.borrow_mut());
        Some(self)
    }

    fn next_change(&self) -> Time {
        self.host.next_change.map_or(Time::NEVER, |call| Time::from_flicks(unsafe { call(self.host.user) }))
    }

    fn announces_changes(&self) -> bool {
        self.host.announces_changes.is_some_and(|call| unsafe { call(self.host.user) })
    }

    fn catch_up(&mut self, context: Context<'_>) {
        let Some(call) = self.host.catch_up else { return };
        self.ask(context, |user, now| unsafe { call(user, now) });
    }

    fn select(&mut self, actor: TargetId) {
        if self.asker == Some(actor) {
            return;
        }
        self.asker = Some(actor);
        if let Some(call) = self.host.select {
            unsafe { call(self.host.user, actor.0) };
        }
    }

    fn bearing(&mut self, context: Context<'_>, target: TargetId) -> f64 {
        let Some(call) = self.host.bearing else { return 0.0 };
        self.ask(context, |user, now| unsafe { call(user, now, target.0) })
    }

    fn damage(&mut self, context: Context<'_>, strike: &Strike, armor: f64) -> f64 {
        let Some(call) = self.host.damage else { return strike.damage_against(armor) };
        self.ask(context, |user, now| unsafe { call(user, now, &CwStrike::of(strike, context.library), armor) })
    }
}

impl CallbackHost<'_> {
    fn condition_name(&self, library: &Library) -> *const c_char {
        let label: Option<LabelId> = library.id(&self.question.condition.borrow());
        name_of(library, label)
    }

    fn observe(&self, context: Context<'_>, state: &mut ConditionState, change: CwChange) {
        let Some(call) = self.host.observe else { return };
        let condition = self.condition_name(context.library);
        self.ask(context, |user, now| unsafe { call(user, now, condition, &change, state.as_mut_ptr()) });
    }
}

impl CustomCondition for CallbackHost<'_> {
    fn on_begin(&self, context: Context<'_>, state: &mut ConditionState, ability: AbilityId) {
        self.observe(context, state, CwChange::of(c"begin", name_of(context.library, ability)));
    }

    fn on_effect_applied(&self, context: Context<'_>, state: &mut ConditionState, target: TargetId, damage: f64) {
        let change = CwChange { target: target.0, amount: damage, ..CwChange::of(c"effect_applied", c"".as_ptr()) };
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
        let name = name_of(context.library, attribute);
        self.observe(context, state, CwChange { amount: to - from, ..CwChange::of(c"attribute_changed", name) });
    }

    fn on_augment_event(&self, context: Context<'_>, state: &mut ConditionState, event: TagId, magnitude: f64) {
        let name = name_of(context.library, event);
        self.observe(context, state, CwChange { amount: magnitude, ..CwChange::of(c"augment_event", name) });
    }

    fn on_end(&self, context: Context<'_>, state: &mut ConditionState, cancelled: bool) {
        self.observe(context, state, CwChange { amount: f64::from(cancelled), ..CwChange::of(c"end", c"".as_ptr()) });
    }

    fn holds(&self, context: Context<'_>, state: &ConditionState) -> bool {
        let Some(call) = self.host.holds else { return false };
        let condition = self.condition_name(context.library);
        self.ask(context, |user, now| unsafe { call(user, now, condition, state.as_ptr()) })
    }
}
