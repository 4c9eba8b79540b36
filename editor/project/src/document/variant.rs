//! Variants: assets whose files hold only what differs from a base.
//!
//! A variant's document holds the whole, flattened asset, as any other document does. So only editing, saving and the
//! marks in the window need to know about variants.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use serde_json::{Value, json};

use super::Overrides;
use crate::storage::text;
use crate::{Asset, AssetKind, Document, Key, Project};

/// The field of a variant's file that names its base.
pub const BASED_ON: &str = "based_on";

/// The most bases that a variant can have above it.
pub const LONGEST_CHAIN: usize = 1000;

/// What makes a document a variant.
#[derive(Clone, Debug)]
pub struct Variant {
    pub based_on: Arc<str>,
    pub overrides: Overrides,
    /// The version of the base that it was flattened on.
    pub base: Result<Arc<Document>, Unresolved>,
}

/// Why a variant could not be flattened. Its asset then holds its overrides alone, as far as they make one.
#[derive(Clone, Debug, PartialEq)]
pub enum Unresolved {
    MissingBase,
    /// Following its bases never comes to an end.
    Cycle,
    /// It has more than [`LONGEST_CHAIN`] bases.
    LongChain,
    /// Its base is unresolved too.
    BrokenBase,
    /// The overrides and the base together are no asset. The text says why.
    Unfit(String),
}

impl Variant {
    /// It has yet to meet its base.
    pub(crate) fn new(based_on: &str, overrides: Overrides) -> Self {
        Self { based_on: based_on.into(), overrides, base: Err(Unresolved::MissingBase) }
    }

    pub(crate) fn has_same_file(&self, other: &Self) -> bool {
        self.based_on == other.based_on && self.overrides == other.overrides
    }

    /// The whole asset on a base, and the JSON that it was read from.
    fn flatten(&self, kind: AssetKind, base: &Document) -> Result<(Asset, Value), Unresolved> {
        if base.unresolved().is_some() {
            return Err(Unresolved::BrokenBase);
        }
        let json = self.overrides.applied_to(base.pruned_json());
        let asset = Asset::deserialize(kind, &json)
            .map_err(|error| Unresolved::Unfit(text::in_plain_words(&error.to_string())))?;
        Ok((asset, json))
    }

    /// The asset that stands in while it is unresolved.
    pub(crate) fn stand_in(&self, kind: AssetKind) -> Asset {
        Asset::deserialize(kind, &self.overrides.applied_to(&json!({}))).unwrap_or_else(|_| Asset::empty(kind))
    }
}

impl AssetKind {
    pub fn can_be_variant(self) -> bool {
        !matches!(self, Self::Settings | Self::Recording)
    }
}

impl Document {
    pub fn unresolved(&self) -> Option<&Unresolved> {
        self.variant.as_ref()?.base.as_ref().err()
    }

    /// Its base, if it is a variant and that is sound.
    pub fn base(&self) -> Option<&Arc<Self>> {
        self.variant.as_ref()?.base.as_ref().ok()
    }

    /// The same file as another variant, flattened on a base.
    pub(crate) fn as_variant(&self, variant: Variant, base: Result<Arc<Self>, Unresolved>) -> Self {
        let flattened = base.and_then(|base| Ok((variant.flatten(self.kind, &base)?, base)));
        let (asset, json, base) = match flattened {
            Ok(((asset, json), base)) => (asset, json, Ok(base)),
            Err(why) => {
                let asset = variant.stand_in(self.kind);
                (asset.clone(), json!(asset), Err(why))
            }
        };
        // The library compiles only the assets that are not the very same.
        let asset = if asset == self.asset { self.asset.clone() } else { asset };
        let is_same_file = self.variant.as_ref().is_some_and(|old| old.has_same_file(&variant));
        Self::new(self.kind, self.path.clone(), asset, self.schema.clone())
            .with_variant(Some(Variant { base, ..variant }))
            .with_scan_of(&json)
            .read_from(self.source.clone().filter(|_| is_same_file))
    }
}

impl Project {
    /// The asset that a variant names as its base, whether or not that exists.
    pub fn base_of(&self, key: &Key) -> Option<Key> {
        Some(Key { kind: key.kind, id: self.document(key)?.variant.as_ref()?.based_on.clone() })
    }

    /// A variant's base, that one's base and so on, as far as they are sound.
    pub fn ancestors<'a>(&'a self, key: &Key) -> impl Iterator<Item = Key> + use<'a> {
        let sound_base = |key: &Key| self.document(key)?.base().and(self.base_of(key));
        std::iter::successors(sound_base(key), sound_base)
    }

    /// Whether an asset is another, or a variant of it however indirectly.
    pub fn descends_from(&self, key: &Key, ancestor: &Key) -> bool {
        key == ancestor || self.ancestors(key).any(|base| base == *ancestor)
    }

    /// The assets that name this one as their base.
    pub fn variants_of<'a>(&'a self, base: &'a Key) -> impl Iterator<Item = &'a Key> {
        let names_it = |document: &Document| document.variant.as_ref().is_some_and(|it| it.based_on == base.id);
        self.of_kind(base.kind).filter(move |(_, document)| names_it(document)).map(|(key, _)| key)
    }

    /// The same, with their variants too.
    pub fn descendants<'a>(&'a self, base: &'a Key) -> impl Iterator<Item = &'a Key> {
        let variants = self.of_kind(base.kind).filter(|(_, document)| document.variant.is_some());
        variants.map(|(key, _)| key).filter(move |&key| key != base && self.descends_from(key, base))
    }

    /// Flattens every variant whose base has changed.
    pub(crate) fn resolve_variants(&mut self) {
        self.resolve_variants_with(|_, _, _| None);
    }

    /// The same, and `amend` may give a variant new overrides first. It is told the variant's key and document, and its
    /// base as that now is.
    pub(crate) fn resolve_variants_with(
        &mut self,
        mut amend: impl FnMut(&Key, &Document, Option<&Arc<Document>>) -> Option<Overrides>,
    ) {
        let order = self.variant_order.take().unwrap_or_else(|| self.variants_after_their_bases().into());
        for (key, fault) in order.iter().cloned() {
            let Some(document) = self.document(&key).cloned() else { continue };
            let Some(variant) = &document.variant else { continue };
            let base = match fault {
                Some(fault) => Err(fault),
                None => self.document(&key.kind.key(&variant.based_on)).cloned().ok_or(Unresolved::MissingBase),
            };
            let amended = amend(&key, &document, base.as_ref().ok()).filter(|new| *new != variant.overrides);
            let is_current = match (&variant.base, &base) {
                (Ok(old), Ok(new)) => Arc::ptr_eq(old, new),
                (Err(old), Err(new)) => old == new,
                _ => false,
            };
            if amended.is_some() || !is_current {
                let overrides = amended.unwrap_or_else(|| variant.overrides.clone());
                let resolved = document.as_variant(Variant::new(&variant.based_on, overrides), base);
                self.documents_mut().insert(key, Arc::new(resolved));
            }
        }
        self.variant_order = Some(order);
    }

    /// Every variant, after its base, with what is wrong with its chain of bases.
    fn variants_after_their_bases(&self) -> Vec<(Key, Option<Unresolved>)> {
        let mut waiting = BTreeMap::<Key, Vec<Key>>::new();
        for (key, document) in self.documents() {
            if let Some(variant) = &document.variant {
                waiting.entry(Key { kind: key.kind, id: variant.based_on.clone() }).or_default().push(key.clone());
            }
        }
        let roots = waiting.keys().filter(|base| self.base_of(base).is_none());
        let mut ready: VecDeque<_> = roots.map(|root| (root.clone(), 0)).collect();
        let mut ordered = Vec::new();
        while let Some((base, depth)) = ready.pop_front() {
            for key in waiting.remove(&base).unwrap_or_default() {
                ready.push_back((key.clone(), depth + 1));
                ordered.push((key, (depth == LONGEST_CHAIN).then_some(Unresolved::LongChain)));
            }
        }
        ordered.extend(waiting.into_values().flatten().map(|key| (key, Some(Unresolved::Cycle))));
        ordered
    }
}

/// Takes `based_on` out of an asset's JSON, and gives the variant that the rest stands for. It is none without that field.
pub(crate) fn take_variant(kind: AssetKind, json: &mut Value) -> Result<Option<Variant>, &'static str> {
    let Some(object) = json.as_object_mut().filter(|_| kind.can_be_variant()) else { return Ok(None) };
    match object.shift_remove(BASED_ON) {
        None | Some(Value::Null) => Ok(None),
        Some(Value::String(base)) => {
            Ok(Some(Variant::new(&base, Overrides::new(crate::schema::Shape::of(kind), object.clone()))))
        }
        Some(_) => Err("`based_on` must be the id of another asset, in quotes"),
    }
}
