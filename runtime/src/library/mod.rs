//! Assets compiled for play: names interned, defaults resolved, timelines sorted.

pub(crate) mod ability;
pub(crate) mod augment;
pub(crate) mod character;
pub(crate) mod combo;
pub(crate) mod effect;
mod names;
pub(crate) mod query;
pub(crate) mod resolve;

use std::collections::BTreeMap;
use std::hash::Hasher;
use std::sync::{Arc, OnceLock};

use self::ability::AbilityDef;
use self::augment::AugmentDef;
use self::character::{CharacterDef, Rules, WeaponDef};
use self::combo::ComboDef;
use self::effect::EffectDef;
use self::names::Names;
use crate::assets::Bundle;
use crate::name::sealed::Sealed;
use crate::{Error, Id, Kind, Name, TagId, kind};

/// A compiled [`Bundle`], shared by every character that plays it.
///
/// Compiling never fails. What is broken is left out: a step with no ability, say, and the transitions to it.
#[derive(Clone, Debug)]
pub struct Library {
    bundle: Arc<Bundle>,
    fingerprint: OnceLock<u64>,
    pub(crate) names: Names,
    pub(crate) rules: Arc<Rules>,
    pub(crate) abilities: Shelf<kind::Ability, AbilityDef>,
    pub(crate) combos: Shelf<kind::Combo, ComboDef>,
    pub(crate) augments: Shelf<kind::Augment, AugmentDef>,
    pub(crate) effects: Shelf<kind::Effect, EffectDef>,
    pub(crate) characters: Shelf<kind::Character, CharacterDef>,
    pub(crate) weapons: Shelf<kind::Weapon, WeaponDef>,
}

impl Library {
    /// Compiles every asset of a bundle.
    pub fn new(bundle: &Bundle) -> Self {
        let mut names = Names::new();
        let mut library = Self {
            bundle: Arc::default(),
            fingerprint: OnceLock::new(),
            rules: Arc::new(Rules::compile(&bundle.settings, &mut names)),
            names,
            abilities: Shelf::default(),
            combos: Shelf::default(),
            augments: Shelf::default(),
            effects: Shelf::default(),
            characters: Shelf::default(),
            weapons: Shelf::default(),
        };
        library.compile_changes(bundle.clone());
        library
    }

    /// Follows an edited bundle, and returns how many assets it compiled or dropped.
    ///
    /// An asset counts as edited when it is no longer the same `Arc`. Only it and its dependants are compiled again:
    /// a combo depends on its steps' abilities, and everything on the settings.
    pub fn update(&mut self, bundle: Bundle) -> usize {
        if Arc::ptr_eq(&self.bundle.settings, &bundle.settings) {
            return self.compile_changes(bundle);
        }
        *self = Self::new(&bundle);
        let Bundle { abilities, combos, augments, effects, characters, weapons, .. } = bundle;
        abilities.len() + combos.len() + augments.len() + effects.len() + characters.len() + weapons.len()
    }

    fn compile_changes(&mut self, new: Bundle) -> usize {
        let new = &Arc::new(new);
        self.fingerprint.take();
        let old = std::mem::replace(&mut self.bundle, new.clone());
        let Self { names, abilities, combos, augments, effects, characters, weapons, .. } = self;
        let edited = abilities.follow(
            &old.abilities,
            &new.abilities,
            names,
            |_| false,
            |_, asset, names| AbilityDef::compile(asset, names),
        );
        let stale = |combo: &ComboDef| combo.abilities.iter().any(|ability| edited.contains(ability));
        edited.len()
            + combos
                .follow(&old.combos, &new.combos, names, stale, |id, asset, names| {
                    ComboDef::compile(id, asset, new, names)
                })
                .len()
            + augments
                .follow(
                    &old.augments,
                    &new.augments,
                    names,
                    |_| false,
                    |_, asset, names| AugmentDef::compile(asset, names),
                )
                .len()
            + effects
                .follow(
                    &old.effects,
                    &new.effects,
                    names,
                    |_| false,
                    |_, asset, names| EffectDef::compile(asset, names),
                )
                .len()
            + characters
                .follow(
                    &old.characters,
                    &new.characters,
                    names,
                    |_| false,
                    |_, asset, names| CharacterDef::compile(asset, names),
                )
                .len()
            + weapons
                .follow(
                    &old.weapons,
                    &new.weapons,
                    names,
                    |_| false,
                    |_, asset, names| WeaponDef::compile(asset, names),
                )
                .len()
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
            kind::Ability::TABLE => self.abilities.has(Id::new(index)),
            kind::Combo::TABLE => self.combos.has(Id::new(index)),
            kind::Augment::TABLE => self.augments.has(Id::new(index)),
            kind::Effect::TABLE => self.effects.has(Id::new(index)),
            kind::Character::TABLE => self.characters.has(Id::new(index)),
            kind::Weapon::TABLE => self.weapons.has(Id::new(index)),
            kind::Input::TABLE => index < self.rules.inputs.len(),
            _ => true,
        };
        exists.then_some(id)
    }

    /// The name of an id.
    pub fn name<K: Kind>(&self, id: Id<K>) -> &str {
        self.names.text(id)
    }

    /// Whether holding `tag` satisfies a test for `wanted`: it is that tag or a child of it.
    pub fn tag_is(&self, tag: TagId, wanted: TagId) -> bool {
        self.lineage(tag).any(|tag| tag == wanted)
    }

    /// The same for two libraries only if each id means the same in both.
    pub(crate) fn fingerprint(&self) -> u64 {
        *self.fingerprint.get_or_init(|| {
            let mut hasher = fnv::FnvHasher::default();
            hasher.write(
                &serde_json::to_vec(&(env!("CARGO_PKG_VERSION"), &self.bundle, self.names.all())).unwrap_or_default(),
            );
            hasher.finish()
        })
    }

    /// A tag, then its parents.
    pub(crate) fn lineage(&self, tag: TagId) -> impl Iterator<Item = TagId> {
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

/// The compiled assets of one kind. An id that names no asset reads as an empty one.
#[derive(Debug, Default)]
pub(crate) struct Shelf<K, T> {
    items: Vec<Option<Arc<T>>>,
    empty: Arc<T>,
    kind: std::marker::PhantomData<K>,
}

impl<K, T> Clone for Shelf<K, T> {
    fn clone(&self) -> Self {
        Self { items: self.items.clone(), empty: self.empty.clone(), kind: self.kind }
    }
}

impl<K: Kind, T> Shelf<K, T> {
    pub fn has(&self, id: Id<K>) -> bool {
        matches!(self.items.get(id.index()), Some(Some(_)))
    }

    fn set(&mut self, id: Id<K>, item: Option<Arc<T>>) {
        if self.items.len() <= id.index() {
            self.items.resize(id.index() + 1, None);
        }
        self.items[id.index()] = item;
    }

    /// Compiles what is new, edited or stale, drops what is gone, and returns the ids of both.
    fn follow<A>(
        &mut self,
        old: &BTreeMap<Name<K>, Arc<A>>,
        new: &BTreeMap<Name<K>, Arc<A>>,
        names: &mut Names,
        stale: impl Fn(&T) -> bool,
        compile: impl Fn(Id<K>, &A, &mut Names) -> T,
    ) -> Vec<Id<K>> {
        let (mut changed, mut before) = (Vec::new(), old.iter().peekable());
        let stale: Vec<_> =
            (0..self.items.len()).filter(|&index| self.items[index].as_deref().is_some_and(&stale)).collect();
        let (mut gone, mut edited) = (Vec::new(), Vec::new());
        for (name, asset) in new {
            gone.extend(std::iter::from_fn(|| before.next_if(|(known, _)| *known < name)));
            edited.extend(
                before
                    .next_if(|(known, _)| *known == name)
                    .is_none_or(|(_, known)| !Arc::ptr_eq(known, asset))
                    .then_some((name, asset)),
            );
        }
        for (name, _) in gone.into_iter().chain(before) {
            let id = names.intern(name);
            self.set(id, None);
            changed.push(id);
        }
        edited.extend(stale.into_iter().filter_map(|index| new.get_key_value(names.text(Id::<K>::new(index)))));
        edited.sort_by_key(|&(name, _)| name);
        edited.dedup_by_key(|&mut (name, _)| name);
        for (name, asset) in edited {
            let id = names.intern(name);
            self.set(id, Some(Arc::new(compile(id, asset, names))));
            changed.push(id);
        }
        changed
    }
}

impl<K, T> std::ops::Index<Id<K>> for Shelf<K, T> {
    type Output = T;

    fn index(&self, id: Id<K>) -> &T {
        self.items.get(id.index()).and_then(Option::as_ref).unwrap_or(&self.empty)
    }
}
