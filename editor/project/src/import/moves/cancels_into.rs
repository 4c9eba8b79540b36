//! The moves that a cell of the column "Cancels into" names.

use std::collections::BTreeMap;

use super::cells::is_blank;
use super::rows::Row;
use crate::import::{Effect, Plan};

/// From the surest to the least sure, since a move's own name may hold a comma or a slash.
const SEPARATORS: [&str; 6] = ["|", "\n", ";", ", ", ",", "/"];

/// Lists, for each row, the indices of the rows that it cancels into.
pub(super) fn targets(rows: &[Row], plan: &mut Plan) -> Vec<Vec<usize>> {
    let index = RowIndex::new(rows);
    let mut all_targets = Vec::new();
    for row in rows {
        let mut targets = Vec::new();
        for name in index.names_in(&row.cancels_into) {
            match index.find(name) {
                Some(target) if targets.contains(&target) => {}
                Some(target) => targets.push(target),
                None if is_blank(name) => {}
                None => plan.say(
                    Effect::Skipped,
                    format!("row {}, what it cancels into: no move of the sheet is named \"{name}\".", row.number),
                ),
            }
        }
        all_targets.push(targets);
    }
    all_targets
}

/// The index of each row, by what a cell may call it, in lower case: its name, its id, or an input that it alone has.
struct RowIndex(BTreeMap<String, usize>);

impl RowIndex {
    fn new(rows: &[Row]) -> Self {
        let mut by_input = BTreeMap::<_, Vec<usize>>::new();
        let mut index = BTreeMap::new();
        for (position, row) in rows.iter().enumerate() {
            index.entry(row.name.to_lowercase()).or_insert(position);
            by_input.entry(row.input.to_lowercase()).or_default().push(position);
        }
        for (position, row) in rows.iter().enumerate() {
            index.entry(row.key.id.to_lowercase()).or_insert(position);
        }
        for (input, positions) in by_input {
            if !input.is_empty() && positions.len() == 1 {
                index.entry(input).or_insert(positions[0]);
            }
        }
        Self(index)
    }

    fn find(&self, name: &str) -> Option<usize> {
        self.0.get(&name.to_lowercase()).copied()
    }

    /// Reads `a | b`, `a, b`, a list in JSON, or Unreal's `("a","b")` and `(DataTable=…,RowName="a")`.
    fn names_in<'a>(&self, cell: &'a str) -> Vec<&'a str> {
        let list = cell.strip_prefix(['(', '[']).and_then(|rest| rest.strip_suffix([')', ']']));
        let Some(list) = list.filter(|_| self.find(cell).is_none()) else { return self.split(cell, &SEPARATORS) };
        if list.contains("RowName=") {
            let values = list.split("RowName=").skip(1);
            values.filter_map(|value| value.trim_start_matches('"').split(['"', ',', ')']).next()).collect()
        } else if list.contains('"') {
            list.split('"').skip(1).step_by(2).collect()
        } else {
            self.split(list, &SEPARATORS)
        }
    }

    /// Splits a text at each separator in turn, and leaves whole the parts that name a move.
    fn split<'a>(&self, text: &'a str, separators: &[&str]) -> Vec<&'a str> {
        let text = text.trim();
        match separators {
            [separator, later @ ..] if self.find(text).is_none() && !is_blank(text) => {
                text.split(separator).flat_map(|part| self.split(part, later)).collect()
            }
            _ => vec![text],
        }
    }
}
