//! The C interface to the runtime. `include/combowright.h` is generated from it, and says what callers must keep to.
#![allow(
    unsafe_code,
    clippy::missing_safety_doc,
    reason = "the header states the one contract that all these functions have"
)]

mod abilities;
mod actor;
mod boundary;
mod bundle;
mod callbacks;
mod capture;
mod character;
mod event_kind;
mod event_queue;
mod events;
mod fight;
mod grants;
mod group;
mod handle;
mod host;
mod hud;
mod inputs;
mod inspect;
mod library;
mod net;
mod projectiles;
mod queries;
mod saving;
#[cfg(test)]
mod steady_frame;

// For the benchmark, which calls these as a C program does.
#[doc(hidden)]
pub use {
    actor::{cw_actor_advance, cw_actor_free, cw_actor_spawn},
    event_kind::CwEventKind,
    events::{cw_actor_next_event, cw_event_kind, cw_event_number, cw_event_time},
    group::{cw_group_actor, cw_group_insert, cw_group_new},
    handle::CwActor,
    host::CwHost,
    inputs::cw_actor_button,
    library::{CwLibrary, cw_library_load},
};
