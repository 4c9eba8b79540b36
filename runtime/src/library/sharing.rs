//! Which abilities a shared augment goes on, and which augments can share an ability.

use super::query::TagQueryDef;
use crate::assets::TagQuery;
use crate::{AbilityId, AugmentId, Library};

impl Library {
    /// Whether an ability's owned tags pass a query, such as the `on` of a shared augment.
    pub fn ability_matches(&self, ability: AbilityId, query: &TagQuery) -> bool {
        let owned = &self.abilities[ability].owned;
        let query = TagQueryDef::with_ids(query, &mut |tag| self.id(tag));
        query.test(&|wanted| owned.iter().any(|&tag| self.tag_is(tag, wanted))).passes
    }

    /// Whether either of two augments excludes the other.
    pub fn augments_conflict(&self, one: AugmentId, other: AugmentId) -> bool {
        one != other && (self.augments[one].excludes.contains(&other) || self.augments[other].excludes.contains(&one))
    }
}
