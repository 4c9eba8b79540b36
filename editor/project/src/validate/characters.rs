//! Ability sets and their loadouts, and the recordings that characters play.

use combowright_runtime::assets::{AbilitySetEntry, Activation, Control, Cue, CueAction, InputKind, Pool};
use combowright_runtime::{AbilityView, Error, Input};

use super::{Checker, Code};
use crate::editing::moveset::{bind_by_name, entries_of};
use crate::editing::starters::steps_playing;
use crate::wording::{capitalised, is_under, same_tag};
use crate::{Edit, Key, Place};

impl Checker<'_> {
    pub(super) fn characters(&mut self) {
        let project = self.project;
        for (key, character) in project.characters() {
            self.ability_set(&key.at("abilities"), &character.abilities);
            self.body(key, character);
            if character.control == Control::Player {
                self.entries_without_input(key);
            }
            let charges =
                character.weapon.as_ref().and_then(|weapon| project.weapon(weapon)).map(|weapon| &weapon.charge);
            if let Some((hand, charges)) =
                character.hand.as_ref().zip(charges).filter(|(_, charges)| !charges.is_empty())
                && !charges.keys().any(|known| is_under(hand, known))
            {
                self.report(
                    Code::NoSuchHand,
                    key.at("hand"),
                    format!("Its weapon has no charge for the hand \"{hand}\"."),
                );
            }
        }
        for (key, weapon) in project.weapons() {
            self.ability_set(&key.at("abilities"), &weapon.abilities);
        }
        for (key, recording) in project.recordings() {
            self.cues(&key.at("inputs"), &recording.inputs);
            self.others(key, recording);
            self.capture(key, recording);
        }
    }

    fn ability_set(&mut self, set: &Place, entries: &[AbilitySetEntry]) {
        for (index, entry) in entries.iter().enumerate() {
            let place = set.at(index);
            self.positive(place.at("level"), "The level", entry.level.into());
            self.hold_range(&place, entry.kind, entry.min_hold, entry.max_hold);
            self.entry_input(&place, entry);
            self.loadout(&place, entry);
        }
    }

    /// An entry may have no input to give a level or a loadout to an ability that is played in another way.
    fn entries_without_input(&mut self, character: &Key) {
        let project = self.project;
        let entries = entries_of(project, character);
        for (holder, index, entry) in entries.iter().filter(|(.., entry)| entry.input.is_none()) {
            let id = &entry.ability;
            let Some(ability) = project.ability(id) else { continue };
            let mut charges = project.weapons().flat_map(|(_, weapon)| weapon.charge.values());
            let is_played = matches!(ability.activation, Activation::Passive | Activation::OnSpawn)
                || entries.iter().any(|(.., other)| other.ability == *id && other.input.is_some())
                || charges.any(|charge| charge.ability.as_ref() == Some(id))
                || steps_playing(project, id).next().is_some();
            if !is_played {
                let message = format!("\"{id}\" has no input, so the player of \"{}\" cannot start it.", character.id);
                self.report(Code::NoInput, holder.at("abilities").at(*index).at("input"), message)
                    .fix(format!("Bind it to an input named {id}"), bind_by_name(project, character, id).ok());
            }
        }
    }

    fn entry_input(&mut self, place: &Place, entry: &AbilitySetEntry) {
        let has_settings = self.project.document(&Key::settings()).is_some();
        let Some(tag) = entry.input.as_ref().filter(|tag| has_settings && !tag.is_empty()) else { return };
        let inputs = &self.project.settings().inputs;
        let tagged: Vec<_> = inputs.iter().filter(|input| same_tag(&input.tag, tag)).collect();
        if tagged.is_empty() {
            // An input's id is often typed where its tag belongs.
            let named = inputs.iter().find(|input| input.id.eq_ignore_ascii_case(tag));
            let hint = named.map(|input| format!(" The input \"{}\" has the tag \"{}\".", input.id, input.tag));
            let message = format!("None of the project's inputs has the tag \"{tag}\".{}", hint.unwrap_or_default());
            let edit = named.map(|input| Edit::set(place.at("input"), &input.tag));
            self.report(Code::UnknownInput, place.at("input"), message).fix("Use that tag", edit);
        } else if tagged.iter().all(|input| input.native) {
            let message = format!("\"{tag}\" is native: the game handles it, and it activates no ability.");
            self.report(Code::NativeInput, place.at("input"), message);
        } else if entry.kind == InputKind::Auto {
            let message = "Auto is for transitions: an entry of that kind never activates.";
            self.report(Code::UnboundInput, place.at("kind"), message)
                .fix("Use a press", Edit::Remove(place.at("kind")));
        }
    }

    fn loadout(&mut self, place: &Place, entry: &AbilitySetEntry) {
        let Ok(mut view) = AbilityView::new(self.library, &entry.ability, 1) else { return };
        for (index, augment) in entry.augments.iter().enumerate() {
            // `combinations.rs` reports one that is excluded.
            if view.conflict_with(augment).is_none() && view.equip(augment, Pool::Fixed) == Ok(false) {
                let add = self.project.add_slot(&entry.ability, augment, Pool::Fixed);
                let message = format!("\"{}\" has no free fixed slot for \"{augment}\".", entry.ability);
                self.report(Code::LoadoutDoesNotFit, place.at("augments").at(index), message)
                    .fix(format!("Add a slot to {}", entry.ability), add);
            }
        }
    }

    pub(super) fn cues(&mut self, cues: &Place, inputs: &[Cue]) {
        if let Some(index) = inputs.windows(2).position(|pair| pair[1].t < pair[0].t) {
            let mut sorted = inputs.to_vec();
            sorted.sort_by_key(|cue| cue.t);
            let message = format!("This input, at {}, stands after a later one.", self.time(inputs[index + 1].t));
            self.report(Code::CueOrder, cues.at(index + 1).at("t"), message)
                .fix("Sort the inputs", Edit::set(cues.clone(), sorted));
        }
        for (index, cue) in inputs.iter().enumerate() {
            // Any unknown name but a tag has been reported as a missing reference.
            if let CueAction::Input(input) = &cue.action
                && let Err(error) = input.check(self.library)
                && (matches!(input, Input::Hand(hand) if !hand.is_empty()) || !matches!(error, Error::Unknown { .. }))
            {
                self.report(Code::RefusedCue, cues.at(index), format!("{}.", capitalised(&error.to_string())))
                    .fix("Remove it", Edit::Remove(cues.at(index)));
            }
        }
    }
}
