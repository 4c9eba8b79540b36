//! Where an ability's timings come from in a game's own files, and what the notifies there mean. Only the editor reads
//! these.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use super::{Unknown, Window};
use crate::{TagName, Time};

/// The animation in the game's folder from which an ability was imported.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct AnimationSource {
    /// The game's folder, relative to the project.
    pub folder: String,
    /// The animation's file, relative to the game's folder.
    pub file: String,
    /// The animation's name in that file.
    pub clip: String,
    /// The section of the montage at which the ability starts. With none, it is the whole animation.
    pub section: String,
    /// The values that were last taken from it. They tell a change in the engine from a change in the project.
    pub taken: SourceTimings,
    #[serde(flatten)]
    #[schemars(skip)]
    unknown: Unknown,
}

/// The values that an ability takes from its animation.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct SourceTimings {
    /// The montage's length.
    pub length: Time,
    /// The play rate.
    #[default(1.0)]
    pub play_rate: f64,
    /// The hits.
    pub hits: Vec<SourceSpan>,
    /// The combo window.
    pub window: Window,
    /// The montage windows.
    pub tags: Vec<SourceSpan>,
    #[serde(flatten)]
    #[schemars(skip)]
    unknown: Unknown,
}

/// The time of a hit or of a montage window.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct SourceSpan {
    /// A montage window's tag.
    pub tag: Option<TagName>,
    /// When it starts.
    pub start: Time,
    /// When it ends, unless it is one instant.
    pub end: Option<Time>,
    #[serde(flatten)]
    #[schemars(skip)]
    unknown: Unknown,
}

/// What one of the game's notifies means.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct NotifyMapping {
    /// The notify's name. `NAME:DETAIL` means only those that carry that detail.
    pub notify: String,
    /// What it becomes in an ability.
    pub role: NotifyRole,
    /// The tag that is on the character while it lasts.
    #[schemars(extend("x-when" = {"role": ["tag"]}, "x-absent" = "Choose a tag"))]
    pub tag: Option<TagName>,
    #[serde(flatten)]
    #[schemars(skip)]
    unknown: Unknown,
}

/// What a notify becomes in an ability.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum NotifyRole {
    /// Nothing.
    #[default]
    Ignore,
    /// A hit, which lasts as long as the notify does.
    Hit,
    /// The start of a hit.
    HitStart,
    /// The end of a hit.
    HitEnd,
    /// The combo window, which lasts as long as the notify does.
    Window,
    /// The opening of the combo window.
    WindowOpen,
    /// The closing of the combo window.
    WindowClose,
    /// A montage window with a tag.
    Tag,
}
