//! Turning the JSON Schema of the runtime's types into shapes.

use std::collections::BTreeMap;

use combowright_runtime::assets::{Ability, Augment, Character, Combo, Effect, Recording, Settings, Weapon};
use schemars::{Schema, SchemaGenerator};
use serde_json::{Map, Value};

use super::{Choice, Definition, Field, NameKind, PathTo, Record, Shape};
use crate::AssetKind;
use crate::wording::sentence_case;

pub(super) struct Shapes {
    pub definitions: Vec<Vec<Record>>,
    pub names: Vec<String>,
    pub roots: BTreeMap<AssetKind, Shape>,
}

impl Shapes {
    pub fn generate() -> Self {
        let mut generator = SchemaGenerator::default();
        let roots: [(AssetKind, Schema); 8] = [
            (AssetKind::Settings, generator.subschema_for::<Settings>()),
            (AssetKind::Combo, generator.subschema_for::<Combo>()),
            (AssetKind::Ability, generator.subschema_for::<Ability>()),
            (AssetKind::Augment, generator.subschema_for::<Augment>()),
            (AssetKind::Effect, generator.subschema_for::<Effect>()),
            (AssetKind::Character, generator.subschema_for::<Character>()),
            (AssetKind::Weapon, generator.subschema_for::<Weapon>()),
            (AssetKind::Recording, generator.subschema_for::<Recording>()),
        ];
        let reader = Reader(generator.definitions());
        Self {
            definitions: reader.0.values().map(|schema| reader.records(schema)).collect(),
            names: reader.0.keys().cloned().collect(),
            roots: roots.iter().map(|(kind, schema)| (*kind, reader.shape(schema.as_value()))).collect(),
        }
    }
}

/// The schema's definitions, by name.
struct Reader<'a>(&'a Map<String, Value>);

fn text(value: &Value) -> Option<String> {
    value.as_str().map(|text| text.replace('\n', " ").replace('`', ""))
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn name_kind(word: &Value) -> Option<NameKind> {
    let others = [NameKind::Input, NameKind::Attribute, NameKind::Tag];
    match word.as_str()? {
        "node" => Some(NameKind::Node),
        word => Some(
            AssetKind::FOLDERS
                .map(NameKind::Asset)
                .into_iter()
                .chain(others)
                .find(|kind| kind.word() == word)
                .unwrap_or(NameKind::Label),
        ),
    }
}

impl Reader<'_> {
    fn follow(&self, schema: &Value) -> Option<(Definition, &Value)> {
        let name = schema["$ref"].as_str()?.rsplit('/').next()?;
        Some((Definition(self.0.keys().position(|key| key == name)?), &self.0[name]))
    }

    fn shape(&self, schema: &Value) -> Shape {
        if let Some((definition, target)) = self.follow(schema) {
            let is_record = target["type"] == "object" || target["oneOf"][0]["type"] == "object";
            let mut shape = if is_record { Shape::Record(definition) } else { self.shape(target) };
            if let Shape::Choice(choices) = &mut shape {
                for choice in choices {
                    choice.family = self.0.keys().nth(definition.0).cloned().unwrap_or_default();
                }
            }
            return shape;
        }
        if schema["anyOf"][1]["type"] == "null" {
            return Shape::Optional(Box::new(self.shape(&schema["anyOf"][0])));
        }
        match &schema["type"] {
            Value::Array(types) => Shape::Optional(Box::new(self.plain(schema, &types[0]))),
            only => self.plain(schema, only),
        }
    }

    fn plain(&self, schema: &Value, json_type: &Value) -> Shape {
        let second = self.follow(&schema["anyOf"][1]).map(|(definition, _)| definition);
        match (schema["x-type"].as_str(), json_type.as_str(), second) {
            (Some("time"), ..) => Shape::Time,
            (Some("fire"), ..) => Shape::Fire,
            (Some("paragraph"), ..) => Shape::Paragraph,
            (Some("template"), ..) => Shape::Template,
            (Some("model"), ..) => Shape::Model,
            (Some("clip"), ..) => Shape::Clip,
            (Some("object_path"), ..) => Shape::EnginePath(PathTo::Object),
            (Some("class_path"), ..) => Shape::EnginePath(PathTo::Class),
            (Some("json"), ..) => Shape::Json,
            (Some("bindable"), _, Some(definition)) => Shape::Bindable(definition),
            (Some("tag_test"), _, Some(definition)) => Shape::TagTest(definition),
            (_, Some("boolean"), _) => Shape::Bool,
            (_, Some("number"), _) => Shape::Number,
            (_, Some("integer"), _) => Shape::Integer { signed: schema["minimum"].is_null() },
            (_, Some("string"), _) => name_kind(&schema["x-names"]).map_or(Shape::Line, Shape::Name),
            (_, Some("array"), _) if schema["maxItems"] == 2 => Shape::Position,
            (_, Some("array"), _) => Shape::List(Box::new(self.shape(&schema["items"]))),
            (_, Some("object"), _) => Shape::Map(
                name_kind(&schema["x-keys"]).unwrap_or(NameKind::Label),
                Box::new(self.shape(&schema["additionalProperties"])),
            ),
            _ => Shape::Choice(list(&schema["oneOf"]).iter().map(choice).collect()),
        }
    }

    fn records(&self, schema: &Value) -> Vec<Record> {
        match list(&schema["oneOf"]) {
            [] => vec![self.record(schema)],
            variants => variants.iter().map(|variant| self.record(variant)).collect(),
        }
    }

    fn record(&self, schema: &Value) -> Record {
        let kind = text(&schema["properties"]["kind"]["const"]);
        let properties =
            schema["properties"].as_object().into_iter().flatten().filter(|(_, property)| property["const"].is_null());
        let is_required = |key: &str| list(&schema["required"]).iter().any(|required| required == key);
        let alternatives = list(&schema["anyOf"])
            .iter()
            .filter_map(|part| self.follow(part))
            .flat_map(|(_, part)| list(&part["oneOf"]));
        Record {
            title: text(&schema["title"]).unwrap_or_else(|| sentence_case(kind.as_deref().unwrap_or_default())),
            help: text(&schema["description"]).unwrap_or_default(),
            fields: properties.map(|(key, property)| self.field(key, property, property, is_required(key))).collect(),
            actions: alternatives
                .filter_map(|variant| {
                    variant["properties"]
                        .as_object()?
                        .iter()
                        .next()
                        .map(|(key, property)| self.field(key, property, variant, true))
                })
                .collect(),
            example: schema["examples"].get(0).cloned(),
            kind,
        }
    }

    /// `about` is the schema that describes the field: its own, or that of the variant that it alone makes up.
    fn field(&self, key: &str, schema: &Value, about: &Value, is_required: bool) -> Field {
        let when = schema["x-when"].as_object().and_then(|when| when.iter().next());
        Field {
            key: key.into(),
            title: text(&about["title"]).unwrap_or_else(|| sentence_case(key)),
            help: text(&about["description"]).unwrap_or_default(),
            shape: self.shape(schema),
            default: (!is_required).then(|| schema["default"].clone()),
            absent: text(&schema["x-absent"]),
            under: text(&about["x-under"]),
            section: text(&schema["x-section"]),
            when: when.map(|(sibling, values)| (sibling.clone(), list(values).to_vec())),
            example: about["examples"][0].get(key).cloned(),
            inherits: schema["x-inherits"] == true,
            editor_only: schema["x-editor"] == true,
            bundle_format: schema["x-format"].as_u64().map_or(1, |format| format as u32),
            on_graph: schema["x-graph"] == true,
            declares: schema["x-declares"] == true,
            is_record: schema["x-record"] == true,
            is_charge_levels: schema["x-type"] == "ladder",
        }
    }
}

fn choice(schema: &Value) -> Choice {
    let value = text(&schema["const"]).unwrap_or_default();
    Choice {
        family: String::new(),
        title: text(&schema["title"]).unwrap_or_else(|| sentence_case(&value)),
        help: text(&schema["description"]).unwrap_or_default(),
        value,
    }
}
