//! A project in memory: its assets, and the names of the places inside them.

mod asset;
pub(crate) mod combo_parts;
mod key;
mod overrides;
mod pointer;
mod project;
mod recording_json;
pub mod scan;
mod tags;
mod variant;

pub use asset::*;
pub use key::*;
pub use overrides::*;
pub use pointer::*;
pub use project::*;
pub use tags::*;
pub use variant::*;
