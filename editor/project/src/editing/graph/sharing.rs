//! Abilities that several nodes play, and giving one step an ability of its own.

use std::collections::BTreeMap;
use std::fmt;

use combowright_runtime::NodeName;
use combowright_runtime::assets::AbilitySetEntry;
use serde_json::json;

use super::{Graph, Node};
use crate::{AssetKind, Edit, Key, Project};

/// A node that plays an ability: a step, or the handshake of a combo that the ability opens.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AbilityUser {
    pub combo: Key,
    pub node: Node,
}

impl fmt::Display for AbilityUser {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.node {
            Node::Entry => write!(formatter, "the opener of {}", self.combo.id),
            node => write!(formatter, "step {} of {}", node.title(), self.combo.id),
        }
    }
}

/// Whether a combo has a step, and its ability, from its base. The two are then one step, and share nothing.
fn is_inherited(project: &Project, combo: &Key, step: &NodeName) -> bool {
    project.is_inherited(&combo.at("steps").at(step).at("ability"))
}

/// Every node of every combo that plays an ability. A step that a variant inherits counts once, in its base.
pub fn ability_users(project: &Project, ability: &str) -> Vec<AbilityUser> {
    let mut users = Vec::new();
    for (key, combo) in project.combos() {
        for (id, _) in
            combo.steps.iter().filter(|(id, step)| *step.ability == *ability && !is_inherited(project, key, id))
        {
            users.push(AbilityUser { combo: key.clone(), node: Node::Step(id.clone()) });
        }
    }
    for combo in project.ability(ability).iter().flat_map(|ability| &ability.combo.defaults) {
        users.push(AbilityUser { combo: AssetKind::Combo.key(combo), node: Node::Entry });
    }
    users
}

/// How many nodes play each ability of a graph's steps, found in one pass over the project.
pub fn count_ability_users(graph: Graph<'_>) -> BTreeMap<String, usize> {
    let mut counts = BTreeMap::new();
    for step in graph.combo.steps.values() {
        let opened = graph.project.ability(&step.ability).map_or(0, |ability| ability.combo.defaults.len());
        counts.insert(step.ability.to_string(), opened);
    }
    for (key, combo) in graph.project.combos() {
        for (id, step) in &combo.steps {
            // Seen from a variant, the base's step is another that plays the ability.
            if let Some(count) = counts.get_mut(step.ability.as_str())
                && (key == graph.key || !is_inherited(graph.project, key, id))
            {
                *count += 1;
            }
        }
    }
    counts
}

impl Graph<'_> {
    /// The other nodes, in any combo, that play a step's ability.
    pub fn sharing_with(self, id: &NodeName) -> Vec<AbilityUser> {
        let Some(step) = self.combo.steps.get(id).filter(|step| self.project.ability(&step.ability).is_some()) else {
            return Vec::new();
        };
        let itself = AbilityUser { combo: self.key.clone(), node: Node::Step(id.clone()) };
        let mut users = ability_users(self.project, &step.ability);
        users.retain(|user| *user != itself);
        users
    }

    /// Gives a step a copy of its ability, which nothing else plays. Returns the copy's key with the edit.
    ///
    /// Phases that the step had of its own become the copy's, so that the ability's page shows them.
    pub fn make_unique(self, id: &NodeName) -> Option<(Key, Edit)> {
        let step = self.combo.steps.get(id)?;
        let place = Node::Step(id.clone()).place(self.key);
        let copy = AssetKind::Ability.key(&self.project.free_id(AssetKind::Ability, &step.ability));
        let json = self.project.document(&AssetKind::Ability.key(&step.ability))?.as_authored();
        let mut edits = vec![Edit::Create(copy.clone(), json), Edit::set(place.at("ability"), &*copy.id)];
        if step.phases.is_set() {
            edits.push(Edit::set(copy.at("phases"), &step.phases));
            edits.push(Edit::Remove(place.at("phases")));
        }
        edits.extend(copy_loadouts(self.project, &step.ability, &copy));
        Some((copy, Edit::Many(edits)))
    }

    /// Makes a step unique after a change to its shared ability. The step keeps the change, and everything else goes
    /// back to how it was `before`.
    pub fn keep_change_to(self, id: &NodeName, before: &Project) -> Option<(Key, Edit)> {
        let (copy, make_unique) = self.make_unique(id)?;
        let unique = self.project.edited(&make_unique).ok()?;
        let step = Node::Step(id.clone()).place(self.key);
        let mut edits = vec![make_unique];
        for key in before.file_differences(self.project) {
            if matches!(key.kind, AssetKind::Ability | AssetKind::Combo)
                && let Some(document) = before.document(&key)
            {
                edits.push(Edit::Set(key.root(), document.json().clone()));
            }
        }
        edits.push(Edit::Set(step.clone(), unique.value(&step)?.clone()));
        Some((copy, Edit::Many(edits)))
    }
}

/// Gives a copy of an ability the level and the augments with which each character has the original, and no input.
fn copy_loadouts(project: &Project, original: &str, copy: &Key) -> Vec<Edit> {
    let usual_level = AbilitySetEntry::default().level;
    let mut edits = Vec::new();
    for (key, character) in project.characters() {
        for entry in character.abilities.iter().filter(|entry| *entry.ability == *original) {
            if entry.level != usual_level || !entry.augments.is_empty() {
                let unbound = json!({ "ability": &*copy.id, "level": entry.level, "augments": entry.augments });
                edits.push(Edit::Push(key.at("abilities"), unbound));
            }
        }
    }
    edits
}
