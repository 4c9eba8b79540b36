//! A table's cells as text, from CSV, TSV or one sheet of a workbook.

mod delimited;
mod header;
mod workbook;

use std::path::Path;

use unicode_normalization::UnicodeNormalization;

pub use self::workbook::Worksheet;
use crate::storage::text;

/// What a spreadsheet takes for the start of a formula, and the apostrophe with which it is told not to.
const FORMULA_STARTS: [char; 7] = ['=', '+', '-', '@', '\t', '\r', '\''];

/// Returns a cell that a spreadsheet shows as this text, and does not run as a formula.
pub(crate) fn as_text(text: &str) -> String {
    if text.starts_with(FORMULA_STARTS) { format!("'{text}") } else { text.into() }
}

/// A header and the rows below it.
#[derive(Debug, Default)]
pub struct Table {
    pub header: Vec<String>,
    /// Empty rows are left out.
    pub rows: Vec<TableRow>,
    /// Whether it is text as it is saved where the comma is the decimal mark, and a point may group thousands.
    pub may_group_with_points: bool,
    /// The name of the sheet that was read, if the file is a workbook.
    pub worksheet: Option<String>,
    /// Every sheet of the workbook.
    pub worksheets: Vec<Worksheet>,
    /// The merged ranges below the header, each of whose cells has the value that the range shows.
    merged: Vec<MergedRange>,
}

/// One row of a table.
#[derive(Debug, Default)]
pub struct TableRow {
    /// Its number as a spreadsheet shows it.
    pub number: usize,
    pub cells: Vec<Cell>,
}

/// One cell of a table.
#[derive(Clone, Debug, Default)]
pub struct Cell {
    pub text: String,
    pub fault: Option<CellFault>,
}

/// Why a workbook's cell has no value that can be used.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CellFault {
    UnsavedFormula,
    FormulaError,
    Date,
}

/// Cells of a workbook that are shown as one.
#[derive(Debug)]
struct MergedRange {
    /// As in "B2:B3".
    address: String,
    last_row_number: usize,
}

/// One way to read a file, before its header is found: with one delimiter, or one sheet of a workbook.
#[derive(Default)]
struct Grid {
    rows: Vec<TableRow>,
    may_group_with_points: bool,
    worksheet: Option<String>,
    merged: Vec<MergedRange>,
}

impl Cell {
    fn new(text: &str) -> Self {
        let unescaped = text.strip_prefix('\'').filter(|rest| rest.starts_with(FORMULA_STARTS));
        Self { text: unescaped.unwrap_or(text).trim().nfc().collect(), fault: None }
    }

    /// Says why the cell cannot be used, and what to do about it.
    pub fn complaint(&self) -> Option<String> {
        Some(match self.fault? {
            CellFault::UnsavedFormula => {
                format!("The formula {} has no saved value. Open the workbook in a spreadsheet and save it.", self.text)
            }
            CellFault::FormulaError => format!("Its formula gives {}.", self.text),
            CellFault::Date => "The spreadsheet has made it a date. Format the cell as text and type it again.".into(),
        })
    }
}

impl TableRow {
    /// The text of a cell. A row may end before the header does.
    pub fn text(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| &cell.text)
    }

    /// The texts of the cells that are not empty.
    pub fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(|cell| cell.text.as_str()).filter(|text| !text.is_empty())
    }
}

impl Table {
    /// Reads a file, whose header is the row or pair of rows with the most titles that `is_known`. Of a workbook it
    /// reads the sheet named, or else the visible sheet with the best header.
    pub fn read(path: &Path, worksheet: Option<&str>, is_known: impl Fn(&str) -> bool) -> Result<Self, String> {
        let bytes = text::read_bytes(path).map_err(|error| error.to_string())?;
        if workbook::is_workbook(path) {
            let mut workbook = workbook::Workbook::open(bytes)?;
            let worksheets = workbook.worksheets();
            let table = Self::best_of(workbook.grids(worksheet)?, &is_known);
            return Ok(Self { worksheets, ..table });
        }
        if let Some(name) = worksheet {
            return Err(format!("it is not a workbook, so it has no sheet \"{name}\""));
        }
        let text = text::decode(&bytes).map_err(|error| error.to_string())?;
        let table = Self::best_of(delimited::grids(&text), &is_known);
        if table.header.is_empty() {
            return Err("it is empty".into());
        }
        delimited::check_quotes(&text, &table)?;
        Ok(table)
    }

    /// Takes the grid with the best header, and of equals the first.
    fn best_of(grids: Vec<Grid>, is_known: &dyn Fn(&str) -> bool) -> Self {
        let mut candidates = Vec::new();
        for mut grid in grids {
            grid.rows.retain(|row| row.filled().next().is_some());
            candidates.push((header::find(&grid.rows, is_known), grid));
        }
        let Some((header, mut grid)) = candidates.into_iter().rev().max_by_key(|(header, _)| header.score) else {
            return Self::default();
        };
        let rows = grid.rows.split_off(header.first_data_row);
        let header_number = grid.rows.last().map_or(0, |row| row.number);
        grid.merged.retain(|range| range.last_row_number > header_number);
        Self {
            header: header.titles,
            rows,
            may_group_with_points: grid.may_group_with_points,
            worksheet: grid.worksheet,
            worksheets: Vec::new(),
            merged: grid.merged,
        }
    }

    /// Says which sheet of a workbook was read, which were not, and what was made of merged cells.
    pub(super) fn workbook_notes(&self) -> Vec<String> {
        const MOST_LISTED: usize = 8;
        let Some(name) = &self.worksheet else { return Vec::new() };
        let others = self.worksheets.iter().filter(|worksheet| worksheet.name != *name);
        let others: Vec<_> = others.map(Worksheet::to_string).collect();
        let mut notes = vec![match others.as_slice() {
            [] => format!("The sheet \"{name}\" is read."),
            _ => format!("The sheet \"{name}\" is read, and not {}.", others.join(", ")),
        }];
        if !self.merged.is_empty() {
            let addresses: Vec<_> = self.merged.iter().take(MOST_LISTED).map(|range| range.address.as_str()).collect();
            let rest = if self.merged.len() > MOST_LISTED { " and others" } else { "" };
            notes.push(format!("A merged value counts for every cell that it covers: {}{rest}.", addresses.join(", ")));
        }
        notes
    }
}

/// Returns a title without its case, spaces and punctuation.
pub fn normalised(title: &str) -> String {
    title.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Names a column as a spreadsheet does: A to Z, then AA.
pub fn column_letters(column: usize) -> String {
    let before = (column / 26).checked_sub(1).map(column_letters).unwrap_or_default();
    format!("{before}{}", char::from(b'A' + (column % 26) as u8))
}
