//! Validating again after an edit that changes only numbers in abilities and combos, as a drag does.
//!
//! Such an edit leaves every name and every list as it was. So the same rules run, but only those that read numbers,
//! and only over the assets that can read these.

use std::collections::BTreeSet;

use combowright_runtime::Library;
use combowright_runtime::assets::Bundle;
use serde_json::Value;

use super::{Checker, Problem, Rules, in_order};
use crate::model::Models;
use crate::{Asset, Key, Project};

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
    pub fn between(before: &Project, project: &'a Project) -> Option<Self> {
        let edited = project.replaced(before);
        let is_retimed = |key: &Key| {
            let Some((old, new)) = before.document(key).zip(project.document(key)) else { return false };
            let is_local = match (&old.asset, &new.asset) {
                // A dodge offset anywhere decides which transitions can be called dead.
                (Asset::Ability(old), Asset::Ability(new)) => old.keep_combo.is_some() == new.keep_combo.is_some(),
                (asset, _) => matches!(asset, Asset::Combo(_)),
            };
            is_local && old.path == new.path && is_alike(old.json(), new.json())
        };
        edited.iter().all(is_retimed).then_some(Self { project, edited })
    }

    /// The bundle from before the edit, as it is after.
    pub fn bundle(&self, before: &Bundle) -> Bundle {
        let mut bundle = before.clone();
        for key in &self.edited {
            match self.project.document(key).map(|document| &document.asset) {
                Some(Asset::Ability(ability)) => _ = bundle.abilities.insert((*key.id).into(), ability.clone()),
                Some(Asset::Combo(combo)) => _ = bundle.combos.insert((*key.id).into(), combo.clone()),
                _ => {}
            }
        }
        bundle
    }

    /// The edited assets, the combos that play an edited ability, and those that any ability concerned can open.
    fn scope(&self) -> BTreeSet<Key> {
        let project = self.project;
        let steps = self
            .edited
            .iter()
            .filter(|key| key.kind == crate::AssetKind::Combo)
            .filter_map(|key| project.combo(&key.id))
            .flat_map(|combo| combo.steps.values());
        let abilities: Vec<&str> =
            self.edited.iter().filter(|key| key.kind == crate::AssetKind::Ability).map(|key| &*key.id).collect();
        let openers = abilities.iter().copied().chain(steps.map(|step| step.ability.as_str()));
        let opened = openers.filter_map(|id| project.ability(id)).flat_map(|ability| &ability.combo.defaults);
        let opened = opened
            .chain(super::combos::granted(project).map(|grant| &grant.combo))
            .map(|combo| crate::AssetKind::Combo.key(combo));
        let playing = project
            .combos()
            .filter(|(_, combo)| combo.steps.values().any(|step| abilities.contains(&step.ability.as_str())));
        self.edited.iter().chain(playing.map(|(key, _)| key)).cloned().chain(opened).collect()
    }

    pub fn validate(&self, problems: &mut Vec<Problem>, library: &Library, models: &Models) {
        let scope = self.scope();
        let mut checker = Checker {
            project: self.project,
            library,
            broken: &[],
            models,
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
        in_order(problems);
    }
}
