//! Deciding whether a client's state differs from its server's, and what the client keeps when it takes the server's.
//!
//! Both name every field of [`State`], so that a new one does not compile until it is dealt with here.

use std::hash::{Hash, Hasher};

use fnv::FnvHasher;

use crate::actor::controls::Controls;
use crate::actor::in_progress::ActiveAbility;
use crate::actor::state::State;
use crate::augments::AbilityInstance;
use crate::{AbilityId, Context, CustomCondition, Host, TagId, TargetId, Time};

/// A character's state in two hashes, neither of which depends on just when things began.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct StateHash {
    /// What it has: attributes, augments, cooldowns, tags, effects, grants, its weapon and its life.
    pub resources: u64,
    /// What it is doing.
    pub action: u64,
}

impl StateHash {
    pub fn of(state: &State) -> Self {
        let State {
            attributes,
            instances,
            game_tags,
            effects,
            grants,
            shared,
            weapon,
            hand,
            now,
            active_combo,
            queued,
            wind_up,
            clock,
            // These are read through `is_dead` and `playing`.
            life: _,
            active_abilities: _,
            // These are the same on both sides from the start.
            character: _,
            seed: _,
            swap_changes: _,
            // These differ with latency alone, or follow from the fields above.
            local_time: _,
            combo_time: _,
            phases: _,
            reeling: _,
            opener: _,
            candidates: _,
            kept_until: _,
            observation: _,
            activation_count: _,
            roll_count: _,
            last_ability_finished: _,
            // Each side has its own.
            controls: _,
            explains: _,
            ignores_window_overrides: _,
            is_idle: _,
            plan: _,
            turn: _,
            target_buffer: _,
            recorder: _,
        } = state;

        let mut resources = FnvHasher::default();
        for (attribute, value) in attributes.iter() {
            (attribute, value.to_bits()).hash(&mut resources);
        }
        for instance in instances {
            hash_instance(instance, *now, &mut resources);
        }
        for tag in game_tags.names() {
            tag.hash(&mut resources);
        }
        effects.hash_ids(&mut resources);
        grants.hash(&mut resources);
        shared.hash_ids(&mut resources);
        (weapon, hand).hash(&mut resources);
        state.is_dead().hash(&mut resources);

        let mut action = FnvHasher::default();
        state.playing().map(|playing| playing.ability).hash(&mut action);
        active_combo.map(|combo| (combo.combo, combo.step)).hash(&mut action);
        queued.map(|queued| queued.candidate.index).hash(&mut action);
        wind_up.is_some().hash(&mut action);
        clock.rate().hash(&mut action);
        Self { resources: resources.finish(), action: action.finish() }
    }
}

/// Hashes an instance, unless it is the same as having none.
fn hash_instance(instance: &AbilityInstance, now: Time, hasher: &mut impl Hasher) {
    if instance.level == 1 && instance.augments.is_empty() && instance.cooldown_ends <= now {
        return;
    }
    (instance.ability, instance.level).hash(hasher);
    for equipped in &instance.augments {
        (equipped.augment, equipped.stacks).hash(hasher);
    }
}

impl State {
    /// Puts into the server's state what is the client's own, so that the client can go on from it.
    pub(super) fn keep_client_parts(&mut self, client: &Self) {
        let Self {
            controls,
            wind_up,
            active_abilities,
            ignores_window_overrides,
            is_idle,
            explains,
            // The server is right about all of these.
            character: _,
            seed: _,
            life: _,
            now: _,
            local_time: _,
            combo_time: _,
            clock: _,
            attributes: _,
            effects: _,
            game_tags: _,
            weapon: _,
            hand: _,
            grants: _,
            instances: _,
            shared: _,
            phases: _,
            reeling: _,
            active_combo: _,
            opener: _,
            candidates: _,
            queued: _,
            kept_until: _,
            observation: _,
            activation_count: _,
            roll_count: _,
            last_ability_finished: _,
            swap_changes: _,
            plan: _,
            turn: _,
            target_buffer: _,
            recorder: _,
        } = self;
        *explains = client.explains;
        *controls = players_controls(&client.controls, controls);
        if let Some(wind_up) = wind_up {
            wind_up.released |= controls.held(wind_up.input).is_none();
        }
        for active in active_abilities {
            if let Some(predicted) = client.active_abilities.iter().find(|other| other.ability == active.ability) {
                keep_struck_targets(active, predicted);
            }
        }
        *ignores_window_overrides = client.ignores_window_overrides;
        *is_idle = false;
    }
}

/// The buttons are the player's, whatever the server made of them. A charge that waits for its window is the server's.
fn players_controls(client: &Controls, server: &Controls) -> Controls {
    let mut controls = client.clone();
    controls.buffer.retain(|buffered| !buffered.is_charged_release());
    controls.buffer.extend(server.buffer.iter().filter(|buffered| buffered.is_charged_release()).cloned());
    controls
}

/// Keeps a hit window that is open on both sides from landing again on those whom the client has struck.
fn keep_struck_targets(active: &mut ActiveAbility, predicted: &ActiveAbility) {
    for window in &mut active.hit_windows {
        if let Some(predicted) = predicted.hit_windows.iter().find(|other| other.hit == window.hit) {
            window.struck.retain(|target| !predicted.struck.contains(target));
            window.struck.extend_from_slice(&predicted.struck);
        }
    }
}

/// A host that answers as another does, and lets nothing be done to its targets.
pub(super) struct ReadOnlyHost<'a>(pub &'a mut dyn Host);

impl Host for ReadOnlyHost<'_> {
    fn in_reach(&mut self, context: Context<'_>, ability: AbilityId, hit: Option<usize>, found: &mut Vec<TargetId>) {
        self.0.in_reach(context, ability, hit, found);
    }

    fn near(&mut self, context: Context<'_>, radius: f64, found: &mut Vec<TargetId>) {
        self.0.near(context, radius, found);
    }

    fn opponent(&self) -> Option<TargetId> {
        self.0.opponent()
    }

    fn opponent_at(&self, context: Context<'_>) -> Option<TargetId> {
        self.0.opponent_at(context)
    }

    fn has_tag(&self, context: Context<'_>, target: TargetId, tag: TagId) -> bool {
        self.0.has_tag(context, target, tag)
    }

    fn is_dead(&self, context: Context<'_>, target: TargetId) -> bool {
        self.0.is_dead(context, target)
    }

    fn condition(&self, name: &str) -> Option<&dyn CustomCondition> {
        self.0.condition(name)
    }

    fn announces_changes(&self) -> bool {
        self.0.announces_changes()
    }
}
