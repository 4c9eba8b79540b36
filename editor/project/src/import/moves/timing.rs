//! A row's times: its phases, when each of its hits is active, and its cancel window.

use combowright_runtime::Time;

use super::Role;
use super::cells::{Cells, ParsedCell};
use super::notation::{Comma, Qualifier, Term, Unit};
use crate::import::Effect;
use crate::parse_number;
use crate::wording::{counted, number};

/// The time during which a hit is active.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Span {
    pub start: Time,
    pub end: Time,
}

/// The times that a row gives, as played.
#[derive(Clone, Default)]
pub(super) struct Timing {
    /// The time before the first active frame.
    pub startup: Option<Time>,
    /// From the start of the first hit to the end of the last.
    pub active: Option<Time>,
    pub recovery: Option<Time>,
    pub total: Option<Time>,
    /// The hits in order, where the row says when they are active.
    pub hits: Vec<Span>,
    /// Whether Startup and a range of frames in Active agree on the first active frame.
    pub startup_fits_active_frames: bool,
    /// Whether Startup gave the active frames as a bare range, like `18~19`.
    pub startup_is_range: bool,
}

/// The ends of a cancel window that a row gives, as played.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct CancelWindow {
    pub open: Option<Time>,
    pub close: Option<Time>,
}

impl Timing {
    /// `earlier_hits` are those of the string that this move goes on from.
    pub fn read(cells: &mut Cells<'_>, startup_counts_active: bool, earlier_hits: &[Span]) -> Self {
        let mut timing = Self::default();
        let startup = cells.parse_times(Role::Startup, Comma::DecimalMark);
        let active = cells.parse_times(Role::Active, comma_in_active(cells));
        match startup {
            Some(cell) if cell.notation.is_impact => timing.read_impacts(cells, &cell, earlier_hits),
            Some(cell) if active.is_none() && lists_active_frames(&cell) => {
                timing.read_startup_as_hits(cells, &cell, startup_counts_active);
            }
            Some(cell) => timing.read_startup(cells, &cell, startup_counts_active),
            None => {}
        }
        timing.read_first_and_last_active(cells);
        match active {
            Some(cell) if timing.gives_frame_numbers(cells, &cell) => timing.read_active_frames(cells, &cell),
            Some(cell) => timing.read_active_lengths(cells, &cell),
            None => {}
        }
        timing.read_recovery(cells);
        timing.read_total(cells);
        timing
    }

    /// When Active ends. With no Active that is when Startup does.
    pub fn active_end(&self) -> Option<Time> {
        Some(self.startup? + self.active.unwrap_or_default())
    }

    pub fn sum_of_phases(&self) -> Option<Time> {
        Some(self.startup? + self.active? + self.recovery?)
    }

    fn set_hits(&mut self, mut hits: Vec<Span>) {
        hits.sort_by_key(|hit| hit.start);
        self.startup = hits.first().map(|hit| hit.start);
        let end = hits.iter().map(|hit| hit.end).max();
        self.active = self.startup.zip(end).map(|(start, end)| end - start);
        self.hits = hits;
    }

    /// Reads a length of Startup: `6`, `13(15)`, or its own frames, `1-6`.
    fn read_startup(&mut self, cells: &mut Cells<'_>, cell: &ParsedCell, counts_active: bool) {
        let term = cell.notation.first();
        self.startup = Some(match term.last {
            Some(last) if cells.frame_start(cell, term.first) == Time::ZERO => {
                let length = cells.time(cell, last);
                cells.explain(cell, &format!("{} before the first active frame", cells.in_frames(length)));
                length
            }
            _ => {
                let length = cells.first_time(cell);
                if counts_active { cells.frame_start(cell, term.first) } else { length }
            }
        });
    }

    /// Reads `i15~16`, the first and the last active frame. In `i10, i15` the second hit counts on from the first.
    fn read_impacts(&mut self, cells: &mut Cells<'_>, cell: &ParsedCell, earlier_hits: &[Span]) {
        let mut hits = vec![frames_of(cells, cell, cell.notation.first())];
        let takes_earlier = cell.notation.omits_hits && earlier_hits.len() > 1 && earlier_hits[0] == hits[0];
        let mut later = &cell.notation.terms[1..];
        if takes_earlier {
            hits = earlier_hits.to_vec();
            // The cell repeats the hits of the string's first move, and goes on after its empty item.
            let repeated = cells.text(cell.column).split(", ,").next().unwrap_or_default().matches('i').count();
            later = cell.notation.terms.get(repeated..).unwrap_or(later);
        }
        for &term in later {
            let previous_end = hits.last().map_or(Time::ZERO, |hit| hit.end);
            let Span { start, end } = frames_of(cells, cell, term);
            hits.push(Span { start: previous_end + start, end: previous_end + end });
        }
        self.set_hits(hits);
        if !cell.notation.is_simple() {
            let rule = match self.hits.len() {
                1 => "",
                _ if takes_earlier => ": those of the string so far, and each new one counted from the one before",
                _ => ", each counted from the one before",
            };
            cells.explain(cell, &format!("{}{rule}", describe_hits(cells, &self.hits)));
        }
    }

    /// Reads a Startup that has no Active beside it and says when the hits are: `18~19`, or `5/12`.
    fn read_startup_as_hits(&mut self, cells: &mut Cells<'_>, cell: &ParsedCell, counts_active: bool) {
        self.startup_is_range = cell.notation.has_ranges();
        let are_frame_numbers = counts_active || self.startup_is_range;
        let mut hits = Vec::new();
        for &term in &cell.notation.terms {
            let start = cells.time(cell, term.first);
            let one_frame = Span { start, end: start + cells.conventions.timebase.frame() };
            hits.push(if are_frame_numbers { frames_of(cells, cell, term) } else { one_frame });
        }
        self.set_hits(hits);
        cells.explain(cell, &describe_hits(cells, &self.hits));
    }

    /// Reads the columns that give the first and the last active frame. In them 0 is none.
    fn read_first_and_last_active(&mut self, cells: &mut Cells<'_>) {
        let last = cells.parse_times(Role::LastActive, Comma::DecimalMark);
        let end = last.map(|cell| cells.first_time(&cell)).filter(|&end| end > Time::ZERO);
        if let Some(cell) = cells.parse_times(Role::FirstActive, Comma::DecimalMark)
            && (cells.first_time(&cell) > Time::ZERO || end.is_some())
        {
            self.startup = self.startup.or(Some(cells.frame_start(&cell, cell.notation.first().first)));
        }
        match self.startup.zip(end) {
            Some((start, end)) if end < start => {
                cells.report_row(Effect::Skipped, "its active frames end before they begin.");
            }
            Some((start, end)) if self.active.is_none() => self.active = Some(end - start),
            _ => {}
        }
    }

    /// Whether Active says which frames are active, and not how many.
    fn gives_frame_numbers(&self, cells: &Cells<'_>, cell: &ParsedCell) -> bool {
        let Span { start, end } = frames_of(cells, cell, cell.notation.first());
        if cell.notation.has_ranges() {
            // A range that is over before Startup is can only be a length that varies.
            return self.startup.is_none_or(|startup| end >= startup);
        }
        cells.conventions.active_is_frame_numbers && self.startup.is_none_or(|startup| (start..=end).contains(&startup))
    }

    /// Reads `7-9`, or `14-18, 27-30` for two hits.
    fn read_active_frames(&mut self, cells: &mut Cells<'_>, cell: &ParsedCell) {
        let stated_startup = self.startup;
        self.set_hits(cell.notation.terms.iter().map(|&term| frames_of(cells, cell, term)).collect());
        self.startup_fits_active_frames = stated_startup == self.startup;
        if !cell.notation.is_simple() || !cell.notation.has_ranges() {
            cells.explain(cell, &describe_hits(cells, &self.hits));
        }
        if stated_startup.is_some() && !self.startup_fits_active_frames {
            cells.report_row(Effect::Note, "its startup does not fit its active frames, which are used.");
        }
    }

    /// Reads `3`, or several hits: `2*3` one after the other, and `3(5)3` with a gap between.
    fn read_active_lengths(&mut self, cells: &mut Cells<'_>, cell: &ParsedCell) {
        let are_alternatives = cell.notation.separator == Some('/');
        if cell.notation.terms.len() == 1 || are_alternatives {
            let length = cells.first_time(cell);
            self.active = Some(length);
            if !self.hits.is_empty() {
                self.set_hits(self.hits.iter().map(|hit| Span { start: hit.start, end: hit.start + length }).collect());
            }
            return;
        }
        let startup = self.startup.unwrap_or_default();
        let mut hits = Vec::new();
        let mut end = startup;
        for term in &cell.notation.terms {
            let start = end + term.gap_before.map_or(Time::ZERO, |gap| cells.time(cell, gap));
            end = start + cells.time(cell, term.first);
            hits.push(Span { start, end });
        }
        if self.startup.is_some() {
            cells.explain(cell, &describe_hits(cells, &hits));
            self.set_hits(hits);
        } else {
            cells.explain(cell, &format!("{} in all", cells.in_frames(end)));
            self.active = Some(end);
        }
    }

    /// Reads `11`, `11(14)`, `24+16`, its own frames as in `9-20`, or `Total 45`.
    fn read_recovery(&mut self, cells: &mut Cells<'_>) {
        let Some(cell) = cells.parse_times(Role::Recovery, Comma::DecimalMark) else { return };
        let term = cell.notation.first();
        let frames = frames_of(cells, &cell, term);
        if cell.notation.qualifier == Some(Qualifier::Total) {
            let total = cells.time(&cell, term.first);
            cells.explain(&cell, &format!("a total of {}", cells.in_frames(total)));
            self.total = Some(total).filter(|&total| total > Time::ZERO);
        } else if term.last.is_some() && Some(frames.start) == self.active_end() {
            let length = frames.end - frames.start;
            cells.explain(&cell, &format!("{} after the last active frame", cells.in_frames(length)));
            self.recovery = Some(length);
        } else {
            self.recovery = Some(cells.first_time(&cell));
        }
    }

    /// Reads the length of the whole move. 0 is none.
    fn read_total(&mut self, cells: &mut Cells<'_>) {
        let Some(cell) = cells.parse_times(Role::Total, Comma::DecimalMark) else { return };
        let mut total = cells.first_time(&cell);
        if cells.sheet.titles[cell.column].is_first_actionable_frame() {
            total = cells.frame_start(&cell, cell.notation.first().first);
        }
        if total > Time::ZERO {
            self.total = Some(total);
        }
    }
}

impl CancelWindow {
    /// Reads `10-22`, or its two ends from two columns. 0 is none.
    pub fn read(cells: &mut Cells<'_>) -> Self {
        let mut window = Self::default();
        if let Some(cell) = cells.parse_times(Role::Cancel, Comma::DecimalMark) {
            let term = cell.notation.first();
            let frames = frames_of(cells, &cell, term);
            if frames.end > Time::ZERO {
                window.open = Some(frames.start);
                window.close = term.last.map(|_| frames.end);
            }
            if !cell.notation.is_simple() {
                cells.explain(&cell, &format!("frame {}", frame_numbers(cells, frames)));
            }
        }
        let end = cells.parse_times(Role::CancelEnd, Comma::DecimalMark).map(|cell| cells.first_time(&cell));
        window.close = end.filter(|&end| end > Time::ZERO).or(window.close);
        window
    }
}

/// In Active, `2,3` is two hits, unless the times are not frames or the row's other times have decimal commas too.
fn comma_in_active(cells: &Cells<'_>) -> Comma {
    let has_decimal_comma = |role| {
        let text = cells.text_of(role);
        text.contains(',') && parse_number(text).is_ok()
    };
    let is_in_frames = cells.sheet.column(Role::Active).is_some_and(|column| cells.column_unit(column) == Unit::Frames);
    let has_own_unit = cells.text_of(Role::Active).ends_with(['s', 'c']);
    if !is_in_frames || has_own_unit || [Role::Startup, Role::Recovery, Role::Total].into_iter().any(has_decimal_comma)
    {
        Comma::DecimalMark
    } else {
        Comma::Separator
    }
}

/// Whether a Startup is a range that cannot be its own frames, or several numbers that rise.
fn lists_active_frames(cell: &ParsedCell) -> bool {
    match cell.notation.terms.as_slice() {
        [only] => only.last.is_some() && only.first.value > 1.0,
        several => several.is_sorted_by(|one, next| one.first.value < next.first.value),
    }
}

/// The time that a frame's number, or a range of them, covers.
fn frames_of(cells: &Cells<'_>, cell: &ParsedCell, term: Term) -> Span {
    let start = cells.frame_start(cell, term.first);
    Span { start, end: cells.time(cell, term.last.unwrap_or(term.first)).max(start) }
}

/// Words a span as "6" or "6-8".
fn frame_numbers(cells: &Cells<'_>, span: Span) -> String {
    let timebase = cells.conventions.timebase;
    let first = number(timebase.frames(span.start) + 1.0);
    let last = number(timebase.frames(span.end));
    if span.end - span.start <= timebase.frame() { first } else { format!("{first}-{last}") }
}

/// Words hits as "2 hits, active on frames 6-7 and 8-10".
fn describe_hits(cells: &Cells<'_>, hits: &[Span]) -> String {
    let frames: Vec<_> = hits.iter().map(|&hit| frame_numbers(cells, hit)).collect();
    let noun = if frames.len() == 1 && !frames[0].contains('-') { "frame" } else { "frames" };
    format!("{}, active on {noun} {}", counted(hits.len(), "hit"), super::listed(&frames))
}
