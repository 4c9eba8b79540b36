//! An asset as a row of a data table. Every field is present, and none is null.

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};

use super::row_names::RowNames;
use super::soft_paths::soft_path;
use super::{ID_MEMBER, POOLS, exported_fields, has_pools, member_name, pascal_case, pool_index};
use crate::Key;
use crate::schema::{Definition, NameKind, Record, Shape};

/// Makes an asset's row, and adds to `notes` what the engine will not keep of it.
pub(super) fn row(
    key: &Key,
    definition: Definition,
    asset: &Value,
    row_names: &RowNames,
    notes: &mut Vec<String>,
) -> Value {
    let name = if key.id.is_empty() { "Settings" } else { row_names.get(key.kind, &key.id) };
    let mut writer = RowWriter { row_names, pools: Default::default(), foreign_paths: Vec::new() };
    let mut row = Map::new();
    row.insert("Name".into(), name.into());
    row.insert(ID_MEMBER.into(), (*key.id).into());
    row.extend(writer.members(definition, asset));
    if has_pools(definition) {
        for (pool, items) in POOLS.into_iter().zip(writer.pools) {
            row.insert(pool.member.into(), items.into());
        }
    }
    for path in writer.foreign_paths {
        notes.push(format!("{key}: Unreal will drop the path \"{path}\". Its paths are like /Game/Folder/Asset.Asset"));
    }
    row.into()
}

/// Converts the values of one row.
struct RowWriter<'a> {
    row_names: &'a RowNames,
    /// The conditions and the queries that the row has referred to so far.
    pools: [Vec<Value>; 2],
    /// The engine paths so far that are not Unreal's.
    foreign_paths: Vec<String>,
}

fn tag(name: &str) -> Value {
    json!({ "TagName": if name.is_empty() { "None" } else { name } })
}

fn tag_container(tags: &[Value]) -> Value {
    let names = || tags.iter().filter_map(Value::as_str);
    let parents: BTreeSet<_> =
        names().flat_map(|name| name.match_indices('.').map(move |(end, _)| &name[..end])).collect();
    let own_tags: Value = names().map(tag).collect();
    let parent_tags: Value = parents.into_iter().map(tag).collect();
    json!({ "GameplayTags": own_tags, "ParentTags": parent_tags })
}

impl RowWriter<'_> {
    fn fields(&mut self, record: &Record, value: &Value) -> Map<String, Value> {
        let mut members = Map::new();
        let action = record.actions.iter().find(|action| value.get(&action.key).is_some()).or(record.actions.first());
        if let Some(action) = action {
            members.insert("Kind".into(), pascal_case(&action.key).into());
        }
        for field in exported_fields(record) {
            let value = &value[&field.key];
            if matches!(field.shape, Shape::Optional(_)) {
                members.insert(format!("bHas{}", member_name(field)), json!(!value.is_null()));
            }
            members.insert(member_name(field), self.value(&field.shape, value));
        }
        members
    }

    /// Converts a value that is one of several records to its kind, and a member for each kind.
    fn members(&mut self, definition: Definition, value: &Value) -> Map<String, Value> {
        let records = definition.records();
        if let [record] = records {
            return self.fields(record, value);
        }
        let kind = |record: &Record| pascal_case(record.kind.as_deref().unwrap_or_default());
        let mut members =
            Map::from_iter([("Kind".into(), definition.record(value).or(records.first()).map(kind).into())]);
        for record in records {
            let own_value = if value["kind"] == json!(record.kind) { value } else { &Value::Null };
            members.insert(kind(record), self.fields(record, own_value).into());
        }
        members
    }

    /// Converts a record, or adds it to its pool and returns its index there. An empty query is -1, for no constraint,
    /// since the engine's own empty query matches nothing.
    fn record(&mut self, definition: Definition, value: &Value) -> Value {
        let Some(index) = pool_index(definition) else { return self.members(definition, value).into() };
        if value.as_object().is_none_or(|fields| fields.values().all(|list| *list == json!([]))) {
            return json!(-1);
        }
        let members = self.members(definition, value);
        self.pools[index].push(members.into());
        json!(self.pools[index].len() - 1)
    }

    /// Converts any value. Null gives what the header's structs start as.
    fn value(&mut self, shape: &Shape, value: &Value) -> Value {
        let text = value.as_str().unwrap_or_default();
        let items = value.as_array().map_or(&[][..], Vec::as_slice);
        match shape {
            Shape::Bool => json!(*value == true),
            Shape::Integer { .. } => json!(value.as_i64().or(value.as_u64().map(u64::cast_signed)).unwrap_or_default()),
            Shape::Number | Shape::Time => json!(value.as_f64().unwrap_or_default()),
            Shape::Name(NameKind::Tag) => tag(text),
            Shape::Name(NameKind::Asset(kind)) => json!(self.row_names.get(*kind, text)),
            Shape::List(item) if matches!(**item, Shape::Name(NameKind::Tag)) => tag_container(items),
            Shape::List(item) => items.iter().map(|child| self.value(item, child)).collect(),
            Shape::Optional(inner) => self.value(inner, value),
            Shape::Choice(choices) => json!(pascal_case(
                value.as_str().or(choices.first().map(|choice| choice.value.as_str())).unwrap_or_default()
            )),
            Shape::Map(kind, item) => {
                let mut entries = Vec::new();
                for (key, child) in value.as_object().into_iter().flatten() {
                    let key = self.value(&Shape::Name(*kind), &json!(key));
                    entries.push(json!({ "Key": key, "Value": self.value(item, child) }));
                }
                entries.into()
            }
            Shape::Fire => {
                json!({ "Mode": pascal_case(value.as_str().unwrap_or("at")), "At": value.as_f64().unwrap_or_default() })
            }
            Shape::TagTest(query) => json!({ "Tag": tag(text), "Query": self.record(*query, value) }),
            Shape::Bindable(binding) if value.is_number() => self.record(*binding, &json!({ "value": value })),
            Shape::Record(definition) | Shape::Bindable(definition) => self.record(*definition, value),
            Shape::EnginePath(to) => json!(soft_path(text, *to).unwrap_or_else(|| {
                self.foreign_paths.push(text.into());
                text.into()
            })),
            Shape::Json | Shape::Position => json!(value.to_string()),
            Shape::Line | Shape::Paragraph | Shape::Template | Shape::Model | Shape::Clip | Shape::Name(_) => {
                json!(text)
            }
        }
    }
}
