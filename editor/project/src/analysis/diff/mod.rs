//! The balance diff: what differs between two versions of a project, in a designer's words, and what follows from it.
//!
//! It compares flattened assets, so a variant's inherited changes are listed too. What only the editor reads, such as
//! layout and notes, is no change.

mod consequences;
mod fields;
mod figures;
mod report;

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

pub use self::consequences::consequences;
use self::fields::FieldDiff;
pub use self::fields::pair_transitions;
pub use self::report::{Group, Style, groups};
use crate::analysis::moves::{Adjustment, Column, Figure, Move};
use crate::schema::Purpose;
use crate::{AssetKind, Edit, Key, Place, Project};

/// One thing that differs.
#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    /// Where it is now. For what has been removed, this is what held it.
    pub place: Place,
    pub topic: Topic,
    /// What changed: "startup".
    pub what: String,
    /// Null stands for nothing, and a time is in frames.
    pub from: Value,
    pub to: Value,
    pub is_time: bool,
    /// The whole of it: "startup 12 to 10 frames".
    pub words: String,
    /// The base in which the change was made, if a variant only inherits it.
    pub inherited_from: Option<Key>,
    undo: Undo,
}

/// Whether a change is an edit, or which kind of consequence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Topic {
    Edit,
    TrueCombo,
    Route,
    BestDamage,
    Outcome,
    /// Something that could not be compared.
    Note,
}

#[derive(Clone, Debug, PartialEq)]
enum Undo {
    /// It follows from other changes.
    Impossible,
    Edit(Edit),
    /// A figure of the moves table is set, and what comes later in the move follows.
    Figure(Column, Figure),
}

impl Change {
    fn new(place: Place, topic: Topic, what: impl Into<String>, [from, to]: [Value; 2], words: String) -> Self {
        Self {
            place,
            topic,
            what: what.into(),
            from,
            to,
            is_time: false,
            words,
            inherited_from: None,
            undo: Undo::Impossible,
        }
    }

    /// "abilities/slash", or "settings".
    pub fn asset(&self) -> String {
        match self.place.key.kind {
            AssetKind::Settings => "settings".into(),
            kind => format!("{}/{}", kind.folder(), self.place.key.id),
        }
    }

    /// An inherited change is reverted at its base.
    pub fn can_revert(&self) -> bool {
        self.undo != Undo::Impossible && self.inherited_from.is_none()
    }

    /// The edit that takes it back, in the newer project.
    pub fn revert(&self, project: &Project) -> Option<Edit> {
        match &self.undo {
            Undo::Impossible => None,
            Undo::Edit(edit) => Some(edit.clone()),
            Undo::Figure(column, old) => {
                Move::of(project, &self.place.key)?.adjust(project, column, Adjustment::Set(*old)).ok()
            }
        }
    }
}

/// Every edit that lies between two versions, by asset. Moves are first, and variants that only inherit are last. It
/// plays nothing but the frame advantage of changed moves.
pub fn edits(old: &Project, new: &Project) -> Vec<Change> {
    let keys = new.differences(old);
    let [old_moves, new_moves] = [old, new].map(|project| Move::of_some(project, &keys));
    let renames = renames(old, new, &keys);
    let mut changes = Vec::new();
    for key in &keys {
        match (old.document(key), new.document(key)) {
            (Some(before), Some(after)) if before.asset != after.asset => {
                let fields = FieldDiff::between(key, before, after, new);
                match old_moves.get(key).zip(new_moves.get(key)) {
                    Some(moves) => changes.extend(figures::with_figures(old, new, moves, fields)),
                    None => changes.extend(fields),
                }
            }
            (Some(_), None) if renames.values().any(|renamed| renamed == key) => {}
            (Some(before), None) => changes.push(Change {
                undo: Undo::Edit(Edit::Create(key.clone(), before.as_authored())),
                ..Change::new(key.root(), Topic::Edit, "removed", [(*key.id).into(), Value::Null], "removed".into())
            }),
            (None, Some(_)) => changes.push(added(new, key, renames.get(key))),
            _ => {}
        }
    }
    let has_own_edits: BTreeSet<_> =
        changes.iter().filter(|it| it.inherited_from.is_none()).map(|it| it.place.key.clone()).collect();
    changes.sort_by_key(|change| {
        (!has_own_edits.contains(&change.place.key), change.place.key.kind != AssetKind::Ability)
    });
    changes
}

fn added(project: &Project, key: &Key, renamed: Option<&Key>) -> Change {
    let (what, words, undo) = match (renamed, project.base_of(key)) {
        (Some(old), _) => (
            "renamed",
            format!("renamed from {}", old.id),
            Edit::Rename(crate::Symbol::Asset(key.clone()), old.id.to_string()),
        ),
        (None, Some(base)) => {
            ("added", format!("added, as a variant of {}", base.id), project.delete_keeping_variants(key))
        }
        (None, None) => ("added", "added".into(), project.delete_keeping_variants(key)),
    };
    let values = [renamed.map(|old| &*old.id).into(), (*key.id).into()];
    Change { undo: Undo::Edit(undo), ..Change::new(key.root(), Topic::Edit, what, values, words) }
}

/// Each new asset that plays just as a removed one did, with that one's key.
fn renames(old: &Project, new: &Project, keys: &[Key]) -> BTreeMap<Key, Key> {
    let content = |project: &Project, key: &Key| {
        let document = project.document(key)?;
        Some((key.kind, document.shape().prune(document.json(), Purpose::Bundle).to_string()))
    };
    let removed = keys.iter().filter(|key| new.document(key).is_none());
    let mut removed: BTreeMap<_, _> = removed.filter_map(|key| Some((content(old, key)?, key.clone()))).collect();
    let added = keys.iter().filter(|key| old.document(key).is_none() && !removed.is_empty()).collect::<Vec<_>>();
    added.into_iter().filter_map(|key| Some((key.clone(), removed.remove(&content(new, key)?)?))).collect()
}
