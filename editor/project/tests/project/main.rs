//! The project crate's tests, in one binary.
#![cfg(test)]

mod analysis;
mod editing;
mod exporting;
mod files;
mod fixture;
mod importing;
mod models;
mod moves;
mod network;
mod paths;
mod random;
mod recordings;
mod routes;
mod samples;
mod saving;
mod schemas;
mod sharing;
mod validation;
mod verdicts;
