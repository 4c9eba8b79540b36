//! Validating again after an edit that changes only numbers in abilities and combos, as a drag does.
//!
//! Such an edit leaves every name and every list as it was. So the same rules run, but only those that read numbers,
//! and only over the assets and the steps that can read these.

use combowright_runtime::assets::{Combo, Transition};
use combowright_runtime::{Library, NodeName};
use fnv::FnvHashSet;
use serde_json::Value;

use super::{Checker, Problem, Rules, Scope, in_order};
use crate::engines::EngineFiles;
use crate::model::Models;
use crate::{Asset, AssetKind, Document, Key, Project};

/// An edit that changed only numbers.
pub(crate) struct Retiming<'a> {
    before: &'a Project,
    project: &'a Project,
    edited: &'a [Key],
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

/// The same for two versions of an asset. Of a combo, it reads only the steps that differ.
fn are_alike(old: &Document, new: &Document) -> bool {
    let Some((old, new)) = old.parts().zip(new.parts()) else { return is_alike(old.json(), new.json()) };
    let is_step_alike =
        |id: &NodeName| old.step_json(id).zip(new.step_json(id)).is_some_and(|(old, new)| is_alike(old, new));
    is_alike(old.outline_json(), new.outline_json()) && old.edited_steps(new).all(is_step_alike)
}

/// The steps that play one of some abilities, or lead to a step that does. It is none if that is every step.
fn steps_next_to(combo: &Combo, abilities: &FnvHashSet<&str>) -> Option<Vec<NodeName>> {
    let playing = combo.steps.iter().filter(|(_, step)| abilities.contains(step.ability.as_str()));
    let playing: FnvHashSet<&NodeName> = playing.map(|(id, _)| id).collect();
    if playing.is_empty() {
        return Some(Vec::new());
    }
    let leads_there = |transitions: &[Transition]| transitions.iter().any(|it| playing.contains(&it.to));
    let next_to = combo.steps.iter().filter(|(id, step)| playing.contains(id) || leads_there(&step.transitions));
    (!leads_there(&combo.any_step)).then(|| next_to.map(|(id, _)| id.clone()).collect())
}

impl<'a> Retiming<'a> {
    /// The change from one project to the next, if it is of numbers alone. `edited` are their differences.
    pub fn between(before: &'a Project, project: &'a Project, edited: &'a [Key]) -> Option<Self> {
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
            is_local && is_sound && old.path == new.path && (only_inherits || are_alike(old, new))
        };
        edited.iter().all(is_retimed).then_some(Self { before, project, edited })
    }

    /// What was edited, the steps next to an edited ability, and the handshakes that any ability concerned can open.
    fn scope(&self) -> Scope {
        let project = self.project;
        let mut scope = Scope::default();
        let mut abilities = FnvHashSet::default();
        let mut played = Vec::new();
        for key in self.edited {
            let Some(combo) = project.combo(&key.id).filter(|_| key.kind == AssetKind::Combo) else {
                abilities.insert(&*key.id);
                scope.add(key.clone());
                continue;
            };
            match self.edited_steps(key) {
                Some(steps) => {
                    played.extend(steps.iter().filter_map(|id| combo.steps.get(id)).map(|step| step.ability.as_str()));
                    scope.add_steps(key.clone(), steps);
                }
                None => {
                    played.extend(combo.steps.values().map(|step| step.ability.as_str()));
                    scope.add(key.clone());
                }
            }
        }
        for (key, combo) in project.combos().filter(|_| !abilities.is_empty()) {
            match steps_next_to(combo, &abilities) {
                Some(steps) if steps.is_empty() => {}
                Some(steps) => scope.add_steps(key.clone(), steps),
                None => scope.add(key.clone()),
            }
        }
        for id in played.into_iter().chain(self.edited_abilities()) {
            let Some(ability) = project.ability(id) else { continue };
            // An ability's steps are compared with its animation too.
            if ability.montage.source.is_some() {
                scope.add(AssetKind::Ability.key(id));
            }
            for combo in &ability.combo.defaults {
                scope.add_steps(AssetKind::Combo.key(combo), []);
            }
        }
        for grant in super::combos::granted(project) {
            scope.add_steps(AssetKind::Combo.key(&grant.combo), []);
        }
        scope
    }

    fn edited_abilities(&self) -> impl Iterator<Item = &'a str> {
        self.edited.iter().filter(|key| key.kind == AssetKind::Ability).map(|key| &*key.id)
    }

    /// The steps of an edited combo that the edit concerns, unless that is all of them.
    fn edited_steps(&self, key: &Key) -> Option<Vec<NodeName>> {
        let (old, new) = self.before.combo(&key.id).zip(self.project.combo(&key.id))?;
        let steps = self.before.document(key)?.edited_steps(self.project.document(key)?);
        steps.filter(|_| old.any_step == new.any_step)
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
        let is_outside = |problem: &Problem| problem.rules == Rules::Local && !scope.covers(&problem.place);
        problems.retain(|problem| problem.rules == Rules::Names || is_outside(problem));
        checker.problems.retain(|problem| !is_outside(problem));
        problems.append(&mut checker.problems);
        in_order(self.project, problems);
    }
}
