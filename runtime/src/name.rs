//! Typed names, as assets and inputs hold them, and the interned ids that a library turns them into.

use std::borrow::Borrow;
use std::fmt;
use std::marker::PhantomData;
use std::num::NonZeroU32;
use std::ops::Deref;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// What a [`Name`] or an [`Id`] refers to. The kinds are in [`kind`].
pub trait Kind: sealed::Sealed + Copy + Default + Ord + std::hash::Hash + fmt::Debug + 'static {
    /// The kind in a word, as messages and schemas give it.
    const WORD: &'static str;
}

pub(crate) mod sealed {
    pub trait Sealed {
        /// Which of a library's name tables holds this kind.
        const TABLE: usize;
    }
}

pub(crate) const TABLES: usize = 11;

macro_rules! kinds {
    ($($table:literal $kind:ident $word:literal, $name:ident, $id:ident;)*) => {
        /// Markers for what names and ids refer to.
        pub mod kind {$(
            #[doc = concat!("Marks ", $word, " names and ids.")]
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
            pub struct $kind;

            impl super::sealed::Sealed for $kind {
                const TABLE: usize = $table;
            }

            impl super::Kind for $kind {
                const WORD: &'static str = $word;
            }
        )*}
        $(
            #[doc = concat!("The name of one ", $word, ".")]
            pub type $name = Name<kind::$kind>;
            #[doc = concat!("The interned id of one ", $word, ".")]
            pub type $id = Id<kind::$kind>;
        )*
    };
}

kinds! {
    0 Ability "ability", AbilityName, AbilityId;
    1 Combo "combo", ComboName, ComboId;
    2 Augment "augment", AugmentName, AugmentId;
    3 Effect "effect", EffectName, EffectId;
    4 Character "character", CharacterName, CharacterId;
    5 Weapon "weapon", WeaponName, WeaponId;
    6 Input "input", InputName, InputId;
    7 Attribute "attribute", AttributeName, AttributeId;
    8 Tag "tag", TagName, TagId;
    9 Node "node", NodeName, NodeId;
    10 Label "label", LabelName, LabelId;
}

/// A name as it is written in files. Cloning one does not allocate.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Name<K>(Arc<str>, #[serde(skip)] PhantomData<K>);

impl<K> Name<K> {
    pub(crate) fn sharing(text: Arc<str>) -> Self {
        Self(text, PhantomData)
    }

    /// The name's text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl<K> From<&str> for Name<K> {
    fn from(text: &str) -> Self {
        Self(text.into(), PhantomData)
    }
}

impl<K> Deref for Name<K> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl<K> Borrow<str> for Name<K> {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl<K> fmt::Display for Name<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<K> fmt::Debug for Name<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A name interned in one [`Library`](crate::Library), which gives its text back.
///
/// Ids have no order: their numbers depend on how the library was built, and no outcome may.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
// It holds one more than its index, so that an optional id takes no more room than an id.
pub struct Id<K>(NonZeroU32, PhantomData<K>);

impl<K> Id<K> {
    #[inline]
    pub(crate) const fn new(index: usize) -> Self {
        Self(NonZeroU32::MIN.saturating_add(index as u32), PhantomData)
    }

    #[inline]
    pub(crate) const fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

impl<K> Serialize for Id<K> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u32(self.0.get() - 1)
    }
}

impl<'de, K> Deserialize<'de> for Id<K> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        u32::deserialize(deserializer).map(|index| Self::new(index as usize))
    }
}

impl<K: Kind> fmt::Debug for Id<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}#{}", K::WORD, self.index())
    }
}
