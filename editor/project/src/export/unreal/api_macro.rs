//! The macro with which an Unreal module exports its types to other modules.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// A module's API macro, such as `MYGAME_API`. It is one C++ identifier, so it is safe to write into a header.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct ApiMacro(String);

#[derive(Debug, thiserror::Error)]
#[error("an API macro is the module's name in capitals and then _API, such as MYGAME_API")]
pub struct NotAnApiMacro;

impl FromStr for ApiMacro {
    type Err = NotAnApiMacro;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim();
        let module = text.strip_suffix("_API").ok_or(NotAnApiMacro)?;
        let can_start = |letter: char| letter.is_ascii_uppercase() || letter == '_';
        let can_follow = |letter: char| can_start(letter) || letter.is_ascii_digit();
        if module.starts_with(can_start) && module.chars().all(can_follow) {
            Ok(Self(text.into()))
        } else {
            Err(NotAnApiMacro)
        }
    }
}

impl TryFrom<String> for ApiMacro {
    type Error = NotAnApiMacro;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl fmt::Display for ApiMacro {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}
