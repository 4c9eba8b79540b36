//! Files that cannot be read, ids that collide, unknown fields and negative times.

use std::collections::BTreeMap;
use std::path::Path;

use combowright_runtime::Time;
use serde_json::{Value, json};

use super::{Checker, Code};
use crate::document::as_id;
use crate::storage::portable;
use crate::{Asset, AssetKind, Edit, Key, Place, Pointer, Symbol, check_id};

/// A value is tried on the part of its asset that lies this deep, such as one step or one cue. Trying it on the whole
/// asset would make the same slip in every step cost the square of their number.
const TRIED_DEPTH: usize = 2;

impl Checker<'_> {
    pub(super) fn files(&mut self) {
        for broken in self.broken {
            let code = match (broken.has_taken_id, broken.why.is_newer) {
                (true, _) => Code::DuplicateId,
                (_, true) => Code::NewerFormat,
                _ => Code::UnreadableFile,
            };
            let place = Place { key: broken.key.clone(), pointer: broken.why.pointer.clone() };
            self.report(code, place, format!("Not read: {}.", broken.why)).file = broken.path.clone();
        }
        let mut seen = BTreeMap::new();
        for (key, document) in self.project.documents() {
            if key.kind != AssetKind::Settings {
                self.file_name(key, &document.path);
            }
            if let Some(first) = seen.insert((key.kind, key.id.to_lowercase()), &document.path) {
                self.report(
                    Code::DuplicateId,
                    key.root(),
                    format!(
                        "Its id differs from that of {} only in case, and some systems cannot hold both files.",
                        portable(first)
                    ),
                );
            }
        }
    }

    /// Reports a file that a checkout on another system could not make.
    fn file_name(&mut self, key: &Key, path: &Path) {
        if let Err(cause) = check_id(&key.id) {
            let id = self.project.free_id(key.kind, &as_id(&key.id));
            self.report(Code::UnportableName, key.root(), format!("Some systems cannot hold its file. {cause}"))
                .fix(format!("Rename it to {id}"), Edit::Rename(Symbol::Asset(key.clone()), id));
        }
        for folder in path.parent().into_iter().flatten().skip(1) {
            if let Err(cause) = check_id(&folder.to_string_lossy()) {
                let message = format!("Some systems cannot hold its folder \"{}\". {cause}", folder.display());
                self.report(Code::UnportableName, key.root(), message);
            }
        }
    }

    pub(super) fn fields(&mut self) {
        for (key, document) in self.assets() {
            let at = |pointer: &Pointer| Place { key: key.clone(), pointer: pointer.clone() };
            let scans = self.only_steps(key).map_or_else(|| vec![document.scan()], |steps| document.scans_of(steps));
            for (pointer, nearest) in scans.iter().flat_map(|scan| &scan.unknown) {
                self.unknown_field(at(pointer), *nearest);
            }
            for (pointer, field) in scans.iter().flat_map(|scan| &scan.negative_times) {
                let place = at(pointer);
                let has_default = field.default.as_ref().and_then(Value::as_f64).is_some_and(|default| default > 0.0);
                let (label, edit) = match field.key.as_str() {
                    _ if field.inherits => ("Inherit it", Some(Edit::Remove(place.clone()))),
                    _ if has_default => ("Use the default", Some(Edit::Remove(place.clone()))),
                    // These are no better at 0.
                    "length" | "close" | "end" | "until" => ("", None),
                    _ => ("Set it to 0", Some(Edit::set(place.clone(), Time::ZERO))),
                };
                self.report(
                    Code::NegativeTime,
                    place,
                    format!("\"{}\" is a time, and cannot be negative.", field.title),
                )
                .fix(label, edit);
            }
        }
    }

    fn unknown_field(&mut self, place: Place, nearest: Option<&str>) {
        let Some((parent, name)) = place.parent().zip(place.pointer.segments().last().and_then(|last| last.key()))
        else {
            return;
        };
        let hint = nearest.map(|nearest| format!(" Did you mean \"{nearest}\"?")).unwrap_or_default();
        let message = format!("\"{name}\" is not a known field, and does nothing.{hint}");
        // Renaming must not replace a value that was authored under the right name too.
        let record = self.project.document(&place.key).and_then(|document| {
            let json = document.json_around(&parent.pointer);
            document.shape().trace(json, &parent.pointer)?.1.record(parent.pointer.get(json)?)
        });
        let is_unset = |nearest: &&str| {
            record.and_then(|record| record.field(nearest)?.default.as_ref())
                == self.project.value(&parent.at(*nearest))
        };
        let remove = Edit::Remove(place.clone());
        let rename = nearest.filter(is_unset).zip(self.project.value(&place));
        let (label, edit) = match rename.filter(|(nearest, value)| self.fits(&parent, nearest, value)) {
            Some((nearest, value)) => {
                let set = Edit::Set(parent.at(nearest), value.clone());
                (format!("Rename it to {nearest}"), Edit::Many(vec![remove, set]))
            }
            None => ("Remove it".into(), remove),
        };
        self.report(Code::UnknownField, place.clone(), message).fix(label, edit);
    }

    /// Whether a value can stand in a field of the object at `parent`.
    fn fits(&self, parent: &Place, field: &str, value: &Value) -> bool {
        let Some(mut json) = self.with_field(parent, field, value) else { return false };
        // Put the edited part back inside its asset, which needs nothing else.
        for segment in parent.pointer.first(TRIED_DEPTH).segments().iter().rev() {
            json = match segment.key() {
                Some(key) => json!({ key: json }),
                None => json!([json]),
            };
        }
        Asset::deserialize(parent.key.kind, &json).is_ok()
    }

    /// The part of an asset that holds `parent`, with one field of that object set.
    fn with_field(&self, parent: &Place, field: &str, value: &Value) -> Option<Value> {
        if parent.pointer.segments().is_empty() {
            return Some(json!({ field: value }));
        }
        let part = Place { key: parent.key.clone(), pointer: parent.pointer.first(TRIED_DEPTH) };
        let mut json = self.project.value(&part)?.clone();
        let within = Pointer(parent.pointer.segments()[part.pointer.segments().len()..].to_vec());
        within.get_mut(&mut json)?.as_object_mut()?.insert(field.into(), value.clone());
        Some(json)
    }
}
