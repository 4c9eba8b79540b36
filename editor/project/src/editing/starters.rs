//! What new things start as, so that each works at once.

use std::collections::BTreeSet;
use std::sync::Arc;

use combowright_runtime::Time;
use combowright_runtime::assets::Step;
use serde_json::{Value, json};

use crate::editing::graph::{TransitionKey, random_id};
use crate::{Asset, AssetKind, Document, Edit, Key, Project};

/// A project with nothing but its settings.
pub fn project(name: &str) -> Project {
    let key = Key::settings();
    let mut project = Project::default();
    let settings =
        Document::from_json(key.kind, key.default_path(), &json!({ "name": name, "combat_events": true }), None);
    project.documents_mut().extend(settings.map(|settings| (key, Arc::new(settings))));
    project
}

pub fn asset(project: &Project, kind: AssetKind) -> Value {
    match kind {
        AssetKind::Ability => attack(project, &BTreeSet::new()),
        AssetKind::Effect => json!({ "duration": 5 }),
        AssetKind::Recording => json!({ "character": project.characters().next().map_or("", |(key, _)| &*key.id) }),
        _ => json!({}),
    }
}

/// An ability with one hit and its phases, which some abilities can cancel once Active is over.
pub(crate) fn attack(project: &Project, cancelled_by: &BTreeSet<&str>) -> Value {
    let [hit_at, active_end, length] = [250, 350, 800].map(|millis| project.timebase().snap(Time::from_millis(millis)));
    json!({
        "montage": { "length": length },
        "phases": phases_json([hit_at, hit_at, active_end, length]),
        "hits": [hit(hit_at)],
        "cancels": cancelled_by.iter().map(|by| json!({ "by": by, "from": active_end })).collect::<Value>(),
    })
}

pub fn hit(at: Time) -> Value {
    json!({ "at": at, "damage": 10 })
}

/// A copy of an asset under another id.
///
/// A combo's transitions get ids of their own. An ability whose phases stand on a step takes them along, since no
/// step plays the copy.
pub fn duplicate(project: &Project, original: &Key, copy: &Key) -> Option<Edit> {
    let document = project.document(original)?;
    let mut edits = vec![Edit::Create(copy.clone(), document.as_authored())];
    match &document.asset {
        // New ids would override every list of transitions.
        _ if document.variant.is_some() => {}
        Asset::Combo(combo) => {
            edits.extend(
                TransitionKey::all(combo)
                    .map(|(transition_key, _)| Edit::Set(transition_key.place(copy).at("id"), random_id())),
            );
        }
        Asset::Ability(ability) if !ability.phases.is_set() => {
            if let Some(phases) = phases_of_first_step(project, &original.id) {
                edits.push(Edit::Set(copy.at("phases"), phases_json(phases)));
            }
        }
        _ => {}
    }
    Some(Edit::Many(edits))
}

/// The steps of every combo that play an ability.
pub(crate) fn steps_playing<'a>(project: &'a Project, ability: &'a str) -> impl Iterator<Item = &'a Step> {
    project.combos().flat_map(|(_, combo)| combo.steps.values()).filter(move |step| *step.ability == *ability)
}

/// The phases of the first step that plays an ability and has phases of its own.
fn phases_of_first_step(project: &Project, ability: &str) -> Option<[Time; 4]> {
    steps_playing(project, ability).find(|step| step.phases.is_set()).map(|step| step.phases.boundaries())
}

/// Phases for an ability: Active round its hits, or through its second third if it has none.
pub fn phases(project: &Project, ability: &str) -> [Time; 4] {
    let Some(ability) = project.ability(ability) else { return [Time::ZERO; 4] };
    let timebase = project.timebase();
    let length = ability.montage.length.max(Time::ZERO);
    let hits = || ability.hits.iter().filter(|hit| (Time::ZERO..=length).contains(&hit.at));
    let start = hits().map(|hit| hit.at).min().unwrap_or(timebase.snap(length.scaled(1.0 / 3.0))).min(length);
    let end = hits().map(|hit| hit.until.unwrap_or(timebase.snap(hit.at + Time::from_millis(100)))).max();
    [start, start, end.unwrap_or(timebase.snap(length.scaled(2.0 / 3.0))).clamp(start, length), length]
}

pub fn phases_json([startup_end, active_start, active_end, recovery_end]: [Time; 4]) -> Value {
    json!({ "startup_end": startup_end, "active_start": active_start, "active_end": active_end, "recovery_end": recovery_end })
}

/// A step with the ability's phases, or ones made for it, and a window through Recovery.
pub fn step(project: &Project, ability: &str) -> Value {
    let mut step = json!({ "ability": ability });
    let Some(asset) = project.ability(ability) else { return step };
    let phases = if asset.phases.is_set() { asset.phases.boundaries() } else { phases(project, ability) };
    if !asset.phases.is_set() {
        step["phases"] = phases_json(phases);
    }
    let last_hit = asset.hits.iter().map(|hit| hit.until.unwrap_or(hit.at)).max().unwrap_or_default();
    let open = phases[2].max(last_hit);
    let close = phases[3].max(asset.montage.length);
    if open < close {
        step["window"] = json!({ "open": open, "close": close });
    }
    step
}
