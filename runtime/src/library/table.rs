//! The compiled assets of one kind, and keeping them up to date with an edited bundle.

use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::sync::Arc;

use super::names::Names;
use crate::{Id, Kind, Name};

/// The assets of one kind as a bundle holds them.
type Assets<K, A> = BTreeMap<Name<K>, Arc<A>>;

/// The compiled assets of one kind, by id. An id that names no asset reads as an empty one.
#[derive(Debug, Default)]
pub(crate) struct AssetTable<K, T> {
    /// Where there is no asset, this holds `empty`.
    items: Vec<Arc<T>>,
    empty: Arc<T>,
    kind: PhantomData<K>,
}

impl<K, T> Clone for AssetTable<K, T> {
    fn clone(&self) -> Self {
        Self { items: self.items.clone(), empty: self.empty.clone(), kind: self.kind }
    }
}

/// How the assets of one kind differ between two bundles.
pub(super) struct AssetChanges<'a, K, A> {
    removed: Vec<&'a Name<K>>,
    /// Those that are new or edited, in the order of their names.
    edited: Vec<(&'a Name<K>, &'a Arc<A>)>,
}

impl<'a, K: Kind, A> AssetChanges<'a, K, A> {
    /// Walks both sorted maps side by side. An asset counts as edited when it is no longer the same `Arc`.
    pub fn between(old: &'a Assets<K, A>, new: &'a Assets<K, A>) -> Self {
        let mut changes = Self { removed: Vec::new(), edited: Vec::new() };
        let mut old = old.iter().peekable();
        for (name, asset) in new {
            while let Some((removed, _)) = old.next_if(|(old_name, _)| *old_name < name) {
                changes.removed.push(removed);
            }
            let before = old.next_if(|(old_name, _)| *old_name == name);
            if before.is_none_or(|(_, old_asset)| !Arc::ptr_eq(old_asset, asset)) {
                changes.edited.push((name, asset));
            }
        }
        changes.removed.extend(old.map(|(name, _)| name));
        changes
    }

    /// Counts more assets as edited, because something that they depend on was.
    pub fn add_edited(&mut self, dependants: impl Iterator<Item = (&'a Name<K>, &'a Arc<A>)>) {
        self.edited.extend(dependants);
        self.edited.sort_by_key(|&(name, _)| name);
        self.edited.dedup_by_key(|&mut (name, _)| name);
    }
}

impl<K: Kind, T> AssetTable<K, T> {
    #[inline]
    pub fn contains(&self, id: Id<K>) -> bool {
        self.items.get(id.index()).is_some_and(|item| !Arc::ptr_eq(item, &self.empty))
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (Id<K>, &T)> {
        self.items
            .iter()
            .enumerate()
            .map(|(index, item)| (Id::new(index), &**item))
            .filter(|&(id, _)| self.contains(id))
    }

    /// Drops what is removed, compiles what is edited, and returns the ids of both. `compile` is given what it replaces.
    pub(super) fn apply<A>(
        &mut self,
        changes: AssetChanges<'_, K, A>,
        names: &mut Names,
        compile: impl Fn(Id<K>, &T, &A, &mut Names) -> T,
    ) -> Vec<Id<K>> {
        let mut changed = Vec::new();
        for name in changes.removed {
            let id = names.intern(name);
            self.set(id, self.empty.clone());
            changed.push(id);
        }
        for (name, asset) in changes.edited {
            let id = names.intern(name);
            let compiled = compile(id, &self[id], asset, names);
            self.set(id, Arc::new(compiled));
            changed.push(id);
        }
        changed
    }

    /// Follows an edit to assets that depend on no others, and returns the ids of those that changed.
    pub(super) fn update<A>(
        &mut self,
        old: &Assets<K, A>,
        new: &Assets<K, A>,
        names: &mut Names,
        compile: fn(&A, &mut Names) -> T,
    ) -> Vec<Id<K>> {
        self.apply(AssetChanges::between(old, new), names, |_, _, asset, names| compile(asset, names))
    }

    fn set(&mut self, id: Id<K>, item: Arc<T>) {
        if self.items.len() <= id.index() {
            self.items.resize(id.index() + 1, self.empty.clone());
        }
        self.items[id.index()] = item;
    }
}

impl<K, T> std::ops::Index<Id<K>> for AssetTable<K, T> {
    type Output = T;

    #[inline]
    fn index(&self, id: Id<K>) -> &T {
        match self.items.get(id.index()) {
            Some(item) => item,
            None => {
                std::hint::cold_path();
                &self.empty
            }
        }
    }
}
