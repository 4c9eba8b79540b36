//! An ability's changes as the moves table would show them, in place of the fields that those figures come from.

use combowright_runtime::Time;
use combowright_runtime::assets::Ability;
use serde_json::{Value, json};

use super::{Change, Topic, Undo};
use crate::analysis::moves::{Column, Figure, Move};
use crate::{Place, Project, Timebase};

/// The figures that have changed, and then the changes of fields that no figure stands for.
pub(super) fn with_figures(
    old: &Project,
    new: &Project,
    (before, after): (&Move, &Move),
    mut fields: Vec<Change>,
) -> Vec<Change> {
    let key = &after.key;
    let Some(abilities) = old.ability(&key.id).zip(new.ability(&key.id)) else { return fields };
    let mut changes = Vec::new();
    let mut covered = Vec::new();
    for column in std::collections::BTreeSet::from_iter(before.figures.keys().chain(after.figures.keys())) {
        let [was, now] = [before, after].map(|row| row.figures.get(column).copied());
        let values = [was, now].map(|figure| match figure {
            Some(Figure::Time(time)) => frames(new.timebase(), time),
            Some(Figure::Number(number)) => rounded(number),
            None => Value::Null,
        });
        if values[0] == values[1] {
            continue;
        }
        let what = match column {
            Column::Cost(_) => column.title(),
            _ => column.title().to_lowercase(),
        };
        let is_time = matches!(was.or(now), Some(Figure::Time(_)));
        let words = numbers_words(&what, &values[0], &values[1], is_time.then(|| new.timebase()));
        let sources = column.sources(key);
        let causes: Vec<_> =
            fields.iter().filter(|field| sources.iter().any(|source| field.place.is_within(source))).collect();
        let own_fields = fields_of(column, key, abilities.0, abilities.1);
        // Setting the figure would be wrong where a play rate or a multiplier moved it.
        let is_direct = causes.iter().all(|cause| !is_factor(&cause.place));
        let undo = match (was.zip(now), &causes[..]) {
            (Some((was, _)), _) if is_direct && !own_fields.is_empty() => Undo::Figure(column.clone(), was),
            (None, [cause]) => cause.undo.clone(),
            _ => Undo::Impossible,
        };
        let inherited_from = causes.iter().map(|cause| cause.inherited_from.clone()).reduce(Option::and).flatten();
        let place = own_fields.first().cloned().unwrap_or(key.root());
        if is_direct && was.is_some() && now.is_some() || matches!(column, Column::Cost(_)) {
            covered.extend(own_fields);
        }
        changes.push(Change { is_time, undo, inherited_from, ..Change::new(place, Topic::Edit, what, values, words) });
    }
    // A boundary that only followed an earlier one says nothing new.
    let has_phases = [abilities.0, abilities.1].iter().all(|it| it.phases.is_set());
    if has_phases && covered.iter().any(|place| place.is_within(&key.at("phases"))) {
        covered.extend(["active_start", "active_end", "recovery_end"].map(|field| key.at("phases").at(field)));
    }
    fields.retain(|field| !covered.contains(&field.place));
    changes.append(&mut fields);
    changes
}

fn is_factor(place: &Place) -> bool {
    matches!(
        place.pointer.segments().first().and_then(|first| first.key()),
        Some("play_rate" | "multiplier" | "properties")
    )
}

/// The fields whose change a figure says in full.
fn fields_of(column: &Column, key: &crate::Key, old: &Ability, new: &Ability) -> Vec<Place> {
    let both = |test: fn(&Ability) -> bool| test(old) && test(new);
    let phases = key.at("phases");
    match column {
        Column::Startup if both(|it| it.phases.is_set() && it.phases.startup_end == it.phases.active_start) => {
            vec![phases.at("active_start"), phases.at("startup_end")]
        }
        Column::Startup if both(|it| it.phases.is_set()) => vec![phases.at("active_start")],
        Column::Active if both(|it| it.phases.is_set()) => vec![phases.at("active_end")],
        Column::Recovery if both(|it| it.phases.is_set()) => vec![phases.at("recovery_end")],
        Column::Total => vec![key.at("montage").at("length")],
        Column::Damage if both(|it| it.hits.len() == 1) => vec![key.at("hits").at(0).at("damage")],
        Column::Cost(attribute) => vec![key.at("cost").at(attribute)],
        _ => Vec::new(),
    }
}

/// A time that was typed in seconds, such as 0.1667, still reads as its whole frame.
pub(super) fn frames(timebase: Timebase, time: Time) -> Value {
    rounded((timebase.frames(time) * 100.0).round() / 100.0)
}

/// Without the noise of binary fractions, and with no point if it is whole.
pub(super) fn rounded(number: f64) -> Value {
    let number = (number * 1e6).round() / 1e6;
    if number.fract() == 0.0 && number.abs() < 1e15 { json!(number as i64) } else { json!(number) }
}

/// "startup 12 to 10 frames". Either number may be absent. With a timebase they are frames, and are given in its unit.
pub(super) fn numbers_words(what: &str, from: &Value, to: &Value, timebase: Option<Timebase>) -> String {
    let unit = timebase.map_or("", |timebase| if timebase.shows_frames() { " frames" } else { " seconds" });
    let in_unit = |value: &Value| match timebase.filter(|timebase| !timebase.shows_frames()).zip(value.as_f64()) {
        Some((timebase, frames)) => rounded((timebase.time(frames).seconds() * 1000.0).round() / 1000.0),
        None => value.clone(),
    };
    let [from, to] = [from, to].map(in_unit);
    match (from.is_null(), to.is_null()) {
        (true, _) => format!("{what} none to {to}{unit}"),
        (_, true) => format!("{what} {from}{unit} to none"),
        _ => format!("{what} {from} to {to}{unit}"),
    }
}
