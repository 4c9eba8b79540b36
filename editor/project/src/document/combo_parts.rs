//! A combo in parts, so that an edit to one step costs the same however many steps there are.
//!
//! The parts are each step, and the outline, which is all the rest. A part's JSON and scan are made when they are first
//! asked for, and pass from version to version of the combo until the part is edited.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use combowright_runtime::NodeName;
use combowright_runtime::assets::{Combo, Step};
use imbl::ordmap::{DiffItem, OrdMap};
use serde_json::{Value, json};

use super::scan::AssetScan;
use crate::schema::Shape;
use crate::{AssetKind, Pointer, Segment};

pub(crate) const STEPS: &str = "steps";

/// The panels and the preview let go of a version within this many edits.
const MOST_SPARES: usize = 4;

/// The part of a combo that a pointer leads into.
pub(crate) enum Within<'a> {
    Outline,
    Step(&'a str),
    /// It is the combo itself, or its map of steps.
    Whole,
}

impl<'a> Within<'a> {
    pub fn of(pointer: &'a Pointer) -> Self {
        match pointer.segments() {
            [first, ..] if first.key() != Some(STEPS) => Self::Outline,
            [_, Segment::Key(step), ..] => Self::Step(step),
            _ => Self::Whole,
        }
    }
}

/// What has been worked out about one version of a part.
#[derive(Debug, Default)]
struct Part {
    /// That of a combo with nothing else in it, so that the combo's pointers lead to the same values.
    json: OnceLock<Value>,
    scan: OnceLock<AssetScan>,
}

/// Two are equal only if one was passed on from the other.
#[derive(Clone, Debug, Default)]
struct SharedPart(Arc<Part>);

impl PartialEq for SharedPart {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// A combo, with the part for each of its steps.
#[derive(Clone, Debug)]
struct Version {
    combo: Arc<Combo>,
    steps: OrdMap<NodeName, SharedPart>,
}

impl Version {
    /// The steps that were not passed on from one version to the other. Only those can differ.
    fn unshared_steps<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a NodeName> {
        self.steps.diff(&other.steps).map(|difference| match difference {
            DiffItem::Add(id, _) | DiffItem::Remove(id, _) | DiffItem::Update { new: (id, _), .. } => id,
        })
    }
}

fn step_alone(id: &str, step: &Step) -> Value {
    json!({ STEPS: { id: step } })
}

/// One version of a combo, in parts.
#[derive(Debug)]
pub(crate) struct ComboParts {
    version: Version,
    /// The combo without its steps.
    outline: Combo,
    outline_part: Part,
    /// The latest versions. A drag makes one in each frame, and takes over the steps of one that is no longer in use.
    spares: Arc<Mutex<VecDeque<Version>>>,
}

impl ComboParts {
    pub fn new(combo: &Arc<Combo>) -> Self {
        let mut outline = Combo::clone(combo);
        let steps = std::mem::take(&mut outline.steps).into_keys().map(|id| (id, SharedPart::default())).collect();
        let version = Version { combo: combo.clone(), steps };
        Self { version, outline, outline_part: Part::default(), spares: Arc::default() }
    }

    pub fn combo(&self) -> &Arc<Combo> {
        &self.version.combo
    }

    pub fn outline_json(&self) -> &Value {
        self.outline_part.json.get_or_init(|| json!(self.outline))
    }

    /// The JSON of a combo that has this step alone.
    pub fn step_json(&self, id: &str) -> Option<&Value> {
        let (part, step) = self.version.steps.get(id).zip(self.combo().steps.get(id))?;
        Some(part.0.json.get_or_init(|| step_alone(id, step)))
    }

    /// The scans of the outline and of some steps.
    pub fn scans<'a>(&self, steps: impl Iterator<Item = &'a NodeName>) -> Vec<&AssetScan> {
        let shape = Shape::of(AssetKind::Combo);
        let mut scans = vec![self.outline_part.scan.get_or_init(|| AssetScan::of(shape, self.outline_json()))];
        for id in steps {
            if let Some((part, step)) = self.version.steps.get(id).zip(self.combo().steps.get(id)) {
                // The JSON is many times the size of its scan, and is kept only for steps that are read.
                scans.push(part.0.scan.get_or_init(|| AssetScan::of(shape, &step_alone(id, step))));
            }
        }
        scans
    }

    /// The steps that differ between two versions, including those that only one has.
    pub fn edited_steps<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a NodeName> {
        let unshared = self.version.unshared_steps(&other.version);
        unshared.filter(|&id| self.combo().steps.get(id) != other.combo().steps.get(id))
    }

    pub fn is_same_combo(&self, other: &Self) -> bool {
        self.outline == other.outline && self.edited_steps(other).next().is_none()
    }

    /// The next version. `excerpt` is its outline, with those of the `opened` steps that it still has.
    pub fn edited(&self, mut excerpt: Combo, opened: &BTreeSet<NodeName>) -> Self {
        let mut steps = self.copy_of_steps();
        let mut parts = self.version.steps.clone();
        for id in opened.iter().filter(|&id| !excerpt.steps.contains_key(id)) {
            steps.remove(id);
            parts.remove(id);
        }
        for (id, step) in std::mem::take(&mut excerpt.steps) {
            parts.insert(id.clone(), SharedPart::default());
            steps.insert(id, step);
        }
        let outline = excerpt.clone();
        excerpt.steps = steps;
        let version = Version { combo: Arc::new(excerpt), steps: parts };
        let mut spares = self.spares.lock().unwrap_or_else(PoisonError::into_inner);
        spares.push_front(version.clone());
        spares.truncate(MOST_SPARES);
        Self { version, outline, outline_part: Part::default(), spares: self.spares.clone() }
    }

    fn copy_of_steps(&self) -> BTreeMap<NodeName, Step> {
        let own = &self.combo().steps;
        let Some(spare) = self.take_spare() else { return own.clone() };
        let outdated: Vec<_> = spare.unshared_steps(&self.version).cloned().collect();
        let mut steps = Arc::unwrap_or_clone(spare.combo).steps;
        for id in outdated {
            match own.get(&id) {
                Some(step) => steps.insert(id, step.clone()),
                None => steps.remove(&id),
            };
        }
        steps
    }

    fn take_spare(&self) -> Option<Version> {
        let mut spares = self.spares.lock().unwrap_or_else(PoisonError::into_inner);
        let unused = spares.iter().position(|spare| Arc::strong_count(&spare.combo) == 1)?;
        spares.remove(unused)
    }
}
