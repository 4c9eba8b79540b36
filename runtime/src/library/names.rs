//! The interner: names to ids and back, with the tag hierarchy and the attribute limits.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::name::TABLES;
use crate::name::sealed::Sealed;
use crate::{AttributeId, Id, Kind, Name, TagId, builtin, kind};

/// How many levels of a tag count as its parents. Each is interned, so the cost grows with the square of this.
const TAG_DEPTH: usize = 64;

pub(super) fn parent_of(tag: &str) -> Option<&str> {
    tag.match_indices('.').take(TAG_DEPTH).last().map(|(dot, _)| &tag[..dot])
}

/// A game asks for tags in every frame, so a name of ordinary length and letters is lowered without an allocation.
fn find_in_lower_case<'a>(ids: &'a FxHashMap<Arc<str>, usize>, name: &str) -> Option<&'a usize> {
    if !name.is_ascii() {
        return ids.get(name.to_lowercase().as_str());
    }
    let mut letters = SmallVec::<[u8; 128]>::from_slice(name.as_bytes());
    letters.make_ascii_lowercase();
    ids.get(str::from_utf8(&letters).ok()?)
}

#[derive(Clone, Debug, Default)]
struct Table {
    names: Vec<Arc<str>>,
    ids: FxHashMap<Arc<str>, usize>,
}

#[derive(Clone, Debug, Default)]
struct Tables {
    tables: [Table; TABLES],
    tag_parents: Vec<Option<TagId>>,
    /// By attribute.
    limits: Vec<Limits>,
}

/// The attributes that one attribute is paired with.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Limits {
    /// For `X`, this is `MaxX`.
    pub maximum: Option<AttributeId>,
    /// For `MaxX`, this is `X`.
    pub limited: Option<AttributeId>,
}

/// All of a library's names. They are only ever added, so an id keeps its meaning when an asset is recompiled.
#[derive(Clone, Debug)]
pub(crate) struct Names(Arc<Tables>);

impl Names {
    pub fn new() -> Self {
        let mut names = Self(Arc::default());
        // The built-ins take the first ids, ahead of their own parents.
        for tag in builtin::TAGS {
            names.add::<kind::Tag>(tag);
        }
        for (index, tag) in builtin::TAGS.iter().enumerate() {
            names.add_parents(Id::new(index), tag);
        }
        for attribute in builtin::ATTRIBUTES {
            names.intern_text::<kind::Attribute>(attribute);
        }
        names
    }

    pub fn find<K: Kind>(&self, name: &str) -> Option<Id<K>> {
        let ids = &self.0.tables[K::TABLE].ids;
        let index = if K::TABLE == kind::Tag::TABLE { find_in_lower_case(ids, name) } else { ids.get(name) };
        index.map(|&index| Id::new(index))
    }

    /// The interned copy of a text, if there is one with just these letters.
    pub fn shared<K: Kind>(&self, name: &str) -> Option<&Arc<str>> {
        let id = self.find::<K>(name)?;
        self.0.tables[K::TABLE].names.get(id.index()).filter(|shared| ***shared == *name)
    }

    pub fn text<K: Kind>(&self, id: Id<K>) -> &str {
        self.0.tables[K::TABLE].names.get(id.index()).map_or("", |name| name)
    }

    pub fn intern<K: Kind>(&mut self, name: &Name<K>) -> Id<K> {
        self.intern_text(name)
    }

    pub fn intern_all<K: Kind>(&mut self, names: &[Name<K>]) -> Vec<Id<K>> {
        names.iter().map(|name| self.intern(name)).collect()
    }

    pub fn intern_some<K: Kind>(&mut self, name: &Option<Name<K>>) -> Option<Id<K>> {
        name.as_ref().map(|name| self.intern(name))
    }

    pub fn all(&self) -> [&[Arc<str>]; TABLES] {
        self.0.tables.each_ref().map(|table| &table.names[..])
    }

    #[inline]
    pub fn parent(&self, tag: TagId) -> Option<TagId> {
        self.0.tag_parents.get(tag.index()).copied().flatten()
    }

    #[inline]
    pub fn limits(&self, attribute: AttributeId) -> Limits {
        self.0.limits.get(attribute.index()).copied().unwrap_or_default()
    }

    fn intern_text<K: Kind>(&mut self, name: &str) -> Id<K> {
        if let Some(id) = self.find(name) {
            return id;
        }
        let id = self.add::<K>(name);
        if K::TABLE == kind::Tag::TABLE {
            self.add_parents(Id::new(id.index()), name);
        } else if K::TABLE == kind::Attribute::TABLE {
            self.add_limits(Id::new(id.index()), name);
        }
        id
    }

    /// Pairs a new attribute with its maximum, and with the attribute whose maximum it is.
    fn add_limits(&mut self, new: AttributeId, name: &str) {
        let maximum: Option<AttributeId> = self.find(&format!("Max{name}"));
        let limited: Option<AttributeId> = name.strip_prefix("Max").and_then(|rest| self.find(rest));
        let limits = &mut Arc::make_mut(&mut self.0).limits;
        limits.push(Limits { maximum, limited });
        if let Some(maximum) = maximum {
            limits[maximum.index()].limited = Some(new);
        }
        if let Some(limited) = limited {
            limits[limited.index()].maximum = Some(new);
        }
    }

    fn add<K: Kind>(&mut self, name: &str) -> Id<K> {
        let tables = Arc::make_mut(&mut self.0);
        let name: Arc<str> = name.into();
        let key = if K::TABLE == kind::Tag::TABLE {
            tables.tag_parents.push(None);
            name.to_lowercase().into()
        } else {
            name.clone()
        };
        let table = &mut tables.tables[K::TABLE];
        table.ids.insert(key, table.names.len());
        table.names.push(name);
        Id::new(table.names.len() - 1)
    }

    fn add_parents(&mut self, mut child: TagId, mut name: &str) {
        while let Some(parent_name) = parent_of(name) {
            let known = self.find(parent_name);
            let parent = known.unwrap_or_else(|| self.add(parent_name));
            Arc::make_mut(&mut self.0).tag_parents[child.index()] = Some(parent);
            if known.is_some() {
                return;
            }
            child = parent;
            name = parent_name;
        }
    }
}
