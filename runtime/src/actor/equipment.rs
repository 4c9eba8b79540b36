//! Putting augments on abilities and taking them off, and changing weapon.

use super::simulation::Simulation;
use super::state::State;
use crate::assets::Pool;
use crate::augments::{AugmentInstance, AugmentLifetime, GrantResult};
use crate::builtin::tag;
use crate::library::character::SetEntryDef;
use crate::{AbilityId, AugmentId, EquippedAugment, EventKind, Library, RemovalReason, TagId, WeaponId};

impl State {
    /// The entries that give abilities their levels and loadouts: the first for each ability.
    pub fn loadout_entries<'a>(&self, library: &'a Library) -> Vec<&'a SetEntryDef> {
        let mut firsts: Vec<&SetEntryDef> = Vec::new();
        for entry in self.ability_set(library) {
            if firsts.iter().all(|first| first.ability != entry.ability) {
                firsts.push(entry);
            }
        }
        firsts
    }

    /// Sets levels and loadouts, so that they can be read before the first instant reports them.
    pub fn equip_loadouts(&mut self, library: &Library) {
        let now = self.now;
        for entry in self.loadout_entries(library) {
            if entry.level == 1 && entry.loadout.is_empty() {
                continue;
            }
            let instance = self.instance_mut(library, entry.ability);
            instance.level = entry.level;
            instance.rebuild_properties(library);
            for &augment in entry.loadout.iter().filter(|&&augment| library.augments.contains(augment)) {
                instance.grant(library, augment, Pool::Fixed, AugmentLifetime::Permanent, now);
            }
        }
    }

    /// Every augment on every ability.
    pub fn equipped_augments<'a>(&'a self, library: &'a Library) -> impl Iterator<Item = EquippedAugment> + 'a {
        self.instances.iter().flat_map(|instance| instance.equipped(library))
    }
}

impl Simulation<'_> {
    /// Reports the augments that the character has spawned with, and tells each that it was granted.
    pub fn report_loadouts(&mut self) {
        let equipped: Vec<_> = self.state.equipped_augments(self.library).collect();
        for EquippedAugment { ability, augment, pool, stacks, .. } in equipped {
            self.emit(EventKind::AugmentEquipped { ability, augment, pool, stacks });
            self.notify_augment(ability, augment, pool, tag::ON_GRANTED);
        }
    }

    pub fn equip(&mut self, ability: AbilityId, augment: AugmentId, pool: Pool, lifetime: AugmentLifetime) {
        let library = self.library;
        let now = self.state.now;
        if !library.augments.contains(augment) {
            return;
        }
        let result = self.state.instance_mut(library, ability).grant(library, augment, pool, lifetime, now);
        self.report_grant(ability, augment, pool, result);
    }

    /// Reports what came of a grant, and tells a new augment that it was granted.
    pub fn report_grant(&mut self, ability: AbilityId, augment: AugmentId, pool: Pool, result: GrantResult) {
        match result {
            GrantResult::Ignored => {}
            GrantResult::NoSlot => self.emit(EventKind::AugmentRefused { ability, augment, pool, excluded_by: None }),
            GrantResult::Excluded(other) => {
                self.emit(EventKind::AugmentRefused { ability, augment, pool, excluded_by: Some(other) });
            }
            GrantResult::Added(index) | GrantResult::Refreshed(index) => {
                let stacks = self.state.instance_mut(self.library, ability).augments[index].stacks;
                self.emit(EventKind::AugmentEquipped { ability, augment, pool, stacks });
            }
        }
        if matches!(result, GrantResult::Added(_)) {
            self.notify_augment(ability, augment, pool, tag::ON_GRANTED);
        }
    }

    pub fn unequip(&mut self, ability: AbilityId, augment: AugmentId) {
        self.keep_shared_augment_off(ability, augment);
        self.remove_augments(RemovalReason::Unequipped, |owner, equipped| {
            owner == ability && equipped.augment == augment
        });
    }

    #[inline]
    pub fn expire_augments(&mut self) {
        if self.state.may_have_augments() {
            self.remove_timed_augments();
        }
    }

    #[inline(never)]
    fn remove_timed_augments(&mut self) {
        let now = self.state.now;
        self.remove_augments(RemovalReason::Expired, |_, equipped| equipped.ends <= now);
        self.expire_shared_augments();
    }

    pub fn remove_augments_lasting(&mut self, lifetime: AugmentLifetime) {
        if !self.state.may_have_augments() {
            return;
        }
        self.remove_augments(RemovalReason::Expired, |_, equipped| equipped.lifetime == lifetime);
        self.end_shared_augments_lasting(lifetime);
    }

    pub fn remove_used_augments(&mut self, ability: AbilityId) {
        if !self.state.may_have_augments() {
            return;
        }
        self.remove_augments(RemovalReason::Expired, |owner, equipped| owner == ability && equipped.is_used_up());
        self.end_used_shared_augments(ability);
    }

    pub fn remove_augments(
        &mut self,
        reason: RemovalReason,
        should_remove: impl Fn(AbilityId, &AugmentInstance) -> bool,
    ) {
        for instance in 0..self.state.instances.len() {
            let ability = self.state.instances[instance].ability;
            while let Some(index) =
                self.state.instances[instance].augments.iter().position(|equipped| should_remove(ability, equipped))
            {
                self.remove_augment(ability, index, reason);
            }
        }
    }

    /// Takes one augment off. No action equips or removes one, so `index` still holds after it has been notified.
    fn remove_augment(&mut self, ability: AbilityId, index: usize, reason: RemovalReason) -> AugmentInstance {
        let library = self.library;
        let AugmentInstance { augment, pool, .. } = self.state.instance_mut(library, ability).augments[index];
        if reason != RemovalReason::Moved {
            self.notify_augment(ability, augment, pool, tag::ON_REMOVED);
        }
        self.emit(EventKind::AugmentRemoved { ability, augment, pool, reason });
        self.state.shared.note_removal(library, augment);
        self.state.instance_mut(library, ability).remove(library, index)
    }

    /// Moves the augments that last until the combo ends to its next ability.
    pub fn carry_augments(&mut self, from: AbilityId, to: AbilityId) {
        if from == to {
            return;
        }
        while let Some(source) = self.state.instance(from)
            && let Some(index) = source.augments.iter().position(|it| it.lifetime == AugmentLifetime::Combo)
        {
            if self.state.instance_or_default(self.library, to).has_room_for(self.library, &source.augments[index]) {
                let carried = self.remove_augment(from, index, RemovalReason::Moved);
                self.receive_carried_augment(to, carried);
            } else {
                self.remove_augment(from, index, RemovalReason::Lost);
            }
        }
    }

    /// Puts an augment that travels with the combo on an ability that has room for it.
    pub fn receive_carried_augment(&mut self, ability: AbilityId, carried: AugmentInstance) {
        let AugmentInstance { augment, pool, .. } = carried;
        let stacks = self.state.instance_mut(self.library, ability).receive(self.library, carried);
        self.emit(EventKind::AugmentEquipped { ability, augment, pool, stacks });
    }

    /// Changes the weapon, the hand or both. One that is `None` stays as it is.
    pub fn change_weapon(&mut self, weapon: Option<WeaponId>, hand: Option<TagId>) {
        let library = self.library;
        let weapon = weapon.filter(|&weapon| library.weapons.contains(weapon)).or(self.state.weapon);
        let hand = hand.or(self.state.hand);
        if weapon == self.state.weapon && hand == self.state.hand {
            return;
        }
        self.cancel_wind_up();
        let before = self.state.loadout_entries(library);
        if std::mem::replace(&mut self.state.weapon, weapon) != weapon {
            self.state.take_weapon_rules(library);
        }
        self.state.hand = hand;
        self.emit(EventKind::WeaponChanged { weapon, hand });
        let after = self.state.loadout_entries(library);
        let is_among =
            |entry: &SetEntryDef, entries: &[&SetEntryDef]| entries.iter().any(|&other| std::ptr::eq(entry, other));
        for entry in before.iter().filter(|entry| !is_among(entry, &after)) {
            self.unequip_loadout(entry);
            if after.iter().all(|other| other.ability != entry.ability) {
                self.end_background_ability(entry.ability);
            }
        }
        self.update_shared_augments(RemovalReason::Unequipped);
        for entry in after.iter().filter(|entry| !is_among(entry, &before)) {
            self.equip_loadout(entry);
            // One that swaps the weapon could swap it back in this same instant, and so on without end.
            if !library.abilities[entry.ability].swaps_weapon() {
                self.start_background_ability(entry.ability);
            }
        }
    }

    fn unequip_loadout(&mut self, entry: &SetEntryDef) {
        self.remove_augments(RemovalReason::Unequipped, |owner, equipped| {
            owner == entry.ability && equipped.pool == Pool::Fixed && entry.loadout.contains(&equipped.augment)
        });
    }

    fn equip_loadout(&mut self, entry: &SetEntryDef) {
        let instance = self.state.instance_mut(self.library, entry.ability);
        instance.level = entry.level;
        instance.rebuild_properties(self.library);
        for &augment in &entry.loadout {
            self.equip(entry.ability, augment, Pool::Fixed, AugmentLifetime::Permanent);
        }
    }
}
