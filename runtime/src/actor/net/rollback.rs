//! Comparing two versions of a character, and telling a game how one became the other.

use std::hash::{Hash, Hasher};

use crate::actor::state::{Running, State};
use crate::{
    AbilityId, Context, CustomCondition, EquippedAugment, EventKind, Host, Library, RemovalReason, ResetReason, TagId,
    TargetId,
};

/// A character in two hashes, neither of which depends on just when things began.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Standing {
    pub has: u64,
    pub does: u64,
}

impl Standing {
    pub fn of(state: &State) -> Self {
        let (mut has, mut does) = (fnv::FnvHasher::default(), fnv::FnvHasher::default());
        state.attributes.iter().for_each(|(attribute, value)| (attribute, value.to_bits()).hash(&mut has));
        for instance in state
            .instances
            .iter()
            .filter(|instance| instance.level != 1 || !instance.augments.is_empty() || instance.ready_at > state.now)
        {
            (instance.ability, instance.level).hash(&mut has);
            instance.augments.iter().for_each(|equipped| (equipped.augment, equipped.stacks).hash(&mut has));
        }
        state.game_tags.names().for_each(|tag| tag.hash(&mut has));
        state.effects.hash_names(&mut has);
        (&state.grants, state.weapon, state.hand, state.is_dead()).hash(&mut has);
        (
            state.playing().map(|run| run.ability),
            state.chain.map(|chain| (chain.combo, chain.step)),
            state.queued.map(|queued| queued.link.edge),
            state.wind_up.is_some(),
            state.clock.rate(),
        )
            .hash(&mut does);
        Self { has: has.finish(), does: does.finish() }
    }
}

/// A host that answers as another does, and lets nothing be done to its targets.
pub(super) struct Bystander<'a>(pub &'a mut dyn Host);

impl Host for Bystander<'_> {
    fn in_reach(&mut self, context: Context<'_>, ability: AbilityId, hit: Option<usize>, found: &mut Vec<TargetId>) {
        self.0.in_reach(context, ability, hit, found);
    }

    fn near(&mut self, context: Context<'_>, radius: f64, found: &mut Vec<TargetId>) {
        self.0.near(context, radius, found);
    }

    fn opponent(&self) -> Option<TargetId> {
        self.0.opponent()
    }

    fn has_tag(&self, context: Context<'_>, target: TargetId, tag: TagId) -> bool {
        self.0.has_tag(context, target, tag)
    }

    fn condition(&self, name: &str) -> Option<&dyn CustomCondition> {
        self.0.condition(name)
    }

    fn announces_changes(&self) -> bool {
        self.0.announces_changes()
    }
}

impl State {
    /// Keeps a hit window that is open in both states from landing again on those whom the old one has struck.
    pub(super) fn keep_struck_targets(&mut self, old: &Self) {
        for run in &mut self.runs {
            let Some(old_run) = old.runs.iter().find(|other| other.ability == run.ability) else { continue };
            for open in &mut run.open_hits {
                let Some(old_open) = old_run.open_hits.iter().find(|other| other.hit == open.hit) else { continue };
                open.struck.retain(|target| !old_open.struck.contains(target));
                open.struck.extend_from_slice(&old_open.struck);
            }
        }
    }
}

/// What is open on a character, from the outside in, each as the event that opens it and the one that closes it.
fn open_things(library: &Library, state: &State) -> Vec<(EventKind, EventKind)> {
    let of_run = |run: &Running| {
        let (ability, def) = (run.ability, &library.abilities[run.ability]);
        let windows = run.open_windows.iter().map(|&window| def.windows[window as usize]).map(|tag| {
            (EventKind::MontageWindowOpened { ability, tag }, EventKind::MontageWindowClosed { ability, tag })
        });
        let push = def.root_motion.iter().filter(|_| run.pushing).map(|push| {
            (
                EventKind::RootMotionStarted {
                    ability,
                    strength: push.strength,
                    duration: run.at(push.at + push.duration) - state.own,
                    direction: push.direction,
                    gravity: push.gravity,
                },
                EventKind::RootMotionStopped { ability, cancelled: true },
            )
        });
        [(
            EventKind::AbilityActivated { ability, play_rate: run.rate, beside: run.beside },
            EventKind::AbilityEnded { ability, cancelled: true },
        )]
        .into_iter()
        .chain(windows)
        .chain(push)
        .collect::<Vec<_>>()
    };
    let mut things: Vec<_> = state.runs.iter().filter(|run| run.beside).flat_map(of_run).collect();
    things.extend(state.chain.map(|chain| {
        (
            EventKind::ComboStarted { combo: chain.combo },
            EventKind::ComboReset { combo: chain.combo, reason: ResetReason::RolledBack },
        )
    }));
    things.extend(state.playing().into_iter().flat_map(of_run));
    things.extend(
        state
            .chain
            .map(|chain| (chain.combo, chain.step(library).node))
            .map(|(combo, step)| (EventKind::StepEntered { combo, step }, EventKind::StepExited { combo, step })),
    );
    things.extend(
        state
            .phasing
            .and_then(|phasing| phasing.live)
            .map(|phase| (EventKind::PhaseEntered { phase }, EventKind::PhaseExited { phase })),
    );
    things.extend(
        state
            .wind_up
            .iter()
            .map(|wind_up| (EventKind::ChargeStarted { input: wind_up.input }, EventKind::ChargeCancelled {})),
    );
    things
}

/// Reports the differences, closing from the inside out and opening from the outside in.
pub(super) fn retell(library: &Library, old: &State, new: &State, emit: &mut impl FnMut(EventKind)) {
    let (before, after) = (open_things(library, old), open_things(library, new));
    let shared = before.iter().zip(&after).take_while(|(before, after)| before.1 == after.1).count();
    before[shared..].iter().rev().for_each(|&(_, closing)| emit(closing));
    let augments =
        |state: &State| state.instances.iter().flat_map(|instance| instance.equipped(library)).collect::<Vec<_>>();
    let (had, has) = (augments(old), augments(new));
    for &EquippedAugment { ability, augment, pool, .. } in had.iter().filter(|had| {
        has.iter().all(|has| (has.ability, has.augment, has.pool) != (had.ability, had.augment, had.pool))
    }) {
        emit(EventKind::AugmentRemoved { ability, augment, pool, reason: RemovalReason::RolledBack });
    }
    for &EquippedAugment { ability, augment, pool, stacks, .. } in has.iter().filter(|has| !had.contains(has)) {
        emit(EventKind::AugmentEquipped { ability, augment, pool, stacks });
    }
    let lacks = |state: &State, effect| state.effects.active.iter().all(|active| active.effect != effect);
    old.effects
        .active
        .iter()
        .filter(|active| lacks(new, active.effect))
        .for_each(|active| emit(EventKind::EffectEnded { effect: active.effect }));
    new.effects
        .active
        .iter()
        .filter(|active| lacks(old, active.effect))
        .for_each(|active| emit(EventKind::EffectApplied { effect: active.effect, target: None }));
    for (attribute, from, to) in new
        .attributes
        .iter()
        .map(|(attribute, to)| (attribute, old.attributes.get(attribute).unwrap_or(0.0), to))
        .filter(|(_, from, to)| from != to)
    {
        emit(EventKind::AttributeChanged { attribute, from, to });
    }
    if (old.weapon, old.hand) != (new.weapon, new.hand) {
        emit(EventKind::WeaponChanged { weapon: new.weapon, hand: new.hand });
    }
    if old.is_dead() != new.is_dead() {
        emit(if new.is_dead() { EventKind::Died {} } else { EventKind::Respawned {} });
    }
    after[shared..].iter().for_each(|&(opening, _)| emit(opening));
}
