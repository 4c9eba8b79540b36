//! A row's numbers in its ability. An ability that is there already is retimed, so that its windows follow.

use std::ops::Range;

use combowright_runtime::Time;
use serde_json::json;

use super::rows::Row;
use super::timing::{CancelWindow, Timing};
use super::{Draft, hits};
use crate::analysis::moves::{Adjustment, CancelWindows, Column, Figure, Move, cancel_windows, played_window};
use crate::editing::starters::phases_json;
use crate::schema::NameKind;
use crate::{Edit, Key, Place, Project};

/// A difference below a flick, and below the decimals that a sheet holds.
pub(super) const NEGLIGIBLE: f64 = 1.2e-9;

/// Makes or updates a row's ability.
pub(super) fn put(draft: &mut Draft, row: &Row) -> Result<(), String> {
    let key = &row.key;
    let is_new = draft.project.document(key).is_none();
    let timing = completed_timing(draft, row, is_new);
    if is_new {
        create(draft, row, &timing)?;
    }
    // An ability with hits and no phases has its hits moved first, so that they come to lie in Active.
    draft.adjust_time(key, Column::Startup, timing.startup)?;
    add_phases(draft, key, &timing)?;
    hits::add_first(draft, row, &timing)?;
    draft.adjust_time(key, Column::Startup, timing.startup)?;
    draft.adjust_time(key, Column::Active, timing.active)?;
    // A new move whose Recovery is all that is known was made that long.
    if timing.total != Some(Time::ZERO) && (timing.startup.is_some() || !is_new) {
        draft.adjust_time(key, Column::Recovery, timing.recovery)?;
    }
    set_total(draft, row, &timing)?;
    hits::put(draft, row)?;
    for (attribute, cost) in row.costs.iter().filter(|(_, cost)| *cost != 0.0 || !is_new) {
        let attribute = draft.declare(NameKind::Attribute, attribute)?;
        draft.adjust(key, &Column::Cost(attribute.as_str().into()), Figure::Number(*cost))?;
    }
    Ok(())
}

/// Works out the times that a row leaves out from those that it gives, and settles a Total that does not fit them.
fn completed_timing(draft: &mut Draft, row: &Row, is_new: bool) -> Timing {
    let mut timing = row.timing.clone();
    if let (None, Some(startup), Some(recovery), Some(total)) =
        (timing.active, timing.startup, timing.recovery, timing.total)
        && is_new
    {
        timing.active = Some(total - recovery - startup).filter(|&active| active > Time::ZERO);
    }
    if is_new && timing.startup.is_none() && timing.active.is_some() {
        draft.note(row, &format!("{} has no startup, so its active frames cannot be placed.", row.key.id));
    }
    let Some(active_end) = timing.active_end() else { return timing };
    let phases_end = active_end + timing.recovery.unwrap_or_default();
    if let Some(total) = timing.total
        && total < phases_end
        && !has_these_times(&draft.project, row)
    {
        let [total, end] = [total, phases_end].map(|time| draft.project.timebase().in_frames(time));
        draft.note(
            row,
            &format!("the phases of {} last {end}, which is used in place of its total of {total}.", row.key.id),
        );
        timing.total = Some(phases_end);
    }
    timing.recovery = timing.recovery.or(timing.total.map(|total| (total - active_end).max(Time::ZERO)));
    timing.total = timing.total.or(timing.recovery.map(|recovery| active_end + recovery));
    timing
}

/// Whether the ability already has the row's times, as when the sheet was exported from it.
fn has_these_times(project: &Project, row: &Row) -> bool {
    let Timing { startup, active, recovery, total, .. } = row.timing;
    let times = [Column::Startup, Column::Active, Column::Recovery, Column::Total]
        .map(|column| Move::of(project, &row.key).and_then(|current| time_in(&current, &column)));
    times == [startup, active, recovery, total]
}

fn create(draft: &mut Draft, row: &Row, timing: &Timing) -> Result<(), String> {
    let timebase = draft.project.timebase();
    let length = timing.total.or(timing.active_end()).or(timing.recovery).unwrap_or_default().max(timebase.frame());
    if timing.total.is_none() {
        let frames = timebase.in_frames(length);
        draft
            .note(row, &format!("the sheet does not give the length of {}, so it lasts {frames} for now.", row.key.id));
    }
    draft.apply(Edit::Create(row.key.clone(), json!({ "montage": { "length": length } })))
}

/// Gives phases to an ability that has none, as one made from a clip, if the row has the times for them.
fn add_phases(draft: &mut Draft, key: &Key, timing: &Timing) -> Result<(), String> {
    let Some((startup, active)) = timing.startup.zip(timing.active) else { return Ok(()) };
    let Some(current) = Move::of(&draft.project, key).filter(|current| current.lacks_phase(&Column::Active)) else {
        return Ok(());
    };
    let active_end = startup + active;
    let recovery_end = match timing.recovery {
        Some(recovery) => active_end + recovery,
        None => time_in(&current, &Column::Total).unwrap_or_default().max(active_end),
    };
    let length = timing.total.unwrap_or(recovery_end).max(draft.project.timebase().frame());
    let clock = MontageClock::of(&draft.project, key);
    let boundaries = [startup, startup, active_end, recovery_end].map(|time| clock.authored(time));
    draft.apply(Edit::Many(vec![
        Edit::Set(key.at("phases"), phases_json(boundaries)),
        Edit::set(key.at("montage").at("length"), clock.authored(length)),
    ]))
}

/// Sets the montage's length to a Total that the row states. The phases stay where they are.
fn set_total(draft: &mut Draft, row: &Row, timing: &Timing) -> Result<(), String> {
    let Some(total) = timing.total.filter(|_| row.timing.total.is_some()) else { return Ok(()) };
    if Move::of(&draft.project, &row.key).and_then(|current| time_in(&current, &Column::Total)) == Some(total) {
        return Ok(());
    }
    let length = MontageClock::of(&draft.project, &row.key).authored(total);
    draft.apply(Edit::set(row.key.at("montage").at("length"), length))
}

/// The windows that say when a move can be cancelled: its own, and those of the steps that play it.
pub(super) fn cancel_window_places(project: &Project, key: &Key) -> Vec<Place> {
    cancel_windows(project, key).map(|windows| windows.places).unwrap_or_default()
}

/// Sets a row's cancel window in each step that plays its move, and in the ability itself if that opens a combo or
/// is in none.
pub(super) fn set_cancel_window(draft: &mut Draft, row: &Row) -> Result<(), String> {
    let key = &row.key;
    let wanted = row.cancel_window;
    let Some(ability) = draft.project.ability(&key.id).filter(|_| wanted != CancelWindow::default()) else {
        return Ok(());
    };
    let clock = MontageClock::of(&draft.project, key);
    let CancelWindows { times, places } = cancel_windows(&draft.project, key).unwrap_or_else(|| CancelWindows {
        times: played_window(ability, &ability.combo.window),
        places: vec![key.at("combo").at("window")],
    });
    let Range { start: open, end: close } = times;
    let mut edits = Vec::new();
    for (field, new, old) in [("open", wanted.open, open), ("close", wanted.close, close)] {
        if let Some(new) = new.filter(|&new| new != old) {
            edits.extend(places.iter().map(|place| Edit::set(place.at(field), clock.authored(new))));
        }
    }
    if !edits.is_empty() && wanted.open.unwrap_or(open) >= wanted.close.unwrap_or(close) {
        return Err(format!("the cancel window of {} would close before it opens.", key.id));
    }
    draft.apply(Edit::Many(edits))
}

pub(super) fn time_in(current: &Move, column: &Column) -> Option<Time> {
    match current.figures.get(column)? {
        &Figure::Time(time) => Some(time),
        Figure::Number(_) => None,
    }
}

/// Turns an ability's times as they are played into the times that stand in its file.
#[derive(Clone, Copy)]
pub(super) struct MontageClock {
    rate: f64,
}

impl MontageClock {
    pub fn of(project: &Project, key: &Key) -> Self {
        Self { rate: project.ability(&key.id).map_or(1.0, |ability| ability.stats().play_rate) }
    }

    pub fn authored(self, played: Time) -> Time {
        played.scaled(self.rate)
    }
}

impl Draft {
    /// Sets one of a move's figures as the moves table does, if the move has that figure and it differs.
    pub(super) fn adjust(&mut self, key: &Key, column: &Column, figure: Figure) -> Result<(), String> {
        let Some(current) = Move::of(&self.project, key) else { return Ok(()) };
        let amount = current.figures.get(column).map_or(0.0, |known| known.amount());
        if current.lacks_phase(column) || (amount - figure.amount()).abs() <= NEGLIGIBLE {
            return Ok(());
        }
        self.apply(current.adjust(&self.project, column, Adjustment::Set(figure)).map_err(|refusal| refusal.0)?)
    }

    fn adjust_time(&mut self, key: &Key, column: Column, time: Option<Time>) -> Result<(), String> {
        time.map_or(Ok(()), |time| self.adjust(key, &column, Figure::Time(time)))
    }
}
