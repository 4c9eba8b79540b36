//! Changes made on a graph to an ability that other nodes play too. None of them passes unseen.

use combowright_project::editing::graph::{AbilityUser, Graph, Node, ability_users};
use combowright_project::{AssetKind, Project};

use super::Session;
use crate::state::{Command, DialogRequest, SharedChange};
use crate::wording::listed;

impl Session {
    /// Asks about, or tells of, the nodes that an undo step has reached besides those being worked on.
    pub(super) fn report_shared_change(&self, before: &Project) -> Option<Command> {
        let project = self.workspace.project();
        let combo = Graph::new(project, self.selection.asset()?)?.key;
        // Making a step unique takes a change back from the others, which is what the designer asked for.
        if let Some(ability) = self.selection.step.as_ref().map(|step| step.at("ability"))
            && before.value(&ability).is_some_and(|old| Some(old) != project.value(&ability))
        {
            return None;
        }
        let mut abilities = before.file_differences(project);
        abilities.retain(|key| {
            key.kind == AssetKind::Ability && before.document(key).is_some() && project.document(key).is_some()
        });
        // A change to more abilities than are selected is an import or the like, which has its own report.
        if abilities.len() > self.selection.nodes.len().max(1) {
            return None;
        }
        let step = self.selection.step.as_ref().and_then(Node::of);
        let is_active = |user: &AbilityUser| {
            user.combo == *combo
                && match &step {
                    Some(step) => user.node == *step,
                    None => user.node == Node::Entry || self.selection.nodes.contains(&user.node),
                }
        };
        let users = abilities.iter().flat_map(|ability| ability_users(before, &ability.id));
        let (active_users, others): (Vec<_>, Vec<_>) = users.partition(is_active);
        if others.is_empty() {
            return None;
        }
        Some(match (step, &abilities[..]) {
            (Some(step), [ability]) if !active_users.is_empty() && !self.kept_shared.contains(ability) => {
                let change = SharedChange {
                    combo: combo.clone(),
                    step,
                    ability: ability.clone(),
                    others,
                    before: before.clone(),
                };
                Command::OpenDialog(DialogRequest::SharedChange(change.into()))
            }
            _ => Command::ShowNotice(format!("The ability is shared, so this also changed {}.", listed(&others))),
        })
    }
}
