//! Plays combos, charge attacks and augments exactly as the Combowright editor previews them.
//!
//! 1. Read an exported [`Bundle`](assets::Bundle) and compile it into a [`Library`], once.
//! 2. Spawn an [`Actor`] for each character.
//! 3. Implement [`Host`]: targets, reach and damage are the game's business.
//! 4. Each frame, push the stamped [`Input`]s, advance the actor and act on its [`Event`]s.
//!
//! The runtime knows no files, clock or UI. The same inputs and the same answers from the host give the same events,
//! however time is sliced, and a clone of an actor is a complete save of it.
//!
//! # A game host
//!
//! ```
//! use std::sync::Arc;
//!
//! use combowright_runtime::assets::Bundle;
//! use combowright_runtime::{AbilityId, Actor, Context, EventKind, Host, Input, Library, Strike, TargetId, Time};
//!
//! struct Enemy {
//!     distance: f64,
//!     armor: f64,
//!     health: f64,
//! }
//!
//! struct Arena {
//!     enemies: Vec<Enemy>,
//! }
//!
//! impl Host for Arena {
//!     fn in_reach(&mut self, _: Context<'_>, _: AbilityId, _: Option<usize>, found: &mut Vec<TargetId>) {
//!         let near = (0..).zip(&self.enemies).filter(|(_, enemy)| enemy.distance < 2.0);
//!         found.extend(near.map(|(index, _)| TargetId(index)));
//!     }
//!
//!     fn strike(&mut self, _: Context<'_>, strike: &Strike) -> f64 {
//!         let enemy = &mut self.enemies[strike.target.0 as usize];
//!         let damage = strike.damage_against(enemy.armor);
//!         enemy.health -= damage;
//!         damage
//!     }
//! }
//!
//! let bundle = Bundle::from_json(r#"{
//!     "format": 1,
//!     "settings": { "inputs": [{ "id": "Attack", "tag": "Input.Attack" }] },
//!     "abilities": {
//!         "Jab": {
//!             "montage": { "length": 0.5 }, "hits": [{ "at": 0.2, "damage": 8 }], "combo": { "defaults": ["OneTwo"] }
//!         },
//!         "Cross": { "montage": { "length": 0.6 }, "hits": [{ "at": 0.25, "damage": 12 }] }
//!     },
//!     "combos": {
//!         "OneTwo": { "entry": [{ "to": "two", "input": "Attack" }], "steps": { "two": { "ability": "Cross" } } }
//!     },
//!     "characters": { "Boxer": { "abilities": [{ "ability": "Jab", "input": "Input.Attack" }] } }
//! }"#)?;
//! let library = Arc::new(Library::new(&bundle));
//! let mut boxer = Actor::spawn(library.clone(), "Boxer", 0, Time::ZERO)?;
//! let mut arena = Arena { enemies: vec![Enemy { distance: 1.0, armor: 100.0, health: 50.0 }] };
//!
//! let mut now = Time::ZERO;
//! let mut events = Vec::new();
//! let mut montages = Vec::new();
//! for frame in 0..60 {
//!     // The second press comes before Jab's window opens, and waits in the buffer.
//!     if frame == 0 || frame == 9 {
//!         boxer.push(now, Input::Press("Attack".into()))?;
//!     }
//!     now += Time::from_seconds(1.0 / 60.0);
//!     boxer.advance(now, &mut arena, &mut events);
//!     for event in events.drain(..) {
//!         if let EventKind::AbilityActivated { ability, .. } = event.kind {
//!             montages.push((library.name(ability), event.t));
//!         }
//!     }
//! }
//! assert_eq!(montages, [("Jab", Time::ZERO), ("Cross", Time::from_millis(200))]);
//! assert_eq!(arena.enemies[0].health, 40.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Where things are
//!
//! | To | See |
//! |---|---|
//! | Save and restore granted combos | [`Actor::saved_grants`], [`Actor::restore_grants`] |
//! | Save a whole character as bytes | [`Actor::save`], [`Actor::restore`] |
//! | Take a new export while the game runs | [`Actor::swap_library`] |
//! | Capture a playtest, for the editor to play | [`Actor::start_capture`], [`Actor::capture`] |
//! | Check that a client and a server have the same bundle | [`Library::content_hash`] |
//! | Predict on a client and decide on a server | [`net`] |
//! | Read an ability's numbers, or an augment's tooltip | [`Actor::ability`], [`AbilityView`] |
//! | Ask what an asset resolves to, without playing it | [`Library::ability_stats`], [`Library::step_transitions`], [`Library::cancel_times`], [`Library::buffer_lifetime`] |
//! | Add a condition of the game's own | [`CustomCondition`] |
//! | Read engine paths and custom data | [`Library::bundle`] |
//! | Play a recording against stand-in targets | [`Playback`], [`PreviewHost`] |
//! | Advance many characters together, so that they trade blows | [`Group`] |
//! | Let characters fight on a ground plane, with no physics of your own | [`Fight`], [`Cast`] |
//! | Write a trace | [`Event::to_trace_line`], [`Event::to_json`] |
//!
//! Structs and enums that may grow are `#[non_exhaustive]`: match them with `..` and a wildcard arm, and build one
//! from its `Default` or from JSON.
//!
//! # Features
//!
//! Both are on by default, and a game needs neither. Switching them off changes no event and no trace line.
//!
//! | Feature | Gives |
//! |---|---|
//! | `schema` | `schemars::JsonSchema` for the asset types. It turns on `preserve_order` too |
//! | `preserve_order` | `serde_json`'s feature of that name, so that custom data and [`Event::to_json`] keep their keys in order |
#![warn(missing_docs)]

// Without the feature, `#[derive(JsonSchema)]` and its attributes are accepted and do nothing.
#[cfg(not(feature = "schema"))]
extern crate combowright_no_schema as schemars;

mod actor;
pub mod assets;
mod attributes;
mod augments;
pub mod builtin;
mod effects;
mod error;
mod event;
mod exchange;
mod fight;
mod game_tags;
mod geometry;
mod group;
mod host;
mod input;
mod library;
mod name;
mod number;
mod playback;
#[cfg(feature = "schema")]
mod schema;
mod time;

pub use actor::{
    Actor, ActorView, BufferedPress, CancelTimes, Charging, GrantHandle, Montage, Projectile, ResolvedTransition,
    SavedGrants, Window, net,
};
pub use augments::{AbilityView, BoundTo, Contribution, EquippedAugment, Explanation, Modifier, TooltipToken};
pub use error::Error;
pub use event::*;
pub use fight::{Body, Fight, Flying};
pub use group::Group;
pub use host::*;
pub use input::*;
pub use library::Library;
pub use library::resolve::{AbilityStats, BufferLifetime, BufferScope};
pub use name::*;
pub use playback::{Playback, PlaybackError, PreviewHost};
pub use time::Time;

// The names that these were released under.
#[doc(hidden)]
pub use {
    ConditionState as Memory, EffectApplication as EffectCall, PressUse as Use, PreviewHost as Stage,
    TargetChange as Affliction, TransitionSource as Origin,
};
