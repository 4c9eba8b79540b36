//! Writing large JSON files one asset at a time, so that a project's JSON is never all in memory at once.

use serde::{Serialize, Serializer};

/// A JSON array whose items are made as they are written. The function returns an iterator over them.
pub(super) struct LazyArray<F>(pub F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for LazyArray<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}

/// A JSON object whose entries are made as they are written. The function returns an iterator over them.
pub(super) struct LazyObject<F>(pub F);

impl<F: Fn() -> I, I: Iterator<Item = (K, V)>, K: Serialize, V: Serialize> Serialize for LazyObject<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0())
    }
}

/// Returns the text of a JSON file: indented, with a line break at the end.
#[expect(clippy::expect_used, reason = "writing to memory fails only for a key that is not text")]
pub(super) fn file_text(value: &impl Serialize) -> String {
    let mut text = serde_json::to_string_pretty(value).expect("every key is text");
    text.push('\n');
    text.shrink_to_fit();
    text
}
