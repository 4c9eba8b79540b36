//! Moving a character to another library while the game runs.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Actor;
use super::instant::Run;
use super::state::{Life, Opener, Running, State};
use crate::assets::{Activation, Pool};
use crate::augments::{Equipped, Granted, Instance};
use crate::builtin::tag;
use crate::game_tags::GameTags;
use crate::library::character::CharacterDef;
use crate::vitals::Attributes;
use crate::{
    AbilityId, AttributeId, AugmentId, CharacterId, EffectId, Error, EventKind, Id, Kind, Library, RemovalReason, Time,
};

/// Carries ids from one library to another by their names.
#[derive(Clone, Copy)]
pub(crate) struct Move<'a> {
    pub from: &'a Library,
    pub to: &'a Library,
}

impl Move<'_> {
    pub fn id<K: Kind>(self, id: Id<K>) -> Option<Id<K>> {
        self.to.id(self.from.name(id))
    }

    /// The same, from the new library to the old.
    fn reversed(self) -> Self {
        Self { from: self.to, to: self.from }
    }

    /// Whether an ability of the old library is authored just the same in the new.
    fn is_unchanged(self, ability: AbilityId) -> bool {
        let name = self.from.name(ability);
        self.from.bundle().abilities.get(name) == self.to.bundle().abilities.get(name)
    }
}

/// Something that a new library gives a character or takes from it. The next instant applies and reports it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) enum SwapChange {
    EndAbility(AbilityId),
    EndEffect(EffectId),
    Unequipped(AbilityId, AugmentId),
    Equipped(AbilityId, AugmentId),
    StartEffect(EffectId),
    StartAbility(AbilityId),
}

impl SwapChange {
    fn moved(self, moving: Move<'_>) -> Option<Self> {
        Some(match self {
            Self::EndAbility(ability) => Self::EndAbility(moving.id(ability)?),
            Self::EndEffect(effect) => Self::EndEffect(moving.id(effect)?),
            Self::Unequipped(ability, augment) => Self::Unequipped(moving.id(ability)?, moving.id(augment)?),
            Self::Equipped(ability, augment) => Self::Equipped(moving.id(ability)?, moving.id(augment)?),
            Self::StartEffect(effect) => Self::StartEffect(moving.id(effect)?),
            Self::StartAbility(ability) => Self::StartAbility(moving.id(ability)?),
        })
    }
}

impl Actor {
    /// Moves it to the library of a newer export, unless it is in the middle of something: then this returns false, and
    /// can be called again each frame. Ids in later events are the new library's.
    ///
    /// It keeps its tags, effects, grants, cooldowns, levels, weapon and the augments that it has gained, by name, and
    /// each attribute whose starting value is unchanged. Its loadouts are the new library's.
    ///
    /// The next [`Actor::advance`] starts the passive abilities, on-spawn abilities and starting effects that the new
    /// library adds, and ends those that it takes away. A passive ability that was edited starts again.
    pub fn swap_library(&mut self, library: &Arc<Library>) -> Result<bool, Error> {
        let character = library.require(self.library.name(self.state.character))?;
        if !self.state.is_between_moves() {
            return Ok(false);
        }
        let moving = Move { from: &self.library, to: library };
        *self.state = self.state.moved(moving, character, self.agenda.reached);
        self.library = library.clone();
        self.agenda.pending.retain(|(_, input)| input.check(library).is_ok());
        self.agenda.wake_at_once();
        Ok(true)
    }
}

impl State {
    fn is_between_moves(&self) -> bool {
        self.runs.iter().all(|run| run.ends == Time::NEVER)
            && self.chain.is_none()
            && self.queued.is_none()
            && self.kept_until.is_none()
            && self.wind_up.is_none()
            && !self.controls.buffer.iter().any(|entry| entry.is_press())
    }

    /// This character in the new library, as of `swap_time`.
    fn moved(&self, moving: Move<'_>, new_character: CharacterId, swap_time: Time) -> Self {
        // Every field is named, so that a new one does not compile until a swap knows what to do with it.
        let Self {
            character,
            seed,
            life,
            now,
            own,
            beat,
            clock,
            ref controls,
            ref attributes,
            ref effects,
            ref game_tags,
            weapon,
            hand,
            ref grants,
            ref instances,
            ref runs,
            opener,
            ref observation,
            activations,
            rolls,
            finished,
            ignores_overrides,
            ref swap_changes,
            // Between moves there are none of these.
            phasing: _,
            chain: _,
            queued: _,
            kept_until: _,
            wind_up: _,
            // These are worked out again.
            links: _,
            resting: _,
            planned_wake: _,
            spare_targets: _,
        } = *self;
        let old_def = &moving.from.characters[character];
        let new_def = &moving.to.characters[new_character];
        let has_starting_weapon = weapon == old_def.weapon && hand == old_def.hand;
        let mut new = Self {
            seed,
            life,
            own,
            beat,
            clock,
            controls: controls.moved(moving),
            attributes: moved_attributes(attributes, moving, old_def, new_def),
            effects: effects.moved(moving, swap_time),
            game_tags: GameTags::named(moving.to, game_tags.names()),
            weapon: if has_starting_weapon { new_def.weapon } else { weapon.and_then(|weapon| moving.id(weapon)) },
            hand: if has_starting_weapon { new_def.hand } else { hand.and_then(|hand| moving.id(hand)) },
            grants: grants.moved(moving),
            runs: runs.iter().filter_map(|run| run.moved(moving)).collect(),
            opener: opener.and_then(|opener| Some(Opener { ability: moving.id(opener.ability)?, ..opener })),
            observation: observation.moved(moving),
            activations,
            rolls,
            finished,
            ignores_overrides,
            swap_changes: swap_changes.iter().filter_map(|change| change.moved(moving)).collect(),
            ..Self::new(moving.to, new_character, seed, now)
        };
        new.outfit(moving.to);
        for instance in instances {
            new.take_instance(self, instance, moving);
        }
        new.link_entries(moving.to);
        // Spawning starts and reports everything by itself.
        if life != Life::Unborn {
            let changes = changes_between(self, &new, moving);
            new.swap_changes.extend(changes);
        }
        new
    }

    /// Takes over an ability's cooldown, its level if the game changed that, and the augments that it has gained.
    fn take_instance(&mut self, old_state: &Self, old: &Instance, moving: Move<'_>) {
        let Some(ability) = moving.id(old.ability) else { return };
        let old_entry = old_state.set(moving.from).find(|entry| entry.ability == old.ability);
        let instance = self.instance_mut(moving.to, ability);
        instance.ready_at = old.ready_at;
        if old.level != old_entry.map_or(1, |entry| entry.level) {
            instance.level = old.level;
        }
        for equipped in &old.augments {
            let Some(augment) = moving.id(equipped.augment) else { continue };
            let is_loadout = equipped.pool == Pool::Fixed
                && old_entry.is_some_and(|entry| entry.loadout.contains(&equipped.augment));
            if !is_loadout
                && let Granted::New(index) =
                    instance.grant(moving.to, augment, equipped.pool, equipped.term, old_state.now)
            {
                let kept = &mut instance.augments[index];
                kept.stacks = equipped.stacks.min(moving.to.augments[augment].max_stacks);
                kept.ends = equipped.ends;
                kept.uses = equipped.uses;
            }
            if let Some(index) = instance.find(augment, equipped.pool) {
                keep_counters(equipped, &mut instance.augments[index]);
            }
        }
        instance.rebuild(moving.to);
    }

    /// Whether the ability set has this ability, and starts it in this way.
    fn has_ability_that_starts(&self, library: &Library, ability: AbilityId, activation: Activation) -> bool {
        library.abilities[ability].activation == activation && self.set(library).any(|entry| entry.ability == ability)
    }

    fn fixed_augments(&self) -> impl Iterator<Item = (AbilityId, AugmentId)> {
        self.instances.iter().flat_map(|instance| {
            let fixed = instance.augments.iter().filter(|equipped| equipped.pool == Pool::Fixed);
            fixed.map(|equipped| (instance.ability, equipped.augment))
        })
    }
}

impl Running {
    /// A passive ability in the new library. An edited one is about to end, and its old timeline means nothing there.
    fn moved(&self, moving: Move<'_>) -> Option<Self> {
        let mut moved = Self { ability: moving.id(self.ability)?, ..self.clone() };
        if !moving.is_unchanged(self.ability) {
            let old_tags = &moving.from.abilities[self.ability].windows;
            let new_tags = &moving.to.abilities[moved.ability].windows;
            moved.open_windows.retain(|&mut window| {
                let old_tag = moving.id(old_tags[window as usize]);
                new_tags.get(window as usize).is_some_and(|&tag| Some(tag) == old_tag)
            });
            moved.next_mark = usize::MAX;
            moved.next_hit = usize::MAX;
            moved.open_hits.clear();
        }
        Some(moved)
    }
}

/// Keeps the groups' cooldowns and the listeners' sums, where the augment still has as many of each.
fn keep_counters(old: &Equipped, new: &mut Equipped) {
    if new.last_run.len() == old.last_run.len() {
        new.last_run.clone_from(&old.last_run);
    }
    if new.tallies.len() == old.tallies.len() {
        new.tallies.clone_from(&old.tallies);
    }
}

/// The new starting values, but the present value of each attribute whose starting value is unchanged.
fn moved_attributes(present: &Attributes, moving: Move<'_>, old: &CharacterDef, new: &CharacterDef) -> Attributes {
    let starting_value = |character: &CharacterDef, wanted: AttributeId| {
        character.attributes.iter().find(|&&(attribute, _)| attribute == wanted).map(|&(_, value)| value)
    };
    let mut values = new.attributes.clone();
    for (old_id, value) in present.iter() {
        let Some(new_id) = moving.id(old_id) else { continue };
        if starting_value(old, old_id) != starting_value(new, new_id) {
            continue;
        }
        match values.iter_mut().find(|(attribute, _)| *attribute == new_id) {
            Some((_, kept)) => *kept = value,
            None => values.push((new_id, value)),
        }
    }
    Attributes::new(moving.to, values)
}

/// What must end and then what must start, in the order in which spawning starts things.
fn changes_between(old: &State, new: &State, moving: Move<'_>) -> Vec<SwapChange> {
    let back = moving.reversed();
    let goes_on = |ability: AbilityId, activation: Activation| {
        let Some(old_id) = back.id(ability) else { return false };
        old.has_ability_that_starts(moving.from, old_id, activation)
            && new.has_ability_that_starts(moving.to, ability, activation)
            && (activation == Activation::OnSpawn || moving.is_unchanged(old_id))
    };
    let old_effects: Vec<_> =
        moving.from.characters[old.character].effects.iter().filter_map(|&effect| moving.id(effect)).collect();
    let new_effects = &moving.to.characters[new.character].effects;
    let old_augments: Vec<_> =
        old.fixed_augments().filter_map(|(ability, augment)| moving.id(ability).zip(moving.id(augment))).collect();
    let new_augments: Vec<_> = new.fixed_augments().collect();

    let mut changes = Vec::new();
    for run in new.runs.iter().filter(|run| !goes_on(run.ability, Activation::Passive)) {
        changes.push(SwapChange::EndAbility(run.ability));
    }
    for &effect in old_effects.iter().filter(|effect| !new_effects.contains(effect)) {
        changes.push(SwapChange::EndEffect(effect));
    }
    for &(ability, augment) in old_augments.iter().filter(|pair| !new_augments.contains(pair)) {
        changes.push(SwapChange::Unequipped(ability, augment));
    }
    for &(ability, augment) in new_augments.iter().filter(|pair| !old_augments.contains(pair)) {
        changes.push(SwapChange::Equipped(ability, augment));
    }
    for &effect in new_effects.iter().filter(|effect| !old_effects.contains(effect)) {
        changes.push(SwapChange::StartEffect(effect));
    }
    for entry in new.set(moving.to) {
        let def = &moving.to.abilities[entry.ability];
        if def.runs_beside() && !goes_on(entry.ability, def.activation) {
            changes.push(SwapChange::StartAbility(entry.ability));
        }
    }
    changes
}

impl Run<'_> {
    /// Applies and reports what a new library has changed.
    pub fn apply_swap_changes(&mut self) {
        for change in std::mem::take(&mut self.state.swap_changes) {
            match change {
                SwapChange::EndAbility(ability) => {
                    if let Some(index) = self.state.runs.iter().position(|run| run.ability == ability) {
                        self.end_run(index, true);
                    }
                }
                SwapChange::EndEffect(effect) => self.remove_effect(effect),
                SwapChange::Unequipped(ability, augment) => {
                    let reason = RemovalReason::Unequipped;
                    self.emit(EventKind::AugmentRemoved { ability, augment, pool: Pool::Fixed, reason });
                }
                SwapChange::Equipped(ability, augment) => self.announce_new_loadout_augment(ability, augment),
                // Respawning starts both of these.
                SwapChange::StartEffect(_) | SwapChange::StartAbility(_) if self.state.is_dead() => {}
                SwapChange::StartEffect(effect) => self.apply_effect(effect, None, 1.0, None),
                SwapChange::StartAbility(ability) => self.start_beside(ability),
            }
        }
    }

    fn announce_new_loadout_augment(&mut self, ability: AbilityId, augment: AugmentId) {
        let pool = Pool::Fixed;
        let Some(instance) = self.state.instance(ability) else { return };
        let Some(index) = instance.find(augment, pool) else { return };
        let stacks = instance.augments[index].stacks;
        self.emit(EventKind::AugmentEquipped { ability, augment, pool, stacks });
        self.tell(ability, augment, pool, tag::ON_GRANTED);
    }
}
