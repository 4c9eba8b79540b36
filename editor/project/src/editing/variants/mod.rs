//! Working with variants: which values are inherited, reverting them, and passing them up to the base.

mod family;
mod followers;

use serde_json::Value;

pub use self::family::{Factors, Family, wielder};
pub use self::followers::Followers;
use crate::document::Lookup;
use crate::{Edit, Key, Place, Project};

/// Where a variant's value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// It follows the base.
    Inherited,
    /// The variant overrides it, or something inside it.
    Overridden,
    /// It equals the base's, but does not follow it: it stands in a list that the variant overrides as a whole.
    Copied,
}

impl Project {
    /// It is none unless the place is in a variant with a sound base.
    pub fn origin(&self, place: &Place) -> Option<Origin> {
        let document = self.document(&place.key)?;
        let overrides = &document.variant.as_ref()?.overrides;
        let of_base = place.pointer.get(document.base()?.json());
        Some(match overrides.lookup(&place.pointer) {
            _ if place.pointer.segments().is_empty() && !overrides.as_object().is_empty() => Origin::Overridden,
            Lookup::Nothing if of_base.is_some() => Origin::Inherited,
            Lookup::InsideList if of_base == self.value(place) => Origin::Copied,
            // The variant has added the object that holds it.
            Lookup::Nothing => Origin::Copied,
            Lookup::Entry(_) | Lookup::InsideList => Origin::Overridden,
        })
    }

    pub fn is_inherited(&self, place: &Place) -> bool {
        self.origin(place) == Some(Origin::Inherited)
    }

    pub fn is_overridden(&self, place: &Place) -> bool {
        self.origin(place) == Some(Origin::Overridden)
    }

    /// Whether an ability has its animation from its base. It is then the base that is kept in step with the animation.
    pub fn inherits_animation(&self, ability: &Key) -> bool {
        let has_source = self.ability(&ability.id).is_some_and(|ability| ability.montage.source.is_some());
        let montage = ability.at("montage");
        self.is_inherited(&if has_source { montage.at("source") } else { montage.at("clip") })
    }

    /// Each value that a variant replaces, adds or removes.
    pub fn overrides_of(&self, key: &Key) -> Vec<Place> {
        let Some(document) = self.document(key) else { return Vec::new() };
        let Some((variant, base)) = document.variant.as_ref().zip(document.base()) else { return Vec::new() };
        variant.overrides.pointers(base.json()).into_iter().map(|pointer| Place { key: key.clone(), pointer }).collect()
    }

    /// The same place in a variant's base.
    pub fn in_base(&self, place: &Place) -> Option<Place> {
        Some(Place { key: self.ancestors(&place.key).next()?, pointer: place.pointer.clone() })
    }

    /// The edit that gives an overridden place its base's value.
    pub fn revert(&self, place: &Place) -> Option<Edit> {
        let place = self.shared_with_base(place)?;
        let overrides = &self.document(&place.key)?.variant.as_ref()?.overrides;
        Some(match overrides.lookup(&place.pointer) {
            Lookup::InsideList => put(&place, self.value(&place), self.value(&self.in_base(&place)?)),
            _ => Edit::Revert(place),
        })
    }

    /// The edit that makes an override the base's value, which the variant then inherits.
    pub fn apply_to_base(&self, place: &Place) -> Option<Edit> {
        let place = self.shared_with_base(place)?;
        let in_base = self.in_base(&place)?;
        let to_base = put(&in_base, self.value(&in_base), self.value(&place));
        // Inside a list, the variant goes on overriding that list for as long as anything else in it differs.
        let after = self.edited(&to_base).ok()?;
        let is_same = |place: &Place| after.in_base(place).is_some_and(|base| after.value(&base) == after.value(place));
        let overrides = after.overrides_of(&place.key).into_iter();
        let settled = overrides.filter(|own| (own.is_within(&place) || place.is_within(own)) && is_same(own));
        Some([to_base].into_iter().chain(settled.map(Edit::Revert)).collect())
    }

    /// An overridden place, or the nearest that holds it and whose own holder the base has too.
    fn shared_with_base(&self, place: &Place) -> Option<Place> {
        let has_holder = |place: &Place| {
            let holder = place.parent().and_then(|parent| self.value(&self.in_base(&parent)?));
            place.parent().is_none() || holder.is_some_and(|holder| holder.is_object() || holder.is_array())
        };
        std::iter::successors(Some(place.clone()), Place::parent).find(has_holder).filter(|it| self.is_overridden(it))
    }

    /// The edit that deletes a base, after writing what its variants had from it into their own files. If the base is
    /// itself a variant, they take its base.
    pub fn delete_keeping_variants(&self, base: &Key) -> Edit {
        let next_base = self.ancestors(base).next().map(|key| key.id.to_string());
        let flatten = self.variants_of(base).map(|variant| Edit::SetBase(variant.clone(), next_base.clone()));
        flatten.chain([Edit::Delete(base.clone())]).collect()
    }
}

/// The edit that changes a place from one value to another. Either may be absent, as an item of a shorter list is.
fn put(place: &Place, old: Option<&Value>, new: Option<&Value>) -> Edit {
    let is_item = place.pointer.segments().last().is_some_and(|last| last.index().is_some());
    match (old, new, place.parent()) {
        (_, None, _) => Edit::Remove(place.clone()),
        (None, Some(new), Some(list)) if is_item => Edit::Push(list, new.clone()),
        (_, Some(new), _) => Edit::Set(place.clone(), new.clone()),
    }
}
