//! The names of the window's panels.

use serde::{Deserialize, Serialize};

/// A panel of the window, by name. A command uses it to bring a panel forward without knowing the panel itself.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Pane {
    Assets,
    Editor,
    Character,
    Inspector,
    Preview,
    Plots,
    Routes,
    Builds,
    Network,
    Changes,
    Problems,
}

impl Pane {
    pub const ALL: &[Self] = &[
        Self::Assets,
        Self::Editor,
        Self::Character,
        Self::Inspector,
        Self::Preview,
        Self::Plots,
        Self::Routes,
        Self::Builds,
        Self::Network,
        Self::Changes,
        Self::Problems,
    ];

    pub fn title(self) -> &'static str {
        match self {
            Self::Assets => "Assets",
            Self::Editor => "Editor",
            Self::Character => "Character",
            Self::Inspector => "Inspector",
            Self::Preview => "Preview",
            Self::Plots => "Plots",
            Self::Routes => "Routes",
            Self::Builds => "Builds",
            Self::Network => "Network",
            Self::Changes => "Changes",
            Self::Problems => "Problems",
        }
    }
}
