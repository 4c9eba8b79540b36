//! Reading the cells of one row. One that cannot be read is reported, and counts as empty.

use combowright_runtime::Time;

use super::conventions::Conventions;
use super::notation::{Comma, Notation, Quantity, Unit};
use super::{Role, Sheet};
use crate::import::table::{Cell, TableRow, column_letters};
use crate::import::{Effect, Plan};

/// Whether a cell is empty, or one of the ways in which tables say "none".
pub(super) fn is_blank(text: &str) -> bool {
    let is_marks = text.chars().all(|letter| "-–—*?".contains(letter));
    is_marks || ["n/a", "na", "none", "null", "nan", "()", "[]"].iter().any(|word| text.eq_ignore_ascii_case(word))
}

/// One row of a sheet, and the plan in which to report on it.
pub(super) struct Cells<'a> {
    pub sheet: &'a Sheet,
    pub conventions: &'a Conventions,
    pub row: &'a TableRow,
    pub plan: &'a mut Plan,
}

/// A cell that has been taken apart.
pub(super) struct ParsedCell {
    pub column: usize,
    pub notation: Notation,
}

impl<'a> Cells<'a> {
    /// The text of a cell, unless a workbook has no value for it.
    pub fn text(&self, column: usize) -> &'a str {
        self.row.cells.get(column).filter(|cell| cell.fault.is_none()).map_or("", |cell| &cell.text)
    }

    pub fn text_of(&self, role: Role) -> &'a str {
        self.sheet.column(role).map_or("", |column| self.text(column))
    }

    pub fn report(&mut self, effect: Effect, column: usize, words: &str) {
        let title = &self.sheet.table.header[column];
        self.plan.say(effect, format!("row {}, column {} ({title}): {words}", self.row.number, column_letters(column)));
    }

    pub fn report_row(&mut self, effect: Effect, words: &str) {
        self.plan.say(effect, format!("row {}: {words}", self.row.number));
    }

    /// Reports the cells in use for which the workbook has no value.
    pub fn report_faults(&mut self) {
        for &(_, column) in &self.sheet.columns {
            if let Some(complaint) = self.row.cells.get(column).and_then(Cell::complaint) {
                self.report(Effect::Skipped, column, &complaint);
            }
        }
    }

    /// Says how a cell was read.
    pub fn explain(&mut self, cell: &ParsedCell, reading: &str) {
        let text = self.text(cell.column).replace(['\r', '\n'], " ");
        let without = match cell.notation.left_out.concat().as_str() {
            "" => String::new(),
            left_out => format!(", leaving out \"{left_out}\""),
        };
        self.report(Effect::Note, cell.column, &format!("\"{text}\" is read as {reading}{without}."));
    }

    pub fn parse(&mut self, column: usize, comma: Comma) -> Option<ParsedCell> {
        let text = self.text(column);
        if is_blank(text) {
            return None;
        }
        match Notation::parse(text, comma) {
            Ok(notation) => Some(ParsedCell { column, notation }),
            Err(cause) => {
                self.report(Effect::Skipped, column, &cause);
                None
            }
        }
    }

    /// Parses a role's cell, and checks that its numbers can be times.
    pub fn parse_times(&mut self, role: Role, comma: Comma) -> Option<ParsedCell> {
        let column = self.sheet.column(role)?;
        let cell = self.parse(column, comma)?;
        let time = |quantity| self.time(&cell, quantity);
        let cause = if cell.notation.quantities().any(|quantity| time(quantity) > Time::LIMIT) {
            "A time cannot be longer than 24 hours.".into()
        } else if cell.notation.terms.iter().any(|term| term.last.is_some_and(|last| time(last) < time(term.first))) {
            format!("\"{}\" ends before it begins.", self.text(column))
        } else if self.text(column).contains('%') {
            format!("\"{}\" is a share, and not a time.", self.text(column))
        } else {
            return Some(cell);
        };
        self.report(Effect::Skipped, column, &cause);
        None
    }

    /// The unit of a column's bare numbers.
    pub fn column_unit(&self, column: usize) -> Unit {
        self.sheet.titles[column].unit.unwrap_or(self.conventions.default_unit)
    }

    fn unit(&self, cell: &ParsedCell, quantity: Quantity) -> Unit {
        let implied = if cell.notation.is_impact { Unit::Frames } else { self.column_unit(cell.column) };
        quantity.unit.unwrap_or(implied)
    }

    /// A number as a length of time, which is also the end of the frame with that number.
    pub fn time(&self, cell: &ParsedCell, quantity: Quantity) -> Time {
        match self.unit(cell, quantity) {
            Unit::Frames => self.conventions.timebase.time(quantity.value),
            Unit::Seconds => Time::from_seconds(quantity.value),
            Unit::Milliseconds => Time::from_seconds(quantity.value / 1000.0),
        }
    }

    /// The start of the frame with a number, counted from 1. A time in another unit is itself.
    pub fn frame_start(&self, cell: &ParsedCell, quantity: Quantity) -> Time {
        match self.unit(cell, quantity) {
            Unit::Frames => self.conventions.timebase.time((quantity.value - 1.0).max(0.0)),
            Unit::Seconds | Unit::Milliseconds => self.time(cell, quantity),
        }
    }

    pub fn in_frames(&self, time: Time) -> String {
        self.conventions.timebase.in_frames(time)
    }

    /// Takes a cell's first number as a time, and says so if the cell holds more.
    pub fn first_time(&mut self, cell: &ParsedCell) -> Time {
        let time = self.time(cell, cell.notation.first().first);
        if !cell.notation.is_simple() || cell.notation.has_ranges() {
            self.explain(cell, &self.in_frames(time));
        }
        time
    }
}
