//! A row's numbers in its ability. An ability that is there already is retimed, so that its windows follow.

use combowright_runtime::Time;
use serde_json::json;

use super::Progress;
use super::rows::Row;
use crate::analysis::moves::{Adjustment, Column, Figure, Move, cancel_window, poise};
use crate::editing::starters::phases_json;
use crate::import::Effect;
use crate::schema::NameKind;
use crate::{Edit, Key, Project};

/// Below a flick, and below the decimals that a sheet holds.
const CLOSE: f64 = 1.2e-9;

pub(super) fn put(progress: &mut Progress, row: &Row) -> Result<(), String> {
    let (key, before) = (&row.key, progress.project.clone());
    let implied = || {
        Some(row.total? - row.recovery? - row.startup?)
            .filter(|&active| active > Time::ZERO && before.document(key).is_none())
    };
    let row = &Row { active: row.active.or_else(implied), ..row.clone() };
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
    // An ability with hits and no phases has its hits moved first, so that they come to lie in Active.
    progress.adjust(key, &Column::Startup, row.startup.map(Figure::Time))?;
    progress.apply(Edit::Many(missing_parts(&progress.project, row, recovery, total)))?;
    let times = [
        (Column::Startup, row.startup),
        (Column::Active, row.active),
        (
            Column::Recovery,
            recovery.filter(|_| total != Some(Time::ZERO) && (active_end.is_some() || before.document(key).is_some())),
        ),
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
    figures.into_iter().try_for_each(|(column, figure)| progress.adjust(key, &column, Some(figure)))?;
    progress.apply(Edit::Many(other_numbers(&progress.project, row)))?;
    if cancel_window(&progress.project, key).is_some() {
        progress.set_cancel_window(row)?;
    }
    match before.document(key) {
        None => progress.plan.say(Effect::Added, &*key.id),
        Some(_) if !before.differences(&progress.project).is_empty() => progress.plan.say(Effect::Changed, &*key.id),
        Some(_) => {}
    }
    Ok(())
}

impl Progress {
    fn adjust(&mut self, key: &Key, column: &Column, figure: Option<Figure>) -> Result<(), String> {
        let differs = |(row, figure): &(Move, Figure)| {
            (row.figures.get(column).map_or(0.0, |known| known.amount()) - figure.amount()).abs() > CLOSE
        };
        let Some((row, figure)) = Move::of(&self.project, key)
            .filter(|row| row.can_change(column) && !row.lacks_phase(column))
            .zip(figure)
            .filter(differs)
        else {
            return Ok(());
        };
        self.apply(row.adjust(&self.project, column, Adjustment::to(figure)).map_err(|refusal| refusal.0)?)
    }

    /// In each step that plays the move, and where it opens combos or is in none yet, in the ability itself.
    pub(super) fn set_cancel_window(&mut self, row: &Row) -> Result<(), String> {
        let Some(ability) = self.project.ability(&row.key.id).cloned() else { return Ok(()) };
        let (rate, (open, close)) = (ability.play_rate, ability.window_bounds(&ability.combo.window));
        let (open, close, places) = cancel_window(&self.project, &row.key).unwrap_or((
            open.at_rate(rate),
            close.at_rate(rate),
            vec![row.key.at("combo").at("window")],
        ));
        let changes = [("open", row.cancel.0, open), ("close", row.cancel.1, close)]
            .map(|(field, new, old)| Some((field, new.filter(|&new| new != old)?)));
        if changes != [None; 2] && row.cancel.0.unwrap_or(open) >= row.cancel.1.unwrap_or(close) {
            self.plan.say(
                Effect::Skipped,
                format!("row {}: the cancel window of {} would close before it opens.", row.number, row.key.id),
            );
            return Ok(());
        }
        let edits = places.iter().flat_map(|place| {
            changes.iter().flatten().map(|&(field, new)| Edit::set(place.at(field), new.scaled(rate)))
        });
        self.apply(edits.collect())
    }
}

/// The phases and the hit that an ability needs to hold the numbers, if it lacks them, as one made from a clip does.
fn missing_parts(project: &Project, row: &Row, recovery: Option<Time>, total: Option<Time>) -> Vec<Edit> {
    let Some((ability, known)) = project.ability(&row.key.id).zip(Move::of(project, &row.key)) else {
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
    let present = |column| if let Some(&Figure::Time(time)) = known.figures.get(&column) { Some(time) } else { None };
    let (startup, active) = (row.startup.or(present(Column::Startup)), row.active.or(present(Column::Active)));
    if ability.hits.is_empty() && (row.damage.or(row.poise).is_some() || (startup.is_some() && active.is_none())) {
        let (at, until) =
            (startup.unwrap_or_default(), startup.zip(active).map(|(start, active)| authored(start + active)));
        edits.push(Edit::Push(key.at("hits"), json!({ "at": authored(at), "until": until })));
    }
    edits
}

/// The total and the poise, where they differ.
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
    edits
}
