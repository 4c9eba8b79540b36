//! The combos that a sheet's links make: one for each move that begins a string. Graphs that are there already stay.

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};

use super::Progress;
use super::rows::Row;
use crate::graph::{Graph, direction_words};
use crate::import::Effect;
use crate::import::table::plain;
use crate::moves::cancel_window;
use crate::preview::notation::DIRECTIONS;
use crate::shape::NameKind;
use crate::words::{counted, same_tag};
use crate::{AssetKind, Edit, starters};

/// For each row, the rows that it cancels into.
fn links(progress: &mut Progress, rows: &[Row]) -> Vec<Vec<usize>> {
    let find = |name: &str| rows.iter().position(|row| same_tag(&row.name, name.trim()));
    let mut targets = |row: &Row| {
        // A move's own name may hold commas.
        let parts = row
            .into
            .split(['|', ';', '\n'])
            .flat_map(|part| part.split(move |letter| find(part).is_none() && ",/".contains(letter)));
        let found = parts.map(str::trim).filter(|name| !name.is_empty()).filter_map(|name| {
            let target = find(name).filter(|&target| progress.project.document(&rows[target].key).is_some());
            if target.is_none() {
                progress.plan.say(
                    Effect::Skipped,
                    format!("row {}, what it cancels into: no move is named \"{name}\".", row.number),
                );
            }
            target
        });
        found.collect()
    };
    rows.iter().map(&mut targets).collect()
}

/// The `input` and `direction` of "forward + heavy".
fn trigger(progress: &mut Progress, row: &Row) -> Result<Value, String> {
    let directed = row.input.split_once('+').and_then(|(first, rest)| {
        Some((*DIRECTIONS.iter().find(|&&direction| plain(direction_words(direction)) == plain(first))?, rest.trim()))
    });
    let input = Some(directed.map_or(row.input.as_str(), |(_, input)| input)).filter(|input| !input.is_empty());
    let note =
        (Effect::Note, format!("row {}: {} has no input, so it is on \"attack\" for now.", row.number, row.key.id));
    if input.is_none() && !progress.plan.lines.contains(&note) {
        progress.plan.lines.push(note);
    }
    Ok(
        json!({ "input": progress.declare(NameKind::Input, input.unwrap_or("attack"))?, "direction": directed.map(|(direction, _)| direction) }),
    )
}

fn transitions(progress: &mut Progress, rows: &[Row], targets: &[usize]) -> Result<Value, String> {
    let transition = |&target: &usize| {
        let mut transition = trigger(progress, &rows[target])?;
        (transition["to"], transition["priority"]) =
            (json!(rows[target].key.id), json!(u8::from(!transition["direction"].is_null())));
        Ok(transition)
    };
    targets.iter().map(transition).collect()
}

/// A step whose window is the sheet's, or else runs through Recovery.
fn step(progress: &Progress, row: &Row) -> Value {
    let mut step = starters::step(&progress.project, &row.key.id);
    for (field, time) in [("open", row.cancel.0), ("close", row.cancel.1)] {
        time.into_iter().for_each(|time| step["window"][field] = json!(time));
    }
    step
}

pub(super) fn put(progress: &mut Progress, rows: &[Row]) -> Result<(), String> {
    let (links, before) = (links(progress, rows), progress.project.clone());
    let mut roots: Vec<_> = (0..rows.len())
        .filter(|&index| !links[index].is_empty() && before.document(&rows[index].key).is_some())
        .collect();
    roots.sort_by_key(|root| links.iter().flatten().any(|target| target == root));
    let (mut covered, mut set) = (BTreeSet::new(), Vec::new());
    for root in roots {
        if covered.contains(&root) || cancel_window(&before, &rows[root].key).is_some() {
            continue;
        }
        let (mut steps, mut open) = (Map::new(), links[root].clone());
        while let Some(index) = open.pop() {
            if !steps.contains_key(&*rows[index].key.id) {
                let mut step = step(progress, &rows[index]);
                step["transitions"] = transitions(progress, rows, &links[index])?;
                steps.insert(rows[index].key.id.to_string(), step);
                covered.insert(index);
                open.extend(&links[index]);
            }
        }
        let (opener, entry) = (&rows[root].key, transitions(progress, rows, &links[root])?);
        let key = AssetKind::Combo.key(&progress.project.free_id(AssetKind::Combo, &opener.id));
        let window = step(progress, &rows[root]).get("window").cloned().unwrap_or(json!({}));
        progress.plan.say(Effect::Added, format!("{key}, with {}", counted(steps.len(), "step")));
        progress.apply(Edit::Create(key.clone(), json!({ "entry": entry, "steps": steps })))?;
        progress.apply(Edit::Set(opener.at("combo"), json!({ "defaults": [key.id], "window": window })))?;
        progress.apply(Graph::new(&progress.project, &key).map(Graph::tidy).into_iter().collect())?;
        if before.characters().next().is_none() {
            let mut entry = trigger(progress, &rows[root])?;
            let tag = progress
                .project
                .settings()
                .inputs
                .iter()
                .find(|input| entry["input"] == *input.id)
                .map(|input| input.tag.clone());
            (entry["ability"], entry["input"], entry["priority"]) =
                (json!(opener.id), json!(tag), json!(u8::from(!entry["direction"].is_null())));
            set.push(entry);
        }
    }
    // A project with nobody in it gets someone who can play the strings at once.
    if !set.is_empty() {
        let attributes: Map<_, _> = progress
            .project
            .abilities()
            .flat_map(|(_, ability)| ability.cost.keys())
            .map(|name| (name.to_string(), json!(100)))
            .collect();
        progress.plan.say(Effect::Added, "character \"hero\"");
        progress.apply(Edit::Create(
            AssetKind::Character.key("hero"),
            json!({ "abilities": set, "attributes": attributes }),
        ))?;
    }
    Ok(())
}
