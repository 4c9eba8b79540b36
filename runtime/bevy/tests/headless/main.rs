//! The plug-in in a Bevy app with no window, on exports that the editor's command line makes.
//!
//! `COMBOWRIGHT` names that program. By default it is the one that `cargo build` leaves in the repository's root.
#![allow(clippy::unwrap_used, reason = "a test's helpers fail the test")]

mod duel;
mod fighters;
mod fixture;
#[path = "../../examples/duel/game/mod.rs"]
mod game;
mod proofs;
mod reloading;
