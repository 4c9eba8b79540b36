//! The context through which a panel or an action reads the editor's state and queues commands.

use std::sync::Arc;

use combowright_project::editing::graph::{Graph, MultiEdit};
use combowright_project::{Edit, Place, Problem, Project, Timebase, Workspace};

use super::{AbilityPose, Command, Comparison, Preview, Selection, Transport, Typing};
use crate::theme::Glyphs;

/// A read-only view of the open project and the shared state, with the queue of commands.
pub struct Cx<'a> {
    pub workspace: &'a Workspace,
    pub project: &'a Project,
    pub selection: &'a Selection,
    pub preview: &'a Preview,
    /// What has changed since an older version, while one is being compared with.
    pub comparison: Option<&'a Arc<Comparison>>,
    pub glyphs: &'a Arc<Glyphs>,
    /// Whether drags land on frames.
    pub snaps: bool,
    /// Whether a drag is editing the project.
    pub is_dragging: bool,
    /// The character's pose at the mark that is being dragged.
    pub dragged_pose: Option<&'a AbilityPose>,
    pub typing: &'a mut Option<Typing>,
    pub commands: &'a mut Vec<Command>,
    /// The selected steps, while one form stands for several.
    pub multi_edit: Option<MultiEdit>,
}

impl<'a> Cx<'a> {
    pub fn send(&mut self, command: Command) {
        self.commands.push(command);
    }

    pub fn edit(&mut self, label: impl Into<String>, edit: Edit) {
        self.send(Command::Edit(label.into(), edit));
    }

    /// Extends an edit from a form to every step that the form stands for.
    pub fn for_all_selected(&self, edit: Edit) -> Edit {
        match &self.multi_edit {
            Some(multi_edit) => multi_edit.apply_to_all(self.project, edit),
            None => edit,
        }
    }

    pub fn transport(&mut self, transport: Transport) {
        self.send(Command::Transport(transport));
    }

    pub fn timebase(&self) -> Timebase {
        self.project.timebase()
    }

    /// The graph of the open page, if that is a combo's.
    pub fn graph(&self) -> Option<Graph<'a>> {
        Graph::new(self.project, self.selection.asset()?)
    }

    /// The problems at or inside a place, the worst first.
    pub fn problems<'p>(&self, place: &'p Place) -> impl Iterator<Item = &'a Problem> + use<'a, 'p> {
        self.workspace.problems().iter().filter(move |problem| problem.place.is_within(place))
    }
}
