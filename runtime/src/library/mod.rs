//! Assets compiled for play: names interned, defaults resolved, timelines sorted.

pub(crate) mod ability;
pub(crate) mod augment;
pub(crate) mod cancel;
pub(crate) mod character;
pub(crate) mod combo;
mod display_names;
pub(crate) mod effect;
mod foreign;
mod hash;
pub(crate) mod movement;
mod names;
pub(crate) mod query;
pub(crate) mod resolve;
pub(crate) mod settings;
mod sharing;
mod table;
pub(crate) mod weapon;

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

pub(crate) use self::display_names::words;

use self::ability::AbilityDef;
use self::augment::AugmentDef;
use self::character::CharacterDef;
use self::combo::{ComboDef, ComboEdit};
use self::effect::EffectDef;
use self::names::Names;
use self::settings::SettingsDef;
use self::table::{AssetChanges, AssetTable};
use self::weapon::WeaponDef;
use crate::assets::Bundle;
use crate::name::sealed::Sealed;
use crate::{AbilityId, ComboName, Error, Id, Kind, NodeName, TagId, kind};

/// A compiled [`Bundle`], shared by every character that plays it.
///
/// Compiling never fails. What is broken is left out: a step with no ability, say, and the transitions to it.
#[derive(Clone, Debug)]
pub struct Library {
    bundle: Arc<Bundle>,
    fingerprint: OnceLock<u64>,
    c_names: OnceLock<foreign::CNames>,
    pub(crate) names: Names,
    pub(crate) settings: Arc<SettingsDef>,
    pub(crate) abilities: AssetTable<kind::Ability, AbilityDef>,
    pub(crate) combos: AssetTable<kind::Combo, ComboDef>,
    pub(crate) augments: AssetTable<kind::Augment, AugmentDef>,
    pub(crate) effects: AssetTable<kind::Effect, EffectDef>,
    pub(crate) characters: AssetTable<kind::Character, CharacterDef>,
    pub(crate) weapons: AssetTable<kind::Weapon, WeaponDef>,
}

impl Library {
    /// Compiles every asset of a bundle.
    pub fn new(bundle: &Bundle) -> Self {
        let mut names = Names::new();
        let mut library = Self {
            bundle: Arc::default(),
            fingerprint: OnceLock::new(),
            c_names: OnceLock::new(),
            settings: Arc::new(SettingsDef::compile(&bundle.settings, &mut names)),
            names,
            abilities: AssetTable::default(),
            combos: AssetTable::default(),
            augments: AssetTable::default(),
            effects: AssetTable::default(),
            characters: AssetTable::default(),
            weapons: AssetTable::default(),
        };
        library.compile_changes(bundle.clone(), &BTreeMap::new());
        library
    }

    /// Follows an edited bundle, and returns how many assets it compiled or dropped.
    ///
    /// An asset counts as edited when it is no longer the same `Arc`. Only it and its dependants are compiled again:
    /// a combo depends on its steps' abilities, and everything on the settings.
    pub fn update(&mut self, bundle: Bundle) -> usize {
        self.update_steps(bundle, &BTreeMap::new())
    }

    /// [`Library::update`], for a tool that knows which steps it has edited, added or removed. The other steps of each
    /// combo in `edited` are taken to be as they were, so a small edit to a large combo is quick.
    pub fn update_steps(&mut self, bundle: Bundle, edited: &BTreeMap<ComboName, Vec<NodeName>>) -> usize {
        if Arc::ptr_eq(&self.bundle.settings, &bundle.settings) {
            return self.compile_changes(bundle, edited);
        }
        *self = Self::new(&bundle);
        let Bundle { abilities, combos, augments, effects, characters, weapons, .. } = bundle;
        abilities.len() + combos.len() + augments.len() + effects.len() + characters.len() + weapons.len()
    }

    /// Makes `new` the bundle, compiles what differs from the old one, and returns how many assets that was.
    fn compile_changes(&mut self, new: Bundle, edited_steps: &BTreeMap<ComboName, Vec<NodeName>>) -> usize {
        let new = Arc::new(new);
        let old = std::mem::replace(&mut self.bundle, new.clone());
        self.fingerprint.take();
        self.c_names.take();
        let names = &mut self.names;

        let abilities = self.abilities.update(&old.abilities, &new.abilities, names, AbilityDef::compile);
        let mut combo_changes = AssetChanges::between(&old.combos, &new.combos);
        let stale = self.combos.iter().filter(|(_, combo)| combo.abilities.iter().any(|it| abilities.contains(it)));
        combo_changes.add_edited(stale.filter_map(|(id, _)| new.combos.get_key_value(names.text(id))));
        let is_in_both = |&id: &AbilityId| old.abilities.contains_key(names.text(id)) && self.abilities.contains(id);
        let has_same_abilities = abilities.iter().all(is_in_both);
        let combos = self.combos.apply(combo_changes, names, |id, compiled, combo, names| {
            let before = old.combos.get(names.text(id)).filter(|_| has_same_abilities);
            let edit = before.and_then(|before| {
                let is_unedited = std::ptr::eq(&**before, combo);
                let steps = if is_unedited { &[][..] } else { edited_steps.get(names.text(id))? };
                Some(ComboEdit { id, old: before, new: combo, steps, abilities: &abilities })
            });
            let recompiled = edit.and_then(|edit| compiled.recompiled(&edit, &new, names));
            recompiled.unwrap_or_else(|| ComboDef::compile(id, combo, &new, names))
        });
        let augments = self.augments.update(&old.augments, &new.augments, names, AugmentDef::compile);
        let effects = self.effects.update(&old.effects, &new.effects, names, EffectDef::compile);
        let characters = self.characters.update(&old.characters, &new.characters, names, CharacterDef::compile);
        let weapons = self.weapons.update(&old.weapons, &new.weapons, names, WeaponDef::compile);
        abilities.len() + combos.len() + augments.len() + effects.len() + characters.len() + weapons.len()
    }

    /// The assets that it was compiled from, with their engine paths and custom data.
    pub fn bundle(&self) -> &Bundle {
        &self.bundle
    }

    /// The id of a name, if the library has something of that name. Tags are found without regard to case.
    pub fn id<K: Kind>(&self, name: &str) -> Option<Id<K>> {
        let id = self.names.find::<K>(name)?;
        let index = id.index();
        let exists = match K::TABLE {
            kind::Ability::TABLE => self.abilities.contains(Id::new(index)),
            kind::Combo::TABLE => self.combos.contains(Id::new(index)),
            kind::Augment::TABLE => self.augments.contains(Id::new(index)),
            kind::Effect::TABLE => self.effects.contains(Id::new(index)),
            kind::Character::TABLE => self.characters.contains(Id::new(index)),
            kind::Weapon::TABLE => self.weapons.contains(Id::new(index)),
            kind::Input::TABLE => index < self.settings.inputs.len(),
            _ => true,
        };
        exists.then_some(id)
    }

    /// The name of an id.
    pub fn name<K: Kind>(&self, id: Id<K>) -> &str {
        self.names.text(id)
    }

    /// Whether holding `tag` satisfies a test for `wanted`: it is that tag or a child of it.
    #[inline]
    pub fn tag_is(&self, tag: TagId, wanted: TagId) -> bool {
        self.tag_and_parents(tag).any(|tag| tag == wanted)
    }

    /// The [`Bundle::content_hash`] of its bundle. It is worked out on each call.
    pub fn content_hash(&self) -> u64 {
        self.bundle.content_hash()
    }

    /// A hash that is the same for two libraries only if each id means the same in both.
    pub(crate) fn fingerprint(&self) -> u64 {
        let contents = || serde_json::json!([env!("CARGO_PKG_VERSION"), &self.bundle, self.names.all()]);
        *self.fingerprint.get_or_init(|| hash::hash_of(contents()))
    }

    /// A tag, then its parents.
    pub(crate) fn tag_and_parents(&self, tag: TagId) -> impl Iterator<Item = TagId> {
        std::iter::successors(Some(tag), |&tag| self.names.parent(tag))
    }

    /// The tag, or else its nearest parent that any asset mentions: all that a test can tell of it.
    pub(crate) fn nearest_tag(&self, name: &str) -> Option<TagId> {
        std::iter::successors(Some(name), |name| names::parent_of(name)).find_map(|name| self.names.find(name))
    }

    pub(crate) fn require<K: Kind>(&self, name: &str) -> Result<Id<K>, Error> {
        self.id(name).ok_or_else(|| Error::Unknown { kind: K::WORD, name: name.into() })
    }
}
