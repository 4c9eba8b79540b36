//! "Preview from here": the presses that reach a step.

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;

use combowright_runtime::assets::{Character, Cue, CueAction, Recording, StageChange, TagQuery, TagTest};
use combowright_runtime::{ComboGrant, Input, Library, TagName, Time, builtin};

use super::explorer::Explorer;
use super::trial::Way;
use crate::analysis::preview::strokes::cue;
use crate::editing::graph::Wire;
use crate::wording::is_under;

/// A recording with the fewest links in which some character enters a step. `preferred` is tried first. Where presses
/// alone do not get there, it begins with what the game would have done: a change of hand or weapon, a grant, or tags.
pub fn reach(library: &Arc<Library>, combo: &str, step: &str, preferred: Option<&str>) -> Option<Recording> {
    let mut characters: Vec<_> = library.bundle().characters.iter().collect();
    characters.sort_by_key(|(name, _)| Some(name.as_str()) != preferred);
    let mut stages: Vec<_> = characters
        .into_iter()
        .flat_map(|(name, character)| {
            setups(library, character, combo).into_iter().map(move |(effort, cues)| {
                let mut stage = Recording::default();
                (stage.character, stage.inputs) = (name.clone(), cues);
                (effort, stage)
            })
        })
        .collect();
    stages.sort_by_key(|&(effort, _)| effort);
    stages.iter().find_map(|(_, stage)| search(library, stage, combo, step))
}

fn search(library: &Arc<Library>, stage: &Recording, combo: &str, step: &str) -> Option<Recording> {
    let (goal, mut explorer) = ((library.id(combo)?, library.id(step)?), Explorer::new(library, stage)?);
    let (mut paths, mut reached) = (VecDeque::from([explorer.root.clone()]), HashSet::new());
    while let Some(path) = paths.pop_front() {
        for opening in explorer.openings(&path).iter() {
            let node = match opening.next.way {
                Way::Take { combo, to, .. } => Ok((combo, to)),
                Way::Open(ability) => Err(ability),
            };
            let Some(longer) = (!reached.contains(&node)).then(|| explorer.extend(&path, opening).ok()).flatten()
            else {
                continue;
            };
            if node == Ok(goal) {
                let mut recording = stage.clone();
                let held = longer.last().actor.charging().map(|charging| {
                    cue(longer.arrived() + Time::from_millis(1000), Input::Release(library.name(charging.input).into()))
                });
                recording.inputs.extend(longer.cues.iter().cloned().chain(held));
                return Some(recording);
            }
            reached.insert(node);
            paths.push_back(longer);
        }
    }
    None
}

/// What the game could do at the start, each with how far that is from plain play.
fn setups(library: &Library, character: &Character, combo: &str) -> Vec<(u8, Vec<Cue>)> {
    let (bundle, now) = (library.bundle(), |input| cue(Time::ZERO, input));
    let Some(graph) = bundle.combos.get(combo) else { return Vec::new() };
    let wanted = |query: &TagQuery| {
        query
            .all
            .iter()
            .chain(query.any.first())
            .filter_map(|test| if let TagTest::Tag(tag) = test { Some(tag.clone()) } else { None })
            .collect::<Vec<TagName>>()
    };
    let required = graph
        .steps
        .values()
        .filter_map(|step| bundle.abilities.get(&step.ability))
        .flat_map(|ability| ability.tags.required.clone());
    let own = Wire::all(graph)
        .flat_map(|(_, transition)| wanted(&transition.tags))
        .chain(required)
        .filter(|tag| !is_under(tag, builtin::PHASE))
        .map(|tag| now(Input::AddTag(tag)));
    let targets = Wire::all(graph)
        .flat_map(|(_, transition)| wanted(&transition.target_tags))
        .map(|tag| Cue::new(Time::ZERO, CueAction::Stage(StageChange::AddTargetTag(tag))));
    let mut tags: Vec<_> = own.chain(targets).collect();
    tags.dedup();
    let hands = character
        .weapon
        .iter()
        .filter_map(|weapon| bundle.weapons.get(weapon))
        .flat_map(|weapon| weapon.charge.keys())
        .map(|hand| Input::Hand(hand.clone()));
    let changes = hands
        .chain(bundle.weapons.keys().map(|weapon| Input::Weapon(weapon.clone())))
        .map(|input| (2, vec![now(input)]));
    let grants = character.abilities.iter().map(|entry| {
        (3, [&tags[..], &[now(Input::UnlockCombo(ComboGrant::new(entry.ability.clone(), combo)))]].concat())
    });
    [(0, Vec::new()), (1, tags.clone())].into_iter().chain(changes).chain(grants).collect()
}
