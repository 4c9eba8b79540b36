//! The sheets of a workbook, with their cells as a spreadsheet shows them.

use std::fmt;
use std::io::Cursor;
use std::path::Path;

use calamine::{Data, Dimensions, Range, Reader, SheetType, SheetVisible, Sheets};

use super::{Cell, CellFault, Grid, MergedRange, TableRow, column_letters};

pub(super) fn is_workbook(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    ["xlsx", "xlsm", "xls", "ods"].iter().any(|known| extension.eq_ignore_ascii_case(known))
}

/// One sheet of a workbook.
#[derive(Clone, Debug)]
pub struct Worksheet {
    pub name: String,
    pub is_hidden: bool,
}

impl fmt::Display for Worksheet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{}\"{}", self.name, if self.is_hidden { " (hidden)" } else { "" })
    }
}

pub(super) struct Workbook(Sheets<Cursor<Vec<u8>>>);

impl Workbook {
    pub fn open(bytes: Vec<u8>) -> Result<Self, String> {
        let sheets = calamine::open_workbook_auto_from_rs(Cursor::new(bytes));
        sheets.map(Self).map_err(|error| format!("it is not a readable workbook ({error})"))
    }

    /// The sheets that have cells, which a chart has not.
    pub fn worksheets(&self) -> Vec<Worksheet> {
        let sheets = self.0.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
        sheets
            .map(|sheet| Worksheet { name: sheet.name.clone(), is_hidden: sheet.visible != SheetVisible::Visible })
            .collect()
    }

    /// Reads the sheet that is named, or else every visible one.
    pub fn grids(&mut self, chosen: Option<&str>) -> Result<Vec<Grid>, String> {
        let worksheets = self.worksheets();
        let mut grids = Vec::new();
        for worksheet in &worksheets {
            let is_wanted = match chosen {
                Some(name) => worksheet.name.trim().to_lowercase() == name.trim().to_lowercase(),
                None => !worksheet.is_hidden,
            };
            if is_wanted {
                let grid = self.grid(&worksheet.name);
                grids.push(grid.map_err(|error| format!("its sheet {worksheet} cannot be read ({error})"))?);
            }
        }
        if grids.is_empty() {
            let wanted = chosen.map_or("visible sheet".into(), |name| format!("sheet \"{name}\""));
            let names: Vec<_> = worksheets.iter().map(Worksheet::to_string).collect();
            return Err(format!("it has no {wanted}; it has {}", names.join(", ")));
        }
        Ok(grids)
    }

    fn grid(&mut self, name: &str) -> Result<Grid, calamine::Error> {
        let values = self.0.worksheet_range(name)?;
        let mut grid = Grid { worksheet: Some(name.into()), ..Grid::default() };
        for (position, value) in used_cells(&values) {
            grid.set(position, cell_of(value));
        }
        // A formula that the library cannot spell out is no reason to refuse the values.
        let formulas = self.0.worksheet_formula(name).unwrap_or_default();
        for (position, formula) in used_cells(&formulas) {
            let value = values.get_value((position.row as u32, position.column as u32));
            if lacks_saved_value(formula, value) {
                grid.set(position, Cell { text: format!("={formula}"), fault: Some(CellFault::UnsavedFormula) });
            }
        }
        for range in self.merged_ranges(name)? {
            grid.fill_merged(range);
        }
        Ok(grid)
    }

    fn merged_ranges(&mut self, name: &str) -> Result<Vec<Dimensions>, calamine::Error> {
        Ok(match &mut self.0 {
            Sheets::Xlsx(workbook) => workbook.merge_cells_by_sheet_name(name)?,
            Sheets::Xlsb(workbook) => workbook.merge_cells_by_sheet_name(name)?,
            Sheets::Xls(workbook) => workbook.merge_cells_by_sheet_name(name)?,
            Sheets::Ods(_) => Vec::new(),
        })
    }
}

/// Where a cell is, counted from 0.
#[derive(Clone, Copy)]
struct Position {
    row: usize,
    column: usize,
}

impl Position {
    fn new((row, column): (u32, u32)) -> Self {
        Self { row: row as usize, column: column as usize }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", column_letters(self.column), self.row + 1)
    }
}

fn used_cells<T: calamine::CellType>(range: &Range<T>) -> impl Iterator<Item = (Position, &T)> {
    let corner = Position::new(range.start().unwrap_or_default());
    range
        .used_cells()
        .map(move |(row, column, value)| (Position { row: corner.row + row, column: corner.column + column }, value))
}

/// Some writers save empty text in place of a result. Empty text is a true result only of a formula with `""` in it.
fn lacks_saved_value(formula: &str, value: Option<&Data>) -> bool {
    match value {
        None | Some(Data::Empty) => true,
        Some(Data::String(text)) => text.is_empty() && !formula.contains("\"\""),
        Some(_) => false,
    }
}

fn cell_of(value: &Data) -> Cell {
    let fault = match value {
        Data::DateTime(_) | Data::DateTimeIso(_) | Data::DurationIso(_) => Some(CellFault::Date),
        Data::Error(_) => Some(CellFault::FormulaError),
        _ => None,
    };
    Cell { fault, ..Cell::new(&value.to_string()) }
}

impl Grid {
    fn set(&mut self, position: Position, cell: Cell) {
        while self.rows.len() <= position.row {
            self.rows.push(TableRow { number: self.rows.len() + 1, cells: Vec::new() });
        }
        let cells = &mut self.rows[position.row].cells;
        if cells.len() <= position.column {
            cells.resize(position.column + 1, Cell::default());
        }
        cells[position.column] = cell;
    }

    /// Gives every cell of a merged range the value that it shows, which the file has in its first cell alone.
    fn fill_merged(&mut self, range: Dimensions) {
        /// A range may run to the edge of the sheet, far beyond any table.
        const WIDEST: usize = 256;
        let first = Position::new(range.start);
        let last = Position::new(range.end);
        let Some(first_row) = self.rows.get(first.row).filter(|row| !row.text(first.column).is_empty()) else { return };
        let is_heading = first_row.filled().count() == 1 && last.column > first.column;
        if is_heading {
            return;
        }
        let shown = first_row.cells[first.column].clone();
        for row in first.row..self.rows.len().min(last.row + 1) {
            // A row that only lends its height to merged cells is no row of the table.
            if self.rows[row].filled().next().is_none() {
                continue;
            }
            for column in (first.column..=last.column).take(WIDEST) {
                self.set(Position { row, column }, shown.clone());
            }
        }
        self.merged.push(MergedRange { address: format!("{first}:{last}"), last_row_number: last.row + 1 });
    }
}
