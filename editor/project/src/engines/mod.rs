//! Reading the animations in a game's own files: Unreal's, Unity's and Godot's, and the takes of models.
//!
//! Every reader gives the same thing, a list of [`Animation`]s. None of them writes, and none knows of projects.

mod cache;
mod game_folder;
mod godot;
mod models;
mod scan;
mod search;
mod unity;
mod unreal;

use std::path::{Path, PathBuf};

pub use cache::EngineFiles;
use combowright_runtime::Time;
pub(crate) use game_folder::{files_in, game_folder};
pub use scan::{Progress, Scan, Skipped};
pub use unity::meta_with_clips;

use crate::model::Models;

/// A clip with more notifies or more sections than this is refused.
const MOST_NOTIFIES: usize = 4096;

/// What stands between the values of a detail that has several.
pub(crate) const DETAIL_SEPARATOR: &str = ", ";

/// One clip of a game's file. Its times are on its own timeline, before its rate scale.
#[derive(Clone, Debug, PartialEq)]
pub struct Animation {
    pub file: PathBuf,
    pub name: String,
    /// Its name, with a number if an earlier clip of the file has that name too.
    pub id: String,
    pub kind: AnimationKind,
    pub length: Time,
    pub rate_scale: f64,
    /// In time order.
    pub sections: Vec<Section>,
    /// In time order, and then by name.
    pub notifies: Vec<Notify>,
    /// The frames a second in which the engine's editor shows it.
    pub frame_rate: Option<f64>,
    /// How the engine refers to it, or nothing if that is not known.
    pub engine_path: String,
    /// The motion that the viewport can show for it.
    pub motion: Option<Motion>,
    /// The other files that it draws on, or would if they were there.
    pub depends_on: Vec<PathBuf>,
    /// What had to be assumed or left out, each as a clause.
    pub remarks: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AnimationKind {
    /// An Unreal montage, which is made to be played as an action.
    Montage,
    /// Any other clip that can have notifies.
    Clip,
    /// An animation of a glTF or FBX model. It has only a length.
    Take,
}

/// A named stretch of a montage, which runs until the next one starts.
#[derive(Clone, Debug, PartialEq)]
pub struct Section {
    pub name: String,
    pub time: Time,
    /// The section that the montage plays on into, if it does not end with this one.
    pub next: Option<String>,
}

/// A notify, an event or a method key, or the time for which a hitbox is on.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Notify {
    pub time: Time,
    pub name: String,
    /// Zero for an instant.
    pub duration: Time,
    /// What it carries: a gameplay tag, a text, an enum or an argument. It may be empty.
    pub detail: String,
    /// Whether it comes from a sequence that the montage plays.
    pub is_inherited: bool,
}

/// A take of a model, from a time in it.
#[derive(Clone, Debug, PartialEq)]
pub struct Motion {
    pub model: PathBuf,
    pub take: String,
    pub start: Time,
    /// Whether the model has anything to draw, or must borrow a body.
    pub has_mesh: bool,
}

/// Why a file gives no clips.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub enum ReadError {
    #[error("it holds no animation")]
    NoAnimation,
    #[error("{}", crate::model::LFS_POINTER)]
    LfsPointer,
    #[error("it is a redirector, which Unreal leaves behind when an asset moves{}", .0.advice())]
    Redirector(Redirection),
    #[error("it is a cooked asset; import the game's uncooked Content folder")]
    Cooked,
    #[error("its version ({0}) is too new: it was saved by a newer Unreal than this version of Combowright reads")]
    TooNew(i32),
    #[error("it is damaged: {0}")]
    Damaged(String),
    #[error("{0}")]
    Other(String),
}

/// Where one of Unreal's redirectors leads.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Redirection {
    /// As in `/Game/Animations/Slash`, if that can be read.
    pub target: Option<String>,
    /// False if it is known to be a texture, a Blueprint or the like.
    pub may_be_animation: bool,
}

impl Redirection {
    fn advice(&self) -> String {
        self.target.as_ref().map(|target| format!("; import {target} instead")).unwrap_or_default()
    }
}

impl From<std::io::Error> for ReadError {
    fn from(error: std::io::Error) -> Self {
        Self::Other(error.to_string())
    }
}

impl ReadError {
    /// Whether the file is known to have nothing to do with animations, and so needs no word in a folder.
    fn is_of_other_asset(&self) -> bool {
        match self {
            Self::NoAnimation => true,
            Self::Redirector(redirection) => !redirection.may_be_animation,
            _ => false,
        }
    }

    fn damaged(cause: impl Into<String>) -> Self {
        Self::Damaged(cause.into())
    }

    fn too_many_notifies() -> Self {
        Self::Other(format!("a clip has more than the limit of {MOST_NOTIFIES} notifies or sections"))
    }
}

/// A number of seconds from a file, if it can be a time.
fn time(seconds: f64) -> Result<Time, ReadError> {
    if seconds.abs() <= Time::LIMIT.seconds() {
        Ok(Time::from_seconds(seconds))
    } else {
        Err(ReadError::damaged("a time is not a number within 24 hours"))
    }
}

impl Animation {
    fn new(file: &Path, name: &str, kind: AnimationKind, length: Time) -> Self {
        Self {
            file: file.into(),
            name: name.into(),
            id: name.into(),
            kind,
            length: length.max(Time::ZERO),
            rate_scale: 1.0,
            sections: Vec::new(),
            notifies: Vec::new(),
            frame_rate: None,
            engine_path: String::new(),
            motion: None,
            depends_on: Vec::new(),
            remarks: Vec::new(),
        }
    }

    fn add_notify(&mut self, notify: Notify) -> Result<(), ReadError> {
        if self.notifies.len() == MOST_NOTIFIES {
            return Err(ReadError::too_many_notifies());
        }
        self.notifies.push(notify);
        Ok(())
    }
}

impl Notify {
    fn instant(name: &str, time: Time, detail: String) -> Self {
        Self { name: name.into(), time, duration: Time::ZERO, detail, is_inherited: false }
    }

    pub fn is_state(&self) -> bool {
        self.duration > Time::ZERO
    }

    pub fn end(&self) -> Time {
        self.time + self.duration
    }

    /// `NAME`, or `NAME:DETAIL`.
    pub fn label(&self) -> String {
        if self.detail.is_empty() { self.name.clone() } else { format!("{}:{}", self.name, self.detail) }
    }
}

type Reader = fn(&Path) -> Result<Vec<Animation>, ReadError>;

/// The reader for a file, as far as its name tells.
fn reader_for(path: &Path) -> Option<Reader> {
    let extension = path.extension()?;
    let is = |known: &str| extension.eq_ignore_ascii_case(known);
    if is("uasset") {
        Some(unreal::read)
    } else if is("anim") {
        Some(unity::read_clip)
    } else if is("meta") && unity::is_model(&path.with_extension("")) {
        Some(unity::read_model_settings)
    } else if is("tres") || is("tscn") || is("escn") {
        Some(godot::read)
    } else if Models::is_model(path) {
        Some(models::read)
    } else {
        None
    }
}

/// Whether a file is of a kind that can hold animations, or stands for a whole game.
pub fn may_hold_animations(path: &Path) -> bool {
    reader_for(path).is_some() || game_folder::is_project_file(path)
}

/// The clips of one file, in the file's order. There is at least one.
pub fn read(path: &Path) -> Result<Vec<Animation>, ReadError> {
    const KINDS: &str = "it is not a .uasset, an .anim, a model's .meta, a .tres, a .tscn, or an FBX or glTF model";
    let reader = reader_for(path).ok_or_else(|| ReadError::Other(KINDS.into()))?;
    let mut animations = reader(path)?;
    let mut namesakes = std::collections::BTreeMap::new();
    for animation in &mut animations {
        let count = namesakes.entry(animation.name.clone()).and_modify(|count| *count += 1).or_insert(1);
        if *count > 1 {
            animation.id = format!("{} ({count})", animation.name);
        }
        // Notifies on one frame may differ in their last digit, and are still ordered by name.
        animation
            .notifies
            .sort_by_cached_key(|notify| ((notify.time.seconds() * 1e6).round() as i64, notify.name.clone()));
        animation.sections.sort_by(|one, other| (one.time, &one.name).cmp(&(other.time, &other.name)));
        animation.frame_rate.take_if(|rate| !crate::Timebase::RATES.contains(rate));
    }
    if animations.is_empty() { Err(ReadError::NoAnimation) } else { Ok(animations) }
}
