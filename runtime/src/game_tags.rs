//! Tags that the game puts on someone, which no asset need mention.

use crate::{Library, TagId, TagName};
use serde::{Deserialize, Serialize};
use thin_vec::ThinVec;

/// Each tag by name, with the nearest tag that the library knows.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct GameTags(ThinVec<(TagName, Option<TagId>)>);

/// A tag's letters in lower case, without an allocation.
pub(crate) fn lower_case(tag: &str) -> impl Iterator<Item = char> {
    tag.chars().flat_map(char::to_lowercase)
}

impl GameTags {
    /// Tags of these names, which must all differ.
    pub fn named<'a>(library: &Library, names: impl Iterator<Item = &'a str>) -> Self {
        Self(names.map(|name| (name.into(), library.nearest_tag(name))).collect())
    }

    pub fn add(&mut self, library: &Library, tag: &TagName) {
        self.remove(tag);
        self.0.push((tag.clone(), library.nearest_tag(tag)));
    }

    pub fn remove(&mut self, tag: &str) {
        self.0.retain(|(name, _)| !lower_case(name).eq(lower_case(tag)));
    }

    pub fn ids(&self) -> impl Iterator<Item = TagId> {
        self.0.iter().filter_map(|&(_, id)| id)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(name, _)| name.as_str())
    }
}
