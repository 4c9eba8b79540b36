//! The declared tags as a tree, worked out once for each version of the settings.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use combowright_runtime::assets::Settings;
use combowright_runtime::builtin;

use crate::{Key, Project};

/// Every declared tag and each of its parents, by its name in lower case.
#[derive(Debug, Default)]
pub struct TagTree(BTreeMap<String, Branch>);

#[derive(Debug, Default)]
struct Branch {
    name: String,
    children: Vec<String>,
}

impl Project {
    /// The settings with the tag catalog left out. It changes nothing in play, and may be far larger than the rest.
    pub(crate) fn settings_without_tags(&self) -> &Settings {
        let Some(document) = self.document(&Key::settings()) else { return self.settings() };
        document.settings_without_tags.get_or_init(|| {
            let mut settings = Box::new(Settings::clone(self.settings()));
            settings.tags = Vec::new();
            settings
        })
    }

    pub fn tag_tree(&self) -> &TagTree {
        static BUILT_IN: LazyLock<TagTree> = LazyLock::new(|| TagTree::new(builtin::TAGS.iter().copied()));
        self.document(&Key::settings())
            .map_or_else(|| &*BUILT_IN, |settings| settings.tags.get_or_init(|| TagTree::new(self.declared_tags())))
    }
}

impl TagTree {
    fn new<'a>(tags: impl Iterator<Item = &'a str>) -> Self {
        let mut tree = BTreeMap::from([(String::new(), Branch::default())]);
        for tag in tags {
            let mut parent = String::new();
            for name in tag.match_indices('.').map(|(end, _)| &tag[..end]).take(64).chain([tag]) {
                let lower = name.to_lowercase();
                if !tree.contains_key(&lower) {
                    tree.entry(parent).or_default().children.push(name.into());
                    tree.insert(lower.clone(), Branch { name: name.into(), children: Vec::new() });
                }
                parent = lower;
            }
        }
        for branch in tree.values_mut() {
            branch.children.sort_by_cached_key(|child| child.to_lowercase());
        }
        Self(tree)
    }

    pub fn has(&self, tag: &str) -> bool {
        self.0.contains_key(&tag.to_lowercase())
    }

    /// Those of the empty tag are the roots.
    pub fn children(&self, tag: &str) -> &[String] {
        self.0.get(&tag.to_lowercase()).map_or(&[], |branch| &branch.children)
    }

    /// The tags that hold every word of a search.
    pub fn search(&self, search: &str) -> impl Iterator<Item = &str> + use<'_> {
        let words: Vec<_> = search.split_whitespace().map(str::to_lowercase).collect();
        self.0
            .iter()
            .skip(1)
            .filter(move |(lower, _)| words.iter().all(|word| lower.contains(word)))
            .map(|(_, branch)| branch.name.as_str())
    }
}
