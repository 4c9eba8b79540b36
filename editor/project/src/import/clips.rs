//! An ability for each clip of a model.

use std::collections::BTreeSet;
use std::path::Path;

use combowright_runtime::Time;
use combowright_runtime::assets::TravelKey;
use serde_json::json;

use super::{Effect, Plan, as_id};
use crate::analysis::moves::Ripple;
use crate::model::clip_title;
use crate::wording::{metres, same_tag};
use crate::{AssetKind, Edit, Key, Project, Workspace, free_name};

/// Gives a montage its clip's length. What ends with the montage follows, and nothing is left past its end.
pub(crate) fn fit_to_clip(project: &Project, key: &Key, length: Time) -> Edit {
    let old = project.ability(&key.id).map_or(length, |ability| ability.montage.length);
    let ripple = Ripple { pivot: old, by: length - old, from_boundary: 3 };
    Edit::Many(vec![ripple.edit(project, key), Edit::set(key.at("montage").at("clip").at("length"), length)])
}

/// What a report adds for an ability that has travel, as in ", travels 1.2 m".
pub(super) fn travel_in_words(travel: &[TravelKey]) -> String {
    let farthest = travel.iter().map(|key| key.forward.hypot(key.right)).reduce(f64::max);
    farthest.map(|distance| format!(", travels {}", metres(distance))).unwrap_or_default()
}

pub(super) fn shortened(clip: &str, dropped: &str) -> String {
    const BREAKS: [char; 4] = ['_', ' ', '-', ','];
    // Exporters put the armature's name first.
    let name = clip.rsplit('|').next().unwrap_or_default();
    let is_dropped = |word: &&str| {
        dropped.split(BREAKS).any(|other| !other.is_empty() && same_tag(word.trim_end_matches(BREAKS), other))
    };
    let (gone, kept): (String, String) = name.split_inclusive(BREAKS).partition(is_dropped);
    if gone.is_empty() || kept.is_empty() { name.into() } else { kept.trim_end_matches(BREAKS).into() }
}

/// Each clip's name, with what importing it does. They do not depend on each other, so any of them make a plan.
/// The `dropped` words are left out of the new abilities' names.
pub fn clips(workspace: &Workspace, path: &Path, dropped: &str) -> Result<Vec<(String, Plan)>, String> {
    if path.is_dir() {
        return Err("it is a folder; `import animations` takes all the models in one".into());
    }
    let project = workspace.project();
    let file = workspace.models().name_of(path);
    let model = workspace.models().get(&file)?;
    let mut plans = Vec::new();
    if model.clips.is_empty() {
        return Err("it has no animations".into());
    }
    let mut taken: BTreeSet<_> = project.abilities().map(|(key, _)| key.id.to_lowercase()).collect();
    for clip in &model.clips {
        let mut plan = Plan::default();
        let users: Vec<_> = project
            .abilities()
            .filter(|(key, _)| !project.inherits_animation(key))
            .filter_map(|(key, ability)| {
                let named =
                    ability.montage.clip.as_ref().filter(|named| named.file == file && named.name == clip.name)?;
                // One that follows an engine's file takes its length from there.
                let fitted = named.length.unwrap_or(ability.montage.length);
                Some((key, if ability.montage.source.is_some() { clip.length } else { fitted }))
            })
            .collect();
        if clip.length == Time::ZERO {
            let cause = if clip.is_length_known { "it has no length" } else { "the times of its keys are damaged" };
            plan.say(Effect::Skipped, format!("{}: {cause}", clip.name));
        } else if users.is_empty() {
            let is_taken = |id: &str| taken.contains(&id.to_lowercase());
            // Where the dropped words are what tells two clips apart, they stay.
            let title = clip_title(path, &clip.name, model.clips.len());
            let short = Some(as_id(&shortened(&title, dropped))).filter(|id| !is_taken(id));
            let id = short.unwrap_or_else(|| free_name(&as_id(&shortened(&title, "")), is_taken));
            let montage =
                json!({ "length": clip.length, "clip": { "file": file, "name": clip.name, "length": clip.length } });
            let travel = model.travel(clip, Time::ZERO, clip.length);
            plan.change(
                Effect::Added,
                format!("{id}: {}{}", project.timebase().words(clip.length), travel_in_words(&travel)),
                Edit::Create(AssetKind::Ability.key(&id), json!({ "montage": montage, "travel": travel })),
            );
            taken.insert(id.to_lowercase());
        } else {
            for (key, fitted) in users.into_iter().filter(|&(_, fitted)| fitted != clip.length) {
                plan.change(
                    Effect::Changed,
                    format!(
                        "{}: from {} to {}",
                        key.id,
                        project.timebase().words(fitted),
                        project.timebase().words(clip.length)
                    ),
                    fit_to_clip(project, key, clip.length),
                );
            }
        }
        plans.push((clip.name.clone(), plan));
    }
    Ok(plans)
}
