//! The rows of CSV and TSV text.

use super::{Cell, Grid, Table, TableRow};

/// Reads the text once with each delimiter.
pub(super) fn grids(text: &str) -> Vec<Grid> {
    let grid =
        |delimiter| Grid { rows: rows(text, delimiter), may_group_with_points: delimiter != b',', ..Grid::default() };
    b",;\t".map(grid).into()
}

fn rows(text: &str, delimiter: u8) -> Vec<TableRow> {
    let mut reader =
        csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let mut rows = Vec::new();
    let mut number = 0;
    for record in reader.records().flatten() {
        let start = record.position().map_or(0, |position| position.byte() as usize);
        number += 1 + empty_lines_at(text.as_bytes(), start);
        rows.push(TableRow { number, cells: record.iter().map(Cell::new).collect() });
    }
    rows
}

/// Counts the empty lines before a record. The reader passes over them, and a spreadsheet numbers them.
fn empty_lines_at(text: &[u8], start: usize) -> usize {
    let (before, after) = text.split_at(start.min(text.len()));
    let line_ends = after.iter().take_while(|byte| b"\r\n".contains(byte));
    let ends_previous_line = before.ends_with(b"\r") && after.starts_with(b"\n");
    line_ends.filter(|&&byte| byte == b'\n').count() - usize::from(ends_previous_line)
}

/// Refuses a table whose last cell has swallowed the rest of the file.
pub(super) fn check_quotes(text: &str, table: &Table) -> Result<(), String> {
    let Some(last_row) = table.rows.last() else { return Ok(()) };
    let has_line_break = last_row.cells.last().is_some_and(|cell| cell.text.contains('\n'));
    if has_line_break && !text.trim_end().ends_with('"') {
        return Err(format!("a quote in row {} is never closed", last_row.number));
    }
    Ok(())
}
