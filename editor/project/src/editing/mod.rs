//! Changes to a project: edits as data, undo, and the edits that each gesture stands for.

pub mod augment;
pub mod clipboard;
pub(crate) mod edit;
pub mod fights;
pub mod graph;
pub(crate) mod history;
pub mod moveset;
mod open_json;
pub mod starters;
pub(crate) mod symbols;
pub mod timeline;
pub mod variants;
