//! Tests of the whole program: its command line, its panels without a window, and its real window.
#![cfg(test)]

mod analysis;
mod authoring;
mod cli;
mod craft;
mod desk;
mod dropping;
mod format_1;
mod graph;
mod keeping;
mod logging;
mod pipeline;
mod preview;
mod retiming;
mod selecting;
mod shared_abilities;
mod window;
