//! Panels read the editor's state through a [`Cx`], and ask for changes by queueing a [`Command`] in it.

use std::path::PathBuf;
use std::sync::Arc;

use combowright_project::{Edit, Key, Place, Problem, Project, Timebase, Workspace};

use crate::action::Action;
use crate::dialogs::Dialog;
use crate::preview::{Preview, Transport};
use crate::selection::{Page, Part, Selection};
use crate::widgets::{Glyphs, Typing};

pub enum Command {
    /// One undo step, with its label.
    Edit(String, Edit),
    /// Where a drag has got to. The edit is to the project as it was when the drag began, and the whole drag is one step.
    Drag(String, Edit),
    /// One undo step from a text field. Where several steps are selected, it already covers them all.
    Typed(String, Edit),
    Open(Page),
    Close(Page),
    Inspect(Place),
    /// Opens a place's page, and points out its field.
    Reveal(Place),
    /// Makes a part what the keys act on, and leaves the inspector as it is. With None they act on what it shows.
    SelectPart(Option<Part>),
    /// Says which node's timeline is being worked on, whatever the inspector shows.
    WorkOn(Option<Place>),
    /// Lets changes to a shared ability reach all its steps from now on, without asking.
    KeepShared(Key),
    SelectNodes(std::collections::BTreeSet<combowright_project::editing::graph::Node>),
    /// Poses the character at a time of an ability, for as long as this is sent every frame.
    Pose(crate::viewport::Posing),
    Transport(Transport),
    Act(Action),
    Dialog(Dialog),
    Say(String),
    /// Tells of something that could not be done.
    Complain(String),
    Leave(Leave),
    /// Leaves, and gives up the unsaved work.
    Abandon(Leave),
    Export {
        folder: PathBuf,
        target: combowright_project::export::Target,
        on_save: bool,
    },
    Saved,
    /// The clipboard's text.
    Paste(String),
}

/// A way out of the open project, which unsaved work must not take by surprise.
#[derive(Clone, Debug)]
pub enum Leave {
    Quit,
    Open(PathBuf),
}

pub struct Cx<'a> {
    pub workspace: &'a Workspace,
    pub project: &'a Project,
    pub selection: &'a Selection,
    pub preview: &'a Preview,
    pub glyphs: &'a Arc<Glyphs>,
    /// Whether drags land on frames.
    pub snaps: bool,
    pub typing: &'a mut Option<Typing>,
    pub commands: &'a mut Vec<Command>,
    /// While one form stands for several steps.
    pub multi_edit: Option<combowright_project::editing::graph::MultiEdit>,
}

impl<'a> Cx<'a> {
    pub fn send(&mut self, command: Command) {
        self.commands.push(command);
    }

    pub fn edit(&mut self, label: impl Into<String>, edit: Edit) {
        self.send(Command::Edit(label.into(), edit));
    }

    /// An edit from a form, for every step that the form stands for.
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

    /// The problems at or inside a place, the worst first.
    pub fn problems(&self, place: &Place) -> impl Iterator<Item = &'a Problem> {
        self.workspace.problems().iter().filter(move |problem| problem.place.is_within(place))
    }
}
