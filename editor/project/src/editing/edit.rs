//! Edits as data, and the one place that applies them.

use std::collections::BTreeMap;
use std::sync::Arc;

use combowright_runtime::assets::{OutcomeEvent, Recording};
use serde::Serialize;
use serde_json::{Value, json};

use super::open_json::OpenJson;
use crate::document::{Overrides, Unresolved, Variant};
use crate::{Asset, AssetKind, Document, Key, Place, Project, Segment, Symbol, check_id};

/// A change to a project. [`Project::edited`] is the only place that applies one.
#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    /// Replaces a value, or adds an entry to a map or an object.
    Set(Place, Value),
    /// Puts an item into a list, before the place's index.
    Insert(Place, Value),
    /// Adds an item to the end of the list at the place.
    Push(Place, Value),
    /// Takes an item out of a list or an entry out of a map. A field goes back to its default.
    Remove(Place),
    /// Gives a map's entry, or an object's field, another key.
    Rekey(Place, String),
    /// With `based_on`, it makes a variant, and the rest of the value is its overrides.
    Create(Key, Value),
    Delete(Key),
    /// Renames something and every reference to it.
    Rename(Symbol, String),
    /// Makes these moments a recording's accepted outcome. They are too many to pass through JSON.
    Accept(Key, Vec<OutcomeEvent>),
    /// Drops a variant's override, so that it inherits the value again.
    Revert(Place),
    /// Gives an asset another base, or none, and keeps all its values. A variant with no sound base keeps its overrides.
    SetBase(Key, Option<String>),
    /// All or none.
    Many(Vec<Edit>),
}

impl Edit {
    pub fn set(place: Place, value: impl Serialize) -> Self {
        Self::Set(place, json!(value))
    }
}

impl FromIterator<Edit> for Edit {
    fn from_iter<I: IntoIterator<Item = Edit>>(edits: I) -> Self {
        Self::Many(edits.into_iter().collect())
    }
}

/// Why an edit cannot be made, as a sentence for the designer.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(pub String);

impl Project {
    /// The project after an edit.
    pub fn edited(&self, edit: &Edit) -> Result<Self, Refusal> {
        let mut draft = Draft { project: self.clone(), open: BTreeMap::new(), rekeyed: Vec::new() };
        draft.apply(edit)?;
        draft.close()?;
        Ok(draft.project)
    }

    /// Whether an edit reaches so many assets and steps that making it may take longer than a frame.
    pub fn is_wide(&self, edit: &Edit) -> bool {
        const MOST_IN_A_FRAME: usize = 100;
        self.is_large() && self.reach_of(edit) > MOST_IN_A_FRAME
    }

    fn reach_of(&self, edit: &Edit) -> usize {
        match edit {
            Edit::Many(edits) => edits.iter().map(|edit| self.reach_of(edit)).sum(),
            Edit::Rename(symbol @ (Symbol::Asset(_) | Symbol::Node(..)), _) => self.uses(symbol).len(),
            // Inputs, attributes and tags are in the settings, on which everything that is compiled depends.
            Edit::Rename(..) => self.size(),
            Edit::Set(place, _) | Edit::Insert(place, _) | Edit::Push(place, _) | Edit::Remove(place)
                if place.key.kind == AssetKind::Settings =>
            {
                self.size()
            }
            Edit::Create(_, json) => 1 + json["steps"].as_object().map_or(0, |steps| steps.len()),
            _ => 1,
        }
    }
}

/// A project in the middle of an edit. Each asset is parsed again once, however many of its values change.
struct Draft {
    project: Project,
    /// The JSON of each asset that is being changed. A variant's overrides are worked out as it is closed.
    open: BTreeMap<Key, OpenJson>,
    /// The entries that have got new keys, which the variants of their assets must follow.
    rekeyed: Vec<(Place, String)>,
}

fn gone(place: &Place) -> Refusal {
    Refusal(format!("That part of {} no longer exists.", place.key))
}

impl Draft {
    fn apply(&mut self, edit: &Edit) -> Result<(), Refusal> {
        match edit {
            Edit::Set(place, value) if place.pointer.segments().is_empty() => *self.value(place)? = value.clone(),
            Edit::Set(place, value) => match self.parent(place)? {
                (Value::Object(object), Segment::Key(key)) => drop(object.insert(key.to_string(), value.clone())),
                _ => *self.value(place)? = value.clone(),
            },
            Edit::Insert(place, value) => match self.parent(place)? {
                (Value::Array(items), &Segment::Index(index)) if index <= items.len() => {
                    items.insert(index, value.clone())
                }
                _ => return Err(gone(place)),
            },
            Edit::Push(place, value) => {
                self.value(place)?.as_array_mut().ok_or_else(|| gone(place))?.push(value.clone())
            }
            Edit::Remove(place) => drop(self.take(place)?),
            Edit::Rekey(place, key) => {
                let value = self.take(place)?;
                let entry = place.parent().ok_or_else(|| gone(place))?.at(key.as_str());
                let object = self.parent(&entry)?.0.as_object_mut().ok_or_else(|| gone(place))?;
                if object.insert(key.clone(), value).is_some() {
                    return Err(Refusal(format!("There is already an entry named \"{key}\".")));
                }
                self.rekeyed.push((place.clone(), key.clone()));
            }
            Edit::Create(key, json) => {
                self.project.check_new_id(key, None)?;
                let document = Document::created(key, json).map_err(Refusal)?;
                match document.variant.clone() {
                    Some(variant) => self.put_variant(key, &document, variant),
                    None => drop(self.project.documents_mut().insert(key.clone(), Arc::new(document))),
                }
            }
            Edit::Delete(key) if key.kind == AssetKind::Settings => {
                return Err(Refusal("The project settings cannot be deleted.".into()));
            }
            Edit::Delete(key) => {
                self.open.remove(key);
                self.project.documents_mut().remove(key);
            }
            Edit::Rename(symbol, name) => self.rename(symbol, name)?,
            Edit::Accept(key, moments) => self.accept(key, moments)?,
            Edit::Revert(place) => self.revert(place)?,
            Edit::SetBase(key, base) => self.set_base(key, base.as_deref())?,
            Edit::Many(edits) => {
                for edit in edits {
                    self.apply(edit)?;
                }
            }
        }
        Ok(())
    }

    fn accept(&mut self, key: &Key, moments: &[OutcomeEvent]) -> Result<(), Refusal> {
        self.close()?;
        let Some((old, recording)) = self.project.document(key).zip(self.project.recording(&key.id)) else {
            return Err(gone(&key.root()));
        };
        let mut recording = Recording::clone(recording);
        recording.accepted = Some(moments.to_vec());
        let new = Document::new(key.kind, old.path.clone(), Asset::Recording(Arc::new(recording)), old.schema.clone());
        if new != **old {
            self.project.documents_mut().insert(key.clone(), Arc::new(new));
        }
        Ok(())
    }

    fn rename(&mut self, symbol: &Symbol, name: &str) -> Result<(), Refusal> {
        self.close()?;
        let rewrites = self.project.rewrites(symbol, name)?;
        self.apply(&rewrites)?;
        self.close()?;
        if let Symbol::Asset(key) = symbol {
            let old = self.project.documents_mut().remove(key).ok_or_else(|| gone(&key.root()))?;
            self.project.documents_mut().insert(key.kind.key(name), Arc::new(old.renamed(name)));
            for variant in Vec::from_iter(self.project.variants_of(key).cloned()) {
                self.change_variant(&variant, |variant| variant.based_on = name.into());
            }
        }
        Ok(())
    }

    /// Flattens a variant at once, so that the rest of the edit can change it.
    fn put_variant(&mut self, key: &Key, file: &Document, variant: Variant) {
        let base = self.project.document(&key.kind.key(&variant.based_on)).cloned().ok_or(Unresolved::MissingBase);
        self.project.documents_mut().insert(key.clone(), Arc::new(file.as_variant(variant, base)));
    }

    fn change_variant(&mut self, key: &Key, change: impl FnOnce(&mut Variant)) {
        let Some(document) = self.project.document(key).cloned() else { return };
        if let Some(mut variant) = document.variant.clone() {
            change(&mut variant);
            self.put_variant(key, &document, variant);
        }
    }

    fn revert(&mut self, place: &Place) -> Result<(), Refusal> {
        self.close()?;
        let base = self.project.document(&place.key).and_then(|document| document.base()).cloned();
        let base = base.ok_or_else(|| Refusal(format!("There is no base for {} to go back to.", place.key)))?;
        self.change_variant(&place.key, |variant| variant.overrides.revert(&place.pointer, base.json()));
        Ok(())
    }

    fn set_base(&mut self, key: &Key, base: Option<&str>) -> Result<(), Refusal> {
        self.close()?;
        let old = self.project.document(key).cloned().ok_or_else(|| gone(&key.root()))?;
        let Some(id) = base else {
            let flat = Document::new(key.kind, old.path.clone(), old.asset.clone(), old.schema.clone());
            self.project.documents_mut().insert(key.clone(), Arc::new(flat));
            return Ok(());
        };
        let base_key = key.kind.key(id);
        let base = self.project.document(&base_key).ok_or_else(|| Refusal(format!("There is no {base_key}.")))?;
        if self.project.descends_from(&base_key, key) {
            return Err(Refusal(format!("\"{id}\" is based on \"{}\", and so cannot be its base.", key.id)));
        }
        let mut overrides = Overrides::default();
        match &old.variant {
            Some(variant) if variant.base.is_err() => overrides = variant.overrides.clone(),
            _ => overrides.record_edit(old.shape(), None, old.json(), base.json()),
        }
        self.put_variant(key, &old, Variant::new(id, overrides));
        Ok(())
    }

    /// The open JSON of a place's asset, which has that place.
    fn json(&mut self, place: &Place) -> Result<&mut Value, Refusal> {
        let document = self.project.document(&place.key).ok_or_else(|| gone(place))?;
        let open = self.open.entry(place.key.clone()).or_insert_with(|| OpenJson::new(document));
        Ok(open.reach(document, &place.pointer))
    }

    fn value(&mut self, place: &Place) -> Result<&mut Value, Refusal> {
        place.pointer.get_mut(self.json(place)?).ok_or_else(|| gone(place))
    }

    fn parent<'a>(&mut self, place: &'a Place) -> Result<(&mut Value, &'a Segment), Refusal> {
        let (pointer, last) = place.pointer.split_last().ok_or_else(|| gone(place))?;
        Ok((pointer.get_mut(self.json(place)?).ok_or_else(|| gone(place))?, last))
    }

    fn take(&mut self, place: &Place) -> Result<Value, Refusal> {
        match self.parent(place)? {
            (Value::Object(object), Segment::Key(key)) => object.shift_remove(key.as_ref()),
            (Value::Array(items), &Segment::Index(index)) => (index < items.len()).then(|| items.remove(index)),
            _ => None,
        }
        .ok_or_else(|| gone(place))
    }

    fn close(&mut self) -> Result<(), Refusal> {
        let mut edited_variants = BTreeMap::new();
        for (key, open) in std::mem::take(&mut self.open) {
            let Some(old) = self.project.document(&key) else { continue };
            let new = open.close(old).map_err(|cause| Refusal(format!("That value does not fit {key}: {cause}.")))?;
            if old.variant.is_some() {
                edited_variants.insert(key, new);
            } else if new != **old {
                self.project.replace_plain(key, new);
            }
        }
        let rekeyed = std::mem::take(&mut self.rekeyed);
        let before = self.project.clone();
        self.project.resolve_variants_with(|key, old, base| {
            let is_of_a_base = |place: &Place| place.key != *key && before.descends_from(key, &place.key);
            let rekeyed = rekeyed.iter().filter(|(place, _)| is_of_a_base(place));
            overrides_after_edit(old, edited_variants.get(key), base, rekeyed)
        });
        Ok(())
    }
}

/// A variant's overrides after an edit to it or to its base. It is none if neither has changed.
fn overrides_after_edit<'a>(
    old: &Document,
    edited: Option<&Document>,
    base: Option<&Arc<Document>>,
    rekeyed: impl Iterator<Item = &'a (Place, String)>,
) -> Option<Overrides> {
    let base = base.filter(|base| base.unresolved().is_none());
    let changed_base = old.base().zip(base).filter(|(old_base, base)| !Arc::ptr_eq(old_base, base));
    if edited.is_none() && changed_base.is_none() {
        return None;
    }
    let mut overrides = old.variant.as_ref()?.overrides.clone();
    for (place, new_key) in rekeyed {
        overrides.rekey(old.shape(), &place.pointer, new_key);
    }
    if let Some(edited) = edited {
        // With no base to compare with, every edited value is an override.
        overrides.record_edit(
            old.shape(),
            Some(old.json()),
            edited.json(),
            base.map_or(old.json(), |base| base.json()),
        );
    }
    if let Some((old_base, base)) = changed_base {
        overrides.drop_orphans(old_base.json(), base.json());
        if old.kind == AssetKind::Combo {
            overrides.drop_transitions_to_lost_nodes(old_base.json(), base.json());
        }
    }
    Some(overrides)
}

impl Project {
    /// Says why an asset cannot have this id. `renamed` may differ from it in case alone.
    pub fn check_new_id(&self, key: &Key, renamed: Option<&Key>) -> Result<(), Refusal> {
        if key.kind != AssetKind::Settings {
            check_id(&key.id).map_err(Refusal)?;
        }
        match self.keys_in_any_case(key.kind, &key.id).iter().find(|&other| Some(other) != renamed) {
            Some(other) => Err(Refusal(format!("The project already has {other}."))),
            None => Ok(()),
        }
    }
}
