//! The published JSON Schemas.

use std::path::PathBuf;

use combowright_runtime::assets::{
    Ability, Augment, Bundle, Character, Combo, Effect, FORMAT, Recording, Settings, Weapon,
};
use schemars::{Schema, schema_for};
use serde_json::{Value, json};

use crate::AssetKind;
use crate::document::{BASED_ON, PROJECT_FORMAT};

/// Each schema's file, relative to a project, with its text.
pub fn schema_files() -> Vec<(PathBuf, String)> {
    let schemas: [(AssetKind, Schema); 8] = [
        (AssetKind::Settings, schema_for!(Settings)),
        (AssetKind::Combo, schema_for!(Combo)),
        (AssetKind::Ability, schema_for!(Ability)),
        (AssetKind::Augment, schema_for!(Augment)),
        (AssetKind::Effect, schema_for!(Effect)),
        (AssetKind::Character, schema_for!(Character)),
        (AssetKind::Weapon, schema_for!(Weapon)),
        (AssetKind::Recording, schema_for!(Recording)),
    ];
    let assets = schemas.into_iter().map(|(kind, schema)| {
        (format!("{}.schema.json", kind.word()), text(schema, PROJECT_FORMAT, kind.can_be_variant()))
    });
    assets
        .chain([(BUNDLE_SCHEMA.into(), bundle_schema())])
        .map(|(name, text)| (PathBuf::from("schemas").join(name), text))
        .collect()
}

pub(crate) const BUNDLE_SCHEMA: &str = "bundle.schema.json";

pub(crate) fn bundle_schema() -> String {
    let mut schema = schema_for!(Bundle);
    schema.insert("required".into(), json!(["format", "settings"]));
    text(schema, FORMAT, false)
}

fn text(schema: Schema, newest_format: u32, can_be_variant: bool) -> String {
    let mut schema = schema.to_value();
    publish(&mut schema);
    if can_be_variant {
        allow_variants(&mut schema);
    }
    schema["properties"]["$schema"] = json!({ "description": "Where this schema is.", "type": "string" });
    schema["properties"]["format"] = json!({ "description": "The version of the file format.", "type": "integer", "minimum": 1, "maximum": newest_format, "default": 1 });
    format!("{schema:#}\n")
}

/// Lets a file name a base. Its objects may then be partial and its values null, and only then.
fn allow_variants(schema: &mut Value) {
    let strict = schema["properties"].clone();
    schema["properties"] =
        as_overrides(&json!({ "type": "object", "properties": strict }), schema)["properties"].take();
    let help = "The asset of the same kind that this is a variant of. The file then holds only what differs: objects merge key by key, a list or a plain value replaces, and null removes.";
    schema["properties"][BASED_ON] = json!({ "description": help, "type": "string" });
    schema["if"] = json!({ "required": [BASED_ON] });
    schema["else"] = json!({ "properties": strict });
}

/// The schema of what a variant may say of a value.
fn as_overrides(schema: &Value, root: &Value) -> Value {
    let reference = schema["$ref"].as_str().or(schema["anyOf"][0]["$ref"].as_str());
    let target = reference.and_then(|reference| root.pointer(reference.trim_start_matches('#'))).unwrap_or(schema);
    let mut loose = if let Some(properties) = target["properties"].as_object() {
        let properties: Value =
            properties.iter().map(|(key, field)| (key.clone(), as_overrides(field, root))).collect();
        json!({ "type": ["object", "null"], "properties": properties })
    } else if target["additionalProperties"].is_object() {
        json!({ "type": ["object", "null"], "additionalProperties": as_overrides(&target["additionalProperties"], root) })
    } else {
        let mut value = schema.clone();
        if let Some(keywords) = value.as_object_mut() {
            keywords.retain(|keyword, _| !ANNOTATIONS.contains(&keyword.as_str()));
        }
        json!({ "anyOf": [value, { "type": "null" }] })
    };
    for keyword in ANNOTATIONS.into_iter().filter(|keyword| schema.get(keyword).is_some()) {
        loose[keyword] = schema[keyword].clone();
    }
    loose
}

const ANNOTATIONS: [&str; 3] = ["title", "description", "default"];

/// Drops the editor's own keywords, which are free to change, and allows unknown fields, as the format does.
fn publish(schema: &mut Value) {
    match schema {
        Value::Object(object) => {
            object.retain(|key, value| {
                !key.starts_with("x-") && key != "examples" && !(key == "additionalProperties" && *value == false)
            });
            if let Some(Value::String(description)) = object.get_mut("description") {
                *description = description.replace('\n', " ");
            }
            for value in object.values_mut() {
                publish(value);
            }
        }
        Value::Array(items) => {
            for item in items {
                publish(item);
            }
        }
        _ => {}
    }
}
