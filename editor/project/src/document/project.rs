//! A project's assets at one moment.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use combowright_runtime::assets::{Ability, Augment, Bundle, Character, Combo, Effect, Recording, Settings, Weapon};
use serde_json::Value;

use crate::{Asset, AssetKind, Document, Key, Place, Timebase};

/// A snapshot. Cloning one shares its documents.
#[derive(Clone, Debug, Default)]
pub struct Project {
    documents: Arc<BTreeMap<Key, Arc<Document>>>,
    /// Newer versions of a few of those, so that a small edit to a large project does not copy the map.
    edited: Vec<(Key, Arc<Document>)>,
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
    fn newest<'a>(&'a self, (key, document): (&'a Key, &'a Arc<Document>)) -> (&'a Key, &'a Arc<Document>) {
        (
            key,
            self.edited
                .iter()
                .find(|(known, _)| Arc::ptr_eq(&known.id, &key.id) && known.kind == key.kind)
                .map_or(document, |(_, newer)| newer),
        )
    }

    pub(crate) fn entry(&self, key: &Key) -> Option<(&Key, &Arc<Document>)> {
        self.documents.get_key_value(key).map(|entry| self.newest(entry))
    }

    pub fn document(&self, key: &Key) -> Option<&Arc<Document>> {
        self.entry(key).map(|(_, document)| document)
    }

    pub fn documents(&self) -> impl Iterator<Item = (&Key, &Arc<Document>)> {
        self.documents.iter().map(|entry| self.newest(entry))
    }

    pub(crate) fn documents_mut(&mut self) -> &mut BTreeMap<Key, Arc<Document>> {
        let documents = Arc::make_mut(&mut self.documents);
        documents.extend(self.edited.drain(..));
        documents
    }

    /// Gives an asset that is there a new version.
    pub(crate) fn replace(&mut self, key: &Key, document: Arc<Document>) {
        const MOST_EDITED: usize = 8;
        self.edited.retain(|(known, _)| known != key);
        self.edited.extend(self.documents.get_key_value(key).map(|(key, _)| (key.clone(), document)));
        if self.edited.len() > MOST_EDITED {
            self.documents_mut();
        }
    }

    pub fn of_kind(&self, kind: AssetKind) -> impl Iterator<Item = (&Key, &Arc<Document>)> {
        self.documents
            .range(kind.key("")..)
            .take_while(move |(key, _)| key.kind == kind)
            .map(|entry| self.newest(entry))
    }

    pub fn value(&self, place: &Place) -> Option<&Value> {
        place.pointer.get(self.document(&place.key)?.json())
    }

    /// The defaults stand in while the settings' file cannot be read.
    pub fn settings(&self) -> &Arc<Settings> {
        static DEFAULT: LazyLock<Arc<Settings>> = LazyLock::new(Arc::default);
        match self.documents().next().map(|(_, document)| &document.asset) {
            Some(Asset::Settings(settings)) => settings,
            _ => &DEFAULT,
        }
    }

    pub fn timebase(&self) -> Timebase {
        Timebase::new(self.settings().frame_rate)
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

    /// The assets that differ between two snapshots, including those that only one has.
    pub fn differences(&self, other: &Self) -> Vec<Key> {
        self.replaced(other).into_iter().filter(|key| !self.agrees(other, key)).collect()
    }

    /// The assets of which two snapshots do not share one document.
    pub(crate) fn replaced(&self, other: &Self) -> Vec<Key> {
        if Arc::ptr_eq(&self.documents, &other.documents) {
            let edited: std::collections::BTreeSet<_> =
                self.edited.iter().chain(&other.edited).map(|(key, _)| key).collect();
            return edited
                .into_iter()
                .filter(|key| self.document(key).map(Arc::as_ptr) != other.document(key).map(Arc::as_ptr))
                .cloned()
                .collect();
        }
        let (mut keys, mut theirs) = (Vec::new(), other.documents().peekable());
        for (key, document) in self.documents() {
            if theirs.next_if(|(known, same)| Arc::ptr_eq(same, document) && Arc::ptr_eq(&known.id, &key.id)).is_none()
            {
                keys.extend(
                    std::iter::from_fn(|| theirs.next_if(|(known, _)| *known < key)).map(|(known, _)| known.clone()),
                );
                keys.extend(
                    theirs
                        .next_if(|(known, _)| *known == key)
                        .is_none_or(|(_, same)| !Arc::ptr_eq(same, document))
                        .then(|| key.clone()),
                );
            }
        }
        keys.extend(theirs.map(|(key, _)| key.clone()));
        keys
    }

    /// Whether two snapshots have the same version of an asset, or both lack it.
    pub fn agrees(&self, other: &Self, key: &Key) -> bool {
        match (self.document(key), other.document(key)) {
            (Some(one), Some(other)) => one.is_same(other),
            (one, other) => one.is_none() && other.is_none(),
        }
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
        free_name(wanted, |id| self.of_kind(kind).any(|(key, _)| crate::wording::same_tag(&key.id, id)))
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
