//! What follows from a project, and is kept up to date with it: the compiled library and the problems.

use std::collections::{BTreeMap, VecDeque};
use std::path::Path;
use std::sync::Arc;

use combowright_runtime::Library;

use crate::engines::EngineFiles;
use crate::model::Models;
use crate::storage::Broken;
use crate::validate::{Retiming, all_problems, without_inherited};
use crate::{Key, Problem, Project};

/// A change to more assets than this keeps the library from before it, so that undoing it compiles nothing.
const WIDE_CHANGE: usize = 100;
const MOST_KEPT_LIBRARIES: usize = 8;

/// Cloning it is cheap.
#[derive(Clone)]
pub(crate) struct Derived {
    /// The project that it follows from.
    project: Project,
    pub library: Arc<Library>,
    kept_libraries: VecDeque<(Project, Arc<Library>)>,
    pub models: Arc<Models>,
    pub engine_files: Arc<EngineFiles>,
    /// With those that variants only inherit, which are last.
    problems: Arc<Vec<Problem>>,
    /// Whether validating all of a large project is left to a [`Validation`].
    pub defers: bool,
    /// Whether the problems are those of an earlier project.
    pub is_stale: bool,
    /// Grows with every change that is not of numbers alone.
    pub names_revision: u64,
    /// Grows with every change to the problems that no edit comes with.
    pub validations: u64,
}

/// Validating all of a project, which any thread can do.
pub struct Validation {
    pub(crate) derived: Derived,
    pub(crate) broken: Vec<Broken>,
}

/// The result of a [`Validation`].
pub struct Validated(Derived);

impl Validation {
    pub fn run(mut self) -> Validated {
        self.derived.validate(&self.broken);
        Validated(self.derived)
    }
}

impl Derived {
    /// It has yet to be validated.
    pub fn new(root: &Path, project: &Project) -> Self {
        Self {
            project: project.clone(),
            library: Arc::new(Library::new(&project.bundle())),
            kept_libraries: VecDeque::new(),
            models: Arc::new(Models::new(root)),
            engine_files: Arc::new(EngineFiles::new(root)),
            problems: Arc::default(),
            defers: false,
            is_stale: true,
            names_revision: 0,
            validations: 0,
        }
    }

    pub fn problems(&self) -> &[Problem] {
        without_inherited(&self.problems)
    }

    /// Follows a change to anything, the files that the project reads included.
    pub fn follow(&mut self, project: &Project, broken: &[Broken]) {
        self.compile(project, &project.differences(&self.project));
        self.project = project.clone();
        self.names_revision += 1;
        self.validate(broken);
    }

    /// Follows a change to the project alone. After one of numbers, it looks only where those can matter.
    pub fn follow_edit(&mut self, project: &Project, broken: &[Broken]) {
        let changed = project.differences(&self.project);
        self.compile(project, &changed);
        let before = std::mem::replace(&mut self.project, project.clone());
        match Retiming::between(&before, project, &changed) {
            Some(_) if self.is_stale => {}
            Some(retiming) => self.validate_retiming(&retiming),
            None => {
                self.names_revision += 1;
                self.is_stale = true;
                if !self.defers || !project.is_large() {
                    self.validate(broken);
                }
            }
        }
    }

    fn compile(&mut self, project: &Project, changed: &[Key]) {
        if changed.len() > WIDE_CHANGE || changed.contains(&Key::settings()) {
            let kept = self.kept_libraries.iter().position(|(kept, _)| kept.is(project));
            let kept = kept.and_then(|index| self.kept_libraries.remove(index));
            self.kept_libraries.push_front((self.project.clone(), self.library.clone()));
            self.kept_libraries.truncate(MOST_KEPT_LIBRARIES);
            if let Some((_, library)) = kept {
                self.library = library;
                return;
            }
        }
        let mut edited_steps = BTreeMap::new();
        for key in changed {
            let versions = self.project.document(key).zip(project.document(key));
            if let Some(steps) = versions.and_then(|(old, new)| old.edited_steps(new)) {
                edited_steps.insert((*key.id).into(), steps);
            }
        }
        let bundle = project.bundle_from(self.library.bundle(), changed);
        Arc::make_mut(&mut self.library).update_steps(bundle, &edited_steps);
    }

    pub fn validate(&mut self, broken: &[Broken]) {
        self.problems = all_problems(&self.project, broken, &self.library, &self.models, &self.engine_files).into();
        self.is_stale = false;
    }

    fn validate_retiming(&mut self, retiming: &Retiming<'_>) {
        retiming.validate(Arc::make_mut(&mut self.problems), &self.library, &self.models, &self.engine_files);
    }

    /// Takes the problems of an earlier project, and catches up with it if only numbers have changed since.
    pub fn take(&mut self, Validated(earlier): Validated) {
        if !self.is_stale {
            return;
        }
        self.problems = earlier.problems;
        self.validations += 1;
        if earlier.names_revision != self.names_revision {
            return;
        }
        let project = self.project.clone();
        let changed = project.differences(&earlier.project);
        if let Some(retiming) = Retiming::between(&earlier.project, &project, &changed) {
            self.validate_retiming(&retiming);
            self.is_stale = false;
        }
    }
}
