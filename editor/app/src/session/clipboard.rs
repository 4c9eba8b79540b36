//! Cut, copy, paste and duplicate.

use combowright_project::editing::clipboard::Clipping;
use combowright_project::editing::graph::Graph;
use combowright_runtime::assets::Position;

use super::Session;
use crate::command::Command;
use crate::selection::Page;

fn pasted(label: &str, clipping: &Clipping, graph: Graph<'_>, at: Option<Position>) -> Vec<Command> {
    let (nodes, edit) = clipping.paste_nodes(graph, at);
    vec![Command::Edit(label.into(), edit), Command::SelectNodes(nodes)]
}

impl Session {
    /// The selected nodes, or with none the open asset.
    pub(super) fn clipping(&self) -> Option<Clipping> {
        match self.graph().filter(|_| !self.selection.nodes.is_empty()) {
            Some(graph) => Clipping::of_nodes(graph, &self.selection.nodes, false),
            None => Clipping::of_asset(self.workspace.project(), self.selection.asset()?),
        }
    }

    pub(super) fn paste(&self, text: &str) -> Vec<Command> {
        let clipping = match Clipping::read(text) {
            Ok(clipping) => clipping,
            Err(refusal) => return vec![Command::Complain(refusal.0)],
        };
        match (clipping.paste_asset(self.workspace.project()), self.graph()) {
            (Some((key, edit)), _) => {
                vec![Command::Edit(format!("Paste {}", key.id), edit), Command::Open(Page::Asset(key))]
            }
            (None, Some(graph)) => pasted("Paste", &clipping, graph, self.panels.canvas.landing()),
            (None, None) => vec![Command::Complain("Open a combo to paste steps into.".into())],
        }
    }

    pub(super) fn duplicate_nodes(&self) -> Option<Vec<Command>> {
        let graph = self.graph()?;
        Some(pasted("Duplicate", &Clipping::of_nodes(graph, &self.selection.nodes, true)?, graph, None))
    }
}
