//! What an augment would change if it were chosen in a picker.

use std::sync::Arc;

use combowright_runtime::assets::{Pool, Recording};
use combowright_runtime::{AbilityName, AbilityView, Actor, AugmentId, AugmentName, Library, Time};

use super::Trial;
use crate::analysis::builds::{Bout, Loadout};
use crate::analysis::preview::Replay;
use crate::editing::graph::TransitionKey;
use crate::wording::{leaf, number};
use crate::{Place, Project};

/// Few enough to be played while the pointer rests on a row.
const SEEDS: u32 = 10;

#[derive(Clone, Debug, PartialEq)]
pub struct Offer {
    pub name: String,
    pub tooltip: String,
    /// The ability that it is tried on.
    pub ability: AbilityName,
    /// Why it would be refused there, or would lack something.
    pub warning: Option<String>,
    /// Each property that would change: "DamageScale 1 → 1.2".
    pub changes: Vec<String>,
    /// The damage now and with it: in the previewed recording if that plays the ability, and otherwise in a trial.
    pub damage: Option<[f64; 2]>,
}

impl Offer {
    /// `ability` is the one that would get it, where that is known.
    pub fn new(
        project: &Project,
        library: &Arc<Library>,
        augment: &str,
        ability: Option<&str>,
        previewed: Option<&Recording>,
    ) -> Option<Self> {
        let preferred = previewed.map(|recording| recording.character.as_str());
        let mut trial = Trial::new(library, augment, preferred)?;
        if let Some(ability) = ability.filter(|ability| project.ability(ability).is_some()) {
            trial.ability = ability.into();
        }
        let plays_it = |recording: &&Recording| {
            let plays =
                |replay: Replay| replay.lanes.abilities.iter().any(|span| library.name(span.what) == &*trial.ability);
            Replay::new(library, recording).is_ok_and(plays)
        };
        let recording = previewed.filter(plays_it).cloned().or_else(|| trial.recording(library, preferred));
        let actor = recording.as_ref().and_then(|it| Actor::spawn(library.clone(), &it.character, 0, Time::ZERO).ok());
        let before = match &actor {
            Some(actor) => actor.ability(&trial.ability).ok()?,
            None => AbilityView::new(library, &trial.ability, 1).ok()?,
        };
        let mut after = before.clone();
        let own_pool = before.augments().find(|it| library.name(it.augment) == augment).map(|it| it.pool);
        after.equip(augment, own_pool.unwrap_or(Pool::Shared)).ok()?;
        let id: AugmentId = library.id(augment)?;
        Some(Self {
            name: library.display_name(id),
            tooltip: after.tooltip(augment).ok()?,
            warning: warning(library, &before, augment),
            changes: changes(library, &before, &after),
            damage: recording
                .and_then(|recording| damage(Bout::new(project, library, &recording), library, &trial, &before)),
            ability: trial.ability,
        })
    }

    /// The ability that would get an augment which is named at a place: that of an entry, of a cue or of a grant.
    pub fn ability_at(project: &Project, place: &Place) -> Option<String> {
        if let Some(transition) = TransitionKey::of(place) {
            let combo = project.combo(&place.key.id)?;
            return Some(combo.steps.get(&transition.transition(combo)?.to)?.ability.to_string());
        }
        let mut holders = std::iter::successors(Some(place.clone()), Place::parent);
        holders.find_map(|holder| project.value(&holder.at("ability"))?.as_str().map(String::from))
    }
}

fn warning(library: &Library, view: &AbilityView<'_>, augment: &str) -> Option<String> {
    let excluded =
        view.conflict_with(augment).map(|other| format!("It cannot go with {}.", library.display_name(other)));
    excluded.or_else(|| Some(format!("It requires {}.", library.display_name(view.missing_requirement(augment)?))))
}

fn changes(library: &Library, before: &AbilityView<'_>, after: &AbilityView<'_>) -> Vec<String> {
    let mut lines = Vec::new();
    for property in after.explain() {
        let name = library.name(property.property);
        let old = before.property(name).unwrap_or(property.base);
        if old != property.value {
            lines.push(format!("{} {} → {}", leaf(name), number(old), number(property.value)));
        }
    }
    lines
}

fn damage(mut bout: Bout, library: &Library, trial: &Trial, now: &AbilityView<'_>) -> Option<[f64; 2]> {
    let before = bout.score(SEEDS).ok()?.damage;
    let fixed = now.augments().filter(|equipped| equipped.pool == Pool::Fixed);
    let granted =
        fixed.flat_map(|it| std::iter::repeat_n(AugmentName::from(library.name(it.augment)), it.stacks as usize));
    let loadout = Loadout::of(&trial.ability, granted.chain([trial.augment.clone()]).collect());
    loadout.apply_with_slots(&mut bout.bundle, &bout.recording.character);
    Some([before, bout.score(SEEDS).ok()?.damage])
}
