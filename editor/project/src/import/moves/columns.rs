//! Which column of a sheet holds what.

use std::collections::BTreeSet;
use std::path::Path;

use super::cells::is_blank;
use super::notation::{Comma, Notation};
use super::titles::Title;
use super::{Options, Role};
use crate::import::table::{Table, column_letters, normalised};

/// A table of moves, with a role for each column that is used.
pub struct Sheet {
    pub table: Table,
    /// Only costs can have several.
    pub columns: Vec<(Role, usize)>,
    pub(super) titles: Vec<Title>,
    /// The columns whose title promises numbers and whose cells hold words, like a Cancel of "Special, Super".
    wordy_columns: Vec<usize>,
}

impl Sheet {
    pub fn read(path: &Path, options: &Options) -> Result<Self, String> {
        let is_known = |text: &str| {
            let title = Title::new(text);
            let is_chosen = options.columns.values().any(|chosen| is_same_title(chosen, text));
            is_chosen || Role::ALL.iter().any(|role| role.rank(&title).is_some())
        };
        let table = Table::read(path, options.worksheet.as_deref(), is_known)?;
        let titles = table.header.iter().map(|text| Title::new(text)).collect();
        let mut sheet = Self { table, columns: Vec::new(), titles, wordy_columns: Vec::new() };
        for (&role, chosen) in options.columns.iter().filter(|(_, chosen)| !chosen.is_empty()) {
            sheet.columns.push((role, sheet.chosen_column(chosen)?));
        }
        for role in Role::ALL.into_iter().filter(|role| !options.columns.contains_key(role)) {
            sheet.assign(role);
        }
        if sheet.column(Role::Name).is_none() && !options.columns.contains_key(&Role::Name) {
            sheet.assign_untitled_names();
        }
        sheet.columns.sort();
        Ok(sheet)
    }

    pub fn column(&self, role: Role) -> Option<usize> {
        self.columns_of(role).next()
    }

    pub(super) fn columns_of(&self, role: Role) -> impl Iterator<Item = usize> {
        self.columns.iter().filter(move |(known, _)| *known == role).map(|&(_, column)| column)
    }

    /// A column's title, or its letter if it has none.
    pub fn column_name(&self, column: usize) -> String {
        match self.table.header[column].as_str() {
            "" => format!("column {}", column_letters(column)),
            title => title.into(),
        }
    }

    /// The cells of a column that say something.
    pub(super) fn filled_cells(&self, column: usize) -> impl Iterator<Item = &str> {
        self.table.rows.iter().map(move |row| row.text(column)).filter(|text| !is_blank(text))
    }

    /// Finds the column that the user means by a title or a letter.
    fn chosen_column(&self, chosen: &str) -> Result<usize, String> {
        let header = &self.table.header;
        let by_title = header.iter().position(|title| is_same_title(chosen, title));
        let by_letter = || (0..header.len()).find(|&column| column_letters(column).eq_ignore_ascii_case(chosen));
        by_title
            .or_else(by_letter)
            .ok_or_else(|| format!("it has no column \"{chosen}\"; it has {}", header.join(", ")))
    }

    fn is_free(&self, column: usize) -> bool {
        self.columns.iter().all(|&(_, taken)| taken != column)
    }

    /// Gives a role the free column whose title fits it best, and the costs every one that fits.
    fn assign(&mut self, role: Role) {
        let rank = |column: usize| role.rank(&self.titles[column]);
        let mut candidates: Vec<_> =
            (0..self.titles.len()).filter(|&column| rank(column).is_some() && self.is_free(column)).collect();
        // A column of names in which some are missing or repeated gives way to one that tells every move apart.
        candidates.sort_by_cached_key(|&column| (role == Role::Name && !self.tells_rows_apart(column), rank(column)));
        let title_may_mean_words = matches!(
            role,
            Role::FirstActive | Role::LastActive | Role::Poise | Role::Cost | Role::Cancel | Role::CancelEnd
        );
        for column in candidates {
            if title_may_mean_words && self.holds_words(column) {
                self.wordy_columns.push(column);
                continue;
            }
            self.columns.push((role, column));
            if role != Role::Cost {
                break;
            }
        }
    }

    /// With no title for names, a move is named by its input, or else by a first column that has no other use.
    fn assign_untitled_names(&mut self) {
        if let Some((role, _)) = self.columns.iter_mut().find(|(role, _)| *role == Role::Input) {
            *role = Role::Name;
            return;
        }
        let first = (0..self.titles.len()).find(|&column| self.filled_cells(column).next().is_some());
        if let Some(first) = first.filter(|&first| self.is_free(first) && self.tells_rows_apart(first))
            && self.columns.len() > 1
        {
            self.columns.push((Role::Name, first));
        }
    }

    fn tells_rows_apart(&self, column: usize) -> bool {
        let distinct: BTreeSet<_> = self.filled_cells(column).collect();
        distinct.len() * 10 >= self.table.rows.len() * 9
    }

    /// Whether fewer than a quarter of its cells are numbers. A formula that failed was meant to be one.
    fn holds_words(&self, column: usize) -> bool {
        let has_faults =
            self.table.rows.iter().any(|row| row.cells.get(column).is_some_and(|cell| cell.fault.is_some()));
        let is_number = |text: &&str| Notation::parse(text.trim_start_matches('-'), Comma::Separator).is_ok();
        !has_faults && self.filled_cells(column).filter(is_number).count() * 4 < self.filled_cells(column).count()
    }

    /// The column of names. A sheet that lacks it, or has nothing else, cannot be imported.
    pub(super) fn name_column(&self) -> Result<usize, String> {
        if let Some(column) = self.column(Role::Name).filter(|_| self.columns.len() > 1) {
            return Ok(column);
        }
        let subject = self.table.worksheet.as_ref().map_or("it".into(), |name| format!("its sheet \"{name}\""));
        let mut cause = match self.table.header.as_slice() {
            [] => format!("{subject} is empty"),
            titles => {
                format!("{subject} needs a column of names and one of numbers; choose them among {}", titles.join(", "))
            }
        };
        if self.table.worksheets.len() > 1 {
            let names: Vec<_> = self.table.worksheets.iter().map(ToString::to_string).collect();
            cause += &format!("; its sheets are {}", names.join(", "));
        }
        Err(cause)
    }

    /// Says which column was taken for each role, and which were passed over.
    pub(super) fn column_notes(&self) -> Vec<String> {
        let title = |column: usize| self.column_name(column);
        let pairs: Vec<_> =
            self.columns.iter().map(|&(role, column)| format!("{} = {}", role.word(), title(column))).collect();
        let mut notes = vec![format!("Columns: {}.", pairs.join(", "))];
        for &column in &self.wordy_columns {
            notes.push(format!("The column {} holds words and not numbers, so it is not used.", title(column)));
        }
        notes
    }
}

fn is_same_title(chosen: &str, title: &str) -> bool {
    let letters = normalised(chosen);
    !title.is_empty() && (chosen == title || (!letters.is_empty() && letters == normalised(title)))
}
