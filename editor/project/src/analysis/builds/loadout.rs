//! Augments for some of a character's abilities, in place of those that the project gives them.

use std::collections::BTreeMap;
use std::sync::Arc;

use combowright_runtime::assets::{AbilitySetEntry, Bundle, Slot};
use combowright_runtime::{AbilityName, AugmentName, Library};

use crate::{AssetKind, Edit, Project};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Loadout {
    /// An augment that is listed twice is granted twice.
    pub augments: BTreeMap<AbilityName, Vec<AugmentName>>,
    /// The level of those abilities, if not their own.
    pub level: Option<u32>,
    /// An augment that nobody shares meanwhile, so that a trial of it does not count it twice.
    pub unshared: Option<AugmentName>,
}

impl Loadout {
    /// The loadout of one ability.
    pub fn of(ability: &str, augments: Vec<AugmentName>) -> Self {
        Self { augments: [(ability.into(), augments)].into(), ..Self::default() }
    }

    /// "chain + fork on bolt; keen on cut".
    pub fn title(&self) -> String {
        let filled = self.augments.iter().filter(|(_, augments)| !augments.is_empty());
        let on_ability = |(ability, augments): (_, &Vec<AugmentName>)| {
            let names = augments.iter().map(AugmentName::as_str).collect::<Vec<_>>().join(" + ");
            if self.augments.len() == 1 { names } else { format!("{names} on {ability}") }
        };
        let parts: Vec<_> = filled.map(on_ability).collect();
        if parts.is_empty() { "no augments".into() } else { parts.join("; ") }
    }

    /// Gives it to a character of a bundle. A weapon's entry goes before the character's, so weapons get it too.
    pub fn apply(&self, bundle: &mut Bundle, character: &str) {
        if let Some(unshared) = &self.unshared {
            let of_characters = bundle.characters.values_mut().map(|it| &mut Arc::make_mut(it).augments);
            for shared in of_characters.chain(bundle.weapons.values_mut().map(|it| &mut Arc::make_mut(it).augments)) {
                shared.retain(|shared| shared.augment != *unshared);
            }
        }
        for weapon in bundle.weapons.values_mut() {
            if weapon.abilities.iter().any(|entry| self.augments.contains_key(&entry.ability)) {
                self.fill(&mut Arc::make_mut(weapon).abilities);
            }
        }
        let Some(character) = bundle.characters.get_mut(character).map(Arc::make_mut) else { return };
        let weapon = character.weapon.as_ref().and_then(|weapon| bundle.weapons.get(weapon));
        for (ability, augments) in &self.augments {
            let of_weapon = weapon.into_iter().flat_map(|weapon| &weapon.abilities);
            let is_listed = character.abilities.iter().chain(of_weapon).any(|entry| entry.ability == *ability);
            if !is_listed && !augments.is_empty() {
                character.abilities.push_mut(AbilitySetEntry::default()).ability = ability.clone();
            }
        }
        self.fill(&mut character.abilities);
    }

    /// Sets the first entry of each of its abilities in an ability set. Later ones give no loadout.
    fn fill(&self, entries: &mut [AbilitySetEntry]) {
        for (ability, augments) in &self.augments {
            if let Some(entry) = entries.iter_mut().find(|entry| entry.ability == *ability) {
                entry.augments.clone_from(augments);
                entry.level = self.level.unwrap_or(entry.level);
            }
        }
    }

    /// The same as [`Self::apply`], but each augment also gets a slot, whether or not the ability has one for it.
    pub fn apply_with_slots(&self, bundle: &mut Bundle, character: &str) {
        for (name, augments) in &self.augments {
            let Some(ability) = bundle.abilities.get_mut(name).map(Arc::make_mut) else { continue };
            for augment in augments.iter().filter_map(|augment| bundle.augments.get(augment)) {
                ability.slots.push_mut(Slot::default()).category = augment.category.clone();
            }
        }
        self.apply(bundle, character);
    }

    /// A library in which a character has it.
    pub fn library(&self, library: &Library, character: &str) -> Library {
        let mut bundle = library.bundle().clone();
        self.apply_with_slots(&mut bundle, character);
        let mut library = library.clone();
        library.update(bundle);
        library
    }

    /// The edit that gives it to a character for good.
    pub fn edit(&self, project: &Project, character: &str) -> Edit {
        let mut bundle = project.bundle();
        self.apply(&mut bundle, character);
        let mut edits = Vec::new();
        for (id, weapon) in bundle.weapons.iter().filter(|(id, weapon)| project.weapon(id) != Some(weapon)) {
            edits.push(Edit::set(AssetKind::Weapon.key(id).at("abilities"), &weapon.abilities));
        }
        if let Some(changed) = bundle.characters.get(character) {
            edits.push(Edit::set(AssetKind::Character.key(character).at("abilities"), &changed.abilities));
        }
        Edit::Many(edits)
    }
}
