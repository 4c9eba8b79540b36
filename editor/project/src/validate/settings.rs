//! The project's settings and catalogs.

use std::collections::BTreeSet;

use super::{Checker, Code};
use crate::{Edit, Key, Timebase};

impl Checker<'_> {
    pub(super) fn settings(&mut self) {
        let (key, settings) = (Key::settings(), self.project.settings());
        if !Timebase::RATES.contains(&settings.frame_rate) {
            self.report(Code::OutOfRange, key.at("frame_rate"), "The frame rate must be between 1 and 1000.")
                .fix("Use 60", Edit::Remove(key.at("frame_rate")));
        }
        let inputs = settings.inputs.iter().map(|input| input.id.as_str()).collect::<Vec<_>>();
        let attributes = settings.attributes.iter().map(|attribute| attribute.as_str()).collect();
        for (list, names) in [("inputs", inputs), ("attributes", attributes)] {
            let mut seen = BTreeSet::new();
            for (index, name) in
                names.into_iter().enumerate().filter(|&(_, name)| !name.is_empty() && !seen.insert(name))
            {
                let place = key.at(list).at(index);
                self.report(Code::DuplicateId, place.clone(), format!("\"{name}\" stands twice among the {list}."))
                    .fix("Remove this one", Edit::Remove(place));
            }
        }
        for (index, defence) in settings.defences.iter().enumerate() {
            self.applications(&key.at("defences").at(index).at("applies"), &defence.applies);
        }
    }
}
