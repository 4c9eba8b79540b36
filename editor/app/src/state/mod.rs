//! The state that panels share, and the commands that change it. Nothing here knows a panel or a dialog.
//!
//! A panel reads through a [`Cx`], and asks for a change by queueing a [`Command`] in it.

mod action;
mod command;
mod comparison;
mod cx;
mod dialog_request;
mod pane;
mod pose;
mod preview;
mod selection;
mod solo;
mod typing;

pub use action::Action;
pub use command::{Command, InterfaceScale, Leave, Work};
pub use comparison::{Comparison, OldVersion};
pub use cx::Cx;
pub use dialog_request::{DialogRequest, SharedChange};
pub use pane::Pane;
pub use pose::AbilityPose;
pub use preview::{
    AugmentFocus, BindingTarget, Bindings, Control, Controls, LoadoutRun, Preview, TemporaryRecording, Transport,
};
pub use selection::{Catalog, Page, Part, Selection, holds_form, step_of};
pub use solo::{SelectedMark, Solo, SoloTransport};
pub use typing::Typing;
