//! Making the character with which a capture starts, in a library that may have been edited since.
//!
//! The start comes from a file. So nothing in it is trusted to exist, and no timer may be overdue.

use std::sync::Arc;

use smallvec::SmallVec;

use super::by_name::id_of;
use crate::actor::Actor;
use crate::actor::candidates::Candidate;
use crate::actor::clock::LocalClock;
use crate::actor::conditions::Observation;
use crate::actor::controls::HeldInput;
use crate::actor::in_progress::{AbilityStart, ActiveAbility, Cursor};
use crate::actor::schedule::Schedule;
use crate::actor::shared_augments::Rule;
use crate::actor::state::{Life, State};
use crate::actor::swap::SwapChange;
use crate::assets::Pool;
use crate::assets::capture_start::{
    AugmentState, Authored, LastOpener, LeftTransition, LoadoutAugment, Observed, RunningEffect, SharedRule, Start,
    Stay,
};
use crate::augments::{AugmentInstance, AugmentLifetime};
use crate::effects::ActiveEffect;
use crate::{AbilityId, Error, Library, SavedGrants, Time, TransitionSource};

/// The slowest that the last ability is taken to have played.
const SLOWEST_RATE: f64 = 1e-6;

/// When a timer is due. One with no time never is.
fn due(time: Option<Time>) -> Time {
    time.unwrap_or(Time::NEVER).max(Time::ZERO)
}

impl Start {
    /// The character, about to run the instant 0.
    pub(super) fn resume(&self, library: Arc<Library>, character: &str, seed: u64) -> Result<Actor, Error> {
        let just_before = Time::ZERO - Time::FLICK;
        let mut state = State::new(&library, library.require(character)?, seed, just_before);
        state.life = if self.dead { Life::Dead { respawns: due(self.respawns) } } else { Life::Alive };
        state.activation_count = self.activations;
        state.roll_count = self.rolls;
        state.clock = LocalClock::showing_zero_at_zero(self.dilation, self.runs_from);
        state.local_time = state.clock.local_time_at(just_before);
        state.combo_time = state.combo_time_at(&library, just_before);
        state.weapon = self.weapon.as_ref().and_then(|weapon| id_of(&library, weapon)).or(state.weapon);
        state.hand = self.hand.as_ref().and_then(|hand| library.nearest_tag(hand)).or(state.hand);
        state.grants.restore(&library, &SavedGrants { granted: self.granted.clone(), locked: self.locked.clone() });
        let authored = Authored::of(&library, &state);
        self.resume_controls(&library, &mut state);
        self.resume_attributes_and_tags(&library, &mut state);
        self.resume_effects(&library, &mut state, &authored);
        self.resume_abilities(&library, &mut state, &authored);
        self.resume_shared_augments(&library, &mut state);
        self.resume_passives(&library, &mut state, &authored);
        state.opener = self.opener.as_ref().and_then(|opener| opener.in_library(&library));
        state.candidates = self.transitions.iter().filter_map(|left| left.in_library(&library)).collect();
        state.observation = self.observed.in_library(&library);
        Ok(Actor { library, schedule: Schedule::starting_at(Time::ZERO), state: state.into() })
    }

    fn resume_controls(&self, library: &Library, state: &mut State) {
        let controls = &mut state.controls;
        for held in &self.held {
            if let Some(input) = id_of(library, &held.input).filter(|&input| controls.held(input).is_none()) {
                controls.down.push(HeldInput { input, since: held.since.min(Time::ZERO), is_used: held.used });
            }
        }
        controls.direction = self.direction;
        controls.stick_history = self.directions.iter().map(|past| (past.direction, past.until)).collect();
    }

    fn resume_attributes_and_tags(&self, library: &Library, state: &mut State) {
        let changed = self.attributes.iter().filter_map(|set| Some((id_of(library, &set.attribute)?, set.value)));
        state.attributes = state.attributes.with(library, changed);
        for tag in &self.tags {
            state.game_tags.add(library, tag);
        }
        let timed = self.timed_tags.iter().filter_map(|it| Some((library.nearest_tag(&it.tag)?, due(it.ends))));
        for (tag, ends) in timed {
            state.effects.restore_tag(tag, ends);
        }
        state.reeling.staggered_until = self.staggered_until;
        state.reeling.blockstun_until = self.blockstun_until;
    }

    fn resume_effects(&self, library: &Library, state: &mut State, authored: &Authored) {
        let is_lost =
            |it: &RunningEffect| self.authored.effects.contains(&it.effect) && !authored.effects.contains(&it.effect);
        let kept = self.effects.iter().filter(|running| !is_lost(running));
        for active in kept.filter_map(|running| running.in_library(library)) {
            state.effects.restore(active);
        }
        let gained = authored.effects.iter().filter(|effect| !self.authored.effects.contains(effect));
        state.swap_changes.extend(gained.filter_map(|effect| id_of(library, effect)).map(SwapChange::StartEffect));
    }

    fn resume_abilities(&self, library: &Library, state: &mut State, authored: &Authored) {
        for named in &self.abilities {
            let Some(ability) = id_of(library, &named.ability) else { continue };
            let is_lost = |equipped: &AugmentState| {
                let of_loadout = LoadoutAugment { ability: named.ability.clone(), augment: equipped.augment.clone() };
                equipped.pool == Some(Pool::Fixed)
                    && self.authored.loadouts.contains(&of_loadout)
                    && !authored.loadouts.contains(&of_loadout)
            };
            let level = named.level.unwrap_or(state.authored_level(library, ability));
            let instance = state.instance_mut(library, ability);
            for equipped in named.augments.iter().filter(|it| !is_lost(it)).filter_map(|it| it.in_library(library)) {
                if instance.find(equipped.augment, equipped.pool).is_none() {
                    instance.augments.push(equipped);
                }
            }
            instance.cooldown_ends = named.cooldown_ends.unwrap_or(instance.cooldown_ends);
            instance.level = named.properties_level.unwrap_or(level);
            instance.rebuild_properties(library);
            instance.level = level;
        }
        for entry in state.loadout_entries(library) {
            if entry.level != 1 && state.instance(entry.ability).is_none() {
                let instance = state.instance_mut(library, entry.ability);
                instance.level = entry.level;
                instance.rebuild_properties(library);
            }
        }
        for gained in authored.loadouts.iter().filter(|it| !self.authored.loadouts.contains(it)) {
            if let Some((ability, augment)) = id_of(library, &gained.ability).zip(id_of(library, &gained.augment)) {
                let instance = state.instance_mut(library, ability);
                instance.grant(library, augment, Pool::Fixed, AugmentLifetime::Permanent, Time::ZERO);
            }
        }
    }

    fn resume_shared_augments(&self, library: &Library, state: &mut State) {
        state.take_authored_rules(library);
        state.shared.take_rules(self.shared.iter().filter_map(|rule| rule.in_library(library)));
        state.shared.is_stale = self.shared_pending;
        if !self.shared_pending {
            // With no edit, this finds nothing to do.
            state.equip_shared_augments(library);
        }
    }

    fn resume_passives(&self, library: &Library, state: &mut State, authored: &Authored) {
        let is_lost = |name| self.authored.passives.contains(name) && !authored.passives.contains(name);
        for ability in self.passives.iter().filter(|name| !is_lost(name)).filter_map(|name| id_of(library, name)) {
            if !state.is_active(ability) {
                state.active_abilities.push(settled_passive(library, ability));
            }
        }
        let gained = authored.passives.iter().filter(|ability| !self.authored.passives.contains(ability));
        state.swap_changes.extend(gained.filter_map(|ability| id_of(library, ability)).map(SwapChange::StartAbility));
    }
}

/// A passive ability whose montage is long over.
fn settled_passive(library: &Library, ability: AbilityId) -> ActiveAbility {
    ActiveAbility {
        ability,
        in_background: true,
        can_be_cancelled: !library.abilities[ability].cancelled_by.is_empty(),
        activation: 0,
        started: Time::ZERO - Time::LIMIT,
        rate: 1.0,
        ends: Time::NEVER,
        next_notify: Cursor::END,
        next_hit: Cursor::END,
        open_windows: SmallVec::new(),
        hit_windows: SmallVec::new(),
        has_root_motion: false,
        charge_level: None,
        held_by: None,
        has_cancels: library.abilities[ability].has_cancels(),
    }
}

impl RunningEffect {
    fn in_library(&self, library: &Library) -> Option<ActiveEffect> {
        let effect = id_of(library, &self.effect)?;
        Some(ActiveEffect {
            effect,
            magnitude: self.magnitude,
            source: self.source.in_library(library),
            changes_health: library.effects[effect].changes_health,
            ends: due(self.ends),
            next_tick: due(self.next_tick).min(library.effects[effect].period),
        })
    }
}

impl Stay {
    fn lifetime(&self) -> AugmentLifetime {
        AugmentLifetime::new(self.lifetime, self.seconds, self.uses)
    }
}

impl AugmentState {
    fn in_library(&self, library: &Library) -> Option<AugmentInstance> {
        let augment = id_of(library, &self.augment)?;
        let def = &library.augments[augment];
        Some(AugmentInstance {
            augment,
            pool: self.pool.unwrap_or(Pool::Shared),
            slot: self.slot,
            stacks: self.stay.stacks.min(def.max_stacks).max(1),
            lifetime: self.stay.lifetime(),
            ends: due(self.stay.ends),
            uses: self.stay.used,
            last_triggered: (0..def.groups.len()).map(|group| self.last_ran.get(group).copied().flatten()).collect(),
            listener_totals: (0..def.listeners.len()).map(|it| self.totals.get(it).copied().unwrap_or(0.0)).collect(),
        })
    }
}

impl SharedRule {
    fn in_library(&self, library: &Library) -> Option<Rule> {
        Some(Rule {
            augment: id_of(library, &self.augment)?,
            on: Arc::new(self.on.clone()),
            source: self.source,
            stacks: self.stay.stacks.max(1),
            lifetime: self.stay.lifetime(),
            ends: due(self.stay.ends),
            uses: self.stay.used,
            except: self.except.iter().filter_map(|ability| id_of(library, ability)).collect(),
        })
    }
}

impl LastOpener {
    fn in_library(&self, library: &Library) -> Option<AbilityStart> {
        let ability = id_of(library, &self.ability)?;
        Some(AbilityStart { ability, started: self.started, rate: self.play_rate.max(SLOWEST_RATE) })
    }
}

impl LeftTransition {
    fn in_library(&self, library: &Library) -> Option<Candidate> {
        let combo = id_of(library, &self.combo)?;
        let list = match &self.step {
            Some(step) => TransitionSource::Step(id_of(library, step)?),
            None if self.any_step => TransitionSource::AnyStep,
            None => TransitionSource::Entry,
        };
        let transitions = &library.combos[combo].transitions;
        let index =
            transitions.iter().position(|def| def.reference.from == list && def.reference.index == self.place)?;
        // With no combo running, only a handshake can still be open.
        let latest_close = if list == TransitionSource::Entry { Time::NEVER } else { Time::ZERO };
        Some(Candidate {
            combo,
            index,
            traits: transitions[index].traits(),
            from: id_of(library, &self.from)?,
            open: self.open,
            close: self.close.unwrap_or(Time::NEVER).min(latest_close),
            fire: self.fire.unwrap_or(Time::NEVER),
            closes_with_step: false,
            is_kept: self.kept,
            reserved_by: None,
        })
    }
}

impl Observed {
    fn in_library(&self, library: &Library) -> Observation {
        let mut observation = Observation::default();
        observation.ability = self.ability.as_ref().and_then(|ability| id_of(library, ability));
        observation.hits = self.hits;
        observation.damage = self.damage;
        observation.attribute_changes =
            self.attributes.iter().filter_map(|(name, &sum)| Some((id_of(library, name)?, sum))).collect();
        observation.event_counts =
            self.events.iter().filter_map(|(name, &count)| Some((id_of(library, name)?, count))).collect();
        observation
    }
}
