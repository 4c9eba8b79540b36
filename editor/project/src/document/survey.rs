//! What one asset mentions, worked out once for each version of it.

use combowright_runtime::Time;
use combowright_runtime::assets::DEFER_BUFFER;

use crate::Pointer;
use crate::schema::{Field, Found, NameKind, Shape};
use crate::wording::nearest;

#[derive(Debug, Default)]
pub struct Survey {
    pub mentions: Vec<Mention>,
    /// Tooltips, with where they stand.
    pub templates: Vec<(Pointer, String)>,
    /// Unknown fields, each with the known one that it is nearest to.
    pub unknown: Vec<(Pointer, Option<&'static str>)>,
    pub negative_times: Vec<(Pointer, &'static Field)>,
}

/// A name in an asset.
#[derive(Debug)]
pub struct Mention {
    pub pointer: Pointer,
    pub field: &'static Field,
    pub kind: NameKind,
    pub name: String,
    /// Whether it is the key of the map's entry at `pointer`, rather than the value there.
    pub is_key: bool,
    pub matters: bool,
}

impl Survey {
    pub fn of(shape: &Shape, json: &serde_json::Value) -> Self {
        let mut survey = Self::default();
        shape.walk(json, &mut |visit| {
            let (field, matters, pointer) = (visit.field, visit.matters, || visit.pointer.clone());
            match visit.found {
                Found::Name(kind, name) | Found::Key(kind, name) => {
                    let is_key = matches!(visit.found, Found::Key(..));
                    survey.mentions.push(Mention {
                        pointer: pointer(),
                        field,
                        kind,
                        name: name.into(),
                        is_key,
                        matters,
                    });
                }
                Found::Template(text) if !text.is_empty() => survey.templates.push((pointer(), text.into())),
                Found::Unknown(key, record) => {
                    survey
                        .unknown
                        .push((pointer(), nearest(key, record.fields.iter().map(|field| field.key.as_str()))));
                }
                Found::Time(time) if time < Time::ZERO && matters => {
                    let defers =
                        field.inherits && time == DEFER_BUFFER && field.default == Some(serde_json::json!(time));
                    survey.negative_times.extend((!defers).then(|| (pointer(), field)));
                }
                Found::Template(_) | Found::Time(_) => {}
            }
        });
        survey
    }
}
