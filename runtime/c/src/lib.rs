//! The C interface to the runtime. `include/combowright.h` is generated from it, and says what callers must keep to.
#![allow(
    unsafe_code,
    clippy::missing_safety_doc,
    reason = "the header states the one contract that all these functions have"
)]

mod actor;
mod boundary;
mod events;
mod fight;
mod host;
mod inspect;
mod library;
mod net;
mod saving;
