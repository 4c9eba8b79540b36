//! What a project does when it is played. The runtime plays it, and these modules sort what it reports.

pub mod augments;
pub mod builds;
pub mod diff;
pub mod move_map;
pub mod moves;
pub mod network;
mod opponent;
pub mod preview;
pub mod routes;

pub use opponent::Opponent;
