//! The clips that montages name. None of this is an error, since no outcome depends on a model.

use std::collections::BTreeSet;

use combowright_runtime::Time;

use super::{Checker, Code};
use crate::Edit;
use crate::import::fit_to_clip;
use crate::wording::nearest;

impl Checker<'_> {
    pub(super) fn clips(&mut self) {
        // A change of numbers names no model that has not been asked for.
        if self.scope.is_some() && self.models.is_empty() {
            return;
        }
        let mut unreadable = BTreeSet::new();
        for (key, ability, clip) in
            self.project.abilities().filter_map(|(key, ability)| Some((key, ability, ability.montage.clip.as_ref()?)))
        {
            let place = key.at("montage").at("clip");
            let model = match self.models.get(&clip.file) {
                Ok(model) => model,
                Err(cause) => {
                    // Once for each file, however many abilities name it.
                    if clip.file.is_empty() {
                        self.report(Code::MissingModel, place.at("file"), "Choose the model that holds the clip.");
                    } else if unreadable.insert(&clip.file) {
                        self.report(
                            Code::MissingModel,
                            place.at("file"),
                            format!("The model {} is not shown: {cause}.", clip.file),
                        );
                    }
                    continue;
                }
            };
            let fitted = clip.length.unwrap_or(ability.montage.length);
            match model.clip(&clip.name).map(|found| found.length) {
                None if clip.name.is_empty() => {
                    self.report(Code::MissingClip, place.at("name"), "Choose one of the model's clips.");
                }
                None => {
                    let near = nearest(&clip.name, model.clips.iter().map(|clip| clip.name.as_str()));
                    self.report(
                        Code::MissingClip,
                        place.at("name"),
                        format!("{} has no clip \"{}\".", clip.file, clip.name),
                    )
                    .fix(
                        format!("Use {}", near.unwrap_or_default()),
                        near.map(|near| Edit::set(place.at("name"), near)),
                    );
                }
                Some(length)
                    if length > Time::ZERO && (length - fitted).max(fitted - length) > Time::from_millis(1) =>
                {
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
}
