//! Names for the rows of a data table that Unreal keeps as they are.

use std::collections::BTreeMap;

use crate::{AssetKind, Key, Project};

/// What the engine drops from a row's name as it imports a table.
const DROPPED: [char; 7] = [' ', ',', '"', '\'', '\t', '\r', '\n'];

/// The row names that differ from their assets' ids.
pub(super) struct RowNames(BTreeMap<Key, String>);

impl RowNames {
    /// An id that Unreal keeps is its own row's name. Where a changed one would meet another name, it also gets a
    /// suffix that depends on its id alone, so that adding an asset never moves a name to another row.
    pub fn new(project: &Project) -> Self {
        // The engine compares names without regard to case.
        let folded = |key: &Key, name: &str| (key.kind, name.to_lowercase());
        let mut claims = BTreeMap::<_, usize>::new();
        for (key, _) in project.documents() {
            *claims.entry(folded(key, &fitted(&key.id))).or_default() += 1;
        }
        let mut names = BTreeMap::new();
        for (key, _) in project.documents() {
            let mut name = fitted(&key.id);
            if name == *key.id {
                continue;
            }
            if claims[&folded(key, &name)] > 1 {
                while claims.contains_key(&folded(key, &name)) {
                    name = format!("{name}_h{:06x}", xxhash_rust::xxh3::xxh3_64(key.id.as_bytes()) & 0xff_ffff);
                }
                claims.insert(folded(key, &name), 1);
            }
            names.insert(key.clone(), name);
        }
        Self(names)
    }

    pub fn get<'a>(&'a self, kind: AssetKind, id: &'a str) -> &'a str {
        self.0.get(&kind.key(id)).map_or(id, String::as_str)
    }
}

/// Returns an id with an underscore for each character that would be dropped. `None` is the engine's empty name.
fn fitted(id: &str) -> String {
    if id.eq_ignore_ascii_case("none") { format!("{id}_") } else { id.replace(DROPPED, "_") }
}
