//! The models and clips that assets name. None of this is an error, since no outcome depends on a model.

use std::collections::BTreeSet;
use std::sync::Arc;

use combowright_runtime::Time;
use combowright_runtime::assets::Clip;

use super::{Checker, Code, Problem};
use crate::import::fit_to_clip;
use crate::model::Model;
use crate::wording::nearest;
use crate::{Edit, Place};

/// Exporters round a clip's length, so a change up to this is none.
const LENGTH_TOLERANCE: Time = Time::from_millis(1);

/// The model files that have been reported. Each is reported once, however many assets name it.
type Reported = BTreeSet<String>;

impl Checker<'_> {
    pub(super) fn clips(&mut self) {
        // A change of numbers names no model that has not been asked for.
        if self.scope.is_some() && self.models.is_empty() {
            return;
        }
        let project = self.project;
        let mut reported = Reported::new();
        for (key, ability) in project.abilities() {
            let Some(clip) = &ability.montage.clip else { continue };
            let place = || key.at("montage").at("clip");
            let Some(length) = self.clip_length(&place, clip, &mut reported) else { continue };
            // A montage that follows an engine's file takes its length from there.
            if ability.montage.source.is_none()
                && let Some(problem) = self.fitted(&place, clip, length, ability.montage.length)
            {
                problem.fix("Fit the montage to the clip", fit_to_clip(project, key, length));
            }
        }
        for (key, weapon) in project.weapons() {
            for (hand, charge) in &weapon.charge {
                let Some(clip) = &charge.wind_up.clip else { continue };
                let wind_up = key.at("charge").at(hand).at("wind_up");
                let place = || wind_up.at("clip");
                let Some(length) = self.clip_length(&place, clip, &mut reported) else { continue };
                if let Some(problem) = self.fitted(&place, clip, length, charge.wind_up.length) {
                    let edits = [wind_up.at("length"), place().at("length")].map(|place| Edit::set(place, length));
                    problem.fix("Fit the loop to the clip", Edit::Many(edits.into()));
                }
            }
        }
        for (key, character) in project.characters().filter(|(_, character)| !character.model.is_empty()) {
            self.model(&|| key.at("model"), &character.model, &mut reported);
        }
    }

    fn model(&mut self, place: &dyn Fn() -> Place, file: &str, reported: &mut Reported) -> Option<Arc<Model>> {
        match self.models.get(file) {
            Ok(model) => return Some(model),
            Err(_) if file.is_empty() => {
                self.report(Code::MissingModel, place(), "Choose the model that holds the clip.");
            }
            Err(cause) if reported.insert(file.into()) => {
                self.report(Code::MissingModel, place(), format!("The model {file} is not shown: {cause}."));
            }
            Err(_) => {}
        }
        None
    }

    /// How long a clip lasts from its start. One that cannot be found is reported.
    fn clip_length(&mut self, place: &dyn Fn() -> Place, clip: &Clip, reported: &mut Reported) -> Option<Time> {
        let model = self.model(&|| place().at("file"), &clip.file, reported)?;
        if let Some(found) = model.clip(&clip.name) {
            return Some(found.length - clip.start);
        }
        if clip.name.is_empty() {
            self.report(Code::MissingClip, place().at("name"), "Choose one of the model's clips.");
            return None;
        }
        let message = format!("{} has no clip \"{}\".", clip.file, clip.name);
        let problem = self.report(Code::MissingClip, place().at("name"), message);
        if let Some(near) = nearest(&clip.name, model.clips.iter().map(|clip| clip.name.as_str())) {
            problem.fix(format!("Use {near}"), Edit::set(place().at("name"), near));
        }
        None
    }

    /// Reports a clip that no longer has the length that its montage was fitted to.
    fn fitted(&mut self, place: &dyn Fn() -> Place, clip: &Clip, length: Time, montage: Time) -> Option<&mut Problem> {
        let fitted = clip.length.unwrap_or(montage);
        if length <= Time::ZERO || (length - fitted).max(fitted - length) <= LENGTH_TOLERANCE {
            return None;
        }
        let message =
            format!("The clip lasts {}, and the montage was made for {}.", self.time(length), self.time(fitted));
        Some(self.report(Code::ClipLength, place().at("length"), message))
    }
}
