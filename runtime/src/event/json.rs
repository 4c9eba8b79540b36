//! How events are written in a trace, with names in place of ids.

use serde_json::{Map, Value, json};

use super::{Origin, TransitionRef};
use crate::assets::{Direction, Pool, Recipient};
use crate::{Id, Kind, Library, TargetId, Time};

/// A field of an event.
pub(crate) trait Traced {
    fn write(&self, key: &str, object: &mut Map<String, Value>, library: &Library);
}

macro_rules! as_serialized {
    ($($type:ty),*) => {$(
        impl Traced for $type {
            fn write(&self, key: &str, object: &mut Map<String, Value>, _: &Library) {
                object.insert(key.into(), json!(self));
            }
        }
    )*};
}

as_serialized!(bool, u32, usize, f64, Time, Direction, Pool, Recipient);

impl<K: Kind> Traced for Id<K> {
    fn write(&self, key: &str, object: &mut Map<String, Value>, library: &Library) {
        object.insert(key.into(), library.name(*self).into());
    }
}

impl Traced for TargetId {
    fn write(&self, key: &str, object: &mut Map<String, Value>, _: &Library) {
        object.insert(key.into(), self.0.into());
    }
}

impl<T: Traced> Traced for Option<T> {
    fn write(&self, key: &str, object: &mut Map<String, Value>, library: &Library) {
        if let Some(value) = self {
            value.write(key, object, library);
        }
    }
}

impl Traced for TransitionRef {
    fn write(&self, key: &str, object: &mut Map<String, Value>, library: &Library) {
        let mut fields = Map::new();
        self.combo.write("combo", &mut fields, library);
        let (from, step) = match self.from {
            Origin::Entry => ("entry", None),
            Origin::AnyStep => ("any_step", None),
            Origin::Step(step) => ("step", Some(step)),
        };
        fields.insert("from".into(), from.into());
        step.write("step", &mut fields, library);
        self.index.write("index", &mut fields, library);
        self.to.write("to", &mut fields, library);
        object.insert(key.into(), fields.into());
    }
}

/// Defines an enum whose variant is written as a word under the field's key, with the variant's own fields beside it.
/// Every variant may gain fields, so none can be built or matched without `..` outside this crate.
macro_rules! traced {
    (
        $(#[$doc:meta])*
        $name:ident { $($(#[$variant_doc:meta])* $variant:ident = $word:literal { $($field:ident: $type:ty),* $(,)? },)* }
    ) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[non_exhaustive]
        #[allow(missing_docs, reason = "a variant's comment explains its fields")]
        pub enum $name {
            $($(#[$variant_doc])* #[non_exhaustive] $variant { $($field: $type),* },)*
        }

        impl $crate::event::json::Traced for $name {
            #[allow(unused_variables, reason = "some of these enums have no fields")]
            fn write(&self, key: &str, object: &mut serde_json::Map<String, serde_json::Value>, library: &$crate::Library) {
                match self {$(
                    Self::$variant { $($field),* } => {
                        object.insert(key.into(), $word.into());
                        $($field.write(stringify!($field), object, library);)*
                    }
                )*}
            }
        }
    };
}

/// Defines an enum that is written as a word.
macro_rules! words {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident = $word:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        #[serde(rename_all = "snake_case")]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$variant_doc])* $variant,)*
        }

        impl $name {
            /// The word that stands for it in a trace.
            pub fn word(self) -> &'static str {
                match self {
                    $(Self::$variant => $word,)*
                }
            }
        }

        impl $crate::event::json::Traced for $name {
            fn write(&self, key: &str, object: &mut serde_json::Map<String, serde_json::Value>, _: &$crate::Library) {
                object.insert(key.into(), self.word().into());
            }
        }
    };
}

pub(super) use {traced, words};
