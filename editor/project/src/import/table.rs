//! A sheet's cells as text: CSV, TSV or a workbook's first sheet that has the columns wanted.

use std::path::Path;

use calamine::{Data, Reader};

use unicode_normalization::UnicodeNormalization;

use crate::storage::text;

/// How far down the header may stand.
const TITLE_ROWS: usize = 30;

/// What a spreadsheet takes for the start of a formula, and the mark with which it is told not to.
const FORMULA: [char; 7] = ['=', '+', '-', '@', '\t', '\r', '\''];

pub(crate) fn as_text(text: &str) -> String {
    if text.starts_with(FORMULA) { format!("'{text}") } else { text.into() }
}

#[derive(Debug, Default)]
pub struct Table {
    pub header: Vec<String>,
    /// Those below the header that are not empty, each with its number as a spreadsheet shows it.
    pub rows: Vec<(usize, Vec<String>)>,
    /// Whether it is text as it is saved where the comma is the decimal mark, and a point may group thousands.
    pub may_group_with_points: bool,
}

type Rows = Vec<(usize, Vec<String>)>;

fn separated(text: &str, delimiter: u8) -> Rows {
    let mut reader =
        csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let (mut rows, mut number) = (Vec::new(), 0);
    for record in reader.records().flatten() {
        // The reader passes over empty lines, which a spreadsheet counts.
        let start = record.position().map_or(0, |position| position.byte() as usize);
        let breaks = text.get(start..).unwrap_or_default().bytes().take_while(|byte| b"\r\n".contains(byte));
        let is_mid_break =
            text.get(..start).is_some_and(|before| before.ends_with('\r')) && text[start..].starts_with('\n');
        number += 1 + breaks.filter(|&byte| byte == b'\n').count() - usize::from(is_mid_break);
        rows.push((number, record.iter().map(String::from).collect()));
    }
    rows
}

fn workbook(bytes: Vec<u8>) -> Result<Vec<Rows>, String> {
    let mut book = calamine::open_workbook_auto_from_rs(std::io::Cursor::new(bytes))
        .map_err(|error| format!("it is not a readable workbook ({error})"))?;
    let cell = |cell: &Data| match cell {
        Data::DateTime(_) | Data::DateTimeIso(_) | Data::DurationIso(_) => "(a date)".into(),
        cell => cell.to_string(),
    };
    let sheets = book.worksheets().into_iter().map(|(_, range)| {
        let (top, left) = range.start().unwrap_or_default();
        let rows = range
            .rows()
            .map(|row| std::iter::repeat_n(String::new(), left as usize).chain(row.iter().map(cell)).collect());
        (top as usize + 1..).zip(rows).collect()
    });
    Ok(sheets.collect())
}

impl Table {
    /// The header is the row with the most titles that `is_known`, or failing that with the most cells.
    pub fn read(path: &Path, is_known: impl Fn(&str) -> bool) -> Result<Self, String> {
        let bytes = text::read_bytes(path).map_err(|error| error.to_string())?;
        let is_workbook = path.extension().is_some_and(|extension| {
            ["xlsx", "xlsm", "xls", "ods"].iter().any(|known| extension.eq_ignore_ascii_case(known))
        });
        let mut ends_in_quote = true;
        let readings = if is_workbook {
            workbook(bytes)?
        } else {
            let text = text::decode(&bytes).map_err(|error| error.to_string())?;
            ends_in_quote = text.trim_end().ends_with('"');
            b",;\t".map(|delimiter| separated(&text, delimiter)).into()
        };
        let headed = readings.into_iter().enumerate().filter_map(|(reading, mut rows)| {
            for cell in rows.iter_mut().flat_map(|(_, cells)| cells) {
                *cell = cell
                    .strip_prefix('\'')
                    .filter(|rest| rest.starts_with(FORMULA))
                    .unwrap_or(cell)
                    .trim()
                    .nfc()
                    .collect();
            }
            rows.retain(|(_, cells)| cells.iter().any(|cell| !cell.is_empty()));
            let score = |cells: &[String]| {
                (
                    cells.iter().filter(|cell| is_known(cell)).count(),
                    cells.iter().filter(|cell| !cell.is_empty()).count(),
                )
            };
            let (score, index) = rows
                .iter()
                .take(TITLE_ROWS)
                .enumerate()
                .rev()
                .map(|(index, (_, cells))| (score(cells), index))
                .max_by_key(|&(score, _)| score)?;
            Some((
                score,
                Self {
                    rows: rows.split_off(index + 1),
                    header: rows.pop()?.1,
                    may_group_with_points: !is_workbook && reading > 0,
                },
            ))
        });
        let (_, table) = headed.rev().max_by_key(|&(score, _)| score).ok_or("it is empty")?;
        match table.rows.last() {
            Some((number, cells)) if !ends_in_quote && cells.last().is_some_and(|cell| cell.contains('\n')) => {
                Err(format!("a quote in row {number} is never closed"))
            }
            _ => Ok(table),
        }
    }
}

/// A title without its case, spaces and punctuation.
pub fn plain(title: &str) -> String {
    title.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// A column as a spreadsheet names it: A to Z, then AA.
pub fn letters(column: usize) -> String {
    let before = (column / 26).checked_sub(1).map(letters).unwrap_or_default();
    format!("{before}{}", char::from(b'A' + (column % 26) as u8))
}
