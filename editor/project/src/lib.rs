//! Everything about a Combowright project that needs no window: its files, edits and undo, validation, analysis and
//! export. It knows no egui.
//!
//! This crate is internal to the editor. Its Rust interface changes without notice.

pub mod analysis;
mod derived;
pub mod document;
pub mod editing;
pub mod engines;
pub mod export;
pub mod import;
pub mod model;
pub mod schema;
pub mod storage;
mod validate;
pub mod wording;

pub use derived::{Validated, Validation};
pub use document::{
    Asset, AssetKind, Document, Key, Place, Pointer, Project, SETTINGS_FILE, Segment, TagTree, check_id, free_name,
};
pub use editing::edit::{Edit, Refusal};
pub use editing::history::History;
pub use editing::symbols::{Symbol, check_tag};
pub use schema::files::schema_files;
pub use storage::diff::{DiffLine, OnDisk};
pub use storage::workspace::{SaveError, Workspace};
pub use validate::{Code, Fix, Problem, Severity, validate};
pub use wording::timebase::{Timebase, in_units, parse_number};
