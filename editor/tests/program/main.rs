//! Tests of the whole program: its command line, its panels without a window, and its real window.
#![cfg(test)]

mod analysis;
mod animations;
mod arranging;
mod augments;
mod authoring;
mod background;
mod cancels;
mod capture;
mod characters;
mod cli;
mod clipboard;
mod comparing;
mod dropping;
mod fights;
mod fixtures;
mod format_1;
mod forms;
mod gestures;
mod graph;
mod import_export;
mod logging;
mod navigation;
mod one_move;
mod preview;
mod rebalancing;
mod retiming;
mod room;
mod saving;
mod selecting;
mod shared_abilities;
mod systems;
mod units;
mod variants;
mod window;
