//! The clips that montages name. None of this is an error, since no outcome depends on a model.

use std::collections::BTreeSet;

use combowright_runtime::Time;
use combowright_runtime::assets::{Ability, Clip};

use super::{Checker, Code};
use crate::import::fit_to_clip;
use crate::model::Model;
use crate::wording::nearest;
use crate::{Edit, Key};

/// Exporters round a clip's length, so a change up to this is none.
const LENGTH_TOLERANCE: Time = Time::from_millis(1);

impl Checker<'_> {
    pub(super) fn clips(&mut self) {
        // A change of numbers names no model that has not been asked for.
        if self.scope.is_some() && self.models.is_empty() {
            return;
        }
        // A file is reported once, however many abilities name it.
        let mut reported = BTreeSet::new();
        for (key, ability) in self.project.abilities() {
            let Some(clip) = &ability.montage.clip else { continue };
            let file_field = || key.at("montage").at("clip").at("file");
            match self.models.get(&clip.file) {
                Ok(model) => self.clip(key, ability, clip, &model),
                Err(_) if clip.file.is_empty() => {
                    self.report(Code::MissingModel, file_field(), "Choose the model that holds the clip.");
                }
                Err(cause) if reported.insert(&clip.file) => {
                    let message = format!("The model {} is not shown: {cause}.", clip.file);
                    self.report(Code::MissingModel, file_field(), message);
                }
                Err(_) => {}
            }
        }
    }

    fn clip(&mut self, key: &Key, ability: &Ability, clip: &Clip, model: &Model) {
        let place = key.at("montage").at("clip");
        let fitted = clip.length.unwrap_or(ability.montage.length);
        match model.clip(&clip.name).map(|found| found.length) {
            None if clip.name.is_empty() => {
                self.report(Code::MissingClip, place.at("name"), "Choose one of the model's clips.");
            }
            None => {
                let message = format!("{} has no clip \"{}\".", clip.file, clip.name);
                let problem = self.report(Code::MissingClip, place.at("name"), message);
                if let Some(near) = nearest(&clip.name, model.clips.iter().map(|clip| clip.name.as_str())) {
                    problem.fix(format!("Use {near}"), Edit::set(place.at("name"), near));
                }
            }
            Some(length) if length > Time::ZERO && (length - fitted).max(fitted - length) > LENGTH_TOLERANCE => {
                let message = format!(
                    "The clip lasts {}, and the montage was made for {}.",
                    self.time(length),
                    self.time(fitted)
                );
                let fit = fit_to_clip(self.project, key, length);
                self.report(Code::ClipLength, place.at("length"), message).fix("Fit the montage to the clip", fit);
            }
            Some(_) => {}
        }
    }
}
