//! A row's numbers in its ability. An ability that is there already is retimed, so that its windows follow.

use combowright_runtime::Time;
use serde_json::json;

use super::Progress;
use super::rows::Row;
use crate::import::Effect;
use crate::moves::{Adjustment, Column, Figure, Move, cancel_window, poise};
use crate::shape::NameKind;
use crate::starters::phases_json;
use crate::{Edit, Project};

/// Below a flick, and below the decimals that a sheet holds.
const CLOSE: f64 = 1.2e-9;

pub(super) fn put(progress: &mut Progress, row: &Row) -> Result<(), String> {
    let (key, before) = (&row.key, progress.project.clone());
    let active_end = row.startup.map(|startup| startup + row.active.unwrap_or_default());
    if row.total.zip(active_end).is_some_and(|(total, end)| total < end) {
        return Err(format!("{} is still active after its total.", row.name));
    }
    let recovery = row.recovery.or(row.total.zip(active_end).map(|(total, end)| total - end));
    let total = row.total.or(active_end.zip(recovery).map(|(end, recovery)| end + recovery));
    if before.document(key).is_none() {
        let length = total.or(active_end).or(recovery).unwrap_or_default().max(before.timebase().frame());
        if total.is_none() {
            let frames = before.timebase().in_frames(length);
            progress.plan.say(
                Effect::Note,
                format!(
                    "row {}: the sheet does not give the length of {}, so it lasts {frames} for now.",
                    row.number, key.id
                ),
            );
        }
        progress.apply(Edit::Create(key.clone(), json!({ "montage": { "length": length } })))?;
    }
    progress.apply_any(missing_parts(&progress.project, row, recovery, total))?;
    let times = [
        (Column::Startup, row.startup),
        (Column::Active, row.active),
        (Column::Recovery, recovery.filter(|_| active_end.is_some())),
    ];
    let mut figures: Vec<_> =
        times.into_iter().filter_map(|(column, time)| Some((column, Figure::Time(time?)))).collect();
    figures.extend(row.damage.map(|damage| (Column::Damage, Figure::Number(damage))));
    for (attribute, cost) in row.costs.iter().filter(|(_, cost)| *cost != 0.0 || before.document(key).is_some()) {
        figures.push((
            Column::Cost(progress.declare(NameKind::Attribute, attribute)?.as_str().into()),
            Figure::Number(*cost),
        ));
    }
    for (column, figure) in figures {
        let differs =
            |row: &Move| (row.figures.get(&column).map_or(0.0, |known| known.amount()) - figure.amount()).abs() > CLOSE;
        if let Some(known) = Move::of(&progress.project, key).filter(|row| row.can_change(&column) && differs(row)) {
            progress.apply(
                known.adjust(&progress.project, &column, Adjustment::to(figure)).map_err(|refusal| refusal.0)?,
            )?;
        }
    }
    progress.apply_any(other_numbers(&progress.project, row))?;
    match before.document(key) {
        None => progress.plan.say(Effect::Added, &*key.id),
        Some(_) if !before.differences(&progress.project).is_empty() => progress.plan.say(Effect::Changed, &*key.id),
        Some(_) => {}
    }
    Ok(())
}

impl Progress {
    fn apply_any(&mut self, edits: Vec<Edit>) -> Result<(), String> {
        if edits.is_empty() { Ok(()) } else { self.apply(Edit::Many(edits)) }
    }
}

/// Phases and a hit, for an ability that has no hits to hold the numbers: a new one, or one made from a clip.
fn missing_parts(project: &Project, row: &Row, recovery: Option<Time>, total: Option<Time>) -> Vec<Edit> {
    let Some((ability, known)) =
        project.ability(&row.key.id).zip(Move::of(project, &row.key)).filter(|(ability, _)| ability.hits.is_empty())
    else {
        return Vec::new();
    };
    let (key, mut edits, authored) = (&row.key, Vec::new(), |time: Time| time.scaled(ability.play_rate));
    if let Some((start, active)) = row.startup.zip(row.active).filter(|_| !known.figures.contains_key(&Column::Active))
    {
        let end = recovery
            .map_or(ability.montage.length, |recovery| authored(start + active + recovery))
            .max(authored(start + active));
        edits.push(Edit::Set(
            key.at("phases"),
            phases_json([authored(start), authored(start), authored(start + active), end]),
        ));
        edits.push(Edit::set(
            key.at("montage").at("length"),
            total.map_or(end, authored).max(project.timebase().frame()),
        ));
    }
    if row.damage.or(row.poise).is_some() || (row.startup.is_some() && row.active.is_none()) {
        let (at, until) = (
            row.startup.unwrap_or_default(),
            row.startup.zip(row.active).map(|(start, active)| authored(start + active)),
        );
        edits.push(Edit::Push(key.at("hits"), json!({ "at": authored(at), "until": until })));
    }
    edits
}

/// The total, the poise and the cancel window, where they differ.
fn other_numbers(project: &Project, row: &Row) -> Vec<Edit> {
    let (key, mut edits) = (&row.key, Vec::new());
    let Some(ability) = project.ability(&key.id) else { return edits };
    let rate = ability.play_rate;
    let length = row.total.filter(|&total| total != ability.montage.length.at_rate(rate));
    edits.extend(length.map(|total| Edit::set(key.at("montage").at("length"), total.scaled(rate))));
    if let Some((new, old)) =
        row.poise.zip(poise(ability)).filter(|(new, old)| (new - old).abs() > CLOSE && ability.poise_multiplier != 0.0)
    {
        let share = |own: f64| {
            if old == 0.0 { new / ability.poise_multiplier / ability.hits.len() as f64 } else { own * new / old }
        };
        edits.extend(
            ability
                .hits
                .iter()
                .enumerate()
                .map(|(index, hit)| Edit::set(key.at("hits").at(index).at("poise"), share(hit.poise))),
        );
    }
    if let Some((open, close, places)) = cancel_window(project, key) {
        for (field, new, old) in [("open", row.cancel.0, open), ("close", row.cancel.1, close)] {
            edits.extend(
                places
                    .iter()
                    .filter_map(|place| Some(Edit::set(place.at(field), new.filter(|&new| new != old)?.scaled(rate)))),
            );
        }
    }
    edits
}
