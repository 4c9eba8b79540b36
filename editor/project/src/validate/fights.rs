//! What a fight reads: reach, travel, bodies, blocks, and the others of a recording.

use std::collections::BTreeSet;

use combowright_runtime::assets::{
    Ability, Behaviour, Capture, Character, Control, Cue, CueAction, Defence, Hit, Other, PreviewChange, Recording,
};
use combowright_runtime::{Cast, Fight};

use super::{Checker, Code};
use crate::analysis::moves::attacks_of;
use crate::editing::fights::unused_name;
use crate::wording::{metres, same_tag};
use crate::{Edit, Key, Place};

impl Checker<'_> {
    fn not_negative(&mut self, place: Place, what: &str, value: f64) {
        if value < 0.0 {
            self.report(Code::OutOfRange, place.clone(), format!("{what} cannot be below zero."))
                .fix(format!("Use {}", -value), Edit::set(place, -value));
        }
    }

    fn arc(&mut self, place: Place, degrees: f64) {
        if !(0.0..=360.0).contains(&degrees) {
            self.report(Code::OutOfRange, place.clone(), "An arc must be between 0 and 360 degrees.")
                .fix("Use the full circle", Edit::Remove(place));
        }
    }

    fn no_effect(&mut self, place: Place, message: &str) {
        self.report(Code::NoEffect, place.clone(), message).fix("Remove it", Edit::Remove(place));
    }

    pub(super) fn reach(&mut self, place: &Place, hit: &Hit) {
        self.not_negative(place.at("reach"), "The reach", hit.reach.unwrap_or_default());
        self.arc(place.at("arc"), hit.arc);
        let Some(flight) = &hit.projectile else {
            if hit.reach.is_none() && hit.arc < 360.0 {
                self.no_effect(place.at("arc"), "A hit with no reach always lands on the opponent, whatever its arc.");
            }
            return;
        };
        self.positive(place.at("projectile").at("speed"), "A projectile's speed", flight.speed);
        self.positive(place.at("projectile").at("range"), "A projectile's range", flight.range);
        self.not_negative(place.at("projectile").at("radius"), "A projectile's radius", flight.radius);
        if hit.reach.is_some() {
            self.no_effect(place.at("reach"), "A projectile has a range, and does not use a reach.");
        }
    }

    pub(super) fn travel(&mut self, key: &Key, ability: &Ability) {
        let keys = key.at("travel");
        if let Some(index) = ability.travel.windows(2).position(|pair| pair[1].t < pair[0].t) {
            let mut sorted = ability.travel.clone();
            sorted.sort_by_key(|key| key.t);
            self.report(Code::TravelOrder, keys.at(index + 1).at("t"), "This key stands after a later one.")
                .fix("Sort the keys", Edit::set(keys.clone(), sorted));
        }
        for (index, travel) in ability.travel.iter().enumerate() {
            self.within_montage(keys.at(index).at("t"), "This key of the travel is", travel.t, ability.montage.length);
        }
        if let Some(rate) = ability.tracking.as_ref().and_then(|tracking| tracking.rate) {
            self.positive(key.at("tracking").at("rate"), "The turn rate", rate);
        }
    }

    pub(super) fn body(&mut self, key: &Key, character: &Character) {
        self.not_negative(key.at("radius"), "The radius", character.radius);
        self.not_negative(key.at("walk_speed"), "The walking speed", character.walk_speed);
    }

    pub(super) fn defence(&mut self, place: &Place, defence: &Defence) {
        self.arc(place.at("arc"), defence.arc);
        if defence.block && defence.flinch {
            self.no_effect(place.at("flinch"), "A block gives blockstun, and never flinches.");
        }
    }

    pub(super) fn capture(&mut self, key: &Key, recording: &Recording) {
        let Some(capture) = &recording.capture else { return };
        if !recording.others.is_empty() {
            self.no_effect(key.at("capture"), "A recording with others is a fight, and does not use its capture.");
        } else if capture.is_too_large() {
            let message = format!("Its capture has a list of more than {} items.", Capture::LIST_LIMIT);
            self.report(Code::OutOfRange, key.at("capture"), message)
                .fix("Keep only the inputs", Edit::Remove(key.at("capture")));
        }
    }

    pub(super) fn others(&mut self, key: &Key, recording: &Recording) {
        let list = key.at("others");
        if recording.others.len() > Fight::MAX_OTHERS {
            self.report(Code::OutOfRange, list, format!("A fight can have at most {} others.", Fight::MAX_OTHERS));
            return;
        }
        if !recording.others.is_empty() {
            self.added_targets(&key.at("inputs"), &recording.inputs);
        }
        let mut names = BTreeSet::from([Cast::PLAYER_NAME]);
        for (index, other) in recording.others.iter().enumerate() {
            let place = list.at(index);
            let (code, message) = match other.name.as_str() {
                "" => (Some(Code::EmptyName), "Everyone in a fight needs a name.".into()),
                name => (
                    (!names.insert(name)).then_some(Code::DuplicateId),
                    format!("Someone else in the fight is \"{name}\"."),
                ),
            };
            if let Some(code) = code {
                let name = unused_name(&recording.others, &other.character);
                self.report(code, place.at("name"), message)
                    .fix(format!("Call it {name}"), Edit::set(place.at("name"), name));
            }
            self.cues(&place.at("inputs"), &other.inputs);
            self.added_targets(&place.at("inputs"), &other.inputs);
            self.starting_place(&place, recording, index);
            self.behaviour(&place.at("behaviour"), other);
        }
    }

    fn added_targets(&mut self, place: &Place, cues: &[Cue]) {
        for (index, cue) in cues.iter().enumerate() {
            if matches!(cue.action, CueAction::Stage(PreviewChange::AddTarget(_))) {
                self.no_effect(place.at(index), "A fight has no stand-in targets. Add one more of the others instead.");
            }
        }
    }

    fn starting_place(&mut self, place: &Place, recording: &Recording, index: usize) {
        let radius = |character: &str| self.project.character(character).map_or(0.0, |character| character.radius);
        let other = &recording.others[index];
        let player = (Cast::PLAYER_NAME, &recording.character, [0.0, 0.0]);
        let earlier = recording.others[..index].iter().map(|it| (it.name.as_str(), &it.character, it.position));
        let overlap = [player].into_iter().chain(earlier).find_map(|(name, character, [x, y])| {
            let apart = (other.position[0] - x).hypot(other.position[1] - y);
            let overlap = radius(character) + radius(&other.character) - apart;
            (overlap >= 0.005).then_some((name, overlap))
        });
        if let Some((name, overlap)) = overlap {
            let message = format!("\"{}\" starts {} inside the body of \"{name}\".", other.name, metres(overlap));
            self.report(Code::BodiesOverlap, place.at("position"), message);
        }
    }

    fn behaviour(&mut self, place: &Place, other: &Other) {
        let Some(character) = self.project.character(&other.character) else { return };
        let bundle = self.library.bundle();
        let attacks = attacks_of(bundle, character);
        let of_weapon = character.weapon.iter().filter_map(|weapon| bundle.weapons.get(weapon));
        let entries: Vec<_> = of_weapon.flat_map(|weapon| &weapon.abilities).chain(&character.abilities).collect();
        let has_block = bundle.settings.defences.iter().any(|defence| defence.block);
        let name = &other.character;
        let cause = match &other.behaviour {
            Behaviour::Block { .. } | Behaviour::HitBack { blocks: true, .. } if !has_block => {
                let block = serde_json::json!({ "tag": "State.Blocking", "block": true, "damage": 0, "arc": 180 });
                let declare = self.project.declaration(crate::schema::NameKind::Tag, "State.Blocking");
                let add = declare.into_iter().chain([Edit::Push(Key::settings().at("defences"), block)]);
                self.report(
                    Code::IdleBehaviour,
                    place.clone(),
                    "It cannot block: none of the project's defences is a block.",
                )
                .fix("Add a block", add.collect::<Edit>());
                return;
            }
            Behaviour::HitBack { input: Some(input), .. } => {
                let action = bundle.settings.inputs.iter().find(|action| action.id == *input);
                let is_bound =
                    |tag: &str| entries.iter().any(|it| it.input.as_ref().is_some_and(|own| same_tag(own, tag)));
                action
                    .filter(|action| !is_bound(&action.tag))
                    .map(|_| format!("\"{name}\" has no ability on \"{input}\""))
            }
            Behaviour::HitBack { ability: Some(ability), .. } => {
                let has_it = attacks.contains(ability) || entries.iter().any(|entry| entry.ability == *ability);
                (!has_it && bundle.abilities.contains_key(ability))
                    .then(|| format!("\"{name}\" cannot start \"{ability}\""))
            }
            Behaviour::Attack { combo: Some(_), .. } if character.control != Control::Driven => {
                Some(format!("the game does not control \"{name}\", so it cannot start a combo"))
            }
            Behaviour::Attack { combo: Some(combo), .. } => {
                let mut openers = entries.iter().filter_map(|entry| bundle.abilities.get(&entry.ability));
                let is_granted = |cue: &Cue| {
                    use combowright_runtime::Input::{GrantCombo, UnlockCombo};
                    matches!(&cue.action, CueAction::Input(GrantCombo(grant) | UnlockCombo(grant)) if grant.combo == *combo)
                };
                let has_it =
                    openers.any(|opener| opener.combo.defaults.contains(combo)) || other.inputs.iter().any(is_granted);
                (!has_it && bundle.combos.contains_key(combo))
                    .then(|| format!("no ability of \"{name}\" opens \"{combo}\""))
            }
            Behaviour::HitBack { .. } | Behaviour::Attack { .. } if attacks.is_empty() => {
                Some(format!("\"{name}\" has no ability with a hit"))
            }
            _ => None,
        };
        if let Some(cause) = cause {
            self.report(Code::IdleBehaviour, place.clone(), format!("It will never attack: {cause}."));
        }
    }
}
