//! The one validator. Broken content is normal: it loads, saves and previews, and its problems are data.

mod abilities;
mod augments;
mod characters;
mod charge;
mod clips;
mod codes;
mod combos;
mod conditions;
mod cycles;
mod dead;
mod exits;
mod files;
mod grants;
mod references;
mod retiming;
mod settings;

use std::collections::BTreeSet;
use std::path::PathBuf;

pub use codes::Code;
pub(crate) use retiming::Retiming;

use combowright_runtime::Library;
use serde::Serialize;

use crate::model::Models;
use crate::storage::Broken;
use crate::{Edit, Key, Place, Project};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    Error,
    Warning,
    Note,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub code: Code,
    /// Relative to the project.
    pub file: PathBuf,
    pub place: Place,
    pub message: String,
    pub fix: Option<Fix>,
    rules: Rules,
}

/// The rules in groups, by what can change their findings.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Rules {
    /// They read no number of an ability or a combo.
    Names,
    /// They read the numbers of the asset that they report on, and of those next to it.
    Local,
    /// They may read any number, and are quick.
    FarReaching,
    Cycles,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Fix {
    pub label: String,
    pub edit: Edit,
}

impl Problem {
    pub fn severity(&self) -> Severity {
        self.code.severity()
    }

    fn fix(&mut self, label: impl Into<String>, edit: impl Into<Option<Edit>>) {
        self.fix = edit.into().map(|edit| Fix { label: label.into(), edit });
    }
}

impl Severity {
    pub fn word(self) -> &'static str {
        ["error", "warning", "note"][self as usize]
    }
}

struct Checker<'a> {
    project: &'a Project,
    library: &'a Library,
    broken: &'a [Broken],
    models: &'a Models,
    /// The assets that the local rules look at, if not all.
    scope: Option<&'a BTreeSet<Key>>,
    /// Those that are running.
    rules: Rules,
    problems: Vec<Problem>,
}

impl<'a> Checker<'a> {
    /// The assets in scope.
    fn assets(&self) -> Box<dyn Iterator<Item = (&'a Key, &'a std::sync::Arc<crate::Document>)> + 'a> {
        let project = self.project;
        match self.scope {
            Some(scope) => Box::new(scope.iter().filter_map(|key| Some((key, project.document(key)?)))),
            None => Box::new(project.documents()),
        }
    }

    fn local(&mut self) {
        self.rules = Rules::Local;
        self.fields();
        self.abilities();
        self.combos();
    }

    fn far_reaching(&mut self) {
        self.rules = Rules::FarReaching;
        self.clips();
        self.charges();
    }

    fn report(&mut self, code: Code, place: Place, message: impl Into<String>) -> &mut Problem {
        let file = self
            .project
            .document(&place.key)
            .map_or_else(|| place.key.default_path(), |document| document.path.clone());
        self.problems.push_mut(Problem { code, file, place, message: message.into(), fix: None, rules: self.rules })
    }

    fn positive(&mut self, place: Place, what: &str, value: f64) {
        if value <= 0.0 {
            self.report(Code::NotPositive, place, format!("{what} must be above zero."));
        }
    }

    fn time(&self, time: combowright_runtime::Time) -> String {
        self.project.timebase().in_both(time)
    }
}

/// Every problem of a project, errors first. `library` is the project's, compiled.
pub fn validate(project: &Project, broken: &[Broken], library: &Library, models: &Models) -> Vec<Problem> {
    let mut checker =
        Checker { project, library, broken, models, scope: None, rules: Rules::Names, problems: Vec::new() };
    checker.files();
    checker.settings();
    checker.references();
    checker.augments();
    checker.characters();
    checker.local();
    checker.far_reaching();
    checker.cycles();
    in_order(&mut checker.problems);
    checker.problems
}

fn in_order(problems: &mut Vec<Problem>) {
    problems.sort_by(|one, other| {
        (one.severity(), &one.place, one.code).cmp(&(other.severity(), &other.place, other.code))
    });
    problems.dedup();
}
