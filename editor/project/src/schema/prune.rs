//! The shortest JSON that says the same: no defaults, and whole numbers without a point.

use serde_json::{Map, Value};

use super::{Field, Record, Shape};

/// What the JSON is written for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// Unknown fields are kept.
    Project,
    /// Unknown fields, and those that only the editor reads, are dropped.
    Bundle,
}

impl Record {
    fn prune(&self, object: &Map<String, Value>, purpose: Purpose) -> Value {
        let mut pruned = Map::new();
        for (key, value) in object {
            let is_kind = key == "kind" && self.kind.is_some();
            let kept = match self.field(key) {
                Some(field) => field.prune(value, purpose),
                None if is_kind || purpose == Purpose::Project => Some(value.clone()),
                None => None,
            };
            if let Some(kept) = kept {
                pruned.insert(key.clone(), kept);
            }
        }
        pruned.into()
    }
}

impl Field {
    /// Whether a bundle would hold the field, given its value as a file has it.
    pub(super) fn is_bundled(&self, value: &Value) -> bool {
        let is_default = self.default.as_ref().is_some_and(|default| whole(default) == whole(value));
        !is_default && self.prune(value, Purpose::Bundle).is_some()
    }

    /// The field's value at its shortest, or `None` if the field can be left out.
    fn prune(&self, value: &Value, purpose: Purpose) -> Option<Value> {
        if self.default.as_ref() == Some(value) || (self.editor_only && purpose == Purpose::Bundle) {
            return None;
        }
        let pruned = self.shape.prune(value, purpose);
        // With what is dropped from inside it, a record may have come to say nothing.
        let says_nothing =
            self.default.as_ref().is_some_and(Value::is_object) && pruned.as_object().is_some_and(Map::is_empty);
        (!says_nothing).then_some(pruned)
    }
}

impl Shape {
    /// A value of this shape at its shortest.
    pub fn prune(&self, value: &Value, purpose: Purpose) -> Value {
        if let (Some(record), Value::Object(object)) = (self.record(value), value) {
            return record.prune(object, purpose);
        }
        match (self, value) {
            (Self::Json, _) => value.clone(),
            (Self::Optional(inner), _) => inner.prune(value, purpose),
            (Self::List(item), Value::Array(items)) => items.iter().map(|child| item.prune(child, purpose)).collect(),
            (Self::Position, Value::Array(items)) => items.iter().map(whole).collect(),
            (Self::Map(_, item), Value::Object(entries)) => {
                entries.iter().map(|(key, child)| (key.clone(), item.prune(child, purpose))).collect()
            }
            _ => whole(value),
        }
    }
}

fn whole(value: &Value) -> Value {
    const EXACT: f64 = 1e15;
    value
        .as_f64()
        .filter(|number| number.fract() == 0.0 && number.abs() < EXACT)
        .map_or_else(|| value.clone(), |number| (number as i64).into())
}
