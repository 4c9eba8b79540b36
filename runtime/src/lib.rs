//! Plays combos, charge attacks and augments exactly as the Combowright editor previews them.
//!
//! Compile an exported [`Bundle`](assets::Bundle) into a [`Library`] once. Spawn an [`Actor`] for each character, push
//! it stamped [`Input`]s, advance it and read its [`Event`]s. Targets, reach and damage are the game's business, behind
//! [`Host`]. The runtime knows no files, clock or UI, and the same inputs give the same events however time is sliced.
//!
//! ```
//! use std::sync::Arc;
//! use combowright_runtime::{assets::Bundle, Actor, EventKind, Input, Library, Stage, Time};
//!
//! let bundle = Bundle::from_json(r#"{
//!     "format": 1,
//!     "settings": { "inputs": [{ "id": "Attack", "tag": "Input.Attack" }] },
//!     "abilities": { "Jab": { "montage": { "length": 0.5 }, "hits": [{ "at": 0.2, "damage": 8 }] } },
//!     "characters": { "Boxer": { "abilities": [{ "ability": "Jab", "input": "Input.Attack" }] } }
//! }"#)?;
//! let library = Arc::new(Library::new(&bundle));
//! let mut stage = Stage::new(&library, &Default::default());
//! let mut boxer = Actor::spawn(library, "Boxer", 0, Time::ZERO)?;
//!
//! boxer.push(Time::from_millis(100), Input::Press("Attack".into()))?;
//! let mut events = Vec::new();
//! for frame in 1..=60 {
//!     boxer.advance(Time::from_seconds(frame as f64 / 60.0), &mut stage, &mut events);
//! }
//! let hit = events.iter().find(|event| matches!(event.kind, EventKind::Hit { damage: 8.0, .. }));
//! assert_eq!(hit.map(|hit| hit.t), Some(Time::from_millis(300)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![warn(missing_docs)]

mod actor;
pub mod assets;
mod augments;
pub mod builtin;
mod event;
mod game_tags;
mod host;
mod input;
mod library;
mod name;
mod playback;
mod time;
mod vitals;

pub use actor::{Actor, BufferedPress, Charging, GrantHandle, Montage, SavedGrants, Window};
pub use augments::{AbilityView, BoundTo, Contribution, EquippedAugment, Explanation, Modifier, TooltipToken};
pub use event::*;
pub use host::*;
pub use input::*;
pub use library::Library;
pub use name::*;
pub use playback::{Playback, PlaybackError, Stage};
pub use time::Time;
