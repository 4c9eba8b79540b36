//! What differs between the disk's version of an asset and the editor's.

use similar::{ChangeTag, TextDiff};

use crate::storage::text;
use crate::{Key, Workspace};

#[derive(Clone, Debug, PartialEq)]
pub enum DiffLine {
    Both(String),
    Theirs(String),
    Mine(String),
    Gap,
}

impl Workspace {
    /// What differs in an asset, with a little of what does not around it.
    pub fn diff(&self, key: &Key) -> Vec<DiffLine> {
        let folder = self.folder();
        let unreadable = || {
            let bytes = text::read_bytes(&folder.root.join(&folder.unreadable(key)?.path)).ok()?;
            Some(encoding_rs::UTF_8.decode(&bytes).0.replace("\r\n", "\n"))
        };
        let theirs = folder.project.document(key).map(|document| document.text()).or_else(unreadable);
        let mine = self.project().document(key).map(|document| document.text());
        let (theirs, mine) = (theirs.unwrap_or_default(), mine.unwrap_or_default());
        let diff = TextDiff::configure().timeout(std::time::Duration::from_millis(200)).diff_lines(&theirs, &mine);
        let mut lines = Vec::new();
        for group in diff.grouped_ops(3) {
            lines.extend((!lines.is_empty()).then_some(DiffLine::Gap));
            lines.extend(group.iter().flat_map(|op| diff.iter_changes(op)).map(|change| {
                let text = change.value().trim_end().to_owned();
                match change.tag() {
                    ChangeTag::Equal => DiffLine::Both(text),
                    ChangeTag::Delete => DiffLine::Theirs(text),
                    ChangeTag::Insert => DiffLine::Mine(text),
                }
            }));
        }
        lines
    }
}
