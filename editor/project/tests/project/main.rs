//! The project crate's tests, in one binary.
#![cfg(test)]

mod analysis;
mod animations;
mod augments;
mod builds;
mod capture;
mod diff;
mod editing;
mod engines;
mod exporting;
mod fights;
mod files;
mod fixture;
mod frame_data;
mod fuzz;
mod importing;
mod incremental;
mod models;
mod move_list;
mod moves;
mod network;
mod paths;
mod random;
mod recordings;
mod reimporting;
mod routes;
mod samples;
mod saving;
mod schemas;
mod sharing;
mod systems;
mod tag_renames;
mod validation;
mod variants;
mod verdicts;
mod workbooks;
