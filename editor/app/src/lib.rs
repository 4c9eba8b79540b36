//! The Combowright editor's window and command line, thin over `combowright-project` and the runtime.
//!
//! This crate is internal to the editor. Its Rust interface changes without notice.

mod cli;
mod embedded;
mod window;

pub use cli::main;
pub use embedded::Embedded;
