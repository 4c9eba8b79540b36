//! When a character rests, and writing it down by name then. `resuming.rs` reads it back.

use super::by_name::{name_of, within_limit};
use crate::actor::candidates::Candidate;
use crate::actor::conditions::Observation;
use crate::actor::controls::HeldInput;
use crate::actor::in_progress::ActiveAbility;
use crate::actor::shared_augments::Rule;
use crate::actor::state::{Life, State};
use crate::assets::capture::CapturedSource;
use crate::assets::capture_start::{
    AbilityState, AugmentState, Authored, HeldButton, LastOpener, LeftTransition, LoadoutAugment, Observed,
    PastDirection, RuleSource, RunningEffect, SharedRule, Start, Stay, TimedTag,
};
use crate::assets::{Activation, Lifetime, Pool, Unknown};
use crate::attributes::Attributes;
use crate::augments::{AbilityInstance, AugmentInstance, AugmentLifetime};
use crate::effects::ActiveEffect;
use crate::number::finite;
use crate::{AbilityId, AttributeValue, Library, SavedGrants, Time, TransitionSource};

impl State {
    /// Whether it is between two moves, with nothing buffered, and has not begun the instant `now`.
    pub(super) fn rests_before(&self, library: &Library, now: Time) -> bool {
        let is_settled_passive = |active: &ActiveAbility| {
            let def = &library.abilities[active.ability];
            active.ends == Time::NEVER
                && active.next_notify.index >= def.notifies.len()
                && active.next_hit.index >= def.hits.len()
                && active.hit_windows.is_empty()
                && active.open_windows.is_empty()
        };
        (self.now < now || self.life == Life::NotSpawned)
            && self.is_between_moves()
            && self.active_abilities.iter().all(is_settled_passive)
            && self.controls.buffer.is_empty()
            && self.phases.is_none()
            && self.swap_changes.is_empty()
    }

    /// The level that the ability set gives an ability.
    pub(super) fn authored_level(&self, library: &Library, ability: AbilityId) -> u32 {
        self.ability_set(library).find(|entry| entry.ability == ability).map_or(1, |entry| entry.level)
    }
}

impl Authored {
    pub(super) fn of(library: &Library, state: &State) -> Self {
        let entries = state.loadout_entries(library);
        let is_passive = |&ability: &AbilityId| library.abilities[ability].activation == Activation::Passive;
        let passives = entries.iter().map(|entry| entry.ability).filter(is_passive);
        let loadouts = entries.iter().flat_map(|entry| {
            let ability = name_of(library, entry.ability);
            let of_ability =
                move |&augment| LoadoutAugment { ability: ability.clone(), augment: name_of(library, augment) };
            entry.loadout.iter().map(of_ability)
        });
        Self {
            passives: passives.map(|ability| name_of(library, ability)).collect(),
            effects: library.characters[state.character].effects.iter().map(|&it| name_of(library, it)).collect(),
            loadouts: loadouts.collect(),
        }
    }
}

/// The moment of one clock that becomes time 0.
#[derive(Clone, Copy)]
struct Origin(Time);

impl Origin {
    fn at(self, time: Time) -> Time {
        within_limit(time - self.0)
    }

    fn unless_never(self, time: Time) -> Option<Time> {
        (time != Time::NEVER).then(|| self.at(time))
    }
}

impl Start {
    /// A character that rests before the instant `began`.
    pub(super) fn of(library: &Library, state: &State, began: Time) -> Self {
        // Every field is named, so that a new one does not compile until a capture knows what to do with it.
        let State {
            character,
            life,
            clock,
            ref controls,
            ref attributes,
            ref effects,
            reeling,
            ref game_tags,
            weapon,
            hand,
            ref grants,
            ref instances,
            ref shared,
            ref active_abilities,
            opener,
            ref candidates,
            ref observation,
            activation_count,
            roll_count,
            // The recording has these.
            seed: _,
            ignores_window_overrides: _,
            // A character that rests has none of these.
            phases: _,
            active_combo: _,
            queued: _,
            kept_until: _,
            wind_up: _,
            swap_changes: _,
            // These are worked out again, or change no event.
            now: _,
            local_time: _,
            combo_time: _,
            is_idle: _,
            last_ability_finished: _,
            explains: _,
            plan: _,
            turn: _,
            target_buffer: _,
            recorder: _,
        } = *state;
        let def = &library.characters[character];
        let world = Origin(began);
        let combo = Origin(state.combo_time_at(library, began));
        let starting = Attributes::new(library, def.attributes.iter().copied());
        let changed = attributes.iter().filter(|&(attribute, value)| starting.get(attribute) != Some(value));
        let SavedGrants { granted, locked } = grants.saved(library);
        let is_games = |rule: &&Rule| rule.source == RuleSource::Game || !rule.except.is_empty();
        Self {
            activations: activation_count,
            rolls: roll_count,
            dead: state.is_dead(),
            respawns: if let Life::Dead { respawns } = life { world.unless_never(respawns) } else { None },
            dilation: clock.dilation(),
            runs_from: clock.runs_from(began).map(within_limit),
            held: controls.down.iter().map(|held| HeldButton::of(library, held, world)).collect(),
            direction: controls.direction,
            directions: Vec::from_iter(
                controls
                    .stick_history
                    .iter()
                    .map(|&(direction, left)| PastDirection { direction, until: world.at(left) }),
            ),
            attributes: changed.map(|(id, value)| AttributeValue::new(name_of(library, id), value)).collect(),
            effects: effects.active().iter().map(|active| RunningEffect::of(library, active, world)).collect(),
            tags: game_tags.names().map(Into::into).collect(),
            timed_tags: Vec::from_iter(
                effects
                    .timed_tags()
                    .iter()
                    .map(|&(tag, ends)| TimedTag { tag: name_of(library, tag), ends: world.unless_never(ends) }),
            ),
            staggered_until: reeling.staggered_until.map(|until| world.at(until)),
            blockstun_until: reeling.blockstun_until.filter(|&until| until >= began).map(|until| world.at(until)),
            weapon: weapon.filter(|_| weapon != def.weapon).map(|weapon| name_of(library, weapon)),
            hand: hand.filter(|_| hand != def.hand).map(|hand| name_of(library, hand)),
            granted,
            locked,
            abilities: instances.iter().map(|instance| AbilityState::of(library, state, instance, world)).collect(),
            shared: shared.rules.iter().filter(is_games).map(|rule| SharedRule::of(library, rule, world)).collect(),
            shared_pending: shared.is_stale,
            passives: active_abilities.iter().map(|active| name_of(library, active.ability)).collect(),
            opener: opener.map(|opener| LastOpener {
                ability: name_of(library, opener.ability),
                started: combo.at(opener.started),
                play_rate: opener.rate,
            }),
            transitions: candidates.iter().map(|candidate| LeftTransition::of(library, candidate, combo)).collect(),
            observed: Observed::of(library, observation),
            authored: Authored::of(library, state),
            unknown: Unknown::default(),
        }
    }
}

impl HeldButton {
    fn of(library: &Library, &HeldInput { input, since, is_used }: &HeldInput, world: Origin) -> Self {
        Self { input: name_of(library, input), since: world.at(since), used: is_used }
    }
}

impl RunningEffect {
    fn of(library: &Library, active: &ActiveEffect, world: Origin) -> Self {
        let ActiveEffect { effect, magnitude, source, ends, next_tick, changes_health: _ } = *active;
        Self {
            effect: name_of(library, effect),
            magnitude: finite(magnitude),
            source: CapturedSource::of(library, source),
            ends: world.unless_never(ends),
            next_tick: world.unless_never(next_tick),
        }
    }
}

impl AbilityState {
    fn of(library: &Library, state: &State, instance: &AbilityInstance, world: Origin) -> Self {
        let AbilityInstance { ability, level, cached_level, cooldown_ends, ref augments, properties: _ } = *instance;
        Self {
            ability: name_of(library, ability),
            level: Some(level).filter(|&level| level != state.authored_level(library, ability)),
            properties_level: Some(cached_level).filter(|&cached| cached != level.max(1)),
            cooldown_ends: (cooldown_ends > world.0).then(|| world.at(cooldown_ends)),
            augments: augments.iter().map(|equipped| AugmentState::of(library, equipped, world)).collect(),
        }
    }
}

impl AugmentState {
    fn of(library: &Library, equipped: &AugmentInstance, world: Origin) -> Self {
        let AugmentInstance {
            augment,
            pool,
            slot,
            stacks,
            lifetime,
            ends,
            uses,
            ref last_triggered,
            ref listener_totals,
        } = *equipped;
        Self {
            augment: name_of(library, augment),
            pool: Some(pool).filter(|&pool| pool != Pool::Shared),
            slot,
            stay: Stay { stacks, ends: world.unless_never(ends), used: uses, ..Stay::lasting(lifetime) },
            last_ran: last_triggered.iter().map(|time| time.map(|time| world.at(time))).collect(),
            totals: listener_totals.to_vec(),
        }
    }
}

impl Stay {
    fn lasting(lifetime: AugmentLifetime) -> Self {
        let of = |lifetime| Self { lifetime, ..Self::default() };
        match lifetime {
            AugmentLifetime::Step => of(Lifetime::UntilStepEnds),
            AugmentLifetime::Combo => of(Lifetime::UntilComboEnds),
            AugmentLifetime::Permanent => of(Lifetime::Permanent),
            AugmentLifetime::Duration(seconds) => Self { seconds: within_limit(seconds), ..of(Lifetime::ForDuration) },
            AugmentLifetime::Uses(uses) => Self { uses, ..of(Lifetime::ForUses) },
        }
    }
}

impl SharedRule {
    fn of(library: &Library, rule: &Rule, world: Origin) -> Self {
        let Rule { augment, ref on, source, stacks, lifetime, ends, uses, ref except } = *rule;
        Self {
            augment: name_of(library, augment),
            on: (**on).clone(),
            source,
            stay: Stay { stacks, ends: world.unless_never(ends), used: uses, ..Stay::lasting(lifetime) },
            except: except.iter().map(|&ability| name_of(library, ability)).collect(),
        }
    }
}

impl LeftTransition {
    fn of(library: &Library, candidate: &Candidate, combo: Origin) -> Self {
        let reference = candidate.def(library).reference;
        Self {
            combo: name_of(library, reference.combo),
            step: if let TransitionSource::Step(step) = reference.from { Some(name_of(library, step)) } else { None },
            any_step: reference.from == TransitionSource::AnyStep,
            place: reference.index,
            from: name_of(library, candidate.from),
            open: combo.at(candidate.open),
            close: combo.unless_never(candidate.close),
            fire: combo.unless_never(candidate.fire),
            kept: candidate.is_kept,
        }
    }
}

impl Observed {
    fn of(library: &Library, observation: &Observation) -> Self {
        let changes = observation.attribute_changes.iter();
        Self {
            ability: observation.ability.map(|ability| name_of(library, ability)),
            hits: observation.hits,
            damage: finite(observation.damage),
            attributes: changes.map(|&(attribute, sum)| (name_of(library, attribute), finite(sum))).collect(),
            events: observation.event_counts.iter().map(|(event, count)| (name_of(library, event), count)).collect(),
        }
    }
}
