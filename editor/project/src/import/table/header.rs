//! Finding a table's header, which may stand below a title and may take two rows.

use super::TableRow;

/// How far down the header may stand.
const SEARCHED_ROWS: usize = 30;

/// One row, or two, read as the titles of the columns.
#[derive(Default)]
pub(super) struct Header {
    pub titles: Vec<String>,
    /// The index of the row below it.
    pub first_data_row: usize,
    pub score: Score,
}

/// How much a row looks like a header. The fields are compared in order.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Score {
    known_titles: usize,
    /// The titles that are known as the words of both rows together, like "Cancel" over "Start".
    joined_titles: usize,
    is_one_row: bool,
    filled_titles: usize,
}

/// Returns the best header, and of equals the highest.
pub(super) fn find(rows: &[TableRow], is_known: &dyn Fn(&str) -> bool) -> Header {
    let mut candidates = Vec::new();
    for (index, row) in rows.iter().enumerate().take(SEARCHED_ROWS) {
        let titles: Vec<_> = row.cells.iter().map(|cell| cell.text.clone()).collect();
        let score = Score { is_one_row: true, ..score(&titles, is_known) };
        candidates.push(Header { titles, first_data_row: index + 1, score });
        if let Some(lower) = rows.get(index + 1).filter(|lower| can_be_one_header(row, lower)) {
            candidates.push(Header { first_data_row: index + 2, ..two_rows(row, lower, is_known) });
        }
    }
    candidates.into_iter().rev().max_by_key(|header| header.score).unwrap_or_default()
}

fn score(titles: &[String], is_known: &dyn Fn(&str) -> bool) -> Score {
    Score {
        known_titles: titles.iter().filter(|title| is_known(title)).count(),
        filled_titles: titles.iter().filter(|title| !title.is_empty()).count(),
        ..Score::default()
    }
}

/// A row with a digit is data, and a lone cell over the first column is the title of the whole table.
fn can_be_one_header(upper: &TableRow, lower: &TableRow) -> bool {
    let first_filled = |row: &TableRow| row.cells.iter().position(|cell| !cell.text.is_empty());
    let is_table_title = upper.filled().count() == 1 && first_filled(upper) == first_filled(lower);
    let is_data = lower.filled().any(|text| text.contains(|letter: char| letter.is_ascii_digit()));
    !is_table_title && !is_data
}

/// Reads a row of groups over a row of titles. A group runs on to the right over empty cells.
fn two_rows(upper: &TableRow, lower: &TableRow, is_known: &dyn Fn(&str) -> bool) -> Header {
    let mut titles = Vec::new();
    let mut joined_titles = 0;
    let mut group = "";
    for column in 0..upper.cells.len().max(lower.cells.len()) {
        let above = upper.text(column);
        let below = lower.text(column);
        if below.is_empty() || below == above {
            titles.push(above.to_owned());
            group = "";
            continue;
        }
        if !above.is_empty() {
            group = above;
        }
        let joined = format!("{group} {below}").trim_start().to_owned();
        if !group.is_empty() && is_known(&joined) {
            joined_titles += 1;
        }
        let readings = [joined.clone(), below.to_owned(), format!("{below} {group}"), above.to_owned()];
        titles.push(readings.into_iter().find(|title| is_known(title)).unwrap_or(joined));
    }
    let score = Score { joined_titles, ..score(&titles, is_known) };
    Header { titles, first_data_row: 0, score }
}
