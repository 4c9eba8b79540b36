//! The shortest JSON that says the same: no defaults, and whole numbers without a point.

use serde_json::{Map, Value};

use super::Shape;

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// Unknown fields are kept.
    Project,
    /// Unknown fields, and those that only the editor reads, are dropped.
    Bundle,
}

impl Shape {
    pub fn prune(&self, value: &Value, purpose: Purpose) -> Value {
        if let (Some(record), Value::Object(object)) = (self.record(value), value) {
            let mut pruned = Map::new();
            for (key, child) in object {
                let kept = match record.field(key) {
                    Some(field)
                        if field.default.as_ref() == Some(child)
                            || (field.editor_only && purpose == Purpose::Bundle) =>
                    {
                        None
                    }
                    // With what is dropped from inside it, a record may have come to say nothing.
                    Some(field) => Some(field.shape.prune(child, purpose)).filter(|pruned| {
                        !(field.default.as_ref().is_some_and(Value::is_object)
                            && pruned.as_object().is_some_and(Map::is_empty))
                    }),
                    None => {
                        (purpose == Purpose::Project || (key == "kind" && record.kind.is_some())).then(|| child.clone())
                    }
                };
                pruned.extend(kept.map(|kept| (key.clone(), kept)));
            }
            return pruned.into();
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
