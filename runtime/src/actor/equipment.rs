//! Putting augments on abilities and taking them off, and changing weapon.

use super::instant::Run;
use super::state::State;
use crate::assets::Pool;
use crate::augments::{Equipped, Granted, Term};
use crate::builtin::tag;
use crate::library::character::SetEntryDef;
use crate::{AbilityId, AugmentId, EventKind, Library, RemovalReason, TagId, WeaponId};

impl State {
    /// The entries that give abilities their levels and loadouts: the first for each ability.
    fn outfits<'a>(&self, library: &'a Library) -> Vec<&'a SetEntryDef> {
        let mut firsts: Vec<&SetEntryDef> = Vec::new();
        for entry in self.set(library) {
            if firsts.iter().all(|first| first.ability != entry.ability) {
                firsts.push(entry);
            }
        }
        firsts
    }

    /// Sets levels and loadouts, so that they can be read before the first instant announces them.
    pub fn outfit(&mut self, library: &Library) {
        let now = self.now;
        for entry in self.outfits(library).into_iter().filter(|entry| entry.level != 1 || !entry.loadout.is_empty()) {
            let instance = self.instance_mut(library, entry.ability);
            instance.level = entry.level;
            instance.rebuild(library);
            for &augment in entry.loadout.iter().filter(|&&augment| library.augments.has(augment)) {
                instance.grant(library, augment, Pool::Fixed, Term::Permanent, now);
            }
        }
    }
}

impl Run<'_> {
    pub fn announce_loadouts(&mut self) {
        let library = self.library;
        let equipped: Vec<_> = self.state.instances.iter().flat_map(|instance| instance.equipped(library)).collect();
        for crate::EquippedAugment { ability, augment, pool, stacks, .. } in equipped {
            self.emit(EventKind::AugmentEquipped { ability, augment, pool, stacks });
            self.tell(ability, augment, pool, tag::ON_GRANTED);
        }
    }

    pub fn equip(&mut self, ability: AbilityId, augment: AugmentId, pool: Pool, term: Term) {
        let (library, now) = (self.library, self.state.now);
        if !library.augments.has(augment) {
            return;
        }
        let instance = self.state.instance_mut(library, ability);
        match instance.grant(library, augment, pool, term, now) {
            Granted::Ignored => {}
            Granted::NoSlot => self.emit(EventKind::AugmentRefused { ability, augment, pool }),
            granted @ (Granted::New(index) | Granted::Again(index)) => {
                let stacks = instance.augments[index].stacks;
                self.emit(EventKind::AugmentEquipped { ability, augment, pool, stacks });
                if matches!(granted, Granted::New(_)) {
                    self.tell(ability, augment, pool, tag::ON_GRANTED);
                }
            }
        }
    }

    pub fn unequip(&mut self, ability: AbilityId, augment: AugmentId) {
        self.remove_augments(RemovalReason::Unequipped, |owner, equipped| {
            owner == ability && equipped.augment == augment
        });
    }

    pub fn expire_augments(&mut self) {
        let now = self.state.now;
        self.remove_augments(RemovalReason::Expired, |_, equipped| equipped.ends <= now);
    }

    pub fn remove_augments_lasting(&mut self, term: Term) {
        self.remove_augments(RemovalReason::Expired, |_, equipped| equipped.term == term);
    }

    pub fn remove_used_augments(&mut self, ability: AbilityId) {
        let is_spent = |equipped: &Equipped| matches!(equipped.term, Term::Uses(uses) if equipped.uses >= uses.max(1));
        self.remove_augments(RemovalReason::Expired, |owner, equipped| owner == ability && is_spent(equipped));
    }

    fn remove_augments(&mut self, reason: RemovalReason, goes: impl Fn(AbilityId, &Equipped) -> bool) {
        for instance in 0..self.state.instances.len() {
            let ability = self.state.instances[instance].ability;
            while let Some(index) =
                self.state.instances[instance].augments.iter().position(|equipped| goes(ability, equipped))
            {
                self.take_off(ability, index, reason);
            }
        }
    }

    /// No action equips or removes an augment, so `index` still holds after the augment has been told.
    fn take_off(&mut self, ability: AbilityId, index: usize, reason: RemovalReason) -> Equipped {
        let library = self.library;
        let Equipped { augment, pool, .. } = self.state.instance_mut(library, ability).augments[index];
        if reason != RemovalReason::Moved {
            self.tell(ability, augment, pool, tag::ON_REMOVED);
        }
        self.emit(EventKind::AugmentRemoved { ability, augment, pool, reason });
        self.state.instance_mut(library, ability).take(library, index)
    }

    /// Moves the augments that travel with a combo to its next ability.
    pub fn carry_augments(&mut self, from: AbilityId, to: AbilityId) {
        let library = self.library;
        while let Some(source) = self.state.instance(from).filter(|_| from != to) {
            let Some(index) = source.augments.iter().position(|equipped| equipped.term == Term::Combo) else { return };
            if self.state.instance_or_resting(library, to).has_room_for(library, &source.augments[index]) {
                let traveller = self.take_off(from, index, RemovalReason::Moved);
                let (augment, pool) = (traveller.augment, traveller.pool);
                let stacks = self.state.instance_mut(library, to).receive(library, traveller);
                self.emit(EventKind::AugmentEquipped { ability: to, augment, pool, stacks });
            } else {
                self.take_off(from, index, RemovalReason::Lost);
            }
        }
    }

    /// Changes whichever of the two is given.
    pub fn change_weapon(&mut self, weapon: Option<WeaponId>, hand: Option<TagId>) {
        let library = self.library;
        let (weapon, hand) =
            (weapon.filter(|&weapon| library.weapons.has(weapon)).or(self.state.weapon), hand.or(self.state.hand));
        if (weapon, hand) == (self.state.weapon, self.state.hand) {
            return;
        }
        self.cancel_wind_up();
        let before = self.state.outfits(library);
        (self.state.weapon, self.state.hand) = (weapon, hand);
        self.emit(EventKind::WeaponChanged { weapon, hand });
        let after = self.state.outfits(library);
        let is_among =
            |entry: &SetEntryDef, entries: &[&SetEntryDef]| entries.iter().any(|&other| std::ptr::eq(entry, other));
        for entry in before.iter().filter(|entry| !is_among(entry, &after)) {
            let is_loadout =
                |equipped: &Equipped| equipped.pool == Pool::Fixed && entry.loadout.contains(&equipped.augment);
            self.remove_augments(RemovalReason::Unequipped, |owner, equipped| {
                owner == entry.ability && is_loadout(equipped)
            });
            let stays = after.iter().any(|other| other.ability == entry.ability);
            if let Some(index) =
                self.state.runs.iter().position(|run| run.beside && run.ability == entry.ability && !stays)
            {
                self.end_run(index, true);
            }
        }
        for entry in after.iter().filter(|entry| !is_among(entry, &before)) {
            let instance = self.state.instance_mut(library, entry.ability);
            instance.level = entry.level;
            instance.rebuild(library);
            entry.loadout.iter().for_each(|&augment| self.equip(entry.ability, augment, Pool::Fixed, Term::Permanent));
            // One that the same instant started could swap the weapon back, and so on without end.
            if library.abilities[entry.ability]
                .marks
                .iter()
                .all(|(_, mark)| !matches!(mark, crate::library::ability::Mark::Swap(..)))
            {
                self.start_beside(entry.ability);
            }
        }
    }
}
