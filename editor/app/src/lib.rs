//! The Combowright editor's window and command line, thin over `combowright-project` and the runtime.
//!
//! This crate is internal to the editor. Its Rust interface changes without notice.

mod action;
mod canvas;
mod cli;
mod command;
mod crash;
mod dialogs;
mod dropped;
mod editor;
mod embedded;
#[cfg(feature = "harness")]
pub mod harness;
mod inspector;
mod job;
mod pages;
mod panels;
mod phrases;
mod preferences;
mod presses;
mod preview;
mod selection;
mod session;
mod theme;
mod timeline;
mod tooltips;
mod viewport;
mod widgets;
mod window;

pub use cli::main;
pub use embedded::Embedded;
