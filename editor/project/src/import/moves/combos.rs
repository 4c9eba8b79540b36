//! The combos that a sheet's links make: one for each move that begins a string. Graphs that are there already stay.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value, json};

use super::Progress;
use super::rows::Row;
use crate::analysis::preview::notation::DIRECTIONS;
use crate::editing::graph::{Graph, direction_words};
use crate::editing::starters;
use crate::import::Effect;
use crate::import::table::plain;
use crate::schema::NameKind;
use crate::wording::{counted, same_tag};
use crate::{AssetKind, Edit, Key, Project};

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
                    format!("row {}, what it cancels into: no move of the sheet is named \"{name}\".", row.number),
                );
            }
            target
        });
        found.collect()
    };
    rows.iter().map(&mut targets).collect()
}

/// The `direction`, `chords` and `input` of "forward + block + heavy", and a priority above what asks for less.
fn trigger(progress: &mut Progress, row: &Row) -> Result<Value, String> {
    // An input's name is also part of its tag.
    let parts = row
        .input
        .split('+')
        .map(|part| part.trim().replace(|letter: char| letter.is_control() || ",.'\"".contains(letter), "_"));
    let mut parts: Vec<_> = parts.filter(|part| !part.is_empty()).collect();
    let direction = DIRECTIONS
        .into_iter()
        .find(|&direction| parts.len() > 1 && plain(direction_words(direction)) == plain(&parts[0]));
    let note =
        (Effect::Note, format!("row {}: {} has no input, so it is on \"attack\" for now.", row.number, row.key.id));
    if parts.is_empty() && !progress.plan.lines.contains(&note) {
        progress.plan.lines.push(note);
    }
    parts.extend(parts.is_empty().then(|| "attack".into()));
    let buttons =
        parts[usize::from(direction.is_some())..].iter().map(|button| progress.declare(NameKind::Input, button));
    let mut chords = buttons.collect::<Result<Vec<_>, _>>()?;
    Ok(json!({ "input": chords.pop(), "chords": chords, "direction": direction, "priority": parts.len() - 1 }))
}

fn transitions(progress: &mut Progress, rows: &[Row], targets: &[usize]) -> Result<Value, String> {
    let transition = |&target: &usize| {
        let mut transition = trigger(progress, &rows[target])?;
        transition["to"] = json!(rows[target].key.id);
        Ok(transition)
    };
    targets.iter().map(transition).collect()
}

/// A step whose window runs through Recovery. It has no phases but its ability's.
fn step(progress: &Progress, row: &Row) -> Value {
    json!({ "ability": row.key.id, "window": starters::step(&progress.project, &row.key.id).get("window").unwrap_or(&json!({})) })
}

fn is_in_a_graph(project: &Project, key: &Key) -> bool {
    project.ability(&key.id).is_none_or(|ability| !ability.combo.defaults.is_empty())
        || project.combos().flat_map(|(_, combo)| combo.steps.values()).any(|step| *step.ability == *key.id)
}

pub(super) fn put(progress: &mut Progress, rows: &[Row], is_new: impl Fn(&Key) -> bool) -> Result<(), String> {
    let (links, before) = (links(progress, rows), progress.project.clone());
    let loose: Vec<_> = (0..rows.len()).filter(|&index| !is_in_a_graph(&before, &rows[index].key)).collect();
    let mut roots = loose.clone();
    roots.sort_by_key(|root| links.iter().flatten().any(|target| target == root));
    let (mut covered, mut openers) = (BTreeSet::new(), Vec::new());
    for root in roots {
        if covered.contains(&root) {
            continue;
        } else if !links[root].is_empty() {
            covered.extend(combo(progress, rows, &links, root)?);
        }
        openers.extend(
            (!links[root].is_empty() || (!rows[root].input.is_empty() && is_new(&rows[root].key)))
                .then_some(&rows[root]),
        );
    }
    for row in loose.into_iter().map(|index| &rows[index]).filter(|row| row.cancel != (None, None)) {
        progress.set_cancel_window(row)?;
    }
    character(progress, &openers)
}

/// Makes the combo that a row opens, and returns the rows that are its steps.
fn combo(progress: &mut Progress, rows: &[Row], links: &[Vec<usize>], root: usize) -> Result<BTreeSet<usize>, String> {
    let (mut steps, mut members, mut open) = (Map::new(), BTreeSet::new(), links[root].clone());
    while let Some(index) = open.pop() {
        if members.insert(index) {
            let mut step = step(progress, &rows[index]);
            step["transitions"] = transitions(progress, rows, &links[index])?;
            steps.insert(rows[index].key.id.to_string(), step);
            open.extend(&links[index]);
        }
    }
    let (opener, entry) = (&rows[root].key, transitions(progress, rows, &links[root])?);
    let key = AssetKind::Combo.key(&progress.project.free_id(AssetKind::Combo, &opener.id));
    progress.plan.say(Effect::Added, format!("{key}, with {}", counted(steps.len(), "step")));
    progress.apply(Edit::Create(key.clone(), json!({ "entry": entry, "steps": steps })))?;
    progress.apply(Edit::Push(opener.at("combo").at("defaults"), json!(key.id)))?;
    progress.apply(Edit::Set(opener.at("combo").at("window"), step(progress, &rows[root])["window"].take()))?;
    progress.apply(Graph::new(&progress.project, &key).map(Graph::tidy).into_iter().collect())?;
    Ok(members)
}

/// A project with nobody in it gets someone who can play the moves at once.
fn character(progress: &mut Progress, openers: &[&Row]) -> Result<(), String> {
    if openers.is_empty() {
        return Ok(());
    } else if progress.project.characters().next().is_some() {
        let names: Vec<_> = openers.iter().map(|row| &*row.key.id).collect();
        progress.plan.say(
            Effect::Note,
            format!("Characters are left as they are. To play these, give them to one: {}.", names.join(", ")),
        );
        return Ok(());
    }
    let mut set = Vec::new();
    for row in openers {
        let mut entry = trigger(progress, row)?;
        let tag = progress
            .project
            .settings()
            .inputs
            .iter()
            .find(|input| entry["input"] == *input.id)
            .map(|input| input.tag.clone());
        (entry["ability"], entry["input"]) = (json!(row.key.id), json!(tag));
        set.push(entry);
    }
    let mut attributes = BTreeMap::new();
    for (attribute, cost) in progress.project.abilities().flat_map(|(_, ability)| &ability.cost) {
        let start = attributes.entry(attribute).or_insert(100.0);
        *start = f64::max(*start, 5.0 * cost);
    }
    let hero = json!({ "abilities": set, "attributes": attributes });
    progress.plan.say(Effect::Added, "character \"hero\"");
    progress.apply(Edit::Create(AssetKind::Character.key("hero"), hero))
}
