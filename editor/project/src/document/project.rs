//! A project's assets at one moment.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, LazyLock};

use combowright_runtime::assets::{Ability, Augment, Bundle, Character, Combo, Effect, Recording, Settings, Weapon};
use imbl::ordmap::{DiffItem, OrdMap};
use serde_json::Value;

use crate::{Asset, AssetKind, Document, Key, Place, Timebase};

/// Every asset of a project, by its key. It is a persistent map, so a copy with one asset changed shares all the rest.
pub(crate) type Documents = OrdMap<Key, Arc<Document>>;

/// Variants in the order in which they are flattened, each with what is wrong with its chain of bases.
type VariantOrder = Arc<[(Key, Option<super::Unresolved>)]>;

/// A project at one moment. Cloning one is cheap, so undo keeps a clone for each step.
#[derive(Clone, Debug, Default)]
pub struct Project {
    documents: Documents,
    /// Its variants, each after its base. Finding them reads every document, so they are kept from edit to edit.
    pub(super) variant_order: Option<VariantOrder>,
    /// Whether its messages go into JSON. See [`Timebase::for_json`].
    is_for_json: bool,
}

macro_rules! typed {
    ($($one:ident, $all:ident: $kind:ident;)*) => {$(
        pub fn $one(&self, id: &str) -> Option<&Arc<$kind>> {
            if let Asset::$kind(asset) = &self.document(&AssetKind::$kind.key(id))?.asset { Some(asset) } else { None }
        }

        pub fn $all(&self) -> impl Iterator<Item = (&Key, &Arc<$kind>)> {
            self.of_kind(AssetKind::$kind).filter_map(|(key, document)| if let Asset::$kind(asset) = &document.asset { Some((key, asset)) } else { None })
        }
    )*};
}

impl Project {
    pub(crate) fn entry(&self, key: &Key) -> Option<(&Key, &Arc<Document>)> {
        self.documents.get_key_value(key)
    }

    pub fn document(&self, key: &Key) -> Option<&Arc<Document>> {
        self.documents.get(key)
    }

    pub fn documents(&self) -> impl Iterator<Item = (&Key, &Arc<Document>)> {
        self.documents.iter()
    }

    pub(crate) fn documents_mut(&mut self) -> &mut Documents {
        self.variant_order = None;
        &mut self.documents
    }

    /// Puts in a new version of an asset that is no variant, and was none.
    pub(crate) fn replace_plain(&mut self, key: Key, document: Document) {
        self.documents.insert(key, Arc::new(document));
    }

    pub fn of_kind(&self, kind: AssetKind) -> impl Iterator<Item = (&Key, &Arc<Document>)> {
        self.documents.range(kind.key("")..).take_while(move |(key, _)| key.kind == kind)
    }

    pub fn value(&self, place: &Place) -> Option<&Value> {
        let document = self.document(&place.key)?;
        let is_root = place.pointer.segments().is_empty();
        place.pointer.get(if is_root { document.json() } else { document.json_around(&place.pointer) })
    }

    /// Whether there is a value at a place.
    pub fn has(&self, place: &Place) -> bool {
        let is_root = place.pointer.segments().is_empty();
        if is_root { self.document(&place.key).is_some() } else { self.value(place).is_some() }
    }

    /// How many assets and steps it has. Compiling and validating all of it take time in proportion.
    pub fn size(&self) -> usize {
        self.documents.len() + self.combos().map(|(_, combo)| combo.steps.len()).sum::<usize>()
    }

    /// Whether compiling or validating all of it may take longer than a frame.
    pub fn is_large(&self) -> bool {
        const MOST_IN_A_FRAME: usize = 300;
        self.size() > MOST_IN_A_FRAME
    }

    /// Takes each long combo apart and scans its steps, so that no later edit or search has to. Any thread may do it.
    pub fn prepare_long_combos(&self) {
        const MOST_STEPS_IN_A_FRAME: usize = 50;
        for (key, combo) in self.combos().filter(|(_, combo)| combo.steps.len() > MOST_STEPS_IN_A_FRAME) {
            if let Some(parts) = self.document(key).and_then(|document| document.parts()) {
                parts.scans(combo.steps.keys());
            }
        }
    }

    /// Whether it is the very same snapshot, or a clone of it.
    pub(crate) fn is(&self, other: &Self) -> bool {
        self.documents.ptr_eq(&other.documents)
    }

    /// The defaults stand in while the settings' file cannot be read.
    pub fn settings(&self) -> &Arc<Settings> {
        static DEFAULT: LazyLock<Arc<Settings>> = LazyLock::new(Arc::default);
        match self.documents.get_min().map(|(_, document)| &document.asset) {
            Some(Asset::Settings(settings)) => settings,
            _ => &DEFAULT,
        }
    }

    pub fn timebase(&self) -> Timebase {
        let timebase = Timebase::of(self.settings());
        if self.is_for_json { timebase.for_json() } else { timebase }
    }

    /// The same project, with messages worded for JSON.
    pub fn for_json(&self) -> Self {
        Self { is_for_json: true, ..self.clone() }
    }

    typed! {
        combo, combos: Combo;
        ability, abilities: Ability;
        augment, augments: Augment;
        effect, effects: Effect;
        character, characters: Character;
        weapon, weapons: Weapon;
        recording, recordings: Recording;
    }

    /// What the runtime compiles. It shares the assets, so a library can tell which were edited.
    pub fn bundle(&self) -> Bundle {
        fn named<'a, N: Ord + From<&'a str>, A: 'a>(
            assets: impl Iterator<Item = (&'a Key, &'a Arc<A>)>,
        ) -> BTreeMap<N, Arc<A>> {
            assets.map(|(key, asset)| (N::from(&key.id), asset.clone())).collect()
        }
        let mut bundle = Bundle::default();
        bundle.settings = self.settings().clone();
        bundle.abilities = named(self.abilities());
        bundle.combos = named(self.combos());
        bundle.augments = named(self.augments());
        bundle.effects = named(self.effects());
        bundle.characters = named(self.characters());
        bundle.weapons = named(self.weapons());
        bundle
    }

    /// The same, from the bundle of a snapshot that differs in only some assets.
    pub(crate) fn bundle_from(&self, earlier: &Bundle, changed: &[Key]) -> Bundle {
        fn put<'a, N: Ord + From<&'a str>, A>(assets: &mut BTreeMap<N, Arc<A>>, id: &'a str, asset: Option<&Arc<A>>) {
            match asset {
                Some(asset) => assets.insert(id.into(), asset.clone()),
                None => assets.remove(&id.into()),
            };
        }
        let mut bundle = earlier.clone();
        for Key { kind, id } in changed {
            match kind {
                AssetKind::Settings => bundle.settings = self.settings().clone(),
                AssetKind::Combo => put(&mut bundle.combos, id, self.combo(id)),
                AssetKind::Ability => put(&mut bundle.abilities, id, self.ability(id)),
                AssetKind::Augment => put(&mut bundle.augments, id, self.augment(id)),
                AssetKind::Effect => put(&mut bundle.effects, id, self.effect(id)),
                AssetKind::Character => put(&mut bundle.characters, id, self.character(id)),
                AssetKind::Weapon => put(&mut bundle.weapons, id, self.weapon(id)),
                AssetKind::Recording => {}
            }
        }
        bundle
    }

    /// Whether any asset differs between two snapshots.
    pub(crate) fn differs_from(&self, other: &Self) -> bool {
        self.documents.diff(&other.documents).next().is_some()
    }

    /// The assets that differ between two snapshots, including those that only one has.
    pub fn differences(&self, other: &Self) -> Vec<Key> {
        let key_of = |difference: DiffItem<'_, '_, Key, Arc<Document>>| match difference {
            DiffItem::Add(key, _) | DiffItem::Remove(key, _) | DiffItem::Update { new: (key, _), .. } => key.clone(),
        };
        self.documents.diff(&other.documents).map(key_of).collect()
    }

    /// Whether two snapshots give the same bundle. They may differ in recordings, layout and notes.
    pub fn plays_like(&self, other: &Self) -> bool {
        let is_alike = |key: &Key| {
            let versions = self.document(key).zip(other.document(key));
            key.kind == AssetKind::Recording || versions.is_some_and(|(one, other)| one.plays_like(other))
        };
        self.differences(other).iter().all(is_alike)
    }

    /// The same as [`Self::differences`], without the variants that differ only in what they inherit.
    pub fn file_differences(&self, other: &Self) -> Vec<Key> {
        let mut keys = self.differences(other);
        keys.retain(|key| !self.agrees(other, key));
        keys
    }

    /// Whether two snapshots have the same version of an asset's file, or both lack it.
    pub fn agrees(&self, other: &Self, key: &Key) -> bool {
        match (self.document(key), other.document(key)) {
            (Some(one), Some(other)) => one.has_same_file(other),
            (one, other) => one.is_none() && other.is_none(),
        }
    }

    /// The same project, holding the very documents of another wherever they are equal. The two then compare quickly.
    pub fn sharing_with(&self, other: &Self) -> Self {
        let mut shared = other.clone();
        for key in self.differences(other) {
            shared.adopt(self, &key);
        }
        shared
    }

    /// The assets of an exported bundle.
    pub fn of_bundle(bundle: &Bundle) -> Self {
        fn keyed<'a, N: std::ops::Deref<Target = str>, A>(
            kind: AssetKind,
            assets: &'a BTreeMap<N, Arc<A>>,
            wrap: fn(Arc<A>) -> Asset,
        ) -> impl Iterator<Item = (Key, Asset)> + 'a {
            assets.iter().map(move |(id, asset)| (kind.key(id), wrap(asset.clone())))
        }
        let assets = [(Key::settings(), Asset::Settings(bundle.settings.clone()))]
            .into_iter()
            .chain(keyed(AssetKind::Combo, &bundle.combos, Asset::Combo))
            .chain(keyed(AssetKind::Ability, &bundle.abilities, Asset::Ability))
            .chain(keyed(AssetKind::Augment, &bundle.augments, Asset::Augment))
            .chain(keyed(AssetKind::Effect, &bundle.effects, Asset::Effect))
            .chain(keyed(AssetKind::Character, &bundle.characters, Asset::Character))
            .chain(keyed(AssetKind::Weapon, &bundle.weapons, Asset::Weapon));
        let document = |(key, asset): (Key, Asset)| {
            let document = Arc::new(Document::new(key.kind, key.default_path(), asset, None));
            (key, document)
        };
        Self { documents: assets.map(document).collect(), ..Self::default() }
    }

    /// Some assets, and all that they name, however indirectly.
    pub fn reached_from(&self, keys: impl IntoIterator<Item = Key>) -> BTreeSet<Key> {
        let mut unvisited = Vec::from_iter(keys);
        let mut reached = BTreeSet::new();
        while let Some(key) = unvisited.pop() {
            if let Some(document) = self.document(&key)
                && reached.insert(key)
            {
                unvisited.extend(document.scan().named_assets());
            }
        }
        reached
    }

    /// Takes another snapshot's version of an asset, or its lack of one.
    pub(crate) fn adopt(&mut self, other: &Self, key: &Key) {
        match other.document(key) {
            Some(document) => self.documents_mut().insert(key.clone(), document.clone()),
            None => self.documents_mut().remove(key),
        };
    }

    /// An id like `wanted` that no asset of the kind has.
    pub fn free_id(&self, kind: AssetKind, wanted: &str) -> String {
        free_name(wanted, |id| !self.keys_in_any_case(kind, id).is_empty())
    }

    /// The assets of a kind whose ids differ from `id` in case at most. Some file systems cannot tell those apart.
    pub(crate) fn keys_in_any_case(&self, kind: AssetKind, id: &str) -> Vec<Key> {
        // Following the sorted ids a letter at a time costs the same however many assets there are.
        let begins_an_id = |start: &String| {
            let next = self.documents.get_next(&kind.key(start));
            next.is_some_and(|(key, _)| key.kind == kind && key.id.starts_with(start.as_str()))
        };
        let mut starts = vec![String::new()];
        for letter in id.chars() {
            let cases =
                BTreeSet::from([letter.into(), letter.to_lowercase().to_string(), letter.to_uppercase().to_string()]);
            let longer = starts.iter().flat_map(|start| cases.iter().map(move |case| format!("{start}{case}")));
            starts = longer.filter(begins_an_id).collect();
        }
        starts.iter().map(|id| kind.key(id)).filter(|key| self.documents.contains_key(key)).collect()
    }
}

/// `wanted`, or else it with the first number that makes it free.
pub fn free_name(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let stem =
        wanted.rsplit_once('_').filter(|(_, number)| number.parse::<u32>().is_ok()).map_or(wanted, |(stem, _)| stem);
    std::iter::once(wanted.into())
        .chain((2..).map(|number| format!("{stem}_{number}")))
        .find(|name: &String| !is_taken(name))
        .unwrap_or_default()
}
