//! An event's fields as a trace has them, with names in place of ids, and the macros that define events.

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::{Cast, Event, TransitionRef, TransitionSource};
use crate::assets::{Direction, Pool, Recipient};
use crate::{Id, Kind, Library, TargetId, Time};

/// The value of one field of an event, as [`Event::visit_fields`] gives it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum FieldValue<'a> {
    /// A name, or one of the runtime's words.
    Text(&'a str),
    /// Yes or no.
    Bool(bool),
    /// A count, an index or a target's id.
    Integer(u64),
    /// An amount, or a time in seconds.
    Number(f64),
    /// A transition, which a trace writes as an object.
    Transition(TransitionRef),
}

/// Is called with each field's name and value.
pub(crate) type Visitor<'a, 'v> = dyn FnMut(&'static str, FieldValue<'a>) + 'v;

/// Something that an event holds, which a trace shows as any number of fields.
pub(crate) trait TraceField {
    fn visit<'a>(&self, key: &'static str, library: &'a Library, visit: &mut Visitor<'a, '_>);
}

/// Implements [`TraceField`] for types that are one field and need no library.
macro_rules! simple_fields {
    ($($type:ty => $to_value:expr;)*) => {$(
        impl TraceField for $type {
            fn visit<'a>(&self, key: &'static str, _: &'a Library, visit: &mut Visitor<'a, '_>) {
                let to_value: fn($type) -> FieldValue<'static> = $to_value;
                visit(key, to_value(*self));
            }
        }
    )*};
}

simple_fields! {
    bool => FieldValue::Bool;
    f64 => FieldValue::Number;
    u32 => |count| FieldValue::Integer(count.into());
    usize => |index| FieldValue::Integer(index as u64);
    TargetId => |target| FieldValue::Integer(target.0);
    Time => |time| FieldValue::Number(time.shortest_seconds());
    TransitionRef => FieldValue::Transition;
    Direction => |direction| FieldValue::Text(direction_word(direction));
    Pool => |pool| FieldValue::Text(pool_word(pool));
    Recipient => |recipient| FieldValue::Text(recipient_word(recipient));
}

fn direction_word(direction: Direction) -> &'static str {
    match direction {
        Direction::Neutral => "neutral",
        Direction::Forward => "forward",
        Direction::Back => "back",
        Direction::Left => "left",
        Direction::Right => "right",
        Direction::ForwardLeft => "forward_left",
        Direction::ForwardRight => "forward_right",
        Direction::BackLeft => "back_left",
        Direction::BackRight => "back_right",
    }
}

fn pool_word(pool: Pool) -> &'static str {
    match pool {
        Pool::Fixed => "fixed",
        Pool::Temp => "temp",
        Pool::Shared => "shared",
    }
}

fn recipient_word(recipient: Recipient) -> &'static str {
    match recipient {
        Recipient::Character => "character",
        Recipient::Target => "target",
    }
}

impl<K: Kind> TraceField for Id<K> {
    fn visit<'a>(&self, key: &'static str, library: &'a Library, visit: &mut Visitor<'a, '_>) {
        visit(key, FieldValue::Text(library.name(*self)));
    }
}

impl<T: TraceField> TraceField for Option<T> {
    fn visit<'a>(&self, key: &'static str, library: &'a Library, visit: &mut Visitor<'a, '_>) {
        if let Some(value) = self {
            value.visit(key, library, visit);
        }
    }
}

/// Serializes an event or a field with the names that a library gives its ids.
pub(super) struct Named<'a, T>(pub T, pub &'a Library);

impl Serialize for Named<'_, (&Event, &Cast)> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self((event, cast), library) = *self;
        let mut object = serializer.serialize_map(None)?;
        let mut result = Ok(());
        cast.visit_fields(event, library, |key, value| {
            if result.is_ok() {
                result = object.serialize_entry(key, &Named(value, library));
            }
        });
        result?;
        object.end()
    }
}

impl Serialize for Named<'_, FieldValue<'_>> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            FieldValue::Text(text) => serializer.serialize_str(text),
            FieldValue::Bool(is_so) => serializer.serialize_bool(is_so),
            FieldValue::Integer(integer) => serializer.serialize_u64(integer),
            FieldValue::Number(number) => serializer.serialize_f64(number),
            FieldValue::Transition(transition) => Named(transition, self.1).serialize(serializer),
        }
    }
}

impl Serialize for Named<'_, TransitionRef> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(transition, library) = *self;
        let mut object = serializer.serialize_map(None)?;
        object.serialize_entry("combo", library.name(transition.combo))?;
        match transition.from {
            TransitionSource::Entry => object.serialize_entry("from", "entry")?,
            TransitionSource::AnyStep => object.serialize_entry("from", "any_step")?,
            TransitionSource::Step(step) => {
                object.serialize_entry("from", "step")?;
                object.serialize_entry("step", library.name(step))?;
            }
        }
        object.serialize_entry("index", &transition.index)?;
        object.serialize_entry("to", library.name(transition.to))?;
        object.end()
    }
}

/// Defines an enum whose variant a trace shows as a word under the field's key, followed by the variant's fields.
/// Fields after `untraced` are left out of the trace. Every variant may gain fields, so none can be built or matched
/// without `..` outside this crate.
macro_rules! trace_enum {
    (
        $(#[$doc:meta])*
        $name:ident {$(
            $(#[$variant_doc:meta])*
            $variant:ident = $word:literal { $($(#[$field_doc:meta])* $field:ident: $type:ty),* $(,)? }
            $(untraced { $untraced:ident: $untraced_type:ty })?,
        )*}
    ) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[non_exhaustive]
        #[allow(missing_docs, reason = "a variant's comment explains its fields")]
        pub enum $name {$(
            $(#[$variant_doc])*
            #[non_exhaustive]
            $variant { $($(#[$field_doc])* $field: $type,)* $($untraced: $untraced_type)? },
        )*}

        impl $name {
            /// The word that stands for it in a trace.
            pub fn word(&self) -> &'static str {
                match self {
                    $(Self::$variant { .. } => $word,)*
                }
            }
        }

        impl $crate::event::fields::TraceField for $name {
            fn visit<'a>(
                &self,
                key: &'static str,
                library: &'a $crate::Library,
                visit: &mut $crate::event::fields::Visitor<'a, '_>,
            ) {
                match self {$(
                    Self::$variant { $($field,)* .. } => {
                        visit(key, $crate::FieldValue::Text($word));
                        $($crate::event::fields::TraceField::visit($field, stringify!($field), library, visit);)*
                    }
                )*}
            }
        }
    };
}

/// Defines an enum that a trace shows as a word.
macro_rules! word_enum {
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

        impl $crate::event::fields::TraceField for $name {
            fn visit<'a>(
                &self,
                key: &'static str,
                _: &'a $crate::Library,
                visit: &mut $crate::event::fields::Visitor<'a, '_>,
            ) {
                visit(key, $crate::FieldValue::Text(self.word()));
            }
        }
    };
}

pub(super) use {trace_enum, word_enum};

#[cfg(test)]
mod tests {
    use serde_aux::serde_introspection::serde_introspect;
    use serde_json::{from_value, json};

    use super::*;

    #[test]
    fn a_trace_has_the_same_words_as_the_files() {
        for &word in serde_introspect::<Direction>() {
            assert_eq!(direction_word(from_value(json!(word)).unwrap()), word);
        }
        for &word in serde_introspect::<Pool>() {
            assert_eq!(pool_word(from_value(json!(word)).unwrap()), word);
        }
        for &word in serde_introspect::<Recipient>() {
            assert_eq!(recipient_word(from_value(json!(word)).unwrap()), word);
        }
    }
}
