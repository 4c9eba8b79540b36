//! Abilities that follow an animation in the game's folder. None of this is an error, since the project plays without it.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use combowright_runtime::assets::AnimationSource;

use super::{Checker, Code};
use crate::import::animations::sync::EngineVersion;
use crate::import::animations::{Figure, Mapping, Merge};
use crate::{Asset, Key};

impl Checker<'_> {
    /// Notes each game folder that is not on this machine, once.
    pub(super) fn game_folders(&mut self) {
        let mut seen = BTreeSet::new();
        for (key, ability) in self.project.abilities() {
            let Some(source) = ability.montage.source.as_ref().filter(|source| seen.insert(&source.folder)) else {
                continue;
            };
            if !self.engine_files.has_folder_of(source) {
                let message = format!(
                    "The game's folder {} is not here, so abilities are not compared with their animations.",
                    source.folder
                );
                self.report(Code::MissingGameFolder, key.at("montage"), message);
            }
        }
    }

    pub(super) fn sources(&mut self) {
        let project = self.project;
        let mapping = LazyCell::new(|| Mapping::of(project));
        for (key, document) in self.assets() {
            if let Asset::Ability(ability) = &document.asset
                && let Some(source) = &ability.montage.source
                && !project.inherits_animation(key)
            {
                self.source(key, source, &mapping);
            }
        }
    }

    fn source(&mut self, key: &Key, source: &AnimationSource, mapping: &Mapping) {
        let place = key.at("montage");
        let engine = match EngineVersion::of(source, self.engine_files, mapping) {
            Ok(engine) => engine,
            Err(_) if !self.engine_files.has_folder_of(source) => return,
            Err(cause) => {
                let message = format!("Its animation in {} cannot be followed: {cause}.", source.file);
                let unlink = crate::Edit::Remove(place.at("source"));
                return self.report(Code::MissingSource, place, message).fix("Stop following it", unlink);
            }
        };
        if !engine.unmapped.is_empty() {
            let names = Vec::from_iter(engine.unmapped).join(", ");
            let message =
                format!("In {}, these notifies have no role: {names}. Import it to give them one.", source.file);
            self.report(Code::UnmappedNotify, place.clone(), message);
        }
        let Some(merge) = Merge::new(self.project, key, &engine.timings) else { return };
        let changes: Vec<_> = merge.changes().map(|change| change.in_words(self.project.timebase())).collect();
        if !changes.is_empty() {
            // A conflict is the designer's to settle.
            let fix = (!merge.has_conflict()).then(|| merge.edit(self.project, |_| None));
            // A sequence that could not be read looks like notifies that were removed.
            let doubts: String = engine.remarks.iter().map(|remark| format!(" But {remark}.")).collect();
            let has_removal = merge.changes().any(|change| change.engine == Figure::Absent);
            let message =
                format!("In {}, {}.{}", source.file, changes.join("; "), if has_removal { &doubts } else { "" });
            self.report(Code::SourceDrift, place, message).fix("Take the engine's changes", fix);
        }
    }
}
