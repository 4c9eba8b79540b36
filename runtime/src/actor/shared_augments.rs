//! Augments that are on every ability whose owned tags pass a query.
//!
//! The character, its weapon and the game each add rules. The instances on the abilities follow from the rules: whenever
//! those or the character's abilities change, the differences are worked out and applied.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use thin_vec::ThinVec;

use super::simulation::Simulation;
use super::state::State;
use super::{Actor, IdRemap};
use crate::assets::capture_start::RuleSource;
use crate::assets::{Pool, Stacking, TagQuery};
use crate::augments::{AugmentLifetime, GrantResult};
use crate::library::augment::SharedAugmentDef;
use crate::{AbilityId, AugmentId, Library, RemovalReason, Time};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct SharedAugments {
    pub rules: ThinVec<Rule>,
    /// Whether the instances may no longer be those that the rules call for.
    pub is_stale: bool,
}

/// One augment for the abilities that match one query.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Rule {
    pub augment: AugmentId,
    pub on: Arc<TagQuery>,
    pub source: RuleSource,
    pub stacks: u32,
    pub lifetime: AugmentLifetime,
    pub ends: Time,
    /// How many times the abilities that it covers have activated, together.
    pub uses: u32,
    /// Abilities that match, and from which the game has taken the augment off.
    pub except: Vec<AbilityId>,
}

/// How many stacks of an augment the rules give an ability.
#[derive(Clone, Copy)]
struct Wanted {
    ability: AbilityId,
    augment: AugmentId,
    stacks: u32,
}

impl Rule {
    fn new(augment: AugmentId, on: Arc<TagQuery>, source: RuleSource) -> Self {
        let lifetime = AugmentLifetime::Permanent;
        Self { augment, on, source, stacks: 1, lifetime, ends: Time::NEVER, uses: 0, except: Vec::new() }
    }

    fn covers(&self, library: &Library, ability: AbilityId) -> bool {
        !self.except.contains(&ability) && library.ability_matches(ability, &self.on)
    }

    fn is_like(&self, other: &Self) -> bool {
        self.augment == other.augment && self.source == other.source && self.on == other.on
    }

    fn remapped(&self, remap: IdRemap<'_>) -> Option<Self> {
        let except = self.except.iter().filter_map(|&ability| remap.id(ability)).collect();
        Some(Self { augment: remap.id(self.augment)?, except, ..self.clone() })
    }
}

impl SharedAugments {
    /// Whether it has no rule, and has left no augment behind.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.rules.is_empty() && !self.is_stale
    }

    /// Replaces the rules of the character or of its weapon.
    fn set_authored(&mut self, library: &Library, source: RuleSource, authored: &[SharedAugmentDef]) {
        self.remove_rules(|rule| rule.source == source);
        for shared in authored.iter().filter(|shared| library.augments.contains(shared.augment)) {
            self.rules.push(Rule::new(shared.augment, shared.on.clone(), source));
        }
        self.note_change();
    }

    fn remove_rules(&mut self, should_remove: impl Fn(&Rule) -> bool) {
        let count_before = self.rules.len();
        self.rules.retain(|rule| !should_remove(rule));
        self.is_stale |= self.rules.len() < count_before;
    }

    /// Notes that the character may have gained an ability, or room for an augment.
    pub fn note_change(&mut self) {
        self.is_stale |= !self.rules.is_empty();
    }

    /// Notes that an augment has come off, which may let in one that it excluded.
    pub fn note_removal(&mut self, library: &Library, augment: AugmentId) {
        self.is_stale |= self.rules.iter().any(|rule| library.augments_conflict(rule.augment, augment));
    }

    #[inline(never)]
    pub fn count_use(&mut self, library: &Library, ability: AbilityId) {
        for rule in self.rules.iter_mut().filter(|rule| matches!(rule.lifetime, AugmentLifetime::Uses(_))) {
            if rule.covers(library, ability) {
                rule.uses = rule.uses.saturating_add(1);
            }
        }
    }

    /// When each rule runs out.
    pub fn end_times(&self) -> impl Iterator<Item = Time> {
        self.rules.iter().map(|rule| rule.ends)
    }

    /// Hashes the rules, but not until when they last.
    pub fn hash_ids(&self, hasher: &mut impl Hasher) {
        for rule in &self.rules {
            (rule.augment, rule.stacks, &rule.except).hash(hasher);
        }
    }

    /// Takes over from the same character in another library: the game's rules, and what it took off the others.
    pub fn take_over(&mut self, old: &Self, remap: IdRemap<'_>) {
        self.take_rules(old.rules.iter().filter_map(|rule| rule.remapped(remap)));
    }

    pub fn take_rules(&mut self, rules: impl Iterator<Item = Rule>) {
        for old in rules {
            if old.source == RuleSource::Game {
                self.rules.push(old);
            } else if let Some(rule) = self.rules.iter_mut().find(|rule| rule.is_like(&old)) {
                rule.except = old.except;
            }
        }
    }

    fn stacks_on(&self, library: &Library, ability: AbilityId, augment: AugmentId) -> u32 {
        let def = &library.augments[augment];
        let rules = self.rules.iter().filter(|rule| rule.augment == augment && rule.covers(library, ability));
        let stacks = rules.fold(0_u32, |sum, rule| sum.saturating_add(rule.stacks));
        stacks.min(if def.stacking == Stacking::Potency { def.max_stacks } else { 1 })
    }
}

impl State {
    /// Takes the rules of the character and of the weapon that it holds.
    pub fn take_authored_rules(&mut self, library: &Library) {
        self.shared.set_authored(library, RuleSource::Character, &library.characters[self.character].augments);
        self.take_weapon_rules(library);
    }

    pub fn take_weapon_rules(&mut self, library: &Library) {
        let authored = self.weapon.map_or(&[][..], |weapon| &library.weapons[weapon].augments);
        self.shared.set_authored(library, RuleSource::Weapon, authored);
    }

    /// Every ability that the character can come to play: its set, its charged swings, and the steps of their combos.
    fn reachable_abilities(&self, library: &Library) -> Vec<AbilityId> {
        let charges = self.weapon.map_or(&[][..], |weapon| &library.weapons[weapon].charges);
        let of_set = self.ability_set(library).map(|entry| entry.ability);
        let mut unvisited: Vec<_> = of_set.chain(charges.iter().filter_map(|charge| charge.ability)).collect();
        let mut combos = Vec::new();
        let mut abilities = Vec::new();
        while let Some(ability) = unvisited.pop() {
            if abilities.contains(&ability) || !library.abilities.contains(ability) {
                continue;
            }
            abilities.push(ability);
            for combo in self.grants.combos_of(library, ability) {
                if !combos.contains(&combo) {
                    combos.push(combo);
                    unvisited.extend(&library.combos[combo].abilities);
                }
            }
        }
        abilities.sort_by_key(|&ability| library.name(ability));
        abilities
    }

    /// Where the shared instances differ from what the rules call for. Those that must come off are first.
    fn shared_differences(&self, library: &Library) -> Vec<Wanted> {
        let wanted =
            |ability, augment| Wanted { ability, augment, stacks: self.shared.stacks_on(library, ability, augment) };
        let mut differences = Vec::new();
        for equipped in self.equipped_augments(library).filter(|equipped| equipped.pool == Pool::Shared) {
            let wanted = wanted(equipped.ability, equipped.augment);
            if wanted.stacks != equipped.stacks {
                differences.push(wanted);
            }
        }
        let mut augments: Vec<_> = self.shared.rules.iter().map(|rule| rule.augment).collect();
        if augments.is_empty() {
            return differences;
        }
        augments.sort_by_key(|&augment| library.name(augment));
        augments.dedup();
        for ability in self.reachable_abilities(library) {
            let lacks = |augment| self.instance(ability).is_none_or(|it| it.find(augment, Pool::Shared).is_none());
            let lacking = augments.iter().filter(|&&augment| lacks(augment));
            differences.extend(lacking.map(|&augment| wanted(ability, augment)).filter(|wanted| wanted.stacks > 0));
        }
        differences
    }

    /// Puts a shared augment on an ability, or changes its stacks there.
    fn set_shared_stacks(&mut self, library: &Library, Wanted { ability, augment, stacks }: Wanted) -> GrantResult {
        let now = self.now;
        let instance = self.instance_mut(library, ability);
        let result = match instance.find(augment, Pool::Shared) {
            Some(index) => GrantResult::Refreshed(index),
            None => instance.grant(library, augment, Pool::Shared, AugmentLifetime::Permanent, now),
        };
        if let GrantResult::Added(index) | GrantResult::Refreshed(index) = result {
            instance.augments[index].stacks = stacks;
            instance.rebuild_properties(library);
        }
        result
    }

    /// Brings the shared instances into line with the rules, and reports nothing.
    pub fn equip_shared_augments(&mut self, library: &Library) {
        for wanted in self.shared_differences(library) {
            let instance = self.instance_mut(library, wanted.ability);
            match instance.find(wanted.augment, Pool::Shared) {
                Some(index) if wanted.stacks == 0 => _ = instance.remove(library, index),
                _ => _ = self.set_shared_stacks(library, wanted),
            }
        }
        self.shared.is_stale = false;
    }
}

impl Simulation<'_> {
    /// Brings the shared instances into line with the rules, if they may have come apart. `reason` is why any come off.
    #[inline]
    pub fn update_shared_augments(&mut self, reason: RemovalReason) {
        if self.state.shared.is_stale {
            self.apply_shared_differences(reason);
        }
    }

    #[inline(never)]
    fn apply_shared_differences(&mut self, reason: RemovalReason) {
        for wanted @ Wanted { ability, augment, stacks } in self.state.shared_differences(self.library) {
            if stacks == 0 {
                self.remove_augments(reason, |owner, equipped| {
                    owner == ability && equipped.augment == augment && equipped.pool == Pool::Shared
                });
            } else {
                let result = self.state.set_shared_stacks(self.library, wanted);
                self.report_grant(ability, augment, Pool::Shared, result);
            }
        }
        self.state.shared.is_stale = false;
    }

    /// The game equips an augment by a query. Doing so again with the same query is as its `stacking` says.
    pub fn equip_shared(&mut self, augment: AugmentId, on: &TagQuery, lifetime: AugmentLifetime) {
        let ends = lifetime.end_from(self.state.now);
        let new = Rule { lifetime, ends, ..Rule::new(augment, Arc::new(on.clone()), RuleSource::Game) };
        let def = &self.library.augments[augment];
        let shared = &mut self.state.shared;
        match shared.rules.iter_mut().find(|rule| rule.is_like(&new)) {
            None => shared.rules.push(new),
            Some(rule) if def.stacking == Stacking::Ignore => rule.except.clear(),
            Some(rule) => *rule = Rule { stacks: rule.stacks.saturating_add(1).min(def.max_stacks), ..new },
        }
        shared.note_change();
        self.update_shared_augments(RemovalReason::Unequipped);
    }

    /// The game takes a shared augment off every ability that matches a query.
    pub fn unequip_shared(&mut self, augment: AugmentId, on: &TagQuery) {
        let library = self.library;
        self.state.shared.remove_rules(|rule| rule.augment == augment && (on.is_empty() || *rule.on == *on));
        let has_it = self.state.equipped_augments(library).filter(|equipped| equipped.augment == augment);
        let abilities: Vec<_> = has_it.map(|equipped| equipped.ability).collect();
        for ability in abilities.into_iter().filter(|&ability| library.ability_matches(ability, on)) {
            self.keep_shared_augment_off(ability, augment);
        }
        self.update_shared_augments(RemovalReason::Unequipped);
    }

    /// Makes an ability an exception to every rule that now gives it an augment.
    pub fn keep_shared_augment_off(&mut self, ability: AbilityId, augment: AugmentId) {
        let shared = &mut self.state.shared;
        for rule in shared.rules.iter_mut().filter(|rule| rule.augment == augment) {
            if rule.covers(self.library, ability) {
                rule.except.push(ability);
                shared.is_stale = true;
            }
        }
    }

    pub fn expire_shared_augments(&mut self) {
        let now = self.state.now;
        self.end_rules(|rule| rule.ends <= now);
    }

    pub fn end_shared_augments_lasting(&mut self, lifetime: AugmentLifetime) {
        self.end_rules(|rule| rule.lifetime == lifetime);
    }

    /// Ends the rules whose last use was this ability, which has just ended.
    pub fn end_used_shared_augments(&mut self, ability: AbilityId) {
        let library = self.library;
        self.end_rules(|rule| rule.lifetime.is_used_up_by(rule.uses) && rule.covers(library, ability));
    }

    fn end_rules(&mut self, has_ended: impl Fn(&Rule) -> bool) {
        self.state.shared.remove_rules(has_ended);
        self.update_shared_augments(RemovalReason::Expired);
    }
}

impl Actor {
    /// Every ability that it can come to play, in the order of their names: its ability set, its weapon's charged
    /// swings, and the steps of every combo that those lead to. Shared augments go on these.
    pub fn abilities(&self) -> Vec<AbilityId> {
        self.state.reachable_abilities(&self.library)
    }
}
