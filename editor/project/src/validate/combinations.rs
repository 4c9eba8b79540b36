//! Shared augments, and augments that require or exclude each other on the abilities that start with them.

use combowright_runtime::assets::{AbilitySetEntry, Character, Pool, SharedAugment, Weapon};
use combowright_runtime::{AbilityId, AbilityView, Actor, AugmentId, AugmentName, Time};
use std::sync::Arc;

use super::{Checker, Code};
use crate::{AssetKind, Edit, Key, Place, Project};

/// A character or a weapon, as something that puts augments on abilities.
#[derive(Clone, Copy)]
struct Holder<'a> {
    key: &'a Key,
    abilities: &'a [AbilitySetEntry],
    shared: &'a [SharedAugment],
}

impl<'a> Holder<'a> {
    fn of_character((key, character): (&'a Key, &'a Arc<Character>)) -> Self {
        Self { key, abilities: &character.abilities, shared: &character.augments }
    }

    fn of_weapon((key, weapon): (&'a Key, &'a Arc<Weapon>)) -> Self {
        Self { key, abilities: &weapon.abilities, shared: &weapon.augments }
    }
}

impl Project {
    fn holders(&self) -> impl Iterator<Item = Holder<'_>> {
        self.characters().map(Holder::of_character).chain(self.weapons().map(Holder::of_weapon))
    }

    /// Whether any character or weapon has the augment as a shared one.
    pub(crate) fn is_shared(&self, augment: &str) -> bool {
        self.holders().flat_map(|holder| holder.shared).any(|shared| *shared.augment == *augment)
    }

    /// Whether any character or weapon puts the augment on the ability, by a loadout or as a shared one.
    pub(super) fn may_start_with(&self, ability: &str, augment: &str) -> bool {
        let mut entries = self.holders().flat_map(|holder| holder.abilities).filter(|entry| *entry.ability == *ability);
        self.is_shared(augment) || entries.any(|entry| entry.augments.iter().any(|listed| **listed == *augment))
    }
}

impl<'a> Checker<'a> {
    pub(super) fn combinations(&mut self) {
        let project = self.project;
        for holder in project.holders() {
            self.shared_queries(holder);
        }
        if project.augments().all(|(_, augment)| augment.requires.is_empty() && augment.excludes.is_empty()) {
            return;
        }
        for (key, _) in project.augments() {
            self.contradictions(key);
        }
        let library = Arc::new(self.library.clone());
        for (key, character) in project.characters() {
            let Ok(actor) = Actor::spawn(library.clone(), &key.id, 0, Time::ZERO) else { continue };
            let weapon = project.weapons().find(|(weapon, _)| character.weapon.as_deref() == Some(&*weapon.id));
            let holders: Vec<_> =
                weapon.map(Holder::of_weapon).into_iter().chain([Holder::of_character((key, character))]).collect();
            for ability in actor.abilities() {
                self.starting_augments(ability, &holders);
            }
        }
        for holder in project.weapons().map(Holder::of_weapon) {
            for ability in holder.abilities.iter().filter_map(|entry| library.id(&entry.ability)) {
                self.starting_augments(ability, &[holder]);
            }
        }
    }

    fn shared_queries(&mut self, holder: Holder<'_>) {
        let library = self.library;
        for (index, shared) in holder.shared.iter().enumerate() {
            let mut abilities = self.project.abilities().filter_map(|(key, _)| library.id(&key.id));
            if !abilities.any(|ability| library.ability_matches(ability, &shared.on)) {
                let message = format!("No ability's owned tags pass this test, so none gets \"{}\".", shared.augment);
                self.report(Code::NoMatchingAbility, holder.key.at("augments").at(index).at("on"), message);
            }
        }
    }

    /// Reports an augment that requires one which it cannot share an ability with.
    fn contradictions(&mut self, key: &Key) {
        let library = self.library;
        let Some((id, augment)) = library.id::<_>(&key.id).zip(self.project.augment(&key.id)) else { return };
        for (index, required) in augment.requires.iter().enumerate() {
            if library.id(required).is_some_and(|other: AugmentId| library.augments_conflict(id, other)) {
                let message = format!("It requires \"{required}\", and one of the two excludes the other.");
                self.report(Code::ExcludedAugment, key.at("requires").at(index), message);
            }
        }
    }

    /// Checks what an ability starts with. The first of `holders` to list the ability gives it its loadout.
    fn starting_augments(&mut self, ability: AbilityId, holders: &[Holder<'a>]) {
        let library = self.library;
        let name = library.name(ability);
        let Ok(mut view) = AbilityView::new(library, name, 1) else { return };
        let mut equipped = Vec::new();
        for (place, augment) in self.augments_given_to(ability, holders) {
            if let Some(other) = view.conflict_with(augment) {
                let other = library.name(other);
                let message =
                    format!("\"{name}\" cannot have both \"{augment}\" and \"{other}\": one excludes the other.");
                self.report(Code::ExcludedAugment, place.clone(), message).fix("Remove it", Edit::Remove(place));
            } else if view.equip(augment, Pool::Shared).is_ok() {
                equipped.push((place, augment));
            }
        }
        // A weapon alone does not say what its holder shares.
        let lacks_character = holders.iter().all(|holder| holder.key.kind != AssetKind::Character);
        for (place, augment) in equipped {
            let Some(required) = view.missing_requirement(augment).map(|id| library.name(id)) else { continue };
            if !(lacks_character && self.project.is_shared(required)) {
                let message = format!("\"{augment}\" requires \"{required}\", which \"{name}\" does not have.");
                self.report(Code::MissingRequirement, place, message);
            }
        }
    }

    /// An ability's loadout and then its shared augments, each with the place of its item.
    fn augments_given_to(&self, ability: AbilityId, holders: &[Holder<'a>]) -> Vec<(Place, &'a AugmentName)> {
        let name = self.library.name(ability);
        let mut given = Vec::new();
        let first_entry = holders.iter().find_map(|holder| {
            let index = holder.abilities.iter().position(|entry| *entry.ability == *name)?;
            Some((holder.key.at("abilities").at(index).at("augments"), &holder.abilities[index].augments))
        });
        if let Some((list, loadout)) = first_entry {
            given.extend(loadout.iter().enumerate().map(|(index, augment)| (list.at(index), augment)));
        }
        for holder in holders {
            for (index, shared) in holder.shared.iter().enumerate() {
                if self.library.ability_matches(ability, &shared.on) {
                    given.push((holder.key.at("augments").at(index), &shared.augment));
                }
            }
        }
        given
    }
}
