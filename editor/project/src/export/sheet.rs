//! Every move's frame data as CSV, in the columns that `import moves` reads.

use std::collections::BTreeSet;

use combowright_runtime::Time;
use combowright_runtime::assets::Transition;

use crate::Project;
use crate::analysis::moves::{Column, Figure, Move, cancel_window, poise};
use crate::editing::graph::direction_words;
use crate::import::table::as_text;

pub(super) fn bytes(project: &Project) -> Result<Vec<u8>, csv::Error> {
    // The byte-order mark is how Excel knows UTF-8.
    let mut writer = csv::Writer::from_writer(Vec::from("\u{feff}"));
    let columns: Vec<_> = Column::all(project).into_iter().filter(|column| *column != Column::Advantage).collect();
    let titles = columns.iter().map(|column| as_text(&column.title()));
    writer.write_record(
        ["Name".into()]
            .into_iter()
            .chain(titles)
            .chain(["Poise", "Cancel start", "Cancel end", "Input", "Cancels into"].map(String::from)),
    )?;
    // Nine decimals of a frame tell one flick from the next.
    let number = |value: f64| ((value * 1e9).round() / 1e9).to_string();
    let frames = |time: Time| number(project.timebase().frames(time));
    let links = links(project);
    for (row, (key, ability)) in Move::all(project).iter().zip(project.abilities()) {
        let figures = columns.iter().map(|column| match row.figures.get(column) {
            Some(&Figure::Time(time)) => frames(time),
            Some(&Figure::Number(value)) => number(value),
            None => String::new(),
        });
        let window = cancel_window(project, key)
            .map(|(open, close, _)| [frames(open + project.timebase().frame()), frames(close)]);
        let onward: BTreeSet<_> = links.iter().filter(|(from, ..)| **from == *key.id).map(|&(_, to, _)| to).collect();
        let texts = [input(project, &key.id, &links).unwrap_or_default(), Vec::from_iter(onward).join(" | ")]
            .map(|text| as_text(&text));
        let cells =
            [as_text(&key.id)].into_iter().chain(figures).chain([poise(ability).map(number).unwrap_or_default()]);
        writer.write_record(cells.chain(window.unwrap_or_default()).chain(texts))?;
    }
    writer.into_inner().map_err(|error| error.into_error().into())
}

/// From an ability to an ability.
type Link<'a> = (&'a str, &'a str, &'a Transition);

fn links(project: &Project) -> Vec<Link<'_>> {
    let openers = project.abilities().flat_map(|(key, ability)| {
        ability
            .combo
            .defaults
            .iter()
            .filter_map(|combo| project.combo(combo))
            .map(|combo| (&*key.id, combo, &combo.entry))
    });
    let steps = project.combos().flat_map(|(_, combo)| {
        combo
            .steps
            .values()
            .flat_map(move |step| [&step.transitions, &combo.any_step].map(|list| (step.ability.as_str(), combo, list)))
    });
    let lists = openers.chain(steps);
    lists
        .flat_map(|(from, combo, list)| {
            list.iter().filter_map(move |transition| {
                Some((from, combo.steps.get(&transition.to)?.ability.as_str(), transition))
            })
        })
        .collect()
}

/// What makes a move: from idle, or else in the first transition to it.
fn input(project: &Project, ability: &str, links: &[Link<'_>]) -> Option<String> {
    let entries =
        project.characters().flat_map(|(_, character)| &character.abilities).filter(|entry| *entry.ability == *ability);
    let from_idle = entries.filter_map(|entry| {
        Some((
            &project.settings().inputs.iter().find(|input| Some(&input.tag) == entry.input.as_ref())?.id,
            entry.direction,
        ))
    });
    let linked = links
        .iter()
        .filter(|(_, to, _)| *to == ability)
        .filter_map(|(.., transition)| Some((transition.input.as_ref()?, transition.direction)));
    let (input, direction) = from_idle.chain(linked).next()?;
    Some(direction.map_or(input.to_string(), |direction| format!("{} + {input}", direction_words(direction))))
}
