//! Tests of the whole program: its command line, its panels without a window, and its real window.
#![cfg(test)]

mod analysis;
mod authoring;
mod cli;
mod desk;
mod graph;
mod keeping;
mod preview;
mod window;
