//! An asset as a row of a data table. Every field is present, and none is null.

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};

use super::{POOLS, exported, member, pascal, pool};
use crate::Key;
use crate::schema::{Definition, NameKind, Record, Shape};

/// Whether rows of this type can hold conditions or tag queries.
pub(super) fn has_pools(definition: Definition) -> bool {
    ["Combo", "Augment"].contains(&definition.name())
}

pub(super) fn row(key: &Key, definition: Definition, asset: &Value) -> Value {
    let (mut pools, name) = (Pools::default(), if key.id.is_empty() { "Settings" } else { &key.id });
    let mut row = Map::from_iter([("Name".into(), name.into())]);
    row.extend(pools.members(definition, asset));
    row.extend(
        POOLS
            .iter()
            .zip(pools.0)
            .filter(|_| has_pools(definition))
            .map(|((_, list), items)| (list.to_string(), items.into())),
    );
    row.into()
}

#[derive(Default)]
struct Pools([Vec<Value>; 2]);

fn tag(name: &str) -> Value {
    json!({ "TagName": if name.is_empty() { "None" } else { name } })
}

impl Pools {
    fn fields(&mut self, record: &Record, value: &Value) -> Map<String, Value> {
        let mut members = Map::new();
        let action = record.actions.iter().find(|action| value.get(&action.key).is_some()).or(record.actions.first());
        members.extend(action.map(|action| ("Kind".into(), pascal(&action.key).into())));
        for field in exported(record) {
            let value = &value[&field.key];
            members.extend(
                matches!(field.shape, Shape::Optional(_))
                    .then(|| (format!("bHas{}", member(field)), (!value.is_null()).into())),
            );
            members.insert(member(field), self.value(&field.shape, value));
        }
        members
    }

    fn members(&mut self, definition: Definition, value: &Value) -> Map<String, Value> {
        let records = definition.records();
        if let [record] = records {
            return self.fields(record, value);
        }
        let kind = |record: &Record| pascal(record.kind.as_deref().unwrap_or_default());
        let mut members =
            Map::from_iter([("Kind".into(), definition.record(value).or(records.first()).map(kind).into())]);
        for record in records {
            members.insert(
                kind(record),
                self.fields(record, if value["kind"] == json!(record.kind) { value } else { &Value::Null }).into(),
            );
        }
        members
    }

    /// An empty query is no constraint, where the engine's own matches nothing. So it is left out, and is never one of those.
    fn record(&mut self, definition: Definition, value: &Value) -> Value {
        let Some(index) = pool(definition) else { return self.members(definition, value).into() };
        if value.as_object().is_none_or(|fields| fields.values().all(|list| *list == json!([]))) {
            return json!(-1);
        }
        let members = self.members(definition, value);
        self.0[index].push(members.into());
        json!(self.0[index].len() - 1)
    }

    /// Null gives what the header's structs start as.
    fn value(&mut self, shape: &Shape, value: &Value) -> Value {
        let (text, items) = (value.as_str().unwrap_or_default(), value.as_array().map_or(&[][..], Vec::as_slice));
        match shape {
            Shape::Bool => json!(*value == true),
            Shape::Integer { .. } => json!(value.as_i64().or(value.as_u64().map(u64::cast_signed)).unwrap_or_default()),
            Shape::Number | Shape::Time => json!(value.as_f64().unwrap_or_default()),
            Shape::Name(NameKind::Tag) => tag(text),
            Shape::List(item) if matches!(**item, Shape::Name(NameKind::Tag)) => {
                let names = || items.iter().filter_map(Value::as_str);
                let parents: BTreeSet<_> =
                    names().flat_map(|name| name.match_indices('.').map(move |(end, _)| &name[..end])).collect();
                json!({ "GameplayTags": names().map(tag).collect::<Value>(), "ParentTags": parents.into_iter().map(tag).collect::<Value>() })
            }
            Shape::List(item) => items.iter().map(|child| self.value(item, child)).collect(),
            Shape::Optional(inner) => self.value(inner, value),
            Shape::Choice(choices) => json!(pascal(
                value.as_str().or(choices.first().map(|choice| choice.value.as_str())).unwrap_or_default()
            )),
            Shape::Map(kind, item) => {
                let entries = value.as_object().into_iter().flatten();
                entries.map(|(key, child)| json!({ "Key": self.value(&Shape::Name(*kind), &json!(key)), "Value": self.value(item, child) })).collect()
            }
            Shape::Fire => {
                json!({ "Mode": pascal(value.as_str().unwrap_or("at")), "At": value.as_f64().unwrap_or_default() })
            }
            Shape::TagTest(query) => json!({ "Tag": tag(text), "Query": self.record(*query, value) }),
            Shape::Bindable(binding) if value.is_number() => self.record(*binding, &json!({ "value": value })),
            Shape::Record(definition) | Shape::Bindable(definition) => self.record(*definition, value),
            Shape::Json | Shape::Position => json!(value.to_string()),
            Shape::Line | Shape::Paragraph | Shape::Template | Shape::Model | Shape::Clip | Shape::Name(_) => {
                json!(text)
            }
        }
    }
}
