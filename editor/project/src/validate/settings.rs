//! The project's settings and catalogs.

use std::collections::BTreeSet;

use super::{Checker, Code};
use crate::{Edit, Key, Place, Timebase};

impl Checker<'_> {
    pub(super) fn settings(&mut self) {
        let key = Key::settings();
        let settings = self.project.settings();
        if !Timebase::RATES.contains(&settings.frame_rate) {
            self.report(Code::OutOfRange, key.at("frame_rate"), "The frame rate must be between 1 and 1000.")
                .fix("Use 60", Edit::Remove(key.at("frame_rate")));
        }
        self.positive(key.at("root_motion_units"), "The units of root motion in a metre", settings.root_motion_units);
        self.unique_names(&key.at("inputs"), "inputs", settings.inputs.iter().map(|input| input.id.as_str()));
        self.unique_names(&key.at("attributes"), "attributes", settings.attributes.iter().map(|name| name.as_str()));
        for (index, defence) in settings.defences.iter().enumerate() {
            self.applications(&key.at("defences").at(index).at("applies"), &defence.applies);
            self.defence(&key.at("defences").at(index), defence);
        }
    }

    fn unique_names<'n>(&mut self, list: &Place, what: &str, names: impl Iterator<Item = &'n str>) {
        let mut seen = BTreeSet::new();
        for (index, name) in names.enumerate() {
            if !name.is_empty() && !seen.insert(name) {
                self.report(Code::DuplicateId, list.at(index), format!("\"{name}\" stands twice among the {what}."))
                    .fix("Remove this one", Edit::Remove(list.at(index)));
            }
        }
    }
}
