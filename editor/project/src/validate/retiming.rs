//! Validating again after an edit that changes only numbers in abilities and combos, as a drag does.
//!
//! Such an edit leaves every name and every list as it was. So the same rules run, but only those that read numbers,
//! and only over the assets that can read these.

use std::collections::BTreeSet;

use combowright_runtime::Library;
use combowright_runtime::assets::Bundle;
use serde_json::Value;

use super::{Checker, Problem, Rules, in_order};
use crate::engines::EngineFiles;
use crate::model::Models;
use crate::{Asset, AssetKind, Key, Project};

/// An edit that changed only numbers.
pub(crate) struct Retiming<'a> {
    project: &'a Project,
    edited: Vec<Key>,
}

/// Whether two values differ in numbers alone. A number may also be given or left out.
fn is_alike(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Number(_) | Value::Null, Value::Number(_) | Value::Null) => true,
        (Value::Array(old), Value::Array(new)) => {
            old.len() == new.len() && old.iter().zip(new).all(|(old, new)| is_alike(old, new))
        }
        (Value::Object(old), Value::Object(new)) => {
            old.keys().eq(new.keys()) && old.values().zip(new.values()).all(|(old, new)| is_alike(old, new))
        }
        _ => old == new,
    }
}

impl<'a> Retiming<'a> {
    /// The change from one project to the next, if it is of numbers alone.
    pub fn between(before: &Project, project: &'a Project) -> Option<Self> {
        let edited = project.differences(before);
        let is_retimed = |key: &Key| {
            let Some((old, new)) = before.document(key).zip(project.document(key)) else { return false };
            let is_local = match (&old.asset, &new.asset) {
                // A dodge offset anywhere decides which transitions can be called dead.
                (Asset::Ability(old), Asset::Ability(new)) => old.keep_combo.is_some() == new.keep_combo.is_some(),
                (asset, _) => matches!(asset, Asset::Combo(_)),
            };
            let is_sound = old.unresolved().is_none() && new.unresolved().is_none();
            // A variant whose file is as it was has changed as its base has, and that is among the edited too.
            let only_inherits = old.has_same_file(new);
            is_local && is_sound && old.path == new.path && (only_inherits || is_alike(old.json(), new.json()))
        };
        edited.iter().all(is_retimed).then_some(Self { project, edited })
    }

    /// The bundle from before the edit, as it is after.
    pub fn bundle(&self, before: &Bundle) -> Bundle {
        let mut bundle = before.clone();
        for key in &self.edited {
            match self.project.document(key).map(|document| &document.asset) {
                Some(Asset::Ability(ability)) => {
                    bundle.abilities.insert((*key.id).into(), ability.clone());
                }
                Some(Asset::Combo(combo)) => {
                    bundle.combos.insert((*key.id).into(), combo.clone());
                }
                _ => {}
            }
        }
        bundle
    }

    /// The edited assets, the combos that play an edited ability, and those that any ability concerned can open.
    fn scope(&self) -> BTreeSet<Key> {
        let project = self.project;
        let edited_of = |kind: AssetKind| self.edited.iter().filter(move |key| key.kind == kind).map(|key| &*key.id);
        let abilities: fnv::FnvHashSet<&str> = edited_of(AssetKind::Ability).collect();
        let mut scope: BTreeSet<Key> = self.edited.iter().cloned().collect();
        for (key, combo) in project.combos() {
            if combo.steps.values().any(|step| abilities.contains(step.ability.as_str())) {
                scope.insert(key.clone());
            }
        }
        let combos = edited_of(AssetKind::Combo).filter_map(|id| project.combo(id));
        let played = combos.flat_map(|combo| combo.steps.values()).map(|step| step.ability.as_str());
        // An ability's steps are compared with its animation too.
        let has_source = |id: &&str| project.ability(id).is_some_and(|ability| ability.montage.source.is_some());
        let played: Vec<_> = played.collect();
        scope.extend(played.iter().copied().filter(has_source).map(|id| AssetKind::Ability.key(id)));
        for opener in played.into_iter().chain(edited_of(AssetKind::Ability)).filter_map(|id| project.ability(id)) {
            scope.extend(opener.combo.defaults.iter().map(|combo| AssetKind::Combo.key(combo)));
        }
        scope.extend(super::combos::granted(project).map(|grant| AssetKind::Combo.key(&grant.combo)));
        scope
    }

    /// Brings the problems from before the edit up to date.
    pub fn validate(
        &self,
        problems: &mut Vec<Problem>,
        library: &Library,
        models: &Models,
        engine_files: &EngineFiles,
    ) {
        let scope = self.scope();
        let mut checker = Checker {
            project: self.project,
            library,
            broken: &[],
            models,
            engine_files,
            scope: Some(&scope),
            rules: Rules::Local,
            problems: Vec::new(),
        };
        let has_cycles = checker.could_cycle() || problems.iter().any(|problem| problem.rules == Rules::Cycles);
        checker.local();
        checker.far_reaching();
        if has_cycles {
            checker.cycles();
        }
        problems.retain(|problem| {
            problem.rules == Rules::Names || (problem.rules == Rules::Local && !scope.contains(&problem.place.key))
        });
        problems.append(&mut checker.problems);
        in_order(self.project, problems);
    }
}
