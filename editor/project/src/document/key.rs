//! What names an asset, and a place inside one.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Pointer, Segment};

pub const SETTINGS_FILE: &str = "combowright.json";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AssetKind {
    Settings,
    Combo,
    Ability,
    Augment,
    Effect,
    Character,
    Weapon,
    Recording,
}

impl AssetKind {
    /// The kinds that have a folder: all but the settings.
    pub const FOLDERS: [Self; 7] =
        [Self::Combo, Self::Ability, Self::Augment, Self::Effect, Self::Character, Self::Weapon, Self::Recording];

    pub fn word(self) -> &'static str {
        match self {
            Self::Settings => "settings",
            Self::Combo => "combo",
            Self::Ability => "ability",
            Self::Augment => "augment",
            Self::Effect => "effect",
            Self::Character => "character",
            Self::Weapon => "weapon",
            Self::Recording => "recording",
        }
    }

    pub fn folder(self) -> &'static str {
        match self {
            Self::Settings => "",
            Self::Combo => "combos",
            Self::Ability => "abilities",
            Self::Augment => "augments",
            Self::Effect => "effects",
            Self::Character => "characters",
            Self::Weapon => "weapons",
            Self::Recording => "recordings",
        }
    }

    pub fn key(self, id: &str) -> Key {
        Key { kind: self, id: id.into() }
    }
}

/// One asset. The settings have an empty id.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Key {
    pub kind: AssetKind,
    pub id: Arc<str>,
}

impl Key {
    pub fn settings() -> Self {
        AssetKind::Settings.key("")
    }

    /// Where a new asset's file goes.
    pub fn default_path(&self) -> PathBuf {
        match self.kind {
            AssetKind::Settings => SETTINGS_FILE.into(),
            kind => PathBuf::from(kind.folder()).join(format!("{}.json", self.id)),
        }
    }

    pub fn root(&self) -> Place {
        Place { key: self.clone(), pointer: Pointer::default() }
    }

    pub fn at(&self, segment: impl Into<Segment>) -> Place {
        self.root().at(segment)
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind {
            AssetKind::Settings => f.write_str("the project settings"),
            kind => write!(f, "{} \"{}\"", kind.word(), self.id),
        }
    }
}

/// A value inside an asset.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    pub key: Key,
    pub pointer: Pointer,
}

impl Place {
    pub fn at(&self, segment: impl Into<Segment>) -> Self {
        Self { key: self.key.clone(), pointer: self.pointer.at(segment) }
    }

    pub fn parent(&self) -> Option<Self> {
        Some(Self { key: self.key.clone(), pointer: self.pointer.split_last()?.0 })
    }

    /// Whether this is that place, or lies inside it.
    pub fn is_within(&self, other: &Self) -> bool {
        self.key == other.key && self.pointer.segments().starts_with(other.pointer.segments())
    }
}

/// The letters that a file name cannot hold on Windows.
const FORBIDDEN: &str = r#"/\:*?"<>|"#;

/// Whether Windows takes a file of this name for a device, whatever its extension.
fn is_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name).trim_end_matches(' ');
    let is = |device: &str, text: &str| text.eq_ignore_ascii_case(device);
    let is_port = stem.split_at_checked(3).is_some_and(|(port, number)| {
        (is("com", port) || is("lpt", port)) && matches!(number.parse::<char>(), Ok('1'..='9' | '¹' | '²' | '³'))
    });
    is_port || ["con", "prn", "aux", "nul", "conin$", "conout$"].iter().any(|device| is(device, stem))
}

/// Says why a text cannot be an asset's id. An id is a file name, on every system that a team may use.
pub fn check_id(id: &str) -> Result<(), String> {
    const LONGEST: usize = 200;
    if id.is_empty() {
        Err("A name cannot be empty.".into())
    } else if let Some(letter) = id.chars().find(|&letter| letter.is_control() || FORBIDDEN.contains(letter)) {
        Err(format!("A name is also a file name, so it cannot contain {letter:?}."))
    } else if id.starts_with(['.', ' ']) || id.ends_with(['.', ' ']) {
        Err("A name cannot begin or end with a dot or a space.".into())
    } else if is_device(id) {
        Err(format!("Windows does not allow a file named \"{id}\"."))
    } else if id.len() > LONGEST {
        Err("That name is too long for a file name.".into())
    } else {
        Ok(())
    }
}

/// Returns the id that is nearest to a name from elsewhere.
pub(crate) fn as_id(name: &str) -> String {
    let safe = name.replace(|letter: char| letter.is_control() || FORBIDDEN.contains(letter), "_");
    let id = safe[..safe.floor_char_boundary(180)].trim_matches(['.', ' ']);
    if check_id(id).is_ok() { id.into() } else { format!("_{id}") }
}

#[cfg(test)]
mod tests {
    use super::check_id;

    #[test]
    fn an_id_cannot_leave_its_folder_or_break_another_system() {
        for id in [
            "", "..", "../up", "a/b", "a\\b", "C:x", "NUL", "com1.v2", "LPT²", "aux .old", "conin$", ".hidden", "end.",
            "tab\t",
        ] {
            assert!(check_id(id).is_err(), "{id:?}");
        }
        for id in ["slash", "heavy 2", "斬り上げ", "v1.2", "combo1", "console"] {
            assert_eq!(check_id(id), Ok(()), "{id:?}");
        }
    }
}
