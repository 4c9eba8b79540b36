//! The published JSON Schemas.

use std::path::PathBuf;

use combowright_runtime::assets::{
    Ability, Augment, Bundle, Character, Combo, Effect, FORMAT, Recording, Settings, Weapon,
};
use schemars::{Schema, schema_for};
use serde_json::{Value, json};

use crate::AssetKind;
use crate::document::PROJECT_FORMAT;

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
    let assets = schemas
        .into_iter()
        .map(|(kind, schema)| (format!("{}.schema.json", kind.word()), text(schema, PROJECT_FORMAT)));
    assets
        .chain([(BUNDLE_SCHEMA.into(), bundle_schema())])
        .map(|(name, text)| (PathBuf::from("schemas").join(name), text))
        .collect()
}

pub(crate) const BUNDLE_SCHEMA: &str = "bundle.schema.json";

pub(crate) fn bundle_schema() -> String {
    let mut schema = schema_for!(Bundle);
    schema.insert("required".into(), json!(["format", "settings"]));
    text(schema, FORMAT)
}

fn text(schema: Schema, newest_format: u32) -> String {
    let mut schema = schema.to_value();
    publish(&mut schema);
    schema["properties"]["$schema"] = json!({ "description": "Where this schema is.", "type": "string" });
    schema["properties"]["format"] = json!({ "description": "The version of the file format.", "type": "integer", "minimum": 1, "maximum": newest_format, "default": 1 });
    format!("{schema:#}\n")
}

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
