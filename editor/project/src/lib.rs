//! Everything about a Combowright project that needs no window: its files, edits and undo, validation, analysis and
//! export. It knows no egui.
//!
//! This crate is internal to the editor. Its Rust interface changes without notice.

pub mod clipboard;
mod diff;
mod document;
mod edit;
pub mod export;
pub mod graph;
mod history;
pub mod import;
mod key;
pub mod model;
pub mod moves;
pub mod network;
mod pointer;
pub mod preview;
mod project;
pub mod routes;
mod schemas;
pub mod shape;
pub mod starters;
pub mod store;
pub mod survey;
mod symbols;
mod tags;
pub mod text;
mod timebase;
pub mod timeline;
mod validate;
pub mod words;
mod workspace;

pub use diff::DiffLine;
pub use document::{Asset, Document};
pub use edit::{Edit, Refusal};

pub use history::History;
pub use key::{AssetKind, Key, Place, SETTINGS_FILE, check_id};
pub use pointer::{Pointer, Segment};
pub use project::{Project, free_name};
pub use schemas::schema_files;
pub use symbols::{Symbol, check_tag};
pub use tags::TagTree;
pub use timebase::{Timebase, in_units, parse_number};
pub use validate::{Code, Fix, Problem, Severity, validate};
pub use workspace::{SaveError, Workspace};
