//! Which variants an edit to their base has reached.

use serde_json::Value;

use crate::document::Overrides;
use crate::{Key, Project};

/// The variants of the assets that an edit changed.
#[derive(Debug, Default, PartialEq)]
pub struct Followers {
    /// Those that have every changed value.
    pub following: Vec<Key>,
    /// Those that keep a value of their own in place of one.
    pub overriding: Vec<Key>,
}

impl Followers {
    /// A change of layout or of notes alone concerns none.
    pub fn of_edit(before: &Project, after: &Project) -> Self {
        let mut followers = Self::default();
        for key in after.file_differences(before) {
            let Some((old, new)) = before.document(&key).zip(after.document(&key)) else { continue };
            let mut variants = after.descendants(&key).peekable();
            if variants.peek().is_none() {
                continue;
            }
            let mut edit = Overrides::default();
            edit.record_edit(new.shape(), None, new.json(), old.json());
            let mut changed = edit.pointers(old.json());
            changed.retain(|pointer| {
                let fields = new.shape().trace(new.json(), pointer).map(|(fields, _)| fields).unwrap_or_default();
                fields.into_iter().flatten().all(|field| !field.editor_only)
            });
            let has = |json: &Value| changed.iter().all(|pointer| pointer.get(json) == pointer.get(new.json()));
            for variant in variants.filter(|_| !changed.is_empty()) {
                let follows = after.document(variant).is_some_and(|document| has(document.json()));
                let list = if follows { &mut followers.following } else { &mut followers.overriding };
                if !list.contains(variant) {
                    list.push(variant.clone());
                }
            }
        }
        followers
    }
}
