//! Visiting the names, times and unknown fields of an asset, whether or not its defaults are filled in.

use std::borrow::Cow;

use combowright_runtime::Time;
use serde_json::Value;

use super::{Field, NameKind, Record, Shape};
use crate::{Pointer, Segment};

pub enum Found<'a> {
    Name(NameKind, &'a str),
    /// A name that is the key of a map's entry. The pointer is the entry's.
    Key(NameKind, &'a str),
    Time(Time),
    Template(&'a str),
    /// A field that is in use, and that the first format of a bundle lacks.
    NewerField,
    /// A field that the record does not have.
    Unknown(&'a str, &'static Record),
}

pub struct Visit<'a> {
    pub pointer: &'a Pointer,
    /// The nearest field that holds it.
    pub field: &'static Field,
    /// False inside a field that its siblings make pointless, such as the input of an `auto` transition.
    pub matters: bool,
    pub found: Found<'a>,
}

struct Walker<'a> {
    pointer: Pointer,
    visit: &'a mut dyn FnMut(Visit<'_>),
}

impl Shape {
    pub fn walk(&self, value: &Value, visit: &mut dyn FnMut(Visit<'_>)) {
        if let Some(record) = self.record(value) {
            Walker { pointer: Pointer::default(), visit }.record(record, value, true);
        }
    }
}

impl Walker<'_> {
    fn inside(&mut self, segment: Segment, walk: impl FnOnce(&mut Self)) {
        self.pointer.0.push(segment);
        walk(self);
        self.pointer.0.pop();
    }

    fn found(&mut self, field: &'static Field, matters: bool, found: Found<'_>) {
        (self.visit)(Visit { pointer: &self.pointer, field, matters, found });
    }

    fn record(&mut self, record: &'static Record, value: &Value, matters: bool) {
        let given = value.as_object().into_iter().flatten().map(|(key, child)| (key, record.field(key), child));
        // A name that is left out is an empty one.
        let unnamed = record
            .fields
            .iter()
            .filter(|field| matches!(field.shape, Shape::Name(_)) && value.get(&field.key).is_none());
        for (key, field, child) in
            given.chain(unnamed.filter_map(|field| Some((&field.key, Some(field), field.default.as_ref()?))))
        {
            match (field, record.fields.first()) {
                (Some(field), _) => {
                    let sibling = |key: &str| value.get(key).or_else(|| record.field(key)?.default.as_ref());
                    let matters = matters && field.applies_given(sibling);
                    if field.bundle_format > 1 && field.is_bundled(child) {
                        self.found(field, matters, Found::NewerField);
                    }
                    self.inside(Segment::Key(Cow::Borrowed(&field.key)), |walker| {
                        walker.value(&field.shape, field, child, matters)
                    });
                }
                (None, Some(any)) if record.kind.is_none() || key != "kind" => {
                    self.inside(key.as_str().into(), |walker| walker.found(any, matters, Found::Unknown(key, record)));
                }
                (None, _) => {}
            }
        }
    }

    fn value(&mut self, shape: &Shape, field: &'static Field, value: &Value, matters: bool) {
        match (shape, value) {
            (Shape::Optional(inner), _) => self.value(inner, field, value, matters),
            (Shape::Name(kind), Value::String(name)) => self.found(field, matters, Found::Name(*kind, name)),
            (Shape::TagTest(_), Value::String(name)) => self.found(field, matters, Found::Name(NameKind::Tag, name)),
            (Shape::Template, Value::String(text)) => self.found(field, matters, Found::Template(text)),
            (Shape::Time | Shape::Fire, Value::Number(seconds)) => {
                self.found(field, matters, Found::Time(Time::from_seconds(seconds.as_f64().unwrap_or_default())));
            }
            (Shape::List(item), Value::Array(items)) => {
                for (index, child) in items.iter().enumerate() {
                    self.inside(index.into(), |walker| walker.value(item, field, child, matters));
                }
            }
            (Shape::Map(kind, item), Value::Object(entries)) => {
                for (key, child) in entries {
                    self.inside(key.as_str().into(), |walker| {
                        walker.found(field, matters, Found::Key(*kind, key));
                        walker.value(item, field, child, matters);
                    });
                }
            }
            _ => {
                if let Some(record) = shape.record(value) {
                    self.record(record, value, matters);
                }
            }
        }
    }
}
