//! The changes that panels, dialogs and actions can ask for.

use std::collections::BTreeSet;
use std::path::PathBuf;

use combowright_project::editing::graph::Node;
use combowright_project::export::ExportOptions;
use combowright_project::storage::Unsaved;
use combowright_project::{Edit, Key, Place, Workspace};

use super::{AbilityPose, Action, Bindings, DialogRequest, OldVersion, Page, Pane, Part, Transport};

/// A request for a change. Commands are queued during a frame, and applied in order at its end.
pub enum Command {
    /// Runs an action, which queues further commands.
    Act(Action),
    /// Does long work on another thread. Later commands wait for it, and are dropped if it is cancelled.
    Work(Work),

    /// Makes one undo step, with its label.
    Edit(String, Edit),
    /// Says where a drag has got to. The edit is to the project as it was when the drag began, and the whole drag is
    /// one undo step.
    Drag(String, Edit),
    /// Makes one undo step from a text field. Where several steps are selected, the edit already covers them all.
    Typed(String, Edit),
    /// Adds what the clipboard's text holds.
    Paste(String),
    Undo,
    Redo,
    /// Lets changes to a shared ability reach all its steps from now on, without asking.
    KeepShared(Key),
    /// Tells the panels that an asset has a new name.
    AssetRenamed {
        old: Key,
        new: Key,
    },

    Save,
    /// Follows the files that other programs have changed.
    Reload,
    Export {
        folder: PathBuf,
        options: ExportOptions,
        on_save: bool,
    },
    /// Settles a conflict with the disk in favour of the editor's version.
    KeepMine(Key),
    /// Settles a conflict in favour of the disk's version.
    TakeTheirs(Key),
    /// Brings back the work in a recovery copy, as edits.
    Recover(Box<Unsaved>),
    DiscardRecovery(Box<Unsaved>),
    /// Leaves the project, after asking about any unsaved work.
    Leave(Leave),
    SaveAndLeave(Leave),
    LeaveWithoutSaving(Leave),

    Open(Page),
    Close(Page),
    /// Shows a place in the inspector.
    Inspect(Place),
    /// Opens a place's page, and points out its field.
    Reveal(Place),
    SelectNodes(BTreeSet<Node>),
    /// Makes a part what the keys act on, and leaves the inspector as it is. With None they act on what it shows.
    SelectPart(Option<Part>),
    /// Makes a mark of the active timeline what the keys act on.
    SelectMark(super::SelectedMark),
    /// Says which step's timeline is being worked on, whatever the inspector shows.
    SetActiveStep(Option<Place>),
    ToggleSnapping,

    /// Marks what differs from an older version, or with none stops.
    CompareWith(Option<Box<OldVersion>>),

    Transport(Transport),
    /// Plays or scrubs an ability on its own.
    Solo(Key, super::SoloTransport),
    StartLivePlay,
    SetBindings(Bindings),
    /// Poses the character at a time of an ability, until the drag ends.
    Pose(AbilityPose),

    OpenDialog(DialogRequest),
    /// Offers these files for import once no dialog is open, as if they had been dropped.
    OfferFiles(Vec<PathBuf>),
    OpenPalette,
    ShowPane(Pane),
    /// Gives the whole window to the panel under the pointer, or brings the others back.
    ToggleMaximised,
    /// Puts the cursor in the search of the form that is in view.
    FindField,
    ResetLayout,
    ScaleInterface(InterfaceScale),
    /// Brings the whole graph into view.
    FitGraph,
    /// Puts a comment frame round the selected nodes, whose sizes only the canvas knows.
    AddComment,
    /// Puts text on the system's clipboard.
    CopyText(String),
    /// Asks the system for its clipboard's text, which comes back as [`Command::Paste`].
    RequestPaste,
    ShowNotice(String),
    /// Tells of something that could not be done.
    ShowError(String),
}

/// Long work that reads the project, and gives the commands that follow from it.
pub struct Work {
    /// What the designer is waiting for, such as "Exporting".
    pub title: String,
    pub run: Box<WorkFn>,
}

/// It reports the share that it has done to a function, which says whether to go on.
type WorkFn = dyn FnOnce(&Workspace, &dyn Fn(f32) -> bool) -> Vec<Command> + Send;

impl Command {
    pub fn work(
        title: impl Into<String>,
        run: impl FnOnce(&Workspace, &dyn Fn(f32) -> bool) -> Vec<Self> + Send + 'static,
    ) -> Self {
        Self::Work(Work { title: title.into(), run: Box::new(run) })
    }
}

/// A way out of the open project.
#[derive(Clone, Debug)]
pub enum Leave {
    Quit,
    Open(PathBuf),
}

/// A change to the size of the whole interface.
#[derive(Clone, Copy)]
pub enum InterfaceScale {
    Larger,
    Smaller,
    Actual,
}
