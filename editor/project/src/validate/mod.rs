//! The one validator. Broken content is normal: it loads, saves and previews, and its problems are data.
//!
//! Each file here holds the rules for one subject, as methods of [`Checker`]. [`validate`] runs them all.

mod abilities;
mod augments;
mod characters;
mod charge;
mod clips;
mod codes;
mod combinations;
mod combos;
mod conditions;
mod cycles;
mod dead;
mod exits;
mod fights;
mod files;
mod grants;
mod references;
mod retiming;
mod scope;
mod settings;
mod sources;
mod timing;
mod variants;

use std::path::PathBuf;

pub use codes::Code;
pub(crate) use retiming::Retiming;

use combowright_runtime::Library;
use serde::Serialize;

use self::scope::Scope;
use crate::engines::EngineFiles;
use crate::model::Models;
use crate::storage::Broken;
use crate::{Edit, Key, Place, Project};

/// How bad a problem is. Only an error stops an export.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    Error,
    Warning,
    Note,
}

/// Something wrong with a project, where it is, and perhaps how to mend it.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub code: Code,
    /// The file, relative to the project.
    pub file: PathBuf,
    pub place: Place,
    pub message: String,
    pub fix: Option<Fix>,
    rules: Rules,
    /// Whether it is in a variant, and only repeats a problem of its base.
    is_inherited: bool,
}

/// The rules in groups, by what can change their findings. After a drag, only some groups run again: see `retiming.rs`.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Rules {
    /// They read no number of an ability or a combo.
    Names,
    /// They read the numbers of the asset that they report on, and of those next to it.
    Local,
    /// They may read any number, and are quick.
    FarReaching,
    /// They look for instant cycles, which is slow enough to be skipped when none could have come or gone.
    Cycles,
}

/// An edit that mends a problem, with the words of its button.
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
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
        }
    }
}

/// What the rules read, and the problems that they have found so far.
struct Checker<'a> {
    project: &'a Project,
    library: &'a Library,
    broken: &'a [Broken],
    models: &'a Models,
    engine_files: &'a EngineFiles,
    /// What the local rules look at, if not everything.
    scope: Option<&'a Scope>,
    /// The group that is running.
    rules: Rules,
    problems: Vec<Problem>,
}

impl<'a> Checker<'a> {
    /// The assets in scope.
    fn assets(&self) -> Box<dyn Iterator<Item = (&'a Key, &'a std::sync::Arc<crate::Document>)> + 'a> {
        let project = self.project;
        match self.scope {
            Some(scope) => Box::new(scope.keys().filter_map(|key| Some((key, project.document(key)?)))),
            None => Box::new(project.documents()),
        }
    }

    fn local(&mut self) {
        self.rules = Rules::Local;
        self.fields();
        self.abilities();
        self.combos();
        self.sources();
    }

    fn far_reaching(&mut self) {
        self.rules = Rules::FarReaching;
        self.clips();
        self.charges();
    }

    /// Adds a problem. Call [`Problem::fix`] on the result to offer an edit.
    fn report(&mut self, code: Code, place: Place, message: impl Into<String>) -> &mut Problem {
        let file = self
            .project
            .document(&place.key)
            .map_or_else(|| place.key.default_path(), |document| document.path.clone());
        self.problems.push_mut(Problem {
            code,
            file,
            place,
            message: message.into(),
            fix: None,
            rules: self.rules,
            is_inherited: false,
        })
    }

    /// Reports a number that is not above zero. `what` begins the sentence: "The play rate".
    fn positive(&mut self, place: Place, what: &str, value: f64) {
        if value <= 0.0 {
            self.report(Code::NotPositive, place, format!("{what} must be above zero."));
        }
    }

    /// A time in the words of a message.
    fn time(&self, time: combowright_runtime::Time) -> String {
        let timebase = self.project.timebase();
        if timebase.is_for_json() { timebase.in_both(time) } else { timebase.words(time) }
    }
}

/// Every problem of a project, errors first. `library` is the project's, compiled.
pub fn validate(
    project: &Project,
    broken: &[Broken],
    library: &Library,
    models: &Models,
    engine_files: &EngineFiles,
) -> Vec<Problem> {
    without_inherited(&all_problems(project, broken, library, models, engine_files)).to_vec()
}

/// The problems that are reported, of a list that [`all_problems`] gave.
pub(crate) fn without_inherited(problems: &[Problem]) -> &[Problem] {
    &problems[..problems.partition_point(|problem| !problem.is_inherited)]
}

/// The same as [`validate`], and then the problems that variants only inherit. Mending a base may leave one of those.
pub(crate) fn all_problems(
    project: &Project,
    broken: &[Broken],
    library: &Library,
    models: &Models,
    engine_files: &EngineFiles,
) -> Vec<Problem> {
    let mut checker = Checker {
        project,
        library,
        broken,
        models,
        engine_files,
        scope: None,
        rules: Rules::Names,
        problems: Vec::new(),
    };
    checker.files();
    checker.variants();
    checker.settings();
    checker.references();
    checker.augments();
    checker.characters();
    checker.game_folders();
    checker.combinations();
    checker.graphs();
    checker.local();
    checker.far_reaching();
    checker.cycles();
    in_order(project, &mut checker.problems);
    checker.problems
}

fn in_order(project: &Project, problems: &mut Vec<Problem>) {
    variants::mark_inherited(project, problems);
    fn order(problem: &Problem) -> impl Ord {
        (problem.is_inherited, problem.severity(), &problem.place, problem.code)
    }
    problems.sort_by(|one, other| order(one).cmp(&order(other)));
    problems.dedup();
}
