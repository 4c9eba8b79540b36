//! The Combowright editor's window and command line, thin over `combowright-project` and the runtime.
//!
//! The modules form layers, and each imports only those below it. `layers.rs` lists them and tests that.
//!
//! This crate is internal to the editor. Its Rust interface changes without notice.

mod actions;
mod cli;
mod crash;
mod dialogs;
mod editor;
mod embedded;
#[cfg(feature = "harness")]
pub mod harness;
#[cfg(test)]
mod layers;
mod logging;
mod panels;
mod session;
mod state;
mod theme;
mod timeline;
mod widgets;
mod window;
mod wording;

pub use cli::main;
pub use embedded::Embedded;
