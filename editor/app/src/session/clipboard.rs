//! Cut, copy, paste and duplicate.

use combowright_project::AssetKind;
use combowright_project::editing::clipboard::Clipping;
use combowright_project::editing::graph::Graph;
use combowright_runtime::assets::Position;

use super::Session;
use super::parts::KeyTarget;
use crate::command::Command;
use crate::selection::Page;

fn pasted(label: &str, clipping: &Clipping, graph: Graph<'_>, at: Option<Position>) -> Vec<Command> {
    let (nodes, edit) = clipping.paste_nodes(graph, at);
    vec![Command::Edit(label.into(), edit), Command::SelectNodes(nodes)]
}

impl Session {
    /// The selected item or nodes, or else the asset that the inspector shows.
    pub(super) fn clipping(&self) -> Option<Clipping> {
        let project = self.workspace.project();
        if let KeyTarget::Item(item) = self.key_target() {
            return Clipping::of_item(project, &item);
        }
        match self.graph().filter(|_| !self.selection.nodes.is_empty()) {
            Some(graph) => Clipping::of_nodes(graph, &self.selection.nodes, false),
            None => Clipping::of_asset(project, &self.selection.subject.as_ref()?.key),
        }
    }

    /// An item goes to what the inspector shows, or to the ability of the step that it shows.
    fn paste_item(&self, clipping: &Clipping) -> Vec<Command> {
        let project = self.workspace.project();
        let mut owners = Vec::from_iter(self.selection.subject.clone());
        let ability = self.selection.step.as_ref().and_then(|step| project.value(&step.at("ability"))?.as_str());
        owners.extend(ability.map(|ability| AssetKind::Ability.key(ability).root()));
        match clipping.paste_item(project, &owners) {
            Some((place, edit)) => vec![Command::Edit("Paste".into(), edit), Command::Inspect(place)],
            None => vec![Command::Complain("Select something of the kind that this was copied from.".into())],
        }
    }

    pub(super) fn paste(&self, text: &str) -> Vec<Command> {
        let clipping = match Clipping::read(text) {
            Ok(clipping) => clipping,
            Err(refusal) => return vec![Command::Complain(refusal.0)],
        };
        if clipping.is_item() {
            return self.paste_item(&clipping);
        }
        match (clipping.paste_asset(self.workspace.project()), self.graph()) {
            (Some((key, edit)), _) => {
                vec![Command::Edit(format!("Paste {}", key.id), edit), Command::Open(Page::Asset(key))]
            }
            (None, Some(graph)) => pasted("Paste", &clipping, graph, self.panels.canvas.insertion_point()),
            (None, None) => vec![Command::Complain("Open a combo to paste steps into.".into())],
        }
    }

    pub(super) fn duplicate_nodes(&self) -> Option<Vec<Command>> {
        let graph = self.graph()?;
        Some(pasted("Duplicate", &Clipping::of_nodes(graph, &self.selection.nodes, true)?, graph, None))
    }
}
