//! The JSON Schemas of the types that write their own JSON. Every other type derives its schema.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

use crate::assets::{Bindable, Binding, Fire};
use crate::{Kind, Name, Time};

impl<K: Kind> JsonSchema for Name<K> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        K::WORD.into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "string", "x-names": K::WORD })
    }
}

impl JsonSchema for Time {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        "Time".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "number", "maximum": 86400, "x-type": "time" })
    }
}

impl JsonSchema for Fire {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        "Fire".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let time = Time::json_schema(generator);
        json_schema!({ "anyOf": [{ "enum": ["immediate", "window_close"] }, time], "x-type": "fire" })
    }
}

impl JsonSchema for Bindable {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        "Bindable".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({ "anyOf": [{ "type": "number" }, generator.subschema_for::<Binding>()], "x-type": "bindable" })
    }
}
