//! What differs between the disk's version of an asset and the editor's.

use similar::{ChangeTag, TextDiff};

use crate::storage::text;
use crate::{Key, Workspace};

/// What the project's folder holds for an asset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OnDisk {
    Readable,
    /// There is a file, which is not a sound asset.
    Unreadable,
    Missing,
}

/// One line of the difference between the disk's version, which is theirs, and the editor's.
#[derive(Clone, Debug, PartialEq)]
pub enum DiffLine {
    Both(String),
    Theirs(String),
    Mine(String),
    Gap,
}

impl Workspace {
    /// What the folder held for an asset when it was last read.
    pub fn on_disk(&self, key: &Key) -> OnDisk {
        if self.folder().project.document(key).is_some() {
            OnDisk::Readable
        } else if self.folder().unreadable(key).is_some() {
            OnDisk::Unreadable
        } else {
            OnDisk::Missing
        }
    }

    /// What differs in an asset, with a little of what does not around it.
    pub fn diff(&self, key: &Key) -> Vec<DiffLine> {
        let folder = self.folder();
        let unreadable = || {
            let bytes = text::read_bytes(&folder.root.join(&folder.unreadable(key)?.path)).ok()?;
            Some(encoding_rs::UTF_8.decode(&bytes).0.replace("\r\n", "\n"))
        };
        let theirs = folder.project.document(key).map(|document| document.text()).or_else(unreadable);
        let mine = self.project().document(key).map(|document| document.text());
        let theirs = theirs.unwrap_or_default();
        let mine = mine.unwrap_or_default();
        let diff = TextDiff::configure().timeout(std::time::Duration::from_millis(200)).diff_lines(&theirs, &mine);
        let mut lines = Vec::new();
        for group in diff.grouped_ops(3) {
            if !lines.is_empty() {
                lines.push(DiffLine::Gap);
            }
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
