//! Moving a character to another library while the game runs.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Actor;
use super::in_progress::{AbilityStart, ActiveAbility, Cursor};
use super::simulation::Simulation;
use super::state::{Life, State};
use crate::assets::{Activation, Pool};
use crate::attributes::Attributes;
use crate::augments::{AbilityInstance, AugmentInstance, GrantResult};
use crate::game_tags::GameTags;
use crate::library::character::CharacterDef;
use crate::{
    AbilityId, AttributeId, AugmentId, CharacterId, EffectId, Error, EventKind, Id, Kind, Library, RemovalReason, Time,
};

/// Carries ids from one library to another by their names.
#[derive(Clone, Copy)]
pub(crate) struct IdRemap<'a> {
    pub from: &'a Library,
    pub to: &'a Library,
}

impl IdRemap<'_> {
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
    Unequipped(LastingAugment),
    Equipped(LastingAugment),
    StartEffect(EffectId),
    StartAbility(AbilityId),
}

/// An augment that is on an ability by a loadout, by a query or by the game, rather than by a transition's grant.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct LastingAugment {
    ability: AbilityId,
    augment: AugmentId,
    pool: Pool,
}

impl LastingAugment {
    fn remapped(self, remap: IdRemap<'_>) -> Option<Self> {
        Some(Self { ability: remap.id(self.ability)?, augment: remap.id(self.augment)?, ..self })
    }
}

impl SwapChange {
    fn remapped(self, remap: IdRemap<'_>) -> Option<Self> {
        Some(match self {
            Self::EndAbility(ability) => Self::EndAbility(remap.id(ability)?),
            Self::EndEffect(effect) => Self::EndEffect(remap.id(effect)?),
            Self::Unequipped(augment) => Self::Unequipped(augment.remapped(remap)?),
            Self::Equipped(augment) => Self::Equipped(augment.remapped(remap)?),
            Self::StartEffect(effect) => Self::StartEffect(remap.id(effect)?),
            Self::StartAbility(ability) => Self::StartAbility(remap.id(ability)?),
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
    /// library adds, and ends those that it takes away. A passive ability that was edited starts again, and so does
    /// a starting effect whose duration has changed.
    pub fn swap_library(&mut self, library: &Arc<Library>) -> Result<bool, Error> {
        let character = self.character_in(library)?;
        if !self.state.is_between_moves() {
            return Ok(false);
        }
        let recorder = self.interrupt_capture();
        let remap = IdRemap { from: &self.library, to: library };
        *self.state = self.state.remapped(remap, character, self.schedule.reached());
        self.state.recorder = recorder;
        self.schedule.pending.edit(&self.library, |list| list.retain(|(_, input)| input.check(library).is_ok()));
        self.library = library.clone();
        self.wake_at_once();
        Ok(true)
    }

    pub(super) fn character_in(&self, library: &Library) -> Result<CharacterId, Error> {
        library.require(self.library.name(self.state.character))
    }
}

impl State {
    pub fn is_between_moves(&self) -> bool {
        self.active_abilities.iter().all(|active| active.ends == Time::NEVER)
            && self.active_combo.is_none()
            && self.queued.is_none()
            && self.kept_until.is_none()
            && self.wind_up.is_none()
            && !self.controls.buffer.iter().any(|buffered| buffered.is_press())
    }

    /// This character in the new library, as of `swap_time`.
    fn remapped(&self, remap: IdRemap<'_>, new_character: CharacterId, swap_time: Time) -> Self {
        // Every field is named, so that a new one does not compile until a swap knows what to do with it.
        let Self {
            character,
            seed,
            life,
            reeling,
            now,
            local_time,
            combo_time,
            clock,
            ref controls,
            ref attributes,
            ref effects,
            ref game_tags,
            weapon,
            hand,
            ref grants,
            ref instances,
            ref shared,
            explains,
            ref active_abilities,
            opener,
            ref observation,
            activation_count,
            roll_count,
            last_ability_finished,
            ignores_window_overrides,
            ref swap_changes,
            // Between moves there are none of these.
            phases: _,
            active_combo: _,
            queued: _,
            kept_until: _,
            wind_up: _,
            // These are worked out again.
            candidates: _,
            is_idle: _,
            plan: _,
            turn: _,
            target_buffer: _,
            recorder: _,
        } = *self;
        let old_def = &remap.from.characters[character];
        let new_def = &remap.to.characters[new_character];
        let has_starting_weapon = weapon == old_def.weapon && hand == old_def.hand;
        let mut new = Self {
            seed,
            life,
            reeling,
            local_time,
            combo_time,
            clock,
            controls: controls.remapped(remap),
            attributes: remapped_attributes(attributes, remap, old_def, new_def),
            effects: effects.remapped(remap, swap_time),
            game_tags: GameTags::named(remap.to, game_tags.names()),
            weapon: if has_starting_weapon { new_def.weapon } else { weapon.and_then(|weapon| remap.id(weapon)) },
            hand: if has_starting_weapon { new_def.hand } else { hand.and_then(|hand| remap.id(hand)) },
            grants: grants.remapped(remap),
            active_abilities: active_abilities.iter().filter_map(|active| active.remapped(remap)).collect(),
            opener: opener.and_then(|opener| Some(AbilityStart { ability: remap.id(opener.ability)?, ..opener })),
            observation: observation.remapped(remap),
            activation_count,
            roll_count,
            last_ability_finished,
            ignores_window_overrides,
            explains,
            swap_changes: swap_changes.iter().filter_map(|change| change.remapped(remap)).collect(),
            ..Self::new(remap.to, new_character, seed, now)
        };
        new.equip_loadouts(remap.to);
        new.take_authored_rules(remap.to);
        new.shared.take_over(shared, remap);
        new.equip_shared_augments(remap.to);
        for instance in instances {
            new.take_instance(self, instance, remap);
        }
        new.refresh_handshakes(remap.to);
        // Spawning starts and reports everything by itself.
        if life != Life::NotSpawned {
            let changes = changes_between(self, &new, remap);
            new.swap_changes.extend(changes);
        }
        new
    }

    /// Takes over an ability's cooldown, its level if the game changed that, and the augments that it has gained.
    fn take_instance(&mut self, old_state: &Self, old: &AbilityInstance, remap: IdRemap<'_>) {
        let Some(ability) = remap.id(old.ability) else { return };
        let old_entry = old_state.ability_set(remap.from).find(|entry| entry.ability == old.ability);
        let instance = self.instance_mut(remap.to, ability);
        instance.cooldown_ends = old.cooldown_ends;
        if old.level != old_entry.map_or(1, |entry| entry.level) {
            instance.level = old.level;
        }
        for equipped in &old.augments {
            let Some(augment) = remap.id(equipped.augment) else { continue };
            let is_loadout = equipped.pool == Pool::Fixed
                && old_entry.is_some_and(|entry| entry.loadout.contains(&equipped.augment));
            if !is_loadout
                && equipped.pool != Pool::Shared
                && let GrantResult::Added(index) =
                    instance.grant(remap.to, augment, equipped.pool, equipped.lifetime, old_state.now)
            {
                let kept = &mut instance.augments[index];
                kept.stacks = equipped.stacks.min(remap.to.augments[augment].max_stacks);
                kept.ends = equipped.ends;
                kept.uses = equipped.uses;
            }
            if let Some(index) = instance.find(augment, equipped.pool) {
                keep_counters(equipped, &mut instance.augments[index]);
            }
        }
        instance.rebuild_properties(remap.to);
    }

    /// Whether the ability set has this ability, and starts it in this way.
    fn has_ability_that_starts(&self, library: &Library, ability: AbilityId, activation: Activation) -> bool {
        library.abilities[ability].activation == activation
            && self.ability_set(library).any(|entry| entry.ability == ability)
    }

    fn lasting_augments(&self) -> impl Iterator<Item = LastingAugment> {
        self.instances.iter().flat_map(|instance| {
            let ability = instance.ability;
            let lasting = instance.augments.iter().filter(|equipped| equipped.pool != Pool::Temp);
            lasting.map(move |&AugmentInstance { augment, pool, .. }| LastingAugment { ability, augment, pool })
        })
    }
}

impl ActiveAbility {
    /// A passive ability in the new library. An edited one is about to end, and its old timeline means nothing there.
    fn remapped(&self, remap: IdRemap<'_>) -> Option<Self> {
        let mut moved = Self { ability: remap.id(self.ability)?, ..self.clone() };
        if !remap.is_unchanged(self.ability) {
            let old_tags = &remap.from.abilities[self.ability].window_tags;
            let new_tags = &remap.to.abilities[moved.ability].window_tags;
            moved.open_windows.retain(|&mut window| {
                let old_tag = remap.id(old_tags[window as usize]);
                new_tags.get(window as usize).is_some_and(|&tag| Some(tag) == old_tag)
            });
            moved.next_notify = Cursor::END;
            moved.next_hit = Cursor::END;
            moved.hit_windows.clear();
            moved.has_cancels = remap.to.abilities[moved.ability].has_cancels();
            moved.can_be_cancelled = !remap.to.abilities[moved.ability].cancelled_by.is_empty();
        }
        Some(moved)
    }
}

/// Keeps the groups' cooldowns and the listeners' sums, where the augment still has as many of each.
fn keep_counters(old: &AugmentInstance, new: &mut AugmentInstance) {
    if new.last_triggered.len() == old.last_triggered.len() {
        new.last_triggered.clone_from(&old.last_triggered);
    }
    if new.listener_totals.len() == old.listener_totals.len() {
        new.listener_totals.clone_from(&old.listener_totals);
    }
}

/// The new starting values, but the present value of each attribute whose starting value is unchanged.
fn remapped_attributes(present: &Attributes, remap: IdRemap<'_>, old: &CharacterDef, new: &CharacterDef) -> Attributes {
    let starting_value = |character: &CharacterDef, wanted: AttributeId| {
        character.attributes.iter().find(|&&(attribute, _)| attribute == wanted).map(|&(_, value)| value)
    };
    let mut values = new.attributes.clone();
    for (old_id, value) in present.iter() {
        let Some(new_id) = remap.id(old_id) else { continue };
        if starting_value(old, old_id) != starting_value(new, new_id) {
            continue;
        }
        match values.iter_mut().find(|(attribute, _)| *attribute == new_id) {
            Some((_, kept)) => *kept = value,
            None => values.push((new_id, value)),
        }
    }
    Attributes::new(remap.to, values)
}

/// What must end and then what must start, in the order in which spawning starts things.
fn changes_between(old: &State, new: &State, remap: IdRemap<'_>) -> Vec<SwapChange> {
    let back = remap.reversed();
    let mut changes = Vec::new();
    for active in &new.active_abilities {
        if !ability_goes_on(active.ability, Activation::Passive, old, new, remap) {
            changes.push(SwapChange::EndAbility(active.ability));
        }
    }
    for effect in starting_effects_lost(old, new, remap).filter_map(|effect| remap.id(effect)) {
        changes.push(SwapChange::EndEffect(effect));
    }
    for augment in lasting_augments_lost(old, new, remap).filter_map(|augment| augment.remapped(remap)) {
        changes.push(SwapChange::Unequipped(augment));
    }
    // What would be lost in going back is what is gained.
    for augment in lasting_augments_lost(new, old, back) {
        changes.push(SwapChange::Equipped(augment));
    }
    for effect in starting_effects_lost(new, old, back) {
        changes.push(SwapChange::StartEffect(effect));
    }
    for entry in new.ability_set(remap.to) {
        let def = &remap.to.abilities[entry.ability];
        if def.runs_in_background() && !ability_goes_on(entry.ability, def.activation, old, new, remap) {
            changes.push(SwapChange::StartAbility(entry.ability));
        }
    }
    changes
}

/// Whether an ability of the new library starts in this way in both, and so needs neither ending nor starting.
fn ability_goes_on(ability: AbilityId, activation: Activation, old: &State, new: &State, remap: IdRemap<'_>) -> bool {
    let Some(old_id) = remap.reversed().id(ability) else { return false };
    old.has_ability_that_starts(remap.from, old_id, activation)
        && new.has_ability_that_starts(remap.to, ability, activation)
        && (activation == Activation::OnSpawn || remap.is_unchanged(old_id))
}

/// The starting effects of `from` that `to` does not start with, or starts with for another duration.
fn starting_effects_lost(from: &State, to: &State, remap: IdRemap<'_>) -> impl Iterator<Item = EffectId> {
    let is_kept = move |effect: EffectId| {
        let Some(new_id) = remap.id(effect) else { return false };
        remap.to.characters[to.character].effects.contains(&new_id)
            && remap.to.effects[new_id].duration == remap.from.effects[effect].duration
    };
    remap.from.characters[from.character].effects.iter().copied().filter(move |&effect| !is_kept(effect))
}

/// The lasting augments that `from` has and `to` lacks.
fn lasting_augments_lost(from: &State, to: &State, remap: IdRemap<'_>) -> impl Iterator<Item = LastingAugment> {
    from.lasting_augments().filter(move |augment| {
        let remapped = augment.remapped(remap);
        to.lasting_augments().all(|kept| Some(kept) != remapped)
    })
}

impl Simulation<'_> {
    /// Applies and reports what a new library has changed.
    pub fn apply_swap_changes(&mut self) {
        for change in std::mem::take(&mut self.state.swap_changes) {
            match change {
                SwapChange::EndAbility(ability) => self.end_background_ability(ability),
                SwapChange::EndEffect(effect) => self.remove_effect(effect),
                SwapChange::Unequipped(LastingAugment { ability, augment, pool }) => {
                    let reason = RemovalReason::Unequipped;
                    self.emit(EventKind::AugmentRemoved { ability, augment, pool, reason });
                }
                SwapChange::Equipped(augment) => self.report_new_augment(augment),
                // Respawning starts both of these.
                SwapChange::StartEffect(_) | SwapChange::StartAbility(_) if self.state.is_dead() => {}
                SwapChange::StartEffect(effect) => self.apply_effect(effect, None, 1.0, None),
                SwapChange::StartAbility(ability) => self.start_background_ability(ability),
            }
        }
    }

    fn report_new_augment(&mut self, LastingAugment { ability, augment, pool }: LastingAugment) {
        if let Some(index) = self.state.instance(ability).and_then(|instance| instance.find(augment, pool)) {
            self.report_grant(ability, augment, pool, GrantResult::Added(index));
        }
    }
}
