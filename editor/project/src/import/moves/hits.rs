//! A row's hits in its ability: how many, when, and what each deals.

use combowright_runtime::Time;
use serde_json::json;

use super::Draft;
use super::abilities::{MontageClock, NEGLIGIBLE, time_in};
use super::rows::Row;
use super::timing::{Span, Timing};
use crate::analysis::moves::{Column, Figure, Move, poise};
use crate::wording::counted;
use crate::{Edit, Key, Project, Timebase};

/// Gives an ability with no hit one to hold the row's damage or poise, or to mark a Startup that no Active follows.
pub(super) fn add_first(draft: &mut Draft, row: &Row, timing: &Timing) -> Result<(), String> {
    let key = &row.key;
    let Some(current) = Move::of(&draft.project, key).filter(|_| hit_count(&draft.project, key) == 0) else {
        return Ok(());
    };
    let startup = timing.startup.or(time_in(&current, &Column::Startup));
    let active = timing.active.or(time_in(&current, &Column::Active));
    let has_amounts = !row.damage.is_empty() || row.poise.is_some();
    if !has_amounts && (startup.is_none() || active.is_some()) {
        return Ok(());
    }
    let clock = MontageClock::of(&draft.project, key);
    let at = clock.authored(startup.unwrap_or_default());
    let until = startup.zip(active).map(|(startup, active)| clock.authored(startup + active));
    draft.apply(Edit::Push(key.at("hits"), json!({ "at": at, "until": until })))
}

/// Sets the hits that a row lists, and its damage and poise. One number is shared as the ability shares it.
pub(super) fn put(draft: &mut Draft, row: &Row) -> Result<(), String> {
    let count = row.timing.hits.len().max(row.damage.len());
    if count > 1 {
        set_several(draft, row, count)?;
    }
    if !row.damage.is_empty() {
        draft.adjust(&row.key, &Column::Damage, Figure::Number(row.damage.iter().sum()))?;
    }
    row.poise.map_or(Ok(()), |poise| set_poise(draft, &row.key, poise))
}

fn hit_count(project: &Project, key: &Key) -> usize {
    project.ability(&key.id).map_or(0, |ability| ability.hits.len())
}

fn set_several(draft: &mut Draft, row: &Row, count: usize) -> Result<(), String> {
    let list = row.key.at("hits");
    let old_count = hit_count(&draft.project, &row.key);
    let mut edits = Vec::new();
    for _ in old_count..count {
        edits.push(Edit::Push(list.clone(), json!({ "at": 0 })));
    }
    for index in (count..old_count).rev() {
        edits.push(Edit::Remove(list.at(index)));
    }
    if old_count > count {
        draft.note(row, &format!("{} had {}, and keeps the first {count}.", row.key.id, counted(old_count, "hit")));
    }
    // Where the row lists damage alone, hits that are there already keep their times.
    if row.timing.hits.len() > 1 || old_count != count {
        let clock = MontageClock::of(&draft.project, &row.key);
        for (index, span) in spans(&draft.project, row, count).into_iter().enumerate() {
            let until = (span.end > span.start).then(|| clock.authored(span.end));
            edits.push(Edit::set(list.at(index).at("at"), clock.authored(span.start)));
            edits.push(Edit::set(list.at(index).at("until"), until));
        }
    }
    let shares = match row.damage.as_slice() {
        &[total] if old_count != count => vec![total / count as f64; count],
        [] | [_] => Vec::new(),
        several => several.iter().copied().chain(std::iter::repeat(0.0)).take(count).collect(),
    };
    for (index, damage) in shares.into_iter().enumerate() {
        edits.push(Edit::set(list.at(index).at("damage"), damage));
    }
    draft.apply(Edit::Many(edits))
}

/// Times `count` hits. Those that the row does not time share the last that it does, or else the move's Active.
fn spans(project: &Project, row: &Row, count: usize) -> Vec<Span> {
    let mut spans = row.timing.hits.clone();
    let shared = spans.pop().unwrap_or_else(|| {
        let time = |column| Move::of(project, &row.key).and_then(|current| time_in(&current, &column));
        let start = time(Column::Startup).unwrap_or_default();
        Span { start, end: start + time(Column::Active).unwrap_or_default() }
    });
    spans.extend(divided(shared, count - spans.len(), project.timebase()));
    spans
}

/// Divides a span into even parts, on frames. If it has fewer frames than that, each part is the whole.
fn divided(span: Span, parts: usize, timebase: Timebase) -> Vec<Span> {
    let length = span.end - span.start;
    if timebase.frames(length).round() < parts as f64 {
        return vec![span; parts];
    }
    let boundary = |part: usize| -> Time {
        if part == parts { span.end } else { span.start + timebase.snap(length.scaled(part as f64 / parts as f64)) }
    };
    (0..parts).map(|part| Span { start: boundary(part), end: boundary(part + 1) }).collect()
}

/// Scales each hit's poise so that they add up to `wanted` as played. Hits with none get even shares.
fn set_poise(draft: &mut Draft, key: &Key, wanted: f64) -> Result<(), String> {
    let played = |project: &Project| project.ability(&key.id).and_then(|ability| poise(ability)).unwrap_or_default();
    let poise_of = |index: usize| key.at("hits").at(index).at("poise");
    if (played(&draft.project) - wanted).abs() <= NEGLIGIBLE {
        return Ok(());
    }
    if played(&draft.project) == 0.0 {
        draft.apply((0..hit_count(&draft.project, key)).map(|index| Edit::set(poise_of(index), 1.0)).collect())?;
    }
    let old = played(&draft.project);
    if old == 0.0 {
        return Err(format!("Poise of {} has a multiplier of zero.", key.id));
    }
    let hits = draft.project.ability(&key.id).into_iter().flat_map(|ability| &ability.hits);
    let edit = hits.enumerate().map(|(index, hit)| Edit::set(poise_of(index), hit.poise * wanted / old)).collect();
    draft.apply(edit)
}
