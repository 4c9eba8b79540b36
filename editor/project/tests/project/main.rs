//! The project crate's tests, in one binary.

mod samples;
mod schemas;
