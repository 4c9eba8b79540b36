//! What one asset mentions, worked out once for each version of it.

use combowright_runtime::Time;
use combowright_runtime::assets::DEFER_BUFFER;

use serde_json::json;

use crate::schema::{Field, Found, NameKind, Shape, Visit};
use crate::wording::nearest;
use crate::{Key, Pointer};

/// The names, the tooltips and the mistakes that one walk through an asset finds.
#[derive(Debug, Default)]
pub struct AssetScan {
    pub mentions: Vec<Mention>,
    /// Tooltips, with where they stand.
    pub templates: Vec<(Pointer, String)>,
    /// Unknown fields, each with the known one that it is nearest to.
    pub unknown: Vec<(Pointer, Option<&'static str>)>,
    pub negative_times: Vec<(Pointer, &'static Field)>,
    /// The latest format of a bundle that any field in use needs. It is 0 if all of them are in the first.
    pub bundle_format: u32,
}

/// A name in an asset.
#[derive(Clone, Debug)]
pub struct Mention {
    pub pointer: Pointer,
    pub field: &'static Field,
    pub kind: NameKind,
    pub name: String,
    /// Whether it is the key of the map's entry at `pointer`, rather than the value there.
    pub is_key: bool,
    /// Whether it has any effect. The input of an `auto` transition has none.
    pub matters: bool,
}

/// The scans of an asset's parts make that of the whole.
impl<'a> FromIterator<&'a AssetScan> for AssetScan {
    fn from_iter<I: IntoIterator<Item = &'a Self>>(parts: I) -> Self {
        let mut whole = Self::default();
        for Self { mentions, templates, unknown, negative_times, bundle_format } in parts {
            whole.mentions.extend_from_slice(mentions);
            whole.templates.extend_from_slice(templates);
            whole.unknown.extend_from_slice(unknown);
            whole.negative_times.extend_from_slice(negative_times);
            whole.bundle_format = whole.bundle_format.max(*bundle_format);
        }
        whole
    }
}

impl AssetScan {
    pub fn of(shape: &Shape, json: &serde_json::Value) -> Self {
        let mut scan = Self::default();
        shape.walk(json, &mut |visit| scan.take_note(&visit));
        scan
    }

    /// The assets that it names, which may not exist.
    pub fn named_assets(&self) -> impl Iterator<Item = Key> {
        self.mentions.iter().filter_map(|mention| match mention.kind {
            NameKind::Asset(kind) => Some(kind.key(&mention.name)),
            _ => None,
        })
    }

    fn take_note(&mut self, visit: &Visit<'_>) {
        let field = visit.field;
        let pointer = || visit.pointer.clone();
        match visit.found {
            Found::Name(kind, name) | Found::Key(kind, name) => self.mentions.push(Mention {
                pointer: pointer(),
                field,
                kind,
                name: name.into(),
                is_key: matches!(visit.found, Found::Key(..)),
                matters: visit.matters,
            }),
            Found::Template(text) if !text.is_empty() => self.templates.push((pointer(), text.into())),
            Found::Unknown(key, record) => {
                let meant = nearest(key, record.fields.iter().map(|field| field.key.as_str()));
                self.unknown.push((pointer(), meant));
            }
            Found::Time(time) if time < Time::ZERO && visit.matters => {
                let means_inherit = field.inherits && time == DEFER_BUFFER && field.default == Some(json!(time));
                if !means_inherit {
                    self.negative_times.push((pointer(), field));
                }
            }
            Found::NewerField => self.bundle_format = self.bundle_format.max(field.bundle_format),
            Found::Template(_) | Found::Time(_) => {}
        }
    }
}
