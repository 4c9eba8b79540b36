//! One asset as the editor holds it: typed for the runtime, and as JSON for forms and files.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::hash::Hasher;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use combowright_runtime::NodeName;
use combowright_runtime::assets::{
    Ability, Augment, Character, Combo, Effect, OutcomeEvent, Recording, Settings, Transition, Weapon,
};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value, json};

use super::combo_parts::{ComboParts, Within};
use super::recording_json::{self, RecordingFile};
use super::{BASED_ON, Variant, take_variant};
use crate::document::scan::AssetScan;
use crate::schema::{Purpose, Shape};
use crate::storage::text;
use crate::{AssetKind, Pointer};

/// The format of a project's files. A new field with a default does not change it, unlike that of a bundle.
pub(crate) const PROJECT_FORMAT: u32 = 1;

/// An asset of any kind, as the runtime's type.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Asset {
    Settings(Arc<Settings>),
    Combo(Arc<Combo>),
    Ability(Arc<Ability>),
    Augment(Arc<Augment>),
    Effect(Arc<Effect>),
    Character(Arc<Character>),
    Weapon(Arc<Weapon>),
    Recording(Arc<Recording>),
}

impl Asset {
    pub(crate) fn empty(kind: AssetKind) -> Self {
        match kind {
            AssetKind::Settings => Self::Settings(Arc::default()),
            AssetKind::Combo => Self::Combo(Arc::default()),
            AssetKind::Ability => Self::Ability(Arc::default()),
            AssetKind::Augment => Self::Augment(Arc::default()),
            AssetKind::Effect => Self::Effect(Arc::default()),
            AssetKind::Character => Self::Character(Arc::default()),
            AssetKind::Weapon => Self::Weapon(Arc::default()),
            AssetKind::Recording => Self::Recording(Arc::default()),
        }
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(kind: AssetKind, source: D) -> Result<Self, D::Error> {
        Ok(match kind {
            AssetKind::Settings => Self::Settings(Deserialize::deserialize(source)?),
            AssetKind::Combo => Self::Combo(Arc::new(with_transition_ids(Deserialize::deserialize(source)?))),
            AssetKind::Ability => Self::Ability(Deserialize::deserialize(source)?),
            AssetKind::Augment => Self::Augment(Deserialize::deserialize(source)?),
            AssetKind::Effect => Self::Effect(Deserialize::deserialize(source)?),
            AssetKind::Character => Self::Character(Deserialize::deserialize(source)?),
            AssetKind::Weapon => Self::Weapon(Deserialize::deserialize(source)?),
            AssetKind::Recording => Self::Recording(Deserialize::deserialize(source)?),
        })
    }
}

/// Derives the missing ids from where each transition stands and what it says.
fn with_transition_ids(mut combo: Combo) -> Combo {
    let own = combo.steps.iter_mut().map(|(step, own)| (format!("step {step}"), &mut own.transitions));
    for (origin, transitions) in
        [("entry".into(), &mut combo.entry), ("any".into(), &mut combo.any_step)].into_iter().chain(own)
    {
        for index in 0..transitions.len() {
            if transitions[index].id.is_empty() {
                let Transition { to, kind, input, direction, chords, .. } = &transitions[index];
                let content = json!([origin, to, kind, input, direction, chords]);
                let mut ids = (0..).map(|twin| derived_id(&format!("{content}{twin}")));
                transitions[index].id =
                    ids.find(|id| transitions.iter().all(|other| other.id != *id)).unwrap_or_default();
            }
        }
    }
    combo
}

/// Bundles and traces hold these, so it must never change.
fn derived_id(content: &str) -> String {
    let mut hasher = fnv::FnvHasher::default();
    hasher.write(content.as_bytes());
    format!("{:08x}", hasher.finish() as u32)
}

/// A file's hash, the same on every machine and in every version.
pub(crate) fn fingerprint(bytes: &[u8]) -> u64 {
    xxhash_rust::xxh3::xxh3_64(bytes)
}

/// One asset and its file. A document never changes: an edit makes a new one, so snapshots share all the rest.
#[derive(Debug)]
pub struct Document {
    pub kind: AssetKind,
    /// Relative to the project.
    pub path: PathBuf,
    /// For a variant, this is flattened: its base with its overrides.
    pub asset: Asset,
    pub variant: Option<Variant>,
    json: OnceLock<Value>,
    pruned_json: OnceLock<Value>,
    parts: OnceLock<Box<ComboParts>>,
    /// The `$schema` that its file had.
    pub(crate) schema: Option<Value>,
    /// The file that it was read from, so that undoing a saved edit restores that to the byte.
    pub(crate) source: Option<Arc<[u8]>>,
    scan: OnceLock<AssetScan>,
    pub(crate) tags: OnceLock<crate::TagTree>,
    pub(crate) settings_without_tags: OnceLock<Box<Settings>>,
}

/// Two documents are equal if they hold the same asset, and would be saved alike.
impl PartialEq for Document {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
            || (self.has_same_file(other)
                && self.unresolved() == other.unresolved()
                && (self.variant.is_none() || self.asset == other.asset))
    }
}

impl Document {
    pub(crate) fn new(kind: AssetKind, path: PathBuf, asset: Asset, schema: Option<Value>) -> Self {
        Self {
            kind,
            path,
            json: OnceLock::new(),
            pruned_json: OnceLock::new(),
            parts: OnceLock::new(),
            asset,
            variant: None,
            schema,
            source: None,
            scan: OnceLock::new(),
            tags: OnceLock::new(),
            settings_without_tags: OnceLock::new(),
        }
    }

    pub(crate) fn with_variant(self, variant: Option<Variant>) -> Self {
        Self { variant, ..self }
    }

    /// Whether saving one in place of the other would change nothing that was authored. A variant's file stays the
    /// same when its base changes.
    pub(crate) fn has_same_file(&self, other: &Self) -> bool {
        self.path == other.path
            && match (&self.variant, &other.variant) {
                (None, None) => std::ptr::eq(self, other) || self.has_same_asset(other),
                (Some(one), Some(other)) => one.has_same_file(other),
                _ => false,
            }
    }

    fn has_same_asset(&self, other: &Self) -> bool {
        match self.parts.get().zip(other.parts.get()) {
            Some((one, other)) => one.is_same_combo(other),
            None => self.asset == other.asset,
        }
    }

    /// A combo's parts. A variant has none, since it is flattened as a whole.
    pub(crate) fn parts(&self) -> Option<&ComboParts> {
        match (&self.asset, &self.variant) {
            (Asset::Combo(combo), None) => Some(self.parts.get_or_init(|| ComboParts::new(combo).into())),
            _ => None,
        }
    }

    /// The steps in which two versions of a combo differ. It is none if finding them would take reading them all.
    pub fn edited_steps(&self, other: &Self) -> Option<Vec<NodeName>> {
        let (one, other) = self.parts.get().zip(other.parts.get())?;
        Some(one.edited_steps(other).cloned().collect())
    }

    /// Whether two versions are the same in a bundle.
    pub(crate) fn plays_like(&self, other: &Self) -> bool {
        let bundled = |json: &Value| self.shape().prune(json, Purpose::Bundle);
        let Some((one, other)) = self.parts().zip(other.parts()) else {
            return bundled(self.json()) == bundled(other.json());
        };
        let is_step_alike = |id: &NodeName| one.step_json(id).map(bundled) == other.step_json(id).map(bundled);
        bundled(one.outline_json()) == bundled(other.outline_json()) && one.edited_steps(other).all(is_step_alike)
    }

    /// The next version, from edited JSON. For a combo, `opened` may say that the JSON stands for only these steps.
    pub(crate) fn edited(&self, json: &Value, opened: Option<&BTreeSet<NodeName>>) -> Result<Self, String> {
        let mut new = Self::from_json(self.kind, self.path.clone(), json, self.schema.clone())?;
        if let (Some(opened), Asset::Combo(excerpt)) = (opened, &mut new.asset)
            && let Some(parts) = self.parts()
        {
            let parts = parts.edited(Arc::unwrap_or_clone(std::mem::take(excerpt)), opened);
            *excerpt = parts.combo().clone();
            new.parts = Box::new(parts).into();
        }
        Ok(new)
    }

    /// A new asset. With `based_on` it is a variant, which has yet to be resolved.
    pub(crate) fn created(key: &crate::Key, json: &Value) -> Result<Self, String> {
        text::check_depth(json)?;
        let mut json = json.clone();
        match take_variant(key.kind, &mut json)? {
            Some(variant) => {
                Ok(Self::new(key.kind, key.default_path(), variant.stand_in(key.kind), None)
                    .with_variant(Some(variant)))
            }
            None => Self::from_json(key.kind, key.default_path(), &json, None),
        }
    }

    /// What [`Edit::Create`](crate::Edit::Create) needs to make its like. A variant's copy has the same base.
    pub fn as_authored(&self) -> Value {
        let Some(variant) = &self.variant else { return self.json().clone() };
        let mut object = Map::from_iter([(BASED_ON.into(), json!(*variant.based_on))]);
        object.extend(variant.overrides.as_object().clone());
        object.into()
    }

    /// From edited JSON, or says why that is no asset of its kind.
    pub(crate) fn from_json(
        kind: AssetKind,
        path: PathBuf,
        json: &Value,
        schema: Option<Value>,
    ) -> Result<Self, String> {
        text::check_depth(json)?;
        let asset = Asset::deserialize(kind, json).map_err(|error| text::in_plain_words(&error.to_string()))?;
        Ok(Self::new(kind, path, asset, schema))
    }

    /// With every default filled in.
    pub fn json(&self) -> &Value {
        self.json.get_or_init(|| self.new_json())
    }

    /// JSON that has what [`Document::json`] has at a pointer, and is quick to make. A combo's root lacks its steps.
    pub fn json_around(&self, pointer: &Pointer) -> &Value {
        let Some(parts) = self.parts() else { return self.json() };
        match Within::of(pointer) {
            Within::Step(id) => parts.step_json(id).unwrap_or_else(|| parts.outline_json()),
            Within::Whole if !pointer.segments().is_empty() => self.json(),
            Within::Whole | Within::Outline => parts.outline_json(),
        }
    }

    /// The same without its defaults, which is far quicker for each of its variants to copy and to read.
    pub(crate) fn pruned_json(&self) -> &Value {
        self.pruned_json.get_or_init(|| self.shape().prune(self.json(), Purpose::Project))
    }

    fn new_json(&self) -> Value {
        match self.accepted_recording() {
            Some((recording, moments)) => recording_json::with_short_moments(recording, moments),
            None => json!(self.asset),
        }
    }

    /// The recording that it holds and its moments, if it has an accepted outcome.
    fn accepted_recording(&self) -> Option<(&Recording, &[OutcomeEvent])> {
        let Asset::Recording(recording) = &self.asset else { return None };
        Some((recording, recording.accepted.as_ref()?))
    }

    /// With the survey of the JSON that it was read from, which spares most assets ever having their defaults filled in.
    pub(crate) fn with_scan_of(self, json: &Value) -> Self {
        Self { scan: AssetScan::of(self.shape(), json).into(), ..self }
    }

    pub fn shape(&self) -> &'static Shape {
        Shape::of(self.kind)
    }

    pub fn scan(&self) -> &AssetScan {
        self.scan.get_or_init(|| match (self.parts.get(), self.json.get()) {
            (Some(parts), _) => parts.scans(parts.combo().steps.keys()).into_iter().collect(),
            // A long outcome's JSON is large, and is kept only once something else needs it.
            (_, None) if self.accepted_recording().is_some() => AssetScan::of(self.shape(), &self.new_json()),
            _ => AssetScan::of(self.shape(), self.json()),
        })
    }

    /// Scans that cover at least a combo's outline and some of its steps.
    pub(crate) fn scans_of(&self, steps: &BTreeSet<NodeName>) -> Vec<&AssetScan> {
        match (self.parts.get(), self.scan.get()) {
            (Some(parts), None) => parts.scans(steps.iter()),
            _ => vec![self.scan()],
        }
    }

    /// The same asset in another file of its folder.
    pub(crate) fn renamed(&self, id: &str) -> Self {
        let path = self.path.with_file_name(format!("{id}.json"));
        Self::new(self.kind, path, self.asset.clone(), self.schema.clone())
            .with_variant(self.variant.clone())
            .read_from(self.source.clone())
    }

    pub(crate) fn read_from(self, source: Option<Arc<[u8]>>) -> Self {
        Self { source, ..self }
    }

    /// What saving writes: its file as it was read, or once it has been edited the canonical form.
    pub(crate) fn bytes(&self) -> Cow<'_, [u8]> {
        self.source.as_deref().map_or_else(|| self.text().into_bytes().into(), Cow::Borrowed)
    }

    /// Its file in the canonical form.
    pub fn text(&self) -> String {
        let mut object = Map::new();
        object
            .insert("$schema".into(), self.schema.clone().unwrap_or_else(|| schema_path(self.kind, &self.path).into()));
        object.insert("format".into(), PROJECT_FORMAT.into());
        let accepted = self.accepted_recording();
        let json = match accepted {
            Some((recording, _)) => &recording_json::without_moments(recording),
            // A large combo's JSON is not worth keeping.
            None if self.parts.get().is_some() => &self.new_json(),
            None => self.json(),
        };
        let fields =
            if self.variant.is_some() { self.as_authored() } else { self.shape().prune(json, Purpose::Project) };
        if let Value::Object(fields) = fields {
            object.extend(fields);
        }
        let text = match accepted {
            Some((_, moments)) => serde_json::to_string_pretty(&RecordingFile { fields: &object, moments }),
            None => serde_json::to_string_pretty(&object),
        };
        // JSON values with text for keys cannot fail to be written.
        text.unwrap_or_default() + "\n"
    }
}

/// From an asset's file to its schema in the project's `schemas` folder.
fn schema_path(kind: AssetKind, path: &Path) -> String {
    format!("{}schemas/{}.schema.json", "../".repeat(path.components().count().saturating_sub(1)), kind.word())
}
