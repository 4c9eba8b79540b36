//! What a whole sheet shows about how its cells are meant.

use std::collections::BTreeSet;

use super::cells::Cells;
use super::notation::{Comma, Notation, Unit};
use super::timing::Timing;
use super::{Role, Sheet};
use crate::import::Plan;
use crate::{Timebase, parse_number};

/// The habits of a sheet that one cell alone does not show.
pub(super) struct Conventions {
    pub timebase: Timebase,
    /// The unit of a time that has none in its cell or its title.
    pub default_unit: Unit,
    /// The columns in which some cell plainly lists hits with commas, so that `7,9` is a list there too.
    pub list_columns: BTreeSet<usize>,
    /// Whether Active mostly gives frames by their numbers, as in `7-9`.
    pub active_is_frame_numbers: bool,
}

/// What shows that a sheet's Startup counts the first active frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StartupEvidence {
    /// Startup, Active and Recovery add up to a frame more than Total.
    Total,
    /// Active's range of frames begins on the frame that Startup names.
    ActiveFrames,
    /// Some startups are ranges of active frames, like `18~19`.
    Ranges,
}

impl StartupEvidence {
    /// Names what shows it, as the subject of a sentence.
    pub fn subject(self) -> &'static str {
        match self {
            Self::Total => "Total",
            Self::ActiveFrames => "Active",
            Self::Ranges => "A range in Startup",
        }
    }
}

/// Whether a cell's commas cannot be decimal marks.
pub(super) fn is_comma_list(text: &str) -> bool {
    text.contains(", ") || text.matches(',').count() > 1
}

impl Conventions {
    pub fn of(sheet: &Sheet, timebase: Timebase) -> Self {
        let columns = sheet.columns.iter().map(|&(_, column)| column);
        Self {
            timebase,
            default_unit: if has_times_in_seconds(sheet) { Unit::Seconds } else { Unit::Frames },
            list_columns: columns.filter(|&column| sheet.filled_cells(column).any(is_comma_list)).collect(),
            active_is_frame_numbers: sheet.column(Role::Active).is_some_and(|column| is_mostly_ranges(sheet, column)),
        }
    }

    /// Reads every row both ways, and sees in which more of them agree with themselves.
    pub fn startup_evidence(&self, sheet: &Sheet) -> Option<StartupEvidence> {
        let counting = self.agreement(sheet, true);
        let not_counting = self.agreement(sheet, false);
        if counting.totals != not_counting.totals {
            (counting.totals > not_counting.totals).then_some(StartupEvidence::Total)
        } else if counting.active_frames != not_counting.active_frames {
            (counting.active_frames > not_counting.active_frames).then_some(StartupEvidence::ActiveFrames)
        } else {
            (counting.startup_ranges > 0).then_some(StartupEvidence::Ranges)
        }
    }

    fn agreement(&self, sheet: &Sheet, startup_counts_active: bool) -> Agreement {
        let mut agreement = Agreement::default();
        for row in &sheet.table.rows {
            let mut unreported = Plan::default();
            let mut cells = Cells { sheet, conventions: self, row, plan: &mut unreported };
            let timing = Timing::read(&mut cells, startup_counts_active, &[]);
            agreement.totals += usize::from(timing.total.is_some() && timing.total == timing.sum_of_phases());
            agreement.active_frames += usize::from(timing.startup_fits_active_frames);
            agreement.startup_ranges += usize::from(timing.startup_is_range);
        }
        agreement
    }
}

/// Counts of the rows that support one way of reading Startup.
#[derive(Default)]
struct Agreement {
    totals: usize,
    active_frames: usize,
    startup_ranges: usize,
}

/// Whether the times with no unit are too small to be frames: all below 10, and most of them not whole.
fn has_times_in_seconds(sheet: &Sheet) -> bool {
    let mut times = Vec::new();
    for &(role, column) in &sheet.columns {
        if role.is_time() && sheet.titles[column].unit.is_none() {
            times.extend(
                sheet.filled_cells(column).filter_map(|text| parse_number(text).ok()).filter(|&time| time > 0.0),
            );
        }
    }
    let fractions = times.iter().filter(|time| time.fract() != 0.0).count();
    times.iter().all(|&time| time < 10.0) && times.iter().any(|&time| time < 1.0) && fractions * 2 >= times.len()
}

fn is_mostly_ranges(sheet: &Sheet, column: usize) -> bool {
    let has_ranges = |text: &&str| Notation::parse(text, Comma::Separator).is_ok_and(|notation| notation.has_ranges());
    sheet.filled_cells(column).filter(has_ranges).count() * 2 >= sheet.filled_cells(column).count()
}
