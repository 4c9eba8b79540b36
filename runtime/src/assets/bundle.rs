//! The bundle: everything that a game needs, as the editor exports it.

use std::collections::BTreeMap;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use super::{Ability, Augment, Character, Combo, Effect, Settings, Weapon};
use crate::{AbilityName, AugmentName, CharacterName, ComboName, EffectName, WeaponName};

/// The newest format of a bundle that this runtime reads. A bundle has the oldest format that holds all its fields.
pub const FORMAT: u32 = 2;

/// Every asset of a project but its recordings. Assets are shared, so a clone is cheap.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Bundle {
    /// The settings and catalogs.
    pub settings: Arc<Settings>,
    /// The abilities, by id.
    #[schemars(extend("x-keys" = "ability"))]
    pub abilities: BTreeMap<AbilityName, Arc<Ability>>,
    /// The combos, by id.
    #[schemars(extend("x-keys" = "combo"))]
    pub combos: BTreeMap<ComboName, Arc<Combo>>,
    /// The augments, by id.
    #[schemars(extend("x-keys" = "augment"))]
    pub augments: BTreeMap<AugmentName, Arc<Augment>>,
    /// The effects, by id.
    #[schemars(extend("x-keys" = "effect"))]
    pub effects: BTreeMap<EffectName, Arc<Effect>>,
    /// The characters, by id.
    #[schemars(extend("x-keys" = "character"))]
    pub characters: BTreeMap<CharacterName, Arc<Character>>,
    /// The weapons, by id.
    #[schemars(extend("x-keys" = "weapon"))]
    pub weapons: BTreeMap<WeaponName, Arc<Weapon>>,
}

/// Why a bundle cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BundleError {
    /// It was exported by a later version.
    #[error("it has format {0}, and this version reads up to format {FORMAT}")]
    NewerFormat(u32),
    /// It is damaged, or is not a bundle. The text says where and why.
    #[error("it is not a readable bundle: {0}")]
    Malformed(String),
}

impl Bundle {
    /// Reads the text of an exported `bundle.json`.
    pub fn from_json(text: &str) -> Result<Self, BundleError> {
        #[derive(Deserialize)]
        #[serde(expecting = "an object")]
        struct Header {
            format: u32,
            settings: Option<serde::de::IgnoredAny>,
        }

        let header: Header = serde_json::from_str(text).map_err(|error| BundleError::Malformed(error.to_string()))?;
        if header.format > FORMAT {
            return Err(BundleError::NewerFormat(header.format));
        }
        if header.settings.is_none() {
            return Err(BundleError::Malformed("it has no `settings`".into()));
        }
        serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(text))
            .map_err(|error| BundleError::Malformed(error.to_string()))
    }
}
