//! Which column of a sheet holds what.

use std::collections::BTreeSet;
use std::path::Path;

use super::Options;
use crate::import::table::{Table, letters, plain};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Name,
    Startup,
    Active,
    Recovery,
    FirstActive,
    LastActive,
    Total,
    Damage,
    Poise,
    Cost,
    Cancel,
    CancelEnd,
    Input,
    Into,
}

impl Role {
    /// Each with its word, and its usual titles from the likeliest. "Frame" or "frames" may follow a title.
    pub const ALL: [(Self, &str, &str); 14] = [
        (Self::Name, "name", "name move movename ability attack command id"),
        (Self::Startup, "startup", "startup windup anticipation"),
        (Self::Active, "active", "active"),
        (Self::Recovery, "recovery", "recovery endlag"),
        (Self::FirstActive, "first-active", "firstactive first start activestart hitstart"),
        (Self::LastActive, "last-active", "lastactive last end activeend hitend"),
        (Self::Total, "total", "total length duration"),
        (Self::Damage, "damage", "damage dmg"),
        (Self::Poise, "poise", "poise poisedamage stagger"),
        (Self::Cost, "cost", "cost stamina mana"),
        (Self::Cancel, "cancel", "cancelwindow cancelstart cancelfrom cancel combowindow"),
        (Self::CancelEnd, "cancel-end", "cancelend canceluntil"),
        (Self::Input, "input", "input button"),
        (
            Self::Into,
            "cancels-into",
            "cancelsinto cancelinto cancelsto into links linksto next followups followup chainsinto",
        ),
    ];

    pub fn word(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    /// How likely a title is to be this, with 0 the likeliest.
    fn rank(self, title: &str) -> Option<usize> {
        let title = plain(unit_of(title).0.split(['(', '[']).next().unwrap_or_default());
        let title = title.trim_end_matches("frames").trim_end_matches("frame");
        Self::ALL[self as usize]
            .2
            .split(' ')
            .position(|usual| usual == title)
            .or((self == Self::Cost && title.ends_with("cost")).then_some(0))
    }
}

/// A title without the unit of time at its end, and that unit as a time field takes it.
pub(super) fn unit_of(title: &str) -> (&str, &'static str) {
    let (stem, last) =
        title.trim_end_matches([')', ']', '.', ' ']).rsplit_once([' ', '(', '[', '_', '/']).unwrap_or_default();
    match last.to_lowercase().as_str() {
        "s" | "sec" | "secs" | "second" | "seconds" => (stem, "s"),
        "ms" | "msec" | "msecs" | "millis" | "millisecond" | "milliseconds" => (stem, "ms"),
        _ => (title, "f"),
    }
}

pub struct Sheet {
    pub table: Table,
    /// Only costs can have several.
    pub columns: Vec<(Role, usize)>,
}

impl Sheet {
    pub fn read(path: &Path, options: &Options) -> Result<Self, String> {
        let is_chosen =
            |title: &str| !title.is_empty() && options.columns.values().any(|chosen| plain(chosen) == plain(title));
        let table = Table::read(path, |title| {
            is_chosen(title) || Role::ALL.iter().any(|(role, ..)| role.rank(title).is_some())
        })?;
        let (header, mut columns) = (&table.header, Vec::new());
        for (&role, chosen) in options.columns.iter().filter(|(_, chosen)| !chosen.is_empty()) {
            let titled = header.iter().position(|title| plain(title) == plain(chosen));
            let column = titled.or((0..header.len()).find(|&column| letters(column).eq_ignore_ascii_case(chosen)));
            columns.push((
                role,
                column.ok_or_else(|| format!("it has no column \"{chosen}\"; it has {}", header.join(", ")))?,
            ));
        }
        // A column of names in which some are missing or repeated gives way to one that tells every move apart.
        let distinct = |column: usize| {
            table
                .rows
                .iter()
                .filter_map(|(_, cells)| cells.get(column).filter(|cell| !cell.is_empty()))
                .collect::<BTreeSet<_>>()
                .len()
        };
        for (role, ..) in Role::ALL.into_iter().filter(|(role, ..)| !options.columns.contains_key(role)) {
            let mut found: Vec<_> = (0..header.len())
                .filter(|&column| {
                    role.rank(&header[column]).is_some() && columns.iter().all(|&(_, taken)| taken != column)
                })
                .collect();
            found.sort_by_key(|&column| {
                (role == Role::Name && distinct(column) * 10 < table.rows.len() * 9, role.rank(&header[column]))
            });
            columns.extend(
                found.into_iter().take(if role == Role::Cost { usize::MAX } else { 1 }).map(|column| (role, column)),
            );
        }
        columns.sort();
        Ok(Self { table, columns })
    }

    pub fn column(&self, role: Role) -> Option<usize> {
        self.columns.iter().find(|(known, _)| *known == role).map(|&(_, column)| column)
    }

    pub(super) fn mapping(&self) -> String {
        let pairs: Vec<_> = self
            .columns
            .iter()
            .map(|&(role, column)| format!("{} = {}", role.word(), self.table.header[column]))
            .collect();
        format!("Columns: {}.", pairs.join(", "))
    }
}
