//! What designers author, exactly as it stands in the JSON files.
//!
//! These types accept broken content, such as a reference to nothing: the editor's validator reports it, and a
//! [`Library`](crate::Library) plays what it can. Their doc comments are the descriptions in the JSON Schemas and the
//! tooltips in the editor, and their `x-` keywords tell the editor how to show a field.

mod ability;
mod augment;
mod bindable;
mod bundle;
pub(crate) mod capture;
pub(crate) mod capture_start;
mod character;
mod combo;
mod condition;
mod effect;
mod fight;
mod outcome;
mod reaction;
mod recording;
mod settings;
mod source;
mod transition;
mod weapon;

use serde::{Deserialize, Serialize};

pub use ability::*;
pub use augment::*;
pub use bindable::*;
pub use bundle::*;
pub use capture::Capture;
pub use character::*;
pub use combo::*;
pub use condition::*;
pub use effect::*;
pub use fight::*;
pub use outcome::*;
pub use reaction::*;
pub use recording::*;
pub use settings::*;
pub use source::*;
pub use transition::*;
pub use weapon::*;

// The names that these were released under.
#[doc(hidden)]
pub use {AbilitySetEntry as SetEntry, OutcomeEvent as Moment, OutcomeKind as Milestone, PreviewChange as StageChange};

/// Free data that a project keeps for its game. The runtime never reads it.
pub type Custom = serde_json::Map<String, serde_json::Value>;

/// The fields of an object that this version does not know, kept so that they survive saving.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Unknown(std::collections::BTreeMap<String, serde_json::Value>);

/// The `buffer_ttl` with which a step or an ability leaves the choice to the next level.
pub const DEFER_BUFFER: crate::Time = crate::Time::from_millis(-1000);

fn one() -> f64 {
    1.0
}
