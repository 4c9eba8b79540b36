//! A project in memory: its assets, and the names of the places inside them.

mod asset;
mod key;
mod pointer;
mod project;
mod recording_json;
pub mod scan;
mod tags;

pub use asset::*;
pub use key::*;
pub use pointer::*;
pub use project::*;
pub use tags::*;
